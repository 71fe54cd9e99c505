//! The `tests:` section of a diagram file.

pub mod operation;
pub mod proof;
pub mod solve;
pub mod step;

use std::sync::Arc;

pub use operation::{Click, Operation};
pub use proof::ProveDecl;
pub use solve::SolveDecl;
pub use step::{Assignment, Expectation, StepDecl, StepScans};

use super::{Decoder, Expr, Name, Setting, Text, Yaml};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Span};

pub const TEST_KEYS: &[&str] = &[
    "about",
    "block",
    "params",
    "seed",
    "fails",
    "steps",
    "vectors",
    "ignore",
    "tolerance",
    "snapshot",
    "explore",
    "prove",
    "solve",
    "same_as",
];
pub const EXPLORE_KEYS: &[&str] = &["runs", "scans", "inputs", "out_of_range", "reach"];

#[derive(Debug)]
pub struct TestDecl {
    pub name: Name,
    pub block: Option<Name>,
    pub params: Vec<(Name, Setting)>,
    pub seed: u64,
    /// Whether `seed` is written. A proof covers every seed otherwise.
    pub has_seed: bool,
    /// The label of an `always` that the test is meant to break.
    pub fails: Option<Name>,
    /// How far a real may be from what is expected.
    pub tolerance: f64,
    pub steps: Vec<StepDecl>,
    /// A table's path or, if it has several lines, the table itself.
    pub vectors: Option<Text>,
    /// Columns of that table to pass over.
    pub ignore: Vec<Name>,
    pub snapshot: Option<SnapshotDecl>,
    pub explore: Option<ExploreDecl>,
    pub prove: Option<ProveDecl>,
    pub solve: Option<SolveDecl>,
    /// The path of a diagram that must give the same outputs.
    pub same_as: Option<Text>,
}

#[derive(Debug)]
pub struct SnapshotDecl {
    /// Empty for the outputs.
    pub watched: Vec<Arc<Expr>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct ExploreDecl {
    pub runs: u64,
    /// The length of each run, in scans or as a time.
    pub scans: Option<Arc<Expr>>,
    /// Empty for all of them.
    pub inputs: Vec<Arc<Expr>>,
    /// Whether values outside an input's `range` are tried. Unstated, they are for pulses alone.
    pub out_of_range: Option<bool>,
    /// Conditions that must each hold in some scan of some run.
    pub reach: Vec<Arc<Expr>>,
    pub span: Span,
}

pub fn bad_test(span: &Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadTest, message).at(span).help(help)
}

/// Each test's name and body. They are decoded one by one, so that a fault in one stops no other.
pub fn entries(section: &Yaml) -> Result<&[(Name, Yaml)], Diagnostics> {
    strictly(|decoder| decoder.entries(section, "`tests`"))
}

impl TestDecl {
    /// Whether it goes on, from where its steps end, to try inputs of its own.
    pub fn searches(&self) -> bool {
        self.explore.is_some() || self.prove.is_some() || self.solve.is_some() || self.same_as.is_some()
    }

    pub fn uses_panel(&self) -> bool {
        self.steps.iter().any(|step| !step.operations.is_empty() || !step.shows.is_empty())
    }

    pub fn decode(name: &Name, body: &Yaml) -> Result<TestDecl, Diagnostics> {
        let test = strictly(|decoder| test(decoder, name, body))?;
        let error = match (&test.snapshot, test.searches()) {
            _ if !test.steps.is_empty() || test.vectors.is_some() => return Ok(test),
            (None, false) => {
                bad_test(&name.span, "this test does nothing", "give it `steps`, `vectors`, `explore` or `prove`")
            }
            (Some(snapshot), true) => bad_test(
                &snapshot.span,
                "a snapshot does not record `explore` or a proof",
                "give the test `steps` or `vectors`",
            ),
            _ => return Ok(test),
        };
        Err(error.into())
    }
}

fn strictly<T>(decode: impl FnOnce(&mut Decoder) -> T) -> Result<T, Diagnostics> {
    let mut found = Diagnostics::default();
    let decoded = decode(&mut Decoder { found: &mut found });
    if found.has_errors() { Err(found) } else { Ok(decoded) }
}

