//! What needs the whole netlist: the limit on work, the order of evaluation, and loops.

use std::sync::Arc;

use super::elaborator::Elaborator;
use super::expr::Primitives;
use super::workspace::beyond;
use crate::diagnostic::{Code, Diagnostic, Span, afford};
use crate::netlist::{Evaluator, Hop, Id, Netlist, NodeId, NodeKind, OrderError, Owner, ScopeId, SignalDecl, SignalId};
use crate::value::{Column, Op, Reduction, Type};

const MAX_OPERATIONS: u64 = 1 << 32;
/// While one engine hands over to the next, each has the state, and so has the checkpoint between.
const STATE_COPIES: usize = 3;
/// A longer loop is shown by its two ends.
const MAX_HOPS: usize = 40;

impl Elaborator<'_> {
    pub fn finish(&mut self) {
        let (untyped, initial) = (std::mem::take(&mut self.untyped), std::mem::take(&mut self.initial));
        if self.workspace.halted {
            return;
        }
        let within_limits = check_work(&self.netlist).and_then(|()| check_memory(&self.netlist));
        if self.workspace.settle(ScopeId::ROOT, within_limits).is_none() {
            return;
        }
        self.gather_rules();
        self.netlist.signals.shrink_to_fit();
        self.netlist.blocks.shrink_to_fit();
        let errors = self.netlist.sort();
        if errors.is_empty() {
            untyped.into_iter().for_each(|(scope, error)| self.workspace.report(scope, error));
        }
        for error in errors {
            let error = match error {
                OrderError::Loop { hops, variable_index: false } => loop_error(&self.netlist, hops),
                OrderError::Loop { hops, .. } => loop_error(&self.netlist, hops)
                    .note("an index that is not a constant counts as reading every cell of its grid")
                    .help("choose among constant indices with an IF, or put a DELAY on one of these wires"),
                OrderError::TooLarge(signal) => beyond(
                    "2^24 cell operations among cells that read each other within a scan",
                    &place_of(&self.netlist, signal),
                ),
            };
            self.workspace.report(ScopeId::ROOT, error);
        }
        if self.workspace.errors == 0 {
            self.netlist.inputs.ids().zip(initial).for_each(|(input, init)| {
                let cells = self.netlist.cells(self.node(self.netlist.inputs[input].signal));
                self.netlist.inputs[input].init = Arc::new(column_of(&self.netlist, init, cells));
            });
        }
    }

    fn gather_rules(&mut self) {
        for rule in 0..self.netlist.rules.len() {
            let mut any = self.netlist.rules[rule].broken;
            while !self.netlist.axes(any).is_empty() {
                any = self.netlist.add_reduction(Reduction::Any, any, Type::Bool);
            }
            let earlier = self.netlist.broken;
            self.netlist.broken =
                Some(earlier.map_or(any, |earlier| self.netlist.binary(Op::Or, earlier, any, Type::Bool)));
        }
    }
}

fn column_of(netlist: &Netlist, constant: NodeId, cells: usize) -> Column {
    let repr = netlist.nodes[constant].ty.repr();
    if matches!(netlist.nodes[constant].kind, NodeKind::Constant(0)) {
        return Column::zeros(repr, cells);
    }
    let (mut evaluator, own_cells) = (Evaluator::default(), netlist.cells(constant));
    Column::collect(repr, (0..cells).map(|cell| evaluator.value(netlist, &(), constant, cell % own_cells)))
}

pub fn check_work(netlist: &Netlist) -> Result<(), Diagnostic> {
    let work = |node: NodeId| match netlist.nodes[node].kind {
        NodeKind::Wire(..) | NodeKind::Constant(_) | NodeKind::Position(_) => 0,
        NodeKind::Reduce(_, source) => netlist.cells(source),
        _ => netlist.cells(node),
    };
    let total = netlist.nodes.ids().fold(0_u64, |total, node| total.saturating_add(work(node) as u64));
    if total <= MAX_OPERATIONS {
        return Ok(());
    }
    // An expression's nodes come just before the one that its signal reads.
    let largest = netlist.nodes.ids().max_by_key(|&node| work(node)).map_or(0, Id::index);
    let signal = netlist.signals.ids().min_by_key(|&signal| netlist.source(signal).index().wrapping_sub(largest));
    Err(beyond("2^32 cell operations in a scan", &place_of(netlist, signal)))
}

fn check_memory(netlist: &Netlist) -> Result<(), Diagnostic> {
    let bytes = |node: NodeId| netlist.cells(node).saturating_mul(netlist.nodes[node].ty.repr().bytes());
    let delays =
        netlist.delays.iter().map(|delay| (bytes(delay.node).saturating_mul(delay.scans as usize), delay.signal));
    let state =
        delays.chain(netlist.inputs.iter().map(|input| (bytes(netlist.signals[input.signal].node), input.signal)));
    let total = state.clone().fold(0_usize, |total, (bytes, _)| total.saturating_add(bytes));
    let largest = || state.max().map(|(_, signal)| signal);
    afford(total.saturating_mul(STATE_COPIES), "running this diagram")
        .map_err(|error| error.at(&place_of(netlist, largest())))
}

/// Where a signal is driven, or else declared.
fn place_of(netlist: &Netlist, signal: Option<SignalId>) -> Span {
    let Some(signal) = signal.map(|signal| &netlist.signals[signal]) else {
        return netlist.root().definition.decl.name.span.clone();
    };
    match (&signal.expr, signal.owner, &signal.decl) {
        (Some(expr), ..) => expr.text.span.clone(),
        (None, Owner::Block(block), _) => netlist.blocks[block].decl.name.span.clone(),
        (None, _, SignalDecl::Input(decl)) => decl.name.span.clone(),
        (None, ..) => place_of(netlist, None),
    }
}

fn loop_error(netlist: &Netlist, mut hops: Vec<Hop>) -> Diagnostic {
    // The loop starts at its first signal in the outermost scope, which is where it can be mended.
    let written_in = |&(signal, _): &Hop| {
        let signal = &netlist.signals[signal];
        let scope = match (signal.owner, &signal.decl) {
            (Owner::Block(block), _) => Some(netlist.blocks[block].scope),
            (Owner::Scope(scope), SignalDecl::Input(_)) => {
                netlist.scopes[scope].block.map(|block| netlist.blocks[block].scope)
            }
            (Owner::Scope(scope), _) => Some(scope),
        };
        (signal.expr.is_none(), scope, signal.expr.as_ref().map(|expr| expr.text.span.range().start))
    };
    let start = (0..hops.len()).min_by_key(|&hop| written_in(&hops[hop])).unwrap_or(0);
    hops.rotate_left(start);
    let place = place_of(netlist, hops.first().map(|&(signal, _)| signal));
    hops.extend(hops.first().copied());

    let names = |hops: &[Hop]| {
        let mut names: Vec<String> = hops.iter().map(|&(signal, cell)| netlist.cell_path(signal, cell)).collect();
        // A macro's output has one path inside and out.
        if names.len() > 2 {
            names.dedup();
        }
        names.join(" -> ")
    };
    let route = match hops.len().checked_sub(MAX_HOPS) {
        Some(left_out @ 1..) => {
            let (opening, closing) = (&hops[..MAX_HOPS / 2], &hops[hops.len() - MAX_HOPS / 2..]);
            format!("{} -> ({left_out} more) -> {}", names(opening), names(closing))
        }
        _ => names(&hops),
    };
    Diagnostic::new(Code::Loop, "this loop of wires has no DELAY on it")
        .at(&place)
        .note(route)
        .help("put a DELAY on one of these wires, so that it gives the value of the scan before")
}
