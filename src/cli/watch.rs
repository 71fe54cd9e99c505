//! `scanloop watch`: the debugger, paused at the diagram's first screen or at a test's failure.

use super::Status;
use super::link::LinkArgs;
use super::screen::{self, ScreenArgs};
use crate::debugger::{Log, Setup, Subject, TestRun};
use crate::diagnostic::{Diagnostics, Result};
use crate::runtime::Runtime;
use crate::syntax::{Expr, Text};
use crate::testing::{self, Replay};
use crate::tui::App;

/// Open a diagram in the terminal debugger, paused
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    link: LinkArgs,
    /// Run this test of the file, again at each save, and pause at its failure or its end
    #[arg(long, value_name = "NAME", conflicts_with_all = ["set", "block", "seed", "inputs", "retain", "modbus", "record"])]
    test: Option<String>,
    /// Pause when this BOOL becomes TRUE, or this other value changes (repeatable)
    #[arg(long = "break", value_name = "EXPR")]
    breakpoints: Vec<String>,
    /// Start with this in the waves, and not the inputs and outputs (repeatable)
    #[arg(long = "watch", value_name = "EXPR")]
    waves: Vec<String>,
}

pub fn run(args: Args) -> Result<Status> {
    args.screen.require_terminal("watch")?;
    let mut app = match args.test {
        Some(name) => {
            let load = move || load_test(&args.screen, &name);
            screen::prepare(load()?, None, Box::new(load))?
        }
        None => load(&args.screen)?,
    };
    args.link.attach(&mut app)?;
    for text in &args.breakpoints {
        app.debugger.add_breakpoint(&Expr::parse(Text::standalone("--break", text))?)?;
    }
    app.debugger.waves.retain(|_| args.waves.is_empty());
    for text in &args.waves {
        app.debugger.watch(&Expr::parse(Text::standalone("--watch", text))?)?;
    }
    app.keeps_waves |= !args.waves.is_empty();
    app.begin_watching();
    screen::show(app)
}

pub fn prepare(args: &ScreenArgs) -> Result<App> {
    let mut app = load(args)?;
    app.begin_watching();
    Ok(app)
}

fn load(args: &ScreenArgs) -> Result<App> {
    let mut load = args.loader()?;
    screen::prepare(load()?, args.retain.as_deref().map(screen::open_retain).transpose()?, load)
}

pub fn load_test(args: &ScreenArgs, name: &str) -> Result<Setup> {
    let diagram = &args.diagram;
    let (document, _) = diagram.build.find(&diagram.diagram)?;
    let replay = testing::replay(&document, name, super::test::settings(diagram.engine))?;
    let runtime = Runtime::new(document.netlist(&replay.options)?.0, replay.seed, diagram.engine.kind);
    let mut script = Log::default();
    replay.events.iter().for_each(|&(scan, event)| script.add(scan, event));
    let Replay { options, scans, failure, missed, watched, .. } = replay;
    let subject = Subject { name: diagram.diagram.clone(), document, options, table: None };
    let test = Some(TestRun { scans, failure, missed });
    Ok(Setup { subject, runtime, script, watched, warnings: Diagnostics::default(), test })
}
