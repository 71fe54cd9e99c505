//! Why a test failed, or did not run to its end.

use std::fmt;

use crate::diagnostic::{Diagnostics, Span};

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

/// Why a test did not run to its end.
pub enum Stop {
    /// The last scan broke an `always`.
    Broken,
    Failed(Failure),
    Error(Diagnostics),
}

impl From<Diagnostics> for Stop {
    fn from(errors: Diagnostics) -> Stop {
        Stop::Error(errors)
    }
}

pub type Progress = Result<(), Stop>;
