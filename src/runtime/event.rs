//! Something done to a diagram from outside, before a scan.

use super::Runtime;
use crate::netlist::{InputId, Netlist, SignalId};
use crate::value::{Bits, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub change: Change,
    cell: u32,
    bits: Bits,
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

    /// Its input, cell and value, unless it is about a force.
    pub fn as_set(self, netlist: &Netlist) -> Option<(InputId, usize, Value)> {
        let Change::Set(input) = self.change else { return None };
        Some((input, self.cell(), self.value(netlist)))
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Set(InputId),
    Force(SignalId),
    Unforce(SignalId),
}
