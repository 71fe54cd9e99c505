//! A run of values of one representation, each in its own width.

use super::{Bits, Repr};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    repr: Repr,
    bytes: Vec<u8>,
}

impl Column {
    pub fn zeros(repr: Repr, len: usize) -> Column {
        Column { repr, bytes: vec![0; len * repr.bytes()] }
    }

    pub fn collect(repr: Repr, values: impl IntoIterator<Item = Bits>) -> Column {
        let mut bytes = Vec::new();
        for bits in values {
            bytes.extend_from_slice(&bits.to_le_bytes()[..repr.bytes()]);
        }
        Column { repr, bytes }
    }

    pub fn repr(&self) -> Repr {
        self.repr
    }

    pub fn cells(&self) -> usize {
        self.bytes.len() / self.repr.bytes()
    }

    pub fn get(&self, index: usize) -> Bits {
        let width = self.repr.bytes();
        let bytes = &self.bytes[index * width..][..width];
        bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | Bits::from(byte))
    }

    pub fn set(&mut self, index: usize, bits: Bits) {
        let width = self.repr.bytes();
        self.bytes[index * width..][..width].copy_from_slice(&bits.to_le_bytes()[..width]);
    }

    pub fn iter(&self) -> impl Iterator<Item = Bits> + '_ {
        (0..self.cells()).map(|index| self.get(index))
    }

    /// The values, little-endian.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}
