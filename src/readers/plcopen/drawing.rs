//! The elements of a Function Block Diagram or a Ladder.

use crate::iec::model::{Body, Drawing, Edge, Element, ElementKind, Pin, Storage, Wire};
use crate::readers::xml::{
    Node, attribute, child, children, descendants, elements, flag, passage, passage_in, place_of, tag,
};

/// Each thing in it that is not supported goes to `bodies`.
pub fn drawing<'x>(nodes: impl Iterator<Item = Node<'x>>, bodies: &mut Vec<Body>) -> Drawing {
    let mut drawing = Vec::new();
    for node in nodes {
        match kind(node) {
            Ok(kind) => drawing.extend(kind.map(|(kind, text)| element(node, kind, text))),
            Err(need) => bodies.push(Body::Unsupported(place_of(node), need)),
        }
    }
    drawing
}

/// The element's kind and the child that holds its text, unless it does nothing; or what it needs.
fn kind(node: Node) -> Result<Option<(ElementKind, &'static str)>, String> {
    let holds = |name| descendants(node, name).next();
    let is_title =
        || holds("ElementType").and_then(|kind| kind.text()).is_some_and(|kind| kind.trim() == "networktitle");
    let is_wired = || ["inputVariables", "outputVariables"].into_iter().any(|pins| holds(pins).is_some());
    Ok(Some(match tag(node) {
        "leftPowerRail" => (ElementKind::Rail, ""),
        "inVariable" => (ElementKind::Read, "expression"),
        "outVariable" => (ElementKind::Write, "expression"),
        "inOutVariable" => (ElementKind::Both, "expression"),
        "contact" => (ElementKind::Contact, "variable"),
        "coil" => (ElementKind::Coil, "variable"),
        "block" => (ElementKind::Block, ""),
        "connector" => (ElementKind::Connector, ""),
        "continuation" => (ElementKind::Continuation, ""),
        "return" => (ElementKind::Return, ""),
        "comment" => (ElementKind::Comment, "content"),
        "vendorElement" if is_title() => (ElementKind::Comment, "alternativeText"),
        "vendorElement" if !is_wired() => return Ok(None),
        "rightPowerRail" | "label" | "documentation" | "addData" => return Ok(None),
        "jump" => return Err("jumps".into()),
        other => return Err(format!("an element of the kind `{other}`")),
    }))
}

fn element(node: Node, kind: ElementKind, text: &'static str) -> Element {
    let mut element = Element {
        name: attribute(node, if kind == ElementKind::Block { "instanceName" } else { "name" }).into(),
        type_name: attribute(node, "typeName").into(),
        text: passage_in(node, text),
        position: point(child(node, "position")),
        size: (number(node, "width"), number(node, "height")),
        number: attribute(node, "executionOrderId").parse().unwrap_or(0),
        ..Element::new(kind, attribute(node, "localId"), place_of(node))
    };
    let pins = |group| children(node, group).chain(children(node, "inOutVariables")).flat_map(elements);
    // The suffixes of the attributes that modify each side; no attribute ends in `-`.
    let (left, right) = match kind {
        ElementKind::Block => {
            element.text = descendants(node, "STCode").next().map(passage);
            element.inputs = pins("inputVariables").map(|node| pin(node, "connectionPointIn", "")).collect();
            element.outputs = pins("outputVariables").map(|node| pin(node, "connectionPointOut", "")).collect();
            return element;
        }
        ElementKind::Rail | ElementKind::Comment => return element,
        ElementKind::Both => ("In", "Out"),
        ElementKind::Read | ElementKind::Contact => ("-", ""),
        _ => ("", "-"),
    };
    element.outputs = vec![pin(node, "connectionPointOut", right)];
    if kind != ElementKind::Read {
        element.inputs = vec![pin(node, "connectionPointIn", left)];
    }
    element
}

pub fn pin(node: Node, side: &'static str, suffix: &str) -> Pin {
    let wire = |wire: Node| Wire {
        from: attribute(wire, "refLocalId").into(),
        pin: attribute(wire, "formalParameter").into(),
        start: children(wire, "position").last().map(|end| point(Some(end))),
        place: place_of(wire),
    };
    Pin {
        name: attribute(node, "formalParameter").into(),
        negated: flag(node, &format!("negated{suffix}")),
        edge: match attribute(node, &format!("edge{suffix}")) {
            "rising" => Some(Edge::Rising),
            "falling" => Some(Edge::Falling),
            _ => None,
        },
        storage: match attribute(node, &format!("storage{suffix}")) {
            "set" => Some(Storage::Set),
            "reset" => Some(Storage::Reset),
            _ => None,
        },
        expression: children(node, side).find_map(|point| passage_in(point, "expression")),
        wires: children(node, side).flat_map(|point| children(point, "connection")).map(wire).collect(),
        offset: point(descendants(node, "relPosition").last()),
        place: place_of(node),
    }
}

fn number(node: Node, name: &str) -> f64 {
    attribute(node, name).parse().unwrap_or(0.0)
}

fn point(position: Option<Node>) -> (f64, f64) {
    position.map_or((0.0, 0.0), |node| (number(node, "x"), number(node, "y")))
}
