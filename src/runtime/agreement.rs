//! Property tests: on random diagrams, every engine gives the bits that the reference gives.
//!
//! `SEEDS=0..5000 cargo test --release --lib agreement` searches further than the usual few.

use std::ops::Range;

use fastrand::Rng;

use super::{Checkpoint, Runtime};
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::engine::random::Recipe;
use crate::load::Document;
use crate::netlist::{Netlist, SignalId};
use crate::value::{Type, Value};

/// What was seen after one step of a session.
#[derive(PartialEq)]
struct Sight {
    signals: Vec<(String, Vec<Value>)>,
    checkpoint: Checkpoint,
}

/// A seeded run with inputs, forces and jumps back. It picks signals by name, not by their order.
struct Session {
    runtime: Runtime,
    rng: Rng,
    signals: Vec<SignalId>,
    observed: Vec<SignalId>,
    sights: Vec<Sight>,
}

impl Session {
    fn new(netlist: &Netlist, seed: u64, kind: EngineKind) -> Session {
        let root = netlist.root();
        let blocks = root.body().iter().flat_map(|member| match *member {
            crate::netlist::Member::Signal(signal) => vec![signal],
            crate::netlist::Member::Block(block) => netlist.blocks[block].outputs.clone(),
            _ => Vec::new(),
        });
        let mut signals: Vec<SignalId> = root.inputs().chain(blocks).chain(root.outputs()).collect();
        signals.sort_by_key(|&signal| netlist.signal_path(signal));
        let (mut rng, mut runtime) = (Rng::with_seed(seed), Runtime::new(netlist.clone(), seed, kind));
        let shown = |&signal: &SignalId| root.outputs().any(|output| output == signal) || rng.u32(..4) == 0;
        let observed: Vec<SignalId> = signals.iter().copied().filter(shown).collect();
        observed.iter().for_each(|&signal| runtime.observe(netlist.signals[signal].node));
        Session { runtime, rng, signals, observed, sights: Vec::new() }
    }

    /// Restores the checkpoints of `other` where there is one, and else its own.
    fn play(mut self, steps: usize, other: Option<&[Sight]>) -> Vec<Sight> {
        for step in 0..steps {
            match self.rng.u32(..16) {
                0 if step > 0 => {
                    let earlier = &other.unwrap_or(&self.sights)[self.rng.usize(..step)];
                    self.runtime.restore(&earlier.checkpoint);
                }
                1 | 2 => _ = self.runtime.run(self.rng.u64(2..5), None),
                choice => {
                    match choice {
                        3 => self.force(),
                        4..10 => self.set_inputs(),
                        _ => {}
                    }
                    self.runtime.scan();
                }
            }
            let signals = self.observed.iter().map(|&signal| self.look(signal)).collect();
            self.sights.push(Sight { signals, checkpoint: self.runtime.checkpoint() });
        }
        self.sights
    }

    fn look(&self, signal: SignalId) -> (String, Vec<Value>) {
        let netlist = self.runtime.netlist();
        let node = netlist.signals[signal].node;
        let values = self.runtime.column(node).iter().map(|bits| Value::new(netlist.nodes[node].ty, bits)).collect();
        (netlist.signal_path(signal), values)
    }

    /// A cell of a signal and a value for it.
    fn poke(&mut self, signal: SignalId) -> (usize, Value) {
        let netlist = self.runtime.netlist();
        let node = netlist.signals[signal].node;
        let (ty, cells) = (netlist.nodes[node].ty, netlist.cells(node));
        let value = match ty {
            Type::Real | Type::Lreal if self.rng.bool() => Value::from_real(ty, f64::from(self.rng.i8(..)) / 4.0),
            _ if self.rng.bool() => Value::from_integer(ty, self.rng.i128(-2..9)),
            _ => None,
        };
        let cell = [0, cells - 1, self.rng.usize(..cells), self.rng.usize(..cells)][self.rng.usize(..4)];
        (cell, value.unwrap_or_else(|| Value::new(ty, self.rng.u64(..) & ty.repr().mask())))
    }

    fn set_inputs(&mut self) {
        for signal in self.signals.clone() {
            let netlist = self.runtime.netlist();
            let Some(input) = netlist.input_of(signal) else { continue };
            let is_grid = netlist.cells(netlist.signals[signal].node) > 1;
            for _ in 0..if is_grid { self.rng.u32(..4) } else { self.rng.u32(..3) / 2 } {
                let (cell, value) = self.poke(signal);
                self.runtime.set_input(input, cell, value);
            }
        }
    }

