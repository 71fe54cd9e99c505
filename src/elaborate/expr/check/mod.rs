//! Gives each term of an expression its kind and shape, and works out those that are constant.

mod access;
mod enums;
mod forms;
mod grids;

pub use enums::no_such_value;

use super::{Checked, Constancy, Facts, Meaning, Meets, Mode, Outcome, Site, TypeKind};
use super::{divides_by_zero, find_function, find_type, signature, slips, unknown_type};
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::elaborate::workspace::Workspace;
use crate::netlist::Netlist;
use crate::syntax::{Expr, TermId, TermKind, Word};
use crate::value::literal::parse_text;
use crate::value::{Constant, Function, Op, Scalar, Shape, Type, Value};
use enums::value_of;
use grids::GRID_FUNCTIONS;

/// Past this many errors, the rest of an expression is not worth the reader's time.
const MAX_ERRORS: usize = 20;

/// If there is an error it is reported, and the whole is of kind `Unknown`.
pub fn check<'a>(netlist: &Netlist, workspace: &mut Workspace, site: Site<'a>, expr: &'a Expr) -> Checked<'a> {
    let checked = Checked { expr, site, facts: Vec::with_capacity(expr.terms.len()), spellings: Vec::new() };
    let mut checker = Checker { netlist, workspace, checked, errors: 0 };
    for term in 0..expr.terms.len() {
        let outcome = if checker.errors < MAX_ERRORS { checker.term(term) } else { Err(None) };
        let mut facts = outcome.unwrap_or_else(|error| checker.failed(term, error));
        let checked = &mut checker.checked;
        facts.first = checked.operands(term).map(|operand| checked.facts[operand].first).min().unwrap_or(term);
        checked.facts.push(facts);
    }
    if site.mode != Mode::Trial
        && let Some(warning) = slips::doubtful_comment(&checker.checked, &netlist.scopes[site.scope])
    {
        checker.workspace.report(site.scope, warning);
    }
    let root = expr.root();
    let met = match site.meets {
        Meets::Later => Ok(()),
        Meets::Nothing => checker.meet(root, TypeKind::Unknown),
        Meets::Type(ty @ Type::Enum(_)) => checker.meet(root, TypeKind::Typed(ty)),
        Meets::Type(ty) => match checker.checked.root().kind {
            kind @ TypeKind::Enum(_) => Err(Some(kind.mismatch(ty).at(&expr.text.span))),
            _ => Ok(()),
        },
    };
    if let Err(error) = met {
        checker.checked.facts[root] = checker.failed(root, error);
    }
    checker.checked
}

pub fn varying(kind: TypeKind, meaning: Meaning) -> Facts {
    Facts { kind, whole: None, constancy: Constancy::Varies, meaning, neighbours: None, first: 0 }
}

pub fn literal(scalar: Scalar) -> Facts {
    Facts { constancy: Constancy::Known(Constant::One(scalar)), ..varying(TypeKind::of(scalar), Meaning::Literal) }
}

pub struct Checker<'a, 'n> {
    pub netlist: &'n Netlist,
    pub workspace: &'n mut Workspace,
    pub checked: Checked<'a>,
    errors: usize,
}

fn no_strings() -> Diagnostic {
    Diagnostic::new(Code::Expression, "text in quotes is a value of the enum STRING, and this diagram has none")
        .help("list the texts, as in `enums: {STRING: [\"'on'\", \"'off'\"]}`")
}

impl Checker<'_, '_> {
    fn failed(&mut self, term: TermId, error: Option<Diagnostic>) -> Facts {
        if let Some(error) = error.filter(|_| self.checked.site.mode != Mode::Trial) {
            let error = self.checked.offer_hidden_value(self.netlist, term, None, error);
            self.workspace.report(self.checked.site.scope, error);
            self.errors += 1;
        }
        varying(TypeKind::Unknown, Meaning::Literal)
    }

