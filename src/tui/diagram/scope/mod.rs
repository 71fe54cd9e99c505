//! Scrolls and selects in the drawing of one scope, laying out only the pages that come into sight.

mod folds;

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustc_hash::FxHashMap;

use super::canvas::{Area, Canvas};
use super::live::Live;
use super::page::{ItemPart, Page, Rung, Spot};
use super::paint::NetworkPainter;
use super::sheet::{ItemKind, Sheet};
use super::{brief, describe, heading};
use crate::netlist::{Netlist, ScopeId, SignalId};

/// Pages further than this from the pane are forgotten.
const KEPT_PAGES: usize = 8;

pub struct ScopeView {
    pub sheet: Sheet,
    pages: FxHashMap<usize, Page>,
    /// The pane that the pages were laid out for.
    size: (i32, i32),
    /// The page at the top of the pane, and its first row that shows.
    top: (usize, i32),
    left: i32,
    /// `None` until one is chosen or the first is drawn, and in an empty scope.
    selected: Option<Spot>,
    /// The selection is yet to be brought into sight.
    follows: bool,
    /// The first selection, which nobody chose.
    at_first: Option<Spot>,
    /// Until then every section is open.
    has_settled_folds: bool,
}

impl ScopeView {
    pub fn new(netlist: &Netlist, scope: ScopeId) -> ScopeView {
        let (sheet, pages) = (Sheet::new(netlist, scope), FxHashMap::default());
        ScopeView {
            sheet,
            pages,
            size: (80, 24),
            top: (0, 0),
            left: 0,
            selected: None,
            follows: false,
            at_first: None,
            has_settled_folds: false,
        }
    }

    pub fn selected(&self) -> Option<Spot> {
        self.selected
    }

    pub fn has_moved(&self) -> bool {
        self.selected != self.at_first
    }

    pub fn select(&mut self, spot: Spot) {
        self.unfold_to(spot.item);
        (self.selected, self.follows) = (Some(spot), true);
    }

    /// Selects without scrolling, which would move things from under the mouse.
    pub fn point_at(&mut self, spot: Spot) {
        self.selected = Some(spot);
    }

    /// The signal that a spot stands for; for a gate, the one that it helps to drive.
    pub fn signal(&self, Spot { item, part }: Spot) -> Option<SignalId> {
        let item = &self.sheet.items[item];
        match (part, &item.kind) {
            (ItemPart::Input(pin), _) if item.inputs[pin].feed.signal().is_some() => item.inputs[pin].feed.signal(),
            (ItemPart::Input(pin), ItemKind::Block(_)) => item.inputs[pin].signal,
            (_, &ItemKind::Gate { drives, .. }) => drives,
            (ItemPart::Output(pin), _) => item.outputs[pin].signal,
            _ => item.outputs.first().map_or_else(|| item.inputs.first()?.signal, |output| output.signal),
        }
    }

    pub fn page(&mut self, live: &Live, number: usize) -> &Page {
        self.pages.entry(number).or_insert_with(|| Page::new(live, &self.sheet, number, self.size))
    }

    /// Selects the nearest spot in a direction, if there is one.
    pub fn step(&mut self, live: &Live, direction: (i32, i32)) {
        if direction.0 != 0 && self.fold_selected(Some(direction.0 > 0)) {
            return;
        }
        let Some(spot) = self.selected else { return };
        let number = self.sheet.page_of(spot.item);
        let page = self.page(live, number);
        let (from, height) = (page.find(spot).1.clone(), page.height);
        let beyond = number.checked_add_signed(direction.1 as isize).filter(|&next| next < self.sheet.pages.len());
        let found = self.page(live, number).nearest(&from, direction).or_else(|| {
            let next = self.page(live, beyond?);
            let shift = if direction.1 > 0 { -height } else { next.height };
            next.nearest(&from.below(shift), direction).filter(|_| direction.1 != 0)
        });
        match found {
            Some(spot) => self.select(spot),
            None => self.scroll(live, (8 * direction.0, 3 * direction.1)),
        }
    }

    pub fn select_end(&mut self, live: &Live, last: bool) {
        let Some(end) = self.sheet.pages.len().checked_sub(1) else { return };
        let number = if last { end } else { 0 };
        self.page(live, number);
        let page = &self.pages[&number];
        let rung = if last { page.rungs.last() } else { page.rungs.first() };
        let spot = rung.map_or(page.spots[0].0, |rung| Spot::body(rung.network.subject(&self.sheet)));
        self.select(spot);
    }

