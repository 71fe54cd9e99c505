//! A path or a bundled name to a netlist: encodings, `use`, and the built-in library.

pub mod bundled;
mod command;
mod project;
pub mod text;
mod uses;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use command::shell_word;
pub use project::import;

use crate::diagnostic::{Code, Diagnostics, Result, Source};
use crate::elaborate::{self, Options, Project};
use crate::iec::model::Dialect;
use crate::iec::source_map::SourceMap;
use crate::iec::{self, ImportOptions};
use crate::netlist::Netlist;
use crate::syntax::{File, Macro};
use bundled::Bundled;
use uses::{FileOrigin, Loader};

/// A diagram's file and those that it uses, parsed.
#[derive(Clone)]
pub struct Document {
    pub project: Project,
    /// The files on disk that it was read from, its own first; none if it is bundled.
    pub paths: Vec<PathBuf>,
    /// Its own file, if that is built into the program.
    pub bundled: Option<Bundled>,

    /// What was chosen from its PLC project.
    pub import: ImportOptions,
    /// For each of the diagrams that were imported, its text and the way back from it.
    source_maps: Vec<(Arc<Source>, Arc<SourceMap>)>,
    /// What was wrong with them, short of leaving no tree to go on with.
    found: Diagnostics,
}

impl Document {
    /// A path, or the name of a bundled diagram.
    pub fn open(diagram: &Path) -> Result<Document> {
        Document::open_with(diagram, &ImportOptions::default())
    }

    /// As [`Document::open`], with the options for a PLC project.
    pub fn open_with(diagram: &Path, import: &ImportOptions) -> Result<Document> {
        let origin = FileOrigin::of_diagram(diagram)?;
        let source = origin.read()?;
        Loader::default().load(Some(origin), source, import)
    }

    /// It may use no PLC project, which could have it as a mock in turn.
    fn open_mock(path: &Path) -> Result<Document> {
        Loader::for_mock().load(
            Some(FileOrigin::Disk(path.into())),
            Some(text::read_source(path)?),
            &ImportOptions::default(),
        )
    }

    /// YAML that is in no file; messages call it `name`. Its `use` is relative to the current folder.
    pub fn from_text(name: &str, text: &str) -> Result<Document> {
        Loader::default().load(None, Some(text::source(name, text.as_bytes())?), &ImportOptions::default())
    }

    pub fn file(&self) -> &Arc<File> {
        &self.project.units[0].file
    }

    /// If a macro or a diagram was imported, the map of its project, and its key among that map's units.
    fn source_map(&self, declared: &Arc<Macro>) -> Option<(Arc<SourceMap>, String)> {
        let (_, map) = self.source_maps.iter().find(|(text, _)| Arc::ptr_eq(text, &declared.name.span.source))?;
        let is_whole = self.project.units.iter().any(|unit| Arc::ptr_eq(&unit.file.diagram, declared));
        Some((Arc::clone(map), if is_whole { String::new() } else { declared.name.key.to_string() }))
    }

    /// That of the program which it was imported from, now or earlier.
    pub fn dialect(&self) -> Option<Dialect> {
        iec::imported_dialect(&self.file().source.text)
    }

    /// The netlist with its warnings, or every error and warning, those of reading included.
    pub fn netlist(&self, options: &Options) -> Result<(Netlist, Diagnostics)> {
        let mut found = self.found.clone();
        match elaborate::elaborate(&self.project, options) {
            Ok((mut netlist, mut warnings)) => {
                let scopes = netlist.scopes.entries();
                netlist.imported =
                    scopes.filter_map(|(id, scope)| Some((id, self.source_map(&scope.definition.decl)?))).collect();
                // A program's variables are there to be watched, and its calls may leave inputs out.
                let is_imported = self.dialect().is_some();
                warnings.0.retain(|warning| !(is_imported && matches!(warning.code, Code::Unused | Code::Unwired)));
                found.append(warnings);
                if found.has_errors() { Err(found) } else { Ok((netlist, found)) }
            }
            Err(errors) => {
                found.append(errors);
                Err(found)
            }
        }
    }
}

/// The block type that a file's diagram is: `TANK_CONTROL` for `tank-control.yaml`.
fn type_name(file_name: &str) -> String {
    let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy().to_uppercase();
    stem.chars().map(|c| if unicode_ident::is_xid_continue(c) { c } else { '_' }).collect()
}
