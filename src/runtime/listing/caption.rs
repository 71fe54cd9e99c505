//! A signal of an imported diagram in the user's words: which variable it is, and which line gave it its value.

use super::{Frame, Instance, Listing};
use crate::diagnostic::Span;
use crate::netlist::{BlockId, BlockKind, Netlist, Owner, Role, ScopeId, SignalDecl, SignalId};
use crate::runtime::Runtime;
use crate::value::fold_case;

/// What a signal is to the project.
enum SignalMeaning<'a> {
    Variable(&'a Instance, usize),
    /// The importer made it up.
    Temporary,
    /// A pin of the user's block, or nothing to do with a project.
    Itself,
}

impl Listing {
    fn meaning(&self, netlist: &Netlist, signal: SignalId) -> SignalMeaning<'_> {
        let signal = &netlist.signals[signal];
        let by_name = |scope: ScopeId, key: &str| match self.instances.get(&scope) {
            Some(instance) => instance
                .unit()
                .names
                .get(key)
                .map_or(SignalMeaning::Temporary, |&slot| SignalMeaning::Variable(instance, slot)),
            None => SignalMeaning::Itself,
        };
        match signal.owner {
            Owner::Scope(scope) => by_name(scope, &fold_case(&signal.name)),
            Owner::Block(id) => match &netlist.blocks[id] {
                block if !self.instances.contains_key(&block.scope) => SignalMeaning::Itself,
                block if matches!(block.kind, BlockKind::Macro(_)) => {
                    if self.is_declared(netlist, id) {
                        SignalMeaning::Itself
                    } else {
                        SignalMeaning::Temporary
                    }
                }
                block if signal.role == Role::Output => by_name(block.scope, &block.decl.name.key),
                _ => SignalMeaning::Temporary,
            },
        }
    }

    fn is_declared(&self, netlist: &Netlist, block: BlockId) -> bool {
        let block = &netlist.blocks[block];
        let Some(instance) = self.instances.get(&block.scope) else { return true };
        instance
            .unit()
            .blocks
            .iter()
            .flatten()
            .any(|(name, is_declared)| *is_declared && **name == *block.decl.name.key)
    }

    /// Whether it is a project's variable or temporary.
    pub fn is_imported(&self, netlist: &Netlist, signal: SignalId) -> bool {
        !matches!(self.meaning(netlist, signal), SignalMeaning::Itself)
    }

    pub fn is_temporary(&self, netlist: &Netlist, signal: SignalId) -> bool {
        matches!(self.meaning(netlist, signal), SignalMeaning::Temporary)
    }

    /// A cell's path, if the project has another than the diagram's. A call of a function is `Scale()`.
    pub fn path(&self, netlist: &Netlist, signal: SignalId, cell: usize) -> Option<String> {
        let declared = &netlist.signals[signal];
        let (scope, name) = match (self.meaning(netlist, signal), declared.owner) {
            _ if self.instances.is_empty() => return None,
            (SignalMeaning::Variable(instance, slot), _) => {
                // The variable's last value has the subscripts that the program declares.
                let shown = instance.signal(netlist, slot).filter(|_| netlist.cells(declared.node) > 1);
                return Some(match shown {
                    Some(shown) => netlist.cell_path(shown, cell),
                    None => self.prefix(netlist, instance.scope) + &instance.unit().variables[slot].path,
                });
            }
            (SignalMeaning::Temporary, Owner::Block(block))
                if self.instances.contains_key(&netlist.blocks[block].scope) =>
            {
                (
                    netlist.blocks[block].scope,
                    if matches!(netlist.blocks[block].kind, BlockKind::Delay(_)) {
                        "(a hidden memory)".into()
                    } else {
                        format!("{}().{}", netlist.type_name(block), declared.name)
                    },
                )
            }
            (_, Owner::Scope(scope)) if netlist.cells(declared.node) == 1 => (scope, declared.name.to_string()),
            _ => return None,
        };
        Some(self.prefix(netlist, scope) + &name)
    }

    fn prefix(&self, netlist: &Netlist, scope: ScopeId) -> String {
        let blocks = std::iter::successors(netlist.scopes[scope].block, |&block| {
            netlist.scopes[netlist.blocks[block].scope].block
        });
        blocks.fold(String::new(), |inner, block| match self.is_declared(netlist, block) {
            true => format!("{}.{inner}", netlist.blocks[block].decl.name),
            false => format!("{}().{inner}", netlist.type_name(block)),
        })
    }

    /// The statement that gave a cell its value in this scan: the last to write it, or the call that it is a pin of.
    pub fn writer(&self, runtime: &Runtime, signal: SignalId, cell: usize) -> Option<(Frame, usize)> {
        let netlist = runtime.netlist();
        let (instance, statement) = match (pin_of(netlist, signal), self.meaning(netlist, signal)) {
            (Some(block), _) => {
                let instance = self.instances.get(&netlist.blocks[block].scope)?;
                (instance, instance.placing(&netlist.blocks[block].decl.name.key)?)
            }
            (_, SignalMeaning::Variable(instance, slot)) => {
                let (record, mut values) = (&instance.unit().record, instance.values(runtime));
                let mut writes = record.accesses.iter().rev().filter(|access| access.is_write && access.slot == slot);
                let last = writes.find(|write| {
                    values.get(record.statements[write.statement].ran).is_some_and(|ran| ran.is_true())
                        && write.cell.is_none_or(|at| values.get(at).is_some_and(|at| at.bits() == cell as u64))
                });
                (instance, last?.statement)
            }
            _ => return None,
        };
        Some((Frame { scope: instance.scope, call: instance.unit().record.statements[statement].call }, statement))
    }

    /// What to quote for a signal, if its expression is the importer's: `level := raw / 10  main.st:12`.
    pub fn formula(&self, runtime: &Runtime, signal: SignalId, cell: usize) -> Option<String> {
        let netlist = runtime.netlist();
        let Some((frame, statement)) = self.writer(runtime, signal, cell) else {
            let is_imported = match pin_of(netlist, signal) {
                Some(block) => self.instances.contains_key(&netlist.blocks[block].scope),
                None => self.is_imported(netlist, signal),
            };
            return is_imported.then(|| self.unwritten(netlist, signal).into());
        };
        let instance = &self.instances[&frame.scope];
        instance.body(frame.call).map_or(Some(String::new()), |_| {
            let place = instance.unit().record.statements[statement].place;
            let text = instance.text(frame.call, place).map(|text| text + "  ").unwrap_or_default();
            Some(format!("{text}at {}", instance.file_and_line(place)))
        })
    }

    /// A rule that guards an index or a loop of a project: its place there, and what to say when it is broken.
    pub fn broken_rule(&self, runtime: &Runtime, rule: usize) -> Option<(Span, String)> {
        let rules = &runtime.netlist().rules;
        let instance = self.instances.get(&rules[rule].scope)?;
        let number = rules[..rule].iter().filter(|earlier| earlier.scope == instance.scope).count();
        let (place, label, index) = instance.unit().rules.get(number)?;
        let index = index.and_then(|index| instance.values(runtime).get(index));
        let found = index.map(|index| format!(": it is {index}")).unwrap_or_default();
        Some((instance.map.sources.span(*place), format!("always \"{label}\" failed{found}")))
    }

    /// Some variables are written only by what the record does not hold, such as a copy of a whole structure.
    fn unwritten(&self, netlist: &Netlist, signal: SignalId) -> &'static str {
        let SignalMeaning::Variable(instance, slot) = self.meaning(netlist, signal) else { return "" };
        let is_assigned = instance.unit().record.accesses.iter().any(|access| access.is_write && access.slot == slot);
        if is_assigned { "no assignment to it ran" } else { "" }
    }
}

/// The macro whose input, or `EN`, a signal is.
fn pin_of(netlist: &Netlist, signal: SignalId) -> Option<BlockId> {
    let signal = &netlist.signals[signal];
    match (signal.owner, &signal.decl) {
        (Owner::Scope(scope), SignalDecl::Input(_)) => netlist.scopes[scope].block,
        (Owner::Block(block), _)
            if signal.role == Role::Input && matches!(netlist.blocks[block].kind, BlockKind::Macro(_)) =>
        {
            Some(block)
        }
        _ => None,
    }
}
