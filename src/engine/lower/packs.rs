//! Puts what is needed of a netlist in order, with the packs that can be and are worth it.
//!
//! A pack is scalar nodes that do the same, and become the lanes of one operation on an array.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::netlist::{Chain, Delay, DelayId, Id, Netlist, NodeId, NodeKind, Step, Table};
use crate::value::Repr;

/// What a pass costs, in operations on scalars.
const PASS_COST: usize = 100;

/// The packs of one set of copies.
pub type Group = Vec<Vec<NodeId>>;

pub enum Unit<'a> {
    Node(NodeId),
    Chain(&'a Chain),
    Pack(Vec<NodeId>),
}

/// For each node in a pack, its lanes.
type Mates<'a> = FxHashMap<NodeId, &'a [NodeId]>;

/// If it `is_eager`, it keeps the packs that do not pay.
pub fn order<'a>(netlist: &'a Netlist, observed: &[NodeId], mut groups: Vec<Group>, is_eager: bool) -> Vec<Unit<'a>> {
    let mut leaders = Vec::new();
    // Taking packs apart makes no new cycle, so this goes round twice at most.
    while leaders.is_empty() && !groups.is_empty() {
        let needed = needed(netlist, observed, &mates(&groups));
        groups.iter_mut().for_each(|group| group.retain(|lanes| needed[lanes[0]]));
        let mut pays = paying(netlist, &groups, &needed).into_iter();
        groups.retain(|group| (pays.next() == Some(true) || is_eager) && !group.is_empty());
        let components = if groups.is_empty() { break } else { components(netlist, &mates(&groups)) };
        // Where one copy reads another within a scan, a pack would read itself.
        let cycles = components.iter().filter(|(_, is_cycle)| *is_cycle);
        let tangled: FxHashSet<&NodeId> = cycles.flat_map(|(nodes, _)| nodes).collect();
        if groups.iter().flatten().all(|lanes| !tangled.contains(&lanes[0])) {
            leaders = components.iter().map(|(nodes, _)| nodes[0]).collect();
        }
        groups.iter_mut().for_each(|group| group.retain(|lanes| !tangled.contains(&lanes[0])));
    }
    let mates = mates(&groups);
    let needed = needed(netlist, observed, &mates);
    let steps = netlist.order.iter().filter(|step| needed[first(step)]);
    let unit = |step: &'a Step| match step {
        Step::Node(node) => mates.get(node).map_or(Unit::Node(*node), |lanes| Unit::Pack(lanes.to_vec())),
        Step::Chain(chain) => Unit::Chain(chain),
    };
    if mates.is_empty() {
        return steps.map(unit).collect();
    }
    let steps: FxHashMap<NodeId, &Step> = steps.map(|step| (first(step), step)).collect();
    let leads = |node: &NodeId| mates.get(node).is_none_or(|lanes| lanes[0] == *node);
    leaders.into_iter().filter(leads).filter_map(|node| steps.get(&node).copied()).map(unit).collect()
}

/// Each operand of a pack, in all its lanes.
pub fn operands<'a>(netlist: &'a Netlist, lanes: &'a [NodeId]) -> impl Iterator<Item = Vec<NodeId>> + 'a {
    (0..).map_while(|nth| lanes.iter().map(|&node| netlist.operands(node).nth(nth)).collect())
}

/// Those, and what a delay stores and when.
pub fn pins(netlist: &Netlist, lanes: &[NodeId]) -> Vec<Vec<NodeId>> {
    let delays = delays(netlist, lanes);
    let across = |pin: fn(&Delay) -> Option<NodeId>| -> Option<Vec<NodeId>> {
        delays.iter().map(|&delay| pin(&netlist.delays[delay])).collect()
    };
    let stored = [across(|delay| Some(delay.input)), across(|delay| delay.enable)].into_iter().flatten();
    operands(netlist, lanes).chain(stored.filter(|lanes| !lanes.is_empty())).collect()
}

pub fn delays(netlist: &Netlist, lanes: &[NodeId]) -> Vec<DelayId> {
    let delay = |&node: &NodeId| if let NodeKind::Delay(delay) = netlist.nodes[node].kind { Some(delay) } else { None };
    lanes.iter().filter_map(delay).collect()
}

