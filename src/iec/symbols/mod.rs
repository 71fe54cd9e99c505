//! The symbol table: what each name in a project stands for, in one dialect.

mod definition;
mod elementary;
mod enums;
mod standard;
mod types;

use rustc_hash::FxHashMap;

use super::model::{Dialect, Place, Pou, PouKind, Project, Role, Variable};
use crate::value::fold_case;
pub use definition::{Definer, Definition, Holds, PouId, Symbol};
pub use elementary::{elementary, need_of_standard_type, standard_function, without_library};
use enums::Enums;
pub use standard::counter_type;
use types::TypeResolver;

pub struct Symbols<'p> {
    pub project: &'p Project,
    pub dialect: Dialect,
    /// The project's POUs come first, at their own places.
    pub pous: Vec<Definition<'p>>,
    /// POUs and lists of globals, by folded name.
    named: FxHashMap<String, PouId>,
    /// A list and a place in it, by folded name and by address.
    pub globals: FxHashMap<String, (PouId, usize)>,
    pub enums: Enums,
}

impl<'p> Symbols<'p> {
    pub fn new(project: &'p Project, dialect: Dialect) -> Symbols<'p> {
        let shell = |pou: &'p Pou| Definition::new(&pou.name, Definer::Pou(pou), pou.place);
        let mut pous: Vec<Definition> = project.pous.iter().map(shell).collect();
        pous.extend(standard::blocks(dialect));
        let mut named = FxHashMap::default();
        for (id, pou) in pous.iter().enumerate() {
            named.entry(fold_case(&pou.name)).or_insert(id);
        }
        let mut enums = Enums::new(dialect == Dialect::Codesys || !project.is_generated_from);
        let mut resolver = TypeResolver::new(&project.types, &named, &mut pous, &mut enums);
        let add = |resolver: &mut TypeResolver<'_, 'p>, definition, variables: &'p [Variable]| {
            let id = resolver.definitions.len();
            resolver.definitions.push(definition);
            resolver.declare(id, variables);
            id
        };
        for (id, pou) in project.pous.iter().enumerate() {
            resolver.declare(id, &pou.variables);
            let parts = pou.parts.iter().map(|part| add(&mut resolver, shell(part), &part.variables)).collect();
            resolver.definitions[id].parts = parts;
        }
        for list in &project.globals {
            add(&mut resolver, Definition::new(&list.name, Definer::Globals, list.place), &list.variables);
        }
        resolver.declare_structures();
        let mut symbols = Symbols { project, dialect, pous, named, globals: FxHashMap::default(), enums };
        symbols.index_globals();
        symbols
    }

    fn index_globals(&mut self) {
        let mut implied = Definition::new("", Definer::Globals, Place::default());
        for (id, list) in self.pous.iter().enumerate().filter(|(_, pou)| pou.is_globals()) {
            let list_key = fold_case(&list.name);
            self.named.entry(list_key.clone()).or_insert(id);
            for (key, &place) in &list.members {
                self.globals.entry(key.clone()).or_insert((id, place));
                self.globals.entry(format!("{list_key}.{key}")).or_insert((id, place));
            }
        }
        // An editor's extensions declare globals outside the file; an external says all that is needed.
        for (_, external) in self.pous.iter().flat_map(|pou| pou.with_roles(&[Role::External])) {
            self.globals.entry(fold_case(&external.name)).or_insert_with(|| {
                let mut global = external.clone();
                global.variable.role = Role::Local;
                global.variable.constant &= external.init.is_some();
                implied.declare(global);
                (self.pous.len(), implied.variables.len() - 1)
            });
        }
        self.pous.push(implied);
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

    /// A POU's action, method, getter or setter.
    pub fn part(&self, pou: PouId, kind: PouKind, name: &str) -> Option<PouId> {
        let is_it = |&part: &PouId| self.pous[part].is(kind) && self.pous[part].name.eq_ignore_ascii_case(name);
        self.pous[pou].parts.iter().copied().find(is_it)
    }
}
