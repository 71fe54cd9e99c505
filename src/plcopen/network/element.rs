//! The elements of a Function Block Diagram or a Ladder, and the wires between them.

use rustc_hash::FxHashMap;

use crate::diagnostic::Code;
use crate::plcopen::report::Report;
use crate::plcopen::xml::{self, Node, Passage, Place, attribute, child, children, descendants, flag, tag};
use crate::value::fold_case;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Rail,
    Read,
    Write,
    /// A variable that is written, and can be read.
    Both,
    Contact,
    Coil,
    Block,
    /// A connector or its continuation.
    Joint,
    Return,
    Comment,
    /// What does nothing, such as the right rail.
    Inert,
}

/// A wire, by where it comes from: a place among the elements, and one among that element's outputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link {
    pub element: usize,
    pub output: usize,
}

pub struct Pin<'x> {
    pub name: &'x str,
    /// A block's `variable`, or else the element itself.
    pub node: Node<'x>,
    pub links: Vec<Link>,
}

pub struct Element<'x> {
    pub kind: Kind,
    pub node: Node<'x>,
    pub position: (f64, f64),
    /// Its `executionOrderId`; 0 if it has none.
    pub number: u64,
    /// Its variable, expression or comment.
    pub text: Option<Passage>,
    pub inputs: Vec<Pin<'x>>,
    pub outputs: Vec<Pin<'x>>,
}

impl<'x> Element<'x> {
    pub fn place(&self) -> Place {
        Place::of(self.node)
    }

    pub fn type_name(&self) -> &'x str {
        attribute(self.node, "typeName")
    }

    /// As messages call it.
    pub fn label(&self) -> String {
        let (instance, id) = (attribute(self.node, "instanceName"), attribute(self.node, "localId"));
        match &self.text {
            Some(text) => format!("the {} `{}`", tag(self.node), text.text.trim()),
            None if !instance.is_empty() => format!("block `{instance}` ({})", self.type_name()),
            None if self.kind == Kind::Block => format!("block {} (id {id})", self.type_name()),
            None => format!("the {} with id {id}", tag(self.node)),
        }
    }

    pub fn links(&self) -> impl DoubleEndedIterator<Item = Link> + '_ {
        self.inputs.iter().flat_map(|pin| pin.links.iter().copied())
    }
}

pub fn read<'x>(body: Node<'x>, report: &mut Report) -> Vec<Element<'x>> {
    let mut elements: Vec<Element> = xml::elements(body).map(|node| element(node, report)).collect();
    let (mut ids, mut connectors) = (FxHashMap::default(), FxHashMap::default());
    for (place, element) in elements.iter().enumerate() {
        let (id, name) = (attribute(element.node, "localId"), attribute(element.node, "name"));
        if !matches!(element.kind, Kind::Comment | Kind::Inert) && ids.insert(id, place).is_some() {
            report.add(Code::BadProgram, element.place(), format!("two elements have the id {id}"));
        }
        if tag(element.node) == "connector" && connectors.insert(fold_case(name), place).is_some() {
            report.add(Code::BadProgram, element.place(), format!("two connectors have the name `{name}`"));
        }
    }
    for place in 0..elements.len() {
        for pin in 0..elements[place].inputs.len() {
            let (element, node) = (&elements[place], elements[place].inputs[pin].node);
            let connections = children(node, "connectionPointIn").flat_map(|point| children(point, "connection"));
            let mut links: Vec<Link> =
                connections.filter_map(|wire| link(wire, element, &elements, &ids, report)).collect();
            if tag(node) == "continuation" {
                let name = attribute(node, "name");
                match connectors.get(&fold_case(name)) {
                    Some(&element) => links.push(Link { element, output: 0 }),
                    None => report.add(
                        Code::BadProgram,
                        Place::of(node),
                        format!("the continuation `{name}` has no connector"),
                    ),
                }
            }
            elements[place].inputs[pin].links = links;
        }
    }
    elements
}

