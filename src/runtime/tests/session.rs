//! A seeded run of a diagram that does all that a user can, and records what it sees.

use fastrand::Rng;

use crate::engine::EngineKind;
use crate::netlist::{Member, Netlist, SignalId};
use crate::runtime::{Checkpoint, Runtime};
use crate::value::{Type, Value};

/// What was seen after one step of a session.
#[derive(PartialEq)]
pub struct Sight {
    pub signals: Vec<(String, Vec<Value>)>,
    pub checkpoint: Checkpoint,
}

/// A seeded run with inputs, forces and jumps back. It picks signals by name, not by their order.
pub struct Session {
    pub runtime: Runtime,
    rng: Rng,
    signals: Vec<SignalId>,
    observed: Vec<SignalId>,
    sights: Vec<Sight>,
}

impl Session {
    pub fn new(netlist: &Netlist, seed: u64, kind: EngineKind) -> Session {
        let root = netlist.root();
        let blocks = root.body().iter().flat_map(|member| match *member {
            Member::Signal(signal) => vec![signal],
            Member::Block(block) => netlist.blocks[block].outputs.clone(),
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
    pub fn play(mut self, steps: usize, other: Option<&[Sight]>) -> Vec<Sight> {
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
            self.sights.push(Sight { signals: self.look_round(), checkpoint: self.runtime.checkpoint() });
        }
        self.sights
    }

    pub fn look_round(&self) -> Vec<(String, Vec<Value>)> {
        self.observed.iter().map(|&signal| self.look(signal)).collect()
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

    pub fn set_inputs(&mut self) {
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
