//! Writes the machine code of an AVX2 loop.

use iced_x86::Code::*;
use iced_x86::Register::{BL, BX, EBX, RBX};
use iced_x86::{Instruction as Machine, MemoryOperand, Register};

use super::frame::{Frame, Result};
use super::lines::Line;
use super::opcodes::{self, lane_size};
use super::patterns::{self, Pattern};
use super::plan::Plan;
use super::registers::Action;
use crate::engine::kernel::Operand;

pub fn function(plan: &Plan, width: u32, frame: &mut Frame) -> Result {
    let write = |frame: &mut Frame, actions: &[Action]| {
        actions.iter().try_for_each(|&action| {
            let instruction = instruction(&plan.lines, width, action, frame)?;
            frame.write(instruction)
        })
    };
    frame.reach(repeated(&patterns::ONES))?;
    // BOOLs go through it on their way to memory.
    frame.write(Machine::with1(Push_r64, RBX)?)?;
    write(frame, &plan.allocation.before)?;
    frame.repeat(plan.turn, width, |frame| {
        let mut bodies = plan.allocation.body.split(|action| plan.lines[action.line] == Line::Shortcut);
        let mut next_body = |frame: &mut Frame| write(frame, bodies.next().unwrap_or_default());
        let Some(unusual) = plan.unusual else { return next_body(frame) };
        let compare = [Cmp_rm8_imm8, Cmp_rm16_imm8, Cmp_rm32_imm8, Cmp_rm64_imm8][lane_size(plan.turn)];
        let cells = frame.address(unusual, true, 0)?;
        frame.write(Machine::with2(compare, cells, 0)?)?;
        let to_shortcut = frame.jump(Je_rel32_64)?;
        next_body(frame)?;
        let to_end = frame.jump(Jmp_rel32_64)?;
        frame.land(to_shortcut);
        next_body(frame)?;
        frame.land(to_end);
        Ok(())
    })?;
    frame.write(Machine::with1(Pop_r64, RBX)?)
}

/// Gives the action's last instruction, having written any before it.
fn instruction(lines: &[Line], width: u32, action: Action, frame: &mut Frame) -> Result<Machine> {
    let (line, to, [a, b, c]) = (lines[action.line], action.to, action.inputs);
    match line {
        Line::Read { .. } | Line::Pattern(_) => Machine::with2(VEX_Vmovdqu_ymm_ymmm256, to, address(line, frame)?),
        Line::ReadBits { .. } => Machine::with2(opcodes::BROADCAST[lane_size(width)], to, address(line, frame)?),
        Line::Store { .. } => Machine::with2(VEX_Vmovdqu_ymmm256_ymm, address(line, frame)?, a),
        Line::StoreBits { .. } => {
            let (gather, store, bits) = match width {
                8 => (VEX_Vpmovmskb_r32_ymm, Mov_rm32_r32, EBX),
                16 => (VEX_Vpmovmskb_r32_ymm, Mov_rm16_r16, BX),
                _ => (VEX_Vmovmskps_r32_ymm, Mov_rm8_r8, BL),
            };
            frame.write(Machine::with2(gather, EBX, a)?)?;
            Machine::with2(store, address(line, frame)?, bits)
        }
        Line::Work { code, inputs: [_, None, _], constant: None } => Machine::with2(code, to, a),
        Line::Work { code, inputs: [_, None, _], constant: Some(constant) } => Machine::with3(code, to, a, constant),
        Line::Work { code, inputs: [_, Some(second), third], constant } if b == Register::None => {
            let b = address(lines[second], frame)?;
            match (third, constant) {
                (Some(_), _) => Machine::with4(code, to, a, b, c),
                (_, Some(constant)) => Machine::with4(code, to, a, b, constant),
                _ => Machine::with3(code, to, a, b),
            }
        }
        Line::Work { code, inputs: [.., Some(_)], .. } => Machine::with4(code, to, a, b, c),
        Line::Work { code, constant: Some(constant), .. } => Machine::with4(code, to, a, b, constant),
        Line::Work { code, .. } => Machine::with3(code, to, a, b),
        Line::Shortcut => unreachable!("the bodies are split there"),
    }
}

fn address(line: Line, frame: &mut Frame) -> Result<MemoryOperand> {
    let (operand, further) = match line {
        Line::Read { step, input, further, .. } | Line::ReadBits { step, input, further } => {
            (frame.code[step].inputs[input], further)
        }
        Line::Store { step, further, .. } | Line::StoreBits { step, further, .. } => (frame.code[step].out, further),
        Line::Pattern(pattern) => (repeated(pattern), 0),
        Line::Work { .. } | Line::Shortcut => unreachable!("it is not in memory"),
    };
    frame.address(operand, matches!(line, Line::ReadBits { .. } | Line::StoreBits { .. }), further.into())
}

fn repeated(pattern: &'static Pattern) -> Operand {
    Operand { at: std::ptr::from_ref(pattern).cast_mut().cast(), step: 0, lead: 0 }
}
