//! The forms that a placed macro can take in the export.

use rustc_hash::FxHashSet;

use super::storage::Storage;
use crate::export::st::Library;
use crate::netlist::{BlockId, BlockKind, Delay, Evaluator, Netlist, NodeId, NodeKind, Owner, ScopeId};
use crate::value::{Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum BlockForm {
    /// The PLC's own block of this name.
    Standard(&'static str),
    /// A function block, called before its readers.
    Called,
    /// A function block on a loop, whose outputs come from its state alone: a Moore machine. It is called after its
    /// readers, and works out the outputs of the next scan.
    CalledLast,
    WrittenOut,
}

pub fn inside(netlist: &Netlist, block: BlockId) -> Option<ScopeId> {
    match netlist.blocks[block].kind {
        BlockKind::Macro(scope) => Some(scope),
        _ => None,
    }
}

/// The block whose inside a scope is, and those round it, from the inside out.
pub fn enclosing(netlist: &Netlist, scope: ScopeId) -> impl Iterator<Item = BlockId> {
    std::iter::successors(netlist.scopes[scope].block, |&block| netlist.scopes[netlist.blocks[block].scope].block)
}

/// The value of a node that repeats a constant, unless it comes in by a pin of `unit`.
pub fn fixed_value(netlist: &Netlist, mut node: NodeId, unit: Option<ScopeId>) -> Option<Value> {
    while let NodeKind::Wire(source, signal) = netlist.nodes[node].kind {
        if unit.zip(signal).is_some_and(|(unit, signal)| netlist.scopes[unit].inputs().any(|pin| pin == signal)) {
            return None;
        }
        node = source;
    }
    netlist.constant(node)
}

/// The PLC's own block that gives just what this one does.
pub fn standard(
    netlist: &Netlist,
    storage: &Storage,
    library: &Library,
    block: BlockId,
    delays: &[&Delay],
) -> Option<BlockForm> {
    let definition = &netlist.scopes[inside(netlist, block)?].definition;
    let known = ["SR", "RS", "R_TRIG", "F_TRIG", "TON", "TOF", "TP", "CTU", "CTD"];
    let name = known.into_iter().find(|&name| definition.in_library && *definition.decl.name.text == *name)?;
    let placed = &netlist.blocks[block];
    let node = |signal| netlist.signals[signal].node;
    let preset = || {
        let value = fixed_value(netlist, node(*placed.inputs.last()?), None)?;
        let is_plain = delays.iter().all(|delay| delay.enable.is_none() && !delay.retain);
        (is_plain && value.as_integer() > 0).then_some(value)
    };
    let is_alike = match name {
        "TON" | "TOF" | "TP" => preset().is_some_and(|preset| library.holds_time(preset.as_integer() as i64)),
        // The PLC's counters stop at PV or at 0.
        "CTU" | "CTD" => {
            preset().is_some_and(|preset| preset.ty() == Type::Int) && storage.readers[node(placed.outputs[1])] == 0
        }
        _ => true,
    };
    is_alike.then_some(BlockForm::Standard(name))
}

/// If a block can be [`BlockForm::CalledLast`], the macros inside it that its outputs come through.
pub fn state_to_outputs(netlist: &Netlist, block: BlockId, delays: &[&Delay]) -> Option<FxHashSet<BlockId>> {
    let scope = inside(netlist, block)?;
    // After a restart, outputs that were worked out in advance must still suit the state.
    let is_retained_alike = delays.iter().all(|delay| delay.retain == delays[0].retain);
    if netlist.blocks[block].enable.is_some() || !is_retained_alike {
        return None;
    }
    let outputs: Vec<NodeId> = netlist.scopes[scope].outputs().map(|output| netlist.signals[output].node).collect();
    let (mut waiting, mut seen, mut crossed) = (outputs.clone(), FxHashSet::default(), FxHashSet::default());
    while let Some(node) = waiting.pop() {
        if !seen.insert(node) {
            continue;
        }
        match netlist.nodes[node].kind {
            NodeKind::Now | NodeKind::Seed => return None,
            NodeKind::Wire(_, Some(signal)) if netlist.scopes[scope].inputs().any(|pin| pin == signal) => return None,
            NodeKind::Wire(_, Some(signal)) => {
                if let Owner::Block(inner) = netlist.signals[signal].owner {
                    crossed.insert(inner);
                }
            }
            NodeKind::Delay(delay) => {
                if let Some(init) = netlist.delays[delay].init {
                    fixed_value(netlist, init, Some(scope))?;
                }
            }
            _ => {}
        }
        waiting.extend(netlist.operands(node));
    }
    outputs.iter().all(|&output| can_start_at(netlist, output, &first_values(netlist, output))).then_some(crossed)
}

/// What a node that reads only constants and delays is in scan 1.
pub fn first_values(netlist: &Netlist, node: NodeId) -> Vec<Value> {
    let mut evaluator = Evaluator::default();
    let value = |cell| Value::new(netlist.nodes[node].ty, evaluator.value(netlist, &(), node, cell));
    (0..netlist.cells(node)).map(value).collect()
}

/// Whether a node's variable can be declared with these values.
pub fn can_start_at(netlist: &Netlist, node: NodeId, cells: &[Value]) -> bool {
    // matiec takes no initial values in an array of an enumeration.
    let suits_array = |value: &Value| value.bits() == 0 || !matches!(value.ty(), Type::Enum(_));
    cells.iter().all(|value| Library::has_literal(*value) && (netlist.axes(node).is_empty() || suits_array(value)))
}
