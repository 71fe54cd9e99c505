//! Orders steps for the processor. Cranelift keeps the order that it is given.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::engine::kernel::Meaning;
use crate::engine::machine::singles::Step;
use crate::value::Op;

/// How far a step may move up.
const WINDOW: usize = 64;
const STEPS_PER_CYCLE: u32 = 4;

/// Makes each value only when it is needed, so that few wait in registers, and then lets steps
/// overtake those that are held up by a slow operand.
pub fn order(steps: &[Step]) -> Vec<Step> {
    let makers: FxHashMap<u32, usize> = steps.iter().enumerate().map(|(number, step)| (step.out, number)).collect();
    let operands: Vec<Vec<usize>> =
        steps.iter().map(|step| step.inputs.iter().filter_map(|slot| makers.get(slot).copied()).collect()).collect();
    let mut queue = on_demand(&operands);
    // When each result is there, counted in steps issued.
    let mut ready = vec![u32::MAX; steps.len()];
    let (mut ordered, mut now) = (Vec::new(), 0);
    let start = |ready: &[u32], step: usize| operands[step].iter().map(|&operand| ready[operand]).max().unwrap_or(0);
    while let Some(place) = (0..queue.len().min(WINDOW)).min_by_key(|&place| start(&ready, queue[place]).max(now))
        && let Some(step) = queue.remove(place)
    {
        let begins = start(&ready, step).max(now);
        now += 1;
        ready[step] = begins + latency(&steps[step]) * STEPS_PER_CYCLE;
        ordered.push(steps[step]);
    }
    ordered
}

/// Depth first, from each step that no other reads.
fn on_demand(operands: &[Vec<usize>]) -> VecDeque<usize> {
    let (mut is_read, mut done) = (vec![false; operands.len()], vec![false; operands.len()]);
    operands.iter().flatten().for_each(|&operand| is_read[operand] = true);
    let mut wanted: Vec<usize> = (0..operands.len()).rev().filter(|&step| !is_read[step]).collect();
    let mut order = VecDeque::new();
    while let Some(&step) = wanted.last() {
        match operands[step].iter().find(|&&operand| !done[operand]) {
            Some(&operand) => wanted.push(operand),
            None => {
                done[step] = true;
                order.extend(wanted.pop());
            }
        }
    }
    order
}

/// Roughly, in cycles.
fn latency(step: &Step) -> u32 {
    match step.meaning {
        Meaning::Apply(Op::Div | Op::Mod | Op::Trunc, _) => 8,
        Meaning::Apply(Op::Convert(to), _) if to.is_float() => 8,
        Meaning::Apply(op, repr) if repr.is_float() || op == Op::Mul => 3,
        _ => 1,
    }
}
