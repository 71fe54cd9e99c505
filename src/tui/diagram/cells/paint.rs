//! Paints the cells that are in sight.

use std::cmp::Reverse;
use std::ops::Range;

use ratatui::style::{Color, Modifier, Style};

use super::GridView;
use super::activity::Activity;
use super::fields::Field;
use super::plan::CellsPlan;
use super::wires::{Flow, Wires};
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::canvas::{Area, Canvas, Pen};
use crate::tui::diagram::live::{Live, Reading};
use crate::tui::sketch::{Presence, Token};
use crate::value::{Shape, Type};

/// Marks a `DELAY` in a cell.
pub const DELAY: char = '◷';

pub struct Cell<'a> {
    pub live: &'a Live<'a>,
    pub view: &'a GridView,
    pub plan: &'a CellsPlan,
    pub place: usize,
}

pub fn cells(canvas: &mut Canvas, live: &Live, view: &mut GridView, plan: &CellsPlan) {
    let read_by_cursor = view.links.read_by(live, live.cursors.get(view.axis));
    let mut wires = Wires::default();
    for place in plan.places_in(&canvas.visible()) {
        if !view.is_drawn(live, place) {
            continue;
        }
        let (area, mut far, links) = (plan.area(place), Vec::new(), view.links.read_by(live, place));
        let (activity, causes) = view.organs.activity(live, place, &links);
        for link in links.iter().filter(|link| view.is_drawn(live, link.from)) {
            match plan.side(place, link.from) {
                Some(side) => {
                    let flow = Flow::of(live, link, causes.contains(&(link.signal, link.cell)));
                    wires.add(plan, [place, link.from], side, link.signal, flow);
                }
                None => far.push(link.from),
            }
        }
        let (cell, canvas) = (Cell { live, view, plan, place }, &mut canvas.at(area.xs.start, area.ys.start));
        if !plan.is_framed {
            cell.bare(canvas, activity);
            continue;
        }
        cell.frame(canvas, activity, read_by_cursor.iter().any(|link| link.from == place));
        // Beside wires on all four sides, a list on every cell would be clutter.
        if far.len() == links.len() || !view.shape.two_d {
            cell.far_sources(canvas, far);
        }
        cell.inside(canvas);
    }
    wires.paint(canvas, live, plan);
}

/// Above a label it is brief, to leave room for a wire in the middle.
pub fn title(shape: Shape, place: usize, is_labelled: bool) -> String {
    shape.subscript(place).replace(if is_labelled { &[' ', '[', ']'][..] } else { &[' '] }, "")
}

