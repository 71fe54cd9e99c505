//! `scanloop completions`: a script that completes commands and options in a shell.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, console};
use crate::diagnostic::Result;

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "For bash, put this in ~/.bashrc: source <(scanloop completions bash)")]
pub struct Args {
    /// The shell that is to read it
    shell: Shell,
}

pub fn run(args: Args) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "scanloop", &mut script);
    console::print(String::from_utf8_lossy(&script))?;
    Ok(Status::Success)
}
