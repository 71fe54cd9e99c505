//! What `watch` and `play` share: their options, and the way from those to the screen.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Status;
use super::diagram::{DiagramArgs, Loaded};
use crate::debugger::{Log, Setup, Subject, summary};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::input_table::{InputTable, TableOptions};
use crate::load::text::unreadable;
use crate::output::refuse_overwriting;
use crate::retain::RetainFile;
use crate::runtime::Event;
use crate::tui::{self, App, Ending, Load, Terminal, Theme, Tone};

#[derive(clap::Args, Clone, Default)]
pub struct ScreenArgs {
    #[command(flatten)]
    pub diagram: DiagramArgs,
    /// Take input values by scan from this table; `-` is standard input
    #[arg(long, value_name = "FILE.csv")]
    pub inputs: Option<PathBuf>,
    /// Pass over this column of the table (repeatable)
    #[arg(long, value_name = "NAME", requires = "inputs")]
    pub ignore_column: Vec<String>,
    /// Load retained values from this file, and keep it up to date [default for `play`: one in your data folder]
    #[arg(long, value_name = "FILE")]
    pub retain: Option<PathBuf>,
}

impl ScreenArgs {
    fn reads_stdin(&self) -> bool {
        self.inputs.as_deref() == Some(Path::new("-"))
    }

    pub fn require_terminal(&self, command: &str) -> Result<()> {
        if tui::is_available(self.reads_stdin()) {
            return Ok(());
        }
        let help = format!("`scanloop run {}` prints the scans without one", self.diagram.diagram.display());
        Err(Diagnostic::new(Code::Usage, format!("`{command}` needs a terminal")).help(help).into())
    }

    /// A way to read the diagram, now and after each change to its file.
    pub fn loader(&self) -> Result<Load> {
        let (args, mut piped) = (self.clone(), Vec::new());
        if self.reads_stdin() {
            std::io::stdin().read_to_end(&mut piped).map_err(|error| unreadable("standard input", &error))?;
        }
        Ok(Box::new(move || args.load(&piped)))
    }

    fn load(&self, piped: &[u8]) -> Result<Setup> {
        let Loaded { document, options, runtime, inputs, mut warnings } = self.diagram.load()?;
        if let Some(retain) = &self.retain {
            refuse_overwriting(retain, document.paths.iter().chain(&self.inputs))?;
        }
        let mut script = Log::default();
        inputs.into_iter().for_each(|(input, cell, value)| script.add(1, Event::set(input, cell, value)));
        if let Some(path) = &self.inputs {
            let (netlist, reading) = (runtime.netlist(), TableOptions::for_inputs(&self.ignore_column));
            let mut table = match self.reads_stdin() {
                true => InputTable::from_reader("standard input", Cursor::new(piped.to_vec()), netlist, reading)?,
                false => InputTable::open(path, netlist, reading)?,
            };
            while let Some(row) = table.next_row()? {
                row.inputs
                    .iter()
                    .for_each(|&(input, cell, value)| script.add(row.scan, Event::set(input, cell, value)));
            }
            warnings.append(table.take_warnings());
        }
        warnings.0.retain(|warning| warning.code != Code::Unused);
        let subject = Subject { name: self.diagram.diagram.clone(), document, options, table: self.inputs.clone() };
        Ok(Setup { subject, runtime, script, watched: Vec::new(), warnings, test: None })
    }
}

pub fn open_retain(path: &Path) -> Result<RetainFile> {
    RetainFile::open(path, Duration::ZERO)
}

/// The program, paused before scan 1, with any warning on show.
pub fn prepare(mut setup: Setup, mut retain: Option<RetainFile>, load: Load) -> Result<App> {
    let mut warnings = Diagnostics::default();
    if let Some(file) = &mut retain {
        if let Some(in_use) = file.require_ownership().err().filter(|_| setup.runtime.netlist().retains()) {
            let message = format!("{}, so this run saves nothing", in_use.0[0].message);
            warnings.push(Diagnostic::new(Code::RetainInUse, message));
        }
        warnings.append(file.restore(&mut setup.runtime)?);
    }
    warnings.append(std::mem::take(&mut setup.warnings));
    let mut app = App::new(setup, retain, load, Theme::from_environment())?;
    if !warnings.0.is_empty() {
        app.say(Tone::Warning, summary(&warnings));
    }
    Ok(app)
}

pub fn show(app: App) -> Result<Status> {
    let ending = tui::show(app, &mut Terminal::open()?)?;
    Ok(if ending == Ending::Signal { Status::Interrupted } else { Status::Success })
}
