//! The Signals pane: the tree of every signal, with boards, pictures and search.

mod draw;
mod grid;
mod picture;
mod search;
mod tree;

use crossterm::event::{KeyCode, KeyEvent, MouseEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

use super::action::{Action, Verb};
use super::keys;
use super::list::{self, List};
use super::pane::{Hint, Pane, View, hints};
use super::selection::Selection;
use crate::netlist::Netlist;
use crate::value::Value;
use grid::{Board, Grid};
use picture::Picture;
use search::{Found, SignalSearch};
use tree::{Tree, TreeItem, TreeRow};

#[derive(Default)]
pub struct SignalsPane {
    /// What has been set or forced for the next scan.
    pub pending: Vec<(Selection, Value)>,
    tree: Tree,
    rows: Vec<TreeRow>,
    list: List,
    /// The open grids that fit as boards; the others are pictures.
    boards: FxHashMap<TreeItem, Board>,
    /// The width that `rows` and `boards` were worked out for.
    laid_out_for: u16,
    mode: ListMode,
    area: Rect,
}

pub struct Bookmark {
    open: FxHashSet<String>,
    cursor: usize,
}

#[derive(Default)]
enum ListMode {
    #[default]
    Tree,
    Search(SignalSearch),
    Picture(Picture),
}

impl SignalsPane {
    pub fn new(netlist: &Netlist) -> SignalsPane {
        SignalsPane { tree: Tree::new(netlist), ..SignalsPane::default() }
    }

    /// The paths of what is open, which outlast a reload.
    pub fn bookmark(&self, netlist: &Netlist) -> Bookmark {
        Bookmark { open: self.tree.open.iter().map(|item| item.path(netlist)).collect(), cursor: self.list.cursor }
    }

    pub fn restored(netlist: &Netlist, bookmark: &Bookmark) -> SignalsPane {
        let mut pane = SignalsPane::default();
        let items = netlist.blocks.ids().map(TreeItem::Block).chain(netlist.signals.ids().map(TreeItem::Signal));
        pane.tree.open =
            items.filter(|item| item.can_open(netlist) && bookmark.open.contains(&item.path(netlist))).collect();
        pane.list.cursor = bookmark.cursor;
        pane
    }

    pub fn start_search(&mut self, netlist: &Netlist) {
        self.mode = ListMode::Search(SignalSearch::new(netlist));
    }

    fn row(&self) -> Option<TreeRow> {
        self.rows.get(self.list.cursor).copied()
    }

    fn select(&mut self, item: TreeItem) {
        self.list.cursor = self.rows.iter().position(|row| row.item == item).unwrap_or(self.list.cursor);
    }

    fn set_open(&mut self, view: &View, item: TreeItem, open: bool) {
        _ = if open { self.tree.open.insert(item) } else { self.tree.open.remove(&item) };
        self.rebuild(view);
        self.select(item);
    }

    /// On a board's line, chooses the cell there in that column, or in the one chosen before.
    fn choose_on_line(&mut self, view: &View, column: Option<usize>) -> Option<()> {
        let row = self.row()?;
        let (board, grid) = (self.boards.get(&row.item)?, Grid::of(view.netlist(), &self.tree, row.item)?);
        let column = column.unwrap_or(self.tree.place(grid.axis) % board.per_line).min(board.per_line - 1);
        self.tree.choose(grid.axis, (row.line? * board.per_line + column).min(grid.shape.cells() - 1));
        Some(())
    }

    fn enter(&mut self, view: &View, row: TreeRow) -> Option<Action> {
        let netlist = view.netlist();
        match Grid::of(netlist, &self.tree, row.item) {
            Some(grid) if self.tree.open.contains(&row.item) && !self.boards.contains_key(&row.item) => {
                self.mode = ListMode::Picture(Picture::new(grid, self.area));
            }
            _ if row.line.is_none() && row.item.can_open(netlist) => {
                self.set_open(view, row.item, !self.tree.open.contains(&row.item));
            }
            _ => {
                let selection = self.selected(view)?;
                let is_input = netlist.input_of(selection.signal).is_some();
                return Some(if is_input { Action::Apply(Verb::Toggle) } else { Action::Reveal(selection) });
            }
        }
        None
    }

    fn tree_key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>> {
        let (netlist, row) = (view.netlist(), self.row()?);
        let is_open = self.tree.open.contains(&row.item);
        let board = self.boards.get(&row.item).zip(row.item.axis(netlist)).filter(|_| row.line.is_some());
        let column = board.map(|(board, axis)| self.tree.place(axis) % board.per_line);
        match (key.code, keys::direction(key), column) {
            (_, Some((0, by)), Some(column)) => _ = self.choose_on_line(view, Some(column.saturating_add_signed(by))),
            (_, Some((0, 1)), _) if !is_open && row.item.can_open(netlist) => self.set_open(view, row.item, true),
            (_, Some((0, 1)), _) => {}
            (_, Some((0, _)), _) if is_open => self.set_open(view, row.item, false),
            (_, Some((0, _)), _) => self.select(row.item.parent(netlist).unwrap_or(row.item)),
            (KeyCode::Enter, ..) => return Some(self.enter(view, row).into_iter().collect()),
            _ => {
                self.list.key(key).then_some(())?;
                self.choose_on_line(view, None);
            }
        }
        Some(Vec::new())
    }

    fn accept_found(&mut self, view: &View) -> Vec<Action> {
        if let ListMode::Search(search) = &self.mode
            && let Some(&Found::Rule(rule)) = search.found.get(search.list.cursor)
        {
            self.mode = ListMode::Tree;
            return vec![Action::RevealRule(rule)];
        }
        let found = self.selected(view);
        self.mode = ListMode::Tree;
        found.into_iter().for_each(|selection| self.reveal(view, selection));
        Vec::from_iter(found.map(Action::Reveal))
    }

    fn picture_key(&mut self, key: KeyEvent) -> Option<()> {
        let ListMode::Picture(picture) = &mut self.mode else { return None };
        let (grid, step) = (picture.grid, picture.step());
        match (key.code, keys::direction(key)) {
            (_, Some((down, right))) => {
                let ((rows, cols), place) = (grid.extent(), self.tree.place(grid.axis));
                let row = (place / cols).saturating_add_signed(down * step.0 as isize).min(rows - 1);
                let col = (place % cols).saturating_add_signed(right * step.1 as isize).min(cols - 1);
                self.tree.choose(grid.axis, (row * cols + col).min(grid.shape.cells() - 1));
            }
            (KeyCode::Char('['), _) => picture.zoom_by(1),
            (KeyCode::Char(']') | KeyCode::Enter, _) => picture.zoom_by(-1),
            (KeyCode::Esc | KeyCode::Backspace, _) => self.mode = ListMode::Tree,
            _ => return None,
        }
        Some(())
    }

    fn tree_mouse(&mut self, view: &View, event: MouseEvent) -> Option<Action> {
        let before = self.selected(view);
        let (again, row) = (self.list.mouse(event)?, self.row()?);
        let offset = usize::from(event.column.saturating_sub(self.area.x + draw::indent(row.depth)));
        let column = self.boards.get(&row.item).map(|board| offset.saturating_sub(1) / board.pitch);
        self.choose_on_line(view, column);
        let is_on_marker = row.line.is_none() && offset < 2 && row.item.can_open(view.netlist());
        if is_on_marker {
            self.set_open(view, row.item, !self.tree.open.contains(&row.item));
        }
        if again && !is_on_marker && before == self.selected(view) { self.enter(view, row) } else { None }
    }
}

impl Pane for SignalsPane {
    fn title(&self, view: &View) -> String {
        match (&self.mode, self.selected(view)) {
            (ListMode::Picture(_), Some(Selection { signal, cell })) => {
                let netlist = view.netlist();
                format!("{} = {}", netlist.cell_path(signal, cell), view.read(netlist.signals[signal].node, cell))
            }
            _ => "Signals".into(),
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        self.area = area;
        match &mut self.mode {
            ListMode::Tree => self.draw_tree(view, buffer),
            ListMode::Search(_) => self.draw_search(view, buffer),
            ListMode::Picture(picture) => picture.draw(view, self.tree.place(picture.grid.axis), area, buffer),
        }
    }

    fn key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>> {
        self.keep_current(view);
        match &mut self.mode {
            ListMode::Tree => return self.tree_key(view, key),
            ListMode::Search(_) if key.code == KeyCode::Enter => return Some(self.accept_found(view)),
            ListMode::Search(_) if key.code == KeyCode::Esc => self.mode = ListMode::Tree,
            ListMode::Search(search) => search.key(key),
            ListMode::Picture(_) => self.picture_key(key)?,
        }
        Some(Vec::new())
    }

    fn mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action> {
        match &mut self.mode {
            ListMode::Tree => return self.tree_mouse(view, event).into_iter().collect(),
            ListMode::Search(search) => {
                return search.list.mouse(event).map_or_else(Vec::new, |_| self.accept_found(view));
            }
            ListMode::Picture(picture) => {
                let wheel = list::wheel(event);
                let pointed = picture.place_at((event.column, event.row).into());
                if let Some(place) = pointed.filter(|_| list::is_click(event) || wheel == Some(-1)) {
                    self.tree.choose(picture.grid.axis, place);
                }
                wheel.into_iter().for_each(|step| picture.zoom_by(step as i32));
            }
        }
        Vec::new()
    }

    fn selected(&self, view: &View) -> Option<Selection> {
        let signal = match &self.mode {
            ListMode::Search(search) => match *search.found.get(search.list.cursor)? {
                Found::Signal(signal) => signal,
                Found::Rule(_) => return None,
            },
            _ => self.row()?.item.signal(view.netlist())?,
        };
        Some(self.tree.selection(view.netlist(), signal))
    }

    fn reveal(&mut self, view: &View, selection: Selection) {
        self.mode = ListMode::Tree;
        self.tree.open_to(view.netlist(), selection);
        self.rebuild(view);
        self.select(TreeItem::Signal(tree::listed(view.netlist(), selection.signal)));
    }

    fn hints(&self, _: &View) -> Vec<Hint> {
        hints(match self.mode {
            ListMode::Tree => &[("enter", "open"), ("/", "find"), ("t", "toggle"), ("a", "add wave")],
            ListMode::Search(_) => &[("enter", "show"), ("↑ ↓", "choose"), ("esc", "cancel")],
            ListMode::Picture(_) => &[("[ ]", "zoom"), ("esc", "back"), ("arrows", "move")],
        })
    }

    fn is_typing(&self) -> bool {
        matches!(self.mode, ListMode::Search(_))
    }
}
