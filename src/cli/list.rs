//! `scanloop list`: the bundled diagrams and the library's blocks.

use super::{Status, console, text};
use crate::diagnostic::Result;
use crate::load::bundled;
use crate::syntax::{Macro, file};

/// List the bundled diagrams and the library's blocks
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Status> {
    let mut diagrams = Vec::new();
    for diagram in bundled::diagrams() {
        let parsed = file::parse(&diagram.source()?, &mut Default::default());
        diagrams.extend(parsed.map(|file| [diagram.name().into(), summary(&file.diagram)]));
    }
    let macros = bundled::library()?.iter().flat_map(|unit| &unit.file.macros);
    let mut blocks: Vec<[String; 2]> = macros.map(|block| [block.name.to_string(), summary(block)]).collect();
    blocks.sort();
    let (diagrams, blocks) = (text::columns(&diagrams), text::columns(&blocks));
    console::print(format_args!("Diagrams\n{diagrams}\nBlocks\n{blocks}\n`scanloop show NAME` describes one.\n"))?;
    Ok(Status::Success)
}

/// The first sentence of its `about`, or two if the first is a mere name.
fn summary(declared: &Macro) -> String {
    const SHORTEST: usize = 24;
    let about = declared.about.as_deref().unwrap_or(&declared.name.text).replace('\n', " ");
    let end = about.match_indices(". ").map(|(at, _)| at + 1).find(|&end| end >= SHORTEST);
    about[..end.unwrap_or(about.len())].into()
}
