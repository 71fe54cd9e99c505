//! Operations that move cells about or fold them, each in its simplest form.

use std::sync::Arc;

use super::{Ends, Graph, Kind, Var};
use crate::value::{Bits, Column, Op, Reduction, Repr};

/// The cells of an assembled array that may be put in one by one, when the others are an array already.
const MAX_PATCHES: usize = 4;

impl Graph {
    /// With loose ends, `offset` is less than the source's length.
    pub fn rotate(&mut self, source: Var, offset: i64, ends: Ends) -> Var {
        let (repr, cells) = (self[source].repr, self[source].cells);
        let offset = if ends == Ends::Joined || cells == 1 { nearest(offset, cells) } else { offset };
        if offset == 0 {
            return source;
        }
        let var = self.define(Kind::Rotate(source, offset, ends), repr, cells);
        self.note_sum(var);
        var
    }

    /// `source` is an array.
    pub fn gather(&mut self, source: Var, index: Var) -> Var {
        let (repr, cells) = (self[source].repr, self[source].cells);
        match (self[source].kind, self.as_constant(index)) {
            (_, Some(cell)) if cell >= cells as Bits => self.constant(repr, 0),
            (Kind::Table(table), Some(cell)) => self.constant(repr, self.tables[table as usize].get(cell as usize)),
            (Kind::Assemble(list), Some(cell)) => self.lists[list as usize][cell as usize],
            _ => self.define(Kind::Gather(source, index), repr, self[index].cells),
        }
    }

    /// One cell of an array, or the scalar that stands for them all.
    pub fn pick(&mut self, var: Var, cell: usize) -> Var {
        if self[var].cells == 1 {
            return var;
        }
        let index = self.constant(Repr::U32, cell as Bits);
        self.gather(var, index)
    }

    /// An array of scalars.
    pub fn assemble(&mut self, cells: Vec<Var>) -> Var {
        let (first, len) = (cells[0], cells.len());
        if cells.iter().all(|&cell| cell == first) {
            return first;
        }
        if let Some(values) = cells.iter().map(|&cell| self.as_constant(cell)).collect::<Option<Vec<_>>>() {
            return self.table(Arc::new(Column::collect(self[first].repr, values)));
        }
        self.reassemble(&cells).unwrap_or_else(|| {
            let list = *self.known_lists.entry(cells.into()).or_insert_with_key(|cells| {
                self.lists.push(Arc::clone(cells));
                self.lists.len() as u32 - 1
            });
            self.define(Kind::Assemble(list), self[first].repr, len)
        })
    }

    /// Scalars that were nearly all picked from one array, in its order, are a rotation of it.
    fn reassemble(&mut self, cells: &[Var]) -> Option<Var> {
        let len = cells.len();
        let origin = |cell: usize| {
            let Kind::Gather(source, index) = self[cells[cell]].kind else { return None };
            let offset = nearest(self.as_constant(index)? as i64 - cell as i64, len);
            (self[source].cells == len).then_some((source, offset))
        };
        let (source, offset) = origin(len / 2)?;
        let others: Vec<usize> = (0..len).filter(|&cell| origin(cell) != Some((source, offset))).collect();
        if others.len() > MAX_PATCHES {
            return None;
        }
        let mut array = self.rotate(source, offset, Ends::Joined);
        for other in others {
            let here = self.table(Arc::new(Column::collect(Repr::Bool, (0..len).map(|cell| (cell == other).into()))));
            array = self.select(here, array, cells[other]);
        }
        Some(array)
    }

    /// Folds each run of `run` cells of `source`, which is `cells` long or one value for them all.
    pub fn reduce(&mut self, reduction: Reduction, repr: Repr, source: Var, cells: usize, run: usize) -> Var {
        match (reduction, self[source].kind) {
            (_, Kind::Assemble(list)) if run == cells => {
                let cells = Arc::clone(&self.lists[list as usize]);
                self.reduce_list(reduction, repr, &cells)
            }
            (Reduction::Least, _) if repr == Repr::Bool => self.reduce(Reduction::All, repr, source, cells, run),
            (Reduction::Greatest, _) if repr == Repr::Bool => self.reduce(Reduction::Any, repr, source, cells, run),
            (Reduction::All | Reduction::Any, _) => {
                let count = self.reduce(Reduction::Count, repr, source, cells, run);
                let (op, bits) = if reduction == Reduction::All { (Op::Eq, run as Bits) } else { (Op::Ne, 0) };
                self.apply_to_constant(op, Repr::I32, count, bits)
            }
            _ if run == 1 => self.reduce_list(reduction, repr, &[source]),
            _ => {
                let source =
                    if self[source].cells == 1 { self.define(Kind::Copy(source), repr, cells) } else { source };
                self.define(Kind::Reduce(reduction, repr, source), reduction.result(repr), cells / run)
            }
        }
    }

    /// A reduction spelled out, over one variable for each cell.
    pub fn reduce_list(&mut self, reduction: Reduction, repr: Repr, cells: &[Var]) -> Var {
        let op = match reduction {
            Reduction::All | Reduction::Least => Op::Min,
            Reduction::Any | Reduction::Greatest => Op::Max,
            Reduction::Sum => Op::Add,
            Reduction::Count => {
                let ones: Vec<Var> =
                    cells.iter().map(|&cell| self.apply(Op::Convert(Repr::I32), Repr::Bool, cell, cell)).collect();
                return self.reduce_list(Reduction::Sum, Repr::I32, &ones);
            }
            Reduction::First => {
                let none = self.constant(Repr::I32, Bits::MAX);
                return cells.iter().enumerate().rfold(none, |later, (index, &cell)| {
                    let index = self.constant(Repr::I32, index as Bits);
                    self.select(cell, later, index)
                });
            }
        };
        cells[1..].iter().fold(cells[0], |so_far, &cell| self.apply(op, repr, so_far, cell))
    }
}

/// The offset nearest to zero that comes to the same place on a ring of `len`.
pub fn nearest(offset: i64, len: usize) -> i64 {
    let (len, ahead) = (len as i64, offset.rem_euclid(len as i64));
    if ahead > len / 2 { ahead - len } else { ahead }
}
