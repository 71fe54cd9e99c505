//! Arithmetic on vectors of integers.

use iced_x86::Code::{self, *};

use super::masks::EQUAL;
use super::{AND, NOT_AND, OR, Selector, Vectors, XOR, lane_size};
use crate::engine::graph::Var;
use crate::engine::jit::x86::block::Arg::{Any, Imm, In, Out};
use crate::engine::jit::x86::block::Size::Ymm;
use crate::engine::jit::x86::block::Value;
use crate::value::{Bits, Op, Repr};

// Each is by `lane_size`.
const GREATER: [Code; 4] = [
    VEX_Vpcmpgtb_ymm_ymm_ymmm256,
    VEX_Vpcmpgtw_ymm_ymm_ymmm256,
    VEX_Vpcmpgtd_ymm_ymm_ymmm256,
    VEX_Vpcmpgtq_ymm_ymm_ymmm256,
];
const ADD: [Code; 4] =
    [VEX_Vpaddb_ymm_ymm_ymmm256, VEX_Vpaddw_ymm_ymm_ymmm256, VEX_Vpaddd_ymm_ymm_ymmm256, VEX_Vpaddq_ymm_ymm_ymmm256];
const SUBTRACT: [Code; 4] =
    [VEX_Vpsubb_ymm_ymm_ymmm256, VEX_Vpsubw_ymm_ymm_ymmm256, VEX_Vpsubd_ymm_ymm_ymmm256, VEX_Vpsubq_ymm_ymm_ymmm256];
const MIN_SIGNED: [Code; 3] = [VEX_Vpminsb_ymm_ymm_ymmm256, VEX_Vpminsw_ymm_ymm_ymmm256, VEX_Vpminsd_ymm_ymm_ymmm256];
const MIN_UNSIGNED: [Code; 3] = [VEX_Vpminub_ymm_ymm_ymmm256, VEX_Vpminuw_ymm_ymm_ymmm256, VEX_Vpminud_ymm_ymm_ymmm256];
const MAX_SIGNED: [Code; 3] = [VEX_Vpmaxsb_ymm_ymm_ymmm256, VEX_Vpmaxsw_ymm_ymm_ymmm256, VEX_Vpmaxsd_ymm_ymm_ymmm256];
const MAX_UNSIGNED: [Code; 3] = [VEX_Vpmaxub_ymm_ymm_ymmm256, VEX_Vpmaxuw_ymm_ymm_ymmm256, VEX_Vpmaxud_ymm_ymm_ymmm256];
const ABS: [Code; 3] = [VEX_Vpabsb_ymm_ymmm256, VEX_Vpabsw_ymm_ymmm256, VEX_Vpabsd_ymm_ymmm256];
// Bytes are shifted in pairs.
const LEFT: [Code; 4] =
    [VEX_Vpsllw_ymm_ymm_imm8, VEX_Vpsllw_ymm_ymm_imm8, VEX_Vpslld_ymm_ymm_imm8, VEX_Vpsllq_ymm_ymm_imm8];
const RIGHT: [Code; 4] =
    [VEX_Vpsrlw_ymm_ymm_imm8, VEX_Vpsrlw_ymm_ymm_imm8, VEX_Vpsrld_ymm_ymm_imm8, VEX_Vpsrlq_ymm_ymm_imm8];

/// `known` is the second operand, if that is a constant.
pub fn width(op: Op, repr: Repr, known: Option<Bits>) -> Option<u32> {
    match op {
        Op::Div | Op::Mod if repr.width() == 64 => None,
        Op::Div | Op::Mod if plain_divisor(repr, known).is_some() => Some(repr.width().max(16)),
        Op::Div | Op::Mod => (repr != Repr::U32).then_some(64),
        Op::Shl | Op::Shr if known.is_none() => Some(repr.width().max(32)),
        Op::Rol | Op::Ror => known.map(|_| repr.width()),
        Op::Shl | Op::Shr | Op::Not | Op::Neg | Op::Abs | Op::Add | Op::Sub | Op::Mul => Some(repr.width()),
        Op::Min | Op::Max | Op::And | Op::Or | Op::Xor | Op::Eq | Op::Lt => Some(repr.width()),
        _ => None,
    }
}

fn plain_divisor(repr: Repr, known: Option<Bits>) -> Option<Bits> {
    known.filter(|known| (2..=repr.mask() >> 1).contains(known))
}

