//! The system and its circuit, against the reference evaluator, scan by scan on random diagrams.

use fastrand::Rng;

use super::operations::awkward;
use super::{meter, question, seeds, small};
use crate::engine::EngineKind;
use crate::engine::random::Recipe;
use crate::proof::bits::{Arithmetic, Circuit};
use crate::proof::variables::FreeVariable;
use crate::proof::words::{Clocks, Interval, Lanes, Ranges, System, Term, canonical, from_key};
use crate::runtime::Runtime;
use crate::value::{Bits, Value};

/// A system that is run on words, and checked in each scan against its ranges and its circuit.
struct Checked {
    system: System,
    ranges: Ranges,
    circuit: Option<Circuit>,
    lanes: Lanes,
    state: Vec<Bits>,
}

impl Checked {
    fn new(system: System, arithmetic: Option<Arithmetic>) -> Checked {
        let ranges = Ranges::new(&system);
        let circuit = arithmetic.and_then(|arithmetic| Circuit::new(&system, &ranges, arithmetic));
        let (lanes, state) = (Lanes::new(&system, system.terms.count(), 1), system.initial_state());
        Checked { system, ranges, circuit, lanes, state }
    }

    /// Gives the outputs.
    fn scan(&mut self, row: &[Bits], yaml: &str) -> Vec<Bits> {
        let (system, terms) = (&self.system, &self.system.terms);
        system.latches.iter().zip(&self.state).for_each(|(latch, &bits)| self.lanes.of_mut(latch.term)[0] = bits);
        system.inputs().into_iter().for_each(|(place, term)| self.lanes.of_mut(term)[0] = row[place]);
        self.lanes.evaluate(1);
        let value = |term: Term| self.lanes.get(term, 0);
        for term in terms.ids() {
            let is_within = self.ranges[term].includes(Interval::of(terms.repr(term), value(term)));
            assert!(is_within, "{:?} is {:#x}, beyond {:?}\n{yaml}", terms.form(term), value(term), self.ranges[term]);
        }
        if let Some(circuit) = &self.circuit {
            // Each input and free term has leaves of its own, and must be able to take its true value.
            let mut leaves = Vec::new();
            for (number, &bits) in circuit.latches.iter().zip(&self.state) {
                leaves.extend((0..number.bits.len()).map(|bit| bits >> bit & 1 == 1));
            }
            let inputs: Vec<Term> = system.inputs().into_iter().map(|(_, term)| term).collect();
            for term in terms.ids().filter(|term| inputs.contains(term) || circuit.free.contains(term)) {
                let width = if terms.repr(term).is_float() {
                    terms.repr(term).width() as usize
                } else {
                    self.ranges[term].width()
                };
                leaves.extend((0..width).map(|bit| value(term) >> bit & 1 == 1));
            }
            let mut leaves = leaves.into_iter();
            let nodes = circuit.aig.evaluate(|_| leaves.next().unwrap());
            assert!(circuit.in_range.value(&nodes), "{yaml}");
            for term in terms.ids() {
                let found = canonical(terms.repr(term), Circuit::read(&circuit.words[term], |bit| bit.value(&nodes)));
                assert_eq!(found, value(term), "{:?} of {:?}\n{yaml}", terms.form(term), terms.repr(term));
            }
        }
        self.state = system.latches.iter().map(|latch| value(latch.next)).collect();
        system.outputs.iter().map(|&output| value(output)).collect()
    }
}

