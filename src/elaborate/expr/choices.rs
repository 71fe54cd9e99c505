//! Lists the arms of each `IF` and `CASE` that was emitted, for coverage.

use super::Checked;
use crate::netlist::{Arm, Choice, Netlist, NodeId, NodeKind};
use crate::syntax::{TermId, TermKind};
use crate::value::{Constant, Function, Op, Scalar};

/// Where a term stands among the choices of its expression.
#[derive(Clone, Copy)]
enum Standing {
    Within(Option<(usize, usize)>),
    /// In an arm that constants rule out, or an `ELSIF` that is listed with its `IF`.
    Skipped,
}

/// `nodes` has the node of each term that has one.
pub fn record(netlist: &mut Netlist, checked: &Checked, nodes: &[Option<NodeId>]) {
    let terms = &checked.expr.terms;
    if !terms.iter().any(|term| matches!(term.kind, TermKind::Operator(Function::Sel, _) | TermKind::Case(_))) {
        return;
    }
    let mut standings = vec![Standing::Skipped; terms.len()];
    standings[checked.expr.root()] = Standing::Within(None);
    for term in (0..terms.len()).rev() {
        let Standing::Within(within) = standings[term] else { continue };
        let Some(Parts { tests, arms }) = parts(netlist, checked, nodes, term) else {
            checked.operands(term).for_each(|operand| standings[operand] = Standing::Within(within));
            continue;
        };
        tests.into_iter().for_each(|test| standings[test] = Standing::Within(within));
        let is_open = arms.len() > 1;
        for (place, &(value, _)) in arms.iter().enumerate() {
            standings[value] = Standing::Within(if is_open { Some((netlist.choices.len(), place)) } else { within });
        }
        if is_open {
            let arm = |(value, condition): (TermId, _)| {
                let (text, range) = checked.expr.locate(&terms[value].range);
                Arm { text: text.clone(), range, condition }
            };
            netlist.choices.push(Choice {
                scope: checked.site.scope,
                arms: arms.into_iter().map(arm).collect(),
                within,
            });
        }
    }
}

#[derive(Default)]
struct Parts {
    /// The terms that choose.
    tests: Vec<TermId>,
    /// The value and condition of each arm that can be taken. The last has no condition.
    arms: Vec<(TermId, Option<NodeId>)>,
}

/// `None` for a term that is no choice, or was worked out beforehand.
fn parts(netlist: &Netlist, checked: &Checked, nodes: &[Option<NodeId>], mut term: TermId) -> Option<Parts> {
    let mut parts = Parts::default();
    if let TermKind::Case(case) = &checked.expr.terms[term].kind {
        let subject = case.operands[0];
        let mut node = nodes[subject].and(nodes[term])?;
        if checked.facts[subject].constant().is_some() {
            return Some(parts);
        }
        if let NodeKind::Unary(Op::Convert(_), narrower) = netlist.nodes[node].kind {
            node = narrower;
        }
        parts.tests.push(subject);
        for arm in &case.arms {
            let NodeKind::Select { condition, if_false, .. } = netlist.nodes[node].kind else { return None };
            parts.arms.push((arm.value, Some(condition)));
            node = if_false;
        }
        match case.otherwise {
            Some(value) => parts.arms.push((value, None)),
            None => parts.arms.last_mut()?.1 = None,
        }
        return Some(parts);
    }
    while let TermKind::Operator(Function::Sel, operands) = &checked.expr.terms[term].kind
        && let [test, otherwise, then] = **operands
        && let Some(condition) = nodes[test]
    {
        parts.tests.push(test);
        term = match checked.facts[test].constant() {
            Some(&Constant::One(Scalar::Typed(value))) if value.is_true() => then,
            Some(&Constant::One(Scalar::Integer(1))) => then,
            Some(Constant::One(_)) => otherwise,
            _ => {
                parts.arms.push((then, Some(condition)));
                otherwise
            }
        };
    }
    parts.arms.push((term, None));
    (!parts.tests.is_empty()).then_some(parts)
}
