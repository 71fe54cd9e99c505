//! `prove` and `same_as`: what a test wants shown for all inputs, from where its steps end.

use std::path::Path;
use std::time::Duration;

use super::bench::Bench;
use super::failure::{Failure, Progress, Stop};
use super::folder::Folder;
use super::snapshot::name::finding_path;
use super::{options, without_warnings};
use crate::diagnostic::{Diagnostics, Result, Span, counted};
use crate::load::Document;
use crate::netlist::Netlist;
use crate::proof::{Change, Claim, DEFAULT_TIMEOUT, Finding, Meter, Question, Side, Verdict, Wish};
use crate::runtime::{Event, Interrupt};
use crate::syntax::testing::{ProveDecl, TestDecl, bad_test};
use crate::syntax::{Expr, Text};

/// A longer table is left to its file, if it has one.
const MAX_SHOWN_ROWS: usize = 50;
/// A longer counterexample is not gone through again for the debugger.
const MAX_FOLLOWED_SCANS: u64 = 10_000_000;

pub struct Proof {
    question: Question,
    claims: Vec<Claim>,
    timeout: Duration,
    /// Whether one of the claims is meant to be broken.
    is_meant_to_fail: bool,
    span: Span,
}

/// An error that has no place of its own is about this key.
pub fn at(span: &Span) -> impl Fn(Diagnostics) -> Diagnostics {
    move |mut errors| {
        errors.0.iter_mut().for_each(|error| error.span = error.span.take().or_else(|| Some(span.clone())));
        errors
    }
}

/// What the bench has been given so far, for a search to start from. `span` is the key that asks for it.
pub fn opening(bench: &Bench, span: &Span) -> Result<Vec<Change>> {
    let change = |&(scan, event): &(u64, Event)| match event.as_set(bench.runtime.netlist()) {
        Some((input, cell, value)) => Ok((scan, input, cell, value)),
        None => Err(bad_test(span, "this cannot follow steps that `force`", "set inputs instead").into()),
    };
    bench.log.iter().flatten().map(change).collect()
}

impl Proof {
    /// Those that the test has, bound to its diagram.
    pub fn all(test: &TestDecl, netlist: &Netlist, folder: &Folder) -> Result<Vec<Proof>> {
        let rules = test.prove.iter().map(|decl| Proof::of_rules(test, decl, netlist).map_err(at(&decl.span)));
        let likeness = |path: &Text| Proof::of_likeness(test, path, netlist, folder).map_err(at(&path.span));
        rules.chain(test.same_as.iter().map(likeness)).collect()
    }

    fn of_rules(test: &TestDecl, decl: &ProveDecl, netlist: &Netlist) -> Result<Proof> {
        let mut question = Question::new(vec![Side::new(netlist.clone())]);
        (question.out_of_range, question.restarts) = (decl.out_of_range, decl.restarts);
        decl.using.iter().try_for_each(|path| question.let_change(path))?;
        decl.assume.iter().try_for_each(|condition| question.assume(condition))?;
        let mut claims =
            question.rules(&decl.always, &decl.rules.iter().map(|text| &*text.value).collect::<Vec<_>>())?;
        if let Some(meant) = &test.fails {
            claims.retain(|claim| match claim.rule {
                Some(rule) => netlist.rules[rule].label.key == meant.key,
                None => claim.label.eq_ignore_ascii_case(&meant.text),
            });
            if claims.is_empty() {
                let help = "name one that `rules` or `always` leaves in";
                return Err(bad_test(&meant.span, "this is not among the rules that the test proves", help).into());
            }
        }
        let timeout = decl.timeout.unwrap_or(DEFAULT_TIMEOUT);
        Ok(Proof { question, claims, timeout, is_meant_to_fail: test.fails.is_some(), span: decl.span.clone() })
    }

    fn of_likeness(test: &TestDecl, path: &Text, netlist: &Netlist, folder: &Folder) -> Result<Proof> {
        let file =
            if folder.is_bundled { Path::new(&*path.value).with_extension("") } else { folder.path(&*path.value) };
        let (other, _) = Document::open(&file)?.netlist(&options(test)).map_err(without_warnings)?;
        let mut question = Question::new(vec![Side::new(netlist.clone()), Side::new(other)]);
        let claims = vec![question.agreement(&[] as &[Box<Expr>], ["this diagram", &path.value])?];
        Ok(Proof { question, claims, timeout: DEFAULT_TIMEOUT, is_meant_to_fail: false, span: path.span.clone() })
    }

