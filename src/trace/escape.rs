//! Makes names and labels safe for where they go.

use crate::diagnostic::printable;

/// Text as a CSV cell that no spreadsheet takes for a formula.
pub fn csv_cell(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

pub fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// One word of a VCD file, in which a space ends a name, `$` starts a keyword and `:` a range of bits.
pub fn vcd_word(text: &str) -> String {
    let word =
        text.replace(", ", ",").replace(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '$' | ':'), "_");
    if word.is_empty() { "_".into() } else { word }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(
            ["-x", " =1+1", "MAX(a, b)", "a\"b"].map(csv_cell),
            ["'-x", "' =1+1", "\"MAX(a, b)\"", "\"a\"\"b\""]
        );
        assert_eq!(json_string("a\"\\\n"), r#""a\"\\\n""#);
        assert_eq!(["$end", "cell[0, 1].a AND\tb", ""].map(vcd_word), ["_end", "cell[0,1].a_AND_b", "_"]);
    }
}
