//! Subscripts, and the checks that stop a run where a diagram could not do as the program does.

use std::collections::BTreeMap;

use super::executor::{Check, Executor};
use super::location::{Array, Cell, Location};
use super::operand::Operand;
use crate::diagnostic::Code;
use crate::iec::code::{Term, TermId};
use crate::iec::flow::{Dimension, NodeId, Rule};
use crate::iec::model::SourcePlace;
use crate::iec::options::OutOfBounds;
use crate::value::{Function, Op, Type, Value};

impl Executor<'_, '_> {
    /// Stops the run if this and the path condition both hold.
    pub(super) fn forbid(&mut self, fails: NodeId, place: SourcePlace, label: String) {
        if self.flow.graph.truth(fails) != Some(false) && self.leave_macros() {
            self.state.checks.push(Check { place, label, applies: self.path, fails, index: None, is_firm: true });
        }
    }

    /// The cell that a subscript chooses, within the one that earlier subscripts chose.
    pub(super) fn subscript(
        &mut self,
        outer: Option<Cell>,
        array: &str,
        dimension: Dimension,
        term: TermId,
    ) -> Option<Cell> {
        let (index, place) = (self.index(term, dimension)?, self.frame.body.place(term));
        let (ty, graph) = (self.flow.graph.ty(index), &mut self.flow.graph);
        let bounds = [dimension.low, dimension.high()]
            .map(|bound| graph.literal(Value::new(ty, bound as u64 & ty.repr().mask())));
        let [above, below] =
            [(Op::Ge, bounds[0]), (Op::Le, bounds[1])].map(|(op, bound)| graph.binary(op, index, bound));
        let is_valid = graph.and(above, below);
        if graph.truth(is_valid) != Some(true) {
            let range = format!("{}..{}", dimension.low, dimension.high());
            let is_literal =
                self.frame.body.parts(term).all(|part| matches!(part, Term::Literal(_) | Term::Operator(..)));
            if let Some(value) = graph.known(index).filter(|_| is_literal) {
                return self.fail(
                    Code::OffGrid,
                    place,
                    format!("the index {value} is outside `{array}`, which has {range}"),
                );
            } else if self.session.job.options.bounds != Some(OutOfBounds::Ignore)
                && graph.truth(self.path) != Some(false)
            {
                let (label, fails) = (format!("the index of {array} is within {range}"), graph.not(is_valid));
                let index = Some((index, bounds, array.into()));
                self.state.checks.push(Check { place, label, applies: self.path, fails, index, is_firm: false });
            }
        }
        let narrow = self.flow.graph.convert(index, Type::Dint);
        let offset = self.flow.graph.plus(narrow, -dimension.low);
        Some(self.within_cell(outer, dimension.length, Cell { offset, is_valid, is_exact: ty == Type::Dint }))
    }

    /// A subscript's value, as a DINT if that holds it and else as a LINT.
    fn index(&mut self, term: TermId, dimension: Dimension) -> Option<NodeId> {
        let (reads, place) = (self.state.loops.reads.len(), self.frame.body.place(term));
        // The reads that it makes must be seen again.
        self.frame.memo.remove(&term);
        let operand = self.deeper(|executor| executor.evaluate(term));
        let is_linear = |part: &Term| match part {
            Term::Operator(Function::Op(op), _) => [Op::Add, Op::Sub, Op::Mul, Op::Neg].contains(op),
            _ => true,
        };
        if self.state.loops.reads.len() > reads && self.frame.body.parts(term).all(is_linear) {
            let loops = &mut self.state.loops;
            loops.indexed.extend(loops.reads[reads..].iter().map(|&slot| (slot, dimension.length)));
        }
        let node = if let Operand::Promoted { wide, .. } = operand { wide } else { self.settle(&operand, place)? };
        let ty = self.flow.graph.ty(node);
        if !(ty.is_integer() || ty.is_bit_string() || matches!(ty, Type::Enum(declared) if !declared.is_text())) {
            return self.fail(Code::TypeMismatch, place, format!("an index is an integer, but this is a {ty}"));
        }
        let is_small = ty == Type::Dint || ty.repr().width() < 32;
        let node = self.convert(node, if is_small { Type::Dint } else { Type::Lint });
        Some(self.decided(node))
    }

