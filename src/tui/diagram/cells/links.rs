//! Finds what a cell reads from other cells, by following its pins back to reads with fixed indices.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Grid;
use super::fields::delay_behind;
use crate::netlist::{self, AxisId, BlockKind, Evaluator, Netlist, NodeId, NodeKind, Owner, Read, Table};
use crate::tui::diagram::live::Live;
use crate::value::{Bits, Shape, Type};

/// The most nodes that are searched for one cell.
const MAX_STEPS: usize = 2000;
/// A grid within a cell is searched whole if it is no larger than this, as the cell's neighbours are.
const MAX_SPREAD: usize = 8;
/// The most cells whose links are remembered.
const MAX_KEPT: usize = 4096;

/// A wire into a cell from another.
#[derive(Clone, Copy, Debug)]
pub struct CellLink {
    pub from: usize,
    /// The reader's pin that it goes into.
    pub pin: NodeId,
    /// The grid that is read: this one's output, or a sibling of the same shape.
    pub signal: NodeId,
    /// The cell of it that is read.
    pub cell: usize,
    /// The nearest BOOL that is made of it, which tells whether the reader takes any notice.
    pub heeded: Option<(NodeId, usize)>,
    pub delayed: bool,
}

pub struct Links {
    axis: AxisId,
    shape: Shape,
    pins: Vec<NodeId>,
    /// Where the search has come round to the cell itself.
    outputs: Vec<NodeId>,
    /// Whether a node's cells are the same in every scan.
    fixed: Table<NodeId, bool>,
    known: FxHashMap<usize, Rc<[CellLink]>>,
    evaluator: Evaluator,
}

#[derive(Clone, Copy)]
struct WalkStep {
    pin: NodeId,
    node: NodeId,
    cell: usize,
    heeded: Option<(NodeId, usize)>,
    delayed: bool,
    /// It is one of the cells of a small grid within the cell.
    spread: bool,
}

impl Links {
    pub fn new(netlist: &Netlist, grid: Grid, axis: AxisId) -> Links {
        let node = |&signal| netlist.signals[signal].node;
        let (pins, outputs) = match grid {
            Grid::Signal(signal) => (vec![node(&signal)], Vec::new()),
            Grid::Block(block) => {
                let block = &netlist.blocks[block];
                let pins = block.inputs.iter().chain(block.enable.as_ref().map(|[en, _]| en));
                (pins.map(node).collect(), block.outputs.iter().map(node).collect())
            }
        };
        let shape = netlist.spaces.shape(axis);
        Links {
            axis,
            shape,
            pins,
            outputs,
            fixed: fixed_nodes(netlist),
            known: FxHashMap::default(),
            evaluator: Evaluator::default(),
        }
    }

    /// Those of one signal stand together.
    pub fn read_by(&mut self, live: &Live, place: usize) -> Rc<[CellLink]> {
        if let Some(links) = self.known.get(&place) {
            return Rc::clone(links);
        }
        if self.known.len() > MAX_KEPT {
            self.known.clear();
            self.evaluator.clear();
        }
        let links: Rc<[CellLink]> = self.search(live, place).into();
        self.known.insert(place, Rc::clone(&links));
        links
    }

