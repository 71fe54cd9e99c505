//! A node's value in one cell, as an expression.

use super::UnitWriter;
use super::loops::{Cell, CellPlace, moved, place_along, subscripted};
use super::variables::StVariable;
use crate::export::plan::own_cell_axis;
use crate::export::st::{Code, Declaration, Library, Section};
use crate::netlist::{Coordinate, NodeId, NodeKind, Outside, Read};
use crate::value::{Column, Op, Type, Value};

/// An index that is longer than this, and needed more than once, gets a variable.
const MAX_REPEATED_INDEX: usize = 24;

/// The cell that a read takes.
pub struct Location {
    pub is_on_grid: Code,
    pub place: CellPlace,
}

impl UnitWriter<'_, '_> {
    pub(super) fn value(&mut self, node: NodeId, cell: &Cell) -> Code {
        if self.layout.holding.contains(&node) {
            self.library().constant(Value::boolean(true))
        } else if self.layout.has_variable(node) {
            self.variable(node, cell)
        } else {
            self.expression(node, cell)
        }
    }

    fn variable(&mut self, node: NodeId, cell: &Cell) -> Code {
        let StVariable { name, ty } = &self.variables[&node];
        self.export.library.variable(subscripted(name, self.netlist.axes(node), cell), *ty)
    }

    /// What a node works out, even if it has a variable.
    pub(super) fn expression(&mut self, node: NodeId, cell: &Cell) -> Code {
        let (netlist, ty) = (self.netlist, self.netlist.nodes[node].ty);
        match netlist.nodes[node].kind {
            NodeKind::Constant(bits) => match netlist.named_constants.get(&node) {
                Some((scope, name)) if *scope == self.layout.scope || &**name == "CYCLE" => {
                    self.param(name, Value::new(ty, bits))
                }
                _ => self.library().constant(Value::new(ty, bits)),
            },
            NodeKind::Table(ref column) => self.table(node, column, cell),
            NodeKind::Position(coordinate) => {
                let place = place_along(cell, netlist.axes(node)[0]);
                match coordinate {
                    Coordinate::Row => place.row.clone(),
                    Coordinate::Col => place.col.clone(),
                    Coordinate::Index => place.index.clone(),
                }
            }
            NodeKind::Input(_) | NodeKind::Delay(_) => self.variable(node, cell),
            NodeKind::Now => self.now(),
            NodeKind::Seed => Code::atom(self.param("SEED", Value::new(ty, self.export.seed)).text, ty),
            NodeKind::Wire(source, _) => self.value(source, cell),
            NodeKind::Unary(op, a) => {
                let a = self.value(a, cell);
                if let Op::Convert(_) = op {
                    self.library().convert(a, Library::working_type(ty))
                } else {
                    self.library().unary(op, a)
                }
            }
            NodeKind::Binary(op, a, b) => {
                let (a, b) = (self.value(a, cell), self.value(b, cell));
                self.library().binary(op, a, b)
            }
            NodeKind::Select { condition, if_false, if_true } => {
                let condition = self.value(condition, cell);
                if let Some(known) = condition.value {
                    return self.value(if known.is_true() { if_true } else { if_false }, cell);
                }
                let (if_false, if_true) = (self.value(if_false, cell), self.value(if_true, cell));
                self.library().select(condition, if_false, if_true)
            }
            NodeKind::Read(ref read) => {
                let location = self.locate(node, read, cell);
                match location.is_on_grid.value.map(Value::is_true) {
                    Some(true) => self.value(read.source, &moved(cell, read.axis, location.place)),
                    Some(false) => self.outside(read),
                    None => {
                        let name = self.temporary(read.source, "at", ty);
                        let lines = self.guarded_read(&name, read, location, cell);
                        self.prelude.extend(lines);
                        Code::atom(name, Library::working_type(ty))
                    }
                }
            }
            NodeKind::Reduce(reduction, source) => {
                let name = self.temporary(node, &format!("{reduction:?}").to_lowercase(), ty);
                let lines = self.reduce(&name, node, (reduction, source), cell);
                self.prelude.extend(lines);
                Code::atom(name, Library::working_type(ty))
            }
        }
    }

