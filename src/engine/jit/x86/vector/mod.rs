//! Selects instructions for a fused loop, which keeps its results in registers where kernels would store each.
//!
//! A turn of the loop does so many cells, so a variable is as many vectors as its width makes, or the low part of
//! one. A loop over BOOLs alone keeps them packed. Beside other cells, a BOOL is a mask: all the bits of a lane.

mod conversions;
mod folds;
mod integers;
mod masks;
mod memory;
mod reals;

use iced_x86::Code::{self, *};
use rustc_hash::FxHashMap;

use super::block::Arg::{self, Any, Imm, In, Out};
use super::block::Size::Ymm;
use super::block::{Block, Load, Operation, Value};
use super::function::{FRAME_START, Function};
use super::registers::allocate;
use crate::engine::graph::{Graph, Kind, Var};
use crate::engine::jit::order;
use crate::engine::kernel::{BLOCK, Loop};
use crate::engine::schedule::is_alias;
use crate::value::{Bits, Op, Repr};

const VECTOR_BITS: u32 = 256;

const AND: Code = VEX_Vpand_ymm_ymm_ymmm256;
const OR: Code = VEX_Vpor_ymm_ymm_ymmm256;
const XOR: Code = VEX_Vpxor_ymm_ymm_ymmm256;
/// The second and not the first.
const NOT_AND: Code = VEX_Vpandn_ymm_ymm_ymmm256;

/// The cells of one turn.
type Vectors = Vec<Value>;

struct Selector<'a> {
    function: &'a mut Function,
    block: Block,
    graph: &'a Graph,
    fused: &'a Loop,
    parity: usize,
    /// The cells in a turn.
    turn: u32,
    /// What the loop has worked out, with the width of its lanes.
    values: FxHashMap<Var, (u32, Vectors)>,
    /// The scalars that it reads, each in every lane.
    splats: FxHashMap<Var, Value>,
    known: FxHashMap<Operation, Value>,
    loads: FxHashMap<Load, Value>,
}

/// The widest lanes that a loop needs for a variable, if it can work that out at all.
pub fn width(graph: &Graph, var: Var) -> Option<u32> {
    let def = &graph[var];
    match def.kind {
        Kind::Apply(op @ (Op::Convert(_) | Op::Trunc), from, _) => conversions::width(from, op.signature(from).result),
        Kind::Apply(op, repr, _) if repr.is_float() => reals::can_do(op).then_some(repr.width()),
        Kind::Apply(op, repr, [_, b]) => integers::width(op, repr, graph.as_constant(b)),
        Kind::Logic(..) | Kind::Select(_) | Kind::Copy(_) => Some(def.repr.width()),
        Kind::Rotate(..) => Some(if is_alias(def) { def.repr.width() } else { 1 }),
        Kind::Reduce(_, repr, source) => {
            (def.cells == 1 && graph[source].cells <= BLOCK && !repr.is_float()).then_some(repr.width())
        }
        _ => None,
    }
}

pub fn select(function: &mut Function, graph: &Graph, fused: &Loop, parity: usize) {
    function.is_wide = true;
    let vars = in_order(graph, &fused.vars);
    let mut attempt = |turn: u32| {
        let (block, (values, splats, known, loads)) =
            (Block { frame: FRAME_START, ..Block::default() }, Default::default());
        let mut selector = Selector { function, block, graph, fused, parity, turn, values, splats, known, loads };
        match (graph[vars[0]].kind, fused.slot) {
            (Kind::Reduce(reduction, repr, source), Some(slot)) => selector.fold(reduction, repr, source, slot),
            _ => selector.repeat(|selector, decided| vars.iter().for_each(|&var| selector.work_out(var, decided))),
        }
        allocate(&selector.block)
    };
    // Two vectors at once keep the processor busy through slow operations, which gates are not. BOOLs are stored
    // by the byte at least.
    let (one, min) = (VECTOR_BITS / fused.width, if fused.width == 1 { 64 } else { 8 });
    let enough = fused.cells.min(VECTOR_BITS as usize).next_power_of_two() as u32;
    let turn = match fused.slot {
        Some(_) if fused.cells > one as usize || fused.width == 64 => (fused.cells as u32).next_multiple_of(one),
        _ => if fused.width == 1 { one } else { 2 * one }.min(enough).max(min),
    };
    let mut allocation = attempt(turn);
    if allocation.spills > 0 && turn > one.max(min) && fused.cells > turn as usize {
        allocation = attempt(turn / 2);
    }
    function.append(allocation);
}

fn in_order(graph: &Graph, vars: &[Var]) -> Vec<Var> {
    let numbers: FxHashMap<Var, usize> = vars.iter().copied().zip(0..).collect();
    let operands = |&var: &Var| {
        let mut operands = Vec::new();
        graph.operands(graph[var].kind, |operand, _| operands.extend(numbers.get(&operand)));
        operands.sort_unstable();
        operands.dedup();
        operands
    };
    let operands: Vec<Vec<usize>> = vars.iter().map(operands).collect();
    order::saving_registers(&operands).into_iter().map(|number| vars[number]).collect()
}

