//! Expressions as text, with no more brackets and types than they need.

use crate::iec::flow::control_pin;
use crate::syntax::INFIX;
use crate::value::{Function, Op, Type, Value, literal};

/// How tightly text binds, on the scale of [`INFIX`].
const CONDITIONAL: u8 = 0;
const PREFIX: u8 = 8;
const ATOM: u8 = 9;

#[derive(Clone)]
pub struct Phrase {
    /// For a place that gives numbers their type.
    pub text: String,
    /// For any other place, if that differs.
    typed: Option<String>,
    ty: Type,
    binds: u8,
    pub depth: usize,
}

impl Phrase {
    pub fn name(text: String, ty: Type) -> Phrase {
        Phrase { text, typed: None, ty, binds: ATOM, depth: 0 }
    }

    pub fn literal(value: Value) -> Phrase {
        let ty = value.ty();
        let text = match ty {
            Type::Time => format!("T#{value}"),
            Type::Enum(strings) if strings.is_text() => literal::format_text(&value.to_string()),
            Type::Enum(_) => format!("{ty}#{value}"),
            _ if ty.is_bit_string() && value.bits() > 9 => format!("16#{:X}", value.bits()),
            _ => value.to_string(),
        };
        let typed = (ty.is_number() || ty.is_bit_string()).then(|| format!("{ty}#{text}"));
        Phrase { binds: if text.starts_with('-') { PREFIX } else { ATOM }, text, typed, ty, depth: 0 }
    }

    /// As it must be written where nothing else gives it a type.
    pub fn alone(&self) -> &str {
        self.typed.as_ref().unwrap_or(&self.text)
    }

    /// With its type, and in brackets unless it binds more tightly than a comparison.
    pub fn as_operand(&self) -> String {
        if self.binds > 5 { self.alone().into() } else { format!("({})", self.alone()) }
    }

    pub fn cell(&self, place: &Phrase) -> Phrase {
        let is_fixed = place.depth == 0 && place.typed.is_some();
        let text = format!("{}[{}]", self.text, if is_fixed { &place.text } else { place.alone() });
        Phrase { depth: if is_fixed { 0 } else { place.depth + 1 }, ..Phrase::name(text, self.ty) }
    }

    pub fn bit(&self, bit: u32) -> Phrase {
        let text = if self.depth == 0 && self.typed.is_none() {
            format!("{}.{bit}", self.text)
        } else {
            format!("({}).{bit}", self.alone())
        };
        Phrase { depth: self.depth + 1, ..Phrase::name(text, Type::Bool) }
    }

    pub fn apply(function: Function, operands: &[&Phrase], ty: Type) -> Phrase {
        let scales_time = ty == Type::Time && matches!(function, Function::Op(Op::Mul | Op::Div));
        let control = if scales_time { Some(1) } else { control_pin(function) };
        let values = || (0..operands.len()).filter(|&pin| Some(pin) != control);
        let is_untyped = values().all(|pin| operands[pin].typed.is_some());
        // Where the type matters, it is written on the first value; the others then take it.
        let first = if function == Function::Sel { Some(2) } else { values().next() };
        let spell = |typed: bool| {
            let part = |(pin, operand): (usize, &&Phrase)| {
                let is_plain_count = operand.depth == 0 && operand.ty != Type::Real && operand.text.len() < 10;
                let needs_type = if Some(pin) == control { !is_plain_count } else { typed && Some(pin) == first };
                (if needs_type { operand.alone() } else { &operand.text }.to_owned(), operand.binds)
            };
            spell(function, &operands.iter().enumerate().map(part).collect::<Vec<_>>(), operands[0].ty)
        };
        // Only a choice stays untyped: a diagram would work out other functions of plain numbers in a wider type.
        let stays_untyped = is_untyped && matches!(function, Function::Sel | Function::Mux);
        let (text, binds) = spell(is_untyped && !stays_untyped);
        let depth = operands
            .iter()
            .enumerate()
            .map(|(pin, operand)| operand.depth + usize::from(!continues(function, pin, operand)))
            .max();
        Phrase { text, typed: stays_untyped.then(|| spell(true).0), ty, binds, depth: depth.unwrap_or(0).max(1) }
    }
}

fn infix(function: Function) -> Option<(&'static str, u8)> {
    INFIX.into_iter().find(|&(_, op, _)| Function::Op(op) == function).map(|(spelling, _, binds)| (spelling, binds))
}

/// Whether the operand is written as more of the same chain, and not within it.
fn continues(function: Function, pin: usize, operand: &Phrase) -> bool {
    match infix(function) {
        Some((_, binds)) => pin == 0 && operand.binds == binds,
        None => function == Function::Sel && pin == 1 && operand.binds == CONDITIONAL,
    }
}

/// Each part comes with how tightly it binds. `from` is the type of the first.
fn spell(function: Function, parts: &[(String, u8)], from: Type) -> (String, u8) {
    let bracketed =
        |pin: usize, is_needed: bool| if is_needed { format!("({})", parts[pin].0) } else { parts[pin].0.clone() };
    let at_least = |pin: usize, binds: u8| bracketed(pin, parts[pin].1 < binds);
    match function {
        Function::Sel => {
            let rest = parts[1].0.strip_prefix("IF ").filter(|_| parts[1].1 == CONDITIONAL);
            let rest = rest.map_or_else(|| format!("ELSE {}", parts[1].0), |rest| format!("ELSIF {rest}"));
            (format!("IF {} THEN {} {rest}", at_least(0, 1), at_least(2, 1)), CONDITIONAL)
        }
        Function::Op(Op::Not) => (format!("NOT {}", at_least(0, ATOM)), PREFIX),
        Function::Op(Op::Neg) => (format!("-{}", at_least(0, ATOM)), PREFIX),
        Function::Op(op) if let Some((spelling, binds)) = infix(function) => {
            let is_gate = matches!(op, Op::And | Op::Or | Op::Xor);
            let side = |pin: usize| {
                let (text, inner) = (&parts[pin].0, parts[pin].1);
                // Brackets that only help the reader: round one gate in another, and round what is compared.
                let is_unclear =
                    if is_gate { inner <= 3 } else { binds <= 5 && (inner <= 5 || text.starts_with("NOT ")) };
                bracketed(
                    pin,
                    if inner == binds && (is_gate || binds > 5) {
                        pin == 1 && !is_gate
                    } else {
                        inner < binds || is_unclear
                    },
                )
            };
            (format!("{} {spelling} {}", side(0), side(1)), binds)
        }
        _ => {
            let name = match function {
                Function::Convert { to, .. } if !matches!(from, Type::Enum(_)) => {
                    Function::Convert { from: Some(from), to }
                }
                _ => function,
            };
            let arguments: Vec<&str> = parts.iter().map(|(text, _)| &**text).collect();
            (format!("{name}({})", arguments.join(", ")), ATOM)
        }
    }
}
