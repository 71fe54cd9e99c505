//! Property-directed reachability (PDR, or IC3). It learns clauses that hold for the first `k` scans,
//! for growing `k`, until those of one frame hold for ever.

use std::rc::Rc;

use super::certificate::Certificate;
use super::frames::{Cube, Frames};
use super::{Advance, Method};
use crate::proof::bits::{Aig, Answer, Circuit, Lit};
use crate::proof::model::Model;
use crate::proof::trace::Trace;

/// How many states that stand in the way of dropping one literal are blocked for its sake.
const MAX_OBSTACLES: u32 = 2;
/// Generalising a cube ends once this many literals in a row have had to stay.
const MAX_FAILURES: u32 = 12;

pub struct Pdr {
    model: Rc<Model>,
    frames: Frames,
    trouble: Lit,
    /// From trouble backward. Each is one frame below the last, and leads into it.
    obligations: Vec<Obligation>,
    /// The frame whose cubes are being moved up, and those still to try.
    pushing: Option<(usize, Vec<Cube>)>,
    /// For each bit of state, how much it has been in cubes of late.
    activity: Vec<u64>,
    certificate: Option<Certificate>,
}

struct Obligation {
    cube: Cube,
    /// The leaves that are not state, in the scan that leaves the cube.
    leaves: Vec<Lit>,
}

impl Pdr {
    pub fn new(model: &Rc<Model>, circuit: Rc<Circuit>) -> Pdr {
        let aig = circuit.aig.clone();
        Pdr::knowing(model, circuit, aig, Vec::new())
    }

    /// With some invariants to start from, in a graph that is the circuit's with more gates. They are
    /// checked with the rest, but [`Method::safe_scans`] takes them on trust.
    pub fn knowing(model: &Rc<Model>, circuit: Rc<Circuit>, aig: Aig, given: Vec<Lit>) -> Pdr {
        Pdr {
            model: Rc::clone(model),
            trouble: circuit.lit(model.trouble),
            activity: vec![0; circuit.state.len()],
            frames: Frames::new(circuit, aig, given, &model.meter),
            obligations: Vec::new(),
            pushing: None,
            certificate: None,
        }
    }

    /// Whether it has its invariant, and only the check is left.
    pub fn is_certifying(&self) -> bool {
        self.certificate.is_some()
    }

    /// Takes on the states that the solver has just found in a frame.
    fn pursue(&mut self, level: usize) -> Advance {
        let (leaves, cube) = self.frames.predecessor(self.obligations.last().map(|last| &*last.cube), self.trouble);
        let has_arrived = level == 0 || self.frames.has_initial_state(&cube);
        self.obligations.push(Obligation { cube, leaves });
        if has_arrived { Advance::Found(self.trace()) } else { Advance::Working }
    }

    fn trace(&mut self) -> Trace {
        let circuit = &self.frames.circuit;
        let bits = self.model.input_bits(circuit);
        let row = |obligation: Obligation| {
            self.model.row(&bits, &circuit.aig.evaluate(|leaf| obligation.leaves.binary_search(&leaf).is_ok()))
        };
        self.obligations.drain(..).rev().map(row).collect()
    }

    fn discharge(&mut self, mut cube: Cube) -> Advance {
        let level = self.frames.top() + 1 - self.obligations.len();
        if !self.frames.is_blocked(&cube, level) {
            match self.frames.can_enter(&mut cube, level) {
                Answer::Yes => return self.pursue(level - 1),
                Answer::Undecided => return Advance::Working,
                Answer::No => self.learn(cube, level, true),
            }
        }
        self.obligations.pop();
        Advance::Working
    }