fn mates(groups: &[Group]) -> Mates<'_> {
    let packs = groups.iter().flatten();
    packs.flat_map(|lanes| lanes.iter().map(move |&node| (node, &lanes[..]))).collect()
}

fn first(step: &Step) -> NodeId {
    match step {
        Step::Node(node) => *node,
        Step::Chain(chain) => chain.nodes[0],
    }
}

fn needed(netlist: &Netlist, observed: &[NodeId], mates: &Mates) -> Table<NodeId, bool> {
    let mut needed: Table<NodeId, bool> = netlist.nodes.iter().map(|_| false).collect();
    let pins = netlist.delays.iter().flat_map(|delay| [Some(delay.node), Some(delay.input), delay.enable]);
    let mut waiting: Vec<NodeId> = pins.flatten().chain(observed.iter().copied()).collect();
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut needed[node], true) {
            waiting.extend(netlist.operands(node));
            if let Some(&lanes) = mates.get(&node) {
                waiting.extend(if node == lanes[0] { lanes } else { &lanes[..1] });
            }
        }
    }
    needed
}

/// The strongly connected components, each after those that it reads, and whether it is a cycle. The first node
/// of a pack or a chain stands for the rest.
fn components(netlist: &Netlist, mates: &Mates) -> Vec<(Vec<NodeId>, bool)> {
    let mut leader: Table<NodeId, NodeId> = netlist.nodes.ids().collect();
    mates.iter().for_each(|(&node, lanes)| leader[node] = lanes[0]);
    for step in &netlist.order {
        if let Step::Chain(chain) = step {
            chain.nodes.iter().for_each(|&node| leader[node] = chain.nodes[0]);
        }
    }
    let vertex = |node: NodeId| NodeIndex::new(leader[node].index());
    let mut graph = DiGraph::<(), ()>::with_capacity(netlist.nodes.len(), netlist.nodes.len());
    netlist.nodes.ids().for_each(|_| _ = graph.add_node(()));
    for node in netlist.nodes.ids() {
        netlist.operands(node).for_each(|operand| _ = graph.add_edge(vertex(node), vertex(operand), ()));
    }
    let component = |vertices: Vec<NodeIndex>| {
        let is_cycle = vertices.len() > 1 || graph.contains_edge(vertices[0], vertices[0]);
        (vertices.iter().map(|vertex| NodeId::new(vertex.index())).collect(), is_cycle)
    };
    kosaraju_scc(&graph).into_iter().map(component).collect()
}

/// For each group, whether it saves more operations than it takes to move scalars into its arrays and out again.
fn paying(netlist: &Netlist, groups: &[Group], needed: &Table<NodeId, bool>) -> Vec<bool> {
    let mates = mates(groups);
    let mut sources: Table<NodeId, NodeId> = netlist.nodes.ids().collect();
    for node in netlist.order.iter().map(first) {
        if let NodeKind::Wire(source, _) = netlist.nodes[node].kind {
            sources[node] = sources[source];
        }
    }
    let is_scalar_work = |&node: &NodeId| needed[node] && sources[node] == node && !mates.contains_key(&node);
    let read_by_scalars = netlist.nodes.ids().filter(is_scalar_work).flat_map(|node| pins(netlist, &[node]));
    let picked: FxHashSet<NodeId> = read_by_scalars.map(|operand| sources[operand[0]]).collect();
    // BOOLs have to be packed into words as well.
    let cost_of_moving = |node: &NodeId| if netlist.nodes[*node].ty.repr() == Repr::Bool { 4 } else { 1 };
    let pays = |group: &Group| {
        let mut assembled = FxHashSet::default();
        for lanes in group.iter().flat_map(|lanes| pins(netlist, lanes)) {
            let scalars = lanes.iter().map(|&node| sources[node]);
            assembled.extend(scalars.filter(|node| !mates.contains_key(node) && netlist.constant(*node).is_none()));
        }
        let nodes = group.iter().flatten();
        let moved = assembled.iter().chain(nodes.clone().filter(|node| picked.contains(node)));
        nodes.count() * 3 / 4 > moved.map(cost_of_moving).sum::<usize>() + PASS_COST
    };
    groups.iter().map(pays).collect()
}
