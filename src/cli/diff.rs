//! `scanloop diff`: proves that two diagrams give the same outputs, or tells them apart with a table.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Status;
use super::answer::{self, Answer};
use super::diagram::{BuildArgs, Loaded, chosen_macro};
use super::search::{ReportFormat, SearchArgs, expressions, replay_command};
use crate::diagnostic::{Result, counted};
use crate::engine::EngineKind;
use crate::output::{refuse_overwriting, write_file};
use crate::proof::{Finding, Question, Verdict};
use crate::value::fold_case;

const MAX_SHOWN_DIFFERENCES: usize = 12;

/// Prove that two diagrams give the same outputs, or tell them apart with a table
#[derive(clap::Args)]
pub struct Args {
    /// A YAML or PLCopen XML file, or the name of a bundled diagram
    old: PathBuf,
    /// The one to compare it with
    new: PathBuf,
    /// Compare this output, signal or expression (repeatable) [default: all outputs]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    watch: Vec<String>,
    /// Do not assume that inputs keep to their `range`
    #[arg(long)]
    out_of_range: bool,
    /// Write the table that tells them apart to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Serialize)]
struct DiffReport {
    #[serde(flatten)]
    answer: Answer,
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct Difference {
    output: String,
    old: String,
    new: String,
}

pub fn run(args: Args) -> Result<Status> {
    let [old, new] = args.load()?;
    let diagrams = [&old, &new];
    args.output.iter().try_for_each(|path| refuse_overwriting(path, args.search.sources(&diagrams)))?;
    let mut question = args.search.question(&diagrams)?;
    question.out_of_range = args.out_of_range;
    let names = [&args.old, &args.new].map(|path| path.display().to_string());
    let claim = question.agreement(&expressions("--watch", &args.watch)?, [&names[0], &names[1]])?;
    let verdicts = args.search.settle(&question, std::slice::from_ref(&claim))?;

    let mut report =
        DiffReport { answer: Answer::new(&question, &verdicts[0], ["same", "different"]), differences: Vec::new() };
    let mut lines = Vec::new();
    match &verdicts[0] {
        Verdict::Proved => lines.push(format!("same: {} agree in every scan", claim.label)),
        Verdict::Unknown { safe_scans, reason } => {
            lines.push(format!("unknown: {} agree for {}; {reason}", claim.label, counted(safe_scans, "scan")));
        }
        Verdict::Broken(finding) => {
            lines.push(format!("DIFFERENT {}", question.when(finding)));
            for (output, values) in &finding.differences {
                let [old, new] = values.map(|value| value.to_string());
                if report.differences.len() < MAX_SHOWN_DIFFERENCES {
                    lines.push(format!("{output} is {old} in {}, and {new} in {}", names[0], names[1]));
                }
                report.differences.push(Difference { output: output.clone(), old, new });
            }
            if finding.differences.len() > MAX_SHOWN_DIFFERENCES {
                lines.push(format!("and {} more", finding.differences.len() - MAX_SHOWN_DIFFERENCES));
            }
            lines.extend(args.save(&question, finding, diagrams, &mut report.answer)?);
        }
    }
    lines.push(format!("assumed: {}", question.assumed().join("; ")));
    if args.search.format == ReportFormat::Json {
        answer::print_json(&report)?
    } else {
        answer::print_lines(&lines)?
    }
    Ok(answer::status(&verdicts))
}

impl Args {
    /// Each diagram gets the `--set`s for the names that it has, and for those that neither has.
    fn load(&self) -> Result<[Loaded; 2]> {
        let build = &self.search.build;
        let found = [build.find(&self.old)?, build.find(&self.new)?];
        let has = |side: usize, assignment: &str| {
            let key = fold_case(assignment.split(['=', '[']).next().unwrap_or_default().trim());
            chosen_macro(&found[side].0, found[side].1.as_ref()).is_some_and(|declared| {
                declared.names().take(declared.params.len() + declared.inputs.len()).any(|name| *name.key == key)
            })
        };
        let load = |side: usize| {
            let set = build.set.iter().filter(|assignment| has(side, assignment) || !has(1 - side, assignment));
            let (document, block) = found[side].clone();
            BuildArgs { set: set.cloned().collect(), ..build.clone() }.build(document, block, 0, EngineKind::Auto)
        };
        Ok([load(0)?, load(1)?])
    }

    /// Writes the table, and gives the lines that show it. A diagram that lacks one of its inputs gets its own beside it.
    fn save(
        &self,
        question: &Question,
        finding: &Finding,
        diagrams: [&Loaded; 2],
        answer: &mut Answer,
    ) -> Result<Vec<String>> {
        let run = &finding.runs[0];
        let first = usize::from(run.is_peculiar(question, 1) && !run.is_peculiar(question, 0));
        let needs_second = run.is_peculiar(question, first) || run.is_peculiar(question, 1 - first);
        let (names, table) = ([&self.old, &self.new], run.table(question, first));
        let output = self.output.as_deref().filter(|&path| path != Path::new("-"));
        let mut lines = answer::shown_rows(&table, output.is_some());
        if run.is_peculiar(question, 1 - first) {
            lines.push(format!("and for {}:", names[1 - first].display()));
            lines.extend(answer::shown_rows(&run.table(question, 1 - first), output.is_some()));
        }
        if let Some(path) = output {
            let mut paths = [path.to_owned(), path.to_owned()];
            write_file(path, &table)?;
            if needs_second && path.is_file() {
                paths[1 - first] = path.with_extension(["new.csv", "old.csv"][first]);
                refuse_overwriting(&paths[1 - first], self.search.sources(&diagrams))?;
                write_file(&paths[1 - first], run.table(question, 1 - first))?;
            }
            let command = |side: usize| replay_command("run", names[side], diagrams[side], run.seed, &paths[side]);
            lines.extend([format!("to replay: {} --last", command(0)), format!("      and: {} --last", command(1))]);
            answer.file = Some(path.display().to_string());
        }
        answer.table = Some(table);
        Ok(lines)
    }
}
