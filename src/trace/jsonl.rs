//! Traces as JSON Lines.

use super::escape::json_string;
use super::number::{push_integer, push_number};
use super::{Layout, by_probe};
use crate::netlist::Probe;
use crate::value::{Bits, Type, Value};

pub struct Jsonl {
    probes: Vec<Probe>,
    /// `,"motor":` for each probe.
    keys: Vec<String>,
}

impl Jsonl {
    pub fn new(probes: &[Probe]) -> Jsonl {
        // A signal called `scan` must not hide the scan's number.
        let key = |probe: &Probe| json_string(if probe.label == "scan" { "(scan)" } else { &probe.label });
        Jsonl { probes: probes.to_vec(), keys: probes.iter().map(|probe| format!(",{}:", key(probe))).collect() }
    }
}

impl Layout for Jsonl {
    fn scan(&mut self, text: &mut Vec<u8>, scan: u64, sample: &[Bits]) {
        text.extend_from_slice(b"{\"scan\":");
        push_integer(text, scan);
        for ((probe, cells), key) in by_probe(&self.probes, sample).zip(&self.keys) {
            text.extend_from_slice(key.as_bytes());
            let push_cell = |text: &mut Vec<u8>, &bits: &Bits| push_value(text, Value::new(probe.ty, bits));
            match probe.shape {
                None => push_cell(text, &cells[0]),
                Some(shape) if shape.two_d => {
                    push_array(text, cells.chunks(shape.cols as usize), |text, row| push_array(text, row, push_cell));
                }
                Some(_) => push_array(text, cells, push_cell),
            }
        }
        text.extend_from_slice(b"}\n");
    }
}

fn push_array<T>(text: &mut Vec<u8>, items: impl IntoIterator<Item = T>, push_item: impl Fn(&mut Vec<u8>, T)) {
    text.push(b'[');
    for (place, item) in items.into_iter().enumerate() {
        if place > 0 {
            text.push(b',');
        }
        push_item(text, item);
    }
    text.push(b']');
}

fn push_value(text: &mut Vec<u8>, value: Value) {
    match value.ty() {
        Type::Bool => text.extend_from_slice(if value.is_true() { b"true" } else { b"false" }),
        ty if matches!(ty, Type::Enum(_)) || (ty.is_real() && !value.as_real().is_finite()) => {
            text.extend_from_slice(json_string(&value.to_string()).as_bytes());
        }
        _ => push_number(text, value),
    }
}
