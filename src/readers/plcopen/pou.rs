//! POUs, their parts and their bodies.

use super::chart::chart;
use super::declaration::{base_of, interface};
use super::drawing::drawing;
use crate::iec::model::{Body, Pou, PouKind, Role};
use crate::readers::xml::{Node, attribute, child, children, descendants, elements, passage, place_of, prose, tag};
use crate::value::fold_case;

pub fn pou(node: Node) -> Pou {
    let kind = match &*fold_case(attribute(node, "pouType")) {
        _ if tag(node) == "Interface" => PouKind::Interface,
        "function" => PouKind::Function,
        "functionblock" => PouKind::Block,
        _ => PouKind::Program,
    };
    let mut pou = plain(node, attribute(node, "name"), kind);
    pou.extends = base_of(node).map(|base| (base.text().unwrap_or_default().trim().into(), place_of(base)));
    let holders = elements(node).filter(|&holder| matches!(tag(holder), "actions" | "addData"));
    for part in holders.flat_map(|holder| holder.descendants()) {
        let name = attribute(part, "name");
        match tag(part) {
            "action" => pou.parts.push(plain(part, name, PouKind::Action)),
            "Method" => pou.parts.push(plain(part, name, PouKind::Method)),
            "Property" => pou.parts.extend(accessors(part, name)),
            _ => {}
        }
    }
    pou
}

fn plain(node: Node, name: &str, kind: PouKind) -> Pou {
    let about = prose(node, "documentation").or_else(|| prose(child(node, "interface")?, "documentation"));
    Pou {
        variables: interface(node, name),
        bodies: bodies(node, "body"),
        about,
        ..Pou::new(name, kind, place_of(node))
    }
}

fn accessors(property: Node, name: &str) -> Vec<Pou> {
    let halves = [("GetAccessor", PouKind::Getter, Role::Result), ("SetAccessor", PouKind::Setter, Role::Input)];
    let accessor = |(element, kind, role)| {
        let mut accessor = plain(child(property, element)?, name, kind);
        let mut value = interface(property, name).into_iter().find(|variable| variable.role == Role::Result)?;
        value.role = role;
        accessor.variables.retain(|variable| !variable.name.eq_ignore_ascii_case(name));
        accessor.variables.push(value);
        Some(accessor)
    };
    halves.into_iter().filter_map(accessor).collect()
}

/// Those in the children of that name.
pub fn bodies(owner: Node, holder: &'static str) -> Vec<Body> {
    if children(owner, holder).flat_map(elements).next().is_none() {
        return vec![Body::Unsupported(place_of(owner), "a body, which the file does not hold".into())];
    }
    let mut bodies = Vec::new();
    for sheet in children(owner, holder) {
        if let Some(foreign) = vendor_language(sheet) {
            bodies.push(foreign);
            continue;
        }
        for node in elements(sheet) {
            match tag(node) {
                "ST" => bodies.push(Body::Text(passage(node))),
                "FBD" | "LD" => {
                    let drawing = drawing(elements(node), &mut bodies);
                    bodies.push(Body::Drawing(drawing));
                }
                "SFC" => chart(node, &mut bodies),
                "documentation" | "addData" => {}
                language => bodies.push(unsupported(node, language)),
            }
        }
    }
    bodies
}

/// A language that the format lacks is saved as an empty body, with the real one in `addData`.
fn vendor_language(sheet: Node) -> Option<Body> {
    let is_blank = |node: Node| tag(node) == "ST" && passage(node).text.trim().is_empty();
    let is_empty = elements(sheet).all(|node| is_blank(node) || matches!(tag(node), "addData" | "documentation"));
    let holders = elements(sheet).filter(|&node| tag(node) == "ST").chain([sheet]);
    let mut data = holders.flat_map(|holder| children(holder, "addData")).flat_map(elements);
    data.find_map(|data| {
        let name = attribute(data, "name").rsplit('/').next().unwrap_or_default().to_uppercase();
        let is_cfc = name == "CFC" || descendants(data, "CFC").next().is_some();
        let is_body = is_cfc || (is_empty && name != "OBJECTID");
        is_body.then(|| unsupported(data, if is_cfc { "CFC" } else { &name }))
    })
}

fn unsupported(node: Node, language: &str) -> Body {
    let need = match language {
        "IL" => "IL (Instruction List)".into(),
        "CFC" => "CFC (Continuous Function Chart)".into(),
        other => format!("a body of the kind `{other}`"),
    };
    Body::Unsupported(place_of(node), need)
}
