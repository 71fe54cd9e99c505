//! Reads and writes of one cell of an array.

use iced_x86::Code::*;

use super::conditions::Flags;
use super::{Selector, load};
use crate::engine::jit::x86::block::Arg::{Any, At, Imm, In, Out, Tied};
use crate::engine::jit::x86::block::Size::{self, Byte, Dword, Qword, Xmm};
use crate::engine::jit::x86::block::{Address, Value};
use crate::value::{Bits, Repr};

impl Selector<'_> {
    pub(super) fn pick(&mut self, repr: Repr, [address, index, cells]: [u32; 3]) -> Value {
        let (base, bytes) = (self.read(address), repr.bytes());
        if let Some(cell) = self.constant(index).filter(|&cell| Some(cell) < self.constant(cells)) {
            if repr == Repr::Bool {
                self.effect(Test_rm8_imm8, &[At(base, None, (cell / 8) as i32), Imm(1 << (cell % 8))]);
                return self.set(Flags::EQUAL.opposite());
            }
            if let Ok(offset) = i32::try_from(cell * bytes as u64) {
                let load = load(Address::of_slot(0), repr);
                return self.quiet(load.code, &[Out(load.size), At(base, None, offset)]);
            }
        }
        // Past the end it reads the first cell, and then drops that.
        let (given, zero) = (self.read(index), self.number(Repr::U64, 0));
        let is_checked = self.constant(cells) != Some(Bits::MAX);
        let cell = if is_checked {
            self.compare(Repr::U32, index, cells);
            self.move_if(Flags::BELOW, Dword, zero, given)
        } else {
            self.extended(given, Repr::U32)
        };
        let (size, found) = (Size::of_bytes(bytes), load(Address::of_slot(0), repr.as_integer()));
        let found = if repr == Repr::Bool {
            let five = self.number(Repr::U32, 5);
            let word = self.quiet(VEX_Shrx_r32_rm32_r32, &[Out(Dword), In(cell, Dword), In(five, Dword)]);
            self.quiet(VEX_Shrx_r32_rm32_r32, &[Out(Dword), At(base, Some((word, 4)), 0), In(cell, Dword)])
        } else {
            self.quiet(found.code, &[Out(found.size), At(base, Some((cell, bytes as u8)), 0)])
        };
        let found = if is_checked { self.move_if(Flags::BELOW, size, zero, found) } else { found };
        match repr {
            Repr::Bool => self.compute(And_rm8_imm8, &[Tied(found, Byte), Imm(1)]),
            Repr::F32 | Repr::F64 => self.quiet(VEX_Vmovq_xmm_rm64, &[Out(Xmm), Any(found, Qword)]),
            _ => found,
        }
    }

    pub(super) fn put(&mut self, repr: Repr, [address, index, value]: [u32; 3]) {
        let (base, value) = (self.read(address), self.read(value));
        let known = self.constant(index).filter(|&cell| cell < 1 << 28).map(|cell| cell as i32);
        let Some(cell) = known else {
            let index = self.read(index);
            let cell = self.extended(index, Repr::U32);
            return match repr {
                Repr::Bool => self.put_bit(base, cell, value),
                _ => self.store(At(base, Some((cell, repr.bytes() as u8)), 0), repr, value),
            };
        };
        if repr != Repr::Bool {
            return self.store(At(base, None, cell * repr.bytes() as i32), repr, value);
        }
        let (byte, bit) = (At(base, None, cell / 8), i64::from(cell % 8));
        let moved = self.compute(Shl_rm8_imm8, &[Tied(value, Byte), Imm(bit)]);
        self.effect(And_rm8_imm8, &[byte, Imm(0xFF ^ 1 << bit)]);
        self.effect(Or_rm8_r8, &[byte, In(moved, Byte)]);
    }

    fn put_bit(&mut self, base: Value, cell: Value, value: Value) {
        let word = At(base, Some((self.compute(Shr_rm32_imm8, &[Tied(cell, Dword), Imm(5)]), 4)), 0);
        let (old, truth) = (self.quiet(Mov_r32_rm32, &[Out(Dword), word]), self.extended(value, Repr::Bool));
        let others = self.compute(Btr_rm32_r32, &[Tied(old, Dword), In(cell, Dword)]);
        let own = self.quiet(VEX_Shlx_r32_rm32_r32, &[Out(Dword), In(truth, Dword), In(cell, Dword)]);
        let new = self.compute(Or_r32_rm32, &[Tied(others, Dword), In(own, Dword)]);
        self.store(word, Repr::U32, new);
    }
}
