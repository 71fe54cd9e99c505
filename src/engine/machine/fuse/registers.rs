//! Gives the lines of an AVX2 loop their registers.
//!
//! What is in memory is loaded when it is first needed, and dropped if a result needs its register.
//! Registers that the loop never needs then hold what is the same in every turn.

use std::cmp::Reverse;

use iced_x86::Register;

use super::lines::{Line, Value};

const REGISTERS: usize = 16;

pub struct Allocation {
    pub before: Vec<Action>,
    pub body: Vec<Action>,
}

/// Carries out a line. A second input without a register is taken straight from memory.
#[derive(Clone, Copy)]
pub struct Action {
    pub line: Value,
    pub to: Register,
    pub inputs: [Register; 3],
}

struct Allocator<'a> {
    lines: &'a [Line],
    /// By value, the lines that have yet to read it, last first.
    readers: Vec<Vec<Value>>,
    held: [Option<Value>; REGISTERS],
    /// The first so many registers keep their values throughout.
    hoisted: usize,
    /// One more than the last register that was taken.
    used: usize,
    actions: Vec<Action>,
}

/// `None` if the registers run out.
pub fn allocate(lines: &[Line]) -> Option<Allocation> {
    let mut readers = vec![Vec::new(); lines.len()];
    for (reader, line) in lines.iter().enumerate().rev() {
        line.inputs().into_iter().flatten().for_each(|value| readers[value].push(reader));
    }
    let mut repeated: Vec<Value> = (0..lines.len()).filter(|&value| lines[value].repeats()).collect();
    repeated.sort_by_key(|&value| Reverse(readers[value].len()));
    let attempt = |hoisted: &[Value]| {
        let (readers, held, actions) = (readers.clone(), [None; REGISTERS], Vec::new());
        Allocator { lines, readers, held, hoisted: hoisted.len(), used: 0, actions }.run(hoisted)
    };
    let (_, used) = attempt(&[])?;
    repeated.truncate(REGISTERS - used);
    attempt(&repeated).map(|(allocation, _)| allocation)
}

impl Allocator<'_> {
    /// Also gives how many registers it took.
    fn run(mut self, hoisted: &[Value]) -> Option<(Allocation, usize)> {
        hoisted.iter().try_for_each(|&value| self.load(value, [None; 3]).map(drop))?;
        let before = std::mem::take(&mut self.actions);
        for line in 0..self.lines.len() {
            if !self.is_in_memory(line) {
                self.carry_out(line)?;
            }
        }
        Some((Allocation { before, body: self.actions }, self.used))
    }

    fn carry_out(&mut self, line: Value) -> Option<()> {
        let (values, mut inputs) = (self.lines[line].inputs(), [Register::None; 3]);
        for (nth, value) in values.into_iter().enumerate() {
            let Some(value) = value else { continue };
            self.readers[value].pop();
            inputs[nth] = match self.held.iter().position(|&held| held == Some(value)) {
                Some(register) => vector(register),
                None if nth == 1 && self.is_read_in_place(value) => continue,
                None => self.load(value, values)?,
            };
        }
        for held in &mut self.held[self.hoisted..] {
            held.take_if(|&mut value| self.readers[value].is_empty() || self.lines[value].repeats());
        }
        let to =
            if matches!(self.lines[line], Line::Work { .. }) { self.take(line, [None; 3])? } else { Register::None };
        self.actions.push(Action { line, to, inputs });
        Some(())
    }

    fn load(&mut self, value: Value, keep: [Option<Value>; 3]) -> Option<Register> {
        let to = self.take(value, keep)?;
        self.actions.push(Action { line: value, to, inputs: [Register::None; 3] });
        Some(to)
    }

    /// A free register, or else that of the value in memory whose next reader is furthest off.
    fn take(&mut self, value: Value, keep: [Option<Value>; 3]) -> Option<Register> {
        let register = self.held.iter().position(Option::is_none).or_else(|| {
            let held = (self.hoisted..REGISTERS).filter_map(|register| Some((register, self.held[register]?)));
            let spare = held.filter(|&(_, held)| self.is_in_memory(held) && !keep.contains(&Some(held)));
            spare.max_by_key(|&(_, held)| self.readers[held].last()).map(|(register, _)| register)
        })?;
        self.held[register] = Some(value);
        self.used = self.used.max(register + 1);
        Some(vector(register))
    }

    fn is_in_memory(&self, value: Value) -> bool {
        matches!(self.lines[value], Line::Read { .. } | Line::ReadBits { .. } | Line::Pattern(_))
    }

    /// Whether an instruction can take it from memory, with nothing to gain from a register.
    fn is_read_in_place(&self, value: Value) -> bool {
        let line = self.lines[value];
        line.repeats() || (matches!(line, Line::Read { .. }) && self.readers[value].is_empty())
    }
}

fn vector(register: usize) -> Register {
    Register::YMM0 + register as u32
}
