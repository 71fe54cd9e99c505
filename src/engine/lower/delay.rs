//! Delays as registers, or as rings where they are long.

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::engine::graph::{Kind, Register, Var};
use crate::netlist::{Delay, DelayId, NodeId};
use crate::value::Repr;

/// Up to this many scans, moving every value along costs less than keeping a ring.
const MAX_PIPELINE: u32 = 4;

pub struct DelayLine {
    /// One delay; or a pack of scalar ones, with a cell for each.
    pub delays: Vec<DelayId>,
    pub holding: Holding,
}

pub enum Holding {
    Pipeline(Pipeline),
    Ring(RingPins),
}

pub struct Pipeline {
    /// What is held for each scan of the delay, oldest first.
    pub stages: Vec<Var>,
    /// For each stage, whether it holds a stored value. There are none if that follows from the
    /// number of scans and no operation asks.
    pub filled: Vec<Var>,
    /// An `INIT` that never changes. It starts in the empty stages, and so costs a scan nothing.
    pub preload: Option<Var>,
}

#[derive(Clone, Copy)]
pub struct RingPins {
    pub input: Var,
    pub enable: Var,
    /// Zero until `filled`.
    pub oldest: Var,
    pub filled: Var,
}

impl Lowering<'_> {
    /// What a delay gives, or a pack of them.
    pub(super) fn delay(&mut self, delays: &[DelayId]) -> Var {
        let (delay, init) = (&self.netlist.delays[delays[0]], self.pin(delays, |delay| delay.init));
        if delay.scans <= MAX_PIPELINE && init.is_none_or(|init| !self.graph[init].varies) {
            let pipeline = Pipeline { preload: init, ..self.pipeline(delays, delay.enable.is_some()) };
            let oldest = pipeline.stages[0];
            self.delays.push(DelayLine { delays: delays.into(), holding: Holding::Pipeline(pipeline) });
            return oldest;
        }
        let [oldest, filled] = self.delay_parts(delays);
        match init.filter(|&init| self.graph.as_constant(init) != Some(0)) {
            Some(init) => self.graph.select(filled, init, oldest),
            None => oldest,
        }
    }

    /// A delay's oldest value, and whether it has one.
    pub(super) fn delay_parts(&mut self, delays: &[DelayId]) -> [Var; 2] {
        let (parts, holding) = if self.netlist.delays[delays[0]].scans <= MAX_PIPELINE {
            let pipeline = self.pipeline(delays, true);
            ([pipeline.stages[0], pipeline.filled[0]], Holding::Pipeline(pipeline))
        } else {
            let (repr, cells) = self.layout(delays);
            let [oldest, filled] = [repr, Repr::Bool].map(|repr| self.graph.fresh(Kind::External, repr, cells));
            ([oldest, filled], Holding::Ring(RingPins { input: oldest, enable: filled, oldest, filled }))
        };
        self.delays.push(DelayLine { delays: delays.into(), holding });
        parts
    }

    fn pipeline(&mut self, delays: &[DelayId], with_flags: bool) -> Pipeline {
        let (scans, (repr, cells)) = (self.netlist.delays[delays[0]].scans, self.layout(delays));
        let mut stages = |repr| (0..scans).map(|_| self.graph.fresh(Kind::Previous, repr, cells)).collect();
        Pipeline {
            stages: stages(repr),
            filled: if with_flags { stages(Repr::Bool) } else { Vec::new() },
            preload: None,
        }
    }

    fn layout(&self, delays: &[DelayId]) -> (Repr, usize) {
        let node = self.netlist.delays[delays[0]].node;
        (self.repr(node), self.netlist.cells(node) * delays.len())
    }

    /// With a value for each cell of the line, or one for them all.
    fn pin(&mut self, delays: &[DelayId], pin: fn(&Delay) -> Option<NodeId>) -> Option<Var> {
        let all = &self.netlist.delays;
        match *delays {
            [only] => Some(self.over(pin(&all[only])?, all[only].node)),
            _ => Some(self.assemble(&delays.iter().map(|&delay| pin(&all[delay])).collect::<Option<Vec<_>>>()?)),
        }
    }

    /// Wires up what each delay stores, now that every node has its variable.
    pub(super) fn close_delays(&mut self) -> Vec<DelayLine> {
        let always = self.graph.boolean(true);
        let (mut lines, mut taken) = (std::mem::take(&mut self.delays), FxHashSet::default());
        for DelayLine { delays, holding } in &mut lines {
            let input = self.pin(delays, |delay| Some(delay.input)).expect("every delay has an input");
            let enable = self.pin(delays, |delay| delay.enable).unwrap_or(always);
            match holding {
                Holding::Ring(pins) => (pins.input, pins.enable) = (input, enable),
                Holding::Pipeline(pipeline) => {
                    self.shift(&pipeline.stages, input, enable, &mut taken);
                    self.shift(&pipeline.filled, always, enable, &mut taken);
                }
            }
        }
        lines
    }

    /// Each register gets a `next` of its own, which is worked out straight into its place.
    fn shift(&mut self, stages: &[Var], input: Var, enable: Var, taken: &mut FxHashSet<Var>) {
        for (stage, &previous) in stages.iter().enumerate() {
            let mut next = self.graph.select(enable, previous, stages.get(stage + 1).copied().unwrap_or(input));
            if self.graph.update_in_place(previous, next) {
                continue;
            }
            let (def, cells) = (self.graph[next], self.graph[previous].cells);
            if def.kind.is_given() || !def.varies || def.cells != cells || !taken.insert(next) {
                next = self.graph.fresh(Kind::Copy(next), def.repr, cells);
            }
            self.graph.registers.push(Register { previous, next });
        }
    }
}
