//! `scanloop` alone: the launcher, or with no terminal, the help.

use clap::CommandFactory;

use super::screen::ScreenArgs;
use super::{Cli, Status, console, play, watch};
use crate::diagnostic::Result;
use crate::tui::{self, Ending, Launcher, Terminal};

pub fn run() -> Result<Status> {
    if !tui::is_available(false) {
        console::report(Cli::command().render_help());
        return Ok(Status::BadInput);
    }
    let (mut launcher, mut terminal) = (Launcher::new()?, Terminal::open()?);
    while let Some(choice) = launcher.choose(&mut terminal)? {
        let mut args = ScreenArgs::default();
        (args.diagram.diagram, args.diagram.build.set) = (choice.name.into(), choice.params);
        let mut app = if choice.watch { watch::prepare(&args)? } else { play::prepare(args)? };
        app.is_from_launcher = true;
        match tui::show(app, &mut terminal)? {
            Ending::Quit => {}
            Ending::Interrupt => break,
            Ending::Signal => return Ok(Status::Interrupted),
        }
    }
    Ok(Status::Success)
}
