//! Register allocation for straight-line code. It evicts the value whose next use is furthest off (Belady).
//!
//! All that it adds are moves, so the flags live on from one line to the next.

use std::cmp::Reverse;

use iced_x86::Register::{self, RSP};

use super::block::{Address, Arg, Block, Line, Load, Operation, Origin, Size, Value};

/// By number, those that need no saving first. `RAX` and `RDX` are left to the lines, and `RDI` has the slots.
const INTEGER: &[usize] = &[1, 6, 8, 9, 10, 11, 3, 5, 12, 13, 14, 15];
const VECTOR: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Default)]
pub struct Allocation {
    /// Their operands are all fixed registers, immediates and addresses.
    pub lines: Vec<Line>,
    /// The end of the stack frame.
    pub frame: i32,
    pub spills: usize,
    /// A bit for each integer register that it writes, and then for each vector one.
    pub used: [u16; 2],
}

#[derive(Clone, Default)]
struct State {
    register: Option<usize>,
    spill: Option<Address>,
    /// The lines that have yet to read it, last first.
    readers: Vec<u32>,
    pinned: bool,
}

struct Allocator<'a> {
    block: &'a Block,
    states: Vec<State>,
    /// By bank and register.
    held: [[Option<Value>; 16]; 2],
    /// By bank, the places in the frame that are free again.
    free_spills: [Vec<Address>; 2],
    result: Allocation,
}

pub fn allocate(block: &Block) -> Allocation {
    let mut states = vec![State::default(); block.values.len()];
    for (number, line) in block.lines.iter().enumerate().rev() {
        if let Line::Do(operation, _) = line {
            operation.inputs().for_each(|value| states[value.0 as usize].readers.push(number as u32));
        }
    }
    let attempt = |states, hoisted: &[Value]| {
        let (held, free_spills, result) = (Default::default(), Default::default(), Allocation::default());
        Allocator { block, states, held, free_spills, result: Allocation { frame: block.frame, ..result } }.run(hoisted)
    };
    if !block.lines.iter().any(|line| matches!(line, Line::Hoist)) {
        return attempt(states, &[]);
    }
    let is_invariant = |value: &Value| matches!(block.values[value.0 as usize], Origin::Loaded(load) if load.invariant);
    let mut hoisted: Vec<Value> = (0..states.len() as u32).map(Value).filter(is_invariant).collect();
    hoisted.sort_by_key(|value| Reverse(states[value.0 as usize].readers.len()));
    hoisted.truncate(attempt(states.clone(), &[]).used[1].leading_zeros() as usize);
    attempt(states, &hoisted)
}

fn bank(size: Size) -> usize {
    usize::from(size >= Size::Xmm)
}