/// A place in lists that are for lanes of 8, 16, 32 and, if they go so far, 64 bits.
fn lane_size(width: u32) -> usize {
    (width / 8).ilog2() as usize
}

impl Selector<'_> {
    /// For cells in which the `decided` conditions have those values.
    fn work_out(&mut self, var: Var, decided: &FxHashMap<Var, bool>) {
        let def = &self.graph[var];
        let mut width = def.repr.width();
        let vectors = match def.kind {
            Kind::Logic(gate, operands) => {
                width = self.mask_width(&operands);
                self.gate(gate, operands, width)
            }
            Kind::Copy(source) => {
                width = if width == 1 { self.mask_width(&[source]) } else { width };
                self.operand(source, width)
            }
            Kind::Select([condition, if_false, if_true]) => match decided.get(&condition) {
                Some(&holds) => self.operand(if holds { if_true } else { if_false }, width),
                None => self.select(condition, if_false, if_true),
            },
            Kind::Rotate(_, offset, _) => self.moved(var, offset),
            Kind::Apply(op, repr, [a, b]) => {
                width = if width == 1 { repr.width() } else { width };
                self.apply(op, repr, a, b)
            }
            kind => unreachable!("{kind:?} is never fused"),
        };
        self.store(var, width, &vectors);
        self.values.insert(var, (width, vectors));
    }

    fn apply(&mut self, op: Op, repr: Repr, first: Var, second: Var) -> Vectors {
        let a = self.operand(first, repr.width());
        if matches!(op, Op::Convert(_) | Op::Trunc) {
            return self.convert(a, repr, op.signature(repr).result, op == Op::Trunc);
        }
        if repr.is_float() {
            let b = self.operand(second, repr.width());
            return self.zip(&a, &b, |this, a, b| this.on_reals(op, repr, a, b));
        }
        self.on_integers(op, repr, a, second)
    }

    /// `width` is that of its cells, or for a BOOL that of the mask that is wanted.
    fn operand(&mut self, var: Var, width: u32) -> Vectors {
        match self.values.get(&var).cloned() {
            Some((held, masks)) if held != width => self.resized_masks(masks, held, width),
            Some((_, vectors)) => vectors,
            None => self.read(var, width),
        }
    }

    /// How many a turn has of this width.
    fn vectors(&self, width: u32) -> u32 {
        (self.turn * width).div_ceil(VECTOR_BITS)
    }

    fn map(&mut self, a: &[Value], mut each: impl FnMut(&mut Self, Value) -> Value) -> Vectors {
        a.iter().map(|&a| each(self, a)).collect()
    }

    fn zip(&mut self, a: &[Value], b: &[Value], mut each: impl FnMut(&mut Self, Value, Value) -> Value) -> Vectors {
        a.iter().zip(b).map(|(&a, &b)| each(self, a, b)).collect()
    }

    fn one(&mut self, code: Code, a: Value) -> Value {
        self.line(code, &[Out(Ymm), Any(a, Ymm)])
    }

    fn two(&mut self, code: Code, a: Value, b: Value) -> Value {
        self.line(code, &[Out(Ymm), In(a, Ymm), Any(b, Ymm)])
    }

    fn commuting(&mut self, code: Code, a: Value, b: Value) -> Value {
        self.shared(Operation { swapped: Some(code), ..Operation::new(code, &[Out(Ymm), In(a, Ymm), Any(b, Ymm)]) })
    }

    fn with_immediate(&mut self, code: Code, a: Value, immediate: u32) -> Value {
        self.line(code, &[Out(Ymm), In(a, Ymm), Imm(immediate.into())])
    }

    fn with_number(&mut self, code: Code, a: Value, width: u32, bits: Bits) -> Value {
        let number = self.number(width, bits);
        self.two(code, a, number)
    }

    fn line(&mut self, code: Code, args: &[Arg]) -> Value {
        self.shared(Operation::new(code, args))
    }

    /// Equal operations are done once.
    fn shared(&mut self, operation: Operation) -> Value {
        *self.known.entry(operation).or_insert_with(|| self.block.compute(operation))
    }

    fn load(&mut self, load: Load) -> Value {
        *self.loads.entry(load).or_insert_with(|| self.block.load(load))
    }

    fn number(&mut self, width: u32, bits: Bits) -> Value {
        self.pattern(width, |_| bits)
    }

    /// A constant for each lane.
    fn pattern(&mut self, width: u32, lane: impl Fn(u32) -> Bits) -> Value {
        let lanes = (0..VECTOR_BITS / width).map(|nth| lane(nth).to_le_bytes().into_iter().take(width as usize / 8));
        let address = self.function.constant(&lanes.flatten().collect::<Vec<u8>>());
        self.load(Load { invariant: true, ..Load::of(address, Ymm) })
    }
}
