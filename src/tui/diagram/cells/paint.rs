//! Paints the cells that are in sight, and the wires between them.

use std::collections::BTreeMap;

use ratatui::style::{Modifier, Style};

use super::GridView;
use super::fields::Field;
use super::links::Link;
use super::plan::Plan;
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::live::{Live, Reading};
use crate::tui::diagram::page::Area;
use crate::tui::diagram::paint::{Canvas, Pen, Weight};

/// Marks a `DELAY` in a cell.
pub const DELAY: char = '◷';

/// What a link carries in this scan.
#[derive(Clone, Copy)]
struct Flow {
    reading: Reading,
    /// It is TRUE, or makes something in its reader TRUE.
    heeded: bool,
    delayed: bool,
}

/// A wire between two cells, by the point where it starts and whether it is upright. It carries a
/// flow to the left or up, and one to the right or down.
type Wires = BTreeMap<(i32, i32, bool), [Option<Flow>; 2]>;

pub fn cells(canvas: &mut Canvas, live: &Live, view: &mut GridView, plan: &Plan) {
    let read_by_cursor = view.links.read_by(live, live.cursors.get(view.axis));
    let mut wires = Wires::new();
    for place in plan.places_in(&canvas.visible()) {
        let (area, links) = (plan.area(place), view.links.read_by(live, place));
        let is_read = read_by_cursor.iter().any(|link| link.from == place);
        cell(&mut canvas.at(area.xs.start, area.ys.start), live, view, plan, place, is_read);
        let mut far = Vec::new();
        for link in links.iter() {
            let lane = plan.lanes.iter().position(|lane| lane.0 == link.signal);
            match plan.direction(place, link.from).zip(lane) {
                Some(((dx, dy), _)) if dx != 0 && dy != 0 => {
                    diagonal(canvas, live, &area, (dx, dy), Flow::of(live, link))
                }
                Some((direction, lane)) => add(&mut wires, plan, &area, direction, lane, Flow::of(live, link)),
                None => far.push(link.from),
            }
        }
        far_sources(canvas, live, view, &area, far);
    }
    for ((x, y, is_upright), flows) in wires {
        let paint = if is_upright { upright } else { level };
        paint(&mut canvas.at(x, y), live, plan, flows);
    }
}

/// `is_read` marks a cell that the selected one reads.
fn cell(canvas: &mut Canvas, live: &Live, view: &GridView, plan: &Plan, place: usize, is_read: bool) {
    let (theme, is_selected) = (live.theme(), place == live.cursors.get(view.axis));
    let edge = if is_selected { theme.accent() } else { Style::new() };
    canvas.frame(&Area { xs: 0..plan.cell_width, ys: 0..plan.lines + 2 }, Pen::light(edge));
    let title = view.shape.subscript(place).replace(' ', "");
    let style = if is_read || is_selected { edge } else { theme.faint() };
    canvas.text(1, 0, &title, if is_selected { style.patch(theme.selected(live.view.focused)) } else { style });
    let read = |field: &Field| live.read_at(field.node, view.axis, place);
    let (shown, hidden) = view.fields.split_at(view.fields.len().min(plan.lines as usize));
    for (line, field) in shown.iter().enumerate() {
        let style = if is_selected && line == view.field { theme.accent() } else { theme.faint() };
        write_field(&mut canvas.at(1, 1 + line as i32), live, field, read(field), plan.cell_width - 2, style);
    }
    // The lower edge tells of a field that has no line, when something happens to it.
    let is_news =
        |field: &&Field| Some(read(field)).is_some_and(|now| now.forced || (now.changed && now.value.is_true()));
    let chosen = view.fields.get(view.field).filter(|_| is_selected && view.field >= shown.len());
    if let Some(field) = chosen.or_else(|| hidden.iter().find(is_news)) {
        let canvas = &mut canvas.at(1, plan.lines + 1);
        canvas.text(0, 0, &" ".repeat(plan.cell_width as usize - 2), Style::new());
        write_field(canvas, live, field, read(field), plan.cell_width - 2, Style::new());
    }
}

fn write_field(canvas: &mut Canvas, live: &Live, field: &Field, reading: Reading, columns: i32, name_style: Style) {
    let theme = live.theme();
    if field.is_delayed {
        canvas.glyph(0, 0, DELAY, theme.delayed());
    }
    let end = canvas.text(
        1,
        0,
        &field.name,
        if field.is_delayed { theme.delayed().patch(name_style).remove_modifier(Modifier::DIM) } else { name_style },
    );
    let text = match reading {
        _ if field.is_grid => "grid".into(),
        _ if reading.is_bool() => if reading.is_on() { "■" } else { "·" }.into(),
        _ => brief::value(reading.value, columns - end),
    };
    let is_quiet = field.is_grid || !(reading.value.is_true() || reading.changed || reading.forced);
    canvas.text(columns - width(&text), 0, &text, if is_quiet { theme.faint() } else { reading.style(theme) });
    if reading.forced {
        canvas.glyph(0, 0, 'F', theme.forced());
    }
}

/// Names, on a cell's lower edge, the cells that it reads and is not next to.
fn far_sources(canvas: &mut Canvas, live: &Live, view: &GridView, Area { xs, ys }: &Area, mut sources: Vec<usize>) {
    sources.sort_unstable();
    sources.dedup();
    let names = sources.iter().map(|&source| view.shape.subscript(source).replace([' ', '[', ']'], ""));
    if let Some(names) = names.reduce(|all, next| format!("{all} {next}")) {
        canvas.text(
            xs.start + 1,
            ys.end - 1,
            &brief::line(&format!("◂{names}"), xs.len() as i32 - 2),
            live.theme().faint(),
        );
    }
}

