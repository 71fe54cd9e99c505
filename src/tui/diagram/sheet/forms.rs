//! The gates of `IN`, `CASE` and lists.

use std::borrow::Cow;

use super::Operator;
use super::expression::{Drawer, Operand};
use crate::syntax::{Expr, Label, TermId, TermKind};

/// Labels that are all constants go inside their gate, up to this many bytes.
const MAX_INSIDE: usize = 28;

pub type Pins = Vec<(Cow<'static, str>, Operand)>;

impl Drawer<'_> {
    /// `None` for any other term, and for one that was worked out beforehand.
    pub(super) fn form(&self, expr: &Expr, (term, node): Operand) -> Option<(Operator, Pins)> {
        let (kind, nodes) = (&expr.terms[term].kind, self.netlist.forms.get(&self.as_written(node))?);
        let operands: Vec<Operand> = kind.operands().zip(nodes.iter().copied()).collect();
        let operand = |term: TermId| operands[operands.partition_point(|&(earlier, _)| earlier < term)];
        let written = |labels: &[Label]| {
            let (first, last) = (&labels[0], &labels[labels.len() - 1]);
            expr.source(&(expr.terms[first.low].range.start..expr.terms[last.high.unwrap_or(last.low)].range.end))
        };
        Some(match kind {
            TermKind::In(_, labels) => {
                let mut pins: Pins = vec![("".into(), operands[0])];
                let is_fixed = operands[1..].iter().all(|&(_, node)| self.netlist.constant(node).is_some());
                if is_fixed && written(labels).len() <= MAX_INSIDE {
                    return Some((Operator::Form(format!("IN [{}]", written(labels))), pins));
                }
                for label in labels {
                    match label.high {
                        None => pins.push(("=".into(), operand(label.low))),
                        Some(high) => pins.extend([("from".into(), operand(label.low)), ("to".into(), operand(high))]),
                    }
                }
                (Operator::Form("IN".into()), pins)
            }
            TermKind::Case(case) => {
                let arms = case.arms.iter().map(|arm| (written(&arm.labels).to_owned().into(), operand(arm.value)));
                let otherwise = case.otherwise.map(|value| ("else".into(), operand(value)));
                (Operator::Case, [("of".into(), operands[0])].into_iter().chain(arms).chain(otherwise).collect())
            }
            TermKind::List(shape, _) => {
                let pins = operands.iter().enumerate().map(|(cell, &item)| (shape.subscript(cell).into(), item));
                (Operator::Form("list".into()), pins.collect())
            }
            _ => return None,
        })
    }
}
