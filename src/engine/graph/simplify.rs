//! Makes each operation in its simplest form. Every rule keeps every bit of the result.

use super::{Gate, Graph, Kind, Var, unsigned};
use crate::value::{Bits, Op, Reduction, Repr};

impl Graph {
    pub fn boolean(&mut self, value: bool) -> Var {
        self.constant(Repr::Bool, value.into())
    }

    /// An operation on operands held as `repr`. One on a single value names it twice.
    pub fn apply(&mut self, op: Op, repr: Repr, a: Var, b: Var) -> Var {
        let result = op.signature(repr).result;
        match (op, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => return self.constant(result, op.apply(repr, a, b)),
            (Op::Convert(to), ..) if unsigned(to) == unsigned(repr) => return a,
            (Op::Convert(Repr::Bool), ..) => return self.apply_to_constant(Op::Ne, repr, a, 0),
            _ if repr == Repr::Bool => return self.on_bools(op, a, b),
            (Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Eq | Op::Ne, first, second)
                if first.is_some() || (second.is_none() && a > b) =>
            {
                return self.apply(op, repr, b, a);
            }
            _ => {}
        }
        if let Some(simpler) = self.on_integers(op, repr, a, b).or_else(|| self.compare_planes(op, a, b)) {
            return simpler;
        }
        let var = self.cell_by_cell(Kind::Apply(op, repr, [a, b]), result);
        self.note_tally(var);
        var
    }

    pub fn apply_to_constant(&mut self, op: Op, repr: Repr, a: Var, bits: Bits) -> Var {
        let b = self.constant(repr, bits);
        self.apply(op, repr, a, b)
    }

    fn on_integers(&mut self, op: Op, repr: Repr, a: Var, b: Var) -> Option<Var> {
        let bits = self.as_constant(b).filter(|_| !repr.is_float())?;
        let shift = !repr.is_signed() && bits.is_power_of_two();
        Some(match (op, bits) {
            (Op::Add | Op::Or | Op::Xor | Op::Shl | Op::Shr, 0) | (Op::Mul | Op::Div, 1) => a,
            (Op::Mul | Op::And | Op::Div | Op::Mod, 0) => b,
            (Op::Sub, _) => self.apply_to_constant(Op::Add, repr, a, bits.wrapping_neg()),
            (Op::Mod, _) if shift => self.apply_to_constant(Op::And, repr, a, bits - 1),
            (Op::Div, _) if shift => {
                let count = self.constant(Repr::I32, bits.ilog2().into());
                self.apply(Op::Shr, repr, a, count)
            }
            (Op::Add, _) => {
                let Kind::Apply(Op::Add, _, [base, earlier]) = self[a].kind else { return None };
                self.apply_to_constant(Op::Add, repr, base, self.as_constant(earlier)?.wrapping_add(bits))
            }
            _ => return None,
        })
    }

    fn on_bools(&mut self, op: Op, a: Var, b: Var) -> Var {
        match op {
            Op::Not => self.not(a),
            Op::And | Op::Min => self.and(a, b),
            Op::Or | Op::Max => self.or(a, b),
            Op::Xor | Op::Ne => self.xor(a, b),
            Op::Gt => self.and_not(a, b),
            Op::Lt => self.and_not(b, a),
            Op::Eq | Op::Le | Op::Ge => {
                let opposite = if op == Op::Eq {
                    self.xor(a, b)
                } else if op == Op::Le {
                    self.and_not(a, b)
                } else {
                    self.and_not(b, a)
                };
                self.not(opposite)
            }
            Op::Shl | Op::Shr => {
                let stays = self.apply_to_constant(Op::Eq, Repr::I32, b, 0);
                self.and(a, stays)
            }
            Op::Rol | Op::Ror => a,
            Op::Convert(to) => {
                let [zero, one] = [0, 1].map(|bits| self.constant(to, op.apply(Repr::Bool, bits, 0)));
                self.select(a, zero, one)
            }
            _ => unreachable!("{op:?} has no meaning for BOOL"),
        }
    }