    pub fn scroll(&mut self, live: &Live, (columns, rows): (i32, i32)) {
        self.left += columns;
        self.top.1 += rows;
        self.follows = false;
        self.settle(live);
    }

    /// Scrolls by nearly the pane's height, and takes the selection along.
    pub fn turn(&mut self, live: &Live, down: bool) {
        let before = self.top;
        self.scroll(live, (0, (self.size.1 - 2).max(1) * if down { 1 } else { -1 }));
        if self.top == before {
            return self.select_end(live, down);
        }
        let in_sight = self.in_sight(live).into_iter().flat_map(|(number, y)| {
            let spots = self.pages[&number].spots.iter().filter(|(spot, _)| spot.part == ItemPart::Body);
            spots.map(move |(spot, area)| (*spot, area.ys.start + y, area.xs.start))
        });
        let first = in_sight.filter(|&(_, y, _)| (0..self.size.1).contains(&y)).min_by_key(|&(_, y, x)| (y, x));
        self.selected = first.map(|(spot, ..)| spot).or(self.selected);
    }

    /// What lies at a point of the pane, with the cell of its board if that was hit.
    pub fn hit(&mut self, live: &Live, x: i32, y: i32) -> Option<(Spot, Option<usize>)> {
        let (number, top) = self.in_sight(live).into_iter().rfind(|&(_, top)| top <= y)?;
        let (page, x, y) = (&self.pages[&number], x + self.left, y - top);
        if page.rungs.is_empty() {
            return (y < page.height).then_some((page.spots[0].0, None));
        }
        let spot = page.spot_at(x, y)?;
        let (face, (rung, block)) = (page.face(spot.item), page.locate(spot.item)?);
        let at = &rung.network.layout.blocks[block];
        let cell = face.board.as_ref().and_then(|board| {
            let (left, top) = face.board_corner(board);
            board.place_at(live, x - at.x - left, y - rung.y - at.first - top)
        });
        Some((spot, cell))
    }

    /// Gives the part of the whole that shows, from 0 to 1.
    pub fn draw(&mut self, live: &Live, area: Rect, buffer: &mut Buffer) -> Range<f64> {
        let size = (i32::from(area.width), i32::from(area.height));
        if size != self.size {
            self.pages.clear();
            (self.size, self.follows) = (size, true);
        }
        if self.sheet.items.is_empty() {
            Canvas::new(buffer, area, (0, 0)).text(1, 0, "Nothing is placed here.", live.theme().faint());
            return 0.0..1.0;
        }
        self.settle_folds(live);
        if self.selected.is_none() {
            self.at_first = self.page(live, 0).first_named(size.1);
            (self.selected, self.follows) = (self.at_first, false);
        }
        if std::mem::take(&mut self.follows) {
            self.follow(live);
        }
        self.settle(live);
        let in_sight = self.in_sight(live);
        for &(number, y) in &in_sight {
            self.paint(live, number, &mut Canvas::new(buffer, area, (self.left, -y)));
        }
        // By items, since most pages have not been laid out.
        let items = |pages: &[Range<usize>]| pages.iter().map(Range::len).sum::<usize>() as f64;
        let share = |(number, y): (usize, i32), row: i32| {
            let (pages, part) = (&self.sheet.pages, f64::from(row - y) / f64::from(self.pages[&number].height));
            (items(&pages[..number]) + part * items(&pages[number..=number])) / items(pages)
        };
        share(in_sight[0], 0)..share(in_sight[in_sight.len() - 1], size.1)
    }

