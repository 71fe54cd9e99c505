//! The statements that give a variable its value.

use super::UnitWriter;
use super::expression::Location;
use super::loops::{Cell, moved, place_along, subscripted};
use crate::export::plan::{ChainOrder, Job, Stage};
use crate::export::st::{Code, Library, Lines, branches};
use crate::netlist::{NodeId, NodeKind, Read};
use crate::value::{Op, Reduction, Type, Value};

impl UnitWriter<'_, '_> {
    pub(super) fn stages(&mut self, stages: &[Stage]) -> Lines {
        stages.iter().flat_map(|stage| self.stage(stage)).collect()
    }

    fn stage(&mut self, stage: &Stage) -> Lines {
        let netlist = self.netlist;
        let mut body = Lines::new();
        match stage {
            Stage::Together(jobs) => {
                let (nest, places) = self.open(self.layout.axes(jobs[0]), &[]);
                for &job in jobs {
                    let axes = self.layout.axes(job).iter().copied();
                    let cell: Vec<_> = axes.zip(places.iter().map(|(_, place)| place.clone())).collect();
                    body.extend(if let Job::Compute(node) = job {
                        self.compute(node, &cell)
                    } else {
                        self.update(job)
                    });
                }
                self.close(nest, body)
            }
            Stage::Chain(ChainOrder::Loop(sweep, variables)) => {
                let (nest, along) = self.open_in_order(&[variables[0].1], &[], *sweep);
                for &(node, axis) in variables {
                    let others: Vec<_> = netlist.axes(node).iter().copied().filter(|&other| other != axis).collect();
                    let (inner, cell) = self.open(&others, &[(axis, along[0].1.clone())]);
                    let lines = self.compute(node, &cell);
                    body.extend(self.close(inner, lines));
                }
                self.close(nest, body)
            }
            Stage::Chain(ChainOrder::Cells(cells)) => {
                for &(node, cell) in cells {
                    let cell = self.cell_of(node, cell);
                    body.extend(self.compute(node, &cell));
                }
                body
            }
        }
    }

    pub(super) fn update(&mut self, job: Job) -> Lines {
        match job {
            Job::Call(block) => self.call(block),
            Job::Store(delay) => self.store(delay),
            Job::Compute(_) => unreachable!("a value of this scan is worked out in a stage"),
        }
    }

    fn compute(&mut self, node: NodeId, cell: &Cell) -> Lines {
        let target = subscripted(&self.variables[&node].name, self.netlist.axes(node), cell);
        let source = if let NodeKind::Wire(source, _) = self.netlist.nodes[node].kind {
            self.written_out(source)
        } else {
            Some(node)
        };
        match source.map(|source| (source, &self.netlist.nodes[source].kind)) {
            Some((_, &NodeKind::Delay(delay))) => self.recall(delay, &target, cell),
            Some((source, &NodeKind::Reduce(reduction, cells))) => {
                self.reduce(&target, source, (reduction, cells), cell)
            }
            _ => self.assign_expression(&target, node, cell),
        }
    }

    /// What a node comes to behind any wires, unless that has a variable.
    fn written_out(&self, mut node: NodeId) -> Option<NodeId> {
        while !self.layout.has_variable(node) && !self.layout.holding.contains(&node) {
            let NodeKind::Wire(source, _) = self.netlist.nodes[node].kind else { return Some(node) };
            node = source;
        }
        None
    }

    /// Gives the statements that `write` needs before its own.
    pub(super) fn with_prelude(&mut self, write: impl FnOnce(&mut Self) -> Lines) -> Lines {
        let outer = std::mem::take(&mut self.prelude);
        let lines = write(self);
        let mut all = std::mem::replace(&mut self.prelude, outer);
        all.extend(lines);
        all
    }

    /// The target is written only once all that the node reads has been read.
    pub(super) fn assign(&mut self, target: &str, node: NodeId, cell: &Cell) -> Lines {
        match self.written_out(node) {
            Some(node) => self.assign_expression(target, node, cell),
            None => vec![assignment(target, &self.value(node, cell))],
        }
    }

