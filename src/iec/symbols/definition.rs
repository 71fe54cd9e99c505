//! Whatever has members, with their types resolved: a POU, a structure or a list of globals.

use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::iec::model::{Bounds, Owner, Passage, Pou, PouKind, Role, SourcePlace, Variable};
use crate::value::{Type, fold_case};

/// A place among the definitions.
pub type PouId = usize;

#[derive(Clone)]
pub enum Holds {
    Value(Type),
    /// A block or a structure.
    Instance(PouId),
    /// With the initial value that the type of its cells gives each.
    Array(Rc<[Bounds]>, Rc<Typed>),
    /// With what it would need. That is an error only where the variable is used.
    Unsupported(String),
}

/// A type, with its aliases followed.
#[derive(Clone)]
pub struct Typed {
    pub holds: Holds,
    pub subrange: Option<Bounds>,
    pub is_long_time: bool,
    /// The initial values that the aliases give, nearest first.
    pub defaults: Vec<Passage>,
}

impl Typed {
    /// What it holds, or what its cells do.
    pub fn innermost(&self) -> &Holds {
        if let Holds::Array(_, cell) = &self.holds { cell.innermost() } else { &self.holds }
    }

    pub fn need(&self) -> Option<&String> {
        if let Holds::Unsupported(need) = self.innermost() { Some(need) } else { None }
    }
}

impl From<Holds> for Typed {
    fn from(holds: Holds) -> Typed {
        Typed { holds, subrange: None, is_long_time: false, defaults: Vec::new() }
    }
}

#[derive(Clone)]
pub struct Symbol {
    pub variable: Variable,
    pub typed: Typed,
}

impl Deref for Symbol {
    type Target = Variable;

    fn deref(&self) -> &Variable {
        &self.variable
    }
}

#[derive(Clone, Copy)]
pub enum Definer<'p> {
    Pou(&'p Pou),
    /// A standard block, with what one call of it does in Structured Text.
    Standard(&'static str),
    Structure,
    Globals(&'p Owner),
}

pub struct Definition<'p> {
    pub name: String,
    pub definer: Definer<'p>,
    /// Those of its base come first.
    pub variables: Vec<Symbol>,
    pub base: Option<PouId>,
    /// What its base would need, if that cannot be had.
    pub lacks: Option<String>,
    /// Its own actions, methods, getters and setters.
    pub parts: Vec<PouId>,
    pub place: SourcePlace,
    pub repeats_a_name: bool,
    /// Places in `variables`, by folded name and by address.
    pub(super) members: FxHashMap<String, usize>,
}

impl<'p> Definition<'p> {
    pub fn new(name: &str, definer: Definer<'p>, place: SourcePlace) -> Definition<'p> {
        let (variables, base, lacks, parts, members) = Default::default();
        Definition { name: name.into(), definer, variables, base, lacks, parts, place, repeats_a_name: false, members }
    }

    pub fn declare(&mut self, symbol: Symbol) {
        self.repeats_a_name |= self.member(&symbol.name).is_some();
        for key in symbol.address.iter().chain([&symbol.name]) {
            self.alias(key, self.variables.len());
        }
        self.variables.push(symbol);
    }

    pub fn alias(&mut self, name: &str, variable: usize) {
        self.members.entry(fold_case(name)).or_insert(variable);
    }

    pub fn member(&self, name: &str) -> Option<usize> {
        self.members.get(&fold_case(name)).copied()
    }

    /// Whether another variable has the same name.
    pub fn is_repeated(&self, variable: usize) -> bool {
        self.member(&self.variables[variable].name) != Some(variable)
    }

    pub fn is_structure(&self) -> bool {
        matches!(self.definer, Definer::Structure)
    }

    pub fn pou(&self) -> Option<&'p Pou> {
        if let Definer::Pou(pou) = self.definer { Some(pou) } else { None }
    }

    pub fn is(&self, kind: PouKind) -> bool {
        self.pou().map_or(self.is_standard() && kind == PouKind::Block, |pou| pou.kind == kind)
    }

    pub fn is_standard(&self) -> bool {
        matches!(self.definer, Definer::Standard(_))
    }

    pub fn is_globals(&self) -> bool {
        matches!(self.definer, Definer::Globals(_))
    }

    /// Whether its variables start afresh in each call.
    pub fn is_stateless(&self) -> bool {
        [PouKind::Function, PouKind::Method, PouKind::Getter, PouKind::Setter].into_iter().any(|kind| self.is(kind))
    }

    /// Whether it is a program, function block or function that the project defines.
    pub fn is_own(&self) -> bool {
        let is_whole = |kind| matches!(kind, PouKind::Program | PouKind::Block | PouKind::Function);
        self.pou().is_some_and(|pou| is_whole(pou.kind) && !pou.is_built_in)
    }

    /// Its variables of these roles, with their places.
    pub fn with_roles<'a>(&'a self, roles: &'a [Role]) -> impl Iterator<Item = (usize, &'a Symbol)> {
        self.variables.iter().enumerate().filter(|(_, variable)| roles.contains(&variable.role))
    }
}
