//! Reads of a grid. A neighbour at a fixed distance is a rotation, mended at the edges by a
//! constant mask; anything else is a gather.

use super::{Lowering, View};
use crate::engine::graph::{Ends, Kind, nearest};
use crate::netlist::{AxisId, Coordinate, Outside, Read};
use crate::value::{Bits, Lane, Op, Repr};

/// What one index of a read runs along.
#[derive(Clone, Copy)]
struct Dimension {
    coordinate: Coordinate,
    len: usize,
    /// Cells of the grid per step.
    unit: usize,
}

impl Lowering<'_> {
    pub(super) fn read(&mut self, read: &Read, source: View, indices: &[View]) -> View {
        let shape = self.netlist.spaces.shape(read.axis);
        let (rows, cols) = (shape.rows as usize, shape.cols as usize);
        let dimension = |coordinate, len, unit| Dimension { coordinate, len, unit };
        let dimensions: &[Dimension] = match indices.len() {
            1 => &[dimension(Coordinate::Index, shape.cells(), 1)],
            _ => &[dimension(Coordinate::Row, rows, cols), dimension(Coordinate::Col, cols, 1)],
        };
        let inside = self.inside(dimensions, indices);
        let found = if !source.axes.contains(&read.axis) {
            source
        } else if let Some((reader, distances)) = self.distances(read.axis, dimensions, indices) {
            let source = self.zip([source], |_, [var]| var);
            let steps: Vec<(Dimension, i64)> = dimensions.iter().copied().zip(distances).collect();
            let found = self.neighbour(read, &source, &steps, 0).renamed(read.axis, reader);
            if steps.iter().all(|&(_, distance)| distance == 0) {
                return found;
            }
            found
        } else {
            // Past the end of a whole array, a gather gives zero by itself.
            let checked = source.axes.len() == 1 && indices.len() == 1 && read.outside == Outside::Value(0);
            let found = self.gather(read, source, dimensions, indices);
            if checked {
                return found;
            }
            found
        };
        let Outside::Value(bits) = read.outside else { return found };
        let outside = self.constant(self.repr(read.source), bits);
        self.select(inside, outside, found)
    }

    fn inside(&mut self, dimensions: &[Dimension], indices: &[View]) -> View {
        let all = self.constant(Repr::Bool, 1);
        dimensions.iter().zip(indices).fold(all, |all, (dimension, index)| {
            let within = self.with_number(Op::Lt, Repr::U32, index.clone(), dimension.len);
            self.apply(Op::And, Repr::Bool, all, within)
        })
    }

    /// The reader's axis and how far away it reads, if each index is its own place plus a constant.
    fn distances(&mut self, axis: AxisId, dimensions: &[Dimension], indices: &[View]) -> Option<(AxisId, Vec<i64>)> {
        let &[reader] = &indices[0].axes[..] else { return None };
        let distance = |(dimension, index): (&Dimension, &View)| {
            let (base, distance) = match self.graph[index.var].kind {
                Kind::Apply(Op::Add, _, [base, distance]) => (base, i32::unpack(self.graph.as_constant(distance)?)),
                _ => (index.var, 0),
            };
            let never_wraps = distance < 1 << 30;
            let own_place = index.axes == [reader] && base == self.position(dimension.coordinate, axis).var;
            (own_place && never_wraps).then_some(distance.into())
        };
        Some((reader, dimensions.iter().zip(indices).map(distance).collect::<Option<_>>()?))
    }

    /// The source moved by `offset` cells, and then along each of the (at most two) `steps`.
    fn neighbour(&mut self, read: &Read, source: &View, steps: &[(Dimension, i64)], offset: i64) -> View {
        let wraps = read.outside == Outside::Wrap;
        let Some((&(dimension, distance), rest)) = steps.split_first() else {
            let ends = if wraps { Ends::Joined } else { Ends::Loose };
            return View { var: self.graph.rotate(source.var, offset, ends), axes: source.axes.clone() };
        };
        let distance = if wraps { nearest(distance, dimension.len) } else { distance % dimension.len as i64 };
        let unit = (dimension.unit * self.stride(source, read.axis)) as i64;
        let direct = self.neighbour(read, source, rest, offset + distance * unit);
        if distance == 0 || !wraps {
            return direct;
        }
        let other_way = distance - distance.signum() * dimension.len as i64;
        let wrapped = self.neighbour(read, source, rest, offset + other_way * unit);
        let place = self.position(dimension.coordinate, read.axis);
        let place = self.with_number(Op::Add, Repr::I32, place, distance as usize);
        let inside = self.inside(&[dimension], &[place]);
        self.select(inside, wrapped, direct)
    }

    /// Off the grid, unless it wraps, the result is any cell or zero.
    fn gather(&mut self, read: &Read, source: View, dimensions: &[Dimension], indices: &[View]) -> View {
        let mut cell = self.constant(Repr::I32, 0);
        for (dimension, index) in dimensions.iter().zip(indices) {
            let mut index = index.clone();
            if read.outside == Outside::Wrap && dimension.len.is_power_of_two() {
                index = self.with_number(Op::Mod, Repr::U32, index, dimension.len);
            } else if read.outside == Outside::Wrap {
                for op in [Op::Mod, Op::Add, Op::Mod] {
                    index = self.with_number(op, Repr::I32, index, dimension.len);
                }
            }
            cell = self.add_steps(cell, index, dimension.unit * self.stride(&source, read.axis));
        }
        let mut others: Vec<AxisId> = source.axes.iter().copied().filter(|&axis| axis != read.axis).collect();
        others.sort_unstable();
        others.dedup();
        for axis in others {
            let place = self.position(Coordinate::Index, axis);
            cell = self.add_steps(cell, place, self.stride(&source, axis));
        }
        self.zip([cell], |graph, [cell]| graph.read(source.var, cell))
    }

    fn add_steps(&mut self, cell: View, steps: View, stride: usize) -> View {
        let distance = self.with_number(Op::Mul, Repr::I32, steps, stride);
        self.apply(Op::Add, Repr::I32, cell, distance)
    }

    fn with_number(&mut self, op: Op, repr: Repr, view: View, number: usize) -> View {
        self.zip([view], |graph, [var]| graph.apply_to_constant(op, repr, var, number as Bits))
    }
}
