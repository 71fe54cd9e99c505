//! What one unit is made of: which macros it calls, which nodes are its variables, and what each job reads.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::design::Design;
use super::form::{BlockForm, can_start_at, enclosing, fixed_value, inside};
use super::storage::own_cell_axis;
use crate::netlist::{AxisId, BlockId, DelayId, NodeId, NodeKind, ScopeId, SignalId};
use crate::value::{Shape, Type, Value};

/// A statement or a few, for every cell of its grids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Job {
    Compute(NodeId),
    Call(BlockId),
    Store(DelayId),
}

/// A job's use of a node's variable.
#[derive(Clone, Copy)]
pub struct Use {
    pub node: NodeId,
    /// Each cell reads just the variable's cell at its own place, so one loop can do both.
    pub is_own_cell: bool,
}

pub struct Layout<'a> {
    pub design: &'a Design,
    pub scope: ScopeId,
    /// The macros that are called.
    pub calls: BTreeMap<BlockId, BlockForm>,
    /// The outputs of those, which are read from the instance.
    pub results: FxHashMap<NodeId, BlockId>,
    /// The `EN` of this unit and of those round it, which hold whenever it runs.
    pub holding: FxHashSet<NodeId>,
    /// Nodes that are variables here, or are not, whatever the design says.
    overrides: FxHashMap<NodeId, bool>,
    /// The pins that its caller sets.
    pins: FxHashSet<NodeId>,
}

impl<'a> Layout<'a> {
    pub fn new(design: &'a Design, scope: ScopeId, calls: BTreeMap<BlockId, BlockForm>) -> Layout<'a> {
        let netlist = &design.netlist;
        let node = |signal| netlist.signals[signal].node;
        let enables = enclosing(netlist, scope).filter_map(|block| netlist.blocks[block].enable);
        let pins = netlist.scopes[scope].inputs().filter(|_| scope != ScopeId::ROOT).map(node);
        let outputs =
            calls.keys().flat_map(|&block| netlist.blocks[block].outputs.iter().map(move |&out| (node(out), block)));
        let mut layout = Layout {
            design,
            scope,
            results: outputs.collect(),
            holding: enables.map(|[enable, _]| node(enable)).collect(),
            overrides: FxHashMap::default(),
            pins: pins.collect(),
            calls,
        };
        let arguments: Vec<NodeId> = layout.calls.keys().flat_map(|&block| layout.arguments(block)).collect();
        layout.overrides.extend(arguments.iter().map(|&pin| (pin, false)));
        // An array is passed whole, so it has to be somewhere.
        let arrays = arguments.iter().filter(|&&pin| !netlist.axes(pin).is_empty() && !layout.is_zero(pin));
        let copies: Vec<NodeId> = arrays.copied().filter(|&pin| layout.whole_array(pin).is_none()).collect();
        copies.into_iter().for_each(|pin| layout.give_variable(pin));
        layout
    }

    pub fn give_variable(&mut self, node: NodeId) {
        self.overrides.insert(node, true);
    }

    pub fn has_variable(&self, node: NodeId) -> bool {
        let usual = || self.design.storage.has_variable[node] && !self.holding.contains(&node);
        self.pins.contains(&node)
            || self.results.contains_key(&node)
            || self.overrides.get(&node).copied().unwrap_or_else(usual)
    }

    /// Whether a pin is left at zero, as an instance's own is.
    pub fn is_zero(&self, pin: NodeId) -> bool {
        fixed_value(&self.design.netlist, pin, self.unit()).is_some_and(|value| value.bits() == 0)
    }

    fn unit(&self) -> Option<ScopeId> {
        Some(self.scope).filter(|&scope| scope != ScopeId::ROOT)
    }

    /// The variable or input that an array of one axis repeats, cell for cell.
    pub fn whole_array(&self, mut node: NodeId) -> Option<NodeId> {
        let netlist = &self.design.netlist;
        while netlist.axes(node).len() == 1 {
            node = match &netlist.nodes[node].kind {
                _ if self.has_variable(node) => return Some(node),
                // An input of TIME is not yet in nanoseconds.
                NodeKind::Input(_) => return (netlist.nodes[node].ty != Type::Time).then_some(node),
                NodeKind::Wire(source, _) => *source,
                NodeKind::Read(read) if own_cell_axis(netlist, read).is_some() => read.source,
                _ => return None,
            };
        }
        None
    }

    /// What a delay's variable is declared with. `None` if its `INIT` has to be assigned.
    pub fn start_of(&self, id: DelayId) -> Option<Value> {
        let (netlist, delay) = (&self.design.netlist, &self.design.netlist.delays[id]);
        let Some(init) = delay.init else { return Some(Value::zero(netlist.nodes[delay.node].ty)) };
        fixed_value(netlist, init, self.unit()).filter(|&value| can_start_at(netlist, delay.node, &[value]))
    }

    pub fn arguments(&self, block: BlockId) -> impl Iterator<Item = NodeId> + use<'a> {
        let netlist = &self.design.netlist;
        netlist.blocks[block].inputs.iter().map(|&pin| netlist.signals[pin].node)
    }