impl Allocator<'_> {
    fn run(mut self, hoisted: &[Value]) -> Allocation {
        for &line in &self.block.lines {
            match line {
                Line::Do(operation, result) => self.carry_out(operation, result),
                Line::Hoist => {
                    for (&value, &register) in hoisted.iter().zip(VECTOR.iter().rev()) {
                        self.fetch(value, register);
                        self.assign(value, register);
                        self.states[value.0 as usize].pinned = true;
                    }
                }
                Line::SpillAll | Line::Jump(..) | Line::Label(_) => {
                    self.held.into_iter().flatten().flatten().for_each(|value| self.evict(value));
                    if !matches!(line, Line::SpillAll) {
                        self.result.lines.push(line);
                    }
                }
            }
        }
        self.result
    }

    fn carry_out(&mut self, mut operation: Operation, result: Option<Value>) {
        operation.inputs().for_each(|value| _ = self.states[value.0 as usize].readers.pop());
        self.swap_if_better(&mut operation);
        let mut args = operation.args.map(|arg| self.input(arg, &operation));
        let mut target = None;
        if let Arg::Tied(value, size) = operation.args[0] {
            let register = self.state(value).register.filter(|_| self.is_dead(value)).unwrap_or_else(|| {
                let register = self.free_register(size, Some(&operation));
                self.fetch(value, register);
                register
            });
            target = Some(register);
        }
        operation.inputs().for_each(|value| self.release(value));
        if let (Some(value), Arg::Out(size) | Arg::Tied(_, size)) = (result, operation.args[0]) {
            let register = target.unwrap_or_else(|| self.free_register(size, None));
            args[0] = Arg::Fixed(size.register(register));
            self.assign(value, register);
            self.release(value);
        }
        self.write(Operation { args, ..operation });
        // Only now, since making room for the result may spill, and the operation may read these.
        for value in operation.inputs() {
            if self.is_dead(value) {
                let bank = bank(self.size(value));
                self.free_spills[bank].extend(self.states[value.0 as usize].spill.take());
            }
        }
    }

    /// The first input should be one that may be overwritten, and the second the one that is in memory.
    fn swap_if_better(&self, operation: &mut Operation) {
        let Some(swapped) = operation.swapped else { return };
        let is_spare = |value| self.state(value).register.is_some() && self.is_dead(value);
        let folds = |value, size| self.state(value).register.is_none() && self.memory(value, size).is_some();
        match &mut operation.args {
            [Arg::Tied(a, _), Arg::Any(b, _), ..] if !is_spare(*a) && is_spare(*b) => std::mem::swap(a, b),
            [_, Arg::In(a, _), Arg::Any(b, size), _] if folds(*a, *size) && !folds(*b, *size) => std::mem::swap(a, b),
            _ => return,
        }
        operation.code = swapped;
    }

    fn input(&mut self, arg: Arg, operation: &Operation) -> Arg {
        match arg {
            Arg::Any(value, size)
                if self.state(value).register.is_none()
                    && let Some(address) = self.memory(value, size)
                    && (self.is_dead(value) || self.is_invariant(value) || self.unused(size).is_none()) =>
            {
                Arg::Mem(address)
            }
            Arg::In(value, size) | Arg::Any(value, size) => Arg::Fixed(size.register(self.load(value, operation))),
            Arg::At(base, index, offset) => {
                let mut register = |value| Size::Qword.register(self.load(value, operation));
                let (index, scale) = index.map_or((Register::None, 1), |(index, scale)| (register(index), scale));
                Arg::Mem(Address { base: register(base), index, scale, offset })
            }
            other => other,
        }
    }

    fn load(&mut self, value: Value, reader: &Operation) -> usize {
        self.state(value).register.unwrap_or_else(|| {
            let register = self.free_register(self.size(value), Some(reader));
            self.fetch(value, register);
            self.assign(value, register);
            register
        })
    }

    /// Copies a value into a register from wherever it is.
    fn fetch(&mut self, value: Value, register: usize) {
        let (state, whole) = (self.state(value), self.size(value).max(Size::Qword));
        let Load { code, size, source, .. } = match (state.register, state.spill, self.block.values[value.0 as usize]) {
            (Some(from), ..) => {
                Load { source: Arg::Fixed(whole.register(from)), ..Load::of(Address::new(RSP, 0), whole) }
            }
            (_, Some(address), _) => Load::of(address, whole),
            (.., Origin::Loaded(load)) => load,
            (.., Origin::Computed(_)) => unreachable!("a live value is in a register or spilled"),
        };
        self.write(Operation::new(code, &[Arg::Fixed(size.register(register)), source]));
    }

    fn unused(&self, size: Size) -> Option<usize> {
        [INTEGER, VECTOR][bank(size)].iter().copied().find(|&register| self.held[bank(size)][register].is_none())
    }

    /// One that `reader` does not need.
    fn free_register(&mut self, size: Size, reader: Option<&Operation>) -> usize {
        self.unused(size).unwrap_or_else(|| {
            let is_needed = |value| reader.is_some_and(|reader| reader.inputs().any(|input| input == value));
            let held = self.held[bank(size)].into_iter().flatten();
            let spare = held.filter(|&value| !self.state(value).pinned && !is_needed(value));
            let victim = spare.max_by_key(|&value| self.state(value).readers.last());
            self.evict(victim.expect("no operation needs every register"));
            self.unused(size).expect("one was just freed")
        })
    }

    fn assign(&mut self, value: Value, register: usize) {
        let bank = bank(self.size(value));
        self.held[bank][register] = Some(value);
        self.states[value.0 as usize].register = Some(register);
        self.result.used[bank] |= 1 << register;
    }

    fn evict(&mut self, value: Value) {
        let (State { register: Some(register), spill, pinned: false, .. }, size) =
            (self.state(value), self.size(value))
        else {
            return;
        };
        let (register, whole) = (*register, size.max(Size::Qword));
        if spill.is_none() && !self.is_dead(value) && matches!(self.block.values[value.0 as usize], Origin::Computed(_))
        {
            let address = self.free_spills[bank(size)].pop().unwrap_or_else(|| {
                let bytes = [8, 32][bank(size)];
                self.result.frame = (self.result.frame + bytes - 1) / bytes * bytes + bytes;
                Address::new(RSP, self.result.frame - bytes)
            });
            self.write(Operation::new(whole.store(), &[Arg::Mem(address), Arg::Fixed(whole.register(register))]));
            self.states[value.0 as usize].spill = Some(address);
            self.result.spills += 1;
        }
        self.held[bank(size)][register] = None;
        self.states[value.0 as usize].register = None;
    }

    /// After a use. A constant is cheaper to have again than to keep.
    fn release(&mut self, value: Value) {
        if self.is_dead(value) || self.is_invariant(value) {
            self.evict(value);
        }
    }

    /// Where an operand of this size can read it.
    fn memory(&self, value: Value, size: Size) -> Option<Address> {
        match self.block.values[value.0 as usize] {
            Origin::Loaded(load) => load.memory.filter(|&(_, largest)| size <= largest).map(|(address, _)| address),
            Origin::Computed(_) => self.state(value).spill,
        }
    }

    fn write(&mut self, operation: Operation) {
        self.result.lines.push(Line::Do(operation, None));
    }

    fn state(&self, value: Value) -> &State {
        &self.states[value.0 as usize]
    }

    fn size(&self, value: Value) -> Size {
        let (Origin::Computed(size) | Origin::Loaded(Load { size, .. })) = self.block.values[value.0 as usize];
        size
    }

    fn is_dead(&self, value: Value) -> bool {
        self.state(value).readers.is_empty()
    }

    fn is_invariant(&self, value: Value) -> bool {
        matches!(self.block.values[value.0 as usize], Origin::Loaded(load) if load.invariant)
    }
}
