//! Moves the cursor among a grid's cells: by keys, by clicks, and after what happens.

use std::cmp::Reverse;

use super::GridView;
use super::activity::Activity;
use super::paint::Cell;
use crate::tui::diagram::live::Live;
use crate::tui::sketch::Presence;

/// How many rows and columns away the cursor looks for what has changed, so that a large grid costs no more.
const MAX_LEAP: usize = 16;

impl GridView {
    /// The cell that lies in a direction from the one at hand, or at the edge that one itself.
    pub fn step(&mut self, live: &Live, (dx, dy): (i32, i32)) -> usize {
        let from = live.cursors.get(self.axis);
        (self.is_pinned, self.scrolls_to_cursor) = (true, true);
        if let Some(plan) = self.plan.as_ref().filter(|plan| plan.places.is_some()) {
            let distance = |place| Some((plan.area(from).distance(&plan.area(place), (dx, dy))?, place));
            return (0..self.shape.cells()).filter_map(distance).min().map_or(from, |(_, place)| place);
        }
        let stride = self.plan.as_ref().map_or(self.shape.cols as i32, |plan| plan.cols);
        let next = |&place: &usize| {
            let leaves_row = self.shape.two_d && !(0..stride).contains(&(place as i32 % stride + dx));
            place.checked_add_signed((dy * stride + dx) as isize).filter(|&to| to < self.shape.cells() && !leaves_row)
        };
        std::iter::successors(next(&from), next).find(|&place| self.is_on_board(place)).unwrap_or(from)
    }

    /// The cell a pane's height away, or at an end of the grid.
    pub fn leap(&mut self, live: &Live, forward: bool, to_end: bool) -> usize {
        let (from, last) = (live.cursors.get(self.axis), self.shape.cells() - 1);
        let page = self.plan.as_ref().map_or(1, |plan| (self.pane.1 / plan.pitch().1).max(1) * plan.cols) as usize;
        let by = if to_end { last } else { page };
        (self.is_pinned, self.scrolls_to_cursor) = (true, true);
        let found = match forward {
            true => (from..=last.min(from + by)).rfind(|&place| self.is_on_board(place)),
            false => (from.saturating_sub(by)..=from).find(|&place| self.is_on_board(place)),
        };
        found.unwrap_or(from)
    }

    /// The cell at a point of the pane. It selects the field on that row.
    pub fn hit(&mut self, live: &Live, x: i32, y: i32) -> Option<usize> {
        let (plan, x, y) = (self.plan.as_ref()?, x + self.corner.0, y + self.corner.1);
        let place = plan.place_at(x, y).filter(|&place| self.is_drawn(live, place))?;
        let line = usize::try_from(y - plan.area(place).ys.start - plan.first_line()).ok();
        let field = line.and_then(|line| Cell { live, view: self, plan, place }.listed().get(line).copied());
        (self.field, self.is_pinned) = (field.unwrap_or(self.field), true);
        Some(place)
    }

    /// Lets the cursor follow what happens again, and tells whether it had been pinned.
    pub fn unpin(&mut self) -> bool {
        self.followed = None;
        std::mem::take(&mut self.is_pinned)
    }

    /// Once in each scan that is paused on: the nearest of the cells in which most happens.
    pub fn follow(&mut self, live: &Live) -> Option<usize> {
        let scan = live.view.runtime.scan_number();
        let is_due = !self.is_pinned && !live.view.running && self.followed.replace(scan) != Some(scan);
        if !is_due {
            return None;
        }
        let from = Some(live.cursors.get(self.axis)).filter(|&place| self.is_drawn(live, place));
        let (shape, mut best) = (self.shape, None);
        let (row, col) = shape.row_col(from.unwrap_or(shape.cells() / 2));
        let around = |at: usize, reach: usize, all: u32| at.saturating_sub(reach)..(at + reach + 1).min(all as usize);
        for to_row in around(row, MAX_LEAP, shape.rows) {
            for to_col in around(col, if shape.two_d { MAX_LEAP } else { MAX_LEAP * MAX_LEAP }, shape.cols) {
                let place = to_row * shape.cols as usize + to_col;
                if !self.is_drawn(live, place) {
                    continue;
                }
                let mut activity = self.organs.activity(live, place, &[]).0;
                if activity == Activity::Changes {
                    activity = self.organs.activity(live, place, &self.links.read_by(live, place)).0;
                }
                best = best.max(Some((activity, Reverse((row.abs_diff(to_row) + col.abs_diff(to_col), place)))));
            }
        }
        let place = best.map(|(_, Reverse((_, place)))| place).filter(|&place| Some(place) != from)?;
        self.scrolls_to_cursor = true;
        Some(place)
    }

    /// A cell that the board hides is still drawn in the scan in which it goes.
    pub(super) fn is_drawn(&self, live: &Live, place: usize) -> bool {
        let is_chosen = self.is_pinned && place == live.cursors.get(self.axis);
        self.is_on_board(place) || is_chosen || self.organs.has_changed(live, place)
    }

    fn is_on_board(&self, place: usize) -> bool {
        self.sketch.as_ref().is_none_or(|sketch| sketch.tokens[place].presence != Presence::Absent)
    }
}
