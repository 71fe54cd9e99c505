//! Places each widget in its room, and draws all but boards and trends.

use ratatui::style::Style;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Hit};
use super::dots::in_dots;
use super::ink::{drawable, on_face, painted};
use super::need::{Need, share};
use super::scene::Scene;
use super::scroll::Scroll;
use super::span::{Line, span, width_of, wrapped};
use crate::panel::{ACROSS, Area, Control, DOWN, Figure, FrameStyle, Group, List, Panel, WidgetId, WidgetKind};
use crate::syntax::panel::{Align, Key};
use crate::tui::theme;

const MAX_QUESTION_WIDTH: i32 = 44;

pub struct PanelPainter<'a> {
    pub scene: &'a Scene<'a>,
    pub canvas: Canvas<'a>,
    pub scrolls: &'a mut FxHashMap<WidgetId, Scroll>,
    /// Where the focused widget, or its cursor, was drawn.
    pub focus_area: Option<Area>,
}

impl Scene<'_> {
    /// The width of a vertical bar.
    pub fn column_width(&self, control: &Control) -> i32 {
        let ends = control.range.iter().flatten().map(|&end| control.show(end) + " ");
        let texts = ends.chain([self.look.text(&control.label, 0), control.show(self.look.value(control.value, 0))]);
        texts.map(|text| theme::width(&text) as i32).fold(8, i32::max)
    }
}

fn centred(size: [i32; 2], room: Area) -> Area {
    Area { at: [ACROSS, DOWN].map(|along| room.at[along] + Align::Middle.lead(room.size[along] - size[along])), size }
}

