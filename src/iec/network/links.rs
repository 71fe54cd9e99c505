//! Follows each wire of a drawing to the output that it comes from.

use std::ops::Deref;

use rustc_hash::FxHashMap;

use crate::diagnostic::Code;
use crate::iec::model::{Element, ElementKind, Wire};
use crate::iec::report::Report;
use crate::value::fold_case;

/// A wire, by where it comes from: a place among the elements, and one among that element's outputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WireLink {
    pub element: usize,
    pub output: usize,
}

pub struct Linked<'p> {
    pub element: &'p Element,
    /// Those into each input.
    pub links: Vec<Vec<WireLink>>,
}

impl Deref for Linked<'_> {
    type Target = Element;

    fn deref(&self) -> &Element {
        self.element
    }
}

impl Linked<'_> {
    pub fn all_links(&self) -> impl DoubleEndedIterator<Item = WireLink> + '_ {
        self.links.iter().flatten().copied()
    }
}

/// As messages call it.
pub fn label(element: &Element) -> String {
    let Element { id, name, type_name, .. } = element;
    let noun = match element.kind {
        ElementKind::Block if name.is_empty() => return format!("block {type_name} (id {id})"),
        ElementKind::Block => return format!("block `{name}` ({type_name})"),
        ElementKind::Contact => "contact",
        ElementKind::Coil => "coil",
        ElementKind::Connector => "connector",
        ElementKind::Continuation => "continuation",
        ElementKind::Return => "return",
        ElementKind::Read | ElementKind::Write | ElementKind::Both => "variable",
        ElementKind::Rail | ElementKind::Comment => "element",
    };
    match &element.text {
        Some(text) => format!("the {noun} `{}`", text.text.trim()),
        None => format!("the {noun} with id {id}"),
    }
}

pub fn link_all<'p>(drawing: &'p [Element], report: &mut Report) -> Vec<Linked<'p>> {
    let (mut ids, mut connectors) = (FxHashMap::default(), FxHashMap::default());
    for (place, element) in drawing.iter().enumerate() {
        let Element { id, name, .. } = element;
        if element.kind != ElementKind::Comment && ids.insert(&**id, place).is_some() {
            report.add(Code::BadProgram, element.place, format!("two elements have the id {id}"));
        }
        let is_named = element.kind == ElementKind::Connector && !name.is_empty();
        if is_named && connectors.insert(fold_case(name), place).is_some() {
            report.add(Code::BadProgram, element.place, format!("two connectors have the name `{name}`"));
        }
    }
    let mut all = Vec::new();
    for element in drawing {
        let mut links: Vec<Vec<WireLink>> = Vec::new();
        for pin in &element.inputs {
            links.push(pin.wires.iter().filter_map(|wire| link(wire, element, drawing, &ids, report)).collect());
        }
        if element.kind == ElementKind::Continuation {
            match connectors.get(&fold_case(&element.name)) {
                Some(&connector) => links[0].push(WireLink { element: connector, output: 0 }),
                None => {
                    let message = format!("the continuation `{}` has no connector", element.name);
                    report.add(Code::BadProgram, element.place, message);
                }
            }
        }
        all.push(Linked { element, links });
    }
    all
}

fn link(
    wire: &Wire,
    to: &Element,
    all: &[Element],
    ids: &FxHashMap<&str, usize>,
    report: &mut Report,
) -> Option<WireLink> {
    let Some(&element) = ids.get(&*wire.from) else {
        let message = format!("a wire into {} comes from the id {}, which gives no value", label(to), wire.from);
        report.add(Code::BadProgram, wire.place, message);
        return None;
    };
    let from = &all[element];
    match from.kind {
        // CODESYS draws a pin that is not wired with an empty variable.
        ElementKind::Read if from.text.is_none() && !from.outputs[0].negated => None,
        ElementKind::Block => {
            let output = output_of(from, wire);
            if output.is_none() {
                report.add(Code::BadProgram, wire.place, format!("{} has no output `{}`", label(from), wire.pin));
            }
            Some(WireLink { element, output: output? })
        }
        _ => Some(WireLink { element, output: 0 }),
    }
}

/// A wire that names no pin comes from the one at which it is drawn, or else from the first.
fn output_of(block: &Element, wire: &Wire) -> Option<usize> {
    let mut pins = block.outputs.iter();
    if !wire.pin.is_empty() {
        // A function's result may have no name on the block, and the function's own on the wire.
        let result = || block.outputs.iter().position(|pin| pin.name.is_empty());
        return pins.position(|pin| pin.name.eq_ignore_ascii_case(&wire.pin)).or_else(result);
    }
    let (x, y) = block.position;
    let drawn_there = pins.position(|pin| wire.start == Some((x + pin.offset.0, y + pin.offset.1)));
    drawn_there.or((!block.outputs.is_empty()).then_some(0))
}
