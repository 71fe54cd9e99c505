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
        "string" | "wstring" | "char" | "wchar" => "strings",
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

/// The function that an editor means by a name.
pub fn standard_function(name: &str) -> Option<Function> {
    let name = name.to_ascii_uppercase().replace("LTIME", "TIME");
    let plain = match &*name {
        "MULTIME" | "MUTIME" | "MUL_TIME" => "MUL",
        "DIVTIME" | "DIV_TIME" => "DIV",
        "ADD_TIME" => "ADD",
        "SUB_TIME" => "SUB",
        "TRUNC_INT" => "TRUNC",
        other => other.strip_prefix("ANY_").unwrap_or(other),
    };
    Function::named(plain).filter(|function| !matches!(function, Function::Reduce(_)))
}