impl PanelPainter<'_> {
    pub fn floating_widgets(&mut self, room: Area) {
        let scene = self.scene;
        let widgets = &scene.look.panel.widgets;
        for &id in scene.shown.iter().filter(|&&id| widgets[id].floats && id != Panel::ROOT) {
            let width = scene.across(id).within(room.size[ACROSS]);
            let width = width.min(room.size[ACROSS]);
            let area = centred([width, scene.down(id, width).within(room.size[DOWN])], room);
            self.canvas.fill(area, None, Style::new());
            self.canvas.hit(area, Hit::Cover);
            self.widget(id, area, Style::new());
        }
    }

    /// What an action asks before it is done, over everything else.
    pub fn question(&mut self, room: Area) {
        let Some(text) = self.scene.operator.question() else { return };
        let accent = self.scene.view.theme.accent();
        let answer = |yes: bool, label: &str, key: Key| {
            let hit = Hit::Answer(yes);
            [span(format!("[ {label} ]"), Style::new(), hit), span(format!(" {key}"), accent, hit)]
        };
        let mut lines = wrapped(text, (room.size[ACROSS] - 6).min(MAX_QUESTION_WIDTH));
        let (yes, no) = (answer(true, "Yes", Key::YES), answer(false, "No", Key::Esc));
        lines.extend([Vec::new(), [&yes[..], &[span("    ", Style::new(), None)], &no].concat()]);
        let size = [lines.iter().map(|line| width_of(line)).max().unwrap_or(0) + 6, lines.len() as i32 + 4];
        let area = centred(size, room);
        self.canvas.hit(room, Hit::Answer(false));
        self.canvas.hit(area, Hit::Cover);
        self.canvas.fill(area, None, Style::new());
        self.canvas.frame(area, FrameStyle::Double, accent);
        self.write(lines, area.inset([3, 2]), Align::Middle, Style::new());
    }

    pub fn widget(&mut self, id: WidgetId, area: Area, inherited: Style) {
        let scene = self.scene;
        let widget = &scene.look.panel.widgets[id];
        let paint = drawable(scene.view.theme, scene.look.paint(&widget.style, 0));
        let style = painted(scene.view.theme, inherited, &paint);
        let outer_clip = self.canvas.clip;
        self.canvas.clip = area.within(outer_clip);
        if paint.background.is_some() || paint.fill.is_some() {
            self.canvas.fill(area, paint.fill.as_deref(), style);
        }
        if paint.shape == Figure::None {
            let rim = if paint.color.is_some() { style } else { style.patch(scene.view.theme.faint()) };
            self.canvas.frame(area, paint.frame.unwrap_or_default(), rim);
        } else {
            self.canvas.shape(area, &paint);
        }
        let style = on_face(style, &paint);
        if let Some(title) =
            widget.title.as_ref().map(|title| scene.look.text(title, 0)).filter(|title| !title.is_empty())
        {
            self.canvas.text(area.moved([1, 0]).at, area.end(ACROSS) - 1, &format!(" {title} "), style.bold());
        }
        if scene.focus == Some(id) {
            self.focus_area = Some(area);
        }
        let inner = area.inset(scene.border(id));
        self.canvas.clip = inner.within(outer_clip);
        match &widget.kind {
            WidgetKind::Group(group @ Group { along: DOWN, .. }) => self.column(group, inner, style),
            WidgetKind::Group(group) => self.row(group, inner, style),
            WidgetKind::Space => {}
            WidgetKind::Board(board) => self.board(id, board, inner, style),
            WidgetKind::Trend(trend) => self.trend(trend, inner, style),
            WidgetKind::List(list) => self.list(id, list, inner, style),
            WidgetKind::Bar { control, vertical: true } => self.vertical_bar(control, inner, style),
            WidgetKind::Text { align, .. } => match scene.lettering(id) {
                Some(large) => self.canvas.lettering(&large, in_dots(inner), [*align, Align::Start], style),
                None => self.lines(id, inner, *align, style),
            },
            _ => self.lines(id, inner, Align::Start, style),
        }
        self.canvas.clip = outer_clip;
    }

    fn column(&mut self, column: &Group, area: Area, style: Style) {
        let (scene, items) = (self.scene, self.scene.items(column));
        let widths: Vec<i32> = items.iter().map(|&item| scene.width_in(column, item, area.size[ACROSS])).collect();
        let needs: Vec<Need> = items.iter().zip(&widths).map(|(&item, &width)| scene.down(item, width)).collect();
        let heights = share(&needs, area.size[DOWN] - column.gap * (items.len() as i32 - 1));
        let mut y = area.at[DOWN];
        for ((item, width), height) in items.into_iter().zip(widths).zip(heights) {
            let x = area.at[ACROSS] + column.align.lead(area.size[ACROSS] - width);
            self.widget(item, Area { at: [x, y], size: [width, height] }, style);
            y += height + column.gap;
        }
    }

    fn row(&mut self, row: &Group, area: Area, style: Style) {
        let (scene, lines) = (self.scene, self.scene.rows(row, area.size[ACROSS]));
        let needs: Vec<Need> = lines.iter().map(|line| scene.row_down(line)).collect();
        let mut y = area.at[DOWN];
        for (line, height) in lines.into_iter().zip(share(&needs, area.size[DOWN])) {
            let used = line.iter().map(|(_, width)| width + row.gap).sum::<i32>() - row.gap;
            let mut x = area.at[ACROSS] + row.align.lead(area.size[ACROSS] - used);
            for (item, width) in line {
                let own_height = scene.look.panel.widgets[item].size[DOWN].map(|size| scene.look.length(size, 0));
                self.widget(item, Area { at: [x, y], size: [width, own_height.unwrap_or(height)] }, style);
                x += width + row.gap;
            }
            y += height;
        }
    }

    fn lines(&mut self, id: WidgetId, area: Area, align: Align, style: Style) {
        self.write(self.scene.lines(id, Some(area.size[ACROSS])), area, align, style);
    }

    fn write(&mut self, lines: Vec<Line>, area: Area, align: Align, style: Style) {
        for (y, line) in (area.at[DOWN]..).zip(lines) {
            let mut x = area.at[ACROSS] + align.lead(area.size[ACROSS] - width_of(&line));
            for span in line {
                let end = self.canvas.text([x, y], area.end(ACROSS), &span.text, style.patch(span.style));
                span.hit.into_iter().for_each(|hit| self.canvas.hit(Area { at: [x, y], size: [end - x, 1] }, hit));
                x = end;
            }
        }
    }

    fn list(&mut self, id: WidgetId, list: &List, area: Area, style: Style) {
        let (scene, look) = (self.scene, &self.scene.look);
        let cells = look.visible_cells(&list.cells);
        if cells.is_empty() {
            let faint = style.patch(scene.view.theme.faint());
            self.canvas.text(area.at, area.end(ACROSS), &look.text(&list.empty, 0), faint);
        }
        let cursor = scene.operator.cursor(look, id).filter(|_| scene.focus == Some(id));
        let marked = || cells.iter().position(|&cell| look.holds(list.marked, cell));
        let followed = cells.iter().position(|&cell| Some(cell) == cursor).or_else(marked);
        let area = Scroll::window_in(area, [0, cells.len() as i32]);
        let line = |place: usize| Area { at: [0, place as i32], size: [area.size[ACROSS], 1] };
        let scroll = self.scrolls.entry(id).or_default();
        scroll.resize(area, [area.size[ACROSS], cells.len() as i32]);
        scroll.follow(followed.map(line));
        let scroll = *scroll;
        let in_sight = cells.iter().enumerate().skip(scroll.offset[DOWN] as usize).take(area.size[DOWN] as usize);
        let is_tight = |(_, &cell): (usize, &usize)| {
            theme::width(&look.text(&list.cells.text, cell)) as i32 + 2 > area.size[ACROSS]
        };
        let gap = if in_sight.clone().any(is_tight) { "" } else { " " };
        for (place, &cell) in in_sight {
            let (row, is_marked) = (line(place).moved(scroll.origin()), look.holds(list.marked, cell));
            let own = painted(
                scene.view.theme,
                if is_marked { style.bold() } else { style },
                &look.paint(&list.cells.style, cell),
            );
            let own = if cursor == Some(cell) { scene.focusable(id, own) } else { own };
            let text = format!("{}{gap}{}", if is_marked { '▸' } else { ' ' }, look.text(&list.cells.text, cell));
            self.canvas.text(row.at, row.end(ACROSS), &theme::fit(&text, row.size[ACROSS] as usize), own);
            self.canvas.hit(row, Hit::Cell(id, cell));
        }
        self.canvas.scroll_marks(area, scroll.extent, scroll.offset, style.patch(scene.view.theme.faint()));
    }

    /// A label, a column that fills from the bottom, and the reading.
    fn vertical_bar(&mut self, control: &Control, area: Area, style: Style) {
        let (look, faint) = (&self.scene.look, style.patch(self.scene.view.theme.faint()));
        let value = look.value(control.value, 0);
        for (text, y) in [(look.text(&control.label, 0), area.at[DOWN]), (control.show(value), area.end(DOWN) - 1)] {
            let x = area.at[ACROSS] + Align::Middle.lead(area.size[ACROSS] - theme::width(&text) as i32);
            self.canvas.text([x, y], area.end(ACROSS), &text, style);
        }
        let tube = area.inset([1, 1]);
        let eighths = (control.fraction(value) * f64::from(tube.size[DOWN] * 8)).round() as i32;
        for (height, y) in (tube.at[DOWN]..tube.end(DOWN)).rev().enumerate() {
            let level =
                [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"][(eighths - 8 * height as i32).clamp(0, 8) as usize];
            self.canvas.fill(Area { at: [tube.at[ACROSS], y], size: [tube.size[ACROSS], 1] }, Some(level), style);
            self.canvas.glyph([area.at[ACROSS], y], '▕', faint);
            self.canvas.glyph([area.end(ACROSS) - 1, y], '▏', faint);
        }
    }
}
