//! The gates and the interval of each operation, against its meaning.

use fastrand::Rng;

use super::seeds;
use crate::proof::bits::{Aig, Circuit, Lit};
use crate::proof::words::{Interval, canonical};
use crate::value::{Bits, Lane, Op, Repr};

const INTEGERS: [Repr; 8] = [Repr::I8, Repr::I16, Repr::I32, Repr::I64, Repr::U8, Repr::U16, Repr::U32, Repr::U64];
const REALS: [Repr; 2] = [Repr::F32, Repr::F64];

/// Often at an edge: of the type, of the subnormals, or half way between two results.
pub fn awkward(rng: &mut Rng, repr: Repr) -> Bits {
    let (width, near) = (repr.width(), rng.u64(..5).wrapping_sub(2));
    let real = |value: f64| Op::Convert(repr).apply(Repr::F64, value.pack(), 0);
    let bits = match rng.u32(..8) {
        0 => near,
        1 => (1_u64 << rng.u32(..width)).wrapping_add(near),
        2 => (u64::MAX << rng.u32(..width)).wrapping_add(near),
        3 => rng.u64(..) >> rng.u32(..64),
        4 => real(f64::from(rng.i32(-600..600)) / 2.0),
        5 => real(2_f64.powi(rng.i32(-3..66))).wrapping_add(near) ^ u64::from(rng.bool()) << (width - 1),
        6 => real(rng.choice([0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 1e-40, 3e38]).unwrap()),
        _ => rng.u64(..),
    };
    canonical(repr, bits & repr.mask())
}

/// Each with the representation of its first operand, of its second if it has one, and of its result.
fn operations() -> Vec<(Op, Repr, Option<Repr>, Repr)> {
    use Op::*;
    let mut all = Vec::new();
    for repr in INTEGERS.into_iter().chain(REALS) {
        all.extend(INTEGERS.into_iter().chain(REALS).map(|to| (Convert(to), repr, None, to)));
        all.extend([Add, Sub, Mul, Div, Pow].map(|op| (op, repr, Some(repr), repr)));
        all.extend([Eq, Lt].map(|op| (op, repr, Some(repr), Repr::Bool)));
        if repr.is_float() {
            all.extend([Neg, Abs, Sqrt, Exp, Sin, Cos, Ln].map(|op| (op, repr, None, repr)));
            all.extend([(Trunc, repr, None, Repr::I32), (Le, repr, Some(repr), Repr::Bool)]);
        } else {
            all.extend([Mod, And, Or, Xor].map(|op| (op, repr, Some(repr), repr)));
            all.extend([Shl, Shr, Rol, Ror].map(|op| (op, repr, Some(Repr::I32), repr)));
        }
    }
    all
}

#[test]
fn gates_give_the_same_bits() {
    let mut rng = Rng::with_seed(1);
    for (op, repr, second, result) in operations() {
        let mut aig = Aig::default();
        let (a, b) = (aig.leaves(repr.width() as usize), aig.leaves(second.map_or(0, Repr::width) as usize));
        let gates = if second.is_some() { aig.binary(op, repr, &a, &b, a.len()) } else { aig.unary(op, repr, &a) };
        let Some(word) = gates else { continue };
        for _ in seeds(if repr.is_float() { 100 } else { 20 }) {
            let x = awkward(&mut rng, repr);
            let close = canonical(
                repr,
                (x ^ rng.u64(..) >> rng.u32(30..64) ^ u64::from(rng.bool()) << (a.len() - 1)) & repr.mask(),
            );
            let y = if second == Some(repr) && rng.u32(..4) == 0 {
                close
            } else {
                awkward(&mut rng, second.unwrap_or(repr))
            };
            let bit = |leaf: Lit| (u128::from(y) << a.len() | u128::from(x)) >> (leaf.node() - 1) & 1 == 1;
            let nodes = aig.evaluate(bit);
            let found = canonical(result, Circuit::read(&word, |bit| bit.value(&nodes)));
            assert_eq!(found, canonical(result, op.apply(repr, x, y)), "{op:?} of {repr:?} {x:#x} and {y:#x}");
        }
    }
}

#[test]
fn intervals_hold_every_result() {
    let mut rng = Rng::with_seed(2);
    for (op, repr, second, result) in operations() {
        for _ in seeds(100) {
            let [a, b] = [repr, second.unwrap_or(repr)].map(|repr| {
                let values: Vec<Bits> = (0..rng.u32(1..4)).map(|_| awkward(&mut rng, repr)).collect();
                let hull = values.iter().fold(Interval::EMPTY, |hull, &bits| hull.join(Interval::of(repr, bits)));
                (hull, values)
            });
            let interval = if second.is_some() { a.0.binary(op, b.0, repr) } else { a.0.unary(op, repr, result) };
            for (x, y) in a.1.iter().flat_map(|&x| b.1.iter().map(move |&y| (x, y))) {
                let found = Interval::of(result, op.apply(repr, x, y));
                assert!(interval.includes(found), "{op:?} of {repr:?} {x:#x} in {:?} and {y:#x} in {:?}", a.0, b.0);
            }
        }
    }
}
