//! Keeps track of axes, which the graph does not know.
//!
//! A node ranges over just the axes that its value depends on, and the same array may stand for
//! any axis of its size, so handing a grid on whole costs nothing.

use super::Lowering;
use crate::engine::graph::{Graph, Var};
use crate::netlist::{AxisId, Coordinate};
use crate::value::{Op, Reduction, Repr};

/// A variable, read as a grid of grids.
#[derive(Clone)]
pub struct View {
    pub var: Var,
    /// Outermost first, each of more than one cell. One that is named twice takes a diagonal.
    pub axes: Vec<AxisId>,
}

impl View {
    pub fn scalar(var: Var) -> View {
        View { var, axes: Vec::new() }
    }

    pub fn renamed(mut self, from: AxisId, to: AxisId) -> View {
        self.axes.iter_mut().filter(|axis| **axis == from).for_each(|axis| *axis = to);
        self
    }
}

impl Lowering<'_> {
    pub(super) fn len(&self, axis: AxisId) -> usize {
        self.netlist.spaces.shape(axis).cells()
    }

    /// How many of a view's cells one step along an axis moves by.
    pub(super) fn stride(&self, view: &View, along: AxisId) -> usize {
        view.axes.iter().fold(0, |stride, &axis| stride * self.len(axis) + usize::from(axis == along))
    }

    /// `var` has a value for each cell of `axes`, or one for them all.
    pub(super) fn view_of(&self, var: Var, axes: &[AxisId]) -> View {
        let ranges = |&axis: &AxisId| self.graph[var].cells > 1 && self.len(axis) > 1;
        View { var, axes: axes.iter().copied().filter(ranges).collect() }
    }

    /// The view laid out over `axes`, which include its own. A scalar stays one.
    pub(super) fn spread(&mut self, view: &View, axes: &[AxisId]) -> Var {
        if view.axes.is_empty() || view.axes == axes {
            return view.var;
        }
        let mut layout: Vec<(usize, usize)> = Vec::new();
        for &axis in axes.iter().filter(|&&axis| self.len(axis) > 1) {
            let (len, stride) = (self.len(axis), self.stride(view, axis));
            match layout.last_mut() {
                Some(outer) if outer.1 == len * stride => *outer = (outer.0 * len, stride),
                _ => layout.push((len, stride)),
            }
        }
        if layout == [(self.graph[view.var].cells, 1)] { view.var } else { self.graph.spread(view.var, layout.into()) }
    }

    /// Makes a variable from views laid out over all of their axes.
    pub(super) fn zip<const N: usize>(
        &mut self,
        views: [View; N],
        make: impl FnOnce(&mut Graph, [Var; N]) -> Var,
    ) -> View {
        let mut axes: Vec<AxisId> = views.iter().flat_map(|view| view.axes.iter().copied()).collect();
        axes.sort_unstable();
        axes.dedup();
        let vars = views.map(|view| self.spread(&view, &axes));
        let var = make(&mut self.graph, vars);
        self.view_of(var, &axes)
    }

    pub(super) fn apply(&mut self, op: Op, repr: Repr, a: View, b: View) -> View {
        self.zip([a, b], |graph, [a, b]| graph.apply(op, repr, a, b))
    }

    pub(super) fn select(&mut self, condition: View, if_false: View, if_true: View) -> View {
        self.zip([condition, if_false, if_true], |graph, [condition, a, b]| graph.select(condition, a, b))
    }

    pub(super) fn position(&mut self, coordinate: Coordinate, axis: AxisId) -> View {
        let shape = self.netlist.spaces.shape(axis);
        let var = self.graph.position(coordinate, shape.cols as usize, shape.cells());
        self.view_of(var, &[axis])
    }

    pub(super) fn reduce(&mut self, reduction: Reduction, repr: Repr, source: View, along: AxisId) -> View {
        let mut axes: Vec<AxisId> = source.axes.iter().copied().filter(|&axis| axis != along).collect();
        axes.sort_unstable();
        axes.dedup();
        let all = [&axes[..], &[along]].concat();
        let (var, cells) = (self.spread(&source, &all), all.iter().map(|&axis| self.len(axis)).product());
        let var = self.graph.reduce(reduction, repr, var, cells, self.len(along));
        self.view_of(var, &axes)
    }
}
