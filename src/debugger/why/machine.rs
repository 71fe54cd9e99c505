//! Explains a state machine by its ways, and not by the selections that they became.

use super::deciding::{NodePlace, operand_of};
use crate::debugger::ways::quote_way;
use crate::netlist::{DelayId, Machine, Netlist, Way};
use crate::runtime::Runtime;

/// What a machine did in a scan, in words, and the pins that decided it.
pub struct Move {
    pub formula: String,
    pub pins: Vec<NodePlace>,
}

/// For a cell of a machine's `NEXT`.
pub fn of_next(runtime: &Runtime, place: NodePlace) -> Option<Move> {
    let netlist = runtime.netlist();
    let machine = netlist.machines.iter().find(|machine| netlist.signals[machine.next].node == place.0)?;
    Some(taken(runtime, machine, place).unwrap_or_else(|| stays(runtime, machine, place)))
}

/// For a cell of one of a machine's delays, in the scan in which it stored.
pub fn of_store(runtime: &Runtime, delay: DelayId, place: NodePlace) -> Option<Move> {
    let (netlist, signal) = (runtime.netlist(), runtime.netlist().delays[delay].signal);
    let machine = netlist.machines.iter().find(|machine| [machine.state, machine.entered].contains(&signal))?;
    taken(runtime, machine, place)
}

fn taken(runtime: &Runtime, machine: &Machine, place: NodePlace) -> Option<Move> {
    let netlist = runtime.netlist();
    let way =
        machine.ways.iter().find(|way| runtime.read(way.taken, operand_of(netlist, place, way.taken).1).is_true())?;
    let mut pins = vec![condition(netlist, way, place)];
    if way.source.is_some() {
        let signals = [Some(machine.state), machine.run].into_iter().flatten();
        pins.extend(signals.map(|signal| operand_of(netlist, place, netlist.signals[signal].node)));
    }
    Some(Move { formula: quote_way(netlist, machine, way), pins })
}

fn stays(runtime: &Runtime, machine: &Machine, place: NodePlace) -> Move {
    let netlist = runtime.netlist();
    let at = |node| operand_of(netlist, place, node);
    let holds = |node| runtime.read(node, at(node).1).is_true();
    let open = machine.ways.iter().filter(|way| holds(way.open));
    let mut pins: Vec<NodePlace> = open.map(|way| condition(netlist, way, place)).collect();
    let halt = machine.run.map(|run| netlist.signals[run].node).filter(|&run| !holds(run));
    let formula = match (machine.enable.filter(|&enable| !holds(enable)), halt) {
        (Some(enable), _) => {
            pins.push(at(enable));
            "held while EN is FALSE"
        }
        (None, Some(run)) => {
            pins.push(at(run));
            "held while RUN is FALSE"
        }
        _ => "no way out is taken",
    };
    pins.push(at(netlist.signals[machine.state].node));
    Move { formula: formula.into(), pins }
}

fn condition(netlist: &Netlist, way: &Way, place: NodePlace) -> NodePlace {
    operand_of(netlist, place, netlist.signals[way.condition].node)
}
