//! The operators and standard functions: which types they take, and what they give.

use std::rc::Rc;

use super::Machine;
use super::operand::{Open, Operand};
use crate::diagnostic::Code;
use crate::iec::flow::{NodeId, control_pin};
use crate::iec::model::Place;
use crate::value::{Function, Op, Repr, Scalar, Type};

/// An untyped expression that is larger than this takes its default type.
const LARGEST_OPEN: usize = 128;

pub struct Given {
    pub operand: Operand,
    pub place: Place,
}

fn compares(function: Function) -> bool {
    matches!(function, Function::Op(Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge))
}

fn gives_real(function: Function) -> bool {
    use Op::*;
    matches!(function, Function::Op(Sqrt | Ln | Log | Exp | Sin | Cos | Tan | Asin | Acos | Atan | Pow))
}

/// Whether the function works on values of a type.
fn takes(function: Function, ty: Type) -> bool {
    use Op::*;
    match function {
        Function::Sel | Function::Mux | Function::Op(Eq | Ne) => true,
        Function::Limit | Function::Op(Lt | Le | Gt | Ge | Min | Max) => !matches!(ty, Type::Enum(_)),
        Function::Op(And | Or | Xor | Not | Shl | Shr | Rol | Ror) => {
            ty == Type::Bool || ty.is_integer() || ty.is_bit_string()
        }
        Function::Op(Add | Sub | Neg | Abs) => ty.is_number() || ty == Type::Time,
        Function::Op(Mul | Div) => ty.is_number(),
        Function::Op(Mod) => ty.is_integer(),
        _ => ty.is_real(),
    }
}

/// The integer that CODESYS takes a bit string or an enumeration for.
fn as_integer(ty: Type) -> Type {
    match ty {
        Type::Enum(_) => Type::Dint,
        _ if ty.is_bit_string() => {
            Type::ELEMENTARY.into_iter().find(|integer| integer.repr() == ty.repr()).unwrap_or(ty)
        }
        _ => ty,
    }
}

fn fold(function: Function, operands: &[Operand]) -> Option<Scalar> {
    let Function::Op(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Mod | Op::Neg)) = function else { return None };
    let number = |operand: &Operand| if let Operand::Number(number) = operand { Some(*number) } else { None };
    let (a, b) = (number(operands.first()?)?, number(operands.last().filter(|_| operands.len() < 3)?)?);
    if let (Scalar::Integer(a), Scalar::Integer(b)) = (a, b) {
        let result = match op {
            Op::Add => a.checked_add(b),
            Op::Sub => a.checked_sub(b),
            Op::Mul => a.checked_mul(b),
            Op::Div => a.checked_div(b),
            Op::Mod => a.checked_rem(b),
            _ => a.checked_neg(),
        };
        return result.map(Scalar::Integer);
    }
    let (a, b) = (a.fit(Type::Lreal)?.bits(), b.fit(Type::Lreal).filter(|_| op != Op::Mod)?.bits());
    Some(f64::from_bits(op.apply(Repr::F64, a, b))).filter(|result| result.is_finite()).map(Scalar::Real)
}

impl Machine<'_, '_> {
    /// `label` is what messages call the block or operator.
    pub(super) fn function(&mut self, function: Function, mut given: Vec<Given>, label: &str, place: Place) -> Operand {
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
        match function {
            Function::Move => given.swap_remove(0).operand,
            Function::Convert { from, to } => {
                let Given { operand, place } = &given[0];
                let is_enum = matches!(self.type_of(operand), Some(Type::Enum(_)));
                let node = match from.filter(|_| !is_enum) {
                    Some(from) => self.fit_or_report(operand, from, *place, || format!("pin IN of {label}")),
                    None => self.settle(operand, *place),
                };
                node.map(|node| self.convert(node, to)).into()
            }
            Function::Op(op @ (Op::Mul | Op::Div)) if given.iter().any(is_time) => {
                self.scale_time(op, given, label).into()
            }
            _ => self.generic(function, given, label, place).unwrap_or_default(),
        }
    }

    fn wrong_pin<T>(&mut self, function: Function, pin: usize, given: &Given, label: &str, wanted: &str) -> Option<T> {
        let message = format!(
            "pin {} of {label} takes {wanted}, but gets {}",
            function.pin_name(pin),
            self.describe(&given.operand)
        );
        self.report.add(Code::WrongWire, given.place, message);
        None
    }

    /// A node of an integer type, or with `or_real` of any type of number.
    fn count(&mut self, given: &Given, or_real: bool) -> Option<NodeId> {
        let node = self.settle(&given.operand, given.place)?;
        let ty = if self.is_lax() { as_integer(self.flow.graph.ty(node)) } else { self.flow.graph.ty(node) };
        (ty.is_integer() || (or_real && ty.is_real())).then(|| self.convert(node, ty))
    }

    fn scale_time(&mut self, op: Op, given: Vec<Given>, label: &str) -> Option<NodeId> {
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

    /// A function whose value operands all have one type.
    fn generic(&mut self, function: Function, mut given: Vec<Given>, label: &str, place: Place) -> Option<Operand> {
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
            None if size <= LARGEST_OPEN && !compares(function) && function != Function::Op(Op::Trunc) => {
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
            Ok(node) => Some(Operand::Node(node)),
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
        let working = [ty, own].into_iter().find(|&ty| takes(open.function, ty))?;
        let node = self.typed(open.function, &open.operands, working).ok()?;
        self.fit(&Operand::Node(node), ty)
    }

    /// Applies a function to values of a type that it takes. The error is the pin that does not fit.
    fn typed(&mut self, function: Function, operands: &[Operand], ty: Type) -> Result<NodeId, usize> {
        let mut nodes = Vec::new();
        for (pin, operand) in operands.iter().enumerate() {
            nodes.push(match operand {
                Operand::Node(node) if Some(pin) == control_pin(function) => *node,
                Operand::Node(node) if function == Function::Op(Op::Pow) && self.flow.graph.ty(*node).is_number() => {
                    self.convert(*node, ty)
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
