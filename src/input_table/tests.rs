//! Properties of tables, on seeded random values.

use std::io::Cursor;

use super::*;
use crate::diagnostic::Result;
use crate::load::Document;
use crate::netlist::{InputId, Netlist};
use crate::trace::write_inputs;
use crate::value::{Type, Value};

type Change = (u64, InputId, usize, Value);

/// A diagram with a retained input of each type, each of two cells.
pub fn every_type() -> Netlist {
    let inputs = Type::ELEMENTARY.map(|ty| format!("  a_{ty}: {{type: {ty}, grid: 2, retain: true}}\n")).concat();
    Document::from_text("types.yaml", &format!("inputs:\n{inputs}")).unwrap().netlist(&Default::default()).unwrap().0
}

/// A value for each cell of each input, of any size.
pub fn random_row(netlist: &Netlist, scan: u64, random: &mut fastrand::Rng) -> Vec<Change> {
    let cells = netlist.inputs.entries().flat_map(|(id, input)| [0, 1].map(|cell| (id, input.signal, cell)));
    let changes = cells.map(|(id, signal, cell)| {
        let ty = netlist.top_level_probe(signal).ty;
        let bits = random.u64(..) >> if random.bool() { 0 } else { random.u32(..64) };
        (scan, id, cell, Value::new(ty, bits & ty.repr().mask()))
    });
    changes.collect()
}

fn read_table(netlist: &Netlist, text: Vec<u8>) -> Result<Vec<Change>> {
    let mut table = InputTable::from_reader("table", Cursor::new(text), netlist, OutputColumns::Expect)?;
    let mut changes = Vec::new();
    while let Some(row) = table.next_row()? {
        changes.extend(row.inputs.iter().map(|&(input, cell, value)| (row.scan, input, cell, value)));
    }
    Ok(changes)
}

#[test]
fn every_value_comes_back_from_a_table_with_either_decimal_mark() {
    let (netlist, mut random) = (every_type(), fastrand::Rng::with_seed(1));
    let changes: Vec<Change> = (1..=200).flat_map(|row| random_row(&netlist, row * 3, &mut random)).collect();
    let text = write_inputs(&netlist, changes.iter().copied(), 0);
    for text in [text.replace(',', ";").replace('.', ","), text] {
        assert_eq!(read_table(&netlist, text.into()).unwrap(), changes);
    }
}

#[test]
fn a_mangled_table_is_read_or_refused_in_a_short_message() {
    let (netlist, mut random) = (every_type(), fastrand::Rng::with_seed(2));
    let clean = "time;a_BOOL[0];a_INT[1];a_REAL[0];a_TIME[1]\n0;on;16#FF;1.234,5;T#1s\n0:00:01;0;-1e2;1,234;2,5\n";
    let pieces = ["\"", "'", ",", ".", ";", "#", " # ", "[", "]", "\n", "\r", "é", "−", "e9999", "-", ":", "\0", "="];
    let mut refused = 0;
    for _ in 0..500 {
        let mut text = clean.as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text.splice(at..at + random.usize(..2), random.choice(pieces).unwrap().bytes());
        }
        if let Err(errors) = read_table(&netlist, text) {
            assert!(errors.0.iter().all(|error| error.message.len() < 200), "{errors}");
            refused += 1;
        }
    }
    assert!((100..500).contains(&refused), "{refused}");
}
