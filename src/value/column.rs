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

    #[inline]
    pub fn get(&self, index: usize) -> Bits {
        fn cell<const N: usize>(bytes: &[u8], index: usize) -> [u8; N] {
            bytes.as_chunks().0[index]
        }
        match self.repr.bytes() {
            1 => self.bytes[index].into(),
            2 => u16::from_le_bytes(cell(&self.bytes, index)).into(),
            4 => u32::from_le_bytes(cell(&self.bytes, index)).into(),
            _ => u64::from_le_bytes(cell(&self.bytes, index)),
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, bits: Bits) {
        match self.repr.bytes() {
            1 => self.bytes[index] = bits as u8,
            2 => self.bytes.as_chunks_mut().0[index] = (bits as u16).to_le_bytes(),
            4 => self.bytes.as_chunks_mut().0[index] = (bits as u32).to_le_bytes(),
            _ => self.bytes.as_chunks_mut().0[index] = bits.to_le_bytes(),
        }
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
