//! The AVX-512 instruction for each operation that has one.

use iced_x86::Code::{self, *};

use crate::engine::graph::{Graph, Kind, Var};
use crate::engine::machine::fuse::{lane_size, real_predicate};
use crate::value::{Op, Repr};

/// Whether its instruction can take its last operand from memory.
pub fn reads_memory(graph: &Graph, var: Var) -> bool {
    match graph[var].kind {
        Kind::Apply(op, repr, _) => !matches!(binary(op, repr), Some(Binary::Swapped(_))),
        kind => matches!(kind, Kind::Logic(..) | Kind::Select(_)),
    }
}

pub enum Binary {
    Plain(Code),
    /// It takes the second operand first.
    Swapped(Code),
    /// With its predicate.
    Compare(Code, u32),
}

pub fn binary(op: Op, repr: Repr) -> Option<Binary> {
    let signed = repr.is_signed();
    let by_width = |codes: [Code; 4]| codes[lane_size(repr.width())];
    let by_precision = |single, double| if repr == Repr::F32 { single } else { double };
    let on_integers = [(Op::Eq, 0), (Op::Lt, 1), (Op::Le, 2), (Op::Ne, 4), (Op::Ge, 5), (Op::Gt, 6)];
    if let Some((_, integers)) = on_integers.into_iter().find(|predicate| predicate.0 == op) {
        let reals = real_predicate(op)?;
        return Some(match repr {
            Repr::F32 => Binary::Compare(EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae, reals),
            Repr::F64 => Binary::Compare(EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae, reals),
            _ => Binary::Compare(by_width(if signed { COMPARE_SIGNED } else { COMPARE_UNSIGNED }), integers),
        });
    }
    if repr.is_float() {
        let code = match op {
            Op::Add => by_precision(EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er, EVEX_Vaddpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Sub => by_precision(EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er, EVEX_Vsubpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Mul => by_precision(EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er, EVEX_Vmulpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Div => by_precision(EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er, EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Min => by_precision(EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae, EVEX_Vminpd_zmm_k1z_zmm_zmmm512b64_sae),
            Op::Max => by_precision(EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae, EVEX_Vmaxpd_zmm_k1z_zmm_zmmm512b64_sae),
            _ => return None,
        };
        // On a tie or a NaN, these keep their second operand.
        return Some(if matches!(op, Op::Min | Op::Max) { Binary::Swapped(code) } else { Binary::Plain(code) });
    }
    Some(Binary::Plain(match (op, repr.width()) {
        (Op::Add, _) => by_width(ADD),
        (Op::Sub, _) => by_width(SUBTRACT),
        (Op::Min, _) => by_width(if signed { MIN_SIGNED } else { MIN_UNSIGNED }),
        (Op::Max, _) => by_width(if signed { MAX_SIGNED } else { MAX_UNSIGNED }),
        (Op::And, _) => EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64,
        (Op::Or, _) => EVEX_Vporq_zmm_k1z_zmm_zmmm512b64,
        (Op::Xor, _) => EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64,
        (Op::Mul, 16) => EVEX_Vpmullw_zmm_k1z_zmm_zmmm512,
        (Op::Mul, 32) => EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32,
        (Op::Mul, 64) => EVEX_Vpmullq_zmm_k1z_zmm_zmmm512b64,
        (Op::Shl, 32) => EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32,
        (Op::Shr, 32) => EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32,
        _ => return None,
    }))
}

// Each is for cells of 8, 16, 32 and 64 bits.
pub const LOAD_MASK: [Code; 4] = [VEX_Kmovq_kr_km64, VEX_Kmovd_kr_km32, VEX_Kmovw_kr_km16, VEX_Kmovb_kr_km8];
pub const STORE_MASK: [Code; 4] = [VEX_Kmovq_m64_kr, VEX_Kmovd_m32_kr, VEX_Kmovw_m16_kr, VEX_Kmovb_m8_kr];
pub const BLEND: [Code; 4] = [
    EVEX_Vpblendmb_zmm_k1z_zmm_zmmm512,
    EVEX_Vpblendmw_zmm_k1z_zmm_zmmm512,
    EVEX_Vpblendmd_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vpblendmq_zmm_k1z_zmm_zmmm512b64,
];
const ADD: [Code; 4] = [
    EVEX_Vpaddb_zmm_k1z_zmm_zmmm512,
    EVEX_Vpaddw_zmm_k1z_zmm_zmmm512,
    EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64,
];
const SUBTRACT: [Code; 4] = [
    EVEX_Vpsubb_zmm_k1z_zmm_zmmm512,
    EVEX_Vpsubw_zmm_k1z_zmm_zmmm512,
    EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vpsubq_zmm_k1z_zmm_zmmm512b64,
];
const MIN_SIGNED: [Code; 4] = [
    EVEX_Vpminsb_zmm_k1z_zmm_zmmm512,
    EVEX_Vpminsw_zmm_k1z_zmm_zmmm512,
    EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vpminsq_zmm_k1z_zmm_zmmm512b64,
];
const MIN_UNSIGNED: [Code; 4] = [
    EVEX_Vpminub_zmm_k1z_zmm_zmmm512,
    EVEX_Vpminuw_zmm_k1z_zmm_zmmm512,
    EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vpminuq_zmm_k1z_zmm_zmmm512b64,
];
const MAX_SIGNED: [Code; 4] = [
    EVEX_Vpmaxsb_zmm_k1z_zmm_zmmm512,
    EVEX_Vpmaxsw_zmm_k1z_zmm_zmmm512,
    EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vpmaxsq_zmm_k1z_zmm_zmmm512b64,
];
const MAX_UNSIGNED: [Code; 4] = [
    EVEX_Vpmaxub_zmm_k1z_zmm_zmmm512,
    EVEX_Vpmaxuw_zmm_k1z_zmm_zmmm512,
    EVEX_Vpmaxud_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vpmaxuq_zmm_k1z_zmm_zmmm512b64,
];
const COMPARE_SIGNED: [Code; 4] = [
    EVEX_Vpcmpb_kr_k1_zmm_zmmm512_imm8,
    EVEX_Vpcmpw_kr_k1_zmm_zmmm512_imm8,
    EVEX_Vpcmpd_kr_k1_zmm_zmmm512b32_imm8,
    EVEX_Vpcmpq_kr_k1_zmm_zmmm512b64_imm8,
];
const COMPARE_UNSIGNED: [Code; 4] = [
    EVEX_Vpcmpub_kr_k1_zmm_zmmm512_imm8,
    EVEX_Vpcmpuw_kr_k1_zmm_zmmm512_imm8,
    EVEX_Vpcmpud_kr_k1_zmm_zmmm512b32_imm8,
    EVEX_Vpcmpuq_kr_k1_zmm_zmmm512b64_imm8,
];
