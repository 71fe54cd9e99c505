//! Reads each form of PLC project into the compiler's model.

mod editor4;
mod files;
mod form;
mod plcopen;
mod st;
mod supply;
mod twincat;
mod xml;

use std::path::Path;
use std::sync::Arc;

pub use files::Files;
pub use form::is_project;
pub use supply::Mock;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Source};
use crate::iec::model::{Dialect, Fault, Project};
use crate::iec::{self, ImportOptions, Imported, rewrite};

/// Whether a file is meant as XML. A diagram can start with a `<` only in YAML's merge key.
pub fn is_xml(source: &Source) -> bool {
    let text = source.text.trim_start();
    source.name.to_ascii_lowercase().ends_with(".xml") || (text.starts_with('<') && !text.starts_with("<<"))
}

pub fn read_xml(source: &Arc<Source>) -> Result<Project> {
    Ok(plcopen::read(source)?)
}

/// `mocks_in` reads a file that `--with` names, for a dialect and a cycle.
pub fn compile(
    mut project: Project,
    options: &ImportOptions,
    mut mocks_in: impl FnMut(&Path, Dialect, Option<i64>) -> Result<Vec<Mock>>,
) -> Result<Imported> {
    let (dialect, _) = options.toolchain(&project.detected);
    if options.all_programs {
        if options.pou.is_some() {
            return Err(Diagnostic::new(Code::Usage, "choose either one POU or all programs").into());
        }
        rewrite::all_programs(&mut project, dialect).map_err(Diagnostics)?;
    }
    for path in &options.with {
        for mock in mocks_in(path, dialect, iec::cycle(&project, options))? {
            supply::add_mock(&mock, dialect, &mut project).map_err(|fault| fault.diagnostic(&project.sources))?;
        }
    }
    supply::add_built_in(dialect, &mut project);
    rewrite::charts(&mut project, dialect);
    let faults = project.faults.iter().map(|fault| fault.diagnostic(&project.sources));
    match iec::compile(&project, options) {
        // What could not be read may be why something is missing.
        Err(errors) => Err(Diagnostics(faults.chain(errors.0).collect())),
        Ok(mut imported) => {
            let left_out = |fault: &Fault| Fault {
                code: Code::LeftOut,
                message: format!("{}; it is left out", fault.message),
                ..*fault
            };
            imported.warnings.0.extend(project.faults.iter().map(|fault| left_out(fault).diagnostic(&project.sources)));
            let wired = project.instances.iter().filter_map(|instance| instance.arguments.as_ref());
            imported.warnings.0.extend(wired.map(|arguments| {
                let message = "what the configuration wires to this program is left out without `--all-programs`";
                Diagnostic::new(Code::LeftOut, message).at(&project.sources.span(arguments.whole()))
            }));
            Ok(imported)
        }
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
