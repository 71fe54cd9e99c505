//! Operations on scalars, as plain functions that the interpreter and machine code both call.

use super::{Strip, by_gate, by_width, conjure};
use crate::engine::graph::Gate;
use crate::value::{Bits, Lane, Op, OpVisitor, Repr};

/// # Safety
/// Only [`Meaning::Pick`] and [`Meaning::Put`] ask for any: their operands must describe a live array.
type Function = unsafe extern "C" fn(Bits, Bits, Bits) -> Bits;

/// One operation, from slots to a slot. One with fewer operands repeats its last.
#[derive(Clone, Copy)]
pub struct Step {
    pub function: Function,
    #[cfg(feature = "jit")]
    pub meaning: Meaning,
    pub out: u32,
    pub inputs: [u32; 3],
}

/// What is done with up to three operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Copy,
    Apply(Op, Repr),
    Logic(Gate),
    Select,
    /// An array's address, an index, and the array's length: that cell, or zero past the end. The length
    /// is `Bits::MAX` if the index is known to be within it.
    Pick(Repr),
    /// An array's address, an index at which it has room, and what to write there. It gives nothing of use.
    Put(Repr),
}

impl Step {
    pub fn new(meaning: Meaning, out: u32, inputs: [u32; 3]) -> Step {
        Step {
            function: meaning.function(),
            #[cfg(feature = "jit")]
            meaning,
            out,
            inputs,
        }
    }

    /// Each once.
    #[cfg(feature = "jit")]
    pub fn operands(&self) -> impl Iterator<Item = u32> + use<> {
        let inputs = self.inputs;
        (0..3).filter(move |&nth| !inputs[..nth].contains(&inputs[nth])).map(move |nth| inputs[nth])
    }
}

impl Meaning {
    fn function(self) -> Function {
        match self {
            Meaning::Copy => copy,
            Meaning::Apply(op, repr) => op.visit(repr, AsFunction),
            Meaning::Logic(gate) => by_gate!(gate, GATE => logic::<GATE>),
            Meaning::Select => select,
            Meaning::Pick(repr) => by_width!(repr, T => pick::<T>),
            Meaning::Put(repr) => by_width!(repr, T => put::<T>),
        }
    }
}

struct AsFunction;

impl OpVisitor for AsFunction {
    type Output = Function;

    fn unary<A: Lane, R: Lane>(self, f: impl Fn(A) -> R + Copy + Send + Sync + 'static) -> Function {
        self.binary(move |a: A, _: A| f(a))
    }

    fn binary<A: Lane, B: Lane, R: Lane>(self, f: impl Fn(A, B) -> R + Copy + Send + Sync + 'static) -> Function {
        fn of<A: Lane, B: Lane, R: Lane, F: Fn(A, B) -> R + Copy>(_: F) -> Function {
            apply::<A, B, R, F>
        }
        of(f)
    }
}

extern "C" fn apply<A: Lane, B: Lane, R: Lane, F: Fn(A, B) -> R + Copy>(a: Bits, b: Bits, _: Bits) -> Bits {
    conjure::<F>()(A::unpack(a), B::unpack(b)).pack()
}

extern "C" fn copy(a: Bits, _: Bits, _: Bits) -> Bits {
    a
}

extern "C" fn logic<const GATE: usize>(a: Bits, b: Bits, c: Bits) -> Bits {
    const { Gate::ALL[GATE] }.apply(a, b, c) & 1
}

extern "C" fn select(condition: Bits, if_false: Bits, if_true: Bits) -> Bits {
    if condition == 0 { if_false } else { if_true }
}

unsafe extern "C" fn pick<T: Lane>(address: Bits, index: Bits, cells: Bits) -> Bits {
    let array = Strip { at: std::ptr::with_exposed_provenance_mut(address as usize), repr: T::REPR };
    // SAFETY: the caller vouches for the array, and the index is checked.
    if index < cells { unsafe { array.get(index as usize) } } else { 0 }
}

unsafe extern "C" fn put<T: Lane>(address: Bits, index: Bits, value: Bits) -> Bits {
    let array = Strip { at: std::ptr::with_exposed_provenance_mut(address as usize), repr: T::REPR };
    // SAFETY: the caller vouches for the array and the index.
    unsafe { array.set(index as usize, value) };
    0
}
