//! Finds the types and shapes that are not declared, and connects each item once they are known.
//!
//! Items go in the order of their wires. Round a loop, guesses are refined until none changes.

use std::collections::VecDeque;
use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Checked, Meets, Mode, Site, TypeKind, signature};
use super::workspace::Guess;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::netlist::{AxisId, BlockId, BlockKind, SignalId};
use crate::syntax::{Expr, WireDecl};
use crate::value::{Function, Type};

/// A guess only widens, so it changes a few times at most; this stops one that has an error.
const MAX_CHANGES: u8 = 16;

/// A named wire, an output, a function block or a `DELAY`: one signal, worked out from expressions.
pub struct InferredItem {
    /// Among the members of its scope.
    place: usize,
    pub signal: SignalId,
    pub source: ItemSource,
    pub expressions: Vec<Arc<Expr>>,
}

pub enum ItemSource {
    Wire { decl: Arc<WireDecl>, ty: Option<Type>, grid: Option<AxisId> },
    Block { block: BlockId, retain: bool },
}

impl InferredItem {
    pub fn wire(
        place: usize,
        signal: SignalId,
        decl: &Arc<WireDecl>,
        ty: Option<Type>,
        grid: Option<AxisId>,
    ) -> InferredItem {
        InferredItem {
            place,
            signal,
            expressions: vec![Arc::clone(&decl.from)],
            source: ItemSource::Wire { decl: Arc::clone(decl), ty, grid },
        }
    }

    pub fn block(
        place: usize,
        signal: SignalId,
        block: BlockId,
        expressions: Vec<Arc<Expr>>,
        retain: bool,
    ) -> InferredItem {
        InferredItem { place, signal, expressions, source: ItemSource::Block { block, retain } }
    }
}

pub struct Component {
    pub members: Vec<usize>,
    pub is_loop: bool,
}

/// The groups of `0..count` that need each other, each after the groups that it needs.
pub fn components(count: usize, needs: impl Fn(usize) -> Vec<usize>) -> Vec<Component> {
    let edges: Vec<(usize, usize)> =
        (0..count).flat_map(|from| needs(from).into_iter().map(move |to| (from, to))).collect();
    if edges.iter().all(|(from, to)| to < from) {
        return (0..count).map(|member| Component { members: vec![member], is_loop: false }).collect();
    }
    let mut graph = DiGraph::<(), ()>::with_capacity(count, edges.len());
    let nodes: Vec<NodeIndex> = (0..count).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(edges.iter().map(|&(from, to)| (nodes[from], nodes[to])));
    let component = |nodes: Vec<NodeIndex>| Component {
        is_loop: nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]),
        members: nodes.into_iter().map(NodeIndex::index).collect(),
    };
    kosaraju_scc(&graph).into_iter().map(component).collect()
}

