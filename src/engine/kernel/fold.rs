//! Loops that fold each run of cells into one cell of the output. A run may span several tiles,
//! which must then be taken in order.

use std::marker::PhantomData;
use std::ops::Range;

use super::isa::{KernelBody, Simd};
use super::strip::words;
use super::{CHUNK, Instruction, Isa, Kernel, Tile};
use crate::value::{Lane, Reduction, Repr};

pub fn fold(isa: Isa, reduction: Reduction, repr: Repr) -> Kernel {
    macro_rules! by_type {
        ($fold:ident: $($repr:pat => $lane:ty),*) => {
            match repr {
                $($repr => isa.kernel::<Runs<$fold<$lane>>>(),)*
                Repr::Bool => unreachable!("BOOLs are counted"),
            }
        };
        ($fold:ident) => {
            by_type!($fold: I8 => i8, I16 => i16, I32 => i32, I64 => i64, U8 => u8, U16 => u16, U32 => u32, U64 => u64,
                F32 => f32, F64 => f64)
        };
    }
    use Repr::*;
    match reduction {
        Reduction::Count => isa.kernel::<Runs<Count>>(),
        Reduction::First => isa.kernel::<Runs<First>>(),
        Reduction::Sum => {
            by_type!(Sum: I8 | U8 => u8, I16 | U16 => u16, I32 | U32 => u32, I64 | U64 => u64, F32 => f32, F64 => f64)
        }
        Reduction::Least => by_type!(Least),
        Reduction::Greatest => by_type!(Greatest),
        Reduction::All | Reduction::Any => unreachable!("the graph counts instead"),
    }
}

trait Fold {
    type Out: Lane;

    /// Takes in some cells of a tile, of which the first is number `place` in its run.
    ///
    /// # Safety
    /// The source has those cells, and there is at least one.
    unsafe fn fold(so_far: Option<Self::Out>, source: *const u8, cells: Range<usize>, place: usize) -> Self::Out;
}

struct Runs<F>(PhantomData<F>);

impl<F: Fold> KernelBody for Runs<F> {
    #[inline(always)]
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile) {
        let (len, source) = (instruction.count(), instruction.inputs[0].first(tile));
        // On a few cells, dividing would show.
        let (mut run, mut place) = if tile.start == 0 { (0, 0) } else { (tile.start / len, tile.start % len) };
        let mut done = 0;
        while done < tile.len {
            let end = tile.len.min(done + len - place);
            // SAFETY: the output has a cell for each run, and the source has the tile's cells.
            unsafe {
                let out = instruction.out.at.cast::<F::Out>().add(run);
                *out = F::fold((place > 0).then_some(*out), source, done..end, place);
            }
            (run, place, done) = (run + 1, 0, end);
        }
    }
}

/// The BOOLs from `cell` on, `len` of them within one word.
#[inline(always)]
unsafe fn bits(source: *const u8, cell: usize, len: usize) -> u64 {
    // SAFETY: the caller vouches for the cell.
    let word = unsafe { *source.cast::<u64>().add(cell / CHUNK) };
    word >> (cell % CHUNK) & (u64::MAX >> (CHUNK - len))
}

struct Count;

impl Fold for Count {
    type Out = u32;

    #[inline(always)]
    unsafe fn fold(so_far: Option<u32>, source: *const u8, cells: Range<usize>, _: usize) -> u32 {
        let (first, last) = (cells.start / CHUNK, (cells.end - 1) / CHUNK);
        // SAFETY: the caller vouches for the cells.
        let words = unsafe { std::slice::from_raw_parts(source.cast::<u64>().add(first), last + 1 - first) };
        let before = words[0] & !(u64::MAX << (cells.start % CHUNK));
        let after = words[last - first] >> ((cells.end - 1) % CHUNK) >> 1;
        let mut all = 0;
        for word in words {
            all += u64::from(word.count_ones());
        }
        so_far.unwrap_or(0) + all as u32 - before.count_ones() - after.count_ones()
    }
}

struct First;

impl Fold for First {
    type Out = i32;

    #[inline(always)]
    unsafe fn fold(so_far: Option<i32>, source: *const u8, cells: Range<usize>, place: usize) -> i32 {
        let start = cells.start;
        let found = |(cell, len)| {
            // SAFETY: the caller vouches for the cells.
            let bits = unsafe { bits(source, cell, len) };
            (bits != 0).then(|| (place + cell - start) as i32 + bits.trailing_zeros() as i32)
        };
        so_far.filter(|&index| index >= 0).or_else(|| words(cells).find_map(found)).unwrap_or(-1)
    }
}

/// Folds values in order, as [`Reduction::step`] does.
///
/// # Safety
/// As for [`Fold::fold`].
#[inline(always)]
unsafe fn in_order<T: Lane>(so_far: Option<T>, source: *const u8, cells: Range<usize>, step: impl Fn(T, T) -> T) -> T {
    // SAFETY: the caller vouches for the cells.
    let cells = unsafe { std::slice::from_raw_parts(source.cast::<T>().add(cells.start), cells.len()) };
    let mut result = so_far.unwrap_or(cells[0]);
    for &cell in cells {
        result = step(result, cell);
    }
    result
}

/// Taking the first cell in twice changes neither extreme.
struct Extreme<T, const LEAST: bool>(PhantomData<T>);
type Least<T> = Extreme<T, true>;
type Greatest<T> = Extreme<T, false>;

impl<T: Lane, const LEAST: bool> Fold for Extreme<T, LEAST> {
    type Out = T;

    #[inline(always)]
    unsafe fn fold(so_far: Option<T>, source: *const u8, cells: Range<usize>, _: usize) -> T {
        // SAFETY: the caller vouches for the cells.
        unsafe { in_order(so_far, source, cells, |a, b| if (LEAST && b < a) || (!LEAST && b > a) { b } else { a }) }
    }
}

struct Sum<T>(PhantomData<T>);

macro_rules! sums {
    ($($lane:ty, $zero:expr, $add:expr;)*) => {$(
        impl Fold for Sum<$lane> {
            type Out = $lane;

            #[inline(always)]
            unsafe fn fold(so_far: Option<$lane>, source: *const u8, cells: Range<usize>, _: usize) -> $lane {
                // SAFETY: the caller vouches for the cells.
                unsafe { in_order(so_far.or(Some($zero)), source, cells, $add) }
            }
        }
    )*};
}

// Only the negative zero leaves every real as it is.
sums! {
    u8, 0, u8::wrapping_add;
    u16, 0, u16::wrapping_add;
    u32, 0, u32::wrapping_add;
    u64, 0, u64::wrapping_add;
    f32, -0.0, |a, b| a + b;
    f64, -0.0, |a, b| a + b;
}