fn element<'x>(node: Node<'x>, report: &mut Report) -> Element<'x> {
    let (kind, text) = kind(node).unwrap_or_else(|need| {
        report.needs(Place::of(node), &need);
        (Kind::Inert, "")
    });
    let pins = |groups: [&'static str; 2]| -> Vec<Pin> {
        let variables = groups.into_iter().flat_map(|group| children(node, group)).flat_map(xml::elements);
        variables.map(|node| Pin { name: attribute(node, "formalParameter"), node, links: Vec::new() }).collect()
    };
    let (inputs, outputs) = match kind {
        Kind::Block => (pins(["inputVariables", "inOutVariables"]), pins(["outputVariables", "inOutVariables"])),
        Kind::Rail | Kind::Read | Kind::Comment | Kind::Inert => (Vec::new(), Vec::new()),
        _ => (vec![Pin { name: "", node, links: Vec::new() }], Vec::new()),
    };
    let number = attribute(node, "executionOrderId").parse().unwrap_or(0);
    let position = point(child(node, "position"));
    Element { kind, node, position, number, text: Passage::within(node, text), inputs, outputs }
}

/// The element's kind and the child that holds its text, or what it needs.
fn kind(node: Node) -> Result<(Kind, &'static str), String> {
    let holds = |name| descendants(node, name).next();
    let is_title =
        || holds("ElementType").and_then(|kind| kind.text()).is_some_and(|kind| kind.trim() == "networktitle");
    let is_wired = || ["inputVariables", "outputVariables"].into_iter().any(|pins| holds(pins).is_some());
    Ok(match tag(node) {
        "leftPowerRail" => (Kind::Rail, ""),
        "inVariable" => (Kind::Read, "expression"),
        "outVariable" => (Kind::Write, "expression"),
        "inOutVariable" => (Kind::Both, "expression"),
        "contact" => (Kind::Contact, "variable"),
        "coil" => (Kind::Coil, "variable"),
        "block" => (Kind::Block, ""),
        "connector" | "continuation" => (Kind::Joint, ""),
        "return" => (Kind::Return, ""),
        "comment" => (Kind::Comment, "content"),
        "vendorElement" if is_title() => (Kind::Comment, "alternativeText"),
        "vendorElement" if !is_wired() => (Kind::Inert, ""),
        "rightPowerRail" | "label" | "documentation" | "addData" => (Kind::Inert, ""),
        "jump" => return Err("jumps".into()),
        other => return Err(format!("an element of the kind `{other}`")),
    })
}

fn point(position: Option<Node>) -> (f64, f64) {
    let coordinate = |name| position.and_then(|node| attribute(node, name).parse().ok()).unwrap_or(0.0);
    (coordinate("x"), coordinate("y"))
}

fn link(wire: Node, to: &Element, all: &[Element], ids: &FxHashMap<&str, usize>, report: &mut Report) -> Option<Link> {
    let id = attribute(wire, "refLocalId");
    let Some(&element) = ids.get(id) else {
        let message = format!("a wire into {} comes from the id {id}, which gives no value", to.label());
        report.add(Code::BadProgram, Place::of(wire), message);
        return None;
    };
    let from = &all[element];
    match from.kind {
        // CODESYS draws a pin that is not wired with an empty variable.
        Kind::Read if from.text.is_none() && !flag(from.node, "negated") => None,
        Kind::Block => {
            let output = output_of(from, wire);
            if output.is_none() {
                let message = format!("{} has no output `{}`", from.label(), attribute(wire, "formalParameter"));
                report.add(Code::BadProgram, Place::of(wire), message);
            }
            Some(Link { element, output: output? })
        }
        _ => Some(Link { element, output: 0 }),
    }
}

/// A wire that names no pin comes from the one at which it is drawn, or else from the first.
fn output_of(block: &Element, wire: Node) -> Option<usize> {
    let name = attribute(wire, "formalParameter");
    if !name.is_empty() {
        // A function's result may have no name on the block, and the function's own on the wire.
        let result = || block.outputs.iter().position(|pin| pin.name.is_empty());
        return block.outputs.iter().position(|pin| pin.name.eq_ignore_ascii_case(name)).or_else(result);
    }
    let end = children(wire, "position").last().map(|end| point(Some(end)));
    let drawn_there = |pin: &Pin| {
        let (x, y) = point(descendants(pin.node, "relPosition").last());
        end == Some((block.position.0 + x, block.position.1 + y))
    };
    block.outputs.iter().position(drawn_there).or((!block.outputs.is_empty()).then_some(0))
}
