//! What the units of one export share: the dialect, the enumerations, and the units that are called.

use rustc_hash::FxHashMap;

use super::names::Identifiers;
use super::unit::{DataType, Unit};
use crate::iec::model::Dialect;
use crate::value::{EnumType, Type};

pub struct Enumeration {
    pub name: String,
    pub values: Vec<String>,
}

pub struct Library {
    pub dialect: Dialect,
    pub enumerations: Vec<Enumeration>,
    /// Each after those that it uses.
    pub units: Vec<Unit>,
    /// Types and units. No variable may have one of their names.
    globals: Identifiers,
    /// The variables of all units so far.
    locals: Identifiers,
    enumeration_places: FxHashMap<EnumType, usize>,
    /// The name that each unit got, by the unit under the name that it asked for.
    given: FxHashMap<Unit, String>,
    /// The same for functions, whose bodies hold their names, by the name alone.
    pub(super) functions: FxHashMap<(String, Type, Type), String>,
}

impl Library {
    pub fn new(dialect: Dialect) -> Library {
        let (enumerations, units, globals, locals, enumeration_places, given, functions) = Default::default();
        Library { dialect, enumerations, units, globals, locals, enumeration_places, given, functions }
    }

    pub fn global_name(&mut self, wanted: &str) -> String {
        self.globals.claim_numbered(wanted, self.dialect, &self.locals)
    }

    pub fn keeps(&self, names: &Identifiers, wanted: &str) -> bool {
        names.is_free(wanted, self.dialect, &self.globals)
    }

    /// A variable that the user named, among a unit's `names`.
    pub fn variable_name(&mut self, names: &mut Identifiers, wanted: &str) -> String {
        let name = names.claim(wanted, self.dialect, &self.globals);
        self.locals.insert(&name);
        name
    }

    /// A variable of our own making.
    pub fn temporary_name(&mut self, names: &mut Identifiers, wanted: &str) -> String {
        let name = names.claim_numbered(wanted, self.dialect, &self.globals);
        self.locals.insert(&name);
        name
    }

    /// Adds a function block unless there is one just like it, and gives its name.
    pub fn add_block(&mut self, unit: Unit) -> String {
        if let Some(name) = self.given.get(&unit) {
            return name.clone();
        }
        let name = self.global_name(&unit.name);
        self.units.push(Unit { name: name.clone(), ..unit.clone() });
        self.given.insert(unit, name.clone());
        name
    }

    pub fn data_type(&mut self, ty: Type) -> DataType {
        match ty {
            Type::Enum(declared) => DataType::Derived(self.enumeration(declared).name.clone()),
            _ => DataType::Elementary(ty),
        }
    }

    pub(super) fn enumeration(&mut self, declared: EnumType) -> &Enumeration {
        if !self.enumeration_places.contains_key(&declared) {
            let name = self.global_name(&format!("E_{}", declared.name()));
            let values = self.variable_names(&mut Identifiers::default(), declared.values());
            self.enumeration_places.insert(declared, self.enumerations.len());
            self.enumerations.push(Enumeration { name, values });
        }
        &self.enumerations[self.enumeration_places[&declared]]
    }

    /// Those that can stay as they are come first, so that a mended name never takes the place of one.
    pub fn variable_names(&mut self, names: &mut Identifiers, wanted: &[impl AsRef<str>]) -> Vec<String> {
        let mut given = vec![String::new(); wanted.len()];
        for must_stay in [true, false] {
            for (given, wanted) in given.iter_mut().zip(wanted) {
                if given.is_empty() && (!must_stay || self.keeps(names, wanted.as_ref())) {
                    *given = self.variable_name(names, wanted.as_ref());
                }
            }
        }
        given
    }
}
