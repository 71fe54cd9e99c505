//! `scanloop prove`: proves each `always` for all inputs, or breaks it with a table.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::answer::{self, Answer};
use super::diagram::Loaded;
use super::search::{ReportFormat, SearchArgs, expressions, replay_command};
use super::{Status, console};
use crate::diagnostic::{Result, counted};
use crate::engine::EngineKind;
use crate::load::shell_word;
use crate::output::{cannot_write, refuse_overwriting, write_file};
use crate::proof::{Claim, Finding, Question, Verdict};
use crate::testing::finding_path;

/// Prove each `always` for all inputs, or break it with a table
#[derive(clap::Args)]
pub struct Args {
    /// A YAML or PLCopen XML file, or the name of a bundled diagram
    diagram: PathBuf,
    /// Prove this instead of the diagram's rules (repeatable)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    always: Vec<String>,
    /// Only the rules whose label holds this text (repeatable)
    #[arg(long, value_name = "TEXT")]
    rule: Vec<String>,
    /// Do not assume that inputs keep to their `range`
    #[arg(long)]
    out_of_range: bool,
    /// Let the diagram restart between any two scans, keeping only what a retain file keeps
    #[arg(long)]
    restarts: bool,
    /// Write the tables to this folder [default: the current one]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Serialize)]
struct ProveReport<'a> {
    verdict: &'static str,
    rules: Vec<RuleReport<'a>>,
}

#[derive(Serialize)]
struct RuleReport<'a> {
    rule: &'a str,
    #[serde(flatten)]
    answer: Answer,
    /// Every run, if the diagram restarts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    runs: Vec<RunReport>,
}

#[derive(Serialize)]
struct RunReport {
    table: String,
    file: Option<String>,
    seed: u64,
}

pub fn run(args: Args) -> Result<Status> {
    let loaded = args.search.build.load(&args.diagram, 0, EngineKind::Auto)?;
    let mut question = args.search.question(&[&loaded])?;
    (question.out_of_range, question.restarts) = (args.out_of_range, args.restarts);
    let claims = question.rules(&expressions("--always", &args.always)?, &args.rule)?;
    if let Some(folder) = &args.output {
        std::fs::create_dir_all(folder).map_err(|error| cannot_write(&folder.display().to_string(), &error))?;
    }
    let verdicts = args.search.settle(&question, &claims)?;

    let (mut rules, mut lines, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for (claim, verdict) in claims.iter().zip(&verdicts) {
        let mut report = RuleReport {
            rule: &claim.label,
            answer: Answer::new(&question, verdict, ["proved", "broken"]),
            runs: Vec::new(),
        };
        match verdict {
            Verdict::Proved => lines.push(format!("proved   {}", claim.label)),
            Verdict::Unknown { safe_scans, reason } => {
                lines.push(format!("unknown  {}: holds for {}; {reason}", claim.label, counted(safe_scans, "scan")));
            }
            Verdict::Broken(finding) => {
                let runs = args.save(&loaded, &question, claim, finding, &mut taken);
                lines.push(format!("BROKEN   {}: {}", claim.label, question.when(finding)));
                lines.extend(args.describe(&loaded, finding, &runs).iter().map(|line| format!("         {line}")));
                report.answer.file = runs.last().and_then(|run| run.file.clone());
                report.runs = if runs.len() > 1 { runs } else { Vec::new() };
            }
        }
        rules.push(report);
    }
    let status = answer::status(&verdicts);
    if args.search.format == ReportFormat::Json {
        let verdict =
            [(Status::Success, "proved"), (Status::Failed, "broken")].into_iter().find(|known| known.0 == status);
        answer::print_json(&ProveReport { verdict: verdict.map_or("unknown", |known| known.1), rules })?;
    } else {
        let count = |word| (rules.iter().filter(|rule| rule.answer.verdict == word).count(), word);
        let counts = ["proved", "broken", "unknown"].map(count).into_iter().filter(|&(count, _)| count > 0);
        lines.push(format!("assumed: {}", question.assumed().join("; ")));
        lines.push(counts.map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(", "));
        answer::print_lines(&lines)?;
    }
    Ok(status)
}

impl Args {
    /// Writes a table for each run, under a name that is not `taken`.
    fn save(
        &self,
        loaded: &Loaded,
        question: &Question,
        claim: &Claim,
        finding: &Finding,
        taken: &mut HashSet<String>,
    ) -> Vec<RunReport> {
        let words: Vec<&str> =
            claim.label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let (words, mut number) = (words.join(" ").to_lowercase(), 1);
        let mut label = words.clone();
        while !taken.insert(label.clone()) {
            number += 1;
            label = format!("{words} {number}");
        }
        let mut reports = Vec::new();
        for (number, run) in finding.runs.iter().enumerate() {
            let label = if finding.runs.len() > 1 { format!("{label} run {}", number + 1) } else { label.clone() };
            let name = finding_path(&self.diagram, &label);
            let path = self.output.as_deref().unwrap_or(Path::new("")).join(name.file_name().unwrap_or_default());
            let table = run.table(question, 0);
            let written =
                refuse_overwriting(&path, self.search.sources(&[loaded])).and_then(|()| write_file(&path, &table));
            // The verdict is worth more than the file, and the table is then shown whole.
            let file = written.map(|()| path.display().to_string()).map_err(|errors| console::diagnose(&errors)).ok();
            reports.push(RunReport { table, file, seed: run.seed });
        }
        reports
    }

    fn describe(&self, loaded: &Loaded, finding: &Finding, runs: &[RunReport]) -> Vec<String> {
        let mut lines: Vec<String> =
            finding.place.iter().filter(|place| place.contains('[')).map(|place| format!("in {place}")).collect();
        for (number, run) in runs.iter().enumerate() {
            if number > 0 {
                lines.push("then a restart, and:".into());
            }
            lines.extend(answer::shown_rows(&run.table, run.file.is_some()));
        }
        let command = |verb, run: &RunReport| {
            Some(replay_command(verb, &self.diagram, loaded, run.seed, Path::new(run.file.as_ref()?)))
        };
        if let [run] = runs {
            lines.extend(command("watch", run).map(|command| format!("to replay: {command}")));
        } else if let Some(commands) = runs.iter().map(|run| command("run", run)).collect::<Option<Vec<String>>>() {
            let retain = Path::new(runs[0].file.as_deref().unwrap_or_default()).with_extension("retain");
            let retain = shell_word(&retain.to_string_lossy());
            lines.push(format!("to replay, while there is no {retain} yet:"));
            lines.extend(commands.iter().map(|command| format!("  {command} --retain {retain}")));
        }
        lines.extend(
            finding.sooner.iter().map(|violation| format!("another rule stops the replay sooner, in {violation}")),
        );
        lines
    }
}
