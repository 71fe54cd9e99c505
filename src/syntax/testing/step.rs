//! One entry under a test's `steps`.

use std::sync::Arc;

use super::operation::{Operation, operations, shown};
use super::{bad_test, count, expressions, refuse_empty};
use crate::diagnostic::{Span, counted};
use crate::syntax::{Decoder, Expr, Fields, Name, Setting, Text, Yaml};

pub const STEP_KEYS: &[&str] =
    &["set", "each", "force", "unforce", "keys", "click", "run", "wait", "hold", "expect", "shows", "times", "about"];
pub const WAIT_KEYS: &[&str] = &["until", "within"];
pub const HOLD_KEYS: &[&str] = &["expect", "for"];

/// A step drives the diagram, lets scans run and judges the last, in that order. Any part may be absent.
#[derive(Debug)]
pub struct StepDecl {
    /// What `set` and `each` give.
    pub set: Vec<Assignment>,
    pub unforce: Vec<Arc<Expr>>,
    pub force: Vec<Assignment>,
    /// What `keys` and `click` do.
    pub operations: Vec<Operation>,
    pub scans: Option<StepScans>,
    pub expect: Vec<Expectation>,
    pub shows: Vec<Text>,
    /// How often the step is done: once for each item under `each`, and all that `times` over.
    pub turns: u64,
    pub span: Span,
}

impl StepDecl {
    /// Whether it can fail a test.
    pub fn judges(&self) -> bool {
        let waits = matches!(self.scans, Some(StepScans::Wait { .. } | StepScans::Hold { .. }));
        waits || !self.expect.is_empty() || !self.shows.is_empty()
    }
}

/// `path: value`.
#[derive(Debug)]
pub struct Assignment {
    pub path: Arc<Expr>,
    /// One for all the turns of the step, or one for each item under `each`.
    pub values: Vec<Setting>,
}

#[derive(Debug)]
pub enum Expectation {
    Holds(Arc<Expr>),
    Equals(Assignment),
}

/// Each length is a number of scans or a time.
#[derive(Debug)]
pub enum StepScans {
    /// What `each` runs when it is not told.
    One,
    Run(Arc<Expr>),
    Wait {
        until: Vec<Expectation>,
        within: Option<Arc<Expr>>,
    },
    Hold {
        expect: Vec<Expectation>,
        length: Arc<Expr>,
    },
}

/// When in a step a key takes effect.
fn stage(key: &Name) -> Option<u8> {
    match &*key.key {
        "set" | "each" | "force" | "unforce" | "keys" | "click" => Some(0),
        "run" | "wait" | "hold" => Some(1),
        "expect" | "shows" => Some(2),
        _ => None,
    }
}

pub fn decode(decoder: &mut Decoder, yaml: &Yaml) -> StepDecl {
    refuse_empty(decoder, yaml);
    let fields = decoder.fields(yaml, "a step", STEP_KEYS);
    check_order(decoder, fields);
    let items = fields.get("each").map(|each| item_count(decoder, each));
    let mut set = assignments(decoder, fields.get("set"), None);
    set.extend(assignments(decoder, fields.get("each"), items));
    let times = fields.get("times").and_then(|times| count(decoder, times)).unwrap_or(1);
    StepDecl {
        set,
        unforce: fields.get("unforce").map(|paths| expressions(decoder, paths)).unwrap_or_default(),
        force: assignments(decoder, fields.get("force"), None),
        operations: operations(decoder, fields),
        scans: scans(decoder, fields, items).or(items.map(|_| StepScans::One)),
        expect: fields.get("expect").map(|expect| expectations(decoder, expect, items)).unwrap_or_default(),
        shows: fields.get("shows").map(|texts| shown(decoder, texts)).unwrap_or_default(),
        turns: times.saturating_mul(items.unwrap_or(1) as u64),
        span: yaml.span().clone(),
    }
}

/// A forgotten dash must not make a step do things in another order than they were written.
fn check_order(decoder: &mut Decoder, fields: Fields) {
    let staged: Vec<(&Name, u8)> = fields.entries.iter().filter_map(|(key, _)| Some((key, stage(key)?))).collect();
    for (&(earlier, before), &(key, now)) in staged.iter().zip(staged.iter().skip(1)) {
        if now < before || (now, before) == (1, 1) {
            let message = format!("`{key}` cannot follow `{earlier}` in one step");
            decoder.report(bad_test(&key.span, message, format!("start a new step: `- {key}:`")));
        }
    }
}

/// The length of the first list under `each`.
fn item_count(decoder: &mut Decoder, each: &Yaml) -> usize {
    let Yaml::Map(entries, span) = each else { return 1 };
    let first = entries.iter().map(|(_, value)| value).find(|value| matches!(value, Yaml::List(..)));
    match first {
        Some(list) => refuse_empty(decoder, list),
        None => decoder.report(bad_test(span, "`each` needs a list of values", "write `each: {input: [1, 2, 3]}`")),
    }
    first.map_or(1, |list| Decoder::one_or_many(list).len())
}

/// With `items`, a list holds a value for each turn rather than for each cell.
fn assignments(decoder: &mut Decoder, yaml: Option<&Yaml>, items: Option<usize>) -> Vec<Assignment> {
    let Some(yaml) = yaml else { return Vec::new() };
    refuse_empty(decoder, yaml);
    let entries = decoder.entries(yaml, "signals and their values");
    let assignment = |(key, value): &(Name, Yaml)| {
        let values = match (value, items) {
            (Yaml::List(list, span), Some(count)) => {
                if list.len() != count {
                    let message = format!("this list has {}, and `each` has {count}", counted(list.len(), "item"));
                    decoder.report(bad_test(span, message, "in a step with `each`, a list has a value for each turn"));
                }
                list.iter().map(|item| decoder.setting(item)).collect()
            }
            _ => vec![decoder.setting(value)],
        };
        let path = Text { value: Arc::clone(&key.text), span: key.span.clone() };
        Assignment { path: Expr::parse_or_report(path, decoder.found), values }
    };
    entries.iter().map(assignment).collect()
}

fn expectations(decoder: &mut Decoder, yaml: &Yaml, items: Option<usize>) -> Vec<Expectation> {
    if !matches!(yaml, Yaml::Map(..)) {
        refuse_empty(decoder, yaml);
    }
    let mut all = Vec::new();
    for one in Decoder::one_or_many(yaml) {
        match one {
            Yaml::Map(..) => all.extend(assignments(decoder, Some(one), items).into_iter().map(Expectation::Equals)),
            _ => all.push(Expectation::Holds(decoder.expr(one))),
        }
    }
    all
}

fn scans(decoder: &mut Decoder, step: Fields, items: Option<usize>) -> Option<StepScans> {
    if let Some(length) = step.get("run") {
        return Some(StepScans::Run(decoder.expr(length)));
    }
    match step.get("wait") {
        Some(wait @ Yaml::Map(..)) => {
            let fields = decoder.fields(wait, "`wait`", WAIT_KEYS);
            let until = decoder.required(fields, "until", "`wait`")?;
            let within = fields.get("within").map(|within| decoder.expr(within));
            Some(StepScans::Wait { until: expectations(decoder, until, items), within })
        }
        Some(until) => Some(StepScans::Wait { until: expectations(decoder, until, items), within: None }),
        None => {
            let fields = decoder.fields(step.get("hold")?, "`hold`", HOLD_KEYS);
            let [expect, length] = ["expect", "for"].map(|key| decoder.required(fields, key, "`hold`"));
            Some(StepScans::Hold { expect: expectations(decoder, expect?, items), length: decoder.expr(length?) })
        }
    }
}
