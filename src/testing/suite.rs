//! Runs the tests of many files in parallel, and reports them in order.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::coverage::Coverage;
use super::discover::discover;
use super::outcome::{Outcome, Verdict};
use super::snapshot;
use super::subject::{Settings, Subject};
use crate::diagnostic::{Diagnostics, Result};
use crate::load::Document;
use crate::syntax::testing::TestDecl;
use crate::syntax::{Name, Yaml};
use crate::value::fold_case;

/// A test that has run, or a file that could not be loaded.
pub struct Case {
    pub file: String,
    pub test: Option<Name>,
    pub outcome: Outcome,
    pub time: Duration,
}

pub struct Suite {
    /// Each file by name.
    files: Vec<(String, Result<Subject>)>,
    /// The words of which a test's name must hold one, with their letter case folded; none for all tests.
    filters: Vec<String>,
    orphans: Vec<PathBuf>,
}

/// A test to run, or the errors that stand in for a file's tests.
type Job<'a> = (&'a str, std::result::Result<(&'a Subject, &'a Name, &'a Yaml), &'a Diagnostics>);

impl Suite {
    pub fn load(paths: &[PathBuf], filters: &[String]) -> Result<Suite> {
        let found = discover(paths);
        if found.errors.has_errors() {
            return Err(found.errors);
        }
        let load = |path: &PathBuf| (path.display().to_string(), Document::open(path).and_then(Subject::new));
        let files = found.diagrams.par_iter().map(load).collect();
        Ok(Suite { files, filters: filters.iter().map(|filter| fold_case(filter)).collect(), orphans: found.orphans })
    }

    /// The diagrams' own files, those that they use, and their tests' tables.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let read = self.subjects().flat_map(|subject| subject.document.paths.iter().cloned().chain(subject.tables()));
        self.files.iter().map(|(file, _)| PathBuf::from(file)).chain(read)
    }

    fn jobs(&self) -> Vec<Job<'_>> {
        let is_chosen =
            |name: &Name| self.filters.is_empty() || self.filters.iter().any(|word| name.key.contains(word));
        let mut jobs = Vec::new();
        for (file, subject) in &self.files {
            match subject {
                Ok(subject) => {
                    let chosen = subject.tests().iter().filter(|(name, _)| is_chosen(name));
                    jobs.extend(chosen.map(|(name, body)| (&**file, Ok((subject, name, body)))));
                }
                Err(errors) => jobs.push((file, Err(errors))),
            }
        }
        jobs
    }

    /// Each chosen test with its file, or a file's errors.
    pub fn names(&self) -> impl Iterator<Item = (&str, std::result::Result<&Name, &Diagnostics>)> {
        self.jobs().into_iter().map(|(file, job)| (file, job.map(|(_, name, _)| name)))
    }

    /// Gives each case to `report` as soon as those before it are done. Their coverage is added up.
    pub fn run(&self, settings: Settings, report: impl FnMut(&Case) + Send) -> (Vec<Case>, Coverage) {
        let progress = Mutex::new((Vec::new(), Coverage::default(), BTreeMap::new(), report));
        self.jobs().into_iter().enumerate().par_bridge().for_each(|(number, job)| {
            let mut case = run_job(job, settings);
            let (done, coverage, early, report) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
            coverage.add(std::mem::take(&mut case.outcome.coverage));
            early.insert(number, case);
            while let Some(case) = early.remove(&done.len()) {
                report(&case);
                done.push(case);
            }
        });
        let (cases, mut coverage, ..) = progress.into_inner().unwrap_or_else(PoisonError::into_inner);
        if settings.coverage {
            self.subjects().for_each(|subject| coverage.add_untested(&subject.document));
        }
        (cases, coverage)
    }

    fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.files.iter().filter_map(|(_, subject)| subject.as_ref().ok())
    }

    /// The snapshots that belong to no test, chosen or not.
    pub fn stale_snapshots(&self) -> Vec<PathBuf> {
        let mut stale = self.orphans.clone();
        for subject in self.subjects().filter(|subject| !subject.folder.is_bundled) {
            // A test with errors may own one.
            let may_own = |(name, body): &&(Name, Yaml)| {
                TestDecl::decode(name, body).map_or(true, |test| test.snapshot.is_some())
            };
            stale.extend(snapshot::stale_of(
                &subject.folder.diagram,
                subject.tests().iter().filter(may_own).map(|(name, _)| &*name.text),
            ));
        }
        stale.sort();
        stale.dedup();
        stale
    }
}

fn run_job((file, job): Job, settings: Settings) -> Case {
    let start = Instant::now();
    let outcome = match job {
        Ok((subject, name, body)) => {
            TestDecl::decode(name, body).and_then(|test| Ok(subject.prepare(&test, settings)?.run()))
        }
        Err(errors) => Err(errors.clone()),
    };
    let outcome = outcome.unwrap_or_else(|errors| Outcome {
        verdict: Verdict::Error(errors),
        notes: Vec::new(),
        warnings: Diagnostics::default(),
        coverage: Coverage::default(),
    });
    Case { file: file.into(), test: job.ok().map(|(_, name, _)| name.clone()), outcome, time: start.elapsed() }
}