    /// With a `folder`, the table of a failure is left in a file there.
    pub fn run(&mut self, test: &TestDecl, bench: &mut Bench, folder: Option<&Folder>) -> Progress {
        let scans = bench.runtime.scan_number();
        self.question.open_with(opening(bench, &self.span)?, scans);
        self.question.seed = (test.has_seed || scans > 0).then_some(test.seed);
        let wish = if self.is_meant_to_fail { Wish::AnyTable } else { Wish::ShortestTable };
        let meter = Meter::new(self.timeout, Interrupt::default());
        let verdicts = self.question.settle(&self.claims, wish, &meter, &mut |_| {}).map_err(at(&self.span))?;
        let is_broken = |verdict: &Verdict| matches!(verdict, Verdict::Broken(_));
        if self.is_meant_to_fail && verdicts.iter().any(is_broken) {
            return Ok(());
        }
        let mut faults: Vec<(&Claim, &Verdict)> = self.claims.iter().zip(&verdicts).collect();
        faults.retain(|(_, verdict)| self.is_meant_to_fail || !matches!(verdict, Verdict::Proved));
        faults.sort_by_key(|(_, verdict)| !is_broken(verdict));
        let Some((&(claim, verdict), others)) = faults.split_first() else { return Ok(()) };
        let mut failure = Failure {
            scan: None,
            span: self.span.clone(),
            message: self.describe(claim, verdict),
            details: Vec::new(),
        };
        if let Verdict::Broken(finding) = verdict {
            (failure.scan, failure.details) = (Some(finding.scans()), self.show(finding, test, folder));
            follow(finding, bench, scans);
        }
        failure
            .details
            .extend(others.iter().map(|(claim, verdict)| format!("also, {}", self.describe(claim, verdict))));
        failure.details.push(format!("assumed: {}", self.question.assumed().join("; ")));
        Err(Stop::Failed(failure))
    }

    fn describe(&self, claim: &Claim, verdict: &Verdict) -> String {
        let (label, is_rule) = (&claim.label, self.question.sides.len() == 1);
        match verdict {
            Verdict::Proved => format!("always \"{label}\" was meant to fail, but it is proved"),
            Verdict::Broken(finding) if is_rule => {
                format!("always \"{label}\" can be broken {}", self.question.when(finding))
            }
            Verdict::Broken(finding) => format!("{label} differ {}", self.question.when(finding)),
            Verdict::Unknown { safe_scans, reason } => {
                let what = if is_rule { format!("always \"{label}\" holds") } else { format!("{label} agree") };
                format!("unknown: {what} for {}; {reason}", counted(safe_scans, "scan"))
            }
        }
    }

    fn show(&self, finding: &Finding, test: &TestDecl, folder: Option<&Folder>) -> Vec<String> {
        let difference =
            |(output, [here, there]): &(String, [_; 2])| format!("{output} is {here} here, and {there} there");
        let mut lines: Vec<String> = finding.differences.iter().take(8).map(difference).collect();
        lines.extend(finding.place.iter().map(|place| format!("in {place}")));
        for (number, run) in finding.runs.iter().enumerate() {
            let table = run.table(&self.question, 0);
            let save = |folder: &Folder| {
                let relative = finding_path(&folder.diagram, &test.name.text);
                folder.write(&relative, &table).ok().map(|()| folder.path(relative))
            };
            let saved = folder.filter(|folder| !folder.is_bundled && finding.runs.len() == 1).and_then(save);
            let shown = if saved.is_some() { MAX_SHOWN_ROWS } else { usize::MAX };
            lines.push(if number == 0 { "with these inputs:" } else { "then a restart, and:" }.into());
            lines.extend(table.lines().take(shown).map(|row| format!("  {row}")));
            lines.extend(table.lines().nth(shown).map(|_| "  ...".into()));
            lines.extend(saved.map(|path| format!("they are in {}", path.display())));
        }
        lines
    }
}

/// Takes the bench through a counterexample, so that `watch --test` stops in the scan that matters.
fn follow(finding: &Finding, bench: &mut Bench, opening_scans: u64) {
    let [run] = &finding.runs[..] else { return };
    if run.seed != bench.runtime.seed() || run.scans > MAX_FOLLOWED_SCANS {
        return;
    }
    for (scan, input, cell, value) in run.changes(0).filter(|change| change.0 > opening_scans) {
        if bench.run_up_to(scan).is_err() {
            return;
        }
        bench.apply(Event::set(input, cell, value));
    }
    // A rule that stops it is the failure that is being reported.
    let _ = bench.run_up_to(run.scans + 1);
}
