//! Any text as an expression: on a wire, in a grid that it may read itself, or in a loop.

#![no_main]

use scanloop::internals::Document;
use scanloop_fuzz::{RIG, check_and_scan, shown};

const PLACES: [&str; 3] = ["from", "grid: [2, 3], from", "type: DELAY, grid: 3, IN"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (place, quoted) = (PLACES[text.len() % PLACES.len()], text.replace('\'', "''"));
    let diagram = format!("{RIG}  x: {{{place}: '{quoted}'}}").replacen("outputs:", "outputs:\n  x: x", 1);
    shown(Document::from_text("fuzz.yaml", &diagram)).as_ref().and_then(check_and_scan);
});
