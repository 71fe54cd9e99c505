//! Works out terms, and assigns to them.

use std::rc::Rc;

use super::Machine;
use super::function::Given;
use super::operand::Operand;
use super::scope::Member;
use crate::diagnostic::{Code, did_you_mean};
use crate::iec::code::{Term, TermId, WireId};
use crate::iec::flow::{Kind, NodeId, Origin, Slot, SlotId};
use crate::iec::model::Place;
use crate::iec::symbols::elementary;
use crate::value::{Function, Op, Scalar, Type, Value, fold_case};

/// The epoch of a term that must be worked out only once in a run through its body.
const FOR_GOOD: usize = usize::MAX;

impl Machine<'_, '_> {
    pub(super) fn evaluate(&mut self, root: TermId) -> Operand {
        let body = Rc::clone(&self.frame.body);
        let (mut waiting, mut values) = (vec![(root, None)], Vec::new());
        while let Some((id, first_operand)) = waiting.pop() {
            if !self.spend(1) {
                return Operand::Invalid;
            }
            let (term, place) = &body.terms[id];
            let known = self.frame.memo.get(&id).filter(|(epoch, _)| [self.epoch, FOR_GOOD].contains(epoch));
            match (first_operand, known) {
                (None, Some((_, value))) => values.push(value.clone()),
                (None, None) => {
                    waiting.push((id, Some((values.len(), self.epoch))));
                    waiting.extend(term.operands().into_iter().rev().map(|operand| (operand, None)));
                }
                (Some((first, epoch)), _) => {
                    let value = self.term(id, term, *place, values.split_off(first));
                    let is_memory = matches!(term, Term::Edge(..)) && !self.frame.is_outermost;
                    self.frame.memo.insert(id, (if is_memory { FOR_GOOD } else { epoch }, value.clone()));
                    values.push(value);
                }
            }
        }
        values.pop().unwrap_or_default()
    }

