//! Imports a POU and, as it meets them, those that it uses, each once.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::flow::Flow;
use super::project::{Definition, Dialect, PouId, Project};
use super::report::{Report, listing};
use super::tasks::Choice;
use super::write::{self, Names, Unit};
use super::xml::{self, Node, Passage, Place, attribute, children, descendants, tag};
use super::{Imported, Order, execute, network, st};
use crate::diagnostic::{Code as ErrorCode, Result, Source};

/// The steps that an import may take, beyond those that the size of its file allows.
const SPARE_STEPS: usize = 500_000;

pub struct Body {
    pub code: Code,
    /// Whether its elements run in another sequence under the other order.
    has_two_orders: bool,
}

impl Body {
    pub fn of(code: Code) -> Body {
        Body { code, has_two_orders: false }
    }
}

pub struct Translator<'a, 'x> {
    pub project: &'a Project<'x>,
    pub report: Report,
    pub order: Order,
    warns_of_order: bool,
    /// None while it is being made.
    units: FxHashMap<PouId, Option<Rc<Unit>>>,
    /// By POU, action and whether it runs by position.
    bodies: FxHashMap<(PouId, Option<roxmltree::NodeId>, bool), Rc<Body>>,
    type_names: Names,
    /// How many more steps may be taken; 0 once a limit has been met.
    pub budget: usize,
    /// How deep in statements and calls the work is.
    pub depth: usize,
}

pub fn translate(project: &Project, source: &Arc<Source>, choice: &Choice, order: Option<Order>) -> Result<Imported> {
    let mut type_names = Names::of_types();
    project.enums.declared.keys().for_each(|ty| drop(type_names.claim(ty.name())));
    let mut translator = Translator {
        project,
        report: Report::new(source, &project.pous[choice.pou].name),
        order: order.unwrap_or(if project.dialect == Dialect::Beremiz { Order::Position } else { Order::Document }),
        warns_of_order: order.is_none(),
        units: FxHashMap::from_iter([(choice.pou, None)]),
        bodies: FxHashMap::default(),
        type_names,
        budget: SPARE_STEPS + 4 * source.text.len(),
        depth: 0,
    };
    for (place, message) in &choice.warnings {
        translator.report.add(ErrorCode::LeftOut, *place, message);
    }
    let flow = translator.flow(choice.pou, true);
    let Translator { report, units, .. } = translator;
    let warnings = report.finish()?;
    let units = units.into_iter().filter_map(|(id, unit)| Some((id, unit?))).collect();
    Ok(Imported { yaml: write::file(project, choice, flow, &units, &warnings), warnings })
}

