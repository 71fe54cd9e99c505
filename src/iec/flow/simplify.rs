//! Builds nodes in the form that a person would write: `a OR b`, not `IF a THEN TRUE ELSE b`.

use super::graph::FlowGraph;
use super::slot::NodeId;
use crate::value::{Function, Op, Type, Value};

/// How far back along a chain of ANDs a condition is looked for.
const MAX_CONJUNCTS: usize = 8;

impl FlowGraph {
    /// The operands have the types that the function takes, and it gives a `ty`.
    pub fn apply(&mut self, function: Function, operands: &[NodeId], ty: Type) -> NodeId {
        let on_bools = self.ty(operands[0]) == Type::Bool;
        match (function, operands) {
            (Function::Sel, &[condition, otherwise, then]) => self.choose(condition, then, otherwise),
            (Function::Op(Op::Not), &[a]) if on_bools => self.not(a),
            (Function::Op(Op::And), &[a, b]) if on_bools => self.and(a, b),
            (Function::Op(Op::Or), &[a, b]) if on_bools => self.or(a, b),
            (Function::Op(op @ (Op::Eq | Op::Ne)), &[a, b]) if on_bools && let Some(wanted) = self.truth(b) => {
                if wanted == (op == Op::Eq) { a } else { self.not(a) }
            }
            _ => self.plain(function, operands, ty),
        }
    }

    /// An operator whose result is a BOOL if it compares, and else of the type of its left side.
    pub fn binary(&mut self, op: Op, left: NodeId, right: NodeId) -> NodeId {
        let compares = matches!(op, Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge);
        self.apply(Function::Op(op), &[left, right], if compares { Type::Bool } else { self.ty(left) })
    }

    /// A DINT, moved by a constant.
    pub fn plus(&mut self, node: NodeId, amount: i64) -> NodeId {
        let (op, amount) = if amount < 0 { (Op::Sub, -amount) } else { (Op::Add, amount) };
        let literal = self.literal(Value::dint(amount as i32));
        if amount == 0 { node } else { self.binary(op, node, literal) }
    }

    pub fn convert(&mut self, node: NodeId, to: Type) -> NodeId {
        if self.ty(node) == to { node } else { self.plain(Function::Convert { from: None, to }, &[node], to) }
    }

    pub fn truth(&self, node: NodeId) -> Option<bool> {
        self.as_literal(node).filter(|value| value.ty() == Type::Bool).map(|value| value.is_true())
    }

    fn same(&self, a: NodeId, b: NodeId) -> bool {
        self.bare(a) == self.bare(b)
    }

    fn negated(&self, node: NodeId) -> Option<NodeId> {
        self.applied(node, Function::Op(Op::Not)).map(|operands| operands[0])
    }

    pub fn not(&mut self, node: NodeId) -> NodeId {
        for (op, opposite) in [(Op::Eq, Op::Ne), (Op::Ne, Op::Eq)] {
            if let Some(&[a, b]) = self.applied(node, Function::Op(op)) {
                return self.plain(Function::Op(opposite), &[a, b], Type::Bool);
            }
        }
        self.negated(node).unwrap_or_else(|| self.plain(Function::Op(Op::Not), &[node], Type::Bool))
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.gate(Op::And, a, b)
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.gate(Op::Or, a, b)
    }

    fn gate(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let (decides, function) = (op == Op::Or, Function::Op(op));
        for (one, other) in [(a, b), (b, a)] {
            if let Some(truth) = self.truth(one) {
                return if truth == decides { one } else { other };
            }
            if self.applied(one, function).is_some_and(|parts| parts.contains(&other)) {
                return one;
            }
        }
        // Parallel branches after the same contacts are written with those contacts once.
        if let (Op::Or, Some(&[shared, x]), Some(&[also, y])) =
            (op, self.applied(a, Function::Op(Op::And)), self.applied(b, Function::Op(Op::And)))
            && shared == also
        {
            let either = self.plain(function, &[x, y], Type::Bool);
            return self.and(shared, either);
        }
        if a == b { a } else { self.plain(function, &[a, b], Type::Bool) }
    }

    /// The condition, and the values when it holds and when it does not.
    fn choice(&self, node: NodeId) -> Option<(NodeId, NodeId, NodeId)> {
        self.applied(node, Function::Sel).map(|parts| (parts[0], parts[2], parts[1]))
    }

    /// The node, for a reader that matters only while the condition holds.
    pub fn given(&self, node: NodeId, condition: NodeId) -> NodeId {
        let implies = |wanted: NodeId| {
            let conjuncts =
                std::iter::successors(Some(condition), |&whole| Some(self.applied(whole, Function::Op(Op::And))?[0]));
            conjuncts.take(MAX_CONJUNCTS).any(|held| self.same(held, wanted))
        };
        self.choice(node).filter(|choice| implies(choice.0)).map_or(node, |(_, then, _)| then)
    }

    pub fn choose(&mut self, condition: NodeId, mut then: NodeId, mut otherwise: NodeId) -> NodeId {
        if let Some(truth) = self.truth(condition) {
            return if truth { then } else { otherwise };
        }
        if let Some((_, inner, _)) = self.choice(then).filter(|inner| self.same(inner.0, condition)) {
            then = inner;
        }
        if let Some((.., inner)) = self.choice(otherwise).filter(|inner| self.same(inner.0, condition)) {
            otherwise = inner;
        }
        if then == otherwise {
            return then;
        }
        if let Some(gate) = self.choose_by_gates(condition, then, otherwise) {
            return gate;
        }
        let (condition, then) = match self.choice(then) {
            Some((further, inner, rest)) if rest == otherwise => (self.and(condition, further), inner),
            _ => (condition, then),
        };
        self.plain(Function::Sel, &[condition, otherwise, then], self.ty(then))
    }

    fn choose_by_gates(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> Option<NodeId> {
        let parts = |op| self.applied(then, Function::Op(op)).filter(|_| self.ty(then) == Type::Bool);
        // A set or a reset within a further condition.
        let sets = parts(Op::Or).filter(|parts| parts[1] == otherwise).map(|parts| parts[0]);
        let resets = parts(Op::And).filter(|parts| parts[0] == otherwise).and_then(|parts| self.negated(parts[1]));
        let condition = sets.or(resets).map_or(condition, |further| self.and(condition, further));
        let then_truth = self.truth(then).or(sets.map(|_| true)).or(resets.map(|_| false));
        let fails = self.not(condition);
        Some(match (then_truth, self.truth(otherwise)) {
            (Some(true), _) => self.or(condition, otherwise),
            (Some(false), _) => self.and(otherwise, fails),
            (_, Some(true)) => self.or(fails, then),
            (_, Some(false)) => self.and(condition, then),
            _ => return None,
        })
    }
}
