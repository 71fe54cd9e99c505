//! Gives a scope's params their values: those that it is given, and the defaults of the rest.

use std::sync::Arc;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Mode, find_type};
use super::infer::components;
use super::settings::Constants;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::netlist::{Definition, Member};
use crate::syntax::{Expr, Name, Setting, TermKind, Yaml};
use crate::value::Type;

impl Elaborator<'_> {
    /// For the diagram itself, whose given params may use its others.
    pub fn top_params(&mut self, frame: ScopeFrame, given: &[(Name, Setting)]) {
        let definition = Arc::clone(&self.netlist.scopes[frame.scope].definition);
        let params = &definition.decl.params;
        let mut settings: Vec<Option<&Setting>> = params.iter().map(|param| Some(&param.value)).collect();
        for (name, setting) in given {
            match definition.names.get(&name.key).and_then(|&place| settings.get_mut(place)) {
                Some(slot) => *slot = Some(setting),
                None => {
                    let error =
                        Diagnostic::new(Code::UnknownPin, format!("{} has no param `{name}`", definition.decl.name));
                    let help = did_you_mean(&name.text, params.iter().map(|param| &*param.name.text));
                    self.report(frame, error.at(&name.span).maybe_help(help));
                }
            }
        }
        self.settle_params(frame, &definition, &settings);
        self.check_ranges(frame, &definition, given);
    }

    /// For a placed macro. Its params are among the `pins`, and are worked out where it is placed.
    pub fn inner_params(&mut self, outer: ScopeFrame, inner: ScopeFrame, pins: &[(Name, Setting)]) {
        let definition = Arc::clone(&self.netlist.scopes[inner.scope].definition);
        let mut settings: Vec<Option<&Setting>> =
            definition.decl.params.iter().map(|param| Some(&param.value)).collect();
        let grid = self.netlist.scopes[inner.scope].block.and_then(|block| self.netlist.blocks[block].axis);
        for (name, setting) in pins {
            if let Some(&place) = definition.names.get(&name.key).filter(|&&place| place < settings.len()) {
                settings[place] = None;
                let met = self.enum_of(inner, &definition.decl.params[place].value);
                let constants =
                    Constants { site: outer.site(grid, Mode::Constant).meeting(met), ..self.constants(outer) };
                let member = param(constants, setting);
                self.netlist.scopes[inner.scope].members[place] = member;
            }
        }
        self.settle_params(inner, &definition, &settings);
        self.check_ranges(inner, &definition, pins);
    }

    /// Works out each of `settings` after the params that it names.
    fn settle_params(&mut self, frame: ScopeFrame, definition: &Definition, settings: &[Option<&Setting>]) {
        let needs = |place: usize| {
            let mut needed = Vec::new();
            if let Some(setting) = settings[place] {
                mentions(setting, &definition.decl.params[place].name.key, &mut |key| {
                    needed.extend(definition.names.get(key).filter(|&&other| other < settings.len()))
                });
            }
            needed
        };
        let params = &definition.decl.params;
        for component in components(settings.len(), needs) {
            let place = component.members[0];
            let Some(setting) = settings[place] else { continue };
            if component.is_loop {
                let names: Vec<&str> =
                    component.members.iter().take(20).map(|&place| &*params[place].name.text).collect();
                let message = format!("these params depend on themselves: {}", names.join(", "));
                self.report(frame, Diagnostic::new(Code::Loop, message).at(setting.span()));
                continue;
            }
            let expected = self.enum_of(frame, &params[place].value);
            let mut member = param(Constants { expected, ..self.constants(frame) }, setting);
            let map = params[place].map.as_ref().filter(|_| std::ptr::eq(setting, &params[place].value));
            if let (Some(map), Member::Param(values)) = (map, &member) {
                member =
                    self.constants(frame).lay_out(map, values, setting.span()).map_or(Member::Missing, Member::Param);
            }
            self.netlist.scopes[frame.scope].members[place] = member;
        }
    }

    /// Nothing is built from a param that is outside its range.
    fn check_ranges(&mut self, frame: ScopeFrame, definition: &Definition, given: &[(Name, Setting)]) {
        for (place, decl) in definition.decl.params.iter().enumerate() {
            let Some(range) = &decl.range else { continue };
            let member = self.netlist.scopes[frame.scope].members[place].clone();
            let setting =
                given.iter().rfind(|(name, _)| name.key == decl.name.key).map_or(&decl.value, |(_, setting)| setting);
            if !matches!(member, Member::Missing)
                && self.constants(frame).check_range(&decl.name, range, &member, setting.span()).is_none()
            {
                self.netlist.scopes[frame.scope].members[place] = Member::Missing;
            }
        }
    }

    /// The enum that a default is a value of, which lets `--set mode=manual` leave the type out.
    fn enum_of(&self, frame: ScopeFrame, default: &Setting) -> Option<Type> {
        let Setting::Expr(expr) = default else { return None };
        let scope = &self.netlist.scopes[frame.scope];
        if let TermKind::EnumValue(words) = &expr.terms[expr.root()].kind {
            return find_type(scope, &words[0].key);
        }
        let is_free = |key: &str| scope.member(key).is_none() && !matches!(key, "cycle" | "now" | "seed");
        match scope.definition.vocabulary.enums_with(&expr.bare_name().filter(|name| is_free(&name.key))?.key) {
            &[only] => Some(Type::Enum(only)),
            _ => None,
        }
    }
}