fn test(decoder: &mut Decoder, name: &Name, body: &Yaml) -> TestDecl {
    let fields = decoder.fields(body, "a test", TEST_KEYS);
    let params = fields.get("params").map(|params| decoder.entries(params, "`params`")).unwrap_or_default();
    let steps = fields.get("steps").map(|steps| decoder.items(steps, "`steps`")).unwrap_or_default();
    let ignore = fields.get("ignore").map_or(&[][..], Decoder::one_or_many);
    if let (Some(column), None) = (ignore.first(), fields.get("vectors")) {
        decoder.report(bad_test(column.span(), "`ignore` names columns of a table", "give the test `vectors`"));
    }
    TestDecl {
        name: name.clone(),
        block: fields.get("block").and_then(|block| decoder.name(block, "a macro's name")),
        params: params.iter().map(|(name, value)| (name.clone(), decoder.setting(value))).collect(),
        seed: fields.get("seed").and_then(|seed| decoder.integer(seed, "a whole number from 0")).unwrap_or(0),
        has_seed: fields.get("seed").is_some(),
        fails: fields.get("fails").and_then(|label| decoder.name(label, "the label of an `always`")),
        tolerance: fields.get("tolerance").and_then(|yaml| tolerance(decoder, yaml)).unwrap_or(0.0),
        steps: steps.iter().map(|yaml| step::decode(decoder, yaml)).collect(),
        vectors: fields.get("vectors").and_then(|table| decoder.text(table, "the path of a CSV file")).cloned(),
        ignore: ignore.iter().filter_map(|column| decoder.name(column, "the name of a column")).collect(),
        snapshot: fields.get("snapshot").and_then(|yaml| snapshot(decoder, yaml)),
        solve: fields.get("solve").and_then(|yaml| solve::decode(decoder, yaml)),
        prove: fields.get("prove").and_then(|yaml| proof::decode(decoder, yaml)),
        same_as: fields.get("same_as").and_then(|path| decoder.text(path, "the path of a diagram")).cloned(),
        explore: fields.get("explore").map(|yaml| explore(decoder, yaml)),
    }
}

fn tolerance(decoder: &mut Decoder, yaml: &Yaml) -> Option<f64> {
    let parse = |text: &str| text.parse().ok().filter(|real: &f64| real.is_finite() && *real >= 0.0);
    decoder.parsed(yaml, "a number from 0, such as 0.001", parse)
}

/// Only `true` and `false`, which no signal can be called.
fn flag(yaml: &Yaml) -> Option<bool> {
    match yaml {
        Yaml::Scalar(text) => text.value.to_ascii_lowercase().parse().ok(),
        _ => None,
    }
}

fn snapshot(decoder: &mut Decoder, yaml: &Yaml) -> Option<SnapshotDecl> {
    let watched = match flag(yaml) {
        Some(false) => return None,
        Some(true) => Vec::new(),
        None => expressions(decoder, yaml),
    };
    Some(SnapshotDecl { watched, span: yaml.span().clone() })
}

fn explore(decoder: &mut Decoder, yaml: &Yaml) -> ExploreDecl {
    let fields = (flag(yaml) != Some(true)).then(|| decoder.fields(yaml, "`explore`", EXPLORE_KEYS));
    let get = |key| fields?.get(key);
    ExploreDecl {
        runs: get("runs").and_then(|runs| count(decoder, runs)).unwrap_or(100),
        scans: get("scans").map(|scans| decoder.expr(scans)),
        inputs: get("inputs").map(|inputs| expressions(decoder, inputs)).unwrap_or_default(),
        reach: get("reach").map(|items| expressions(decoder, items)).unwrap_or_default(),
        out_of_range: get("out_of_range").and_then(|flag| decoder.boolean(flag)),
        span: yaml.span().clone(),
    }
}

fn count(decoder: &mut Decoder, yaml: &Yaml) -> Option<u64> {
    let parse = |text: &str| u64::try_from(crate::value::literal::parse_integer(text).ok()?).ok().filter(|&n| n > 0);
    decoder.parsed(yaml, "a whole number from 1", parse)
}

/// One expression, or a list of them.
fn expressions(decoder: &mut Decoder, yaml: &Yaml) -> Vec<Arc<Expr>> {
    refuse_empty(decoder, yaml);
    Decoder::one_or_many(yaml).iter().map(|item| decoder.expr(item)).collect()
}

/// An empty `expect` would pass without judging anything.
fn refuse_empty(decoder: &mut Decoder, yaml: &Yaml) {
    if Decoder::one_or_many(yaml).is_empty() || matches!(yaml, Yaml::Map(entries, _) if entries.is_empty()) {
        decoder.report(bad_test(yaml.span(), "this is empty", "give it a value, or take it out"));
    }
}
