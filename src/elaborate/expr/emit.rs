//! Turns a checked expression into nodes.

use std::sync::Arc;

use super::plan::{TermPlan, plan};
use super::{Access, Base, Checked, Level, Meaning, Mode, Outcome, Primitives, TypeKind, choices, emit_forms};
use crate::diagnostic::{Code, Diagnostic};
use crate::elaborate::workspace::Workspace;
use crate::netlist::{AxisId, Coordinate, Gate, Netlist, NodeId, NodeKind, Outside, Read};
use crate::syntax::{Step, TermId, TermKind};
use crate::value::{Column, Constant, Function, Op, Scalar, Shape, Type, Value};

/// The expression as a `ty`. If it is a whole grid, its cells lie along `open`; with no such axis
/// it must be one value. `None` means that an error has been reported.
pub fn emit(
    netlist: &mut Netlist,
    workspace: &mut Workspace,
    checked: &Checked,
    ty: Type,
    open: Option<AxisId>,
) -> Option<NodeId> {
    let outcome = Emitter { netlist, workspace, checked, nodes: Vec::new() }.whole(ty, open);
    workspace.settle(checked.site.scope, outcome)
}

/// Applies a function to nodes that have the types of its signature.
pub fn call(netlist: &mut Netlist, function: Function, inputs: &[NodeId], ty: Type) -> NodeId {
    if let Function::Reduce(reduction) = function {
        return netlist.add_reduction(reduction, inputs[0], ty);
    }
    let node = netlist.function(function, inputs, ty);
    if netlist.gate(node).is_none_or(|gate| gate.function != function || gate.inputs != inputs) {
        netlist.gates.insert(node, Gate { function, inputs: inputs.to_vec() });
    }
    node
}

/// A constant as a node. A grid lies along `axis`.
pub fn constant_node(
    netlist: &mut Netlist,
    workspace: &mut Workspace,
    constant: &Constant,
    (ty, axis): (Type, Option<AxisId>),
    fit: impl Fn(Scalar) -> Result<Value, Diagnostic>,
) -> Result<NodeId, Diagnostic> {
    match constant {
        Constant::One(scalar) => Ok(netlist.literal(ty, fit(*scalar)?.bits())),
        Constant::Grid(_, cells) => Ok(netlist.add_along(NodeKind::Table(workspace.table(cells, ty, fit)?), ty, axis)),
    }
}

struct Emitter<'e, 'a> {
    netlist: &'e mut Netlist,
    workspace: &'e mut Workspace,
    checked: &'e Checked<'a>,
    nodes: Vec<Option<NodeId>>,
}

impl Emitter<'_, '_> {
    fn whole(&mut self, ty: Type, open: Option<AxisId>) -> Outcome<NodeId> {
        let checked = self.checked;
        self.check_place(ty, open)?;
        let plans = plan(checked, ty, checked.site.grid.map(|axis| self.netlist.spaces.shape(axis)))?;
        let opens = self.open_axes(&plans, open);
        for (term, plan) in plans.into_iter().enumerate() {
            let node = plan.map(|plan| self.term(term, plan, opens[term])).transpose()?;
            self.nodes.push(node);
        }
        if checked.site.mode != Mode::Probe {
            choices::record(self.netlist, checked, &self.nodes);
        }
        self.nodes[checked.expr.root()].ok_or(None)
    }

    fn check_place(&self, ty: Type, open: Option<AxisId>) -> Outcome<()> {
        let (checked, facts, root) = (self.checked, self.checked.root(), self.checked.expr.root());
        if let Some(term) = facts.neighbours.filter(|_| open.is_none() || open == checked.site.grid) {
            let written = checked.expr.source(&checked.expr.terms[term].range);
            let message = format!("`{written}` is several values for each cell, and one is needed here");
            let help =
                format!("reduce them, as in ANY({written}) or SUM({written}), or wire them to a macro's grid input");
            return Err(Some(checked.error(term, Code::GridShape, message).help(help)));
        }
        // A list may be written flat for a grid of rows and columns.
        let is_list = matches!(checked.expr.terms[root].kind, TermKind::List(..));
        let fills = |whole: Shape, wanted: Shape| {
            whole == wanted || (is_list && !whole.two_d && whole.cells() == wanted.cells())
        };
        let error = match (facts.whole, open.map(|axis| self.netlist.spaces.shape(axis))) {
            _ if facts.kind == TypeKind::Unknown => return Err(None),
            (Some(whole), None) => checked
                .error(root, Code::GridShape, format!("this is a whole grid of {whole}, and one value is needed here"))
                .help("read one cell, as in g[index], or reduce it, as in ANY(g) or SUM(g)"),
            (Some(whole), Some(wanted)) if !fills(whole, wanted) => {
                checked.error(root, Code::GridShape, format!("expected a grid of {wanted}, found one of {whole}"))
            }
            _ if !facts.kind.suits(ty) => {
                let error = facts.kind.mismatch(ty).at(&checked.expr.span(&checked.expr.terms[root].range));
                checked.offer_hidden_value(self.netlist, root, Some(ty), error)
            }
            _ => return Ok(()),
        };
        Err(Some(error))
    }

