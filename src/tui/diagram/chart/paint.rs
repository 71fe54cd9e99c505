//! Draws a state chart, with the present state and the way that led there lit.

use ratatui::style::Style;

use super::layout::{ChartLayout, ChartRow};
use crate::debugger::last_way;
use crate::netlist::{Machine, SignalId};
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::canvas::{Canvas, Pen, Weight};
use crate::tui::diagram::live::{Live, Reading};
use crate::tui::theme;

const MAX_NAME: i32 = 28;

pub struct ChartPainter<'a> {
    live: &'a Live<'a>,
    machine: &'a Machine,
    layout: &'a ChartLayout,
    present: usize,
    last: Option<usize>,
    /// The columns that the longest state's name takes.
    names: i32,
}

pub fn read(live: &Live, signal: SignalId) -> Reading {
    let node = live.netlist().signals[signal].node;
    live.read(node, live.cursors.cell(live.netlist(), node))
}

impl<'a> ChartPainter<'a> {
    pub fn new(live: &'a Live<'a>, machine: &'a Machine, layout: &'a ChartLayout) -> ChartPainter<'a> {
        let netlist = live.netlist();
        let last =
            last_way(live.view.runtime, machine, live.cursors.cell(netlist, netlist.signals[machine.state].node));
        let names = machine.states.values().iter().map(|name| width(name)).max().unwrap_or(0).min(MAX_NAME);
        ChartPainter { live, machine, layout, present: read(live, machine.state).value.bits() as usize, last, names }
    }

    pub fn draw(&self, canvas: &mut Canvas, selected: Option<ChartRow>) {
        let faint = Pen::light(self.live.theme().faint());
        let visible = canvas.visible().ys;
        for trunk in self.layout.trunks.iter().flatten() {
            for y in visible.clone().filter(|y| trunk.ys.contains(y)) {
                canvas.glyph(self.layout.x_of(trunk), y, '│', faint.style);
            }
        }
        for (y, &row) in visible.clone().zip(self.layout.rows.iter().skip(visible.start as usize)) {
            match row {
                ChartRow::Any => _ = canvas.text(self.layout.left, y, "any state", Style::new().italic()),
                ChartRow::Top(state) | ChartRow::Bottom(state) => {
                    self.edge(canvas, y, state, row == ChartRow::Top(state))
                }
                ChartRow::State(state) => self.state(canvas, y, state),
                ChartRow::Way(way) => self.way(canvas, y, way),
            }
            if selected == Some(row) {
                let start = self.layout.left + if matches!(row, ChartRow::Way(_)) { 3 } else { 1 };
                canvas.patch(start..start + self.names + 2, y, self.live.theme().selected(self.live.view.focused));
            }
        }
        if let Some(last) = self.last {
            self.light(canvas, last);
        }
    }

    fn lit(&self) -> Pen {
        Pen { weight: Weight::Heavy, dashed: false, style: self.live.theme().on() }
    }

    fn pen_of(&self, state: usize) -> Pen {
        if state == self.present { self.lit() } else { Pen::light(Style::new()) }
    }

    fn name(&self, state: usize) -> String {
        theme::fit(&self.machine.states.values()[state], self.names as usize).into_owned()
    }

    fn is_way(&self, y: i32) -> bool {
        matches!(self.layout.rows.get(y as usize), Some(ChartRow::Way(_)))
    }

    fn edge(&self, canvas: &mut Canvas, y: i32, state: usize, is_top: bool) {
        let (pen, left, right) = (self.pen_of(state), self.layout.left, self.layout.left + self.names + 3);
        canvas.level(left..right, y, pen);
        canvas.glyph(left, y, pen.joint(!is_top, is_top, false, true), pen.style);
        canvas.glyph(right, y, pen.joint(!is_top, is_top, true, false), pen.style);
        if !is_top && self.is_way(y + 1) {
            canvas.glyph(left + 1, y, if state == self.present { '┯' } else { '┬' }, pen.style);
        }
    }

    fn state(&self, canvas: &mut Canvas, y: i32, state: usize) {
        let (theme, pen, left) = (self.live.theme(), self.pen_of(state), self.layout.left);
        let side = pen.joint(true, true, false, false);
        let sides = if self.layout.is_boxed || state == self.present { [side; 2] } else { ['[', ']'] };
        canvas.glyph(left, y, sides[0], pen.style);
        canvas.glyph(left + self.names + 3, y, sides[1], pen.style);
        canvas.text(left + 2, y, &self.name(state), if state == self.present { pen.style.bold() } else { pen.style });
        if self.branch(canvas, y, state, left - 1) {
            canvas.glyph(left - 1, y, '▶', theme.faint());
        }
        if state == self.present {
            let time = read(self.live, self.machine.time).value;
            let x = canvas.text(left + self.names + 5, y, &format!("● {time}"), theme.on());
            let is_off = |node| !self.live.read(node, self.live.cursors.cell(self.live.netlist(), node)).is_on();
            if self.machine.enable.is_some_and(is_off) {
                canvas.text(x + 2, y, "EN is FALSE", theme.warning());
            } else if self.machine.run.is_some_and(|run| !read(self.live, run).is_on()) {
                canvas.text(x + 2, y, "RUN is FALSE", theme.warning());
            }
        }
    }

    /// A line from the trunk of `target` up to the column `end`. Tells whether there is a trunk.
    fn branch(&self, canvas: &mut Canvas, y: i32, target: usize, end: i32) -> bool {
        let Some(Some(trunk)) = self.layout.trunks.get(target) else { return false };
        let (pen, x) = (Pen::light(self.live.theme().faint()), self.layout.x_of(trunk));
        canvas.level(x..end, y, pen);
        canvas.glyph(x, y, pen.joint(y > *trunk.ys.start(), y < *trunk.ys.end(), false, true), pen.style);
        true
    }

    fn way(&self, canvas: &mut Canvas, y: i32, number: usize) {
        let (live, theme, way) = (self.live, self.live.theme(), &self.machine.ways[number]);
        let (stem, faint) = (self.layout.left + 1, Pen::light(theme.faint()));
        let has_arrow = self.branch(canvas, y, way.target, stem);
        canvas.glyph(stem, y, faint.joint(true, self.is_way(y + 1), has_arrow, !has_arrow), faint.style);
        let is_taken = live.read(way.taken, live.cursors.cell(live.netlist(), way.taken)).is_on();
        let (is_last, is_near) = (self.last == Some(number), way.source.is_none_or(|source| source == self.present));
        let (style, remark) = match () {
            () if is_taken => (theme.changed(), "taken now"),
            () if is_last => (theme.on(), "last taken"),
            () if is_near => (Style::new(), ""),
            () => (theme.faint(), ""),
        };
        canvas.text(stem + 2, y, &format!("→ {}", self.name(way.target)), style);
        let (condition, x) = (read(live, way.condition), stem + self.names + 6);
        let mark = if condition.forced {
            "F"
        } else if condition.is_on() {
            "■"
        } else {
            "·"
        };
        canvas.text(x, y, mark, condition.style(theme));
        let room = canvas.visible().xs.end - x - 2 - if remark.is_empty() { 0 } else { width(remark) + 2 };
        let written = live.netlist().signals[way.condition].expr.as_ref().map_or("", |expr| &expr.text.value);
        let text_style = if is_near || is_last { Style::new() } else { theme.faint() };
        let end = canvas.text(x + 2, y, &brief::line(written, room.max(8)), text_style);
        if !remark.is_empty() {
            canvas.text(end + 2, y, remark, style);
        }
    }

    /// Goes over the whole arrow of a way.
    fn light(&self, canvas: &mut Canvas, number: usize) {
        let (layout, target, pen) = (self.layout, self.machine.ways[number].target, self.lit());
        let Some(Some(trunk)) = layout.trunks.get(target) else { return };
        let (x, from, to) = (layout.x_of(trunk), layout.way_ys[number], layout.state_ys[target]);
        let ys = from.min(to)..=from.max(to);
        canvas.level(x..layout.left + 1, from, pen);
        canvas.glyph(layout.left + 1, from, if self.is_way(from + 1) { '┥' } else { '┙' }, pen.style);
        canvas.level(x..layout.left - 1, to, pen);
        canvas.glyph(layout.left - 1, to, '▶', pen.style);
        for y in canvas.visible().ys.filter(|y| ys.contains(y)) {
            canvas.glyph(x, y, pen.joint(y > *ys.start(), y < *ys.end(), false, y == from || y == to), pen.style);
        }
    }
}
