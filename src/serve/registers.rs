//! Values as bits and 16-bit registers.

use crate::value::literal::MILLISECOND;
use crate::value::{Address, Bits, Type, Value};

/// Of the registers of a 32- or 64-bit value.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum WordOrder {
    #[default]
    HighFirst,
    LowFirst,
}

/// How many bits or registers a value takes.
pub fn width(ty: Type) -> usize {
    match Address::size_for(ty) {
        'D' => 2,
        'L' => 4,
        _ => 1,
    }
}

impl WordOrder {
    /// A bit is a word of 0 or 1.
    pub fn encode(self, value: Value) -> impl Iterator<Item = u16> {
        let bits = match value.ty() {
            Type::Real | Type::Lreal => value.bits(),
            Type::Time => {
                (value.as_integer() / i128::from(MILLISECOND)).clamp(i32::MIN.into(), i32::MAX.into()) as Bits
            }
            _ => value.as_integer() as Bits,
        };
        let width = width(value.ty());
        (0..width).map(move |place| (bits >> self.shift(place, width)) as u16)
    }

    /// `None` if the type cannot hold it.
    pub fn decode(self, ty: Type, words: &[u16]) -> Option<Value> {
        let parts = words.iter().enumerate().map(|(place, &word)| Bits::from(word) << self.shift(place, words.len()));
        let bits: Bits = parts.sum();
        match ty {
            Type::Time => Some(Value::time(i64::from(bits as i32) * MILLISECOND)),
            Type::Sint => Value::from_integer(ty, (bits as i16).into()),
            Type::Usint | Type::Byte | Type::Enum(_) => Value::from_integer(ty, bits.into()),
            _ => Some(Value::new(ty, bits)),
        }
    }

    fn shift(self, place: usize, width: usize) -> usize {
        16 * if self == WordOrder::LowFirst { place } else { width - 1 - place }
    }
}
