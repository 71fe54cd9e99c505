//! `scanloop man`: one manual page for the program and all its commands.

use std::io;

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::{Cli, Status, console};
use crate::diagnostic::Result;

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
    page += &format!("\n.PP\n{}\n.SH COMMANDS\n", without_headings(&program, &[Man::render_extra_section]));
    for command in program.get_subcommands() {
        let sections: [Section; 3] =
            [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section];
        page += &format!(".SS {}\n{}\n", command.get_name(), without_headings(command, &sections));
    }
    console::print(page)?;
    Ok(Status::Success)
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
