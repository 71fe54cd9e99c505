//! Instruction scheduling. Operations are numbered so that each comes after its operands, which are distinct.

use std::collections::VecDeque;

/// How far an operation may move up to hide a latency.
const WINDOW: usize = 32;
const OPERATIONS_PER_CYCLE: u32 = 4;

/// Depth first, the deepest operand first, so that few values wait. An operation that frees a register is done
/// as soon as it can be.
pub fn saving_registers(operands: &[Vec<usize>]) -> Vec<usize> {
    let (mut readers, mut depths) = (vec![Vec::new(); operands.len()], Vec::<u32>::with_capacity(operands.len()));
    for (operation, operands) in operands.iter().enumerate() {
        operands.iter().for_each(|&operand| readers[operand].push(operation));
        depths.push(operands.iter().map(|&operand| depths[operand] + 1).max().unwrap_or(0));
    }
    let mut unread: Vec<usize> = readers.iter().map(Vec::len).collect();
    let mut wanted: Vec<usize> = (0..operands.len()).rev().filter(|&operation| unread[operation] == 0).collect();
    let (mut done, mut order) = (vec![false; operands.len()], Vec::with_capacity(operands.len()));
    while let Some(&operation) = wanted.last() {
        let missing = operands[operation].iter().rev().filter(|&&operand| !done[operand]);
        if let Some(&operand) = missing.max_by_key(|&&operand| depths[operand]) {
            wanted.push(operand);
            continue;
        }
        wanted.pop();
        if std::mem::replace(&mut done[operation], true) {
            continue;
        }
        order.push(operation);
        operands[operation].iter().for_each(|&operand| unread[operand] -= 1);
        let nearly_dead = operands[operation].iter().filter(|&&operand| unread[operand] == 1);
        for &reader in nearly_dead.chain([&operation]).flat_map(|&value| &readers[value]) {
            let frees = readers[reader].is_empty() || operands[reader].iter().any(|&operand| unread[operand] == 1);
            if !done[reader] && frees && operands[reader].iter().all(|&operand| done[operand]) {
                wanted.push(reader);
            }
        }
    }
    order
}

/// List scheduling: lets operations overtake those that a slow operand holds up.
pub fn hiding_latency(order: Vec<usize>, operands: &[Vec<usize>], latency: impl Fn(usize) -> u32) -> Vec<usize> {
    let (mut queue, mut ordered, mut now) = (VecDeque::from(order), Vec::with_capacity(operands.len()), 0);
    // When each result is there, counted in operations issued.
    let mut ready = vec![u32::MAX; operands.len()];
    let start = |ready: &[u32], operation: usize| operands[operation].iter().map(|&operand| ready[operand]).max();
    while let Some(place) = (0..queue.len().min(WINDOW)).min_by_key(|&place| start(&ready, queue[place]).max(Some(now)))
        && let Some(operation) = queue.remove(place)
    {
        ready[operation] = start(&ready, operation).unwrap_or(0).max(now) + latency(operation) * OPERATIONS_PER_CYCLE;
        now += 1;
        ordered.push(operation);
    }
    ordered
}
