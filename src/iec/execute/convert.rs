//! Conversions between types, as the editor that saved the file does them.

use super::Machine;
use crate::iec::flow::NodeId;
use crate::iec::model::Dialect;
use crate::value::literal::MILLISECOND;
use crate::value::{EnumType, Function, Op, Type, Value};

impl Machine<'_, '_> {
    pub(super) fn convert(&mut self, node: NodeId, to: Type) -> NodeId {
        match self.flow.graph.ty(node) {
            from if from == to => node,
            Type::Enum(from) => self.number_of(node, from, to),
            Type::Time if self.symbols.dialect != Dialect::Codesys => self.seconds_of(node, to),
            _ if to == Type::Time => self.time_of(node),
            _ => self.flow.graph.convert(node, to),
        }
    }

    /// A diagram numbers an enumeration's values from 0; a program may give them other numbers.
    fn number_of(&mut self, node: NodeId, from: EnumType, to: Type) -> NodeId {
        let numbers = &self.symbols.enums.declared[&from].numbers;
        if numbers.iter().copied().eq(0..numbers.len() as i128) || !self.spend(numbers.len()) {
            return self.flow.graph.convert(node, to);
        }
        let graph = &mut self.flow.graph;
        let place = graph.convert(node, Type::Dint);
        let mut operands = vec![place];
        for &number in numbers {
            let number = graph.literal(Value::new(Type::Lint, number as u64));
            operands.push(graph.convert(number, to));
        }
        match graph.known(place) {
            Some(place) => operands[place.bits() as usize + 1],
            None => graph.apply(Function::Mux, &operands, to),
        }
    }

    fn seconds_of(&mut self, time: NodeId, to: Type) -> NodeId {
        let graph = &mut self.flow.graph;
        let (wide, thousand) = if to.is_real() { (Type::Lreal, 1000_f64.to_bits()) } else { (Type::Lint, 1000) };
        let operands = [graph.convert(time, wide), graph.literal(Value::new(wide, thousand))];
        let seconds = graph.apply(Function::Op(Op::Div), &operands, wide);
        graph.convert(seconds, to)
    }

    /// A number counts seconds in Beremiz, and milliseconds in CODESYS as in a diagram.
    fn time_of(&mut self, number: NodeId) -> NodeId {
        let graph = &mut self.flow.graph;
        let unit = if self.symbols.dialect != Dialect::Codesys { 1000 * MILLISECOND } else { MILLISECOND };
        if unit == MILLISECOND && graph.known(number).is_none() {
            return graph.convert(number, Type::Time);
        }
        let count = if graph.ty(number).is_number() { number } else { graph.convert(number, Type::Lint) };
        let unit = graph.literal(Value::time(unit));
        graph.apply(Function::Op(Op::Mul), &[unit, count], Type::Time)
    }
}
