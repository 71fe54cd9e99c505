//! Works out the constants in declarations.

use std::rc::Rc;

use super::executor::{BodyFrame, Executor};
use super::location::{PresetValue, ScopeId};
use super::operand::Operand;
use crate::diagnostic::Code as ErrorCode;
use crate::iec::code::Code;
use crate::iec::model::{Bounds, Passage, SourcePlace};
use crate::iec::st;
use crate::value::{Type, Value};

impl Executor<'_, '_> {
    pub(super) fn parsed(&mut self, scope: ScopeId, text: &Passage) -> PresetValue {
        let mut code = Code::default();
        let term = st::initial_value(text, self.symbols.dialect, &mut code, &mut self.report);
        PresetValue::Term(Rc::new(code), term, scope)
    }

    /// With `fixes`, the constants in them can then not be changed as params.
    pub(super) fn bounds(&mut self, scope: ScopeId, bounds: &Bounds, fixes: bool) -> Option<(i128, i128)> {
        let [low, high] = bounds.each_ref().map(|text| {
            let value = self.parsed(scope, text);
            self.integer(&value, "a bound", fixes)
        });
        low.zip(high)
    }

    pub(super) fn integer(&mut self, value: &PresetValue, what: &str, fixes: bool) -> Option<i128> {
        self.constant(value, Type::Lint, SourcePlace::default(), || what.into(), fixes).map(Value::as_integer)
    }

    pub(super) fn preset_operand(&mut self, value: &PresetValue) -> Operand {
        let was_initialising = std::mem::replace(&mut self.state.is_initialising, true);
        let operand = match value {
            PresetValue::Like(other) => self.value_at(*other),
            PresetValue::Term(code, term, scope) => {
                let frame = BodyFrame::new((*scope).into(), self.scopes[*scope].pou, Rc::clone(code));
                let this = self.scopes[*scope].host.unwrap_or(frame.this);
                self.within(BodyFrame { this, ..frame }, |executor| executor.evaluate(*term))
            }
        };
        self.state.is_initialising = was_initialising;
        operand
    }

    pub(super) fn constant(
        &mut self,
        value: &PresetValue,
        ty: Type,
        place: SourcePlace,
        what: impl Fn() -> String,
        fixes: bool,
    ) -> Option<Value> {
        let place = if let PresetValue::Term(code, term, _) = value { code.place(*term) } else { place };
        let operand = self.preset_operand(value);
        let node = self.fit_or_report(&operand, ty, place, &what)?;
        let node = if fixes { self.decided(node) } else { node };
        self.flow
            .graph
            .known(node)
            .or_else(|| self.fail(ErrorCode::NotConstant, place, format!("{} is not a constant", what())))
    }
}
