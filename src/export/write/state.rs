//! A `DELAY` as variables: read in the scan, and stored at its end.

use super::UnitWriter;
use super::loops::{Cell, element, subscripted, subscripts};
use super::statement::only_if;
use super::variables::StVariable;
use crate::export::st::{Declaration, Library, Lines, Section, branches};
use crate::netlist::{AxisId, DelayId, NodeId, NodeKind, ScopeId};
use crate::value::{Type, Value};

/// What a delay has beside the variable of its output.
#[derive(Clone)]
pub struct Memory {
    /// With `SCANS`: the ring, and the place of its oldest value.
    ring: Option<(String, String)>,
    /// Whether it has stored as often as it delays, unless its variables start at what it gives until then.
    full: Option<String>,
    /// The grids over which those two vary: none, if all cells store together.
    apart: Vec<AxisId>,
}

impl UnitWriter<'_, '_> {
    pub(super) fn declare_memory(&mut self, id: DelayId) {
        if self.memories.contains_key(&id) {
            return;
        }
        let (netlist, delay, start) = (self.netlist, &self.netlist.delays[id], self.layout.start_of(id));
        let (declared, axes) = (netlist.nodes[delay.node].ty, netlist.axes(delay.node));
        let (ty, retain) = (Library::working_type(declared), delay.retain && !self.is_retained_by_caller());
        let about = self.about(delay.signal, declared == Type::Time);
        let mut output = Declaration { about, ..self.declaration(Section::Local, ty, axes) };
        if delay.scans == 1 {
            output.retain = retain;
            output.initial = self.initial_values(start.as_slice(), ty);
            output.initial.iter_mut().for_each(|(cells, _)| *cells = netlist.cells(delay.node));
        }
        let path = self.path(delay.signal);
        let name = if delay.hidden {
            self.declare(&format!("{path}_before"), output)
        } else {
            self.declare_signal(&path, output)
        };

        let apart = if delay.enable.is_none_or(|enable| self.is_uniform(enable)) { &[] } else { axes };
        let mut beside = |suffix: &str, ty, axes, last: Option<u32>| {
            let mut declaration = Declaration { retain, ..self.declaration(Section::Local, ty, axes) };
            declaration.lengths.extend(last);
            self.declare(&format!("{name}_{suffix}"), declaration)
        };
        let ring = (delay.scans > 1)
            .then(|| (beside("ring", ty, axes, Some(delay.scans)), beside("oldest", Type::Dint, apart, None)));
        let starts_right = start.is_some_and(|start| delay.scans == 1 || start.bits() == 0);
        let full = (!starts_right).then(|| beside("full", Type::Bool, apart, None));
        self.memories.insert(id, Memory { ring, full, apart: apart.to_vec() });
        self.variables.insert(delay.node, StVariable { name, ty });
    }

    pub(super) fn is_retained_by_caller(&self) -> bool {
        self.layout.scope != ScopeId::ROOT && self.layout.design.is_retained(self.layout.scope)
    }

    /// Whether it is the same in all cells, and can be written outside any loop.
    fn is_uniform(&self, node: NodeId) -> bool {
        use NodeKind::*;
        let is_by_cell = matches!(self.netlist.nodes[node].kind, Wire(..) | Unary(..) | Binary(..) | Select { .. });
        self.netlist.axes(node).is_empty()
            || (is_by_cell
                && !self.layout.has_variable(node)
                && self.netlist.operands(node).all(|operand| self.is_uniform(operand)))
    }

    fn oldest(&self, id: DelayId, cell: &Cell) -> Option<String> {
        let Memory { ring, apart, .. } = &self.memories[&id];
        let (ring, place) = ring.as_ref()?;
        let (of_cell, place) =
            (subscripts(self.netlist.axes(self.netlist.delays[id].node), cell), subscripted(place, apart, cell));
        Some(element(ring, of_cell.iter().map(|code| &*code.text).chain([&*place])))
    }

    /// Gives a delay's output its value, if that is not simply what was stored there.
    pub(super) fn recall(&mut self, id: DelayId, target: &str, cell: &Cell) -> Lines {
        let Memory { full, apart, .. } = self.memories[&id].clone();
        let stored = Lines::from_iter(self.oldest(id, cell).map(|oldest| format!("{target} := {oldest};")));
        let Some((full, init)) = full.zip(self.netlist.delays[id].init) else { return stored };
        branches(vec![(format!("NOT {}", subscripted(&full, &apart, cell)), self.assign(target, init, cell))], stored)
    }

    pub(super) fn store(&mut self, id: DelayId) -> Lines {
        let (delay, Memory { ring, full, apart }) = (&self.netlist.delays[id], self.memories[&id].clone());
        let axes = self.netlist.axes(delay.node);
        let (outer, cell) = self.open(&apart, &[]);
        let lines = self.with_prelude(|writer| {
            let enable = delay.enable.map(|enable| writer.value(enable, &cell));
            let (inner, within) = writer.open(&axes[apart.len()..], &cell);
            let target = writer
                .oldest(id, &within)
                .unwrap_or_else(|| subscripted(&writer.variables[&delay.node].name, axes, &within));
            let lines = writer.assign(&target, delay.input, &within);
            let mut lines = writer.close(inner, lines);
            let place = ring.map(|(_, place)| subscripted(&place, &apart, &cell));
            lines.extend(place.as_ref().map(|place| format!("{place} := ({place} + 1) MOD {};", delay.scans)));
            lines.extend(full.map(|full| subscripted(&full, &apart, &cell)).map(|full| match place {
                Some(place) => format!("{full} := {full} OR {place} = 0;"),
                None => format!("{full} := TRUE;"),
            }));
            only_if(enable.unwrap_or_else(|| writer.library().constant(Value::boolean(true))), lines)
        });
        self.close(outer, lines)
    }
}
