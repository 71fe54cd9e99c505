//! The frames of PDR, and the questions that it asks of them.

use std::rc::Rc;

use crate::proof::bits::{Aig, Answer, Circuit, Lit, Sat};
use crate::proof::meter::Meter;

/// Solvers are made afresh after this many questions, each of which leaves a clause behind.
const MAX_QUESTIONS: u32 = 400;

/// A set of states: literals of the circuit's `state`, sorted, that all hold.
pub type Cube = Vec<Lit>;

pub struct Frames {
    pub circuit: Rc<Circuit>,
    /// The circuit's, with more gates and leaves.
    pub aig: Aig,
    /// Invariants that are known already.
    pub given: Vec<Lit>,
    /// `blocked[k]`: cubes that cannot be reached within `k` scans, nor are known not to be within more.
    pub blocked: Vec<Vec<Cube>>,
    /// One for each frame; assuming it switches the frame's clauses on.
    switches: Vec<Lit>,
    sat: Sat,
    /// Knows no frame.
    lifter: Sat,
    questions: u32,
    meter: Meter,
}

impl Frames {
    pub fn new(circuit: Rc<Circuit>, aig: Aig, given: Vec<Lit>, meter: &Meter) -> Frames {
        let (sat, lifter, meter) = (Sat::new(meter), Sat::new(meter), meter.clone());
        let (blocked, switches) = (Vec::new(), Vec::new());
        let mut frames = Frames { circuit, aig, given, blocked, switches, sat, lifter, questions: 0, meter };
        frames.add_frame();
        frames.renew();
        frames
    }

    pub fn bytes(&self) -> usize {
        self.aig.bytes() + self.sat.bytes() + self.lifter.bytes() + self.blocked.iter().flatten().count() * 200
    }

    pub fn top(&self) -> usize {
        self.blocked.len() - 1
    }

    pub fn add_frame(&mut self) {
        self.blocked.push(Vec::new());
        self.switches.push(self.aig.leaf());
        if let [.., lower, upper] = self.switches[..] {
            self.sat.add_clause(&self.aig, &[!lower, upper]);
        }
    }

    fn renew(&mut self) {
        (self.sat, self.lifter, self.questions) = (Sat::new(&self.meter), Sat::new(&self.meter), 0);
        for &known in self.given.iter().chain([&self.circuit.in_range]) {
            self.sat.add_clause(&self.aig, &[known]);
        }
        self.sat.add_clause(&self.aig, &[self.circuit.assumed]);
        for (&bit, &value) in self.circuit.state.iter().zip(&self.circuit.init) {
            self.sat.add_clause(&self.aig, &[!self.switches[0], bit.is(value)]);
        }
        self.switches.windows(2).for_each(|pair| self.sat.add_clause(&self.aig, &[!pair[0], pair[1]]));
        for (cubes, &switch) in self.blocked.iter().zip(&self.switches) {
            cubes.iter().for_each(|cube| self.sat.add_clause(&self.aig, &clause(cube, switch)));
        }
    }

    /// The state's leaves are the first nodes of the graph.
    pub fn bit(lit: Lit) -> usize {
        lit.node() - 1
    }

    fn primed(&self, lit: Lit) -> Lit {
        self.circuit.next[Frames::bit(lit)].is(!lit.is_negated())
    }

    fn holds_at_first(&self, lit: Lit) -> bool {
        self.circuit.init[Frames::bit(lit)] != lit.is_negated()
    }

    pub fn has_initial_state(&self, cube: &[Lit]) -> bool {
        cube.iter().all(|&lit| self.holds_at_first(lit))
    }

    pub fn block(&mut self, cube: Cube, level: usize) {
        for cubes in &mut self.blocked[..=level] {
            self.meter.spend(10 * cubes.len() as u64);
            cubes.retain(|other| !is_subset(&cube, other));
        }
        self.sat.add_clause(&self.aig, &clause(&cube, self.switches[level]));
        self.blocked[level].push(cube);
    }

    pub fn is_blocked(&self, cube: &[Lit], level: usize) -> bool {
        self.blocked[level..].iter().flatten().any(|other| is_subset(other, cube))
    }

    /// Whether this can hold in a scan that starts in the frame.
    pub fn can_hold(&mut self, lit: Lit, level: usize) -> Answer {
        self.sat.solve(&self.aig, &[self.switches[level], lit])
    }

    /// Whether a scan can go into the cube from outside it, from the frame below `level`. After a no,
    /// the cube keeps only the literals that this rests on, and still leaves out the initial state.
    pub fn can_enter(&mut self, cube: &mut Cube, level: usize) -> Answer {
        self.questions += 1;
        if self.questions > MAX_QUESTIONS {
            self.renew();
        }
        let switch = self.aig.leaf();
        self.sat.add_clause(&self.aig, &clause(cube, switch));
        let entered = cube.iter().map(|&lit| self.primed(lit));
        let assumptions: Vec<Lit> = [self.switches[level - 1], switch].into_iter().chain(entered).collect();
        let answer = self.sat.solve(&self.aig, &assumptions);
        if answer == Answer::No {
            let is_needed = |lit| self.sat.was_needed(self.primed(lit));
            let excludes_first = |lit: &Lit| !self.holds_at_first(*lit);
            let witness = cube.iter().copied().filter(excludes_first).max_by_key(|&lit| is_needed(lit));
            cube.retain(|&lit| is_needed(lit) || Some(lit) == witness);
        }
        self.sat.add_clause(&self.aig, &[!switch]);
        answer
    }

    /// After a yes: whether this literal of the state held.
    pub fn held(&self, lit: Lit) -> bool {
        self.sat.value(lit)
    }

    /// After a yes: the other leaves as they were, and as many states as possible from which they
    /// too lead into the cube, or without one make `trouble` hold.
    pub fn predecessor(&mut self, into: Option<&[Lit]>, trouble: Lit) -> (Vec<Lit>, Cube) {
        let goals: Vec<Lit> = into.map_or(vec![trouble], |cube| cube.iter().map(|&lit| self.primed(lit)).collect());
        let switch = self.aig.leaf();
        self.lifter.add_clause(&self.aig, &clause(&[&*goals, &[self.circuit.assumed]].concat(), switch));
        let as_found = |leaves: &[Lit]| leaves.iter().map(|&leaf| leaf.is(self.sat.value(leaf))).collect::<Vec<_>>();
        let (leaves, mut cube) = (as_found(&self.circuit.free_leaves), as_found(&self.circuit.state));
        cube.retain(|&lit| self.lifter.knows(lit));
        let known = leaves.iter().copied().filter(|&leaf| self.lifter.knows(leaf));
        let assumptions: Vec<Lit> = [switch].into_iter().chain(known).chain(cube.iter().copied()).collect();
        if self.lifter.solve(&self.aig, &assumptions) == Answer::No {
            cube.retain(|&lit| self.lifter.was_needed(lit));
        }
        self.lifter.add_clause(&self.aig, &[!switch]);
        (leaves, cube)
    }
}

/// That the literals do not all hold, while the switch is on.
fn clause(cube: &[Lit], switch: Lit) -> Vec<Lit> {
    cube.iter().chain([&switch]).map(|&lit| !lit).collect()
}

fn is_subset(small: &[Lit], large: &[Lit]) -> bool {
    let mut large = large.iter();
    small.len() <= large.len() && small.iter().all(|lit| large.find(|&other| other >= lit) == Some(lit))
}
