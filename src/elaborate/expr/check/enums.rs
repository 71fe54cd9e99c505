//! An enum's value that is written without its type.
//!
//! One that several enums have is of [`TypeKind::Enum`], as is whatever is chosen among such values.
//! When that meets a type, its terms are checked again.

use std::sync::Arc;

use super::{Checker, literal, varying};
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::elaborate::expr::{Checked, Facts, Meaning, Mode, Outcome, TypeKind};
use crate::netlist::{Id, Netlist, Vocabulary};
use crate::syntax::{TermId, TermKind, Word};
use crate::value::{EnumType, Scalar, Type, Value};

pub fn value_of(declared: EnumType, name: &str) -> Option<Facts> {
    Some(literal(Scalar::Typed(Value::new(Type::Enum(declared), declared.position(name)? as u64))))
}

/// The error, with no place yet, for a name that is not among an enum's values.
pub fn no_such_value(declared: EnumType, written: &str) -> Diagnostic {
    let values = declared.values();
    let rest = if values.len() > 12 { ", ..." } else { "" };
    Diagnostic::new(Code::UnknownName, format!("{} has no value `{written}`", declared.name()))
        .help(format!("its values are: {}{rest}", values[..values.len().min(12)].join(", ")))
        .maybe_help(did_you_mean(written, values))
}

impl Checker<'_, '_> {
    /// What a name with no steps stands for, if that is an enum's value.
    pub(super) fn bare_value(&self, name: &Word) -> Option<Facts> {
        let site = self.checked.site;
        if let Some(state) = site.states.and_then(|states| value_of(states, &name.key)) {
            return Some(state);
        }
        let is_taken = self.netlist.scopes[site.scope].definition.names.contains_key(&*name.key)
            || matches!(&*name.key, "cycle" | "now" | "seed")
            || (site.grid.is_some() && matches!(&*name.key, "row" | "col" | "index"))
            || site.bindings.iter().any(|(key, _)| *key == &*name.key);
        if is_taken {
            return None;
        }
        match self.checked.enums_with(self.netlist, name)[..] {
            [] => None,
            [only] => value_of(only, &name.key),
            [first, ..] => Some(varying(TypeKind::Enum(first), Meaning::Literal)),
        }
    }

    /// Gives a type to a term of [`TypeKind::Enum`]. With any kind but an enum, it is an error.
    pub(super) fn meet(&mut self, root: TermId, kind: TypeKind) -> Outcome<()> {
        if !matches!(self.checked.facts[root].kind, TypeKind::Enum(_)) {
            return Ok(());
        }
        let (mut terms, mut visited) = (vec![root], 0);
        while let Some(&term) = terms.get(visited) {
            let untyped = |&operand: &TermId| matches!(self.checked.facts[operand].kind, TypeKind::Enum(_));
            terms.extend(self.checked.operands(term).filter(untyped));
            visited += 1;
        }
        terms.sort_unstable();
        for term in terms {
            let facts = match (self.checked.bare_name(term), kind) {
                (Some(name), TypeKind::Typed(Type::Enum(declared))) => {
                    value_of(declared, &name.key).ok_or_else(|| {
                        let expr = self.checked.expr;
                        no_such_value(declared, expr.source(&name.range)).at(&expr.span(&name.range))
                    })?
                }
                (Some(name), _) => return Err(Some(self.ambiguous(term, name))),
                (None, _) => self.term(term)?,
            };
            self.checked.facts[term] = Facts { first: self.checked.facts[term].first, ..facts };
        }
        Ok(())
    }

    /// Gives each operand of a term the enum that it must become, unless the term waits for one itself.
    pub(super) fn meet_all(&mut self, operands: &[TermId], wanted: &[TypeKind], result: TypeKind) -> Outcome<()> {
        for (&operand, &kind) in operands.iter().zip(wanted) {
            if !matches!((kind, result), (TypeKind::Enum(_), TypeKind::Enum(_)))
                && self.checked.site.mode != Mode::Trial
            {
                self.meet(operand, kind)?;
            } else if kind.typed().is_some() {
                // A trial asks only for types, which a failure here does not change.
                drop(self.meet(operand, kind));
            }
        }
        Ok(())
    }

    fn ambiguous(&self, term: TermId, name: &Word) -> Diagnostic {
        let (written, owners) = (self.checked.expr.source(&name.range), self.checked.enums_with(self.netlist, name));
        let names: Vec<&str> = owners.iter().take(12).map(|owner| owner.name()).collect();
        let message = format!("`{written}` is a value of {}, and nothing here says which", names.join(" and of "));
        self.checked
            .error(term, Code::TypeMismatch, message)
            .help(format!("give its type, as in {}#{written}", names[0]))
    }
}

impl<'a> Checked<'a> {
    fn bare_name(&self, term: TermId) -> Option<&'a Word> {
        match &self.expr.terms[term].kind {
            TermKind::Path(name, steps) if steps.is_empty() => Some(name),
            TermKind::Label(name, _) => Some(name),
            _ => None,
        }
    }

    /// The enums in sight that have a value, by name. A probe looks into macros, so it sees theirs too.
    fn enums_with(&self, netlist: &Netlist, value: &Word) -> Vec<EnumType> {
        // The scopes within one come just after it, and are the latest when its rules are added.
        let own = self.site.scope.index();
        let scopes = netlist.scopes.iter().skip(own).take(if self.site.mode.looks_inside() { usize::MAX } else { 1 });
        let mut vocabularies: Vec<&Arc<Vocabulary>> = scopes.map(|scope| &scope.definition.vocabulary).collect();
        vocabularies.dedup_by_key(|vocabulary| Arc::as_ptr(vocabulary));
        let mut owners: Vec<EnumType> = Vec::new();
        for &owner in vocabularies.into_iter().flat_map(|vocabulary| vocabulary.enums_with(&value.key)) {
            // A label needs its quotes, since its letter case counts.
            if !owners.contains(&owner) && !owner.is_text() {
                owners.push(owner);
            }
        }
        owners
    }

    /// Adds to a type error in a term that a declared name hides a value there. `wanted` is a type
    /// that the term meets from outside.
    pub fn offer_hidden_value(
        &self,
        netlist: &Netlist,
        term: TermId,
        wanted: Option<Type>,
        error: Diagnostic,
    ) -> Diagnostic {
        if !matches!(error.code, Code::TypeMismatch | Code::NotConstant | Code::AmbiguousOutput) {
            return error;
        }
        let kind = |term: TermId| self.facts.get(term).map_or(TypeKind::Unknown, |facts| facts.kind);
        let met: Vec<Type> = self.operands(term).filter_map(|operand| kind(operand).typed()).chain(wanted).collect();
        let first = self.operands(term).map(|operand| self.facts[operand].first).min().unwrap_or(term);
        let declared = &netlist.scopes[self.site.scope].definition.names;
        let offer = |inner: TermId| {
            let name = self.bare_name(inner).filter(|name| declared.contains_key(&*name.key))?;
            let would_suit = |&owner: &EnumType| {
                let ty = Type::Enum(owner);
                kind(inner) != TypeKind::Typed(ty) && (met.is_empty() || met.contains(&ty))
            };
            let (owner, written) =
                (self.enums_with(netlist, name).into_iter().find(would_suit)?, self.expr.source(&name.range));
            Some(format!("the declared name `{written}` hides the enum's value: write {}#{written}", owner.name()))
        };
        error.maybe_help((first..=term).rev().find_map(offer))
    }
}
