//! Any bytes as a table of inputs, or of vectors.

#![no_main]

use std::io::Cursor;

use scanloop::internals::{InputTable, OutputColumns};
use scanloop_fuzz::{rig, shown};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (_, netlist) = rig();
    for outputs in [OutputColumns::PassOver, OutputColumns::Expect] {
        let table = InputTable::from_reader("fuzz.csv", Cursor::new(bytes.to_vec()), &netlist, outputs);
        let Some(mut table) = shown(table) else { continue };
        let mut last = 0;
        while let Some(Some(row)) = shown(table.next_row()) {
            assert!(row.scan >= last.max(1));
            last = row.scan;
        }
        table.take_warnings().to_string();
    }
});
