//! Bounded model checking: is there trouble in scan 1? In scan 2? So what it finds is the earliest.

use std::rc::Rc;

use super::{Advance, Method};
use crate::proof::bits::{Aig, Answer, Circuit, Copier, Lit, Sat};
use crate::proof::model::Model;

pub struct Bounded {
    model: Rc<Model>,
    circuit: Rc<Circuit>,
    aig: Aig,
    sat: Sat,
    /// After the last scan unrolled.
    state: Vec<Lit>,
    /// The bits of the inputs in each scan.
    inputs: Vec<Vec<Lit>>,
    /// Trouble in the last scan, until it has been ruled out.
    open: Option<Lit>,
}

impl Bounded {
    pub fn new(model: &Rc<Model>, circuit: Rc<Circuit>) -> Bounded {
        let (sat, state) = (Sat::new(&model.meter), circuit.initial_state());
        Bounded { model: Rc::clone(model), circuit, aig: Aig::default(), sat, state, inputs: Vec::new(), open: None }
    }

    fn unroll(&mut self) -> Lit {
        let (circuit, aig) = (&*self.circuit, &mut self.aig);
        let (mut scan, gates) = (Copier::new(&circuit.aig, &circuit.state, &self.state), aig.count());
        let [assumed, trouble] =
            [circuit.assumed, circuit.lit(self.model.trouble)].map(|lit| scan.copy(&circuit.aig, aig, lit));
        self.sat.add_clause(aig, &[assumed]);
        self.state = scan.copy_all(&circuit.aig, aig, &circuit.next);
        self.inputs.push(scan.copy_all(&circuit.aig, aig, &self.model.input_bits(circuit)));
        self.model.meter.spend((circuit.aig.count() * 20 + (aig.count() - gates) * 100 + 2_000) as u64);
        trouble
    }
}

impl Method for Bounded {
    fn step(&mut self, _: u64) -> Advance {
        let trouble = self.open.take().unwrap_or_else(|| self.unroll());
        match self.sat.solve(&self.aig, &[trouble]) {
            Answer::No => self.sat.add_clause(&self.aig, &[!trouble]),
            Answer::Undecided => self.open = Some(trouble),
            Answer::Yes => {
                self.open = Some(trouble);
                let nodes = self.sat.model(&self.aig);
                return Advance::Found(self.inputs.iter().map(|bits| self.model.row(bits, &nodes)).collect());
            }
        }
        Advance::Working
    }

    fn safe_scans(&self) -> u64 {
        (self.inputs.len() - usize::from(self.open.is_some())) as u64
    }

    fn bytes(&self) -> usize {
        self.aig.bytes()
            + self.sat.bytes()
            + self.inputs.len() * self.inputs.first().map_or(0, |bits| 24 + 4 * bits.len())
    }
}
