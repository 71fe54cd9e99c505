//! Loops in which each cell depends on the same cell of the operands.
//!
//! They count with `while`, because an unoptimised build pays a call for each step of an iterator.

use std::marker::PhantomData;

use super::isa::{KernelBody, Simd};
use super::{BLOCK, CHUNK, Instruction, Isa, Kernel, Tile, by_gate, by_width, conjure, for_each};
use crate::engine::graph::Gate;
use crate::value::{Lane, Op, OpVisitor, Repr};

/// An operation on values that are not BOOL.
pub fn apply(isa: Isa, op: Op, repr: Repr) -> Kernel {
    use Op::*;
    // These go a cell at a time on any processor, so they should stop at the last real cell.
    let one_by_one = matches!(op, Ln | Log | Exp | Sin | Cos | Tan | Asin | Acos | Atan | Pow | Mod)
        || (op == Div && !repr.is_float());
    op.visit(repr, if one_by_one { Isa::PORTABLE } else { isa })
}

pub fn logic(isa: Isa, gate: Gate) -> Kernel {
    by_gate!(gate, GATE => isa.kernel::<Logic<GATE>>())
}

pub fn select(isa: Isa, repr: Repr) -> Kernel {
    by_width!(repr, T => isa.kernel::<Select<T>>())
}

impl OpVisitor for Isa {
    type Output = Kernel;

    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R + Copy + Send + Sync + 'static) -> Kernel {
        self.binary(move |a: A, _: A| f(a))
    }

    fn binary<A: Lane, B: Lane, R: Lane>(self, f: impl Fn(A, B) -> R + Copy + Send + Sync + 'static) -> Kernel {
        map(self, f)
    }
}

fn map<A: Lane, B: Lane, R: Lane, F: Fn(A, B) -> R + Copy>(isa: Isa, _: F) -> Kernel {
    // Constant conditions, so that only the loop that is needed gets compiled.
    if const { matches!(A::REPR, Repr::Bool) } {
        unreachable!("operations on BOOLs are gates")
    } else if const { matches!(R::REPR, Repr::Bool) } {
        for_operation::<Compare<A, B, R, F>>(isa)
    } else {
        for_operation::<Map<A, B, R, F>>(isa)
    }
}

/// Machine code does nearly all of these, and a second copy of each would be a large part of the build.
#[cfg(feature = "jit")]
fn for_operation<K: KernelBody>(_: Isa) -> Kernel {
    K::run::<super::isa::Portable>
}

#[cfg(not(feature = "jit"))]
fn for_operation<K: KernelBody>(isa: Isa) -> Kernel {
    isa.kernel::<K>()
}

struct Map<A, B, R, F>(PhantomData<(A, B, R, F)>);

impl<A: Lane, B: Lane, R: Lane, F: Fn(A, B) -> R + Copy> Map<A, B, R, F> {
    /// The references tell the compiler that the output is apart from the inputs.
    #[inline(always)]
    fn chunk(out: &mut [R; CHUNK], a: &[A; CHUNK], b: &[B; CHUNK], lanes: usize) {
        let (f, mut lane) = (conjure::<F>(), 0);
        while lane < lanes {
            out[lane] = f(a[lane], b[lane]);
            lane += 1;
        }
    }
}

impl<A: Lane, B: Lane, R: Lane, F: Fn(A, B) -> R + Copy> KernelBody for Map<A, B, R, F> {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        for_each!(instruction, tile, CHUNK, |out, [a, b, _], left| {
            // SAFETY: each operand has a whole chunk there.
            unsafe { Self::chunk(&mut *out.cast(), &*a.cast(), &*b.cast(), S::lanes(left, CHUNK)) }
        });
    }
}

struct Compare<A, B, R, F>(PhantomData<(A, B, R, F)>);

impl<A: Lane, B: Lane, R: Lane, F: Fn(A, B) -> R + Copy> KernelBody for Compare<A, B, R, F> {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        for_each!(instruction, tile, CHUNK, |out, [a, b, _], left| {
            // SAFETY: each operand has a whole chunk there.
            let (a, b) = unsafe { (&*a.cast::<[A; CHUNK]>(), &*b.cast::<[B; CHUNK]>()) };
            let (f, lanes, mut bytes, mut lane) = (conjure::<F>(), S::lanes(left, CHUNK), [0; CHUNK], 0);
            while lane < lanes {
                bytes[lane] = if f(a[lane], b[lane]).pack() == 0 { 0 } else { u8::MAX };
                lane += 1;
            }
            // SAFETY: as above, and the caller vouches for `S`.
            unsafe { *out.cast::<u64>() = S::pack(&bytes) }
        });
    }
}

struct Select<T>(PhantomData<T>);

impl<T: Lane> KernelBody for Select<T> {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        for_each!(instruction, tile, CHUNK, |out, [bits, a, b], left| {
            // SAFETY: each operand has a whole chunk there, and the caller vouches for `S`.
            unsafe { S::blend::<T>(&mut *out.cast(), *bits.cast(), &*a.cast(), &*b.cast(), S::lanes(left, CHUNK)) }
        });
    }
}

pub(super) const WORDS: usize = BLOCK / CHUNK;

struct Logic<const GATE: usize>;

impl<const GATE: usize> Logic<GATE> {
    #[inline(always)]
    fn block(out: &mut [u64; WORDS], a: &[u64; WORDS], b: &[u64; WORDS], c: &[u64; WORDS], words: usize) {
        let mut word = 0;
        while word < words {
            out[word] = const { Gate::ALL[GATE] }.apply(a[word], b[word], c[word]);
            word += 1;
        }
    }
}

impl<const GATE: usize> KernelBody for Logic<GATE> {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        for_each!(instruction, tile, BLOCK, |out, [a, b, c], left| {
            let words = S::lanes(left.div_ceil(CHUNK), WORDS);
            // SAFETY: each operand has a whole block there.
            unsafe { Self::block(&mut *out.cast(), &*a.cast(), &*b.cast(), &*c.cast(), words) }
        });
    }
}
