//! Draws a board: cells that are placed or in a lattice, the walls between them, or two cells to a character.

use std::ops::Range;

use ratatui::style::{Color, Style};

use super::canvas::Hit;
use super::dots::{Inside, in_dots};
use super::draw::PanelPainter;
use super::font::Lettering;
use super::ink::{drawable, on_face, painted, terminal_color};
use super::scene::ruler_room;
use super::scroll::Scroll;
use crate::panel::{ACROSS, Area, Board, DOWN, Figure, Lattice, Paint, WidgetId};
use crate::tui::theme;

/// By the walls that meet there: 1 up, 2 down, 4 left, 8 right.
const JUNCTIONS: [char; 16] = [' ', '╵', '╷', '│', '╴', '╯', '╮', '┤', '╶', '╰', '╭', '├', '─', '┴', '┬', '┼'];

/// A board in this frame.
#[derive(Clone, Copy)]
struct Placed<'a> {
    id: WidgetId,
    board: &'a Board,
    origin: [i32; 2],
    cursor: Option<usize>,
    style: Style,
}

/// Large letters keep a dot away from the edge, if they can.
fn margin(text: &Lettering, room: Area) -> [i32; 2] {
    [ACROSS, DOWN].map(|along| i32::from(room.size[along] >= text.size[along] + 2))
}

