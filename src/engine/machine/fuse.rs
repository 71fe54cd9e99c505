//! Splits the operations of a pass into the loops that machine code does, and those that are left to kernels.
//!
//! On many cells, a loop's lanes are of one width, so that its vectors are full, and gates work on packed BOOLs.
//! On few, it is going through memory that costs, so one loop does all that it can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use crate::engine::Tuning;
use crate::engine::graph::{Graph, Kind, Var};

/// It bounds the stack that a loop's spills can take.
const MAX_OPERATIONS: usize = 512;

/// One kernel's variable, or those of one loop.
pub struct Run {
    pub vars: Vec<Var>,
    /// That of the loop.
    pub width: Option<u32>,
}

/// What can share a run. Those that are ready go in this order: narrow results take the least room while they wait.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Kernel,
    Bits,
    Lanes(u32),
    /// A gate that joins whichever loop is being filled.
    Gate,
    /// Nothing in its pass reads it, so it need not come between two loops.
    Fold,
}

#[cfg(all(feature = "jit", target_arch = "x86_64"))]
fn width(graph: &Graph, var: Var, tuning: Tuning) -> Option<u32> {
    crate::engine::jit::x86::width(graph, var).filter(|_| tuning.compiles_at_once())
}

#[cfg(not(all(feature = "jit", target_arch = "x86_64")))]
fn width(_: &Graph, _: Var, _: Tuning) -> Option<u32> {
    None
}

pub fn runs(graph: &Graph, vars: &[Var], cells: usize, tuning: Tuning) -> Vec<Run> {
    let varies = vars.iter().any(|&var| graph[var].varies);
    let width = |var| width(graph, var, tuning).filter(|_| varies);
    let class = |var: Var| match (width(var), graph[var].kind) {
        (_, Kind::Reduce(..)) => Class::Fold,
        (None, _) => Class::Kernel,
        (Some(1), Kind::Logic(..) | Kind::Copy(_)) if cells <= tuning.max_mixed => Class::Gate,
        (Some(1), _) => Class::Bits,
        (Some(_), _) if cells <= tuning.max_mixed => Class::Lanes(0),
        (Some(width), _) => Class::Lanes(width),
    };
    let mut readers: FxHashMap<Var, Vec<Var>> = vars.iter().map(|&var| (var, Vec::new())).collect();
    let (mut unmet, mut ready) = (FxHashMap::default(), BTreeMap::<Class, BinaryHeap<Reverse<Var>>>::new());
    for &var in vars {
        graph.operands(graph[var].kind, |operand, _| {
            if let Some(readers) = readers.get_mut(&operand) {
                readers.push(var);
                *unmet.entry(var).or_insert(0) += 1;
            }
        });
        if !unmet.contains_key(&var) {
            ready.entry(class(var)).or_default().push(Reverse(var));
        }
    }
    let mut runs = Vec::new();
    while let Some((&current, _)) = ready.iter().find(|(_, vars)| !vars.is_empty()) {
        let is_loop = !matches!(current, Class::Kernel | Class::Fold);
        let mut vars = Vec::new();
        while vars.len() < if is_loop { MAX_OPERATIONS } else { 1 }
            && let Some(Reverse(var)) = ready
                .entry(current)
                .or_default()
                .pop()
                .or_else(|| ready.get_mut(&Class::Gate).filter(|_| is_loop)?.pop())
        {
            vars.push(var);
            for &reader in &readers[&var] {
                if *unmet.entry(reader).and_modify(|unmet| *unmet -= 1).or_default() == 0 {
                    ready.entry(class(reader)).or_default().push(Reverse(reader));
                }
            }
        }
        runs.push(Run { width: vars.iter().filter_map(|&var| width(var)).max(), vars });
    }
    runs
}
