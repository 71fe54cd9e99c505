//! Traces as a Value Change Dump (IEEE 1364), for waveform viewers.

use super::escape::vcd_word;
use super::number::{push_integer, push_number};
use super::{Layout, cell_label};
use crate::netlist::{Netlist, Probe};
use crate::value::{Bits, Type, Value};

const TIMESCALES: [(&str, u64); 3] = [("ms", 1_000_000), ("us", 1_000), ("ns", 1)];

pub struct Vcd {
    /// The type of each variable, of which a grid has one per cell.
    types: Vec<Type>,
    ticks_per_scan: u64,
    previous: Option<Vec<Bits>>,
}

impl Vcd {
    pub fn start(text: &mut Vec<u8>, probes: &[Probe], netlist: &Netlist) -> Vcd {
        let cycle = netlist.cycle.unsigned_abs();
        let (unit, tick) = *TIMESCALES.iter().find(|(_, tick)| cycle.is_multiple_of(*tick)).unwrap_or(&TIMESCALES[2]);
        let scope = vcd_word(netlist.name());
        text.extend(format!("$version scanloop $end\n$timescale 1 {unit} $end\n$scope module {scope} $end\n").bytes());
        let mut types = Vec::new();
        for probe in probes {
            for cell in 0..probe.cells() {
                push_declaration(text, types.len(), probe.ty, &cell_label(probe, cell));
                types.push(probe.ty);
            }
        }
        text.extend_from_slice(b"$upscope $end\n$enddefinitions $end\n");
        Vcd { types, ticks_per_scan: cycle / tick, previous: None }
    }

    fn push_time(&self, text: &mut Vec<u8>, scans_before: u64) {
        text.push(b'#');
        push_integer(text, u128::from(scans_before) * u128::from(self.ticks_per_scan));
        text.push(b'\n');
    }
}

impl Layout for Vcd {
    fn scan(&mut self, text: &mut Vec<u8>, scan: u64, sample: &[Bits]) {
        if self.previous.as_deref() == Some(sample) {
            return;
        }
        self.push_time(text, scan.saturating_sub(1));
        let values = self.types.iter().zip(sample).map(|(&ty, &bits)| Value::new(ty, bits)).enumerate();
        if let Some(previous) = &mut self.previous {
            for (variable, value) in values.filter(|(variable, value)| previous[*variable] != value.bits()) {
                push_change(text, variable, value);
            }
            previous.copy_from_slice(sample);
        } else {
            text.extend_from_slice(b"$dumpvars\n");
            values.for_each(|(variable, value)| push_change(text, variable, value));
            text.extend_from_slice(b"$end\n");
            self.previous = Some(sample.to_vec());
        }
    }

    /// The last scan lasts a cycle like any other.
    fn end(&mut self, text: &mut Vec<u8>, last_scan: u64) {
        self.push_time(text, last_scan);
    }
}

fn push_declaration(text: &mut Vec<u8>, variable: usize, ty: Type, label: &str) {
    let (kind, width) = match ty {
        Type::Bool => ("wire", 1),
        Type::Real | Type::Lreal | Type::Time => ("real", 64),
        Type::Enum(_) => ("string", 1),
        _ if ty.repr().is_signed() => ("integer", ty.repr().width()),
        _ => ("wire", ty.repr().width()),
    };
    text.extend(format!("$var {kind} {width} ").bytes());
    push_code(text, variable);
    let name = vcd_word(label);
    // GTKWave takes a last `[1]` for a range of bits, unless a range follows. For one bit that is right.
    let range = if name.ends_with(']') && ty != Type::Bool { format!(" [{}:0]", width - 1) } else { String::new() };
    text.extend(format!(" {name}{range} $end\n").bytes());
}

fn push_change(text: &mut Vec<u8>, variable: usize, value: Value) {
    match value.ty() {
        Type::Bool => push_number(text, value),
        Type::Real | Type::Lreal | Type::Time => {
            text.push(b'r');
            push_number(text, value);
        }
        Type::Enum(_) => text.extend(format!("s{}", vcd_word(&value.to_string())).bytes()),
        _ => {
            let bits = value.bits();
            text.push(b'b');
            text.extend((0..=bits.checked_ilog2().unwrap_or(0)).rev().map(|bit| b'0' + (bits >> bit & 1) as u8));
        }
    }
    if value.ty() != Type::Bool {
        text.push(b' ');
    }
    push_code(text, variable);
    text.push(b'\n');
}

/// A variable's short name. It leaves out `#` and `$`, which simple readers take for a time or a keyword.
fn push_code(text: &mut Vec<u8>, mut variable: usize) {
    const FIRST: u8 = b'%';
    const BASE: usize = (b'~' - FIRST + 1) as usize;
    loop {
        text.push(FIRST + (variable % BASE) as u8);
        variable /= BASE;
        if variable == 0 {
            return;
        }
    }
}
