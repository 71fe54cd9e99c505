//! Works out terms.

use std::rc::Rc;

use super::executor::Executor;
use super::operand::{CallSite, Given, Operand};
use crate::diagnostic::{Code, did_you_mean};
use crate::iec::code::{Path, PathStep, Term, TermId};
use crate::iec::flow::NodeId;
use crate::iec::model::SourcePlace;
use crate::iec::symbols::elementary;
use crate::value::{Function, Op, Scalar, Type, Value, fold_case};

/// The epoch of a term that must be worked out only once in a run through its body.
const FOR_GOOD: usize = usize::MAX;

impl Executor<'_, '_> {
    pub(super) fn evaluate(&mut self, root: TermId) -> Operand {
        let body = Rc::clone(&self.frame.body);
        // Each value comes with how many checks there were before it was worked out.
        let (mut waiting, mut values) = (vec![(root, None)], Vec::<(Operand, usize)>::new());
        while let Some((id, first_operand)) = waiting.pop() {
            if !self.spend(1) {
                return Operand::Invalid;
            }
            let (term, place) = &body.terms[id];
            let known = self.frame.memo.get(&id).filter(|(epoch, _)| [self.state.epoch, FOR_GOOD].contains(epoch));
            match (first_operand, known) {
                (None, Some((_, value))) => values.push((value.clone(), self.state.checks.len())),
                (None, None) => {
                    waiting.push((id, Some((values.len(), self.state.epoch, self.state.checks.len()))));
                    waiting.extend(term.operands().into_iter().rev().map(|operand| (operand, None)));
                }
                (Some((first, epoch, checks)), _) => {
                    if let Term::Operator(Function::Op(op @ (Op::And | Op::Or)), _) = term
                        && let [(Operand::Node(left), _), (Operand::Node(right), between)] = values[first..]
                        && checks < self.state.checks.len()
                        && [left, right].iter().all(|&side| self.flow.graph.ty(side) == Type::Bool)
                    {
                        self.waive(*op, [left, right], [checks, between]);
                    }
                    let value = self.term(id, term, *place, values.drain(first..).map(|(value, _)| value).collect());
                    let is_memory = matches!(term, Term::Edge(..)) && !self.frame.is_outermost;
                    self.frame.memo.insert(id, (if is_memory { FOR_GOOD } else { epoch }, value.clone()));
                    values.push((value, checks));
                }
            }
        }
        values.pop().unwrap_or_default().0
    }

    fn term(&mut self, id: TermId, term: &Term, place: SourcePlace, mut operands: Vec<Operand>) -> Operand {
        match term {
            Term::Invalid => Operand::Invalid,
            Term::Zero => Operand::Zero,
            Term::LongTime(nanoseconds) => {
                let time = self.flow.graph.literal(Value::time(*nanoseconds));
                if self.is_lax() { Operand::LongTime(time) } else { Operand::Node(time) }
            }
            Term::Text(text) => {
                let strings = self.symbols.enums.strings;
                let value = strings.position(text).map(|place| Value::new(Type::Enum(strings), place as u64));
                value
                    .map(|value| self.flow.graph.literal(value))
                    .or_else(|| self.refuse(place, "a string in this place"))
                    .into()
            }
            Term::List(_) | Term::Record(_) => self.fail(Code::WrongWire, place, "a single value is wanted here"),
            Term::ShortCircuit(op, _, right) => self.short_circuit(*op, operands.swap_remove(0), *right, place),
            Term::Literal(Scalar::Typed(value)) if value.ty() == Type::Time && self.is_lax() => {
                let time = self.flow.graph.literal(*value);
                Operand::Node(self.whole_milliseconds(time))
            }
            Term::Literal(Scalar::Typed(value)) => Operand::Node(self.flow.graph.literal(*value)),
            Term::Literal(number) => Operand::Number(*number),
            Term::Typed(name, _) => match elementary(name) {
                Some(ty) => self.fit_or_report(&operands[0], ty, place, || format!("`{name}#`")).into(),
                None => self.fail(Code::UnknownType, place, format!("`{name}` is not an elementary type")),
            },
            Term::EnumValue(ty, value) => self.qualified_value(ty, value, place),
            Term::Path(path) => self.path(path, place),
            Term::Bit(_, bit) => match self.with_bit(&operands[0], *bit, place) {
                Some(whole) => Operand::Node(self.flow.graph.bit(whole, *bit)),
                None => Operand::Invalid,
            },
            Term::Wire(wire) => self.read_wire(*wire),
            Term::Operator(function, terms) => {
                let places = terms.iter().map(|&term| self.frame.body.place(term));
                let given = operands.into_iter().zip(places).map(|(operand, place)| Given { operand, place }).collect();
                self.function(*function, given, CallSite { label: &format!("`{function}`"), place, is_operator: true })
            }
            Term::Call(call) => self.call(call, operands, place),
            Term::Edge(rises, _) => match operands.swap_remove(0) {
                Operand::Node(signal) => Operand::Node(self.edge(*rises, signal, id)),
                _ => Operand::Invalid,
            },
            Term::Boolean(_, of) => self.fit_or_report(&operands[0], Type::Bool, place, || of.clone()).into(),
        }
    }

