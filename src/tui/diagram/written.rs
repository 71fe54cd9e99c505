//! Where in its file the selection is written.

use super::page::{ItemPart, Spot};
use super::sheet::{Feed, ItemKind, Sheet};
use crate::diagnostic::Span;
use crate::netlist::{Netlist, Owner, Role, SignalDecl, SignalId};

pub fn spot(netlist: &Netlist, sheet: &Sheet, Spot { item: number, part }: Spot) -> Option<Span> {
    let item = &sheet.items[number];
    if let ItemPart::Input(pin) = part {
        return match item.inputs[pin].feed {
            Feed::Signal(read) | Feed::Part(read) => signal(netlist, read),
            _ => item.inputs[pin].written.as_ref().map(|written| written.span()),
        };
    }
    match &item.kind {
        ItemKind::Gate { written, .. } => Some(written.span()),
        &ItemKind::Block(block) => Some(netlist.blocks[block].decl.name.span.clone()),
        &ItemKind::Name(name) => signal(netlist, name),
        &ItemKind::Rule(rule) => Some(netlist.rules[rule].label.span.clone()),
        ItemKind::Section(_) => spot(netlist, sheet, Spot::body(sheet.items.get(number + 1)?.statement.end - 1)),
    }
}

/// Where it is declared; for a pin, where it is wired.
pub fn signal(netlist: &Netlist, signal: SignalId) -> Option<Span> {
    let signal = &netlist.signals[signal];
    let span = match (&signal.decl, signal.expr.as_ref().filter(|_| signal.role == Role::Input), signal.owner) {
        (_, Some(expr), _) => &expr.text.span,
        (SignalDecl::Input(decl), ..) => &decl.name.span,
        (SignalDecl::Wire(decl), ..) => &decl.name.span,
        (SignalDecl::BuiltIn, _, Owner::Block(block)) => &netlist.blocks[block].decl.name.span,
        (SignalDecl::BuiltIn, ..) => return None,
    };
    Some(span.clone())
}
