//! The language's types, and which widen to which.

use std::fmt;
use std::ops::RangeInclusive;

use super::{EnumType, Repr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Sint,
    Int,
    Dint,
    Lint,
    Usint,
    Uint,
    Udint,
    Ulint,
    Byte,
    Word,
    Dword,
    Lword,
    Real,
    Lreal,
    Time,
    Enum(EnumType),
}

use Type::*;

impl Type {
    /// Narrowest first and integers before reals: the order in which operands widen.
    pub const ELEMENTARY: [Type; 16] =
        [Bool, Sint, Usint, Int, Uint, Dint, Udint, Lint, Ulint, Byte, Word, Dword, Lword, Real, Lreal, Time];

    /// The elementary type of that name, in any letter case.
    pub fn named(name: &str) -> Option<Type> {
        Type::ELEMENTARY.into_iter().find(|ty| ty.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Bool => "BOOL",
            Sint => "SINT",
            Int => "INT",
            Dint => "DINT",
            Lint => "LINT",
            Usint => "USINT",
            Uint => "UINT",
            Udint => "UDINT",
            Ulint => "ULINT",
            Byte => "BYTE",
            Word => "WORD",
            Dword => "DWORD",
            Lword => "LWORD",
            Real => "REAL",
            Lreal => "LREAL",
            Time => "TIME",
            Enum(declared) => declared.name(),
        }
    }

    pub fn repr(self) -> Repr {
        match self {
            Bool => Repr::Bool,
            Sint => Repr::I8,
            Int => Repr::I16,
            Dint => Repr::I32,
            Lint | Time => Repr::I64,
            Usint | Byte => Repr::U8,
            Uint | Word => Repr::U16,
            Udint | Dword => Repr::U32,
            Ulint | Lword => Repr::U64,
            Real => Repr::F32,
            Lreal => Repr::F64,
            Enum(declared) if declared.values().len() <= 256 => Repr::U8,
            Enum(_) => Repr::U32,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Sint | Int | Dint | Lint | Usint | Uint | Udint | Ulint)
    }

    pub fn is_bit_string(self) -> bool {
        matches!(self, Byte | Word | Dword | Lword)
    }

    pub fn is_real(self) -> bool {
        matches!(self, Real | Lreal)
    }

    pub fn is_number(self) -> bool {
        self.is_integer() || self.is_real()
    }

    /// The whole numbers that the type holds: nanoseconds for TIME, places for an enum, and for a
    /// real those that it holds without a gap.
    pub fn range(self) -> RangeInclusive<i128> {
        let repr = self.repr();
        match self {
            Real => -(1 << 24)..=1 << 24,
            Lreal => -(1 << 53)..=1 << 53,
            Enum(declared) => 0..=declared.values().len() as i128 - 1,
            _ => repr.limits()[0]..=repr.limits()[1],
        }
    }

    /// Whether a value becomes a `wider` by itself, because nothing can be lost.
    pub fn widens_to(self, wider: Type) -> bool {
        let related = (self.is_integer() && wider.is_number())
            || (self.is_real() && wider.is_real())
            || (self.is_bit_string() && wider.is_bit_string());
        let holds = || wider.range().contains(self.range().start()) && wider.range().contains(self.range().end());
        self == wider || (related && holds())
    }

    /// The narrowest type to which both widen.
    pub fn join(self, other: Type) -> Option<Type> {
        if self == other {
            return Some(self);
        }
        Type::ELEMENTARY.into_iter().find(|&ty| self.widens_to(ty) && other.widens_to(ty))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
