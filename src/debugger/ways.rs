//! The ways that state machines take: the last one, for the chart, and each in words.

use crate::netlist::{Delay, Machine, Netlist, NodeId, NodeKind, Way};
use crate::runtime::Runtime;
use crate::value::{Bits, Type};

/// Gives each machine a hidden delay that holds the number of its last way, from 1. So it is in
/// every checkpoint, and only the debugger pays for it.
pub fn remember_ways(runtime: &mut Runtime) {
    let netlist = runtime.netlist();
    let lacking = netlist.machines.iter().filter(|machine| memory(netlist, machine).is_none());
    let lacking: Vec<Machine> = lacking.filter(|machine| !machine.ways.is_empty()).cloned().collect();
    if !lacking.is_empty() {
        runtime.add_delays(|netlist| lacking.iter().for_each(|machine| add_memory(netlist, machine)));
    }
}

fn add_memory(netlist: &mut Netlist, machine: &Machine) {
    let (kind, state) = (NodeKind::Delay(netlist.delays.next_id()), netlist.signals[machine.state].node);
    let node = netlist.add_over(kind, Type::Dint, &[state]);
    let mut input = node;
    for (number, way) in machine.ways.iter().enumerate() {
        let if_true = netlist.add_along(NodeKind::Constant(number as Bits + 1), Type::Dint, None);
        let select = NodeKind::Select { condition: way.taken, if_false: input, if_true };
        input = netlist.add_over(select, Type::Dint, &[input, way.taken]);
    }
    // It goes by the name of a pin, which no other delay does.
    let signal = machine.ways[0].condition;
    netlist.delays.push(Delay { node, input, enable: None, init: None, scans: 1, retain: false, signal, hidden: true });
}

fn memory(netlist: &Netlist, machine: &Machine) -> Option<NodeId> {
    let pin = machine.ways.first()?.condition;
    netlist.delays.iter().rev().find(|delay| delay.signal == pin).map(|delay| delay.node)
}

/// The way by which a cell of a machine came to its present state.
pub fn last_way(runtime: &Runtime, machine: &Machine, cell: usize) -> Option<usize> {
    (runtime.read(memory(runtime.netlist(), machine)?, cell).bits() as usize).checked_sub(1)
}

/// `idle → filling: start AND ready`.
pub fn quote_way(netlist: &Netlist, machine: &Machine, way: &Way) -> String {
    let condition = netlist.signals[way.condition].expr.as_ref().map_or("", |expr| &expr.text.value);
    format!("{}: {}", machine.way_name(way), super::why::one_line(condition))
}
