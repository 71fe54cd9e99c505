//! Fuses runs of a pass's operations into single loops of AVX-512 or AVX2 code.
//!
//! A kernel stores every result, and stores are what a processor does fewest of. A fused loop keeps
//! its results in registers. Its cells are all of one width, so that its vectors line up; whatever
//! the instruction set has no short way to do stays a kernel.

mod avx2;
mod avx512;
mod frame;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use memmap2::MmapMut;
use rustc_hash::{FxHashMap, FxHashSet};

use super::link::Linker;
use super::pass::Pass;
use crate::engine::graph::{Access, Graph, Kind, Var};
use crate::engine::kernel::{Detail, Instruction, Tile};
use crate::engine::schedule::is_alias;
use crate::value::{Op, Repr};
use frame::Frame;

/// A fused loop in one instruction set, planned before its operands have addresses.
trait Loop: Sized {
    fn applies(op: Op, repr: Repr) -> bool;
    /// `None` if the registers run out.
    fn plan(linker: &mut Linker, run: &Run) -> Option<Self>;
    fn encode(&self, graph: &Graph, run: &Run, frame: &mut Frame) -> frame::Result;

    /// The width of the cells in a loop that could work this out.
    fn width(graph: &Graph, var: Var) -> Option<u32> {
        let def = &graph[var];
        match def.kind {
            Kind::Apply(op, repr, _) => Self::applies(op, repr).then(|| repr.width()),
            Kind::Logic(..) | Kind::Select(_) | Kind::Copy(_) => Some(def.repr.width()),
            Kind::Rotate(..) if !is_alias(def) => Some(1),
            _ => None,
        }
    }
}

/// The work of one loop. A `step` is a place in its lists.
struct Run {
    vars: Vec<Var>,
    /// Whether anything outside the loop reads the variable. The others never reach memory.
    escapes: Vec<bool>,
    width: u32,
}

struct Fused<L> {
    /// The first of the pass's instructions that it replaces.
    first: usize,
    run: Run,
    plan: L,
}

/// `None` if nothing is worth fusing, or the processor or the system does not allow it.
pub fn pass(linker: &mut Linker, cells: usize, vars: &[Var]) -> Option<Pass> {
    match linker.tuning.isa.vector_bits()? {
        512 => pass_of::<avx512::Plan>(linker, cells, vars),
        _ => pass_of::<avx2::Plan>(linker, cells, vars),
    }
}

fn pass_of<L: Loop>(linker: &mut Linker, cells: usize, vars: &[Var]) -> Option<Pass> {
    let graph = linker.graph;
    // Each of the others is one instruction.
    let (aliases, vars): (Vec<Var>, Vec<Var>) =
        vars.iter().partition(|&&var| is_alias(&graph[var]) && linker.places[var].is_none());
    let readers = readers(graph, &vars);
    let (mut order, mut loops, mut in_registers) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut waiting: Vec<Vec<Var>> = runs::<L>(graph, &vars, &readers).into_iter().rev().collect();
    while let Some(mut vars) = waiting.pop() {
        if let Some(width) = L::width(graph, vars[0]).filter(|_| vars.len() > 1) {
            let members: FxHashSet<Var> = vars.iter().copied().collect();
            let escapes = |&var: &Var| {
                linker.places[var].is_some() || readers[&var].iter().any(|reader| !members.contains(reader))
            };
            let run = Run { vars: vars.clone(), escapes: vars.iter().map(escapes).collect(), width };
            let Some(plan) = L::plan(linker, &run) else {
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
        *code = install(graph, code, &loops)?;
    }
    Some(pass)
}

/// The operands that are read cell by cell, in the order of the kernel's inputs.
fn inputs(graph: &Graph, var: Var) -> Vec<Var> {
    let mut inputs = Vec::new();
    graph.operands(graph[var].kind, |operand, access| inputs.extend((access == Access::InOrder).then_some(operand)));
    inputs
}

/// A place in lists that are for cells of 8, 16, 32 and, if they go so far, 64 bits.
fn lane_size(width: u32) -> usize {
    (width / 8).ilog2() as usize
}

/// The constant by which an instruction that compares reals knows a comparison. Only `<>` holds of a NaN.
fn real_predicate(op: Op) -> Option<u32> {
    Some(match op {
        Op::Eq => 0,
        Op::Lt => 1,
        Op::Le => 2,
        Op::Ne => 4,
        Op::Ge => 13,
        Op::Gt => 14,
        _ => return None,
    })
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
fn runs<L: Loop>(graph: &Graph, vars: &[Var], readers: &FxHashMap<Var, Vec<Var>>) -> Vec<Vec<Var>> {
    let mut unmet: FxHashMap<Var, usize> = vars.iter().map(|&var| (var, 0)).collect();
    readers.values().flatten().for_each(|&reader| *unmet.entry(reader).or_default() += 1);
    let mut ready: BTreeMap<Option<u32>, BinaryHeap<Reverse<Var>>> = BTreeMap::new();
    for &var in vars.iter().filter(|var| unmet[var] == 0) {
        ready.entry(L::width(graph, var)).or_default().push(Reverse(var));
    }
    let mut runs = Vec::new();
    // Narrow cells first, since their results take the least room while they wait.
    while let Some((&width, _)) = ready.iter().find(|(_, vars)| !vars.is_empty()) {
        let mut run = Vec::new();
        while let Some(Reverse(var)) = ready.entry(width).or_default().pop() {
            run.push(var);
            for &reader in &readers[&var] {
                if *unmet.entry(reader).and_modify(|unmet| *unmet -= 1).or_default() == 0 {
                    ready.entry(L::width(graph, reader)).or_default().push(Reverse(reader));
                }
            }
        }
        runs.push(run);
    }
    runs
}

/// Replaces the instructions of each loop by a call of its code.
fn install(graph: &Graph, code: &[Instruction], loops: &[Fused<impl Loop>]) -> Option<Vec<Instruction>> {
    let (mut bytes, mut entries) = (Vec::new(), Vec::new());
    for Fused { first, run, plan } in loops {
        entries.push(bytes.len());
        let mut frame = Frame::new(&code[*first..][..run.vars.len()]).ok()?;
        plan.encode(graph, run, &mut frame).ok()?;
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
