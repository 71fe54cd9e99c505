//! What the commands that search say of one rule or question, in JSON and in words.

use serde::Serialize;

use super::{Status, console};
use crate::diagnostic::{Result, counted, printable};
use crate::proof::{Question, Verdict};

/// A longer table is shown by its first and its last rows.
const MAX_SHOWN_ROWS: usize = 24;

/// The keys that every command has. Those that do not apply are null.
#[derive(Default, Serialize)]
pub struct Answer {
    pub verdict: &'static str,
    /// The last scan of the table; or, if unknown, the last that is known to be safe.
    pub scan: Option<u64>,
    pub moves: Option<u64>,
    pub shortest: Option<bool>,
    /// The CSV itself.
    pub table: Option<String>,
    /// Where it was written.
    pub file: Option<String>,
    pub seed: Option<u64>,
    pub assumed: Vec<String>,
    pub reason: Option<String>,
}

impl Answer {
    /// `words` are for a claim that holds, and for one that does not.
    pub fn new(question: &Question, verdict: &Verdict, words: [&'static str; 2]) -> Answer {
        let answer = Answer { assumed: question.assumed(), ..Answer::default() };
        match verdict {
            Verdict::Proved => Answer { verdict: words[0], ..answer },
            Verdict::Broken(finding) => Answer {
                verdict: words[1],
                scan: Some(finding.scans()),
                shortest: Some(finding.is_earliest),
                table: finding.runs.last().map(|run| run.table(question, 0)),
                seed: finding.runs.last().map(|run| run.seed),
                ..answer
            },
            Verdict::Unknown { safe_scans, reason } => {
                Answer { verdict: "unknown", scan: Some(*safe_scans), reason: Some(reason.clone()), ..answer }
            }
        }
    }
}

/// One that is broken outweighs any that are unknown.
pub fn status(verdicts: &[Verdict]) -> Status {
    if verdicts.iter().any(|verdict| matches!(verdict, Verdict::Broken(_))) {
        Status::Failed
    } else if verdicts.iter().all(|verdict| matches!(verdict, Verdict::Proved)) {
        Status::Success
    } else {
        Status::Unknown
    }
}

/// A table's lines, indented; of a long one that is in a file, only some.
pub fn shown_rows(table: &str, is_saved: bool) -> Vec<String> {
    let mut rows: Vec<String> = table.lines().map(|row| format!("  {row}")).collect();
    if is_saved && rows.len() > MAX_SHOWN_ROWS + 1 {
        let hidden = MAX_SHOWN_ROWS - 4..rows.len() - 4;
        let note = format!("  ... {} more", counted(hidden.len(), "row"));
        rows.splice(hidden, [note]);
    }
    rows
}

pub fn print_lines(lines: &[String]) -> Result<()> {
    console::print(lines.iter().map(|line| format!("{}\n", printable(line))).collect::<String>())
}

pub fn print_json(report: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(report).expect("a report has only text and numbers");
    console::print(text + "\n")
}
