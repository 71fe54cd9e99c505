//! A diagram under test, and the course of one test: steps, vectors, snapshot, search, verdict.

use std::path::PathBuf;

use super::bench::Bench;
use super::coverage::{Meter, survey};
use super::failure::{Failure, Progress, Stop};
use super::folder::Folder;
use super::outcome::{Outcome, Verdict};
use super::plan::Plan;
use super::proving::Proof;
use super::screen::OpenScreen;
use super::snapshot::Recorder;
use super::solving;
use super::vectors::Vectors;
use super::{explain, finding, options, snapshot, without_warnings};
use crate::diagnostic::{Diagnostics, Result, counted};
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::load::Document;
use crate::netlist::Netlist;
use crate::proof::solve::Puzzle;
use crate::runtime::Runtime;
use crate::syntax::testing::{self, TestDecl};
use crate::syntax::{Name, Yaml};

/// How long a test runs that has only a `snapshot`, as `scanloop run` does.
const DEFAULT_SCANS: u64 = 20;

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub engine: EngineKind,
    /// Write the snapshots that are missing or differ.
    pub accept: bool,
    /// Leave the inputs that a failed search found in a file.
    pub save_findings: bool,
    /// Without it, `keys`, `click` and `shows` can be checked but not run.
    pub open_screen: Option<OpenScreen>,
    pub coverage: bool,
    /// For every search, in place of its own `runs`.
    pub runs: Option<u64>,
    /// For every search's inputs, in place of the test's `seed`.
    pub search_seed: Option<u64>,
}

pub struct Subject {
    pub document: Document,
    /// As the tests without `block` or `params` see it.
    netlist: Netlist,
    tests: Vec<(Name, Yaml)>,
    pub folder: Folder,
}

/// A test that is ready to run.
pub struct Trial<'a> {
    subject: &'a Subject,
    test: &'a TestDecl,
    settings: Settings,
    plan: Plan,
    proofs: Vec<Proof>,
    puzzle: Option<Puzzle>,
    vectors: Option<Vectors>,
    pub bench: Bench,
    notes: Vec<String>,
}

impl Subject {
    pub fn new(document: Document) -> Result<Subject> {
        let (netlist, _) = document.netlist(&Options::default())?;
        let tests = document.file().tests.as_ref().map(testing::entries).transpose()?.unwrap_or_default().to_vec();
        Ok(Subject { folder: Folder::of(&document), document, netlist, tests })
    }

    pub fn tests(&self) -> &[(Name, Yaml)] {
        &self.tests
    }

    /// The files that its tests take their vectors from.
    pub fn tables(&self) -> impl Iterator<Item = PathBuf> {
        let tests = self.tests.iter().filter_map(|(name, body)| TestDecl::decode(name, body).ok());
        tests.filter_map(|test| Some(self.folder.path(super::vectors::file_of(&test.vectors?)?)))
    }

    /// A test's warnings, or its errors, found without running it.
    pub fn check(&self, test: &TestDecl) -> Result<Diagnostics> {
        let mut trial = self.prepare(test, Settings::default())?;
        trial.vectors.iter_mut().try_for_each(Vectors::check)?;
        Ok(trial.take_warnings())
    }

    pub fn prepare<'a>(&'a self, test: &'a TestDecl, settings: Settings) -> Result<Trial<'a>> {
        let netlist = match (&test.block, &test.params[..]) {
            (None, []) => self.netlist.clone(),
            _ => self.document.netlist(&options(test)).map_err(without_warnings)?.0,
        };
        let goals = settings.coverage.then(|| survey(&netlist));
        let proofs = Proof::all(test, &netlist, &self.folder)?;
        let goal = self.document.file().goal.as_ref().filter(|_| test.block.is_none());
        let puzzle = test.solve.as_ref().map(|decl| solving::puzzle(decl, goal, &netlist)).transpose()?;
        let mut runtime = Runtime::new(netlist, test.seed, settings.engine);
        let mut plan = Plan::new(test, &mut runtime)?;
        plan.search.iter_mut().for_each(|search| search.overrule(settings.runs, settings.search_seed));
        let vectors =
            test.vectors.as_ref().map(|table| Vectors::open(&self.folder, test, table, &mut runtime)).transpose()?;
        let snapshot = plan.snapshot.take().map(|probes| Recorder::new(&mut runtime, probes));
        let open = settings.open_screen.filter(|_| test.uses_panel());
        let screen = open.map(|open| open(&self.document.project, &mut runtime)).transpose()?;
        let meter = goals.map(|goals| Meter::new(goals, &mut runtime));
        let bench = Bench { runtime, snapshot, meter, screen, log: test.searches().then(Vec::new), missed: None };
        Ok(Trial { subject: self, test, settings, plan, proofs, puzzle, vectors, bench, notes: Vec::new() })
    }
}

