//! `scanloop solve`: finds the fewest moves to a goal.

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::HumanCount;

use super::answer::{self, Answer};
use super::search::{ProgressLine, ReportFormat, SearchArgs};
use super::{Status, console};
use crate::diagnostic::{Code, Diagnostic, Result, counted, printable};
use crate::engine::EngineKind;
use crate::output::{refuse_overwriting, write_file};
use crate::proof::Wish;
use crate::proof::solve::{Knowledge, Outcome, Puzzle, SolveReport, choose_moves};
use crate::syntax::{Expr, GoalDecl, Text};

/// Find the fewest moves to a goal, and print them as an input table
#[derive(clap::Args)]
pub struct Args {
    /// A YAML or PLCopen XML file, or the name of a bundled diagram
    diagram: PathBuf,
    /// The goal [default: the diagram's `goal`]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    until: Option<String>,
    /// A number that is smaller nearer the goal, to guide a search that is too large to finish
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    closer: Option<String>,
    /// Write the table to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let loaded = args.search.build.load(&args.diagram, 0, EngineKind::Auto)?;
    let output = args.output.as_ref().filter(|path| path.as_os_str() != "-");
    if let Some(output) = output {
        refuse_overwriting(output, args.search.sources(&[&loaded]))?;
    }
    let goal = args.goal(loaded.document.file().goal.as_ref().filter(|_| loaded.options.block.is_none()))?;
    let mut question = args.search.question(&[&loaded])?;
    if args.search.using.is_empty() {
        choose_moves(&mut question)?;
    }
    let puzzle = Puzzle::new(question, &goal)?;
    let mut line = ProgressLine::new();
    let report = puzzle.solve(Wish::ShortestTable, &args.search.meter(), &mut |known| {
        line.show(|| format!("{}; {}", positions(known), too_few(known)));
    })?;
    drop(line);

    let mut answer = Answer { assumed: puzzle.question.assumed(), seed: puzzle.question.seed, ..Answer::default() };
    answer.assumed.push(String::from(match report.known.counts_scans {
        true => "each scan is a move, since the position never stops changing",
        false => "a move lasts one scan, and the next waits until all is still",
    }));
    let status;
    (answer.verdict, status) = match &report.outcome {
        Outcome::Solved(solution) => {
            (answer.scan, answer.moves) = (Some(puzzle.last_scan(solution)), Some(solution.moves.len() as u64));
            (answer.shortest, answer.table) = (Some(report.is_fewest()), Some(puzzle.table(solution)));
            ("solved", Status::Success)
        }
        Outcome::Impossible => ("impossible", Status::Failed),
        Outcome::Unknown(reason) => {
            (answer.moves, answer.reason) = (report.known.at_least.checked_sub(1), Some((*reason).into()));
            ("unknown", Status::Unknown)
        }
    };
    if let (Some(output), Some(table)) = (output, &answer.table) {
        write_file(output, table)?;
        answer.file = Some(output.display().to_string());
    }
    if args.search.format == ReportFormat::Json {
        return answer::print_json(&answer).map(|()| status);
    }
    if let Some(table) = answer.table.as_ref().filter(|_| output.is_none()) {
        console::print(table)?;
    }
    console::report(verdict(&report, goal.closer.is_some()));
    if status != Status::Success || report.known.counts_scans {
        console::report(printable(&format!("assumed: {}", answer.assumed.join("; "))));
    }
    Ok(status)
}

impl Args {
    /// The options, or else what the diagram says.
    fn goal(&self, own: Option<&GoalDecl>) -> Result<GoalDecl> {
        let parse = |option, text: &Option<String>| {
            text.as_ref().map(|text| Expr::parse(Text::standalone(option, text)).map(Arc::new)).transpose()
        };
        let until = parse("--until", &self.until)?.or_else(|| Some(Arc::clone(&own?.until))).ok_or_else(|| {
            let error = Diagnostic::new(Code::Usage, "there is no goal to solve for");
            error.help("give one with `--until EXPR`, or in the diagram as `goal: {until: EXPR}`")
        })?;
        Ok(GoalDecl { until, closer: parse("--closer", &self.closer)?.or_else(|| own?.closer.clone()) })
    }
}

fn verdict(report: &SolveReport, is_guided: bool) -> String {
    let (known, positions) = (report.known, positions(report.known));
    match &report.outcome {
        Outcome::Solved(solution) => {
            let moves = counted(solution.moves.len(), "move");
            match report.is_fewest() {
                true => format!("solved in {moves}, the fewest possible ({positions})"),
                false => format!("solved in {moves}; at least {} are needed", known.at_least),
            }
        }
        Outcome::Impossible => format!("impossible: no moves lead to the goal ({positions}, all visited)"),
        Outcome::Unknown(reason) => {
            let advice = if is_guided || known.positions == 0 { "" } else { "; `--closer` may help" };
            format!("unknown: {reason}; {} ({positions}){advice}", too_few(known))
        }
    }
}

fn positions(known: Knowledge) -> String {
    counted(HumanCount(known.positions.max(1) as u64), "position")
}

fn too_few(known: Knowledge) -> String {
    match known.at_least.checked_sub(1) {
        Some(1) => "1 move is too few".into(),
        Some(moves) => format!("{moves} moves are too few"),
        None => "no number of moves is ruled out".into(),
    }
}
