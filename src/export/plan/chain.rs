//! Finds an order of loops for cells that read each other within a scan.

use std::collections::BTreeSet;

use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::layout::Layout;
use crate::netlist::{AxisId, Evaluator, Netlist, NodeId, NodeKind, Step};
use crate::value::Shape;

/// A way through a grid.
#[derive(Clone, Copy, Default)]
pub struct Sweep {
    pub rows_backward: bool,
    pub cols_backward: bool,
    pub by_columns: bool,
}

pub enum ChainOrder {
    /// One loop, in which each variable is worked out for the cell at hand along one of its axes.
    Loop(Sweep, Vec<(NodeId, AxisId)>),
    /// No order of loops was found.
    Cells(Vec<(NodeId, usize)>),
}

/// A cell that reads another: each a place among the chain's variables, and a cell of that.
type Link = [(usize, usize); 2];

impl Sweep {
    fn turn(self, shape: Shape, cell: usize) -> (usize, usize) {
        let (row, col) = shape.row_col(cell);
        let (row, col) = (if self.rows_backward { !row } else { row }, if self.cols_backward { !col } else { col });
        if self.by_columns { (col, row) } else { (row, col) }
    }
}

pub fn order(layout: &Layout, variables: &[NodeId]) -> ChainOrder {
    let netlist = &layout.design.netlist;
    let places: FxHashMap<NodeId, usize> = variables.iter().copied().zip(0..).collect();
    let links = Tracer { layout, places: &places, evaluator: Evaluator::default(), links: Vec::new() }.links(variables);
    // The chain may run along a grid of macros, or along a grid inside each of them.
    let outermost = variables.iter().map(|&node| netlist.axes(node).first().copied()).collect();
    let innermost = variables.iter().map(|&node| netlist.axes(node).last().copied()).collect();
    let choices: [Option<Vec<AxisId>>; 2] = [outermost, innermost];
    choices.iter().flatten().find_map(|axes| along(netlist, variables, axes, &links)).unwrap_or_else(|| {
        let chains =
            netlist.order.iter().filter_map(|step| if let Step::Chain(chain) = step { Some(chain) } else { None });
        let cells = chains.flat_map(|chain| &chain.cells).filter(|(node, _)| places.contains_key(node));
        ChainOrder::Cells(cells.map(|&(node, cell)| (node, cell as usize)).collect())
    })
}

fn along(netlist: &Netlist, variables: &[NodeId], axes: &[AxisId], links: &[Link]) -> Option<ChainOrder> {
    let shape = netlist.spaces.shape(axes[0]);
    if axes.iter().any(|&axis| netlist.spaces.shape(axis) != shape) {
        return None;
    }
    let place =
        |(nth, cell): (usize, usize)| netlist.spaces.coordinate(netlist.nodes[variables[nth]].space, cell, axes[nth]);
    let (mut within_a_turn, mut across) = (DiGraph::<(), ()>::new(), BTreeSet::new());
    let vertices: Vec<_> = variables.iter().map(|_| within_a_turn.add_node(())).collect();
    for &[reader, source] in links {
        if place(reader) == place(source) {
            within_a_turn.update_edge(vertices[source.0], vertices[reader.0], ());
        } else {
            across.insert((place(source), place(reader)));
        }
    }
    let order = toposort(&within_a_turn, None).ok()?;
    let mut sweeps =
        (0..8).map(|n| Sweep { cols_backward: n & 1 != 0, rows_backward: n & 2 != 0, by_columns: n & 4 != 0 });
    let sweep =
        sweeps.find(|sweep| across.iter().all(|&(from, to)| sweep.turn(shape, from) < sweep.turn(shape, to)))?;
    Some(ChainOrder::Loop(
        sweep,
        order.into_iter().map(|vertex| (variables[vertex.index()], axes[vertex.index()])).collect(),
    ))
}

struct Tracer<'a> {
    layout: &'a Layout<'a>,
    places: &'a FxHashMap<NodeId, usize>,
    evaluator: Evaluator,
    links: Vec<Link>,
}

impl Tracer<'_> {
    fn links(mut self, variables: &[NodeId]) -> Vec<Link> {
        for (nth, &node) in variables.iter().enumerate() {
            (0..self.layout.design.netlist.cells(node)).for_each(|cell| self.operands((nth, cell), node, cell));
        }
        self.links
    }

    fn node(&mut self, reader: (usize, usize), node: NodeId, cell: usize) {
        match self.places.get(&node) {
            Some(&nth) => self.links.push([reader, (nth, cell)]),
            None if self.leads_to_chain(node) => self.operands(reader, node, cell),
            None => {}
        }
    }

    fn operands(&mut self, reader: (usize, usize), node: NodeId, cell: usize) {
        let netlist = &self.layout.design.netlist;
        match &netlist.nodes[node].kind {
            NodeKind::Read(read) if read.indices.iter().all(|&index| self.is_fixed(index)) => {
                if let Some(cell) = self.evaluator.fixed_read_cell(netlist, node, cell, read) {
                    self.node(reader, read.source, cell);
                }
            }
            NodeKind::Read(read) => {
                read.indices
                    .iter()
                    .for_each(|&index| self.node(reader, index, netlist.operand_cell(node, cell, index)));
                let (from, to) = (netlist.nodes[node].space, netlist.nodes[read.source].space);
                let len = if self.leads_to_chain(read.source) { netlist.spaces.shape(read.axis).cells() } else { 0 };
                (0..len).for_each(|at| {
                    self.node(reader, read.source, netlist.spaces.project_at(from, cell, to, read.axis, at))
                });
            }
            &NodeKind::Reduce(_, source) if self.leads_to_chain(source) => {
                let len = netlist.cells(source) / netlist.cells(node);
                (0..len).for_each(|nth| self.node(reader, source, cell * len + nth));
            }
            NodeKind::Reduce(..) => {}
            _ => netlist
                .operands(node)
                .for_each(|operand| self.node(reader, operand, netlist.operand_cell(node, cell, operand))),
        }
    }

    fn leads_to_chain(&self, node: NodeId) -> bool {
        let is_written_out = !self.layout.has_variable(node) && !self.layout.holding.contains(&node);
        self.places.contains_key(&node)
            || (is_written_out && self.layout.design.netlist.operands(node).any(|operand| self.leads_to_chain(operand)))
    }

    /// Whether it is made of constants and positions alone.
    fn is_fixed(&self, node: NodeId) -> bool {
        let netlist = &self.layout.design.netlist;
        !self.layout.has_variable(node)
            && !matches!(
                netlist.nodes[node].kind,
                NodeKind::Input(_) | NodeKind::Now | NodeKind::Seed | NodeKind::Wire(..)
            )
            && netlist.operands(node).all(|operand| self.is_fixed(operand))
    }
}
