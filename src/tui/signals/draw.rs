//! Lays out and draws the rows of the Signals pane.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rustc_hash::FxHashMap;

use super::grid::{Board, Grid};
use super::picture::Picture;
use super::search::{Found, SignalSearch};
use super::tree::{TreeItem, TreeRow};
use super::{ListMode, SignalsPane};
use crate::netlist::{Netlist, Role};
use crate::tui::pane::View;
use crate::tui::selection::Selection;
use crate::tui::theme::{self, put};

/// Of a picture in the tree; opened, it has the pane.
const PREVIEW_LINES: u16 = 8;
/// In a wider pane, each signal is described beside its value.
const MAX_ENTRY_WIDTH: u16 = 34;
const MAX_INDENT: u16 = 10;

pub fn indent(depth: u16) -> u16 {
    depth.min(MAX_INDENT)
}

impl SignalsPane {
    pub(super) fn rebuild(&mut self, view: &View) {
        let selected = self.row();
        let mut boards = FxHashMap::default();
        self.rows = self.tree.rows(view.netlist(), |item, depth| {
            let Some(grid) = Grid::of(view.netlist(), &self.tree, item) else { return 0 };
            let board = self.fit_board(view, grid, item, depth);
            boards.extend(board.map(|board| (item, board)));
            board.map_or_else(|| self.preview(grid, depth).lines(), |board| board.lines)
        });
        self.boards = boards;
        self.list.set_len(self.rows.len());
        self.list.cursor = self.rows.iter().position(|&row| Some(row) == selected).unwrap_or(self.list.cursor);
    }

    /// Lays the rows out again if there are none yet.
    pub(super) fn keep_current(&mut self, view: &View) {
        if self.rows.is_empty() {
            self.rebuild(view);
        }
    }

    fn room(&self, depth: u16) -> Rect {
        let margin = (indent(depth) + 1).min(self.area.width);
        Rect::new(self.area.x + margin, self.area.y, self.area.width - margin, PREVIEW_LINES)
    }

    fn fit_board(&self, view: &View, grid: Grid, item: TreeItem, depth: u16) -> Option<Board> {
        grid.board(view, self.room(depth).width.into(), self.boards.get(&item).map_or(0, |board| board.pitch))
    }

    fn preview(&self, grid: Grid, depth: u16) -> Picture {
        Picture::new(grid, self.room(depth))
    }

    /// Whether a board in sight has outgrown its layout.
    fn is_stale(&self, view: &View, row: TreeRow) -> bool {
        let grid = Grid::of(view.netlist(), &self.tree, row.item).filter(|_| row.line == Some(0));
        grid.zip(self.boards.get(&row.item))
            .is_some_and(|(grid, &board)| self.fit_board(view, grid, row.item, row.depth) != Some(board))
    }

    pub(super) fn draw_tree(&mut self, view: &View, buffer: &mut Buffer) {
        let has_footer = view.focused && self.area.height > 8;
        let area = Rect { height: self.area.height - u16::from(has_footer), ..self.area };
        let was_resized = std::mem::replace(&mut self.laid_out_for, area.width) != area.width;
        if was_resized || self.list.lay_out(self.rows.len(), area).any(|(row, _)| self.is_stale(view, self.rows[row])) {
            self.rebuild(view);
        }
        for (place, line) in self.list.lay_out(self.rows.len(), area) {
            match self.rows[place].line {
                Some(number) => _ = self.draw_grid_line(view, self.rows[place], number, line, buffer),
                None => self.draw_name(view, self.rows[place], line, buffer),
            }
        }
        let Some(row) = self.row() else { return };
        match (row.line, self.boards.contains_key(&row.item)) {
            (None, _) => self.list.highlight(buffer, view.theme, view.focused, area.width),
            (Some(_), false) => self.list.highlight(buffer, view.theme, view.focused, 1),
            (Some(_), true) => {}
        }
        if has_footer {
            put(buffer, area.x, area.bottom(), area.right(), &describe(view.netlist(), row.item), view.theme.faint());
        }
    }

    fn draw_name(&self, view: &View, row: TreeRow, line: Rect, buffer: &mut Buffer) {
        let (netlist, item) = (view.netlist(), row.item);
        let marker = match item {
            _ if self.tree.open.contains(&item) => "▾ ",
            _ if item.can_open(netlist) => "▸ ",
            TreeItem::Signal(signal) if netlist.signals[signal].role == Role::Input => "→ ",
            TreeItem::Signal(signal) if netlist.signals[signal].role == Role::Output => "← ",
            _ => "  ",
        };
        let cell = item.axis(netlist).map(|axis| netlist.spaces.shape(axis).subscript(self.tree.place(axis)));
        let mut name = format!("{}{}", item.name(netlist), cell.unwrap_or_default());
        if let TreeItem::Block(block) = item
            && let [shown, _, ..] = netlist.blocks[block].outputs[..]
        {
            name += &format!(".{}", netlist.signals[shown].name);
        }
        let x = put(buffer, line.x + indent(row.depth), line.y, line.right(), marker, view.theme.faint());
        let line = if line.width > MAX_ENTRY_WIDTH + 16 {
            put(
                buffer,
                line.x + MAX_ENTRY_WIDTH + 2,
                line.y,
                line.right(),
                &describe(netlist, item),
                view.theme.faint(),
            );
            Rect { width: MAX_ENTRY_WIDTH, ..line }
        } else {
            line
        };
        let selection = item.signal(netlist).map(|signal| self.tree.selection(netlist, signal));
        self.draw_entry(view, &name, selection, Rect { x, width: line.right().saturating_sub(x), ..line }, buffer);
    }

