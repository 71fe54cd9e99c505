//! The tree of signals as a list of rows, and which cell of each grid is chosen.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::netlist::{AxisId, BlockId, BlockKind, Member, Netlist, Owner, Role, SignalId};
use crate::tui::selection::Selection;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TreeItem {
    Signal(SignalId),
    Block(BlockId),
}

#[derive(Clone, Copy, PartialEq)]
pub struct TreeRow {
    pub item: TreeItem,
    pub depth: u16,
    /// Which line of the item's board this is; `None` for its name.
    pub line: Option<usize>,
}

#[derive(Default)]
pub struct Tree {
    pub open: FxHashSet<TreeItem>,
    /// The cell at which all that ranges over an axis is shown.
    chosen: FxHashMap<AxisId, usize>,
}

impl TreeItem {
    /// What its row shows the value of.
    pub fn signal(self, netlist: &Netlist) -> Option<SignalId> {
        match self {
            TreeItem::Signal(signal) => Some(signal),
            TreeItem::Block(block) => netlist.blocks[block].outputs.first().copied(),
        }
    }

    /// Its own grid.
    pub fn axis(self, netlist: &Netlist) -> Option<AxisId> {
        match self {
            TreeItem::Signal(signal) => netlist.signals[signal].axis,
            TreeItem::Block(block) => netlist.blocks[block].axis,
        }
    }

    pub fn name(self, netlist: &Netlist) -> &str {
        match self {
            TreeItem::Signal(signal) => &netlist.signals[signal].name,
            TreeItem::Block(block) => &netlist.blocks[block].decl.name.text,
        }
    }

    pub fn path(self, netlist: &Netlist) -> String {
        match self {
            TreeItem::Signal(signal) => netlist.signal_path(signal),
            TreeItem::Block(block) => netlist.block_path(block, None) + ".",
        }
    }

    pub fn can_open(self, netlist: &Netlist) -> bool {
        matches!(self, TreeItem::Block(_)) || self.axis(netlist).is_some()
    }

    pub fn parent(self, netlist: &Netlist) -> Option<TreeItem> {
        let owner = match self {
            TreeItem::Signal(signal) => netlist.signals[signal].owner,
            TreeItem::Block(block) => Owner::Scope(netlist.blocks[block].scope),
        };
        match owner {
            Owner::Scope(scope) => netlist.scopes[scope].block.map(TreeItem::Block),
            Owner::Block(block) => Some(TreeItem::Block(block)),
        }
    }

    /// Its pins, its outputs, then what is inside it.
    fn children(self, netlist: &Netlist) -> Vec<TreeItem> {
        let TreeItem::Block(block) = self else { return Vec::new() };
        let block = &netlist.blocks[block];
        let enable = block.enable.map(|[enable, _]| enable);
        let pins = enable.iter().chain(&block.inputs).chain(&block.outputs).map(|&signal| TreeItem::Signal(signal));
        match block.kind {
            BlockKind::Macro(inside) => pins.chain(items(netlist.scopes[inside].body())).collect(),
            _ => pins.collect(),
        }
    }
}

fn items(members: &[Member]) -> impl Iterator<Item = TreeItem> + '_ {
    members.iter().filter_map(|member| match *member {
        Member::Signal(signal) => Some(TreeItem::Signal(signal)),
        Member::Block(block) => Some(TreeItem::Block(block)),
        _ => None,
    })
}

/// The signal that has a row, for one that may not: a macro's output is listed as seen from outside.
pub fn listed(netlist: &Netlist, signal: SignalId) -> SignalId {
    let inner = &netlist.signals[signal];
    let Some(TreeItem::Block(block)) = TreeItem::Signal(signal).parent(netlist).filter(|_| inner.role == Role::Output)
    else {
        return signal;
    };
    let mut outputs = netlist.blocks[block].outputs.iter().copied();
    outputs.find(|&outer| netlist.signals[outer].name == inner.name).unwrap_or(signal)
}

impl Tree {
    /// With the diagram's first grid of outputs open.
    pub fn new(netlist: &Netlist) -> Tree {
        let mut grids = netlist.root().outputs().filter(|&output| netlist.signals[output].axis.is_some());
        Tree { open: grids.next().map(TreeItem::Signal).into_iter().collect(), ..Tree::default() }
    }

    /// `board_lines` tells how many lines an open grid's board takes at a depth.
    pub fn rows(&self, netlist: &Netlist, mut board_lines: impl FnMut(TreeItem, u16) -> usize) -> Vec<TreeRow> {
        let root = netlist.root();
        let top: Vec<TreeItem> =
            root.inputs().chain(root.outputs()).map(TreeItem::Signal).chain(items(root.body())).collect();
        let mut stack: Vec<(TreeItem, u16)> = top.into_iter().rev().map(|item| (item, 0)).collect();
        let mut rows = Vec::new();
        while let Some((item, depth)) = stack.pop() {
            rows.push(TreeRow { item, depth, line: None });
            if self.open.contains(&item) {
                rows.extend((0..board_lines(item, depth)).map(|line| TreeRow { item, depth, line: Some(line) }));
                stack.extend(item.children(netlist).into_iter().rev().map(|child| (child, depth + 1)));
            }
        }
        rows
    }

    pub fn place(&self, axis: AxisId) -> usize {
        self.chosen.get(&axis).copied().unwrap_or(0)
    }

    pub fn choose(&mut self, axis: AxisId, place: usize) {
        self.chosen.insert(axis, place);
    }

    /// A signal in the chosen cells.
    pub fn selection(&self, netlist: &Netlist, signal: SignalId) -> Selection {
        let space = netlist.nodes[netlist.signals[signal].node].space;
        Selection { signal, cell: netlist.spaces.cell_at(space, |axis| self.place(axis)) }
    }

    /// Opens all that encloses a signal, and chooses its cell.
    pub fn open_to(&mut self, netlist: &Netlist, Selection { signal, cell }: Selection) {
        let node = netlist.signals[signal].node;
        for &axis in netlist.axes(node) {
            self.choose(axis, netlist.spaces.coordinate(netlist.nodes[node].space, cell, axis));
        }
        self.open.extend(std::iter::successors(TreeItem::Signal(signal).parent(netlist), |item| item.parent(netlist)));
    }
}
