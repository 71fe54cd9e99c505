//! A checkpoint made small for keeping: a column of one value is that value, and a BOOL is a bit.

use std::sync::Arc;

use crate::engine::DelayState;
use crate::runtime::{Checkpoint, Runtime};
use crate::value::{Bits, Column, Repr};

/// What an entry of a B-tree or an allocation takes, roughly.
const OVERHEAD: usize = 32;

pub struct Packed {
    /// Without its inputs and delays.
    rest: Checkpoint,
    inputs: Box<[PackedColumn]>,
    /// Each delay's history and fill counts.
    delays: Box<[[PackedColumn; 2]]>,
    pub bytes: usize,
}

enum PackedColumn {
    Uniform { repr: Repr, cells: usize, bits: Bits },
    Flags { cells: usize, bits: Box<[u8]> },
    Plain(Column),
}

impl Packed {
    pub fn new(runtime: &Runtime) -> Packed {
        let mut rest = runtime.checkpoint();
        let inputs: Box<[_]> = std::mem::take(&mut rest.drive.inputs).iter().map(|it| PackedColumn::new(it)).collect();
        let pack = |delay: &DelayState| [&delay.history, &delay.filled].map(PackedColumn::new);
        let delays: Box<[_]> = std::mem::take(&mut rest.delays).iter().map(pack).collect();
        let columns: usize = inputs.iter().chain(delays.as_flattened()).map(PackedColumn::bytes).sum();
        let bytes = size_of::<Packed>() + columns + (rest.drive.forces.len() + 2) * OVERHEAD;
        Packed { rest, inputs, delays, bytes }
    }

    pub fn scan(&self) -> u64 {
        self.rest.drive.scan
    }

    pub fn restore(&self, runtime: &mut Runtime) {
        let mut checkpoint = self.rest.clone();
        checkpoint.drive.inputs = self.inputs.iter().map(|input| Arc::new(input.unpack())).collect();
        let unpack =
            |[history, filled]: &[PackedColumn; 2]| DelayState { history: history.unpack(), filled: filled.unpack() };
        checkpoint.delays = self.delays.iter().map(unpack).collect();
        runtime.restore(&checkpoint);
    }
}

impl PackedColumn {
    fn new(column: &Column) -> PackedColumn {
        let (repr, cells, bytes) = (column.repr(), column.cells(), column.bytes());
        if bytes[repr.bytes()..] == bytes[..bytes.len() - repr.bytes()] {
            return PackedColumn::Uniform { repr, cells, bits: column.get(0) };
        }
        if repr != Repr::Bool {
            return PackedColumn::Plain(column.clone());
        }
        // Bit n of every byte holds the nth eighth of the cells, which keeps both loops vectorised.
        let mut bits = vec![0; cells.div_ceil(8)];
        for (place, eighth) in bytes.chunks(bits.len()).enumerate() {
            bits.iter_mut().zip(eighth).for_each(|(byte, flag)| *byte |= flag << place);
        }
        PackedColumn::Flags { cells, bits: bits.into() }
    }

    fn unpack(&self) -> Column {
        match *self {
            PackedColumn::Uniform { repr, cells, bits } => {
                let mut column = Column::zeros(repr, cells);
                match repr.bytes() {
                    1 => column.bytes_mut().fill(bits as u8),
                    _ => (0..cells).for_each(|cell| column.set(cell, bits)),
                }
                column
            }
            PackedColumn::Flags { cells, ref bits } => {
                let mut column = Column::zeros(Repr::Bool, cells);
                for (place, eighth) in column.bytes_mut().chunks_mut(bits.len()).enumerate() {
                    eighth.iter_mut().zip(bits).for_each(|(flag, byte)| *flag = byte >> place & 1);
                }
                column
            }
            PackedColumn::Plain(ref column) => column.clone(),
        }
    }

    fn bytes(&self) -> usize {
        size_of::<PackedColumn>()
            + match self {
                PackedColumn::Uniform { .. } => 0,
                PackedColumn::Flags { bits, .. } => bits.len() + OVERHEAD,
                PackedColumn::Plain(column) => column.bytes().len() + OVERHEAD,
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_column_comes_back_the_same() {
        let mut random = fastrand::Rng::with_seed(1);
        for (repr, cells) in
            [Repr::Bool, Repr::U8, Repr::I16, Repr::F64].into_iter().flat_map(|r| (1..40).map(move |n| (r, n)))
        {
            let varied = Column::collect(repr, (0..cells).map(|_| random.u64(..) & repr.mask()));
            let uniform = Column::collect(repr, vec![varied.get(0); cells]);
            assert_eq!(PackedColumn::new(&varied).unpack(), varied);
            assert_eq!(PackedColumn::new(&uniform).unpack(), uniform);
            assert_eq!(PackedColumn::new(&uniform).bytes(), size_of::<PackedColumn>());
        }
    }
}
