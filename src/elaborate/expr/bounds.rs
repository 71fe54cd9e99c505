//! Bounds on constants that differ from cell to cell, such as `row - 1`.
//!
//! When the bounds show that every cell fits its type, a grid loads without visiting its cells.

use super::{Access, Base, Checked, Meaning, TypeKind};
use crate::netlist::Coordinate;
use crate::syntax::{TermId, TermKind};
use crate::value::{Constant, Function, Op, Scalar, Shape, Type};

/// Whole numbers up to here are exact as `f64`.
const EXACT: f64 = (1_u64 << 52) as f64;

#[derive(Clone, Copy)]
pub struct Bounds {
    low: f64,
    high: f64,
}

impl Bounds {
    const NONE: Bounds = Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY };

    fn of(values: impl IntoIterator<Item = f64>) -> Bounds {
        let empty = Bounds { low: f64::INFINITY, high: f64::NEG_INFINITY };
        values.into_iter().fold(empty, |Bounds { low, high }, value| match value.is_nan() {
            true => Bounds::NONE,
            false => Bounds { low: low.min(value), high: high.max(value) },
        })
    }

    fn of_constant(constant: &Constant) -> Bounds {
        Bounds::of(constant.cells().iter().map(|cell| match *cell {
            Scalar::Integer(value) => value as f64,
            Scalar::Real(value) => value,
            Scalar::Typed(value) => value.as_real(),
        }))
    }

    fn ends(self) -> [f64; 2] {
        [self.low, self.high]
    }

    fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// For an operation that is monotonic in each operand.
    fn corners(self, other: Bounds, op: impl Fn(f64, f64) -> f64) -> Bounds {
        Bounds::of([
            op(self.low, other.low),
            op(self.low, other.high),
            op(self.high, other.low),
            op(self.high, other.high),
        ])
    }

    pub fn fit(self, ty: Type) -> bool {
        let (low, high) = ty.range().into_inner();
        match ty {
            Type::Lreal => true,
            Type::Real => self.magnitude() <= f32::MAX.into(),
            _ => self.low >= (low as f64).max(-EXACT) && self.high <= (high as f64).min(EXACT),
        }
    }
}

impl Checked<'_> {
    /// The bounds of each term over all cells of a grid; none for a term that varies or has a type.
    pub(super) fn bounds(&self, grid: Shape) -> Vec<Bounds> {
        let mut all: Vec<Bounds> = Vec::with_capacity(self.facts.len());
        for (term, facts) in self.facts.iter().enumerate() {
            let operands: Vec<Bounds> = self.operands(term).map(|operand: TermId| all[operand]).collect();
            all.push(match (facts.constant(), &facts.meaning) {
                (Some(constant), _) => Bounds::of_constant(constant),
                _ if facts.kind.typed().is_some() => Bounds::NONE,
                (_, Meaning::Access(Access { base: Base::Position(coordinate), .. })) => {
                    let count = match coordinate {
                        Coordinate::Row => grid.rows as usize,
                        Coordinate::Col => grid.cols as usize,
                        Coordinate::Index => grid.cells(),
                    };
                    Bounds::of([0.0, count as f64 - 1.0])
                }
                (_, Meaning::Access(Access { base: Base::Constant(list), .. })) => {
                    Bounds::of(Bounds::of_constant(list).ends().into_iter().chain([0.0]))
                }
                (_, Meaning::Call(function, _)) => of_call(*function, &operands, facts.kind == TypeKind::Integer),
                _ => match &self.expr.terms[term].kind {
                    TermKind::Case(case) => Bounds::of(case.values().flat_map(|value| all[value].ends())),
                    TermKind::List(..) => Bounds::of(operands.into_iter().flat_map(Bounds::ends)),
                    _ => Bounds::NONE,
                },
            });
        }
        all
    }
}

fn of_call(function: Function, operands: &[Bounds], integers: bool) -> Bounds {
    let among = |inputs: &[Bounds]| Bounds::of(inputs.iter().flat_map(|input| input.ends()));
    let first = operands[0];
    match function {
        Function::Op(Op::Neg) => Bounds::of([-first.low, -first.high]),
        Function::Op(Op::Abs) => Bounds::of([0.0, first.magnitude()]),
        Function::Op(Op::Sin | Op::Cos) => Bounds::of([-1.0, 1.0]),
        Function::Op(Op::Sqrt) => Bounds::of([0.0, first.high.sqrt()]),
        // More operands would hide sums on the way that no bounds cover.
        Function::Op(op) if operands.len() == 2 => of_binary(op, first, operands[1], integers),
        Function::Sel => among(&operands[1..]),
        Function::Mux => among(&[among(&operands[1..]), Bounds::of([0.0])]),
        Function::Limit => first.corners(operands[1], f64::max).corners(operands[2], f64::min),
        Function::Move => first,
        _ => Bounds::NONE,
    }
}

fn of_binary(op: Op, a: Bounds, b: Bounds, integers: bool) -> Bounds {
    let natural = a.low >= 0.0 && b.low >= 0.0;
    match op {
        Op::Add => a.corners(b, |a, b| a + b),
        Op::Sub => a.corners(b, |a, b| a - b),
        Op::Mul => a.corners(b, |a, b| a * b),
        Op::Min => a.corners(b, f64::min),
        Op::Max => a.corners(b, f64::max),
        Op::Div if b.low > 0.0 || b.high < 0.0 => a.corners(b, |a, b| if integers { (a / b).trunc() } else { a / b }),
        Op::Div if integers => Bounds::of([-a.magnitude(), a.magnitude()]),
        Op::Mod => {
            let most = (b.magnitude() - 1.0).max(0.0);
            Bounds::of([a.low.clamp(-most, 0.0), a.high.clamp(0.0, most)])
        }
        Op::And if natural => Bounds::of([0.0, a.high.min(b.high)]),
        Op::Or | Op::Xor if natural => Bounds::of([0.0, a.high + b.high]),
        Op::Shr if a.low >= 0.0 => Bounds::of([0.0, a.high]),
        Op::Shl if natural && b.high < 64.0 => Bounds::of([0.0, a.high * (1_u64 << b.high as u32) as f64]),
        _ => Bounds::NONE,
    }
}