impl Cell<'_> {
    /// The field on each line. If not all have one, those that have most to tell do, in their own order.
    pub fn listed(&self) -> Vec<usize> {
        let (fields, lines) = (&self.view.fields, self.plan.lines as usize);
        if fields.len() <= lines || !self.plan.is_labelled {
            return (0..fields.len().min(lines)).collect();
        }
        let label = self.label().0;
        let interest = |&number: &usize| {
            let now = self.read(&fields[number]);
            let adds_to_label = !fields[number].is_grid && now.value.to_string() != label;
            (self.is_chosen(number), adds_to_label, self.is_news(number), now.is_on(), now.value.is_true())
        };
        let mut listed: Vec<usize> = (0..fields.len()).collect();
        listed.sort_by_key(|number| Reverse(interest(number)));
        listed.truncate(lines);
        listed.sort_unstable();
        listed
    }

    fn is_selected(&self) -> bool {
        self.live.has_cursor && self.place == self.live.cursors.get(self.view.axis)
    }

    /// The first field is selected until another is, which is no reason to show it.
    fn is_chosen(&self, field: usize) -> bool {
        self.is_selected() && field == self.view.field && field > 0
    }

    fn is_news(&self, field: usize) -> bool {
        let now = self.read(&self.view.fields[field]);
        now.forced || (now.changed && now.value.is_true())
    }

    fn read(&self, field: &Field) -> Reading {
        self.live.read_at(field.node, self.view.axis, self.place)
    }

    fn token(&self) -> Option<&Token> {
        self.view.sketch.as_ref().map(|sketch| &sketch.tokens[self.place])
    }

    /// What the board shows, or if that is nothing at all, the first field.
    fn label(&self) -> (String, Style) {
        let columns = self.plan.cell_width - 2 * i32::from(self.plan.is_framed);
        match (self.token(), self.view.fields.first()) {
            (Some(token), _)
                if token.presence != Presence::Shown || !token.label.is_empty() || token.style.bg.is_some() =>
            {
                (brief::line(&token.label, columns), token.style)
            }
            (_, Some(field)) if !field.is_grid => self.read(field).in_brief(self.live.theme(), columns),
            _ => ("·".into(), self.live.theme().faint()),
        }
    }

    fn paint_label(&self, canvas: &mut Canvas, columns: i32) {
        let (text, style) = self.label();
        canvas.text(0, 0, &" ".repeat(columns as usize), Style { bg: style.bg, ..Style::new() });
        canvas.text((columns - width(&text)) / 2, 0, &text, style);
    }

    fn bare(&self, canvas: &mut Canvas, activity: Activity) {
        let (theme, columns) = (self.live.theme(), self.plan.cell_width);
        self.paint_label(canvas, columns);
        if self.token().is_some_and(|token| token.presence != Presence::Shown) {
            canvas.glyph(columns / 2, 0, '·', theme.faint());
        }
        if activity >= Activity::Changes {
            canvas.patch(0..columns, 0, Style::new().add_modifier(Modifier::BOLD | Modifier::UNDERLINED));
        }
        match self.is_selected() {
            true if width(&self.label().0) + 2 <= columns => {
                canvas.glyph(0, 0, '[', theme.accent());
                canvas.glyph(columns - 1, 0, ']', theme.accent());
            }
            true => canvas.patch(0..columns, 0, theme.accent().bg(Color::Reset).patch(theme.selected(true))),
            false => {}
        }
    }

    /// `is_read` marks a cell that the selected one reads.
    fn frame(&self, canvas: &mut Canvas, activity: Activity, is_read: bool) {
        let (Cell { view, plan, live, .. }, theme) = (self, self.live.theme());
        let (edge, name) = match activity {
            _ if self.is_selected() => (theme.accent(), theme.accent().patch(theme.selected(live.view.focused))),
            Activity::Changes | Activity::Reacts => (theme.warning(), theme.warning().add_modifier(Modifier::BOLD)),
            _ => (theme.outline(), if is_read && live.has_cursor { theme.accent() } else { theme.outline() }),
        };
        let dashed = self.token().is_some_and(|token| token.presence != Presence::Shown);
        canvas.frame(&Area { xs: 0..plan.cell_width, ys: 0..plan.cell_height() }, Pen { dashed, ..Pen::light(edge) });
        let title = title(view.shape, self.place, plan.is_labelled);
        // Staggered cells have their wires near the corners.
        let x = if plan.places.is_some() { (plan.cell_width - width(&title) + 1) / 2 } else { 1 };
        canvas.text(x, 0, &title, name);
    }

    /// The label and the fields. The lower edge tells of one that has no line, if it is selected or has news.
    fn inside(&self, canvas: &mut Canvas) {
        let (Cell { view, plan, .. }, theme, listed) = (self, self.live.theme(), self.listed());
        if plan.is_labelled {
            self.paint_label(&mut canvas.at(1, 1), plan.cell_width - 2);
        }
        for (line, &number) in listed.iter().enumerate() {
            let style = if self.is_selected() && number == view.field { theme.accent() } else { Style::new() };
            let has_marks = !plan.is_labelled || view.fields.len() <= plan.lines as usize;
            let xs = self.marks(&view.fields[number]).max(has_marks.into())..plan.cell_width - 2;
            self.field(&mut canvas.at(1, plan.first_line() + line as i32), &view.fields[number], xs, style);
        }
        let rest = (usize::from(plan.is_labelled)..view.fields.len()).filter(|number| !listed.contains(number));
        let chosen = rest.clone().find(|&number| self.is_chosen(number));
        if let Some(number) = chosen.or_else(|| rest.into_iter().find(|&number| self.is_news(number))) {
            // It may run on into the gaps on each side.
            let field = &view.fields[number];
            let wanted = self.marks(field) + width(&field.name) + 1 + width(&self.value(field, i32::MAX).0);
            let columns = wanted.clamp(plan.cell_width - 2, plan.cell_width.max(plan.pitch().0 - 1));
            let canvas = &mut canvas.at((plan.cell_width - columns) / 2, plan.cell_height() - 1);
            canvas.text(0, 0, &" ".repeat(columns as usize), Style::new());
            self.field(canvas, field, self.marks(field)..columns, Style::new());
        }
    }

    /// The columns that a field's mark takes.
    fn marks(&self, field: &Field) -> i32 {
        i32::from(field.is_delayed || self.read(field).forced)
    }

    fn value(&self, field: &Field, columns: i32) -> (String, Style) {
        let theme = self.live.theme();
        if field.is_grid { ("grid".into(), theme.faint()) } else { self.read(field).in_brief(theme, columns) }
    }

    /// A mark, and within `xs` the name and on the right the value. If only one of those fits, it is the more telling.
    fn field(&self, canvas: &mut Canvas, field: &Field, xs: Range<i32>, mut name_style: Style) {
        let (theme, reading, room) = (self.live.theme(), self.read(field), xs.end - xs.start);
        if field.is_delayed {
            canvas.glyph(0, 0, DELAY, theme.delayed());
            name_style = theme.delayed().patch(name_style);
        } else if !reading.value.is_true() && !reading.changed {
            name_style = theme.outline().patch(name_style);
        }
        if reading.forced {
            canvas.glyph(0, 0, 'F', theme.forced());
        }
        let is_word = matches!(reading.value.ty(), Type::Enum(_));
        let (text, style) = self.value(field, if is_word { room } else { (room - width(&field.name) - 1).max(3) });
        let name_room = room - width(&text) - 1;
        if reading.is_bool() && name_room < width(&field.name) {
            let style = if reading.is_on() { style } else { name_style };
            canvas.text(xs.start, 0, &brief::line(&field.name, room), style);
            return;
        }
        if !is_word || name_room >= width(&field.name) {
            canvas.text(xs.start, 0, &brief::line(&field.name, name_room), name_style);
        }
        canvas.text(xs.end - width(&text), 0, &text, style);
    }

    /// Names, on the lower edge, the cells that it reads and is not next to.
    fn far_sources(&self, canvas: &mut Canvas, mut sources: Vec<usize>) {
        sources.sort_unstable();
        sources.dedup();
        let names = sources.iter().map(|&source| title(self.view.shape, source, true));
        if let Some(names) = names.reduce(|all, next| format!("{all} {next}")) {
            let text = brief::line(&format!("◂{names}"), self.plan.cell_width - 2);
            canvas.text(1, self.plan.cell_height() - 1, &text, self.live.theme().outline());
        }
    }
}
