//! What every fused loop has: its arguments, its addresses, and the way round.

use iced_x86::Code::{self, *};
use iced_x86::Register::{self, R8, R9, R10, R11, RAX, RCX, RDI, RDX, RSI};
use iced_x86::{Encoder, IcedError, Instruction as Machine, MemoryOperand};

use crate::engine::kernel::{Instruction, Operand};

/// Takes the cells to do, and then the byte offsets at which to start: in stored values, in stored
/// masks, in tile buffers of values, and in those of masks.
pub type Function = unsafe extern "sysv64" fn(usize, usize, usize, usize, usize);
const CELLS_LEFT: Register = RDI;
const OFFSETS: [[Register; 2]; 2] = [[RSI, RDX], [RCX, R8]];
/// Each reaches the operands within 2 GiB of it. Any others go by way of `RAX`.
const BASES: [Register; 3] = [R9, R10, R11];
/// More bytes of an operand than one turn of any loop takes.
const LONGEST_TURN: i64 = 256;

pub type Result<T = ()> = std::result::Result<T, IcedError>;

pub struct Frame<'a> {
    /// The kernels' instructions, by step, for their operands.
    pub code: &'a [Instruction],
    encoder: Encoder,
    bytes: Vec<u8>,
    /// The addresses in the first of [`BASES`].
    bases: Vec<usize>,
}

pub struct Jump {
    end: usize,
}

impl<'a> Frame<'a> {
    pub fn new(code: &'a [Instruction]) -> Result<Frame<'a>> {
        let mut frame = Frame { code, encoder: Encoder::new(64), bytes: Vec::new(), bases: Vec::new() };
        let operands = code.iter().flat_map(|step| step.inputs.iter().chain([&step.out]));
        operands.filter(|operand| !operand.at.is_null()).try_for_each(|&operand| frame.reach(operand))?;
        Ok(frame)
    }

    /// Gives an operand a base register, if it needs one and there is one left. Not inside the loop.
    pub fn reach(&mut self, operand: Operand) -> Result {
        if let Some(&base) = BASES.get(self.bases.len()).filter(|_| self.near(operand).is_none()) {
            self.write(Machine::with2(Mov_r64_imm64, base, operand.at.expose_provenance() as u64)?)?;
            self.bases.push(operand.at.addr());
        }
        Ok(())
    }

    pub fn write(&mut self, instruction: Machine) -> Result {
        self.encoder.encode(&instruction, self.bytes.len() as u64)?;
        self.bytes.extend(self.encoder.take_buffer());
        Ok(())
    }

    /// Writes a jump of 32 bits to wherever it is later landed.
    pub fn jump(&mut self, code: Code) -> Result<Jump> {
        self.write(Machine::with_branch(code, 0)?)?;
        Ok(Jump { end: self.bytes.len() })
    }

    pub fn land(&mut self, jump: Jump) {
        let distance = (self.bytes.len() - jump.end) as u32;
        self.bytes[jump.end - 4..jump.end].copy_from_slice(&distance.to_le_bytes());
    }

    /// Where this turn of the loop finds an operand, and so many bytes `further` unless it repeats.
    /// It holds until the next address is asked for.
    pub fn address(&mut self, operand: Operand, is_mask: bool, further: i64) -> Result<MemoryOperand> {
        let (base, displacement) = self.near(operand).unwrap_or((RAX, 0));
        if base == RAX {
            self.write(Machine::with2(Mov_r64_imm64, RAX, operand.at.expose_provenance() as u64)?)?;
        }
        let (offset, further) = match operand.step {
            0 => (Register::None, 0),
            _ => (OFFSETS[usize::from(operand.lead == 0)][usize::from(is_mask)], further),
        };
        Ok(MemoryOperand::with_base_index_scale_displ_size(base, offset, 1, displacement + further, 1))
    }

    /// Writes the loop round a `body` that does so many cells of `width` bits.
    pub fn repeat(&mut self, cells: u32, width: u32, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let top = self.bytes.len() as u64;
        body(self)?;
        for [values, masks] in OFFSETS {
            self.write(Machine::with2(Add_rm64_imm32, values, cells * width / 8)?)?;
            self.write(Machine::with2(Add_rm64_imm8, masks, cells / 8)?)?;
        }
        self.write(Machine::with2(Sub_rm64_imm32, CELLS_LEFT, cells)?)?;
        self.write(Machine::with_branch(Jg_rel32_64, top)?)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.write(Machine::with(VEX_Vzeroupper))?;
        self.write(Machine::with(Retnq))?;
        Ok(self.bytes)
    }

    /// A base register and a displacement that give an operand's address.
    fn near(&self, operand: Operand) -> Option<(Register, i64)> {
        let mut distances = BASES
            .into_iter()
            .zip(&self.bases)
            .map(|(register, &base)| (register, operand.at.expose_provenance() as i64 - base as i64));
        distances.find(|(_, distance)| distance.abs() < i64::from(i32::MAX) - LONGEST_TURN)
    }
}
