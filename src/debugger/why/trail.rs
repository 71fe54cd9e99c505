//! Searches an explanation for its cause: the input or force that was changed last.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{ReasonKind, Why};
use crate::debugger::timeline::Timeline;

/// The search ends when the tree is this large, or has been in this many scans.
const MAX_REASONS: usize = 20_000;
const MAX_SCANS: usize = 100;
/// The length of a step to a value that did not change; to one that did, it is 1.
const STILL_STEP: u32 = 8;

/// The latest scan comes first, and then the shortest way.
type Queue = BinaryHeap<(u64, Reverse<u32>, Reverse<usize>)>;

impl Why {
    pub(super) fn find_cause(&mut self, timeline: &mut Timeline) -> Option<usize> {
        let scan = timeline.scan();
        let first_events = [&timeline.script, &timeline.history.log].map(|log| log.up_to(scan).next());
        // No scan before this one can hold a better cause than the best so far.
        let mut floor = first_events.into_iter().flatten().map(|(scan, _)| scan).min()?;
        let mut queue = Queue::from([(scan, Reverse(0), Reverse(0))]);
        let (mut seen, mut cause, mut effort) = (FxHashSet::default(), None, 2 * timeline.reach());
        for _ in 0..MAX_SCANS {
            let Some(&(scan, ..)) = queue.peek().filter(|&&(scan, ..)| scan >= floor) else { break };
            let mut delays = Vec::new();
            while queue.peek().is_some_and(|next| next.0 == scan) && self.reasons.len() < MAX_REASONS {
                let (_, Reverse(length), Reverse(reason)) = queue.pop().filter(|_| !timeline.is_cancelled())?;
                match self.reasons[reason].kind {
                    _ if !seen.insert((self.reasons[reason].source, scan)) => {}
                    ReasonKind::Outside(Some(given)) if given >= floor => (cause, floor) = (Some(reason), given + 1),
                    ReasonKind::Outside(_) => {}
                    ReasonKind::Delay(_) => delays.push((reason, length)),
                    ReasonKind::Logic => {
                        self.explain(timeline, &[reason], &mut effort);
                        self.enqueue_children(&mut queue, reason, length);
                    }
                }
            }
            if scan < floor {
                return cause;
            }
            if self.reasons.len() >= MAX_REASONS || (effort == 0 && !delays.is_empty()) {
                self.gave_up_at = Some(scan);
                return cause;
            }
            // Together, since each look into the past runs scans again.
            if !delays.is_empty() {
                self.explain(timeline, &delays.iter().map(|&(reason, _)| reason).collect::<Vec<_>>(), &mut effort);
                delays.into_iter().for_each(|(reason, length)| self.enqueue_children(&mut queue, reason, length));
            }
        }
        self.gave_up_at = queue.peek().map(|&(scan, ..)| scan).filter(|&scan| scan >= floor);
        cause
    }

    fn enqueue_children(&self, queue: &mut Queue, reason: usize, length: u32) {
        for &child in self.reasons[reason].children.iter().flatten() {
            let step = if self.reasons[child].changed { 1 } else { STILL_STEP };
            queue.push((self.reasons[child].scan, Reverse(length + step), Reverse(child)));
        }
    }
}
