//! Keeps an explanation to the names and lines of an imported project.

use rustc_hash::FxHashSet;

use super::deciding::{MAX_LISTED, NodePlace, deciding_signals};
use crate::debugger::timeline::Timeline;
use crate::netlist::NodeKind;

/// Puts the signals that decided it in the stead of each that the importer made up.
pub fn without_temporaries(timeline: &Timeline, mut waiting: Vec<NodePlace>) -> Vec<NodePlace> {
    let (netlist, listing) = (timeline.netlist(), &timeline.listing);
    if listing.instances.is_empty() {
        return waiting;
    }
    // A memory or a force is a cause in itself.
    let is_passed_over = |(node, cell): NodePlace| {
        netlist.signal_at(node).is_some_and(|signal| {
            listing.is_temporary(netlist, signal)
                && !matches!(netlist.nodes[netlist.source(signal)].kind, NodeKind::Delay(_))
                && !timeline.runtime.is_forced(node, cell)
        })
    };
    let (mut kept, mut seen) = (Vec::new(), FxHashSet::default());
    waiting.reverse();
    while let Some(place) = waiting.pop().filter(|_| kept.len() <= MAX_LISTED) {
        match () {
            () if !seen.insert(place) => {}
            () if is_passed_over(place) => {
                waiting.extend(deciding_signals(&timeline.runtime, &timeline.past, place).into_iter().rev());
            }
            () => kept.push(place),
        }
    }
    kept
}
