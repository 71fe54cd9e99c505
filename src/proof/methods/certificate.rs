//! Checks an invariant with a solver of its own, so that no proof rests on the method that found it.

use super::Advance;
use crate::proof::bits::{Aig, Answer, Circuit, Copier, Lit, Sat};
use crate::proof::meter::Meter;

pub struct Certificate {
    aig: Aig,
    sat: Sat,
    /// Each is a way for the invariant to be wrong, and must be impossible.
    flaws: Vec<Lit>,
}

impl Certificate {
    /// The invariant is that all the `parts` hold. They are of `aig`, which is the circuit's with
    /// more gates, and read only its state.
    pub fn new(circuit: &Circuit, aig: &Aig, parts: &[Lit], trouble: Lit, meter: &Meter) -> Certificate {
        let mut own = aig.clone();
        let mut at = |state: &[Lit]| Copier::new(aig, &circuit.state, state).copy_all(aig, &mut own, parts);
        let (at_first, next) = (at(&circuit.initial_state()), at(&circuit.next));
        let now = own.all(parts.iter().copied().chain([circuit.in_range, circuit.assumed]));
        let mut flaws: Vec<Lit> = next.into_iter().map(|kept| !kept).chain([trouble]).collect();
        let mut sat = Sat::new(meter);
        sat.add_clause(&own, &[now]);
        if at_first.iter().any(|&part| part != Lit::TRUE) {
            (sat, flaws) = (Sat::new(meter), vec![Lit::TRUE]);
        }
        meter.spend(own.count() as u64 * 100);
        Certificate { aig: own, sat, flaws }
    }

    pub fn step(&mut self) -> Advance {
        let Some(&flaw) = self.flaws.last() else { return Advance::Proved };
        match self.sat.solve(&self.aig, &[flaw]) {
            Answer::No => drop(self.flaws.pop()),
            Answer::Yes if cfg!(test) => panic!("a method gave an invariant that does not hold"),
            Answer::Yes => return Advance::GaveUp,
            Answer::Undecided => {}
        }
        Advance::Working
    }

    pub fn bytes(&self) -> usize {
        self.aig.bytes() + self.sat.bytes()
    }
}
