//! Writes the declarations and statements of a planned unit.

mod call;
mod expression;
mod loops;
mod ports;
mod state;
mod statement;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Design, Layout, UnitPlan};
use super::st::{DataType, Declaration, Identifiers, Library, Lines, Section, Unit, UnitKind, comment};
use crate::diagnostic::Diagnostics;
use crate::netlist::{BlockId, DelayId, Netlist, NodeId, ScopeId};
use crate::value::{Type, Value};
use call::Instance;
use state::Memory;
use variables::StVariable;

/// What all the units of an export are written from, and to.
pub struct Export<'a> {
    pub design: &'a Design,
    pub seed: u64,
    pub library: Library,
    pub warnings: Diagnostics,
}

/// How a unit's caller sees it.
#[derive(Clone, Default)]
struct Interface {
    names: Identifiers,
    inputs: Vec<String>,
    outputs: Vec<String>,
    /// The inputs that are passed as a TIME. Others of that type are nanoseconds, which lose nothing.
    durations: FxHashSet<usize>,
    is_called_last: bool,
}

struct UnitWriter<'w, 'a> {
    export: &'w mut Export<'a>,
    netlist: &'a Netlist,
    layout: &'w Layout<'a>,
    names: Identifiers,
    declarations: Vec<Declaration>,
    variables: FxHashMap<NodeId, StVariable>,
    instances: FxHashMap<BlockId, Instance>,
    memories: FxHashMap<DelayId, Memory>,
    /// The constants and loop counters so far, by what they would be without a name.
    shared: FxHashMap<Declaration, String>,
    now: Option<String>,
    /// Statements that the expression at hand needs before it.
    prelude: Lines,
    /// How many grids are being looped over.
    depth: usize,
}

impl<'a> Export<'a> {
    pub fn program(&mut self) -> Unit {
        let interface = self.interface(ScopeId::ROOT);
        let mut unit = self.unit(ScopeId::ROOT, &interface).0;
        let title = self.design.netlist.name();
        unit.about = format!("{title}\n{}", unit.about);
        Unit { name: self.library.global_name(&format!("PRG_{}", title.to_lowercase())), ..unit }
    }

    fn interface(&mut self, scope: ScopeId) -> Interface {
        let (netlist, mut names) = (&self.design.netlist, Identifiers::default());
        let pins = netlist.scopes[scope].inputs().chain(netlist.scopes[scope].outputs());
        let wanted: Vec<&str> = pins.map(|pin| &*netlist.signals[pin].name).collect();
        let mut inputs = self.library.variable_names(&mut names, &wanted);
        let outputs = inputs.split_off(netlist.scopes[scope].inputs().count());
        Interface { names, inputs, outputs, ..Interface::default() }
    }

    /// The unit, and the name of its input for the time if it needs one.
    fn unit(&mut self, scope: ScopeId, interface: &Interface) -> (Unit, Option<String>) {
        let (design, is_program) = (self.design, scope == ScopeId::ROOT);
        let plan = UnitPlan::new(design, &self.library, scope, interface.is_called_last);
        let (declarations, variables, instances, memories, shared, now, prelude, depth) = Default::default();
        let (netlist, layout, names) = (&design.netlist, &plan.layout, interface.names.clone());
        let mut writer = UnitWriter {
            export: self,
            netlist,
            layout,
            names,
            declarations,
            variables,
            instances,
            memories,
            shared,
            now,
            prelude,
            depth,
        };

        let (mut body, copies) =
            if is_program { writer.declare_ports(interface) } else { writer.declare_pins(interface) };
        writer.declare_named(&plan);
        body.extend(writer.stages(&plan.stages));
        body.extend(copies);
        let mut updates: Lines = plan.updates.iter().flat_map(|&job| writer.update(job)).collect();
        updates.extend(writer.stages(&plan.next_outputs));
        if let Some(now) = writer.now.clone().filter(|_| is_program) {
            let cycle = writer.export.library.constant(Value::new(Type::Lint, netlist.cycle.cast_unsigned()));
            updates.push(format!("{now} := {now} + {};", cycle.text));
        }
        if !updates.is_empty() {
            body.extend(body.last().map(|_| String::new()));
            body.push(comment("For the next scan."));
            body.extend(updates);
        }
        if body.is_empty() {
            // matiec refuses an empty body.
            let idle = writer.declare("idle", Declaration::new(Section::Local, "", DataType::Elementary(Type::Bool)));
            body.push(format!("{idle} := TRUE;"));
        }

        let UnitWriter { declarations: mut variables, now, .. } = writer;
        let used = words(&body);
        variables.retain(|variable| variable.section != Section::Constant || used.contains(&*variable.name));
        variables.sort_by_key(|variable| (variable.section, variable.section == Section::Local && variable.retain));
        let declared = &netlist.scopes[scope].definition.decl;
        let mut about = declared.about.as_deref().unwrap_or_default().replace('\n', " ");
        if interface.is_called_last {
            about += "\nA call works out the outputs of the next scan, so read them before it.";
        }
        let name =
            netlist.scopes[scope].block.map_or_else(String::new, |block| format!("FB_{}", netlist.type_name(block)));
        let kind = if is_program { UnitKind::Program } else { UnitKind::FunctionBlock };
        (Unit { kind, name, about, variables, body }, now)
    }
}

/// The identifiers in some statements.
pub fn words(lines: &[String]) -> FxHashSet<&str> {
    lines.iter().flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')).collect()
}
