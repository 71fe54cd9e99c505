//! Any bytes as what a Modbus client sends to a server of `rig.yaml`.

#![no_main]

use scanloop::internals::{Image, Map, WordOrder, answer_stream};
use scanloop_fuzz::rig;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (_, netlist) = rig();
    let image = Image::new(Map::new(&netlist).0, WordOrder::HighFirst);
    for reply in answer_stream(bytes, &image) {
        assert!(reply.len() <= 260 && usize::from(reply[5]) + 6 == reply.len());
    }
    for (input, cell, value) in image.take_writes() {
        let node = netlist.signals[netlist.inputs[input].signal].node;
        assert!(cell < netlist.cells(node) && value.ty() == netlist.nodes[node].ty);
        assert!(value.ty().is_real() || value.ty().range().contains(&value.as_integer()));
    }
});
