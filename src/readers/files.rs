//! Reads the files of a project, in any form, into the model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::form::{ProjectForm, in_any_case};
use super::{editor4, plcopen, st, twincat};
use crate::diagnostic::{Code, Diagnostic, Result, Source};
use crate::iec::model::{Detection, Dialect, Fault, Order, Passage, Project, SourcePlace};
use crate::syntax::MAX_FILE_BYTES;

/// Of all the files together.
const MAX_PROJECT_BYTES: usize = 2 * MAX_FILE_BYTES;

/// The way to files' text.
pub struct Files<'a> {
    read: &'a dyn Fn(&Path) -> Result<Arc<Source>>,
    /// Those read so far.
    pub paths: Vec<PathBuf>,
    bytes: usize,
}

impl<'a> Files<'a> {
    pub fn new(read: &'a dyn Fn(&Path) -> Result<Arc<Source>>) -> Files<'a> {
        Files { read, paths: Vec::new(), bytes: 0 }
    }

    pub fn read(&mut self, path: &Path) -> Result<Arc<Source>> {
        let source = (self.read)(path)?;
        self.paths.push(path.into());
        self.bytes += source.text.len();
        if self.bytes > MAX_PROJECT_BYTES {
            let message =
                format!("with `{}`, the project is beyond the limit of {} MiB", source.name, MAX_PROJECT_BYTES >> 20);
            return Err(Diagnostic::new(Code::Limit, message).into());
        }
        Ok(source)
    }

    fn read_all(&mut self, paths: &[PathBuf]) -> Result<Vec<Arc<Source>>> {
        paths.iter().map(|path| self.read(path)).collect()
    }

    /// `dialect` says how comments nest, if the user has chosen one.
    pub fn project(&mut self, path: &Path, dialect: Option<Dialect>) -> Result<Project> {
        let mut project = Project { name: path.display().to_string(), ..Project::default() };
        let outcome = match ProjectForm::of(path)? {
            ProjectForm::Xml(file) => return Ok(plcopen::read(&self.read(&file)?)?),
            ProjectForm::Editor4(main, pous) => {
                editor4::read(&self.read(&main)?, &self.read_all(&pous)?, dialect, &mut project)
            }
            ProjectForm::TwincatProject(file) => {
                let source = self.read(&file)?;
                let (number, mut paths) = (project.sources.add(&source), Vec::new());
                for (name, place) in twincat::listed_files(&source)? {
                    let path = in_any_case(file.parent().unwrap_or(&file), &name);
                    if path.is_file() {
                        paths.push(path);
                    } else {
                        let message = format!("there is no file `{name}`");
                        project.faults.push(Fault {
                            code: Code::Io,
                            place: SourcePlace { file: number, ..place },
                            message,
                        });
                    }
                }
                return self.twincat(&paths, project);
            }
            ProjectForm::TwincatFiles(files) => return self.twincat(&files, project),
            ProjectForm::Text(files) => {
                let sources = self.read_all(&files)?;
                project.detected = st::detect(sources.iter().map(|source| &*source.text));
                let dialect = dialect.unwrap_or(project.detected.dialect);
                read_texts(&sources, sources.len() == 1, dialect, &mut project)
            }
        };
        match outcome {
            Ok(()) => Ok(project),
            Err(fault) => Err(fault.diagnostic(&project.sources).into()),
        }
    }

    fn twincat(&mut self, files: &[PathBuf], mut project: Project) -> Result<Project> {
        project.detected = Detection { dialect: Dialect::Codesys, order: Order::Document, rivals: Vec::new() };
        twincat::read(&self.read_all(files)?, &mut project);
        Ok(project)
    }
}

/// Statements with no header are a program in a file that `is_alone`, or is named like a main program.
pub fn read_texts(
    sources: &[Arc<Source>],
    is_alone: bool,
    dialect: Dialect,
    project: &mut Project,
) -> std::result::Result<(), Fault> {
    let mut reader = st::Reader::new(project, dialect);
    for source in sources {
        let (file, path) = (reader.project.sources.add(source), Path::new(&source.name));
        let is_main =
            path.file_stem().is_some_and(|stem| ["MAIN", "PLC_PRG"].iter().any(|it| stem.eq_ignore_ascii_case(it)));
        reader.read(path, &Passage::of_file(file, &source.text), is_main || is_alone)?;
    }
    reader.finish();
    Ok(())
}
