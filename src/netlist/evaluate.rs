//! What each kind of node means, one cell at a time and only on demand.
//!
//! This is the specification that the fast engines are tested against. It also works out the
//! signals that they do not keep.

use rustc_hash::FxHashMap;

use super::{Coordinate, DelayId, Id, InputId, Netlist, NodeId, NodeKind, Outside, Read};
use crate::value::{Bits, Lane};

/// A prime, so that terms which take a few nodes each still fall on one.
const MILESTONE: usize = 61;

/// Everything that a scan depends on besides the netlist.
pub trait State {
    fn input(&self, input: InputId, cell: usize) -> Bits;
    /// The oldest value of a delay's cell, once it has filled.
    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits>;
    fn now(&self) -> i64;
    fn seed(&self) -> u64;
    /// A value that need not be worked out: one that is forced, or that an engine has at hand.
    fn given(&self, node: NodeId, cell: usize) -> Option<Bits>;
}

/// Remembers signals and reductions, so it serves one scan until it is cleared.
#[derive(Default)]
pub struct Evaluator {
    memory: FxHashMap<(NodeId, usize), Bits>,
    /// The call stack, kept on the heap because chains of blocks can be very long.
    frames: Vec<Frame>,
}

struct Frame {
    node: NodeId,
    cell: usize,
    /// How many operands have been fetched.
    fetched: usize,
    /// An earlier operand, or a reduction so far.
    held: Bits,
}

enum Next {
    Fetch(NodeId, usize),
    Done(Bits),
}

impl Evaluator {
    pub fn clear(&mut self) {
        self.memory.clear();
    }

    /// [`Netlist::read_cell`], for a read whose indices are made of constants and positions alone.
    pub fn fixed_read_cell(&mut self, netlist: &Netlist, node: NodeId, cell: usize, read: &Read) -> Option<usize> {
        let mut indices: [Bits; 2] = [0; 2];
        for (bits, &index) in indices.iter_mut().zip(&read.indices) {
            *bits = self.value(netlist, &(), index, netlist.operand_cell(node, cell, index));
        }
        netlist.read_cell(node, cell, read, &indices[..read.indices.len()])
    }

    pub fn value(&mut self, netlist: &Netlist, state: &impl State, node: NodeId, cell: usize) -> Bits {
        let remembered = |node| matches!(netlist.nodes[node].kind, NodeKind::Wire(..) | NodeKind::Reduce(..));
        // Deep in a long expression a few nodes are kept too, or reading each of its terms would go through it all.
        let is_milestone = |node: NodeId| node.index().is_multiple_of(MILESTONE);
        let mut next = Next::Fetch(node, cell);
        loop {
            let latest = match next {
                Next::Fetch(node, cell) => {
                    let may_be_kept = || remembered(node) || is_milestone(node);
                    let recall = || may_be_kept().then(|| self.memory.get(&(node, cell)).copied()).flatten();
                    state.given(node, cell).or_else(recall).unwrap_or_else(|| {
                        self.frames.push(Frame { node, cell, fetched: 0, held: 0 });
                        0
                    })
                }
                Next::Done(bits) => {
                    let is_deep = self.frames.len() > MILESTONE;
                    let is_kept = |frame: &Frame| remembered(frame.node) || (is_deep && is_milestone(frame.node));
                    if let Some(frame) = self.frames.pop().filter(is_kept) {
                        self.memory.insert((frame.node, frame.cell), bits);
                    }
                    bits
                }
            };
            let Some(frame) = self.frames.last_mut() else { return latest };
            next = frame.resume(netlist, state, latest);
            frame.fetched += 1;
        }
    }
}