    /// What to call the grid that a link reads.
    pub fn name<'a>(&self, netlist: &'a Netlist, node: NodeId) -> &'a str {
        let Some(signal) = netlist.signal_at(node).map(|signal| &netlist.signals[signal]) else { return "a grid" };
        match signal.owner {
            Owner::Block(block) if !matches!(netlist.blocks[block].kind, BlockKind::Macro(_)) => {
                &netlist.blocks[block].decl.name.text
            }
            _ => &signal.name,
        }
    }

    fn search(&mut self, live: &Live, place: usize) -> Vec<CellLink> {
        let netlist = live.netlist();
        let start = |&node| {
            let cell = live.cursors.cell_at(netlist, node, self.axis, place);
            let step = WalkStep { pin: node, node, cell, heeded: None, delayed: false, spread: false };
            self.spread(netlist, step).unwrap_or_else(|| vec![step])
        };
        let mut pending: Vec<WalkStep> = self.pins.iter().rev().flat_map(start).collect();
        let (mut seen, mut links) = (FxHashSet::default(), Vec::<CellLink>::new());
        while let Some(mut step) = pending.pop().filter(|_| seen.len() < MAX_STEPS) {
            let WalkStep { node, cell, .. } = step;
            let is_per_cell = netlist.axes(node).iter().any(|&axis| netlist.spaces.shape(axis) == self.shape);
            if !is_per_cell || self.fixed[node] || self.outputs.contains(&node) || !seen.insert((node, cell)) {
                continue;
            }
            if netlist.nodes[node].ty == Type::Bool {
                step.heeded = Some((node, cell));
            }
            let onward = |operand| WalkStep { node: operand, cell: netlist.operand_cell(node, cell, operand), ..step };
            match &netlist.nodes[node].kind {
                // A list's item, or a grid that every cell reads alike.
                NodeKind::Read(read)
                    if step.spread && !read.indices.iter().any(|&index| netlist.axes(index).contains(&self.axis)) =>
                {
                    if !netlist.axes(read.source).contains(&read.axis) {
                        pending.push(onward(read.source));
                    }
                }
                NodeKind::Read(read) => match self.follow(live, node, cell, read) {
                    Some((cell, from)) if from == place => pending.push(WalkStep { node: read.source, cell, ..step }),
                    Some((cell, from)) => {
                        let delayed = step.delayed || delay_behind(netlist, read.source).is_some();
                        links.push(CellLink {
                            from,
                            pin: step.pin,
                            signal: read.source,
                            cell,
                            heeded: step.heeded,
                            delayed,
                        });
                    }
                    None => {}
                },
                &NodeKind::Delay(delay) => {
                    pending.push(WalkStep { delayed: true, heeded: None, ..onward(netlist.delays[delay].input) })
                }
                &NodeKind::Reduce(_, source) => {
                    let first = cell * (netlist.cells(source) / netlist.cells(node));
                    pending.extend(
                        self.spread(netlist, WalkStep { node: source, cell: first, ..step }).unwrap_or_default(),
                    );
                }
                _ => pending.extend(netlist.operands(node).map(onward)),
            }
        }
        links.sort_by_key(|link| (link.signal, link.from));
        links.dedup_by_key(|link| (link.signal, link.from));
        links
    }

    /// A step for each cell along a node's last axis, if that is a small grid within the cell.
    fn spread(&self, netlist: &Netlist, step: WalkStep) -> Option<Vec<WalkStep>> {
        let (&last, outer) = netlist.axes(step.node).split_last()?;
        let len = netlist.spaces.shape(last).cells();
        let first = step.cell - step.cell % len;
        (len <= MAX_SPREAD && outer.contains(&self.axis))
            .then(|| (first..first + len).map(|cell| WalkStep { cell, spread: true, ..step }).collect())
    }

    /// The cell of its source that a read always takes, and that cell's place in a grid of this shape.
    fn follow(&mut self, live: &Live, node: NodeId, cell: usize, read: &Read) -> Option<(usize, usize)> {
        let netlist = live.netlist();
        if netlist.spaces.shape(read.axis) != self.shape || !read.indices.iter().all(|&index| self.fixed[index]) {
            return None;
        }
        let index =
            |&index: &NodeId| self.evaluator.value(netlist, &(), index, netlist.operand_cell(node, cell, index));
        let indices: Vec<Bits> = read.indices.iter().map(index).collect();
        let source = netlist.read_cell(node, cell, read, &indices)?;
        Some((source, netlist.spaces.coordinate(netlist.nodes[read.source].space, source, read.axis)))
    }
}

fn fixed_nodes(netlist: &Netlist) -> Table<NodeId, bool> {
    use NodeKind::{Delay, Input, Now, Reduce, Seed};
    let mut fixed: Table<NodeId, bool> = netlist.nodes.ids().map(|_| false).collect();
    for step in &netlist.order {
        if let netlist::Step::Node(node) = *step {
            let varies = matches!(netlist.nodes[node].kind, Input(_) | Now | Seed | Delay(_) | Reduce(..));
            fixed[node] = !varies && netlist.operands(node).all(|operand| fixed[operand]);
        }
    }
    fixed
}
