//! Spells a run's operations out as lines of one instruction each. Equal lines are made once.

use iced_x86::Code::{self, *};
use rustc_hash::FxHashMap;

use super::opcodes::{self, AND, NOT_AND, OR, VECTOR_BITS, XOR, lane_size};
use super::patterns::{self, Pattern};
use super::run::{Run, inputs};
use super::shortcut::Shortcut;
use crate::engine::graph::{Gate, Graph, Kind, Var};
use crate::engine::kernel::CHUNK;
use crate::engine::schedule::is_alias;
use crate::value::Repr;

/// The result of a line, by its number.
pub type Value = usize;

/// `further` counts bytes from where the turn starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Line {
    Read {
        step: usize,
        input: usize,
        further: u32,
        repeats: bool,
    },
    /// Packed BOOLs, the same in every lane.
    ReadBits {
        step: usize,
        input: usize,
        further: u32,
    },
    Pattern(&'static Pattern),
    /// The second input, if there is one, may be in memory.
    Work {
        code: Code,
        inputs: [Option<Value>; 3],
        constant: Option<u32>,
    },
    Store {
        from: Value,
        step: usize,
        further: u32,
    },
    /// Stores the top bits of bytes or, beside cells of 32 bits or more, those of 32-bit lanes.
    StoreBits {
        from: Value,
        step: usize,
        further: u32,
    },
    /// The lines from here on are done instead of those before, in turns that have no unusual cell.
    Shortcut,
}

impl Line {
    /// Whether it is in memory, and the same in every turn.
    pub fn repeats(self) -> bool {
        matches!(self, Line::Pattern(_) | Line::Read { repeats: true, .. })
    }

    pub fn inputs(self) -> [Option<Value>; 3] {
        match self {
            Line::Work { inputs, .. } => inputs,
            Line::Store { from, .. } | Line::StoreBits { from, .. } => [Some(from), None, None],
            Line::Read { .. } | Line::ReadBits { .. } | Line::Pattern(_) | Line::Shortcut => [None; 3],
        }
    }
}

struct Speller<'a> {
    graph: &'a Graph,
    run: &'a Run,
    lines: Vec<Line>,
    known: FxHashMap<Line, Value>,
    /// By variable, and vector of the turn.
    values: FxHashMap<(Var, u32), Value>,
    /// The step and the input that first read each variable from memory.
    first_reads: FxHashMap<Var, (usize, usize)>,
}

/// One turn of the loop, over so many vectors of cells.
pub fn spell_out(graph: &Graph, run: &Run, vectors: u32, shortcut: Option<&Shortcut>) -> Vec<Line> {
    let (lines, known, values, first_reads) = Default::default();
    let mut speller = Speller { graph, run, lines, known, values, first_reads };
    speller.body(vectors, &FxHashMap::default());
    if let Some(shortcut) = shortcut {
        speller.lines.push(Line::Shortcut);
        speller.known.retain(|line, _| line.repeats());
        speller.body(vectors, &shortcut.usual);
    }
    speller.lines
}

