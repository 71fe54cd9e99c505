//! The toolchains whose results an import gives.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Beremiz,
    /// The OpenPLC Editor on matiec.
    Openplc,
    /// OpenPLC Editor 4 on STruC++.
    Openplc4,
    /// And what is built on it, such as TwinCAT.
    Codesys,
}

impl Dialect {
    pub const ALL: [Dialect; 4] = [Dialect::Beremiz, Dialect::Openplc, Dialect::Openplc4, Dialect::Codesys];

    pub fn name(self) -> &'static str {
        ["beremiz", "openplc", "openplc4", "codesys"][self as usize]
    }

    pub fn named(name: &str) -> Option<Dialect> {
        Dialect::ALL.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(name))
    }

    /// Whether its compiler is matiec, which turns a program into C.
    pub fn is_matiec(self) -> bool {
        matches!(self, Dialect::Beremiz | Dialect::Openplc)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The order in which the elements of a drawn body run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Top to bottom, then left to right, with the blocks that feed nothing last.
    #[default]
    Position,
    /// As the file lists them.
    Document,
    /// By position, with the blocks among the coils and variables.
    Interleaved,
}

impl Order {
    pub const ALL: [Order; 3] = [Order::Position, Order::Document, Order::Interleaved];

    pub fn name(self) -> &'static str {
        ["position", "document", "interleaved"][self as usize]
    }
}

/// What a project's files say of the toolchain that saved them.
#[derive(Clone, Default)]
pub struct Detection {
    pub dialect: Dialect,
    pub order: Order,
    /// The other dialects that it may be in.
    pub rivals: Vec<Dialect>,
}
