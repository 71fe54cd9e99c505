//! Builds one scope after another: the diagram, and the inside of each macro that it places.

use std::sync::Arc;

use super::catalogue::Catalogue;
use super::expr::{Checked, Mode, Primitives, Site, check, emit};
use super::workspace::{Workspace, within};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::netlist::{AxisId, BlockId, Id, Member, Netlist, NodeId, NodeKind, Owner, Role, Scope, ScopeId};
use crate::netlist::{Signal, SignalDecl, SignalId, SpaceId};
use crate::syntax::{Expr, Name, Setting};
use crate::value::Type;

const MAX_SIGNAL_BYTES: u64 = 4 << 30;

pub struct Elaborator<'a> {
    pub catalogue: &'a Catalogue,
    pub netlist: Netlist,
    pub workspace: Workspace,
    /// Errors for loops with no type. A loop with no `DELAY` is the better thing to say, if it is one.
    pub untyped: Vec<(ScopeId, Diagnostic)>,
    /// The constant `init` of each input of the diagram.
    pub initial: Vec<NodeId>,
    cycle: i64,
    built: Vec<bool>,
    signal_bytes: u64,
}

/// A scope, with what the blocks round it impose.
#[derive(Clone, Copy)]
pub struct ScopeFrame {
    pub scope: ScopeId,
    /// Whether every enclosing block is enabled; `None` is always.
    pub enable: Option<NodeId>,
    pub retain: bool,
}

impl ScopeFrame {
    pub fn site(self, grid: Option<AxisId>, mode: Mode) -> Site<'static> {
        Site::new(self.scope, grid, mode)
    }
}

