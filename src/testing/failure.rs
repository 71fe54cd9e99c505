//! Why a test failed, or did not run to its end.

use std::fmt;

use crate::diagnostic::Span;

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
