//! Calls: finds what is called, and gives it its `EN` and takes its `ENO`.

use super::executor::Executor;
use super::location::{Instance, Location, Member};
use super::operand::{CallSite, Given, Operand};
use super::resolve::{BoundPart, MemberUsage};
use crate::diagnostic::Code;
use crate::iec::code::{Argument, Call, PathStep};
use crate::iec::flow::NodeId;
use crate::iec::model::{PouKind, SourcePlace};
use crate::iec::symbols::{PouId, StandardFunction, standard_function};
use crate::value::{Function, Type, Value};

#[derive(Clone, Copy)]
enum Callee {
    Standard(StandardFunction),
    /// An instance, a program, or one call of the project's own function.
    Scope(Instance),
    /// With the scope of this call.
    Method(BoundPart, Instance),
    /// An action, or the body of a base.
    Action(BoundPart),
    /// `LOWER_BOUND` or `UPPER_BOUND`.
    Bound {
        is_upper: bool,
    },
    /// `TIME()`, or `LTIME()`.
    Clock {
        is_long: bool,
    },
}

impl Executor<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, operands: Vec<Operand>, place: SourcePlace) -> Operand {
        let Some(callee) = self.callee(call, place) else { return Operand::Invalid };
        let instance = if let Callee::Scope(own) | Callee::Method(_, own) = callee { Some(own) } else { None };
        let pou = instance.map(|instance| self.pou_of(instance.scope));
        let is_implicit =
            |pin: &str, name| pin.eq_ignore_ascii_case(name) && pou.is_none_or(|pou| pou.member(name).is_none());
        let is_enable =
            |(argument, _): &(&Argument, Operand)| argument.pin.as_ref().is_some_and(|pin| is_implicit(pin, "EN"));
        let (enables, mut passed): (Vec<_>, Vec<_>) = call.inputs.iter().zip(operands).partition(is_enable);
        let (enos, outputs): (Vec<_>, Vec<_>) = call.outputs.iter().partition(|(pin, _)| is_implicit(pin, "ENO"));
        let fit_enable = |(argument, operand): &(&Argument, Operand)| {
            self.fit_or_report(operand, Type::Bool, argument.place, || format!("pin EN of {}", call.label))
        };
        let enable = enables.first().and_then(fit_enable).unwrap_or_else(|| self.flow.graph.boolean(true));
        passed.iter_mut().for_each(|(_, operand)| self.assume(operand, enable));
        let status = instance.filter(|_| is_implicit("ENO", "ENO")).map(|instance| self.start_eno(instance, enable));
        let (site, mut succeeds) =
            (CallSite { label: &call.label, place, is_operator: false }, self.flow.graph.boolean(true));
        let host = match callee {
            Callee::Method(part, _) | Callee::Action(part) => Some(part.host),
            _ => instance,
        };
        let runs = host.and_then(|host| host.cell).map_or(enable, |cell| self.flow.graph.and(enable, cell.is_valid));
        let result = self.under(runs, |executor| match callee {
            Callee::Scope(own) => executor.deeper(|executor| executor.call_scope(own, None, passed, &outputs, site)),
            Callee::Method(part, own) => {
                executor.deeper(|executor| executor.call_scope(own, Some(part), passed, &outputs, site))
            }
            _ if let Some((pin, _)) = outputs.first() => {
                executor.fail(Code::UnknownPin, place, format!("{} has no output `{pin}`", call.label))
            }
            Callee::Standard(function) => executor.call_standard(function, passed, site, &mut succeeds),
            Callee::Bound { is_upper } => executor.bound(is_upper, &passed, site),
            Callee::Action(part) if part.pou == part.definer => {
                executor.pass_to_base(part.host, passed, site);
                executor.run_part(part, part.host);
                Operand::Zero
            }
            _ if !passed.is_empty() => {
                executor.fail(Code::UnknownPin, place, format!("{} takes no inputs", call.label))
            }
            Callee::Action(part) => {
                executor.run_part(part, part.host);
                Operand::Zero
            }
            Callee::Clock { is_long: true } if executor.is_lax() => Operand::LongTime(executor.flow.graph.now()),
            Callee::Clock { .. } => Operand::Node(executor.flow.graph.now()),
        });
        for &(_, target) in enos {
            let eno = match status {
                Some(Location { member: Member::Slot(slot), cell: None }) => self.flow.slots[slot].value,
                Some(Location { member: Member::Slot(slot), cell }) => self.load(slot, cell),
                _ => self.flow.graph.and(enable, succeeds),
            };
            self.assign(target, Operand::Node(eno), None);
        }
        if self.flow.graph.truth(runs) == Some(true) || matches!(result, Operand::Object(_)) {
            return result;
        }
        self.zero_unless(runs, result, site)
    }

    /// A function that is not enabled gives zero.
    pub(super) fn zero_unless(&mut self, enable: NodeId, result: Operand, site: CallSite) -> Operand {
        let given = [Operand::Node(enable), Operand::Zero, result].map(|operand| Given { operand, place: site.place });
        self.function(Function::Sel, given.into(), site)
    }

    /// Boxes in a row under one `EN` need not each ask again whether the one before them ran.
    fn assume(&mut self, operand: &mut Operand, enable: NodeId) {
        if let Operand::Node(node) = operand {
            *node = self.flow.graph.given(*node, enable);
        }
    }

    /// The `ENO` of an instance or a call, which is TRUE before the first call.
    pub(super) fn eno(&mut self, of: Instance) -> Location {
        if of.scope == 0 {
            self.leave_macros();
        }
        let scope = &self.scopes[of.scope];
        let mut slot = scope.hidden_slot("ENO", Value::boolean(true));
        slot.forgets = of.scope == 0 || self.pou_of(of.scope).is_stateless();
        let slot = scope.eno.unwrap_or_else(|| self.add_slot(slot, of.scope));
        self.scopes[of.scope].eno = Some(slot);
        Location { member: Member::Slot(slot), cell: of.cell }
    }

    fn start_eno(&mut self, of: Instance, enable: NodeId) -> Location {
        let eno = if of.scope == 0 { Location::default() } else { self.eno(of) };
        if let Member::Slot(slot) = eno.member {
            self.store(slot, eno.cell, enable);
        }
        eno
    }

    /// The scope of one call of a function, a method or half of a property.
    pub(super) fn begin_call(&mut self, pou: PouId, host: Option<Instance>) -> Instance {
        let scope = self.add_root(pou, &format!("{}_call", self.symbols.pous[pou].name));
        self.scopes[scope].host = host;
        self.state.calls.push(scope);
        scope.into()
    }

    /// None if it has been reported.
    fn callee(&mut self, call: &Call, place: SourcePlace) -> Option<Callee> {
        let (steps, whole, this) = (&call.callee.0[..], call.callee.to_string(), self.frame.this);
        if whole == "SUPER^" {
            let base = self.symbols.pous[self.frame.definer].base;
            return base.map(|base| Callee::Action(BoundPart { host: this, definer: base, pou: base }));
        }
        let mut found = None;
        if let [owner @ .., PathStep::Name(name)] = steps {
            let holder = match owner {
                [] => Some(this.into()),
                _ => self.resolve(owner, place, false).map(|owner| self.dereferenced(owner.location, place)),
            };
            if let Some(host) = holder.and_then(Location::instance) {
                let is_of_base = matches!(owner, [only] if only.name() == Some("SUPER^"));
                let variable = self.pou_of(host.scope).member(name);
                if let Some(part) = self.part(host, PouKind::Method, name, is_of_base).filter(|_| variable.is_none()) {
                    return Some(Callee::Method(part, self.begin_call(part.pou, Some(host))));
                } else if let Some(part) =
                    self.part(host, PouKind::Action, name, is_of_base).filter(|_| variable.is_none())
                {
                    return Some(Callee::Action(part));
                } else if !owner.is_empty() {
                    let usage = MemberUsage { writes: false, is_last: true, is_of_base };
                    found = Some(self.named_member(host, name, place, usage).location);
                }
            } else if holder.is_some_and(|holder| holder.member == Member::Invalid) {
                return None;
            }
        }
        let found = found.or_else(|| Some(self.resolve(steps, place, false)?.location));
        match found.map(|found| (found.member, found.instance())) {
            Some((_, Some(instance)))
                if self.pou_of(instance.scope).is(PouKind::Block)
                    || self.pou_of(instance.scope).is(PouKind::Program) =>
            {
                self.check_box(instance, call, place);
                Some(Callee::Scope(instance))
            }
            Some((Member::Invalid, _)) => None,
            _ => self.function_named(&whole, call, found.is_some(), place),
        }
    }

    fn check_box(&mut self, instance: Instance, call: &Call, place: SourcePlace) {
        let (own, drawn) =
            (self.scopes[instance.scope].pou, call.box_type.as_ref().and_then(|name| self.symbols.pou_named(name)));
        if drawn.is_some_and(|drawn| !self.symbols.lineage(own).any(|pou| pou == drawn)) {
            let message = format!("{} is declared as another type, {}", call.label, self.symbols.pous[own].name);
            self.report.add(Code::BadProgram, place, message);
        }
    }

    fn function_named(&mut self, name: &str, call: &Call, is_variable: bool, place: SourcePlace) -> Option<Callee> {
        let (named, upper) = (self.symbols.pou_named(name), name.to_ascii_uppercase());
        if let Some(pou) = named.filter(|&pou| self.symbols.pous[pou].is(PouKind::Function)) {
            Some(Callee::Scope(self.begin_call(pou, None)))
        } else if let Some(function) = standard_function(name) {
            Some(Callee::Standard(function))
        } else if ["LOWER_BOUND", "UPPER_BOUND"].contains(&&*upper) {
            Some(Callee::Bound { is_upper: upper == "UPPER_BOUND" })
        } else if ["TIME", "LTIME"].contains(&&*upper) {
            Some(Callee::Clock { is_long: upper == "LTIME" })
        } else if is_variable || call.box_type.is_some() || named.is_some() {
            self.fail(Code::BadProgram, place, format!("{} is not a declared instance of a block", call.label))
        } else if self.pou_of(self.frame.this.scope).lacks.is_some() {
            None
        } else {
            self.refuse(place, &need_of_function(&upper, name))
        }
    }
}

fn need_of_function(upper: &str, name: &str) -> String {
    let converts = |types: &[&str]| upper.contains("TO_") && upper.split('_').any(|part| types.contains(&part));
    match upper {
        "ADR" | "ADRINST" | "REF" | "SIZEOF" | "__NEW" | "__DELETE" | "__ISVALIDREF" => format!("pointers (`{name}`)"),
        "LEN" | "LEFT" | "RIGHT" | "MID" | "CONCAT" | "INSERT" | "DELETE" | "REPLACE" | "FIND" => {
            format!("strings that are built or taken apart (`{name}`)")
        }
        _ if converts(&["STRING", "WSTRING"]) => format!("strings that are built or taken apart (`{name}`)"),
        _ if converts(&["DATE", "DT", "TOD", "DAY"]) => format!("dates and times of day (`{name}`)"),
        _ => format!("the block or function `{name}`, which the project does not define"),
    }
}