    pub(super) fn outside(&mut self, read: &Read) -> Code {
        let bits = if let Outside::Value(bits) = read.outside { bits } else { 0 };
        let ty = self.netlist.nodes[read.source].ty;
        self.library().constant(Value::new(ty, bits))
    }

    /// A PLC checks no index, so each is wrapped or guarded unless it is known to be on the grid.
    pub(super) fn locate(&mut self, node: NodeId, read: &Read, cell: &Cell) -> Location {
        let shape = self.netlist.spaces.shape(read.axis);
        let mut is_on_grid = self.library().constant(Value::boolean(true));
        if let Some(axis) = own_cell_axis(self.netlist, read) {
            return Location { is_on_grid, place: place_along(cell, axis).clone() };
        }
        let lengths = if read.indices.len() == 1 {
            vec![shape.cells() as i128]
        } else {
            vec![shape.rows.into(), shape.cols.into()]
        };
        let mut indices = Vec::new();
        for (&index, len) in read.indices.iter().zip(lengths) {
            let mut index = self.value(index, cell);
            if read.outside == Outside::Wrap {
                index = self.library().wrapped_index(index, len);
            }
            let (least, most) = (*index.range.start(), *index.range.end());
            let is_repeated = least < 0 || most >= len || (read.indices.len() == 1 && shape.two_d);
            if is_repeated && index.text.len() > MAX_REPEATED_INDEX {
                let name = self.temporary(node, "index", Type::Dint);
                self.prelude.push(format!("{name} := {};", index.text));
                index = Code::atom(name, Type::Dint).within(least..=most);
            }
            let library = self.library();
            if most < 0 || least >= len {
                (is_on_grid, index) = (library.constant(Value::boolean(false)), library.dint(0));
            }
            for (op, bound, _) in
                [(Op::Ge, 0, least < 0), (Op::Lt, len, most >= len)].into_iter().filter(|check| check.2)
            {
                let bound = library.dint(bound);
                let check = library.binary(op, index.clone(), bound);
                is_on_grid = library.binary(Op::And, is_on_grid, check);
            }
            indices.push(index.within(least.clamp(0, len - 1)..=most.clamp(0, len - 1)));
        }
        let place = match <[Code; 2]>::try_from(indices) {
            Ok([row, col]) => self.at_row_and_col(shape, row, col),
            Err(mut index) => self.at_index(shape, index.remove(0)),
        };
        Location { is_on_grid, place }
    }

    fn table(&mut self, node: NodeId, column: &Column, cell: &Cell) -> Code {
        let (netlist, ty) = (self.netlist, Library::working_type(self.netlist.nodes[node].ty));
        let axes = netlist.axes(node);
        let known = |axis| place_along(cell, axis).index.as_integer();
        if axes.iter().all(|&axis| known(axis).is_some()) || column.iter().all(|bits| bits == column.get(0)) {
            let at = netlist.spaces.cell_at(netlist.nodes[node].space, |axis| known(axis).unwrap_or(0) as usize);
            return self.library().constant(Value::new(ty, column.get(at)));
        }
        // matiec takes no initial values in an array of an enumeration.
        let held = if let Type::Enum(_) = ty { Type::Dint } else { ty };
        let values: Vec<Value> = column.iter().map(|bits| Value::new(held, bits)).collect();
        let unwritable: Vec<usize> = (0..values.len()).filter(|&at| !Library::has_literal(values[at])).collect();
        let section = if unwritable.is_empty() { Section::Constant } else { Section::Local };
        let declaration =
            Declaration { initial: self.initial_values(&values, held), ..self.declaration(section, held, axes) };
        let wanted = netlist
            .named_constants
            .get(&node)
            .map_or_else(|| format!("{}_table", self.owner_path(node)), |(_, name)| name.to_string());
        let name = if unwritable.is_empty() {
            self.declare_shared(&wanted, declaration)
        } else {
            self.declare(&wanted, declaration)
        };
        for at in unwritable {
            let (target, value) =
                (subscripted(&name, axes, &self.cell_of(node, at)), self.library().constant(values[at]));
            self.prelude.push(format!("{target} := {};", value.text));
        }
        let numbers = || values.iter().map(|value| value.as_integer());
        let code = Code::atom(subscripted(&name, axes, cell), held)
            .within(numbers().min().unwrap_or(0)..=numbers().max().unwrap_or(0));
        self.library().convert(code, ty)
    }
}
