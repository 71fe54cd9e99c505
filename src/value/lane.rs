//! The machine types that hold values.

/// A value's machine representation, zero-extended: a SINT of -1 is `0xFF`.
pub type Bits = u64;

/// How a type is held in memory. Operations are defined on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Repr {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
}

impl Repr {
    pub fn bytes(self) -> usize {
        match self {
            Repr::Bool | Repr::I8 | Repr::U8 => 1,
            Repr::I16 | Repr::U16 => 2,
            Repr::I32 | Repr::U32 | Repr::F32 => 4,
            Repr::I64 | Repr::U64 | Repr::F64 => 8,
        }
    }

    /// The number of bits that carry the value.
    pub fn width(self) -> u32 {
        if self == Repr::Bool { 1 } else { self.bytes() as u32 * 8 }
    }

    pub fn mask(self) -> Bits {
        Bits::MAX >> (64 - self.width())
    }

    /// The unsigned integer of as many bytes.
    pub fn as_integer(self) -> Repr {
        [Repr::U8, Repr::U16, Repr::U32, Repr::U64][self.bytes().ilog2() as usize]
    }

    /// The least and the greatest value of an integer.
    pub fn limits(self) -> [i128; 2] {
        let max = i128::from(self.mask() >> u32::from(self.is_signed()));
        [if self.is_signed() { -max - 1 } else { 0 }, max]
    }

    /// So many bits, read with a sign.
    pub fn sign_extend(self, bits: Bits) -> i64 {
        let spare = Bits::BITS - self.width();
        (bits << spare).cast_signed() >> spare
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Repr::I8 | Repr::I16 | Repr::I32 | Repr::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Repr::F32 | Repr::F64)
    }
}

/// The Rust type behind a [`Repr`].
pub trait Lane: Copy + PartialOrd + Default + Send + Sync + 'static {
    const REPR: Repr;
    fn unpack(bits: Bits) -> Self;
    fn pack(self) -> Bits;
}

macro_rules! lanes {
    ($($lane:ty, $repr:ident, $unpack:expr, $pack:expr;)*) => {$(
        impl Lane for $lane {
            const REPR: Repr = Repr::$repr;
            #[inline(always)]
            fn unpack(bits: Bits) -> Self {
                $unpack(bits)
            }
            #[inline(always)]
            fn pack(self) -> Bits {
                Bits::from($pack(self))
            }
        }
    )*};
}

lanes! {
    bool, Bool, |bits| bits != 0, u8::from;
    i8, I8, |bits| bits as i8, i8::cast_unsigned;
    i16, I16, |bits| bits as i16, i16::cast_unsigned;
    i32, I32, |bits| bits as i32, i32::cast_unsigned;
    i64, I64, u64::cast_signed, i64::cast_unsigned;
    u8, U8, |bits| bits as u8, u8::from;
    u16, U16, |bits| bits as u16, u16::from;
    u32, U32, |bits| bits as u32, u32::from;
    u64, U64, u64::from, u64::from;
    f32, F32, |bits| f32::from_bits(bits as u32), f32::to_bits;
    f64, F64, f64::from_bits, f64::to_bits;
}
