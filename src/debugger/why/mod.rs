//! Why a signal has its value: a tree of the signals that decided it, which grows back through
//! delays as it is opened.

mod arm;
mod deciding;
mod inquiry;
mod machine;
mod origin;
mod project;
mod reason;
mod trail;

pub use arm::one_line;
use deciding::{MAX_LISTED, NodePlace, deciding_signals};
pub use deciding::{copied_from, operand_of};
pub use inquiry::Inquiry;
use origin::{Origin, origins};
pub use reason::{Reason, ReasonKind};

use super::timeline::Timeline;
use crate::netlist::{Delay, DelayId};
use crate::value::Value;

#[derive(Clone)]
pub struct Why {
    /// The first is what was asked about.
    pub reasons: Vec<Reason>,
    /// The input or force, of all that decided the value, that was changed last.
    pub cause: Option<usize>,
    /// The scan that the search for it had got back to, if it ran out of its allowance.
    pub gave_up_at: Option<u64>,
}

impl Inquiry {
    /// Of a cell of a node in the scan shown. `label` names what is not a signal.
    pub fn of_value(timeline: &Timeline, place: NodePlace, label: &str, expected: &str) -> Inquiry {
        let mut root = Reason::new(timeline, place, None);
        if root.signal.is_none() {
            root.label = label.into();
        }
        root.expected = expected.into();
        Inquiry::new(timeline, root)
    }

    /// Of an `always`, in a cell of its `broken`.
    pub fn of_rule(timeline: &Timeline, rule: usize, cell: usize) -> Inquiry {
        let rule = &timeline.netlist().rules[rule];
        let mut root = Reason::new(timeline, (rule.broken, cell), None);
        root.label = format!("always \"{}\"", rule.label);
        root.value = Value::boolean(!root.value.is_true());
        if !timeline.listing.instances.contains_key(&rule.scope) {
            root.formula = arm::one_line(&rule.expr.text.value);
        }
        Inquiry::new(timeline, root)
    }
}

impl Why {
    /// Opens the way to the cause. It leaves the timeline anywhere.
    fn grow(&mut self, timeline: &mut Timeline) {
        self.cause = self.find_cause(timeline);
        self.open_way_to(self.cause.unwrap_or(0));
        self.open(timeline, 0);
    }

    /// Shows what lies under a reason. It leaves the timeline anywhere.
    fn open(&mut self, timeline: &mut Timeline, reason: usize) {
        if self.reasons[reason].children.is_none() {
            let mut effort = timeline.reach();
            self.explain(timeline, &[reason], &mut effort);
        }
        self.reasons[reason].is_open = true;
    }

    /// The reasons in sight, from the top, each with its depth.
    pub fn rows(&self) -> Vec<(usize, usize)> {
        let (mut rows, mut stack) = (Vec::new(), vec![(0, 0)]);
        while let Some((reason, depth)) = stack.pop() {
            rows.push((reason, depth));
            let Reason { children, is_open, .. } = &self.reasons[reason];
            stack.extend(children.iter().flatten().rev().filter(|_| *is_open).map(|&child| (child, depth + 1)));
        }
        rows
    }

    /// Puts each step of the way first among its siblings, so that the way reads straight down.
    fn open_way_to(&mut self, mut reason: usize) {
        while let Some(parent) = self.reasons[reason].parent {
            self.reasons[reason].on_trail = true;
            self.reasons[parent].is_open = true;
            self.reasons[parent].children.iter_mut().for_each(|all| all.sort_by_key(|&child| child != reason));
            reason = parent;
        }
    }

