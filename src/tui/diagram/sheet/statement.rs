//! Turns a scope's inputs, blocks, wires, outputs and rules into items.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::expression::Drawer;
use super::section::{self, Heading, Section};
use super::{Feed, Inlet, ItemKind, MAX_PINS, Outlet, SheetItem, Written};
use crate::netlist::{BlockId, BlockKind, Member, Netlist, ScopeId, SignalDecl, SignalId};
use crate::syntax::{Setting, TermKind};
use crate::value::fold_case;

pub fn items(netlist: &Netlist, scope: ScopeId) -> (Vec<SheetItem>, Vec<Section>) {
    let inside = &netlist.scopes[scope];
    let mut drawer = Drawer { netlist, scope: inside, axis: None, items: Vec::new() };
    let (mut sections, headings) = (Vec::<Section>::new(), section::headings(&inside.definition.decl));
    let mut head = |drawer: &mut Drawer, heading: Option<Heading>| {
        if let Some(heading) = heading.filter(|_| !headings.is_empty()) {
            let start = drawer.items.len();
            drawer.finish(start, ItemKind::Section(sections.len()), Vec::new(), &[]);
            sections.push(Section { heading, items: start..start, is_open: true });
        }
    };
    for (place, member) in inside.body().iter().enumerate() {
        head(&mut drawer, headings.get(place).cloned().flatten());
        match *member {
            Member::Block(block) => drawer.block(block),
            Member::Signal(signal) => drawer.wire(signal),
            _ => {}
        }
    }
    for (place, (output, decl)) in inside.outputs().zip(&inside.definition.decl.outputs).enumerate() {
        head(&mut drawer, Heading::above(&decl.name.span).or((place == 0).then(|| Heading::plain("Outputs"))));
        drawer.wire(output);
    }
    let rules = (0..netlist.rules.len()).filter(|&rule| netlist.rules[rule].scope == scope);
    for (place, rule) in rules.filter(|&rule| netlist.is_written_rule(rule)).enumerate() {
        head(&mut drawer, (place == 0).then(|| Heading::plain("Rules")));
        drawer.rule(rule);
    }
    // An input stands at each pin that reads it, and needs a place of its own only if there is
    // none, or if it has a board to show.
    let inlets = drawer.items.iter().flat_map(|item| &item.inputs);
    let read: FxHashSet<SignalId> = inlets.filter_map(|inlet| inlet.feed.signal()).collect();
    let alone = inside.inputs().filter(|input| !read.contains(input) || netlist.signals[*input].axis.is_some());
    for (place, input) in alone.enumerate() {
        head(&mut drawer, (place == 0).then(|| Heading::plain("Inputs")));
        drawer.finish(drawer.items.len(), ItemKind::Name(input), Vec::new(), &[input]);
    }
    sections.iter_mut().rev().fold(drawer.items.len(), |end, section| {
        section.items.end = end;
        section.items.start
    });
    (drawer.items, sections)
}

impl Drawer<'_> {
    fn rule(&mut self, number: usize) {
        let (start, rule) = (self.items.len(), &self.netlist.rules[number]);
        let inlet = self.gates(&rule.expr, self.netlist.rule_condition(number), None, false);
        self.finish(start, ItemKind::Rule(number), vec![inlet], &[]);
    }

    fn wire(&mut self, signal: SignalId) {
        let start = self.items.len();
        let declared = &self.netlist.signals[signal];
        let has_own_grid = matches!(&declared.decl, SignalDecl::Wire(decl) if !decl.grid.sizes.is_empty());
        self.axis = declared.axis.filter(|_| has_own_grid);
        let inlet = self.expression(signal, false);
        self.finish(start, ItemKind::Name(signal), vec![inlet], &[signal]);
    }

    fn block(&mut self, id: BlockId) {
        let (start, netlist) = (self.items.len(), self.netlist);
        let block = &netlist.blocks[id];
        self.axis = block.axis;
        let is_shown =
            |pin: &&SignalId| matches!(block.kind, BlockKind::Macro(_)) || netlist.signals[**pin].expr.is_some();
        let pins = block.inputs.iter().filter(is_shown).chain(block.enable.as_ref().map(|[en, _]| en));
        let mut inputs: Vec<Inlet> = pins.clone().take(MAX_PINS).map(|&pin| self.pin(pin)).collect();
        if let BlockKind::States(machine) = block.kind {
            let machine = &netlist.machines[machine];
            for inlet in &mut inputs {
                if let Some(way) = machine.ways.iter().find(|way| Some(way.condition) == inlet.signal) {
                    inlet.name = machine.way_name(way).into();
                }
            }
        }
        inputs.extend(Inlet::for_the_rest(pins.count()));
        if !matches!(block.kind, BlockKind::Function(_)) {
            inputs.extend(self.params(id).take(MAX_PINS));
        }
        // On a DELAY, ENO would only take a row to repeat what is plain to see.
        let eno = block.enable.map(|[_, eno]| eno).filter(|_| !matches!(block.kind, BlockKind::Delay(_)));
        let outputs: Vec<SignalId> = block.outputs.iter().copied().take(MAX_PINS).chain(eno).collect();
        self.finish(start, ItemKind::Block(id), inputs, &outputs);
    }

    fn pin(&mut self, pin: SignalId) -> Inlet {
        let name = self.netlist.signals[pin].name.to_string().into();
        Inlet { name, signal: Some(pin), ..self.expression(pin, true) }
    }

    /// What is given like a pin but is none.
    fn params(&self, block: BlockId) -> impl Iterator<Item = Inlet> {
        let block = &self.netlist.blocks[block];
        let pins: FxHashSet<String> =
            block.inputs.iter().map(|&pin| fold_case(&self.netlist.signals[pin].name)).collect();
        block.decl.pins.iter().filter(move |(name, _)| !pins.contains(&*name.key)).map(|(name, setting)| {
            let written = match setting {
                Setting::Expr(expr) if !matches!(expr.terms[expr.root()].kind, TermKind::Invalid) => {
                    Some(Written { expr: Arc::clone(expr), term: expr.root() })
                }
                _ => None,
            };
            Inlet { written, ..Inlet::note(name.to_string()) }
        })
    }

    fn finish(&mut self, start: usize, kind: ItemKind, inputs: Vec<Inlet>, outputs: &[SignalId]) {
        self.axis = None;
        let outlet =
            |&signal: &SignalId| Outlet { signal: Some(signal), tap: self.tap(self.netlist.signals[signal].node) };
        let outputs = outputs.iter().map(outlet).collect();
        self.items.push(SheetItem { kind, statement: 0..0, inputs, outputs });
        let statement = start..self.items.len();
        self.items[start..].iter_mut().for_each(|item| item.statement = statement.clone());
    }
}

impl Inlet {
    /// A row that carries no value.
    pub(super) fn note(name: String) -> Inlet {
        Inlet { name: name.into(), signal: None, negated: false, feed: Feed::Literal, tap: None, written: None }
    }

    /// The row that stands for the pins beyond [`MAX_PINS`].
    pub(super) fn for_the_rest(pins: usize) -> Option<Inlet> {
        (pins > MAX_PINS).then(|| Inlet::note(format!("{} more", pins - MAX_PINS)))
    }
}
