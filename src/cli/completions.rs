//! `scanloop completions`: a script that completes commands, options and the bundled diagrams' names in a shell.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Status, console};
use crate::diagnostic::Result;
use crate::load::bundled;

/// The commands whose arguments take no bundled diagram.
const WITHOUT_DIAGRAMS: [&str; 2] = ["import", "completions"];

/// Adds files wherever a bundled diagram is offered. Bash itself offers them only when nothing else matches.
const BASH_FILES: &str = r#"
_scanloop_with_files() {
    _scanloop "$@"
    local word IFS=$'\n'
    for word in "${COMPREPLY[@]}"; do
        case "$word" in NAMES)
            compopt -o filenames 2>/dev/null
            COMPREPLY+=($(compgen -f -- "$2"))
            break
        esac
    done
}
complete -F _scanloop_with_files -o bashdefault -o default scanloop
"#;

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "For bash, put this in ~/.bashrc: source <(scanloop completions bash)")]
pub struct Args {
    /// The shell that is to read it
    shell: Shell,
}

pub fn run(args: Args) -> Result<Status> {
    let names: Vec<&str> = bundled::diagrams().map(|diagram| diagram.name()).collect();
    let offer = |arg: Arg| if arg.is_positional() { arg.value_parser(PossibleValuesParser::new(&names)) } else { arg };
    let mut program = Cli::command()
        .mut_subcommands(|command| if takes_diagrams(&command) { command.mut_args(offer) } else { command });
    let commands: Vec<String> =
        program.get_subcommands().filter(|command| takes_diagrams(command)).map(Command::to_string).collect();
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "scanloop", &mut script);
    let (script, listed) = (String::from_utf8_lossy(&script).into_owned(), names.join(" "));

    // To clap an argument is either a file or one of a list, and for fish it lists nothing.
    console::print(match args.shell {
        Shell::Bash => script + &BASH_FILES.replace("NAMES", &names.join("|")),
        Shell::Zsh => script.replace(&format!(":({listed})"), &format!(":{{_files; compadd {listed}}}")),
        Shell::Fish => {
            let condition = format!("__fish_seen_subcommand_from {}", commands.join(" "));
            format!("{script}complete -c scanloop -n '{condition}' -a '{listed}'\n")
        }
        _ => script,
    })?;
    Ok(Status::Success)
}

fn takes_diagrams(command: &Command) -> bool {
    command.get_positionals().next().is_some() && !WITHOUT_DIAGRAMS.contains(&command.get_name())
}
