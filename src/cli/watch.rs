//! `scanloop watch`: the debugger, paused before scan 1 or at a test's failure.

use super::Status;
use super::screen::{self, ScreenArgs};
use crate::debugger::{Event, Log, Setup, Subject};
use crate::diagnostic::{Diagnostics, Result};
use crate::runtime::Runtime;
use crate::testing::{self, Action, Replay};
use crate::tui::App;

/// Open a diagram in the terminal debugger, paused before scan 1
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    screen: ScreenArgs,
    /// Run this test of the file, and pause at its failure or its end
    #[arg(long, value_name = "NAME", conflicts_with_all = ["set", "block", "seed", "inputs", "retain"])]
    test: Option<String>,
}

pub fn run(args: Args) -> Result<Status> {
    args.screen.require_terminal("watch")?;
    let app = match args.test {
        Some(name) => prepare_test(args.screen, name)?,
        None => prepare(&args.screen)?,
    };
    screen::show(app, None)
}

pub fn prepare(args: &ScreenArgs) -> Result<App> {
    let mut load = args.loader()?;
    screen::prepare(load()?, args.retain.as_deref().map(screen::open_retain).transpose()?, load)
}

fn prepare_test(args: ScreenArgs, name: String) -> Result<App> {
    let (setup, replay) = load_test(&args, &name)?;
    let mut app = screen::prepare(setup, None, Box::new(move || Ok(load_test(&args, &name)?.0)))?;
    app.show_test(replay.scans, replay.failure);
    Ok(app)
}

fn load_test(args: &ScreenArgs, name: &str) -> Result<(Setup, Replay)> {
    let diagram = &args.diagram;
    let (document, _) = diagram.build.find(&diagram.diagram)?;
    let replay = testing::replay(&document, name, super::test::settings(diagram.engine))?;
    let runtime = Runtime::new(document.netlist(&replay.options)?.0, replay.seed, diagram.engine.kind);
    let mut script = Log::default();
    for &(scan, action) in &replay.actions {
        let event = match action {
            Action::Set { input, cell, value } => Event::set(input, cell, value),
            Action::Force { signal, cell, value } => Event::force(signal, cell, value),
        };
        script.add(scan, event);
    }
    let subject = Subject { name: diagram.diagram.clone(), document, options: replay.options.clone(), table: None };
    Ok((Setup { subject, runtime, script, watched: replay.watched.clone(), warnings: Diagnostics::default() }, replay))
}
