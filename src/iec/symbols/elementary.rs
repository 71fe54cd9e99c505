//! The names of the standard's types and functions.

use crate::value::{Function, Type, fold_case};

pub fn elementary(name: &str) -> Option<Type> {
    match &*fold_case(name) {
        "ltime" => Some(Type::Time),
        "bit" => Some(Type::Bool),
        _ => Type::named(name),
    }
}

/// What a type is called among the things that cannot be imported, if it is one of the standard's.
pub fn need_of_standard_type(name: &str) -> Option<&'static str> {
    Some(match &*fold_case(name) {
        "char" | "wchar" => "single characters",
        "date" | "d" | "dt" | "date_and_time" | "tod" | "time_of_day" | "ldate" | "ldt" | "ltod" => {
            "dates and times of day"
        }
        key if key.starts_with("reference to") || key.starts_with("pointer to") => "pointers",
        _ => return None,
    })
}

/// `TON` for `Standard.TON`.
pub fn without_library(name: &str) -> &str {
    match name.split_once('.') {
        Some((library, rest)) if ["standard", "tc2_standard"].contains(&&*fold_case(library)) => rest,
        _ => name,
    }
}

#[derive(Clone, Copy)]
pub struct StandardFunction {
    pub function: Function,
    /// The type of its operands, if its name gives one, as `ADD_UINT` does.
    pub operands: Option<Type>,
    /// For a conversion, what its name says of the operand and of the result.
    pub codings: [Coding; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Coding {
    Plain,
    /// Binary-coded decimal.
    Bcd,
    LongTime,
}

/// The function that an editor means by a name.
pub fn standard_function(name: &str) -> Option<StandardFunction> {
    let name = name.to_ascii_uppercase();
    let name = match name.strip_prefix("ANY_").unwrap_or(&name) {
        "MULTIME" | "MUTIME" => "MUL",
        "DIVTIME" => "DIV",
        "TRUNC_INT" => "TRUNC",
        other => other,
    };
    let (function, operands) = match name.rsplit_once('_') {
        _ if let Some(conversion) = conversion(name) => return Some(conversion),
        Some((plain, ty)) => (Function::named(plain)?, Some(elementary(ty)?).filter(|&ty| ty != Type::Time)),
        None => (Function::named(name)?, None),
    };
    let is_standard = !matches!(function, Function::Reduce(_) | Function::Convert { .. });
    is_standard.then_some(StandardFunction { function, operands, codings: [Coding::Plain; 2] })
}

fn conversion(name: &str) -> Option<StandardFunction> {
    let (from, to) = name.strip_prefix("TO_").map_or(name.split_once("_TO_"), |to| Some(("", to)))?;
    let side = |written: &str| match written.trim_start_matches("BCD_").trim_end_matches("_BCD") {
        "" => Some((None, Coding::Plain)),
        "BCD" => Some((None, Coding::Bcd)),
        "LTIME" => Some((Some(Type::Time), Coding::LongTime)),
        ty => Some((Some(elementary(ty)?), if ty == written { Coding::Plain } else { Coding::Bcd })),
    };
    let ((from, from_coding), (to, to_coding)) = (side(from)?, side(to)?);
    // `INT_TO_BCD` gives a BYTE, and the other such names a value of their operand's size.
    let to =
        to.or(from.filter(|_| to_coding == Coding::Bcd).map(|from| if from == Type::Int { Type::Byte } else { from }))?;
    Some(StandardFunction {
        function: Function::Convert { from, to },
        operands: None,
        codings: [from_coding, to_coding],
    })
}