    pub(super) fn term(&mut self, term: TermId) -> Outcome<Facts> {
        let expr = self.checked.expr;
        match &expr.terms[term].kind {
            TermKind::Invalid => Err(None),
            &TermKind::Bool(value) => Ok(literal(Scalar::Typed(Value::boolean(value)))),
            &TermKind::Integer(value) => Ok(literal(Scalar::Integer(value))),
            &TermKind::Real(value) => Ok(literal(Scalar::Real(value))),
            &TermKind::Time(value) => Ok(literal(Scalar::Typed(Value::time(value)))),
            TermKind::Typed(name, number) => {
                let scalar = self.checked.facts[*number].constant().ok_or(None)?.cell(0);
                Ok(literal(Scalar::Typed(self.checked.fit(term, scalar, self.type_named(name)?)?)))
            }
            TermKind::EnumValue(words) => self.enum_value(&words[0], &words[1]),
            TermKind::Path(name, steps) => self.path(term, name, steps),
            &TermKind::Bit(operand, bit) => self.bit(term, operand, bit),
            TermKind::Operator(function, operands) => self.call(term, *function, operands),
            TermKind::Call(name, operands) => match self.grid_function(name) {
                Some(function) => self.grid_call(term, function, operands),
                None => self.call(term, self.function_named(name)?, operands),
            },
            TermKind::In(operands, _) => self.membership(term, operands),
            TermKind::Case(case) => self.case(term, case),
            TermKind::Label(name, subject) => self.label(term, name, *subject),
            TermKind::List(shape, items) => self.list(term, *shape, items),
            // The path that it stands in fills it in.
            TermKind::Star => Ok(literal(Scalar::Integer(0))),
        }
    }

    fn type_named(&self, name: &Word) -> Outcome<Type> {
        let (expr, scope) = (self.checked.expr, &self.netlist.scopes[self.checked.site.scope]);
        // A probe looks into macros, so it may name the enums of the files that they come from.
        let anywhere =
            || self.netlist.scopes.iter().find_map(|inner| inner.definition.vocabulary.enums.get(&*name.key));
        let found = find_type(scope, &name.key)
            .or_else(|| self.checked.site.mode.looks_inside().then(anywhere)?.copied().map(Type::Enum));
        found.ok_or_else(|| Some(unknown_type(scope, expr.source(&name.range)).at(&expr.span(&name.range))))
    }

    fn enum_value(&self, type_name: &Word, value: &Word) -> Outcome<Facts> {
        let (expr, is_text) = (self.checked.expr, type_name.range == value.range);
        let written = expr.source(&value.range);
        let ty = self
            .type_named(type_name)
            .map_err(|error| if is_text { Some(no_strings().at(&expr.span(&value.range))) } else { error })?;
        let error = match ty {
            Type::Enum(declared) => {
                match value_of(declared, &if is_text { parse_text(written) } else { written.into() }) {
                    Some(value) => return Ok(value),
                    None => no_such_value(declared, written),
                }
            }
            _ => Diagnostic::new(Code::UnknownName, format!("{ty} has no value `{written}`")),
        };
        Err(Some(error.at(&expr.span(&value.range))))
    }

    fn function_named(&self, name: &Word) -> Outcome<Function> {
        let (expr, scope) = (self.checked.expr, &self.netlist.scopes[self.checked.site.scope]);
        let written = expr.source(&name.range);
        let error = |message| Diagnostic::new(Code::UnknownType, message).at(&expr.span(&name.range));
        let is_block = scope.definition.vocabulary.macros.contains_key(&*name.key) || &*name.key == "delay";
        // `a AND (b)` never gets here, but `AND(a, b)` does, and is as much an operator.
        if is_block && !crate::syntax::lexer::is_keyword(written) {
            let help = format!("place it under `blocks`, as in `name: {{type: {written}, ...}}`, and read that name");
            return Err(Some(error(format!("{written} is a block, and cannot be called in an expression")).help(help)));
        }
        find_function(scope, &name.key).ok_or_else(|| {
            let others = GRID_FUNCTIONS.map(|(name, _)| name).into_iter().chain(["IMPLIES"]).map(String::from);
            let help = did_you_mean(written, Function::all().map(|function| function.to_string()).chain(others));
            Some(error(format!("there is no function called `{written}`")).maybe_help(help))
        })
    }

    fn bit(&mut self, term: TermId, operand: TermId, bit: u32) -> Outcome<Facts> {
        let ty = self.checked.facts[operand].kind.alone();
        let message = match ty.repr().width() {
            _ if !ty.is_integer() && !ty.is_bit_string() => format!("{ty} has no numbered bits"),
            width if bit >= width && self.checked.facts[operand].kind != TypeKind::Unknown => {
                format!("{ty} has bits 0 to {}", width - 1)
            }
            _ => return self.finish(term, varying(TypeKind::BOOL, Meaning::Bit(bit)), None),
        };
        Err(Some(self.checked.error(term, Code::TypeMismatch, message)))
    }

