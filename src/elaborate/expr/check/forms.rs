//! Checks `IN`, `CASE` and lists.

use super::enums::{no_such_value, value_of};
use super::{Checker, varying};
use crate::diagnostic::{Code, Diagnostic};
use crate::elaborate::expr::{Facts, Meaning, Mode, Outcome, TypeKind, signature, slips};
use crate::syntax::{Case, Label, TermId, Word};
use crate::value::{Constant, EnumType, Function, Op, Shape, Type};

impl Checker<'_, '_> {
    pub(super) fn membership(&mut self, term: TermId, operands: &[TermId]) -> Outcome<Facts> {
        if !self.are_known(operands)? {
            return Ok(varying(TypeKind::BOOL, Meaning::Literal));
        }
        let doubt = slips::not_before_comparison(&self.checked, Function::Op(Op::Eq), operands[0]);
        if let Some(warning) = doubt.filter(|_| self.checked.site.mode != Mode::Trial) {
            self.workspace.report(self.checked.site.scope, warning.help("to negate it, write NOT (a IN [b, c])"));
        }
        let wanted = self.compared("IN", operands[0], &operands[1..])?;
        self.form(term, operands, wanted, TypeKind::BOOL)
    }

    /// A label of `CASE` that is one name. Nothing hides the values of the subject's enum.
    pub(super) fn label(&mut self, term: TermId, name: &Word, subject: TermId) -> Outcome<Facts> {
        let (expr, scope) = (self.checked.expr, &self.netlist.scopes[self.checked.site.scope]);
        match self.checked.facts[subject].kind {
            TypeKind::Unknown => Err(None),
            TypeKind::Typed(Type::Enum(declared)) => match value_of(declared, &name.key) {
                Some(value) => Ok(value),
                None if scope.member(&name.key).is_some() => self.path(term, name, &[]),
                None => Err(Some(no_such_value(declared, expr.source(&name.range)).at(&expr.span(&name.range)))),
            },
            _ => self.path(term, name, &[]),
        }
    }

    pub(super) fn case(&mut self, term: TermId, case: &Case) -> Outcome<Facts> {
        let (subject, values) = (case.operands[0], case.values().collect::<Vec<_>>());
        let known = self.are_known(&case.operands)?;
        let result = self.joined("the arms of a CASE have one type", &values)?;
        if !known {
            return Ok(varying(result, Meaning::Literal));
        }
        self.meet(subject, TypeKind::Unknown)?;
        let ty = self.checked.facts[subject].kind.alone();
        if !(ty.is_integer() || ty.is_bit_string() || matches!(ty, Type::Enum(_))) {
            let message = format!("CASE chooses by an integer or an enum, not {}", self.checked.facts[subject].kind);
            return Err(Some(
                self.checked.error(subject, Code::TypeMismatch, message).help("use IF, or IN for ranges"),
            ));
        }
        let ends: Vec<TermId> = case.labels().flat_map(|label| label.ends()).collect();
        // Like the `K` of a MUX, a plain number here does not take the type of the result.
        let mut compared = self.compared("CASE", subject, &ends)?.into_iter().map(|kind| TypeKind::Typed(kind.alone()));
        let wanted = |operand| if values.binary_search(operand).is_ok() { Some(result) } else { compared.next() };
        let wanted: Vec<TypeKind> = case.operands.iter().filter_map(wanted).collect();
        let mut runs = Vec::new();
        for label in case.labels() {
            let value = |end| self.label_value(end, wanted[case.operands.partition_point(|&operand| operand < end)]);
            runs.push((value(label.low)?, value(label.high.unwrap_or(label.low))?, label));
        }
        runs.retain(|(low, high, _)| low <= high);
        runs.sort_by_key(|&(low, ..)| low);
        self.check_overlap(&runs, ty)?;
        match (case.otherwise, ty) {
            (Some(_), _) => {}
            (None, Type::Enum(declared)) => self.check_complete(term, &runs, declared)?,
            (None, _) => {
                let error = self.checked.error(term, Code::Expression, "a CASE on an integer needs an ELSE");
                return Err(Some(error.note("a CASE gives a value, whatever it chooses by")));
            }
        }
        self.form(term, &case.operands, wanted, result)
    }

    pub(super) fn list(&mut self, term: TermId, shape: Shape, items: &[TermId]) -> Outcome<Facts> {
        self.are_known(items)?;
        if let Some(&item) = items.iter().find(|&&item| self.checked.facts[item].whole.is_some()) {
            let error =
                self.checked.error(item, Code::GridShape, "a list holds single values, and this is a whole grid");
            return Err(Some(error.help("read one cell, as in g[0], or reduce it, as in ANY(g)")));
        }
        let kind = self.joined("a list has one type", items)?;
        let wanted = vec![kind; items.len()];
        self.meet_all(items, &wanted, kind)?;
        self.finish(term, Facts { whole: Some(shape), ..varying(kind, Meaning::Form(wanted)) }, None)
    }

