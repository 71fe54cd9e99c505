//! Hands out names that are valid, distinct and as near to those wanted as can be.

use rustc_hash::FxHashMap;

use crate::syntax::lexer::{KEYWORDS, is_word};
use crate::value::{Function, Type, fold_case};

#[derive(Default)]
pub struct UniqueNames {
    /// Each folded name, with the last number that was put after it.
    taken: FxHashMap<String, usize>,
    names_types: bool,
}

/// As near to it as a name can be.
pub fn valid(wanted: &str) -> String {
    let name: String = wanted.chars().map(|c| if unicode_ident::is_xid_continue(c) { c } else { '_' }).collect();
    if is_word(&name) { name } else { format!("_{name}") }
}

impl UniqueNames {
    pub fn of_values() -> UniqueNames {
        let mut names = UniqueNames::default();
        names.reserve(&KEYWORDS);
        names
    }

    /// For macros and enums, which must not hide what the diagram is written in.
    pub fn of_types() -> UniqueNames {
        let mut names = UniqueNames { names_types: true, ..UniqueNames::of_values() };
        names.reserve(&["DELAY", "R_TRIG", "F_TRIG", "STRING"]);
        names
    }

    pub fn reserve(&mut self, words: &[&str]) {
        self.taken.extend(words.iter().map(|word| (fold_case(word), 0)));
    }

    pub fn is_free(&self, name: &str) -> bool {
        let is_built_in = self.names_types && (Function::named(name).is_some() || Type::named(name).is_some());
        !is_built_in && !self.taken.contains_key(&fold_case(name))
    }

    /// The name itself if it is free; else it with `_` if it is reserved, or with a number.
    pub fn claim(&mut self, wanted: &str) -> String {
        let base = valid(wanted);
        let mut name = base.clone();
        while !self.is_free(&name) {
            let number = self.taken.entry(fold_case(&base)).or_default();
            *number += 1;
            name = if *number == 1 { format!("{base}_") } else { format!("{base}_{number}") };
        }
        self.taken.insert(fold_case(&name), 1);
        name
    }

    /// A name that ends in a number, from 1.
    pub fn numbered(&mut self, stem: &str) -> String {
        let number = self.taken.entry(format!("{} numbered", fold_case(stem))).or_default();
        *number += 1;
        let wanted = format!("{stem}{number}");
        self.claim(&wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_kept_unless_they_are_taken_or_cannot_be_written() {
        let mut names = UniqueNames::of_values();
        let claimed = ["Motor", "MOTOR", "mod", "t.Q", "1st", "Größe"].map(|wanted| names.claim(wanted));
        assert_eq!(claimed, ["Motor", "MOTOR_2", "mod_", "t_Q", "_1st", "Größe"]);
        assert_eq!(["Limit", "BLINK"].map(|wanted| UniqueNames::of_types().claim(wanted)), ["Limit_", "BLINK"]);
    }
}
