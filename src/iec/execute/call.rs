//! Calls: finds what is called, and passes its arguments and results.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Machine;
use super::function::Given;
use super::operand::Operand;
use super::scope::{Member, Scope, ScopeId};
use crate::diagnostic::Code;
use crate::iec::code::{Argument, Call, Term, TermId};
use crate::iec::flow::{NodeId, SlotId};
use crate::iec::model::PouKind;
use crate::iec::model::{Place, Role};
use crate::iec::symbols::{Holds, PouId, standard_function};
use crate::value::{Function, Type, fold_case};

type Passed<'c> = Vec<(&'c Argument, Operand)>;

/// An in-out pin of a call, with the variable that is wired to it and the value that went in.
struct InOut {
    variable: usize,
    slot: SlotId,
    target: TermId,
    before: NodeId,
}

enum Callee {
    Standard(Function),
    /// An instance, a program, or one call of the file's own function.
    Scope(ScopeId),
    Action(ScopeId, PouId),
    /// `TIME()`.
    Clock,
}

impl Machine<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, operands: Vec<Operand>, place: Place) -> Operand {
        let Some(callee) = self.callee(call, place) else { return Operand::Invalid };
        let pou = if let Callee::Scope(scope) = callee { Some(self.pou_of(scope)) } else { None };
        let is_implicit =
            |pin: &str, name| pin.eq_ignore_ascii_case(name) && pou.is_none_or(|pou| pou.member(name).is_none());
        let is_enable =
            |(argument, _): &(&Argument, Operand)| argument.pin.as_ref().is_some_and(|pin| is_implicit(pin, "EN"));
        let (enables, passed): (Passed, Passed) = call.inputs.iter().zip(operands).partition(is_enable);
        let (enos, outputs): (Vec<_>, Vec<_>) = call.outputs.iter().partition(|(pin, _)| is_implicit(pin, "ENO"));
        let fit_enable = |(argument, operand): &(&Argument, Operand)| {
            self.fit_or_report(operand, Type::Bool, argument.place, || format!("pin EN of {}", call.label))
        };
        let enable = enables.first().and_then(fit_enable).unwrap_or_else(|| self.flow.graph.boolean(true));
        let result = self.under(enable, |machine| match callee {
            Callee::Scope(scope) => machine.deeper(|machine| machine.call_scope(scope, call, passed, &outputs, place)),
            _ if let Some((pin, _)) = outputs.first() => {
                machine.fail(Code::UnknownPin, place, format!("{} has no output `{pin}`", call.label))
            }
            Callee::Standard(function) => machine.call_standard(function, call, passed, place),
            _ if !passed.is_empty() => machine.fail(Code::UnknownPin, place, format!("{} takes no inputs", call.label)),
            Callee::Action(scope, action) => machine.call_action(scope, action),
            Callee::Clock => Operand::Node(machine.flow.graph.now()),
        });
        for &(_, target) in enos {
            self.assign(target, Operand::Node(enable), None);
        }
        if self.flow.graph.truth(enable) == Some(true) {
            return result;
        }
        // A function that is not enabled gives zero.
        let given = [Operand::Node(enable), Operand::Zero, result].map(|operand| Given { operand, place });
        self.function(Function::Sel, given.into(), &call.label, place)
    }

    /// None if it has been reported.
    fn callee(&mut self, call: &Call, place: Place) -> Option<Callee> {
        let (name, owner) = call.callee.split_last()?;
        let holder = match owner {
            [] => Some(Member::Scope(self.frame.scope)),
            _ => self.resolve(owner, place, false),
        };
        if let Some(Member::Scope(scope)) = holder.filter(|_| self.is_lax())
            && self.pou_of(scope).member(name).is_none()
        {
            if let Some(action) = self.symbols.part(self.scopes[scope].pou, PouKind::Action, name) {
                return Some(Callee::Action(scope, action));
            } else if self.symbols.part(self.scopes[scope].pou, PouKind::Method, name).is_some() {
                self.report.needs(place, "methods and properties");
                return None;
            }
        }
        let whole = call.callee.join(".");
        let is_variable = self.pou_of(self.frame.scope).member(&whole).is_some();
        let function = self.symbols.pou_named(&whole).filter(|&pou| self.symbols.pous[pou].is(PouKind::Function));
        match self.resolve(&call.callee, place, false) {
            Some(Member::Scope(scope)) if !self.pou_of(scope).is_globals() => {
                return Some(Callee::Scope(scope));
            }
            Some(Member::Invalid) => {}
            _ if let Some(pou) = function => {
                let path = format!("{}_call", self.symbols.pous[pou].name);
                return Some(Callee::Scope(self.add_scope(Scope::new(pou, path))));
            }
            _ if let Some(function) = standard_function(&whole) => return Some(Callee::Standard(function)),
            _ if ["TIME", "LTIME"].iter().any(|clock| clock.eq_ignore_ascii_case(&whole)) => {
                return Some(Callee::Clock);
            }
            _ if is_variable || call.is_instance || self.symbols.pou_named(&whole).is_some() => {
                self.report.add(
                    Code::BadProgram,
                    place,
                    format!("{} is not a declared instance of a block", call.label),
                );
            }
            _ if is_about_strings(&whole) => self.report.needs(place, "strings"),
            _ => self.report.needs(place, &format!("the block or function `{whole}`, which the file does not define")),
        }
        None
    }

    fn call_standard(&mut self, function: Function, call: &Call, passed: Passed, place: Place) -> Operand {
        let mut pins = Vec::new();
        for (position, (argument, operand)) in passed.into_iter().enumerate() {
            let Some(pin) = argument.pin.as_ref().map_or(Some(position), |pin| function.pin_place(pin)) else {
                let message = format!("{} has no pin `{}`", call.label, argument.pin.as_deref().unwrap_or_default());
                return self.fail(Code::UnknownPin, argument.place, message);
            };
            pins.push((pin, Given { operand, place: argument.place }));
        }
        pins.sort_by_key(|(pin, _)| *pin);
        if pins.iter().enumerate().any(|(wanted, (pin, _))| *pin != wanted) {
            return self.fail(Code::MissingPin, place, format!("{} leaves out a pin or gives one twice", call.label));
        }
        self.function(function, pins.into_iter().map(|(_, given)| given).collect(), &call.label, place)
    }

    fn call_action(&mut self, scope: ScopeId, action: PouId) -> Operand {
        self.learn_to_inline(scope);
        let body = self.session.body(action);
        self.within(scope, &body, |machine| machine.statements(&body.statements));
        Operand::Zero
    }

    fn call_scope(
        &mut self,
        scope: ScopeId,
        call: &Call,
        passed: Passed,
        outputs: &[&(String, TermId)],
        place: Place,
    ) -> Operand {
        let pou = self.pou_of(scope);
        let mut in_order = pou.with_roles(&[Role::Input, Role::InOut]).map(|(variable, _)| variable);
        let mut in_outs = Vec::new();
        for (argument, operand) in passed {
            let variable = match &argument.pin {
                Some(pin) => self.pin(scope, pin, argument.place),
                None => in_order.next().or_else(|| {
                    self.report.add(Code::MissingPin, argument.place, format!("{} has too many inputs", call.label));
                    None
                }),
            };
            let Some(variable) = variable else { continue };
            let (declared, Member::Slot(slot)) = (&pou.variables[variable], self.member(scope, variable, place)) else {
                continue;
            };
            let pin = format!("pin {} of {}", declared.name, call.label);
            if !matches!(declared.role, Role::Input | Role::InOut) {
                self.report.add(Code::UnknownPin, argument.place, format!("{pin} is not an input"));
            }
            if let Some(node) =
                self.fit_or_report(&operand, self.flow.slots[slot].slot.init.ty(), argument.place, || pin)
            {
                self.set(slot, node);
            }
            if declared.role == Role::InOut {
                in_outs.push(InOut { variable, slot, target: argument.value, before: self.flow.slots[slot].value });
            }
        }
        self.check_in_outs(scope, call, &in_outs, place);
        self.run_scope(scope, place);
        for InOut { slot, target, before, .. } in in_outs {
            if self.flow.slots[slot].value != before {
                let value = Operand::Node(self.read(slot));
                self.assign(target, value, None);
            }
        }
        for (pin, target) in outputs {
            let value = self.pin(scope, pin, place).map(|variable| self.value_of(scope, variable, place));
            self.assign(*target, value.unwrap_or_default(), Some(&format!("pin {pin} of {}", call.label)));
        }
        pou.with_roles(&[Role::Result]).next().map_or(Operand::Zero, |(result, _)| self.value_of(scope, result, place))
    }

    fn value_of(&mut self, scope: ScopeId, variable: usize, place: Place) -> Operand {
        match self.member(scope, variable, place) {
            Member::Slot(slot) => Operand::Node(self.read(slot)),
            _ => Operand::Invalid,
        }
    }

    /// In-outs are copied in and out, which is right only if each is a variable of its own.
    fn check_in_outs(&mut self, scope: ScopeId, call: &Call, in_outs: &[InOut], place: Place) {
        let body = Rc::clone(&self.frame.body);
        let mut variables = FxHashSet::default();
        for in_out in in_outs {
            if let Term::Path(path) = &body.terms[in_out.target].0
                && !variables.insert(fold_case(&path.join(".")))
            {
                self.report.needs(place, "one variable on two in-out pins of a call");
            }
        }
        let wired: FxHashSet<usize> = in_outs.iter().map(|in_out| in_out.variable).collect();
        for (_, unwired) in
            self.pou_of(scope).with_roles(&[Role::InOut]).filter(|(variable, _)| !wired.contains(variable))
        {
            if let Holds::Value(_) = unwired.typed.holds {
                self.report.add(
                    Code::MissingPin,
                    place,
                    format!("the in-out pin {} of {} is not wired", unwired.name, call.label),
                );
            }
        }
    }
}

fn is_about_strings(function: &str) -> bool {
    let name = function.to_ascii_uppercase();
    let named = ["LEN", "LEFT", "RIGHT", "MID", "CONCAT", "INSERT", "DELETE", "REPLACE", "FIND"];
    named.contains(&&*name)
        || (name.contains("TO_") && name.split('_').any(|part| ["STRING", "WSTRING"].contains(&part)))
}
