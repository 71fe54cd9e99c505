//! Coverage: what no test reached.
//!
//! A `survey` lists a netlist's `goals`, and a `meter` latches those that hold while a test runs.
//! A [`Coverage`] adds up tests, cells and placings by the place in the file.

mod constants;
pub mod goals;
mod meter;
mod project;
mod report;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Source;
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::load::Document;
use crate::netlist::Netlist;
use crate::runtime::Runtime;
use crate::syntax::{Macro, Name, Text};
use goals::{GoalSubject, Goals};
pub use meter::Meter;
pub use survey::survey;

#[derive(Default)]
pub struct Coverage {
    /// By full path, since two diagrams may reach one file by different ones.
    files: BTreeMap<PathBuf, FileCoverage>,
}

struct FileCoverage {
    source: Arc<Source>,
    /// By offset in the file.
    items: BTreeMap<(usize, GoalSubject), CoverageItem>,
    /// The offsets of the names of the macros that have been surveyed.
    macros: BTreeSet<usize>,
}

#[derive(Clone, Copy, Default)]
struct CoverageItem {
    reached: [bool; 2],
    is_open: bool,
}

impl CoverageItem {
    fn add(&mut self, other: CoverageItem) {
        self.reached = [0, 1].map(|half| self.reached[half] || other.reached[half]);
        self.is_open |= other.is_open;
    }
}

impl FileCoverage {
    fn new(source: &Arc<Source>) -> FileCoverage {
        FileCoverage { source: Arc::clone(source), items: BTreeMap::new(), macros: BTreeSet::new() }
    }
}

fn full_path(source: &Source) -> PathBuf {
    Path::new(&source.name).canonicalize().unwrap_or_else(|_| source.name.clone().into())
}

impl Coverage {
    /// `held` tells of each of [`Goals::wanted`]; any that it leaves out did not hold.
    fn new(netlist: &Netlist, goals: &Goals, held: &[bool]) -> Coverage {
        let mut files: FxHashMap<&str, FileCoverage> = FxHashMap::default();
        for scope in netlist.scopes.iter().filter(|scope| !scope.definition.in_library) {
            let name = &scope.definition.decl.name.span;
            let file = files.entry(&name.source.name).or_insert_with(|| FileCoverage::new(&name.source));
            file.macros.insert(name.range().start);
        }
        let reached: BTreeSet<_> = goals.wanted().zip(held).filter(|(_, held)| **held).map(|(id, _)| id).collect();
        for goal in &goals.goals {
            let file = files.entry(&goal.span.source.name).or_insert_with(|| FileCoverage::new(&goal.span.source));
            let item =
                CoverageItem { reached: goal.clauses.map(|clause| reached.contains(&clause)), is_open: goal.is_open };
            file.items.entry((goal.span.range().start, goal.subject.clone())).or_default().add(item);
        }
        Coverage { files: files.into_values().map(|file| (full_path(&file.source), file)).collect() }
    }

    pub fn add(&mut self, other: Coverage) {
        for (path, new) in other.files {
            let file = self.files.entry(path).or_insert_with(|| FileCoverage::new(&new.source));
            new.items.into_iter().for_each(|(key, item)| file.items.entry(key).or_default().add(item));
            file.macros.extend(new.macros);
        }
    }

    /// Adds the diagrams and macros that no test placed, in a document and the files that it uses.
    pub fn add_untested(&mut self, document: &Document) {
        let units = document.project.units.iter().enumerate().filter(|(_, unit)| !unit.in_library);
        for (number, unit) in units {
            let whole = (number > 0).then(|| Name::from(Text::standalone("use", &unit.type_name)));
            let macros = unit.file.macros.iter().map(|declared| (declared, Some(declared.name.clone())));
            for (declared, block) in [(&unit.file.diagram, whole)].into_iter().chain(macros) {
                if !self.has_surveyed(declared)
                    && let Ok((netlist, _)) = document.netlist(&Options { block, params: Vec::new() })
                {
                    let own = survey(&netlist);
                    let mut runtime = Runtime::new(netlist, 0, EngineKind::Reference);
                    let goals = survey::list_goals(own, &mut runtime);
                    self.add(Coverage::new(runtime.netlist(), &goals, &[]));
                }
            }
        }
    }

    fn has_surveyed(&self, declared: &Macro) -> bool {
        let name = &declared.name.span;
        self.files.get(&full_path(&name.source)).is_some_and(|file| file.macros.contains(&name.range().start))
    }
}
