//! Enumerations that diagrams declare.

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::fold_case;

/// Interned by name and values, so a type is `Copy` and stays the same across reloads.
#[derive(Clone, Copy, Debug, Eq)]
pub struct EnumType(&'static Declaration);

#[derive(Debug, PartialEq, Eq)]
struct Declaration {
    name: String,
    values: Vec<String>,
    /// By folded name, or by text.
    places: HashMap<String, usize>,
    is_text: bool,
}

impl Hash for Declaration {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.values).hash(state);
    }
}

static INTERNED: LazyLock<Mutex<HashSet<&'static Declaration>>> = LazyLock::new(Mutex::default);

impl EnumType {
    pub fn new(name: String, values: Vec<String>) -> EnumType {
        let places = values.iter().enumerate().rev().map(|(place, value)| (fold_case(value), place)).collect();
        EnumType::intern(Declaration { name, values, places, is_text: false })
    }

    /// One whose values are labels: any text, in which letter case counts.
    pub fn of_texts(name: String, values: Vec<String>) -> EnumType {
        let places = values.iter().enumerate().rev().map(|(place, value)| (value.clone(), place)).collect();
        EnumType::intern(Declaration { name, values, places, is_text: true })
    }

    fn intern(declaration: Declaration) -> EnumType {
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

    pub fn is_text(self) -> bool {
        self.0.is_text
    }

    /// The place of a value. A name may be in any letter case.
    pub fn position(self, value: &str) -> Option<usize> {
        if self.is_text() { self.0.places.get(value).copied() } else { self.0.places.get(&fold_case(value)).copied() }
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
