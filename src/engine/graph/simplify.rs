//! Makes each operation in its simplest form. Every rule keeps every bit of the result.
//!
//! Of the comparisons only `Eq` and `Lt` are left, and `Le` of reals: the others are their converses or negations.

use super::{Gate, Graph, Kind, Var, unsigned};
use crate::value::{Bits, Lane, Op, Repr};

impl Graph {
    pub fn boolean(&mut self, value: bool) -> Var {
        self.constant(Repr::Bool, value.into())
    }

    /// An operation on operands held as `repr`. One that takes one operand names it twice.
    pub fn apply(&mut self, op: Op, repr: Repr, a: Var, b: Var) -> Var {
        let result = op.signature(repr).result;
        match (op, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => return self.constant(result, op.apply(repr, a, b)),
            (Op::Convert(to), ..) if unsigned(to) == unsigned(repr) => return a,
            (Op::Convert(Repr::Bool), ..) => return self.apply_to_constant(Op::Ne, repr, a, 0),
            _ if repr == Repr::Bool => return self.on_bools(op, a, b),
            (Op::Gt, ..) => return self.apply(Op::Lt, repr, b, a),
            (Op::Ge, ..) => return self.apply(Op::Le, repr, b, a),
            (Op::Ne, ..) => return self.opposite_of(Op::Eq, repr, a, b),
            (Op::Le, ..) if !repr.is_float() => return self.opposite_of(Op::Lt, repr, b, a),
            (Op::Eq | Op::Lt, ..) if a == b && !repr.is_float() => return self.boolean(op == Op::Eq),
            (Op::Div, _, Some(bits)) if let Some(reciprocal) = exact_reciprocal(repr, bits) => {
                return self.apply_to_constant(Op::Mul, repr, a, reciprocal);
            }
            (Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Eq, first, second)
                if first.is_some() || (second.is_none() && a > b) =>
            {
                return self.apply(op, repr, b, a);
            }
            _ => {}
        }
        if let Some(simpler) = self.on_integers(op, repr, a, b).or_else(|| self.compare_planes(op, a, b)) {
            return simpler;
        }
        let var = self.cell_by_cell(Kind::Apply(op, repr, [a, b]), result);
        self.note_sum(var);
        var
    }

    pub fn apply_to_constant(&mut self, op: Op, repr: Repr, a: Var, bits: Bits) -> Var {
        let b = self.constant(repr, bits);
        self.apply(op, repr, a, b)
    }

    fn opposite_of(&mut self, op: Op, repr: Repr, a: Var, b: Var) -> Var {
        let holds = self.apply(op, repr, a, b);
        self.not(holds)
    }

    fn on_integers(&mut self, op: Op, repr: Repr, a: Var, b: Var) -> Option<Var> {
        let bits = self.as_constant(b).filter(|_| !repr.is_float())?;
        let is_plain = self.is_plain(a, repr) && self.is_plain(b, repr);
        let (shift, is_below) = (is_plain && bits.is_power_of_two(), is_plain && self[a].max < bits);
        Some(match (op, bits) {
            (Op::Add | Op::Or | Op::Xor | Op::Shl | Op::Shr, 0) | (Op::Mul | Op::Div, 1) => a,
            (Op::Mul | Op::And | Op::Div | Op::Mod, 0) => b,
            (Op::Lt, _) if is_below => self.boolean(true),
            (Op::Mod | Op::Min, _) if is_below => a,
            (Op::Max, 0) if is_plain => a,
            (Op::Mod, 1) => self.constant(repr, 0),
            (Op::Shl | Op::Shr, _) if bits >= repr.width().into() => self.constant(repr, 0),
            (Op::Sub, _) => self.apply_to_constant(Op::Add, repr, a, bits.wrapping_neg()),
            (Op::Mod, _) if shift => self.apply_to_constant(Op::And, repr, a, bits - 1),
            (Op::Div, _) if shift => {
                let count = self.constant(Repr::I32, bits.ilog2().into());
                self.apply(Op::Shr, repr, a, count)
            }
            (Op::Div | Op::Mod, _) if is_plain && repr.is_signed() => self.apply(op, repr.as_integer(), a, b),
            (Op::Add, _) => {
                let Kind::Apply(Op::Add, _, [base, earlier]) = self[a].kind else { return None };
                self.apply_to_constant(Op::Add, repr, base, self.as_constant(earlier)?.wrapping_add(bits))
            }
            _ => return None,
        })
    }

    fn on_bools(&mut self, op: Op, a: Var, b: Var) -> Var {
        match op {
            Op::Not => self.not(a),
            Op::And | Op::Min => self.and(a, b),
            Op::Or | Op::Max => self.or(a, b),
            Op::Xor | Op::Ne => self.xor(a, b),
            Op::Gt => self.and_not(a, b),
            Op::Lt => self.and_not(b, a),
            Op::Eq | Op::Le | Op::Ge => {
                let opposite = if op == Op::Eq {
                    self.xor(a, b)
                } else if op == Op::Le {
                    self.and_not(a, b)
                } else {
                    self.and_not(b, a)
                };
                self.not(opposite)
            }
            Op::Shl | Op::Shr => {
                let stays = self.apply_to_constant(Op::Eq, Repr::I32, b, 0);
                self.and(a, stays)
            }
            Op::Rol | Op::Ror => a,
            Op::Convert(to) => {
                let [zero, one] = [0, 1].map(|bits| self.constant(to, op.apply(Repr::Bool, bits, 0)));
                self.select(a, zero, one)
            }
            _ => unreachable!("{op:?} has no meaning for BOOL"),
        }
    }

