//! Turns an expression into gates, walking its text and its nodes side by side.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Feed, Inlet, ItemKind, MAX_PINS, Operator, Outlet, SheetItem, Tap, Written};
use crate::netlist::{AxisId, BlockKind, Member, Netlist, NodeId, NodeKind, Owner, Scope, SignalId};
use crate::syntax::{Expr, Step, TermId, TermKind};
use crate::value::{Function, Op, Type, fold_case};

/// A longer chain of one operator, or of `ELSIF`s, goes on in another gate.
const MAX_MERGED: usize = 16;

pub struct Drawer<'a> {
    pub netlist: &'a Netlist,
    pub scope: &'a Scope,
    /// The grid whose pin is being drawn.
    pub axis: Option<AxisId>,
    pub items: Vec<SheetItem>,
}

/// A term, and the node that was made of it.
pub type Operand = (TermId, NodeId);

/// A gate whose inputs are being drawn.
struct Open {
    operator: Operator,
    /// The input that it will feed.
    result: Inlet,
    waiting: std::vec::IntoIter<(Cow<'static, str>, Operand)>,
    inputs: Vec<Inlet>,
    pins: usize,
}

impl Drawer<'_> {
    /// Adds the gates of what drives a signal. `bubble` lets an outermost `NOT` stand on the pin.
    pub fn expression(&mut self, signal: SignalId, bubble: bool) -> Inlet {
        let Some(expr) = &self.netlist.signals[signal].expr else {
            let tap = Some(self.tap(self.netlist.source(signal)));
            return Inlet { feed: Feed::Unwired, tap, ..Inlet::note(String::new()) };
        };
        self.gates(expr, self.netlist.source(signal), Some(signal), bubble)
    }

    /// Adds the gates of an expression, of which `node` was made.
    pub fn gates(&mut self, expr: &Arc<Expr>, node: NodeId, drives: Option<SignalId>, bubble: bool) -> Inlet {
        let mut open: Vec<Open> = Vec::new();
        let mut next = (Cow::from(""), (expr.root(), node));
        loop {
            let mut done = self.begin(expr, next, bubble || !open.is_empty(), &mut open);
            next = loop {
                let Some(gate) = open.last_mut() else { return done.expect("the outermost term is done") };
                gate.inputs.extend(done);
                match gate.waiting.next() {
                    Some(operand) => break operand,
                    None => done = open.pop().map(|gate| self.close(gate, drives)),
                }
            };
        }
    }

