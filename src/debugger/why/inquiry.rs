//! Grows an explanation on a thread of its own, since that may run many scans again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::{Reason, Why};
use crate::debugger::timeline::Timeline;

pub struct Inquiry {
    /// As far as it is known.
    pub why: Why,
    search: Option<SearchThread>,
}

/// Dropping it ends the thread's work.
struct SearchThread {
    answer: Receiver<Why>,
    cancelled: Arc<AtomicBool>,
}

impl Inquiry {
    /// Starts to look for the cause of `root`, which is of the scan shown.
    pub(super) fn new(timeline: &Timeline, root: Reason) -> Inquiry {
        let mut inquiry = Inquiry { why: Why { reasons: vec![root], cause: None, gave_up_at: None }, search: None };
        inquiry.start(timeline, Why::grow);
        inquiry
    }

    /// Shows what lies under a reason. That has to wait while a search goes on.
    pub fn open(&mut self, timeline: &Timeline, reason: usize) {
        if self.why.reasons[reason].children.is_some() {
            self.why.reasons[reason].is_open = true;
        } else if !self.is_searching() {
            self.start(timeline, move |why, timeline| why.open(timeline, reason));
        }
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Waits up to `patience` for the search, and tells whether it has just ended.
    pub fn collect(&mut self, patience: Duration) -> bool {
        let Some(why) = self.search.as_ref().and_then(|search| search.answer.recv_timeout(patience).ok()) else {
            return false;
        };
        (self.why, self.search) = (why, None);
        true
    }

    fn start(&mut self, timeline: &Timeline, work: impl FnOnce(&mut Why, &mut Timeline) + Send + 'static) {
        let ((sender, answer), cancelled) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let (mut why, fork) = (self.why.clone(), timeline.fork(Arc::clone(&cancelled)));
        std::thread::spawn(move || {
            work(&mut why, &mut fork());
            sender.send(why).is_ok()
        });
        self.search = Some(SearchThread { answer, cancelled });
    }
}

impl Drop for SearchThread {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
