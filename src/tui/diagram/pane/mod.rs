//! The pane itself: what it shows, its keys and the mouse.

mod margins;
mod moves;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::cells::{Grid, GridView};
use super::chart::ChartView;
use super::describe;
use super::live::Live;
use super::place::{Bookmark, DiagramPlace};
use super::scope::ScopeView;

use super::canvas::Canvas;
use crate::debugger::Level;
use crate::netlist::{AxisId, BlockKind, Netlist};
use crate::tui::action::Action;
use crate::tui::pane::{self, Hint, Pane, View};
use crate::tui::selection::Selection;
use crate::tui::sketch::Sketch;
use crate::tui::theme;
use margins::{notes_under_cells, scroll_bar, write_notes};

pub struct DiagramPane {
    place: DiagramPlace,

    /// Where the drawing was last put.
    area: Rect,
    /// Where the mouse was last seen with its button down.
    grabbed: Option<(i32, i32)>,
}

/// What the pane shows.
enum Shown<'a> {
    Scope(&'a mut ScopeView),
    Grid(&'a mut GridView),
    Chart(&'a mut ChartView),
}

impl DiagramPane {
    pub fn new(netlist: &Netlist) -> DiagramPane {
        DiagramPane { place: DiagramPlace::new(netlist), area: Rect::default(), grabbed: None }
    }

    pub fn open(&mut self, netlist: &Netlist, level: &Level) {
        self.place.go_to(netlist, level);
    }

    /// The grid whose cells are shown, if they are placed macros.
    pub fn macro_grid(&self, netlist: &Netlist) -> Option<AxisId> {
        let Grid::Block(block) = self.place.grid.as_ref()?.grid else { return None };
        netlist.blocks[block].axis.filter(|_| matches!(netlist.blocks[block].kind, BlockKind::Macro(_)))
    }

    /// Lays the cells out as a board has them. If there is one, it gives the least columns and rows in which the pane
    /// shows them all, for three forms from the best.
    pub fn follow_board(&mut self, view: &View, sketch: Option<Sketch>) -> Option<[(u16, u16); 3]> {
        let ((live, Shown::Grid(grid)), has_board) = (self.shown(view), sketch.is_some()) else { return None };
        grid.set_sketch(sketch);
        let fit = |size: i32| size.try_into().unwrap_or(u16::MAX / 2);
        let room = |(width, height)| (fit(width), fit(height + 1) + notes_under_cells(fit(height + 1)) - 1);
        Some(grid.least_sizes(&live).filter(|_| has_board)?.map(room))
    }

    /// Where the pane is, for [`DiagramPane::restore`] after a reload.
    pub fn bookmark(&self, netlist: &Netlist) -> Bookmark {
        self.place.bookmark(netlist)
    }

    pub fn restore(&mut self, netlist: &Netlist, bookmark: &Bookmark) {
        self.place.restore(netlist, bookmark);
    }

    pub fn reveal_rule(&mut self, view: &View, rule: usize) {
        self.place.reveal_rule(view, rule);
    }

    /// With a cell of its `broken`.
    pub fn selected_rule(&self, view: &View) -> Option<(usize, usize)> {
        let live = Live { view: *view, cursors: &self.place.cursors, has_cursor: true };
        self.place.selected_rule().map(|rule| (rule, live.rule_cell(rule)))
    }

    pub fn breadcrumb(&self, netlist: &Netlist) -> Vec<String> {
        self.place.breadcrumb(netlist)
    }

    /// The columns and rows of all that is open, laid out for that many columns.
    pub fn whole_size(&mut self, view: &View, columns: i32) -> (i32, i32) {
        match self.shown(view) {
            (live, Shown::Scope(scope)) => scope.whole_size(&live, columns),
            (live, Shown::Grid(grid)) => grid.size_in(&live, (columns, i32::MAX / 2)),
            (_, Shown::Chart(chart)) => (columns, chart.height(view.netlist(), columns)),
        }
    }

    /// In the room that [`DiagramPane::whole_size`] gave, with nothing selected.
    pub fn draw_whole(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let (live, shown) = self.shown(view);
        let live = Live { has_cursor: false, ..live };
        match shown {
            Shown::Scope(scope) => scope.draw_whole(&live, area, buffer),
            Shown::Grid(grid) => _ = grid.draw(&live, area, buffer),
            Shown::Chart(chart) => _ = chart.draw(&live, area, buffer),
        }
    }

    fn shown<'a>(&'a mut self, view: &View<'a>) -> (Live<'a>, Shown<'a>) {
        let DiagramPlace { scope, grid, chart, cursors, views } = &mut self.place;
        let shown = match (grid, chart) {
            (Some(grid), _) => Shown::Grid(grid),
            (_, Some(chart)) => Shown::Chart(chart),
            _ => Shown::Scope(views.get_mut(scope).expect("the scope has been entered")),
        };
        (Live { view: *view, cursors, has_cursor: true }, shown)
    }
}

impl Pane for DiagramPane {
    fn title(&self, view: &View) -> String {
        let steps = self.place.breadcrumb(view.netlist());
        let room = usize::from(self.area.width.max(30)) - 8;
        let from = |first: usize| {
            [&[if first == 0 { "Diagram" } else { "…" }.to_string()], &steps[first..]].concat().join(" › ")
        };
        // The innermost steps matter most.
        let last = steps.len().saturating_sub(1);
        from((0..last).find(|&first| theme::width(&from(first)) <= room).unwrap_or(last))
    }

    fn footer(&self, view: &View) -> Option<String> {
        let span = self.place.selection_span(view.netlist())?;
        let (path, line) = (&span.source.name, span.line_column().0);
        let is_long = theme::width(path) > usize::from(self.area.width / 2);
        Some(format!("{}:{line}", if is_long { path.rsplit(['/', '\\']).next()? } else { path }))
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let notes = match area.height {
            height if self.place.grid.is_some() => notes_under_cells(height),
            0..8 => 0,
            8..18 => 1,
            18..26 => 2,
            _ => 3,
        };
        // Cells that fit need no scroll bar, and those that do not can spare its column.
        let drawing = Rect {
            width: area.width.saturating_sub(self.place.grid.is_none().into()),
            height: area.height - notes,
            ..area
        };
        self.area = drawing;
        self.place.follow(view);
        let (live, shown) = self.shown(view);
        let (share, description) = match shown {
            Shown::Grid(grid) => (grid.draw(&live, drawing, buffer), grid.describe(&live)),
            Shown::Chart(chart) => (chart.draw(&live, drawing, buffer), chart.describe(&live)),
            Shown::Scope(scope) => {
                let share = scope.draw(&live, drawing, buffer);
                (share, scope.selected().map(|spot| describe::spot(&live, &scope.sheet, spot)).unwrap_or_default())
            }
        };
        scroll_bar(&mut Canvas::new(buffer, Rect { x: area.right() - 1, width: 1, ..drawing }, (0, 0)), view, share);
        write_notes(
            &mut Canvas::new(buffer, Rect { y: drawing.bottom(), height: notes, ..area }, (0, 0)),
            view,
            description,
        );
    }

    fn key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>> {
        if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) {
            return None;
        }
        let may_hop = !matches!(key.code, KeyCode::Char(_)) && !key.modifiers.contains(KeyModifiers::SHIFT);
        match key.code {
            KeyCode::Left | KeyCode::Char('h') => self.step(view, (-1, 0), may_hop),
            KeyCode::Right | KeyCode::Char('l') => self.step(view, (1, 0), may_hop),
            KeyCode::Up | KeyCode::Char('k') => self.step(view, (0, -1), may_hop),
            KeyCode::Down | KeyCode::Char('j') => self.step(view, (0, 1), may_hop),
            KeyCode::PageUp | KeyCode::PageDown | KeyCode::Home | KeyCode::End => self.leap(view, key.code),
            KeyCode::Char('n') if self.place.chart.is_some() => {}
            KeyCode::Char('n') => match &mut self.place.grid {
                Some(grid) => grid.next_field(),
                None => self.place.next_use(),
            },
            KeyCode::Char(bracket @ ('[' | ']')) => self.place.grid.as_mut()?.set_close_up(bracket == ']'),
            KeyCode::Char('o') if matches!(self.shown(view).1, Shown::Scope(_)) => {
                self.place.views.get_mut(&self.place.scope)?.fold_all().then_some(())?;
            }
            KeyCode::Char('c') if self.place.grid.as_mut().is_some_and(GridView::unpin) => {}
            KeyCode::Char('c') if self.place.next_grid(view.netlist()) => {}
            KeyCode::Enter if !self.place.open(view.netlist()) => {
                return Some(vec![Action::Message("There is nothing inside this to open.".into())]);
            }
            KeyCode::Enter => {}
            KeyCode::Esc | KeyCode::Backspace if self.place.close(view.netlist()) => {}
            _ => return None,
        }
        Some(Vec::new())
    }

    fn mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action> {
        let (x, y) = (i32::from(event.column) - i32::from(self.area.x), i32::from(event.row) - i32::from(self.area.y));
        let sideways = event.modifiers.contains(KeyModifiers::SHIFT);
        match event.kind {
            MouseEventKind::Down(MouseButton::Left) if y < i32::from(self.area.height) => {
                self.grabbed = Some((x, y));
                self.click(view, x, y);
            }
            MouseEventKind::Drag(MouseButton::Left) => {
                let (from_x, from_y) = self.grabbed.replace((x, y)).unwrap_or((x, y));
                self.scroll(view, (from_x - x, from_y - y));
            }
            MouseEventKind::Up(_) => self.grabbed = None,
            MouseEventKind::Down(MouseButton::Right) => _ = self.place.close(view.netlist()),
            MouseEventKind::ScrollUp if !sideways => self.scroll(view, (0, -3)),
            MouseEventKind::ScrollDown if !sideways => self.scroll(view, (0, 3)),
            MouseEventKind::ScrollUp | MouseEventKind::ScrollLeft => self.scroll(view, (-8, 0)),
            MouseEventKind::ScrollDown | MouseEventKind::ScrollRight => self.scroll(view, (8, 0)),
            _ => {}
        }
        Vec::new()
    }

    fn selected(&self, view: &View) -> Option<Selection> {
        self.place.selection(view.netlist())
    }

    fn reveal(&mut self, view: &View, selection: Selection) {
        self.place.reveal(view.netlist(), selection);
    }

    fn hints(&self, view: &View) -> Vec<Hint> {
        let (netlist, place) = (view.netlist(), &self.place);
        if place.chart.is_some() {
            let moves: &[_] = match place.enclosing_grid(netlist) {
                Some(_) => &[("arrows", "next cell"), ("j k", "select")],
                None => &[("↑ ↓", "select")],
            };
            return pane::hints(&[&[("esc", "out")], moves, &[("enter", "see its gates")]].concat());
        }
        let mut hints = vec![("enter", "open")];
        // A diagram's cells may be far down, so the way there comes first.
        if place.grid.is_none() && !place.view().sheet.grids.is_empty() {
            hints.insert(usize::from(place.view().has_moved()), ("c", "see cells"));
        }
        if place.grid.is_none() && !place.view().sheet.sections.is_empty() {
            hints.push(("o", "fold, unfold"));
        }
        if !place.breadcrumb(netlist).is_empty() {
            hints.push(("esc", "out"));
        }
        match (&place.grid, place.enclosing_grid(netlist)) {
            (Some(grid), _) => {
                if grid.is_pinned {
                    hints.push(("c", "follow changes"));
                }
                hints.extend([
                    ("m", "last move"),
                    ("arrows", "cell"),
                    ("n", "next signal"),
                    ("] [", "close up, whole"),
                ]);
            }
            (None, Some(_)) => hints.extend([("arrows", "next cell"), ("hjkl", "select"), ("n", "next use")]),
            (None, None) => hints.extend([("arrows", "select"), ("n", "next use")]),
        }
        pane::hints(&hints)
    }
}
