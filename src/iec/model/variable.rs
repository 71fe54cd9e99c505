//! Variables and data types, as they are declared.

use super::source::{Passage, SourcePlace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    InOut,
    /// Also a global in its list, and a member of a structure.
    Local,
    Temporary,
    External,
    /// What a function, a method or a property's getter returns. It has their name.
    Result,
}

/// The lower and the upper bound, as constant expressions.
pub type Bounds = [Passage; 2];

#[derive(Clone)]
pub enum TypeSpec {
    /// An elementary type, `STRING`, a data type, a block or an interface.
    Named(String),
    Subrange(Box<TypeSpec>, Bounds),
    /// Each value, with its number if it is given one.
    Enumeration(Vec<(String, Option<String>)>),
    Array(Vec<Bounds>, Box<TypeSpec>),
    Structure {
        extends: Option<String>,
        members: Vec<Variable>,
    },
    /// With what it would need, such as "pointers".
    Unsupported(String),
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub role: Role,
    pub ty: TypeSpec,
    pub constant: bool,
    pub retain: bool,
    /// As Structured Text writes it: `5`, `[1, 3(0)]` or `(PT := T#1s)`.
    pub init: Option<Passage>,
    /// In capitals.
    pub address: Option<String>,
    /// It is the compiler's, and not the user's.
    pub is_hidden: bool,
    pub about: Option<String>,
    pub place: SourcePlace,
}

impl Variable {
    pub fn new(name: &str, role: Role, ty: TypeSpec, place: SourcePlace) -> Variable {
        let (constant, retain, init, address, is_hidden, about) = Default::default();
        Variable { name: name.into(), role, ty, constant, retain, init, address, is_hidden, about, place }
    }
}

#[derive(Clone)]
pub struct DataType {
    pub name: String,
    pub ty: TypeSpec,
    pub init: Option<Passage>,
    pub place: SourcePlace,
}
