//! Folds and unfolds the sections of a scope's drawing.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::ScopeView;
use crate::tui::diagram::canvas::Canvas;
use crate::tui::diagram::live::Live;
use crate::tui::diagram::page::Spot;

/// A level that is longer than this many panes starts folded.
const MAX_UNFOLDED: i32 = 3;
/// The height of the pane that a drawing for a file is laid out for.
const WHOLE_HEIGHT: i32 = 40;

impl ScopeView {
    /// Opens or folds the selected heading's section; with `None`, turns it over. Tells whether a heading is selected.
    pub fn fold_selected(&mut self, open: Option<bool>) -> bool {
        let heads = |spot: Spot| self.sheet.sections.iter().position(|section| section.items.start == spot.item);
        let Some(chosen) = self.selected.and_then(heads) else { return false };
        self.refold(|number, is_open| if number == chosen { open.unwrap_or(!is_open) } else { is_open });
        true
    }

    /// Folds every section, or if all are folded, opens them. Tells whether there are any.
    pub fn fold_all(&mut self) -> bool {
        let opens = self.sheet.sections.iter().all(|section| !section.is_open);
        self.refold(|_, _| opens);
        !self.sheet.sections.is_empty()
    }

    /// By their titles, once it is settled which they are.
    pub fn open_sections(&self) -> Option<Vec<String>> {
        let open = self.sheet.sections.iter().filter(|section| section.is_open);
        self.has_settled_folds.then(|| open.map(|section| section.heading.title.clone()).collect())
    }

    pub fn reopen_sections(&mut self, titles: &[String]) {
        let wanted: Vec<bool> = self.sheet.sections.iter().map(|it| titles.contains(&it.heading.title)).collect();
        self.refold(|number, _| wanted[number]);
    }

    /// With every section open, laid out for that many columns.
    pub fn whole_size(&mut self, live: &Live, columns: i32) -> (i32, i32) {
        self.refold(|_, _| true);
        self.size = (columns, WHOLE_HEIGHT);
        let least = if self.sheet.sections.is_empty() { 0 } else { columns };
        (0..self.sheet.pages.len()).fold((least, 0), |(width, height), number| {
            let page = self.page(live, number);
            // A value may run on past the end of its wire.
            (width.max(columns.min(page.width + 12)).max(page.width), height + page.height)
        })
    }

    /// After [`ScopeView::whole_size`].
    pub fn draw_whole(&mut self, live: &Live, area: Rect, buffer: &mut Buffer) {
        (self.selected, self.size.0) = (None, area.width.into());
        (0..self.sheet.pages.len()).fold(0, |y, number| {
            self.paint(live, number, &mut Canvas::new(buffer, area, (0, -y)));
            y + self.pages[&number].height
        });
    }

    /// At the first frame: a long level is folded, apart from what is selected.
    pub(super) fn settle_folds(&mut self, live: &Live) {
        if std::mem::replace(&mut self.has_settled_folds, true) || self.sheet.sections.is_empty() {
            return;
        }
        let mut room = MAX_UNFOLDED * self.size.1;
        let overflow = (0..self.sheet.pages.len()).find(|&number| {
            room -= self.page(live, number).height;
            room < 0
        });
        let Some(overflow) = overflow else { return };
        let sections = &self.sheet.sections;
        // Headings alone would leave a tall pane nearly empty.
        let is_roomy = 4 * (sections.len() as i32) <= self.size.1;
        let first_fits = sections[0].items.end <= self.sheet.pages[overflow].start;
        let selected = self.selected.and_then(|spot| self.sheet.section_around(spot.item));
        let kept = selected.or((is_roomy && first_fits).then_some(0));
        self.refold(|number, _| Some(number) == kept);
    }

    pub(super) fn unfold_to(&mut self, item: usize) {
        if let Some(around) = self.sheet.section_around(item).filter(|&it| !self.sheet.sections[it].is_open) {
            self.refold(|number, is_open| is_open || number == around);
        }
    }

    /// `opens` takes a section's number and whether it is open. What is at the top of the pane stays there if it can.
    fn refold(&mut self, opens: impl Fn(usize, bool) -> bool) {
        let Some(top_item) = self.sheet.pages.get(self.top.0).map(|page| page.start) else { return };
        for (number, section) in self.sheet.sections.iter_mut().enumerate() {
            section.is_open = opens(number, section.is_open);
        }
        self.sheet.paginate();
        self.pages.clear();
        let shown = |item: usize| match self.sheet.section_around(item).map(|it| &self.sheet.sections[it]) {
            Some(section) if !section.is_open => section.items.start,
            _ => item,
        };
        self.top = (self.sheet.page_of(shown(top_item)), if shown(top_item) == top_item { self.top.1 } else { 0 });
        self.selected =
            self.selected.map(|spot| if shown(spot.item) == spot.item { spot } else { Spot::body(shown(spot.item)) });
        (self.has_settled_folds, self.follows) = (true, true);
    }
}
