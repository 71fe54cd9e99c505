//! The bodies of POUs, actions and transitions, in any language.

mod chart;

use super::drawing::drawing;
use crate::iec::model::Body;
use crate::readers::xml::{Node, attribute, children, descendants, elements, passage, place_of, tag};
use chart::chart;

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
