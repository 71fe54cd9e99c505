//! Gives the values of an AVX-512 loop their registers.

use iced_x86::Register;
use rustc_hash::FxHashMap;

use super::{Action, Plan, opcodes};
use crate::engine::graph::{Graph, Var};
use crate::engine::machine::fuse::{Run, inputs};
use crate::value::Repr;

/// Of the 32 vector registers, how many may hold repeated single values for the whole loop.
const MOST_HOISTED: usize = 16;

impl Plan {
    /// `None` if the registers run out.
    pub(super) fn new(graph: &Graph, run: &Run) -> Option<Plan> {
        let (vars, width) = (&run.vars, run.width);
        let mut plan = Plan { before: vec![], body: vec![] };
        let mut free = all_registers();
        let file = |var: Var| usize::from(width > 1 && graph[var].repr == Repr::Bool);
        let mut held: FxHashMap<Var, Register> = FxHashMap::default();
        let mut last_use: FxHashMap<Var, usize> = FxHashMap::default();

        for (step, &var) in vars.iter().enumerate() {
            last_use.insert(var, step);
            for (input, operand) in inputs(graph, var).into_iter().enumerate() {
                let repeated = graph[operand].cells == 1 && file(operand) == 0;
                if held.contains_key(&operand) {
                    continue;
                } else if repeated && held.len() < MOST_HOISTED {
                    let to = *held.entry(operand).or_insert(free[0].pop()?);
                    plan.before.push(Action::Load { to, step, input });
                } else {
                    last_use.insert(operand, step);
                }
            }
        }
        for (step, &var) in vars.iter().enumerate() {
            let (operands, mut registers) = (inputs(graph, var), [Register::None; 3]);
            for (input, &operand) in operands.iter().enumerate() {
                registers[input] = match held.get(&operand) {
                    Some(&register) => register,
                    None if input + 1 == operands.len()
                        && last_use[&operand] == step
                        && opcodes::reads_memory(graph, var) =>
                    {
                        continue;
                    }
                    None => {
                        let to = free[file(operand)].pop()?;
                        plan.body.push(Action::Load { to, step, input });
                        *held.entry(operand).or_insert(to)
                    }
                };
            }
            // Taken before the operands are let go, so that it is none of theirs.
            let to = *held.entry(var).or_insert(free[file(var)].pop()?);
            plan.body.push(Action::Work { to, step, inputs: registers });
            plan.body.extend(run.escapes[step].then_some(Action::Store { from: to, step }));
            for done in operands.into_iter().chain([var]).filter(|done| last_use.get(done) == Some(&step)) {
                free[file(done)].extend(held.remove(&done));
            }
        }
        Some(plan)
    }

    /// The body again in registers of its own, for the next vector of cells, if there are enough.
    /// Two at once keep the processor busy through slow operations.
    pub(super) fn twin(&self) -> Option<Vec<Action>> {
        let written = |action: &Action| match *action {
            Action::Load { to, .. } | Action::Work { to, .. } | Action::Store { from: to, .. } => to,
        };
        let used: Vec<Register> = self.before.iter().chain(&self.body).map(written).collect();
        let mut twins: FxHashMap<Register, Register> = FxHashMap::default();
        for register in self.body.iter().map(written) {
            let file = all_registers().into_iter().find(|file| file.contains(&register))?;
            if !twins.contains_key(&register) {
                let spare = |spare: &Register| !used.contains(spare) && !twins.values().any(|twin| twin == spare);
                twins.insert(register, file.into_iter().find(spare)?);
            }
        }
        let twin = |register| twins.get(&register).copied().unwrap_or(register);
        let again = |action: &Action| match *action {
            Action::Load { to, step, input } => Action::Load { to: twin(to), step, input },
            Action::Work { to, step, inputs } => Action::Work { to: twin(to), step, inputs: inputs.map(twin) },
            Action::Store { from, step } => Action::Store { from: twin(from), step },
        };
        Some(self.body.iter().map(again).collect())
    }
}

/// Vectors, then masks. K0 cannot select.
fn all_registers() -> [Vec<Register>; 2] {
    [(0..32).map(|nth| Register::ZMM0 + nth).collect(), (0..7).map(|nth| Register::K1 + nth).collect()]
}