    fn within_cell(&mut self, outer: Option<Cell>, length: usize, inner: Cell) -> Cell {
        let Some(outer) = outer else { return inner };
        let graph = &mut self.flow.graph;
        let length = graph.dint(length);
        let start = graph.binary(Op::Mul, outer.offset, length);
        let offset = match graph.as_literal(inner.offset) {
            Some(fixed) => graph.plus(start, fixed.as_integer() as i64),
            None => graph.binary(Op::Add, start, inner.offset),
        };
        Cell { offset, is_valid: graph.and(outer.is_valid, inner.is_valid), is_exact: false }
    }

    pub(super) fn nth_element(&mut self, array: &Array, outer: Option<Cell>, place: usize) -> Location {
        let inner =
            Cell { offset: self.flow.graph.dint(place), is_valid: self.flow.graph.boolean(true), is_exact: true };
        Location { member: array.element, cell: Some(self.within_cell(outer, array.cells(), inner)) }
    }

    /// An index in one side of an AND or OR does not matter if the other side is sound, and decides. The
    /// checks of the sides start at `marks`.
    pub(super) fn waive(&mut self, op: Op, sides: [NodeId; 2], marks: [usize; 2]) {
        let ranges = [marks[0]..marks[1], marks[1]..self.state.checks.len()];
        self.spend(self.state.checks.len() - marks[0]);
        let (graph, checks) = (&mut self.flow.graph, &mut self.state.checks);
        let leaves_open = [0, 1].map(|side| {
            let undecided = if op == Op::And { sides[side] } else { graph.not(sides[side]) };
            checks[ranges[side].clone()].iter().fold(undecided, |open, check| {
                let is_broken = graph.and(check.applies, check.fails);
                graph.or(open, is_broken)
            })
        });
        for (side, range) in ranges.into_iter().enumerate() {
            for check in checks[range].iter_mut().filter(|check| !check.is_firm) {
                check.applies = graph.and(check.applies, leaves_open[1 - side]);
            }
        }
    }

    /// Makes one rule of all the checks at a place. That on an index judges the first value to fail.
    pub(super) fn make_rules(&mut self) {
        let (mut sites, graph) = (BTreeMap::<_, Vec<Check>>::new(), &mut self.flow.graph);
        for check in std::mem::take(&mut self.state.checks) {
            let ty = check.index.as_ref().map(|index| graph.ty(index.0).name());
            sites.entry((check.place.file, check.place.start, check.label.clone(), ty)).or_default().push(check);
        }
        for checks in sites.into_values() {
            let Check { place, label, index, .. } = &checks[0];
            let mut judged = index.as_ref().map_or_else(|| graph.boolean(false), |(_, [low, _], _)| *low);
            for (from_last, check) in checks.iter().rev().enumerate() {
                let is_broken = graph.and(check.applies, check.fails);
                judged = match check.index {
                    Some((index, ..)) => {
                        graph.choose(if from_last == 0 { check.applies } else { is_broken }, index, judged)
                    }
                    None => graph.or(is_broken, judged),
                };
            }
            let holds = match index {
                Some((_, [low, high], _)) => {
                    let (above, below) = (graph.binary(Op::Ge, judged, *low), graph.binary(Op::Le, judged, *high));
                    graph.and(above, below)
                }
                None => graph.not(judged),
            };
            let subject = index.as_ref().map(|(.., array)| (judged, format!("{array}_index")));
            if graph.truth(holds) != Some(true) {
                self.flow.rules.push(Rule { place: *place, label: label.clone(), holds, subject });
            }
        }
    }
}
