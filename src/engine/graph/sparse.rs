//! Finds the arrays of which a scan changes only a few cells, so that they can be written in place.
//!
//! A condition such as `index = head` is FALSE in all cells but one, whose index is a scalar. If an array stays
//! as it is wherever all such conditions are FALSE, only the cells at those indices need be worked out.

use rustc_hash::FxHashMap;

use super::{Gate, Graph, Kind, Update, Var};
use crate::netlist::Coordinate;
use crate::value::{Op, Repr};

const MAX_WRITES: usize = 32;
/// With more writes than one for so many cells, a pass over the array is the cheaper.
const CELLS_PER_WRITE: usize = 4;
const MAX_DEPTH: usize = 96;

/// What an array is in every cell but those that are written. Both are scalars.
#[derive(Clone, Copy)]
struct Background {
    /// Whether it is the array that is being updated.
    keeps: Var,
    /// What it is otherwise.
    value: Var,
}

struct Search<'a> {
    graph: &'a mut Graph,
    previous: Var,
    indices: Vec<Var>,
    known: FxHashMap<Var, Option<Background>>,
}

impl Graph {
    /// Makes `previous` an array that is updated in place, if `next` differs from it in few cells.
    pub fn update_in_place(&mut self, previous: Var, next: Var) -> bool {
        let cells = self[previous].cells;
        if cells == 1 {
            return false;
        }
        let mut search = Search { graph: self, previous, indices: Vec::new(), known: FxHashMap::default() };
        let Some(Background { keeps, value }) = search.background(next, 0) else { return false };
        let indices = search.indices;
        if self.as_constant(keeps) == Some(0) || indices.len() > MAX_WRITES.min(cells.div_ceil(CELLS_PER_WRITE)) {
            return false;
        }
        let write = |index| [self.apply_to_constant(Op::Min, Repr::U32, index, cells as u64), self.cell(next, index)];
        let writes = indices.into_iter().map(write).collect();
        let fill = self.as_constant(keeps).is_none().then(|| [self.not(keeps), value]);
        self.updates.push(Update { array: previous, fill, writes });
        self.defs[previous].kind = Kind::External;
        true
    }
}

