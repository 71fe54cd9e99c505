//! Decides what is worked out when, and which arrays are stored.
//!
//! Work is put in stages, because a reduction or a read of other cells has to wait for a whole
//! array. Within a stage, all operations on arrays of one size share a pass, and an array that no
//! other pass reads exists only a tile at a time. What never varies is done once, before any scan.

use std::collections::BTreeMap;

use super::graph::{Access, Def, Graph, Kind, Var};
use crate::netlist::Table;
use crate::value::Repr;

/// A product of grids with more cells than this is worked out again wherever it is needed.
const MAX_SHARED_PRODUCT: usize = 1 << 16;

pub struct Schedule {
    /// Whether a variable has a place of its own. Every scalar that is needed has.
    pub stored: Table<Var, bool>,
    /// In order, each with its variables in order.
    pub jobs: Vec<(Turn, Vec<Var>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    /// In every scan, rather than once.
    pub varies: bool,
    stage: u32,
    pub work: Work,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// Operations on scalars, and the arrays that are assembled from them.
    Scalars,
    /// Over arrays of this many cells.
    Pass(usize),
}

pub fn schedule(graph: &Graph, kept: &[Var]) -> Schedule {
    let earliest = earliest_stages(graph);
    let mut stored: Table<Var, bool> = graph.defs.iter().map(|_| false).collect();
    kept.iter().for_each(|&var| stored[var] = true);
    // The first and last turns that read each array in order.
    let mut readers: Table<Var, Option<(Turn, Turn)>> = graph.defs.iter().map(|_| None).collect();
    let mut jobs: BTreeMap<Turn, Vec<Var>> = BTreeMap::new();
    for var in graph.defs.ids().rev() {
        let def = &graph[var];
        let soonest = Turn { varies: def.varies, stage: earliest[var], work: work(graph, def) };
        let mut turns = match (stored[var], readers[var]) {
            (true, _) => (soonest, soonest),
            (false, Some(turns)) => turns,
            (false, None) => continue,
        };
        if !stored[var] && worth_storing(def) && (turns.0 != turns.1 || turns.1.varies != def.varies) {
            stored[var] = true;
            turns = if def.varies { (turns.0, turns.0) } else { (soonest, soonest) };
        }
        if stored[var] && !def.kind.is_given() {
            jobs.entry(turns.0).or_default().push(var);
        }
        graph.operands(def.kind, |operand, access| {
            stored[operand] |= access == Access::Anywhere || !is_streamed(&graph[operand]);
            let (first, last) = readers[operand].unwrap_or(turns);
            readers[operand] = Some((first.min(turns.0), last.max(turns.1)));
        });
    }
    let mut last_job: Table<Var, usize> = graph.defs.iter().map(|_| usize::MAX).collect();
    let complete = |(job, (turn, mut vars)): (usize, (Turn, Vec<Var>))| {
        let mut next = 0;
        while let Some(&var) = vars.get(next) {
            graph.operands(graph[var].kind, |operand, _| {
                if !stored[operand] && std::mem::replace(&mut last_job[operand], job) != job {
                    vars.push(operand);
                }
            });
            next += 1;
        }
        vars.sort_unstable();
        (turn, vars)
    };
    let jobs = jobs.into_iter().enumerate().map(complete).collect();
    Schedule { stored, jobs }
}

/// Whether a rotation is nothing but another address for its stored source.
pub fn is_alias(def: &Def) -> bool {
    matches!(def.kind, Kind::Rotate(_, offset, _) if def.repr != Repr::Bool || offset % 64 == 0)
}

/// Whether it is made tile by tile, so that a reader in the same pass need not wait for all of it.
fn is_streamed(def: &Def) -> bool {
    def.cells > 1 && !def.kind.is_given() && !matches!(def.kind, Kind::Reduce(..) | Kind::Assemble(_))
}

fn worth_storing(def: &Def) -> bool {
    !is_alias(def) && (!def.product || def.cells <= MAX_SHARED_PRODUCT)
}

fn work(graph: &Graph, def: &Def) -> Work {
    match def.kind {
        Kind::Reduce(_, _, source) => Work::Pass(graph[source].cells),
        Kind::Assemble(_) => Work::Scalars,
        _ if def.cells == 1 => Work::Scalars,
        _ => Work::Pass(def.cells),
    }
}

fn earliest_stages(graph: &Graph) -> Table<Var, u32> {
    let mut stages: Table<Var, u32> = Table::default();
    for def in graph.defs.iter() {
        let mut stage = 0;
        graph.operands(def.kind, |var, access| {
            let operand = &graph[var];
            if operand.varies == def.varies && !operand.kind.is_given() {
                let whole_array = operand.cells > 1 && access == Access::Anywhere;
                stage = stage.max(stages[var] + u32::from(whole_array || matches!(operand.kind, Kind::Reduce(..))));
            }
        });
        stages.push(stage);
    }
    stages
}
