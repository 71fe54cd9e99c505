//! What was done to a diagram from outside, scan by scan.

use std::collections::VecDeque;

use crate::runtime::Event;

/// Events in order, each with the scan in which it takes effect.
#[derive(Clone, Default)]
pub struct Log(VecDeque<(u64, Event)>);

impl Log {
    /// After those that the scan already has.
    pub fn add(&mut self, scan: u64, event: Event) {
        self.0.insert(self.count_up_to(scan), (scan, event));
    }

    pub fn at(&self, scan: u64) -> impl Iterator<Item = Event> + '_ {
        let from_there = self.0.range(self.count_up_to(scan.saturating_sub(1))..);
        from_there.take_while(move |&&(at, _)| at == scan).map(|&(_, event)| event)
    }

    pub fn up_to(&self, scan: u64) -> impl DoubleEndedIterator<Item = (u64, Event)> + '_ {
        self.0.range(..self.count_up_to(scan)).copied()
    }

    /// The same log with each event replaced, or left out.
    pub fn translated(&self, translate: impl Fn(Event) -> Option<Event>) -> Log {
        Log(self.0.iter().filter_map(|&(scan, event)| Some((scan, translate(event)?))).collect())
    }

    pub fn forget_after(&mut self, scan: u64) {
        self.0.truncate(self.count_up_to(scan));
    }

    pub fn forget_up_to(&mut self, scan: u64) {
        self.0.drain(..self.count_up_to(scan));
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * size_of::<(u64, Event)>()
    }

    fn count_up_to(&self, scan: u64) -> usize {
        match self.0.back() {
            Some(&(last, _)) if last > scan => self.0.partition_point(|&(at, _)| at <= scan),
            _ => self.0.len(),
        }
    }
}