impl Trial<'_> {
    pub fn run(&mut self) -> Outcome {
        let scripted = self.script();
        // Only what the steps and vectors did is recorded.
        let recorder = self.bench.snapshot.take();
        self.bench.screen = None;
        let progress = match scripted.and_then(|()| self.prove()).and_then(|()| self.search()) {
            // The proof has judged `fails`.
            Ok(()) if self.test.prove.is_some() => Ok(()),
            progress => self.judge_rules(progress),
        };
        let progress = progress.and_then(|()| self.judge_snapshot(recorder));
        self.conclude(progress)
    }

    /// The steps and vectors alone.
    pub fn run_script(&mut self) -> Outcome {
        let progress = match self.script() {
            // Breaking the rule under `fails` may be left to the search.
            Ok(()) if self.test.searches() => Ok(()),
            scripted => self.judge_rules(scripted),
        };
        self.conclude(progress)
    }

    fn conclude(&mut self, progress: Progress) -> Outcome {
        let coverage = self.bench.meter.take().map(|meter| meter.finish(&self.bench.runtime)).unwrap_or_default();
        let verdict = match progress {
            Ok(()) => Verdict::Passed,
            Err(Stop::Broken) => Verdict::Failed(self.broken_rule()),
            Err(Stop::Failed(failure)) => Verdict::Failed(failure),
            Err(Stop::Error(errors)) => Verdict::Error(errors),
        };
        Outcome { verdict, notes: std::mem::take(&mut self.notes), warnings: self.take_warnings(), coverage }
    }

    fn take_warnings(&mut self) -> Diagnostics {
        let mut warnings = std::mem::take(&mut self.plan.warnings);
        self.vectors.iter_mut().for_each(|vectors| warnings.append(vectors.warnings()));
        warnings
    }

    fn script(&mut self) -> Progress {
        self.plan.steps.iter().try_for_each(|step| self.bench.perform(step))?;
        match &mut self.vectors {
            Some(vectors) => vectors.play(&mut self.bench, self.test.tolerance),
            None if self.plan.steps.is_empty() && !self.test.searches() => self.bench.run(DEFAULT_SCANS),
            None => Ok(()),
        }
    }

    fn prove(&mut self) -> Progress {
        if let Some((puzzle, decl)) = self.puzzle.as_mut().zip(self.test.solve.as_ref()) {
            solving::judge(puzzle, decl, &self.bench)?;
        }
        let folder = self.settings.save_findings.then_some(&self.subject.folder);
        self.proofs.iter_mut().try_for_each(|proof| proof.run(self.test, &mut self.bench, folder))
    }

    fn search(&mut self) -> Progress {
        let Some(search) = &self.plan.search else { return Ok(()) };
        let progress = search.run(&mut self.bench, self.settings.engine, &mut self.notes);
        if matches!(progress, Err(Stop::Broken)) {
            let save = self.settings.save_findings && !self.broke_as_meant();
            self.notes.extend(finding::describe(&self.bench, self.test, &self.subject.folder, save));
        }
        progress
    }

    fn broke_as_meant(&self) -> bool {
        let is_meant = |label: &Name| self.test.fails.as_ref().is_some_and(|meant| meant.key == label.key);
        self.bench.runtime.violations().iter().any(|violation| is_meant(&violation.label))
    }

    /// With `fails`, breaking that rule is the way to pass.
    fn judge_rules(&self, progress: Progress) -> Progress {
        match (progress, &self.test.fails) {
            (Err(Stop::Broken), _) if self.broke_as_meant() => Ok(()),
            (Ok(()), Some(label)) => {
                let tried = match &self.plan.search {
                    Some(search) => search.extent(),
                    None => counted(self.bench.runtime.scan_number(), "scan"),
                };
                let message = format!("always \"{label}\" was meant to fail, but held through {tried}");
                Err(Stop::Failed(Failure { scan: None, span: label.span.clone(), message, details: Vec::new() }))
            }
            (progress, _) => progress,
        }
    }

    fn broken_rule(&mut self) -> Failure {
        let violations = self.bench.runtime.violations();
        let mut failure = explain::broken_rule(&mut self.bench.runtime, &violations[0]);
        failure.details.extend(violations[1..].iter().take(8).map(|other| format!("also {other}")));
        failure.details.extend(self.test.fails.iter().map(|label| format!("the test is meant to break \"{label}\"")));
        failure
    }

    fn judge_snapshot(&mut self, recorder: Option<Recorder>) -> Progress {
        let Some((recorder, decl)) = recorder.zip(self.test.snapshot.as_ref()) else { return Ok(()) };
        let written =
            snapshot::judge(&self.subject.folder, &self.test.name.text, &decl.span, &recorder, self.settings.accept)?;
        self.notes.extend(written.map(|path| format!("wrote {}", path.display())));
        Ok(())
    }
}
