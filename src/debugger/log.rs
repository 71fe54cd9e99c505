//! What was done to a diagram from outside, scan by scan.

use std::collections::VecDeque;

use crate::netlist::{InputId, Netlist, SignalId};
use crate::runtime::Runtime;
use crate::value::{Bits, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub change: Change,
    cell: u32,
    bits: Bits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Set(InputId),
    Force(SignalId),
    Unforce(SignalId),
}

impl Event {
    pub fn set(input: InputId, cell: usize, value: Value) -> Event {
        Event { change: Change::Set(input), cell: cell as u32, bits: value.bits() }
    }

    /// With `None`, lets the cell go.
    pub fn force(signal: SignalId, cell: usize, value: Option<Value>) -> Event {
        let change = if value.is_some() { Change::Force(signal) } else { Change::Unforce(signal) };
        Event { change, cell: cell as u32, bits: value.map_or(0, Value::bits) }
    }

    pub fn cell(self) -> usize {
        self.cell as usize
    }

    pub fn signal(self, netlist: &Netlist) -> SignalId {
        match self.change {
            Change::Set(input) => netlist.inputs[input].signal,
            Change::Force(signal) | Change::Unforce(signal) => signal,
        }
    }

    pub fn value(self, netlist: &Netlist) -> Value {
        Value::new(netlist.nodes[netlist.signals[self.signal(netlist)].node].ty, self.bits)
    }

    pub fn apply(self, runtime: &mut Runtime) {
        let value = self.value(runtime.netlist());
        match self.change {
            Change::Set(input) => runtime.set_input(input, self.cell(), value),
            Change::Force(signal) => runtime.force(signal, self.cell(), Some(value)),
            Change::Unforce(signal) => runtime.force(signal, self.cell(), None),
        }
    }
}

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
