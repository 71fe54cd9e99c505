//! Conversions between types, as the editor that saved the file does them.

use super::executor::Executor;
use crate::iec::flow::NodeId;
use crate::iec::model::SourcePlace;
use crate::value::{EnumType, Function, Op, Type, Value};

impl Executor<'_, '_> {
    pub(super) fn convert(&mut self, node: NodeId, to: Type) -> NodeId {
        match self.flow.graph.ty(node) {
            from if from == to => node,
            Type::Enum(from) => self.number_of(node, from, to),
            Type::Time if self.symbols.dialect.is_matiec() => self.seconds_of(node, to),
            _ if to == Type::Time => self.time_of(node),
            from if from.is_real() && (to.is_integer() || to.is_bit_string()) && !self.symbols.dialect.is_matiec() => {
                let away = self.away_from_ties(node);
                self.flow.graph.convert(away, to)
            }
            _ => self.flow.graph.convert(node, to),
        }
    }

    /// A diagram rounds a tie to even. This moves a tie on to the integer that is further from zero.
    fn away_from_ties(&mut self, real: NodeId) -> NodeId {
        let graph = &mut self.flow.graph;
        let ty = graph.ty(real);
        let [half, zero] =
            [0.5, 0.0].map(|number| graph.literal(Value::from_real(ty, number).unwrap_or(Value::zero(ty))));
        let nearest = graph.convert(real, Type::Lint);
        let nearest = graph.convert(nearest, ty);
        let gap = graph.binary(Op::Sub, real, nearest);
        let distance = graph.apply(Function::Op(Op::Abs), &[gap], ty);
        let (is_not_tie, is_negative) = (graph.binary(Op::Ne, distance, half), graph.binary(Op::Lt, real, zero));
        let (down, up) = (graph.binary(Op::Sub, real, half), graph.binary(Op::Add, real, half));
        let away = graph.choose(is_negative, down, up);
        graph.choose(is_not_tie, real, away)
    }

    /// The value of an enumeration that has a number. A diagram can hold no other, so one stops the run.
    pub(super) fn value_numbered(&mut self, number: NodeId, ty: EnumType, place: SourcePlace) -> NodeId {
        let numbers = &self.symbols.enums.declared[&ty].numbers;
        self.spend(numbers.len());
        let graph = &mut self.flow.graph;
        let number =
            graph.convert(number, if graph.ty(number).widens_to(Type::Dint) { Type::Dint } else { Type::Lint });
        let (mut value, mut is_known) = (graph.literal(Value::zero(Type::Enum(ty))), graph.boolean(false));
        for (at, &own) in numbers.iter().enumerate().rev() {
            let Some(own) = Value::from_integer(graph.ty(number), own).map(|own| graph.literal(own)) else { continue };
            let (is_it, it) = (graph.binary(Op::Eq, number, own), graph.literal(Value::new(Type::Enum(ty), at as u64)));
            (value, is_known) = (graph.choose(is_it, it, value), graph.or(is_it, is_known));
        }
        let is_unknown = graph.not(is_known);
        self.forbid(is_unknown, place, format!("the number is that of a value of {}", ty.name()));
        value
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
}