    fn short_circuit(&mut self, op: Op, left: Operand, right: TermId, place: SourcePlace) -> Operand {
        let is_needed = match left {
            Operand::Node(node) if self.flow.graph.ty(node) == Type::Bool => {
                if op == Op::And {
                    node
                } else {
                    self.flow.graph.not(node)
                }
            }
            _ => self.flow.graph.boolean(true),
        };
        let right = self.under(is_needed, |executor| executor.deeper(|executor| executor.evaluate(right)));
        let given = [left, right].map(|operand| Given { operand, place });
        let label = if op == Op::And { "`AND_THEN`" } else { "`OR_ELSE`" };
        self.function(Function::Op(op), given.into(), CallSite { label, place, is_operator: true })
    }

    fn path(&mut self, path: &Path, place: SourcePlace) -> Operand {
        let enums = &self.symbols.enums;
        match (self.resolve(&path.0, place, false), &path.0[..]) {
            (Some(resolved), _) => {
                let value = self.value_at(resolved.location);
                self.record_access(resolved.location, value.node(), place, false);
                value
            }
            (None, [PathStep::Name(value)]) if let Some(types) = enums.with_value.get(&fold_case(value)) => {
                match types[..] {
                    [only] => self.enum_value(only, value).into(),
                    _ => Operand::Label(value.as_str().into()),
                }
            }
            (None, [PathStep::Name(ty), PathStep::Name(value)]) if enums.named.contains_key(&fold_case(ty)) => {
                self.qualified_value(ty, value, place)
            }
            (None, [PathStep::Name(name)]) if name.eq_ignore_ascii_case("EN") => {
                Operand::Node(self.flow.graph.boolean(true))
            }
            (None, _) => self.undeclared(path, place),
        }
    }

    pub(super) fn undeclared<T: Default>(&mut self, path: &Path, place: SourcePlace) -> T {
        // What a missing base would have declared has been reported with the base.
        if self.pou_of(self.frame.this.scope).lacks.is_none() {
            let variables =
                [self.frame.own, self.frame.this].into_iter().flat_map(|of| &self.pou_of(of.scope).variables);
            let help = did_you_mean(path.0[0].name().unwrap_or_default(), variables.map(|variable| &variable.name));
            let help = help.or_else(|| {
                self.is_lax().then(|| "export what declares it too, or supply that with `--with FILE`".into())
            });
            self.report.add_with_help(
                Code::UnknownName,
                place,
                format!("`{path}` is not declared in the project"),
                help,
            );
        }
        T::default()
    }

    fn qualified_value(&mut self, ty: &str, value: &str, place: SourcePlace) -> Operand {
        match self.symbols.enums.named.get(&fold_case(ty)).and_then(|&ty| self.enum_value(ty, value)) {
            Some(node) => Operand::Node(node),
            None => self.fail(
                Code::UnknownName,
                place,
                format!("the project has no enumeration `{ty}` with the value `{value}`"),
            ),
        }
    }

    /// The operand as a node that has such a bit.
    pub(super) fn with_bit(&mut self, whole: &Operand, bit: u32, place: SourcePlace) -> Option<NodeId> {
        let node = self.settle(whole, place)?;
        let ty = self.flow.graph.ty(node);
        if (ty.is_integer() || ty.is_bit_string()) && bit < ty.repr().width() {
            return Some(node);
        }
        self.fail(Code::TypeMismatch, place, format!("a {ty} has no bit {bit}"))
    }
}
