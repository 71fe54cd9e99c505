//! Tells a comment from a row whose first cell is a spreadsheet's error. Both start with `#`.

/// The errors, in any language, that have no `!`, `?` or `/` to be known by.
const PLAIN_ERRORS: [&str; 8] =
    ["NV", "YOK", "ERROR", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "NEDOSTUPNÝ", "GETTING_DATA", "INVALID"];
/// These are errors even with nothing else on their line, where `#STOP!` is a comment.
const ENGLISH_ERRORS: [&str; 12] =
    ["N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!", "SPILL!", "ERROR!", "NV", "WERT!", "ZAHL!"];

/// What follows the `#` in the first cell, and the line from the delimiter after it on.
pub fn first_cell(line: &str) -> Option<(&str, &str)> {
    let text = line.trim_start().trim_start_matches('"').strip_prefix('#')?;
    let (cell, rest) = text.split_at(text.find([',', ';', '\t', '|']).unwrap_or(text.len()));
    Some((cell.trim_end_matches([' ', '"']), rest))
}

pub fn is_comment(line: &str, has_one_column: bool) -> bool {
    !line.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
        && first_cell(line).is_some_and(|(cell, rest)| !is_error(cell, rest, has_one_column))
}

fn is_error(cell: &str, rest: &str, has_one_column: bool) -> bool {
    // A column too narrow for its number is filled with `#`. Alone, that is a ruled line.
    if cell.len() > 1 && cell.bytes().all(|byte| byte == b'#') {
        return rest.contains(|c: char| c.is_alphanumeric());
    }
    let is_capitals =
        cell.contains(char::is_alphabetic) && !cell.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    let is_marked = cell.ends_with(['!', '?', '！']) || cell.contains('/') || PLAIN_ERRORS.contains(&cell);
    // In `#STOP!, then wait`, the comma is prose.
    let is_prose = rest
        .split([',', ';', '\t', '|'])
        .any(|cell| cell.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).count() > 1);
    ENGLISH_ERRORS.contains(&cell) || (is_capitals && is_marked && !is_prose && (has_one_column || !rest.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_in_any_language_are_no_comments() {
        let rows = [
            "#N/A",
            "#N/A  , 1",
            "#VALEUR!;1",
            "#¡DIV/0!|1",
            "\"#¿NOMBRE?\",1",
            "#Н/Д\t1",
            "#ЗНАЧ!;",
            "####,1",
            "#YOK;1",
        ];
        let comments =
            ["# a", " #a", "\"# a, b\",,", "#3,6", "#####", "#####,,", "#STOP!", "#TODO,1", "#STOP!, then wait"];
        rows.iter().for_each(|line| assert!(!is_comment(line, false), "{line}"));
        comments.iter().for_each(|line| assert!(is_comment(line, false), "{line}"));
        assert!(!is_comment("#VALEUR!", true));
    }
}
