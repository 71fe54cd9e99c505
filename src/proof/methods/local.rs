//! PDR on the part of a system that is near the rule, with more latches after each false alarm.
//! Most interlocks hold whatever the timers and the analogue loops behind them do.

use std::rc::Rc;

use super::{Advance, Method, Pdr};
use crate::proof::bits::Arithmetic;
use crate::proof::meter::Meter;
use crate::proof::model::Model;
use crate::proof::words::{LatchRole, Ranges, System};

pub struct Local {
    system: System,
    ranges: Ranges,
    /// The latches that are left out, farthest first.
    cut: Vec<usize>,
    pdr: Option<Pdr>,
    meter: Meter,
}

impl Local {
    /// The system's outputs are those of a [`Model`], and its clocks exact.
    pub fn new(system: System, meter: &Meter) -> Local {
        let mut cut = system.latches_by_distance(&[system.outputs[0], system.assumed]);
        cut.reverse();
        Local { ranges: Ranges::new(&system), system, cut, pdr: None, meter: meter.clone() }
    }

    /// Takes in as many latches again. Clocks and reals stay out: the other methods are better with them.
    fn take_in_more(&mut self) -> bool {
        let (count, mut wanted) = (self.cut.len(), (self.system.latches.len() - self.cut.len()).max(4));
        for place in (0..count).rev() {
            let latch = self.system.latches[self.cut[place]];
            if wanted > 0 && (latch.role == LatchRole::Mode || self.ranges[latch.term].width() <= 8) {
                self.cut.remove(place);
                wanted -= 1;
            }
        }
        self.cut.len() < count && !self.cut.is_empty()
    }
}

impl Method for Local {
    fn step(&mut self, ceiling: u64) -> Advance {
        let Some(pdr) = &mut self.pdr else {
            let model = Rc::new(Model::new(self.system.without_latches(&self.cut, &self.ranges), &self.meter));
            self.pdr = model.circuit(Arithmetic::Abstract).map(|circuit| Pdr::new(&model, circuit));
            return if self.pdr.is_some() { Advance::Working } else { Advance::GaveUp };
        };
        match pdr.step(ceiling) {
            Advance::Found(_) if self.take_in_more() => {
                self.pdr = None;
                Advance::Working
            }
            Advance::Found(_) => Advance::GaveUp,
            step => step,
        }
    }

    fn bytes(&self) -> usize {
        self.pdr.as_ref().map_or(0, Pdr::bytes)
    }
}
