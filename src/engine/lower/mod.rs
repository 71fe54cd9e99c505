//! Netlist to graph: drops what nothing reads, sees through wires, and builds in the forces.

mod chain;
mod copies;
mod delay;
mod lanes;
mod packs;
mod read;
mod view;

use std::sync::Arc;

pub use delay::{DelayLine, Holding, RingPins};
use packs::Unit;
use view::View;

use super::graph::{Graph, Kind, Var};
use super::{Context, Tuning};
use crate::netlist::{InputId, Netlist, NodeId, NodeKind, Table};
use crate::value::{Bits, Column, Repr};

/// A graph, and where the netlist's inputs, delays and observed nodes are in it. Each of those
/// variables has the cells of its node, or one value for them all.
pub struct Lowered {
    pub graph: Graph,
    pub now: Var,
    pub inputs: Table<InputId, Var>,
    pub delays: Vec<DelayLine>,
    pub observed: Vec<(NodeId, Var)>,
}

impl Lowered {
    /// The variables that are read or written between scans.
    pub fn kept(&self) -> Vec<Var> {
        let mut kept = vec![self.now];
        kept.extend(self.inputs.iter());
        kept.extend(self.observed.iter().map(|&(_, var)| var));
        kept.extend(self.graph.registers.iter().flat_map(|register| [register.previous, register.next]));
        for update in &self.graph.updates {
            kept.push(update.array);
            kept.extend(update.fill.iter().chain(&update.writes).flatten());
        }
        for line in &self.delays {
            match &line.holding {
                Holding::Pipeline(pipeline) => kept.extend(pipeline.preload),
                Holding::Ring(ring) => kept.extend([ring.input, ring.enable, ring.oldest, ring.filled]),
            }
        }
        kept
    }
}

struct Lowering<'a> {
    netlist: &'a Netlist,
    context: Context<'a>,
    graph: Graph,
    views: Table<NodeId, Option<View>>,
    now: Var,
    inputs: Table<InputId, Var>,
    delays: Vec<DelayLine>,
    lanes: lanes::Lanes,
}

pub fn lower(context: Context, observed: &[NodeId], tuning: Tuning) -> Lowered {
    let (netlist, mut graph) = (context.netlist, Graph::new(tuning.planes_from));
    let now = graph.fresh(Kind::External, Repr::I64, 1);
    let inputs = context.inputs.iter().map(|column| graph.fresh(Kind::External, column.repr(), column.cells()));
    let inputs = inputs.collect();
    let views = netlist.nodes.iter().map(|_| None).collect();
    let delays = Vec::with_capacity(netlist.delays.len());
    let mut lowering = Lowering { netlist, context, graph, views, now, inputs, delays, lanes: Default::default() };

    for unit in packs::order(netlist, observed, copies::packs(netlist, tuning.is_eager), tuning.is_eager) {
        match unit {
            Unit::Node(node) => {
                lowering.views[node] = Some(lowering.node(node));
                lowering.note_lanes(node);
            }
            Unit::Chain(chain) => lowering.chain(chain),
            Unit::Pack(nodes) => lowering.pack(&nodes),
        }
    }
    let observed = observed.iter().map(|&node| (node, lowering.over(node, node))).collect();
    let delays = lowering.close_delays();
    lowering.graph.seal();
    Lowered { graph: lowering.graph, now, inputs: lowering.inputs, delays, observed }
}

impl Lowering<'_> {
    fn node(&mut self, node: NodeId) -> View {
        let (netlist, repr) = (self.netlist, self.repr(node));
        let var = match netlist.nodes[node].kind {
            NodeKind::Constant(bits) => self.graph.constant(repr, bits),
            NodeKind::Table(ref column) => self.graph.table(Arc::clone(column)),
            NodeKind::Position(coordinate) => return self.position(coordinate, netlist.axes(node)[0]),
            NodeKind::Input(input) => self.inputs[input],
            NodeKind::Now => self.now,
            NodeKind::Seed => self.graph.constant(repr, self.context.seed),
            NodeKind::Wire(source, _) => return self.wire(node, source),
            NodeKind::Unary(op, a) => return self.apply(op, self.repr(a), self.view(a), self.view(a)),
            NodeKind::Binary(op, a, b) => return self.apply(op, self.repr(a), self.view(a), self.view(b)),
            NodeKind::Select { condition, if_false, if_true } => {
                return self.select(self.view(condition), self.view(if_false), self.view(if_true));
            }
            NodeKind::Read(ref read) => {
                let indices: Vec<View> = read.indices.iter().map(|&index| self.view(index)).collect();
                let lane = self.read_lane(read, &indices, 0);
                return lane.unwrap_or_else(|| self.read(read, self.view(read.source), &indices));
            }
            NodeKind::Reduce(reduction, source) => {
                let Some(&last) = netlist.axes(source).last() else { unreachable!("a reduction's source is a grid") };
                let unrolled = self.reduce_lanes(reduction, source, last);
                return unrolled.unwrap_or_else(|| self.reduce(reduction, self.repr(source), self.view(source), last));
            }
            NodeKind::Delay(delay) => self.delay(&[delay]),
        };
        self.view_of(var, netlist.axes(node))
    }

    /// Scalar nodes that are alike, as one operation on an array with a cell for each.
    fn pack(&mut self, nodes: &[NodeId]) {
        let netlist = self.netlist;
        let operands: Vec<Var> = packs::operands(netlist, nodes).map(|lanes| self.assemble(&lanes)).collect();
        let var = match (&netlist.nodes[nodes[0]].kind, &operands[..]) {
            (&NodeKind::Unary(op, a), &[var]) => self.graph.apply(op, self.repr(a), var, var),
            (&NodeKind::Binary(op, a, _), &[first, second]) => self.graph.apply(op, self.repr(a), first, second),
            (NodeKind::Select { .. }, &[condition, if_false, if_true]) => {
                self.graph.select(condition, if_false, if_true)
            }
            _ => self.delay(&packs::delays(netlist, nodes)),
        };
        for (lane, &node) in nodes.iter().enumerate() {
            self.views[node] = Some(View::scalar(self.graph.pick(var, lane)));
        }
    }

    fn assemble(&mut self, scalars: &[NodeId]) -> Var {
        self.graph.assemble(scalars.iter().map(|&node| self.view(node).var).collect())
    }

    fn wire(&mut self, node: NodeId, source: NodeId) -> View {
        let mut forces = self.context.forces.range((node, 0)..=(node, usize::MAX)).peekable();
        if forces.peek().is_none() {
            return self.view(source);
        }
        let cells = self.netlist.cells(node);
        let (mut forced, mut values) = (Column::zeros(Repr::Bool, cells), Column::zeros(self.repr(node), cells));
        for (&(_, cell), &bits) in forces {
            forced.set(cell, 1);
            values.set(cell, bits);
        }
        let [forced, values] = [forced, values].map(|column| self.graph.table(Arc::new(column)));
        let free = self.over(source, node);
        let var = self.graph.select(forced, free, values);
        self.view_of(var, self.netlist.axes(node))
    }

    fn view(&self, node: NodeId) -> View {
        self.views[node].clone().expect("operands come first in the netlist's order")
    }

    /// A node with a value for each cell of `reader`, or one for them all.
    fn over(&mut self, node: NodeId, reader: NodeId) -> Var {
        self.spread(&self.view(node), self.netlist.axes(reader))
    }

    fn repr(&self, node: NodeId) -> Repr {
        self.netlist.nodes[node].ty.repr()
    }

    fn constant(&mut self, repr: Repr, bits: Bits) -> View {
        View::scalar(self.graph.constant(repr, bits))
    }
}
