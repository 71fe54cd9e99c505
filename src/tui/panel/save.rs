//! Writes a list to a file, without replacing any.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::tui::theme;

/// Writes `moves.txt`, or if that is taken `moves-2.txt`, and so on. Gives the path that it took.
pub fn as_new_file(wanted: &Path, text: &str) -> io::Result<PathBuf> {
    let text: String = text.lines().map(|line| theme::safe(line).into_owned() + "\n").collect();
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let extension = wanted.extension().map(|extension| format!(".{}", extension.to_string_lossy())).unwrap_or_default();
    let numbered = (2..10_000).map(|number| wanted.with_file_name(format!("{stem}-{number}{extension}")));
    for path in [wanted.to_path_buf()].into_iter().chain(numbered) {
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => {
                let written = created?.write_all(text.as_bytes());
                return written.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path);
            }
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_save_leaves_the_first_alone() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["one\n", "two\n"].map(|text| as_new_file(&folder.path().join("moves.txt"), text).unwrap());
        assert_eq!(paths[1], folder.path().join("moves-2.txt"));
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["one\n", "two\n"]);
    }
}
