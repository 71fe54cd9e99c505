//! Quotes the part of an expression that counted: of an `IF`, the arm that was taken.

use super::deciding::{Place, operand_of};
use crate::netlist::{Netlist, NodeId, NodeKind};
use crate::runtime::Runtime;
use crate::syntax::{Expr, TermKind};
use crate::value::{Function, Op};

/// Of a long expression, this many characters are kept.
const MAX_FORMULA: usize = 400;

/// `place` is a cell of the wire that `expr` drives.
pub fn quote(runtime: &Runtime, expr: &Expr, place: Place) -> String {
    let netlist = runtime.netlist();
    let text = |term: usize| expr.source(&expr.terms[term].range);
    let (mut term, mut node) = (expr.root(), netlist.operands(place.0).next().unwrap_or(place.0));
    let (mut lead, mut is_first_arm) = (String::new(), true);
    while let TermKind::Operator(Function::Sel, operands) = &expr.terms[term].kind
        && let NodeKind::Select { condition, if_false, if_true } = netlist.nodes[as_written(netlist, node)].kind
    {
        if runtime.read(condition, operand_of(netlist, place, condition).1).is_true() {
            lead += &format!("{} {} THEN ", if is_first_arm { "IF" } else { "… ELSIF" }, text(operands[0]));
            (term, node, is_first_arm) = (operands[2], if_true, true);
        } else {
            (term, node, is_first_arm) = (operands[1], if_false, false);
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
