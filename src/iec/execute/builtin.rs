//! Calls of the standard functions, with what each dialect does where one has no result.

use super::arguments::Passed;
use super::executor::Executor;
use super::location::{Location, Member};
use super::operand::{CallSite, Given, Operand};
use crate::diagnostic::Code;
use crate::iec::flow::{NodeId, control_pin};
use crate::iec::symbols::{Coding, StandardFunction};
use crate::value::{Function, Op, Scalar, Type, Value};

impl Executor<'_, '_> {
    /// Sets `succeeds` to what its `ENO` is while it is enabled.
    pub(super) fn call_standard(
        &mut self,
        named: StandardFunction,
        passed: Passed,
        site: CallSite,
        succeeds: &mut NodeId,
    ) -> Operand {
        let Some(mut given) = self.in_pin_order(named, passed, site) else { return Operand::Invalid };
        if let (Function::Convert { from, to }, [only]) = (named.function, &given[..]) {
            return self.named_conversion(only, from, to, named.codings, site, succeeds);
        }
        let is_matiec = self.symbols.dialect.is_matiec();
        let steering = match (named.function, &given[..]) {
            (Function::Mux, [key, ..]) => self.count(key, false),
            (Function::Op(Op::Div), [_, divisor]) if is_matiec => self.settle(&divisor.operand, divisor.place),
            _ => None,
        };
        let Some(steering) = steering else { return self.function(named.function, given, site) };
        let (ty, graph) = (self.flow.graph.ty(steering), &mut self.flow.graph);
        let zero = graph.literal(Value::zero(ty));
        if named.function != Function::Mux {
            let divides = graph.binary(Op::Ne, steering, zero);
            *succeeds = divides;
            let quotient = self.function(named.function, given, site);
            // Integers that are divided by zero give zero as it is.
            let is_guarded = self.type_of(&quotient).is_none_or(|ty| !ty.is_integer())
                && self.flow.graph.truth(divides) != Some(true);
            return if is_guarded { self.zero_unless(divides, quotient, site) } else { quotient };
        }
        let Some(last) = Value::from_integer(ty, given.len() as i128 - 2).map(|last| graph.literal(last)) else {
            return self.function(named.function, given, site);
        };
        if is_matiec {
            *succeeds = graph.binary(Op::Le, steering, last);
        } else {
            let (is_negative, capped) = (graph.binary(Op::Lt, steering, zero), graph.binary(Op::Min, steering, last));
            given[0].operand =
                Operand::Node(if ty.repr().is_signed() { graph.choose(is_negative, last, capped) } else { capped });
        }
        self.function(named.function, given, site)
    }

    pub(super) fn bound(&mut self, is_upper: bool, passed: &Passed, site: CallSite) -> Operand {
        let dimension = match passed[..] {
            [(_, Operand::Object(Location { member: Member::Array(array), .. })), (_, Operand::Number(number))] => {
                let place = number.as_integer().and_then(|number| usize::try_from(number - 1).ok());
                place.and_then(|place| self.state.arrays[array].dimensions.get(place).copied())
            }
            _ if passed.iter().any(|(_, operand)| matches!(operand, Operand::Invalid)) => return Operand::Invalid,
            _ => None,
        };
        match dimension {
            Some(it) => Operand::Number(Scalar::Integer(if is_upper { it.high() } else { it.low }.into())),
            None => self.fail(
                Code::WrongWire,
                site.place,
                format!("{} takes an array and the number of a dimension", site.label),
            ),
        }
    }

