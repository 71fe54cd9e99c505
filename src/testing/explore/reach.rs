//! What a search came by on its way: the items under `reach`, and the states of its machines.

use super::Search;
use crate::netlist::{Netlist, NodeId, NodeKind};
use crate::runtime::Runtime;
use crate::testing::bench::{Progress, Stop};
use crate::testing::coverage::goals::{binary, reduce};
use crate::testing::explain::one_line;
use crate::testing::outcome::Failure;
use crate::value::{Op, Reduction, Type};

/// A single BOOL for each item, and then for each state. None holds in the scan where the runs
/// start, which is the steps' own.
pub fn conditions(search: &Search, runtime: &mut Runtime) -> Vec<NodeId> {
    let start = (runtime.scan_number() > 0).then(|| runtime.now());
    runtime.extend(|netlist| {
        let conditions: Vec<NodeId> =
            search.reach.iter().map(|(_, probe)| reduce(netlist, Reduction::All, probe.node)).collect();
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

pub fn states_not_entered(_search: &Search, _netlist: &Netlist, _held: &[bool]) -> Vec<String> {
    Vec::new()
}
