//! `FOR` loops over grids, and the cell that is at hand within them.

use super::UnitWriter;
use crate::export::plan::Sweep;
use crate::export::st::{Code, Lines, Section, indented};
use crate::netlist::{AxisId, NodeId};
use crate::value::{Op, Shape, Type};

/// A cell of one grid.
#[derive(Clone)]
pub struct CellPlace {
    pub shape: Shape,
    pub row: Code,
    pub col: Code,
    pub index: Code,
}

/// A place along each of some axes. A later entry hides an earlier one.
pub type Cell = [(AxisId, CellPlace)];

/// Loops that have been opened.
pub struct Nest {
    heads: Vec<String>,
    grids: usize,
}

pub fn place_along(cell: &Cell, axis: AxisId) -> &CellPlace {
    &cell.iter().rfind(|(known, _)| *known == axis).expect("a node is written within loops over its axes").1
}

pub fn moved(cell: &Cell, axis: AxisId, place: CellPlace) -> Vec<(AxisId, CellPlace)> {
    [cell, &[(axis, place)]].concat()
}

pub fn subscripts<'c>(axes: &[AxisId], cell: &'c Cell) -> Vec<&'c Code> {
    let places = axes.iter().map(|&axis| place_along(cell, axis));
    places.flat_map(|place| [&place.row, &place.col].into_iter().skip(usize::from(!place.shape.two_d))).collect()
}

/// An element of an array over `axes`; with no axes, the variable itself.
pub fn subscripted(name: &str, axes: &[AxisId], cell: &Cell) -> String {
    element(name, subscripts(axes, cell).iter().map(|code| &*code.text))
}

pub fn element<'s>(name: &str, subscripts: impl Iterator<Item = &'s str>) -> String {
    let subscripts: Vec<&str> = subscripts.collect();
    if subscripts.is_empty() { name.into() } else { format!("{name}[{}]", subscripts.join(", ")) }
}

impl UnitWriter<'_, '_> {
    /// Opens loops over some axes, within those that gave `outer`.
    pub(super) fn open(&mut self, axes: &[AxisId], outer: &Cell) -> (Nest, Vec<(AxisId, CellPlace)>) {
        self.open_in_order(axes, outer, Sweep::default())
    }

    pub(super) fn open_in_order(
        &mut self,
        axes: &[AxisId],
        outer: &Cell,
        sweep: Sweep,
    ) -> (Nest, Vec<(AxisId, CellPlace)>) {
        let (mut nest, mut cell) = (Nest { heads: Vec::new(), grids: axes.len() }, outer.to_vec());
        for &axis in axes {
            let shape = self.netlist.spaces.shape(axis);
            self.depth += 1;
            let (row, rows) = self.counter("row", shape.rows, sweep.rows_backward);
            let (col, cols) = self.counter(if shape.two_d { "col" } else { "index" }, shape.cols, sweep.cols_backward);
            nest.heads.extend(if sweep.by_columns { [cols, rows] } else { [rows, cols] }.into_iter().flatten());
            cell.push((axis, self.at_row_and_col(shape, row, col)));
        }
        (nest, cell)
    }

    pub(super) fn close(&mut self, nest: Nest, body: Lines) -> Lines {
        self.depth -= nest.grids;
        let wrap = |body, head| [head].into_iter().chain(indented(body)).chain(["END_FOR;".into()]).collect();
        nest.heads.into_iter().rev().fold(body, wrap)
    }

    /// Some releases of matiec skip a loop of one turn, so there is none.
    fn counter(&mut self, name: &str, len: u32, is_backward: bool) -> (Code, Option<String>) {
        if len == 1 {
            return (self.library().dint(0), None);
        }
        let declaration = self.declaration(Section::Local, Type::Dint, &[]);
        let wanted = if self.depth == 1 { name.into() } else { format!("{name}{}", self.depth) };
        let (name, last) = (self.declare_shared(&wanted, declaration), len - 1);
        let head = if is_backward {
            format!("FOR {name} := {last} TO 0 BY -1 DO")
        } else {
            format!("FOR {name} := 0 TO {last} DO")
        };
        (Code::atom(name, Type::Dint).within(0..=last.into()), Some(head))
    }

    pub(super) fn at_row_and_col(&mut self, shape: Shape, row: Code, col: Code) -> CellPlace {
        let library = self.library();
        let cols = library.dint(shape.cols.into());
        let above = library.binary(Op::Mul, row.clone(), cols);
        CellPlace { shape, index: library.binary(Op::Add, above, col.clone()), row, col }
    }

    pub(super) fn at_index(&mut self, shape: Shape, index: Code) -> CellPlace {
        let library = self.library();
        let cols = library.dint(shape.cols.into());
        let row = if shape.rows == 1 { library.dint(0) } else { library.binary(Op::Div, index.clone(), cols.clone()) };
        CellPlace { shape, row, col: library.binary(Op::Mod, index.clone(), cols), index }
    }

    /// One of a node's cells, by its number.
    pub(super) fn cell_of(&mut self, node: NodeId, cell: usize) -> Vec<(AxisId, CellPlace)> {
        let (spaces, space) = (&self.netlist.spaces, self.netlist.nodes[node].space);
        let place = |&axis: &AxisId| {
            let index = self.library().dint(spaces.coordinate(space, cell, axis) as i128);
            (axis, self.at_index(spaces.shape(axis), index))
        };
        spaces.axes(space).iter().map(place).collect()
    }
}
