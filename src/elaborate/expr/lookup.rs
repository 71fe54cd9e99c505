//! Finds types and functions by name, as a scope sees them.

use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::netlist::{Member, Scope};
use crate::value::{Function, Type, fold_case};

/// `key` is a folded name: a param that holds a type, an enum, or an elementary type.
pub fn find_type(scope: &Scope, key: &str) -> Option<Type> {
    match scope.member(key) {
        Some(&Member::Type(ty)) => Some(ty),
        _ => Type::named(key).or_else(|| scope.definition.vocabulary.enums.get(key).copied().map(Type::Enum)),
    }
}

/// A conversion may name any type that the scope can, as in `TO_of` or `Phase_TO_INT`.
pub fn find_function(scope: &Scope, key: &str) -> Option<Function> {
    Function::named(key).or_else(|| match key.strip_prefix("to_") {
        Some(to) => Some(Function::Convert { from: None, to: find_type(scope, to)? }),
        None => {
            let (from, to) = key.split_once("_to_")?;
            Some(Function::Convert { from: Some(find_type(scope, from)?), to: find_type(scope, to)? })
        }
    })
}

/// The error, with no place yet, for a name that [`find_type`] does not know.
pub fn unknown_type(scope: &Scope, written: &str) -> Diagnostic {
    let (vocabulary, key) = (&scope.definition.vocabulary, fold_case(written));
    let mut enums: Vec<&str> = vocabulary.enums.values().map(|declared| declared.name()).collect();
    enums.sort_unstable();
    let help = did_you_mean(written, Type::ELEMENTARY.map(Type::name).into_iter().chain(enums));
    Diagnostic::new(Code::UnknownType, format!("there is no type called `{written}`"))
        .help("the types include BOOL, INT, DINT, REAL and TIME")
        .maybe_help(help)
        .maybe_help(vocabulary.missing_use(&key).filter(|_| !vocabulary.macros.contains_key(&*key)))
}
