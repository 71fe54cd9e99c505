//! Writes the machine code of a fused loop.

use iced_x86::Code::{self, *};
use iced_x86::Register::{self, R8, R9, R10, R11, RAX, RCX, RDI, RDX, RSI};
use iced_x86::{Encoder, IcedError, Instruction as Machine, MemoryOperand};

use super::opcodes::{self, Binary};
use super::registers::{Action, Plan};
use crate::engine::graph::{Graph, Kind};
use crate::engine::kernel::{CHUNK, Instruction, Operand};

/// Takes the cells to do, and then the byte offsets at which to start: in stored values, in stored
/// masks, in tile buffers of values, and in those of masks.
pub type Function = unsafe extern "sysv64" fn(usize, usize, usize, usize, usize);
const CELLS_LEFT: Register = RDI;
const OFFSETS: [[Register; 2]; 2] = [[RSI, RDX], [RCX, R8]];
/// Each reaches the operands within 2 GiB of it. Any others go by way of `RAX`.
const BASES: [Register; 3] = [R9, R10, R11];

type Result<T = ()> = std::result::Result<T, IcedError>;

struct Writer<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    /// The kernels' instructions, by step, for their operands.
    code: &'a [Instruction],
    encoder: Encoder,
    len: u64,
    /// Whether it is writing for the second of two vectors.
    second: bool,
    /// The addresses in the first of [`BASES`].
    bases: Vec<usize>,
}

pub fn function(graph: &Graph, plan: &Plan, code: &[Instruction]) -> Result<Vec<u8>> {
    let mut writer = Writer { graph, plan, code, encoder: Encoder::new(64), len: 0, second: false, bases: Vec::new() };
    for operand in code[..plan.vars.len()].iter().flat_map(|step| step.inputs.iter().chain([&step.out])) {
        if let Some(&base) =
            BASES.get(writer.bases.len()).filter(|_| !operand.at.is_null() && writer.near(*operand).is_none())
        {
            writer.write(Machine::with2(Mov_r64_imm64, base, operand.at.expose_provenance() as u64)?)?;
            writer.bases.push(operand.at.addr());
        }
    }
    plan.before.iter().try_for_each(|&action| writer.action(action))?;
    let (top, lanes) = (writer.len, 512 / plan.width as i32);
    let twin = plan.twin();
    for (nth, &action) in plan.body.iter().enumerate() {
        for (second, action) in [(false, action)].into_iter().chain(twin.iter().map(|twin| (true, twin[nth]))) {
            writer.second = second;
            writer.action(action)?;
        }
    }
    let vectors = if twin.is_some() { 2 } else { 1 };
    for [values, masks] in OFFSETS {
        writer.write(Machine::with2(Add_rm64_imm32, values, vectors * 64)?)?;
        writer.write(Machine::with2(Add_rm64_imm8, masks, vectors * lanes / 8)?)?;
    }
    writer.write(Machine::with2(Sub_rm64_imm32, CELLS_LEFT, vectors * lanes)?)?;
    writer.write(Machine::with_branch(Jg_rel32_64, top)?)?;
    writer.write(Machine::with(VEX_Vzeroupper))?;
    writer.write(Machine::with(Retnq))?;
    Ok(writer.encoder.take_buffer())
}

