//! Flows as the YAML that a person would have written.

mod diagram;
mod expression;
mod yaml;

use std::collections::BTreeMap;

use super::choice::Choice;
use super::flow::{Flow, Plan, Program};
use super::model::PouKind;
use super::names::Names;
use super::symbols::{PouId, Symbols};
use crate::diagnostic::Diagnostics;
use crate::value::{EnumType, Type, literal};
use diagram::{Diagram, Signature, Signatures};
use yaml::{Page, scalar};

struct Writer<'a> {
    symbols: &'a Symbols<'a>,
    program: &'a Program,
    type_names: Names,
    signatures: Signatures,
    /// The text of each macro that is placed.
    macros: BTreeMap<PouId, String>,
    enums: BTreeMap<&'static str, EnumType>,
}

pub fn file(symbols: &Symbols, choice: &Choice, program: &Program, warnings: &Diagnostics) -> String {
    let mut type_names = Names::of_types();
    symbols.enums.declared.keys().for_each(|ty| drop(type_names.claim(ty.name())));
    let (signatures, macros, enums) = Default::default();
    let mut writer = Writer { symbols, program, type_names, signatures, macros, enums };
    let (pou, mut page, mut logic) = (&symbols.pous[choice.pou], Page::default(), Page::default());
    writer.body(choice.pou, String::new(), &mut logic);
    warnings.0.iter().for_each(|warning| page.comment(&format!("Warning: {}.", warning.message)));
    page.field("name", &pou.name);
    let of_project = symbols.project.about.as_ref().filter(|_| pou.is(PouKind::Program));
    writer.about(choice.pou).or(of_project).iter().for_each(|about| page.field("about", about));
    match choice.cycle {
        Some(cycle) => page.field("cycle", &literal::format_time(cycle)),
        None => page.comment("No task gives an interval, so the cycle is the default, 10ms."),
    }
    if !writer.enums.is_empty() {
        page.nested("enums", |page| {
            for (name, ty) in &writer.enums {
                let values: Vec<String> = ty.values().iter().map(|value| scalar(value, true)).collect();
                page.line(&format!("{}: [{}]", scalar(name, false), values.join(", ")));
            }
        });
    }
    page.text += &logic.text;
    if !writer.macros.is_empty() {
        page.text += "\nmacros:\n";
        page.text += &writer.macros.into_values().collect::<Vec<_>>().join("\n");
    }
    page.text
}

impl<'a> Writer<'a> {
    fn about(&self, pou: PouId) -> Option<&'a String> {
        self.symbols.pous[pou].pou()?.about.as_ref()
    }

    fn flow(&self, pou: PouId) -> &'a Flow {
        &self.program.units[&pou].flow
    }

    /// Writes the macros that a POU places, and then its own sections.
    fn body(&mut self, pou: PouId, name: String, page: &mut Page) -> Signature {
        let (flow, is_top) = (self.flow(pou), pou == self.program.top);
        let plan = Plan::new(flow, is_top);
        for (block, _) in flow.blocks.iter().zip(&plan.is_placed).filter(|(_, is_placed)| **is_placed) {
            self.block_type(block.pou);
        }
        for node in 0..flow.graph.len() {
            if let Type::Enum(ty) = flow.graph.ty(node) {
                self.enums.insert(ty.name(), ty);
            }
        }
        let diagram = Diagram::new(flow, is_top, &self.signatures);
        let signature = diagram.signature(name);
        flow.preface.iter().for_each(|note| page.comment(note));
        diagram.write(page);
        flow.notes.iter().for_each(|note| page.comment(note));
        for names in flow.unused.chunks(8) {
            page.comment(&format!("Declared but never used: {}", names.join(", ")));
        }
        signature
    }

    fn block_type(&mut self, pou: PouId) {
        let declared = &self.symbols.pous[pou];
        let signature = if self.signatures.contains_key(&pou) {
            return;
        } else if declared.is_standard() {
            let pins: Vec<String> = self.flow(pou).slots.iter().map(|tracked| tracked.slot.name.clone()).collect();
            Signature { name: declared.name.clone(), inputs: pins.clone(), outputs: pins }
        } else {
            self.own_macro(pou)
        };
        self.signatures.insert(pou, signature);
    }

    fn own_macro(&mut self, pou: PouId) -> Signature {
        let name = self.type_names.claim(&self.symbols.pous[pou].name);
        let mut page = Page { indent: 4, ..Page::default() };
        self.about(pou).iter().for_each(|about| page.field("about", about));
        let signature = self.body(pou, name, &mut page);
        if page.text.lines().all(|line| line.trim_start().starts_with('#')) {
            page.field("about", "Does nothing.");
        }
        self.macros.insert(pou, format!("  {}:\n{}", scalar(&signature.name, false), page.text));
        signature
    }
}
