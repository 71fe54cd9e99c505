//! Paints the wires between cells. A wire shows what is not zero, and is heavy while it is heeded.

use std::collections::BTreeMap;

use ratatui::style::{Modifier, Style};

use super::links::Link;
use super::plan::Plan;
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::live::{Live, Reading};
use crate::tui::diagram::page::Area;
use crate::tui::diagram::paint::{Canvas, Pen, Weight};

/// What a link carries in this scan.
#[derive(Clone, Copy)]
pub struct Flow {
    reading: Reading,
    /// It is TRUE, or makes something in its reader TRUE.
    pub heeded: bool,
    /// Its reader tests it, and the test fails.
    ignored: bool,
    delayed: bool,
}

#[derive(Default)]
pub struct Wires {
    /// By the point where each starts and whether it is upright: a flow to the left or up, and one
    /// to the right or down.
    straight: BTreeMap<(i32, i32, bool), [Option<Flow>; 2]>,
    /// Where diagonal wires pass between four cells, and whether each diagonal has one.
    crossings: BTreeMap<(i32, i32), [bool; 2]>,
    /// The diagonal flows that are not zero, each with its arrow.
    arrows: Vec<(i32, i32, char, Flow)>,
}

impl Wires {
    /// Adds a flow into a cell from its neighbour in the direction `(dx, dy)`.
    pub fn add(&mut self, plan: &Plan, Area { xs, ys }: &Area, (dx, dy): (i32, i32), lane: usize, flow: Flow) {
        let gap_x = if dx > 0 { xs.end } else { xs.start - plan.gap.0 };
        // With no row between them, an upright wire is known by the upper edge of the lower cell.
        let gap_y = if dy > 0 { ys.end } else { ys.start - plan.gap.1 };
        let key = match (dx, dy) {
            (_, 0) => (gap_x, ys.start + 1 + plan.lanes[lane].1, false),
            (0, _) => (xs.start + column(plan, lane), gap_y, true),
            _ if plan.gap.1 == 0 => return,
            _ => {
                let middle = gap_x + plan.gap.0 / 2;
                self.crossings.entry((middle, gap_y)).or_default()[usize::from(dx == dy)] = true;
                // The two that end on one side of the crossing stand one behind the other.
                let x = middle - dx * (1 + i32::from(dy < 0));
                let arrow = [['↘', '↙'], ['↗', '↖']][usize::from(dy > 0)][usize::from(dx > 0)];
                return self.arrows.extend(flow.reading.value.is_true().then_some((x, gap_y, arrow, flow)));
            }
        };
        // Where signals have to share a wire, it shows the one that has most to tell.
        let slot = &mut self.straight.entry(key).or_default()[usize::from(dx + dy < 0)];
        *slot = Some(slot.filter(|other| other.interest() >= flow.interest()).unwrap_or(flow));
    }

    pub fn paint(self, canvas: &mut Canvas, live: &Live, plan: &Plan) {
        for ((x, y), [rising, falling]) in self.crossings {
            canvas.glyph(
                x,
                y,
                [' ', '╱', '╲', '╳'][usize::from(rising) + 2 * usize::from(falling)],
                live.theme().faint(),
            );
        }
        for (x, y, arrow, flow) in self.arrows {
            canvas.glyph(x, y, arrow, flow.arrow_style(live));
        }
        for ((x, y, is_upright), flows) in self.straight {
            let paint = if is_upright { upright } else { level };
            paint(&mut canvas.at(x, y), live, plan, flows);
        }
    }
}

/// Where a lane's upright wires run, from a cell's left edge. Lanes share one if there is no room.
fn column(plan: &Plan, lane: usize) -> i32 {
    if plan.gap.1 == 0 {
        return plan.cell_width - 2 - plan.digits;
    }
    let spacing = 2 * plan.digits + 2;
    let count = ((plan.cell_width + 1) / spacing).clamp(1, plan.lanes.len() as i32);
    let first = (plan.cell_width - (count - 1) * spacing) / 2;
    first + spacing * (count - 1).min(lane as i32) + i32::from(count == 1 && plan.cell_width > 9)
}

fn level(canvas: &mut Canvas, live: &Live, plan: &Plan, flows: [Option<Flow>; 2]) {
    let (pen, length) = (wire_pen(live, flows), plan.gap.0);
    canvas.level(0..length, 0, pen);
    canvas.join(-1, 0, '│', pen.right_pin(pen));
    canvas.join(length, 0, '│', pen.left_pin(pen));
    let [back, on] = shown(flows, plan.has_room_for_values());
    if let Some(flow) = back {
        canvas.glyph(0, 0, '◂', flow.arrow_style(live));
        canvas.text(1, 0, &flow.text(plan.digits.min(length - 1)), flow.style(live));
    }
    if let Some(flow) = on {
        let text = flow.text(plan.digits.min(length - 1));
        canvas.glyph(length - 1, 0, '▸', flow.arrow_style(live));
        canvas.text(length - 1 - width(&text), 0, &text, flow.style(live));
    }
}

fn upright(canvas: &mut Canvas, live: &Live, plan: &Plan, flows: [Option<Flow>; 2]) {
    let (pen, has_gap) = (wire_pen(live, flows), plan.gap.1 > 0);
    canvas.join(0, -1, '─', pen.bottom_pin());
    canvas.join(0, plan.gap.1, '─', pen.top_pin());
    if has_gap {
        canvas.glyph(0, 0, pen.joint(true, true, false, false), pen.style);
    }
    let [up, down] = shown(flows, has_gap);
    if let Some(flow) = up {
        let (text, y) = (flow.text(plan.digits), plan.gap.1 - 1);
        canvas.glyph(0, y, '▲', flow.arrow_style(live));
        canvas.text(if has_gap { -width(&text) } else { 1 }, y, &text, flow.style(live));
    }
    if let Some(flow) = down {
        canvas.glyph(0, 0, if up.is_some() && has_gap { '↕' } else { '▼' }, flow.arrow_style(live));
        canvas.text(1, 0, &flow.text(plan.digits), flow.style(live));
    }
}

/// A flow that is heeded has the wire to itself. Without room, no other is shown.
fn shown(flows: [Option<Flow>; 2], has_room: bool) -> [Option<Flow>; 2] {
    let shows_all = has_room && !flows.iter().flatten().any(|flow| flow.heeded);
    flows.map(|flow| flow.filter(|flow| flow.heeded || (shows_all && flow.reading.value.is_true())))
}

fn wire_pen(live: &Live, flows: [Option<Flow>; 2]) -> Pen {
    let most = flows.into_iter().flatten().max_by_key(Flow::interest);
    most.map_or(Pen::light(Style::new()), |flow| flow.pen(live))
}

impl Flow {
    pub fn of(live: &Live, link: &Link) -> Flow {
        let reading = live.read(link.signal, link.cell);
        let test = link.heeded.map(|(node, cell)| live.view.read(node, cell).is_true());
        Flow {
            reading,
            heeded: test == Some(true) && reading.value.is_true(),
            ignored: test == Some(false),
            delayed: link.delayed,
        }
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
            Reading { changed, forced: false, .. } if self.ignored || !changed => {
                live.theme().number().add_modifier(Modifier::DIM)
            }
            reading => reading.style(live.theme()),
        }
    }

    fn arrow_style(self, live: &Live) -> Style {
        self.style(live).remove_modifier(Modifier::UNDERLINED)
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
