//! The numbers and times that are written in the user's own files. A diagram's thresholds are among them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::netlist::{Member, Netlist, Owner, ScopeId};
use crate::syntax::{Expr, TermKind};
use crate::value::{Constant, Scalar, Type, Value};

pub struct Thresholds {
    written: Vec<Scalar>,
    by_type: FxHashMap<Type, Arc<[Value]>>,
}

impl Thresholds {
    pub fn new(netlist: &Netlist) -> Thresholds {
        Thresholds { written: written_constants(netlist), by_type: FxHashMap::default() }
    }

    /// The values of a type on and near them. They are sorted, so the order of keys in a file changes nothing.
    pub fn near(&mut self, ty: Type) -> Arc<[Value]> {
        let sort = |values: &mut Vec<Value>| values.sort_by(|a, b| order(*a, *b));
        let gather = || {
            let mut exact: Vec<Value> = self.written.iter().filter_map(|constant| constant.fit(ty)).collect();
            sort(&mut exact);
            exact.dedup();
            // Two reals may be too close for their neighbours to fall between them.
            let between =
                exact.windows(2).filter_map(|pair| Value::from_real(ty, pair[0].as_real().midpoint(pair[1].as_real())));
            let mut near = exact.iter().copied().flat_map(with_neighbours).chain(between).collect();
            sort(&mut near);
            near.into()
        };
        Arc::clone(self.by_type.entry(ty).or_insert_with(gather))
    }
}

/// Exact for the widest integers too.
pub fn order(a: Value, b: Value) -> std::cmp::Ordering {
    if a.ty().is_real() { a.as_real().total_cmp(&b.as_real()) } else { a.as_integer().cmp(&b.as_integer()) }
}

/// A value, twice for the sake of its odds, and one a little to each side of it.
pub fn with_neighbours(value: Value) -> impl Iterator<Item = Value> {
    let ty = value.ty();
    [0, 0, -1, 1].into_iter().filter_map(move |offset: i8| {
        if offset == 0 {
            Some(value)
        } else if ty.is_real() {
            Value::from_real(ty, value.as_real() + f64::from(offset) * 0.125)
        } else {
            Value::from_integer(ty, value.as_integer() + i128::from(offset))
        }
    })
}

fn written_constants(netlist: &Netlist) -> Vec<Scalar> {
    let is_own = |scope: ScopeId| scope == ScopeId::ROOT || !netlist.scopes[scope].definition.in_library;
    let signals = netlist.signals.iter().filter(|signal| match signal.owner {
        Owner::Scope(scope) => is_own(scope),
        Owner::Block(block) => is_own(netlist.blocks[block].scope),
    });
    let rules = netlist.rules.iter().filter(|rule| is_own(rule.scope)).map(|rule| &rule.expr);
    let literals = signals.filter_map(|signal| signal.expr.as_ref()).chain(rules).flat_map(|expr| literals(expr));
    let members = netlist.scopes.entries().filter(|&(id, _)| is_own(id)).flat_map(|(_, scope)| &scope.members);
    let params = members.filter_map(|member| match member {
        Member::Param(Constant::One(value)) => Some(*value),
        _ => None,
    });
    literals.chain(params).collect()
}

/// A minus sign before a literal gives its negative as well.
fn literals(expr: &Expr) -> impl Iterator<Item = Scalar> {
    expr.terms.iter().flat_map(|term| {
        let both = match term.kind {
            TermKind::Integer(value) => Some([value, -value].map(Scalar::Integer)),
            TermKind::Real(value) => Some([value, -value].map(Scalar::Real)),
            TermKind::Time(value) => Some([value, value.wrapping_neg()].map(|time| Scalar::Typed(Value::time(time)))),
            _ => None,
        };
        let is_negated = expr.source(&(0..term.range.start)).trim_end().ends_with('-');
        both.into_iter().flatten().take(if is_negated { 2 } else { 1 })
    })
}
