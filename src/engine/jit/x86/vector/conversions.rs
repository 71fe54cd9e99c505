//! Changes the width of lanes, and converts between integers and reals.

use iced_x86::Code::{self, *};

use super::{AND, Selector, VECTOR_BITS, Vectors, XOR};
use crate::engine::jit::x86::block::Arg::{Any, Imm, In, Out};
use crate::engine::jit::x86::block::Size::{Xmm, Ymm};
use crate::engine::jit::x86::block::{ORDERED, Value};
use crate::value::{Bits, Lane, Op, Repr};

const SIGN: Bits = 1 << 31;

pub fn width(from: Repr, to: Repr) -> Option<u32> {
    let widest = from.width().max(to.width());
    match if from.is_float() { (to, from) } else { (from, to) } {
        _ if from.is_float() == to.is_float() => Some(widest),
        (Repr::I64 | Repr::U64, _) => None,
        (Repr::U32, _) => to.is_float().then_some(64),
        _ => Some(widest),
    }
}

impl Selector<'_> {
    pub(super) fn convert(&mut self, a: Vectors, from: Repr, to: Repr, truncates: bool) -> Vectors {
        match (from, to) {
            (Repr::F32, Repr::F64) => self.widened(VEX_Vcvtps2pd_ymm_xmmm128, &a, 32, 64),
            (Repr::F64, Repr::F32) => self.halved(VEX_Vcvtpd2ps_xmm_ymmm256, &a),
            (Repr::F32 | Repr::F64, _) => {
                let whole = self.saturated(a, from, to, truncates);
                self.resized(whole, Repr::I32, to.width())
            }
            (Repr::U32, Repr::F32 | Repr::F64) => {
                let lowered = self.map(&a, |this, a| this.with_number(XOR, a, 32, SIGN));
                let lowered = self.widened(VEX_Vcvtdq2pd_ymm_xmmm128, &lowered, 32, 64);
                let raise =
                    |this: &mut Self, a| this.with_number(VEX_Vaddpd_ymm_ymm_ymmm256, a, 64, (SIGN as f64).pack());
                let exact = self.map(&lowered, raise);
                if to == Repr::F32 { self.convert(exact, Repr::F64, to, false) } else { exact }
            }
            (_, Repr::F32) => {
                let wide = self.resized(a, from, 32);
                self.map(&wide, |this, a| this.one(VEX_Vcvtdq2ps_ymm_ymmm256, a))
            }
            (_, Repr::F64) => {
                let wide = self.resized(a, from, 32);
                self.widened(VEX_Vcvtdq2pd_ymm_xmmm128, &wide, 32, 64)
            }
            _ => self.resized(a, from, to.width()),
        }
    }

    /// To lanes of 32 bits, within the limits of `to`. A NaN gives zero.
    fn saturated(&mut self, a: Vectors, from: Repr, to: Repr, truncates: bool) -> Vectors {
        let real = |limit: i128| if from == Repr::F32 { (limit as f32).pack() } else { (limit as f64).pack() };
        let [low, high] = to.limits().map(|limit| self.number(from.width(), real(limit)));
        let within = self.map(&a, |this, a| {
            let is_number = this.compare_reals(ORDERED, from, a, a);
            let raised = this.on_reals(Op::Max, from, low, a);
            let within = this.on_reals(Op::Min, from, high, raised);
            this.commuting(AND, within, is_number)
        });
        if from == Repr::F64 {
            return self
                .halved(if truncates { VEX_Vcvttpd2dq_xmm_ymmm256 } else { VEX_Vcvtpd2dq_xmm_ymmm256 }, &within);
        }
        self.map(&within, |this, a| {
            let whole = this.one(if truncates { VEX_Vcvttps2dq_ymm_ymmm256 } else { VEX_Vcvtps2dq_ymm_ymmm256 }, a);
            if to != Repr::I32 {
                return whole;
            }
            // A REAL rounds the upper limit to one more, which converts to the lower.
            let overflows = this.on_reals(Op::Eq, from, a, high);
            this.commuting(XOR, whole, overflows)
        })
    }

    /// Integers, extended as `from` says or cut short.
    pub(super) fn resized(&mut self, mut a: Vectors, from: Repr, to: u32) -> Vectors {
        let mut width = from.width();
        if to > width {
            return self.widened(extension(from.is_signed(), width, to), &a, width, to);
        }
        while width > to {
            if width < 64 {
                a = self.map(&a, |this, a| this.with_number(AND, a, width, (1 << (width / 2)) - 1));
            }
            a = self.paired([VEX_Vpackuswb_ymm_ymm_ymmm256, VEX_Vpackusdw_ymm_ymm_ymmm256], &a, width);
            width /= 2;
        }
        a
    }

    pub(super) fn resized_masks(&mut self, mut masks: Vectors, mut width: u32, to: u32) -> Vectors {
        if to > width {
            return self.widened(extension(true, width, to), &masks, width, to);
        }
        while width > to {
            masks = self.paired([VEX_Vpacksswb_ymm_ymm_ymmm256, VEX_Vpackssdw_ymm_ymm_ymmm256], &masks, width);
            width /= 2;
        }
        masks
    }

    /// Each two vectors as one of lanes half as wide, by the codes for lanes of 16 and of 32 bits.
    fn paired(&mut self, codes: [Code; 2], a: &[Value], width: u32) -> Vectors {
        const LOW_HALVES: i64 = 0b10_00_10_00;
        let pair = |pair: &[Value]| {
            let (a, b) = (pair[0], pair[pair.len() - 1]);
            let narrowed = match width {
                64 => {
                    self.line(VEX_Vshufps_ymm_ymm_ymmm256_imm8, &[Out(Ymm), In(a, Ymm), Any(b, Ymm), Imm(LOW_HALVES)])
                }
                _ => self.two(codes[width as usize / 32], a, b),
            };
            // That works within each half of a vector, which leaves the middle quarters swapped.
            self.with_immediate(VEX_Vpermq_ymm_ymmm256_imm8, narrowed, 0b11_01_10_00)
        };
        a.chunks(2).map(pair).collect()
    }

    /// By a code that makes a whole vector of the low part of its operand.
    pub(super) fn widened(&mut self, code: Code, a: &[Value], from: u32, to: u32) -> Vectors {
        let vectors = self.vectors(to);
        let widen = |vector: u32| {
            let first_bit = vector * VECTOR_BITS / to * from;
            let mut part = a[(first_bit / VECTOR_BITS) as usize];
            if first_bit % VECTOR_BITS >= 128 {
                part = self.line(VEX_Vextracti128_xmmm128_ymm_imm8, &[Out(Xmm), In(part, Ymm), Imm(1)]);
            }
            if !first_bit.is_multiple_of(128) {
                part =
                    self.line(VEX_Vpsrldq_xmm_xmm_imm8, &[Out(Xmm), In(part, Xmm), Imm((first_bit % 128 / 8).into())]);
            }
            self.line(code, &[Out(Ymm), Any(part, Xmm)])
        };
        (0..vectors).map(widen).collect()
    }

    /// By a code that makes half a vector of a whole one.
    pub(super) fn halved(&mut self, code: Code, a: &[Value]) -> Vectors {
        let pair = |pair: &[Value]| {
            let [low, high] = [pair[0], pair[1]].map(|whole| self.line(code, &[Out(Xmm), Any(whole, Ymm)]));
            self.line(VEX_Vinserti128_ymm_ymm_xmmm128_imm8, &[Out(Ymm), In(low, Ymm), Any(high, Xmm), Imm(1)])
        };
        a.chunks(2).map(pair).collect()
    }
}

fn extension(signed: bool, from: u32, to: u32) -> Code {
    let [with_zeros, with_sign] = match (from, to) {
        (8, 16) => [VEX_Vpmovzxbw_ymm_xmmm128, VEX_Vpmovsxbw_ymm_xmmm128],
        (8, 32) => [VEX_Vpmovzxbd_ymm_xmmm64, VEX_Vpmovsxbd_ymm_xmmm64],
        (8, _) => [VEX_Vpmovzxbq_ymm_xmmm32, VEX_Vpmovsxbq_ymm_xmmm32],
        (16, 32) => [VEX_Vpmovzxwd_ymm_xmmm128, VEX_Vpmovsxwd_ymm_xmmm128],
        (16, _) => [VEX_Vpmovzxwq_ymm_xmmm64, VEX_Vpmovsxwq_ymm_xmmm64],
        _ => [VEX_Vpmovzxdq_ymm_xmmm128, VEX_Vpmovsxdq_ymm_xmmm128],
    };
    if signed { with_sign } else { with_zeros }
}
