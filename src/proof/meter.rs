//! Counts work, by which methods take turns, and watches the clock, which only ever stops them.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::runtime::Interrupt;

/// What the searches of one question may hold between them, as they reckon it.
pub const MAX_MEMORY: usize = 1 << 30;

/// Its clones share one count. A unit of work is very roughly a nanosecond.
#[derive(Clone)]
pub struct Meter {
    work: Rc<Cell<u64>>,
    deadline: Option<Instant>,
    interrupt: Interrupt,
}

impl Meter {
    pub fn new(timeout: Duration, interrupt: Interrupt) -> Meter {
        Meter { work: Rc::default(), deadline: Instant::now().checked_add(timeout), interrupt }
    }

    /// One that stops no sooner than `grace` from now, even after Ctrl-C.
    pub fn extended(&self, grace: Duration) -> Meter {
        let interrupt = if self.is_interrupted() { Interrupt::default() } else { self.interrupt.clone() };
        let soonest = Instant::now() + grace;
        let deadline = if self.is_interrupted() { Some(soonest) } else { self.deadline.map(|at| at.max(soonest)) };
        Meter { work: Rc::clone(&self.work), deadline, interrupt }
    }

    pub fn spend(&self, work: u64) {
        self.work.set(self.work.get() + work);
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.is_raised()
    }

    pub fn must_stop(&self) -> bool {
        self.is_interrupted() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
