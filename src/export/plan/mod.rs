//! Turns dataflow into a sequence: what each unit calls, what it keeps in variables, and in what order it works.

mod chain;
mod design;
mod form;
mod jobs;
mod layout;
mod schedule;
mod storage;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub use chain::{ChainOrder, Sweep};
pub use design::{Design, scope_of};
pub use form::{BlockForm, can_start_at, enclosing, first_values, inside};
pub use layout::{Job, Layout};
pub use schedule::Stage;
pub use storage::own_cell_axis;

use super::st::Library;
use crate::netlist::{BlockId, Member, NodeId, ScopeId};
use jobs::Jobs;

pub struct UnitPlan<'a> {
    pub layout: Layout<'a>,
    /// This scan's values.
    pub stages: Vec<Stage>,
    /// The state of the next scan.
    pub updates: Vec<Job>,
    /// In a unit that is [`BlockForm::CalledLast`], the outputs of the next scan.
    pub next_outputs: Vec<Stage>,
}

/// The forms that the macros of a unit have been given so far.
type Forms = FxHashMap<BlockId, BlockForm>;

impl<'a> UnitPlan<'a> {
    pub fn new(design: &'a Design, library: &Library, scope: ScopeId, is_called_last: bool) -> UnitPlan<'a> {
        let mut forms = Forms::default();
        if let Some(block) = design.netlist.scopes[scope].block.filter(|_| is_called_last) {
            let crossed = form::state_to_outputs(&design.netlist, block, &design.delays_within(scope));
            forms.extend(crossed.into_iter().flatten().map(|inner| (inner, BlockForm::WrittenOut)));
        }
        let mut layout = loop {
            let layout = Layout::new(design, scope, calls(design, library, scope, &mut forms));
            if !open_loops(&layout, &wanted(&layout, is_called_last).0, &mut forms) {
                break layout;
            }
        };
        for job in entangled_updates(&layout, &wanted(&layout, is_called_last).0) {
            layout.sources(job).into_iter().for_each(|node| layout.give_variable(node));
        }
        let (jobs, next_outputs) = wanted(&layout, is_called_last);
        let (stages, updates) = (schedule::stages(&layout, &jobs), schedule::updates(&layout, &jobs));
        UnitPlan { stages, updates, next_outputs: schedule::stages(&layout, &next_outputs), layout }
    }
}

/// The macros that a unit calls, those inside written-out ones too. One that has no form yet gets the best.
fn calls(design: &Design, library: &Library, scope: ScopeId, forms: &mut Forms) -> BTreeMap<BlockId, BlockForm> {
    let (netlist, mut calls, mut scopes) = (&design.netlist, BTreeMap::new(), vec![scope]);
    while let Some(scope) = scopes.pop() {
        for block in design.placed_in(scope).filter(|&block| netlist.blocks[block].axis.is_none()) {
            let Some(inner) = inside(netlist, block) else { continue };
            let standard = || form::standard(netlist, &design.storage, library, block, &design.delays_within(inner));
            match *forms.entry(block).or_insert_with(|| standard().unwrap_or(BlockForm::Called)) {
                BlockForm::WrittenOut => scopes.push(inner),
                form => _ = calls.insert(block, form),
            }
        }
    }
    calls
}

/// The jobs of a scan, and those that work out the next scan's outputs after it.
fn wanted(layout: &Layout, is_called_last: bool) -> (Jobs, Jobs) {
    let netlist = &layout.design.netlist;
    let (scope, node) = (&netlist.scopes[layout.scope], |signal| netlist.signals[signal].node);
    let outputs = scope.outputs().map(|output| Job::Compute(node(output)));
    if is_called_last {
        let next_outputs = Jobs::needed_for(layout, outputs, false);
        let state = next_outputs.list.iter().flat_map(|(_, uses)| uses).filter_map(|used| layout.updater(used.node));
        return (Jobs::needed_for(layout, state, true), next_outputs);
    }
    // A block that nothing reads is kept, since an engineer may want to watch it.
    let named = scope.body().iter().flat_map(|member| match *member {
        Member::Signal(signal) => vec![node(signal)],
        Member::Block(block) => netlist.blocks[block].outputs.iter().map(|&output| node(output)).collect(),
        _ => Vec::new(),
    });
    let variables =
        named.map(
            |node: NodeId| if layout.has_variable(node) { node } else { netlist.operands(node).next().unwrap_or(node) },
        );
    let named = variables.flat_map(|node| [layout.producer(node), layout.updater(node)]).flatten();
    (Jobs::needed_for(layout, named.chain(outputs), true), Jobs::default())
}

/// Gives other forms to calls that wait for their own outputs, and tells whether there were any.
fn open_loops(layout: &Layout, jobs: &Jobs, forms: &mut Forms) -> bool {
    let (design, netlist) = (layout.design, &layout.design.netlist);
    let mut found = false;
    for (members, _) in jobs.components(|_, used| layout.producer(used.node)).iter().filter(|(_, is_cycle)| *is_cycle) {
        let called = members.iter().filter_map(|&member| match jobs.list[member].0 {
            Job::Call(block) => Some((block, inside(netlist, block)?)),
            _ => None,
        });
        // From the change that keeps the most of the diagram's shape to the one that keeps the least.
        let remedies = called.map(|(block, scope)| match layout.calls[&block] {
            BlockForm::Standard(_) => (3, block, BlockForm::WrittenOut),
            _ if form::state_to_outputs(netlist, block, &design.delays_within(scope)).is_some() => {
                (0, block, BlockForm::CalledLast)
            }
            _ if netlist.scopes[scope].definition.in_library => (2, block, BlockForm::WrittenOut),
            _ => (1, block, BlockForm::WrittenOut),
        });
        let remedies: Vec<_> = remedies.collect();
        let Some(mildest) = remedies.iter().map(|remedy| remedy.0).min() else { continue };
        forms.extend(remedies.iter().filter(|remedy| remedy.0 == mildest).map(|&(_, block, form)| (block, form)));
        found = true;
    }
    found
}

/// The updates that read what others overwrite, in a circle; and those whose cells read each other.
fn entangled_updates(layout: &Layout, jobs: &Jobs) -> Vec<Job> {
    let components = jobs.components(|job, used| {
        let overwriter = layout.updater(used.node).filter(|_| schedule::is_update(layout, job))?;
        (overwriter != job || !used.is_own_cell).then_some(overwriter)
    });
    let cycles = components.into_iter().filter(|(_, is_cycle)| *is_cycle);
    cycles.flat_map(|(members, _)| members).map(|member| jobs.list[member].0).collect()
}
