//! Folders depend one way, in the order of the table in the manual.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::repository;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn a_folder_uses_only_those_above_it() {
    let manual = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let rows = manual.lines().skip_while(|line| !line.starts_with("| `value`")).take_while(|line| !line.is_empty());
    let layers: Vec<&str> = rows.map(|row| row.split('`').nth(1).unwrap()).collect();
    let folders = fs::read_dir(repository("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), layers.len());

    for (place, layer) in layers.iter().enumerate() {
        let folder = repository("src").join(layer);
        // A test may load and run a whole diagram, whatever its layer.
        let is_test = |path: &PathBuf| path.strip_prefix(&folder).unwrap().to_string_lossy().contains("tests");
        for path in sources(&folder).iter().filter(|path| !is_test(path)) {
            let text = fs::read_to_string(path).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for below in &layers[place + 1..] {
                assert!(!product.contains(&format!("crate::{below}")), "{} uses {below}", path.display());
            }
        }
    }
}
