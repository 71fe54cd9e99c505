//! TIME as each dialect has it. matiec converts it as seconds. In CODESYS it is whole milliseconds in 32
//! unsigned bits, and LTIME counts nanoseconds.

use super::executor::Executor;
use super::operand::{Given, Operand};
use crate::iec::flow::NodeId;
use crate::value::literal::MILLISECOND;
use crate::value::{Function, Op, Type, Value};

/// Where a TIME of CODESYS wraps.
const TIME_RANGE: i64 = (1 << 32) * MILLISECOND;

impl Executor<'_, '_> {
    pub(super) fn scale_time(&mut self, op: Op, given: &[Given], label: &str) -> Option<NodeId> {
        let first =
            given.iter().position(|given| self.type_of(&given.operand) == Some(Type::Time)).filter(|_| op == Op::Mul);
        let first = first.unwrap_or(0);
        let mut time = self
            .fit_or_report(&given[first].operand, Type::Time, given[first].place, || format!("pin IN1 of {label}"))?;
        for (pin, factor) in given.iter().enumerate().filter(|(pin, _)| *pin != first) {
            let factor = self
                .count(factor, true)
                .or_else(|| self.wrong_pin(Function::Op(op), pin, factor, label, "a number"))?;
            time = self.flow.graph.apply(Function::Op(op), &[time, factor], Type::Time);
        }
        Some(time)
    }

    /// A function's result, which is a TIME, as the dialect can hold it.
    pub(super) fn held_time(&mut self, function: Function, operands: &[Operand], time: NodeId) -> Operand {
        if operands.iter().any(|operand| matches!(operand, Operand::LongTime(_))) {
            return Operand::LongTime(time);
        }
        let has_real = operands
            .iter()
            .any(|operand| operand.is_untyped_real() || self.type_of(operand).is_some_and(Type::is_real));
        Operand::Node(match function {
            _ if !self.is_lax() || self.symbols.pous[self.frame.definer].is_standard() => time,
            Function::Op(Op::Add) => self.wrapped_time(time, false),
            Function::Op(Op::Sub | Op::Neg) => self.wrapped_time(time, true),
            Function::Op(Op::Div) => self.whole_milliseconds(time),
            Function::Op(Op::Mul) => {
                let time = if has_real { self.whole_milliseconds(time) } else { time };
                let time = self.wrapped_time(time, false);
                let is_positive = |operand: &Operand| match operand {
                    Operand::Number(number) => number.fit(Type::Lreal).is_some_and(|number| number.as_real() >= 0.0),
                    _ => self
                        .type_of(operand)
                        .is_some_and(|ty| ty == Type::Time || !(ty.is_real() || ty.repr().is_signed())),
                };
                if operands.iter().all(is_positive) { time } else { self.wrapped_time(time, true) }
            }
            _ => time,
        })
    }

    fn wrapped_time(&mut self, mut time: NodeId, may_be_negative: bool) -> NodeId {
        let graph = &mut self.flow.graph;
        let range = graph.literal(Value::time(TIME_RANGE));
        if graph.known(time).is_some_and(|known| (0..TIME_RANGE.into()).contains(&known.as_integer())) {
            return time;
        } else if may_be_negative {
            time = graph.binary(Op::Add, time, range);
        }
        graph.binary(Op::Mod, time, range)
    }

    pub(super) fn whole_milliseconds(&mut self, time: NodeId) -> NodeId {
        let graph = &mut self.flow.graph;
        let unit = graph.literal(Value::time(MILLISECOND));
        let rest = graph.binary(Op::Mod, time, unit);
        if graph.known(rest).is_some_and(|rest| rest.bits() == 0) { time } else { graph.binary(Op::Sub, time, rest) }
    }

    pub(super) fn seconds_of(&mut self, time: NodeId, to: Type) -> NodeId {
        let graph = &mut self.flow.graph;
        let (wide, thousand) = if to.is_real() { (Type::Lreal, 1000_f64.to_bits()) } else { (Type::Lint, 1000) };
        let (milliseconds, thousand) = (graph.convert(time, wide), graph.literal(Value::new(wide, thousand)));
        let seconds = graph.binary(Op::Div, milliseconds, thousand);
        graph.convert(seconds, to)
    }

    pub(super) fn time_of(&mut self, mut number: NodeId) -> NodeId {
        if self.symbols.dialect.is_matiec() {
            return self.times(1000 * MILLISECOND, number);
        } else if self.is_lax() && !self.flow.graph.ty(number).widens_to(Type::Udint) {
            number = self.convert(number, Type::Udint);
        }
        match self.flow.graph.known(number) {
            Some(_) => self.times(MILLISECOND, number),
            None => self.flow.graph.convert(number, Type::Time),
        }
    }

    fn times(&mut self, nanoseconds: i64, number: NodeId) -> NodeId {
        let graph = &mut self.flow.graph;
        let count = if graph.ty(number).is_number() { number } else { graph.convert(number, Type::Lint) };
        let unit = graph.literal(Value::time(nanoseconds));
        graph.binary(Op::Mul, unit, count)
    }

    pub(super) fn long_time_of(&mut self, node: NodeId) -> NodeId {
        if self.flow.graph.ty(node) == Type::Time { node } else { self.times(1, node) }
    }

    pub(super) fn convert_long_time(&mut self, time: NodeId, to: Type) -> NodeId {
        if to == Type::Time {
            let time = self.whole_milliseconds(time);
            return self.wrapped_time(time, false);
        }
        let graph = &mut self.flow.graph;
        let (unit, million) =
            (graph.literal(Value::time(MILLISECOND)), graph.literal(Value::new(Type::Lint, 1_000_000)));
        let (milliseconds, rest) = (graph.convert(time, Type::Lint), graph.binary(Op::Mod, time, unit));
        // A diagram converts as milliseconds, so the rest is first made a million times as long.
        let (whole, stretched) = (graph.binary(Op::Mul, milliseconds, million), graph.binary(Op::Mul, rest, million));
        let rest = graph.convert(stretched, Type::Lint);
        let nanoseconds = graph.binary(Op::Add, whole, rest);
        graph.convert(nanoseconds, to)
    }
}
