//! Expands a cycle of nodes to cells, and searches those depth first, to tell a chain from a real loop.

use rustc_hash::FxHashMap;

use super::{Evaluator, Netlist, NodeId, NodeKind, SignalId, Table};

/// The limit on cell operations among cells that read each other within a scan.
const MAX_CHAINED: usize = 1 << 24;

/// Nodes that read each other, though none of their cells reads itself.
#[derive(Debug)]
pub struct Chain {
    pub nodes: Vec<NodeId>,
    /// Every cell of those nodes, each after the cells that it may read.
    pub cells: Vec<(NodeId, u32)>,
}

/// A signal on a loop, and the cell of its node.
pub type Hop = (SignalId, usize);

pub enum OrderError {
    /// The hops are in the direction in which values flow. `variable_index` is set if one of them is
    /// there because such an index counts as reading every cell.
    Loop { hops: Vec<Hop>, variable_index: bool },
    /// Too many cells read each other; this signal is among them.
    TooLarge(Option<SignalId>),
}

pub struct Expander<'a> {
    netlist: &'a Netlist,
    /// Whether a node is built from constants and positions alone. A wire never is.
    constant: Table<NodeId, bool>,
    evaluator: Evaluator,
    budget: usize,
}

/// A cell of a node; or, with `whole_grid`, all that a read with a run-time index may take from
/// there on. Readers share the latter, which keeps the edges linear in the cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Vertex {
    node: NodeId,
    cell: u32,
    whole_grid: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    New,
    Open,
    Done,
}

impl<'a> Expander<'a> {
    pub fn new(netlist: &'a Netlist) -> Expander<'a> {
        let constant = netlist.nodes.iter().map(|_| false).collect();
        Expander { netlist, constant, evaluator: Evaluator::default(), budget: MAX_CHAINED }
    }

    /// Call for each node that depends on no cycle, in order.
    pub fn classify(&mut self, node: NodeId) {
        use NodeKind::*;
        let varies = matches!(self.netlist.nodes[node].kind, Input(_) | Now | Seed | Wire(..) | Delay(_));
        self.constant[node] = !varies && self.netlist.operands(node).all(|operand| self.constant[operand]);
    }

    /// `nodes` is one strongly connected component.
    pub fn expand(&mut self, nodes: Vec<NodeId>) -> Result<Chain, OrderError> {
        let netlist = self.netlist;
        let total = nodes.iter().fold(0_usize, |total, &node| total.saturating_add(netlist.cells(node)));
        let too_large = || OrderError::TooLarge(nodes.iter().find_map(|&node| netlist.signal_at(node)));
        self.budget = self.budget.checked_sub(total).ok_or_else(too_large)?;

        let mut marks: FxHashMap<NodeId, Vec<Mark>> =
            nodes.iter().map(|&node| (node, vec![Mark::New; netlist.cells(node)])).collect();
        let mut grid_marks: FxHashMap<Vertex, Mark> = FxHashMap::default();
        let mut cells = Vec::with_capacity(total);
        // The open vertices, each with the number of its dependencies that have been visited.
        let mut path: Vec<(Vertex, u32)> = Vec::new();
        let all = nodes.iter().flat_map(|&node| (0..netlist.cells(node) as u32).map(move |cell| (node, cell)));
        for (node, cell) in all {
            let mut visit = Some((Vertex { node, cell, whole_grid: false }, Mark::Open));
            while let Some((vertex, becomes)) = visit {
                let mark = match vertex.whole_grid {
                    true => Some(grid_marks.entry(vertex).or_default()),
                    false => marks.get_mut(&vertex.node).map(|marks| &mut marks[vertex.cell as usize]),
                };
                match (mark, becomes) {
                    (None | Some(Mark::Done), _) => {}
                    (Some(Mark::Open), Mark::Open) => return Err(self.loop_on(&path, vertex)),
                    (Some(mark), Mark::Open) => {
                        *mark = Mark::Open;
                        path.push((vertex, 0));
                    }
                    (Some(mark), _) => {
                        *mark = Mark::Done;
                        path.pop();
                        if !vertex.whole_grid {
                            cells.push((vertex.node, vertex.cell));
                        }
                    }
                }
                visit = path.last_mut().map(|(top, visited)| {
                    *visited += 1;
                    self.dependency(*top, *visited as usize - 1).map_or((*top, Mark::Done), |next| (next, Mark::Open))
                });
            }
        }
        Ok(Chain { nodes, cells })
    }

    fn dependency(&mut self, vertex: Vertex, nth: usize) -> Option<Vertex> {
        let (netlist, node, cell) = (self.netlist, vertex.node, vertex.cell as usize);
        let at = |node, cell: usize| Vertex { node, cell: cell as u32, whole_grid: false };
        match &netlist.nodes[node].kind {
            &NodeKind::Reduce(_, source) => {
                let len = netlist.cells(source) / netlist.cells(node);
                (nth < len).then(|| at(source, cell * len + nth))
            }
            NodeKind::Read(read) if vertex.whole_grid => {
                let space = netlist.nodes[read.source].space;
                let len = netlist.spaces.shape(read.axis).cells();
                (nth < len).then(|| at(read.source, netlist.spaces.project_at(space, cell, space, read.axis, nth)))
            }
            NodeKind::Read(read) if nth == read.indices.len() => {
                if !read.indices.iter().all(|&index| self.constant[index]) {
                    let (from, to) = (netlist.nodes[node].space, netlist.nodes[read.source].space);
                    let first = netlist.spaces.project_at(from, cell, to, read.axis, 0);
                    return Some(Vertex { whole_grid: true, ..at(node, first) });
                }
                self.evaluator.fixed_read_cell(netlist, node, cell, read).map(|cell| at(read.source, cell))
            }
            _ => netlist.operands(node).nth(nth).map(|operand| at(operand, netlist.operand_cell(node, cell, operand))),
        }
    }

    fn loop_on(&self, path: &[(Vertex, u32)], start: Vertex) -> OrderError {
        let on_loop = path.iter().map(|&(vertex, _)| vertex).skip_while(|&vertex| vertex != start);
        let variable_index = on_loop.clone().any(|vertex| vertex.whole_grid);
        let mut hops: Vec<_> =
            on_loop.filter_map(|vertex| Some((self.netlist.signal_at(vertex.node)?, vertex.cell as usize))).collect();
        hops.reverse();
        OrderError::Loop { hops, variable_index }
    }
}