    /// Finds the children of some reasons, all of one scan. It leaves the timeline anywhere.
    fn explain(&mut self, timeline: &mut Timeline, reasons: &[usize], effort: &mut u64) {
        let scan = self.reasons[reasons[0]].scan;
        if scan < timeline.history.oldest() || scan > timeline.past.latest {
            return reasons.iter().for_each(|&reason| self.end(reason, "that scan is no longer kept"));
        }
        timeline.compare_at(scan);
        let mut delayed: Vec<(usize, (DelayId, usize))> = Vec::new();
        for &reason in reasons {
            let Reason { kind, source, .. } = self.reasons[reason];
            match kind {
                ReasonKind::Delay(delay) if timeline.runtime.has_filled(delay, source.1) => {
                    delayed.push((reason, (delay, source.1)));
                }
                ReasonKind::Delay(_) => self.add_initial(timeline, reason),
                _ => {
                    let pins = machine::of_next(&timeline.runtime, source).map(|next| named(timeline, next.pins));
                    let pins = pins.unwrap_or_else(|| deciding_signals(&timeline.runtime, &timeline.past, source));
                    self.add_children(timeline, reason, pins);
                }
            }
        }
        let (reasons, cells): (Vec<_>, Vec<_>) = delayed.into_iter().unzip();
        let mut found: Vec<_> = origins(timeline, &cells, scan, effort).into_iter().zip(reasons).zip(cells).collect();
        found.sort_by_key(|&((origin, _), _)| origin);
        for ((origin, reason), (delay, _)) in found {
            self.add_origin(timeline, reason, delay, origin);
        }
    }

    fn add_origin(&mut self, timeline: &mut Timeline, reason: usize, delay: DelayId, origin: Origin) {
        let Reason { source, scan: asked, .. } = self.reasons[reason];
        match origin {
            Origin::Stored(scan) => {
                timeline.compare_at(scan);
                if let Some(taken) = machine::of_store(&timeline.runtime, delay, source) {
                    self.add_children(timeline, reason, taken.pins);
                    self.reasons[reason].formula = taken.formula;
                    self.reasons[reason].remark = format!("taken in scan {scan}");
                    return;
                }
                let Delay { input, enable, .. } = timeline.netlist().delays[delay];
                let pins = [Some(input), enable].into_iter().flatten();
                let pins: Vec<NodePlace> = pins.map(|pin| operand_of(timeline.netlist(), source, pin)).collect();
                self.add_children(timeline, reason, named(timeline, pins));
                self.reasons[reason].remark = format!("stored in scan {scan}");
            }
            Origin::Start => {
                timeline.compare_at(1);
                self.add_initial(timeline, reason);
            }
            Origin::Before(scan) if scan < asked => {
                timeline.compare_at(scan);
                self.add_children(timeline, reason, vec![self.reasons[reason].place]);
                self.reasons[reason].remark = format!("held since scan {scan} or earlier");
            }
            Origin::Before(_) => self.end(reason, "stored too long ago"),
        }
    }

    /// For a delay that gives what it began with.
    fn add_initial(&mut self, timeline: &Timeline, reason: usize) {
        let Reason { kind: ReasonKind::Delay(delay), source, .. } = self.reasons[reason] else { return };
        if timeline.runtime.has_filled(delay, source.1) {
            return self.end(reason, "retained from an earlier run");
        }
        let init = timeline.netlist().delays[delay].init.map(|init| operand_of(timeline.netlist(), source, init));
        self.add_children(timeline, reason, named(timeline, init.into_iter().collect()));
        self.reasons[reason].remark = "its INIT".into();
    }

    fn add_children(&mut self, timeline: &Timeline, reason: usize, places: Vec<NodePlace>) {
        let mut places = project::without_temporaries(timeline, places);
        if places.len() > MAX_LISTED {
            places.truncate(MAX_LISTED);
            self.reasons[reason].remark = format!("the first {MAX_LISTED} of its inputs");
        }
        let first = self.reasons.len();
        self.reasons.extend(places.into_iter().map(|place| Reason::new(timeline, place, Some(reason))));
        self.reasons[reason].children = Some((first..self.reasons.len()).collect());
    }

    fn end(&mut self, reason: usize, remark: &str) {
        self.reasons[reason].children = Some(Vec::new());
        self.reasons[reason].remark = remark.into();
    }
}

/// Puts the signals that decided it in the stead of each place that has no name.
fn named(timeline: &Timeline, places: Vec<NodePlace>) -> Vec<NodePlace> {
    let named = |place: NodePlace| match timeline.netlist().signal_at(place.0) {
        Some(_) => vec![place],
        None => deciding_signals(&timeline.runtime, &timeline.past, place),
    };
    places.into_iter().flat_map(named).collect()
}
