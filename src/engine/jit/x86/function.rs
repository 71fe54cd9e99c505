//! One function: its constants, its stack frame, and its encoding.

use iced_x86::Code::{self, *};
use iced_x86::Register::{self, R12, R13, R14, R15, RAX, RBP, RBX, RIP, RSP};
use iced_x86::{Encoder, IcedError, Instruction, MemoryOperand};
use rustc_hash::FxHashMap;

use super::block::{Address, Arg, Label, Line, Operation};
use super::registers::Allocation;

/// Where a block's own part of the frame starts. Below it are the room that a call needs on Windows, and these two.
pub const FRAME_START: i32 = 64;
const SAVED_STACK: i32 = 32;
pub const SAVED_SLOTS: i32 = 40;

/// The caller's. In a loop each is the base of the arrays within [`REACH`] of it.
const SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];
const REACH: usize = (1 << 31) - 4096;
const PAGE: usize = 4096;
const CACHE_LINE: usize = 64;

#[derive(Default)]
pub struct Function {
    lines: Vec<Line>,
    /// Constants, which lie just before the code.
    pool: Vec<u8>,
    pooled: FxHashMap<Vec<u8>, i32>,
    bases: Vec<usize>,
    labels: u32,
    /// Zero if it needs none.
    frame: i32,
    /// A bit for each integer register that was allocated.
    used: u16,
    /// Whether it writes the upper halves of vector registers, which slow down the caller's code until cleared.
    pub is_wide: bool,
}

impl Function {
    /// The bytes are a power of two.
    pub fn constant(&mut self, bytes: &[u8]) -> Address {
        let offset = self.pooled.get(bytes).copied().unwrap_or_else(|| {
            let offset = self.pool.len().next_multiple_of(bytes.len());
            self.pool.resize(offset, 0);
            self.pool.extend_from_slice(bytes);
            self.pooled.insert(bytes.into(), offset as i32);
            offset as i32
        });
        Address::new(RIP, offset)
    }

    /// For a function whose blocks allocate no integer registers.
    pub fn address(&mut self, at: *mut u8) -> Address {
        let at = at.expose_provenance();
        let nth = self.bases.iter().position(|base| base.abs_diff(at) < REACH).unwrap_or_else(|| {
            self.bases.push(at);
            self.bases.len() - 1
        });
        // With too many bases, encoding fails.
        Address::new(SAVED[nth % SAVED.len()], at.wrapping_sub(self.bases[nth]) as i32)
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn append(&mut self, allocation: Allocation) {
        self.lines.extend(allocation.lines);
        self.frame = self.frame.max(allocation.frame);
        self.used |= allocation.used[0];
    }

    /// Adds it to a program, and gives where its code starts.
    pub fn encode(self, program: &mut Vec<u8>) -> Option<usize> {
        if self.bases.len() > SAVED.len() {
            return None;
        }
        let (before, after) = self.prologue_and_epilogue();
        let lines = before.iter().chain(&self.lines).chain(&after);
        let start = self.pool.len().next_multiple_of(CACHE_LINE);
        let mut bytes = self.pool;
        bytes.resize(start, 0);
        let encoded = encode(lines, bytes, self.labels);
        debug_assert!(encoded.is_ok(), "{encoded:?}");
        program.resize(program.len().next_multiple_of(CACHE_LINE), 0);
        let entry = program.len() + start;
        program.extend(encoded.ok()?);
        Some(entry)
    }

    fn prologue_and_epilogue(&self) -> (Vec<Line>, Vec<Line>) {
        use Arg::{Fixed, Imm, Mem};
        let line = |code: Code, args: &[Arg]| Line::Do(Operation::new(code, args), None);
        let (mut before, mut after) = (Vec::new(), vec![line(Retnq, &[])]);
        if self.is_wide {
            after.push(line(VEX_Vzeroupper, &[]));
        }
        for (nth, register) in SAVED.into_iter().enumerate() {
            if nth < self.bases.len() || self.used >> (register as u32 - RAX as u32) & 1 == 1 {
                before.push(line(Push_r64, &[Fixed(register)]));
                after.push(line(Pop_r64, &[Fixed(register)]));
            }
            before.extend(self.bases.get(nth).map(|&base| line(Mov_r64_imm64, &[Fixed(register), Imm(base as i64)])));
        }
        if self.frame > FRAME_START {
            // A stack grows only when its pages are touched in order.
            let probe = |depth: i32| line(Test_rm64_r64, &[Mem(Address::new(RSP, -depth)), Fixed(RAX)]);
            before.extend((0..self.frame + FRAME_START).step_by(PAGE).skip(1).map(probe));
            let saved = Mem(Address::new(RSP, SAVED_STACK));
            before.extend([
                line(Mov_r64_rm64, &[Fixed(RAX), Fixed(RSP)]),
                line(Sub_rm64_imm32, &[Fixed(RSP), Imm(self.frame.into())]),
                line(And_rm64_imm8, &[Fixed(RSP), Imm(-32)]),
                line(Mov_rm64_r64, &[saved, Fixed(RAX)]),
            ]);
            after.push(line(Mov_r64_rm64, &[Fixed(RSP), saved]));
        }
        after.reverse();
        (before, after)
    }
}

/// After the `bytes` that are there already. Every jump is one of 32 bits.
fn encode<'a>(lines: impl Iterator<Item = &'a Line>, bytes: Vec<u8>, labels: u32) -> Result<Vec<u8>, IcedError> {
    let (mut encoder, mut end) = (Encoder::new(64), bytes.len());
    encoder.set_buffer(bytes);
    let (mut places, mut jumps) = (vec![0; labels as usize], Vec::new());
    for &line in lines {
        match line {
            Line::Do(operation, _) => end += encoder.encode(&instruction(operation)?, end as u64)?,
            Line::Jump(code, Label(label)) => {
                end += encoder.encode(&Instruction::with_branch(code, 0)?, end as u64)?;
                jumps.push((end, label as usize));
            }
            Line::Label(Label(label)) => places[label as usize] = end,
            Line::SpillAll | Line::Hoist => unreachable!("allocation deals with them"),
        }
    }
    let mut bytes = encoder.take_buffer();
    for (end, label) in jumps {
        bytes[end - 4..end].copy_from_slice(&(places[label].wrapping_sub(end) as u32).to_le_bytes());
    }
    Ok(bytes)
}

