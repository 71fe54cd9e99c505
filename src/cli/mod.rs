//! The command line: a file per command, each with its `Args` and a `run`.

mod answer;
mod check;
mod completions;
mod console;
mod diagram;
mod diff;
mod export;
mod graph;
mod import;
mod length;
mod link;
mod list;
mod man;
mod pick;
mod play;
mod prove;
mod run;
mod schema;
mod screen;
mod search;
mod serve;
mod show;
mod solve;
mod test;
mod text;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Result;

/// Run, watch and test PLC-style block diagrams, scan by scan
#[derive(Parser)]
#[command(name = "scanloop", version, after_help = format!("{DIAGRAM_HELP}\n{STATUS_HELP}"))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

const DIAGRAM_HELP: &str = "DIAGRAM is a path, or the name of a bundled diagram; `scanloop list` shows those.";
const STATUS_HELP: &str = "\
Exit status: 0, all is well; 1, the diagram ran and failed a check; 2, bad input or usage;
3, a search ended without a verdict.";

/// Declares the commands, in the order of the help. The help of each is the comment on its `Args`.
macro_rules! commands {
    ($($name:ident $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($name($module::Args),)*
        }

        impl Command {
            fn run(self) -> Result<Status> {
                match self {
                    $(Command::$name(args) => $module::run(args),)*
                }
            }
        }
    };
}

commands! {
    Check check,
    Run run,
    Watch watch,
    Play play,
    Serve serve,
    Test test,
    Prove prove,
    Solve solve,
    Diff diff,
    Import import,
    Export export,
    Graph graph,
    List list,
    Show show,
    Schema schema,
    Completions completions,
    Man man,
}

/// How a command ended. An `Err` in its place is reported, and counts as `BadInput`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// The diagram ran and failed a check.
    Failed = 1,
    BadInput = 2,
    /// A search ended without a verdict.
    Unknown = 3,
    /// By Ctrl-C or a request to terminate.
    Interrupted = 130,
}

/// The whole of the `scanloop` program.
pub fn run_command_line() -> ExitCode {
    // A limit on the size of files then makes a write fail, as a full disk does, and kills nothing.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let status = Cli::parse().command.map_or_else(pick::run, Command::run).unwrap_or_else(|errors| {
        console::diagnose(&errors);
        Status::BadInput
    });
    ExitCode::from(status as u8)
}
