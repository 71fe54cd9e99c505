//! A panel's board apart from the rest of it: as a sketch for the cell view, and to click beside that.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::Canvas;
use super::draw::PanelPainter;
use super::ink::{drawable, painted, terminal_color};
use super::scene::Scene;
use super::{PanelPane, USUAL_ROOM};
use crate::netlist::AxisId;
use crate::panel::{Area, Board, Figure, Look, WidgetId};
use crate::tui::pane::View;
use crate::tui::sketch::{Presence, Sketch, Token};

/// A larger grid is not sketched, since every frame reads all its cells.
const MAX_CELLS: usize = 1024;
/// A lattice that hides more cells than this has a shape, and not just gaps.
const MAX_EMPTY: usize = 2;
/// The rooms that a board is tried in, from the largest. A panel sizes its board by the room that it has.
const ROOMS: [[i32; 2]; 5] = [USUAL_ROOM, [60, 16], [40, 16], [26, 16], [0, 0]];

/// A board alone, as it is in one of the [`ROOMS`].
#[derive(Clone, Copy)]
pub struct Excerpt {
    widget: WidgetId,
    room: [i32; 2],
    /// Columns and rows.
    pub size: (u16, u16),
}

impl PanelPane {
    pub fn sketch(&self, view: &View, grid: AxisId) -> Option<Sketch> {
        let cells = view.netlist().spaces.shape(grid).cells();
        let (_, board) = self.panel.board_of(view.netlist(), grid).filter(|_| cells <= MAX_CELLS)?;
        // With no room to spare, a board's text is at its plainest.
        let [usual, plain] = [USUAL_ROOM, [0, 0]].map(|room| self.operator.look_in(&self.panel, view.runtime, room));
        let places = board.at.map(|_| (0..cells).map(|cell| board.area(&usual, cell).at).collect());
        let hidden = (0..cells).filter(|&cell| !usual.allows(board.cells.visible, cell)).count();
        let token = |cell| match usual.allows(board.cells.visible, cell) {
            true => token(view, &plain, board, cell),
            false => {
                let presence =
                    if hidden <= MAX_EMPTY || board.at.is_some() { Presence::Empty } else { Presence::Absent };
                Token { presence, label: String::new(), style: Style::new() }
            }
        };
        Some(Sketch { places, tokens: (0..cells).map(token).collect() })
    }

    /// The ways to draw a grid's board alone, from the largest; none if it is hidden, or takes no clicks.
    pub fn excerpts(&self, view: &View, grid: AxisId) -> Vec<Excerpt> {
        let board = self.panel.board_of(view.netlist(), grid).filter(|(_, board)| !board.cells.click.is_empty());
        let Some((board, _)) = board else { return Vec::new() };
        let widget = self.panel.with_surround(board);
        let excerpt = |room| {
            let scene = Scene::new(view, self.operator.look_in(&self.panel, view.runtime, room), &self.operator);
            let width = scene.shown.contains(&board).then(|| scene.across(widget).wanted)?;
            let size = (width.try_into().ok()?, scene.down(widget, width).wanted.try_into().ok()?);
            Some(Excerpt { widget, room, size })
        };
        ROOMS.into_iter().filter_map(excerpt).collect()
    }

    /// In the middle of `area`. It takes clicks as the whole panel would.
    pub fn draw_excerpt(&mut self, view: &View, excerpt: Excerpt, area: Rect, buffer: &mut Buffer) {
        self.operator.refresh(&self.panel, view.runtime, excerpt.room);
        let clip = Area { at: [area.x.into(), area.y.into()], size: [area.width.into(), area.height.into()] };
        let size = [excerpt.size.0.into(), excerpt.size.1.into()];
        let at = [0, 1].map(|along| clip.at[along] + (clip.size[along] - size[along]) / 2);
        let scene = Scene::new(view, self.operator.look(&self.panel, view.runtime), &self.operator);
        let canvas = Canvas { buffer, clip, hits: Vec::new() };
        let mut painter = PanelPainter { scene: &scene, canvas, scrolls: &mut self.scrolls, focus_area: None };
        painter.widget(excerpt.widget, Area { at, size }, Style::new());
        (self.hits, self.drawn) = (painter.canvas.hits, None);
    }
}

fn token(view: &View, look: &Look, board: &Board, cell: usize) -> Token {
    let (paint, text) = (look.paint(&board.cells.style, cell), look.text(&board.cells.text, cell));
    let label = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let paint = drawable(view.theme, paint);
    let (style, face) = (painted(view.theme, Style::new(), &paint), paint.face.map(terminal_color));
    let (label, style) = match paint.shape {
        Figure::Disc if label.is_empty() => ("●", Style { fg: face, ..style }),
        Figure::None => (label, style),
        _ => (label, Style { bg: face.or(style.bg), ..style }),
    };
    Token { presence: Presence::Shown, label: label.into(), style }
}