fn param(mut constants: Constants, setting: &Setting) -> Member {
    let scope = &constants.netlist.scopes[constants.site.scope];
    match setting {
        Setting::Expr(expr) => {
            match expr.bare_name().map(|name| (scope.member(&name.key), find_type(scope, &name.key))) {
                Some((Some(table @ Member::Table(_)), _)) => return table.clone(),
                Some((member, Some(ty))) if !matches!(member, Some(Member::Param(_))) => return Member::Type(ty),
                _ => {}
            }
        }
        Setting::List(items, span) if matches!(items.first(), Some(Yaml::Map(..))) => {
            return constants.table(items, span).map_or(Member::Missing, |table| Member::Table(Arc::new(table)));
        }
        Setting::List(..) => {}
    }
    constants.setting(setting).map_or(Member::Missing, Member::Param)
}

/// Visits the folded names that could be params in the setting of the param `own`.
fn mentions(setting: &Setting, own: &str, visit: &mut impl FnMut(&str)) {
    let mut waiting: Vec<&Yaml> = match setting {
        Setting::Expr(expr) => return mentions_in(expr, own, visit),
        Setting::List(items, _) => items.iter().collect(),
    };
    while let Some(yaml) = waiting.pop() {
        match yaml {
            Yaml::Scalar(text) if text.value.contains(|c: char| c == '_' || c.is_alphabetic()) => {
                Expr::parse(text.clone()).iter().for_each(|expr| mentions_in(expr, own, visit));
            }
            Yaml::List(items, _) => waiting.extend(items.iter()),
            Yaml::Map(entries, _) => waiting.extend(entries.iter().map(|(_, value)| value)),
            Yaml::Scalar(_) | Yaml::Empty(_) => {}
        }
    }
}

fn mentions_in(expr: &Expr, own: &str, visit: &mut impl FnMut(&str)) {
    for term in &expr.terms {
        match &term.kind {
            TermKind::Path(name, _) | TermKind::Typed(name, _) => visit(&name.key),
            TermKind::EnumValue(words) => visit(&words[0].key),
            // Under the param's own name, it can only be an enum's value.
            TermKind::Label(name, _) if *name.key != *own => visit(&name.key),
            TermKind::Call(name, _) => {
                if let Some((from, to)) = name.key.split_once("to_") {
                    [from.trim_end_matches('_'), to].into_iter().for_each(&mut *visit);
                }
            }
            _ => {}
        }
    }
}