impl<'x> Translator<'_, 'x> {
    /// A POU as a macro. None if it is being made, so that it uses itself.
    pub fn unit(&mut self, pou: PouId) -> Option<Rc<Unit>> {
        if let Some(known) = self.units.get(&pou) {
            return known.clone();
        }
        self.units.insert(pou, None);
        let declared = &self.project.pous[pou];
        let unit = Rc::new(match declared.definition {
            Definition::Standard(_) => Unit::of_standard(declared),
            Definition::Element(_) => {
                write::unit(declared, self.type_names.claim(&declared.name), self.flow(pou, false))
            }
        });
        self.units.insert(pou, Some(Rc::clone(&unit)));
        Some(unit)
    }

    fn flow(&mut self, pou: PouId, is_top: bool) -> Flow {
        let body = self.body(pou, None, self.order);
        let (flow, mut report) = execute::run(self, pou, &body, is_top);
        if self.warns_of_order && body.has_two_orders && report.errors.is_empty() && self.report.errors.is_empty() {
            self.compare_orders(pou, &flow, is_top, &mut report);
        }
        self.report.absorb(report);
        flow
    }

    fn compare_orders(&mut self, pou: PouId, flow: &Flow, is_top: bool, report: &mut Report) {
        let (used, other, option) = match self.order {
            Order::Position => ("by position", Order::Document, "document"),
            Order::Document => ("in document order", Order::Position, "position"),
        };
        let body = self.body(pou, None, other);
        let (other_flow, _) = execute::run(self, pou, &body, is_top);
        let agreed: FxHashSet<(&str, u64)> = other_flow.results().collect();
        let differing: Vec<&str> =
            flow.results().filter(|result| !agreed.contains(result)).map(|(name, _)| name).collect();
        if !differing.is_empty() {
            let message =
                format!("the order of execution can change {}; the body runs {used} here", listing(&differing, 4));
            let help = format!("editors differ in this: `--order {option}` chooses the other order");
            report.add_with_help(ErrorCode::OrderMatters, self.project.pous[pou].place(), message, Some(help));
        }
    }

    /// The statements of a POU, or of one of its actions.
    pub fn body(&mut self, pou: PouId, action: Option<Node<'x>>, order: Order) -> Rc<Body> {
        let key = (pou, action.map(|node| node.id()), order == Order::Position);
        if let Some(known) = self.bodies.get(&key) {
            return Rc::clone(known);
        }
        let declared = &self.project.pous[pou];
        let mut report = self.report.draft(&declared.name);
        let mut body = Body::of(Code::default());
        match declared.definition {
            Definition::Standard(text) => {
                let text = Passage::at(text, Place::default());
                body.code.statements = st::statements(&text, self.project.dialect, &mut body.code, &mut report);
            }
            Definition::Element(node) => self.read_bodies(action.unwrap_or(node), order, &mut body, &mut report),
        }
        self.report.absorb(report);
        Rc::clone(self.bodies.entry(key).or_insert(Rc::new(body)))
    }

    fn read_bodies(&self, owner: Node<'x>, order: Order, body: &mut Body, report: &mut Report) {
        let extensions = children(owner, "interface").chain([owner]).flat_map(|holder| children(holder, "addData"));
        if let Some(parent) = extensions.flat_map(|data| descendants(data, "Extends")).next() {
            report.needs(Place::of(parent), "inheritance (`EXTENDS`)");
        }
        if children(owner, "body").flat_map(xml::elements).next().is_none() {
            report.needs(Place::of(owner), "a body, which the file does not hold");
        }
        for sheet in children(owner, "body") {
            if let Some((place, language)) = vendor_language(sheet) {
                report.needs(place, &language);
                continue;
            }
            for node in xml::elements(sheet) {
                let (statements, has_two_orders) = match tag(node) {
                    "ST" => (st::statements(&Passage::of(node), self.project.dialect, &mut body.code, report), false),
                    "FBD" | "LD" => network::statements(self.project, node, order, &mut body.code, report),
                    "documentation" | "addData" => continue,
                    language => {
                        report.needs(Place::of(node), &language_name(language));
                        continue;
                    }
                };
                body.code.statements.extend(statements);
                body.has_two_orders |= has_two_orders;
            }
        }
    }
}

/// A language that the format lacks is saved as an empty body, with the real one in `addData`.
fn vendor_language(sheet: Node) -> Option<(Place, String)> {
    let is_blank = |node: Node| tag(node) == "ST" && Passage::of(node).text.trim().is_empty();
    let is_empty = xml::elements(sheet).all(|node| is_blank(node) || matches!(tag(node), "addData" | "documentation"));
    let holders = xml::elements(sheet).filter(|&node| tag(node) == "ST").chain([sheet]);
    let mut data = holders.flat_map(|holder| children(holder, "addData")).flat_map(xml::elements);
    data.find_map(|data| {
        let name = attribute(data, "name").rsplit('/').next().unwrap_or_default().to_uppercase();
        let is_cfc = name == "CFC" || descendants(data, "CFC").next().is_some();
        let is_body = is_cfc || (is_empty && name != "OBJECTID");
        is_body.then(|| (Place::of(data), language_name(if is_cfc { "CFC" } else { &name })))
    })
}

fn language_name(short: &str) -> String {
    match short {
        "SFC" => "SFC (Sequential Function Chart)".into(),
        "IL" => "IL (Instruction List)".into(),
        "CFC" => "CFC (Continuous Function Chart)".into(),
        other => format!("a body of the kind `{other}`"),
    }
}
