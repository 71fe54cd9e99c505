//! Each layer against the one that it must agree with, on random diagrams; and verdicts that are known.
//!
//! `SEEDS=0..2000 cargo test --release --lib proof` searches further than the usual few.

mod circuit;
mod methods;
mod operations;
mod small;
mod verdicts;

use std::time::Duration;

use super::{Meter, Question, Side};
use crate::engine::random;
use crate::load::Document;
use crate::netlist::Netlist;
use crate::runtime::Interrupt;

/// An optimised build tries more of them.
fn seeds(in_debug: u64) -> std::ops::Range<u64> {
    random::seeds(if cfg!(debug_assertions) { in_debug } else { 15 * in_debug })
}

fn netlist(yaml: &str) -> Netlist {
    let loaded = Document::from_text("a.yaml", yaml).and_then(|document| document.netlist(&Default::default()));
    loaded.unwrap_or_else(|errors| panic!("{errors}\n{yaml}")).0
}

fn question(yaml: &str) -> Question {
    Question::new(vec![Side::new(netlist(yaml))])
}

fn meter() -> Meter {
    Meter::new(Duration::from_secs(120), Interrupt::default())
}
