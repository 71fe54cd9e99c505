//! `scanloop check`: every error and warning, without a scan.

use std::path::{Path, PathBuf};

use super::diagram::BuildArgs;
use super::{Status, console};
use crate::debugger::Opening;
use crate::diagnostic::{Diagnostics, Result, counted, printable};
use crate::engine::EngineKind;
use crate::panel::Panel;
use crate::proof::solve::Puzzle;
use crate::syntax::testing::TestDecl;
use crate::syntax::{self, Yaml};
use crate::testing;

/// Report every error and warning in diagrams
#[derive(clap::Args)]
pub struct Args {
    /// YAML or PLCopen XML files, or names of bundled diagrams
    #[arg(required = true, value_name = "DIAGRAM")]
    diagrams: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let mut status = Status::Success;
    for diagram in &args.diagrams {
        let found = examine(diagram, &args.build);
        console::diagnose(&found);
        if found.has_errors() {
            status = Status::BadInput;
        }
        console::print(format_args!("{}: {}\n", printable(&diagram.to_string_lossy()), verdict(&found)))?;
    }
    Ok(status)
}

fn examine(diagram: &Path, build: &BuildArgs) -> Diagnostics {
    let (document, block) = match build.find(diagram) {
        Ok(found) => found,
        Err(errors) => return errors,
    };
    if let Some(dialect) = document.dialect() {
        console::report(format_args!("{} is in the dialect {dialect}", printable(&diagram.to_string_lossy())));
    }
    let tests = document.file().tests.clone();
    match build.build(document, block, 0, EngineKind::Reference) {
        Ok(mut loaded) => {
            loaded.warnings.append(testing::check(&loaded.document));
            loaded.warnings.append(Panel::check(&loaded.document.project, &mut loaded.runtime));
            loaded.warnings.append(Opening::of(&loaded.document, &mut loaded.runtime).err().unwrap_or_default());
            let goal = loaded.document.file().goal.as_ref().filter(|_| loaded.options.block.is_none());
            loaded
                .warnings
                .append(goal.and_then(|goal| Puzzle::check(loaded.runtime.netlist(), goal).err()).unwrap_or_default());
            loaded.warnings
        }
        Err(mut errors) => {
            errors.append(tests.as_ref().map(malformed_tests).unwrap_or_default());
            errors
        }
    }
}

/// The errors in tests that can be found without a diagram to run them on.
fn malformed_tests(section: &Yaml) -> Diagnostics {
    let faults = |tests: &[_]| {
        let errors = tests.iter().filter_map(|(name, body)| TestDecl::decode(name, body).err());
        Diagnostics(errors.flat_map(|errors| errors.0).collect())
    };
    syntax::testing::entries(section).map_or_else(|errors| errors, faults)
}

fn verdict(found: &Diagnostics) -> String {
    let warnings = found.0.iter().filter(|diagnostic| diagnostic.code.is_warning()).count();
    let errors = found.0.len() - warnings;
    let head = if errors == 0 { "ok".into() } else { counted(errors, "error") };
    if warnings == 0 { head } else { format!("{head}, {}", counted(warnings, "warning")) }
}
