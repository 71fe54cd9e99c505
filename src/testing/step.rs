//! One step of a test, bound to its diagram.

use super::condition::Condition;
use super::given::{Given, Turns};
use crate::diagnostic::Span;
use crate::netlist::{InputId, Target};
use crate::syntax::Text;
use crate::syntax::testing::Operation;

/// How long a `wait` goes on without `within`.
pub const MAX_WAIT: u64 = 1_000_000;

pub struct Step {
    pub set: Vec<(InputId, Vec<usize>, Turns<Given>)>,
    pub unforce: Vec<Target>,
    pub force: Vec<(Target, Turns<Given>)>,
    pub operations: Vec<Operation>,
    pub scans: Scans,
    pub expect: Vec<Condition>,
    pub shows: Vec<Text>,
    pub turns: u64,
    pub span: Span,
}

pub enum Scans {
    Run(u64),
    Wait(Vec<Condition>, u64),
    Hold(Vec<Condition>, u64),
}
