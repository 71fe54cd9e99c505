//! A test's `solve`.

use std::sync::Arc;
use std::time::Duration;

use super::{bad_test, expressions, flag, proof};
use crate::diagnostic::Span;
use crate::syntax::{Decoder, Expr, Yaml};

pub const SOLVE_KEYS: &[&str] = &["until", "closer", "moves", "impossible", "assume", "using", "timeout"];

#[derive(Debug)]
pub struct SolveDecl {
    /// Without these, the diagram's `goal` counts.
    pub until: Option<Arc<Expr>>,
    pub closer: Option<Arc<Expr>>,
    /// The fewest that there must be.
    pub moves: Option<u64>,
    pub impossible: bool,
    pub assume: Vec<Arc<Expr>>,
    /// Empty for the diagram's moves.
    pub using: Vec<Arc<Expr>>,
    pub timeout: Option<Duration>,
    pub span: Span,
}

pub fn decode(decoder: &mut Decoder, yaml: &Yaml) -> Option<SolveDecl> {
    let fields = match flag(yaml) {
        Some(false) => return None,
        Some(true) => None,
        None => Some(decoder.fields(yaml, "`solve`", SOLVE_KEYS)),
    };
    let get = |key| fields?.get(key);
    let [until, closer] = ["until", "closer"].map(|key| get(key).map(|yaml| decoder.expr(yaml)));
    let [assume, using] =
        ["assume", "using"].map(|key| get(key).map(|yaml| expressions(decoder, yaml)).unwrap_or_default());
    let moves = get("moves").and_then(|moves| decoder.integer(moves, "a whole number from 0"));
    let impossible = get("impossible").and_then(|flag| decoder.boolean(flag)).unwrap_or(false);
    if impossible && moves.is_some() {
        decoder.report(bad_test(yaml.span(), "what is `impossible` takes no `moves`", "take one of them out"));
    }
    let timeout = get("timeout").and_then(|yaml| proof::timeout(decoder, yaml));
    Some(SolveDecl { until, closer, moves, impossible, assume, using, timeout, span: yaml.span().clone() })
}
