//! What a search came by on its way: the items under `reach`, and the states of its machines.

use super::Search;
use crate::netlist::{Machine, Netlist, NodeId, NodeKind};
use crate::runtime::Runtime;
use crate::testing::coverage::goals::{binary, equals, reduce};
use crate::testing::explain::one_line;
use crate::testing::failure::{Failure, Progress, Stop};
use crate::value::{Bits, Op, Reduction, Type};

/// A single BOOL for each item, and then for each state. None holds in the scan where the runs
/// start, which is the steps' own.
pub fn conditions(search: &Search, runtime: &mut Runtime) -> Vec<NodeId> {
    let start = (runtime.scan_number() > 0).then(|| runtime.now());
    runtime.extend(|netlist| {
        let mut conditions: Vec<NodeId> =
            search.reach.iter().map(|(_, probe)| reduce(netlist, Reduction::All, probe.node)).collect();
        let states: Vec<_> = states(netlist).map(|(machine, state)| (machine.state, state as Bits)).collect();
        for (signal, state) in states {
            let is_there = equals(netlist, netlist.signals[signal].node, state);
            conditions.push(reduce(netlist, Reduction::Any, is_there));
        }
        let Some(start) = start else { return conditions };
        let [now, start] = [NodeKind::Now, NodeKind::Constant(start.cast_unsigned())]
            .map(|kind| netlist.add_along(kind, Type::Time, None));
        let is_later = binary(netlist, Op::Ne, now, start);
        conditions.into_iter().map(|condition| binary(netlist, Op::And, is_later, condition)).collect()
    })
}

/// `held` tells of each of [`conditions`].
pub fn judge(search: &Search, held: &[bool]) -> Progress {
    let mut missed = search.reach.iter().zip(held).filter(|(_, held)| !**held).map(|((item, _), _)| &item.text);
    let Some(first) = missed.next() else { return Ok(()) };
    let message = format!("{} never reached {}", search.extent(), one_line(&first.value));
    let mut details: Vec<String> = missed.map(|item| format!("nor {}", one_line(&item.value))).collect();
    details.push("make the runs longer, or let `steps` lead nearer first".into());
    Err(Stop::Failed(Failure { scan: None, span: first.span.clone(), message, details }))
}

/// Each state of each machine outside the library.
fn states(netlist: &Netlist) -> impl Iterator<Item = (&Machine, usize)> {
    let is_own = |machine: &&Machine| !netlist.scopes[netlist.blocks[machine.block].scope].definition.in_library;
    let machines = netlist.machines.iter().filter(is_own);
    machines.flat_map(|machine| (0..machine.places.len()).map(move |state| (machine, state)))
}

/// A line for each machine that has any. Its cells count together.
pub fn states_not_entered(search: &Search, netlist: &Netlist, held: &[bool]) -> Vec<String> {
    let states = states(netlist).zip(&held[search.reach.len()..]);
    let missed: Vec<_> = states.filter(|(_, held)| !**held).map(|(state, _)| state).collect();
    let line = |states: &[(&Machine, usize)]| {
        let names: Vec<&str> = states.iter().map(|&(machine, state)| &*machine.states.values()[state]).collect();
        format!("never entered: {} = {}", netlist.block_path(states[0].0.block, None), names.join(", "))
    };
    missed.chunk_by(|a, b| a.0.block == b.0.block).map(line).collect()
}
