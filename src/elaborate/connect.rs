//! Wires up a scope whose signals have their types.

use std::sync::Arc;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Checked, Facts, Mode, Primitives, TypeKind, call, divides_by_zero, emit, signature};
use super::infer::{InferredItem, ItemSource};
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::{BlockId, BlockKind, DelayId, Member, NodeId, Role, Rule, SignalId};
use crate::syntax::{Expr, RuleDecl};
use crate::value::{Function, Op, Shape, Type};

impl Elaborator<'_> {
    pub fn connect_item(&mut self, frame: ScopeFrame, item: &InferredItem, checked: &[Checked]) {
        match item.source {
            ItemSource::Wire { .. } if self.is_untyped(item.signal) => {}
            ItemSource::Wire { ref decl, .. } => {
                self.check_border(frame, &decl.grid, item.signal);
                self.drive(item.signal, &checked[0]);
            }
            ItemSource::Block { block, retain } => match self.netlist.blocks[block].kind {
                BlockKind::Function(function) => {
                    self.connect_function(ScopeFrame { retain, ..frame }, item, block, function, checked)
                }
                BlockKind::Delay(delay) if !self.is_untyped(item.signal) => {
                    self.connect_delay(item, block, delay, checked)
                }
                _ => {}
            },
        }
    }

    /// Adds an input pin to a function or a delay, and drives it.
    fn connect_pin(
        &mut self,
        block: BlockId,
        (name, ty): (&str, Type),
        item: &InferredItem,
        checked: &[Checked],
        whole: bool,
    ) -> NodeId {
        let place = self.netlist.blocks[block].inputs.len();
        let axis = checked[place].root().whole.filter(|_| whole).map(|shape| self.netlist.spaces.new_axis(shape));
        let pin = self.add_pin(name, block, Role::Input, ty, axis);
        self.netlist.signals[pin].expr = Some(Arc::clone(&item.expressions[place]));
        self.netlist.blocks[block].inputs.push(pin);
        self.drive(pin, &checked[place]);
        self.node(pin)
    }

    fn connect_function(
        &mut self,
        frame: ScopeFrame,
        item: &InferredItem,
        block: BlockId,
        function: Function,
        checked: &[Checked],
    ) {
        let facts: Vec<&Facts> = checked.iter().map(Checked::root).collect();
        let kinds: Vec<TypeKind> = facts.iter().map(|facts| facts.kind).collect();
        if kinds.contains(&TypeKind::Unknown) {
            return;
        }
        let reduces = matches!(function, Function::Reduce(_));
        let mut signature = signature(function, &kinds);
        if let Some(error) = divides_by_zero(function, &facts) {
            signature = Err((1, error));
        } else if reduces && facts[0].whole.is_none() {
            signature = Err((
                0,
                Diagnostic::new(Code::GridShape, format!("{function} takes a whole grid, and this is one value")),
            ));
        }
        let signature = signature
            .map_err(|(place, error)| self.offer_hidden_value(checked, error.at(&checked[place].expr.text.span)));
        let Some(signature) = self.workspace.settle(frame.scope, signature).filter(|_| !self.is_untyped(item.signal))
        else {
            return;
        };
        let pins = signature.operands.iter().enumerate();
        let pins = pins.map(|(place, kind)| {
            self.connect_pin(block, (&function.pin_name(place), kind.alone()), item, checked, reduces)
        });
        let pins: Vec<NodeId> = pins.collect();
        let result = call(&mut self.netlist, function, &pins, signature.result.alone());
        let result = self.netlist.cast(result, self.type_of(item.signal));
        self.connect_output(frame, block, item.signal, result);
    }

    /// Adds to an error among a block's pins that one of them hides a value of another's enum.
    fn offer_hidden_value(&self, pins: &[Checked], error: Diagnostic) -> Diagnostic {
        let met = pins.iter().filter_map(|pin| pin.root().kind.typed()).find(|ty| matches!(ty, Type::Enum(_)));
        let offer = |error, pin: &Checked| pin.offer_hidden_value(&self.netlist, pin.expr.root(), met, error);
        if met.is_some() { pins.iter().fold(error, offer) } else { error }
    }

    fn connect_delay(&mut self, item: &InferredItem, block: BlockId, id: DelayId, checked: &[Checked]) {
        let (ty, stored) = (self.type_of(item.signal), checked[0].root().kind);
        if matches!(stored, TypeKind::Typed(Type::Enum(_))) && !stored.suits(ty) {
            let error = self.offer_hidden_value(checked, stored.mismatch(ty).at(&checked[0].expr.text.span));
            self.workspace.report(checked[0].site.scope, error);
        }
        let input = self.connect_pin(block, ("IN", ty), item, checked, false);
        let init = (checked.len() > 1).then(|| self.connect_pin(block, ("INIT", ty), item, checked, false));
        let delay = &mut self.netlist.delays[id];
        (delay.input, delay.init) = (input, init);
        let (node, scans) = (delay.node, delay.scans as usize);
        self.netlist.nodes[node].ty = ty;
        self.connect(item.signal, node);
        self.count_bytes(node, scans, &self.netlist.blocks[block].decl.name.span.clone());
    }

    /// Makes each item read an untyped value that it names, so that a loop among them shows.
    pub fn connect_untyped(&mut self, frame: ScopeFrame, items: &[&InferredItem]) {
        for item in items {
            let mut pins = item.expressions.iter().enumerate();
            let found = pins.find_map(|(place, expr)| Some((place, expr, self.untyped_source(frame, expr)?)));
            let Some((place, expr, mut source)) = found else { continue };
            if let ItemSource::Block { block, .. } = item.source
                && let BlockKind::Function(function) = self.netlist.blocks[block].kind
            {
                let pin = self.add_pin(&function.pin_name(place), block, Role::Input, Type::Bool, None);
                self.netlist.signals[pin].expr = Some(Arc::clone(expr));
                self.connect(pin, self.node(source));
                source = pin;
            }
            self.connect(item.signal, self.node(source));
        }
    }

    fn untyped_source(&self, frame: ScopeFrame, expr: &Expr) -> Option<SignalId> {
        let scope = &self.netlist.scopes[frame.scope];
        let mut named = scope.definition.members_named(expr).filter_map(|place| match scope.members[place] {
            Member::Signal(signal) if self.netlist.signals[signal].axis.is_none() => Some(signal),
            Member::Block(block) if self.netlist.blocks[block].axis.is_none() => {
                self.netlist.blocks[block].outputs.first().copied()
            }
            _ => None,
        });
        named.find(|&signal| self.is_untyped(signal))
    }

    /// Everything that gives nothing a type: the pins of macros and machines, `EN`, and `always`.
    pub fn connect_rest(&mut self, frame: ScopeFrame) {
        let scope = &self.netlist.scopes[frame.scope];
        let decl = Arc::clone(&scope.definition.decl);
        for (member, written) in scope.body().to_vec().into_iter().zip(&decl.blocks) {
            match member {
                _ if self.workspace.halted => return,
                Member::Block(block) => self.connect_block(frame, block),
                // Its pins may have errors of their own. Any grid will do to let them say `row`.
                Member::Missing => {
                    let grid = self.netlist.spaces.new_axis(Shape::line(1));
                    written
                        .expressions()
                        .filter(|expr| expr.bare_name().is_none())
                        .for_each(|expr| drop(self.check(frame.site(Some(grid), Mode::Wiring), expr)));
                }
                _ => {}
            }
        }
        decl.always.iter().for_each(|rule| self.add_rule(frame, rule));
    }

    fn connect_block(&mut self, frame: ScopeFrame, id: BlockId) {
        let block = &self.netlist.blocks[id];
        let (decl, kind, site) = (Arc::clone(&block.decl), block.kind, frame.site(block.axis, Mode::Wiring));
        if let Some(([enable, _], expr)) = block.enable.zip(decl.enable.as_ref()) {
            self.drive_with(enable, site, expr);
        }
        self.check_block_border(frame, id);
        match kind {
            BlockKind::Macro(inside) => self.connect_macro_pins(frame, id, inside),
            BlockKind::States(machine) => self.connect_machine(frame, machine),
            BlockKind::Function(_) | BlockKind::Delay(_) => {}
        }
    }

    fn add_rule(&mut self, frame: ScopeFrame, decl: &RuleDecl) {
        let checked = self.check(frame.site(None, Mode::Rule), &decl.condition);
        let open = checked.root().whole.map(|shape| self.netlist.spaces.new_axis(shape));
        let Some(holds) = emit(&mut self.netlist, &mut self.workspace, &checked, Type::Bool, open) else { return };
        let fails = self.netlist.unary(Op::Not, holds, Type::Bool);
        let judged = frame.enable.map_or(fails, |enable| self.netlist.binary(Op::And, enable, fails, Type::Bool));
        let space = self.netlist.spaces.with(self.netlist.scopes[frame.scope].space, open);
        let broken = self.netlist.add_wire(judged, space);
        self.netlist.rules.push(Rule {
            label: decl.label.clone(),
            scope: frame.scope,
            expr: Arc::clone(&decl.condition),
            broken,
        });
    }
}
