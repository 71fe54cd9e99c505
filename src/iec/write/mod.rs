//! Flows as the YAML that a person would have written.

mod addresses;
mod blocks;
mod diagram;
mod expression;
mod grid;
mod map;
mod naming;
mod parts;
mod phrasing;
mod signature;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use super::choice::Choice;
use super::flow::{Flow, FlowPlan, Program};
use super::model::{Dialect, PouKind};
use super::names::UniqueNames;
use super::source_map::SourceMap;
use super::symbols::{PouId, Symbols};
use crate::diagnostic::Diagnostics;
use crate::value::{EnumType, Type, fold_case, literal};
use naming::SlotName;
use phrasing::Phrasing;
use signature::{Signature, Signatures};
use yaml::{YamlWriter, scalar};

/// How an imported diagram starts. Its dialect follows.
const OPENING: &str = "Imported by scanloop, in the dialect";

/// The dialect that a diagram was imported in, if it still says so.
pub fn imported_dialect(yaml: &str) -> Option<Dialect> {
    Dialect::named(yaml.lines().next()?.strip_prefix("# ")?.strip_prefix(OPENING)?.trim_matches([' ', '.']))
}

struct DiagramWriter<'a> {
    symbols: &'a Symbols<'a>,
    program: &'a Program,
    type_names: UniqueNames,
    signatures: Signatures,
    /// The text of each macro that is placed.
    macros: BTreeMap<PouId, String>,
    dialect_blocks: BTreeSet<&'static str>,
    enums: BTreeMap<&'static str, EnumType>,
    map: SourceMap,
}

pub fn file(symbols: &Symbols, choice: &Choice, program: &Program, warnings: &Diagnostics) -> (String, SourceMap) {
    let mut type_names = UniqueNames::of_types();
    type_names.reserve(&blocks::names().collect::<Vec<_>>());
    symbols.enums.declared.keys().for_each(|ty| drop(type_names.claim(ty.name())));
    let (signatures, macros, dialect_blocks, enums) = Default::default();
    let map = SourceMap { sources: symbols.project.sources.clone(), ..SourceMap::default() };
    let mut writer = DiagramWriter { symbols, program, type_names, signatures, macros, dialect_blocks, enums, map };
    let (pou, mut page, mut logic) = (&symbols.pous[choice.pou], YamlWriter::default(), YamlWriter::default());
    writer.body(choice.pou, String::new(), &mut logic);
    page.comment(&format!("{OPENING} {}.", symbols.dialect));
    warnings.0.iter().for_each(|warning| page.comment(&format!("Warning: {}.", warning.message)));
    if logic.needs_format_2 || writer.enums.values().any(|ty| ty.is_text()) {
        page.field("format", "2");
    }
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
                let spelt = |value: &String| if ty.is_text() { literal::format_text(value) } else { value.clone() };
                page.list(name, &ty.values().iter().map(spelt).collect::<Vec<_>>());
            }
        });
    }
    page.text += &logic.text;
    let indented = |name| blocks::dialect_macro(name).lines().map(|line| format!("  {line}\n")).collect();
    let macros: Vec<String> =
        writer.macros.into_values().chain(writer.dialect_blocks.into_iter().map(indented)).collect();
    if !macros.is_empty() {
        page.text += "\nmacros:\n";
        page.text += &macros.join("\n");
    }
    (page.text, writer.map)
}

impl<'a> DiagramWriter<'a> {
    fn about(&self, pou: PouId) -> Option<&'a String> {
        self.symbols.pous[pou].pou()?.about.as_ref()
    }

    fn flow(&self, pou: PouId) -> &'a Flow {
        &self.program.units[&pou].flow
    }

    /// Writes the macros that a POU places, and then its own sections.
    fn body(&mut self, pou: PouId, name: String, page: &mut YamlWriter) -> Signature {
        let (flow, is_top) = (self.flow(pou), pou == self.program.top);
        let plan = FlowPlan::new(flow, is_top);
        let parts = if is_top { parts::out_of_order(&plan) } else { Vec::new() };
        for (block, _) in flow.blocks.iter().zip(&plan.is_placed).filter(|(_, is_placed)| **is_placed) {
            self.block_type(block.pou);
            self.dialect_blocks.extend(block.dialect_block);
        }
        for node in 0..flow.graph.len() {
            if let Type::Enum(ty) = flow.graph.ty(node) {
                self.enums.insert(ty.name(), ty);
            }
        }
        let diagram = Phrasing::new(plan, is_top, &self.signatures);
        let [inputs, outputs] = [&diagram.naming.starts, &diagram.naming.ends]
            .map(|names| names.iter().map(|name: &SlotName| name.text.clone()).collect());
        self.map.units.insert(fold_case(&name), diagram.map());
        for call in &flow.record.calls {
            if !self.map.bodies.contains_key(&call.pou) {
                self.map.bodies.extend(map::body_text(&self.symbols.pous[call.pou]).map(|text| (call.pou, text)));
            }
        }
        let signature = Signature { name, inputs, outputs };
        flow.preface.iter().for_each(|note| page.comment(note));
        diagram.write(page, is_top, &self.symbols.project.sources);
        if !parts.is_empty() {
            page.list("parts", &parts);
        }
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
        let mut page = YamlWriter { indent: 4, ..YamlWriter::default() };
        self.about(pou).iter().for_each(|about| page.field("about", about));
        let signature = self.body(pou, name, &mut page);
        if page.text.lines().all(|line| line.trim_start().starts_with('#')) {
            page.field("about", "Does nothing.");
        }
        self.macros.insert(pou, format!("  {}:\n{}", scalar(&signature.name, false), page.text));
        signature
    }
}
