//! Actions, and the inputs and values that they set.

use std::sync::Arc;

use super::Compiler;
use super::texts::subscripted;
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::elaborate;
use crate::netlist::{InputId, Member, Owner, Probe, Role, ScopeId, SignalId};
use crate::panel::action::{Action, Actions, Target, ValueSource, WrittenPlace};
use crate::panel::{Binding, WidgetKind};
use crate::syntax::panel::{Options, bad};
use crate::syntax::{Decoder, Expr, Name, Setting, Step, TermKind, Text, Yaml};
use crate::value::{Type, fold_case};

impl Compiler<'_> {
    /// One action, or a list of them.
    pub(super) fn actions(&mut self, yaml: Option<Yaml>) -> Actions {
        let listed = yaml.iter().flat_map(Decoder::one_or_many);
        Actions(listed.map(|yaml| self.with_options(yaml, "an action", Self::action)).collect())
    }

    /// One action among other options, or a list under `do`.
    pub(super) fn own_actions(&mut self, options: &mut Options) -> Actions {
        if let Some(listed) = options.take("do") {
            return self.actions(Some(listed));
        }
        let action = self.action(options);
        let acts =
            !action.sets.is_empty() || action.press.is_some() || action.save.is_some() || action.bell || action.hint;
        Actions(acts.then_some(action).into_iter().collect())
    }

    fn action(&mut self, options: &mut Options) -> Action {
        let when = self.condition(options.take("when"));
        let sets = options.take("set");
        let sets = sets.as_ref().map_or(&[][..], |sets| self.decoder().entries(sets, "`set`"));
        let sets = sets.iter().filter_map(|(name, value)| self.assignment(name, value)).collect();
        let press = options.take("press").and_then(|input| self.pressed(&input));
        let save = options.take("save").and_then(|file| self.decoder().name(&file, "the `file` of a list"));
        self.saves.extend(save.clone());
        let bell = self.flag(options, "bell").unwrap_or(false);
        let hint = options.take("hint").is_some_and(|flag| self.hint(&flag));
        let confirm = self.text_option(options, "confirm");
        Action { when, sets, press, save: save.map(|file| file.text.to_string()), bell, hint, confirm }
    }

    /// A placed diagram's hints go by the goal of the one that is run, which need not have any.
    fn hint(&mut self, flag: &Yaml) -> bool {
        let (is_wanted, file) = (self.decoder().boolean(flag) == Some(true), &self.project.units[0].file);
        let is_whole_file = Arc::ptr_eq(&file.diagram, &self.runtime.netlist().root().definition.decl);
        self.panel.goal = file.goal.clone().filter(|_| is_whole_file);
        if is_wanted
            && is_whole_file
            && file.goal.is_none()
            && self.names.scope.is_none_or(|scope| scope == ScopeId::ROOT)
        {
            self.report(flag.span(), "a hint needs a goal", "give the diagram `goal: {until: EXPR}`".to_string());
        }
        is_wanted
    }

    fn pressed(&mut self, yaml: &Yaml) -> Option<Target> {
        let name = self.decoder().text(yaml, "a BOOL input")?;
        let target = self.target(name).map_err(|error| self.found.0.extend(error)).ok()?;
        if target.ty != Type::Bool || !target.is_input() {
            self.report(&name.span, "only a BOOL input can be pressed", "use `set` for anything else".to_string());
        }
        Some(target)
    }

    fn assignment(&mut self, name: &Name, value: &Yaml) -> Option<(Target, ValueSource)> {
        let path = Text { value: name.text.clone(), span: name.span.clone() };
        let target = self.target(&path).map_err(|error| self.found.0.extend(error)).ok()?;
        let cells = if let WrittenPlace::Grid(_, shape) = target.place { shape.cells() } else { 1 };
        let setting = self.decoder().setting(value);
        let constant = |compiler: &Self| elaborate::constant(compiler.runtime.netlist(), &setting, target.ty, cells);
        let Setting::Expr(expr) = &setting else {
            let values = self.settle(constant(self))?;
            return Some((target, ValueSource::Constants(values)));
        };
        let probe = match self.try_probe(expr, Some(target.ty)) {
            Ok(probe) => probe,
            Err(errors) => match (self.other_integer(expr, target.ty), constant(self)) {
                (Some(probe), _) => probe,
                // `mode: auto`, with no type before the enum's value.
                (None, Ok(values)) => return Some((target, ValueSource::Constants(values))),
                (None, Err(_)) => return self.settle(Err(errors)),
            },
        };
        let whole = probe.shape.filter(|_| self.names.grid.is_none());
        if whole.is_some_and(|shape| shape.cells() != cells) {
            let message = format!("`{}` has {} cells, and `{name}` takes {cells}", probe.label, probe.cells());
            self.report(value.span(), message, None);
        }
        Some((target, if whole.is_some() { ValueSource::Grid } else { ValueSource::One }(Binding::from(&probe))))
    }

    /// An expression that reads something, and gives an integer of another width than the one wanted.
    fn other_integer(&mut self, expr: &Expr, wanted: Type) -> Option<Probe> {
        let reads = expr.terms.iter().any(|term| matches!(term.kind, TermKind::Path(..)));
        self.try_probe(expr, None).ok().filter(|probe| reads && wanted.is_integer() && probe.ty.is_integer())
    }

    /// The panel value, input or cell of an input that a path names. The error is `None` if it has been reported.
    pub(super) fn target(&mut self, path: &Text) -> Result<Target, Option<Diagnostic>> {
        let cell = subscripted(path);
        let key = cell.as_ref().map_or_else(|| fold_case(path.value.trim()), |(name, _)| name.clone());
        if let Some((_, probe)) = self.names.bound.iter().rev().find(|(name, _)| **name == key) {
            let probe = probe.as_ref().ok_or(None)?;
            let own = self.panel.variables.iter().position(|variable| variable.node == probe.node);
            let own = own.filter(|&variable| variable >= self.built_in.len() && cell.is_none());
            let target = own.map(|variable| Target { ty: probe.ty, place: WrittenPlace::Variable(variable) });
            return target.ok_or_else(|| Some(self.not_settable(path, &key)));
        }
        let input = self.input_named(path, &key)?;
        let netlist = self.runtime.netlist();
        let whole = netlist.top_level_probe(netlist.inputs[input].signal);
        let place = match (whole.shape, cell) {
            (None, None) => WrittenPlace::Input(input),
            (Some(shape), None) => WrittenPlace::Grid(input, shape),
            (Some(shape), Some(_)) => WrittenPlace::Cell(input, shape, self.indices(path).ok_or(None)?),
            (None, Some(_)) => return Err(Some(bad(&path.span, format!("`{}` is not a grid", whole.label)))),
        };
        Ok(Target { ty: whole.ty, place })
    }

    fn indices(&mut self, path: &Text) -> Option<Vec<Binding>> {
        // Reading the cell finds whatever is wrong with its indices.
        self.probe(&Yaml::Scalar(path.clone()), None)?;
        let expr = Expr::parse(path.clone()).ok()?;
        let TermKind::Path(_, steps) = &expr.terms[expr.root()].kind else { return None };
        let [Step::Index(indices)] = &**steps else { return None };
        let written = indices.iter().map(|&index| &expr.terms[index].range);
        Some(written.map(|at| self.integer(&Yaml::Scalar(path.slice(at.start as usize..at.end as usize)))).collect())
    }

    /// In a placed diagram's panel, the input of the diagram that is run which is wired to that pin.
    fn input_named(&self, path: &Text, key: &str) -> Result<InputId, Diagnostic> {
        let netlist = self.runtime.netlist();
        let input_in = |scope: ScopeId, key: &str| match netlist.scopes[scope].member(key) {
            Some(&Member::Signal(signal)) if netlist.signals[signal].role == Role::Input => Some(signal),
            _ => None,
        };
        let wired_to = |pin: SignalId| {
            let Owner::Scope(inside) = netlist.signals[pin].owner else { return None };
            let outside = netlist.blocks[netlist.scopes[inside].block?].scope;
            input_in(outside, &netlist.signals[pin].expr.as_ref()?.bare_name()?.key)
        };
        let pin =
            input_in(self.names.scope.unwrap_or(ScopeId::ROOT), key).ok_or_else(|| self.not_settable(path, key))?;
        let outermost = std::iter::successors(Some(pin), |&pin| wired_to(pin)).last().unwrap_or(pin);
        let found = netlist.inputs.entries().find(|(_, input)| input.signal == outermost);
        found.map(|(input, _)| input).ok_or_else(|| {
            let message = format!("this panel sets `{}`, which is not wired to an input", netlist.signal_path(pin));
            bad(&path.span, message).help(format!("declare an input, and wire it to that pin: `{key}: {key}`"))
        })
    }

    fn not_settable(&self, path: &Text, key: &str) -> Diagnostic {
        let netlist = self.runtime.netlist();
        let inputs = netlist.scopes[self.names.scope.unwrap_or(ScopeId::ROOT)].inputs();
        let values = self.panel.variables[self.built_in.len()..].iter().map(|variable| &*variable.name);
        let settable = inputs.map(|input| &*netlist.signals[input].name).chain(values);
        bad(&path.span, format!("`{}` is neither an input nor one of the panel's `values`", path.value.trim()))
            .maybe_help(did_you_mean(key, settable))
    }

    pub(super) fn match_saves(&mut self) {
        let lists = self.panel.widgets.iter().filter_map(|widget| match &widget.kind {
            WidgetKind::List(list) => list.file.clone(),
            _ => None,
        });
        let files: Vec<String> = lists.collect();
        for wanted in std::mem::take(&mut self.saves) {
            if !files.iter().any(|file| *file == *wanted.text) {
                let help = did_you_mean(&wanted.text, &files).unwrap_or(format!("give a list `file: {wanted}`"));
                self.report(&wanted.span, format!("no list has the file `{wanted}`"), help);
            }
        }
    }
}
