//! Arithmetic on vectors of reals.

use iced_x86::Code::*;

use super::{AND, Selector, XOR};
use crate::engine::jit::x86::block::Arg::{Any, Imm, In, Out};
use crate::engine::jit::x86::block::Size::Ymm;
use crate::engine::jit::x86::block::{Value, real_predicate};
use crate::value::{Op, Repr};

pub fn can_do(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | Div | Min | Max | Sqrt | Neg | Abs | Eq | Lt | Le)
}

impl Selector<'_> {
    pub(super) fn on_reals(&mut self, op: Op, repr: Repr, a: Value, b: Value) -> Value {
        let by_precision = |single, double| if repr == Repr::F32 { single } else { double };
        match op {
            Op::Add => self.commuting(by_precision(VEX_Vaddps_ymm_ymm_ymmm256, VEX_Vaddpd_ymm_ymm_ymmm256), a, b),
            Op::Mul => self.commuting(by_precision(VEX_Vmulps_ymm_ymm_ymmm256, VEX_Vmulpd_ymm_ymm_ymmm256), a, b),
            Op::Sub => self.two(by_precision(VEX_Vsubps_ymm_ymm_ymmm256, VEX_Vsubpd_ymm_ymm_ymmm256), a, b),
            Op::Div => self.two(by_precision(VEX_Vdivps_ymm_ymm_ymmm256, VEX_Vdivpd_ymm_ymm_ymmm256), a, b),
            // On a tie or a NaN, these keep their second operand.
            Op::Min => self.two(by_precision(VEX_Vminps_ymm_ymm_ymmm256, VEX_Vminpd_ymm_ymm_ymmm256), b, a),
            Op::Max => self.two(by_precision(VEX_Vmaxps_ymm_ymm_ymmm256, VEX_Vmaxpd_ymm_ymm_ymmm256), b, a),
            Op::Sqrt => self.one(by_precision(VEX_Vsqrtps_ymm_ymmm256, VEX_Vsqrtpd_ymm_ymmm256), a),
            Op::Neg => self.with_number(XOR, a, repr.width(), 1 << (repr.width() - 1)),
            Op::Abs => self.with_number(AND, a, repr.width(), repr.mask() >> 1),
            _ => self.compare_reals(real_predicate(op), repr, a, b),
        }
    }

    pub(super) fn compare_reals(&mut self, predicate: i64, repr: Repr, a: Value, b: Value) -> Value {
        let code = if repr == Repr::F32 { VEX_Vcmpps_ymm_ymm_ymmm256_imm8 } else { VEX_Vcmppd_ymm_ymm_ymmm256_imm8 };
        self.line(code, &[Out(Ymm), In(a, Ymm), Any(b, Ymm), Imm(predicate)])
    }
}
