//! Gives a scope's params their values: those that it is given, and the defaults of the rest.

use std::sync::Arc;

use super::expr::{Mode, find_type};
use super::infer::components;
use super::scope::{Elaborator, Frame};
use super::settings::Constants;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::netlist::{Definition, Member};
use crate::syntax::lexer::{Lexer, Token};
use crate::syntax::{Name, Setting, TermKind, Yaml, unfold};
use crate::value::{Type, fold_case};

impl Elaborator<'_> {
    /// For the diagram itself, whose given params may use its others.
    pub fn top_params(&mut self, frame: Frame, given: &[(Name, Setting)]) {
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
    }

    /// For a placed macro. Its params are among the `pins`, and are worked out where it is placed.
    pub fn inner_params(&mut self, outer: Frame, inner: Frame, pins: &[(Name, Setting)]) {
        let definition = Arc::clone(&self.netlist.scopes[inner.scope].definition);
        let mut settings: Vec<Option<&Setting>> =
            definition.decl.params.iter().map(|param| Some(&param.value)).collect();
        let grid = self.netlist.scopes[inner.scope].block.and_then(|block| self.netlist.blocks[block].axis);
        for (name, setting) in pins {
            if let Some(&place) = definition.names.get(&name.key).filter(|&&place| place < settings.len()) {
                settings[place] = None;
                let constants = Constants { site: outer.site(grid, Mode::Constant), ..self.constants(outer) };
                let member = param(constants, setting);
                self.netlist.scopes[inner.scope].members[place] = member;
            }
        }
        self.settle_params(inner, &definition, &settings);
    }

    /// Works out each of `settings` after the params that it names.
    fn settle_params(&mut self, frame: Frame, definition: &Definition, settings: &[Option<&Setting>]) {
        let needs = |place: usize| {
            let mut needed = Vec::new();
            if let Some(setting) = settings[place] {
                mentions(setting, &mut |key| {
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
            let member = param(Constants { expected, ..self.constants(frame) }, setting);
            self.netlist.scopes[frame.scope].members[place] = member;
        }
    }

    /// The enum that a default is a value of, which lets `--set mode=manual` leave the type out.
    fn enum_of(&self, frame: Frame, default: &Setting) -> Option<Type> {
        let Setting::Expr(expr) = default else { return None };
        let TermKind::EnumValue(words) = &expr.terms[expr.root()].kind else { return None };
        find_type(&self.netlist.scopes[frame.scope], &words[0].key)
    }
}

fn param(mut constants: Constants, setting: &Setting) -> Member {
    let scope = &constants.netlist.scopes[constants.site.scope];
    if let Setting::Expr(expr) = setting
        && let Some(name) = expr.bare_name()
        && !matches!(scope.member(&name.key), Some(Member::Param(_)))
        && let Some(ty) = find_type(scope, &name.key)
    {
        return Member::Type(ty);
    }
    constants.setting(setting).map_or(Member::Missing, Member::Param)
}

/// Visits the folded names in a setting that could be params, those inside `TO_of` included.
fn mentions(setting: &Setting, visit: &mut impl FnMut(&str)) {
    match setting {
        Setting::Expr(expr) => mentions_in_text(&expr.text.value, visit),
        Setting::List(items, _) => {
            let cells = items
                .iter()
                .flat_map(|item| if let Yaml::List(row, _) = item { row } else { std::slice::from_ref(item) });
            for cell in cells {
                if let Yaml::Scalar(text) = cell {
                    mentions_in_text(&unfold(text.clone()).value, visit);
                }
            }
        }
    }
}

fn mentions_in_text(text: &str, visit: &mut impl FnMut(&str)) {
    let mut lexer = Lexer::new(text);
    let (mut before, mut present) = (Token::End, lexer.next_token());
    while present.0 != Token::End {
        let next = lexer.next_token();
        if present.0 == Token::Word && before != Token::Symbol("#") {
            let key = fold_case(&text[present.1]);
            match (next.0 == Token::Symbol("("), key.split_once("to_")) {
                (true, Some((from, to))) => [from.trim_end_matches('_'), to].into_iter().for_each(&mut *visit),
                (true, None) => {}
                (false, _) => visit(&key),
            }
        }
        (before, present) = (present.0, next);
    }
}
