//! The AVX2 instruction for each operation that has one, or nearly.

use iced_x86::Code::{self, *};

use crate::value::{Op, Repr};

pub const VECTOR_BITS: u32 = 256;

#[derive(Clone, Copy)]
pub struct Binary {
    pub code: Code,
    pub predicate: Option<u32>,
    /// It takes the second operand first.
    pub swapped: bool,
    /// It compares signed numbers, so the top bits of these unsigned ones must be flipped first.
    pub flips_signs: bool,
    /// It gives the opposite answer.
    pub negated: bool,
}

pub fn binary(op: Op, repr: Repr) -> Option<Binary> {
    if repr.is_float() { on_reals(op, repr) } else { on_integers(op, repr) }
}

fn plain(code: Code) -> Binary {
    Binary { code, predicate: None, swapped: false, flips_signs: false, negated: false }
}

fn on_reals(op: Op, repr: Repr) -> Option<Binary> {
    let by_precision = |single, double| plain(if repr == Repr::F32 { single } else { double });
    let compare = |predicate| Binary {
        predicate: Some(predicate),
        ..by_precision(VEX_Vcmpps_ymm_ymm_ymmm256_imm8, VEX_Vcmppd_ymm_ymm_ymmm256_imm8)
    };
    Some(match op {
        Op::Add => by_precision(VEX_Vaddps_ymm_ymm_ymmm256, VEX_Vaddpd_ymm_ymm_ymmm256),
        Op::Sub => by_precision(VEX_Vsubps_ymm_ymm_ymmm256, VEX_Vsubpd_ymm_ymm_ymmm256),
        Op::Mul => by_precision(VEX_Vmulps_ymm_ymm_ymmm256, VEX_Vmulpd_ymm_ymm_ymmm256),
        Op::Div => by_precision(VEX_Vdivps_ymm_ymm_ymmm256, VEX_Vdivpd_ymm_ymm_ymmm256),
        // On a tie or a NaN, these keep their second operand.
        Op::Min => Binary { swapped: true, ..by_precision(VEX_Vminps_ymm_ymm_ymmm256, VEX_Vminpd_ymm_ymm_ymmm256) },
        Op::Max => Binary { swapped: true, ..by_precision(VEX_Vmaxps_ymm_ymm_ymmm256, VEX_Vmaxpd_ymm_ymm_ymmm256) },
        _ => compare(real_predicate(op)?),
    })
}

/// The constant by which an instruction that compares reals knows a comparison. Only `<>` holds of a NaN.
fn real_predicate(op: Op) -> Option<u32> {
    Some(match op {
        Op::Eq => 0,
        Op::Lt => 1,
        Op::Le => 2,
        Op::Ne => 4,
        Op::Ge => 13,
        Op::Gt => 14,
        _ => return None,
    })
}

/// A place in lists that are for cells of 8, 16, 32 and, if they go so far, 64 bits.
pub fn lane_size(width: u32) -> usize {
    (width / 8).ilog2() as usize
}

fn on_integers(op: Op, repr: Repr) -> Option<Binary> {
    let by_width = |codes: &[Code]| codes.get(lane_size(repr.width())).copied().map(plain);
    let signed = repr.is_signed();
    match (op, repr.width()) {
        (Op::Eq | Op::Ne, _) => Some(Binary { negated: op == Op::Ne, ..by_width(&EQUAL)? }),
        (Op::Gt | Op::Lt | Op::Le | Op::Ge, _) => Some(Binary {
            swapped: matches!(op, Op::Lt | Op::Ge),
            flips_signs: !signed,
            negated: matches!(op, Op::Le | Op::Ge),
            ..by_width(&GREATER)?
        }),
        (Op::Add, _) => by_width(&ADD),
        (Op::Sub, _) => by_width(&SUBTRACT),
        (Op::Min, _) => by_width(if signed { &MIN_SIGNED } else { &MIN_UNSIGNED }),
        (Op::Max, _) => by_width(if signed { &MAX_SIGNED } else { &MAX_UNSIGNED }),
        (Op::And, _) => Some(plain(AND)),
        (Op::Or, _) => Some(plain(OR)),
        (Op::Xor, _) => Some(plain(XOR)),
        (Op::Mul, 16) => Some(plain(VEX_Vpmullw_ymm_ymm_ymmm256)),
        (Op::Mul, 32) => Some(plain(VEX_Vpmulld_ymm_ymm_ymmm256)),
        (Op::Shl, 32) => Some(plain(VEX_Vpsllvd_ymm_ymm_ymmm256)),
        (Op::Shr, 32) => Some(plain(VEX_Vpsrlvd_ymm_ymm_ymmm256)),
        _ => None,
    }
}

pub const AND: Code = VEX_Vpand_ymm_ymm_ymmm256;
pub const OR: Code = VEX_Vpor_ymm_ymm_ymmm256;
pub const XOR: Code = VEX_Vpxor_ymm_ymm_ymmm256;
/// The second and not the first.
pub const NOT_AND: Code = VEX_Vpandn_ymm_ymm_ymmm256;

// Each is by `lane_size`.
pub const BLEND: [Code; 4] = [
    VEX_Vpblendvb_ymm_ymm_ymmm256_ymm,
    VEX_Vpblendvb_ymm_ymm_ymmm256_ymm,
    VEX_Vblendvps_ymm_ymm_ymmm256_ymm,
    VEX_Vblendvpd_ymm_ymm_ymmm256_ymm,
];
/// Each takes at least as many packed BOOLs as a vector has lanes.
pub const BROADCAST: [Code; 4] = [
    VEX_Vpbroadcastd_ymm_xmmm32,
    VEX_Vpbroadcastw_ymm_xmmm16,
    VEX_Vpbroadcastd_ymm_xmmm32,
    VEX_Vpbroadcastd_ymm_xmmm32,
];
pub const EQUAL: [Code; 4] = [
    VEX_Vpcmpeqb_ymm_ymm_ymmm256,
    VEX_Vpcmpeqw_ymm_ymm_ymmm256,
    VEX_Vpcmpeqd_ymm_ymm_ymmm256,
    VEX_Vpcmpeqq_ymm_ymm_ymmm256,
];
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
