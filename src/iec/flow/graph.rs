//! Typed expressions, hash-consed so that their common parts are shared. A node comes after those that it reads.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::slot::{NodeId, Slot, SlotId};
use crate::value::{Function, Op, Type, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FlowKind {
    Literal(Value),
    /// What a slot holds when the scan starts.
    Start(SlotId),
    /// A value that was read from a slot, and goes by that slot's name if it is the last written there.
    Named(SlotId, NodeId),
    /// A block, by its place, and the slot of its unit that is the pin.
    Output(usize, SlotId),
    Now,
    Apply(Function, Vec<NodeId>),
    Bit(NodeId, u32),
    /// A grid and the place of a cell in it, from 0. Off the grid it is zero.
    Load([NodeId; 2]),
    /// A grid, a condition, a place and a value: the grid, with that cell changed if the condition holds.
    Store([NodeId; 4]),
    /// The cells at some rising places have these values. If those are not all, the grid of the rest follows.
    Patch(Vec<usize>, Vec<NodeId>),
    /// A condition, and the grids for when it holds and when it does not.
    Either([NodeId; 3]),
}

struct Node {
    kind: FlowKind,
    ty: Type,
    /// Those of a grid; 0 for a single value.
    cells: usize,
    /// The node itself, or what its names stand for.
    bare: NodeId,
    known: Option<Value>,
    /// The same for equal expressions in different graphs.
    digest: u64,
}

#[derive(Default)]
pub struct FlowGraph {
    nodes: Vec<Node>,
    ids: FxHashMap<FlowKind, NodeId>,
}

/// The operand that steers a function, and has a type of its own.
pub fn control_pin(function: Function) -> Option<usize> {
    match function {
        Function::Sel | Function::Mux => Some(0),
        Function::Op(Op::Shl | Op::Shr | Op::Rol | Op::Ror) => Some(1),
        _ => None,
    }
}

impl FlowKind {
    pub fn operands(&self) -> &[NodeId] {
        match self {
            FlowKind::Named(_, inner) | FlowKind::Bit(inner, _) => std::slice::from_ref(inner),
            FlowKind::Apply(_, operands) | FlowKind::Patch(_, operands) => operands,
            FlowKind::Load(operands) => operands,
            FlowKind::Store(operands) => operands,
            FlowKind::Either(operands) => operands,
            _ => &[],
        }
    }
}

impl FlowGraph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn kind(&self, node: NodeId) -> &FlowKind {
        &self.nodes[node].kind
    }

    pub fn ty(&self, node: NodeId) -> Type {
        self.nodes[node].ty
    }

    pub fn bare(&self, node: NodeId) -> NodeId {
        self.nodes[node].bare
    }

    /// Its value, if that is the same in every scan.
    pub fn known(&self, node: NodeId) -> Option<Value> {
        self.nodes[node].known
    }

    pub fn digest(&self, node: NodeId) -> u64 {
        self.nodes[node].digest
    }

    pub fn as_literal(&self, node: NodeId) -> Option<Value> {
        if let FlowKind::Literal(value) = self.kind(node) { Some(*value) } else { None }
    }

    /// The operands, if the node applies that function.
    pub fn applied(&self, node: NodeId, function: Function) -> Option<&[NodeId]> {
        match self.kind(node) {
            FlowKind::Apply(own, operands) if *own == function => Some(operands),
            _ => None,
        }
    }

    fn add(&mut self, kind: FlowKind, ty: Type, known: Option<Value>, digest: u64) -> NodeId {
        let id = self.nodes.len();
        *self.ids.entry(kind).or_insert_with_key(|kind| {
            let bare = if let FlowKind::Named(_, inner) = kind { self.nodes[*inner].bare } else { id };
            self.nodes.push(Node { kind: kind.clone(), ty, cells: 0, bare, known, digest });
            id
        })
    }

    pub fn literal(&mut self, value: Value) -> NodeId {
        self.add(FlowKind::Literal(value), value.ty(), Some(value), FxBuildHasher.hash_one(value))
    }

    pub fn boolean(&mut self, value: bool) -> NodeId {
        self.literal(Value::boolean(value))
    }

    pub fn start(&mut self, id: SlotId, slot: &Slot) -> NodeId {
        let known = (slot.constant && !slot.is_grid()).then_some(slot.init);
        let node = self.add(
            FlowKind::Start(id),
            slot.init.ty(),
            known,
            FxBuildHasher.hash_one((&slot.full_name, slot.init.bits())),
        );
        self.nodes[node].cells = if slot.is_grid() { slot.cells() } else { 0 };
        node
    }

    /// How many cells it has, if it is a grid; else 0.
    pub fn cells(&self, node: NodeId) -> usize {
        self.nodes[node].cells
    }

    /// Adds a node that reads or changes a grid.
    pub(super) fn on_grid(&mut self, kind: FlowKind, grid: NodeId) -> NodeId {
        let digests: Vec<u64> = kind.operands().iter().map(|&operand| self.digest(operand)).collect();
        let places = if let FlowKind::Patch(places, _) = &kind { &places[..] } else { &[] };
        let digest = FxBuildHasher.hash_one((places, digests));
        let cells = if matches!(kind, FlowKind::Load(_)) { 0 } else { self.cells(grid) };
        let node = self.add(kind, self.ty(grid), None, digest);
        self.nodes[node].cells = cells;
        node
    }

    pub fn named(&mut self, slot: SlotId, value: NodeId) -> NodeId {
        self.add(FlowKind::Named(slot, value), self.ty(value), self.known(value), self.digest(value))
    }

    pub fn output(&mut self, block: usize, pin: SlotId, ty: Type, digest: u64) -> NodeId {
        self.add(FlowKind::Output(block, pin), ty, None, digest)
    }

    pub fn now(&mut self) -> NodeId {
        self.add(FlowKind::Now, Type::Time, None, 1)
    }

    pub fn bit(&mut self, whole: NodeId, bit: u32) -> NodeId {
        self.add(FlowKind::Bit(whole, bit), Type::Bool, None, FxBuildHasher.hash_one((self.digest(whole), bit)))
    }

    /// Applies a function as it stands, but for working out literals.
    pub(super) fn plain(&mut self, function: Function, operands: &[NodeId], ty: Type) -> NodeId {
        let values: Option<Vec<Value>> = operands.iter().map(|&operand| self.known(operand)).collect();
        let known = values.as_ref().and_then(|values| evaluate(function, values, ty));
        // In a diagram, a constant that is divided by zero is an error; in a program it is 0.
        let by_zero =
            matches!(function, Function::Op(Op::Div | Op::Mod)) && values.is_some_and(|both| !both[1].is_true());
        if let Some(value) =
            known.filter(|_| by_zero || operands.iter().all(|&operand| self.as_literal(operand).is_some()))
        {
            return self.literal(value);
        }
        let digests: Vec<u64> = operands.iter().map(|&operand| self.digest(operand)).collect();
        self.add(FlowKind::Apply(function, operands.to_vec()), ty, known, FxBuildHasher.hash_one((function, digests)))
    }
}

