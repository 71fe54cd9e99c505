//! The diagrams and the block library that are built into the program.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::{text, type_name};
use crate::diagnostic::{Diagnostics, Result, Source};
use crate::elaborate::Unit;
use crate::syntax::file;

static BLOCKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/blocks");
static DIAGRAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/diagrams");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bundled {
    folder: &'static str,
    /// Within its folder.
    pub path: &'static Path,
    pub bytes: &'static [u8],
}

impl Bundled {
    fn new(folder: &'static str, file: &'static include_dir::File) -> Bundled {
        Bundled { folder, path: file.path(), bytes: file.contents() }
    }

    /// What the command line calls it: its file's stem.
    pub fn name(self) -> &'static str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// Messages call it by its path in the repository.
    pub fn source(self) -> Result<Arc<Source>> {
        text::source(&format!("{}/{}", self.folder, self.path.display()), self.bytes)
    }
}

fn yaml_files(folder: &'static str, files: &'static Dir) -> impl Iterator<Item = Bundled> {
    let mut files: Vec<Bundled> = files.files().map(|file| Bundled::new(folder, file)).collect();
    files.retain(|file| file.path.extension().is_some_and(|extension| extension == "yaml"));
    files.sort_by_key(|file| file.name());
    files.into_iter()
}

/// In order of name.
pub fn diagrams() -> impl Iterator<Item = Bundled> {
    yaml_files("diagrams", &DIAGRAMS)
}

/// Any file under `diagrams/`, snapshots included.
pub fn diagram_at(path: &Path) -> Option<Bundled> {
    DIAGRAMS.get_file(path.strip_prefix(".").unwrap_or(path)).map(|file| Bundled::new("diagrams", file))
}

/// The files of the block library in order of name, parsed once.
pub fn library() -> Result<&'static [Unit]> {
    static LIBRARY: LazyLock<Result<Vec<Unit>>> =
        LazyLock::new(|| yaml_files("blocks", &BLOCKS).map(library_unit).collect());
    LIBRARY.as_deref().map_err(Diagnostics::clone)
}

fn library_unit(bundled: Bundled) -> Result<Unit> {
    let (source, mut found) = (bundled.source()?, Diagnostics::default());
    let file = file::parse(&source, &mut found).filter(|_| !found.has_errors()).ok_or(found)?;
    Ok(Unit { file: Arc::new(file), type_name: type_name(&source.name), uses: Vec::new(), in_library: true })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Document;

    #[test]
    fn the_library_parses_and_has_the_standard_blocks() {
        let library = library().unwrap_or_else(|errors| panic!("{errors}"));
        let names: Vec<&str> =
            library.iter().flat_map(|unit| &unit.file.macros).map(|block| &*block.name.text).collect();
        for name in ["SR", "RS", "R_TRIG", "F_TRIG", "CTU", "CTD", "CTUD", "CTUD_ULINT", "TP", "TON", "TOF"] {
            assert!(names.contains(&name), "{name}");
        }
    }

    #[test]
    fn every_bundled_diagram_opens_by_its_name() {
        for diagram in diagrams() {
            let document = Document::open(diagram.name().as_ref()).unwrap_or_else(|errors| panic!("{errors}"));
            assert!(document.found.0.is_empty(), "{}", document.found);
            assert!(document.bundled == Some(diagram) && document.paths.is_empty());
        }
    }
}
