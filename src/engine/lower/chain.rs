//! Cells that read each other within a scan become scalars, in the netlist's order.

use rustc_hash::FxHashMap;

use super::{Lowering, View};
use crate::engine::Context;
use crate::engine::graph::Var;
use crate::netlist::{Chain, DelayId, Evaluator, Id, InputId, NodeId, NodeKind, Outside, Read, State};
use crate::value::Bits;

struct Unrolling<'a, 'b> {
    lowering: &'b mut Lowering<'a>,
    /// For each node of the chain, a variable for each cell that has had its turn.
    cells: FxHashMap<NodeId, Vec<Var>>,
    /// Arrays put together for reads with run-time indices, by the read and their first cell.
    lines: FxHashMap<(NodeId, usize), Var>,
    /// The value and the fill flag of each delay whose `INIT` is in the chain.
    delays: FxHashMap<DelayId, [Var; 2]>,
    evaluator: Evaluator,
}

impl Lowering<'_> {
    pub(super) fn chain(&mut self, chain: &Chain) {
        let netlist = self.netlist;
        let cells = chain.nodes.iter().map(|&node| (node, vec![Var::new(0); netlist.cells(node)])).collect();
        let (lines, delays, evaluator) = Default::default();
        let mut unrolling = Unrolling { lowering: self, cells, lines, delays, evaluator };
        for &(node, cell) in &chain.cells {
            let var = unrolling.make(node, cell as usize);
            unrolling.cells.entry(node).and_modify(|cells| cells[cell as usize] = var);
        }
        for (node, cells) in unrolling.cells {
            let var = self.graph.assemble(cells);
            self.views[node] = Some(self.view_of(var, netlist.axes(node)));
        }
    }
}

impl Unrolling<'_, '_> {
    fn make(&mut self, node: NodeId, cell: usize) -> Var {
        let netlist = self.lowering.netlist;
        let repr = |node: NodeId| netlist.nodes[node].ty.repr();
        let mut operand = |operand| self.cell(operand, netlist.operand_cell(node, cell, operand));
        match netlist.nodes[node].kind {
            NodeKind::Wire(source, _) => {
                let free = operand(source);
                let forced = self.lowering.context.forces.get(&(node, cell));
                forced.map_or(free, |&bits| self.lowering.graph.constant(repr(node), bits))
            }
            NodeKind::Unary(op, a) => {
                let var = operand(a);
                self.lowering.graph.apply(op, repr(a), var, var)
            }
            NodeKind::Binary(op, a, b) => {
                let [first, second] = [a, b].map(operand);
                self.lowering.graph.apply(op, repr(a), first, second)
            }
            NodeKind::Select { condition, if_false, if_true } => {
                let [condition, if_false, if_true] = [condition, if_false, if_true].map(operand);
                self.lowering.graph.select(condition, if_false, if_true)
            }
            NodeKind::Read(ref read) => self.read(node, cell, read),
            NodeKind::Reduce(reduction, source) => {
                let len = netlist.cells(source) / netlist.cells(node);
                let cells: Vec<Var> = (cell * len..(cell + 1) * len).map(|cell| self.cell(source, cell)).collect();
                self.lowering.graph.reduce_list(reduction, repr(source), &cells)
            }
            NodeKind::Delay(delay) => {
                let init = netlist.delays[delay].init.map(operand).expect("only its INIT puts a delay in a chain");
                let parts = *self.delays.entry(delay).or_insert_with(|| self.lowering.delay_parts(&[delay]));
                let [value, filled] = parts.map(|var| self.lowering.graph.pick(var, cell));
                self.lowering.graph.select(filled, init, value)
            }
            _ => unreachable!("a node with no operands is in no chain"),
        }
    }

    fn read(&mut self, node: NodeId, cell: usize, read: &Read) -> Var {
        let (netlist, context) = (self.lowering.netlist, self.lowering.context);
        let indices = read.indices.iter().map(|&index| (index, netlist.operand_cell(node, cell, index)));
        let fixed = |&index: &NodeId| {
            !self.cells.contains_key(&index)
                && self.lowering.views[index].as_ref().is_some_and(|view| !self.lowering.graph[view.var].varies)
        };
        if read.indices.iter().all(fixed) {
            let mut known = [0; 2];
            for (bits, (index, cell)) in known.iter_mut().zip(indices) {
                *bits = self.evaluator.value(netlist, &Timeless(context), index, cell);
            }
            return match (netlist.read_cell(node, cell, read, &known[..read.indices.len()]), read.outside) {
                (Some(cell), _) => self.cell(read.source, cell),
                (None, Outside::Value(bits)) => self.lowering.graph.constant(self.lowering.repr(node), bits),
                (None, Outside::Wrap) => unreachable!("a wrapped read is never off the grid"),
            };
        }
        let indices: Vec<View> = indices.map(|(index, cell)| View::scalar(self.cell(index, cell))).collect();
        let (from, to) = (netlist.nodes[node].space, netlist.nodes[read.source].space);
        let along = |place| netlist.spaces.project_at(from, cell, to, read.axis, place);
        let line = self.lines.get(&(node, along(0))).copied().unwrap_or_else(|| {
            let cells = (0..self.lowering.len(read.axis)).map(|place| self.cell(read.source, along(place))).collect();
            self.lowering.graph.assemble(cells)
        });
        self.lines.insert((node, along(0)), line);
        let line = self.lowering.view_of(line, &[read.axis]);
        self.lowering.read(read, line, &indices).var
    }

    /// One cell of a node, in the chain or before it.
    fn cell(&mut self, node: NodeId, cell: usize) -> Var {
        if let Some(cells) = self.cells.get(&node) {
            return cells[cell];
        }
        let (netlist, view) = (self.lowering.netlist, self.lowering.view(node));
        let graph = &mut self.lowering.graph;
        if !graph[view.var].varies && graph[view.var].cells > 1 {
            let bits = self.evaluator.value(netlist, &Timeless(self.lowering.context), node, cell);
            return graph.constant(graph[view.var].repr, bits);
        }
        let place = |axis| netlist.spaces.coordinate(netlist.nodes[node].space, cell, axis);
        let cell = view.axes.iter().fold(0, |at, &axis| at * self.lowering.len(axis) + place(axis));
        self.lowering.graph.pick(view.var, cell)
    }
}

/// The state for nodes that are known to be the same in every scan.
struct Timeless<'a>(Context<'a>);

impl State for Timeless<'_> {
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
        self.0.seed
    }

    fn given(&self, node: NodeId, cell: usize) -> Option<Bits> {
        self.0.forces.get(&(node, cell)).copied()
    }
}
