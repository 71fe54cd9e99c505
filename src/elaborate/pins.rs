//! Wires the inputs of a placed macro, and reports those that are left out.

use std::sync::Arc;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Checked, Mode};
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::{BlockId, Definition, Member, ScopeId, SignalId};
use crate::syntax::{Expr, InputDecl, PlacedDecl, Required};

/// A message names no more pins than this.
const MAX_LISTED: usize = 12;

impl Elaborator<'_> {
    pub fn connect_macro_pins(&mut self, frame: ScopeFrame, block: BlockId, inside: ScopeId) {
        let (decl, grid) = (Arc::clone(&self.netlist.blocks[block].decl), self.netlist.blocks[block].axis);
        let definition = Arc::clone(&self.netlist.scopes[inside].definition);
        let (params, inputs) = (definition.decl.params.len(), definition.decl.inputs.len());
        let (mut given, mut misspelt) = (vec![false; params + inputs], false);
        for (pin, setting) in &decl.pins {
            let Some(&place) = definition.names.get(&pin.key).filter(|&&place| place < params + inputs) else {
                let known: Vec<&str> = definition.decl.names().take(params + inputs).map(|name| &*name.text).collect();
                self.unknown_pin(frame, &decl, pin, &known);
                misspelt = true;
                continue;
            };
            given[place] = true;
            let Member::Signal(input) = self.netlist.scopes[inside].members[place] else { continue };
            let Some(expr) = self.pin_expression(frame, setting) else { continue };
            self.netlist.signals[input].expr = Some(Arc::clone(&expr));
            let grid = grid.filter(|_| !self.is_list_of_params(frame, &expr));
            let checked = self.check(frame.site(grid, Mode::Wiring).meeting(Some(self.type_of(input))), &expr);
            match self.wrong_type_param(&definition, &definition.decl.inputs[place - params], input, &checked) {
                Some(error) => self.report(frame, error),
                None => self.drive_along(input, &checked, self.netlist.blocks[block].axis),
            }
        }
        // A misspelt pin is most likely the one that is missing.
        if !misspelt {
            left_out(&decl, &definition, &given[params..]).for_each(|found| self.report(frame, found));
        }
    }

    /// Such a list loaded before lists knew their cell, so a param called `row`, `col` or `index` keeps its meaning there.
    fn is_list_of_params(&self, frame: ScopeFrame, expr: &Expr) -> bool {
        let scope = &self.netlist.scopes[frame.scope];
        let is_param =
            |key: &str| scope.member(key).map_or(key == "cycle", |member| matches!(member, Member::Param(_)));
        !expr.items.is_empty() && expr.names().all(|name| is_param(&name.key))
    }

    /// The error for a value that does not suit a pin whose type is a param, as `of` is.
    fn wrong_type_param(
        &self,
        definition: &Definition,
        decl: &InputDecl,
        input: SignalId,
        checked: &Checked,
    ) -> Option<Diagnostic> {
        let (kind, wanted) = (checked.root().kind, self.type_of(input));
        let found = kind.typed().filter(|_| !kind.suits(wanted))?;
        let param = &definition.decl.params.get(*definition.names.get(&decl.ty.as_ref()?.key)?)?.name;
        let help = format!("the param `{param}` is this pin's type: give the block `{param}: {found}`");
        Some(kind.mismatch(wanted).at(&checked.expr.text.span).help(help))
    }
}

/// An error for the required inputs that are not `given`, and a warning for those that are expected.
fn left_out(decl: &PlacedDecl, definition: &Definition, given: &[bool]) -> impl Iterator<Item = Diagnostic> {
    let need = |input: &InputDecl| match input.required {
        Some(stated) => stated,
        None if input.init.is_some() || definition.in_library => Required::No,
        None => Required::Warn,
    };
    [Required::Yes, Required::Warn].into_iter().filter_map(move |level| {
        let missing =
            definition.decl.inputs.iter().zip(given).filter(|(input, given)| !**given && need(input) == level);
        let names: Vec<&str> = missing.take(MAX_LISTED).map(|(input, _)| &*input.name.text).collect();
        let first = names.first()?;
        let (noun, verb) = if names.len() == 1 { ("input", "is") } else { ("inputs", "are") };
        let message = format!("the {noun} `{}` of this {} {verb} not wired", names.join("`, `"), decl.block_type);
        let found = match level {
            Required::Yes => {
                Diagnostic::new(Code::MissingPin, message).help(format!("it is required: add `{first}: ...`"))
            }
            _ if definition.in_library => Diagnostic::new(Code::Unwired, message).help(format!("add `{first}: ...`")),
            _ => Diagnostic::new(Code::Unwired, message)
                .help(format!("add `{first}: ...`; or, if it is optional, give it an `init` where it is declared")),
        };
        Some(found.at(&decl.name.span))
    })
}
