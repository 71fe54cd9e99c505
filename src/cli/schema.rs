//! `scanloop schema`: the JSON Schema of diagram files.

use super::{Status, console};
use crate::diagnostic::Result;

/// Print the JSON Schema of diagram files, with which an editor completes keys and pins
#[derive(clap::Args)]
#[command(after_help = "Save it as scanloop.schema.json, and start each diagram with this line:
# yaml-language-server: $schema=scanloop.schema.json")]
pub struct Args {}

pub fn run(_: Args) -> Result<Status> {
    console::print(include_str!("../../scanloop.schema.json"))?;
    Ok(Status::Success)
}
