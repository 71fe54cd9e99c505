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

/// How many times more seeds to try: `PROOF_SEEDS=50 cargo test --release --lib proof`.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("PROOF_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

fn netlist(yaml: &str) -> Netlist {
    let loaded = Document::from_text("a.yaml", yaml).and_then(|document| document.netlist(&Default::default()));
    loaded.unwrap_or_else(|errors| panic!("{errors}\n{yaml}")).0
}

fn question(yaml: &str) -> Question {
    Question::new(vec![Side::new(netlist(yaml))])
}

fn meter() -> Meter {
    Meter::new(Duration::MAX, Interrupt::default())
}