impl Selector<'_> {
    pub(super) fn on_integers(&mut self, op: Op, repr: Repr, a: Vectors, second: Var) -> Vectors {
        let (width, known) = (repr.width(), self.graph.as_constant(second));
        match (op, known) {
            (Op::Shl | Op::Shr, Some(count)) => self.map(&a, |this, a| this.shifted(op, width, a, count as u32)),
            (Op::Shl | Op::Shr, None) => self.shifted_by_each(op, repr, a, second),
            (Op::Rol | Op::Ror, Some(count)) => {
                let left = if op == Op::Rol { count } else { count.wrapping_neg() } as u32 % width;
                self.map(&a, |this, a| {
                    let (high, low) =
                        (this.shifted(Op::Shl, width, a, left), this.shifted(Op::Shr, width, a, width - left));
                    this.commuting(OR, high, low)
                })
            }
            (Op::Mul, Some(bits)) if bits.is_power_of_two() => {
                self.map(&a, |this, a| this.shifted(Op::Shl, width, a, bits.ilog2()))
            }
            (Op::Div | Op::Mod, _) => self.divide(op, repr, a, second),
            _ => {
                let b = self.operand(second, width);
                self.zip(&a, &b, |this, a, b| this.arithmetic(op, repr, a, b))
            }
        }
    }

    pub(super) fn arithmetic(&mut self, op: Op, repr: Repr, a: Value, b: Value) -> Value {
        let (width, size, signed) = (repr.width(), lane_size(repr.width()), repr.is_signed());
        match op {
            Op::Add => self.commuting(ADD[size], a, b),
            Op::Sub => self.two(SUBTRACT[size], a, b),
            Op::Mul => self.product(width, a, b),
            Op::And => self.commuting(AND, a, b),
            Op::Or => self.commuting(OR, a, b),
            Op::Xor => self.commuting(XOR, a, b),
            Op::Not => self.with_number(XOR, a, 8, Bits::MAX),
            Op::Eq => self.commuting(EQUAL[size], a, b),
            Op::Lt if signed => self.two(GREATER[size], b, a),
            Op::Lt => {
                let [a, b] = [a, b].map(|value| self.with_number(XOR, value, width, 1 << (width - 1)));
                self.two(GREATER[size], b, a)
            }
            Op::Min | Op::Max if width == 64 => {
                let less = self.arithmetic(Op::Lt, repr, a, b);
                if op == Op::Min { self.blend(width, less, b, a) } else { self.blend(width, less, a, b) }
            }
            Op::Min => self.commuting(if signed { MIN_SIGNED } else { MIN_UNSIGNED }[size], a, b),
            Op::Max => self.commuting(if signed { MAX_SIGNED } else { MAX_UNSIGNED }[size], a, b),
            Op::Abs if !signed => a,
            Op::Abs if width < 64 => self.one(ABS[size], a),
            Op::Abs | Op::Neg => {
                let zero = self.number(8, 0);
                let negated = self.two(SUBTRACT[size], zero, a);
                if op == Op::Neg { negated } else { self.blend(width, a, a, negated) }
            }
            _ => unreachable!("{op:?} is never fused"),
        }
    }

    fn product(&mut self, width: u32, a: Value, b: Value) -> Value {
        match width {
            8 => {
                let even = self.product(16, a, b);
                let (a, b) = (self.shifted(Op::Shr, 16, a, 8), self.with_number(AND, b, 16, 0xFF00));
                let (even, odd) = (self.with_number(AND, even, 16, 0xFF), self.product(16, a, b));
                self.commuting(OR, even, odd)
            }
            16 => self.commuting(VEX_Vpmullw_ymm_ymm_ymmm256, a, b),
            32 => self.commuting(VEX_Vpmulld_ymm_ymm_ymmm256, a, b),
            _ => {
                let [high_a, high_b] = [a, b].map(|value| self.shifted(Op::Shr, 64, value, 32));
                let parts = [(a, b), (high_a, b), (a, high_b)];
                let [low, one, other] = parts.map(|(a, b)| self.commuting(VEX_Vpmuludq_ymm_ymm_ymmm256, a, b));
                let middle = self.commuting(ADD[3], one, other);
                let middle = self.shifted(Op::Shl, 64, middle, 32);
                self.commuting(ADD[3], low, middle)
            }
        }
    }

    /// By up to `width`.
    fn shifted(&mut self, op: Op, width: u32, a: Value, count: u32) -> Value {
        let (codes, kept) =
            if op == Op::Shl { (LEFT, 0xFF_u64 << count.min(8)) } else { (RIGHT, 0xFF >> count.min(8)) };
        let moved = self.with_immediate(codes[lane_size(width)], a, count);
        if width == 8 { self.with_number(AND, moved, 8, kept) } else { moved }
    }

    fn shifted_by_each(&mut self, op: Op, repr: Repr, a: Vectors, counts: Var) -> Vectors {
        let (width, counts) = (repr.width().max(32), self.operand(counts, 32));
        let (a, counts) = (self.resized(a, repr.as_integer(), width), self.resized(counts, Repr::U32, width));
        let code = match (op, width) {
            (Op::Shl, 32) => VEX_Vpsllvd_ymm_ymm_ymmm256,
            (Op::Shl, _) => VEX_Vpsllvq_ymm_ymm_ymmm256,
            (_, 32) => VEX_Vpsrlvd_ymm_ymm_ymmm256,
            _ => VEX_Vpsrlvq_ymm_ymm_ymmm256,
        };
        let moved = self.zip(&a, &counts, |this, a, count| this.two(code, a, count));
        if width == repr.width() { moved } else { self.resized(moved, Repr::U32, repr.width()) }
    }

    fn divide(&mut self, op: Op, repr: Repr, a: Vectors, second: Var) -> Vectors {
        let (width, b) = (repr.width(), self.operand(second, repr.width()));
        let known = plain_divisor(repr, self.graph.as_constant(second));
        let quotients = match known {
            Some(divisor) if width == 8 => {
                let wide = self.resized(a.clone(), repr, 16);
                let quotients = self.map(&wide, |this, a| this.quotient(Repr::I16, a, divisor));
                self.resized(quotients, Repr::I16, width)
            }
            Some(divisor) => self.map(&a, |this, a| this.quotient(repr, a, divisor)),
            // An LREAL is exact enough. What overflows converts to the least integer, as wrapping would give.
            None => {
                let [a, b] = [&a, &b].map(|operand| self.convert(operand.clone(), repr, Repr::F64, false));
                let quotients = self.zip(&a, &b, |this, a, b| this.on_reals(Op::Div, Repr::F64, a, b));
                let quotients = self.halved(VEX_Vcvttpd2dq_xmm_ymmm256, &quotients);
                self.resized(quotients, Repr::I32, width)
            }
        };
        let result = |nth: usize| {
            let mut result = quotients[nth];
            if op == Op::Mod {
                let whole = match known.filter(|divisor| divisor.is_power_of_two()) {
                    Some(divisor) => self.shifted(Op::Shl, width, result, divisor.ilog2()),
                    None => self.product(width, result, b[nth]),
                };
                result = self.arithmetic(Op::Sub, repr, a[nth], whole);
            }
            if known.is_some() {
                return result;
            }
            let by_zero = self.with_number(EQUAL[lane_size(width)], b[nth], 8, 0);
            self.two(NOT_AND, by_zero, result)
        };
        (0..a.len()).map(result).collect()
    }

    /// In lanes of 16 or 32 bits, by multiplying (Granlund and Montgomery).
    fn quotient(&mut self, repr: Repr, a: Value, divisor: Bits) -> Value {
        let (width, log) = (repr.width(), divisor.next_power_of_two().ilog2());
        if !repr.is_signed() {
            let high = self.high_product(repr, a, (((1 << log) - divisor) << width) / divisor + 1);
            let rest = self.arithmetic(Op::Sub, repr, a, high);
            let half = self.shifted(Op::Shr, width, rest, 1);
            let sum = self.arithmetic(Op::Add, repr, high, half);
            return self.shifted(Op::Shr, width, sum, log - 1);
        }
        let with_sign = if width == 16 { VEX_Vpsraw_ymm_ymm_imm8 } else { VEX_Vpsrad_ymm_ymm_imm8 };
        let sign = self.with_immediate(with_sign, a, width - 1);
        if divisor.is_power_of_two() {
            let bias = self.with_number(AND, sign, width, divisor - 1);
            let biased = self.arithmetic(Op::Add, repr, a, bias);
            return self.with_immediate(with_sign, biased, log);
        }
        let high = self.high_product(repr, a, (1 << (width - 1 + log)) / divisor + 1);
        let sum = self.arithmetic(Op::Add, repr, high, a);
        let floor = self.with_immediate(with_sign, sum, log - 1);
        self.arithmetic(Op::Sub, repr, floor, sign)
    }

    fn high_product(&mut self, repr: Repr, a: Value, factor: Bits) -> Value {
        const ODD_LANES: i64 = 0b1010_1010;
        let code = match repr {
            Repr::I16 => return self.with_number(VEX_Vpmulhw_ymm_ymm_ymmm256, a, 16, factor),
            Repr::U16 => return self.with_number(VEX_Vpmulhuw_ymm_ymm_ymmm256, a, 16, factor),
            Repr::I32 => VEX_Vpmuldq_ymm_ymm_ymmm256,
            _ => VEX_Vpmuludq_ymm_ymm_ymmm256,
        };
        let odd = self.shifted(Op::Shr, 64, a, 32);
        let [even, odd] = [a, odd].map(|lanes| self.with_number(code, lanes, 32, factor));
        let even = self.shifted(Op::Shr, 64, even, 32);
        self.line(VEX_Vpblendd_ymm_ymm_ymmm256_imm8, &[Out(Ymm), In(even, Ymm), Any(odd, Ymm), Imm(ODD_LANES)])
    }
}
