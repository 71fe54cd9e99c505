//! Finds expressions that are well formed, but hardly mean what their writer did.

use super::{Checked, TypeKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::Scope;
use crate::syntax::{Expr, Remark, TermId, TermKind, Text, remarks};
use crate::value::{Function, Op, Type};

/// How tightly a comparison operator binds, if the term is one.
fn comparison(kind: &TermKind) -> Option<(u8, &[TermId])> {
    match kind {
        TermKind::Operator(Function::Op(Op::Eq | Op::Ne), operands) => Some((0, operands)),
        TermKind::Operator(Function::Op(Op::Lt | Op::Le | Op::Gt | Op::Ge), operands) => Some((1, operands)),
        _ => None,
    }
}

/// `0 < n < 10`: an error, or a warning where the last operand happens to suit a BOOL.
pub fn chained_comparison(checked: &Checked, term: TermId) -> Option<Diagnostic> {
    let expr = checked.expr;
    let (level, &[left, right]) = comparison(&expr.terms[term].kind)? else { return None };
    let (left_level, &[first, middle]) = comparison(&expr.terms[left].kind)? else { return None };
    let range = |term: TermId| &expr.terms[term].range;
    let is_bracketed = range(left).start < range(first).start;
    let last = &checked.facts[right];
    if level != left_level || is_bracketed || (level == 0 && last.kind == TypeKind::BOOL) {
        return None;
    }
    let constant_fits = last.constant().is_none_or(|constant| constant.cell(0).fit(Type::Bool).is_some());
    let code = if last.kind.suits(Type::Bool) && constant_fits { Code::ChainedComparison } else { Code::TypeMismatch };
    let message = format!("this compares `{}`, a BOOL, with `{}`", expr.source(range(left)), expr.source(range(right)));
    let second = expr.source(&(range(middle).start..range(right).end));
    let help = format!("comparisons do not chain; write {} AND {second}", expr.source(range(left)));
    Some(checked.error(term, code, message).help(help))
}

/// `NOT a = 1`, where `a` is a number.
pub fn not_before_comparison(checked: &Checked, function: Function, left: TermId) -> Option<Diagnostic> {
    let term = &checked.expr.terms[left];
    let compares = matches!(function, Function::Op(Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge));
    let bare_not = matches!(term.kind, TermKind::Operator(Function::Op(Op::Not), _))
        && !checked.expr.source(&term.range).starts_with('(');
    (compares && bare_not && checked.facts[left].kind != TypeKind::BOOL).then(|| {
        let warning =
            checked.error(left, Code::NotOnNumber, "NOT inverts the bits of this number before it is compared");
        warning.help("to negate the comparison, write NOT (a = b)")
    })
}

/// The first `//` comment that looks like a division, or that runs on into another line.
pub fn doubtful_comment(checked: &Checked, scope: &Scope) -> Option<Diagnostic> {
    let text = &checked.expr.text;
    if !text.value.contains("//") {
        return None;
    }
    let has_lines = text.span.text().contains('\n');
    // Finding a place takes a pass over the text, so a very long expression is judged by its start.
    const MAX_JUDGED: usize = 1000;
    remarks(&text.value).take(MAX_JUDGED).find_map(|remark| {
        let span = || text.span_of(remark.range.clone());
        let (message, help) = if is_divisor(checked, scope, &remark) {
            ("`//` starts a comment, so nothing is divided", "divide with one `/`; a comment can be written (* so *)")
        } else if has_lines && span().text().contains('\n') {
            ("this comment runs on into the next line", "start that line with an operator, or with `//` if it is prose")
        } else {
            return None;
        };
        Some(Diagnostic::new(Code::DoubtfulComment, message).at(&span()).help(help))
    })
}

/// Whether a comment follows a number, and reads as an expression over names that exist.
fn is_divisor(checked: &Checked, scope: &Scope, remark: &Remark) -> bool {
    let expr = checked.expr;
    let before = expr.terms.iter().position(|term| term.range.end as usize == remark.after);
    if before.is_none_or(|term| checked.facts[term].kind.typed().is_some_and(|ty| !ty.is_number() && ty != Type::Time))
    {
        return false;
    }
    let body = &expr.text.value[remark.range.start + 2..remark.range.end];
    let exists = |key: &str| scope.member(key).is_some() || matches!(key, "row" | "col" | "index" | "cycle");
    Expr::parse(Text::standalone("a comment", body)).is_ok_and(|divisor| {
        divisor.names().all(|name| exists(&name.key))
            && !matches!(divisor.terms[0].kind, TermKind::Time(_) | TermKind::Bool(_))
    })
}
