//! Variables, types and initial values.

use crate::iec::model::{Bounds, DataType, Passage, Role, TypeSpec, Variable};
use crate::readers::xml::{Node, attribute, child, children, elements, flag, place_of, prose, tag};

pub fn data_type(node: Node) -> DataType {
    let (name, place) = (attribute(node, "name").into(), place_of(node));
    let mut ty = type_in(node, "baseType");
    if let TypeSpec::Structure { extends, .. } = &mut ty {
        *extends = base_of(node).map(|base| base.text().unwrap_or_default().trim().into());
    }
    DataType { name, ty, init: initial_value(node), place }
}

/// The element that names what a POU or a structure extends.
pub fn base_of(owner: Node) -> Option<Node> {
    let extensions = children(owner, "interface").chain([owner]).flat_map(|holder| children(holder, "addData"));
    extensions.flat_map(|data| data.descendants()).find(|&node| tag(node) == "Extends")
}

pub fn interface(pou: Node, name: &str) -> Vec<Variable> {
    let mut variables = Vec::new();
    for section in children(pou, "interface").flat_map(elements) {
        let role = match tag(section) {
            "inputVars" => Role::Input,
            "outputVars" => Role::Output,
            "inOutVars" => Role::InOut,
            "localVars" => Role::Local,
            "tempVars" => Role::Temporary,
            "externalVars" | "globalVars" => Role::External,
            "returnType" => {
                variables.push(Variable::new(name, Role::Result, type_of(section), place_of(section)));
                continue;
            }
            _ => continue,
        };
        variables.extend(section_of(section, role));
    }
    variables
}

pub fn section_of(section: Node, role: Role) -> Vec<Variable> {
    let qualified = |node| Variable {
        constant: flag(section, "constant") && !matches!(role, Role::Input | Role::InOut),
        retain: flag(section, "retain") || flag(section, "persistent"),
        ..variable(node, attribute(node, "name"), role)
    };
    children(section, "variable").map(qualified).collect()
}

pub fn variable(node: Node, name: &str, role: Role) -> Variable {
    Variable {
        init: initial_value(node),
        address: Some(attribute(node, "address").to_uppercase()).filter(|address| !address.is_empty()),
        about: prose(node, "documentation"),
        ..Variable::new(name, role, type_in(node, "type"), place_of(node))
    }
}

fn type_in(owner: Node, part: &'static str) -> TypeSpec {
    type_of(child(owner, part).unwrap_or(owner.document().root()))
}

fn type_of(holder: Node) -> TypeSpec {
    let Some(ty) = elements(holder).next().filter(|_| holder.is_element()) else {
        return TypeSpec::Unsupported("a type for each of its variables".into());
    };
    let base = || Box::new(type_in(ty, "baseType"));
    match tag(ty) {
        "derived" => TypeSpec::Named(attribute(ty, "name").into()),
        "subrangeSigned" | "subrangeUnsigned" => match child(ty, "range") {
            Some(range) => TypeSpec::Subrange(base(), bounds(range)),
            None => *base(),
        },
        "enum" => {
            let number = |value| Some(attribute(value, "value").to_owned()).filter(|number| !number.is_empty());
            let values = children(ty, "values").flat_map(|values| children(values, "value"));
            TypeSpec::Enumeration(values.map(|value| (attribute(value, "name").into(), number(value))).collect())
        }
        "array" => TypeSpec::Array(children(ty, "dimension").map(bounds).collect(), base()),
        "struct" => TypeSpec::Structure { extends: None, members: section_of(ty, Role::Local) },
        "pointer" => TypeSpec::Unsupported("pointers".into()),
        elementary => TypeSpec::Named(elementary.into()),
    }
}

fn bounds(range: Node) -> Bounds {
    ["lower", "upper"].map(|end| Passage::at(attribute(range, end), place_of(range)))
}

fn initial_value(owner: Node) -> Option<Passage> {
    let mut text = Passage::empty(0);
    write_value(child(owner, "initialValue")?, &mut text);
    Some(text).filter(|text| !text.text.is_empty())
}

/// Writes the value in an element as Structured Text. One that is blank stays so.
fn write_value(holder: Node, text: &mut Passage) {
    let Some(value) = elements(holder).next() else { return };
    let (open, close) = match tag(value) {
        "arrayValue" => ("[", "]"),
        "structValue" => ("(", ")"),
        _ => {
            let at = value.attribute_node("value").map_or(0, |attribute| attribute.range_value().start);
            return text.push(attribute(value, "value"), at);
        }
    };
    text.push(open, value.range().start);
    for (place, part) in children(value, "value").enumerate() {
        let at = part.range().start;
        text.push(if place > 0 { ", " } else { "" }, at);
        let (before, after) = match (open, attribute(part, "repetitionValue")) {
            ("(", _) => (format!("{} := ", attribute(part, "member")), ""),
            (_, "") => (String::new(), ""),
            (_, count) => (format!("{count}("), ")"),
        };
        text.push(&before, at);
        write_value(part, text);
        text.push(after, at);
    }
    text.push(close, value.range().start);
}
