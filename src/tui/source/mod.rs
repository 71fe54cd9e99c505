//! The Source pane: a project's own Structured Text, with the values of this scan beside it.

mod draw;
mod reading;

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, MouseEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::action::Action;
use super::keys;
use super::list::List;
use super::pane::{Hint, Pane, View, hints};
use super::selection::Selection;
use crate::netlist::{Netlist, ScopeId};
use crate::runtime::listing::{Frame, Listing, Page, Passes, Row, RowKind};
use reading::LineReader;

pub struct SourcePane {
    listing: Arc<Listing>,
    /// `None` lists the projects that a diagram places.
    frame: Option<Frame>,
    page: Page,
    passes: Passes,
    list: List,
    /// Which of the values on the selected line.
    value: usize,
    /// The body that was last left. If its line calls several, Enter goes on to the next.
    left: Option<Frame>,
    /// The labels of the lines that pause the run.
    pub breakpoints: Vec<String>,
}

impl SourcePane {
    pub fn new(listing: &Arc<Listing>, netlist: &Netlist) -> Option<SourcePane> {
        let roots = listing.roots(netlist);
        let (page, passes, list, breakpoints) = Default::default();
        let mut pane = SourcePane {
            listing: Arc::clone(listing),
            frame: None,
            page,
            passes,
            list,
            value: 0,
            left: None,
            breakpoints,
        };
        pane.open(netlist, Some(*roots.first()?).filter(|_| roots.len() == 1));
        Some(pane)
    }

    /// Whether what is run is a project, with more to see here than a list of the blocks in a drawing.
    pub fn is_whole_program(&self) -> bool {
        let is_drawn = |frame| self.listing.body(frame).is_some_and(|body| body.is_drawn);
        self.frame.is_some_and(|frame| frame.scope == ScopeId::ROOT && !is_drawn(frame))
    }

    /// Goes as far towards the place of the pane that it replaces as still exists.
    pub fn restore(&mut self, netlist: &Netlist, (names, cursor): &(Vec<String>, usize)) {
        for name in names.iter().skip(usize::from(self.frame.is_some())) {
            let mut callees = self.page.rows.iter().flat_map(|row| &row.callees);
            let Some(&callee) = callees.find(|&&callee| self.listing.name(netlist, callee) == *name) else { return };
            self.open(netlist, Some(callee));
        }
        self.select(*cursor);
    }

    pub fn bookmark(&self, netlist: &Netlist) -> (Vec<String>, usize) {
        let frames = std::iter::successors(self.frame, |&frame| Some(self.listing.caller(netlist, frame)?.0));
        let mut names: Vec<String> = frames.map(|frame| self.listing.name(netlist, frame)).collect();
        names.reverse();
        (names, self.list.cursor)
    }

    /// Selects a statement's line, in its own passes.
    pub fn show(&mut self, netlist: &Netlist, (frame, statement): (Frame, usize)) {
        let listing = Arc::clone(&self.listing);
        let record = &listing.instances[&frame.scope].unit().record;
        let statement = record.statements[statement];
        for pass in std::iter::successors(statement.pass, |&pass| record.passes[pass].outer) {
            self.passes.insert(record.passes[pass].place, record.passes[pass].number);
        }
        self.open(netlist, Some(frame));
        self.page.row_at(statement.place).into_iter().for_each(|row| self.select(row));
    }