    /// Any gate, simplified.
    pub(super) fn logic(&mut self, gate: Gate, [a, b, c]: [Var; 3]) -> Var {
        match gate {
            Gate::Not => self.not(a),
            Gate::And => self.and(a, b),
            Gate::Or => self.or(a, b),
            Gate::Xor => self.xor(a, b),
            Gate::AndNot => self.and_not(a, b),
            Gate::Choose => self.select(a, b, c),
            _ if [a, b, c].iter().any(|&var| self[var].cells > 1) => self.gate(gate, [a, b, c]),
            Gate::Parity => {
                let odd = self.xor(a, b);
                self.xor(odd, c)
            }
            Gate::Majority => {
                let odd = self.xor(a, b);
                self.select(odd, a, c)
            }
        }
    }

    fn gate(&mut self, gate: Gate, operands: [Var; 3]) -> Var {
        self.cell_by_cell(Kind::Logic(gate, operands), Repr::Bool)
    }

    fn negated(&self, var: Var) -> Option<Var> {
        match self[var].kind {
            Kind::Logic(Gate::Not, [operand, ..]) => Some(operand),
            _ => None,
        }
    }

    pub fn not(&mut self, a: Var) -> Var {
        match (self.as_constant(a), self.negated(a)) {
            (Some(bits), _) => self.boolean(bits == 0),
            (_, Some(plain)) => plain,
            _ => self.gate(Gate::Not, [a; 3]),
        }
    }

    pub fn and(&mut self, a: Var, b: Var) -> Var {
        match (self.as_constant(a), self.as_constant(b), self.negated(a), self.negated(b)) {
            (Some(0), ..) | (_, Some(1), ..) => a,
            (Some(_), ..) | (_, Some(_), ..) => b,
            _ if a == b => a,
            (_, _, _, Some(b)) => self.gate(Gate::AndNot, [a, b, b]),
            (_, _, Some(a), _) => self.gate(Gate::AndNot, [b, a, a]),
            _ => self.gate(Gate::And, [a.min(b), a.max(b), a.max(b)]),
        }
    }

    pub fn and_not(&mut self, a: Var, b: Var) -> Var {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn or(&mut self, a: Var, b: Var) -> Var {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(1), _) | (_, Some(0)) => a,
            (Some(_), _) | (_, Some(_)) => b,
            _ if a == b => a,
            _ => self.gate(Gate::Or, [a.min(b), a.max(b), a.max(b)]),
        }
    }

    pub fn xor(&mut self, a: Var, b: Var) -> Var {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(0), _) => b,
            (_, Some(0)) => a,
            (Some(_), _) => self.not(b),
            (_, Some(_)) => self.not(a),
            _ if a == b => self.boolean(false),
            _ => self.gate(Gate::Xor, [a.min(b), a.max(b), a.max(b)]),
        }
    }

    pub fn select(&mut self, condition: Var, if_false: Var, if_true: Var) -> Var {
        if let Some(plain) = self.negated(condition) {
            return self.select(plain, if_true, if_false);
        }
        let repr = self[if_false].repr;
        match (self.as_constant(condition), self.as_constant(if_false), self.as_constant(if_true)) {
            (Some(0), ..) => if_false,
            (Some(_), ..) => if_true,
            _ if if_false == if_true => if_true,
            _ if repr != Repr::Bool => {
                let var = self.cell_by_cell(Kind::Select([condition, if_false, if_true]), repr);
                self.note_sum(var);
                var
            }
            (_, Some(0), _) => self.and(condition, if_true),
            (_, _, Some(0)) => self.and_not(if_false, condition),
            (_, _, Some(_)) => self.or(condition, if_false),
            _ => self.gate(Gate::Choose, [condition, if_false, if_true]),
        }
    }
}

/// For a real that is a power of two. Multiplying by it then rounds just as dividing does.
fn exact_reciprocal(repr: Repr, bits: Bits) -> Option<Bits> {
    match repr {
        Repr::F32 => {
            let reciprocal = f32::unpack(bits).recip();
            (bits.trailing_zeros() >= f32::MANTISSA_DIGITS - 1 && reciprocal.is_normal()).then(|| reciprocal.pack())
        }
        Repr::F64 => {
            let reciprocal = f64::unpack(bits).recip();
            (bits.trailing_zeros() >= f64::MANTISSA_DIGITS - 1 && reciprocal.is_normal()).then(|| reciprocal.pack())
        }
        _ => None,
    }
}
