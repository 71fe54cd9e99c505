//! Tells which form of project a path is, and finds its files.

use std::fs;
use std::path::{Path, PathBuf};

use super::{editor4, has_extension, twincat};
use crate::diagnostic::{Code, Diagnostic};

/// Files and folders that a search looks at.
const MAX_ENTRIES: usize = 200_000;

pub enum ProjectForm {
    /// Its `project.json`, and the files of its POUs.
    Editor4(PathBuf, Vec<PathBuf>),
    /// A `.plcproj`.
    TwincatProject(PathBuf),
    TwincatFiles(Vec<PathBuf>),
    Xml(PathBuf),
    Text(Vec<PathBuf>),
}

/// Whether it is a project by its name alone. XML is also known by its text.
pub fn is_project(path: &Path) -> bool {
    path.is_dir() || (path.exists() && (ProjectForm::of_file(path).is_some() || is_named(path, "project.json")))
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

impl ProjectForm {
    pub fn of(path: &Path) -> Result<ProjectForm, Diagnostic> {
        if path.is_dir() {
            ProjectForm::of_folder(path)
        } else if is_named(path, "project.json") {
            let pous = path.with_file_name("pous");
            let files = if pous.is_dir() { files_under(&pous)? } else { Vec::new() };
            Ok(ProjectForm::Editor4(path.into(), with_extension(&files, &editor4::EXTENSIONS)))
        } else {
            Ok(ProjectForm::of_file(path).unwrap_or_else(|| ProjectForm::Xml(path.into())))
        }
    }

    fn of_file(path: &Path) -> Option<ProjectForm> {
        match () {
            () if has_extension(path, &["st"]) => Some(ProjectForm::Text(vec![path.into()])),
            () if has_extension(path, &["plcproj"]) => Some(ProjectForm::TwincatProject(path.into())),
            () => has_extension(path, &["TcPOU"]).then(|| ProjectForm::TwincatFiles(vec![path.into()])),
        }
    }

    fn of_folder(folder: &Path) -> Result<ProjectForm, Diagnostic> {
        if folder.join("project.json").is_file() && folder.join("pous").is_dir() {
            return ProjectForm::of(&folder.join("project.json"));
        }
        let (files, name) = (files_under(folder)?, folder.display());
        let (mut projects, texts) = (with_extension(&files, &["plcproj"]), with_extension(&files, &["st"]));
        let xml = files.iter().find(|file| is_named(file, "plc.xml") && file.parent() == Some(folder));
        if projects.len() > 1 {
            let names: Vec<String> = projects.iter().take(20).map(|path| format!("`{}`", path.display())).collect();
            let message = format!("`{name}` holds several TwinCAT projects: {}", names.join(", "));
            Err(Diagnostic::new(Code::WhichPou, message).help("give the path of one"))
        } else if let Some(project) = projects.pop() {
            Ok(ProjectForm::TwincatProject(project))
        } else if files.iter().any(|file| has_extension(file, &["TcPOU"])) {
            Ok(ProjectForm::TwincatFiles(with_extension(&files, &twincat::EXTENSIONS)))
        } else if let Some(xml) = xml {
            Ok(ProjectForm::Xml(xml.clone()))
        } else if !texts.is_empty() {
            Ok(ProjectForm::Text(texts))
        } else {
            let error =
                Diagnostic::new(Code::Io, format!("cannot read `{name}`: it is a folder, with no PLC project in it"));
            Err(error.help("a project's folder has `.st` files, a `.plcproj`, `plc.xml`, or `project.json` and `pous`"))
        }
    }
}

fn with_extension(files: &[PathBuf], extensions: &[&str]) -> Vec<PathBuf> {
    files.iter().filter(|file| has_extension(file, extensions)).cloned().collect()
}

/// Sorted. What is hidden is passed over, and so are links to folders, which may go round.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let (mut files, mut waiting, mut entries) = (Vec::new(), vec![folder.to_path_buf()], 0);
    while let Some(inner) = waiting.pop() {
        let unreadable = |error| Diagnostic::new(Code::Io, format!("cannot read `{}`: {error}", inner.display()));
        for entry in fs::read_dir(&inner).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            entries += 1;
            if entries > MAX_ENTRIES {
                let message = format!("`{}` is beyond the limit of {MAX_ENTRIES} files and folders", folder.display());
                return Err(Diagnostic::new(Code::Limit, message));
            } else if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.file_type().map_err(unreadable)?.is_dir() {
                waiting.push(entry.path());
            } else if entry.path().is_file() {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The file at a path that was written on Windows, where letter case does not count.
pub fn in_any_case(folder: &Path, relative: &str) -> PathBuf {
    relative.split('/').fold(folder.to_path_buf(), |folder, name| {
        let exact = folder.join(name);
        let is_alike = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().to_lowercase() == name.to_lowercase();
        let alike = || {
            Some(folder.join(fs::read_dir(Path::new(".").join(&folder)).ok()?.flatten().find(is_alike)?.file_name()))
        };
        if exact.exists() { exact } else { alike().unwrap_or(exact) }
    })
}