    /// The axis along which each term's whole grids lie: its own for each reduction.
    fn open_axes(&mut self, plans: &[Option<TermPlan>], outermost: Option<AxisId>) -> Vec<Option<AxisId>> {
        let mut opens = vec![outermost; plans.len()];
        for term in (0..plans.len()).rev() {
            let reduces = matches!(self.checked.facts[term].meaning, Meaning::Call(Function::Reduce(_), _));
            for operand in self.checked.operands(term).filter(|&operand| plans[operand].is_some()) {
                let shape = self.checked.facts[operand].whole.filter(|_| reduces);
                opens[operand] = shape.map(|shape| self.netlist.spaces.new_axis(shape)).or(opens[term]);
            }
        }
        opens
    }

    fn term(&mut self, term: TermId, plan: TermPlan, open: Option<AxisId>) -> Outcome<NodeId> {
        let (checked, facts) = (self.checked, &self.checked.facts[term]);
        if let TermKind::Star = checked.expr.terms[term].kind {
            return Ok(self.position(Coordinate::Index, open));
        }
        if let Some(constant) = facts.constant() {
            return self.constant(term, constant, plan.wanted, open);
        }
        if plan.tabulate {
            return self.tabulate(term, plan.wanted, open.filter(|_| facts.whole.is_some()));
        }
        let operands: Vec<NodeId> = checked.operands(term).filter_map(|operand| self.nodes[operand]).collect();
        let node = match &facts.meaning {
            Meaning::Call(function, _) => call(self.netlist, *function, &operands, plan.own),
            Meaning::Bit(bit) => self.netlist.bit(operands[0], *bit),
            Meaning::Access(access) => self.access(term, access, plan.own, open)?,
            Meaning::Form(_) => self.form(term, operands, open)?,
            Meaning::Literal => unreachable!("a literal is constant"),
        };
        Ok(self.netlist.cast(node, plan.wanted))
    }

    fn form(&mut self, term: TermId, operands: Vec<NodeId>, open: Option<AxisId>) -> Outcome<NodeId> {
        let node = |term: TermId| self.nodes[term].expect("the operands of a form are planned with it");
        let result = match &self.checked.expr.terms[term].kind {
            TermKind::In(_, labels) => emit_forms::among(self.netlist, operands[0], labels, &node),
            TermKind::Case(case) => emit_forms::case(self.netlist, case, &node),
            _ => emit_forms::list(self.netlist, &operands, open.ok_or(None)?),
        };
        self.netlist.forms.insert(result, operands);
        Ok(result)
    }

    fn constant(&mut self, term: TermId, constant: &Constant, ty: Type, axis: Option<AxisId>) -> Outcome<NodeId> {
        let checked = self.checked;
        let node =
            constant_node(self.netlist, self.workspace, constant, (ty, axis), |scalar| checked.fit(term, scalar, ty))?;
        // An element or a column of a param is only a part of what has the name.
        if let TermKind::Path(name, steps) = &checked.expr.terms[term].kind
            && (steps.is_empty() || matches!((&steps[..], constant), ([Step::Index(_)], Constant::Grid(..))))
            && !matches!(ty, Type::Enum(_))
        {
            self.netlist.named_constants.insert(node, (checked.site.scope, checked.expr.source(&name.range).into()));
        }
        Ok(node)
    }

