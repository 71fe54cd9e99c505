//! Searches folders for diagram files.

use std::fs;
use std::path::{Path, PathBuf};

use super::snapshot;
use crate::diagnostic::Diagnostics;
use crate::load::text::{read_source, unreadable};

/// Build output and other people's code, which may be large and hold copies of the diagrams.
const SKIPPED: &[&str] = &["target", "node_modules"];
const DIAGRAM_KEYS: &[&str] = &["blocks", "macros", "outputs", "always", "tests"];

#[derive(Default)]
pub struct Found {
    pub diagrams: Vec<PathBuf>,
    /// Snapshots whose diagram is gone.
    pub orphans: Vec<PathBuf>,
    pub errors: Diagnostics,
}

/// A folder stands for the diagrams in and below it, in order of path. Anything else stands for itself.
pub fn discover(paths: &[PathBuf]) -> Found {
    let mut found = Found::default();
    for path in paths {
        if path.is_dir() {
            let before = found.diagrams.len();
            found.search(path);
            found.diagrams[before..].sort();
        } else {
            found.diagrams.push(path.clone());
        }
    }
    let mut seen = std::collections::HashSet::new();
    found.diagrams.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    found
}

impl Found {
    fn search(&mut self, top: &Path) {
        let mut folders = vec![top.to_path_buf()];
        while let Some(folder) = folders.pop() {
            self.orphans.extend(snapshot::orphans_in(&folder).iter().map(|path| plain(path)));
            let entries = fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let entries = entries.map_err(|error| self.errors.push(unreadable(&folder.to_string_lossy(), &error)));
            for entry in entries.unwrap_or_default() {
                let (name, path) = (entry.file_name().to_string_lossy().to_lowercase(), entry.path());
                if name.starts_with('.') || SKIPPED.contains(&&*name) {
                    continue;
                }
                // A link to a folder is not followed, since it may lead round in a circle.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if (name.ends_with(".yaml") || name.ends_with(".yml")) && path.is_file() && is_diagram(&path) {
                    self.diagrams.push(plain(&path));
                }
            }
        }
    }
}

fn plain(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).into()
}

/// Passes over other tools' YAML. It judges by the text, so that a diagram with errors is not passed over too.
fn is_diagram(path: &Path) -> bool {
    read_source(path).map_or(true, |source| has_diagram_key(&source.text))
}

fn has_diagram_key(text: &str) -> bool {
    let is_key = |text: &str| {
        let key = text.split_once(':').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
        key.is_some_and(|key| DIAGRAM_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key)))
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines =
        text.lines().filter(|line| !line.trim_start().starts_with(['#', '-', '%']) && !line.trim().is_empty());
    match lines.clone().next() {
        Some(first) if first.trim_start().starts_with('{') => text.split(['{', ',', '\n']).any(is_key),
        Some(first) => lines.any(|line| indent(line) <= indent(first) && is_key(line)),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn diagrams_are_told_from_other_yaml() {
        for text in ["name: a\nTests:\n  b: [", "---\n  name: a\n  blocks: {}", r#"{"name": "a", "tests": {}}"#] {
            assert!(has_diagram_key(text), "{text}");
        }
        for text in ["", "jobs:\n  tests:\n    steps: []", "# tests: none\nservices: {}", "- tests: 1"] {
            assert!(!has_diagram_key(text), "{text}");
        }
    }
}
