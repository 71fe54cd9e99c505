//! The signals that each cell of a grid shows.

use super::Grid;
use crate::netlist::{BlockId, BlockKind, Member, Netlist, NodeId, NodeKind, Role, ScopeId, SignalId};
use crate::syntax::TermKind;
use crate::tui::diagram::brief;
use crate::value::Op;

const MAX_FIELDS: usize = 12;
const MAX_NAME: i32 = 10;

pub struct Field {
    pub name: String,
    pub signal: SignalId,
    pub node: NodeId,
    /// It is a `DELAY`, or repeats one.
    pub is_delayed: bool,
    /// Each cell has a whole grid of it.
    pub is_grid: bool,
    pub is_input: bool,
}

/// Outputs, then the `DELAY`s inside that are none of them, then the inputs that are worked out
/// from other cells.
pub fn of(netlist: &Netlist, grid: Grid) -> Vec<Field> {
    let field = |name: &str, id: SignalId, is_grid: bool| {
        let node = netlist.signals[id].node;
        Field {
            name: brief::line(name, MAX_NAME),
            signal: id,
            node,
            is_delayed: delay_behind(netlist, node).is_some(),
            is_grid,
            is_input: netlist.signals[id].role == Role::Input,
        }
    };
    let pin = |&id: &SignalId| field(&netlist.signals[id].name, id, netlist.signals[id].axis.is_some());
    let block = match grid {
        Grid::Signal(signal) => return vec![field("", signal, false)],
        Grid::Block(block) => &netlist.blocks[block],
    };
    let mut fields: Vec<Field> = block.outputs.iter().take(MAX_FIELDS).map(pin).collect();
    let BlockKind::Macro(inside) = block.kind else {
        fields.extend(
            block.inputs.iter().filter(|&&input| netlist.signals[input].expr.is_some()).take(MAX_FIELDS).map(pin),
        );
        return fields;
    };
    let shown: Vec<_> = fields.iter().map(|field| delay_behind(netlist, field.node)).collect();
    for delay in delays(netlist, inside).map(|delay| &netlist.blocks[delay]).take(MAX_FIELDS) {
        if !shown.contains(&delay_behind(netlist, netlist.signals[delay.outputs[0]].node)) {
            fields.push(field(&delay.decl.name.text, delay.outputs[0], delay.axis.is_some()));
        }
    }
    fields.extend(block.inputs.iter().filter(|&&input| is_worked_out(netlist, input)).map(pin));
    fields.truncate(MAX_FIELDS);
    fields
}

/// The node of the `DELAY` that a node repeats, perhaps converted.
pub fn delay_behind(netlist: &Netlist, mut node: NodeId) -> Option<NodeId> {
    loop {
        node = match netlist.nodes[node].kind {
            NodeKind::Delay(_) => return Some(node),
            NodeKind::Wire(source, _) | NodeKind::Unary(Op::Convert(_), source) => source,
            _ => return None,
        };
    }
}

fn delays(netlist: &Netlist, scope: ScopeId) -> impl Iterator<Item = BlockId> {
    netlist.scopes[scope].body().iter().filter_map(|member| match *member {
        Member::Block(block) if matches!(netlist.blocks[block].kind, BlockKind::Delay(_)) => Some(block),
        _ => None,
    })
}

/// Whether a pin does more than repeat something, and differs from cell to cell. What a plain read
/// brings can be seen on its wire.
fn is_worked_out(netlist: &Netlist, pin: SignalId) -> bool {
    let signal = &netlist.signals[pin];
    let is_operation = |kind: &TermKind| matches!(kind, TermKind::Operator(..) | TermKind::Call(..));
    let has_operation = signal.expr.as_ref().is_some_and(|expr| is_operation(&expr.terms[expr.root()].kind));
    has_operation && netlist.nodes[netlist.source(pin)].space == netlist.nodes[signal.node].space
}
