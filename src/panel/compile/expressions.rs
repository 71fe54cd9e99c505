//! Expressions, and the names that a panel adds to the diagram's.

use super::Compiler;
use crate::diagnostic::{Diagnostics, Result};
use crate::elaborate::ProbeOptions;
use crate::netlist::{Id, NodeId, NodeKind, Probe, ScopeId};
use crate::panel::{Binding, Look};
use crate::syntax::{Expr, Name, TermKind, Yaml, lexer};
use crate::value::{Type, Value};

/// A reduction over more cells than this is left to the engine, so that no frame pays for it.
const SMALL_GRID: usize = 4096;
/// The engine keeps the signals of up to this many cells that a panel reads, so that looking for changes is cheap.
const MAX_KEPT: usize = 128;

impl From<&Probe> for Binding {
    fn from(probe: &Probe) -> Binding {
        Binding { node: probe.node, ty: probe.ty, per_cell: probe.shape.is_some() }
    }
}

impl Compiler<'_> {
    /// No errors at all means that it names something whose error has been reported.
    pub(super) fn try_probe(&mut self, expr: &Expr, ty: Option<Type>) -> Result<Probe> {
        let named = expr.terms.iter().filter_map(|term| match &term.kind {
            TermKind::Path(name, _) => self.names.bound.iter().rev().find(|(key, _)| **key == *name.key),
            _ => None,
        });
        let bindings: Option<Vec<(&str, &Probe)>> = named.map(|(key, probe)| Some((&**key, probe.as_ref()?))).collect();
        let bindings = bindings.ok_or_else(Diagnostics::default)?;
        let first = self.runtime.netlist().nodes.len();
        let options = ProbeOptions { ty, scope: self.names.scope, grid: self.names.grid, bindings: &bindings };
        let probe = self.runtime.probe(expr, &options)?;
        (first..self.runtime.netlist().nodes.len()).for_each(|node| self.take_in(NodeId::new(node)));
        Ok(probe)
    }

    /// Notes whether a new node depends on a variable, and has the engine keep what would be dear to work out.
    fn take_in(&mut self, node: NodeId) {
        let netlist = self.runtime.netlist();
        let is_own_value = |&operand: &NodeId| operand < self.first_node && netlist.cells(operand) <= MAX_KEPT;
        let mut kept: Vec<NodeId> = netlist.operands(node).filter(is_own_value).collect();
        if netlist.operands(node).any(|operand| self.supposed.contains(&operand)) {
            self.supposed.insert(node);
        } else if matches!(netlist.nodes[node].kind, NodeKind::Reduce(_, cells) if netlist.cells(cells) > SMALL_GRID) {
            kept.push(node);
        }
        kept.into_iter().for_each(|node| self.runtime.observe(node));
    }

    pub(super) fn settle<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|errors| self.found.append(errors)).ok()
    }

    /// One value, or a whole grid.
    pub(super) fn probe(&mut self, yaml: &Yaml, ty: Option<Type>) -> Option<Probe> {
        let expr = self.decoder().expr(yaml);
        let probe = self.try_probe(&expr, ty);
        self.settle(probe)
    }

    /// One value, or among a grid's cells, one for each.
    pub(super) fn single(&mut self, yaml: &Yaml, ty: Option<Type>) -> Option<Probe> {
        let probe = self.probe(yaml, ty)?;
        if probe.shape.is_some() && self.names.grid.is_none() {
            let help = "pick a cell, reduce the grid with COUNT or SUM, or show it on a `board`".to_string();
            self.report(yaml.span(), format!("`{}` is a whole grid, where one value is needed", probe.label), help);
            return None;
        }
        Some(probe)
    }

    pub(super) fn value(&mut self, yaml: &Yaml) -> Binding {
        self.single(yaml, None).map_or(self.stand_in(), |probe| Binding::from(&probe))
    }

    pub(super) fn condition(&mut self, yaml: Option<Yaml>) -> Option<Binding> {
        self.single(&yaml?, Some(Type::Bool)).map(|probe| Binding::from(&probe))
    }

    pub(super) fn integer(&mut self, yaml: &Yaml) -> Binding {
        let value = self.value(yaml);
        if !value.ty.is_integer() {
            self.report(yaml.span(), format!("expected a whole number, found {}", value.ty), None);
        }
        value
    }

    /// `[across, down]`.
    pub(super) fn lengths(&mut self, yaml: Option<Yaml>) -> Option<[Binding; 2]> {
        Some(self.pair(&yaml?, "a list of two, across and down")?.map(|length| self.integer(length)))
    }

    /// The value that an expression has when the panel is made.
    pub(super) fn fixed(&mut self, yaml: &Yaml, ty: Option<Type>) -> Option<Value> {
        let binding = Binding::from(&self.single(yaml, ty)?);
        let values: Vec<Value> = self.panel.variables.iter().map(|variable| variable.init).collect();
        Some(Look::new(&self.panel, self.runtime, &values, &[]).value(binding, 0))
    }

    pub(super) fn range(&mut self, yaml: &Yaml, ty: Type) -> Option<[Value; 2]> {
        let [low, high] = self.pair(yaml, "a list of two, low and high")?.map(|end| self.fixed(end, Some(ty)));
        let range = [low?, high?];
        if range[0].as_real().partial_cmp(&range[1].as_real()).is_none_or(|order| order.is_gt()) {
            self.report(yaml.span(), "this range runs backwards", "write it as [low, high]".to_string());
        }
        Some(range)
    }

    /// A `let` map.
    pub(super) fn lets(&mut self, yaml: Option<Yaml>) {
        for (name, expr) in yaml.iter().flat_map(|yaml| self.decoder().entries(yaml, "`let`")).collect::<Vec<_>>() {
            let probe = self.single(expr, None);
            self.bind(name, probe);
        }
    }

    pub(super) fn bind(&mut self, name: &Name, probe: Option<Probe>) {
        self.check_name(name);
        self.names.bound.push((name.key.clone(), probe));
    }

    pub(super) fn check_name(&mut self, name: &Name) {
        if !lexer::is_word(&name.text) || lexer::is_keyword(&name.text) {
            let help = "a name is letters, digits and underscores, and is not a keyword".to_string();
            self.report(&name.span, format!("`{name}` cannot be written in an expression"), help);
        }
    }

    /// Offers one of the variables that every panel has, unless the diagram has a name like it.
    pub(super) fn bind_built_in(&mut self, variable: usize) {
        let probe = self.built_in[variable].clone();
        if self.runtime.netlist().scopes[self.names.scope.unwrap_or(ScopeId::ROOT)].member(&probe.label).is_none() {
            self.names.bound.push((probe.label.as_str().into(), Some(probe)));
        }
    }
}
