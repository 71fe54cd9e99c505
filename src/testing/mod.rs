//! The tests in diagram files.
//!
//! A [`Suite`] loads each file as a subject. A test is bound to its diagram as a plan, then run on a
//! bench: its steps, its vectors, its search. The verdict weighs the `always` rules and the snapshot.

mod bench;
mod condition;
mod coverage;
mod discover;
mod explain;
mod explore;
mod failure;
mod finding;
mod folder;
mod given;
mod junit;
mod operating;
mod outcome;
mod plan;
mod proving;
mod screen;
mod snapshot;
mod solving;
mod step;
mod subject;
mod suite;
mod vectors;

use std::collections::HashSet;
use std::sync::Arc;

pub use coverage::Coverage;
pub use junit::junit;
pub use outcome::Verdict;
pub use plan::input;
pub use screen::Screen;
pub use snapshot::Recorder;
pub use snapshot::name::finding_path;
pub use subject::Settings;
pub use suite::{Case, Suite};

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Span, did_you_mean};
use crate::elaborate::Options;
use crate::load::Document;
use crate::runtime::Event;
use crate::syntax::Expr;
use crate::syntax::testing::TestDecl;
use crate::value::fold_case;
use outcome::Outcome;
use subject::{Subject, Trial};

fn options(test: &TestDecl) -> Options {
    Options { block: test.block.clone(), params: test.params.clone() }
}

/// The diagram's own warnings are for `check` to give, and not for each test to repeat.
fn without_warnings(mut found: Diagnostics) -> Diagnostics {
    found.0.retain(|diagnostic| !diagnostic.code.is_warning());
    found
}

/// The errors and warnings in a file's tests, found without running them. The diagram itself should have none.
pub fn check(document: &Document) -> Diagnostics {
    if document.file().tests.is_none() {
        return Diagnostics::default();
    }
    let subject = match Subject::new(document.clone()) {
        Ok(subject) => subject,
        Err(errors) => return errors,
    };
    let check = |(name, body): &(_, _)| TestDecl::decode(name, body).and_then(|test| subject.check(&test));
    let mut found: Vec<_> =
        subject.tests().iter().flat_map(|test| check(test).unwrap_or_else(|errors| errors).0).collect();
    // Tests that share a fault, such as a bad table, would each repeat it.
    let mut seen = HashSet::new();
    found.retain(|fault| seen.insert((fault.span.as_ref().map(Span::to_string), fault.message.clone())));
    // A diagram is sound without its logs, which may be large and kept elsewhere.
    found.iter_mut().filter(|fault| fault.code == Code::Io).for_each(|fault| fault.code = Code::MissingVectors);
    Diagnostics(found)
}

/// All that a test does, for the debugger to go through again.
pub struct Replay {
    /// The ids in `events` are those of the netlist that these options give.
    pub options: Options,
    pub seed: u64,
    /// In order, each with the scan in which it takes effect.
    pub events: Vec<(u64, Event)>,
    /// The last scan that the test ran.
    pub scans: u64,
    /// The scan at which it failed, and why.
    pub failure: Option<(u64, String)>,
    /// The failure in full, with its place and values.
    pub report: String,
    /// The expression that was not as expected then, and its first such cell.
    pub missed: Option<(String, usize)>,
    /// What its snapshot lists.
    pub watched: Vec<Arc<Expr>>,
}

/// Runs the test of that name, or the only one whose name holds that text. It writes no file.
pub fn replay(document: &Document, name: &str, settings: Settings) -> Result<Replay> {
    record(document, name, settings, |trial| trial.run())
}

/// The same, for its steps and vectors alone.
pub fn replay_script(document: &Document, name: &str, settings: Settings) -> Result<Replay> {
    record(document, name, settings, |trial| trial.run_script())
}

fn record(document: &Document, name: &str, settings: Settings, run: fn(&mut Trial) -> Outcome) -> Result<Replay> {
    let subject = Subject::new(document.clone())?;
    let test = find(&subject, name)?;
    let mut trial = subject.prepare(&test, settings)?;
    trial.bench.log = Some(Vec::new());
    let verdict = run(&mut trial).verdict;
    let scans = trial.bench.runtime.scan_number();
    let report = if let Verdict::Failed(failure) = &verdict { failure.to_string() } else { String::new() };
    let failure = match verdict {
        Verdict::Passed => None,
        Verdict::Failed(failure) => Some((failure.scan.unwrap_or(scans).min(scans), failure.message)),
        Verdict::Error(errors) => return Err(errors),
    };
    let missed = trial.bench.missed.take();
    let (events, watched) = (
        trial.bench.log.unwrap_or_default(),
        test.snapshot.iter().flat_map(|snapshot| snapshot.watched.clone()).collect(),
    );
    Ok(Replay { options: options(&test), seed: test.seed, events, scans, failure, report, missed, watched })
}

fn find(subject: &Subject, wanted: &str) -> Result<TestDecl> {
    let (key, tests) = (fold_case(wanted), subject.tests());
    let partial: Vec<_> = tests.iter().filter(|(name, _)| name.key.contains(&key)).collect();
    let exact = partial.iter().find(|(name, _)| *name.key == key);
    if let Some((name, body)) = exact.or(partial.first().filter(|_| partial.len() == 1)) {
        return TestDecl::decode(name, body);
    }
    let names: Vec<&str> = tests.iter().map(|(name, _)| &*name.text).collect();
    let help = did_you_mean(wanted, &names).unwrap_or_else(|| match names.len() {
        0 => "it has no `tests` section".into(),
        _ => format!("its tests are: {}", names.join("; ")),
    });
    let message = format!("{} has no test called \"{wanted}\"", subject.folder.diagram.display());
    Err(Diagnostic::new(Code::Usage, message).help(help).into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Change;
    use crate::value::Value;

    const DIAGRAM: &str = "
inputs: {a: INT}
outputs: {b: a}
always: {small: b < 5}
tests:
  sets: {seed: 3, steps: [{run: 2}, {set: {a: 1}, force: {b: 2}, run: 4, expect: b = 1}]}
  sets nothing: {explore: {runs: 5, scans: 50}}";

    fn replayed(name: &str) -> Result<Replay> {
        replay(&Document::from_text("a.yaml", DIAGRAM)?, name, Settings::default())
    }

    #[test]
    fn a_replay_has_each_action_with_its_scan_and_the_failure() {
        let Replay { seed, events, scans, failure, .. } = replayed("SETS").unwrap();
        let changes: Vec<_> = events.iter().map(|&(scan, event)| (scan, event.change)).collect();
        assert!(matches!(changes[..], [(3, Change::Set(_)), (3, Change::Force(_))]));
        assert_eq!((seed, scans, failure), (3, 6, Some((6, "expected b = 1".into()))));
    }

    #[test]
    fn a_search_replays_as_what_it_found() {
        let Replay { events, failure, .. } = replayed("nothing").unwrap();
        let [(1, event @ Event { change: Change::Set(input), .. })] = events[..] else { panic!("{events:?}") };
        assert_eq!(event, Event::set(input, 0, Value::dint(5)));
        assert_eq!(failure.unwrap().0, 1);
    }

    #[test]
    fn a_part_of_a_name_must_fit_one_test() {
        assert!(replayed("ts").err().unwrap().to_string().contains("sets; sets nothing"));
    }
}
