//! Guesses what a misspelt name was meant to be.

use crate::value::fold_case;

/// Longer text is not a slip of the fingers, and comparing it would be slow.
const MAX_LENGTH: usize = 64;

/// A help line that names the nearest candidate, if one is near enough.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    let typed: String = fold_case(typed).chars().map(half_width).collect();
    let length = typed.chars().count();
    if length > MAX_LENGTH {
        return None;
    }
    let allowed = length.div_ceil(3);
    let near = candidates.into_iter().filter_map(|candidate| {
        if candidate.as_ref().chars().count().abs_diff(length) > allowed {
            return None;
        }
        let key = fold_case(candidate.as_ref());
        let shared_start = key.chars().zip(typed.chars()).take_while(|(a, b)| a == b).count();
        let distance = strsim::osa_distance(&typed, &key);
        // Any one letter is a single change from any other.
        (distance <= allowed && (length > 1 || shared_start > 0))
            .then_some(((distance, std::cmp::Reverse(shared_start)), candidate))
    });
    near.min_by_key(|(rank, _)| *rank).map(|(_, name)| format!("did you mean {}?", name.as_ref()))
}

/// Chinese and Japanese keyboards easily type `ｔｏｎ` for `ton`.
fn half_width(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((u32::from(c) - 0xFEE0) as u8) } else { c }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_near() {
        let guesses = ["tno", "ＴＯＦ", "pump"].map(|typed| did_you_mean(typed, ["TON", "TOF"]));
        assert_eq!(guesses, [Some("did you mean TON?".into()), Some("did you mean TOF?".into()), None]);
    }
}
