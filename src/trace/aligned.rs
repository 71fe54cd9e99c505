//! Traces for people: aligned columns, and 2-D grids as boards.

use std::ops::Range;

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
    held: Held,
    has_boards: bool,
}

/// The scans that are held back. Each has a piece of the text for each column, and then one for its boards.
#[derive(Default)]
struct Held {
    text: String,
    /// Each with its width.
    pieces: Vec<(Range<usize>, usize)>,
    /// About how many they will take once they are aligned.
    bytes: usize,
}

impl Held {
    fn push(&mut self, write: impl FnOnce(&mut String)) {
        let start = self.text.len();
        write(&mut self.text);
        self.pieces.push((start..self.text.len(), width(&self.text[start..])));
    }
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
            held: Held::default(),
            has_boards: probes.iter().any(|probe| board_shape(probe).is_some()),
        }
    }

    fn hold(&mut self, scan: u64, sample: &[Bits]) {
        self.held.push(|text| text.push_str(itoa::Buffer::new().format(scan)));
        self.held.push(|text| match self.cycle.checked_mul(scan.saturating_sub(1).cast_signed()) {
            Some(time) => literal::push_time(text, time),
            None => text.push_str(">292y"),
        });
        for (probe, cells) in by_probe(&self.probes, sample).filter(|(probe, _)| board_shape(probe).is_none()) {
            self.held.push(|text| match probe.shape {
                None => Value::new(probe.ty, cells[0]).push_to(text),
                Some(_) => {
                    for (place, &bits) in cells.iter().enumerate() {
                        text.push(if place == 0 { '[' } else { ' ' });
                        push_cell(text, Value::new(probe.ty, bits));
                    }
                    text.push(']');
                }
            });
        }
        let (text, start) = (&mut self.held.text, self.held.pieces[self.held.pieces.len() - 1].0.end);
        for (probe, cells) in by_probe(&self.probes, sample).filter(|_| self.has_boards) {
            if let Some(shape) = board_shape(probe) {
                text.extend([&*printable(&probe.label), ":\n"]);
                push_board(text, shape, cells.iter().map(|&bits| Value::new(probe.ty, bits)), "  ");
            }
        }
        self.held.pieces.push((start..text.len(), 0));
        self.held.bytes += text.len() - start;
    }

    fn push_header(&mut self, text: &mut Vec<u8>) {
        if !self.header_widths.is_empty() {
            text.push(b'\n');
        }
        push_columns(text, self.header.iter().map(|label| (&**label, label.width())), &self.widths);
        self.header_widths.clone_from(&self.widths);
    }
}

impl Layout for Aligned {
    fn scan(&mut self, text: &mut Vec<u8>, scan: u64, sample: &[Bits]) {
        let first = self.held.pieces.len();
        self.hold(scan, sample);
        for (width, piece) in self.widths.iter_mut().zip(&self.held.pieces[first..]) {
            *width = piece.1.max(*width);
            self.held.bytes += *width;
        }
        if self.held.bytes >= HELD_BYTES {
            self.release(text);
        }
    }

    /// The header stands again wherever the columns have grown, or boards have come between.
    fn release(&mut self, text: &mut Vec<u8>) {
        let mut held = std::mem::take(&mut self.held);
        for pieces in held.pieces.chunks(self.widths.len() + 1) {
            if self.has_boards || self.widths != self.header_widths {
                self.push_header(text);
            }
            let piece = |(range, width): &(Range<usize>, usize)| (&held.text[range.clone()], *width);
            push_columns(text, pieces.iter().map(piece), &self.widths);
            text.extend_from_slice(piece(&pieces[self.widths.len()]).0.as_bytes());
        }
        held.text.clear();
        held.pieces.clear();
        self.held = Held { bytes: 0, ..held };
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

fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Each column comes with its own width.
fn push_columns<'a>(text: &mut Vec<u8>, columns: impl Iterator<Item = (&'a str, usize)>, widths: &[usize]) {
    for (place, ((column, own), width)) in columns.zip(widths).enumerate() {
        let gap = if place == 0 { 0 } else { 2 };
        text.resize(text.len() + gap + width - own, b' ');
        text.extend_from_slice(column.as_bytes());
    }
    text.push(b'\n');
}

fn push_cell(text: &mut String, value: Value) {
    match value.ty() {
        Type::Bool => text.push(if value.is_true() { '#' } else { '.' }),
        _ => value.push_to(text),
    }
}

fn push_board(text: &mut String, shape: Shape, values: impl Iterator<Item = Value>, indent: &str) {
    let mut cells = String::with_capacity(4 * shape.cells());
    let push = |value| {
        let start = cells.len();
        push_cell(&mut cells, value);
        let cell = &cells[start..];
        (start..cells.len(), if cell.is_ascii() { cell.len() } else { cell.chars().count() })
    };
    let pieces: Vec<(Range<usize>, usize)> = values.map(push).collect();
    let width = pieces.iter().map(|piece| piece.1).max().unwrap_or(0);
    for row in pieces.chunks(shape.cols as usize) {
        text.push_str(indent);
        for (col, (range, own)) in row.iter().enumerate() {
            (*own..width + usize::from(col > 0)).for_each(|_| text.push(' '));
            text.push_str(&cells[range.clone()]);
        }
        text.push('\n');
    }
}

/// The rows of a grid, its cells aligned right and a space apart; BOOL is `#` or `.`. Snapshots
/// hold these, so the layout is fixed for good.
pub fn draw_board(shape: Shape, values: impl IntoIterator<Item = Value>) -> Vec<String> {
    let mut text = String::new();
    push_board(&mut text, shape, values.into_iter(), "");
    text.lines().map(String::from).collect()
}
