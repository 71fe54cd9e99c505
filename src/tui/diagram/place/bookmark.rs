//! Finds a place again after a reload.

use super::DiagramPlace;
use crate::netlist::{AxisId, Member, Netlist};
use crate::tui::diagram::page::Spot;
use crate::tui::diagram::sheet::ItemKind;
use crate::value::fold_case;

/// A place by names, which outlasts its netlist.
pub struct Bookmark {
    /// The blocks that are open and then what is selected, each with its cell's row and column.
    path: Vec<(String, (usize, usize))>,
    /// Which item of the selected statement, from its last.
    item: usize,
    shows_cells: bool,
    shows_chart: bool,
    /// The titles of those that are open, in the innermost scope.
    sections: Option<Vec<String>>,
}

impl DiagramPlace {
    pub fn bookmark(&self, netlist: &Netlist) -> Bookmark {
        let step = |name: &str, axis: Option<AxisId>| {
            (fold_case(name), axis.map_or((0, 0), |axis| netlist.spaces.shape(axis).row_col(self.cursors.get(axis))))
        };
        let blocks = self.open_blocks(netlist).map(|block| &netlist.blocks[block]);
        let mut path: Vec<_> = blocks.map(|block| step(&block.decl.name.text, block.axis)).collect();
        path.reverse();
        let (sheet, mut item) = (&self.view().sheet, 0);
        if let Some(spot) = self.view().selected() {
            let last = sheet.items[spot.item].statement.end - 1;
            path.push(step(sheet.name(netlist, last), sheet.items[last].axis(netlist)));
            item = last - spot.item;
        } else {
            path.push(step("", None));
        }
        Bookmark {
            path,
            item,
            shows_cells: self.grid.is_some(),
            shows_chart: self.chart.is_some(),
            sections: self.view().open_sections(),
        }
    }

    /// Goes as far along a bookmark's path as still exists.
    pub fn restore(&mut self, netlist: &Netlist, bookmark: &Bookmark) {
        self.retrace(netlist, bookmark);
        if let Some((titles, view)) = bookmark.sections.as_ref().zip(self.views.get_mut(&self.scope)) {
            view.reopen_sections(titles);
        }
    }

    fn retrace(&mut self, netlist: &Netlist, Bookmark { path, item, shows_cells, shows_chart, .. }: &Bookmark) {
        self.chart = None;
        for (depth, (name, (row, col))) in path.iter().enumerate() {
            let Some(last) = self.item_named(netlist, name) else { return };
            let found = &self.view().sheet.items[last];
            let (first, axis) = (found.statement.start, found.axis(netlist));
            if let Some(axis) = axis {
                let shape = netlist.spaces.shape(axis);
                let (rows, cols) = (shape.rows as usize, shape.cols as usize);
                self.cursors.set(axis, (rows - 1).min(*row) * cols + (cols - 1).min(*col));
            }
            let (is_last, outer) = (depth + 1 == path.len(), self.scope);
            self.select(Spot::body(if is_last { last.saturating_sub(*item).max(first) } else { last }));
            if axis.is_some() && (*shows_cells || *shows_chart || !is_last) {
                self.open(netlist);
            }
            if is_last && *shows_chart {
                self.open(netlist);
            }
            if is_last || !self.open(netlist) || self.scope == outer {
                return;
            }
        }
    }

    fn item_named(&self, netlist: &Netlist, key: &str) -> Option<usize> {
        let sheet = &self.view().sheet;
        let is_titled = |&item: &usize| matches!(sheet.items[item].kind, ItemKind::Rule(_) | ItemKind::Section(_));
        match netlist.scopes[self.scope].member(key) {
            Some(&Member::Block(block)) => self.item_of(block),
            Some(Member::Signal(signal)) => sheet.origins.get(signal).map(|&(item, _)| item),
            _ => (0..sheet.items.len()).filter(is_titled).find(|&item| fold_case(sheet.name(netlist, item)) == key),
        }
    }
}