impl Search<'_> {
    fn background(&mut self, var: Var, depth: usize) -> Option<Background> {
        if self.graph[var].cells == 1 {
            return Some(Background { keeps: self.graph.boolean(false), value: var });
        }
        if var == self.previous {
            let value = self.graph.constant(self.graph[var].repr, 0);
            return Some(Background { keeps: self.graph.boolean(true), value });
        }
        if let Some(&known) = self.known.get(&var) {
            return known;
        }
        let found = if depth < MAX_DEPTH { self.derive(var, depth + 1) } else { None };
        self.known.insert(var, found);
        found
    }

    fn derive(&mut self, var: Var, depth: usize) -> Option<Background> {
        let [no, yes] = [false, true].map(|value| self.graph.boolean(value));
        if let Some(index) = self.only_true_cell(var) {
            if !self.indices.contains(&index) {
                self.indices.push(index);
            }
            return Some(Background { keeps: no, value: no });
        }
        // A gate is a selection by either of its operands.
        let selections: &[[Var; 3]] = match self.graph[var].kind {
            Kind::Select(operands) | Kind::Logic(Gate::Choose, operands) => &[operands],
            Kind::Logic(Gate::Not, [a, ..]) => &[[a, yes, no]],
            Kind::Logic(Gate::And, [a, b, _]) => &[[a, no, b], [b, no, a]],
            Kind::Logic(Gate::Or, [a, b, _]) => &[[a, b, yes], [b, a, yes]],
            Kind::Logic(Gate::AndNot, [a, b, _]) => &[[b, a, no], [a, no, self.graph.not(b)]],
            _ => &[],
        };
        selections.iter().find_map(|&operands| self.selection(operands, depth))
    }

    fn selection(&mut self, [condition, if_false, if_true]: [Var; 3], depth: usize) -> Option<Background> {
        let uniform = self.background(condition, depth).filter(|found| self.graph.as_constant(found.keeps) == Some(0));
        let Some(Background { value: condition, .. }) = uniform else {
            // Whatever the condition is, it does not matter between two that are alike.
            let (a, b) = (self.background(if_false, depth)?, self.background(if_true, depth)?);
            return ((a.keeps, a.value) == (b.keeps, b.value)).then_some(a);
        };
        if let Some(bits) = self.graph.as_constant(condition) {
            return self.background(if bits == 0 { if_false } else { if_true }, depth);
        }
        let (a, b) = (self.background(if_false, depth)?, self.background(if_true, depth)?);
        let [keeps, value] = [[a.keeps, b.keeps], [a.value, b.value]].map(|[a, b]| self.graph.select(condition, a, b));
        Some(Background { keeps, value })
    }

    /// The index of the one cell in which a condition can hold. It may be past the end.
    fn only_true_cell(&mut self, condition: Var) -> Option<Var> {
        let (mut waiting, mut row, mut col) = (vec![condition], None, None);
        for _ in 0..MAX_DEPTH {
            match self.graph[waiting.pop()?].kind {
                Kind::Logic(Gate::And, [a, b, _]) => waiting.extend([a, b]),
                Kind::Logic(Gate::AndNot, [a, ..]) => waiting.push(a),
                Kind::Apply(Op::Eq, repr, [a, b]) if !repr.is_float() => match self.solve(a, b).or(self.solve(b, a)) {
                    Some((Coordinate::Index, _, index)) => return Some(index),
                    Some((Coordinate::Row, cols, place)) => row = Some((cols, place)),
                    Some((Coordinate::Col, cols, place)) => col = Some((cols, place)),
                    None => {}
                },
                _ => {}
            }
            if let (Some((cols, row)), Some((same, col))) = (row, col)
                && cols == same
            {
                let first = self.graph.apply_to_constant(Op::Mul, Repr::U32, row, cols.into());
                return Some(self.graph.apply(Op::Add, Repr::U32, first, col));
            }
        }
        None
    }

    /// The one place at which `array` can equal `scalar`, if it is a position give or take scalars. With it come
    /// the position's coordinate and columns.
    fn solve(&mut self, mut array: Var, scalar: Var) -> Option<(Coordinate, u32, Var)> {
        let graph = &mut *self.graph;
        let low_bits = |graph: &mut Graph, var: Var| graph.apply(Op::Convert(Repr::U32), graph[var].repr, var, var);
        let is_scalar = |graph: &Graph, var: Var| graph[var].cells == 1;
        if !is_scalar(graph, scalar) {
            return None;
        }
        // The equation holds modulo the narrowest type on the way.
        let (mut place, mut mask) = (low_bits(graph, scalar), Repr::U32.mask());
        loop {
            mask &= graph[array].repr.mask();
            (array, place) = match graph[array].kind {
                Kind::Position(coordinate, cols) if graph[array].cells as u64 - 1 <= mask => {
                    let whole = mask == Repr::U32.mask();
                    let place = if whole { place } else { graph.apply_to_constant(Op::And, Repr::U32, place, mask) };
                    return Some((coordinate, cols, place));
                }
                Kind::Apply(Op::Convert(_), from, [source, _]) if !from.is_float() => (source, place),
                Kind::Apply(op @ (Op::Add | Op::Sub), _, [a, b]) if is_scalar(graph, a) != is_scalar(graph, b) => {
                    let (inner, other) = if is_scalar(graph, b) { (a, b) } else { (b, a) };
                    let other = low_bits(graph, other);
                    let (inverse, x, y) = match op {
                        Op::Add => (Op::Sub, place, other),
                        _ if inner == a => (Op::Add, place, other),
                        _ => (Op::Sub, other, place),
                    };
                    (inner, graph.apply(inverse, Repr::U32, x, y))
                }
                _ => return None,
            };
        }
    }
}