    fn form(&mut self, term: TermId, operands: &[TermId], wanted: Vec<TypeKind>, result: TypeKind) -> Outcome<Facts> {
        self.meet_all(operands, &wanted, result)?;
        self.finish(term, varying(result, Meaning::Form(wanted)), None)
    }

    /// Whether each term has a kind. Only a trial goes on if one has none.
    fn are_known(&self, terms: &[TermId]) -> Outcome<bool> {
        let known = terms.iter().all(|&term| self.checked.facts[term].kind != TypeKind::Unknown);
        if known || self.checked.site.mode == Mode::Trial { Ok(known) } else { Err(None) }
    }

    /// The kind that holds all of these terms, which `rule` says that there must be.
    fn joined(&self, rule: &str, terms: &[TermId]) -> Outcome<TypeKind> {
        let kinds: Vec<TypeKind> = terms.iter().map(|&term| self.checked.facts[term].kind).collect();
        match signature(Function::Move, &kinds) {
            Ok(signature) => Ok(signature.result),
            Err(_) if self.checked.site.mode == Mode::Trial => Ok(TypeKind::likeliest(&kinds)),
            Err((place, error)) => {
                let message = format!("{rule}, and this is {}, unlike the others", kinds[place]);
                Err(Some(self.checked.error(terms[place], error.code, message).maybe_help(error.help)))
            }
        }
    }

    /// The kinds of a subject and then of each label. A subject with a type meets each label by
    /// itself, as in `x = a OR x = b`. One without takes the type of them all.
    fn compared(&mut self, form: &str, subject: TermId, labels: &[TermId]) -> Outcome<Vec<TypeKind>> {
        let mut kind = self.checked.facts[subject].kind;
        if kind.typed().is_none() {
            kind = self.joined(&format!("{form} compares values of one type"), &[&[subject], labels].concat())?;
        }
        let mut wanted = vec![kind];
        for &label in labels {
            let pair = [kind, self.checked.facts[label].kind];
            let met = signature(Function::Op(Op::Eq), &pair).map_err(|(_, error)| {
                let message = format!("{form} cannot compare {} with {}", pair[0], pair[1]);
                self.checked.error(label, error.code, message).maybe_help(error.help)
            })?;
            self.meet(label, met.operands[0])?;
            wanted.push(met.operands[0]);
        }
        Ok(wanted)
    }

    fn label_value(&self, end: TermId, kind: TypeKind) -> Outcome<i128> {
        let checked = &self.checked;
        match checked.facts[end].constant() {
            Some(&Constant::One(_)) if kind.alone().is_real() => {
                Err(Some(checked.error(end, Code::TypeMismatch, "a label of CASE is an integer or an enum's value")))
            }
            Some(&Constant::One(scalar)) => Ok(checked.fit(end, scalar, kind.alone())?.as_integer()),
            _ => {
                let message = "a label of CASE is one constant, the same for all cells";
                Err(Some(checked.error(end, Code::NotConstant, message).help("compare with a signal by IF or IN")))
            }
        }
    }

    /// `runs` has the ends of each label, in order of the lower.
    fn check_overlap(&self, runs: &[(i128, i128, &Label)], ty: Type) -> Result<(), Diagnostic> {
        let Some(&[(.., one), (shared, _, other)]) = runs.windows(2).find(|pair| pair[1].0 <= pair[0].1) else {
            return Ok(());
        };
        let (earlier, later, expr) = (one.low.min(other.low), one.low.max(other.low), self.checked.expr);
        let value =
            if let Type::Enum(declared) = ty { declared.values()[shared as usize].clone() } else { shared.to_string() };
        let error =
            self.checked.error(later, Code::DuplicateName, format!("two labels of this CASE overlap at {value}"));
        Err(error.also_at(&expr.span(&expr.terms[earlier].range), "the other label"))
    }

    fn check_complete(
        &self,
        term: TermId,
        runs: &[(i128, i128, &Label)],
        declared: EnumType,
    ) -> Result<(), Diagnostic> {
        if runs.iter().map(|(low, high, _)| high - low + 1).sum::<i128>() == declared.values().len() as i128 {
            return Ok(());
        }
        let mut left: Vec<Option<&str>> = declared.values().iter().map(|value| Some(value.as_str())).collect();
        runs.iter().for_each(|&(low, high, _)| left[low as usize..=high as usize].fill(None));
        let left: Vec<&str> = left.into_iter().flatten().take(12).collect();
        let message = format!("this CASE leaves out values of {}: {}", declared.name(), left.join(", "));
        Err(self.checked.error(term, Code::Expression, message).help("give each an arm, or add an ELSE"))
    }
}