    /// Blocks a cube that cannot be entered: with as few literals, and in as high a frame, as it can.
    fn learn(&mut self, mut cube: Cube, mut level: usize, is_thorough: bool) {
        let (mut candidates, mut failures, mut kept) = (cube.clone(), 0, Vec::new());
        candidates.sort_by_key(|&lit| self.activity[Frames::bit(lit)]);
        for lit in candidates {
            if failures == MAX_FAILURES || self.model.meter.must_stop() {
                break;
            }
            let smaller: Cube = cube.iter().copied().filter(|&other| other != lit).collect();
            if smaller.len() < cube.len() {
                match self.inductive_part(smaller, level, &kept, is_thorough) {
                    Some(smaller) => (cube, failures) = (smaller, 0),
                    None => {
                        kept.push(lit);
                        failures += 1;
                    }
                }
            }
        }
        while level < self.frames.top() && self.frames.can_enter(&mut cube, level + 1) == Answer::No {
            level += 1;
        }
        cube.iter().for_each(|&lit| self.activity[Frames::bit(lit)] += 1);
        self.frames.block(cube, level);
    }

    /// A cube of some of these literals, all the `kept` ones among them, that cannot be entered.
    /// This is `down`, with counterexamples to generalisation.
    fn inductive_part(&mut self, mut cube: Cube, level: usize, kept: &[Lit], is_thorough: bool) -> Option<Cube> {
        let mut obstacles = 0;
        while !self.frames.has_initial_state(&cube) {
            match self.frames.can_enter(&mut cube, level) {
                Answer::No => return Some(cube),
                Answer::Yes if is_thorough => {}
                _ => return None,
            }
            let (shared, lost): (Cube, Cube) = cube.iter().partition(|&&lit| self.frames.held(lit));
            if obstacles < MAX_OBSTACLES && level > 1 {
                let (_, mut obstacle) = self.frames.predecessor(Some(&cube), self.trouble);
                if !self.frames.has_initial_state(&obstacle)
                    && self.frames.can_enter(&mut obstacle, level - 1) == Answer::No
                {
                    obstacles += 1;
                    self.learn(obstacle, level - 1, false);
                    continue;
                }
            }
            if lost.iter().any(|lit| kept.contains(lit)) {
                return None;
            }
            cube = shared;
        }
        None
    }

    /// Moves one cube up a frame if it can. A frame that is left empty equals the next, and so is an invariant.
    fn push(&mut self, level: usize, mut waiting: Vec<Cube>) {
        let frames = &mut self.frames;
        if let Some(mut cube) = waiting.pop() {
            if frames.blocked[level].contains(&cube) && frames.can_enter(&mut cube, level + 1) == Answer::No {
                frames.block(cube, level + 1);
            }
            self.pushing = Some((level, waiting));
        } else if level > 0 && frames.blocked[level].is_empty() {
            let cubes = frames.blocked[level..].iter().flatten();
            let mut parts: Vec<Lit> = cubes.map(|cube| !frames.aig.all(cube.iter().copied())).collect();
            parts.extend(&frames.given);
            let meter = &self.model.meter;
            self.certificate = Some(Certificate::new(&frames.circuit, &frames.aig, &parts, self.trouble, meter));
        } else if level + 1 < frames.top() {
            self.pushing = Some((level + 1, frames.blocked[level + 1].clone()));
        }
    }
}

impl Method for Pdr {
    fn step(&mut self, _: u64) -> Advance {
        if let Some(certificate) = &mut self.certificate {
            return certificate.step();
        }
        if let Some((level, waiting)) = self.pushing.take() {
            self.push(level, waiting);
            return Advance::Working;
        }
        if let Some(last) = self.obligations.last() {
            return self.discharge(last.cube.clone());
        }
        match self.frames.can_hold(self.trouble, self.frames.top()) {
            Answer::Yes => return self.pursue(self.frames.top()),
            Answer::Undecided => {}
            Answer::No => {
                self.frames.add_frame();
                self.pushing = Some((0, Vec::new()));
            }
        }
        Advance::Working
    }

    fn safe_scans(&self) -> u64 {
        self.frames.top() as u64
    }

    fn bytes(&self) -> usize {
        self.frames.bytes() + self.certificate.as_ref().map_or(0, Certificate::bytes)
    }
}