impl Frame {
    /// Goes on with `latest`, the operand that was last asked for.
    fn resume(&mut self, netlist: &Netlist, state: &impl State, latest: Bits) -> Next {
        let (node, cell) = (&netlist.nodes[self.node], self.cell);
        let repr = |operand: NodeId| netlist.nodes[operand].ty.repr();
        let fetch = |operand| Next::Fetch(operand, netlist.operand_cell(self.node, cell, operand));
        match (&node.kind, self.fetched) {
            (&NodeKind::Constant(bits), _) => Next::Done(bits),
            (NodeKind::Table(column), _) => Next::Done(column.get(cell)),
            (NodeKind::Position(coordinate), _) => {
                let (row, col) = netlist.spaces.shape(netlist.axes(self.node)[0]).row_col(cell);
                Next::Done(match coordinate {
                    Coordinate::Row => row,
                    Coordinate::Col => col,
                    Coordinate::Index => cell,
                } as Bits)
            }
            (&NodeKind::Input(input), _) => Next::Done(state.input(input, cell)),
            (NodeKind::Now, _) => Next::Done(state.now().pack()),
            (NodeKind::Seed, _) => Next::Done(state.seed()),
            (&NodeKind::Delay(delay), 0) => match (state.stored(delay, cell), netlist.delays[delay].init) {
                (None, Some(init)) => fetch(init),
                (stored, _) => Next::Done(stored.unwrap_or(0)),
            },
            (&(NodeKind::Wire(a, _) | NodeKind::Unary(_, a) | NodeKind::Binary(_, a, _)), 0) => fetch(a),
            (&NodeKind::Unary(op, a), _) => Next::Done(op.apply(repr(a), latest, 0)),
            (&NodeKind::Binary(_, _, b), 1) => {
                self.held = latest;
                fetch(b)
            }
            (&NodeKind::Binary(op, a, _), _) => Next::Done(op.apply(repr(a), self.held, latest)),
            (&NodeKind::Select { condition, .. }, 0) => fetch(condition),
            (&NodeKind::Select { if_false, if_true, .. }, 1) => fetch(if latest == 0 { if_false } else { if_true }),
            (NodeKind::Read(read), fetched) if fetched < read.indices.len() => {
                self.held = latest;
                fetch(read.indices[fetched])
            }
            (NodeKind::Read(read), fetched) if fetched == read.indices.len() => {
                let indices = &[self.held, latest][2 - fetched..];
                match (netlist.read_cell(self.node, cell, read, indices), read.outside) {
                    (Some(cell), _) => Next::Fetch(read.source, cell),
                    (None, Outside::Value(bits)) => Next::Done(bits),
                    (None, Outside::Wrap) => unreachable!("a wrapped read is never off the grid"),
                }
            }
            (&NodeKind::Reduce(reduction, source), fetched) => {
                self.held = match fetched {
                    0 | 1 => reduction.start(latest),
                    _ => reduction.step(repr(source), self.held, fetched - 1, latest),
                };
                let len = netlist.cells(source) / netlist.cells(self.node);
                if fetched < len { Next::Fetch(source, cell * len + fetched) } else { Next::Done(self.held) }
            }
            (NodeKind::Delay(_) | NodeKind::Wire(..) | NodeKind::Select { .. } | NodeKind::Read(_), _) => {
                Next::Done(latest)
            }
        }
    }
}

impl Netlist {
    /// The cell of an operand that a cell of `node` takes. Not for the source of a read or reduction.
    pub fn operand_cell(&self, node: NodeId, cell: usize, operand: NodeId) -> usize {
        self.spaces.project(self.nodes[node].space, cell, self.nodes[operand].space)
    }

    /// The cell of its source that a cell of a read takes, given its indices; `None` off the grid.
    pub fn read_cell(&self, node: NodeId, cell: usize, read: &Read, indices: &[Bits]) -> Option<usize> {
        let signed = [indices[0], indices[indices.len() - 1]].map(|bits| i128::from(i32::unpack(bits)));
        let place = self.spaces.shape(read.axis).locate(&signed[..indices.len()], read.outside == Outside::Wrap)?;
        Some(self.spaces.project_at(self.nodes[node].space, cell, self.nodes[read.source].space, read.axis, place))
    }
}

/// The state for nodes that are constant, and so ask for none.
impl State for () {
    fn input(&self, _: InputId, _: usize) -> Bits {
        0
    }

    fn stored(&self, _: DelayId, _: usize) -> Option<Bits> {
        None
    }

    fn now(&self) -> i64 {
        0
    }

    fn seed(&self) -> u64 {
        0
    }

    fn given(&self, _: NodeId, _: usize) -> Option<Bits> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::netlist::{Node, SpaceId};
    use crate::value::{Op, Type};

    #[test]
    fn a_long_expression_is_gone_through_once() {
        let mut netlist = Netlist::default();
        let mut add = |kind| netlist.nodes.push(Node { kind, ty: Type::Dint, space: SpaceId::SINGLE });
        let one = add(NodeKind::Constant(1));
        let last = (1..1000).fold(one, |sum, _| add(NodeKind::Binary(Op::Add, sum, one)));
        let mut evaluator = Evaluator::default();
        assert_eq!(evaluator.value(&netlist, &(), last, 0), 1000);
        // Only the terms near the end would now notice a change.
        netlist.nodes[one].kind = NodeKind::Constant(0);
        assert!(evaluator.value(&netlist, &(), last, 0) >= 1000 - 2 * MILESTONE as Bits);
    }
}
