//! POUs, their parts and their bodies.

use super::body::bodies;
use super::declaration::{base_of, interface};
use crate::iec::model::{Pou, PouKind, Role};
use crate::readers::xml::{Node, attribute, child, elements, place_of, prose, tag};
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
