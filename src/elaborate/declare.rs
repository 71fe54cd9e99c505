//! Makes a signal or block for each name in a scope, before anything is wired.

use std::sync::Arc;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Constancy, Mode, Primitives, constant_node, does_not_fit, emit, find_type, unknown_type};
use super::infer::InferredItem;
use super::settings::{Constants, Grid};
use super::workspace::Guess;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::netlist::{Input, Member, NodeId, NodeKind, Owner, Role, ScopeId, Signal, SignalDecl, SignalId};
use crate::syntax::{BlockDecl, InputDecl, Name, Setting, WireDecl};
use crate::value::{Column, Constant, Type};

impl Elaborator<'_> {
    /// Gives the members whose types or shapes are still to be found.
    pub fn declare(&mut self, frame: ScopeFrame) -> Vec<InferredItem> {
        let decl = Arc::clone(&self.netlist.scopes[frame.scope].definition.decl);
        let mut items = Vec::new();
        let mut places = decl.params.len()..;
        for (input, place) in decl.inputs.iter().zip(&mut places) {
            let signal = self.declare_input(frame, input);
            self.netlist.scopes[frame.scope].members[place] = signal.map_or(Member::Missing, Member::Signal);
        }
        for (block, place) in decl.blocks.iter().zip(&mut places) {
            self.netlist.scopes[frame.scope].members[place] = match block {
                _ if self.workspace.halted => Member::Missing,
                BlockDecl::Wire(wire) => self.declare_wire(frame, wire, Role::Wire, place, &mut items),
                BlockDecl::Placed(placed) => {
                    self.place(frame, placed, place, &mut items).map_or(Member::Missing, Member::Block)
                }
            };
        }
        for (output, place) in decl.outputs.iter().zip(&mut places) {
            self.netlist.scopes[frame.scope].members[place] =
                self.declare_wire(frame, output, Role::Output, place, &mut items);
        }
        items
    }

    pub fn type_named(&mut self, frame: ScopeFrame, name: &Name) -> Option<Type> {
        let scope = &self.netlist.scopes[frame.scope];
        let reported = scope.definition.names.get(&name.key).is_some_and(|&place| {
            place < scope.definition.decl.params.len() && matches!(scope.members[place], Member::Missing)
        });
        let found = find_type(scope, &name.key)
            .ok_or_else(|| (!reported).then(|| unknown_type(scope, &name.text).at(&name.span)));
        self.workspace.settle(frame.scope, found)
    }

    /// Always a signal, so that a macro's outputs keep their places; after an error it has no type.
    fn declare_wire(
        &mut self,
        frame: ScopeFrame,
        decl: &Arc<WireDecl>,
        role: Role,
        place: usize,
        items: &mut Vec<InferredItem>,
    ) -> Member {
        let name = Arc::clone(&decl.name.text);
        let signal = self.add_signal(name, Owner::Scope(frame.scope), role, SignalDecl::Wire(Arc::clone(decl)));
        self.workspace.guesses.insert(signal, Guess::NONE);
        let ty = decl.ty.as_ref().map(|name| self.type_named(frame, name));
        if let Some(Grid { axis, border }) = self.grid(frame, &decl.grid).filter(|_| ty != Some(None)) {
            let made = &mut self.netlist.signals[signal];
            (made.axis, made.border, made.expr) = (axis, border, Some(Arc::clone(&decl.from)));
            items.push(InferredItem::wire(place, signal, decl, ty.flatten(), axis));
        }
        Member::Signal(signal)
    }

    fn declare_input(&mut self, frame: ScopeFrame, decl: &Arc<InputDecl>) -> Option<SignalId> {
        let ty = decl.ty.as_ref().and_then(|name| self.type_named(frame, name));
        let (Grid { axis, border }, ty) = (self.grid(frame, &decl.grid)?, ty?);
        let name = Arc::clone(&decl.name.text);
        let signal = self.add_signal(name, Owner::Scope(frame.scope), Role::Input, SignalDecl::Input(Arc::clone(decl)));
        self.give_type(signal, ty, axis, &decl.name.span);
        self.netlist.signals[signal].border = border;
        self.check_border(frame, &decl.grid, signal);

        let init = decl.init.as_ref().and_then(|init| self.initial_value(frame, init, signal));
        let init = init.unwrap_or_else(|| self.netlist.literal(ty, 0));
        let mut constants = self.constants(frame);
        let (pulse, retain) = (constants.flag(decl.pulse.as_ref()), constants.flag(decl.retain.as_ref()));
        let range =
            decl.range.as_ref().and_then(|[low, high]| Some([constants.value(low, ty)?, constants.value(high, ty)?]));
        if let Some([low, high]) = range.filter(|[low, high]| low.as_real() > high.as_real()) {
            let error = Diagnostic::new(Code::BadSetting, format!("this range goes down, from {low} to {high}"));
            self.report(frame, error.at(&decl.name.span).help("write it as [low, high]"));
        }
        if frame.scope != ScopeId::ROOT {
            self.connect(signal, init);
            return Some(signal);
        }
        // Its cells are filled in once the diagram is known to be within the limits.
        self.initial.push(init);
        let input = self.netlist.inputs.push(Input {
            signal,
            init: Arc::new(Column::zeros(ty.repr(), 0)),
            pulse,
            retain,
            range,
        });
        let node = self.netlist.add_along(NodeKind::Input(input), ty, axis);
        self.connect(signal, node);
        Some(signal)
    }

    fn initial_value(&mut self, frame: ScopeFrame, init: &Setting, signal: SignalId) -> Option<NodeId> {
        let (ty, axis) = (self.type_of(signal), self.netlist.signals[signal].axis);
        if let (Setting::Expr(expr), Some(_)) = (init, axis) {
            let checked = self.check(frame.site(axis, Mode::Trial).meeting(Some(ty)), expr);
            if matches!(checked.root().constancy, Constancy::PerCell) {
                return emit(&mut self.netlist, &mut self.workspace, &checked, ty, axis);
            }
        }
        let constant = Constants { expected: Some(ty), ..self.constants(frame) }.setting(init)?;
        self.constant_for(frame, signal, &constant, init.span())
    }

    /// One value for all cells of a signal, or a list: flat, or of the signal's own shape.
    fn constant_for(
        &mut self,
        frame: ScopeFrame,
        signal: SignalId,
        constant: &Constant,
        span: &Span,
    ) -> Option<NodeId> {
        let (ty, Signal { axis, name, .. }) = (self.type_of(signal), &self.netlist.signals[signal]);
        let (axis, shape) = (*axis, axis.map(|axis| self.netlist.spaces.shape(axis)));
        let outcome = match (constant.shape(), shape) {
            (Some(_), None) => Err(format!("`{name}` takes one value, not a list")),
            (Some(list), Some(grid)) if list != grid && (list.two_d || list.cells() != grid.cells()) => {
                Err(format!("`{name}` is a grid of {grid}, and this is a list of {list}"))
            }
            _ => Ok(()),
        };
        let outcome = outcome.map_err(|message| Diagnostic::new(Code::GridShape, message).at(span)).and_then(|()| {
            let fit = |scalar: crate::value::Scalar| scalar.fit(ty).ok_or_else(|| does_not_fit(scalar, ty).at(span));
            constant_node(&mut self.netlist, &mut self.workspace, constant, (ty, axis), fit)
        });
        self.workspace.settle(frame.scope, outcome)
    }
}
