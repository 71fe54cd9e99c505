//! Follows the names of types to what they stand for.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::definition::{Definer, Definition, Holds, PouId, Symbol, Typed};
use super::elementary::{elementary, need_of_standard_type, without_library};
use super::enums::Enums;
use crate::iec::model::{DataType, SourcePlace, TypeSpec, Variable};
use crate::syntax::MAX_NESTING;
use crate::value::{Type, fold_case};

pub struct TypeResolver<'a, 'p> {
    pub definitions: &'a mut Vec<Definition<'p>>,
    pub enums: &'a mut Enums,
    pous: &'a FxHashMap<String, PouId>,
    data_types: FxHashMap<String, &'p DataType>,
    /// What each enumeration and structure was made into.
    made: FxHashMap<*const TypeSpec, Holds>,
    /// The structures whose members are yet to be resolved.
    waiting: Vec<(PouId, &'p [Variable], Option<&'p String>)>,
}

impl<'a, 'p> TypeResolver<'a, 'p> {
    pub fn new(
        types: &'p [DataType],
        pous: &'a FxHashMap<String, PouId>,
        definitions: &'a mut Vec<Definition<'p>>,
        enums: &'a mut Enums,
    ) -> Self {
        let data_types = types.iter().rev().map(|declared| (fold_case(&declared.name), declared)).collect();
        let (made, waiting) = Default::default();
        let mut resolver = TypeResolver { definitions, enums, pous, data_types, made, waiting };
        for declared in types {
            if let Holds::Value(Type::Enum(ty)) =
                resolver.resolve(&declared.ty, &declared.name, declared.place, 0).holds
            {
                resolver.enums.named.entry(fold_case(&declared.name)).or_insert(ty);
            }
        }
        resolver
    }

    pub fn declare(&mut self, holder: PouId, variables: &'p [Variable]) {
        for variable in variables {
            let typed = self.resolve(&variable.ty, &format!("{}_type", variable.name), variable.place, 0);
            self.definitions[holder].declare(Symbol { variable: variable.clone(), typed });
        }
    }

    /// Gives each structure that extends another, with the other's name.
    pub fn declare_structures(&mut self) -> Vec<(PouId, Holds)> {
        let mut bases = Vec::new();
        while let Some((id, members, extends)) = self.waiting.pop() {
            self.declare(id, members);
            bases.extend(extends.map(|base| (id, self.named(base, 0).holds)));
        }
        bases
    }

    /// `name` is for the type, should it have none.
    fn resolve(&mut self, spec: &'p TypeSpec, name: &str, place: SourcePlace, depth: usize) -> Typed {
        if let Some(known) = self.made.get(&std::ptr::from_ref(spec)) {
            return known.clone().into();
        }
        let holds = match spec {
            _ if depth > MAX_NESTING => Holds::Unsupported("a type that is defined in terms of itself".into()),
            TypeSpec::Named(name) => return self.named(name, depth),
            TypeSpec::Subrange(base, bounds) => {
                return Typed { subrange: Some(bounds.clone()), ..self.resolve(base, name, place, depth + 1) };
            }
            TypeSpec::Array(bounds, cell) => {
                Holds::Array(bounds.as_slice().into(), Rc::new(self.resolve(cell, name, place, depth + 1)))
            }
            TypeSpec::Unsupported(need) => Holds::Unsupported(need.clone()),
            TypeSpec::Enumeration(values) => match self.enums.declare(name, values) {
                Some(ty) => Holds::Value(Type::Enum(ty)),
                None => Holds::Unsupported(format!("the enumeration `{name}`, whose values are not distinct numbers")),
            },
            TypeSpec::Structure { extends, members } => {
                self.waiting.push((self.definitions.len(), members, extends.as_ref()));
                self.definitions.push(Definition::new(name, Definer::Structure, place));
                Holds::Instance(self.definitions.len() - 1)
            }
        };
        self.made.insert(spec, holds.clone());
        holds.into()
    }

    pub fn named(&mut self, name: &str, depth: usize) -> Typed {
        let key = fold_case(without_library(name));
        if let Some(ty) = Type::named(name) {
            return Holds::Value(ty).into();
        }
        if let Some(&alias) = self.data_types.get(&key) {
            let mut typed = self.resolve(&alias.ty, &alias.name, alias.place, depth + 1);
            typed.defaults.splice(0..0, alias.init.clone());
            return typed;
        }
        let undefined = || format!("the block or type `{name}`, which the project does not define");
        Typed::from(match (self.pous.get(&key), elementary(name)) {
            (Some(&pou), _) => Holds::Instance(pou),
            (_, Some(ty)) => return Typed { is_long_time: ty == Type::Time, ..Holds::Value(ty).into() },
            _ if ["string", "wstring"].contains(&&*key) => Holds::Value(Type::Enum(self.enums.strings)),
            _ => Holds::Unsupported(need_of_standard_type(name).map_or_else(undefined, String::from)),
        })
    }
}