    /// The `EN` of a block, and of the written-out ones round it, outermost first.
    pub fn conditions(&self, block: BlockId) -> Vec<NodeId> {
        let netlist = &self.design.netlist;
        let round = enclosing(netlist, netlist.blocks[block].scope)
            .take_while(|&outer| inside(netlist, outer) != Some(self.scope));
        let enables = [block].into_iter().chain(round).filter_map(|block| netlist.blocks[block].enable);
        let mut conditions: Vec<NodeId> = enables.map(|[enable, _]| netlist.signals[enable].node).collect();
        conditions.reverse();
        conditions
    }

    /// The job that must have run before a variable is read.
    pub fn producer(&self, node: NodeId) -> Option<Job> {
        let netlist = &self.design.netlist;
        match (self.results.get(&node), &netlist.nodes[node].kind) {
            (Some(&block), _) => (self.calls[&block] != BlockForm::CalledLast).then_some(Job::Call(block)),
            (_, &NodeKind::Delay(delay)) if netlist.delays[delay].scans == 1 && self.start_of(delay).is_some() => None,
            _ => (!self.pins.contains(&node)).then_some(Job::Compute(node)),
        }
    }

    /// The job that gives a variable its value for the next scan.
    pub fn updater(&self, node: NodeId) -> Option<Job> {
        match (self.results.get(&node), &self.design.netlist.nodes[node].kind) {
            (Some(&block), _) => (self.calls[&block] == BlockForm::CalledLast).then_some(Job::Call(block)),
            (_, &NodeKind::Delay(delay)) => Some(Job::Store(delay)),
            _ => None,
        }
    }

    /// The nodes that a call or a store takes its values from.
    pub fn sources(&self, job: Job) -> Vec<NodeId> {
        let netlist = &self.design.netlist;
        match job {
            Job::Compute(_) => Vec::new(),
            Job::Call(block) => self.conditions(block).into_iter().chain(self.arguments(block)).collect(),
            Job::Store(delay) => {
                [netlist.delays[delay].input].into_iter().chain(netlist.delays[delay].enable).collect()
            }
        }
    }

    /// The signal that a job is for. Their ids go in the order in which the diagram declares them.
    pub fn signal_of(&self, job: Job) -> Option<SignalId> {
        match job {
            Job::Compute(node) => self.design.storage.owner[node],
            Job::Call(block) => self.design.netlist.blocks[block].outputs.first().copied(),
            Job::Store(delay) => Some(self.design.netlist.delays[delay].signal),
        }
    }

    pub fn axes(&self, job: Job) -> &'a [AxisId] {
        let netlist = &self.design.netlist;
        match job {
            Job::Compute(node) => netlist.axes(node),
            Job::Call(_) => &[],
            Job::Store(delay) => netlist.axes(netlist.delays[delay].node),
        }
    }

    pub fn shapes(&self, job: Job) -> Vec<Shape> {
        self.axes(job).iter().map(|&axis| self.design.netlist.spaces.shape(axis)).collect()
    }

    pub fn uses(&self, job: Job) -> Vec<Use> {
        let levels: Vec<_> = self.axes(job).iter().enumerate().map(|(level, &axis)| (axis, Some(level))).collect();
        let mut uses = Vec::new();
        if let Job::Compute(node) = job {
            self.uses_of_operands(node, &levels, levels.len(), &mut uses);
        }
        self.sources(job).into_iter().for_each(|node| self.uses_of(node, &levels, levels.len(), &mut uses));
        uses
    }

    /// `levels` has the loop that each axis follows, if any, with later entries hiding earlier ones.
    fn uses_of(&self, node: NodeId, levels: &[(AxisId, Option<usize>)], loops: usize, uses: &mut Vec<Use>) {
        if self.has_variable(node) {
            let followed = self.design.netlist.axes(node).iter().map(|&axis| level_of(levels, axis));
            uses.push(Use { node, is_own_cell: followed.eq((0..loops).map(Some)) });
        } else if !self.holding.contains(&node) {
            self.uses_of_operands(node, levels, loops, uses);
        }
    }

    fn uses_of_operands(&self, node: NodeId, levels: &[(AxisId, Option<usize>)], loops: usize, uses: &mut Vec<Use>) {
        let netlist = &self.design.netlist;
        let (source, axis, level) = match &netlist.nodes[node].kind {
            NodeKind::Read(read) => {
                read.indices.iter().for_each(|&index| self.uses_of(index, levels, loops, uses));
                (read.source, read.axis, own_cell_axis(netlist, read).and_then(|axis| level_of(levels, axis)))
            }
            &NodeKind::Reduce(_, source) => (source, netlist.axes(source)[netlist.axes(node).len()], None),
            &NodeKind::Delay(delay) if self.start_of(delay).is_some() => return,
            _ => return netlist.operands(node).for_each(|operand| self.uses_of(operand, levels, loops, uses)),
        };
        self.uses_of(source, &[levels, &[(axis, level)]].concat(), loops, uses);
    }
}

fn level_of(levels: &[(AxisId, Option<usize>)], axis: AxisId) -> Option<usize> {
    levels.iter().rfind(|(known, _)| *known == axis)?.1
}
