//! A panel in one frame: which widgets are shown, and how much room each needs.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::font::Lettering;
use super::ink::drawable;
use super::need::{Need, share};
use super::span::width_of;
use crate::panel::{ACROSS, Board, DOWN, Figure, FrameStyle, Group, Look, Operator, WidgetId, WidgetKind};
use crate::syntax::panel::Align;
use crate::tui::pane::View;
use crate::tui::theme;

/// Text is not wrapped narrower than this while anything else can give way.
const MIN_TEXT_WIDTH: i32 = 20;
/// A board up to this size is drawn whole, and the panel scrolls; a larger one scrolls by itself.
const WHOLE_BOARD: [i32; 2] = [100, 40];
const MIN_WINDOW: [i32; 2] = [12, 3];

/// The shortest, the usual and the longest track of a slider or bar.
pub const TRACK: [i32; 3] = [6, 20, 60];

pub struct Scene<'a> {
    pub view: &'a View<'a>,
    pub look: Look<'a>,
    pub operator: &'a Operator,
    pub focus: Option<WidgetId>,
    pub shown: Vec<WidgetId>,
    is_shown: FxHashSet<WidgetId>,
    label_widths: FxHashMap<WidgetId, i32>,
    /// Needs across, and needs down at a given width.
    known: RefCell<FxHashMap<(WidgetId, Option<i32>), Need>>,
}

/// What a board's numbers take at its left and its top.
pub fn ruler_room(board: &Board) -> [i32; 2] {
    if board.rulers { [board.cells.shape.rows.to_string().len() as i32 + 1, 1] } else { [0, 0] }
}

