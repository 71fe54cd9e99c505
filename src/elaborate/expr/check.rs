//! Gives each term of an expression its kind and shape, and works out those that are constant.

use super::resolve::Resolver;
use super::{Access, Base, Checked, Constancy, Facts, Kind, Meaning, Mode, Site};
use super::{divides_by_zero, find_function, find_type, signature, slips, unknown_type};
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::elaborate::workspace::Workspace;
use crate::netlist::{Netlist, Outside};
use crate::syntax::{Expr, TermId, TermKind, Word};
use crate::value::{Constant, Function, Op, Scalar, Shape, Type, Value};

/// Past this many errors, the rest of an expression is not worth the reader's time.
const MOST_ERRORS: usize = 20;

/// `None` is an error that has been reported already.
pub type Outcome<T> = Result<T, Option<Diagnostic>>;

/// If there is an error it is reported, and the whole is of kind `Unknown`.
pub fn check<'a>(netlist: &Netlist, workspace: &mut Workspace, site: Site<'a>, expr: &'a Expr) -> Checked<'a> {
    let checked = Checked { expr, site, facts: Vec::with_capacity(expr.terms.len()), spellings: Vec::new() };
    let mut checker = Checker { netlist, workspace, checked };
    let mut errors = 0;
    for term in 0..expr.terms.len() {
        let outcome = if errors < MOST_ERRORS { checker.term(term) } else { Err(None) };
        let mut facts = outcome.unwrap_or_else(|error| {
            if let Some(error) = error.filter(|_| site.mode != Mode::Trial) {
                checker.workspace.report(site.scope, error);
                errors += 1;
            }
            varying(Kind::Unknown, Meaning::Literal)
        });
        let checked = &mut checker.checked;
        facts.first = checked.operands(term).map(|operand| checked.facts[operand].first).min().unwrap_or(term);
        checked.facts.push(facts);
    }
    if site.mode != Mode::Trial
        && let Some(warning) = slips::doubtful_comment(&checker.checked, &netlist.scopes[site.scope])
    {
        checker.workspace.report(site.scope, warning);
    }
    checker.checked
}

fn varying(kind: Kind, meaning: Meaning) -> Facts {
    Facts { kind, whole: None, constancy: Constancy::Varies, meaning, first: 0 }
}

fn literal(scalar: Scalar) -> Facts {
    Facts { constancy: Constancy::Known(Constant::One(scalar)), ..varying(Kind::of(scalar), Meaning::Literal) }
}

struct Checker<'a, 'n> {
    netlist: &'n Netlist,
    workspace: &'n mut Workspace,
    checked: Checked<'a>,
}

