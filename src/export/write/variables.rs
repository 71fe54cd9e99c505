//! Declares a unit's variables and constants, named for the diagram's signals.

use super::UnitWriter;
use crate::export::plan::{ChainOrder, Job, Stage, UnitPlan, enclosing, inside, scope_of};
use crate::export::st::{Code, Declaration, Library, Section};
use crate::netlist::{AxisId, BlockId, BlockKind, NodeId, NodeKind, Owner, Role, ScopeId, SignalId};
use crate::value::{Type, Value};

#[derive(Clone)]
pub struct StVariable {
    /// Perhaps an instance's output.
    pub name: String,
    /// As it is declared.
    pub ty: Type,
}

impl UnitWriter<'_, '_> {
    pub(super) fn library(&mut self) -> &mut Library {
        &mut self.export.library
    }

    /// An unnamed declaration of a `ty` over some grids.
    pub(super) fn declaration(&mut self, section: Section, ty: Type, axes: &[AxisId]) -> Declaration {
        let shapes = axes.iter().map(|&axis| self.netlist.spaces.shape(axis));
        let lengths =
            shapes.flat_map(|shape| [shape.rows, shape.cols].into_iter().skip(usize::from(!shape.two_d))).collect();
        Declaration { lengths, ..Declaration::new(section, "", self.library().data_type(ty)) }
    }

    /// Declares something that the diagram does not name.
    pub(super) fn declare(&mut self, wanted: &str, declaration: Declaration) -> String {
        let name = self.export.library.temporary_name(&mut self.names, wanted);
        self.declarations.push(Declaration { name: name.clone(), ..declaration });
        name
    }

    /// The same, but once for each `wanted` and declaration.
    pub(super) fn declare_shared(&mut self, wanted: &str, declaration: Declaration) -> String {
        let key = Declaration { name: wanted.into(), ..declaration.clone() };
        if let Some(name) = self.shared.get(&key) {
            return name.clone();
        }
        let name = self.declare(wanted, declaration);
        self.shared.insert(key, name.clone());
        name
    }

    /// A single value, for a part of the expression that a node is in.
    pub(super) fn temporary(&mut self, node: NodeId, suffix: &str, ty: Type) -> String {
        let declaration = self.declaration(Section::Local, Library::working_type(ty), &[]);
        self.declare(&format!("{}_{suffix}", self.owner_path(node)), declaration)
    }

    /// Run-length coded, and empty if all are zero. A real that has no literal is left at zero.
    pub(super) fn initial_values(&mut self, cells: &[Value], ty: Type) -> Vec<(usize, String)> {
        let runs = cells.chunk_by(|a, b| a == b).filter(|_| cells.iter().any(|value| value.bits() != 0));
        let mut literal =
            |bits| self.export.library.initial_value(Value::new(ty, bits)).unwrap_or_else(|| "0.0".into());
        runs.map(|run| (run.len(), literal(run[0].bits()))).collect()
    }

    pub(super) fn param(&mut self, name: &str, value: Value) -> Code {
        let is_exact = value.ty() != Type::Time || self.library().holds_time(value.as_integer() as i64);
        let value = if is_exact { value } else { Value::new(Type::Lint, value.bits()) };
        let Some(literal) = self.library().initial_value(value) else { return self.library().constant(value) };
        let declaration =
            Declaration { initial: vec![(1, literal)], ..self.declaration(Section::Constant, value.ty(), &[]) };
        let params = &self.netlist.scopes[self.layout.scope].definition.decl.params;
        let about = params.iter().find(|param| *param.name.text == *name).and_then(|param| param.about.as_deref());
        let name = self
            .declare_shared(name, Declaration { about: describe(about, (!is_exact).then_some("ns")), ..declaration });
        self.library().named_constant(name, value)
    }

    pub(super) fn now(&mut self) -> Code {
        if self.now.is_none() {
            let is_program = self.layout.scope == ScopeId::ROOT;
            // Retained time stamps mean nothing if the clock starts again.
            let has_stamps =
                self.netlist.delays.iter().any(|delay| delay.retain && self.netlist.nodes[delay.node].ty == Type::Time);
            let clock = self.declaration(if is_program { Section::Local } else { Section::Input }, Type::Lint, &[]);
            let about = "ns. The scans before this one, times the cycle.".into();
            self.now = Some(self.declare("NOW", Declaration { retain: is_program && has_stamps, about, ..clock }));
        }
        Code::atom(self.now.clone().unwrap_or_default(), Type::Lint)
    }

