//! Applies operators and standard functions, in the type that their operands have in common.

use std::rc::Rc;

use super::executor::Executor;
use super::operand::{CallSite, Given, Open, Operand};
use super::signature::{as_integer, compares, fold, gives_real, takes};
use crate::diagnostic::Code;
use crate::iec::flow::{NodeId, control_pin};
use crate::value::{Function, Op, Type};

/// An untyped expression that is larger than this takes its default type.
const MAX_OPEN_OPERANDS: usize = 128;

impl Executor<'_, '_> {
    pub(super) fn function(&mut self, function: Function, mut given: Vec<Given>, site: CallSite) -> Operand {
        let CallSite { label, place, .. } = site;
        let (pins, extensible) = function.pins();
        if given.len() < pins.len() || (given.len() > pins.len() && !extensible) {
            return self.fail(
                Code::MissingPin,
                place,
                format!("{label} takes {} inputs, but has {}", pins.len(), given.len()),
            );
        }
        if given.iter().any(|given| matches!(given.operand, Operand::Invalid)) {
            return Operand::Invalid;
        }
        let is_time = |given: &Given| self.type_of(&given.operand) == Some(Type::Time);
        let operands: Vec<Operand> = given.iter().map(|given| given.operand.clone()).collect();
        let result = match function {
            Function::Move if self.is_lax() => return given.swap_remove(0).operand,
            Function::Move => return operands[0].node().map_or_else(|| given.swap_remove(0).operand, Operand::Node),
            _ if let Some(whole) = given.iter().find(|given| matches!(given.operand, Operand::Object(_))) => {
                return self
                    .refuse(whole.place, "an array, structure, block or interface as the operand of a function");
            }
            Function::Op(op @ (Op::Mul | Op::Div)) if given.iter().any(is_time) => {
                self.scale_time(op, &given, label).into()
            }
            _ => self.generic(function, given, site).unwrap_or_default(),
        };
        match result {
            Operand::Node(time) if self.flow.graph.ty(time) == Type::Time => self.held_time(function, &operands, time),
            _ => result,
        }
    }

    pub(super) fn wrong_pin<T>(
        &mut self,
        function: Function,
        pin: usize,
        given: &Given,
        label: &str,
        wanted: &str,
    ) -> Option<T> {
        let message = format!(
            "pin {} of {label} takes {wanted}, but gets {}",
            function.pin_name(pin),
            self.describe(&given.operand)
        );
        self.report.add(Code::WrongWire, given.place, message);
        None
    }

    /// A node of an integer type, or with `or_real` of any type of number.
    pub(super) fn count(&mut self, given: &Given, or_real: bool) -> Option<NodeId> {
        let node = self.settle(&given.operand, given.place)?;
        let ty = if self.is_lax() { as_integer(self.flow.graph.ty(node)) } else { self.flow.graph.ty(node) };
        (ty.is_integer() || (or_real && ty.is_real())).then(|| self.convert(node, ty))
    }

    /// A function whose value operands all have one type.
    fn generic(&mut self, function: Function, mut given: Vec<Given>, site: CallSite) -> Option<Operand> {
        let CallSite { label, place, is_operator } = site;
        let control = control_pin(function);
        if let Some(pin) = control {
            let (node, wanted) = match function {
                Function::Sel => (self.fit(&given[pin].operand, Type::Bool), "BOOL"),
                _ => (self.count(&given[pin], false), "an integer"),
            };
            given[pin].operand =
                Operand::Node(node.or_else(|| self.wrong_pin(function, pin, &given[pin], label, wanted))?);
        }
        let operands: Vec<Operand> = given.iter().map(|given| given.operand.clone()).collect();
        let values = || operands.iter().enumerate().filter(|(pin, _)| Some(*pin) != control);
        let is_real = gives_real(function)
            || function == Function::Op(Op::Trunc)
            || values().any(|(_, value)| value.is_untyped_real());
        let mut common = None;
        for (pin, ty) in values().filter_map(|(pin, value)| Some((pin, self.type_of(value)?))).collect::<Vec<_>>() {
            let earlier = *common.get_or_insert(ty);
            common = Some(
                self.join(earlier, ty).or_else(|| self.wrong_pin(function, pin, &given[pin], label, earlier.name()))?,
            );
        }
        let size =
            operands.iter().map(|operand| if let Operand::Open(open) = operand { open.size + 1 } else { 1 }).sum();
        let ty = match common {
            Some(ty) => self.working_type(function, ty, &operands, is_real),
            None if let Some(number) = fold(function, &operands) => return Some(Operand::Number(number)),
            None if size <= MAX_OPEN_OPERANDS && !compares(function) && function != Function::Op(Op::Trunc) => {
                return Some(Operand::Open(Rc::new(Open { function, operands, size, is_real })));
            }
            None if is_real => Type::Lreal,
            None => values().map(|(_, value)| value.default_type()).find(|&ty| ty != Type::Dint).unwrap_or(Type::Dint),
        };
        if !takes(function, ty) {
            let pin = values().find(|(_, value)| self.type_of(value).is_some()).map_or(0, |(pin, _)| pin);
            let message = format!("pin {} of {label} cannot take {ty}", function.pin_name(pin));
            return Some(self.fail(Code::WrongWire, given.get(pin).map_or(place, |given| given.place), message));
        }
        match self.typed(function, &operands, ty) {
            Ok(node) => Some(self.promoted(function, &operands, ty, node, is_operator)),
            Err(pin) => self.wrong_pin(function, pin, &given[pin], label, ty.name()),
        }
    }

