//! What `expect`, `wait` and `hold` ask of a scan.

use std::sync::Arc;

use super::explain::{self, one_line};
use super::failure::Failure;
use super::given::Turns;
use crate::netlist::Probe;
use crate::runtime::Runtime;
use crate::syntax::Expr;
use crate::value::Value;

pub struct Condition {
    pub expr: Arc<Expr>,
    pub probe: Probe,
    /// Without one, every cell must be TRUE.
    pub comparison: Option<Comparison>,
}

pub struct Comparison {
    pub values: Turns,
    pub tolerance: f64,
}

/// Reals match within the tolerance, and a NaN matches a NaN.
pub fn matches(found: Value, expected: Value, tolerance: f64) -> bool {
    found == expected || (found.ty().is_real() && (found.as_real() - expected.as_real()).abs() <= tolerance)
}

/// `level = 3.5 ± 0.01`.
pub fn equation(name: &str, expected: Value, tolerance: f64) -> String {
    let margin = if expected.ty().is_real() && tolerance > 0.0 { format!(" ± {tolerance:?}") } else { String::new() };
    format!("{name} = {expected}{margin}")
}

impl Condition {
    /// The first cell in which it does not hold.
    pub fn first_miss(&self, runtime: &Runtime, turn: u64) -> Option<usize> {
        let mut found = runtime.values(&self.probe);
        match &self.comparison {
            None => found.position(|value| !value.is_true()),
            Some(Comparison { values, tolerance }) => {
                found.zip(values.at(turn)).position(|(found, &expected)| !matches(found, expected, *tolerance))
            }
        }
    }

    /// Says that it does not hold in `cell`. `manner` tells when it should have: ` within 2s`.
    pub fn failure(&self, runtime: &mut Runtime, turn: u64, cell: usize, manner: &str) -> Failure {
        let text = one_line(&self.expr.text.value);
        let subscript = self.probe.shape.map(|shape| shape.subscript(cell));
        let (message, details) = match &self.comparison {
            None => {
                let place = subscript.map(|cell| format!(", but it is FALSE in cell {cell}")).unwrap_or_default();
                (format!("expected {text}{manner}{place}"), explain::values_in(runtime, &self.expr, None))
            }
            Some(Comparison { values, tolerance }) => {
                let expected = values.at(turn);
                let wanted = equation(&(text + &subscript.unwrap_or_default()), expected[cell], *tolerance);
                let mut details = Vec::new();
                if self.probe.shape.is_some() {
                    details.extend(explain::show("expected", self.probe.shape, expected.iter().copied()));
                    details.extend(explain::show("found", self.probe.shape, runtime.values(&self.probe)));
                } else if self.expr.terms.len() > 1 {
                    details = explain::values_in(runtime, &self.expr, None);
                }
                (format!("expected {wanted}{manner}, found {}", runtime.read(self.probe.node, cell)), details)
            }
        };
        Failure { scan: Some(runtime.scan_number()), span: self.expr.text.span.clone(), message, details }
    }
}
