//! Paints the wires between cells. A wire shows what is not zero, and is heavy while it makes its reader change.

use std::collections::BTreeMap;

use ratatui::style::{Modifier, Style};

use super::links::CellLink;
use super::places::CellSide;
use super::plan::CellsPlan;
use crate::netlist::NodeId;
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::canvas::{Area, Canvas, Pen, Weight};
use crate::tui::diagram::live::{Live, Reading};

/// What a link carries in this scan.
#[derive(Clone, Copy)]
pub struct Flow {
    reading: Reading,
    /// Its reader changes because of it, or it has just come to be heeded.
    acts: bool,
    /// It is TRUE, or makes a test of it TRUE.
    heeded: bool,
    delayed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Course {
    Level,
    Upright,
    /// Between staggered cells that have no frames.
    Slanting(char),
}

#[derive(Default)]
pub struct Wires {
    /// By the point where each starts: a flow to the left or up, and one to the right or down.
    straight: BTreeMap<(i32, i32, Course), [Option<Flow>; 2]>,
    /// Where diagonal wires pass between four cells, and whether each diagonal has one.
    crossings: BTreeMap<(i32, i32), [bool; 2]>,
    /// The diagonal flows that are not zero, each with its arrow.
    arrows: Vec<(i32, i32, char, Flow)>,
}

impl Wires {
    /// Adds the flow of a signal into the first of two cells, from the second, which lies on that side.
    pub fn add(&mut self, plan: &CellsPlan, cells: [usize; 2], side: CellSide, signal: NodeId, flow: Flow) {
        let [Area { xs, ys }, other] = cells.map(|place| plan.area(place));
        let (dx, dy) = match side {
            CellSide::Straight(dx, dy) => (dx, dy),
            CellSide::Staggered(dy) => (0, dy),
        };
        let gap_x = if dx > 0 { xs.end } else { xs.start - plan.gap.0 };
        let gap_y = if dy > 0 { ys.end } else { ys.start - plan.gap.1 };
        let lane = plan.lanes.iter().position(|lane| lane.0 == signal);
        let key = match side {
            CellSide::Straight(_, 0) => {
                let row = lane.map_or(i32::from(plan.is_framed), |lane| plan.first_line() + plan.lanes[lane].1);
                (gap_x, ys.start + row, Course::Level)
            }
            CellSide::Straight(0, _) => (xs.start + column(plan, lane.unwrap_or(0)), gap_y, Course::Upright),
            CellSide::Staggered(_) => {
                let slant = if (other.xs.start - xs.start) * dy > 0 { '╲' } else { '╱' };
                let course = if plan.is_framed { Course::Upright } else { Course::Slanting(slant) };
                let x = xs.start + other.xs.end - i32::from(!plan.is_framed && slant == '╲');
                (x / 2, gap_y, course)
            }
            CellSide::Straight(..) => {
                let middle = gap_x + plan.gap.0 / 2;
                self.crossings.entry((middle, gap_y)).or_default()[usize::from(dx == dy)] = true;
                // The two that end on one side of the crossing stand one behind the other.
                let x = middle - dx * (1 + i32::from(dy < 0)) * i32::from(plan.is_framed);
                let arrow = [['↘', '↙'], ['↗', '↖']][usize::from(dy > 0)][usize::from(dx > 0)];
                let is_shown = flow.acts || (plan.is_framed && flow.reading.value.is_true());
                if is_shown {
                    self.arrows.push((x, gap_y, arrow, flow));
                }
                return;
            }
        };
        // Where signals have to share a wire, it shows the one that has most to tell.
        let slot = &mut self.straight.entry(key).or_default()[usize::from(dx + dy < 0)];
        *slot = Some(slot.filter(|other| other.interest() >= flow.interest()).unwrap_or(flow));
    }