impl Speller<'_> {
    /// For cells in which the `decided` conditions have those values.
    fn body(&mut self, vectors: u32, decided: &FxHashMap<Var, bool>) {
        for (step, &var) in self.run.vars.iter().enumerate() {
            let results: Vec<Value> = (0..vectors).map(|vector| self.work_out(step, vector, decided)).collect();
            self.values.extend((0..).zip(&results).map(|(vector, &value)| ((var, vector), value)));
            if self.run.escapes[step] {
                self.store(step, &results);
            }
        }
    }

    fn work_out(&mut self, step: usize, vector: u32, decided: &FxHashMap<Var, bool>) -> Value {
        let var = self.run.vars[step];
        if let Kind::Select(operands) = self.graph[var].kind
            && let Some(&condition) = decided.get(&operands[0])
        {
            let input = 1 + usize::from(condition);
            let chosen = self.operand(operands[input], (step, input), vector);
            // An alias is part of a stored array, which nothing writes to meanwhile.
            return if is_alias(&self.graph[operands[input]]) { chosen } else { self.copy(chosen) };
        }
        let operands = inputs(self.graph, var).into_iter().enumerate();
        let operands: Vec<Value> =
            operands.map(|(input, operand)| self.operand(operand, (step, input), vector)).collect();
        match (self.graph[var].kind, &operands[..]) {
            (Kind::Copy(_), &[source]) => self.copy(source),
            (Kind::Apply(op, repr, _), &[a, b]) => {
                self.apply(opcodes::binary(op, repr).expect("only those are fused"), a, b)
            }
            (Kind::Logic(gate, _), &[a, b, c]) => self.gate(gate, a, b, c),
            (Kind::Select(_), &[condition, if_false, if_true]) => {
                let code = opcodes::BLEND[lane_size(self.run.width)];
                self.line(Line::Work { code, inputs: [if_false, if_true, condition].map(Some), constant: None })
            }
            (Kind::Rotate(_, offset), _) => self.funnel(step, vector, offset.rem_euclid(CHUNK as i64) as u32),
            (kind, _) => unreachable!("{kind:?} is never fused"),
        }
    }

    fn operand(&mut self, var: Var, reader: (usize, usize), vector: u32) -> Value {
        if let Some(&value) = self.values.get(&(var, vector)) {
            return value;
        }
        let (step, input) = *self.first_reads.entry(var).or_insert(reader);
        if self.is_mask(var) {
            return self.unpack(step, input, vector);
        }
        let repeats = self.graph[var].cells == 1;
        self.line(Line::Read { step, input, further: if repeats { 0 } else { vector * VECTOR_BITS / 8 }, repeats })
    }

    fn apply(&mut self, binary: opcodes::Binary, a: Value, b: Value) -> Value {
        let mut operands = if binary.swapped { [b, a] } else { [a, b] };
        if binary.flips_signs {
            operands = operands.map(|value| self.with_pattern(XOR, value, &patterns::SIGNS[lane_size(self.run.width)]));
        }
        let inputs = [Some(operands[0]), Some(operands[1]), None];
        let result = self.line(Line::Work { code: binary.code, inputs, constant: binary.predicate });
        if binary.negated { self.with_pattern(XOR, result, &patterns::ONES) } else { result }
    }

    /// As [`Gate::apply`].
    fn gate(&mut self, gate: Gate, a: Value, b: Value, c: Value) -> Value {
        match gate {
            Gate::Not => self.with_pattern(XOR, a, &patterns::ONES),
            Gate::And => self.two(AND, a, b),
            Gate::Or => self.two(OR, a, b),
            Gate::Xor => self.two(XOR, a, b),
            Gate::AndNot => self.two(NOT_AND, b, a),
            Gate::Choose => {
                let (kept, taken) = (self.two(NOT_AND, a, b), self.two(AND, a, c));
                self.two(OR, kept, taken)
            }
            Gate::Parity => {
                let one = self.two(XOR, a, b);
                self.two(XOR, one, c)
            }
            Gate::Majority => {
                let (one, both) = (self.two(XOR, a, b), self.two(AND, a, b));
                let with_third = self.two(AND, one, c);
                self.two(OR, both, with_third)
            }
        }
    }

    /// Packed BOOLs from `shift` cells further on. Memory gives whole bytes of that for nothing.
    fn funnel(&mut self, step: usize, vector: u32, shift: u32) -> Value {
        let further = vector * VECTOR_BITS / 8 + shift / 8;
        let here = self.line(Line::Read { step, input: 0, further, repeats: false });
        if shift.is_multiple_of(8) {
            return here;
        }
        let next = self.line(Line::Read { step, input: 0, further: further + 1, repeats: false });
        let low = self.with_constant(VEX_Vpsrlq_ymm_ymm_imm8, here, shift % 8);
        let high = self.with_constant(VEX_Vpsllq_ymm_ymm_imm8, next, 8 - shift % 8);
        self.two(OR, low, high)
    }

    /// Gives each lane its BOOL from an input's packed ones.
    fn unpack(&mut self, step: usize, input: usize, vector: u32) -> Value {
        let (width, size) = (self.run.width, lane_size(self.run.width));
        if width >= 32 {
            let bits = self.line(Line::ReadBits { step, input, further: 0 });
            let shift = if width == 32 { VEX_Vpsllvd_ymm_ymm_ymmm256 } else { VEX_Vpsllvq_ymm_ymm_ymmm256 };
            return self.with_pattern(shift, bits, &patterns::TO_TOP[size - lane_size(32)][vector as usize]);
        }
        let mut bits = self.line(Line::ReadBits { step, input, further: vector * VECTOR_BITS / width / 8 });
        if width == 8 {
            bits = self.with_pattern(VEX_Vpshufb_ymm_ymm_ymmm256, bits, &patterns::OWN_BYTE);
        }
        let own = self.with_pattern(AND, bits, &patterns::OWN_BIT[size]);
        self.with_pattern(opcodes::EQUAL[size], own, &patterns::OWN_BIT[size])
    }

    fn store(&mut self, step: usize, vectors: &[Value]) {
        let (width, is_mask) = (self.run.width, self.is_mask(self.run.vars[step]));
        if is_mask && width == 64 {
            const HIGH_HALVES: u32 = 0b11_01_11_01;
            let inputs = [Some(vectors[0]), Some(vectors[1]), None];
            let code = VEX_Vshufps_ymm_ymm_ymmm256_imm8;
            let narrowed = self.line(Line::Work { code, inputs, constant: Some(HIGH_HALVES) });
            let from = self.in_order(narrowed);
            return self.lines.push(Line::StoreBits { from, step, further: 0 });
        }
        for (vector, &(mut from)) in (0..).zip(vectors) {
            if is_mask && width == 16 {
                let narrowed = self.two(VEX_Vpacksswb_ymm_ymm_ymmm256, from, from);
                from = self.in_order(narrowed);
            }
            self.lines.push(match is_mask {
                true => Line::StoreBits { from, step, further: vector * VECTOR_BITS / width / 8 },
                false => Line::Store { from, step, further: vector * VECTOR_BITS / 8 },
            });
        }
    }

    /// Narrowing works within each half of a vector, which leaves the middle quarters swapped.
    fn in_order(&mut self, narrowed: Value) -> Value {
        self.with_constant(VEX_Vpermq_ymm_ymmm256_imm8, narrowed, 0b11_01_10_00)
    }

    fn is_mask(&self, var: Var) -> bool {
        self.run.width > 1 && self.graph[var].repr == Repr::Bool
    }

    /// It is not left in memory, since the source's tile buffer may be given to another.
    fn copy(&mut self, source: Value) -> Value {
        self.line(Line::Work { code: VEX_Vmovdqa_ymm_ymmm256, inputs: [Some(source), None, None], constant: None })
    }

    fn two(&mut self, code: Code, a: Value, b: Value) -> Value {
        self.line(Line::Work { code, inputs: [Some(a), Some(b), None], constant: None })
    }

    fn with_pattern(&mut self, code: Code, a: Value, pattern: &'static Pattern) -> Value {
        let pattern = self.line(Line::Pattern(pattern));
        self.two(code, a, pattern)
    }

    fn with_constant(&mut self, code: Code, a: Value, constant: u32) -> Value {
        self.line(Line::Work { code, inputs: [Some(a), None, None], constant: Some(constant) })
    }

    fn line(&mut self, line: Line) -> Value {
        *self.known.entry(line).or_insert_with(|| {
            self.lines.push(line);
            self.lines.len() - 1
        })
    }
}
