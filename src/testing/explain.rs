//! Shows the values in an expression that did not hold.

use super::failure::Failure;
use super::snapshot::write_value;
use crate::elaborate::ProbeOptions;
use crate::runtime::listing::Listing;
use crate::runtime::{Runtime, Violation};
use crate::syntax::{Expr, Step, Term, TermKind, Text};
use crate::value::{Shape, Value, fold_case};

const MAX_VALUES: usize = 16;
const MAX_CELLS: usize = 1024;
const MAX_TEXT_LENGTH: usize = 160;

/// An expression as a message quotes it.
pub fn one_line(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_TEXT_LENGTH) {
        Some((cut, _)) => format!("{}...", &line[..cut]),
        None => line,
    }
}

/// `name = value`, on several lines if it is a board.
pub fn show(name: &str, shape: Option<Shape>, values: impl Iterator<Item = Value>) -> Vec<String> {
    if let Some(shape) = shape.filter(|shape| shape.cells() > MAX_CELLS) {
        return vec![format!("{name} = a grid of {shape}")];
    }
    let mut text = String::new();
    write_value(&mut text, name, shape, &values.collect::<Vec<_>>());
    text.lines().map(String::from).collect()
}

/// The signals and calls in an expression, with their values in the present scan. `inside` is the
/// path of the macro that the expression stands in.
pub fn values_in(runtime: &mut Runtime, expr: &Expr, inside: Option<&str>) -> Vec<String> {
    let mut parts: Vec<&str> = Vec::new();
    for part in expr.terms.iter().filter_map(|term| telling_part(expr, term, inside.is_none())) {
        if parts.len() < MAX_VALUES && !parts.contains(&part) {
            parts.push(part);
        }
    }
    let prefix = inside.map(|path| format!("{path}.")).unwrap_or_default();
    // A part that means nothing by itself, such as `index`, is left out.
    let lines = |part: &str| {
        let part_expr = Expr::parse(Text::standalone("test", &format!("{prefix}{part}"))).ok()?;
        let probe = runtime.probe(&part_expr, &ProbeOptions::default()).ok()?;
        // `idle = idle` would say nothing.
        let is_own_value = runtime.netlist().constant(runtime.netlist().operands(probe.node).next()?);
        let is_own_value = is_own_value.is_some_and(|value| fold_case(&value.to_string()) == fold_case(part));
        (!is_own_value).then(|| show(&one_line(part), probe.shape, runtime.values(&probe)))
    };
    parts.into_iter().filter_map(lines).flatten().collect()
}

/// Inside a macro only a plain path can be named from the top, so it is cut at its first index.
fn telling_part<'a>(expr: &'a Expr, term: &Term, at_top: bool) -> Option<&'a str> {
    match &term.kind {
        TermKind::Path(..) | TermKind::Call(..) if at_top => Some(expr.source(&term.range)),
        TermKind::Path(name, steps) => {
            let fields = steps.iter().map_while(|step| match step {
                Step::Field(field) => Some(field),
                Step::Index(_) => None,
            });
            Some(expr.source(&(name.range.start..fields.last().unwrap_or(name).range.end)))
        }
        _ => None,
    }
}

pub fn broken_rule(runtime: &mut Runtime, violation: &Violation) -> Failure {
    if let Some((span, message)) = Listing::new(runtime.netlist()).broken_rule(runtime, violation.rule) {
        return Failure { scan: Some(violation.scan), span, message, details: Vec::new() };
    }
    let netlist = runtime.netlist();
    let rule = netlist.rules[violation.rule].clone();
    let inside = netlist.scope_path(rule.scope, Some((netlist.nodes[rule.broken].space, violation.cell)));
    let place = violation.place.as_ref().map(|place| format!(" in {place}")).unwrap_or_default();
    Failure {
        scan: Some(violation.scan),
        span: rule.label.span.clone(),
        message: format!("always \"{}\" failed{place}: {}", rule.label, one_line(&rule.expr.text.value)),
        details: values_in(runtime, &rule.expr, inside.as_deref()),
    }
}