    pub fn paint(self, canvas: &mut Canvas, live: &Live, plan: &CellsPlan) {
        for ((x, y), [rising, falling]) in self.crossings {
            let glyph = [' ', '╱', '╲', '╳'][usize::from(rising) + 2 * usize::from(falling)];
            canvas.glyph(x, y, glyph, live.theme().outline());
        }
        for (x, y, arrow, flow) in self.arrows {
            canvas.glyph(x, y, arrow, flow.arrow_style(live));
        }
        for ((x, y, course), flows) in self.straight {
            let Some(pen) = flows.into_iter().flatten().max_by_key(Flow::interest).map(|flow| flow.pen(live)) else {
                continue;
            };
            let (canvas, flows) = (&mut canvas.at(x, y), shown(flows, plan.shows_values));
            match course {
                Course::Level => level(canvas, live, plan, pen, flows),
                Course::Upright => upright(canvas, live, plan, pen, flows),
                Course::Slanting(slant) => canvas.glyph(0, 0, slant, pen.style),
            }
        }
    }
}

/// Where a lane's upright wires run, from a cell's left edge. Lanes share one if there is no room.
fn column(plan: &CellsPlan, lane: usize) -> i32 {
    let spacing = 2 * plan.digits + 2;
    let count = ((plan.cell_width + 1) / spacing).clamp(1, plan.lanes.len().max(1) as i32);
    let first = (plan.cell_width - (count - 1) * spacing) / 2;
    first + spacing * (count - 1).min(lane as i32) + i32::from(count == 1 && plan.cell_width > 9 && !plan.is_labelled)
}

fn level(canvas: &mut Canvas, live: &Live, plan: &CellsPlan, pen: Pen, [back, on]: [Option<Flow>; 2]) {
    let length = plan.gap.0;
    canvas.level(0..length, 0, pen);
    canvas.join(-1, 0, pen.right_pin(pen));
    canvas.join(length, 0, pen.left_pin(pen));
    let room = i32::from(plan.is_framed) * if back.is_some() && on.is_some() { (length - 2) / 2 } else { length - 1 };
    if let Some(flow) = back {
        canvas.glyph(0, 0, '◂', flow.arrow_style(live));
        canvas.text(1, 0, &flow.text(room), flow.style(live));
    }
    if let Some(flow) = on {
        let text = flow.text(room);
        canvas.glyph(length - 1, 0, '▸', flow.arrow_style(live));
        canvas.text(length - 1 - width(&text), 0, &text, flow.style(live));
    }
}

fn upright(canvas: &mut Canvas, live: &Live, plan: &CellsPlan, pen: Pen, [up, down]: [Option<Flow>; 2]) {
    canvas.join(0, -1, pen.bottom_pin());
    canvas.join(0, 1, pen.top_pin());
    canvas.glyph(0, 0, pen.joint(true, true, false, false), pen.style);
    let room = |flow: Flow| match (plan.is_framed, flow.acts) {
        (false, _) => 0,
        (true, true) => plan.digits.max(plan.pitch().0 / 2 - 1),
        (true, false) => plan.digits,
    };
    if let Some(flow) = up {
        let text = flow.text(room(flow));
        canvas.glyph(0, 0, '▲', flow.arrow_style(live));
        canvas.text(-width(&text), 0, &text, flow.style(live));
    }
    if let Some(flow) = down {
        canvas.glyph(0, 0, if up.is_some() { '↕' } else { '▼' }, flow.arrow_style(live));
        canvas.text(1, 0, &flow.text(room(flow)), flow.style(live));
    }
}

/// A flow that acts has the wire to itself, and of two, the one that is new. Without room, no other is shown.
fn shown(flows: [Option<Flow>; 2], has_room: bool) -> [Option<Flow>; 2] {
    let action = |flow: &Flow| flow.acts.then_some(flow.reading.changed);
    let most = flows.iter().flatten().map(action).max().flatten();
    flows.map(|flow| {
        flow.filter(|flow| action(flow) == most && (flow.acts || (has_room && flow.reading.value.is_true())))
    })
}

impl Flow {
    pub fn of(live: &Live, link: &CellLink, is_cause: bool) -> Flow {
        let reading = live.read(link.signal, link.cell);
        let passes_test = link.heeded.is_some_and(|(node, cell)| live.view.read(node, cell).is_true());
        let heeded = passes_test && reading.value.is_true();
        Flow { reading, acts: is_cause || (heeded && reading.changed), heeded, delayed: link.delayed }
    }

    fn interest(&self) -> [bool; 4] {
        let is_news = self.reading.changed && self.reading.value.is_true();
        [self.acts, is_news, self.heeded, self.reading.value.is_true()]
    }

    /// Nothing, if the value would have to be cut.
    fn text(self, columns: i32) -> String {
        let text = brief::value(self.reading.value, columns);
        if self.reading.is_bool() || text.ends_with('…') { String::new() } else { text }
    }

    fn style(self, live: &Live) -> Style {
        if self.acts { live.theme().passing() } else { self.reading.style(live.theme()) }
    }

    fn arrow_style(self, live: &Live) -> Style {
        self.style(live).remove_modifier(Modifier::UNDERLINED)
    }

    fn pen(self, live: &Live) -> Pen {
        let theme = live.theme();
        let (weight, style) = match self {
            Flow { acts: true, .. } => (Weight::Heavy, theme.on().add_modifier(Modifier::BOLD)),
            Flow { heeded: true, .. } => (Weight::Light, theme.on()),
            Flow { delayed: true, .. } => (Weight::Light, theme.delayed()),
            _ => (Weight::Light, theme.outline()),
        };
        Pen { weight, dashed: self.delayed, style }
    }
}
