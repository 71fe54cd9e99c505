//! The instruction sets that loops are compiled for, and the few steps that each does its own way.

use super::{CHUNK, Instruction, Kernel, Tile};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
}

/// The body of a kernel.
pub trait KernelBody {
    /// # Safety
    /// The processor has `S`, and the operands are as this folder's introduction says.
    unsafe fn run<S: Simd>(instruction: &Instruction, tile: Tile);
}

impl Isa {
    pub const PORTABLE: Isa = Isa(Level::Portable);

    /// Slowest first.
    pub fn available() -> impl DoubleEndedIterator<Item = Isa> {
        [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
        ]
        .into_iter()
        .filter_map(|(level, present)| present.then_some(Isa(level)))
    }

    pub fn best() -> Isa {
        Isa::available().next_back().unwrap_or(Isa::PORTABLE)
    }

    pub(super) fn kernel<L: KernelBody>(self) -> Kernel {
        match self.0 {
            Level::Portable => L::run::<Portable>,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => x86::with_avx2::<L>,
        }
    }
}

/// # Safety
/// The methods need a processor with the instruction set.
pub trait Simd {
    /// Whether loops run to the end of a chunk, which lets them be unrolled whole.
    const WHOLE_CHUNKS: bool = true;

    /// Bytes that are all ones or all zeros, to bits.
    unsafe fn pack(bytes: &[u8; CHUNK]) -> u64;

    /// Bits to bytes that are zero or not.
    #[inline(always)]
    unsafe fn unpack(bits: u64) -> [u8; CHUNK] {
        let (mut bytes, mut at) = ([0; CHUNK], 0);
        while at < CHUNK {
            let eight = ((bits >> at & 0xFF) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
            // SAFETY: `at` is a multiple of 8 below the length.
            unsafe { *bytes.as_mut_ptr().add(at).cast::<[u8; 8]>() = eight.to_le_bytes() };
            at += 8;
        }
        bytes
    }

    /// Takes each of `lanes` cells from `a` or, where its bit is set, from `b`.
    #[inline(always)]
    unsafe fn blend<T: Copy>(out: &mut [T; CHUNK], bits: u64, a: &[T; CHUNK], b: &[T; CHUNK], lanes: usize) {
        // SAFETY: the caller vouches for the instruction set.
        let (chosen, mut lane) = (unsafe { Self::unpack(bits) }, 0);
        while lane < lanes {
            let (a, b) = (a[lane], b[lane]);
            out[lane] = if chosen[lane] == 0 { a } else { b };
            lane += 1;
        }
    }

    /// How many of the next `most` lanes a loop does, with `left` to go.
    #[inline(always)]
    fn lanes(left: usize, most: usize) -> usize {
        if Self::WHOLE_CHUNKS || left > most { most } else { left }
    }
}

/// Whatever the compiler's target has: SSE2 or NEON on most machines.
pub struct Portable;

impl Simd for Portable {
    const WHOLE_CHUNKS: bool = false;

    #[inline(always)]
    unsafe fn pack(bytes: &[u8; CHUNK]) -> u64 {
        let (mut bits, mut at) = (0, 0);
        while at < CHUNK {
            // SAFETY: `at` is a multiple of 8 below the length.
            let eight = u64::from_le_bytes(unsafe { *bytes.as_ptr().add(at).cast() });
            bits |= (eight & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56 << at;
            at += 8;
        }
        bits
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{CHUNK, Instruction, KernelBody, Simd, Tile};

    struct Avx2;

    /// With the instructions that came with it, which machine code uses too.
    pub fn has_avx2() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub unsafe fn with_avx2<L: KernelBody>(instruction: &Instruction, tile: Tile) {
        // SAFETY: an `Isa` exists only for features that were detected.
        unsafe { L::run::<Avx2>(instruction, tile) }
    }

    impl Simd for Avx2 {
        #[inline(always)]
        unsafe fn pack(bytes: &[u8; CHUNK]) -> u64 {
            // SAFETY: the caller vouches for AVX2, and any bytes make a vector.
            unsafe {
                let [low, high] = transmute::<[u8; CHUNK], [__m256i; 2]>(*bytes);
                u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
            }
        }

        #[inline(always)]
        unsafe fn unpack(bits: u64) -> [u8; CHUNK] {
            const EACH: i64 = 0x0101_0101_0101_0101;
            // SAFETY: as above.
            unsafe {
                let (all, own_bit) =
                    (_mm256_set1_epi64x(bits as i64), _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64));
                let low = _mm256_shuffle_epi8(all, _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH));
                let high = _mm256_shuffle_epi8(all, _mm256_setr_epi64x(4 * EACH, 5 * EACH, 6 * EACH, 7 * EACH));
                transmute([_mm256_and_si256(low, own_bit), _mm256_and_si256(high, own_bit)])
            }
        }
    }
}
