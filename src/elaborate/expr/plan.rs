//! Hands types down from the whole expression to the numbers in it that have none.

use super::bounds::Bounds;
use super::{Checked, Constancy, Meaning, TypeKind, signature};
use crate::diagnostic::Diagnostic;
use crate::syntax::TermId;
use crate::value::{Function, Op, Shape, Type};

/// How a term becomes a node. One that is worked out as part of another has no plan.
#[derive(Clone, Copy)]
pub struct TermPlan {
    /// The type in which it is worked out.
    pub own: Type,
    /// The type in which it is handed on.
    pub wanted: Type,
    /// Work it out now, cell by cell, in place of its operands.
    pub tabulate: bool,
}

pub fn plan(checked: &Checked, ty: Type, grid: Option<Shape>) -> Result<Vec<Option<TermPlan>>, Diagnostic> {
    let count = checked.facts.len();
    let bounds = grid.map_or(Vec::new(), |grid| checked.bounds(grid));
    let mut planner = Planner { checked, bounds, plans: vec![None; count] };
    planner.want(count - 1, ty);
    let mut next = count;
    while let Some(term) = next.checked_sub(1) {
        let facts = &checked.facts[term];
        next = facts.first;
        match facts.constancy {
            Constancy::Known(_) => {}
            Constancy::PerCell => planner.per_cell(term),
            Constancy::Varies => {
                planner.varying(term)?;
                next = term;
            }
        }
    }
    Ok(planner.plans)
}

struct Planner<'p, 'a> {
    checked: &'p Checked<'a>,
    bounds: Vec<Bounds>,
    plans: Vec<Option<TermPlan>>,
}

impl Planner<'_, '_> {
    fn want(&mut self, term: TermId, wanted: Type) {
        let own = self.checked.facts[term].kind.typed().unwrap_or(wanted);
        self.plans[term] = Some(TermPlan { own, wanted, tabulate: false });
    }

    /// `integers` is the type for untyped integers that meet no other.
    fn hand_down(&mut self, term: TermId, own: Type, integers: Type) {
        let (checked, facts) = (self.checked, &self.checked.facts[term]);
        for (place, operand) in checked.operands(term).enumerate() {
            let kind = match &facts.meaning {
                Meaning::Call(_, wanted) | Meaning::Form(wanted) => wanted[place],
                _ => checked.facts[operand].kind,
            };
            let follows_result =
                matches!(facts.meaning, Meaning::Call(..) | Meaning::Form(_)) && facts.kind.typed().is_none();
            let wanted = match kind {
                TypeKind::Typed(ty) => ty,
                _ if follows_result => own,
                TypeKind::Integer => integers,
                _ => kind.alone(),
            };
            self.want(operand, wanted);
        }
    }

    fn varying(&mut self, term: TermId) -> Result<(), Diagnostic> {
        let Some(TermPlan { own, .. }) = self.plans[term] else { return Ok(()) };
        let facts = &self.checked.facts[term];
        if let (Meaning::Call(function, wanted), None) = (&facts.meaning, facts.kind.typed()) {
            // The operation was accepted for numbers, but must also exist in the type that they met.
            let kinds: Vec<TypeKind> = wanted.iter().map(|kind| TypeKind::Typed(kind.typed().unwrap_or(own))).collect();
            let whole_power = *function == Function::Op(Op::Pow) && own.is_integer();
            if let Some((_, error)) = signature(*function, &kinds).err().filter(|_| !whole_power) {
                let span = self.checked.expr.span(&self.checked.expr.terms[term].range);
                return Err(error.at(&span).note(format!("its numbers have no type of their own, and meet {own}")));
            }
        }
        self.hand_down(term, own, Type::Dint);
        Ok(())
    }

    /// Runs a constant as nodes where that surely gives what 128 bits would.
    fn per_cell(&mut self, root: TermId) {
        let Some(TermPlan { wanted, .. }) = self.plans[root] else { return };
        if ![Type::Dint, Type::Lint].into_iter().any(|integers| self.runs_in(root, integers)) {
            self.plans[self.checked.facts[root].first..root].fill(None);
            self.plans[root] = Some(TermPlan { own: wanted, wanted, tabulate: true });
        }
    }

    fn runs_in(&mut self, root: TermId, integers: Type) -> bool {
        (self.checked.facts[root].first..=root).rev().all(|term| {
            let (facts, bounds) = (&self.checked.facts[term], self.bounds[term]);
            let Some(plan) = &mut self.plans[term] else { return true };
            let fits = facts.kind.typed().is_some() || bounds.fit(plan.wanted);
            if facts.constant().is_some() {
                return fits;
            }
            let own = if facts.kind == TypeKind::Integer { integers } else { facts.kind.alone() };
            plan.own = own;
            self.hand_down(term, own, integers);
            fits && (facts.kind != TypeKind::Integer || bounds.fit(own))
        })
    }
}
