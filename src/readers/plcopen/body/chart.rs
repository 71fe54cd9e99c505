//! A Sequential Function Chart as it is drawn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bodies;
use crate::iec::model::{
    Association, Body, Chart, ChartStep, Drawing, ElementKind, Passage, Pou, PouKind, Transition, Wire,
};
use crate::readers::plcopen::drawing;
use crate::readers::xml::{Node, attribute, child, children, descendants, elements, flag, passage_in, place_of, tag};

/// The elements that only lead from steps to transitions, or back.
const JUNCTIONS: [&str; 4] =
    ["selectionDivergence", "selectionConvergence", "simultaneousDivergence", "simultaneousConvergence"];
/// CODESYS keeps a step's own actions as attributes with these ids.
const STEP_ACTIONS: [(&str, &str); 3] = [
    ("a6b08bd8-b696-47e3-9cbf-7408b61c9ff8", Association::ON_ENTRY),
    ("700a583f-b4d4-43e4-8c14-629c7cd3bec8", Association::WHILE_ACTIVE),
    ("a2621e18-7de3-4ea6-ae6d-89e9e0b7befd", Association::ON_EXIT),
];

/// For each element's id, those that are wired to it on one side.
type Neighbours<'x> = FxHashMap<&'x str, Vec<Node<'x>>>;

enum Condition {
    Expression(Passage),
    Wired { sheet: usize, wires: Vec<Wire> },
}

struct ChartReader<'x, 'b> {
    before: Neighbours<'x>,
    after: Neighbours<'x>,
    chart: Chart,
    /// For what is not supported.
    bodies: &'b mut Vec<Body>,
}

fn id(node: Node<'_>) -> &str {
    attribute(node, "localId")
}

/// Adds the chart, after each thing in it that is not supported.
pub fn chart(body: Node, bodies: &mut Vec<Body>) {
    let by_id: FxHashMap<&str, Node> = elements(body).map(|node| (id(node), node)).collect();
    let (mut before, mut after) = (Neighbours::default(), Neighbours::default());
    for node in elements(body) {
        for wire in children(node, "connectionPointIn").flat_map(|point| children(point, "connection")) {
            let Some(&source) = by_id.get(attribute(wire, "refLocalId")) else { continue };
            before.entry(id(node)).or_default().push(source);
            after.entry(id(source)).or_default().push(node);
        }
    }
    let is_chart = |node: &Node| {
        JUNCTIONS.contains(&tag(*node)) || ["step", "transition", "jumpStep", "actionBlock"].contains(&tag(*node))
    };
    let wiring = drawing::drawing(elements(body).filter(|node| !is_chart(node)), bodies);
    let chart = Chart { sheets: vec![wiring], runs_by_first_use: true, place: place_of(body), ..Chart::default() };
    let mut reader = ChartReader { before, after, chart, bodies };
    reader.steps(body);
    let mut transitions: Vec<Node> = children(body, "transition").collect();
    let x = |node: Node| child(node, "position").and_then(|it| attribute(it, "x").parse().ok()).unwrap_or(0.0_f64);
    transitions.sort_by(|&a, &b| x(a).total_cmp(&x(b)));
    transitions.into_iter().for_each(|node| reader.transition(node));
    let chart = reader.chart;
    bodies.push(Body::Chart(chart));
}

/// The elements on one side of another, past any junctions.
fn beyond<'x>(neighbours: &Neighbours<'x>, start: Node<'x>) -> Vec<Node<'x>> {
    let (mut found, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![start]);
    while let Some(node) = waiting.pop() {
        if node == start || JUNCTIONS.contains(&tag(node)) {
            let next = neighbours.get(id(node)).into_iter().flatten().rev();
            waiting.extend(next.filter(|&&next| next != start && seen.insert(id(next))));
        } else {
            found.push(node);
        }
    }
    found
}

fn step_names(nodes: Vec<Node>) -> Vec<String> {
    let name = |node| match tag(node) {
        "step" => Some(attribute(node, "name").into()),
        "jumpStep" => Some(attribute(node, "targetName").into()),
        _ => None,
    };
    nodes.into_iter().filter_map(name).collect()
}

