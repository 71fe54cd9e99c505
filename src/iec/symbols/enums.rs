//! A project's enumerations, as types of a diagram.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::iec::names::UniqueNames;
use crate::value::{EnumType, fold_case, literal};

pub struct Enumeration {
    /// The number that each value stands for.
    pub numbers: Vec<i128>,
    /// The place of each value, by its folded name in the project.
    pub places: FxHashMap<String, usize>,
}

pub struct Enums {
    pub declared: FxHashMap<EnumType, Enumeration>,
    /// By the folded name of the type, or of an alias of it.
    pub named: FxHashMap<String, EnumType>,
    /// Those that have a value of each folded name.
    pub with_value: FxHashMap<String, Vec<EnumType>>,
    /// The type of every string, whose values are the project's literals.
    pub strings: EnumType,
    names: UniqueNames,
    keeps_numbers: bool,
}

impl Enums {
    pub fn new(keeps_numbers: bool, literals: Vec<String>) -> Enums {
        let (declared, named, with_value) = Default::default();
        Enums {
            declared,
            named,
            with_value,
            strings: EnumType::of_texts("STRING".into(), literals),
            names: UniqueNames::of_types(),
            keeps_numbers,
        }
    }

    /// None unless its values are distinct numbers.
    pub fn declare(&mut self, name: &str, declared: &[(String, Option<String>)]) -> Option<EnumType> {
        let (mut names, mut taken) = (UniqueNames::of_values(), FxHashSet::default());
        let (mut values, mut numbers, mut places) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (value, number) in declared {
            let number = match number.as_ref().filter(|_| self.keeps_numbers) {
                Some(written) => i64::try_from(literal::parse_integer(written).ok()?).ok()?.into(),
                None => numbers.last().map_or(0, |last| last + 1),
            };
            taken.insert(number).then_some(())?;
            places.insert(fold_case(value), values.len());
            values.push(names.claim(value));
            numbers.push(number);
        }
        values.first()?;
        let ty = EnumType::new(self.names.claim(name), values);
        places.keys().for_each(|key| self.with_value.entry(key.clone()).or_default().push(ty));
        self.declared.insert(ty, Enumeration { numbers, places });
        Some(ty)
    }
}
