//! The files beside a diagram, whether it is on disk or built into the program.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::{Document, bundled};
use crate::output::write_file;

pub struct Folder {
    /// The diagram's own file.
    pub diagram: PathBuf,
    pub is_bundled: bool,
}

impl Folder {
    pub fn of(document: &Document) -> Folder {
        let diagram = document.paths.first().cloned().unwrap_or_else(|| document.file().source.name.clone().into());
        Folder { diagram, is_bundled: document.bundled.is_some() }
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.diagram.parent().unwrap_or(Path::new("")).join(relative)
    }

    pub fn open(&self, relative: impl AsRef<Path>) -> io::Result<Box<dyn Read + Send>> {
        if self.is_bundled {
            return Ok(Box::new(bundled::diagram_at(relative.as_ref()).ok_or(ErrorKind::NotFound)?.bytes));
        }
        Ok(Box::new(File::open(self.path(relative))?))
    }

    /// Makes the file's folder if need be.
    pub fn write(&self, relative: &Path, text: &str) -> Result<()> {
        let path = self.path(relative);
        let folder = path.parent().unwrap_or(&path);
        let cannot =
            |error| Diagnostic::new(Code::Io, format!("cannot make the folder `{}`: {error}", folder.display()));
        fs::create_dir_all(folder).map_err(cannot)?;
        write_file(&path, text)
    }
}