    /// Declares the variables of all jobs in the diagram's order. The unit's own names are given out first.
    pub(super) fn declare_named(&mut self, plan: &UnitPlan) {
        let mut jobs = plan.updates.clone();
        for stage in plan.stages.iter().chain(&plan.next_outputs) {
            match stage {
                Stage::Together(together) => jobs.extend(together),
                Stage::Chain(ChainOrder::Loop(_, nodes)) => {
                    jobs.extend(nodes.iter().map(|&(node, _)| Job::Compute(node)))
                }
                Stage::Chain(ChainOrder::Cells(cells)) => {
                    jobs.extend(cells.iter().map(|&(node, _)| Job::Compute(node)))
                }
            }
        }
        jobs.sort_by_key(|&job| {
            let signal = self.layout.signal_of(job);
            (signal.map(|signal| scope_of(self.netlist, signal) != self.layout.scope), signal)
        });
        for job in jobs {
            match job {
                Job::Call(block) => self.declare_instance(block),
                Job::Store(delay) => self.declare_memory(delay),
                Job::Compute(node) if self.variables.contains_key(&node) => {}
                Job::Compute(node) => match self.netlist.nodes[node].kind {
                    NodeKind::Delay(delay) => self.declare_memory(delay),
                    _ => self.declare_node(node),
                },
            }
        }
    }

    fn declare_node(&mut self, node: NodeId) {
        let (netlist, ty) = (self.netlist, self.netlist.nodes[node].ty);
        let mut declaration = self.declaration(Section::Local, Library::working_type(ty), netlist.axes(node));
        let name = match netlist.signal_at(node) {
            Some(signal) => {
                declaration.about = self.about(signal, ty == Type::Time);
                self.declare_signal(&self.path(signal), declaration)
            }
            None => {
                let suffix = if matches!(netlist.nodes[node].kind, NodeKind::Wire(..)) { "next" } else { "part" };
                self.declare(&format!("{}_{suffix}", self.owner_path(node)), declaration)
            }
        };
        self.variables.insert(node, StVariable { name, ty: Library::working_type(ty) });
    }

    pub(super) fn declare_signal(&mut self, wanted: &str, declaration: Declaration) -> String {
        let name = self.export.library.variable_name(&mut self.names, wanted);
        self.declarations.push(Declaration { name: name.clone(), ..declaration });
        name
    }

    pub(super) fn about(&self, id: SignalId, in_nanoseconds: bool) -> String {
        let signal = &self.netlist.signals[id];
        let of_block = match signal.owner {
            Owner::Block(block) if signal.role == Role::Output => self.netlist.blocks[block].decl.about.as_deref(),
            _ => None,
        };
        describe(signal.about().or(of_block), if in_nanoseconds { Some("ns") } else { signal.unit() })
    }

    pub(super) fn owner_path(&self, node: NodeId) -> String {
        self.layout.design.storage.owner[node].map_or_else(|| "value".into(), |signal| self.path(signal))
    }

    /// From the unit down, as in `cell_memory`.
    pub(super) fn path(&self, id: SignalId) -> String {
        let signal = &self.netlist.signals[id];
        let block = match signal.owner {
            Owner::Scope(scope) if scope == self.layout.scope => return signal.name.to_string(),
            Owner::Scope(scope) => self.netlist.scopes[scope].block.expect("only the diagram is in no block"),
            Owner::Block(block) => block,
        };
        let path = self.block_path(block);
        match (signal.owner, signal.role, self.netlist.blocks[block].kind) {
            (Owner::Block(_), Role::Output, BlockKind::Macro(_)) => format!("{path}_{}_held", signal.name),
            (Owner::Block(_), Role::Output, _) if &*signal.name == "OUT" => path,
            _ => format!("{path}_{}", signal.name),
        }
    }

    pub(super) fn block_path(&self, block: BlockId) -> String {
        let netlist = self.netlist;
        let round = enclosing(netlist, netlist.blocks[block].scope)
            .take_while(|&outer| inside(netlist, outer) != Some(self.layout.scope));
        let mut steps: Vec<&str> =
            [block].into_iter().chain(round).map(|block| &*netlist.blocks[block].decl.name.text).collect();
        steps.reverse();
        steps.join("_")
    }
}

fn describe(about: Option<&str>, unit: Option<&str>) -> String {
    [unit, about].into_iter().flatten().collect::<Vec<_>>().join(". ")
}
