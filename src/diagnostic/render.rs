//! Diagnostics as text.

use super::Diagnostics;

pub fn render(diagnostics: &Diagnostics) -> String {
    let mut text = String::new();
    for found in &diagnostics.0 {
        let place = found.span.as_ref().map(|span| format!("{span}: ")).unwrap_or_default();
        text += &format!("{place}{}: {}\n", found.code.id(), found.message);
        for line in found.notes.iter().chain(&found.help) {
            text += &format!("  {line}\n");
        }
    }
    text
}