    fn call(&mut self, term: TermId, function: Function, operands: &[TermId]) -> Outcome<Facts> {
        let checked = &self.checked;
        let (pins, extensible) = function.pins();
        if operands.len() < pins.len() || (operands.len() > pins.len() && !extensible) {
            let message = format!("{function} takes ({}{})", pins.join(", "), if extensible { ", ..." } else { "" });
            return Err(Some(checked.error(
                term,
                Code::MissingPin,
                format!("{message}, but is given {}", operands.len()),
            )));
        }
        let facts: Vec<&Facts> = operands.iter().map(|&operand| &checked.facts[operand]).collect();
        let kinds: Vec<TypeKind> = facts.iter().map(|facts| facts.kind).collect();
        let trial = checked.site.mode == Mode::Trial;
        if !trial && kinds.contains(&TypeKind::Unknown) {
            return Err(None);
        }
        match slips::chained_comparison(checked, term).filter(|_| !trial) {
            Some(warning) if warning.code.is_warning() => self.workspace.report(checked.site.scope, warning),
            Some(error) => return Err(Some(error)),
            None => {}
        }
        let signature = match signature(function, &kinds) {
            Ok(signature) => signature,
            Err(_) if trial => return Ok(varying(TypeKind::likeliest(&kinds), Meaning::Literal)),
            Err((place, error)) => {
                let span = checked.expr.span(&checked.expr.terms[operands[place]].range);
                let negates_enum = function == Function::Op(Op::Not) && matches!(kinds[0].alone(), Type::Enum(_));
                let help = negates_enum.then(|| "NOT binds tightly: write NOT (a = b), or NOT (a IN [b, c])".into());
                return Err(Some(error.at(&span).maybe_help(help)));
            }
        };
        if let Some(error) = divides_by_zero(function, &facts) {
            return Err(Some(error.at(&checked.expr.span(&checked.expr.terms[term].range))));
        }
        if matches!(function, Function::Reduce(_)) && facts[0].whole.is_none() && !trial {
            let message = format!("{function} takes a whole grid, and this is one value");
            return Err(Some(
                checked.error(operands[0], Code::GridShape, message).help("name a grid without an index"),
            ));
        }
        if let Some(warning) = slips::not_before_comparison(checked, function, operands[0]).filter(|_| !trial) {
            self.workspace.report(checked.site.scope, warning);
        }
        self.meet_all(operands, &signature.operands, signature.result)?;
        // A rotation means nothing until its operand has a width.
        let needs_width = matches!(function, Function::Op(Op::Rol | Op::Ror)) && kinds[0] == TypeKind::Integer;
        let facts = varying(signature.result, Meaning::Call(function, signature.operands));
        self.finish(term, facts, needs_width.then_some(Constancy::Varies))
    }

    /// Adds what follows from the operands: the shape, and unless it is given, the constancy.
    pub(super) fn finish(&mut self, term: TermId, mut facts: Facts, constancy: Option<Constancy>) -> Outcome<Facts> {
        let checked = &self.checked;
        let (mut known, mut constant, mut cells) = (true, true, 0);
        for operand in checked.operands(term) {
            let Facts { kind, whole, constancy, neighbours, .. } = &checked.facts[operand];
            if *kind == TypeKind::Unknown && checked.site.mode != Mode::Trial {
                return Err(None);
            }
            if let Some((ours, theirs)) = facts.whole.zip(*whole).filter(|(ours, theirs)| ours != theirs) {
                let message = format!("this grid of {theirs} cannot be combined with one of {ours}");
                return Err(Some(checked.error(operand, Code::GridShape, message)));
            }
            (facts.whole, facts.neighbours) = (facts.whole.or(*whole), facts.neighbours.or(*neighbours));
            known &= matches!(constancy, Constancy::Known(_));
            constant &= !matches!(constancy, Constancy::Varies);
            cells += whole.map_or(0, Shape::cells);
        }
        if matches!(facts.meaning, Meaning::Call(Function::Reduce(_), _)) {
            (facts.whole, facts.neighbours) = (None, None);
        }
        facts.constancy = match constancy {
            Some(given) => given,
            None if known => {
                self.workspace.keep_constants(cells, &checked.expr.text.span)?;
                let value = |operand: TermId| checked.facts[operand].constant().expect("every operand is known");
                Constancy::Known(checked.fold(term, &facts, value, (Shape::line(1), 0))?)
            }
            None if constant => Constancy::PerCell,
            None => Constancy::Varies,
        };
        Ok(facts)
    }
}