    fn paint(&self, live: &Live, number: usize, canvas: &mut Canvas) {
        let (page, sheet, visible) = (&self.pages[&number], &self.sheet, canvas.visible());
        let is_named =
            |spot: &Spot| spot.part != ItemPart::Body || !matches!(sheet.items[spot.item].kind, ItemKind::Gate { .. });
        let traced = self.selected.filter(is_named).and_then(|spot| self.signal(spot));
        let shows = |rung: &&Rung| rung.y <= visible.ys.end && rung.y + rung.network.layout.height > visible.ys.start;
        if let Some(section) = sheet.section_headed_by(sheet.pages[number].start) {
            heading::paint(&mut canvas.at(visible.xs.start, 0), live, sheet, section, self.size.0);
        }
        for rung in page.rungs.iter().filter(shows) {
            let canvas = &mut canvas.at(0, rung.y);
            if rung.ruled {
                let faint = live.theme().faint();
                visible.xs.clone().for_each(|x| canvas.glyph(x, -1, '┈', faint));
                if let Some(comment) = describe::comment(live.netlist(), sheet, rung.network.group) {
                    canvas.text(
                        visible.xs.start + 1,
                        -1,
                        &format!(" {} ", brief::line(comment, self.size.0 - 4)),
                        faint,
                    );
                }
            }
            NetworkPainter { live, sheet, page, network: &rung.network, traced }.paint(canvas);
        }
        if let Some(spot) = self.selected.filter(|spot| sheet.page_of(spot.item) == number) {
            let (spot, Area { xs, ys }) = page.find(spot);
            let has_caption =
                spot.part == ItemPart::Body && !page.rungs.is_empty() && !page.face(spot.item).caption.is_empty();
            let style = live.theme().selected(live.view.focused);
            canvas.patch(xs.clone(), ys.start + i32::from(has_caption), style);
        }
    }

    /// Scrolls as little as shows the selection, with its whole network if that fits.
    fn follow(&mut self, live: &Live) {
        let Some(spot) = self.selected else { return };
        let (number, (width, height)) = (self.sheet.page_of(spot.item), self.size);
        let pages = self.in_sight(live);
        let (in_sight, is_next) =
            (pages.iter().find(|&&(other, _)| other == number), pages[pages.len() - 1].0 + 1 == number);
        let page = self.page(live, number);
        let (Area { xs, ys }, rung) = (page.find(spot).1.clone(), page.locate(spot.item).map(|(rung, _)| rung));
        let body = rung.map_or(ys.clone(), |rung| rung.y..rung.y + rung.network.layout.height);
        let network = body.start - i32::from(rung.is_some_and(|rung| rung.ruled))..body.end;
        let whole = 0..rung.map_or(0, |rung| rung.network.layout.width);
        let top = in_sight.map_or(if is_next { -height } else { network.start }, |&(_, y)| -y);
        let top = if network.len() as i32 <= height + 1 { bring(top, height, body) } else { top };
        self.top = (number, bring(top, height, ys));
        self.left = bring(self.left, width, if whole.end <= width { whole } else { xs.start - 2..xs.end + 6 });
    }

    /// Keeps the top on a page, and the pane as full as can be.
    fn settle(&mut self, live: &Live) {
        if self.sheet.pages.is_empty() {
            return;
        }
        while self.top.0 + 1 < self.sheet.pages.len() && self.top.1 >= self.page(live, self.top.0).height {
            self.top = (self.top.0 + 1, self.top.1 - self.pages[&self.top.0].height);
        }
        let in_sight = self.in_sight(live);
        let (last, y) = in_sight[in_sight.len() - 1];
        self.top.1 -= (self.size.1 - y - self.pages[&last].height).max(0);
        while self.top.1 < 0 && self.top.0 > 0 {
            self.top = (self.top.0 - 1, self.top.1 + self.page(live, self.top.0 - 1).height);
        }
        self.top.1 = self.top.1.max(0);
        let width = in_sight.iter().map(|(number, _)| self.pages[number].width).max().unwrap_or(0);
        self.left = self.left.min(width - self.size.0).max(0);
        self.pages.retain(|number, _| number + KEPT_PAGES >= self.top.0 && *number <= last + KEPT_PAGES);
    }

    /// The pages that show, each with the row of the pane at which it starts.
    fn in_sight(&mut self, live: &Live) -> Vec<(usize, i32)> {
        let (mut found, mut y) = (Vec::new(), -self.top.1);
        for number in self.top.0..self.sheet.pages.len() {
            found.push((number, y));
            y += self.page(live, number).height;
            if y >= self.size.1 {
                break;
            }
        }
        found
    }
}

/// The nearest start of a window that shows a range, or else the beginning of it.
pub fn bring(start: i32, length: i32, range: Range<i32>) -> i32 {
    start.max(range.end - length).min(range.start)
}
