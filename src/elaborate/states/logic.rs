//! The nodes of a state machine: three delays, and a priority chain over its ways.

use std::sync::Arc;

use super::WayMap;
use crate::elaborate::elaborator::{Elaborator, ScopeFrame};
use crate::elaborate::expr::Primitives;
use crate::netlist::{Machine, MachineId, Netlist, NodeId, Rule, SignalId, SpaceId, Way};
use crate::syntax::{Expr, Text};
use crate::value::{Bits, Lane, Op, Type};

/// `None` stands for TRUE.
fn and(netlist: &mut Netlist, a: Option<NodeId>, b: NodeId) -> NodeId {
    a.map_or(b, |a| netlist.binary(Op::And, a, b, Type::Bool))
}

/// `None` stands for FALSE.
fn or(netlist: &mut Netlist, a: Option<NodeId>, b: NodeId) -> NodeId {
    a.map_or(b, |a| netlist.binary(Op::Or, a, b, Type::Bool))
}

fn and_not(netlist: &mut Netlist, a: NodeId, b: NodeId) -> NodeId {
    let not_b = netlist.unary(Op::Not, b, Type::Bool);
    netlist.binary(Op::And, a, not_b, Type::Bool)
}

/// The ways so far, and whether two of one map could both be taken.
struct Chain {
    space: SpaceId,
    ways: Vec<Way>,
    clash: Option<NodeId>,
}

impl Chain {
    /// Adds the maps of one state, which are looked at while `open`. Gives whether none of their ways is taken then.
    fn add(&mut self, netlist: &mut Netlist, maps: &[WayMap], mut open: NodeId) -> NodeId {
        for map in maps {
            let mut earlier = None;
            for way in &map.ways {
                let holds = and(netlist, Some(open), netlist.signals[way.condition].node);
                let taken = earlier.map_or(holds, |earlier| and_not(netlist, holds, earlier));
                if earlier.is_some() {
                    let both = and(netlist, earlier, holds);
                    self.clash = Some(or(netlist, self.clash, both));
                }
                earlier = Some(or(netlist, earlier, holds));
                let (taken, span) = (netlist.add_wire(taken, self.space), way.name.span.clone());
                self.ways.push(Way {
                    source: map.source,
                    target: way.target,
                    condition: way.condition,
                    open,
                    taken,
                    span,
                });
            }
            open = earlier.map_or(open, |any| and_not(netlist, open, any));
        }
        open
    }
}

impl Elaborator<'_> {
    /// It reads its own outputs, so it goes on from a state or a time that is forced, as a `DELAY` on a loop does.
    pub(super) fn lower_machine(&mut self, frame: ScopeFrame, id: MachineId, init: Option<NodeId>, maps: &[WayMap]) {
        let Machine { block, states, state, time, entered, next, run, enable, .. } = self.netlist.machines[id];
        let (present, elapsed, run) = (self.node(state), self.node(time), run.map(|run| self.node(run)));
        let (coming, space) = (self.node(next), self.block_space(block));
        let netlist = &mut self.netlist;
        let (yes, no_time) = (netlist.literal(Type::Bool, 1), netlist.literal(Type::Time, 0));

        let mut chain = Chain { space, ways: Vec::new(), clash: None };
        let (any, own) = maps.split_at(maps.iter().take_while(|map| map.source.is_none()).count());
        let passed_on = chain.add(netlist, any, enable.unwrap_or(yes));
        let running = and(netlist, run, passed_on);
        for maps in own.chunk_by(|a, b| a.source == b.source) {
            let Some(source) = maps[0].source else { continue };
            let is_there = netlist.with(Op::Eq, present, source as Bits, Type::Bool);
            let open = and(netlist, Some(running), is_there);
            chain.add(netlist, maps, open);
        }
        let chosen = chain.ways.iter().rev().fold(present, |rest, way| {
            let target = netlist.literal(Type::Enum(states), way.target as Bits);
            netlist.select(way.taken, rest, target)
        });
        let moves = netlist.binary(Op::Ne, coming, present, Type::Bool);
        let to_itself = chain.ways.iter().filter(|way| way.source == Some(way.target));
        let enters = to_itself.fold(moves, |enters, way| or(netlist, Some(enters), way.taken));
        let later = netlist.with(Op::Add, elapsed, netlist.cycle.pack(), Type::Time);
        let stays = run.map_or(later, |run| netlist.select(run, elapsed, later));
        let next_time = netlist.select(enters, stays, no_time);

        for (output, input, init) in [(state, coming, init), (time, next_time, None), (entered, enters, Some(yes))] {
            self.add_memory(frame, id, output, input, init);
        }
        self.connect_output(frame, block, next, chosen);
        self.netlist.machines[id].ways = chain.ways;
        if let Some(clash) = chain.clash {
            let name = &self.netlist.blocks[block].decl.name;
            let text = |value: String| Text { value: value.into(), span: name.span.clone() };
            let label = text(format!("{name} has one way out")).into();
            let expr = Arc::new(Expr::invalid(text("at most one way in a map may hold".into())));
            self.netlist.machines[id].rule = Some(self.netlist.rules.len());
            let broken = self.netlist.add_wire(clash, space);
            self.netlist.rules.push(Rule { label, scope: frame.scope, expr, broken });
        }
    }

    fn add_memory(&mut self, frame: ScopeFrame, id: MachineId, output: SignalId, input: NodeId, init: Option<NodeId>) {
        let Machine { block, enable, .. } = self.netlist.machines[id];
        let delay = self.add_delay(output, enable, frame.retain, false);
        let delay = &mut self.netlist.delays[delay];
        (delay.input, delay.init) = (input, init);
        let node = delay.node;
        self.count_bytes(node, 1, &self.netlist.blocks[block].decl.name.span.clone());
        self.connect_output(frame, block, output, node);
    }
}
