//! `scanloop play`: a diagram's panel, running in real time, with a fresh seed and its retain file.

use super::Status;
use super::link::LinkArgs;
use super::screen::{self, ScreenArgs};
use crate::debugger::Setup;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::retain::{RetainFile, default_retain_path};
use crate::tui::App;
use crate::value::fold_case;

/// Operate a diagram from its panel, in real time
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    link: LinkArgs,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.screen.require_terminal("play")?;
    if args.link.record.is_some() {
        // With a seed the run starts afresh, as a record must.
        args.screen.diagram.seed.get_or_insert_with(fresh_seed);
    }
    let mut app = prepare(args.screen)?;
    args.link.attach(&mut app)?;
    screen::show(app)
}

pub fn prepare(mut args: ScreenArgs) -> Result<App> {
    let resumes = args.diagram.seed.is_none() && args.inputs.is_none();
    args.diagram.seed.get_or_insert_with(fresh_seed);
    let mut load = args.loader()?;
    let mut setup = load()?;
    let mut retain = match &args.retain {
        Some(path) => Some(screen::open_retain(path)?),
        None if setup.subject.options.block.is_some() => None,
        None => default_retain(&mut setup)?,
    };
    if let Some(file) = &mut retain {
        file.keep_runs(&variant(&args, &setup));
        if resumes {
            setup.warnings.0.extend(file.resume(&mut setup.runtime));
        }
    }
    let mut app = screen::prepare(setup, retain, load)?;
    app.play();
    Ok(app)
}

/// Short enough to type again.
fn fresh_seed() -> u64 {
    fastrand::u32(..).into()
}

/// What was asked for besides the diagram, however it was spelt. A run is gone on with only on the same terms.
fn variant(args: &ScreenArgs, setup: &Setup) -> String {
    let plain = |text: &str| fold_case(text).split_whitespace().collect::<String>();
    let params = &setup.subject.document.file().diagram.params;
    let defaults: Vec<String> =
        params.iter().map(|param| plain(&format!("{}={}", param.name, param.value.span().text()))).collect();
    let mut asked: Vec<String> = args.diagram.build.set.iter().map(|assignment| plain(assignment)).collect();
    asked.retain(|assignment| !defaults.contains(assignment));
    asked.sort();
    asked.join(" ")
}

/// A home that cannot be written is no reason not to play. A damaged file is, since it would be lost.
fn default_retain(setup: &mut Setup) -> Result<Option<RetainFile>> {
    let path = default_retain_path(&setup.subject.name, &setup.subject.document);
    match path.and_then(|path| screen::open_retain(&path)) {
        Err(errors) if errors.0[0].code == Code::Io => {
            let message = format!("{}, so this run saves nothing", errors.0[0].message);
            if setup.runtime.netlist().retains() {
                setup.warnings.push(Diagnostic::new(Code::Io, message));
            }
            Ok(None)
        }
        opened => opened.map(Some),
    }
}
