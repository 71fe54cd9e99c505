//! One line of an explanation: a signal's value in a scan, and what kind of thing gave it.

use super::deciding::{NodePlace, operand_of};
use super::{arm, machine};
use crate::debugger::timeline::Timeline;
use crate::netlist::{BlockKind, DelayId, InputId, Netlist, NodeKind, Owner, Role, SignalId};
use crate::runtime::{Change, Event, Runtime};
use crate::value::Value;

#[derive(Clone)]
pub struct Reason {
    pub label: String,
    pub value: Value,
    pub scan: u64,
    /// Whether the scan before had another value.
    pub changed: bool,
    pub kind: ReasonKind,
    pub signal: Option<SignalId>,
    pub place: NodePlace,
    /// The expression or function that gives it.
    pub formula: String,
    pub remark: String,
    /// What a test says of it.
    pub expected: String,
    pub parent: Option<usize>,
    /// `None` until they have been looked for.
    pub children: Option<Vec<usize>>,
    pub is_open: bool,
    /// Whether it lies on the way to the cause.
    pub on_trail: bool,
    /// What its wires lead to before any other name.
    pub(super) source: NodePlace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReasonKind {
    Logic,
    Delay(DelayId),
    /// An input or a force, with the scan in which it was given its value, if it was.
    Outside(Option<u64>),
}

impl Reason {
    /// For the scan in which the timeline rests.
    pub fn new(timeline: &Timeline, place: NodePlace, parent: Option<usize>) -> Reason {
        let (runtime, netlist) = (&timeline.runtime, timeline.netlist());
        let source = source_of(runtime, place);
        let value = runtime.read(place.0, place.1);
        let (kind, remark) = match netlist.nodes[source.0].kind {
            NodeKind::Wire(_, Some(signal)) if runtime.is_forced(source.0, source.1) => {
                let scan = last_event(timeline, |event| event.change == Change::Force(signal), source.1);
                (ReasonKind::Outside(scan), scan.map_or("forced".into(), |scan| format!("forced in scan {scan}")))
            }
            NodeKind::Input(input) => input_kind(timeline, input, source.1, value),
            NodeKind::Now | NodeKind::Seed => (ReasonKind::Outside(None), String::new()),
            NodeKind::Delay(delay) => (ReasonKind::Delay(delay), String::new()),
            _ => (ReasonKind::Logic, String::new()),
        };
        let signal = netlist.signal_at(place.0);
        let formula = match kind {
            ReasonKind::Logic => {
                netlist.signal_at(source.0).map(|signal| formula(runtime, signal, source)).unwrap_or_default()
            }
            ReasonKind::Delay(delay) if netlist.delays[delay].hidden => "held while EN is FALSE".into(),
            ReasonKind::Delay(delay) => match netlist.signals[netlist.delays[delay].signal].owner {
                Owner::Block(block) => netlist.type_name(block),
                Owner::Scope(_) => "DELAY".into(),
            },
            ReasonKind::Outside(_) => String::new(),
        };
        let mut reason = Reason {
            label: label(netlist, place),
            value,
            scan: timeline.scan(),
            changed: timeline.past.changed(runtime, place.0, place.1),
            kind,
            signal,
            place,
            formula,
            remark,
            expected: String::new(),
            parent,
            children: matches!(kind, ReasonKind::Outside(_)).then(Vec::new),
            is_open: false,
            on_trail: false,
            source,
        };
        reword(timeline, &mut reason);
        reason
    }
}

/// Puts an imported project's own name and formula in the stead of the diagram's.
fn reword(timeline: &Timeline, reason: &mut Reason) {
    let (netlist, listing) = (timeline.netlist(), &timeline.listing);
    if let Some(path) = reason.signal.and_then(|signal| listing.path(netlist, signal, reason.place.1)) {
        reason.label = path;
    }
    let formula = match reason.kind {
        ReasonKind::Logic => netlist
            .signal_at(reason.source.0)
            .and_then(|signal| listing.formula(&timeline.runtime, signal, reason.source.1)),
        ReasonKind::Delay(delay) if listing.is_imported(netlist, netlist.delays[delay].signal) => {
            Some("kept between scans".into())
        }
        _ => None,
    };
    if let Some(formula) = formula {
        reason.formula = formula;
    }
}

fn input_kind(timeline: &Timeline, input: InputId, cell: usize, value: Value) -> (ReasonKind, String) {
    let declared = &timeline.netlist().inputs[input];
    if declared.pulse && declared.init.get(cell) == value.bits() {
        return (ReasonKind::Outside(None), "input, idle".into());
    }
    let scan = last_event(timeline, |event| event.change == Change::Set(input), cell);
    (ReasonKind::Outside(scan), scan.map_or("input".into(), |scan| format!("input, set in scan {scan}")))
}

/// The scan since which such events have given the cell its present value. A table may repeat it in every row.
fn last_event(timeline: &Timeline, is_wanted: impl Fn(Event) -> bool, cell: usize) -> Option<u64> {
    let netlist = timeline.netlist();
    let since = |log: &crate::debugger::log::Log| {
        let mut events =
            log.up_to(timeline.scan()).rev().filter(|&(_, event)| event.cell() == cell && is_wanted(event));
        let (last, event) = events.next()?;
        let is_held = matches!(event.change, Change::Set(input) if !netlist.inputs[input].pulse);
        Some(events.take_while(|&(_, earlier)| is_held && earlier == event).last().map_or(last, |(scan, _)| scan))
    };
    since(&timeline.script).max(since(&timeline.history.log))
}

/// Follows wires for as long as they stand for the same signal: a macro's output is one inside it too.
fn source_of(runtime: &Runtime, mut place: NodePlace) -> NodePlace {
    let netlist = runtime.netlist();
    while let NodeKind::Wire(source, signal) = netlist.nodes[place.0].kind {
        let goes_on = match netlist.nodes[source].kind {
            NodeKind::Wire(_, Some(inner)) => {
                signal.is_some_and(|outer| netlist.signal_path(outer) == netlist.signal_path(inner))
            }
            NodeKind::Delay(_) | NodeKind::Input(_) => true,
            _ => false,
        };
        if !goes_on || runtime.is_forced(place.0, place.1) {
            break;
        }
        place = operand_of(netlist, place, source);
    }
    place
}

fn label(netlist: &Netlist, (node, cell): NodePlace) -> String {
    match netlist.nodes[node].kind {
        NodeKind::Wire(_, Some(signal)) => netlist.cell_path(signal, cell),
        NodeKind::Delay(delay) => {
            let signal = netlist.delays[delay].signal;
            netlist.cell_path(signal, netlist.operand_cell(node, cell, netlist.signals[signal].node))
        }
        NodeKind::Input(input) => netlist.cell_path(netlist.inputs[input].signal, cell),
        NodeKind::Now => "NOW".into(),
        NodeKind::Seed => "SEED".into(),
        _ => String::new(),
    }
}

fn formula(runtime: &Runtime, signal: SignalId, place: NodePlace) -> String {
    let netlist = runtime.netlist();
    if let Some(next) = machine::of_next(runtime, place) {
        return next.formula;
    }
    let signal = &netlist.signals[signal];
    match (&signal.expr, signal.owner) {
        (Some(expr), _) => arm::quote(runtime, expr, place),
        (None, Owner::Block(block)) if matches!(netlist.blocks[block].kind, BlockKind::Function(_)) => {
            netlist.type_name(block)
        }
        _ if signal.role == Role::Input => "not wired".into(),
        _ => String::new(),
    }
}
