//! Delays as registers, or as rings where they are long.

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::engine::graph::{Kind, Register, Var};
use crate::netlist::{DelayId, Table};
use crate::value::Repr;

/// Up to this many scans, moving every value along costs less than keeping a ring.
const LONGEST_PIPELINE: u32 = 4;

/// How a delay is held.
pub enum Line {
    Short(Pipeline),
    Long(RingPins),
}

pub struct Pipeline {
    /// A register's `previous` for each scan of the delay, oldest first.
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
    /// What a delay gives.
    pub(super) fn delay(&mut self, id: DelayId) -> Var {
        let delay = &self.netlist.delays[id];
        let init = delay.init.map(|init| self.over(init, delay.node));
        if delay.scans <= LONGEST_PIPELINE && init.is_none_or(|init| !self.graph[init].varies) {
            let pipeline = self.pipeline(id, delay.enable.is_some());
            let oldest = pipeline.stages[0];
            self.delays[id] = Some(Line::Short(Pipeline { preload: init, ..pipeline }));
            return oldest;
        }
        let [oldest, filled] = self.delay_parts(id);
        init.map_or(oldest, |init| self.graph.select(filled, init, oldest))
    }

    /// A delay's oldest value, and whether it has one.
    pub(super) fn delay_parts(&mut self, id: DelayId) -> [Var; 2] {
        let delay = &self.netlist.delays[id];
        let (parts, line) = if delay.scans <= LONGEST_PIPELINE {
            let pipeline = self.pipeline(id, true);
            ([pipeline.stages[0], pipeline.filled[0]], Line::Short(pipeline))
        } else {
            let (repr, cells) = (self.repr(delay.node), self.netlist.cells(delay.node));
            let [oldest, filled] = [repr, Repr::Bool].map(|repr| self.graph.fresh(Kind::External, repr, cells));
            ([oldest, filled], Line::Long(RingPins { input: oldest, enable: filled, oldest, filled }))
        };
        self.delays[id] = Some(line);
        parts
    }

    fn pipeline(&mut self, id: DelayId, with_flags: bool) -> Pipeline {
        let delay = &self.netlist.delays[id];
        let (repr, cells) = (self.repr(delay.node), self.netlist.cells(delay.node));
        let mut stages = |repr| (0..delay.scans).map(|_| self.graph.fresh(Kind::Previous, repr, cells)).collect();
        Pipeline {
            stages: stages(repr),
            filled: if with_flags { stages(Repr::Bool) } else { Vec::new() },
            preload: None,
        }
    }

    /// Wires up what each delay stores, now that every node has its variable.
    pub(super) fn close_delays(&mut self) -> Table<DelayId, Line> {
        let always = self.graph.boolean(true);
        let mut taken = FxHashSet::default();
        let ids = self.netlist.delays.ids();
        let close = |id| {
            let delay = &self.netlist.delays[id];
            let input = self.over(delay.input, delay.node);
            let enable = delay.enable.map_or(always, |enable| self.over(enable, delay.node));
            match self.delays[id].take().expect("every delay is needed") {
                Line::Long(pins) => Line::Long(RingPins { input, enable, ..pins }),
                Line::Short(pipeline) => {
                    self.shift(&pipeline.stages, input, enable, &mut taken);
                    self.shift(&pipeline.filled, always, enable, &mut taken);
                    Line::Short(pipeline)
                }
            }
        };
        ids.map(close).collect()
    }

    /// Each register gets a `next` of its own, which is worked out straight into its place.
    fn shift(&mut self, stages: &[Var], input: Var, enable: Var, taken: &mut FxHashSet<Var>) {
        for (stage, &previous) in stages.iter().enumerate() {
            let mut next = self.graph.select(enable, previous, stages.get(stage + 1).copied().unwrap_or(input));
            let (def, cells) = (self.graph[next], self.graph[previous].cells);
            if def.kind.is_given() || !def.varies || def.cells != cells || !taken.insert(next) {
                next = self.graph.fresh(Kind::Copy(next), def.repr, cells);
            }
            self.graph.registers.push(Register { previous, next });
        }
    }
}