    fn join(&self, a: Type, b: Type) -> Option<Type> {
        let lax = || {
            let (a, b) = (as_integer(a), as_integer(b));
            let widest = if a.is_real() || b.is_real() { Type::Lreal } else { Type::Lint };
            a.join(b).or((a.is_number() && b.is_number()).then_some(widest))
        };
        a.join(b).or_else(|| lax().filter(|_| self.is_lax()))
    }

    /// The type in which a function works, given that of its typed operands.
    fn working_type(&self, function: Function, mut ty: Type, operands: &[Operand], is_real: bool) -> Type {
        if self.is_lax() && (is_real || !takes(function, ty)) {
            ty = as_integer(ty);
        }
        if is_real && ty.is_integer() && (self.is_lax() || gives_real(function)) {
            return if ty.widens_to(Type::Real) { Type::Real } else { Type::Lreal };
        }
        let is_bitwise = takes(function, Type::Bool) && !takes(function, Type::Real);
        let misfit =
            operands.iter().find(|operand| matches!(operand, Operand::Number(number) if number.fit(ty).is_none()));
        let wider = misfit.filter(|_| self.is_lax() && !is_bitwise && !matches!(ty, Type::Enum(_)));
        wider.and_then(|number| self.join(ty, number.default_type())).unwrap_or(ty)
    }

    pub(super) fn close_open(&mut self, open: &Open, ty: Type) -> Option<NodeId> {
        let own = if open.is_real { Type::Lreal } else { Type::Dint };
        // Integers divide as integers, even into a real.
        if open.function == Function::Op(Op::Div) && !open.is_real && ty.is_real() {
            return self.typed(open.function, &open.operands, own).ok().map(|quotient| self.convert(quotient, ty));
        }
        let working = [ty, own].into_iter().find(|&ty| takes(open.function, ty))?;
        let node = self.typed(open.function, &open.operands, working).ok()?;
        self.fit(&Operand::Node(node), ty)
    }

    /// Applies a function to values of a type that it takes. The error is the pin that does not fit.
    pub(super) fn typed(&mut self, function: Function, operands: &[Operand], ty: Type) -> Result<NodeId, usize> {
        let mut nodes = Vec::new();
        for (pin, operand) in operands.iter().enumerate() {
            nodes.push(match operand {
                Operand::Node(node) if Some(pin) == control_pin(function) => *node,
                _ if let Some(node) = operand
                    .node()
                    .filter(|&node| function == Function::Op(Op::Pow) && self.flow.graph.ty(node).is_number()) =>
                {
                    self.convert(node, ty)
                }
                _ => self.fit(operand, ty).ok_or(pin)?,
            });
        }
        let graph = &mut self.flow.graph;
        Ok(match function {
            Function::Op(Op::Trunc) => graph.apply(function, &nodes, Type::Dint),
            _ if compares(function) => {
                let always = graph.boolean(true);
                nodes.windows(2).fold(always, |so_far, pair| {
                    let holds = graph.apply(function, pair, Type::Bool);
                    graph.and(so_far, holds)
                })
            }
            Function::Op(_) if nodes.len() > 2 => {
                nodes[1..].iter().fold(nodes[0], |a, &b| graph.apply(function, &[a, b], ty))
            }
            _ => graph.apply(function, &nodes, ty),
        })
    }
}