impl<'x> ChartReader<'x, '_> {
    /// Depth first from the initial step, as the editor writes them out for its compiler.
    fn steps(&mut self, body: Node<'x>) {
        let named: FxHashMap<&str, Node> = children(body, "step").map(|step| (attribute(step, "name"), step)).collect();
        let (mut waiting, mut seen): (Vec<Node>, _) = (children(body, "step").collect(), FxHashSet::default());
        waiting.sort_by_key(|&step| !flag(step, "initialStep"));
        waiting.reverse();
        while let Some(node) = waiting.pop() {
            let step =
                if tag(node) == "jumpStep" { named.get(attribute(node, "targetName")).copied() } else { Some(node) };
            let Some(step) = step.filter(|&step| tag(step) == "step" && seen.insert(step.id())) else { continue };
            let next = beyond(&self.after, step);
            self.step(step, &next);
            let transitions = next.into_iter().filter(|&node| tag(node) == "transition");
            let targets: Vec<Node> = transitions.flat_map(|transition| beyond(&self.after, transition)).collect();
            waiting.extend(targets.into_iter().rev());
        }
    }

    fn step(&mut self, node: Node, next: &[Node]) {
        let (name, place) = (attribute(node, "name"), place_of(node));
        let mut step =
            ChartStep { name: name.into(), is_initial: flag(node, "initialStep"), associations: Vec::new(), place };
        for held in descendants(node, "attribute") {
            let action = held.text().unwrap_or_default().trim();
            let known = STEP_ACTIONS.iter().find(|(guid, _)| attribute(held, "guid") == *guid && !action.is_empty());
            let association = |&(_, qualifier): &(&str, &str)| Association {
                action: action.into(),
                qualifier: qualifier.into(),
                duration: None,
                place,
            };
            step.associations.extend(known.map(association));
        }
        for action in
            next.iter().filter(|&&node| tag(node) == "actionBlock").flat_map(|&block| children(block, "action"))
        {
            let place = place_of(action);
            let named = match child(action, "reference") {
                Some(reference) => attribute(reference, "name").into(),
                None => {
                    let mut inline =
                        Pou::new(&format!("{name}_inline{}", step.associations.len() + 1), PouKind::Action, place);
                    inline.bodies = bodies(action, "inline");
                    self.chart.inline_actions.push_mut(inline).name.clone()
                }
            };
            let qualifier =
                Some(attribute(action, "qualifier")).filter(|it| !it.is_empty()).unwrap_or("N").to_uppercase();
            let duration =
                Some(attribute(action, "duration")).filter(|it| !it.is_empty()).map(|it| Passage::at(it, place));
            step.associations.push(Association { action: named, qualifier, duration, place });
        }
        self.chart.steps.push(step);
    }

    fn transition(&mut self, node: Node<'x>) {
        let (from, to, place) =
            (step_names(beyond(&self.before, node)), step_names(beyond(&self.after, node)), place_of(node));
        let Some(condition) = child(node, "condition").and_then(|holder| self.condition(holder)) else {
            return self
                .bodies
                .push(Body::Unsupported(place, "a condition in ST, FBD or LD on each transition".into()));
        };
        let is_negated = child(node, "condition").is_some_and(|holder| flag(holder, "negated"));
        let priority = attribute(node, "priority").parse().ok().filter(|&priority| priority > 0);
        let (condition, wired) = match condition {
            Condition::Expression(text) => (text, None),
            Condition::Wired { sheet, wires } => (Passage::default(), Some((sheet, wires))),
        };
        self.chart.transitions.push(Transition { from, to, condition, wired, is_negated, priority, place });
    }

    fn condition(&mut self, holder: Node) -> Option<Condition> {
        if let Some(inline) = child(holder, "inline") {
            return passage_in(inline, "ST").map(|text| Condition::Expression(bare_expression(&text)));
        }
        if let Some(reference) = child(holder, "reference") {
            return self.named_condition(holder, attribute(reference, "name"));
        }
        let wires = drawing::pin(holder, "connectionPointIn", "-").wires;
        // CODESYS wires in a variable, which may name a transition.
        let read = self.chart.sheets[0].iter().find(|element| matches!(&wires[..], [wire] if wire.from == element.id));
        let name = read.filter(|it| it.kind == ElementKind::Read).and_then(|it| Some(it.text.as_ref()?.text.clone()));
        let named = name.and_then(|name| self.named_condition(holder, name.trim()));
        named.or((!wires.is_empty()).then_some(Condition::Wired { sheet: 0, wires }))
    }

    fn named_condition(&mut self, user: Node, name: &str) -> Option<Condition> {
        let declared = user.ancestors().flat_map(|pou| children(pou, "transitions")).flat_map(elements);
        let declared = declared.into_iter().find(|&it| attribute(it, "name").eq_ignore_ascii_case(name))?;
        let mut sheet: Drawing = match bodies(declared, "body").pop()? {
            Body::Text(text) => return Some(Condition::Expression(bare_expression(&text))),
            Body::Drawing(sheet) => sheet,
            _ => return None,
        };
        let is_result = |text: &Passage| text.text.trim().eq_ignore_ascii_case(name);
        let writes = |kind| matches!(kind, ElementKind::Write | ElementKind::Coil);
        let result =
            sheet.iter().position(|element| writes(element.kind) && element.text.as_ref().is_some_and(is_result))?;
        let pin = sheet.remove(result).inputs.swap_remove(0);
        if pin.negated || pin.edge.is_some() || pin.storage.is_some() {
            return None;
        }
        self.chart.sheets.push(sheet);
        Some(Condition::Wired { sheet: self.chart.sheets.len() - 1, wires: pin.wires })
    }
}

/// Without the `name :=` before it and the `;` after it, which editors keep or leave out.
fn bare_expression(passage: &Passage) -> Passage {
    let text = &passage.text;
    let is_target =
        |before: &str| before.trim().chars().all(unicode_ident::is_xid_continue) || before.trim_end().ends_with("*)");
    let start = text.find(":=").filter(|&at| is_target(&text[..at])).map_or(0, |at| at + 2);
    let is_last = |at: &usize| {
        ["(*", "//"].iter().any(|it| text[at + 1..].trim_start().starts_with(it)) || text[at + 1..].trim().is_empty()
    };
    passage.slice(start..text.rfind(';').filter(is_last).unwrap_or(text.len()).max(start))
}
