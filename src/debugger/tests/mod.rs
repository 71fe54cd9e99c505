//! The debugger, driven by its commands alone.

mod commands;
mod files;
pub mod machines;
mod restart;
mod rewind;
mod why;

use super::{Command, Debugger, Log, Reply, Setup, Stop, Subject, summary};
use crate::engine::EngineKind;
use crate::load::Document;
use crate::runtime::Runtime;

pub const MOTOR: &str = "
name: Motor starter
inputs:
  start: {type: BOOL, pulse: true}
  stop: BOOL
  feedback: BOOL
blocks:
  latch:    {type: RS, S: start, R1: stop OR tripped}
  watchdog: {type: TON, IN: latch AND NOT feedback, PT: T#200ms}
  tripped:  {type: DELAY, IN: watchdog.Q}
outputs:
  motor: latch.Q1
  waited: watchdog.ET
always:
  stop wins: NOT (stop AND motor)
";

pub fn setup(yaml: &str) -> crate::diagnostic::Result<Setup> {
    setup_of(Document::from_text("test.yaml", yaml)?)
}

pub fn setup_of(document: Document) -> crate::diagnostic::Result<Setup> {
    let (netlist, _) = document.netlist(&Default::default())?;
    let subject = Subject { name: "test.yaml".into(), document, options: Default::default(), table: None };
    let runtime = Runtime::new(netlist, 7, EngineKind::Auto);
    Ok(Setup {
        subject,
        runtime,
        script: Log::default(),
        watched: Vec::new(),
        warnings: Default::default(),
        test: None,
    })
}

fn open(yaml: &str) -> Debugger {
    Debugger::new(setup(yaml).unwrap(), None)
}

impl Debugger {
    /// Carries out commands, parted by `;`, and gives the last reply or the first error as text.
    fn commands(&mut self, lines: &str) -> String {
        let mut last = String::new();
        for line in lines.split(';') {
            last = match Command::parse(line).map_err(Into::into).and_then(|command| self.execute(command)) {
                Ok(Reply::Say(text) | Reply::Warn(text)) => text,
                Ok(Reply::Goto(scan)) => {
                    self.goto(scan);
                    (self.scan()..scan).for_each(|_| _ = self.advance());
                    String::new()
                }
                Ok(Reply::Explain(mut inquiry)) => why::outline(&mut inquiry),
                Ok(_) => String::new(),
                Err(errors) => return format!("error: {}", summary(&errors)),
            };
        }
        last
    }

    fn value(&mut self, expression: &str) -> String {
        let printed = self.commands(&format!("print {expression}"));
        printed.rsplit(" = ").next().and_then(|value| value.split(" (").next()).unwrap().into()
    }

    /// Runs up to 100 scans, and says what stopped it where.
    fn run_on(&mut self) -> String {
        match (0..100).find_map(|_| self.advance()) {
            Some(Stop::Breakpoint(text)) => format!("scan {}: {text}", self.scan()),
            Some(Stop::Failed(violation)) => violation.to_string(),
            None => "ran on".into(),
        }
    }
}
