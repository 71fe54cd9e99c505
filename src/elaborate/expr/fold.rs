//! Works out constant terms.

use super::lower::{Primitives, Values};
use super::{Access, Base, Checked, Facts, Meaning, TypeKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::Coordinate;
use crate::syntax::{Arm, Label, TermId, TermKind};
use crate::value::{Constant, Function, Op, Reduction, Scalar, Shape, Type, Value, exact};

type Folded<T> = Result<T, Diagnostic>;

/// Whether the call is an integer division or `MOD` by a constant zero.
pub fn divides_by_zero(function: Function, operands: &[&Facts]) -> Option<Diagnostic> {
    let (Function::Op(Op::Div | Op::Mod), [dividend, divisor]) = (function, operands) else { return None };
    let zero =
        |cell: &Scalar| matches!(cell, Scalar::Integer(0)) || matches!(cell, Scalar::Typed(value) if !value.is_true());
    let real = operands.iter().any(|operand| operand.kind.alone().is_real());
    (!real && dividend.constant().is_some() && divisor.constant()?.cells().iter().any(zero))
        .then(|| Diagnostic::new(Code::DivisionByZero, "this divides a constant by zero"))
}

impl Checked<'_> {
    /// The value of a constant term in the cell at `index`, given those of its operands.
    pub(super) fn fold<'c>(
        &self,
        term: TermId,
        facts: &Facts,
        operand: impl Fn(TermId) -> &'c Constant,
        (shape, index): (Shape, usize),
    ) -> Folded<Constant> {
        let operands: Vec<(TermId, &Constant)> = self.operands(term).map(|term| (term, operand(term))).collect();
        let one_cell = |cell: usize| {
            let scalars = operands.iter().map(|&(term, constant)| (term, constant.cell(cell)));
            match &facts.meaning {
                Meaning::Call(function @ Function::Reduce(_), wanted) => {
                    let (source, grid) = operands[0];
                    self.fold_call(
                        term,
                        *function,
                        facts.kind,
                        grid.cells().iter().map(|&cell| ((source, cell), wanted[0])),
                    )
                }
                Meaning::Call(function, wanted) => {
                    self.fold_call(term, *function, facts.kind, scalars.zip(wanted.iter().copied()))
                }
                Meaning::Bit(bit) => Ok(Scalar::Typed(match operands[0].1.cell(cell) {
                    Scalar::Typed(value) => Values.bit(value, *bit),
                    untyped => Value::boolean(untyped.as_integer().is_some_and(|value| value >> bit & 1 == 1)),
                })),
                Meaning::Access(Access { base: Base::Constant(list), levels }) => {
                    let mut indices = scalars.filter_map(|(_, index)| index.as_integer());
                    let place = levels.iter().try_fold(0, |outer, level| {
                        let own: Vec<i128> = indices.by_ref().take(level.indices.len()).collect();
                        let place = if own.is_empty() { cell } else { level.shape.locate(&own, false)? };
                        Some(outer * level.shape.cells() + place)
                    });
                    Ok(place.map_or(zero(facts.kind), |place| list.cell(place)))
                }
                Meaning::Form(wanted) => self.fold_form(term, facts.kind, &operands, wanted, cell),
                Meaning::Access(Access { base: Base::Position(coordinate), .. }) => {
                    Ok(Scalar::Integer(match coordinate {
                        Coordinate::Row => shape.row_col(index).0,
                        Coordinate::Col => shape.row_col(index).1,
                        Coordinate::Index => index,
                    } as i128))
                }
                Meaning::Literal | Meaning::Access(_) => unreachable!("it is known already, or is not constant"),
            }
        };
        match facts.whole {
            Some(shape) => Ok(Constant::Grid(shape, (0..shape.cells()).map(one_cell).collect::<Folded<_>>()?)),
            None => one_cell(0).map(Constant::One),
        }
    }

    /// One cell of an `IN`, a `CASE` or a list.
    fn fold_form(
        &self,
        term: TermId,
        result: TypeKind,
        operands: &[(TermId, &Constant)],
        wanted: &[TypeKind],
        cell: usize,
    ) -> Folded<Scalar> {
        let operand = |inner: TermId| {
            let place = operands.partition_point(|&(earlier, _)| earlier < inner);
            ((inner, operands[place].1.cell(cell)), wanted[place])
        };
        let holds = |op, end: TermId| -> Folded<bool> {
            let ((subject, _), (end, kind)) = (operand(operands[0].0), operand(end));
            let compared =
                self.fold_call(term, Function::Op(op), TypeKind::BOOL, [(subject, kind), (end, kind)].into_iter());
            Ok(compared? == Scalar::Typed(Value::boolean(true)))
        };
        let among = |labels: &[Label]| {
            labels.iter().try_fold(false, |any, label| -> Folded<bool> {
                Ok(any
                    | match label.high {
                        None => holds(Op::Eq, label.low)?,
                        Some(high) => holds(Op::Ge, label.low)? & holds(Op::Le, high)?,
                    })
            })
        };
        let chosen = match &self.expr.terms[term].kind {
            TermKind::In(_, labels) => return Ok(Scalar::Typed(Value::boolean(among(labels)?))),
            TermKind::Case(case) => {
                let last = operands[operands.len() - 1].0;
                let choose =
                    |chosen, arm: &Arm| -> Folded<_> { Ok(if among(&arm.labels)? { arm.value } else { chosen }) };
                case.arms.iter().try_fold(last, choose)?
            }
            _ => operands[cell].0,
        };
        self.fold_call(term, Function::Move, result, [operand(chosen)].into_iter())
    }

    fn fold_call(
        &self,
        term: TermId,
        function: Function,
        result: TypeKind,
        operands: impl Iterator<Item = ((TermId, Scalar), TypeKind)>,
    ) -> Folded<Scalar> {
        let too_large = || self.error(term, Code::DoesNotFit, "this constant is too large to work out");
        let mut untyped_integers = false;
        let scalars = operands.map(|((operand, scalar), wanted)| match wanted {
            TypeKind::Integer => {
                untyped_integers = true;
                Ok(scalar)
            }
            _ => self.fit(operand, scalar, wanted.alone()).map(Scalar::Typed),
        });
        let mut scalars: Vec<Scalar> = scalars.collect::<Folded<_>>()?;
        if let (Function::Convert { .. }, &[Scalar::Integer(value)]) = (function, &scalars[..]) {
            let typed = [Type::Lint, Type::Ulint].into_iter().find_map(|ty| Value::from_integer(ty, value));
            scalars[0] = Scalar::Typed(typed.ok_or_else(too_large)?);
        } else if untyped_integers {
            let whole = |scalar: &Scalar| match *scalar {
                Scalar::Typed(value) => value.as_integer(),
                untyped => untyped.as_integer().unwrap_or(0),
            };
            let value = exact::apply(function, &scalars.iter().map(whole).collect::<Vec<_>>()).ok_or_else(too_large)?;
            return Ok(if result == TypeKind::BOOL {
                Scalar::Typed(Value::boolean(value != 0))
            } else {
                Scalar::Integer(value)
            });
        }
        let typed = |scalar: Scalar| scalar.fit(TypeKind::of(scalar).alone());
        let values: Vec<Value> = scalars.into_iter().filter_map(typed).collect();
        let value = match function {
            Function::Reduce(reduction) => reduce(reduction, &values, result.alone()),
            _ => Values.function(function, &values, result.alone()),
        };
        Ok(if result == TypeKind::Real { Scalar::Real(value.as_real()) } else { Scalar::Typed(value) })
    }

    /// A value of a constant term as a `ty`.
    pub fn fit(&self, term: TermId, scalar: Scalar, ty: Type) -> Folded<Value> {
        // `flags AND NOT 16#0F` means the bits of the type that it meets, though NOT 16#0F is -16.
        let inverted = || match (&self.expr.terms[term].kind, scalar) {
            (TermKind::Operator(Function::Op(Op::Not), _), Scalar::Integer(value)) if !ty.is_real() => {
                Some(Values.unary(Op::Not, Scalar::Integer(!value).fit(ty)?, ty))
            }
            _ => None,
        };
        scalar
            .fit(ty)
            .or_else(inverted)
            .ok_or_else(|| does_not_fit(scalar, ty).at(&self.expr.span(&self.expr.terms[term].range)))
    }
}

/// The error, with no place yet, for a constant that cannot become a `ty`.
pub fn does_not_fit(scalar: Scalar, ty: Type) -> Diagnostic {
    if !TypeKind::of(scalar).suits(ty) {
        return TypeKind::of(scalar).mismatch(ty);
    }
    let (low, high) = ty.range().into_inner();
    let help = (!ty.is_real()).then(|| format!("{ty} holds {low} to {high}"));
    Diagnostic::new(Code::DoesNotFit, format!("{scalar} does not fit {ty}")).maybe_help(help)
}

fn reduce(reduction: Reduction, cells: &[Value], ty: Type) -> Value {
    let step = |so_far, (index, cell): (usize, &Value)| reduction.step(cell.ty().repr(), so_far, index, cell.bits());
    Value::new(ty, cells.iter().enumerate().skip(1).fold(reduction.start(cells[0].bits()), step))
}

fn zero(kind: TypeKind) -> Scalar {
    match kind {
        TypeKind::Typed(ty) => Scalar::Typed(Value::zero(ty)),
        TypeKind::Real => Scalar::Real(0.0),
        _ => Scalar::Integer(0),
    }
}