impl Checker<'_, '_> {
    fn term(&mut self, term: TermId) -> Outcome<Facts> {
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
            TermKind::Path(name, steps) => {
                let (access, kind) =
                    Resolver::new(self.netlist, self.workspace, &mut self.checked).path(name, steps)?;
                self.access(term, access, kind)
            }
            &TermKind::Bit(operand, bit) => self.bit(term, operand, bit),
            TermKind::Operator(function, operands) => self.call(term, *function, operands),
            TermKind::Call(name, operands) => self.call(term, self.function_named(name)?, operands),
        }
    }

    fn type_named(&self, name: &Word) -> Outcome<Type> {
        let (expr, scope) = (self.checked.expr, &self.netlist.scopes[self.checked.site.scope]);
        // A probe looks into macros, so it may name the enums of the files that they come from.
        let anywhere =
            || self.netlist.scopes.iter().find_map(|inner| inner.definition.vocabulary.enums.get(&*name.key));
        let found = find_type(scope, &name.key)
            .or_else(|| (self.checked.site.mode == Mode::Probe).then(anywhere)?.copied().map(Type::Enum));
        found.ok_or_else(|| Some(unknown_type(scope, expr.source(&name.range)).at(&expr.span(&name.range))))
    }

    fn enum_value(&self, type_name: &Word, value: &Word) -> Outcome<Facts> {
        let (expr, ty) = (self.checked.expr, self.type_named(type_name)?);
        let written = expr.source(&value.range);
        let missing = || {
            Diagnostic::new(Code::UnknownName, format!("{ty} has no value `{written}`")).at(&expr.span(&value.range))
        };
        let Type::Enum(declared) = ty else { return Err(Some(missing())) };
        let place =
            declared.position(written).ok_or_else(|| missing().maybe_help(did_you_mean(written, declared.values())))?;
        Ok(literal(Scalar::Typed(Value::new(ty, place as u64))))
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
            let help = did_you_mean(written, Function::all().map(|function| function.to_string()));
            Some(error(format!("there is no function called `{written}`")).maybe_help(help))
        })
    }

    fn access(&mut self, term: TermId, access: Access, kind: Kind) -> Outcome<Facts> {
        let mut open = access.levels.iter().filter(|level| level.indices.is_empty());
        let whole = open.next().map(|level| level.shape);
        if open.next().is_some() {
            let error = self.checked.error(term, Code::GridShape, "this is a grid of grids");
            return Err(Some(error.help("read it with an index, as in a[i].out")));
        }
        access.levels.iter().try_for_each(|level| self.indices(term, level.shape, &level.indices, level.outside))?;
        let constancy = match &access.base {
            Base::Constant(constant) if access.levels.iter().all(|level| level.indices.is_empty()) => {
                let constancy = Constancy::Known(constant.clone());
                return Ok(Facts { whole, constancy, ..varying(kind, Meaning::Access(access)) });
            }
            Base::Constant(_) => None,
            Base::Position(_) => Some(Constancy::PerCell),
            _ => Some(Constancy::Varies),
        };
        self.finish(term, Facts { whole, ..varying(kind, Meaning::Access(access)) }, constancy)
    }

    fn indices(&self, term: TermId, shape: Shape, indices: &[TermId], outside: Outside) -> Outcome<()> {
        let checked = &self.checked;
        if let Some(&index) = indices.iter().find(|&&index| !checked.facts[index].kind.alone().is_integer()) {
            let message = format!("an index is an integer, not {}", checked.facts[index].kind);
            return Err(Some(checked.error(index, Code::TypeMismatch, message).help("convert it with TO_DINT(...)")));
        }
        let Some(fixed) = checked.fixed_indices(indices).filter(|fixed| !fixed.is_empty()) else { return Ok(()) };
        if shape.locate(&fixed, false).is_some() {
            return Ok(());
        }
        let mut error = checked.error(term, Code::OffGrid, format!("{fixed:?} is off this grid of {shape}"));
        if outside == Outside::Wrap {
            error = error.note("`outside: wrap` is for indices that vary");
        }
        Err(Some(error.help(format!("cells count from 0, so the last is {}", shape.subscript(shape.cells() - 1)))))
    }

    fn bit(&mut self, term: TermId, operand: TermId, bit: u32) -> Outcome<Facts> {
        let ty = self.checked.facts[operand].kind.alone();
        let message = match ty.repr().width() {
            _ if !ty.is_integer() && !ty.is_bit_string() => format!("{ty} has no numbered bits"),
            width if bit >= width && self.checked.facts[operand].kind != Kind::Unknown => {
                format!("{ty} has bits 0 to {}", width - 1)
            }
            _ => return self.finish(term, varying(Kind::BOOL, Meaning::Bit(bit)), None),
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
        let kinds: Vec<Kind> = facts.iter().map(|facts| facts.kind).collect();
        let trial = checked.site.mode == Mode::Trial;
        if !trial && kinds.contains(&Kind::Unknown) {
            return Err(None);
        }
        match slips::chained_comparison(checked, term).filter(|_| !trial) {
            Some(warning) if warning.code.is_warning() => self.workspace.report(checked.site.scope, warning),
            Some(error) => return Err(Some(error)),
            None => {}
        }
        let signature = match signature(function, &kinds) {
            Ok(signature) => signature,
            Err(_) if trial => return Ok(varying(Kind::likeliest(&kinds), Meaning::Literal)),
            Err((place, error)) => {
                let span = checked.expr.span(&checked.expr.terms[operands[place]].range);
                return Err(Some(error.at(&span)));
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
        // A rotation means nothing until its operand has a width.
        let needs_width = matches!(function, Function::Op(Op::Rol | Op::Ror)) && kinds[0] == Kind::Integer;
        let facts = varying(signature.result, Meaning::Call(function, signature.operands));
        self.finish(term, facts, needs_width.then_some(Constancy::Varies))
    }

    /// Adds what follows from the operands: the shape, and unless it is given, the constancy.
    fn finish(&mut self, term: TermId, mut facts: Facts, constancy: Option<Constancy>) -> Outcome<Facts> {
        let checked = &self.checked;
        let (mut known, mut constant, mut cells) = (true, true, 0);
        for operand in checked.operands(term) {
            let Facts { kind, whole, constancy, .. } = &checked.facts[operand];
            if *kind == Kind::Unknown && checked.site.mode != Mode::Trial {
                return Err(None);
            }
            if let Some((ours, theirs)) = facts.whole.zip(*whole).filter(|(ours, theirs)| ours != theirs) {
                let message = format!("this grid of {theirs} cannot be combined with one of {ours}");
                return Err(Some(checked.error(operand, Code::GridShape, message)));
            }
            facts.whole = facts.whole.or(*whole);
            known &= matches!(constancy, Constancy::Known(_));
            constant &= !matches!(constancy, Constancy::Varies);
            cells += whole.map_or(0, Shape::cells);
        }
        if matches!(facts.meaning, Meaning::Call(Function::Reduce(_), _)) {
            facts.whole = None;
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