fn instruction(Operation { code, args, .. }: Operation) -> Result<Instruction, IcedError> {
    use Arg::{Fixed, Imm, Mem, None};
    let memory = |Address { base, index, scale, offset }| {
        MemoryOperand::with_base_index_scale_displ_size(base, index, scale.into(), offset.into(), 1)
    };
    match args {
        [None, ..] => Ok(Instruction::with(code)),
        [Fixed(a), None, ..] => Instruction::with1(code, a),
        [Mem(a), None, ..] => Instruction::with1(code, memory(a)),
        [Fixed(a), Fixed(b), None, _] => Instruction::with2(code, a, b),
        [Fixed(a), Mem(b), None, _] => Instruction::with2(code, a, memory(b)),
        [Fixed(a), Imm(b), None, _] => Instruction::with2(code, a, b),
        [Mem(a), Fixed(b), None, _] => Instruction::with2(code, memory(a), b),
        [Mem(a), Imm(b), None, _] => Instruction::with2(code, memory(a), b as i32),
        [Fixed(a), Fixed(b), Fixed(c), None] => Instruction::with3(code, a, b, c),
        [Fixed(a), Fixed(b), Mem(c), None] => Instruction::with3(code, a, b, memory(c)),
        [Fixed(a), Mem(b), Fixed(c), None] => Instruction::with3(code, a, memory(b), c),
        [Fixed(a), Fixed(b), Imm(c), None] => Instruction::with3(code, a, b, c as i32),
        [Fixed(a), Mem(b), Imm(c), None] => Instruction::with3(code, a, memory(b), c as i32),
        [Fixed(a), Fixed(b), Fixed(c), Fixed(d)] => Instruction::with4(code, a, b, c, d),
        [Fixed(a), Fixed(b), Mem(c), Fixed(d)] => Instruction::with4(code, a, b, memory(c), d),
        [Fixed(a), Fixed(b), Fixed(c), Imm(d)] => Instruction::with4(code, a, b, c, d as i32),
        [Fixed(a), Fixed(b), Mem(c), Imm(d)] => Instruction::with4(code, a, b, memory(c), d as i32),
        _ => unreachable!("{code:?} has no such operands"),
    }
}
