//! Finds packs in the separate copies of a macro, by walking all the copies in step (SLP vectorisation).

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::packs::{self, Group};
use crate::netlist::{
    BlockId, BlockKind, Delay, Member, Netlist, NodeId, NodeKind, Scope, ScopeId, SignalId, Step, Table,
};

const MIN_COPIES: usize = 8;

struct Walk<'a> {
    netlist: &'a Netlist,
    rules: FxHashMap<ScopeId, Vec<NodeId>>,
    /// Those that are in a pack or a chain, and the wires that led to a pack.
    taken: Table<NodeId, bool>,
}

pub fn packs(netlist: &Netlist, is_eager: bool) -> Vec<Group> {
    let sets = copies(netlist, if is_eager { 2 } else { MIN_COPIES });
    if sets.is_empty() {
        return Vec::new();
    }
    let mut walk = Walk { netlist, rules: FxHashMap::default(), taken: netlist.nodes.iter().map(|_| false).collect() };
    netlist.rules.iter().for_each(|rule| walk.rules.entry(rule.scope).or_default().push(rule.broken));
    for step in &netlist.order {
        if let Step::Chain(chain) = step {
            chain.nodes.iter().for_each(|&node| walk.taken[node] = true);
        }
    }
    sets.iter().map(|blocks| walk.packs(blocks)).collect()
}

/// The outermost macros that are placed alike so often, the most often first.
fn copies(netlist: &Netlist, min: usize) -> Vec<Vec<BlockId>> {
    let (mut sets, mut scopes) = (Vec::new(), vec![netlist.root()]);
    while !scopes.is_empty() {
        let mut alike: BTreeMap<u64, Vec<BlockId>> = BTreeMap::new();
        for member in scopes.drain(..).flat_map(Scope::body) {
            if let &Member::Block(block) = member
                && let Some(scope) = inside(netlist, block).filter(|_| netlist.blocks[block].axis.is_none())
            {
                alike.entry(fingerprint(netlist, block, &netlist.scopes[scope])).or_default().push(block);
            }
        }
        for blocks in alike.into_values() {
            match blocks.len() >= min {
                true => sets.push(blocks),
                false => {
                    scopes.extend(blocks.iter().filter_map(|&block| Some(&netlist.scopes[inside(netlist, block)?])))
                }
            }
        }
    }
    sets.sort_by_key(|blocks| (Reverse(blocks.len()), blocks[0]));
    sets
}

fn inside(netlist: &Netlist, block: BlockId) -> Option<ScopeId> {
    match netlist.blocks[block].kind {
        BlockKind::Macro(scope) => Some(scope),
        _ => None,
    }
}

/// Keeps apart the copies that their params make different. It is only a hint: each pack is checked.
fn fingerprint(netlist: &Netlist, block: BlockId, scope: &Scope) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    (&*scope.definition.decl.name.text, netlist.blocks[block].enable.is_some()).hash(&mut hasher);
    for member in &scope.members[scope.members.len() - scope.body().len() - scope.definition.decl.outputs.len()..] {
        if let &Member::Signal(signal) = member {
            let node = &netlist.nodes[netlist.source(signal)];
            (discriminant(&node.kind), node.ty.repr()).hash(&mut hasher);
        }
    }
    hasher.finish()
}

impl Walk<'_> {
    fn packs(&mut self, blocks: &[BlockId]) -> Group {
        let netlist = self.netlist;
        let seeds: Vec<Vec<NodeId>> = blocks.iter().map(|&block| self.seeds(block)).collect();
        let across = |nth: usize| seeds.iter().map(|seeds| seeds.get(nth).copied()).collect::<Option<Vec<_>>>();
        let mut waiting: Vec<Vec<NodeId>> = (0..seeds[0].len()).rev().filter_map(across).collect();
        let mut packs = Vec::new();
        while let Some(lanes) = waiting.pop() {
            if lanes.iter().all(|&node| self.are_alike(lanes[0], node)) && self.take(&lanes) {
                waiting.extend(packs::pins(netlist, &lanes));
                if !matches!(netlist.nodes[lanes[0]].kind, NodeKind::Wire(..)) {
                    packs.push(lanes);
                }
            }
        }
        packs
    }

    /// The signals and rules in a block, in an order that all its copies share.
    fn seeds(&self, block: BlockId) -> Vec<NodeId> {
        let (netlist, mut seeds, mut waiting) = (self.netlist, Vec::new(), vec![block]);
        let wire = |&signal: &SignalId| netlist.signals[signal].node;
        while let Some(block) = waiting.pop() {
            seeds.extend(netlist.blocks[block].outputs.iter().map(wire));
            let Some(scope) = inside(netlist, block) else { continue };
            seeds.extend(self.rules.get(&scope).into_iter().flatten());
            for member in &netlist.scopes[scope].members {
                match member {
                    Member::Signal(signal) => seeds.push(wire(signal)),
                    &Member::Block(inner) => waiting.push(inner),
                    _ => {}
                }
            }
        }
        seeds
    }

    fn are_alike(&self, a: NodeId, b: NodeId) -> bool {
        let netlist = self.netlist;
        let repr = |node: NodeId| netlist.nodes[node].ty.repr();
        let same_operation = match (&netlist.nodes[a].kind, &netlist.nodes[b].kind) {
            // Without the names, the walk could leave by a pin and take other copies out of step.
            (NodeKind::Wire(_, a), NodeKind::Wire(_, b)) => {
                a.map(|a| &netlist.signals[a].name) == b.map(|b| &netlist.signals[b].name)
            }
            (&NodeKind::Unary(op, a), &NodeKind::Unary(same, b))
            | (&NodeKind::Binary(op, a, _), &NodeKind::Binary(same, b, _)) => op == same && repr(a) == repr(b),
            (NodeKind::Select { .. }, NodeKind::Select { .. }) => true,
            (&NodeKind::Delay(a), &NodeKind::Delay(b)) => {
                let form = |delay: &Delay| (delay.scans, delay.init.is_some(), delay.enable.is_some());
                form(&netlist.delays[a]) == form(&netlist.delays[b])
            }
            _ => false,
        };
        same_operation && repr(a) == repr(b) && netlist.axes(b).is_empty()
    }

    /// All of the nodes, unless one is taken or comes twice.
    fn take(&mut self, lanes: &[NodeId]) -> bool {
        let free = lanes.iter().take_while(|&&node| !std::mem::replace(&mut self.taken[node], true)).count();
        if free < lanes.len() {
            lanes[..free].iter().for_each(|&node| self.taken[node] = false);
        }
        free == lanes.len()
    }
}
