//! What a project uses and does not hold: the user's mocks, and the blocks that come with its editor.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::files::read_texts;
use crate::diagnostic::Source;
use crate::iec::model::{Dialect, Fault, PouKind, Project};
use crate::value::fold_case;

const MATIEC_BLOCKS: &str = include_str!("built_in/matiec.st");
const CODESYS_BLOCKS: &str = include_str!("built_in/codesys.st");

/// Structured Text that stands in for parts of a project.
pub struct Mock {
    pub source: Arc<Source>,
    /// Set if it is a diagram's export: the name of the block that its program is.
    pub block: Option<String>,
}

/// Reads files whose places count among the project's.
fn read_beside(source: &Arc<Source>, dialect: Dialect, project: &mut Project) -> Result<Project, Fault> {
    let mut part = Project { sources: std::mem::take(&mut project.sources), ..Project::default() };
    let outcome = read_texts(std::slice::from_ref(source), false, dialect, &mut part);
    project.sources = std::mem::take(&mut part.sources);
    outcome.map(|()| part)
}

/// Its POUs, types and globals fill gaps, and take the place of those with their names.
pub fn add_mock(mock: &Mock, dialect: Dialect, project: &mut Project) -> Result<(), Fault> {
    let mut part = read_beside(&mock.source, dialect, project)?;
    if let Some(fault) = part.faults.into_iter().next() {
        return Err(fault);
    }
    for mut pou in part.pous {
        if let (Some(block), PouKind::Program) = (&mock.block, pou.kind) {
            (pou.name, pou.kind) = (block.clone(), PouKind::Block);
        }
        match project.pous.iter_mut().find(|own| own.name.eq_ignore_ascii_case(&pou.name)) {
            Some(own) => {
                pou.is_built_in = own.is_built_in;
                *own = pou;
            }
            None => {
                // It is no candidate for the default POU.
                pou.is_built_in = true;
                project.pous.push(pou);
            }
        }
    }
    project.types.splice(0..0, part.types);
    for mut list in std::mem::take(&mut part.globals) {
        list.variables.retain(|mocked| {
            let all = project.globals.iter_mut().flat_map(|list| &mut list.variables);
            all.filter(|own| own.name.eq_ignore_ascii_case(&mocked.name)).map(|own| *own = mocked.clone()).count() == 0
        });
        match project.globals.iter_mut().find(|own| own.name.eq_ignore_ascii_case(&list.name)) {
            Some(own) => own.variables.append(&mut list.variables),
            None => project.globals.push(list),
        }
    }
    Ok(())
}

/// Those whose names the project has not taken.
pub fn add_built_in(dialect: Dialect, project: &mut Project) {
    let text = match dialect {
        Dialect::Codesys => CODESYS_BLOCKS.into(),
        _ => MATIEC_BLOCKS.replace("{seconds}", if dialect.is_matiec() { "TIME_TO_REAL" } else { "SECONDS_IN_TIME" }),
    };
    let built_in = read_beside(&Source::new("built-in blocks", text), dialect, project).unwrap_or_default();
    let names = project.pous.iter().map(|it| &it.name).chain(project.types.iter().map(|it| &it.name));
    let taken: FxHashSet<String> =
        names.chain(project.globals.iter().map(|it| &it.name)).map(|it| fold_case(it)).collect();
    for mut pou in built_in.pous.into_iter().filter(|pou| !taken.contains(&fold_case(&pou.name))) {
        pou.is_built_in = true;
        project.pous.push(pou);
    }
}