    /// Gives a term's input if it is a leaf, and otherwise opens its gate.
    fn begin(
        &self,
        expr: &Arc<Expr>,
        (name, mut operand): (Cow<'static, str>, Operand),
        bubble: bool,
        open: &mut Vec<Open>,
    ) -> Option<Inlet> {
        let mut gate = self.gate(expr, operand);
        let mut negated = false;
        if let Some((Function::Op(Op::Not), operands)) = &gate
            && bubble
            && self.netlist.nodes[operand.1].ty == Type::Bool
        {
            (negated, operand) = (true, operands[0]);
            gate = self.gate(expr, operand);
        }
        let (term, node) = (operand.0, self.as_written(operand.1));
        let written = Some(Written { expr: Arc::clone(expr), term });
        let mut inlet = Inlet { name, signal: None, negated, feed: Feed::Other, tap: Some(self.tap(node)), written };
        let gate =
            gate.map(|(function, operands)| (Operator::Function(function), self.merge(expr, function, operands)));
        let Some((operator, mut pins)) = gate.or_else(|| self.form(expr, operand)) else {
            inlet.feed = self.feed(expr, term, node);
            inlet.tap = self.leaf_tap(inlet.feed, node);
            return Some(inlet);
        };
        let count = pins.len();
        pins.truncate(MAX_PINS);
        open.push(Open { operator, result: inlet, waiting: pins.into_iter(), inputs: Vec::new(), pins: count });
        None
    }

    fn close(&mut self, Open { operator, result, mut inputs, pins, .. }: Open, drives: Option<SignalId>) -> Inlet {
        let (written, tap) = result.written.clone().zip(result.tap).expect("a gate is written and has a node");
        inputs.extend(Inlet::for_the_rest(pins));
        let outputs = vec![Outlet { signal: None, tap }];
        self.items.push(SheetItem {
            kind: ItemKind::Gate { operator, written, drives },
            statement: 0..0,
            inputs,
            outputs,
        });
        Inlet { feed: Feed::Gate(self.items.len() - 1), ..result }
    }

    /// `None` for a term that is no operator or call, or that was worked out beforehand.
    fn gate(&self, expr: &Expr, (term, node): Operand) -> Option<(Function, Vec<Operand>)> {
        let (function, terms) = match &expr.terms[term].kind {
            TermKind::Operator(function, terms) => (*function, terms),
            TermKind::Call(name, terms) => (Function::named(&name.key)?, terms),
            _ => return None,
        };
        let gate = self.netlist.gate(self.as_written(node))?;
        let agrees = gate.function == function && gate.inputs.len() == terms.len();
        agrees.then(|| (function, terms.iter().copied().zip(gate.inputs).collect()))
    }

    /// Names a gate's pins, taking in those of a chain that it ends.
    fn merge(&self, expr: &Expr, function: Function, mut operands: Vec<Operand>) -> Vec<(Cow<'static, str>, Operand)> {
        let same = |operand| self.gate(expr, operand).filter(|gate| gate.0 == function).map(|gate| gate.1);
        if let Function::Op(Op::And | Op::Or | Op::Xor | Op::Add | Op::Mul | Op::Min | Op::Max) = function {
            // Only from the left, as the operators group: brackets on the right can change a sum of reals.
            while let Some(inner) = same(operands[0]).filter(|inner| inner.len() + operands.len() <= MAX_MERGED + 1) {
                operands.splice(..1, inner);
            }
        } else if function == Function::Sel && same(operands[1]).is_some() {
            let mut pins = Vec::new();
            loop {
                pins.extend([("if".into(), operands[0]), ("then".into(), operands[2])]);
                match same(operands[1]).filter(|_| pins.len() < MAX_MERGED) {
                    Some(rest) => operands = rest,
                    None => break,
                }
            }
            pins.push(("else".into(), operands[1]));
            return pins;
        }
        operands.into_iter().enumerate().map(|(place, operand)| (function.pin_name(place), operand)).collect()
    }

    /// Skips the conversions and copies that nobody wrote.
    pub(super) fn as_written(&self, mut node: NodeId) -> NodeId {
        while let NodeKind::Unary(Op::Convert(_), inner) | NodeKind::Wire(inner, None) = self.netlist.nodes[node].kind
            && !self.netlist.gates.contains_key(&node)
        {
            node = inner;
        }
        node
    }

    fn feed(&self, expr: &Expr, term: TermId, node: NodeId) -> Feed {
        let is_literal = |term: TermId| expr.terms[term].kind.operands().next().is_none();
        match &expr.terms[term].kind {
            // `row`, `col` and `index` hide declared names.
            TermKind::Path(..) if matches!(self.netlist.nodes[node].kind, NodeKind::Position(_)) => Feed::Other,
            TermKind::Path(name, _) if self.scope.member(&name.key).is_none() && self.is_enum_value(node) => {
                Feed::Literal
            }
            TermKind::Path(_, steps) if steps.iter().all(|step| matches!(step, Step::Field(_))) => {
                self.named(expr, term).map_or(Feed::Other, Feed::Signal)
            }
            TermKind::Path(..) => self.named(expr, term).map_or(Feed::Other, Feed::Part),
            TermKind::Call(name, grid) if matches!(&*name.key, "around" | "beside") => {
                self.named(expr, grid[0]).map_or(Feed::Other, Feed::Part)
            }
            &TermKind::Bit(whole, _) => self.named(expr, whole).map_or(Feed::Other, Feed::Part),
            TermKind::Operator(Function::Op(Op::Neg), inner)
                if matches!(
                    expr.terms[inner[0]].kind,
                    TermKind::Integer(_) | TermKind::Real(_) | TermKind::Time(_)
                ) =>
            {
                Feed::Literal
            }
            TermKind::Typed(..) => Feed::Literal,
            _ if is_literal(term) => Feed::Literal,
            _ => Feed::Other,
        }
    }

    fn is_enum_value(&self, node: NodeId) -> bool {
        self.netlist.constant(node).is_some_and(|value| matches!(value.ty(), Type::Enum(_)))
    }

    /// The signal that a path leads to.
    fn named(&self, expr: &Expr, term: TermId) -> Option<SignalId> {
        let TermKind::Path(name, steps) = &expr.terms[term].kind else { return None };
        let block = match *self.scope.member(&name.key)? {
            Member::Signal(signal) => return Some(signal),
            Member::Block(block) => &self.netlist.blocks[block],
            _ => return None,
        };
        let mut outputs = block.outputs.iter().copied().chain(block.enable.map(|[_, eno]| eno));
        match steps.iter().find_map(|step| if let Step::Field(field) = step { Some(field) } else { None }) {
            Some(field) => outputs.find(|&output| fold_case(&self.netlist.signals[output].name) == *field.key),
            None => outputs.next(),
        }
    }

    fn leaf_tap(&self, feed: Feed, node: NodeId) -> Option<Tap> {
        match feed {
            Feed::Literal => None,
            Feed::Signal(signal) => {
                let node = self.netlist.signals[signal].node;
                Some(Tap { whole: self.netlist.nodes[node].space != self.scope.space, ..self.tap(node) })
            }
            Feed::Part(signal) => Some(Tap { delayed: self.is_delay(signal), ..self.tap(node) }),
            _ => Some(self.tap(node)),
        }
    }

    pub fn tap(&self, node: NodeId) -> Tap {
        let enclosing = self.netlist.spaces.axes(self.scope.space);
        let whole = self.netlist.axes(node).iter().any(|axis| !enclosing.contains(axis) && Some(*axis) != self.axis);
        Tap { node, whole, delayed: self.netlist.signal_at(node).is_some_and(|signal| self.is_delay(signal)) }
    }

    fn is_delay(&self, signal: SignalId) -> bool {
        let Owner::Block(block) = self.netlist.signals[signal].owner else { return false };
        let block = &self.netlist.blocks[block];
        match block.kind {
            BlockKind::Delay(_) => block.outputs.contains(&signal),
            BlockKind::States(machine) => {
                block.outputs.contains(&signal) && signal != self.netlist.machines[machine].next
            }
            _ => false,
        }
    }
}
