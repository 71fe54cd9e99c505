//! Enumerations that diagrams declare.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::fold_case;

/// Interned by name and values, so a type is `Copy` and stays the same across reloads.
#[derive(Clone, Copy, Debug, Eq)]
pub struct EnumType(&'static Declaration);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Declaration {
    name: String,
    values: Vec<String>,
    keys: Vec<String>,
}

static INTERNED: LazyLock<Mutex<HashSet<&'static Declaration>>> = LazyLock::new(Mutex::default);

impl EnumType {
    pub fn new(name: String, values: Vec<String>) -> EnumType {
        let keys = values.iter().map(|value| fold_case(value)).collect();
        let declaration = Declaration { name, values, keys };
        let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = interned.get(&declaration) {
            return EnumType(known);
        }
        let leaked = Box::leak(Box::new(declaration));
        interned.insert(leaked);
        EnumType(leaked)
    }

    pub fn name(self) -> &'static str {
        &self.0.name
    }

    pub fn values(self) -> &'static [String] {
        &self.0.values
    }

    /// The place of a value, named in any letter case.
    pub fn position(self, value: &str) -> Option<usize> {
        let key = fold_case(value);
        self.0.keys.iter().position(|known| *known == key)
    }
}

impl PartialEq for EnumType {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Hash for EnumType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
