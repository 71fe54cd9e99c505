//! Writes the machine code of an AVX-512 loop.

use iced_x86::Code::{self, *};
use iced_x86::{Instruction as Machine, MemoryOperand, Register};

use super::opcodes::{self, Binary};
use super::{Action, Plan};
use crate::engine::graph::{Graph, Kind};
use crate::engine::kernel::{CHUNK, Operand};
use crate::engine::machine::fuse::frame::{Frame, Result};
use crate::engine::machine::fuse::{Run, lane_size};

struct Writer<'a, 'b> {
    graph: &'a Graph,
    run: &'a Run,
    frame: &'a mut Frame<'b>,
    /// Whether it is writing for the second of two vectors.
    second: bool,
}

pub fn function(graph: &Graph, run: &Run, plan: &Plan, frame: &mut Frame) -> Result {
    let write = |frame: &mut Frame, action, second| Writer { graph, run, frame, second }.action(action);
    plan.before.iter().try_for_each(|&action| write(frame, action, false))?;
    // Two vectors of narrower cells would run past the chunk.
    let twin = if run.width > 8 { plan.twin() } else { None };
    let vectors = if twin.is_some() { 2 } else { 1 };
    frame.repeat(vectors * 512 / run.width, run.width, |frame| {
        plan.body.iter().enumerate().try_for_each(|(nth, &action)| {
            write(frame, action, false)?;
            twin.iter().try_for_each(|twin| write(frame, twin[nth], true))
        })
    })
}

impl Writer<'_, '_> {
    fn by_width(&self, codes: [Code; 4]) -> Code {
        codes[lane_size(self.run.width)]
    }

    /// Where this turn of the loop finds an operand, to or from `register`.
    fn address(&mut self, operand: Operand, register: Register) -> Result<MemoryOperand> {
        let vector = if is_mask(register) { 64 / i64::from(self.run.width) } else { 64 };
        self.frame.address(operand, is_mask(register), if self.second { vector } else { 0 })
    }

    fn action(&mut self, action: Action) -> Result {
        let instruction = match action {
            Action::Load { to, step, input } => {
                let code = if is_mask(to) { self.by_width(opcodes::LOAD_MASK) } else { EVEX_Vmovdqu64_zmm_k1z_zmmm512 };
                Machine::with2(code, to, self.address(self.frame.code[step].inputs[input], to)?)?
            }
            Action::Store { from, step } => {
                let code =
                    if is_mask(from) { self.by_width(opcodes::STORE_MASK) } else { EVEX_Vmovdqu64_zmmm512_k1z_zmm };
                Machine::with2(code, self.address(self.frame.code[step].out, from)?, from)?
            }
            Action::Work { to, step, inputs } => self.work(to, step, inputs)?,
        };
        self.frame.write(instruction)
    }

    /// Where `b` is no register, it is that input of that step.
    fn three(&mut self, code: Code, to: Register, a: Register, b: Register, input: (usize, usize)) -> Result<Machine> {
        match b {
            Register::None => Machine::with3(code, to, a, self.address(self.frame.code[input.0].inputs[input.1], a)?),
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
                Machine::with4(code, to, a, self.address(self.frame.code[input.0].inputs[input.1], a)?, constant)
            }
            _ => Machine::with4(code, to, a, b, constant),
        }
    }

    /// Gives the step's last instruction, having written any before it.
    fn work(&mut self, to: Register, step: usize, [a, b, c]: [Register; 3]) -> Result<Machine> {
        match self.graph[self.run.vars[step]].kind {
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
                self.frame.write(Machine::with2(EVEX_Vmovdqu64_zmm_k1z_zmmm512, to, a)?)?;
                let truth_table = gate.apply(0b1111_0000, 0b1100_1100, 0b1010_1010) as u8;
                self.four(EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8, to, b, c, (step, 2), truth_table.into())
            }
            Kind::Rotate(_, offset) => {
                let words = self.address(self.frame.code[step].inputs[0], to)?;
                self.frame.write(Machine::with2(EVEX_Vmovdqu64_zmm_k1z_zmmm512, to, words)?)?;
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
