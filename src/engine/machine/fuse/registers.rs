//! Gives the values of a fused loop their registers.

use iced_x86::Register;
use rustc_hash::FxHashMap;

use super::opcodes;
use crate::engine::graph::{Access, Graph, Var};
use crate::value::Repr;

/// Of the 32 vector registers, how many may hold repeated single values for the whole loop.
const MOST_HOISTED: usize = 16;

pub struct Plan {
    pub vars: Vec<Var>,
    pub width: u32,
    pub before: Vec<Action>,
    pub body: Vec<Action>,
    /// The variables that never reach memory.
    pub in_registers: Vec<Var>,
}

/// A `step` is a place in [`Plan::vars`].
#[derive(Clone, Copy)]
pub enum Action {
    Load {
        to: Register,
        step: usize,
        input: usize,
    },
    /// A last input of `Register::None` is taken straight from memory.
    Work {
        to: Register,
        step: usize,
        inputs: [Register; 3],
    },
    Store {
        from: Register,
        step: usize,
    },
}

impl Plan {
    /// `None` if the registers run out. `escapes` tells whether anything else reads a variable.
    pub fn new(graph: &Graph, vars: &[Var], width: u32, escapes: impl Fn(Var) -> bool) -> Option<Plan> {
        let mut plan = Plan { vars: vars.to_vec(), width, before: vec![], body: vec![], in_registers: vec![] };
        // Vectors, then masks. K0 cannot select.
        let mut free: [Vec<Register>; 2] =
            [(0..32).map(|nth| Register::ZMM0 + nth).collect(), (0..7).map(|nth| Register::K1 + nth).collect()];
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
            match escapes(var) {
                true => plan.body.push(Action::Store { from: to, step }),
                false => plan.in_registers.push(var),
            }
            for done in operands.into_iter().chain([var]).filter(|done| last_use.get(done) == Some(&step)) {
                free[file(done)].extend(held.remove(&done));
            }
        }
        Some(plan)
    }
}

/// The operands that are taken from registers, in the order of the kernel's inputs.
fn inputs(graph: &Graph, var: Var) -> Vec<Var> {
    let mut inputs = Vec::new();
    graph.operands(graph[var].kind, |operand, access| inputs.extend((access == Access::InOrder).then_some(operand)));
    inputs
}
