//! Names the files of a diagram's tests. Users keep these files, so the scheme never changes.
//!
//! A snapshot is `snapshots/DIAGRAM.TEST.txt`, and `TEST` has no dot in it.

use std::path::{Path, PathBuf};

use crate::value::fold_case;

pub const FOLDER: &str = "snapshots";
const EXTENSION: &str = ".txt";
const MAX_SLUG_LENGTH: usize = 80;

/// Relative to the diagram's folder.
pub fn snapshot_path(diagram: &Path, test: &str) -> PathBuf {
    Path::new(FOLDER).join(format!("{}.{}{EXTENSION}", diagram_part(diagram), test_part(test)))
}

/// Where the inputs that a search found are left, relative to the diagram's folder.
pub fn finding_path(diagram: &Path, test: &str) -> PathBuf {
    snapshot_path(diagram, test).with_extension("found.csv")
}

/// The names that the diagram of a snapshot may have.
pub fn diagrams_of(snapshot: &str) -> Option<[String; 2]> {
    let (diagram, _) = snapshot.strip_suffix(EXTENSION)?.rsplit_once('.')?;
    Some([format!("{diagram}.yaml"), diagram.into()])
}

/// Any extension but `.yaml` stays, so that `a.yaml` and `a.yml` share no snapshot.
fn diagram_part(diagram: &Path) -> String {
    let name = diagram.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".yaml").unwrap_or(&name).into()
}

/// The name's words, joined by dashes. Where that loses anything, a hash tells such names apart.
fn test_part(test: &str) -> String {
    let name = fold_case(test);
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
    if name.is_ascii() && words.join(" ") == name && (1..=MAX_SLUG_LENGTH).contains(&slug.len()) {
        return slug;
    }
    format!("{}_{:012x}", &slug[..slug.floor_char_boundary(MAX_SLUG_LENGTH)], fnv1a(name.as_bytes()) >> 16)
}

fn fnv1a(bytes: &[u8]) -> u64 {
    // The zeros at the end carry the last bytes up into the high bits, which are the ones that are kept.
    let padded = bytes.iter().chain(&[0; 4]);
    padded.fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_names_stay_readable() {
        let path = snapshot_path(Path::new("plant/motor.yaml"), "Trips without feedback");
        assert_eq!(path, Path::new("snapshots/motor.trips-without-feedback.txt"));
        assert_eq!(diagrams_of("motor.trips-without-feedback.txt").unwrap()[0], "motor.yaml");
        assert_eq!(snapshot_path(Path::new("a.yml"), "b"), Path::new("snapshots/a.yml.b.txt"));
    }

    #[test]
    fn any_name_gets_a_safe_file_of_its_own() {
        let (long_a, long_b) = ("é".repeat(300) + "a", "é".repeat(300) + "b");
        let names =
            ["a b", "a-b", "a/b", "a  b", "a.b", "../a b", "a < b", "a > b", "", "?", "насос", &long_a, &long_b];
        let parts: std::collections::HashSet<String> = names.iter().map(|name| test_part(name)).collect();
        assert_eq!(parts.len(), names.len());
        for part in parts {
            assert!(part.len() < 100 && part.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)), "{part}");
        }
    }
}
