//! What comes of running a test.

use std::fmt;

use super::coverage::Coverage;
use crate::diagnostic::{Diagnostics, Span};

pub struct Outcome {
    pub verdict: Verdict,
    /// What else there is to tell, line by line: a snapshot written, the inputs that a search found.
    pub notes: Vec<String>,
    pub warnings: Diagnostics,
    /// Empty unless it was asked for.
    pub coverage: Coverage,
}

pub enum Verdict {
    Passed,
    /// The diagram ran, and did not do what the test says.
    Failed(Failure),
    /// The test could not be run.
    Error(Diagnostics),
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub scan: Option<u64>,
    /// The line of the test, rule or table that did not hold.
    pub span: Span,
    pub message: String,
    /// Values or a diff, line by line.
    pub details: Vec<String>,
}

impl Failure {
    /// The message with its place and scan.
    pub fn headline(&self) -> String {
        let scan = self.scan.map(|scan| format!("scan {scan}: ")).unwrap_or_default();
        format!("{}: {scan}{}", self.span, self.message)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        self.details.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}