    fn open(&mut self, netlist: &Netlist, frame: Option<Frame>) {
        self.page = match frame {
            Some(frame) => Page::new(&self.listing, netlist, frame, &self.passes),
            None => Page::of_roots(&self.listing, netlist),
        };
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.list = List::default();
            self.select(
                self.page
                    .rows
                    .iter()
                    .position(|row| !row.statements.is_empty() || !matches!(row.kind, RowKind::Line(..)))
                    .unwrap_or(0),
            );
        }
    }

    fn select(&mut self, row: usize) {
        (self.list.cursor, self.value) = (row, 0);
        self.list.set_len(self.page.rows.len());
    }

    fn row(&self) -> Option<&Row> {
        self.page.rows.get(self.list.cursor)
    }

    fn reader<'a>(&'a self, view: &View<'a>) -> Option<LineReader<'a>> {
        self.frame.map(|frame| LineReader::new(&self.listing, frame, view.runtime))
    }

    fn enter(&mut self, netlist: &Netlist) -> Vec<Action> {
        let callees = self.row().map_or(&[][..], |row| &row.callees);
        let next = callees.iter().skip_while(|&&callee| Some(callee) != self.left).nth(1).or(callees.first());
        let Some(&callee) = next else {
            return vec![Action::Message("This line calls nothing that the project defines.".into())];
        };
        self.open(netlist, Some(callee));
        Vec::new()
    }

    /// Tells whether there was anywhere to go out to.
    fn leave(&mut self, netlist: &Netlist) -> bool {
        let Some(frame) = self.frame else { return false };
        match self.listing.caller(netlist, frame) {
            Some(caller) => self.show(netlist, caller),
            None if self.listing.roots(netlist).len() > 1 => self.open(netlist, None),
            None => return false,
        }
        self.page.rows.iter().position(|row| row.callees.contains(&frame)).into_iter().for_each(|row| self.select(row));
        self.left = Some(frame);
        true
    }

    /// Of the innermost loop round the selected line, or else of the nearest above it.
    fn turn_pass(&mut self, view: &View, by: isize) -> Vec<Action> {
        let chosen = self.reader(view).and_then(|mut reader| {
            let (record, rows) = (reader.record(), self.page.rows.get(..=self.list.cursor)?);
            let own =
                rows.last()?.statements.iter().filter_map(|&(statement, _)| record.statements[statement].pass).max();
            let mut heads = self.page.rows.iter().filter_map(|row| row.passes.as_ref());
            let (pass, all) =
                heads.find(|(pass, _)| Some(*pass) == own).or(rows.iter().rev().find_map(|row| row.passes.as_ref()))?;
            // The pass after the last has the test that ended the loop.
            Some((
                record.passes[*pass].place,
                record.passes[*pass].number.saturating_add_signed(by).min(reader.passes_run(all)),
            ))
        });
        let Some((head, number)) = chosen else {
            return vec![Action::Message("Select a line in a loop first.".into())];
        };
        self.passes.insert(head, number);
        self.open(view.netlist(), self.frame);
        Vec::new()
    }

    fn label_of(&self, row: &Row) -> Option<String> {
        let RowKind::Line(number, place) = row.kind else { return None };
        let source = self.listing.instances[&self.frame?.scope].map.sources.span(place).source;
        Some(format!("{}:{number}", source.name))
    }
}

impl Pane for SourcePane {
    fn title(&self, view: &View) -> String {
        let names = self.bookmark(view.netlist()).0;
        let shown =
            names.iter().skip(names.len().saturating_sub(3)).map(|name| format!(" › {name}")).collect::<String>();
        let file = self.page.rows.iter().find_map(|row| self.label_of(row));
        let file = file.and_then(|label| Some(format!(" ({})", label.rsplit_once(':')?.0.rsplit(['/', '\\']).next()?)));
        format!("Source{}{shown}{}", if names.len() > 3 { " › …" } else { "" }, file.unwrap_or_default())
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let lines: Vec<(usize, Rect)> = self.list.lay_out(self.page.rows.len(), area).collect();
        self.draw_rows(view, area, &lines, buffer);
    }

    fn key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>> {
        let netlist = view.netlist();
        match (key.code, keys::typed(key), keys::direction(key)) {
            (_, _, Some((0, across))) => {
                let count = self.reader(view)?.read(self.row()?).values.len();
                self.value = self.value.saturating_add_signed(across).min(count.saturating_sub(1));
            }
            (KeyCode::Enter, ..) => return Some(self.enter(netlist)),
            (KeyCode::Esc | KeyCode::Backspace, ..) => self.leave(netlist).then_some(())?,
            (_, Some('['), _) => return Some(self.turn_pass(view, -1)),
            (_, Some(']'), _) => return Some(self.turn_pass(view, 1)),
            (_, Some('{'), _) => return Some(self.turn_pass(view, isize::MIN)),
            (_, Some('}'), _) => return Some(self.turn_pass(view, isize::MAX)),
            (_, Some('b'), _) => {
                let label = self.label_of(self.row()?)?;
                let command = if self.breakpoints.contains(&label) { "unbreak" } else { "break" };
                return Some(vec![Action::Command(format!("{command} {label}"))]);
            }
            _ => self.list.key(key).then(|| self.value = 0)?,
        }
        Some(Vec::new())
    }

    fn mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action> {
        match self.list.mouse(event) {
            Some(true) => return self.enter(view.netlist()),
            Some(false) => self.value = 0,
            None => {}
        }
        Vec::new()
    }

    fn selected(&self, view: &View) -> Option<Selection> {
        let values = self.reader(view)?.read(self.row()?).values;
        values.get(self.value).or(values.last())?.selection
    }

    fn reveal(&mut self, view: &View, Selection { signal, cell }: Selection) {
        let writer =
            self.listing.writer(view.runtime, signal, cell).filter(|&(frame, _)| self.listing.body(frame).is_some());
        writer.into_iter().for_each(|writer| self.show(view.netlist(), writer));
    }

    fn hints(&self, view: &View) -> Vec<Hint> {
        let mut keys = Vec::new();
        if self.row().is_some_and(|row| !row.callees.is_empty()) {
            keys.push(("enter", "go in"));
        }
        if self.page.rows.iter().any(|row| row.passes.is_some()) {
            keys.push(("[ ]", "pass"));
        }
        if self.bookmark(view.netlist()).0.len() > 1 {
            keys.push(("esc", "out"));
        }
        keys.extend([("v", "diagram"), ("← →", "value"), ("b", "break on the line")]);
        hints(&keys)
    }
}
