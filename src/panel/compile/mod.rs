//! A `panel:` section to a [`Panel`]. Each step reports what is wrong and goes on with a stand-in.

mod actions;
mod cells;
mod controls;
mod expressions;
mod sections;
mod texts;
mod widgets;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binding, Panel, PanelVariable, Template, default};
use crate::diagnostic::{Diagnostics, Result, Span};
use crate::elaborate::Project;
use crate::netlist::{AxisId, NodeId, Probe, ScopeId};
use crate::runtime::Runtime;
use crate::syntax::panel::{Options, bad};
use crate::syntax::{Decoder, Name, Yaml};
use crate::value::{Type, Value};

struct Compiler<'a> {
    project: &'a Project,
    runtime: &'a mut Runtime,
    panel: Panel,
    found: Diagnostics,
    names: NameScope,
    /// The names of the variables that every panel has.
    built_in: Vec<Probe>,
    /// The diagram's own nodes come before this one.
    first_node: NodeId,
    /// The nodes that depend on a variable.
    supposed: FxHashSet<NodeId>,
    /// The files that actions save, to be matched with lists once all are known.
    saves: Vec<Name>,
    /// How many widgets enclose the one at hand.
    depth: usize,
}

/// What the expressions and texts at hand can name. A placed diagram's panel has its own.
#[derive(Default)]
struct NameScope {
    /// `None` is the diagram itself.
    scope: Option<ScopeId>,
    /// The grid whose cells are being described.
    grid: Option<AxisId>,
    /// By folded name, the latest last. `None` if its error has been reported.
    bound: Vec<(Arc<str>, Option<Probe>)>,
    settings: FxHashMap<Arc<str>, usize>,
    tables: FxHashMap<Arc<str>, Vec<(Name, Template)>>,
}

impl Panel {
    /// The panel of the diagram that is run, or if it has none, one of its inputs and outputs.
    pub fn compile(project: &Project, runtime: &mut Runtime) -> Result<Panel> {
        let first_node = runtime.netlist().nodes.next_id();
        let mut compiler = Compiler {
            project,
            runtime,
            panel: Panel::default(),
            found: Diagnostics::default(),
            names: NameScope::default(),
            built_in: Vec::new(),
            first_node,
            supposed: FxHashSet::default(),
            saves: Vec::new(),
            depth: 0,
        };
        for name in ["panel_width", "panel_height", "from"] {
            let variable = compiler.variable(name, Value::dint(0), None);
            compiler.built_in.push(variable);
        }
        let section = compiler.section_of(ScopeId::ROOT);
        let section = section.unwrap_or_else(|| default::section(compiler.runtime.netlist()));
        compiler.whole_panel(&section, None);
        compiler.match_saves();
        if compiler.found.has_errors() { Err(compiler.found) } else { Ok(compiler.panel) }
    }

    /// What is wrong with the diagram's own panel, if it has one.
    pub fn check(project: &Project, runtime: &mut Runtime) -> Diagnostics {
        let is_declared = declared_in(project, runtime, ScopeId::ROOT).is_some();
        is_declared.then(|| Panel::compile(project, runtime).err()).flatten().unwrap_or_default()
    }
}

fn declared_in<'p>(project: &'p Project, runtime: &Runtime, scope: ScopeId) -> Option<&'p Yaml> {
    let diagram = &runtime.netlist().scopes[scope].definition.decl;
    let unit = project.units.iter().find(|unit| Arc::ptr_eq(&unit.file.diagram, diagram))?;
    unit.file.panel.as_ref().filter(|section| !matches!(section, Yaml::Empty(_)))
}

impl Compiler<'_> {
    fn section_of(&self, scope: ScopeId) -> Option<Yaml> {
        declared_in(self.project, self.runtime, scope).cloned()
    }

    fn decoder(&mut self) -> Decoder<'_> {
        Decoder { found: &mut self.found }
    }

    fn report(&mut self, span: &Span, message: impl Into<String>, help: impl Into<Option<String>>) {
        self.found.push(bad(span, message).maybe_help(help.into()));
    }

    /// Reads a map of options, and reports those that `read` leaves.
    fn with_options<T>(&mut self, yaml: &Yaml, owner: &str, read: impl FnOnce(&mut Self, &mut Options) -> T) -> T {
        let mut options = Options::new(owner, self.decoder().entries(yaml, owner), yaml.span());
        let result = read(self, &mut options);
        options.finish(&mut self.found);
        result
    }

    fn flag(&mut self, options: &mut Options, key: &'static str) -> Option<bool> {
        options.take(key).and_then(|yaml| self.decoder().boolean(&yaml))
    }

    fn count(&mut self, options: &mut Options, key: &'static str) -> Option<u16> {
        options.take(key).and_then(|yaml| self.decoder().integer(&yaml, "a whole number from 0 to 65535"))
    }

    /// In nanoseconds.
    fn period(&mut self, yaml: &Yaml) -> Option<i64> {
        let period = self.decoder().duration(yaml)?;
        if period <= 0 {
            self.report(yaml.span(), "this time must be above zero", None);
        }
        Some(period)
    }

    /// `[first, second]`.
    fn pair<'y>(&mut self, yaml: &'y Yaml, wanted: &str) -> Option<[&'y Yaml; 2]> {
        if let Yaml::List(items, _) = yaml
            && let [first, second] = &**items
        {
            return Some([first, second]);
        }
        self.decoder().expected(wanted, yaml);
        None
    }

    fn variable(&mut self, name: &str, init: Value, range: Option<[Value; 2]>) -> Probe {
        let probe = self.runtime.variable(name, init.ty());
        self.supposed.insert(probe.node);
        self.panel.variables.push(PanelVariable { name: name.into(), node: probe.node, init, range, retain: false });
        probe
    }

    /// For an expression whose error has been reported. It is never read.
    fn stand_in(&self) -> Binding {
        Binding { node: self.first_node, ty: Type::Dint, per_cell: false }
    }
}
