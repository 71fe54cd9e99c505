//! Conditions that are drawn. Contacts and variables become an expression. What has state, such as a block, runs in an
//! action of its own, and leaves its result in a variable.

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::StWriter;
use crate::diagnostic::Code;
use crate::iec::model::{
    Body, Drawing, Element, ElementKind, Fault, Passage, Pin, Pou, PouKind, Role, SourcePlace, Wire,
};
use crate::syntax::MAX_NESTING;
use crate::value::fold_case;

/// Elements in one condition, counted once for each way to them.
const MAX_TERMS: usize = 10_000;

pub struct Sheets<'a> {
    sheets: Vec<Sheet>,
    prefix: &'a str,
    results: usize,
}

struct Sheet {
    elements: Drawing,
    /// Places by id, and those of connectors by `#` and their name.
    places: FxHashMap<String, usize>,
    /// The variable that holds each output that has state.
    held: FxHashMap<(usize, String), String>,
}

impl<'a> Sheets<'a> {
    pub fn new(drawings: Vec<Drawing>, prefix: &'a str) -> Sheets<'a> {
        let sheet = |elements: Drawing| {
            let connectors = elements.iter().zip(0..).filter(|(element, _)| element.kind == ElementKind::Connector);
            let mut places: FxHashMap<_, _> =
                connectors.map(|(it, place)| (format!("#{}", fold_case(&it.name)), place)).collect();
            places.extend(elements.iter().map(|element| element.id.clone()).zip(0..));
            Sheet { elements, places, held: FxHashMap::default() }
        };
        Sheets { sheets: drawings.into_iter().map(sheet).collect(), prefix, results: 0 }
    }

    pub fn condition(&mut self, sheet: usize, wires: &[Wire], owner: &mut StWriter) -> Result<Passage, Fault> {
        let (mut text, mut budget) = (StWriter::new(owner.place), MAX_TERMS);
        self.any_of(sheet, wires, (0, &mut budget), &mut text)?;
        owner.variables.append(&mut text.variables);
        Ok(text.text)
    }

    fn any_of(
        &mut self,
        sheet: usize,
        wires: &[Wire],
        (depth, budget): (usize, &mut usize),
        text: &mut StWriter,
    ) -> Result<(), Fault> {
        text.write(if wires.is_empty() { "(FALSE" } else { "(" });
        for (number, wire) in wires.iter().enumerate() {
            let fault = |code, message: &str| Fault { code, place: wire.place, message: message.into() };
            let too_large = || fault(Code::Limit, "this condition goes round, or is beyond the limit on its size");
            *budget = budget.checked_sub(1).filter(|_| depth < MAX_NESTING / 2).ok_or_else(too_large)?;
            let place = self.sheets[sheet].places.get(&wire.from).copied();
            let place =
                place.ok_or_else(|| fault(Code::BadProgram, "this wire comes from nothing that gives a value"))?;
            text.write(if number > 0 { "OR" } else { "" });
            if let Some(inputs) = self.term(sheet, place, &wire.pin, text) {
                self.any_of(sheet, &inputs, (depth + 1, &mut *budget), text)?;
            }
        }
        text.write(")");
        Ok(())
    }

    /// Writes an element's own part, and gives the wires whose value must follow.
    fn term(&mut self, sheet: usize, place: usize, pin: &str, text: &mut StWriter) -> Option<Vec<Wire>> {
        let element = &self.sheets[sheet].elements[place];
        let (kind, inputs) = (element.kind, element.inputs.first().map(|pin| pin.wires.clone()));
        match kind {
            ElementKind::Rail => text.write("TRUE"),
            ElementKind::Connector | ElementKind::Coil => return inputs,
            ElementKind::Continuation => {
                return Some(vec![Wire {
                    from: format!("#{}", fold_case(&element.name)),
                    place: element.place,
                    ..Wire::default()
                }]);
            }
            _ if kind == ElementKind::Block || element.outputs[0].edge.is_some() => {
                let variable = self.hold(sheet, place, pin, text);
                text.write(variable);
            }
            _ => {
                text.write(if element.outputs[0].negated { "NOT" } else { "" });
                text.quote(element.text.as_ref().unwrap_or(&Passage::at("", element.place)));
            }
        }
        inputs.filter(|_| kind == ElementKind::Contact).inspect(|_| text.write("AND"))
    }

    /// Draws a variable that takes a block's output, or the edge that a contact senses.
    fn hold(&mut self, sheet: usize, place: usize, pin: &str, text: &mut StWriter) -> String {
        let Sheet { elements, held, places } = &mut self.sheets[sheet];
        let held = held.entry((place, fold_case(pin))).or_insert_with(|| {
            self.results += 1;
            let name = text.declare(format!("{}_wired{}", self.prefix, self.results), Role::Local, "BOOL");
            let source = &elements[place];
            let (mut from, at, position) = (source.id.clone(), source.place, source.position);
            if source.kind != ElementKind::Block {
                from = format!("{name} read");
                let outputs = vec![Pin {
                    negated: source.outputs[0].negated,
                    edge: source.outputs[0].edge,
                    place: at,
                    ..Pin::default()
                }];
                let read = Element { text: source.text.clone(), outputs, ..Element::new(ElementKind::Read, &from, at) };
                places.insert(from.clone(), elements.len());
                elements.push(read);
            }
            let mut write =
                Element { text: Some(Passage::at(&name, at)), position, ..Element::new(ElementKind::Write, &name, at) };
            write.inputs[0].wires.push(Wire { from, pin: pin.into(), start: None, place: at });
            elements.push(write);
            name
        });
        held.clone()
    }

    /// All that has state or writes a variable, with what feeds it.
    pub fn into_action(self, place: SourcePlace) -> Option<Pou> {
        let mut action = Pou::new(&format!("{}_blocks", self.prefix), PouKind::Action, place);
        for Sheet { elements, places, .. } in self.sheets {
            let writes = |&place: &usize| matches!(elements[place].kind, ElementKind::Write | ElementKind::Coil);
            let (mut waiting, mut needed): (Vec<usize>, _) =
                ((0..elements.len()).filter(writes).collect(), FxHashSet::default());
            while let Some(place) = waiting.pop() {
                if needed.insert(place) {
                    let Element { inputs, name, kind, .. } = &elements[place];
                    waiting.extend(inputs.iter().flat_map(|pin| &pin.wires).filter_map(|wire| places.get(&wire.from)));
                    waiting.extend(
                        places.get(&format!("#{}", fold_case(name))).filter(|_| *kind == ElementKind::Continuation),
                    );
                }
            }
            let kept: Drawing =
                elements.into_iter().zip(0..).filter(|(_, place)| needed.contains(place)).map(|(it, _)| it).collect();
            if !kept.is_empty() {
                action.bodies.push(Body::Drawing(kept));
            }
        }
        (!action.bodies.is_empty()).then_some(action)
    }
}
