//! The goals of an imported project, on its own lines: each statement, and each variable's values.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::goals::binary;
use crate::diagnostic::Span;
use crate::netlist::{Netlist, NodeId, NodeKind, ScopeId};
use crate::runtime::listing::{Instance, Listing, Terms};
use crate::testing::explain::one_line;
use crate::value::{Op, Type};

#[derive(Default)]
pub struct ProjectGoals {
    /// Each with what to say if it never holds.
    pub statements: Vec<(ScopeId, Span, String, NodeId)>,
    /// Each by name, where it is first written, or else read.
    pub variables: Vec<(ScopeId, Span, String, NodeId)>,
    /// What holds while a scope's call runs.
    pub calls: FxHashMap<ScopeId, NodeId>,
}

impl ProjectGoals {
    /// Adds the nodes of the path conditions.
    pub fn new(listing: &Listing, netlist: &mut Netlist) -> ProjectGoals {
        let mut goals = ProjectGoals::default();
        for instance in listing.instances.values() {
            goals.add_variables(instance, netlist);
            goals.add_statements(instance, netlist);
            let Some(block) = netlist.scopes[instance.scope].block.map(|block| &netlist.blocks[block]) else {
                continue;
            };
            if let Some(outer) = listing.instances.get(&block.scope)
                && let Some(ran) = outer.call_condition(&block.decl.name.key)
                && let Some(ran) = Terms::new(&mut *netlist, outer.unit(), outer.scope).get(ran)
            {
                goals.calls.insert(instance.scope, ran);
            }
        }
        goals
    }

    fn add_statements(&mut self, instance: &Instance, netlist: &mut Netlist) {
        // The calls and passes of a statement count together.
        let (mut by_place, mut seen) = (BTreeMap::new(), FxHashSet::default());
        let mut terms = Terms::new(&mut *netlist, instance.unit(), instance.scope);
        for statement in instance.unit().record.statements.iter().filter(|it| seen.insert((it.place, it.ran))) {
            let (place, body) = (statement.place, instance.body(statement.call));
            if body.is_some_and(|body| body.passages.iter().any(|passage| passage.bytes_at(place).is_some())) {
                let (_, conditions) = by_place.entry((place.file, place.start)).or_insert((statement, Vec::new()));
                conditions.push(terms.get(statement.ran));
            }
        }
        drop(terms);
        for (statement, conditions) in by_place.into_values() {
            let text = one_line(&instance.text(statement.call, statement.place).unwrap_or_default());
            let mut ran = conditions.iter().flatten().copied().reduce(|a, b| binary(netlist, Op::Or, a, b));
            let missed = if conditions.contains(&None) {
                format!("`{text}` was not seen to run")
            } else {
                format!("`{text}` never ran")
            };
            if ran.is_none() {
                // Never TRUE, and yet no constant that would be left out.
                let now = netlist.add_along(NodeKind::Now, Type::Time, None);
                ran = Some(binary(netlist, Op::Ne, now, now));
            }
            self.statements
                .extend(ran.map(|ran| (instance.scope, instance.map.sources.span(statement.place), missed, ran)));
        }
    }

    fn add_variables(&mut self, instance: &Instance, netlist: &Netlist) {
        let (unit, mut seen) = (instance.unit(), FxHashSet::default());
        let accesses = |is_write| unit.record.accesses.iter().filter(move |access| access.is_write == is_write);
        for access in accesses(true).chain(accesses(false)) {
            let call = unit.record.statements[access.statement].call;
            let variable = &unit.variables[access.slot];
            if instance.body(call).is_some()
                && variable.start.iter().chain(&variable.end).all(|name| unit.names.contains_key(name))
                && seen.insert(access.slot)
                && let Some(signal) = instance.signal(netlist, access.slot)
            {
                let path = &variable.path;
                let name = path.strip_prefix(&format!("{}.", unit.record.calls[call].instance)).unwrap_or(path);
                self.variables.push((
                    instance.scope,
                    instance.map.sources.span(access.place),
                    name.into(),
                    netlist.signals[signal].node,
                ));
            }
        }
    }
}
