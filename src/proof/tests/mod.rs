//! Each layer against the one that it must agree with, on random diagrams; and verdicts that are known.

mod circuit;
mod methods;
mod operations;
mod small;
mod verdicts;

use std::time::Duration;

use super::{Meter, Question, Side};
use crate::load::Document;
use crate::netlist::Netlist;
use crate::runtime::Interrupt;

/// An optimised build tries more seeds; `PROOF_SEEDS` says how many times as many.
fn seeds(in_debug: u64) -> std::ops::Range<u64> {
    let usual = if cfg!(debug_assertions) { 1 } else { 15 };
    0..in_debug * std::env::var("PROOF_SEEDS").map_or(usual, |factor| factor.parse().unwrap())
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
