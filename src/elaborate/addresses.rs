//! Checks the `at` of the diagram's own inputs and outputs.

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::netlist::{Netlist, Role};
use crate::value::{Address, AddressBook};

pub fn check(netlist: &Netlist, found: &mut Diagnostics) {
    let mut book = AddressBook::default();
    for id in netlist.root().inputs().chain(netlist.root().outputs()) {
        let (signal, probe) = (&netlist.signals[id], netlist.top_level_probe(id));
        let Some((at, span)) = signal.at() else { continue };
        let (name, ty) = (&signal.name, probe.ty);
        if !at.suits(ty) {
            let suitable = Address { size: Address::size_for(ty), number: 0, ..*at };
            let error = Diagnostic::new(Code::BadSetting, format!("{at} is the wrong size for `{name}`, of type {ty}"));
            found.push(error.at(span).help(format!("that type takes an address such as {suitable}")));
        } else if let Err((other, place)) = book.take(*at, probe.cells(), signal.role == Role::Input, (name, span)) {
            let message = format!("`{name}` at {at} shares an address, or its Modbus place, with `{other}`");
            found.push(Diagnostic::new(Code::BadSetting, message).at(span).also_at(place, "the other is here"));
        }
    }
}
