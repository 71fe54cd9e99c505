//! The functions that diagrams call or place, with their names and pins.

use std::borrow::Cow;
use std::fmt;

use super::{Op, Reduction, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// A primitive under its own name. Those that take more than two inputs chain it.
    Op(Op),
    Move,
    Sel,
    Mux,
    Limit,
    Reduce(Reduction),
    /// `A_TO_B`, or `TO_B` with no `from`.
    Convert {
        from: Option<Type>,
        to: Type,
    },
}

/// Every function but the conversions.
const NAMED: [(&str, Function); 46] = [
    ("AND", Function::Op(Op::And)),
    ("OR", Function::Op(Op::Or)),
    ("XOR", Function::Op(Op::Xor)),
    ("ADD", Function::Op(Op::Add)),
    ("MUL", Function::Op(Op::Mul)),
    ("MIN", Function::Op(Op::Min)),
    ("MAX", Function::Op(Op::Max)),
    ("GT", Function::Op(Op::Gt)),
    ("GE", Function::Op(Op::Ge)),
    ("EQ", Function::Op(Op::Eq)),
    ("LE", Function::Op(Op::Le)),
    ("LT", Function::Op(Op::Lt)),
    ("SUB", Function::Op(Op::Sub)),
    ("DIV", Function::Op(Op::Div)),
    ("MOD", Function::Op(Op::Mod)),
    ("EXPT", Function::Op(Op::Pow)),
    ("NE", Function::Op(Op::Ne)),
    ("NOT", Function::Op(Op::Not)),
    ("NEG", Function::Op(Op::Neg)),
    ("MOVE", Function::Move),
    ("ABS", Function::Op(Op::Abs)),
    ("SQRT", Function::Op(Op::Sqrt)),
    ("LN", Function::Op(Op::Ln)),
    ("LOG", Function::Op(Op::Log)),
    ("EXP", Function::Op(Op::Exp)),
    ("SIN", Function::Op(Op::Sin)),
    ("COS", Function::Op(Op::Cos)),
    ("TAN", Function::Op(Op::Tan)),
    ("ASIN", Function::Op(Op::Asin)),
    ("ACOS", Function::Op(Op::Acos)),
    ("ATAN", Function::Op(Op::Atan)),
    ("TRUNC", Function::Op(Op::Trunc)),
    ("SEL", Function::Sel),
    ("MUX", Function::Mux),
    ("LIMIT", Function::Limit),
    ("SHL", Function::Op(Op::Shl)),
    ("SHR", Function::Op(Op::Shr)),
    ("ROL", Function::Op(Op::Rol)),
    ("ROR", Function::Op(Op::Ror)),
    ("ALL", Function::Reduce(Reduction::All)),
    ("ANY", Function::Reduce(Reduction::Any)),
    ("COUNT", Function::Reduce(Reduction::Count)),
    ("SUM", Function::Reduce(Reduction::Sum)),
    ("LEAST", Function::Reduce(Reduction::Least)),
    ("GREATEST", Function::Reduce(Reduction::Greatest)),
    ("FIRST", Function::Reduce(Reduction::First)),
];

impl Function {
    /// The function of that name, in any letter case.
    pub fn named(name: &str) -> Option<Function> {
        if let Some(&(_, function)) = NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Some(function);
        }
        let name = name.to_ascii_uppercase();
        if let Some(to) = name.strip_prefix("TO_") {
            return Some(Function::Convert { from: None, to: Type::named(to)? });
        }
        let (from, to) = name.split_once("_TO_")?;
        Some(Function::Convert { from: Some(Type::named(from)?), to: Type::named(to)? })
    }

    /// Every function but those of the form `A_TO_B`.
    pub fn all() -> impl Iterator<Item = Function> {
        let conversions = Type::ELEMENTARY.map(|to| Function::Convert { from: None, to });
        NAMED.into_iter().map(|(_, function)| function).chain(conversions)
    }

    /// The pins that it always has, and whether more of the same numbering may follow.
    pub fn pins(self) -> (&'static [&'static str], bool) {
        use Op::*;
        match self {
            Function::Op(And | Or | Xor | Add | Mul | Min | Max | Gt | Ge | Eq | Le | Lt) => (&["IN1", "IN2"], true),
            Function::Op(Sub | Div | Mod | Pow | Ne) => (&["IN1", "IN2"], false),
            Function::Op(Shl | Shr | Rol | Ror) => (&["IN", "N"], false),
            Function::Sel => (&["G", "IN0", "IN1"], false),
            Function::Mux => (&["K", "IN0"], true),
            Function::Limit => (&["MN", "IN", "MX"], false),
            _ => (&["IN"], false),
        }
    }

    pub fn pin_name(self, place: usize) -> Cow<'static, str> {
        match self.pins().0.get(place) {
            Some(&name) => name.into(),
            None if self == Function::Mux => format!("IN{}", place - 1).into(),
            None => format!("IN{}", place + 1).into(),
        }
    }

    /// The place of the pin of that name, in any letter case.
    pub fn pin_place(self, name: &str) -> Option<usize> {
        let (fixed, extensible) = self.pins();
        if !extensible || name.len() < 3 {
            return fixed.iter().position(|pin| pin.eq_ignore_ascii_case(name));
        }
        let number = name.get(2..)?.parse::<u32>().ok()? as usize;
        let place = if self == Function::Mux { number + 1 } else { number.checked_sub(1)? };
        self.pin_name(place).eq_ignore_ascii_case(name).then_some(place)
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Function::Convert { from: Some(from), to } => f.pad(&format!("{from}_TO_{to}")),
            Function::Convert { from: None, to } => f.pad(&format!("TO_{to}")),
            _ => f.pad(NAMED.iter().find(|(_, known)| known == self).map_or("CONVERT", |(name, _)| name)),
        }
    }
}