impl<'a> Scene<'a> {
    pub fn new(view: &'a View<'a>, look: Look<'a>, operator: &'a Operator) -> Scene<'a> {
        let (shown, focus) = (operator.shown_widgets(&look), operator.focus(&look));
        let is_shown = shown.iter().copied().collect();
        let mut scene = Scene {
            view,
            look,
            operator,
            focus,
            shown,
            is_shown,
            label_widths: FxHashMap::default(),
            known: RefCell::default(),
        };
        scene.label_widths = scene.shown.iter().flat_map(|&id| scene.lined_up_labels(id)).collect();
        scene
    }

    fn lined_up_labels(&self, column: WidgetId) -> Vec<(WidgetId, i32)> {
        let widgets = &self.look.panel.widgets;
        let WidgetKind::Group(group @ Group { along: DOWN, .. }) = &widgets[column].kind else { return Vec::new() };
        let items = self.items(group);
        let labels = items.iter().filter_map(|&item| widgets[item].kind.label());
        let widest = labels.map(|label| theme::width(&self.look.text(label, 0))).max().unwrap_or(0);
        items.into_iter().map(|item| (item, widest as i32)).collect()
    }

    pub fn label_width(&self, id: WidgetId) -> i32 {
        self.label_widths.get(&id).copied().unwrap_or(0)
    }

    /// Those that are shown, and take up room in it.
    pub fn items(&self, group: &Group) -> Vec<WidgetId> {
        let in_flow = |item: &WidgetId| self.is_shown.contains(item) && !self.look.panel.widgets[*item].floats;
        group.items.iter().copied().filter(in_flow).collect()
    }

    /// The room that a widget's frame takes on each side. Text keeps a column away from it.
    pub fn border(&self, id: WidgetId) -> [i32; 2] {
        let paint = self.look.paint(&self.look.panel.widgets[id].style, 0);
        if paint.frame.unwrap_or_default() == FrameStyle::None && paint.shape == Figure::None { [0, 0] } else { [2, 1] }
    }

    /// A text widget's large letters, if it has them.
    pub fn lettering(&self, id: WidgetId) -> Option<Lettering> {
        let widget = &self.look.panel.widgets[id];
        let WidgetKind::Text { text, .. } = &widget.kind else { return None };
        Lettering::new(&self.look.text(text, 0), drawable(self.view.theme, self.look.paint(&widget.style, 0)).scale)
    }

    pub fn across(&self, id: WidgetId) -> Need {
        self.need(id, None)
    }

    pub fn down(&self, id: WidgetId, width: i32) -> Need {
        self.need(id, Some(width))
    }

    fn need(&self, id: WidgetId, width: Option<i32>) -> Need {
        if let Some(&known) = self.known.borrow().get(&(id, width)) {
            return known;
        }
        let (widget, border) = (&self.look.panel.widgets[id], self.border(id));
        let along = if width.is_some() { DOWN } else { ACROSS };
        let mut need = match (widget.size[along], width) {
            (Some(size), _) => Need::exactly(self.look.length(size, 0)),
            (None, Some(width)) => self.inner_down(id, width - 2 * border[ACROSS]),
            (None, None) => {
                let title = widget.title.as_ref().map_or(0, |title| theme::width(&self.look.text(title, 0)) as i32 + 1);
                self.inner_across(id).combined(Need::between(0, title), i32::max)
            }
        };
        if widget.size[along].is_none() {
            let framed = need.combined(Need::exactly(2 * border[along]), |inner, frame| inner + frame);
            need = Need { grows: need.grows || widget.grows[along], ..framed };
        }
        self.known.borrow_mut().insert((id, width), need);
        need
    }

    fn inner_across(&self, id: WidgetId) -> Need {
        if let Some(large) = self.lettering(id) {
            return Need::exactly(large.room()[ACROSS]);
        }
        let widest_line = |room| self.lines(id, room).iter().map(|line| width_of(line)).max().unwrap_or(0);
        match &self.look.panel.widgets[id].kind {
            WidgetKind::Group(group) => {
                let needs = || self.items(group).into_iter().map(|item| self.across(item));
                let widest = Need::widest(needs());
                // A row can wrap, down to one item on a line.
                if group.along == DOWN {
                    widest
                } else {
                    Need { least: widest.least, ..Need::in_line(needs(), group.gap) }
                }
            }
            WidgetKind::Space => Need::default(),
            WidgetKind::Trend(_) => Need::between(24, 50),
            WidgetKind::Bar { control, vertical: true } => Need::exactly(self.column_width(control)),
            WidgetKind::Board(board) => self.board_need(board, ACROSS),
            WidgetKind::List(list) => {
                let texts =
                    self.look.visible_cells(&list.cells).into_iter().map(|cell| self.look.text(&list.cells.text, cell));
                let widest = texts.chain([self.look.text(&list.empty, 0)]).map(|text| theme::width(&text)).max();
                Need::between(MIN_TEXT_WIDTH, widest.unwrap_or(0) as i32 + 3)
            }
            WidgetKind::Slider(_) | WidgetKind::Bar { .. } => {
                Need::between(widest_line(Some(TRACK[0])), widest_line(None))
            }
            WidgetKind::Button { .. } | WidgetKind::Switch { .. } => Need::exactly(widest_line(None)),
            _ => Need::between(widest_line(Some(MIN_TEXT_WIDTH)), widest_line(None)),
        }
    }

    fn inner_down(&self, id: WidgetId, width: i32) -> Need {
        if let Some(large) = self.lettering(id) {
            return Need::exactly(large.room()[DOWN]);
        }
        match &self.look.panel.widgets[id].kind {
            WidgetKind::Group(group @ Group { along: DOWN, .. }) => Need::in_line(
                self.items(group).into_iter().map(|item| self.down(item, self.width_in(group, item, width))),
                group.gap,
            ),
            WidgetKind::Group(group) => Need::in_line(self.rows(group, width).iter().map(|row| self.row_down(row)), 0),
            WidgetKind::Space => Need::default(),
            WidgetKind::Trend(_) => Need::between(5, 10),
            WidgetKind::Bar { vertical: true, .. } => Need::between(5, 10),
            WidgetKind::Board(board) => self.board_need(board, DOWN),
            WidgetKind::List(list) => Need::between(3, self.look.visible_cells(&list.cells).len().max(1) as i32),
            _ => Need::exactly(self.lines(id, Some(width)).len() as i32),
        }
    }

    fn board_need(&self, board: &Board, along: usize) -> Need {
        let extent = board.extent(&self.look)[along] + ruler_room(board)[along];
        let is_whole = board.at.is_some() || (board.dense.is_none() && extent <= WHOLE_BOARD[along]);
        Need::between(if is_whole { extent } else { MIN_WINDOW[along] }, extent)
    }

    /// The width of an item of a column. In one that is aligned to the left, each has the whole unless it states its own.
    /// None is wider than the column, which would cut off its frame.
    pub fn width_in(&self, column: &Group, item: WidgetId, width: i32) -> i32 {
        let (need, widget) = (self.across(item), &self.look.panel.widgets[item]);
        let stretches = column.align == Align::Start && widget.size[ACROSS].is_none();
        Need { grows: need.grows || stretches, ..need }.within(width).min(width.max(1))
    }

    /// A row's items with their widths, in as many lines as it takes.
    pub fn rows(&self, row: &Group, width: i32) -> Vec<Vec<(WidgetId, i32)>> {
        let (mut lines, mut used) = (Vec::<Vec<WidgetId>>::new(), 0);
        for item in self.items(row) {
            let least = self.across(item).least;
            used += row.gap + least;
            match lines.last_mut().filter(|_| used <= width) {
                Some(line) => line.push(item),
                None => {
                    lines.push(vec![item]);
                    used = least;
                }
            }
        }
        let with_widths = |line: Vec<WidgetId>| {
            let needs: Vec<Need> = line.iter().map(|&item| self.across(item)).collect();
            let widths = share(&needs, width - row.gap * (line.len() as i32 - 1));
            line.into_iter().zip(widths).map(|(item, own)| (item, own.min(width.max(1)))).collect()
        };
        lines.into_iter().map(with_widths).collect()
    }

    pub fn row_down(&self, row: &[(WidgetId, i32)]) -> Need {
        Need::widest(row.iter().map(|&(item, width)| self.down(item, width)))
    }
}
