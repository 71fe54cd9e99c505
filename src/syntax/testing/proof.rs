//! A test's `prove`.

use std::sync::Arc;
use std::time::Duration;

use super::{bad_test, expressions, flag, refuse_empty};
use crate::diagnostic::Span;
use crate::syntax::{Decoder, Expr, Text, Yaml};

pub const PROVE_KEYS: &[&str] = &["rules", "always", "assume", "using", "out_of_range", "restarts", "timeout"];

#[derive(Debug)]
pub struct ProveDecl {
    /// Parts of labels. Empty for every rule.
    pub rules: Vec<Text>,
    /// To prove in place of the diagram's rules.
    pub always: Vec<Arc<Expr>>,
    pub assume: Vec<Arc<Expr>>,
    /// Empty for every input.
    pub using: Vec<Arc<Expr>>,
    pub out_of_range: bool,
    pub restarts: bool,
    pub timeout: Option<Duration>,
    pub span: Span,
}

pub fn decode(decoder: &mut Decoder, yaml: &Yaml) -> Option<ProveDecl> {
    let fields = match flag(yaml) {
        Some(false) => return None,
        Some(true) => None,
        None => Some(decoder.fields(yaml, "`prove`", PROVE_KEYS)),
    };
    let get = |key| fields?.get(key);
    let [always, assume, using] =
        ["always", "assume", "using"].map(|key| get(key).map(|yaml| expressions(decoder, yaml)).unwrap_or_default());
    let [out_of_range, restarts] =
        ["out_of_range", "restarts"].map(|key| get(key).and_then(|yaml| decoder.boolean(yaml)).unwrap_or(false));
    get("rules").into_iter().for_each(|rules| refuse_empty(decoder, rules));
    let labels = get("rules").map_or(&[][..], Decoder::one_or_many);
    let rules =
        labels.iter().filter_map(|label| decoder.text(label, "a rule's label, or a part of one")).cloned().collect();
    let timeout = get("timeout").and_then(|yaml| timeout(decoder, yaml));
    Some(ProveDecl { rules, always, assume, using, out_of_range, restarts, timeout, span: yaml.span().clone() })
}

pub fn timeout(decoder: &mut Decoder, yaml: &Yaml) -> Option<Duration> {
    let time = decoder.duration(yaml)?;
    if time <= 0 {
        decoder.report(bad_test(yaml.span(), "this leaves no time for a search", "give a time such as 30s"));
    }
    Some(Duration::from_nanos(time.unsigned_abs()))
}
