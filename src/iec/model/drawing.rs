//! A Function Block Diagram or a Ladder: its elements, and the wires between them.

use super::source::{Passage, SourcePlace};

/// Its elements, in document order.
pub type Drawing = Vec<Element>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ElementKind {
    Rail,
    Read,
    Write,
    /// A variable that is written, and can be read.
    Both,
    Contact,
    Coil,
    Block,
    /// Passes on whatever is wired to it. If it has a name, continuations of that name give it too.
    Connector,
    Continuation,
    Return,
    Comment,
}

pub struct Element {
    pub kind: ElementKind,
    /// What wires from it call it.
    pub id: String,
    /// A block's instance, or the name of a connector or continuation.
    pub name: String,
    pub type_name: String,
    /// Its variable, expression or comment. In a block, statements that it runs in place of a call.
    pub text: Option<Passage>,
    /// What is not a block has one of each, with no name. A contact's negation and edge are on its output.
    pub inputs: Vec<Pin>,
    /// An in-out pin is among the inputs as well.
    pub outputs: Vec<Pin>,
    pub position: (f64, f64),
    pub size: (f64, f64),
    /// Its execution order number; 0 if it has none.
    pub number: u64,
    pub place: SourcePlace,
}

impl Element {
    pub fn new(kind: ElementKind, id: &str, place: SourcePlace) -> Element {
        let pins = || if kind == ElementKind::Block { Vec::new() } else { vec![Pin { place, ..Pin::default() }] };
        let (name, type_name, text, position, size, number) = Default::default();
        let (id, inputs, outputs) = (id.into(), pins(), pins());
        Element { kind, id, name, type_name, text, inputs, outputs, position, size, number, place }
    }
}

#[derive(Default)]
pub struct Pin {
    pub name: String,
    pub negated: bool,
    pub edge: Option<Edge>,
    pub storage: Option<Storage>,
    /// What is written at the pin in place of a wire.
    pub expression: Option<Passage>,
    /// Those into it.
    pub wires: Vec<Wire>,
    /// Where it is drawn, from its element's position.
    pub offset: (f64, f64),
    pub place: SourcePlace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Rising,
    Falling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Set,
    Reset,
}

#[derive(Clone, Default)]
pub struct Wire {
    /// The id of the element that it comes from.
    pub from: String,
    /// The output of a block that it comes from. If that has no name, `start` tells it.
    pub pin: String,
    pub start: Option<(f64, f64)>,
    pub place: SourcePlace,
}
