//! An imported project's own lines and names, over the netlist that it became.
//!
//! A [`Listing`] finds the scopes that came from a project. `terms` works out what the diagram did not keep,
//! `page` lays a body out as lines, `line` finds the statements of one, and `caption` puts a signal in the user's words.

mod caption;
mod line;
mod page;
mod terms;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::iec::model::SourcePlace;
use crate::iec::source_map::{BodyText, SourceMap, TermId, UnitMap};
use crate::netlist::{BlockKind, Member, Netlist, ScopeId, SignalId};
use crate::runtime::Runtime;
use crate::value::fold_case;
pub use line::SourceLine;
pub use page::{Page, Passes, Row, RowKind};
pub use terms::{Scan, Terms};

#[derive(Default)]
pub struct Listing {
    pub instances: BTreeMap<ScopeId, Instance>,
}

/// A scope that a project's POU became.
pub struct Instance {
    pub scope: ScopeId,
    pub map: Arc<SourceMap>,
    key: String,
}

/// One call of a body: a place among its instance's `record.calls`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub scope: ScopeId,
    pub call: usize,
}

impl Listing {
    /// A project that a diagram places in a grid is left out.
    pub fn new(netlist: &Netlist) -> Listing {
        let is_single = |scope: ScopeId| netlist.spaces.axes(netlist.scopes[scope].space).is_empty();
        let units =
            netlist.imported.iter().filter(|(scope, (map, key))| is_single(**scope) && map.units.contains_key(key));
        let instances =
            units.map(|(&scope, (map, key))| (scope, Instance { scope, map: Arc::clone(map), key: key.clone() }));
        Listing { instances: instances.collect() }
    }

    /// The bodies that no other calls.
    pub fn roots(&self, netlist: &Netlist) -> Vec<Frame> {
        let outer = |scope: ScopeId| Some(netlist.blocks[netlist.scopes[scope].block?].scope);
        let roots = self
            .instances
            .keys()
            .filter(|&&scope| outer(scope).is_none_or(|outer| !self.instances.contains_key(&outer)));
        roots.map(|&scope| Frame { scope, call: 0 }).collect()
    }

    /// The frame that a frame is called from, and the statement.
    pub fn caller(&self, netlist: &Netlist, frame: Frame) -> Option<(Frame, usize)> {
        let (scope, statement) = match self.instances[&frame.scope].unit().record.calls[frame.call].caller {
            Some(statement) => (frame.scope, statement),
            None => {
                let block = &netlist.blocks[netlist.scopes[frame.scope].block?];
                (block.scope, self.instances.get(&block.scope)?.placing(&block.decl.name.key)?)
            }
        };
        Some((Frame { scope, call: self.instances[&scope].unit().record.statements[statement].call }, statement))
    }

    /// The bodies that a frame calls, each with the statement that does. Those that come with the editor are left out.
    pub fn callees(&self, netlist: &Netlist, frame: Frame) -> Vec<(Frame, usize)> {
        let (unit, scope) = (self.instances[&frame.scope].unit(), frame.scope);
        let inline =
            unit.record.calls.iter().enumerate().filter_map(|(call, it)| Some((Frame { scope, call }, it.caller?)));
        let placed = unit.blocks.iter().zip(&unit.record.placings).filter_map(|(block, &statement)| {
            let &Member::Block(block) = netlist.scopes[scope].member(&block.as_ref()?.0)? else { return None };
            let BlockKind::Macro(scope) = netlist.blocks[block].kind else { return None };
            Some((Frame { scope, call: 0 }, statement?))
        });
        let mut callees: Vec<_> = inline
            .chain(placed)
            .filter(|&(_, statement)| unit.record.statements[statement].call == frame.call)
            .collect();
        callees.retain(|&(callee, _)| self.body(callee).is_some());
        callees.sort_by_key(|&(_, statement)| statement);
        callees
    }