    fn access(&mut self, term: TermId, access: &Access, ty: Type, open: Option<AxisId>) -> Outcome<NodeId> {
        let axes =
            access.levels.iter().map(|level| level.axis.unwrap_or_else(|| self.netlist.spaces.new_axis(level.shape)));
        let axes: Vec<AxisId> = axes.collect();
        let mut node = match access.base {
            Base::Constant(ref constant) => {
                let node = self.constant(term, constant, ty, None)?;
                // A column of lists in a table lies along two axes.
                if constant.shape().is_some() {
                    self.netlist.nodes[node].space = self.netlist.spaces.of(axes.iter().copied());
                }
                node
            }
            Base::Position(coordinate) => self.position(coordinate, self.checked.site.grid),
            Base::Now => self.netlist.add_along(NodeKind::Now, ty, None),
            Base::Seed => self.netlist.add_along(NodeKind::Seed, ty, None),
            Base::Signal(signal) => self.netlist.signals[signal].node,
            Base::Node(node) => node,
        };
        // Outermost first: an inner index may use the outer grid's axis in the sense of this pin's cell.
        for (level, axis) in access.levels.iter().zip(axes) {
            let indices = match (&level.indices[..], level.stencil) {
                (_, Some(stencil)) => {
                    emit_forms::neighbour_indices(self.netlist, stencil, self.checked.site.grid, open)
                }
                ([], _) => vec![self.position(Coordinate::Index, open)],
                (indices, _) if let Some(subscripts) = &level.subscripts => {
                    let indices: Vec<NodeId> = indices.iter().filter_map(|&index| self.nodes[index]).collect();
                    vec![super::subscripts::cell_named(self.netlist, subscripts, &indices)]
                }
                _ => self.indices(level),
            };
            node = self.netlist.add_read(Read { source: node, axis, indices, outside: level.outside });
        }
        Ok(self.netlist.cast(node, ty))
    }

    fn position(&mut self, coordinate: Coordinate, axis: Option<AxisId>) -> NodeId {
        self.netlist.add_along(NodeKind::Position(coordinate), Type::Dint, axis)
    }

    /// As DINTs that name the same cell as the integers that were written.
    fn indices(&mut self, level: &Level) -> Vec<NodeId> {
        let (rows, cols) = (level.shape.rows as usize, level.shape.cols as usize);
        let lens = if level.indices.len() == 1 { [rows * cols, 0] } else { [rows, cols] };
        let nodes = level.indices.iter().filter_map(|&index| self.nodes[index]);
        let narrowed = nodes.zip(lens).map(|(index, len)| {
            let ty = self.netlist.type_of(index);
            if level.outside != Outside::Wrap || ty.widens_to(Type::Dint) {
                return self.netlist.clamp(index, len);
            }
            let wrapped = self.netlist.with(Op::Mod, index, len as u64, ty);
            self.netlist.cast(wrapped, Type::Dint)
        });
        narrowed.collect()
    }

    /// Works a constant out exactly in every cell of the pin's grid.
    fn tabulate(&mut self, root: TermId, ty: Type, open: Option<AxisId>) -> Outcome<NodeId> {
        let checked = self.checked;
        let grid = checked.site.grid.ok_or(None)?;
        let space = self.netlist.spaces.of(open.into_iter().chain([grid]));
        let (spaces, first) = (&self.netlist.spaces, checked.facts[root].first);
        let shape = spaces.shape(grid);
        let per_cell: usize =
            checked.facts[first..=root].iter().map(|facts| facts.whole.map_or(1, |whole| whole.cells())).sum();
        self.workspace.work_out_constants(per_cell.saturating_mul(shape.cells()), &checked.expr.text.span)?;

        let mut column = Column::zeros(ty.repr(), spaces.cells(space));
        let mut values: Vec<Constant> = Vec::new();
        for index in 0..shape.cells() {
            let in_cell = |error: Diagnostic| error.note(format!("in cell {}", shape.subscript(index)));
            values.clear();
            for (term, facts) in (first..).zip(&checked.facts[first..=root]) {
                let fold = || checked.fold(term, facts, |operand| &values[operand - first], (shape, index));
                values.push(facts.constant().cloned().map_or_else(fold, Ok).map_err(in_cell)?);
            }
            let value = &values[root - first];
            for along in if open == Some(grid) { index..index + 1 } else { 0..value.cells().len() } {
                let cell = spaces.cell_at(space, |axis| if axis == grid { index } else { along });
                column.set(cell, checked.fit(root, value.cell(along), ty).map_err(in_cell)?.bits());
            }
        }
        Ok(self.netlist.add(NodeKind::Table(Arc::new(column)), ty, space))
    }
}
