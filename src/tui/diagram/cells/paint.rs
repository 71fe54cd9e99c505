//! Paints the cells that are in sight.

use ratatui::style::{Modifier, Style};

use super::GridView;
use super::fields::Field;
use super::plan::{Plan, direction};
use super::wires::{Flow, Wires};
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::live::{Live, Reading};
use crate::tui::diagram::page::Area;
use crate::tui::diagram::paint::{Canvas, Pen};

/// Marks a `DELAY` in a cell.
pub const DELAY: char = '◷';

struct Cell<'a> {
    live: &'a Live<'a>,
    view: &'a GridView,
    plan: &'a Plan,
    place: usize,
}

pub fn cells(canvas: &mut Canvas, live: &Live, view: &mut GridView, plan: &Plan) {
    let read_by_cursor = view.links.read_by(live, live.cursors.get(view.axis));
    let mut wires = Wires::default();
    for place in plan.places_in(&canvas.visible()) {
        let (area, mut far, mut news_row) = (plan.area(place), Vec::new(), plan.lines + 1);
        let links = view.links.read_by(live, place);
        for link in links.iter() {
            let lane = plan.lanes.iter().position(|lane| lane.0 == link.signal);
            let Some((direction, lane)) = direction(view.shape, place, link.from).zip(lane) else {
                far.push(link.from);
                continue;
            };
            let flow = Flow::of(live, link);
            wires.add(plan, &area, direction, lane, flow);
            // With no row between cells, an arrow from below needs the lower edge.
            if flow.heeded && direction == (0, 1) && plan.gap.1 == 0 {
                news_row = 0;
            }
        }
        let (cell, canvas) = (Cell { live, view, plan, place }, &mut canvas.at(area.xs.start, area.ys.start));
        cell.body(canvas, read_by_cursor.iter().any(|link| link.from == place));
        // Beside wires on all four sides, a list on every cell would be clutter.
        if far.len() == links.len() || !view.shape.two_d {
            cell.far_sources(canvas, far);
        }
        cell.news(&mut canvas.at(1, news_row));
    }
    wires.paint(canvas, live, plan);
}

impl Cell<'_> {
    fn is_selected(&self) -> bool {
        self.place == self.live.cursors.get(self.view.axis)
    }

    fn read(&self, field: &Field) -> Reading {
        self.live.read_at(field.node, self.view.axis, self.place)
    }

    /// `is_read` marks a cell that the selected one reads.
    fn body(&self, canvas: &mut Canvas, is_read: bool) {
        let (Cell { view, plan, live, .. }, theme) = (self, self.live.theme());
        let (edge, title) = match self.is_selected() {
            true => (theme.accent(), theme.accent().patch(theme.selected(live.view.focused))),
            false => (theme.faint(), if is_read { theme.accent() } else { theme.faint() }),
        };
        canvas.frame(&Area { xs: 0..plan.cell_width, ys: 0..plan.lines + 2 }, Pen::light(edge));
        canvas.text(1, 0, &view.shape.subscript(self.place).replace(' ', ""), title);
        for (line, field) in view.fields.iter().enumerate().take(plan.lines as usize) {
            let style = if self.is_selected() && line == view.field { theme.accent() } else { theme.faint() };
            self.field(&mut canvas.at(1, 1 + line as i32), field, 1, style);
        }
    }

    /// An edge tells of a field that has no line, when something happens to it or it is selected.
    fn news(&self, canvas: &mut Canvas) {
        let (view, lines) = (self.view, self.plan.lines as usize);
        let is_news = |now: Reading| now.forced || (now.changed && now.value.is_true());
        let chosen = view.fields.get(view.field).filter(|_| self.is_selected() && view.field >= lines);
        if let Some(field) = chosen.or_else(|| view.fields.iter().skip(lines).find(|field| is_news(self.read(field)))) {
            canvas.text(0, 0, &" ".repeat(self.plan.cell_width as usize - 2), Style::new());
            self.field(canvas, field, i32::from(field.is_delayed || self.read(field).forced), Style::new());
        }
    }

    /// A mark, then from column `x` the name, and the value on the right.
    fn field(&self, canvas: &mut Canvas, field: &Field, x: i32, mut name_style: Style) {
        let (theme, reading, columns) = (self.live.theme(), self.read(field), self.plan.cell_width - 2);
        if field.is_delayed {
            canvas.glyph(0, 0, DELAY, theme.delayed());
            name_style = theme.delayed().patch(name_style).remove_modifier(Modifier::DIM);
        }
        if reading.forced {
            canvas.glyph(0, 0, 'F', theme.forced());
        }
        let (text, style) = match field.is_grid {
            true => ("grid".into(), theme.faint()),
            false => reading.in_brief(theme, (columns - x - width(&field.name) - 1).max(3)),
        };
        canvas.text(x, 0, &brief::line(&field.name, columns - x - width(&text)), name_style);
        canvas.text(columns - width(&text), 0, &text, style);
    }

    /// Names, on the lower edge, the cells that it reads and is not next to.
    fn far_sources(&self, canvas: &mut Canvas, mut sources: Vec<usize>) {
        sources.sort_unstable();
        sources.dedup();
        let names = sources.iter().map(|&source| self.view.shape.subscript(source).replace([' ', '[', ']'], ""));
        if let Some(names) = names.reduce(|all, next| format!("{all} {next}")) {
            let text = brief::line(&format!("◂{names}"), self.plan.cell_width - 2);
            canvas.text(1, self.plan.lines + 1, &text, self.live.theme().faint());
        }
    }
}