    /// Whether every `EN` round a scope holds, and every call that leads to it ran. A function has no `EN`,
    /// and is worked out whether it is called or not.
    pub fn is_called(&self, runtime: &Runtime, scope: ScopeId) -> bool {
        let netlist = runtime.netlist();
        let mut blocks = std::iter::successors(netlist.scopes[scope].block, |&block| {
            netlist.scopes[netlist.blocks[block].scope].block
        });
        blocks.all(|block| {
            let block = &netlist.blocks[block];
            let ran = self
                .instances
                .get(&block.scope)
                .and_then(|outer| outer.values(runtime).get(outer.call_condition(&block.decl.name.key)?));
            let enable = block.enable.map(|[enable, _]| runtime.read(netlist.signals[enable].node, 0));
            ran.into_iter().chain(enable).all(|holds| holds.is_true())
        })
    }

    pub fn body(&self, frame: Frame) -> Option<&BodyText> {
        self.instances.get(&frame.scope)?.body(frame.call)
    }

    /// An instance by its name, and a function, method or action by its own.
    pub fn name(&self, netlist: &Netlist, frame: Frame) -> String {
        let call = &self.instances[&frame.scope].unit().record.calls[frame.call];
        let block = netlist.scopes[frame.scope].block.map(|block| &netlist.blocks[block].decl.name);
        match (self.body(frame), block) {
            (Some(body), _) if body.is_routine || (frame.call == 0 && block.is_none()) => body.name.clone(),
            (_, Some(name)) if frame.call == 0 => name.to_string(),
            _ => call.instance.clone(),
        }
    }
}

impl Instance {
    pub fn unit(&self) -> &UnitMap {
        &self.map.units[&self.key]
    }

    pub fn body(&self, call: usize) -> Option<&BodyText> {
        self.map.bodies.get(&self.unit().record.calls[call].pou)
    }

    pub fn values<'a>(&'a self, runtime: &'a Runtime) -> Terms<'a, Scan<'a>> {
        Terms::new(Scan::of(runtime), self.unit(), self.scope)
    }

    /// The signal that a variable ends the scan as.
    pub fn signal(&self, netlist: &Netlist, slot: usize) -> Option<SignalId> {
        let unit = self.unit();
        let variable = &unit.variables[slot];
        let Some(name) = variable.end.as_ref().or(variable.start.as_ref()) else {
            let (block, pin) = variable.path.rsplit_once('.')?;
            return pin_named(netlist, self.scope, &fold_case(block), &fold_case(pin));
        };
        match *netlist.scopes[self.scope].member(name)? {
            Member::Signal(signal) => Some(signal),
            Member::Block(block) => netlist.blocks[block].outputs.first().copied(),
            _ => None,
        }
    }

    /// The path condition of the call that places a block, by its folded name.
    pub fn call_condition(&self, name: &str) -> Option<TermId> {
        Some(self.unit().record.statements[self.placing(name)?].ran)
    }

    /// The statement that places a block, by its folded name.
    fn placing(&self, name: &str) -> Option<usize> {
        let unit = self.unit();
        unit.record.placings[unit.blocks.iter().position(|block| block.as_ref().is_some_and(|(own, _)| own == name))?]
    }

    /// What stands at a place in the text of a call, on one line and without any markup.
    pub fn text(&self, call: usize, place: SourcePlace) -> Option<String> {
        let body = self.body(call)?;
        let mut passages = body.passages.iter().chain(body.transitions.iter().map(|(_, condition)| condition));
        let text = passages.find_map(|passage| Some(&passage.text[passage.bytes_at(place)?]))?;
        Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// `main.st:12`.
    pub fn file_and_line(&self, place: SourcePlace) -> String {
        let span = self.map.sources.span(place);
        format!("{}:{}", span.source.name, span.line_column().0)
    }
}

fn pin_named(netlist: &Netlist, scope: ScopeId, block: &str, pin: &str) -> Option<SignalId> {
    let &Member::Block(block) = netlist.scopes[scope].member(block)? else { return None };
    let block = &netlist.blocks[block];
    block.outputs.iter().chain(&block.inputs).copied().find(|&signal| fold_case(&netlist.signals[signal].name) == pin)
}
