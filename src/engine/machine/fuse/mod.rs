//! Fuses runs of a pass's operations into single loops of AVX-512 code.
//!
//! A kernel stores every result, and stores are what a processor does fewest of. A fused loop keeps
//! its results in registers. Its cells are all of one width, so that each operation is one
//! instruction; whatever has no instruction in [`opcodes`] stays a kernel.

mod encode;
mod opcodes;
mod registers;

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
use registers::Plan;

/// `None` if nothing is worth fusing, or the system does not let made code run.
pub fn pass(linker: &mut Linker, cells: usize, vars: &[Var]) -> Option<Pass> {
    let graph = linker.graph;
    let is_stored = |var: Var| linker.places[var].is_some();
    // Each of the others is one instruction.
    let (aliases, vars): (Vec<Var>, Vec<Var>) = vars.iter().partition(|&&var| is_alias(&graph[var]) && !is_stored(var));
    let readers = readers(graph, &vars);
    let (mut order, mut plans) = (Vec::new(), Vec::new());
    let mut waiting: Vec<Vec<Var>> = runs(graph, &vars, &readers).into_iter().rev().collect();
    while let Some(mut run) = waiting.pop() {
        if let Some(width) = opcodes::width(graph, run[0]).filter(|_| run.len() > 1) {
            let members: FxHashSet<Var> = run.iter().copied().collect();
            let escapes = |var| is_stored(var) || readers[&var].iter().any(|reader| !members.contains(reader));
            let Some(plan) = Plan::new(graph, &run, width, escapes) else {
                waiting.extend([run.split_off(run.len() / 2), run]);
                continue;
            };
            plans.push((order.len(), plan));
        }
        order.extend(run);
    }
    if plans.is_empty() {
        return None;
    }
    let in_registers = plans.iter().flat_map(|(_, plan)| plan.in_registers.iter().copied()).collect();
    let mut pass = linker.pass_of_kernels(cells, &[aliases, order].concat(), &in_registers);
    for code in &mut pass.code {
        *code = install(graph, code, &plans)?;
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
        ready.entry(opcodes::width(graph, var)).or_default().push(Reverse(var));
    }
    let mut runs = Vec::new();
    // Narrow cells first, since their results take the least room while they wait.
    while let Some((&width, _)) = ready.iter().find(|(_, vars)| !vars.is_empty()) {
        let mut run = Vec::new();
        while let Some(Reverse(var)) = ready.entry(width).or_default().pop() {
            run.push(var);
            for &reader in &readers[&var] {
                if *unmet.entry(reader).and_modify(|unmet| *unmet -= 1).or_default() == 0 {
                    ready.entry(opcodes::width(graph, reader)).or_default().push(Reverse(reader));
                }
            }
        }
        runs.push(run);
    }
    runs
}

/// Replaces the instructions of each plan, which start at its number, by a call of its code.
fn install(graph: &Graph, code: &[Instruction], plans: &[(usize, Plan)]) -> Option<Vec<Instruction>> {
    let (mut bytes, mut entries) = (Vec::new(), Vec::new());
    for (first, plan) in plans {
        entries.push(bytes.len());
        bytes.extend(encode::function(graph, plan, &code[*first..]).ok()?);
        bytes.resize(bytes.len().next_multiple_of(64), 0);
    }
    let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
    memory.copy_from_slice(&bytes);
    let memory = Arc::new(memory.make_exec().ok()?);

    let (mut fused, mut next) = (Vec::new(), 0);
    for ((first, plan), entry) in plans.iter().zip(entries) {
        fused.extend_from_slice(&code[next..*first]);
        let detail = Detail::Code { entry: memory[entry..].as_ptr(), width: plan.width, _memory: memory.clone() };
        fused.push(Instruction { kernel: call, detail, ..code[*first] });
        next = first + plan.vars.len();
    }
    fused.extend_from_slice(&code[next..]);
    Some(fused)
}

unsafe fn call(instruction: &Instruction, tile: Tile) {
    let Detail::Code { entry, width, .. } = instruction.detail else { return };
    // SAFETY: the code is a `Function`, and touches only what the kernels that it replaces would.
    unsafe {
        let function = std::mem::transmute::<*const u8, encode::Function>(entry);
        function(tile.len, tile.start / 8 * width as usize, tile.start / 8, 0, 0);
    }
}