    /// A name on the left, and on the right its value, with what is in store for it.
    fn draw_entry(&self, view: &View, name: &str, selection: Option<Selection>, line: Rect, buffer: &mut Buffer) {
        let mut pieces = Vec::new();
        if let Some(selection @ Selection { signal, cell }) = selection {
            let (node, theme) = (view.netlist().signals[signal].node, view.theme);
            if view.runtime.is_forced(node, cell) {
                pieces.push(("F ".into(), theme.forced()));
            }
            pieces.push((theme::brief(view.read(node, cell)), view.style(node, cell)));
            let pending = self.pending.iter().rev().find(|&&(changed, _)| changed == selection);
            pieces.extend(pending.map(|&(_, next)| (format!("→{}", theme::brief(next)), theme.warning())));
            let unit = view.netlist().signals[signal].unit().filter(|_| line.width > 28);
            pieces.extend(unit.map(|unit| (format!(" {unit}"), theme.faint())));
        }
        let width: usize = pieces.iter().map(|(text, _)| theme::width(text)).sum();
        let x = line.right() - width.min(usize::from(line.width) * 2 / 3) as u16;
        put(buffer, line.x, line.y, x.saturating_sub(1), name, Style::new());
        pieces.iter().fold(x, |x, (text, style)| put(buffer, x, line.y, line.right(), text, *style));
    }

    fn draw_grid_line(&self, view: &View, row: TreeRow, number: usize, line: Rect, buffer: &mut Buffer) -> Option<()> {
        let grid = Grid::of(view.netlist(), &self.tree, row.item)?;
        let line = Rect { y: line.y, height: 1, ..self.room(row.depth) };
        let Some(board) = self.boards.get(&row.item) else {
            let preview = self.preview(grid, row.depth);
            preview.draw_line(view, number * preview.step().0, line, buffer);
            return Some(());
        };
        let places = (number * board.per_line..grid.shape.cells()).take(board.per_line);
        let is_current = self.row().is_some_and(|current| current.item == row.item && current.line.is_some());
        for (place, x) in places.zip((line.x..line.right()).step_by(board.pitch)) {
            let slot = Rect { x, width: board.pitch as u16, ..line }.intersection(line);
            grid.draw_cell(view, place, is_current && place == self.tree.place(grid.axis), slot, buffer);
        }
        Some(())
    }

    pub(super) fn draw_search(&mut self, view: &View, buffer: &mut Buffer) {
        let area = self.area;
        let ListMode::Search(SignalSearch { found, list, .. }) = &mut self.mode else { return };
        let lines = list.lay_out(found.len(), Rect { y: area.y + 1, height: area.height - 1, ..area });
        let ListMode::Search(SignalSearch { query, found, list, .. }) = &self.mode else { return };
        put(buffer, area.x, area.y, area.right(), &format!("/{query}▏"), view.theme.accent());
        if found.is_empty() && area.height > 1 {
            put(buffer, area.x, area.y + 1, area.right(), "no such signal or rule", view.theme.faint());
        }
        let violations = view.runtime.violations();
        for (place, line) in lines {
            let path = found[place].path(view.netlist());
            match found[place] {
                Found::Signal(signal) => {
                    self.draw_entry(view, &path, Some(self.tree.selection(view.netlist(), signal)), line, buffer);
                }
                Found::Rule(rule) => {
                    let (mark, style) = view.theme.verdict(violations.iter().any(|broken| broken.rule == rule));
                    put(buffer, line.x, line.y, line.right(), &format!("{mark} {path}"), style);
                }
            }
        }
        list.highlight(buffer, view.theme, view.focused, area.width);
    }
}

/// Its type, and what its author says of it.
fn describe(netlist: &Netlist, item: TreeItem) -> String {
    let (ty, about) = match item {
        TreeItem::Signal(signal) => {
            (netlist.nodes[netlist.signals[signal].node].ty.to_string(), netlist.signals[signal].about())
        }
        TreeItem::Block(block) => (netlist.type_name(block), netlist.blocks[block].decl.about.as_deref()),
    };
    let shape = item.axis(netlist).map(|axis| format!(" [{}]", netlist.spaces.shape(axis)));
    let about = about.and_then(|about| about.lines().next()).map(|about| format!(": {about}"));
    format!("{ty}{}{}", shape.unwrap_or_default(), about.unwrap_or_default())
}
