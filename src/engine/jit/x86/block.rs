//! Instructions on values that have no registers yet, each made once (SSA).

use iced_x86::Code::{self, *};
use iced_x86::Register;

use crate::value::{Bits, Op};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(pub u32);

/// How much of a register an operand is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    Byte,
    Word,
    Dword,
    Qword,
    Xmm,
    Ymm,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Arg {
    None,
    /// The result.
    Out(Size),
    /// An input whose register the result overwrites.
    Tied(Value, Size),
    In(Value, Size),
    /// An input that may be read straight from memory.
    Any(Value, Size),
    Fixed(Register),
    Imm(i64),
    Mem(Address),
    /// At an offset from one value, and so many times another.
    At(Value, Option<(Value, u8)>, i32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Register,
    pub index: Register,
    pub scale: u8,
    pub offset: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operation {
    pub code: Code,
    pub args: [Arg; 4],
    /// The code that gives the same result with the two inputs exchanged.
    pub swapped: Option<Code>,
}

/// No computed value may live across a jump or a label.
#[derive(Clone, Copy)]
pub enum Line {
    Do(Operation, Option<Value>),
    /// A call comes, which keeps no register.
    SpillAll,
    /// A loop starts. What is the same in every turn gets the registers that the loop can spare.
    Hoist,
    Jump(Code, Label),
    Label(Label),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A value that can be had again at any time, and so is never spilled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Load {
    pub code: Code,
    pub size: Size,
    pub source: Arg,
    /// Where it lies, and the largest operand that may be read from there.
    pub memory: Option<(Address, Size)>,
    /// Whether it is a constant, or the same in every turn of a loop.
    pub invariant: bool,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Computed(Size),
    Loaded(Load),
}

#[derive(Default)]
pub struct Block {
    pub lines: Vec<Line>,
    pub values: Vec<Origin>,
    /// The bytes of the stack frame that it uses apart from spills.
    pub frame: i32,
}

impl Size {
    pub fn of_bytes(bytes: usize) -> Size {
        [Size::Byte, Size::Word, Size::Dword, Size::Qword, Size::Xmm, Size::Ymm][bytes.ilog2() as usize]
    }

    /// The code that stores so much of a register.
    pub fn store(self) -> Code {
        [Mov_rm8_r8, Mov_rm16_r16, Mov_rm32_r32, Mov_rm64_r64, VEX_Vmovdqu_xmmm128_xmm, VEX_Vmovdqu_ymmm256_ymm]
            [self as usize]
    }

    /// That part of the register with this number.
    pub fn register(self, number: usize) -> Register {
        let number = number as u32;
        match self {
            Size::Byte if number < 4 => Register::AL + number,
            Size::Byte => Register::SPL + (number - 4),
            Size::Word => Register::AX + number,
            Size::Dword => Register::EAX + number,
            Size::Qword => Register::RAX + number,
            Size::Xmm => Register::XMM0 + number,
            Size::Ymm => Register::YMM0 + number,
        }
    }
}

impl Address {
    pub fn new(base: Register, offset: i32) -> Address {
        Address { base, index: Register::None, scale: 1, offset }
    }

    /// Every function has the slots as its first argument.
    pub fn of_slot(slot: u32) -> Address {
        Address::new(Register::RDI, slot as i32 * size_of::<Bits>() as i32)
    }
}

impl Operation {
    pub fn new(code: Code, given: &[Arg]) -> Operation {
        let mut args = [Arg::None; 4];
        args[..given.len()].copy_from_slice(given);
        Operation { code, args, swapped: None }
    }

    /// The values that it reads. One may come twice.
    pub fn inputs(&self) -> impl Iterator<Item = Value> + use<> {
        let of = |arg| match arg {
            Arg::Tied(value, _) | Arg::In(value, _) | Arg::Any(value, _) => [Some(value), None],
            Arg::At(base, index, _) => [Some(base), index.map(|(index, _)| index)],
            _ => [None; 2],
        };
        self.args.into_iter().flat_map(of).flatten()
    }
}

impl Load {
    /// Of so much memory. An integer is extended with zeros.
    pub fn of(address: Address, size: Size) -> Load {
        let code = match size {
            Size::Byte => Movzx_r32_rm8,
            Size::Word => Movzx_r32_rm16,
            Size::Dword => Mov_r32_rm32,
            Size::Qword => Mov_r64_rm64,
            Size::Xmm => VEX_Vmovdqu_xmm_xmmm128,
            Size::Ymm => VEX_Vmovdqu_ymm_ymmm256,
        };
        let (source, memory) = (Arg::Mem(address), Some((address, size)));
        Load { code, size: size.max(Size::Dword), source, memory, invariant: false }
    }
}

impl Block {
    pub fn load(&mut self, load: Load) -> Value {
        self.value(Origin::Loaded(load))
    }

    /// An operation whose first operand is its result.
    pub fn compute(&mut self, operation: Operation) -> Value {
        let (Arg::Out(size) | Arg::Tied(_, size)) = operation.args[0] else { unreachable!("it has a result") };
        let value = self.value(Origin::Computed(size));
        self.lines.push(Line::Do(operation, Some(value)));
        value
    }

    /// An operation on memory, the flags or fixed registers.
    pub fn effect(&mut self, code: Code, args: &[Arg]) {
        self.lines.push(Line::Do(Operation::new(code, args), None));
    }

    fn value(&mut self, origin: Origin) -> Value {
        self.values.push(origin);
        Value(self.values.len() as u32 - 1)
    }
}

/// The immediate by which an instruction that compares reals asks whether neither is a NaN.
pub const ORDERED: i64 = 7;

/// That for a comparison which the graph leaves.
pub fn real_predicate(op: Op) -> i64 {
    match op {
        Op::Eq => 0,
        Op::Lt => 1,
        _ => 2,
    }
}
