//! `scanloop test`: runs the tests in diagram files.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::diagram::EngineArgs;
use super::{Status, console};
use crate::diagnostic::{Code, Diagnostic, Result, counted, printable};
use crate::testing::{Case, Settings, Suite, Verdict, junit};
use crate::trace::{same_file, write_file};
use crate::tui;

/// Run the tests in diagram files
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders to search, or names of bundled diagrams
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose name holds this text (repeatable)
    #[arg(long, short = 'k', value_name = "TEXT", aliases = ["name", "test"])]
    filter: Vec<String>,
    /// Write the snapshots that are missing or differ, for tests that otherwise pass
    #[arg(long)]
    accept: bool,
    /// Delete the snapshots that belong to no test
    #[arg(long)]
    prune: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Name the tests without running them
    #[arg(long, conflicts_with_all = ["accept", "prune", "junit"])]
    list: bool,
    /// Leave out the tests that pass
    #[arg(long, short)]
    quiet: bool,
    /// How many tests to run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    engine: EngineArgs,
}

/// As much as the main thread has, so that whatever `run` can load, `test` can.
const STACK_BYTES: usize = 8 << 20;

pub fn run(args: Args) -> Result<Status> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, usize::from)).stack_size(STACK_BYTES);
    let pool =
        threads.build().map_err(|error| Diagnostic::new(Code::Usage, format!("cannot start threads: {error}")))?;
    pool.install(|| {
        let suite = Suite::load(&args.paths, &args.filter)?;
        let status = if args.list { list(&suite)? } else { run_suite(&suite, &args)? };
        status.ok_or_else(|| no_tests(&args).into())
    })
}

/// For a run of tests that writes no file.
pub fn settings(engine: EngineArgs) -> Settings {
    Settings { engine: engine.kind, open_screen: Some(tui::open_screen), ..Settings::default() }
}

/// `None` if there is no test.
fn list(suite: &Suite) -> Result<Option<Status>> {
    let mut status = None;
    for (file, test) in suite.names() {
        match test {
            Ok(name) => console::print(format_args!("{}: {}\n", printable(file), printable(&name.text)))?,
            Err(errors) => console::diagnose(errors),
        }
        status = status.max(Some(if test.is_ok() { Status::Success } else { Status::BadInput }));
    }
    Ok(status)
}

/// `None` if there is no test.
fn run_suite(suite: &Suite, args: &Args) -> Result<Option<Status>> {
    if let Some(report) = args.junit.as_ref().filter(|report| suite.paths().any(|path| same_file(path, report))) {
        let message = format!("the report would replace the diagram `{}`", report.display());
        return Err(Diagnostic::new(Code::Usage, message).help("`--junit` takes the name of the report").into());
    }
    let settings = Settings { accept: args.accept, save_findings: true, ..settings(args.engine) };
    let mut printed = Ok(());
    let cases = suite.run(settings, |case| {
        if printed.is_ok() && !(args.quiet && status_of(case) == Status::Success) {
            printed = print_case(case);
        }
        console::diagnose(&case.outcome.warnings);
    });
    printed?;
    deal_with_stale(suite, args.prune)?;
    if !cases.is_empty() {
        console::print(summary(&cases))?;
    }
    if let Some(path) = &args.junit {
        // If this fails, so does the write, which tells why.
        let _ = path.parent().map(std::fs::create_dir_all);
        write_file(path, junit(&cases))?;
    }
    Ok(cases.iter().map(status_of).max())
}

fn status_of(case: &Case) -> Status {
    match case.outcome.verdict {
        Verdict::Passed => Status::Success,
        Verdict::Failed(_) => Status::Failed,
        Verdict::Error(_) => Status::BadInput,
    }
}

fn print_case(case: &Case) -> Result<()> {
    let (mark, mut lines) = match &case.outcome.verdict {
        Verdict::Passed => ("ok", Vec::new()),
        Verdict::Failed(failure) => ("FAIL", failure.to_string().lines().map(String::from).collect()),
        Verdict::Error(_) => ("ERROR", Vec::new()),
    };
    lines.extend(case.outcome.notes.iter().cloned());
    let test = case.test.as_ref().map(|test| format!(": {}", printable(&test.text))).unwrap_or_default();
    let mut text = format!("{mark:5} {}{test}\n", printable(&case.file));
    for line in lines {
        let _ = writeln!(text, "      {}", printable(&line));
    }
    console::print(text)?;
    if let Verdict::Error(errors) = &case.outcome.verdict {
        console::diagnose(errors);
    }
    Ok(())
}

fn summary(cases: &[Case]) -> String {
    let count = |status| cases.iter().filter(|case| status_of(case) == status).count();
    let (passed, failed) = (count(Status::Success), count(Status::Failed));
    match count(Status::BadInput) {
        0 => format!("{passed} passed, {failed} failed\n"),
        errors => format!("{passed} passed, {failed} failed, {}\n", counted(errors, "error")),
    }
}

fn deal_with_stale(suite: &Suite, prune: bool) -> Result<()> {
    for path in suite.stale_snapshots() {
        let name = path.display();
        if prune {
            let cannot = |error| Diagnostic::new(Code::Io, format!("cannot delete `{name}`: {error}"));
            std::fs::remove_file(&path).map_err(cannot)?;
            console::report(printable(&format!("deleted {name}")));
        } else {
            let warning =
                Diagnostic::new(Code::StaleSnapshot, format!("the snapshot `{name}` is stale: no test has it"));
            console::diagnose(&warning.help("`scanloop test --prune` deletes it").into());
        }
    }
    Ok(())
}

fn no_tests(args: &Args) -> Diagnostic {
    let places = args.paths.iter().map(|path| format!("`{}`", path.display())).collect::<Vec<_>>().join(", ");
    match &args.filter[..] {
        [] => Diagnostic::new(Code::NoTests, format!("found no tests in {places}"))
            .help("tests stand under `tests:` in a diagram file"),
        filters => Diagnostic::new(
            Code::NoTests,
            format!("found no tests in {places} that match `{}`", filters.join("` or `")),
        )
        .help("`scanloop test --list` names them all"),
    }
}