    pub fn gate(&mut self, gate: Gate, operands: [Var; 3]) -> Var {
        self.cell_by_cell(Kind::Logic(gate, operands), Repr::Bool)
    }

    fn negated(&self, var: Var) -> Option<Var> {
        match self[var].kind {
            Kind::Logic(Gate::Not, [operand, ..]) => Some(operand),
            _ => None,
        }
    }

    pub fn not(&mut self, a: Var) -> Var {
        match (self.as_constant(a), self.negated(a)) {
            (Some(bits), _) => self.boolean(bits == 0),
            (_, Some(plain)) => plain,
            _ => self.gate(Gate::Not, [a; 3]),
        }
    }

    pub fn and(&mut self, a: Var, b: Var) -> Var {
        match (self.as_constant(a), self.as_constant(b), self.negated(a), self.negated(b)) {
            (Some(0), ..) | (_, Some(1), ..) => a,
            (Some(_), ..) | (_, Some(_), ..) => b,
            _ if a == b => a,
            (_, _, _, Some(b)) => self.gate(Gate::AndNot, [a, b, b]),
            (_, _, Some(a), _) => self.gate(Gate::AndNot, [b, a, a]),
            _ => self.gate(Gate::And, [a.min(b), a.max(b), a.max(b)]),
        }
    }

    pub fn and_not(&mut self, a: Var, b: Var) -> Var {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn or(&mut self, a: Var, b: Var) -> Var {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(1), _) | (_, Some(0)) => a,
            (Some(_), _) | (_, Some(_)) => b,
            _ if a == b => a,
            _ => self.gate(Gate::Or, [a.min(b), a.max(b), a.max(b)]),
        }
    }

    pub fn xor(&mut self, a: Var, b: Var) -> Var {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(0), _) => b,
            (_, Some(0)) => a,
            (Some(_), _) => self.not(b),
            (_, Some(_)) => self.not(a),
            _ if a == b => self.boolean(false),
            _ => self.gate(Gate::Xor, [a.min(b), a.max(b), a.max(b)]),
        }
    }

    pub fn select(&mut self, condition: Var, if_false: Var, if_true: Var) -> Var {
        if let Some(plain) = self.negated(condition) {
            return self.select(plain, if_true, if_false);
        }
        let repr = self[if_false].repr;
        match (self.as_constant(condition), self.as_constant(if_false), self.as_constant(if_true)) {
            (Some(0), ..) => if_false,
            (Some(_), ..) => if_true,
            _ if if_false == if_true => if_true,
            _ if repr != Repr::Bool => {
                let var = self.cell_by_cell(Kind::Select([condition, if_false, if_true]), repr);
                self.note_tally(var);
                var
            }
            (_, Some(0), _) => self.and(condition, if_true),
            (_, _, Some(0)) => self.and_not(if_false, condition),
            (_, _, Some(_)) => self.or(condition, if_false),
            _ => self.gate(Gate::Choose, [condition, if_false, if_true]),
        }
    }

    pub fn rotate(&mut self, source: Var, offset: i64) -> Var {
        let (repr, cells) = (self[source].repr, self[source].cells);
        let offset = nearest(offset, cells);
        if offset == 0 {
            return source;
        }
        let var = self.define(Kind::Rotate(source, offset), repr, cells);
        self.note_tally(var);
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

    /// Folds each run of `run` cells of `source`, which is `cells` long or one value for them all.
    pub fn reduce(&mut self, reduction: Reduction, repr: Repr, source: Var, cells: usize, run: usize) -> Var {
        match reduction {
            Reduction::Least if repr == Repr::Bool => self.reduce(Reduction::All, repr, source, cells, run),
            Reduction::Greatest if repr == Repr::Bool => self.reduce(Reduction::Any, repr, source, cells, run),
            Reduction::All | Reduction::Any => {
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
                    cells.iter().map(|&cell| self.on_bools(Op::Convert(Repr::I32), cell, cell)).collect();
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
