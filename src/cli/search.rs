//! What the commands that search share: their options, the question that these ask, and the progress line.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use super::console;
use super::diagram::{BuildArgs, Loaded};
use crate::diagnostic::{Code, Result, counted, printable};
use crate::input_table::{InputTable, OutputColumns};
use crate::load::shell_word;
use crate::load::text::unreadable;
use crate::proof::{Claim, DEFAULT_TIMEOUT, Meter, Progress, Question, Side, Verdict, Wish};
use crate::runtime::Interrupt;
use crate::syntax::{Expr, Text};
use crate::value::literal;

/// A search that is over by then shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Play this table first, and search from where it ends
    #[arg(long, value_name = "FILE.csv")]
    pub inputs: Option<PathBuf>,
    /// The inputs that may change; the others keep their values
    #[arg(long, value_name = "NAME,...")]
    pub using: Vec<String>,
    /// Count a run only as long as this has held in every scan (repeatable)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    assume: Vec<String>,
    /// Fix SEED [default: every seed; but 0 for `solve`, and with --inputs]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Give up after this long [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_timeout)]
    timeout: Option<Duration>,
    /// The form of the report
    #[arg(long, value_enum, ignore_case = true, default_value_t = ReportFormat::Text)]
    pub format: ReportFormat,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
}

fn parse_timeout(text: &str) -> std::result::Result<Duration, &'static str> {
    if text.parse::<f64>().is_ok() {
        return Err("it needs a unit, as in 30s or 5m");
    }
    let nanoseconds = u64::try_from(literal::parse_time(text)?).ok().filter(|&time| time > 0);
    nanoseconds.map(Duration::from_nanos).ok_or("it must be more than zero")
}

pub fn expressions(option: &str, texts: &[impl AsRef<str>]) -> Result<Vec<Arc<Expr>>> {
    texts.iter().map(|text| Ok(Arc::new(Expr::parse(Text::standalone(option, text.as_ref()))?))).collect()
}

impl SearchArgs {
    /// The question about these diagrams. It shows their warnings.
    pub fn question(&self, diagrams: &[&Loaded]) -> Result<Question> {
        let mut question =
            Question::new(diagrams.iter().map(|loaded| Side::new(loaded.runtime.netlist().clone())).collect());
        question.seed = self.seed.or(self.inputs.as_ref().map(|_| 0));
        // A pipe can be read but once, and both diagrams of a `diff` need it.
        let read = |path: &PathBuf| {
            let bytes = if path == Path::new("-") { read_standard_input() } else { std::fs::read(path) };
            let name = path.display().to_string();
            bytes.map(|bytes| (name.clone(), bytes)).map_err(|error| unreadable(&name, &error))
        };
        let opening = self.inputs.as_ref().map(read).transpose()?;
        for (side, loaded) in question.sides.iter_mut().zip(diagrams) {
            let mut warnings = loaded.warnings.clone();
            warnings.0.retain(|warning| warning.code != Code::Unused);
            side.held = loaded.inputs.iter().map(|&(input, cell, value)| ((input, cell), value)).collect();
            if let Some((name, bytes)) = opening.clone() {
                let mut table =
                    InputTable::from_reader(&name, io::Cursor::new(bytes), &side.netlist, OutputColumns::PassOver)?;
                while let Some(row) = table.next_row()? {
                    if side.opening.is_empty() {
                        side.opening.extend(side.held.iter().map(|(&(input, cell), &value)| (1, input, cell, value)));
                    }
                    side.opening.extend(row.inputs.iter().map(|&(input, cell, value)| (row.scan, input, cell, value)));
                    question.opening_scans = question.opening_scans.max(row.scan);
                }
                warnings.append(table.take_warnings());
            }
            console::diagnose(&warnings);
        }
        let names: Vec<&str> = self.using.iter().flat_map(|list| split_names(list)).collect();
        expressions("--using", &names)?.iter().try_for_each(|path| question.let_change(path))?;
        expressions("--assume", &self.assume)?.iter().try_for_each(|condition| question.assume(condition))?;
        Ok(question)
    }

    /// The timeout starts now, and Ctrl-C from now on only ends the search.
    pub fn meter(&self) -> Meter {
        let interrupt = Interrupt::default();
        interrupt.listen();
        Meter::new(self.timeout.unwrap_or(DEFAULT_TIMEOUT), interrupt)
    }

    pub fn settle(&self, question: &Question, claims: &[Claim]) -> Result<Vec<Verdict>> {
        let mut line = ProgressLine::new();
        question.settle(claims, Wish::ShortestTable, &self.meter(), &mut |progress: Progress| {
            line.show(|| {
                let state = match progress.broken_by {
                    Some(scan) => format!("broken in scan {}, looking for an earlier one", HumanCount(scan)),
                    None => format!("holds for {}", counted(HumanCount(progress.safe_scans), "scan")),
                };
                format!("{} of {} settled; {state}: {}", progress.settled, claims.len(), progress.claim.label)
            });
        })
    }

    /// The files that the command reads.
    pub fn sources<'a>(&'a self, diagrams: &[&'a Loaded]) -> Vec<&'a PathBuf> {
        diagrams.iter().flat_map(|loaded| &loaded.document.paths).chain(&self.inputs).collect()
    }
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut io::stdin(), &mut bytes).map(|_| bytes)
}

/// Splits at the commas that are in no subscript.
fn split_names(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    list.split(move |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    })
}

/// The command that plays a table on a diagram as it was loaded. `name` is what it was opened by.
pub fn replay_command(command: &str, name: &Path, loaded: &Loaded, seed: u64, table: &Path) -> String {
    let line = loaded.document.command_line(name, &loaded.options, seed).replacen(" run ", &format!(" {command} "), 1);
    let line = if seed == 0 { line.replacen(" --seed 0", "", 1) } else { line };
    format!("{line} --inputs {}", shell_word(&table.to_string_lossy()))
}

/// One line on a terminal, which is cleared when this is dropped.
pub struct ProgressLine {
    started: Instant,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    pub fn new() -> ProgressLine {
        ProgressLine { started: Instant::now(), bar: None }
    }

    pub fn show(&mut self, message: impl FnOnce() -> String) {
        if self.started.elapsed() >= QUIET_TIME && io::stderr().is_terminal() {
            let style = || ProgressStyle::with_template("{elapsed:>3} {wide_msg}").expect("the template is valid");
            let new = || ProgressBar::no_length().with_style(style()).with_finish(ProgressFinish::AndClear);
            self.bar
                .get_or_insert_with(|| new().with_elapsed(QUIET_TIME))
                .set_message(printable(&message()).into_owned());
        }
    }
}
