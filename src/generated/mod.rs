//! Tests that keep the generated files of the repository current. `INSTA_UPDATE=always` rewrites them.

mod blocks;
mod errors;
mod schema;
mod validate;

use std::path::Path;
use std::{env, fs};

#[track_caller]
fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(&path, text).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    let diff = similar::TextDiff::from_lines(stored.as_str(), text);
    assert!(
        stored == text,
        "{file} is stale: run `INSTA_UPDATE=always cargo test --lib generated`\n{}",
        diff.unified_diff()
    );
}

/// A Markdown table, with an empty line before it.
fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let lines = [header, ["---"; N]].map(|cells| cells.map(String::from)).into_iter().chain(rows).map(line);
    format!("\n{}", lines.collect::<String>())
}
