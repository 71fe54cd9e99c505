//! Fuses runs of a pass's operations into single loops of AVX2 code.
//!
//! A kernel stores every result, and stores are what a processor does fewest of. A fused loop keeps
//! its results in registers. Its cells are all of one width, so that its vectors line up; whatever
//! the instruction set has no short way to do stays a kernel.
//!
//! Processors with AVX-512 run these loops too, so that there is no code that a test cannot run.

mod encode;
mod frame;
mod lines;
mod opcodes;
mod patterns;
mod plan;
mod registers;
mod run;
mod shortcut;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use memmap2::MmapMut;
use rustc_hash::{FxHashMap, FxHashSet};

use super::link::Linker;
use super::pass::Pass;
use crate::engine::graph::{Graph, Var};
use crate::engine::kernel::{Detail, Instruction, Tile};
use crate::engine::schedule::is_alias;
use frame::Frame;
use plan::Plan;
use run::Run;

struct Fused {
    /// The first of the pass's instructions that it replaces.
    first: usize,
    run: Run,
    plan: Plan,
}

/// `None` if nothing is worth fusing, or the processor or the system does not allow it.
pub fn pass(linker: &mut Linker, cells: usize, vars: &[Var]) -> Option<Pass> {
    if !linker.tuning.isa.has_avx2() {
        return None;
    }
    let graph = linker.graph;
    // Each of the others is one instruction.
    let (aliases, vars): (Vec<Var>, Vec<Var>) =
        vars.iter().partition(|&&var| is_alias(&graph[var]) && linker.places[var].is_none());
    let readers = readers(graph, &vars);
    let (mut order, mut loops, mut in_registers) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut waiting: Vec<Vec<Var>> = runs(graph, &vars, &readers).into_iter().rev().collect();
    while let Some(mut vars) = waiting.pop() {
        if let Some(width) = run::width(graph, vars[0]).filter(|_| vars.len() > 1) {
            let members: FxHashSet<Var> = vars.iter().copied().collect();
            let escapes = |&var: &Var| {
                linker.places[var].is_some() || readers[&var].iter().any(|reader| !members.contains(reader))
            };
            let run = Run { vars: vars.clone(), escapes: vars.iter().map(escapes).collect(), width };
            let Some(plan) = Plan::new(linker, &run) else {
                waiting.extend([vars.split_off(vars.len() / 2), vars]);
                continue;
            };
            in_registers.extend(vars.iter().zip(&run.escapes).filter(|(_, escapes)| !**escapes).map(|(&var, _)| var));
            loops.push(Fused { first: order.len(), run, plan });
        }
        order.extend(vars);
    }
    if loops.is_empty() {
        return None;
    }
    let mut pass = linker.pass_of_kernels(cells, &[aliases, order].concat(), &in_registers);
    for code in &mut pass.code {
        *code = install(code, &loops)?;
    }
    Some(pass)
}

/// Those of `vars` that read each of them.
fn readers(graph: &Graph, vars: &[Var]) -> FxHashMap<Var, Vec<Var>> {
    let mut readers: FxHashMap<Var, Vec<Var>> = vars.iter().map(|&var| (var, Vec::new())).collect();
    for &var in vars {
        graph
            .operands(graph[var].kind, |operand, _| _ = readers.entry(operand).and_modify(|readers| readers.push(var)));
    }
    readers
}

/// Puts the variables in an order of evaluation that changes width seldom, and splits it there.
fn runs(graph: &Graph, vars: &[Var], readers: &FxHashMap<Var, Vec<Var>>) -> Vec<Vec<Var>> {
    let mut unmet: FxHashMap<Var, usize> = vars.iter().map(|&var| (var, 0)).collect();
    readers.values().flatten().for_each(|&reader| *unmet.entry(reader).or_default() += 1);
    let mut ready: BTreeMap<Option<u32>, BinaryHeap<Reverse<Var>>> = BTreeMap::new();
    for &var in vars.iter().filter(|var| unmet[var] == 0) {
        ready.entry(run::width(graph, var)).or_default().push(Reverse(var));
    }
    let mut runs = Vec::new();
    // Narrow cells first, since their results take the least room while they wait.
    while let Some((&width, _)) = ready.iter().find(|(_, vars)| !vars.is_empty()) {
        let mut run = Vec::new();
        while let Some(Reverse(var)) = ready.entry(width).or_default().pop() {
            run.push(var);
            for &reader in &readers[&var] {
                if *unmet.entry(reader).and_modify(|unmet| *unmet -= 1).or_default() == 0 {
                    ready.entry(run::width(graph, reader)).or_default().push(Reverse(reader));
                }
            }
        }
        runs.push(run);
    }
    runs
}

/// Replaces the instructions of each loop by a call of its code.
fn install(code: &[Instruction], loops: &[Fused]) -> Option<Vec<Instruction>> {
    let (mut bytes, mut entries) = (Vec::new(), Vec::new());
    for Fused { first, run, plan } in loops {
        entries.push(bytes.len());
        let mut frame = Frame::new(&code[*first..][..run.vars.len()]).ok()?;
        encode::function(plan, run.width, &mut frame).ok()?;
        bytes.extend(frame.finish().ok()?);
        bytes.resize(bytes.len().next_multiple_of(64), 0);
    }
    let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
    memory.copy_from_slice(&bytes);
    let memory = Arc::new(memory.make_exec().ok()?);

    let (mut fused, mut next) = (Vec::new(), 0);
    for (Fused { first, run, .. }, entry) in loops.iter().zip(entries) {
        fused.extend_from_slice(&code[next..*first]);
        let detail = Detail::Code { entry: memory[entry..].as_ptr(), width: run.width, _memory: memory.clone() };
        fused.push(Instruction { kernel: call, detail, ..code[*first] });
        next = first + run.vars.len();
    }
    fused.extend_from_slice(&code[next..]);
    Some(fused)
}

unsafe fn call(instruction: &Instruction, tile: Tile) {
    let Detail::Code { entry, width, .. } = instruction.detail else { return };
    // SAFETY: the code is a `Function`, and touches only what the kernels that it replaces would.
    unsafe {
        let function = std::mem::transmute::<*const u8, frame::Function>(entry);
        function(tile.len, tile.start / 8 * width as usize, tile.start / 8, 0, 0);
    }
}