impl<'a> Elaborator<'a> {
    pub fn new(catalogue: &'a Catalogue, cycle: i64) -> Elaborator<'a> {
        Elaborator {
            catalogue,
            netlist: Netlist::default(),
            workspace: Workspace::default(),
            untyped: Vec::new(),
            initial: Vec::new(),
            cycle,
            built: vec![false; catalogue.entries.len()],
            signal_bytes: 0,
        }
    }

    /// An entry of the catalogue as a whole diagram. It is sound only if no error is found.
    pub fn diagram(&mut self, number: usize, params: &[(Name, Setting)], found: &mut Diagnostics) -> Netlist {
        (self.netlist.cycle, self.signal_bytes) = (self.cycle, 0);
        // What a signal reads until it is connected.
        self.netlist.literal(Type::Bool, 0);
        let scope = self.open_scope(number, None, SpaceId::SINGLE);
        let frame = ScopeFrame { scope, enable: None, retain: false };
        self.top_params(frame, params);
        self.fill_scope(frame);
        self.finish();
        found.append(self.workspace.take(&self.netlist));
        std::mem::take(&mut self.netlist)
    }

    pub fn has_built(&self, number: usize) -> bool {
        self.built[number]
    }

    pub fn open_scope(&mut self, number: usize, block: Option<BlockId>, space: SpaceId) -> ScopeId {
        self.built[number] = true;
        let definition = Arc::clone(&self.catalogue.entries[number].definition);
        let members = vec![Member::Missing; definition.decl.names().count()];
        self.netlist.scopes.push(Scope { definition, block, space, members })
    }

    /// Builds all but the params, which have been settled.
    pub fn fill_scope(&mut self, frame: ScopeFrame) {
        let items = self.declare(frame);
        self.infer_and_connect(frame, &items);
        self.connect_rest(frame);
    }

    pub fn report(&mut self, frame: ScopeFrame, diagnostic: Diagnostic) {
        self.workspace.report(frame.scope, diagnostic);
    }

    pub fn check<'e>(&mut self, site: Site<'e>, expr: &'e Expr) -> Checked<'e> {
        check(&self.netlist, &mut self.workspace, site, expr)
    }

    /// Drives a signal with an expression. A whole grid goes to the signal's own grid if it has one,
    /// and else cell for cell to that of its block.
    pub fn drive(&mut self, signal: SignalId, checked: &Checked) {
        self.drive_along(signal, checked, checked.site.grid);
    }

    pub fn drive_along(&mut self, signal: SignalId, checked: &Checked, grid: Option<AxisId>) {
        let (ty, open) = (self.type_of(signal), self.netlist.signals[signal].axis.or(grid));
        if let Some(node) = emit(&mut self.netlist, &mut self.workspace, checked, ty, open) {
            self.connect(signal, node);
        }
    }

    pub fn drive_with(&mut self, signal: SignalId, site: Site, expr: &Arc<Expr>) {
        self.netlist.signals[signal].expr = Some(Arc::clone(expr));
        let checked = self.check(site.meeting(Some(self.type_of(signal))), expr);
        self.drive(signal, &checked);
    }

    pub fn connect(&mut self, signal: SignalId, source: NodeId) {
        let wire = self.node(signal);
        self.netlist.nodes[wire].kind = NodeKind::Wire(source, Some(signal));
    }

    pub fn node(&self, signal: SignalId) -> NodeId {
        self.netlist.signals[signal].node
    }

    pub fn type_of(&self, signal: SignalId) -> Type {
        self.netlist.type_of(self.node(signal))
    }

    /// A signal over the axes of its owner. It has no type until [`Elaborator::give_type`].
    pub fn add_signal(&mut self, name: Arc<str>, owner: Owner, role: Role, decl: SignalDecl) -> SignalId {
        let space = match owner {
            Owner::Scope(scope) => self.netlist.scopes[scope].space,
            Owner::Block(block) => self.block_space(block),
        };
        let wire = NodeKind::Wire(NodeId::new(0), Some(self.netlist.signals.next_id()));
        let node = self.netlist.add(wire, Type::Bool, space);
        self.netlist.signals.push(Signal { name, owner, role, node, axis: None, border: None, expr: None, decl })
    }

    /// A pin that the language provides, with its type.
    pub fn add_pin(&mut self, name: &str, block: BlockId, role: Role, ty: Type, axis: Option<AxisId>) -> SignalId {
        let signal = self.add_signal(name.into(), Owner::Block(block), role, SignalDecl::BuiltIn);
        let span = self.netlist.blocks[block].decl.name.span.clone();
        self.give_type(signal, ty, axis, &span);
        signal
    }

    pub fn give_type(&mut self, signal: SignalId, ty: Type, axis: Option<AxisId>, span: &Span) {
        let wire = self.node(signal);
        let space = self.netlist.spaces.with(self.netlist.nodes[wire].space, axis);
        self.netlist.signals[signal].axis = axis;
        (self.netlist.nodes[wire].ty, self.netlist.nodes[wire].space) = (ty, space);
        // A pin repeats what is wired to it, and takes no room of its own.
        let Signal { role, owner, .. } = self.netlist.signals[signal];
        if role != Role::Input || owner == Owner::Scope(ScopeId::ROOT) {
            self.count_bytes(wire, 1, span);
        }
    }

    /// Counts `copies` of a node's values toward the limit on memory.
    pub fn count_bytes(&mut self, node: NodeId, copies: usize, span: &Span) {
        let cell_bytes = self.netlist.type_of(node).repr().bytes() as u64 * copies as u64;
        let bytes = (self.netlist.cells(node) as u64).saturating_mul(cell_bytes);
        self.signal_bytes = self.signal_bytes.saturating_add(bytes);
        let outcome = within(self.signal_bytes, MAX_SIGNAL_BYTES, "4 GiB of signals, delays' histories included", span);
        self.workspace.settle(ScopeId::ROOT, outcome);
    }

    /// The axes of a block's pins.
    pub fn block_space(&mut self, block: BlockId) -> SpaceId {
        let block = &self.netlist.blocks[block];
        self.netlist.spaces.with(self.netlist.scopes[block.scope].space, block.axis)
    }
}
