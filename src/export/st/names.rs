//! Identifiers that every target accepts, each different from the others in sight.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::iec::model::Dialect;
use crate::value::Type;

const KEYWORDS: &str = "\
    action and any any_bit any_date any_derived any_elementary any_int any_magnitude any_num any_real any_string \
    array at by case configuration constant continue date date_and_time do dt else elsif en eno exit f_edge false \
    for from function function_block if initial_step interval mod non_retain not null of on or priority program \
    r_edge read_only read_write ref ref_to repeat resource retain return single step string struct task then \
    time_of_day to tod transition true type until var var_access var_config var_external var_global var_in_out \
    var_input var_output var_temp while with wstring xor end_action end_case end_configuration end_for end_function \
    end_function_block end_if end_program end_repeat end_resource end_step end_struct end_transition end_type end_var \
    end_while";
/// Each is also reserved with types after it, as in `ADD_DT_TIME`.
const STANDARD_UNITS: &str = "\
    abs acos add and asin atan concat cos ctd ctu ctud delete derivative div divtime eq exp expt f_trig find ge gt \
    hysteresis insert integral le left len limit ln log lt max mid min mod move mul multime mux ne not or pid r_trig \
    ramp replace right rol ror rs rtc sel sema shl shr sin sqrt sr sub tan tof ton tp trunc xor";
/// The configuration's own names, and macros of the C that matiec writes, where every name is in upper case.
const OTHERS: &str = "\
    config0 res0 task0 instance0 eof nan infinity huge_val bufsiz math_errno rand_max m_e m_pi char_bit int_max \
    int_min seek_set seek_cur seek_end exit_success exit_failure millisecond second minute hour day";
/// What CODESYS and later editions of the standard reserve as well.
const LATER_KEYWORDS: &str = "\
    abstract adr and_then bit char class extends final implements interface internal ldate ldt ltime ltod method \
    namespace or_else override persistent pointer private property protected public reference sizeof super this union \
    using var_inst var_stat wchar";
const CODESYS_KEYWORDS: &str = "r s cal calc calcn jmp jmpc jmpcn ld ldn ret retc retcn st stn andn orn xorn indexof";

#[derive(Clone, Default)]
pub struct Identifiers {
    taken: FxHashSet<String>,
    /// The last number that was put after each name.
    numbers: FxHashMap<String, usize>,
}

impl Identifiers {
    pub fn contains(&self, name: &str) -> bool {
        self.taken.contains(&name.to_ascii_lowercase())
    }

    pub fn insert(&mut self, name: &str) {
        self.taken.insert(name.to_ascii_lowercase());
    }

    /// Whether a name can be had just as it is.
    pub fn is_free(&self, name: &str, dialect: Dialect, outer: &Identifiers) -> bool {
        name == mended(name)
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && !(name.is_empty() || self.contains(name) || outer.contains(name) || is_reserved(name, dialect))
    }

    /// A user's name, with `v_` before it if it is reserved or taken, here or in `outer`.
    pub fn claim(&mut self, wanted: &str, dialect: Dialect, outer: &Identifiers) -> String {
        let name = mended(wanted);
        let name = if self.is_free(&name, dialect, outer) { name } else { mended(&format!("v_{name}")) };
        self.claim_numbered(&name, dialect, outer)
    }

    /// A name of our own making, with a number after it if it is taken.
    pub fn claim_numbered(&mut self, wanted: &str, dialect: Dialect, outer: &Identifiers) -> String {
        let mut stem = mended(wanted);
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            stem = mended(&format!("v_{stem}"));
        }
        let mut name = stem.clone();
        while !self.is_free(&name, dialect, outer) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.insert(&name);
        name
    }
}

/// In ASCII, with no double or final `_`.
fn mended(name: &str) -> String {
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let lead = if name.starts_with('_') && !words.is_empty() { "_" } else { "" };
    format!("{lead}{}", words.join("_"))
}

fn is_reserved(name: &str, dialect: Dialect) -> bool {
    let name = name.to_ascii_lowercase();
    let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let is_type =
        |word: &str| Type::named(word).is_some() || among("string date dt tod date_and_time time_of_day", word);
    let is_conversion = |(from, to): (&str, &str)| [from, to].iter().all(|&side| is_type(side) || side == "bcd");
    let mut stem = &name[..];
    while let Some((shorter, _)) = stem.rsplit_once('_').filter(|(_, last)| is_type(last)) {
        stem = shorter;
    }
    among(KEYWORDS, &name)
        || among(OTHERS, &name)
        || among(STANDARD_UNITS, stem)
        || is_type(&name)
        || name.strip_prefix("to_").is_some_and(is_type)
        || name.split_once("_to_").is_some_and(is_conversion)
        || (matches!(dialect, Dialect::Codesys | Dialect::Openplc4) && among(LATER_KEYWORDS, &name))
        || (dialect == Dialect::Codesys && among(CODESYS_KEYWORDS, &name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_kept_unless_it_must_change() {
        let (mut names, outer) = (Identifiers::default(), Identifiers::default());
        let wanted =
            ["level", "LEVEL", "level", "step", "max_int", "max_level", "int_to_real", "a__b_", "é1", "温度", "R"];
        let given = wanted.map(|name| names.claim(name, Dialect::Openplc, &outer));
        let expected = "level v_LEVEL v_level_2 v_step v_max_int max_level v_int_to_real a_b v_1 v R";
        assert_eq!(given.join(" "), expected);
        assert_eq!(names.claim("S", Dialect::Codesys, &outer), "v_S");
    }
}