    fn term(&mut self, id: TermId, term: &Term, place: Place, mut operands: Vec<Operand>) -> Operand {
        match term {
            Term::Invalid => Operand::Invalid,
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
                self.function(*function, given, &format!("`{function}`"), place)
            }
            Term::Call(call) => self.call(call, operands, place),
            Term::Edge(rises, _) => match operands.swap_remove(0) {
                Operand::Node(signal) => Operand::Node(self.edge(*rises, signal, id)),
                _ => Operand::Invalid,
            },
            Term::Boolean(_, of) => self.fit_or_report(&operands[0], Type::Bool, place, || of.clone()).into(),
        }
    }

    fn path(&mut self, path: &[String], place: Place) -> Operand {
        match (self.resolve(path, place, false), path) {
            (Some(Member::Slot(slot)), _) => Operand::Node(self.read(slot)),
            (Some(Member::Scope(_)), _) => {
                self.fail(Code::TypeMismatch, place, format!("`{}` is a block, not a value", path.join(".")))
            }
            (Some(Member::Invalid), _) => Operand::Invalid,
            (None, [value]) if let Some(types) = self.symbols.enums.with_value.get(&fold_case(value)) => {
                match types[..] {
                    [only] => self.enum_value(only, value).into(),
                    _ => Operand::Label(value.as_str().into()),
                }
            }
            (None, [ty, value]) if self.symbols.enums.named.contains_key(&fold_case(ty)) => {
                self.qualified_value(ty, value, place)
            }
            (None, _) => self.undeclared(path, place),
        }
    }

    pub(super) fn undeclared(&mut self, path: &[String], place: Place) -> Operand {
        let names = self.pou_of(self.frame.scope).variables.iter().map(|variable| &variable.name);
        let help =
            did_you_mean(&path[0], names).or_else(|| self.is_lax().then(|| "export what declares it, too".into()));
        self.report.add_with_help(
            Code::UnknownName,
            place,
            format!("`{}` is not declared in the file", path.join(".")),
            help,
        );
        Operand::Invalid
    }

    fn qualified_value(&mut self, ty: &str, value: &str, place: Place) -> Operand {
        match self.symbols.enums.named.get(&fold_case(ty)).and_then(|&ty| self.enum_value(ty, value)) {
            Some(node) => Operand::Node(node),
            None => self.fail(
                Code::UnknownName,
                place,
                format!("the file has no enumeration `{ty}` with the value `{value}`"),
            ),
        }
    }

    pub(super) fn read(&mut self, slot: SlotId) -> NodeId {
        self.read_in_epoch.insert(slot);
        let tracked = &mut self.flow.slots[slot];
        tracked.is_read = true;
        let (value, graph) = (tracked.value, &mut self.flow.graph);
        let is_plain =
            matches!(graph.kind(value), Kind::Literal(_) | Kind::Output(..) | Kind::Named(..) | Kind::Start(_));
        if value == tracked.start || (is_plain && tracked.slot.origin == Origin::Inner) {
            value
        } else {
            graph.named(slot, value)
        }
    }

    /// The operand as a node that has such a bit.
    fn with_bit(&mut self, whole: &Operand, bit: u32, place: Place) -> Option<NodeId> {
        let node = self.settle(whole, place)?;
        let ty = self.flow.graph.ty(node);
        if (ty.is_integer() || ty.is_bit_string()) && bit < ty.repr().width() {
            return Some(node);
        }
        self.fail(Code::TypeMismatch, place, format!("a {ty} has no bit {bit}"));
        None
    }

    /// Gives the type of the variable that was written. `from` describes where the value came from.
    pub(super) fn assign(&mut self, target: TermId, value: Operand, from: Option<&str>) -> Option<Type> {
        let body = Rc::clone(&self.frame.body);
        let (term, place) = (&body.terms[target].0, body.place(target));
        match term {
            Term::Invalid => {}
            Term::Wire(wire) => self.write_wire(*wire, value, place),
            Term::Bit(whole, bit) => {
                let before = self.evaluate(*whole);
                let before = self.with_bit(&before, *bit, place)?;
                let state = self.fit_or_report(&value, Type::Bool, place, || "a bit".into())?;
                let after = self.with_bit_set(before, *bit, state);
                self.assign(*whole, Operand::Node(after), None);
            }
            Term::Path(path) => match self.resolve(path, place, true) {
                Some(Member::Slot(slot)) if !self.flow.slots[slot].slot.constant => {
                    let ty = self.flow.slots[slot].slot.init.ty();
                    let wired = from.map(|from| format!(", which is wired to {from},")).unwrap_or_default();
                    let node = self.fit_or_report(&value, ty, place, || format!("`{}`{wired}", path.join(".")))?;
                    self.write(slot, node);
                    if self.flow.slots[slot].slot.origin != Origin::Inner {
                        self.flow.slots[slot].comments.append(&mut self.comments);
                    }
                    return Some(ty);
                }
                Some(Member::Invalid) => {}
                Some(_) => drop(self.fail(Code::BadProgram, place, format!("`{}` cannot be written", path.join(".")))),
                None => drop(self.undeclared(path, place)),
            },
            _ => drop(self.fail(Code::BadProgram, place, "only a variable can be written")),
        }
        None
    }

    pub(super) fn write(&mut self, slot: SlotId, value: NodeId) {
        let value = match *self.flow.graph.kind(value) {
            Kind::Named(from, inner) if from == slot => inner,
            _ => value,
        };
        self.flow.hints.insert(value, self.flow.slots[slot].slot.name.clone());
        self.set(slot, value);
    }

    fn with_bit_set(&mut self, whole: NodeId, bit: u32, state: NodeId) -> NodeId {
        let graph = &mut self.flow.graph;
        let ty = graph.ty(whole);
        let [mask, others] = [1 << bit, !(1 << bit) & ty.repr().mask()].map(|bits| graph.literal(Value::new(ty, bits)));
        let set = graph.apply(Function::Op(Op::Or), &[whole, mask], ty);
        let cleared = graph.apply(Function::Op(Op::And), &[whole, others], ty);
        graph.choose(state, set, cleared)
    }

    /// Tells a memory that the body at hand keeps unseen from all others.
    pub(super) fn hidden_key(&self, kind: &str, id: usize) -> String {
        format!("{kind} {id} of {:p} in {}", Rc::as_ptr(&self.frame.body), self.scopes[self.frame.scope].path)
    }

    fn feedback_slot(&mut self, wire: WireId, key: &str, ty: Type) -> SlotId {
        let name = self.scopes[self.frame.scope].name_of(&self.frame.body.wires[wire]);
        self.keyed_slot(key, Slot::inner(name, Value::zero(ty)))
    }

    /// A wire that has not been written yet is on a loop, and gives its value from the scan before.
    fn read_wire(&mut self, wire: WireId) -> Operand {
        if let Some(known) = self.frame.wires.get(&wire) {
            return known.clone();
        }
        let key = self.hidden_key("wire", wire);
        self.must_rerun |= !self.lessons.feedback.contains_key(&key);
        match *self.lessons.feedback.entry(key.clone()).or_default() {
            Some(ty) => {
                let slot = self.feedback_slot(wire, &key, ty);
                Operand::Node(self.read(slot))
            }
            None => Operand::Zero,
        }
    }

    fn write_wire(&mut self, wire: WireId, mut value: Operand, place: Place) {
        let key = if self.lessons.feedback.is_empty() { String::new() } else { self.hidden_key("wire", wire) };
        match self.lessons.feedback.get(&key).copied() {
            Some(Some(ty)) => {
                let node = self.fit_or_report(&value, ty, place, || "the loop of wires through this block".into());
                let slot = self.feedback_slot(wire, &key, ty);
                node.into_iter().for_each(|node| self.write(slot, node));
                value = node.into();
            }
            Some(None) => {
                let ty = self.settle(&value, place).map(|node| self.flow.graph.ty(node));
                self.lessons.feedback.insert(key.clone(), ty);
                self.guessed.extend((!matches!(value, Operand::Node(_))).then_some(key));
                self.epoch += 1;
            }
            None => {}
        }
        if let Operand::Node(node) = value {
            self.flow.hints.entry(node).or_insert_with(|| self.frame.body.wires[wire].clone());
        }
        self.frame.wires.insert(wire, value);
    }

    /// A loop that only untyped numbers enter has the type of the variable that it feeds.
    pub(super) fn learn_from_target(&mut self, value: TermId, ty: Type) {
        if let (Term::Wire(wire), false) = (&self.frame.body.terms[value].0, self.guessed.is_empty())
            && let Some(key) = self.guessed.take(&self.hidden_key("wire", *wire))
        {
            self.lessons.feedback.insert(key, Some(ty));
        }
    }
}
