//! Where in the diagram the pane is, and the ways in, out and across.

mod bookmark;
mod reveal;

use rustc_hash::FxHashMap;

use super::cells::{Grid, GridView};
use super::chart::ChartView;
use super::live::{Cursors, Live};
use super::page::{ItemPart, Spot};
use super::scope::ScopeView;
use super::sheet::{Feed, ItemKind};
use crate::debugger::{Level, Opened};
use crate::netlist::{AxisId, Block, BlockId, BlockKind, Netlist, ScopeId, SignalId};
use crate::tui::pane::View;
use crate::tui::selection::Selection;
pub use bookmark::Bookmark;

pub struct DiagramPlace {
    pub scope: ScopeId,
    /// The grid of that scope whose cells are shown.
    pub grid: Option<GridView>,
    /// Or the state machine of that scope whose chart is.
    pub chart: Option<ChartView>,
    pub cursors: Cursors,
    /// The scopes that have been visited, as they were left.
    pub views: FxHashMap<ScopeId, ScopeView>,
}

impl DiagramPlace {
    pub fn new(netlist: &Netlist) -> DiagramPlace {
        let mut place = DiagramPlace {
            scope: ScopeId::ROOT,
            grid: None,
            chart: None,
            cursors: Cursors::new(netlist),
            views: FxHashMap::default(),
        };
        place.enter(netlist, ScopeId::ROOT);
        place
    }

    pub fn view(&self) -> &ScopeView {
        &self.views[&self.scope]
    }

    /// `cell[1, 2] › memory`, or nothing at the top.
    pub fn breadcrumb(&self, netlist: &Netlist) -> Vec<String> {
        let step = |block: BlockId| {
            let block = &netlist.blocks[block];
            let cell = block.axis.map(|axis| netlist.spaces.shape(axis).subscript(self.cursors.get(axis)));
            format!("{}{}", block.decl.name, cell.unwrap_or_default())
        };
        let mut steps: Vec<String> = self.open_blocks(netlist).map(step).collect();
        steps.reverse();
        steps.extend(self.charted(netlist).map(step));
        steps.extend(self.grid.as_ref().map(|view| format!("{} ({})", view.grid.name(netlist), view.shape)));
        steps
    }

    /// The innermost grid that the scope is a cell of, or is inside a cell of.
    pub fn enclosing_grid(&self, netlist: &Netlist) -> Option<AxisId> {
        self.charted(netlist).into_iter().chain(self.open_blocks(netlist)).find_map(|block| netlist.blocks[block].axis)
    }

    pub fn selection(&self, netlist: &Netlist) -> Option<Selection> {
        let signal = match (&self.grid, &self.chart) {
            (Some(view), _) => view.signal()?,
            (_, Some(chart)) => chart.signal(netlist),
            _ => self.view().signal(self.view().selected()?)?,
        };
        Some(Selection { signal, cell: self.cursors.cell(netlist, netlist.signals[signal].node) })
    }

    /// Among cells, takes the cursor to where something happens.
    pub fn follow(&mut self, view: &View) {
        let Some(grid) = &mut self.grid else { return };
        if let Some(place) = grid.follow(&Live { view: *view, cursors: &self.cursors, has_cursor: true }) {
            self.cursors.set(grid.axis, place);
        }
    }

    /// Opens the selected macro, grid or cell, or follows the selected label. Gives whether there was one.
    pub fn open(&mut self, netlist: &Netlist) -> bool {
        if self.chart.is_some() {
            // To the gates of a way's condition, or to the block.
            let selection = self.selection(netlist);
            self.chart = None;
            return selection.map(|selection| self.reveal(netlist, selection)).is_some();
        }
        if let Some(view) = &self.grid {
            let Grid::Block(block) = view.grid else { return false };
            return self.go_inside(netlist, block);
        }
        if self.views.get_mut(&self.scope).is_some_and(|view| view.fold_selected(None)) {
            return true;
        }
        let Some(Spot { item, part }) = self.view().selected() else { return false };
        let item = &self.view().sheet.items[item];
        match (part, &item.kind) {
            (ItemPart::Input(pin), _) => match item.inputs[pin].feed {
                Feed::Gate(gate) => self.select(Spot::body(gate)),
                Feed::Signal(signal) | Feed::Part(signal) => return self.go_to_origin(netlist, signal),
                _ => return false,
            },
            (_, &ItemKind::Block(block)) if netlist.blocks[block].axis.is_some() => {
                self.show_cells(netlist, Grid::Block(block))
            }
            (_, &ItemKind::Block(block)) => return self.go_inside(netlist, block),
            (_, &ItemKind::Name(name)) if netlist.signals[name].axis.is_some() => {
                self.show_cells(netlist, Grid::Signal(name))
            }
            _ => return false,
        }
        true
    }

    fn go_inside(&mut self, netlist: &Netlist, block: BlockId) -> bool {
        match netlist.blocks[block].kind {
            BlockKind::Macro(inside) => self.enter(netlist, inside),
            BlockKind::States(machine) => (self.grid, self.chart) = (None, Some(ChartView::new(machine))),
            _ => return false,
        }
        true
    }

    fn charted(&self, netlist: &Netlist) -> Option<BlockId> {
        self.chart.as_ref().map(|chart| netlist.machines[chart.machine].block)
    }