/// None where the result has no literal, or is better left to the engine.
fn evaluate(function: Function, values: &[Value], ty: Type) -> Option<Value> {
    let (first, last) = (*values.first()?, *values.last()?);
    let (op, second) = match function {
        Function::Sel => return Some(values[1 + usize::from(first.is_true())]),
        Function::Mux => {
            let chosen = usize::try_from(first.as_integer()).ok().and_then(|place| values[1..].get(place));
            return Some(chosen.copied().unwrap_or(Value::zero(ty)));
        }
        Function::Limit => {
            let raised = evaluate(Function::Op(Op::Max), &[values[1], first], ty)?;
            return evaluate(Function::Op(Op::Min), &[raised, last], ty);
        }
        Function::Convert { to, .. } if to != Type::Time && first.ty() != Type::Time => (Op::Convert(to.repr()), 0),
        Function::Op(op @ (Op::Shl | Op::Shr | Op::Rol | Op::Ror)) => {
            (op, Value::dint(last.as_integer().try_into().ok()?).bits())
        }
        Function::Op(op) if first.ty() == last.ty() => (op, last.bits()),
        Function::Op(op) if last.ty().is_integer() => (op, Value::time(last.as_integer().try_into().ok()?).bits()),
        _ => return None,
    };
    Some(Value::new(ty, op.apply(first.ty().repr(), first.bits(), second))).filter(|value| value.as_real().is_finite())
}
