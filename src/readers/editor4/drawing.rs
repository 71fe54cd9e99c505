//! Ladders and Function Block Diagrams, which the editor saves as nodes and edges.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json::{Json, items, passage, text};
use crate::iec::model::{Body, Drawing, Edge, Element, ElementKind, Pin, SourcePlace, Storage, Wire};

/// Each rung has its own coordinates, and is put this far below the lowest thing in the one before.
const RUNG_GAP: f64 = 1000.0;

/// The drawing, after each thing in it that is not supported.
pub fn bodies(flow: &Value, json: &mut Json) -> Vec<Body> {
    let (mut bodies, mut drawing, mut top) = (Vec::new(), Drawing::new(), 0.0);
    let rungs = items(&flow["rungs"]).iter().chain(flow.get("rung"));
    for (number, rung) in rungs.enumerate() {
        let first = drawing.len();
        let id = |id: &Value| format!("{} in rung {}", text(id), number + 1);
        let place = json.find(text(&rung["id"]));
        if let Some(comment) = passage(&rung["comment"], place) {
            let element = Element::new(ElementKind::Comment, "", place);
            drawing.push(Element { text: Some(comment), position: (0.0, top), ..element });
        }
        for node in items(&rung["nodes"]) {
            let place = json.find(text(&node["id"]));
            match kind(node) {
                Ok(kind) => drawing.extend(kind.map(|kind| element(node, kind, &id(&node["id"]), top, place))),
                Err(need) => bodies.push(Body::Unsupported(place, need)),
            }
        }
        connect(
            &mut drawing[first..],
            wires(rung).map(|[from, pin, to, into]| (id(from), text(pin), id(to), text(into))),
        );
        top = drawing[first..].iter().map(|element| element.position.1).fold(top, f64::max) + RUNG_GAP;
    }
    // The editor hands its compiler the blocks first, which shows only in `--order document`.
    drawing.sort_by_key(|element| {
        [ElementKind::Block, ElementKind::Coil].iter().position(|&it| it == element.kind).unwrap_or(2)
    });
    bodies.push(Body::Drawing(drawing));
    bodies
}

/// None if it does nothing; or what it needs.
fn kind(node: &Value) -> Result<Option<ElementKind>, String> {
    let is_named = !text(&node["data"]["variable"]["name"]).is_empty();
    Ok(Some(match (text(&node["type"]), text(&node["data"]["variant"])) {
        ("powerRail", "left") => ElementKind::Rail,
        ("contact", _) => ElementKind::Contact,
        ("coil", _) => ElementKind::Coil,
        ("block", _) => ElementKind::Block,
        ("parallel" | "connector", _) => ElementKind::Connector,
        ("continuation", _) => ElementKind::Continuation,
        ("comment", _) => ElementKind::Comment,
        // Every pin of a block in a ladder has a variable, named or not.
        ("variable", _) if !is_named => return Ok(None),
        ("variable", "input") | ("input-variable", _) => ElementKind::Read,
        ("variable", _) | ("output-variable", _) => ElementKind::Write,
        ("inout-variable", _) => ElementKind::Both,
        ("powerRail" | "placeholder" | "parallelPlaceholder" | "mockNode", _) => return Ok(None),
        (other, _) => return Err(format!("an element of the kind `{other}`")),
    }))
}

fn element(node: &Value, kind: ElementKind, id: &str, top: f64, place: SourcePlace) -> Element {
    let (data, number) = (&node["data"], |value: &Value| value.as_f64().unwrap_or(0.0));
    let (name, variant) = (&data["variable"]["name"], &data["variant"]);
    let mut element = Element {
        position: (number(&node["position"]["x"]), top + number(&node["position"]["y"])),
        size: (number(&node["width"]), number(&node["height"])),
        number: data["executionOrder"].as_u64().unwrap_or(0),
        ..Element::new(kind, id, place)
    };
    match kind {
        ElementKind::Block => {
            let pin = |handle: &Value| Pin { name: text(&handle["id"]).into(), place, ..Pin::default() };
            element.inputs = items(&data["inputHandles"]).iter().map(pin).collect();
            element.outputs = items(&data["outputHandles"]).iter().map(pin).collect();
            element.type_name = text(&variant["name"]).into();
            element.name = if text(&variant["type"]) == "function" { "" } else { text(name) }.into();
        }
        ElementKind::Comment => element.text = passage(&data["content"], place),
        ElementKind::Connector | ElementKind::Continuation => element.name = text(name).into(),
        _ => {
            element.text = passage(name, place);
            let is_read = matches!(kind, ElementKind::Contact | ElementKind::Read);
            let pin = if is_read { &mut element.outputs[0] } else { &mut element.inputs[0] };
            pin.negated = text(variant) == "negated" || data["negated"] == true;
            match text(variant) {
                "risingEdge" => pin.edge = Some(Edge::Rising),
                "fallingEdge" => pin.edge = Some(Edge::Falling),
                "set" => pin.storage = Some(Storage::Set),
                "reset" => pin.storage = Some(Storage::Reset),
                _ => {}
            }
        }
    }
    element
}

/// Each source and its handle, and target and its handle. A ladder's variable also names its pin itself.
fn wires(rung: &Value) -> impl Iterator<Item = [&Value; 4]> {
    let edges = items(&rung["edges"])
        .iter()
        .map(|edge| ["source", "sourceHandle", "target", "targetHandle"].map(|key| &edge[key]));
    let variables = items(&rung["nodes"]).iter().filter(|node| node["type"] == "variable");
    edges.chain(variables.map(|node| {
        let (block, pin) = (&node["data"]["block"]["id"], &node["data"]["block"]["handleId"]);
        match node["data"]["variant"] == "input" {
            true => [&node["id"], &Value::Null, block, pin],
            false => [block, pin, &node["id"], &Value::Null],
        }
    }))
}

/// Edges outlive the nodes that they joined, and those are passed over.
fn connect<'a>(rung: &mut [Element], wires: impl Iterator<Item = (String, &'a str, String, &'a str)>) {
    let places: FxHashMap<String, usize> = rung.iter().map(|element| element.id.clone()).zip(0..).collect();
    let mut made = rustc_hash::FxHashSet::default();
    for (from, output, to, input) in wires {
        let (Some(&source), Some(&target)) = (places.get(&from), places.get(&to)) else { continue };
        let output = pin_named(&mut rung[source], output, |block| &mut block.outputs);
        let pin = rung[source].outputs[output].name.clone();
        let input = pin_named(&mut rung[target], input, |block| &mut block.inputs);
        if made.insert((source, output, target, input)) {
            let place = rung[target].place;
            rung[target].inputs[input].wires.push(Wire { from, pin, start: None, place });
        }
    }
}

/// A block that does not list the pin gets it.
fn pin_named(element: &mut Element, name: &str, side: fn(&mut Element) -> &mut Vec<Pin>) -> usize {
    let (is_block, place) = (element.kind == ElementKind::Block, element.place);
    let pins = side(element);
    pins.iter().position(|pin| !is_block || pin.name.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
        pins.push(Pin { name: name.into(), place, ..Pin::default() });
        pins.len() - 1
    })
}
