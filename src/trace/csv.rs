//! Traces and input tables as CSV.

use std::collections::{BTreeMap, BTreeSet};

use super::escape::csv_cell;
use super::number::{push_integer, push_number};
use super::{Layout, by_probe, cell_label};
use crate::netlist::{InputId, Netlist, Probe};
use crate::value::{Bits, Type, Value};

pub struct Csv {
    probes: Vec<Probe>,
}

impl Csv {
    pub fn start(text: &mut Vec<u8>, probes: &[Probe]) -> Csv {
        push_header(text, probes.iter().flat_map(|probe| (0..probe.cells()).map(|cell| cell_label(probe, cell))));
        Csv { probes: probes.to_vec() }
    }
}

impl Layout for Csv {
    fn scan(&mut self, text: &mut Vec<u8>, scan: u64, sample: &[Bits]) {
        push_integer(text, scan);
        for (probe, cells) in by_probe(&self.probes, sample) {
            for &bits in cells {
                text.push(b',');
                push_value(text, Value::new(probe.ty, bits));
            }
        }
        text.push(b'\n');
    }
}

/// The input table that makes these changes, each `(scan, input, cell, value)`, and whose last row
/// is no earlier than `last_scan`. Of two changes to a cell in one scan, the later counts.
pub fn write_inputs(
    netlist: &Netlist,
    changes: impl IntoIterator<Item = (u64, InputId, usize, Value)>,
    last_scan: u64,
) -> String {
    let mut rows = BTreeMap::<u64, BTreeMap<(InputId, usize), Value>>::new();
    for (scan, input, cell, value) in changes {
        rows.entry(scan).or_default().insert((input, cell), value);
    }
    if rows.last_key_value().map_or(0, |(&scan, _)| scan) < last_scan {
        rows.entry(last_scan).or_default();
    }
    let columns: BTreeSet<_> = rows.values().flat_map(BTreeMap::keys).collect();
    let label =
        |&&(input, cell): &&(InputId, usize)| cell_label(&netlist.top_level_probe(netlist.inputs[input].signal), cell);
    let mut text = Vec::new();
    push_header(&mut text, columns.iter().map(label));
    for (&scan, row) in &rows {
        push_integer(&mut text, scan);
        for &column in &columns {
            text.push(b',');
            row.get(column).into_iter().for_each(|&value| push_value(&mut text, value));
        }
        text.push(b'\n');
    }
    String::from_utf8_lossy(&text).into_owned()
}

/// The header of a table with a column for each cell of each input, and how many those are.
pub fn input_header(netlist: &Netlist) -> (String, usize) {
    let probes: Vec<Probe> = netlist.inputs.iter().map(|input| netlist.top_level_probe(input.signal)).collect();
    let mut text = Vec::new();
    Csv::start(&mut text, &probes);
    (String::from_utf8_lossy(&text).into_owned(), probes.iter().map(Probe::cells).sum())
}

/// A row of that table, with values in some of its columns, given in order.
pub fn input_row(scan: u64, columns: usize, values: &[(usize, Value)]) -> Vec<u8> {
    let (mut text, mut values) = (Vec::new(), values.iter().peekable());
    push_integer(&mut text, scan);
    for column in 0..columns {
        text.push(b',');
        if let Some(&(_, value)) = values.next_if(|(place, _)| *place == column) {
            push_value(&mut text, value);
        }
    }
    text.push(b'\n');
    text
}

fn push_header(text: &mut Vec<u8>, labels: impl Iterator<Item = String>) {
    text.extend_from_slice(b"scan");
    for label in labels {
        text.push(b',');
        text.extend_from_slice(csv_cell(&label).as_bytes());
    }
    text.push(b'\n');
}

fn push_value(text: &mut Vec<u8>, value: Value) {
    match value.ty() {
        Type::Enum(_) => text.extend_from_slice(csv_cell(&value.to_string()).as_bytes()),
        _ => push_number(text, value),
    }
}
