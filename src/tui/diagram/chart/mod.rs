//! The inside of a `STATES` block, as a live state chart.

mod layout;
mod paint;
#[cfg(test)]
mod tests;

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::describe::{self, Description};
use super::live::Live;
use crate::netlist::{Machine, MachineId, Netlist, SignalId};
use layout::{ChartLayout, ChartRow};
use paint::ChartPainter;

pub struct ChartView {
    pub machine: MachineId,
    /// As last drawn.
    rows: Vec<ChartRow>,
    top: i32,
    /// Until the user selects a row, the selection is the present state.
    chosen: Option<ChartRow>,
    /// The row that was last brought into sight.
    followed: Option<(ChartRow, Rect)>,
}

impl ChartView {
    pub fn new(machine: MachineId) -> ChartView {
        ChartView { machine, rows: Vec::new(), top: 0, chosen: None, followed: None }
    }

    fn machine<'a>(&self, netlist: &'a Netlist) -> &'a Machine {
        &netlist.machines[self.machine]
    }

    fn selected(&self, live: &Live) -> ChartRow {
        let present = || paint::read(live, self.machine(live.netlist()).state).value.bits() as usize;
        self.chosen.unwrap_or_else(|| ChartRow::State(present()))
    }

    /// The selected way's condition, or else the state.
    pub fn signal(&self, netlist: &Netlist) -> SignalId {
        match self.chosen {
            Some(ChartRow::Way(way)) => self.machine(netlist).ways[way].condition,
            _ => self.machine(netlist).state,
        }
    }

    /// Tells whether the signal is one that the chart shows.
    pub fn select_signal(&mut self, netlist: &Netlist, signal: SignalId) -> bool {
        let machine = self.machine(netlist);
        self.chosen = machine.ways.iter().position(|way| way.condition == signal).map(ChartRow::Way);
        self.chosen.is_some() || [machine.state, machine.time, machine.entered, machine.next].contains(&signal)
    }

    /// Gives the part of the chart that shows, from 0 to 1.
    pub fn draw(&mut self, live: &Live, area: Rect, buffer: &mut Buffer) -> Range<f64> {
        let (machine, height) = (self.machine(live.netlist()), i32::from(area.height));
        let (layout, selected) = (ChartLayout::new(machine, (area.width.into(), height)), self.selected(live));
        self.rows.clone_from(&layout.rows);
        if self.followed.replace((selected, area)) != Some((selected, area)) {
            // With the ways out of it, if it is a state.
            let y = self.rows.iter().position(|&row| row == selected).unwrap_or(0);
            let below = self.rows[y + 1..]
                .iter()
                .take_while(|row| matches!(row, ChartRow::Way(_) | ChartRow::Bottom(_)))
                .count();
            let lead = (height > 2) as i32;
            self.top = self.top.max((y + below) as i32 + 1 - height).min(y as i32 - lead);
        }
        let length = self.rows.len() as i32;
        self.top = self.top.min(length - height).max(0);
        ChartPainter::new(live, machine, &layout)
            .draw(&mut Canvas::new(buffer, area, (0, self.top)), live.has_cursor.then_some(selected));
        f64::from(self.top) / f64::from(length)..f64::from(self.top + height) / f64::from(length)
    }

    /// The rows that it takes with no limit to them.
    pub fn height(&self, netlist: &Netlist, width: i32) -> i32 {
        ChartLayout::new(self.machine(netlist), (width, i32::MAX)).rows.len() as i32
    }

    pub fn describe(&self, live: &Live) -> Description {
        let machine = self.machine(live.netlist());
        let description = describe::signal(live, self.signal(live.netlist()), false);
        if matches!(self.chosen, Some(ChartRow::Way(_))) {
            return description;
        }
        let cell = live.cursors.cell(live.netlist(), live.netlist().signals[machine.state].node);
        let source = match crate::debugger::last_way(live.view.runtime, machine, cell) {
            Some(way) => format!("by {}", crate::debugger::quote_way(live.netlist(), machine, &machine.ways[way])),
            None => "no way has been taken yet".into(),
        };
        Description { source, ..description }
    }

    /// Moves the selection so many states and ways down.
    pub fn step(&mut self, live: &Live, by: i32) {
        let stops: Vec<ChartRow> =
            self.rows.iter().copied().filter(|row| matches!(row, ChartRow::State(_) | ChartRow::Way(_))).collect();
        let from = stops.iter().position(|&row| row == self.selected(live)).unwrap_or(0);
        self.choose(live, stops.get(from.saturating_add_signed(by as isize)).or(stops.last()).copied());
    }

    pub fn scroll(&mut self, by: i32) {
        self.top += by;
    }

    pub fn click(&mut self, live: &Live, y: i32) {
        match self.rows.get((self.top + y) as usize) {
            Some(&(ChartRow::Top(state) | ChartRow::State(state) | ChartRow::Bottom(state))) => {
                self.choose(live, Some(ChartRow::State(state)))
            }
            Some(&way @ ChartRow::Way(_)) => self.choose(live, Some(way)),
            _ => {}
        }
    }

    /// To choose the present state is to follow it again.
    fn choose(&mut self, live: &Live, row: Option<ChartRow>) {
        self.chosen = None;
        self.chosen = row.filter(|&row| row != self.selected(live));
    }
}
