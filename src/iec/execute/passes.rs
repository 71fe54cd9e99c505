//! How many passes a loop gets, by interval analysis of its bounds and by the arrays that it indexes.

use std::rc::Rc;

use super::executor::Executor;
use super::operand::Operand;
use crate::iec::code::{Loop, LoopKind, PathStep, Term, TermId};
use crate::iec::flow::{FlowKind, NodeId, SlotId, SlotOrigin};
use crate::iec::symbols::standard_function;
use crate::value::{Function, Op};

const DEFAULT_LOOP_LIMIT: usize = 64;

/// A comparison whose sides are further apart than this is not taken for a count.
const MAX_COUNTED_PASSES: usize = 1 << 12;

const FEW_PASSES: usize = 8;

/// How many operations deep a bound is looked into.
const MAX_BOUND_DEPTH: usize = 6;

/// The least and the greatest value.
type Interval = (i128, i128);

#[derive(Default)]
pub struct PassPlan {
    /// Those of a loop with constant bounds.
    exact: Option<usize>,
    /// Those that its bounds allow, if nothing better is known.
    bounded: Option<usize>,
    /// Those that its condition counts out, which an array that it indexes must not cut short.
    counted: usize,
    /// The variables that count its passes, and by how much.
    counters: Vec<SlotId>,
    stride: usize,
    /// Where its subscripts start among those that have been seen.
    indexed_from: usize,
}

fn passes_over(distance: i128, stride: usize) -> usize {
    usize::try_from(distance.div_euclid(stride as i128).saturating_add(1).max(0)).unwrap_or(usize::MAX)
}

impl Executor<'_, '_> {
    pub(super) fn plan_passes(&mut self, repeated: &Loop) -> PassPlan {
        let (reads, checks) = (self.state.loops.reads.len(), self.state.checks.len());
        let mut plan = PassPlan { stride: 1, indexed_from: self.state.loops.indexed.len(), ..PassPlan::default() };
        self.state.epoch += 1;
        if let LoopKind::For { counter, to, by, .. } = repeated.kind {
            let from = self.peek(counter);
            plan.counters = self.state.loops.reads[reads..].to_vec();
            self.plan_count(from, to, by, &mut plan);
        } else {
            let body = Rc::clone(&self.frame.body);
            for part in body.parts(repeated.condition) {
                if let Term::Operator(Function::Op(Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Eq | Op::Ne), sides) = part {
                    let sides =
                        [sides[0], sides[1]].map(|side| self.peek(side).and_then(|node| self.interval(node, 0)));
                    if let [Some(left), Some(right)] = sides {
                        let passes = passes_over((left.1 - right.0).max(right.1 - left.0), 1);
                        plan.counted = plan.counted.max(if passes <= MAX_COUNTED_PASSES { passes } else { 0 });
                    }
                }
            }
            plan.counters = self.state.loops.reads[reads..].to_vec();
            plan.bounded = Some(plan.counted).filter(|&passes| passes > DEFAULT_LOOP_LIMIT);
            plan.counters.retain(|&slot| !self.flow.slots[slot].slot.constant);
        }
        self.state.checks.truncate(checks);
        plan
    }

    fn plan_count(&mut self, from: Option<NodeId>, to: TermId, by: TermId, plan: &mut PassPlan) {
        let nodes = [from, self.peek(to), self.peek(by)];
        let known = nodes.map(|node| self.flow.graph.known(node?).map(|value| value.as_integer()));
        let step = known[2].filter(|&step| step != 0).unwrap_or(1);
        plan.stride = usize::try_from(step.unsigned_abs()).unwrap_or(usize::MAX);
        if let [Some(from), Some(to), Some(_)] = known {
            plan.exact = Some(passes_over((to - from) * step.signum(), plan.stride));
            return;
        }
        let [low, high] = if step > 0 { [nodes[0], nodes[1]] } else { [nodes[1], nodes[0]] };
        let least = low.and_then(|node| self.interval(node, 0)).map_or(0, |interval| interval.0);
        plan.bounded =
            high.and_then(|node| self.interval(node, 0)).map(|(_, most)| passes_over(most - least, plan.stride));
    }

    /// A low guess, for before the first pass.
    pub(super) fn expected_passes(plan: &PassPlan) -> usize {
        plan.exact.unwrap_or(FEW_PASSES)
    }

