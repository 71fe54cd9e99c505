//! The command line that loads a diagram as it has been loaded here.

use std::path::Path;

use super::Document;
use crate::elaborate::Options;
use crate::syntax::Setting;

impl Document {
    /// `name` is what it was opened by.
    pub fn command_line(&self, name: &Path, options: &Options, seed: u64) -> String {
        let mut words = vec!["scanloop run".into(), shell_word(&name.to_string_lossy()), format!("--seed {seed}")];
        words.extend(options.block.iter().map(|block| format!("--block {}", shell_word(&block.text))));
        words.extend(self.import.given().iter().map(|word| shell_word(word)));
        for (name, setting) in &options.params {
            let value = match setting {
                Setting::Expr(expr) => &*expr.text.value,
                Setting::List(_, span) => span.text(),
            };
            words.push(format!("--set {}", shell_word(&format!("{name}={value}"))));
        }
        words.join(" ")
    }
}

/// Text as one word for a shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.trim_start_matches(['/', '.', '-']).starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "_-./=".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