impl Writer<'_> {
    fn write(&mut self, instruction: Machine) -> Result {
        self.len += self.encoder.encode(&instruction, self.len)? as u64;
        Ok(())
    }

    fn by_width(&self, codes: [Code; 4]) -> Code {
        codes[(self.plan.width / 8).ilog2() as usize]
    }

    /// A base register and a displacement that give an operand's address, with room for one more vector.
    fn near(&self, operand: Operand) -> Option<(Register, i64)> {
        let mut distances = BASES
            .into_iter()
            .zip(&self.bases)
            .map(|(register, &base)| (register, operand.at.expose_provenance() as i64 - base as i64));
        distances.find(|(_, distance)| distance.abs() < i64::from(i32::MAX) - 64)
    }

    /// Where this turn of the loop finds an operand, to or from `register`.
    fn address(&mut self, operand: Operand, register: Register) -> Result<MemoryOperand> {
        let (base, displacement) = self.near(operand).unwrap_or((RAX, 0));
        if base == RAX {
            self.write(Machine::with2(Mov_r64_imm64, RAX, operand.at.expose_provenance() as u64)?)?;
        }
        let offset = OFFSETS[usize::from(operand.lead == 0)][usize::from(is_mask(register))];
        let offset = if operand.step == 0 { Register::None } else { offset };
        let vector = if is_mask(register) { 64 / i64::from(self.plan.width) } else { 64 };
        let displacement = displacement + if self.second && operand.step != 0 { vector } else { 0 };
        Ok(MemoryOperand::with_base_index_scale_displ_size(base, offset, 1, displacement, 1))
    }

    fn action(&mut self, action: Action) -> Result {
        let instruction = match action {
            Action::Load { to, step, input } => {
                let code = if is_mask(to) { self.by_width(opcodes::LOAD_MASK) } else { EVEX_Vmovdqu64_zmm_k1z_zmmm512 };
                Machine::with2(code, to, self.address(self.code[step].inputs[input], to)?)?
            }
            Action::Store { from, step } => {
                let code =
                    if is_mask(from) { self.by_width(opcodes::STORE_MASK) } else { EVEX_Vmovdqu64_zmmm512_k1z_zmm };
                Machine::with2(code, self.address(self.code[step].out, from)?, from)?
            }
            Action::Work { to, step, inputs } => self.work(to, step, inputs)?,
        };
        self.write(instruction)
    }

    /// Where `b` is no register, it is that input of that step.
    fn three(&mut self, code: Code, to: Register, a: Register, b: Register, input: (usize, usize)) -> Result<Machine> {
        match b {
            Register::None => Machine::with3(code, to, a, self.address(self.code[input.0].inputs[input.1], a)?),
            _ => Machine::with3(code, to, a, b),
        }
    }

    /// As [`Writer::three`], with a constant last.
    fn four(
        &mut self,
        code: Code,
        to: Register,
        a: Register,
        b: Register,
        input: (usize, usize),
        constant: u32,
    ) -> Result<Machine> {
        match b {
            Register::None => {
                Machine::with4(code, to, a, self.address(self.code[input.0].inputs[input.1], a)?, constant)
            }
            _ => Machine::with4(code, to, a, b, constant),
        }
    }

    /// Gives the step's last instruction, having written any before it.
    fn work(&mut self, to: Register, step: usize, [a, b, c]: [Register; 3]) -> Result<Machine> {
        match self.graph[self.plan.vars[step]].kind {
            Kind::Copy(_) => Machine::with2(EVEX_Vmovdqu64_zmm_k1z_zmmm512, to, a),
            Kind::Apply(op, repr, _) => match opcodes::binary(op, repr).expect("only those are fused") {
                Binary::Plain(code) => self.three(code, to, a, b, (step, 1)),
                Binary::Swapped(code) => Machine::with3(code, to, b, a),
                Binary::Compare(code, predicate) => self.four(code, to, a, b, (step, 1), predicate),
            },
            Kind::Select(_) => {
                let mut blend = self.three(self.by_width(opcodes::BLEND), to, b, c, (step, 2))?;
                blend.set_op_mask(a);
                Ok(blend)
            }
            Kind::Logic(gate, _) => {
                self.write(Machine::with2(EVEX_Vmovdqu64_zmm_k1z_zmmm512, to, a)?)?;
                let truth_table = gate.apply(0b1111_0000, 0b1100_1100, 0b1010_1010) as u8;
                self.four(EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8, to, b, c, (step, 2), truth_table.into())
            }
            Kind::Rotate(_, offset) => {
                let words = self.address(self.code[step].inputs[0], to)?;
                self.write(Machine::with2(EVEX_Vmovdqu64_zmm_k1z_zmmm512, to, words)?)?;
                let next_words = MemoryOperand { displacement: words.displacement + 8, ..words };
                let shift = offset.rem_euclid(CHUNK as i64) as u32;
                Machine::with4(EVEX_Vpshrdq_zmm_k1z_zmm_zmmm512b64_imm8, to, to, next_words, shift)
            }
            kind => unreachable!("{kind:?} is never fused"),
        }
    }
}

fn is_mask(register: Register) -> bool {
    (Register::K0..=Register::K7).contains(&register)
}
