//! The arms of each `IF` and `CASE`, as they were written.

use std::ops::Range;

use super::{NodeId, ScopeId};
use crate::diagnostic::Span;
use crate::syntax::Text;

/// One `CASE`, or one `IF` with its `ELSIF`s, in one scope. What constants rule out is left out.
#[derive(Clone)]
pub struct Choice {
    pub scope: ScopeId,
    /// Two or more, in order.
    pub arms: Vec<Arm>,
    /// The earlier choice, and its arm, that this one stands in.
    pub within: Option<(usize, usize)>,
}

#[derive(Clone)]
pub struct Arm {
    /// The expression, and the bytes of it that are this arm's value.
    pub text: Text,
    pub range: Range<usize>,
    /// It is taken if this holds and that of no earlier arm does. The last has none.
    pub condition: Option<NodeId>,
}

impl Arm {
    pub fn span(&self) -> Span {
        self.text.span_of(self.range.clone())
    }
}
