//! The symbol table: what each name in a project stands for, in one dialect.

mod definition;
mod elementary;
mod enums;
mod globals;
mod inheritance;
mod standard;
mod types;

use rustc_hash::FxHashMap;

use super::model::{Dialect, Pou, PouKind, Project, Variable};
use crate::value::fold_case;
pub use definition::{Definer, Definition, Holds, PouId, Symbol, Typed};
pub use elementary::{Coding, StandardFunction, elementary, need_of_standard_type, standard_function, without_library};
use enums::Enums;
use globals::Globals;
pub use standard::{counter_type, dialect_block};
use types::TypeResolver;

pub struct Symbols<'p> {
    pub project: &'p Project,
    pub dialect: Dialect,
    /// The project's POUs come first, at their own places.
    pub pous: Vec<Definition<'p>>,
    /// POUs and lists of globals, by folded name.
    named: FxHashMap<String, PouId>,
    pub globals: Globals,
    pub enums: Enums,
}

impl<'p> Symbols<'p> {
    pub fn new(project: &'p Project, dialect: Dialect, literals: Vec<String>) -> Symbols<'p> {
        let shell = |pou: &'p Pou| Definition::new(&pou.name, Definer::Pou(pou), pou.place);
        let mut pous: Vec<Definition> = project.pous.iter().map(shell).collect();
        pous.extend(standard::blocks(dialect));
        let mut named = FxHashMap::default();
        for (id, pou) in pous.iter().enumerate() {
            named.entry(fold_case(&pou.name)).or_insert(id);
        }
        let mut enums = Enums::new(dialect == Dialect::Codesys || !project.is_generated_from, literals);
        let mut resolver = TypeResolver::new(&project.types, &named, &mut pous, &mut enums);
        let add = |resolver: &mut TypeResolver<'_, 'p>, definition, variables: &'p [Variable]| {
            let id = resolver.definitions.len();
            resolver.definitions.push(definition);
            resolver.declare(id, variables);
            id
        };
        let mut bases = Vec::new();
        for (id, pou) in project.pous.iter().enumerate() {
            resolver.declare(id, &pou.variables);
            bases.extend(pou.extends.as_ref().map(|(base, _)| (id, resolver.named(base, 0).holds)));
            let parts = pou.parts.iter().map(|part| add(&mut resolver, shell(part), &part.variables)).collect();
            resolver.definitions[id].parts = parts;
        }
        for list in &project.globals {
            add(&mut resolver, Definition::new(&list.name, Definer::Globals(&list.owner), list.place), &list.variables);
        }
        bases.extend(resolver.declare_structures());
        inheritance::inherit(&mut pous, bases);
        for (id, list) in pous.iter().enumerate().filter(|(_, pou)| pou.is_globals()) {
            named.entry(fold_case(&list.name)).or_insert(id);
        }
        let globals = Globals::index(&mut pous);
        Symbols { project, dialect, pous, named, globals, enums }
    }

    pub fn pou_named(&self, name: &str) -> Option<PouId> {
        self.named.get(&fold_case(without_library(name))).copied()
    }

    /// A standard block, even if the project has one of that name.
    pub fn standard(&self, name: &str) -> PouId {
        self.pous.iter().position(|pou| pou.is_standard() && pou.name == name).expect("the block is a standard one")
    }

    pub fn own_pous(&self) -> impl Iterator<Item = (PouId, &Definition<'p>)> {
        self.pous.iter().enumerate().filter(|(_, pou)| pou.is_own())
    }

    /// A POU, and those that it extends.
    pub fn lineage(&self, pou: PouId) -> impl Iterator<Item = PouId> {
        std::iter::successors(Some(pou), |&pou| self.pous[pou].base)
    }

    /// A POU's action, method, getter or setter, after the POU or base that defines it.
    pub fn part(&self, pou: PouId, kind: PouKind, name: &str) -> Option<(PouId, PouId)> {
        let is_it = |&part: &PouId| self.pous[part].is(kind) && self.pous[part].name.eq_ignore_ascii_case(name);
        self.lineage(pou).find_map(|definer| Some((definer, self.pous[definer].parts.iter().copied().find(is_it)?)))
    }
}
