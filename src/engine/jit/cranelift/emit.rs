//! Steps to Cranelift's instructions. A step with no instructions here calls its function, so a
//! new operation works without a word in this file.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, MemFlagsData, Signature, Type, Value, types};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rustc_hash::FxHashMap;

use crate::engine::graph::Gate;
use crate::engine::jit::{Piece, SlotFacts};
use crate::engine::kernel::{Meaning, Step};
use crate::value::{Bits, Op, Repr};

struct Emitter<'a> {
    code: FunctionBuilder<'a>,
    target: TargetFrontendConfig,
    /// The address of the slots.
    base: Value,
    slots: &'a [SlotFacts],
    at_hand: FxHashMap<u32, Value>,
}

/// Writes a function that takes the address of the slots.
pub fn function(
    function: &mut Function,
    context: &mut FunctionBuilderContext,
    target: TargetFrontendConfig,
    piece: &Piece,
    slots: &[SlotFacts],
) {
    function.signature.params.extend([AbiParam::new(target.pointer_type()); 3]);
    let mut code = FunctionBuilder::new(function, context);
    let block = code.create_block();
    code.append_block_params_for_function_params(block);
    code.switch_to_block(block);
    code.seal_block(block);
    let base = code.block_params(block)[0];
    let mut emitter = Emitter { code, target, base, slots, at_hand: FxHashMap::default() };

    for step in &piece.steps {
        let value = emitter.step(step);
        emitter.at_hand.insert(step.out, value);
        if piece.escapes(step.out, slots) {
            let offset = emitter.offset(step.out);
            emitter.code.ins().store(MemFlagsData::trusted(), value, base, offset);
        }
    }
    emitter.code.ins().return_(&[]);
    emitter.code.finalize(target);
}

fn integer(repr: Repr) -> Type {
    [types::I8, types::I16, types::I32, types::I64][repr.bytes().ilog2() as usize]
}

fn held_as(repr: Repr) -> Type {
    match repr {
        Repr::F32 => types::F32,
        Repr::F64 => types::F64,
        _ => integer(repr),
    }
}

