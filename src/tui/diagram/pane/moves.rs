//! Moves the selection and the window, in whichever kind of drawing the pane shows.

use crossterm::event::KeyCode;

use super::{DiagramPane, Shown};
use crate::tui::pane::View;

impl DiagramPane {
    /// `may_hop` lets it go to the neighbouring cell, if the scope is inside one.
    pub(super) fn step(&mut self, view: &View, direction: (i32, i32), may_hop: bool) {
        let netlist = view.netlist();
        let enclosing = self.place.enclosing_grid(netlist).filter(|_| may_hop);
        match (self.shown(view), enclosing) {
            ((live, Shown::Grid(grid)), _) => {
                let (axis, place) = (grid.axis, grid.step(&live, direction));
                self.place.cursors.set(axis, place);
            }
            ((live, Shown::Scope(scope)), None) => scope.step(&live, direction),
            ((live, Shown::Chart(chart)), None) => chart.step(&live, direction.1),
            ((live, _), Some(axis)) => {
                let shape = netlist.spaces.shape(axis);
                let (row, col) = shape.row_col(live.cursors.get(axis));
                let (dx, dy) = if shape.rows == 1 { (direction.0 + direction.1, 0) } else { direction };
                let next = shape.locate(&[row as i128 + i128::from(dy), col as i128 + i128::from(dx)], false);
                next.into_iter().for_each(|place| self.place.cursors.set(axis, place));
            }
        }
    }

    pub(super) fn leap(&mut self, view: &View, key: KeyCode) {
        let forward = matches!(key, KeyCode::PageDown | KeyCode::End);
        let page = i32::from(self.area.height / 2).max(1);
        match (self.shown(view), matches!(key, KeyCode::Home | KeyCode::End)) {
            ((live, Shown::Scope(scope)), true) => scope.select_end(&live, forward),
            ((live, Shown::Scope(scope)), false) => scope.turn(&live, forward),
            ((live, Shown::Chart(chart)), to_end) => {
                chart.step(&live, if forward { 1 } else { -1 } * if to_end { i32::MAX } else { page })
            }
            ((live, Shown::Grid(grid)), to_end) => {
                let (axis, place) = (grid.axis, grid.leap(&live, forward, to_end));
                self.place.cursors.set(axis, place);
            }
        }
    }

    pub(super) fn scroll(&mut self, view: &View, by: (i32, i32)) {
        match self.shown(view) {
            (live, Shown::Scope(scope)) => scope.scroll(&live, by),
            (_, Shown::Grid(grid)) => grid.scroll(by),
            (_, Shown::Chart(chart)) => chart.scroll(by.1),
        }
    }

    /// Selects what is at a point, or opens it if it was selected already.
    pub(super) fn click(&mut self, view: &View, x: i32, y: i32) {
        let netlist = view.netlist();
        let (mut is_again, cell) = match self.shown(view) {
            (live, Shown::Grid(grid)) => match grid.hit(&live, x, y) {
                Some(place) => (true, Some((grid.axis, place))),
                None => return,
            },
            (live, Shown::Chart(chart)) => return chart.click(&live, y),
            (live, Shown::Scope(scope)) => {
                let Some((spot, place)) = scope.hit(&live, x, y) else { return };
                let is_again = scope.selected() == Some(spot) || scope.sheet.section_headed_by(spot.item).is_some();
                scope.point_at(spot);
                (is_again, scope.sheet.items[spot.item].axis(netlist).zip(place))
            }
        };
        if let Some((axis, place)) = cell {
            is_again &= self.place.cursors.get(axis) == place;
            self.place.cursors.set(axis, place);
        }
        if is_again {
            self.place.open(netlist);
            self.place.grid.iter_mut().for_each(|grid| grid.is_pinned = cell.is_some());
        }
    }
}
