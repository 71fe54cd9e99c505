//! Checks each grid's `outside` against the outputs that it stands in for.

use std::sync::Arc;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::does_not_fit;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::netlist::{BlockId, Border, SignalId};
use crate::syntax::{GridDecl, OutsideDecl};
use crate::value::fold_case;

impl Elaborator<'_> {
    /// Checks the `outside` of an input, a wire or an output.
    pub fn check_border(&mut self, frame: ScopeFrame, decl: &GridDecl, signal: SignalId) {
        let made = &self.netlist.signals[signal];
        self.check_outside(frame, decl, made.axis.is_some(), made.border.clone(), &[signal]);
    }

    pub fn check_block_border(&mut self, frame: ScopeFrame, block: BlockId) {
        let block = &self.netlist.blocks[block];
        if block.decl.grid.outside.is_some() {
            let outputs: Vec<SignalId> =
                block.outputs.iter().copied().chain(block.enable.map(|[_, eno]| eno)).collect();
            self.check_outside(
                frame,
                &Arc::clone(&block.decl).grid,
                block.axis.is_some(),
                block.border.clone(),
                &outputs,
            );
        }
    }

    fn check_outside(
        &mut self,
        frame: ScopeFrame,
        decl: &GridDecl,
        is_grid: bool,
        border: Option<Arc<Border>>,
        outputs: &[SignalId],
    ) {
        let Some(outside) = decl.outside.as_ref().filter(|_| !outputs.iter().any(|&output| self.is_untyped(output)))
        else {
            return;
        };
        let mut errors = Vec::new();
        match border.as_deref() {
            _ if !is_grid => {
                let span = match outside {
                    OutsideDecl::Wrap(span) | OutsideDecl::PerOutput(_, span) => span,
                    OutsideDecl::Value(expr) => &expr.text.span,
                };
                errors.push(Diagnostic::new(Code::BadSetting, "`outside` is for a grid, and this is none").at(span));
            }
            Some(Border::Value(fill)) if outputs.iter().all(|&output| fill.fit(self.type_of(output)).is_none()) => {
                errors.extend(
                    outputs.first().map(|&output| does_not_fit(fill.values[0], self.type_of(output)).at(&fill.span)),
                );
            }
            Some(Border::PerOutput(values)) => {
                let names = || outputs.iter().map(|&output| &*self.netlist.signals[output].name);
                for (name, fill) in values {
                    errors.extend(
                        match names()
                            .position(|known| fold_case(known) == *name.key)
                            .map(|place| self.type_of(outputs[place]))
                        {
                            Some(ty) => fill.fit(ty).is_none().then(|| does_not_fit(fill.values[0], ty).at(&fill.span)),
                            None => {
                                let error =
                                    Diagnostic::new(Code::UnknownPin, format!("this grid has no output `{name}`"));
                                Some(error.at(&name.span).maybe_help(did_you_mean(&name.text, names())))
                            }
                        },
                    );
                }
            }
            _ => {}
        }
        errors.into_iter().for_each(|error| self.report(frame, error));
    }
}