    pub fn go_to(&mut self, netlist: &Netlist, level: &Level) {
        level.cells.iter().for_each(|&(axis, place)| self.cursors.set(axis, place));
        match level.subject {
            Opened::Top => self.enter(netlist, ScopeId::ROOT),
            Opened::Signal(signal) => {
                self.reveal(
                    netlist,
                    Selection { signal, cell: self.cursors.cell(netlist, netlist.signals[signal].node) },
                );
                self.show_cells(netlist, Grid::Signal(signal));
            }
            Opened::Block(block) | Opened::Cell(block) => {
                self.select_block(netlist, block);
                self.open(netlist);
                if level.subject == Opened::Cell(block) {
                    self.open(netlist);
                }
            }
        }
    }

    /// Opens the next of the scope's main grids. Gives whether it has one.
    pub fn next_grid(&mut self, netlist: &Netlist) -> bool {
        if let Some(block) = self.grid_further_in(netlist) {
            self.select_block(netlist, block);
            return self.open(netlist);
        }
        let grids = &self.view().sheet.grids;
        let shown = self.view().selected().filter(|_| self.grid.is_some()).map(|spot| spot.item);
        let Some(&item) = grids.iter().skip_while(|&&item| Some(item) != shown).nth(1).or(grids.first()) else {
            return false;
        };
        (self.grid, self.chart) = (None, None);
        self.select(Spot::body(item));
        self.open(netlist)
    }

    /// Goes out one level. Gives whether there was one.
    pub fn close(&mut self, netlist: &Netlist) -> bool {
        if self.grid.take().is_some() {
            return true;
        }
        let Some(block) = self.charted(netlist).or(netlist.scopes[self.scope].block) else { return false };
        self.select_block(netlist, block);
        if netlist.blocks[block].axis.is_some() {
            self.show_cells(netlist, Grid::Block(block));
            self.grid.iter_mut().for_each(|grid| grid.is_pinned = true);
        }
        true
    }

    /// Selects the next pin that reads the selected signal, and after the last its origin.
    pub fn next_use(&mut self) {
        let view = self.view();
        let Some((from, signal)) = view.selected().and_then(|spot| Some((spot, view.signal(spot)?))) else { return };
        let uses = view.sheet.inlets().filter(|(_, inlet)| inlet.feed.signal() == Some(signal)).map(|(pin, _)| pin);
        let mut stops: Vec<Spot> = uses.map(|(item, pin)| Spot { item, part: ItemPart::Input(pin) }).collect();
        stops.extend(view.sheet.origins.get(&signal).map(|&(item, pin)| Spot { item, part: ItemPart::Output(pin) }));
        let next = stops.iter().position(|&stop| stop == from).map_or(0, |place| (place + 1) % stops.len());
        if let Some(&spot) = stops.get(next) {
            self.select(spot);
        }
    }

    pub fn select(&mut self, spot: Spot) {
        self.views.entry(self.scope).and_modify(|view| view.select(spot));
    }

    /// The main grid of macros in a macro of this scope, if the scope has none itself: in a test rig, say.
    fn grid_further_in(&self, netlist: &Netlist) -> Option<BlockId> {
        let grids = netlist
            .blocks
            .entries()
            .filter(|(_, block)| block.axis.is_some() && matches!(block.kind, BlockKind::Macro(_)));
        let is_further_in = |block: &Block| {
            let inside = &netlist.scopes[block.scope];
            !inside.definition.in_library && inside.block.is_some_and(|outer| netlist.blocks[outer].scope == self.scope)
        };
        let near = grids.filter(|(_, block)| block.scope == self.scope || is_further_in(block));
        let (id, block) = near.max_by_key(|(_, block)| (block.scope == self.scope, block.inputs.len()))?;
        (block.scope != self.scope).then_some(id)
    }

    /// From the innermost outward.
    fn open_blocks<'a>(&self, netlist: &'a Netlist) -> impl Iterator<Item = BlockId> + use<'a> {
        std::iter::successors(netlist.scopes[self.scope].block, |&block| {
            netlist.scopes[netlist.blocks[block].scope].block
        })
    }

    fn enter(&mut self, netlist: &Netlist, scope: ScopeId) {
        self.views.entry(scope).or_insert_with(|| ScopeView::new(netlist, scope));
        (self.scope, self.grid, self.chart) = (scope, None, None);
    }

    fn show_cells(&mut self, netlist: &Netlist, grid: Grid) {
        self.grid = GridView::new(netlist, grid);
    }

    fn select_block(&mut self, netlist: &Netlist, block: BlockId) {
        self.enter(netlist, netlist.blocks[block].scope);
        self.item_of(block).into_iter().for_each(|item| self.select(Spot::body(item)));
    }

    fn item_of(&self, block: BlockId) -> Option<usize> {
        self.view().sheet.items.iter().position(|item| matches!(item.kind, ItemKind::Block(id) if id == block))
    }

    /// A macro's input comes from the pin outside.
    fn go_to_origin(&mut self, netlist: &Netlist, signal: SignalId) -> bool {
        if let Some(&(item, pin)) = self.view().sheet.origins.get(&signal) {
            self.select(Spot { item, part: ItemPart::Output(pin) });
            return true;
        }
        let Some(block) = netlist.scopes[self.scope].block else { return false };
        self.select_block(netlist, block);
        let pin = self.view().sheet.inlets().find(|(_, inlet)| inlet.signal == Some(signal));
        let spot = pin.map(|((item, pin), inlet)| match inlet.feed {
            Feed::Gate(gate) => Spot::body(gate),
            _ => Spot { item, part: ItemPart::Input(pin) },
        });
        spot.into_iter().for_each(|spot| self.select(spot));
        true
    }
}