    fn assign_expression(&mut self, target: &str, node: NodeId, cell: &Cell) -> Lines {
        self.with_prelude(|writer| match writer.netlist.nodes[node].kind {
            NodeKind::Wire(source, _) => writer.assign(target, source, cell),
            NodeKind::Select { .. } => writer.choose(target, node, cell),
            NodeKind::Read(ref read) => {
                let location = writer.locate(node, read, cell);
                writer.guarded_read(target, read, location, cell)
            }
            _ => vec![assignment(target, &writer.expression(node, cell))],
        })
    }

    /// A selection, and those that follow if its condition fails, as one `IF`.
    fn choose(&mut self, target: &str, node: NodeId, cell: &Cell) -> Lines {
        let (mut arms, mut next, mut rest) = (Vec::new(), Some(node), node);
        while let Some(&NodeKind::Select { condition, if_false, if_true }) =
            next.map(|node| &self.netlist.nodes[node].kind)
        {
            let condition = self.value(condition, cell);
            rest = if condition.value.is_some_and(Value::is_true) { if_true } else { if_false };
            if condition.value.is_none() {
                arms.push((condition.text, self.assign(target, if_true, cell)));
            }
            next = self.written_out(rest);
        }
        let mut otherwise = self.assign(target, rest, cell);
        if !arms.is_empty() && otherwise == [format!("{target} := {target};")] {
            otherwise.clear();
        }
        branches(arms, otherwise)
    }

    pub(super) fn guarded_read(&mut self, target: &str, read: &Read, location: Location, cell: &Cell) -> Lines {
        let outside = vec![assignment(target, &self.outside(read))];
        if location.is_on_grid.value.is_some_and(|known| !known.is_true()) {
            return outside;
        }
        let inside = self.assign(target, read.source, &moved(cell, read.axis, location.place));
        if location.is_on_grid.value.is_some() {
            inside
        } else {
            branches(vec![(location.is_on_grid.text, inside)], outside)
        }
    }

    /// Gathers the result in the target.
    pub(super) fn reduce(
        &mut self,
        target: &str,
        node: NodeId,
        (reduction, source): (Reduction, NodeId),
        cell: &Cell,
    ) -> Lines {
        let netlist = self.netlist;
        let (axis, ty) =
            (netlist.axes(source)[netlist.axes(node).len()], Library::working_type(netlist.nodes[node].ty));
        let (op, start) = match reduction {
            Reduction::All => (Op::And, Some(Value::boolean(true))),
            Reduction::Any => (Op::Or, Some(Value::zero(ty))),
            // Only the negative zero leaves every real as it is.
            Reduction::Count | Reduction::Sum => (Op::Add, Value::from_real(ty, -0.0).or(Some(Value::zero(ty)))),
            Reduction::First => (Op::And, Some(Value::dint(-1))),
            Reduction::Least => (Op::Min, None),
            Reduction::Greatest => (Op::Max, None),
        };
        let mut lines = match start {
            Some(start) => vec![assignment(target, &self.library().constant(start))],
            None => {
                let zero = self.library().dint(0);
                let first = self.at_index(netlist.spaces.shape(axis), zero);
                self.assign(target, source, &moved(cell, axis, first))
            }
        };
        let (nest, cell) = self.open(&[axis], cell);
        let step = self.with_prelude(|writer| {
            let (so_far, next, library) = (Code::atom(target, ty), writer.value(source, &cell), writer.library());
            if reduction != Reduction::First {
                let next = library.convert(next, ty);
                return vec![assignment(target, &library.binary(op, so_far, next))];
            }
            let zero = library.constant(Value::zero(Type::Dint));
            let is_unfound = library.binary(Op::Lt, so_far, zero);
            let found = vec![assignment(target, &place_along(&cell, axis).index)];
            branches(vec![(library.binary(op, is_unfound, next).text, found)], Lines::new())
        });
        lines.extend(self.close(nest, step));
        lines
    }
}

pub fn assignment(target: &str, value: &Code) -> String {
    format!("{target} := {};", value.text)
}

/// Statements that run only if a condition holds.
pub fn only_if(condition: Code, body: Lines) -> Lines {
    if condition.value.is_some_and(Value::is_true) {
        body
    } else {
        branches(vec![(condition.text, body)], Lines::new())
    }
}