/// Random inputs for one scan, given to the runtime too. Most stay as they were.
fn drive(row: &mut [Bits], system: &System, variables: &[FreeVariable], runtime: &mut Runtime, rng: &mut Rng) {
    for ((value, domain), variable) in row.iter_mut().zip(&*system.domains).zip(variables) {
        let FreeVariable::Cell(pins) = variable else { continue };
        if rng.u32(..4) == 0 {
            let (drawn, part) = (awkward(rng, domain.repr), domain.parts[0]);
            *value = if domain.contains(drawn) { drawn } else { from_key(domain.repr, rng.i128(part.low..=part.high)) };
        }
        let netlist = runtime.netlist();
        let ty = netlist.top_level_probe(netlist.inputs[pins[0].input].signal).ty;
        runtime.set_input(pins[0].input, pins[0].cell, Value::new(ty, *value));
    }
    runtime.scan();
}

fn compare_outputs(yaml: &str, seed: u64, scans: u32) {
    let (question, mut rng) = (question(yaml), Rng::with_seed(seed));
    let netlist = &question.sides[0].netlist;
    let outputs = netlist.outputs();
    let cells: Vec<_> = outputs.iter().flat_map(|probe| (0..probe.cells()).map(|cell| (probe.node, cell))).collect();
    let lowered =
        question.lower(&meter(), |lowering| cells.iter().map(|&(node, cell)| lowering.cell(0, node, cell)).collect());
    let (system, variables) = lowered.unwrap();
    let (mut row, diagram_seed) = (system.resting_inputs(), rng.u64(..));
    row[variables.iter().position(|variable| matches!(variable, FreeVariable::Seed)).unwrap()] = diagram_seed;
    let mut runtime = Runtime::new(netlist.clone(), diagram_seed, EngineKind::Reference);
    let arithmetic = if seed.is_multiple_of(3) { Arithmetic::Exact } else { Arithmetic::Abstract };
    let mut checked = Checked::new(system.simplified(), Some(arithmetic));
    for scan in 1..=scans {
        drive(&mut row, &system, &variables, &mut runtime, &mut rng);
        let expected: Vec<Bits> = cells.iter().map(|&(node, cell)| runtime.read(node, cell).bits()).collect();
        assert_eq!(checked.scan(&row, yaml), expected, "scan {scan} of seed {seed}\n{yaml}");
    }
}

#[test]
fn any_diagram_means_what_the_evaluator_says() {
    let recipe = Recipe { blocks: 6, shapes: &[(0, 1), (0, 3), (2, 2), (1, 3)], calm: false };
    seeds(16).for_each(|seed| compare_outputs(&recipe.diagram(seed).yaml(), seed, 8));
}

#[test]
fn timers_and_stamps_mean_what_the_evaluator_says() {
    seeds(60).for_each(|seed| compare_outputs(&small::diagram(seed, false), seed, 30));
}

#[test]
fn stopped_clocks_are_exact_until_they_escape() {
    let (mut scans_compared, mut escapes) = (0, 0);
    for seed in seeds(100) {
        let (yaml, mut rng) = (small::diagram(seed, false), Rng::with_seed(seed));
        let question = question(&yaml);
        let (netlist, clocks) = (&question.sides[0].netlist, [Clocks::Ages, Clocks::Stopped][rng.usize(..2)]);
        let broken = netlist.rules[0].broken;
        let (system, variables) = question.lower(&meter(), |lowering| Ok(vec![lowering.cell(0, broken, 0)?])).unwrap();
        let mut checked = Checked::new(system.simplified().with_clocks(clocks, netlist.cycle).simplified(), None);
        let (mut row, mut runtime) = (system.resting_inputs(), Runtime::new(netlist.clone(), 0, EngineKind::Reference));
        for scan in 1..=80 {
            drive(&mut row, &system, &variables, &mut runtime, &mut rng);
            let (expected, found) = (runtime.read(broken, 0).bits(), checked.scan(&row, &yaml));
            assert!(found[1] <= expected && expected <= found[0], "scan {scan} of seed {seed}\n{yaml}");
            if found[0] == 1 {
                escapes += 1 - found[1];
                break;
            }
            scans_compared += 1;
        }
    }
    assert!(scans_compared > 2_000 && escapes > 0, "{scans_compared} scans, {escapes} escapes");
}
