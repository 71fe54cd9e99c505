//! Traces for people: aligned columns, and 2-D grids as boards.

use unicode_width::UnicodeWidthStr;

use super::{Layout, by_probe};
use crate::diagnostic::printable;
use crate::netlist::Probe;
use crate::value::{Bits, Shape, Type, Value, literal};

/// The first rows are held back until they hold this much text, so that the columns fit them all.
const HELD_BYTES: usize = 1 << 18;

pub struct Aligned {
    probes: Vec<Probe>,
    cycle: i64,
    header: Vec<String>,
    widths: Vec<usize>,
    /// The widths that the header was last written with; empty before that.
    header_widths: Vec<usize>,
    held: Vec<Line>,
    held_bytes: usize,
    has_boards: bool,
}

/// One scan: its columns, and the boards drawn below them.
struct Line {
    columns: Vec<String>,
    boards: String,
}

impl Aligned {
    pub fn new(probes: &[Probe], cycle: i64) -> Aligned {
        let labels = probes.iter().filter(|probe| board_shape(probe).is_none()).map(|probe| &*probe.label);
        let header: Vec<String> = ["scan", "time"].into_iter().chain(labels).map(|l| printable(l).into()).collect();
        Aligned {
            probes: probes.to_vec(),
            cycle,
            widths: header.iter().map(|label| label.width()).collect(),
            header,
            header_widths: Vec::new(),
            held: Vec::new(),
            held_bytes: 0,
            has_boards: probes.iter().any(|probe| board_shape(probe).is_some()),
        }
    }

    fn line(&self, scan: u64, sample: &[Bits]) -> Line {
        let time =
            self.cycle.checked_mul(scan.saturating_sub(1).cast_signed()).map_or(">292y".into(), literal::format_time);
        let mut line = Line { columns: vec![scan.to_string(), time], boards: String::new() };
        for (probe, cells) in by_probe(&self.probes, sample) {
            let values = cells.iter().map(|&bits| Value::new(probe.ty, bits));
            match probe.shape {
                Some(shape) if shape.two_d => {
                    line.boards += &format!("{}:\n", printable(&probe.label));
                    line.boards.extend(draw_board(shape, values).iter().flat_map(|row| ["  ", row, "\n"]));
                }
                Some(_) => line.columns.push(format!("[{}]", values.map(cell_text).collect::<Vec<_>>().join(" "))),
                None => line.columns.extend(values.map(|value| value.to_string())),
            }
        }
        line
    }

    fn push_header(&mut self, text: &mut Vec<u8>) {
        if !self.header_widths.is_empty() {
            text.push(b'\n');
        }
        push_columns(text, &self.header, &self.widths);
        self.header_widths.clone_from(&self.widths);
    }
}

impl Layout for Aligned {
    fn scan(&mut self, text: &mut Vec<u8>, scan: u64, sample: &[Bits]) {
        let line = self.line(scan, sample);
        for (width, column) in self.widths.iter_mut().zip(&line.columns) {
            *width = column.width().max(*width);
        }
        self.held_bytes += line.boards.len() + self.widths.iter().sum::<usize>();
        self.held.push(line);
        if self.held_bytes >= HELD_BYTES {
            self.release(text);
        }
    }

    /// The header stands again wherever the columns have grown, or boards have come between.
    fn release(&mut self, text: &mut Vec<u8>) {
        for line in std::mem::take(&mut self.held) {
            if self.has_boards || self.widths != self.header_widths {
                self.push_header(text);
            }
            push_columns(text, &line.columns, &self.widths);
            text.extend_from_slice(line.boards.as_bytes());
        }
        self.held_bytes = 0;
    }

    fn end(&mut self, text: &mut Vec<u8>, _last_scan: u64) {
        self.release(text);
        if self.header_widths.is_empty() {
            self.push_header(text);
        }
    }
}

fn board_shape(probe: &Probe) -> Option<Shape> {
    probe.shape.filter(|shape| shape.two_d)
}

fn push_columns(text: &mut Vec<u8>, columns: &[String], widths: &[usize]) {
    for (place, (column, width)) in columns.iter().zip(widths).enumerate() {
        let gap = if place == 0 { 0 } else { 2 };
        text.resize(text.len() + gap + width - column.width(), b' ');
        text.extend_from_slice(column.as_bytes());
    }
    text.push(b'\n');
}

fn cell_text(value: Value) -> String {
    match value.ty() {
        Type::Bool => if value.is_true() { "#" } else { "." }.into(),
        _ => value.to_string(),
    }
}

/// The rows of a grid, its cells aligned right and a space apart; BOOL is `#` or `.`. Snapshots
/// hold these, so the layout is fixed for good.
pub fn draw_board(shape: Shape, values: impl IntoIterator<Item = Value>) -> Vec<String> {
    let cells: Vec<String> = values.into_iter().map(cell_text).collect();
    let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
    let draw_row = |row: &[String]| row.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ");
    cells.chunks(shape.cols as usize).map(draw_row).collect()
}
