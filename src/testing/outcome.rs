//! What comes of running a test.

use super::coverage::Coverage;
use super::failure::Failure;
use crate::diagnostic::Diagnostics;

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