impl Emitter<'_> {
    fn step(&mut self, step: &Step) -> Value {
        let operands @ [a, b, c] = step.inputs.map(|slot| self.read(slot));
        let inline = match step.meaning {
            Meaning::Copy => Some(a),
            Meaning::Select | Meaning::Logic(Gate::Choose) => Some(self.code.ins().select(a, c, b)),
            Meaning::Logic(gate) => self.gate(gate, a, b),
            Meaning::Apply(Op::Convert(to), from) => self.convert(from, to, a),
            Meaning::Apply(op, repr) if repr.is_float() => self.on_reals(op, a, b),
            Meaning::Apply(op, repr) => self.on_integers(op, repr, a, b, self.constant(step.inputs[1])),
            Meaning::Pick(_) | Meaning::Put(_) => None,
        };
        inline.unwrap_or_else(|| self.call(step, operands))
    }

    fn constant(&self, slot: u32) -> Option<Bits> {
        self.slots[slot as usize].constant
    }

    /// Where a slot's value lies: its other bytes stay zero.
    fn offset(&self, slot: u32) -> i32 {
        let spare = size_of::<Bits>() - self.slots[slot as usize].repr.bytes();
        (slot as usize * size_of::<Bits>() + if cfg!(target_endian = "big") { spare } else { 0 }) as i32
    }

    fn read(&mut self, slot: u32) -> Value {
        if let Some(&value) = self.at_hand.get(&slot) {
            return value;
        }
        let (repr, offset) = (self.slots[slot as usize].repr, self.offset(slot));
        let value = match (self.constant(slot), repr) {
            (None, _) => self.code.ins().load(held_as(repr), MemFlagsData::trusted(), self.base, offset),
            (Some(bits), Repr::F32) => self.code.ins().f32const(f32::from_bits(bits as u32)),
            (Some(bits), Repr::F64) => self.code.ins().f64const(f64::from_bits(bits)),
            (Some(bits), _) => self.number(integer(repr), bits),
        };
        // A constant is cheaper to make again than to keep.
        if self.constant(slot).is_none() {
            self.at_hand.insert(slot, value);
        }
        value
    }

    fn number(&mut self, ty: Type, bits: Bits) -> Value {
        self.code.ins().iconst(ty, bits.cast_signed())
    }

    fn gate(&mut self, gate: Gate, a: Value, b: Value) -> Option<Value> {
        let one = self.number(types::I8, 1);
        Some(match gate {
            Gate::Not => self.code.ins().bxor(a, one),
            Gate::And => self.code.ins().band(a, b),
            Gate::Or => self.code.ins().bor(a, b),
            Gate::Xor => self.code.ins().bxor(a, b),
            Gate::AndNot => {
                let not_b = self.code.ins().bnot(b);
                self.code.ins().band(a, not_b)
            }
            _ => return None,
        })
    }

    fn on_reals(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let code = self.code.ins();
        Some(match op {
            Op::Neg => code.fneg(a),
            Op::Abs => code.fabs(a),
            Op::Sqrt => code.sqrt(a),
            Op::Trunc => code.fcvt_to_sint_sat(types::I32, a),
            Op::Add => code.fadd(a, b),
            Op::Sub => code.fsub(a, b),
            Op::Mul => code.fmul(a, b),
            Op::Div => code.fdiv(a, b),
            Op::Eq => code.fcmp(FloatCC::Equal, a, b),
            Op::Lt => code.fcmp(FloatCC::LessThan, a, b),
            Op::Le => code.fcmp(FloatCC::LessThanOrEqual, a, b),
            Op::Min | Op::Max => {
                let (low, high) = if op == Op::Min { (b, a) } else { (a, b) };
                let replaces = code.fcmp(FloatCC::LessThan, low, high);
                self.code.ins().select(replaces, b, a)
            }
            _ => return None,
        })
    }

    /// `known` is `b`, if that is a constant.
    fn on_integers(&mut self, op: Op, repr: Repr, a: Value, b: Value, known: Option<Bits>) -> Option<Value> {
        let signed = repr.is_signed();
        let order = |order: IntCC| if signed { order } else { order.unsigned() };
        let in_range = known.is_some_and(|count| count < repr.width().into());
        let code = self.code.ins();
        Some(match op {
            Op::Not => code.bnot(a),
            Op::Neg => code.ineg(a),
            Op::Abs if signed => code.iabs(a),
            Op::Add => code.iadd(a, b),
            Op::Sub => code.isub(a, b),
            Op::Mul => code.imul(a, b),
            Op::And => code.band(a, b),
            Op::Or => code.bor(a, b),
            Op::Xor => code.bxor(a, b),
            Op::Min if signed => code.smin(a, b),
            Op::Max if signed => code.smax(a, b),
            Op::Min => code.umin(a, b),
            Op::Max => code.umax(a, b),
            Op::Eq => code.icmp(IntCC::Equal, a, b),
            Op::Lt => code.icmp(order(IntCC::SignedLessThan), a, b),
            Op::Shl if in_range => code.ishl(a, b),
            Op::Shr if in_range => code.ushr(a, b),
            Op::Rol => code.rotl(a, b),
            Op::Ror => code.rotr(a, b),
            Op::Div | Op::Mod => return self.divide(op, repr, a, b, known?),
            _ => return None,
        })
    }

    /// By a constant, `divisor`, which is `b`.
    fn divide(&mut self, op: Op, repr: Repr, a: Value, b: Value, divisor: Bits) -> Option<Value> {
        if divisor < 3 || divisor > repr.mask() >> 1 {
            return None;
        }
        // For up to 32 bits, the high half of a product with just over 2^64 / divisor is exact.
        let (wide, reciprocal) = (
            self.resized(a, repr.is_signed(), types::I64),
            self.number(types::I64, ((1_u128 << 64) / u128::from(divisor) + 1) as u64),
        );
        let quotient = match (repr.bytes() == 8, repr.is_signed()) {
            (true, true) => self.code.ins().sdiv(a, b),
            (true, false) => self.code.ins().udiv(a, b),
            (false, false) => self.code.ins().umulhi(wide, reciprocal),
            (false, true) => {
                let (floor, sign_bit) = (self.code.ins().smulhi(wide, reciprocal), self.number(types::I64, 63));
                let negative = self.code.ins().ushr(wide, sign_bit);
                self.code.ins().iadd(floor, negative)
            }
        };
        let quotient = self.resized(quotient, false, integer(repr));
        if op == Op::Div {
            return Some(quotient);
        }
        let whole = self.code.ins().imul(quotient, b);
        Some(self.code.ins().isub(a, whole))
    }

    fn convert(&mut self, from: Repr, to: Repr, a: Value) -> Option<Value> {
        Some(match (from, to) {
            (Repr::F32, Repr::F64) => self.code.ins().fpromote(types::F64, a),
            (Repr::F64, Repr::F32) => self.code.ins().fdemote(types::F32, a),
            (Repr::F32 | Repr::F64, _) | (Repr::U64, Repr::F32 | Repr::F64) => return None,
            (_, Repr::F32 | Repr::F64) => {
                let fits_i32 = from.bytes() < 4 || from == Repr::I32;
                let wide = self.resized(a, from.is_signed(), if fits_i32 { types::I32 } else { types::I64 });
                self.code.ins().fcvt_from_sint(held_as(to), wide)
            }
            _ => self.resized(a, from.is_signed(), integer(to)),
        })
    }

    fn resized(&mut self, value: Value, signed: bool, to: Type) -> Value {
        match self.code.func.dfg.value_type(value).bits() {
            bits if bits == to.bits() => value,
            bits if bits > to.bits() => self.code.ins().ireduce(to, value),
            _ if signed => self.code.ins().sextend(to, value),
            _ => self.code.ins().uextend(to, value),
        }
    }

    fn recast(&mut self, value: Value, to: Type) -> Value {
        match self.code.func.dfg.value_type(value) == to {
            true => value,
            false => self.code.ins().bitcast(to, MemFlagsData::new(), value),
        }
    }

    fn call(&mut self, step: &Step, operands: [Value; 3]) -> Value {
        let mut signature = Signature::new(self.target.default_call_conv);
        signature.params.extend([AbiParam::new(types::I64); 3]);
        signature.returns.push(AbiParam::new(types::I64));
        let signature = self.code.import_signature(signature);
        let arguments = [0, 1, 2].map(|nth| {
            let bits = self.recast(operands[nth], integer(self.slots[step.inputs[nth] as usize].repr));
            self.resized(bits, false, types::I64)
        });
        let address = self.number(self.target.pointer_type(), step.function as usize as Bits);
        let call = self.code.ins().call_indirect(signature, address, &arguments);
        let (bits, repr) = (self.code.inst_results(call)[0], self.slots[step.out as usize].repr);
        let bits = self.resized(bits, false, integer(repr));
        self.recast(bits, held_as(repr))
    }
}
