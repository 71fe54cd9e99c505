//! Lists the goals of a netlist: states, ways, enum values, arms and BOOLs, outside the library.

use rustc_hash::FxHashSet;

use super::goals::{ClauseId, GoalSubject, Goals};
use super::project::ProjectGoals;
use crate::diagnostic::Span;
use crate::netlist::{Block, BlockKind, Netlist, NodeId, Owner, ScopeId, SignalDecl, Table};
use crate::runtime::Runtime;
use crate::runtime::listing::Listing;
use crate::testing::explain::one_line;
use crate::value::{Bits, Type};

struct Surveyor<'a> {
    netlist: &'a Netlist,
    goals: Goals,
    /// What holds while each scope runs.
    enables: Table<ScopeId, Option<ClauseId>>,
}

/// Where a diagram's own nodes end. What the probes after them read is not read by the diagram.
pub struct Survey {
    first_probe: NodeId,
}

pub fn survey(netlist: &Netlist) -> Survey {
    Survey { first_probe: netlist.nodes.next_id() }
}

/// It adds nodes, so it must follow the planning of a search, which takes its numbers from them.
pub fn list_goals(Survey { first_probe }: Survey, runtime: &mut Runtime) -> Goals {
    let listing = Listing::new(runtime.netlist());
    let project = runtime.extend(|netlist| ProjectGoals::new(&listing, netlist));
    let netlist = runtime.netlist();
    let mut surveyor = Surveyor { netlist, goals: Goals::new(netlist), enables: Table::default() };
    for (id, scope) in netlist.scopes.entries() {
        let enable = scope.block.and_then(|block| surveyor.enable_within(&netlist.blocks[block]));
        let enable = project.calls.get(&id).map(|&ran| surveyor.goals.enable(ran, enable)).or(enable);
        surveyor.enables.push(enable);
    }
    surveyor.named_signals();
    surveyor.block_outputs(first_probe);
    surveyor.machines();
    surveyor.arms();
    surveyor.project(&project);
    surveyor.goals
}

impl Surveyor<'_> {
    /// Whether the user wrote it as YAML.
    fn is_own(&self, scope: ScopeId) -> bool {
        let definition = &self.netlist.scopes[scope].definition;
        !definition.in_library && !self.netlist.imported.contains_key(&scope)
    }

    fn project(&mut self, project: &ProjectGoals) {
        for (scope, span, name, node) in &project.variables {
            self.values(*scope, span, name, *node);
        }
        for (scope, span, missed, ran) in &project.statements {
            let clause = self.goals.clause(*ran, 1, self.enables[*scope]);
            self.goals.add_statement(span, missed.clone(), clause);
        }
    }

    fn enable_within(&mut self, block: &Block) -> Option<ClauseId> {
        let outer = self.enables[block.scope];
        block.enable.map(|[enable, _]| self.goals.enable(self.netlist.signals[enable].node, outer)).or(outer)
    }

    fn named_signals(&mut self) {
        for signal in self.netlist.signals.iter() {
            let (scope, name) = match (signal.owner, &signal.decl) {
                (Owner::Scope(scope), SignalDecl::Input(decl)) => (scope, &decl.name),
                (Owner::Scope(scope), SignalDecl::Wire(decl)) => (scope, &decl.name),
                _ => continue,
            };
            if self.is_own(scope) {
                self.values(scope, &name.span, &name.text, signal.node);
            }
        }
    }

    fn block_outputs(&mut self, first_probe: NodeId) {
        let netlist = self.netlist;
        let read: FxHashSet<NodeId> = netlist
            .nodes
            .ids()
            .take_while(|&node| node < first_probe)
            .flat_map(|node| netlist.operands(node))
            .collect();
        for block in netlist.blocks.iter() {
            if !self.is_own(block.scope) {
                continue;
            }
            let name = &block.decl.name;
            for &output in block.outputs.iter().chain(block.enable.iter().map(|[_, done]| done)) {
                let output = &netlist.signals[output];
                match block.kind {
                    BlockKind::Function(_) | BlockKind::Delay(_) if &*output.name == "OUT" => {
                        self.values(block.scope, &name.span, &name.text, output.node)
                    }
                    // Its states and ways say it all.
                    BlockKind::States(_) if &*output.name != "ENO" => {}
                    _ if read.contains(&output.node) => {
                        self.values(block.scope, &name.span, &format!("{name}.{}", output.name), output.node)
                    }
                    _ => {}
                }
            }
        }
    }

    fn machines(&mut self) {
        let netlist = self.netlist;
        for machine in netlist.machines.iter() {
            let block = &netlist.blocks[machine.block];
            if !self.is_own(block.scope) {
                continue;
            }
            let (name, within) = (&block.decl.name, self.enable_within(block));
            for (state, place) in machine.places.iter().enumerate() {
                let clause = self.goals.clause(netlist.signals[machine.state].node, state as Bits, within);
                self.goals.add_event(
                    place,
                    state,
                    format!("`{name}` was never {}", machine.states.values()[state]),
                    clause,
                );
            }
            for way in &machine.ways {
                let clause = self.goals.clause(way.taken, 1, None);
                self.goals.add_event(
                    &way.span,
                    0,
                    format!("`{name}` never took the way {}", machine.way_name(way)),
                    clause,
                );
            }
        }
    }

    fn arms(&mut self) {
        let mut chosen: Vec<Vec<Option<ClauseId>>> = Vec::new();
        for choice in &self.netlist.choices {
            let mut arms = Vec::new();
            if self.is_own(choice.scope) {
                let mut rest = choice.within.map_or(self.enables[choice.scope], |(outer, arm)| chosen[outer][arm]);
                for arm in &choice.arms {
                    let taken = arm.condition.map(|condition| self.goals.clause(condition, 1, rest)).or(rest);
                    rest = arm.condition.map(|condition| self.goals.clause(condition, 0, rest));
                    if let Some(taken) = taken {
                        let missed =
                            format!("the arm `{}` was never chosen", one_line(&arm.text.value[arm.range.clone()]));
                        self.goals.add_event(&arm.span(), arm.range.start, missed, taken);
                    }
                    arms.push(taken);
                }
            }
            chosen.push(arms);
        }
    }

    fn values(&mut self, scope: ScopeId, span: &Span, name: &str, node: NodeId) {
        let within = self.enables[scope];
        match self.netlist.nodes[node].ty {
            Type::Bool => {
                let clauses = [0, 1].map(|bits| self.goals.clause(node, bits, within));
                self.goals.add(span, GoalSubject::Bool(name.into()), clauses);
            }
            Type::Enum(declared) => {
                for (rank, value) in declared.values().iter().enumerate() {
                    let clause = self.goals.clause(node, rank as Bits, within);
                    self.goals.add_event(span, rank, format!("`{name}` was never {value}"), clause);
                }
            }
            _ => {}
        }
    }
}
