//! The diagram that is exported, with what the plans of all its units need to know of it.

use super::form::{enclosing, inside};
use super::storage::Storage;
use crate::netlist::{BlockId, Delay, DelayId, Member, Netlist, Owner, ScopeId, SignalId, Table};

pub struct Design {
    pub netlist: Netlist,
    pub storage: Storage,
    /// Those of each scope, and of the macros placed in it.
    delays: Table<ScopeId, Vec<DelayId>>,
}

impl Design {
    pub fn new(mut netlist: Netlist) -> Design {
        // Wires of a delay's own, which get variables if its store must not see another's.
        for id in netlist.delays.ids() {
            let Delay { node, input, enable, signal, hidden, .. } = netlist.delays[id];
            // Nothing is forced on a PLC, so what a disabled block holds is its output.
            let input = if hidden { netlist.signals[signal].node } else { input };
            netlist.delays[id].input = netlist.add_wire(input, netlist.nodes[node].space);
            netlist.delays[id].enable = enable.map(|enable| netlist.add_wire(enable, netlist.nodes[enable].space));
        }
        let mut delays: Table<ScopeId, Vec<DelayId>> = netlist.scopes.iter().map(|_| Vec::new()).collect();
        for (id, delay) in netlist.delays.entries() {
            // What a disabled macro holds goes with its inside.
            let held = if let Owner::Block(block) = netlist.signals[delay.signal].owner {
                inside(&netlist, block)
            } else {
                None
            };
            let scope = held.unwrap_or_else(|| scope_of(&netlist, delay.signal));
            delays[scope].push(id);
            enclosing(&netlist, scope).for_each(|block| delays[netlist.blocks[block].scope].push(id));
        }
        Design { storage: Storage::new(&netlist), netlist, delays }
    }

    pub fn delays_within(&self, scope: ScopeId) -> Vec<&Delay> {
        self.delays[scope].iter().map(|&delay| &self.netlist.delays[delay]).collect()
    }

    /// Whether a macro has state, and all of it is retained.
    pub fn is_retained(&self, scope: ScopeId) -> bool {
        !self.delays[scope].is_empty() && self.delays_within(scope).iter().all(|delay| delay.retain)
    }

    pub fn placed_in(&self, scope: ScopeId) -> impl Iterator<Item = BlockId> {
        self.netlist.scopes[scope].body().iter().filter_map(|member| match member {
            Member::Block(block) => Some(*block),
            _ => None,
        })
    }
}

/// The scope in which a signal, or the block whose pin it is, is declared.
pub fn scope_of(netlist: &Netlist, signal: SignalId) -> ScopeId {
    match netlist.signals[signal].owner {
        Owner::Scope(scope) => scope,
        Owner::Block(block) => netlist.blocks[block].scope,
    }
}
