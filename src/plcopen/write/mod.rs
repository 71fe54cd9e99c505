//! Flows as the YAML that a person would have written.

mod diagram;
mod expression;
mod names;
mod plan;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::declare::{Holds, Role};
use super::flow::{Flow, Origin, Slot};
use super::project::{Pou, PouId, PouKind, Project};
use super::tasks::Choice;
use super::xml::{self, child};
use crate::diagnostic::Diagnostics;
use crate::value::{EnumType, Type, Value, literal};
use diagram::Diagram;
pub use names::Names;
use yaml::{Page, scalar};

/// A pin, with the slot that it stands for inside.
pub struct Port {
    pub name: String,
    pub slot: Slot,
}

/// A POU as a type of block.
#[derive(Default)]
pub struct Unit {
    pub name: String,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// Whether it does what a macro cannot, so that each call must be written out in the caller.
    pub must_inline: bool,
    text: String,
    /// The file's own POUs that it places.
    places: Vec<PouId>,
    enums: Vec<EnumType>,
}

impl Unit {
    pub fn of_standard(pou: &Pou) -> Unit {
        let ports = |role: Role| {
            let port = |(place, variable): (usize, &super::declare::Variable)| {
                let Holds::Value(ty) = variable.holds else { return None };
                let slot =
                    Slot { origin: Origin::Own(role, place), ..Slot::inner(variable.name.clone(), Value::zero(ty)) };
                Some(Port { name: variable.name.clone(), slot })
            };
            pou.with_roles(&[role]).filter_map(port).collect()
        };
        Unit { name: pou.name.clone(), inputs: ports(Role::Input), outputs: ports(Role::Output), ..Unit::default() }
    }
}

pub fn unit(pou: &Pou, name: String, flow: Flow) -> Unit {
    // An instance keeps what it writes to its own input, which a macro cannot.
    let writes_input = flow
        .slots
        .iter()
        .any(|tracked| matches!(tracked.slot.origin, Origin::Own(Role::Input, _)) && tracked.written.is_some());
    let must_inline = flow.must_inline || (writes_input && pou.kind != PouKind::Function);
    let (mut page, mut unit) = (Page { indent: 2, ..Page::default() }, Unit::default());
    page.nested(&name, |page| {
        let heading = page.text.len();
        about(pou).iter().for_each(|about| page.field("about", about));
        unit = body(&flow, false, page);
        if page.text[heading..].lines().all(|line| line.trim_start().starts_with('#')) {
            page.field("about", "Does nothing.");
        }
    });
    Unit { name, must_inline, text: page.text, ..unit }
}

fn about(pou: &Pou) -> Option<String> {
    let node = pou.element()?;
    xml::prose(node, "documentation").or_else(|| xml::prose(child(node, "interface")?, "documentation"))
}

fn body(flow: &Flow, is_top: bool, page: &mut Page) -> Unit {
    let diagram = Diagram::new(flow, is_top);
    let (inputs, outputs) = diagram.ports();
    let placed = flow.blocks.iter().zip(&diagram.plan.is_placed).filter(|(_, is_placed)| **is_placed);
    let places = placed.filter_map(|(block, _)| block.pou).collect();
    let types = (0..flow.graph.len()).map(|node| flow.graph.ty(node));
    let enums = types.filter_map(|ty| if let Type::Enum(declared) = ty { Some(declared) } else { None }).collect();
    flow.preface.iter().for_each(|note| page.comment(note));
    diagram.write(page);
    flow.notes.iter().for_each(|note| page.comment(note));
    for names in flow.unused.chunks(8) {
        page.comment(&format!("Declared but never used: {}", names.join(", ")));
    }
    Unit { inputs, outputs, places, enums, ..Unit::default() }
}

pub fn file(
    project: &Project,
    choice: &Choice,
    flow: Flow,
    units: &FxHashMap<PouId, Rc<Unit>>,
    warnings: &Diagnostics,
) -> String {
    let (pou, mut page, mut logic) = (&project.pous[choice.pou], Page::default(), Page::default());
    let top = body(&flow, true, &mut logic);
    let (mut macros, mut waiting) = (BTreeSet::new(), top.places.clone());
    while let Some(id) = waiting.pop() {
        if macros.insert(id) {
            waiting.extend(&units[&id].places);
        }
    }
    warnings.0.iter().for_each(|warning| page.comment(&format!("Warning: {}.", warning.message)));
    page.field("name", &pou.name);
    let of_project =
        || xml::prose(child(project.root, "contentHeader")?, "Comment").filter(|_| pou.kind == PouKind::Program);
    about(pou).or_else(of_project).iter().for_each(|about| page.field("about", about));
    match choice.cycle {
        Some(cycle) => page.field("cycle", &literal::format_time(cycle)),
        None => page.comment("No task gives an interval, so the cycle is the default, 10ms."),
    }
    let enums = macros.iter().flat_map(|id| &units[id].enums).chain(&top.enums);
    let enums: BTreeMap<&str, &EnumType> = enums.map(|ty| (ty.name(), ty)).collect();
    if !enums.is_empty() {
        page.nested("enums", |page| {
            for (name, ty) in enums {
                let values: Vec<String> = ty.values().iter().map(|value| scalar(value, true)).collect();
                page.line(&format!("{}: [{}]", scalar(name, false), values.join(", ")));
            }
        });
    }
    page.text += &logic.text;
    if !macros.is_empty() {
        page.text += "\nmacros:\n";
        page.text += &macros.iter().map(|id| &*units[id].text).collect::<Vec<_>>().join("\n");
    }
    page.text
}
