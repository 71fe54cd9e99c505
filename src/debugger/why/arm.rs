//! Quotes the part of an expression that counted: of an `IF` or a `CASE`, the arm that was taken.

use super::deciding::{NodePlace, operand_of};
use crate::netlist::{Netlist, NodeId, NodeKind};
use crate::runtime::Runtime;
use crate::syntax::{Expr, TermId, TermKind};
use crate::value::{Function, Op};

/// Of a long expression, this many characters are kept.
const MAX_FORMULA: usize = 400;
/// The test of an `IF` with no `ELSIF` is quoted before its `ELSE`, if it is this short.
const MAX_FAILED_TEST: usize = 24;

/// `place` is a cell of the wire that `expr` drives.
pub fn quote(runtime: &Runtime, expr: &Expr, place: NodePlace) -> String {
    let netlist = runtime.netlist();
    let text = |term: TermId| expr.source(&expr.terms[term].range);
    let start = |term: TermId| expr.terms[term].range.start;
    // Whether a selection takes its first arm, and the node of the arm that it takes.
    let choose = |node| match netlist.nodes[as_written(netlist, node)].kind {
        NodeKind::Select { condition, if_false, if_true } => {
            let holds = runtime.read(condition, operand_of(netlist, place, condition).1).is_true();
            Some((holds, if holds { if_true } else { if_false }))
        }
        _ => None,
    };
    let (mut term, mut node) = (expr.root(), netlist.operands(place.0).next().unwrap_or(place.0));
    let (mut lead, mut is_first_arm) = (String::new(), true);
    loop {
        match (&expr.terms[term].kind, choose(node)) {
            (TermKind::Operator(Function::Sel, operands), Some((true, arm))) => {
                lead += &format!("{} {} THEN ", if is_first_arm { "IF" } else { "… ELSIF" }, text(operands[0]));
                (term, node, is_first_arm) = (operands[2], arm, true);
            }
            (TermKind::Operator(Function::Sel, operands), Some((false, rest))) => {
                let is_last = !matches!(expr.terms[operands[1]].kind, TermKind::Operator(Function::Sel, _));
                if is_first_arm && is_last && text(operands[0]).len() <= MAX_FAILED_TEST {
                    lead += &format!("IF {} ", text(operands[0]));
                }
                (term, node, is_first_arm) = (operands[1], rest, false);
            }
            (TermKind::Case(case), Some(first)) => {
                // Each arm is one selection, and the next is in its other arm.
                let chain = std::iter::successors(Some(first), |&(_, rest)| choose(rest));
                let taken = chain.zip(&case.arms).find(|((holds, _), _)| *holds).map(|(_, arm)| arm);
                let arm = match (taken, case.otherwise) {
                    (Some(arm), _) => expr.source(&(start(arm.labels[0].low)..expr.terms[arm.value].range.end)).into(),
                    (None, Some(value)) => format!("ELSE {}", text(value)),
                    (None, None) => break,
                };
                let after = if is_first_arm { "" } else { "… ELSE " };
                return one_line(&format!("{lead}{after}CASE {} OF … {arm}", text(case.operands[0])));
            }
            _ => break,
        }
    }
    let rest = if term == expr.root() { &expr.text.value } else { text(term) };
    one_line(&format!("{lead}{}{rest}", if is_first_arm { "" } else { "… ELSE " }))
}

/// Skips the conversions and copies that nobody wrote.
fn as_written(netlist: &Netlist, mut node: NodeId) -> NodeId {
    while let NodeKind::Unary(Op::Convert(_), inner) | NodeKind::Wire(inner, None) = netlist.nodes[node].kind {
        node = inner;
    }
    node
}

pub fn one_line(text: &str) -> String {
    let start: String = text.chars().take(MAX_FORMULA).collect();
    start.split_whitespace().collect::<Vec<_>>().join(" ")
}
