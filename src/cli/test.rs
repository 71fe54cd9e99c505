//! `scanloop test`: runs the tests in diagram files.

use std::fmt::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use super::diagram::EngineArgs;
use super::{Status, console};
use crate::diagnostic::{Code, Diagnostic, Result, counted, printable};
use crate::output::{refuse_overwriting, write_file};
use crate::testing::{Case, Coverage, Settings, Suite, Verdict, junit};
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
    /// After the results, list what no test reached
    #[arg(long)]
    coverage: bool,
    /// Write the coverage as LCOV; implies --coverage
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Fail if the coverage is below this many per cent; implies --coverage
    #[arg(long, value_name = "N", value_parser = parse_percent)]
    min_coverage: Option<f64>,
    /// Give every `explore` this many runs
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// Seed the inputs of every `explore` with this; SEED stays the test's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Name the tests without running them
    #[arg(long, conflicts_with_all = ["accept", "prune", "junit", "coverage", "lcov", "min_coverage"])]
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

fn parse_percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("it takes a number from 0 to 100")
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
    for report in args.junit.iter().chain(&args.lcov) {
        refuse_overwriting(report, suite.paths())?;
    }
    let settings = Settings {
        accept: args.accept,
        save_findings: true,
        coverage: args.coverage || args.lcov.is_some() || args.min_coverage.is_some(),
        runs: args.runs.map(u64::from),
        search_seed: args.seed,
        ..settings(args.engine)
    };
    let mut printed = Ok(());
    let (cases, coverage) = suite.run(settings, |case| {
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
        write_report(path, junit(&cases))?;
    }
    let status = cases.iter().map(status_of).max();
    if settings.coverage && status.is_some() {
        return Ok(status.max(Some(report_coverage(&coverage, args)?)));
    }
    Ok(status)
}

fn write_report(path: &Path, text: String) -> Result<()> {
    // If this fails, so does the write, which tells why.
    let _ = path.parent().map(std::fs::create_dir_all);
    write_file(path, text)
}

fn report_coverage(coverage: &Coverage, args: &Args) -> Result<Status> {
    let misses: String = coverage.misses().iter().map(|miss| format!("{}\n", printable(miss))).collect();
    console::print(format_args!("\n{misses}coverage: {}%\n", coverage.percent()))?;
    if let Some(path) = &args.lcov {
        write_report(path, coverage.lcov())?;
    }
    let (reached, all) = coverage.counts();
    match args.min_coverage {
        Some(least) if (reached as f64) * 100.0 < least * all as f64 => {
            console::report(format_args!("the tests reach {reached} of {all}, and --min-coverage asks for {least}%"));
            Ok(Status::Failed)
        }
        _ => Ok(Status::Success),
    }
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
