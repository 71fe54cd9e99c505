//! Scalar replacement for a short axis within a grid, as a cell's neighbours or a list on a pin has.
//!
//! In the netlist, the neighbours of all cells are one gather, which a reduction then folds. Taken one
//! place of the short axis at a time, each is a rotation instead, just as if the reads had been written out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lowering, View};
use crate::netlist::{AxisId, Coordinate, NodeId, NodeKind, Outside, Read};
use crate::value::{Bits, Op, Reduction, Repr};

const MAX_LANES: usize = 8;
/// Below this depth of operations, a lane is gathered from the whole array.
const MAX_DEPTH: usize = 48;

#[derive(Default)]
pub struct Lanes {
    /// The nodes that are cheaper lane by lane.
    splittable: FxHashSet<NodeId>,
    known: FxHashMap<(NodeId, Lane), View>,
}

/// One place along an axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Lane {
    axis: AxisId,
    place: usize,
}

impl Lowering<'_> {
    /// Call for each node that is in no chain, in order.
    pub(super) fn note_lanes(&mut self, node: NodeId) {
        let netlist = self.netlist;
        if netlist.axes(node).len() < 2 {
            return;
        }
        let kind = |node: NodeId| &netlist.nodes[node].kind;
        let starts = match *kind(node) {
            NodeKind::Binary(Op::Add, own, steps) => {
                matches!((kind(own), kind(steps)), (NodeKind::Position(_), NodeKind::Table(steps)) if steps.cells() <= MAX_LANES)
            }
            NodeKind::Read(ref item) => !netlist.axes(item.source).contains(&item.axis),
            NodeKind::Reduce(..) | NodeKind::Delay(_) => return,
            _ => false,
        };
        if starts || netlist.operands(node).any(|operand| self.lanes.splittable.contains(&operand)) {
            self.lanes.splittable.insert(node);
        }
    }

    fn splits(&self, node: NodeId, axis: AxisId) -> bool {
        self.len(axis) <= MAX_LANES
            && self.lanes.splittable.contains(&node)
            && self.netlist.axes(node).last() == Some(&axis)
    }

    pub(super) fn reduce_lanes(&mut self, reduction: Reduction, source: NodeId, axis: AxisId) -> Option<View> {
        if !self.splits(source, axis) {
            return None;
        }
        let lanes: Vec<View> = (0..self.len(axis)).map(|place| self.lane(source, Lane { axis, place }, 0)).collect();
        let mut axes: Vec<AxisId> = lanes.iter().flat_map(|lane| lane.axes.iter().copied()).collect();
        axes.sort_unstable();
        axes.dedup();
        let vars: Vec<_> = lanes.iter().map(|lane| self.spread(lane, &axes)).collect();
        let var = self.graph.reduce_list(reduction, self.repr(source), &vars);
        Some(self.view_of(var, &axes))
    }

    /// A read of one fixed place along a short axis.
    pub(super) fn read_lane(&mut self, read: &Read, indices: &[View], depth: usize) -> Option<View> {
        let [index] = indices else { return None };
        let place = usize::try_from(self.graph.as_constant(index.var)?).ok()?;
        let is_lane = place < self.len(read.axis) && self.splits(read.source, read.axis);
        is_lane.then(|| self.lane(read.source, Lane { axis: read.axis, place }, depth))
    }

    fn lane(&mut self, node: NodeId, lane: Lane, depth: usize) -> View {
        let whole = self.view(node);
        if !whole.axes.contains(&lane.axis) {
            return whole;
        }
        if let Some(known) = self.lanes.known.get(&(node, lane)) {
            return known.clone();
        }
        let folds = whole.axes == [lane.axis] && !self.graph[whole.var].varies;
        let is_cheaper = depth < MAX_DEPTH && (folds || self.lanes.splittable.contains(&node));
        let view = is_cheaper.then(|| self.split(node, lane, depth + 1)).flatten().unwrap_or_else(|| {
            let index = self.constant(Repr::I32, lane.place as Bits);
            self.read(
                &Read { source: node, axis: lane.axis, indices: Vec::new(), outside: Outside::Wrap },
                whole,
                &[index],
            )
        });
        self.lanes.known.insert((node, lane), view.clone());
        view
    }

    /// A node's operation on one lane of its operands.
    fn split(&mut self, node: NodeId, lane: Lane, depth: usize) -> Option<View> {
        let netlist = self.netlist;
        let is_forced = self.context.forces.range((node, 0)..=(node, usize::MAX)).next().is_some();
        let mut operand = |operand| self.lane(operand, lane, depth);
        Some(match netlist.nodes[node].kind {
            NodeKind::Table(ref column) => self.constant(self.repr(node), column.get(lane.place)),
            NodeKind::Position(Coordinate::Index) => self.constant(Repr::I32, lane.place as Bits),
            NodeKind::Wire(source, _) if !is_forced => operand(source),
            NodeKind::Unary(op, a) => {
                let view = operand(a);
                self.apply(op, self.repr(a), view.clone(), view)
            }
            NodeKind::Binary(op, a, b) => {
                let [first, second] = [a, b].map(operand);
                self.apply(op, self.repr(a), first, second)
            }
            NodeKind::Select { condition, if_false, if_true } => {
                let [condition, if_false, if_true] = [condition, if_false, if_true].map(operand);
                self.select(condition, if_false, if_true)
            }
            NodeKind::Read(ref read) => {
                let indices: Vec<View> = read.indices.iter().map(|&index| operand(index)).collect();
                // Along the axis that is read, it is the indices that say which place is taken.
                let source = match read.axis != lane.axis && netlist.axes(read.source).contains(&lane.axis) {
                    true => operand(read.source),
                    false if let Some(view) = self.read_lane(read, &indices, depth) => return Some(view),
                    false => self.view(read.source),
                };
                self.read(read, source, &indices)
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rustc_hash::FxHashSet;

    use crate::engine::lower::lower;
    use crate::engine::{Context, EngineKind, Forces, Inputs};
    use crate::load::Document;

    /// The kinds of the operations that each scan does, sorted.
    fn operations(next: &str) -> Vec<String> {
        let yaml = format!(
            "macros: {{M: {{inputs: {{near: {{type: BOOL, grid: 4}}}}, outputs: {{q: 'near[0] XOR near[3] XOR ANY(near)'}}}}}}\n\
             blocks:\n  g: {{type: DELAY, grid: [20, 30], outside: wrap, INIT: FALSE, IN: next}}\n  next: {{grid: [20, 30], {next}}}"
        );
        let netlist = Document::from_text("test.yaml", &yaml).unwrap().netlist(&Default::default()).unwrap().0;
        let inputs: Inputs = netlist.inputs.iter().map(|input| Arc::clone(&input.init)).collect();
        let context = Context { netlist: &netlist, inputs: &inputs, forces: &Forces::new(), seed: 0, now: 0 };
        let lowered = lower(context, &[], EngineKind::Portable.tuning().unwrap());
        let (graph, mut waiting, mut live) = (&lowered.graph, lowered.kept(), FxHashSet::default());
        while let Some(var) = waiting.pop() {
            if graph[var].varies && live.insert(var) {
                graph.operands(graph[var].kind, |operand, _| waiting.push(operand));
            }
        }
        let name = |var| format!("{:?}", graph[var].kind).split(['(', ',']).next().unwrap().to_owned();
        let mut kinds: Vec<String> = live.into_iter().map(name).collect();
        kinds.sort();
        kinds
    }

    #[test]
    fn neighbours_take_the_operations_of_the_reads_written_out() {
        let read = |(down, right): (i32, i32)| format!("g[row + {down}, col + {right}]");
        let around = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)].map(read);
        let sum = around.clone().map(|read| format!("TO_DINT({read})")).join(" + ");
        assert_eq!(operations("from: COUNT(AROUND(g)) = 3"), operations(&format!("from: '{sum} = 3'")));

        let [up, left, right, down] = [1, 3, 4, 6].map(|place| around[place].as_str());
        let written_out = operations(&format!("from: '{up} XOR {down} XOR ({up} OR {left} OR {right} OR {down})'"));
        assert_eq!(operations("type: M, near: BESIDE(g)"), written_out);
        assert_eq!(operations(&format!("type: M, near: {:?}", [up, left, right, down])), written_out);
    }
}
