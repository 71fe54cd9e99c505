//! One cell of an array, worked out from the same cell of its operands, so that the array need not be made.

use rustc_hash::FxHashMap;

use super::{Graph, Kind, Var};
use crate::netlist::Coordinate;
use crate::value::{Bits, Op, Repr};

/// The operations that one read may repeat. Beyond them it reads whole arrays.
const MAX_OPERATIONS: usize = 192;
/// However short an array is, so many reads of it are scalarised.
const MIN_READS: usize = 4;
/// And one more for so many of its cells. After that, making the array is the cheaper.
const CELLS_PER_READ: usize = 16;

struct Scalariser<'a> {
    graph: &'a mut Graph,
    known: FxHashMap<(Var, Var), Var>,
    budget: usize,
}

impl Graph {
    /// [`Graph::gather`] for a read that the diagram has.
    pub fn read(&mut self, source: Var, index: Var) -> Var {
        let def = self[source];
        if self[index].cells > 1 || !def.varies || def.kind.is_given() {
            return self.gather(source, index);
        }
        let reads = self.scalar_reads.entry(source).or_default();
        *reads += 1;
        if *reads > MIN_READS + def.cells / CELLS_PER_READ {
            return self.gather(source, index);
        }
        Scalariser::new(self).checked(source, index)
    }

    /// The cell at a scalar index, or anything if that is past the end.
    pub(super) fn cell(&mut self, var: Var, index: Var) -> Var {
        Scalariser::new(self).cell(var, index)
    }
}

impl Scalariser<'_> {
    fn new(graph: &mut Graph) -> Scalariser<'_> {
        Scalariser { graph, known: FxHashMap::default(), budget: MAX_OPERATIONS }
    }

    /// Zero past the end.
    fn checked(&mut self, var: Var, index: Var) -> Var {
        let (found, def) = (self.cell(var, index), self.graph[var]);
        if self.graph[found].kind == Kind::Gather(var, index) {
            return found;
        }
        let inside = self.graph.apply_to_constant(Op::Lt, Repr::U32, index, def.cells as Bits);
        let zero = self.graph.constant(def.repr, 0);
        self.graph.select(inside, zero, found)
    }

    fn cell(&mut self, var: Var, index: Var) -> Var {
        if self.graph[var].cells == 1 {
            return var;
        }
        if let Some(&known) = self.known.get(&(var, index)) {
            return known;
        }
        let found = self.repeat_operation(var, index).unwrap_or_else(|| self.graph.gather(var, index));
        self.known.insert((var, index), found);
        found
    }

    fn repeat_operation(&mut self, var: Var, index: Var) -> Option<Var> {
        let def = self.graph[var];
        self.budget = self.budget.checked_sub(1)?;
        Some(match def.kind {
            Kind::Position(Coordinate::Index, _) => index,
            _ if !def.varies => return None,
            Kind::Copy(source) => self.cell(source, index),
            Kind::Apply(op, repr, operands) => {
                let [a, b] = operands.map(|operand| self.cell(operand, index));
                self.graph.apply(op, repr, a, b)
            }
            Kind::Logic(gate, operands) => {
                let operands = operands.map(|operand| self.cell(operand, index));
                self.graph.logic(gate, operands)
            }
            Kind::Select(operands) => {
                let [condition, if_false, if_true] = operands.map(|operand| self.cell(operand, index));
                self.graph.select(condition, if_false, if_true)
            }
            Kind::Rotate(source, offset, _) => {
                let ahead = offset.rem_euclid(def.cells as i64) as Bits;
                let moved = self.graph.apply_to_constant(Op::Add, Repr::U32, index, ahead);
                let moved = self.graph.apply_to_constant(Op::Mod, Repr::U32, moved, def.cells as Bits);
                self.cell(source, moved)
            }
            Kind::Gather(source, indices) => {
                let index = self.cell(indices, index);
                self.checked(source, index)
            }
            _ => return None,
        })
    }
}