impl Elaborator<'_> {
    pub fn infer_and_connect(&mut self, frame: ScopeFrame, items: &[InferredItem]) {
        let scope = &self.netlist.scopes[frame.scope];
        let mut item_at = vec![None; scope.members.len()];
        for (number, item) in items.iter().enumerate() {
            item_at[item.place] = Some(number);
        }
        let definition = Arc::clone(&scope.definition);
        let needs = |number: usize| -> Vec<usize> {
            let places = items[number].expressions.iter().flat_map(|expr| definition.members_named(expr));
            places.filter_map(|place| item_at[place]).collect()
        };
        for mut component in components(items.len(), needs) {
            if self.workspace.halted {
                return;
            }
            if component.is_loop {
                component.members.sort_unstable();
                self.infer_loop(frame, items, &component.members, &needs);
                continue;
            }
            let item = &items[component.members[0]];
            let checked = self.check_item(frame, item, Mode::Wiring);
            let guess = self.guess(item, &checked);
            self.settle_type(item, guess);
            self.connect_item(frame, item, &checked);
        }
    }

    fn check_item<'e>(&mut self, frame: ScopeFrame, item: &'e InferredItem, mode: Mode) -> Vec<Checked<'e>> {
        let block = match item.source {
            ItemSource::Wire { grid, ty, .. } => {
                return vec![self.check(frame.site(grid, mode).meeting(ty), &item.expressions[0])];
            }
            ItemSource::Block { block, .. } => &self.netlist.blocks[block],
        };
        let (site, kind) = (Site { meets: Meets::Later, ..frame.site(block.axis, mode) }, block.kind);
        let mut checked: Vec<Checked> = item.expressions.iter().map(|expr| self.check(site, expr)).collect();
        // A value that several enums have takes the enum of another pin.
        let is_enum = |ty: &Type| matches!(ty, Type::Enum(_));
        let met = match kind {
            BlockKind::Function(Function::Convert { from, .. }) => from,
            _ => checked.iter().filter_map(|pin| pin.root().kind.typed()).find(is_enum),
        };
        // Or the pin that would have told has an error.
        let explained = met.is_none()
            && checked.iter().any(|pin| pin.root().kind == TypeKind::Unknown)
            && self.workspace.errors > 0;
        for pin in checked.iter_mut().filter(|pin| matches!(pin.root().kind, TypeKind::Enum(_))) {
            *pin = self.check(Site { mode: if explained { Mode::Trial } else { mode }, ..site }.meeting(met), pin.expr);
        }
        checked
    }

    /// What an item's signal is, going by its expressions.
    fn guess(&self, item: &InferredItem, checked: &[Checked]) -> Guess {
        let kinds: Vec<TypeKind> = checked.iter().map(|checked| checked.root().kind).collect();
        let block = match item.source {
            ItemSource::Wire { ty, grid, .. } => {
                let shape = grid.map(|axis| self.netlist.spaces.shape(axis)).or(checked[0].root().whole);
                // A wire that is wrong may have been meant as a grid, so even its declared type says too little.
                let lost = kinds[0] == TypeKind::Unknown && grid.is_none() && checked[0].site.mode != Mode::Trial;
                return Guess { kind: ty.filter(|_| !lost).map_or(kinds[0], TypeKind::Typed), shape };
            }
            ItemSource::Block { block, .. } => block,
        };
        let sound = checked.iter().all(|pin| pin.site.mode == Mode::Trial) || !kinds.contains(&TypeKind::Unknown);
        let kind = match (self.netlist.blocks[block].kind, &kinds[..]) {
            (BlockKind::Function(function), _) if sound => {
                signature(function, &kinds).map_or_else(|_| TypeKind::likeliest(&kinds), |signature| signature.result)
            }
            (BlockKind::Delay(_), &[_, init @ TypeKind::Typed(_)]) => init,
            (BlockKind::Delay(_), &[input, init]) if sound => input.join(init).unwrap_or(input),
            (BlockKind::Delay(_), &[input]) => input,
            _ => TypeKind::Unknown,
        };
        Guess { kind, shape: None }
    }

    fn span_of(&self, item: &InferredItem) -> Span {
        match &item.source {
            ItemSource::Wire { decl, .. } => decl.name.span.clone(),
            ItemSource::Block { block, .. } => self.netlist.blocks[*block].decl.name.span.clone(),
        }
    }

    fn settle_type(&mut self, item: &InferredItem, guess: Guess) {
        if guess.kind != TypeKind::Unknown {
            let declared = self.netlist.signals[item.signal].axis;
            let axis = declared.or_else(|| guess.shape.map(|shape| self.netlist.spaces.new_axis(shape)));
            self.give_type(item.signal, guess.kind.alone(), axis, &self.span_of(item));
            self.workspace.guesses.remove(&item.signal);
        }
    }

    fn infer_loop(
        &mut self,
        frame: ScopeFrame,
        items: &[InferredItem],
        members: &[usize],
        needs: &impl Fn(usize) -> Vec<usize>,
    ) {
        let mut readers: FxHashMap<usize, Vec<usize>> = members.iter().map(|&member| (member, Vec::new())).collect();
        for &member in members {
            for needed in needs(member) {
                readers.get_mut(&needed).into_iter().for_each(|readers| readers.push(member));
            }
        }
        // The first round keeps numbers untyped, so that they can still meet a type further round.
        for keep_untyped in [true, false] {
            self.refine(frame, items, members, &readers, keep_untyped);
        }
        let untyped: Vec<&InferredItem> = members
            .iter()
            .map(|&member| &items[member])
            .filter(|item| self.guessed(item).kind == TypeKind::Unknown)
            .collect();
        let reads_broken = |member: &usize| {
            needs(*member).iter().any(|needed| !readers.contains_key(needed) && self.is_untyped(items[*needed].signal))
        };
        let (explained, errors) = (members.iter().any(reads_broken), self.workspace.errors);
        for &member in members {
            let guess = self.guessed(&items[member]);
            self.settle_type(&items[member], guess);
        }
        for item in members.iter().map(|&member| &items[member]) {
            let checked = self.check_item(frame, item, Mode::Wiring);
            self.connect_item(frame, item, &checked);
        }
        if !untyped.is_empty() && !explained && errors == self.workspace.errors {
            self.report_untyped(frame, &untyped);
        }
    }

    pub fn is_untyped(&self, signal: SignalId) -> bool {
        self.workspace.guesses.contains_key(&signal)
    }

    fn guessed(&self, item: &InferredItem) -> Guess {
        self.workspace.guesses[&item.signal]
    }

    fn refine(
        &mut self,
        frame: ScopeFrame,
        items: &[InferredItem],
        members: &[usize],
        readers: &FxHashMap<usize, Vec<usize>>,
        keep_untyped: bool,
    ) {
        let settled = |kind: TypeKind| {
            if keep_untyped || kind == TypeKind::Unknown { kind } else { TypeKind::Typed(kind.alone()) }
        };
        let mut changed = keep_untyped;
        for item in members.iter().map(|&member| &items[member]) {
            let guess = self.guessed(item);
            changed |= settled(guess.kind) != guess.kind;
            self.workspace.guesses.insert(item.signal, Guess { kind: settled(guess.kind), ..guess });
        }
        // For each member: whether it is waiting, and how often it has changed.
        let mut progress: FxHashMap<usize, (bool, u8)> = members.iter().map(|&member| (member, (true, 0))).collect();
        let mut waiting: VecDeque<usize> = members.iter().copied().filter(|_| changed).collect();
        while let Some(member) = waiting.pop_front() {
            let item = &items[member];
            let checked = self.check_item(frame, item, Mode::Trial);
            let guess = self.guess(item, &checked);
            let guess = Guess { kind: settled(guess.kind), ..guess };
            let (is_waiting, changes) = progress.entry(member).or_default();
            *is_waiting = false;
            if guess.kind == TypeKind::Unknown || guess == self.guessed(item) || *changes == MAX_CHANGES {
                continue;
            }
            *changes += 1;
            self.workspace.guesses.insert(item.signal, guess);
            for &reader in &readers[&member] {
                if !std::mem::replace(&mut progress.entry(reader).or_default().0, true) {
                    waiting.push_back(reader);
                }
            }
        }
    }

    /// Wires the items to what they name, with no regard to types, so that a loop among them is found.
    fn report_untyped(&mut self, frame: ScopeFrame, items: &[&InferredItem]) {
        let is_delay = |item: &&&InferredItem| matches!(item.source, ItemSource::Block { block, .. } if matches!(self.netlist.blocks[block].kind, BlockKind::Delay(_)));
        let (blamed, help) = match items.iter().find(is_delay) {
            Some(delay) => (delay, "give the DELAY a typed INIT, such as FALSE or INT#0"),
            None => (&items[0], "give this a `type`"),
        };
        let error = Diagnostic::new(Code::UntypedLoop, "nothing that enters this loop gives it a type");
        let error = error.at(&self.span_of(blamed)).help(help);
        let wires: Vec<&InferredItem> = items.iter().filter(|item| !is_delay(item)).copied().collect();
        if wires.len() < items.len() {
            return self.report(frame, error);
        }
        self.untyped.push((frame.scope, error));
        self.connect_untyped(frame, &wires);
    }
}