    /// To be asked after the first pass, which shows what the loop indexes.
    pub(super) fn allowed_passes(&self, plan: &PassPlan) -> usize {
        let indexed = self.state.loops.indexed[plan.indexed_from..].iter();
        let longest = indexed.filter(|(slot, _)| plan.counters.contains(slot)).map(|&(_, length)| length).max();
        let inferred = longest.map(|length| length.div_ceil(plan.stride).max(plan.counted)).or(plan.bounded);
        let given = self.session.job.options.loop_limit;
        plan.exact.or(inferred.max(given)).unwrap_or(DEFAULT_LOOP_LIMIT)
    }

    /// An integer term's value, unless working it out would change something.
    fn peek(&mut self, term: TermId) -> Option<NodeId> {
        let body = Rc::clone(&self.frame.body);
        let mut waiting = vec![term];
        while let Some(next) = waiting.pop() {
            for part in body.parts(next) {
                match part {
                    Term::Call(call) if standard_function(&call.callee.to_string()).is_none() => return None,
                    Term::Path(path) => waiting.extend(path.0.iter().flat_map(|step| match step {
                        PathStep::Subscripts(subscripts) => &subscripts[..],
                        PathStep::Name(_) => &[],
                    })),
                    _ => {}
                }
            }
        }
        let never = self.flow.graph.boolean(false);
        // A property's getter may write, so the term is worked out in an arm that is not taken.
        let node = match self.under(never, |executor| executor.evaluate(term)) {
            Operand::Promoted { wide, .. } => wide,
            Operand::Label(_) | Operand::Object(_) => return None,
            operand => self.settle(&operand, body.place(term))?,
        };
        let ty = self.flow.graph.ty(node);
        (ty.is_integer() || ty.is_bit_string()).then_some(node)
    }

    fn interval(&mut self, node: NodeId, depth: usize) -> Option<Interval> {
        let ty = self.flow.graph.ty(node);
        if let Some(value) = self.flow.graph.known(node) {
            return Some((value.as_integer(), value.as_integer()));
        } else if depth > MAX_BOUND_DEPTH || !(ty.is_integer() || ty.is_bit_string()) {
            return None;
        }
        let of_type = (ty.repr().width() == 8).then(|| ty.range().into_inner());
        let kind = self.flow.graph.kind(node).clone();
        match kind {
            FlowKind::Start(slot) => {
                self.flow.slots[slot].slot.subrange.or(of_type).or_else(|| self.if_never_written(slot))
            }
            FlowKind::Named(slot, value) => {
                self.flow.slots[slot].slot.subrange.or_else(|| self.interval(value, depth + 1)).or(of_type)
            }
            FlowKind::Apply(Function::Convert { .. }, operands) => self.interval(operands[0], depth + 1).or(of_type),
            FlowKind::Apply(Function::Op(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div)), operands) => {
                let sides = self.interval(operands[0], depth + 1).zip(self.interval(operands[1], depth + 1));
                sides.and_then(|(left, right)| combined(op, left, right)).or(of_type)
            }
            _ => of_type,
        }
    }

    fn if_never_written(&mut self, slot: SlotId) -> Option<Interval> {
        let tracked = &self.flow.slots[slot];
        let start = tracked.slot.init.as_integer();
        let is_written = tracked.written.is_some() || self.findings.written.contains(&tracked.slot.full_name);
        if is_written || start == 0 || (tracked.slot.origin == SlotOrigin::Inner && tracked.slot.forgets) {
            return None;
        }
        self.state.loops.taken_as_unwritten.push(slot);
        Some((start, start))
    }
}

fn combined(op: Op, left: Interval, right: Interval) -> Option<Interval> {
    let apply = |a: i128, b: i128| match op {
        Op::Add => a.checked_add(b),
        Op::Sub => a.checked_sub(b),
        Op::Mul => a.checked_mul(b).filter(|product| i64::try_from(*product).is_ok()),
        _ => a.checked_div(b).filter(|_| right.0 > 0),
    };
    let corners = [apply(left.0, right.0)?, apply(left.0, right.1)?, apply(left.1, right.0)?, apply(left.1, right.1)?];
    Some((*corners.iter().min()?, *corners.iter().max()?))
}
