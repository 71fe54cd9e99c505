//! `scanloop man`: one manual page for the program and all its commands.

use std::io;

use clap::{Arg, Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, italic, roman};

use super::{Cli, DIAGRAM_HELP, Status, console};
use crate::diagnostic::Result;

const EXIT_STATUSES: &[(&str, &str)] = &[
    ("0", "All is well."),
    ("1", "The diagram ran and failed a check, or a search found a rule broken, a difference or a goal impossible."),
    ("2", "Bad input or usage, or a file that cannot be read or written."),
    ("3", "A search ended without a verdict."),
    ("130", "A signal stopped the run."),
];

const FILES: &[(&str, &str)] = &[
    ("~/.local/share/scanloop/*.retain", "What play keeps of each diagram between runs, unless --retain names a file."),
    ("FILE.resume", "Beside the retain file FILE: the unfinished runs that play goes on with."),
    (".FILE.lock", "Beside the retain file FILE, while a program has it open."),
    ("snapshots/DIAGRAM.TEST.txt", "Beside a diagram: the trace that one of its tests expects."),
    ("snapshots/DIAGRAM.TEST.found.csv", "The inputs with which a test's search broke a rule."),
];

const ENVIRONMENT: &[(&str, &str)] = &[
    ("XDG_DATA_HOME, LOCALAPPDATA", "The first that is an absolute path stands for ~/.local/share."),
    ("NO_COLOR", "Turns colour off, unless it is empty."),
    ("COLORTERM", "With truecolor or 24bit, panels show colours exactly, and not as the nearest of 256."),
];

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "To read it: scanloop man | man -l -")]
pub struct Args {}

type Section = fn(&Man, &mut dyn io::Write) -> io::Result<()>;

pub fn run(_: Args) -> Result<Status> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let head: [Section; 4] =
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_description_section];
    let mut page = render(&program, &head).join("\n");
    page += &format!("\n.PP\n{}.SH COMMANDS\n", Roff::new().text([roman(DIAGRAM_HELP)]).to_roff());
    for command in program.get_subcommands() {
        let mut sections: Vec<Section> = vec![Man::render_description_section, Man::render_options_section];
        if command.get_after_help().is_some() {
            sections.push(Man::render_extra_section);
        }
        page += &format!(".SS {command}\n{}{}\n", synopsis(command), without_headings(command, &sections));
    }
    for (heading, entries) in [("EXIT STATUS", EXIT_STATUSES), ("ENVIRONMENT", ENVIRONMENT), ("FILES", FILES)] {
        page += &glossary(heading, entries);
    }
    console::print(page)?;
    Ok(Status::Success)
}

/// With each option's value, which clap's own synopsis leaves out.
fn synopsis(command: &Command) -> String {
    let mut line = vec![bold(format!("scanloop {command}"))];
    let options = command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help");
    for (option, long) in options.filter_map(|option| Some((option, option.get_long()?))) {
        line.extend([roman(" ["), bold(format!("--{long}"))]);
        if option.get_action().takes_values() {
            line.extend([roman(" "), italic(value_name(option))]);
        }
        line.push(roman("]"));
    }
    line.extend(command.get_positionals().map(|argument| roman(format!(" {argument}"))));
    Roff::new().control("nh", []).control("na", []).text(line).control("ad", []).control("hy", []).to_roff()
}

fn value_name(option: &Arg) -> String {
    option.get_value_names().unwrap_or_default().join(" ")
}

fn glossary(heading: &str, entries: &[(&str, &str)]) -> String {
    let mut roff = Roff::new();
    roff.control("SH", [heading]);
    for &(term, meaning) in entries {
        roff.control("TP", []).text([bold(term)]).text([roman(meaning)]);
    }
    roff.to_roff()
}

/// The lines of some sections of a command's own page.
fn render(command: &Command, sections: &[Section]) -> Vec<String> {
    let (man, mut roff) = (Man::new(command.clone()), Vec::new());
    sections.iter().try_for_each(|section| section(&man, &mut roff)).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&roff).lines().map(String::from).collect()
}

fn without_headings(command: &Command, sections: &[Section]) -> String {
    let lines = render(command, sections);
    lines.iter().map(|line| if line.starts_with(".SH") { ".PP" } else { line }).collect::<Vec<_>>().join("\n")
}