impl PanelPainter<'_> {
    pub fn board(&mut self, id: WidgetId, board: &Board, area: Area, style: Style) {
        let (scene, look) = (self.scene, &self.scene.look);
        let cursor = scene.operator.cursor(look, id);
        let (extent, target) = (board.extent(look), cursor.map(|cell| board.area(look, cell)));
        let rulers = ruler_room(board);
        let area = Area { size: [ACROSS, DOWN].map(|along| area.size[along] - rulers[along]), ..area.moved(rulers) };
        let window = Scroll::window_in(area, extent);
        let scroll = self.scrolls.entry(id).or_default();
        scroll.resize(window, extent);
        scroll.follow(target);
        let scroll = *scroll;
        let placed = Placed { id, board, origin: scroll.origin(), cursor, style };
        if board.rulers {
            self.rulers(placed, window);
        }
        let outer_clip = self.canvas.clip;
        self.canvas.clip = window.within(outer_clip);
        if look.holds(board.dense, 0) {
            self.dense(placed, extent);
        } else if board.at.is_some() {
            let mut cells = look.visible_cells(&board.cells);
            cells.sort_by_cached_key(|&cell| board.layer.map(|layer| look.value(layer, cell).as_integer()));
            cells.into_iter().for_each(|cell| self.cell(placed, cell, board.area(look, cell)));
        } else {
            self.lattice(placed, board.lattice(look));
        }
        self.canvas.clip = outer_clip;
        if scene.focus == Some(id) {
            self.focus_area = target.map(|target| target.moved(placed.origin).within(area));
        }
        self.canvas.scroll_marks(window, extent, scroll.offset, style.patch(scene.view.theme.faint()));
    }

    /// Numbers the columns and rows from 1, outside the window.
    fn rulers(&mut self, placed: Placed, window: Area) {
        let (lattice, room) = (placed.board.lattice(&self.scene.look), ruler_room(placed.board));
        for along in [ACROSS, DOWN] {
            for place in self.in_sight(placed.origin, lattice, along).filter(|&place| place >= 0) {
                let (cell, number) = (lattice.area([place; 2]).moved(placed.origin), (place + 1).to_string());
                let at = match along {
                    ACROSS => [cell.at[ACROSS] + (cell.size[ACROSS] - number.len() as i32) / 2, window.at[DOWN] - 1],
                    _ => [window.at[ACROSS] - room[ACROSS], cell.at[DOWN] + cell.size[DOWN] / 2],
                };
                if (window.at[along]..window.end(along)).contains(&at[along]) {
                    self.canvas.text(at, window.end(ACROSS), &number, placed.style);
                }
            }
        }
    }

    /// The columns or rows that are in sight, and one before them, which may be off the board.
    fn in_sight(&self, origin: [i32; 2], lattice: Lattice, along: usize) -> Range<i32> {
        let place = |on_screen: i32| (on_screen - origin[along]) / lattice.pitch(along);
        let clip = self.canvas.clip;
        (place(clip.at[along]) - 1).max(-1)..(place(clip.end(along)) + 1).min(lattice.count[along])
    }

    fn lattice(&mut self, placed: Placed, lattice: Lattice) {
        let (board, look) = (placed.board, &self.scene.look);
        for row in self.in_sight(placed.origin, lattice, DOWN) {
            for col in self.in_sight(placed.origin, lattice, ACROSS) {
                let cell = board.cell([col, row]).filter(|&cell| look.allows(board.cells.visible, cell));
                if let Some(cell) = cell {
                    self.cell(placed, cell, lattice.area([col, row]));
                }
                if board.walls.is_some() {
                    self.walls(placed, lattice, [col, row], cell);
                }
            }
        }
    }

    fn cell(&mut self, placed: Placed, cell: usize, area: Area) {
        let (board, scene, look, area) = (placed.board, self.scene, &self.scene.look, area.moved(placed.origin));
        let cursor = board.cursor.as_ref().filter(|_| placed.cursor == Some(cell));
        let paint = look.paint(&board.cells.style, cell);
        let paint = cursor.iter().fold(paint, |paint, cursor| look.paint_over(paint, &cursor.style, cell));
        let paint = drawable(scene.view.theme, paint);
        let (style, is_shaped) = (painted(scene.view.theme, placed.style, &paint), paint.shape != Figure::None);
        if !is_shaped || paint.background.is_some() {
            self.canvas.fill(area, paint.fill.as_deref(), style);
        }
        self.canvas.hit(area, Hit::Cell(placed.id, cell));
        let inside = match is_shaped {
            true => self.canvas.shape(area, &paint),
            false => Inside::all_of(self.canvas.frame(area, paint.frame.unwrap_or_default(), style)),
        };
        let (inner, style, text) = (inside.characters, on_face(style, &paint), look.text(&board.cells.text, cell));
        let top = inside.first_line(text.lines().count().max(1) as i32, board.align[DOWN]);
        let fits = |large: &Lettering| [ACROSS, DOWN].iter().all(|&along| large.size[along] <= inside.dots.size[along]);
        if let Some(large) = (1..=paint.scale).rev().find_map(|scale| Lettering::new(&text, scale).filter(fits)) {
            self.canvas.lettering(&large, inside.dots.inset(margin(&large, inside.dots)), board.align, style);
        } else {
            for (y, line) in (top..inner.end(DOWN)).zip(text.lines()) {
                let line = theme::fit(line, inner.size[ACROSS] as usize);
                let x = inner.at[ACROSS] + board.align[ACROSS].lead(inner.size[ACROSS] - theme::width(&line) as i32);
                self.canvas.text([x, y], inner.end(ACROSS), &line, style);
            }
        }
        // Marks would cut into a shape, so they are left out if the cursor shows in another way.
        let shows = |own: Paint| own.rim.or(own.background).is_some();
        if let Some(cursor) = cursor.filter(|cursor| !is_shaped || !shows(look.paint(&cursor.style, cell))) {
            let style = if scene.focus == Some(placed.id) { style.bold() } else { style.dim() };
            for (x, mark) in [area.at[ACROSS], area.end(ACROSS) - 1].into_iter().zip(cursor.marks.unwrap_or(['[', ']']))
            {
                self.canvas.text([x, top], x + 1, mark.encode_utf8(&mut [0; 4]), style);
            }
        }
    }

    /// The gaps to the right of a place and below it, and the corner between them.
    fn walls(&mut self, placed: Placed, lattice: Lattice, [col, row]: [i32; 2], cell: Option<usize>) {
        let (board, look) = (placed.board, &self.scene.look);
        let wall = |place, along| board.has_wall(look, place, along);
        let [up, down, left, right] = [
            wall([col, row], ACROSS),
            wall([col, row + 1], ACROSS),
            wall([col, row], DOWN),
            wall([col + 1, row], DOWN),
        ];
        let junction =
            JUNCTIONS[usize::from(up) + 2 * usize::from(down) + 4 * usize::from(left) + 8 * usize::from(right)];
        let area = lattice.area([col, row]).moved(placed.origin);
        let ([x, y], [width, height]) = ([area.end(ACROSS), area.end(DOWN)], lattice.gap);
        let gaps = [
            (Area { at: [x, area.at[DOWN]], size: [width, area.size[DOWN]] }, up.then_some('│')),
            (Area { at: [area.at[ACROSS], y], size: [area.size[ACROSS], height] }, left.then_some('─')),
            (Area { at: [x, y], size: [width, height] }, (junction != ' ').then_some(junction)),
        ];
        let solid = look.paint(&board.wall_style, 0).color.filter(|_| self.scene.view.theme.colored);
        for (gap, glyph) in gaps {
            if let (Some(glyph), None) = (glyph, solid) {
                self.canvas.fill(gap, Some(glyph.encode_utf8(&mut [0; 4])), placed.style);
            } else if let Some(cell) = cell {
                let paint = look.paint(&board.cells.style, cell);
                self.canvas.fill(gap, paint.fill.as_deref(), painted(self.scene.view.theme, placed.style, &paint));
                self.canvas.hit(gap, Hit::Cell(placed.id, cell));
            }
        }
        // A solid wall is one dot thick, at the far side of its gap.
        let Some(color) = solid.map(terminal_color) else { return };
        let dots = in_dots(Area { size: [ACROSS, DOWN].map(|along| lattice.pitch(along)), ..area });
        let [far_x, far_y] = [dots.end(ACROSS) - 1, dots.end(DOWN) - 1];
        let parts = [
            (up, Area { at: [far_x, dots.at[DOWN]], size: [1, dots.size[DOWN]] }),
            (left, Area { at: [dots.at[ACROSS], far_y], size: [dots.size[ACROSS], 1] }),
            (down || right, Area { at: [far_x, far_y], size: [1, 1] }),
        ];
        parts.into_iter().filter(|&(stands, _)| stands).for_each(|(_, part)| self.canvas.fill_dots(part, color));
    }

    fn dense(&mut self, placed: Placed, extent: [i32; 2]) {
        let seen = Area { at: placed.origin, size: extent }.within(self.canvas.clip);
        for y in seen.at[DOWN]..seen.end(DOWN) {
            for x in seen.at[ACROSS]..seen.end(ACROSS) {
                let [col, row] = [x - placed.origin[ACROSS], 2 * (y - placed.origin[DOWN])];
                let cells = [row, row + 1].map(|row| placed.board.cell([col, row]));
                let (glyph, style) = self.two_cells(placed, cells);
                self.canvas.glyph([x, y], glyph, style);
                // The mouse cannot tell the halves apart, so it takes the cursor's, or else the upper.
                if let Some(cell) = cells[1].filter(|_| cells[1] == placed.cursor).or(cells[0]) {
                    self.canvas.hit(Area { at: [x, y], size: [1, 1] }, Hit::Cell(placed.id, cell));
                }
            }
        }
    }

    fn two_cells(&self, placed: Placed, cells: [Option<usize>; 2]) -> (char, Style) {
        let (look, theme, shown) = (&self.scene.look, self.scene.view.theme, &placed.board.cells);
        let is_lit = |cell: usize| look.allows(shown.value, cell) && look.allows(shown.visible, cell);
        let halves = cells.map(|cell| {
            let cell = cell?;
            let (is_lit, style) = (is_lit(cell), painted(theme, placed.style, &look.paint(&shown.style, cell)));
            let is_cursor = theme.colored && placed.cursor == Some(cell);
            Some(match (is_lit, is_cursor) {
                (_, true) => (true, if is_lit { Color::LightYellow } else { Color::Magenta }),
                (true, _) => (true, style.fg.unwrap_or(Color::Reset)),
                (false, _) => (false, style.bg.unwrap_or(Color::Reset)),
            })
        });
        let [(upper_lit, upper), (lower_lit, lower)] =
            halves.map(|half| half.unwrap_or((false, placed.style.bg.unwrap_or(Color::Reset))));
        let pair = |fore, back| placed.style.fg(fore).bg(back);
        match (upper_lit, lower_lit) {
            _ if !theme.colored && placed.cursor.is_some() && cells.contains(&placed.cursor) => {
                (if placed.cursor.is_some_and(is_lit) { '#' } else { '+' }, placed.style.reversed())
            }
            (true, true) if upper == lower => ('█', placed.style.fg(upper)),
            (true, true) if lower == Color::Reset => ('▄', pair(lower, upper)),
            (true, _) => ('▀', pair(upper, lower)),
            (false, true) => ('▄', pair(lower, upper)),
            (false, false) => (' ', placed.style.bg(upper)),
        }
    }
}