    fn in_pin_order(&mut self, named: StandardFunction, passed: Passed, site: CallSite) -> Option<Vec<Given>> {
        let (function, mut pins) = (named.function, Vec::new());
        for (position, (argument, mut operand)) in passed.into_iter().enumerate() {
            let Some(pin) = argument.pin.as_ref().map_or(Some(position), |pin| function.pin_place(pin)) else {
                let message = format!("{} has no pin `{}`", site.label, argument.pin.as_deref().unwrap_or_default());
                return self.fail(Code::UnknownPin, argument.place, message);
            };
            if let Some(ty) = named.operands.filter(|_| Some(pin) != control_pin(function)) {
                let what = || format!("pin {} of {}", function.pin_name(pin), site.label);
                operand = self.fit_or_report(&operand, ty, argument.place, what).into();
            }
            pins.push((pin, Given { operand, place: argument.place }));
        }
        pins.sort_by_key(|(pin, _)| *pin);
        if pins.windows(2).any(|pair| pair[0].0 == pair[1].0)
            || pins.last().is_some_and(|(pin, _)| *pin >= pins.len().max(function.pins().0.len()))
        {
            return self.fail(
                Code::MissingPin,
                site.place,
                format!("{} leaves out a pin or gives one twice", site.label),
            );
        }
        // An input that a call by names leaves out is zero.
        let is_by_names = pins.iter().enumerate().any(|(wanted, (pin, _))| *pin != wanted);
        for pin in (0..function.pins().0.len()).filter(|_| is_by_names) {
            if pins.get(pin).is_none_or(|(given, _)| *given != pin) {
                pins.insert(pin, (pin, Given { operand: Operand::Zero, place: site.place }));
            }
        }
        Some(pins.into_iter().map(|(_, given)| given).collect())
    }

    fn named_conversion(
        &mut self,
        given: &Given,
        from: Option<Type>,
        to: Type,
        codings: [Coding; 2],
        site: CallSite,
        succeeds: &mut NodeId,
    ) -> Operand {
        let Given { operand, place } = given;
        let node = match (self.type_of(operand), from, operand) {
            (Some(Type::Enum(ty)), ..) if ty.is_text() => self.refuse(*place, "strings that are built or taken apart"),
            (_, None, &Operand::Promoted { wide, cut })
                if self.is_lax() && to.repr().width() > self.flow.graph.ty(cut).repr().width() =>
            {
                Some(wide)
            }
            (Some(Type::Enum(_)), ..) | (_, None, _) => self.settle(operand, *place),
            (_, Some(from), _) => self.fit_or_report(operand, from, *place, || format!("pin IN of {}", site.label)),
        };
        let Some(node) = node else { return Operand::Invalid };
        let is_long = self.is_lax() && (codings[0] == Coding::LongTime || matches!(operand, Operand::LongTime(_)));
        match codings {
            [Coding::Bcd, _] => Operand::Node(self.decode_bcd(node, to, succeeds)),
            [_, Coding::Bcd] => Operand::Node(self.encode_bcd(node, to)),
            [_, Coding::LongTime] if self.is_lax() => Operand::LongTime(self.long_time_of(node)),
            _ if is_long => Operand::Node(self.convert_long_time(node, to)),
            _ => Operand::Node(self.convert(node, to)),
        }
    }

    /// A digit above 9 gives zero.
    fn decode_bcd(&mut self, code: NodeId, to: Type, succeeds: &mut NodeId) -> NodeId {
        let graph = &mut self.flow.graph;
        let (digits, code) = (graph.ty(code).repr().width() / 4, graph.convert(code, Type::Ulint));
        let [nine, ten, sixteen, zero] = [9, 10, 16, 0].map(|number| graph.literal(Value::new(Type::Ulint, number)));
        let mut number = zero;
        for place in (0..digits).rev() {
            let weight = graph.literal(Value::new(Type::Ulint, 1 << (4 * place)));
            let shifted = if place == 0 { code } else { graph.binary(Op::Div, code, weight) };
            let digit = graph.binary(Op::Mod, shifted, sixteen);
            let (is_digit, tens) = (graph.binary(Op::Le, digit, nine), graph.binary(Op::Mul, number, ten));
            *succeeds = graph.and(*succeeds, is_digit);
            number = if number == zero { digit } else { graph.binary(Op::Add, tens, digit) };
        }
        let number = graph.choose(*succeeds, number, zero);
        graph.convert(number, to)
    }

    fn encode_bcd(&mut self, number: NodeId, to: Type) -> NodeId {
        let graph = &mut self.flow.graph;
        let (number, ten) = (graph.convert(number, Type::Ulint), graph.literal(Value::new(Type::Ulint, 10)));
        let mut code = graph.binary(Op::Mod, number, ten);
        for place in 1..to.repr().width() / 4 {
            let [power, weight] = [10_u64, 16].map(|base| graph.literal(Value::new(Type::Ulint, base.pow(place))));
            let shifted = graph.binary(Op::Div, number, power);
            let digit = graph.binary(Op::Mod, shifted, ten);
            let nibble = graph.binary(Op::Mul, digit, weight);
            code = graph.binary(Op::Add, code, nibble);
        }
        graph.convert(code, to)
    }
}
