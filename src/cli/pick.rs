//! `scanloop` alone: offers the bundled diagrams, or with no terminal, prints the help.

use clap::CommandFactory;

use super::diagram::DiagramArgs;
use super::screen::{self, ScreenArgs};
use super::{Cli, Status, console, play, watch};
use crate::diagnostic::Result;
use crate::tui::{self, Choice, Terminal};

pub fn run() -> Result<Status> {
    if !tui::is_available(false) {
        console::report(Cli::command().render_help());
        return Ok(Status::BadInput);
    }
    let args = |name: String| ScreenArgs {
        diagram: DiagramArgs { diagram: name.into(), ..Default::default() },
        ..Default::default()
    };
    let mut terminal = Terminal::open()?;
    let app = match tui::pick(&mut terminal)? {
        Some(Choice::Play(name)) => play::prepare(args(name))?,
        Some(Choice::Watch(name)) => watch::prepare(&args(name))?,
        None => return Ok(Status::Success),
    };
    screen::show(app, Some(terminal))
}