/// Where signals have to share a wire, it shows the one that has most to tell.
fn add(wires: &mut Wires, plan: &Plan, Area { xs, ys }: &Area, (dx, dy): (i32, i32), lane: usize, flow: Flow) {
    let key = if dy == 0 {
        (if dx > 0 { xs.end } else { xs.start - plan.gap.0 }, ys.start + 1 + plan.lanes[lane].1, false)
    } else {
        let spacing = 2 * plan.digits + 2;
        let count = ((plan.cell_width + 1) / spacing).clamp(1, plan.lanes.len() as i32);
        let first = xs.start + (plan.cell_width - (count - 1) * spacing) / 2;
        (first + spacing * (count - 1).min(lane as i32), if dy > 0 { ys.end } else { ys.start - 1 }, true)
    };
    let slot = &mut wires.entry(key).or_default()[usize::from(dx + dy < 0)];
    *slot = Some(slot.filter(|other| other.interest() >= flow.interest()).unwrap_or(flow));
}

fn level(canvas: &mut Canvas, live: &Live, plan: &Plan, flows: [Option<Flow>; 2]) {
    let (pen, length) = (wire_pen(live, flows), plan.gap.0);
    canvas.level(0..length, 0, pen);
    canvas.join(-1, 0, '│', pen.right_pin(pen));
    canvas.join(length, 0, '│', pen.left_pin(pen));
    let [back, on] = shown(flows).map(|flow| flow.map(|flow| (flow, flow.text(plan.digits))));
    if let Some((flow, text)) = back {
        canvas.glyph(0, 0, '◂', flow.pen(live).style);
        canvas.text(1, 0, &text, flow.style(live));
    }
    if let Some((flow, text)) = on {
        canvas.glyph(length - 1, 0, '▸', flow.pen(live).style);
        canvas.text(length - 1 - width(&text), 0, &text, flow.style(live));
    }
}

fn upright(canvas: &mut Canvas, live: &Live, plan: &Plan, flows: [Option<Flow>; 2]) {
    let (pen, [up, down]) = (wire_pen(live, flows), shown(flows));
    let glyph = match (up, down) {
        (Some(_), Some(_)) => '↕',
        (Some(_), None) => '▲',
        (None, Some(_)) => '▼',
        (None, None) => pen.joint(true, true, false, false),
    };
    canvas.glyph(0, 0, glyph, pen.style);
    canvas.join(0, -1, '─', pen.bottom_pin());
    canvas.join(0, 1, '─', pen.top_pin());
    if let Some(flow) = up {
        canvas.text(-width(&flow.text(plan.digits)), 0, &flow.text(plan.digits), flow.style(live));
    }
    if let Some(flow) = down {
        canvas.text(1, 0, &flow.text(plan.digits), flow.style(live));
    }
}

/// An arrow at the corner of the reader, or a faint line while nothing comes.
fn diagonal(canvas: &mut Canvas, live: &Live, Area { xs, ys }: &Area, (dx, dy): (i32, i32), flow: Flow) {
    // The two that share a row come in at different columns.
    let reach = if dy < 0 { 0 } else { 1 };
    let x = if dx < 0 { xs.start - reach } else { xs.end - 1 + reach };
    let y = if dy < 0 { ys.start - 1 } else { ys.end };
    let arrows = [['↘', '↙'], ['↗', '↖']];
    match flow.reading.value.is_true() {
        true => canvas.glyph(
            x,
            y,
            arrows[usize::from(dy > 0)][usize::from(dx > 0)],
            flow.style(live).remove_modifier(Modifier::UNDERLINED),
        ),
        false => canvas.glyph(x, y, if dx == dy { '╲' } else { '╱' }, live.theme().faint()),
    }
}

/// A wire shows what is not zero, and a flow that is heeded has it to itself.
fn shown(flows: [Option<Flow>; 2]) -> [Option<Flow>; 2] {
    let any_heeded = flows.iter().flatten().any(|flow| flow.heeded);
    flows.map(|flow| flow.filter(|flow| flow.heeded || (!any_heeded && flow.reading.value.is_true())))
}

fn wire_pen(live: &Live, flows: [Option<Flow>; 2]) -> Pen {
    let most = flows.into_iter().flatten().max_by_key(Flow::interest);
    most.map_or(Pen::light(Style::new()), |flow| flow.pen(live))
}

impl Flow {
    fn of(live: &Live, link: &Link) -> Flow {
        let reading = live.read(link.signal, link.cell);
        let heeded = link.heeded.is_some_and(|(node, cell)| live.view.read(node, cell).is_true());
        Flow { reading, heeded: heeded && reading.value.is_true(), delayed: link.delayed }
    }

    fn interest(&self) -> (bool, bool, bool) {
        (self.heeded, self.reading.value.is_true(), self.reading.changed)
    }

    fn text(self, digits: i32) -> String {
        if self.reading.is_bool() { String::new() } else { brief::value(self.reading.value, digits) }
    }

    fn style(self, live: &Live) -> Style {
        match self.reading {
            _ if self.heeded => live.theme().on().add_modifier(Modifier::BOLD),
            Reading { changed: false, forced: false, .. } => live.theme().number().add_modifier(Modifier::DIM),
            reading => reading.style(live.theme()),
        }
    }

    fn pen(self, live: &Live) -> Pen {
        let theme = live.theme();
        let (weight, style) = match self {
            Flow { heeded: true, .. } => (Weight::Heavy, theme.on().add_modifier(Modifier::BOLD)),
            Flow { delayed: true, .. } => (Weight::Light, theme.delayed().add_modifier(Modifier::DIM)),
            _ => (Weight::Light, theme.faint()),
        };
        Pen { weight, dashed: self.delayed, style }
    }
}