    fn force(&mut self) {
        let signal = self.signals[self.rng.usize(..self.signals.len())];
        let (cell, value) = self.poke(signal);
        self.runtime.force(signal, cell, (self.rng.u32(..5) > 0).then_some(value));
    }
}

fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return 0..usual };
    let (start, end) = range.split_once("..").expect("SEEDS is like 0..100");
    start.parse().unwrap()..end.parse().unwrap()
}

fn load(yaml: &str) -> Netlist {
    let loaded = Document::from_text("random.yaml", yaml).and_then(|document| document.netlist(&Options::default()));
    loaded.unwrap_or_else(|errors| panic!("{}\n{yaml}", errors.render(false))).0
}

fn assert_same_signals(expected: &[Sight], found: &[Sight], what: &str) {
    for (step, (expected, found)) in expected.iter().zip(found).enumerate() {
        for ((name, expected), (_, found)) in expected.signals.iter().zip(&found.signals) {
            if let Some(cell) = expected.iter().zip(found).position(|(expected, found)| expected != found) {
                panic!("step {step}: {name}, cell {cell}, is {}, not {}, with {what}", found[cell], expected[cell]);
            }
        }
    }
}

fn assert_engines_agree(yaml: &str, seed: u64, steps: usize) {
    let netlist = load(yaml);
    let expected = Session::new(&netlist, seed, EngineKind::Reference).play(steps, None);
    for kind in EngineKind::variants() {
        let what = format!("{kind:?} on seed {seed}:\n{yaml}");
        let found = Session::new(&netlist, seed, kind).play(steps, Some(&expected));
        assert_same_signals(&expected, &found, &what);
        let step = expected.iter().zip(&found).position(|(expected, found)| expected != found);
        assert!(step.is_none(), "step {step:?}: the checkpoints differ, with {what}");
    }
}

#[test]
fn engines_agree_on_small_grids() {
    seeds(25).for_each(|seed| assert_engines_agree(&Recipe::SMALL.diagram(seed).yaml(), seed, 16));
}

#[test]
fn engines_agree_on_grids_of_several_words() {
    let recipe = Recipe { blocks: 6, shapes: &[(0, 64), (0, 70), (9, 9), (2, 64), (0, 5)], calm: false };
    seeds(5).for_each(|seed| assert_engines_agree(&recipe.diagram(seed).yaml(), seed, 8));
}

#[test]
fn engines_agree_on_grids_of_several_tiles() {
    let recipe = Recipe { blocks: 4, shapes: &[(0, 1100), (17, 64), (35, 33), (0, 3)], calm: true };
    seeds(2).for_each(|seed| assert_engines_agree(&recipe.diagram(seed).yaml(), seed, 6));
}

/// The reference is too slow for long runs on large grids, but a restored engine skips nothing.
#[test]
fn skipping_idle_tiles_changes_nothing() {
    let recipe = Recipe { blocks: 6, shapes: &[(0, 2600), (40, 64), (77, 33), (0, 3)], calm: true };
    for seed in seeds(4) {
        let yaml = recipe.diagram(seed).yaml();
        let netlist = load(&yaml);
        let [mut skipping, mut restored] = [(); 2].map(|()| Session::new(&netlist, seed, EngineKind::variants()[0]));
        for step in 0..24 {
            for session in [&mut skipping, &mut restored] {
                if step % 6 == 0 {
                    session.set_inputs();
                }
                session.runtime.scan();
            }
            restored.runtime.restore(&restored.runtime.checkpoint());
            let columns =
                |session: &Session| -> Vec<_> { session.observed.iter().map(|&signal| session.look(signal)).collect() };
            assert!(columns(&skipping) == columns(&restored), "step {step} on seed {seed}:\n{yaml}");
        }
        assert!(skipping.runtime.checkpoint() == restored.runtime.checkpoint(), "seed {seed}:\n{yaml}");
    }
}

#[test]
fn the_order_of_keys_changes_nothing() {
    for seed in seeds(25) {
        let diagram = Recipe::SMALL.diagram(!seed);
        let [plain, shuffled] = [diagram.yaml(), diagram.shuffled_yaml(seed)];
        let [expected, found] =
            [&plain, &shuffled].map(|yaml| Session::new(&load(yaml), seed, EngineKind::Auto).play(10, None));
        assert_same_signals(&expected, &found, &format!("seed {seed}:\n{shuffled}"));
    }
}
