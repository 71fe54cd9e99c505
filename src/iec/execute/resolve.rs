//! Finds what a path stands for: a variable, a global, an address, or a member of an instance.

use super::Machine;
use super::scope::{Member, Scope, ScopeId};
use crate::diagnostic::{Code, did_you_mean};
use crate::iec::flow::{Origin, Slot};
use crate::iec::model::Place;
use crate::iec::model::PouKind;
use crate::iec::model::Role;
use crate::iec::symbols::PouId;
use crate::value::{Type, Value, fold_case};

impl Machine<'_, '_> {
    /// What a path stands for; None if its first name is not declared.
    pub(super) fn resolve(&mut self, path: &[String], place: Place, writes: bool) -> Option<Member> {
        let (mut member, rest) = self.resolve_start(path, place)?;
        for name in rest {
            let scope = match member {
                Member::Scope(scope) => scope,
                Member::Slot(slot) => {
                    let message = format!("`{}` has no member `{name}`", self.flow.slots[slot].slot.name);
                    self.report.add(Code::UnknownName, place, message);
                    return Some(Member::Invalid);
                }
                Member::Invalid => break,
            };
            let Some(variable) = self.pin(scope, name, place) else { return Some(Member::Invalid) };
            // A block shows only its pins, and alone writes its outputs.
            let role = self.pou_of(scope).variables[variable].role;
            if !self.pou_of(scope).is_globals() && role != Role::Input && (writes || role != Role::Output) {
                self.learn_to_inline(scope);
            }
            member = self.member(scope, variable, place);
        }
        Some(member)
    }

    /// The place of a scope's variable, or an error.
    pub(super) fn pin(&mut self, scope: ScopeId, name: &str, place: Place) -> Option<usize> {
        let pou = self.pou_of(scope);
        let found = pou.member(name);
        if found.is_none()
            && [PouKind::Getter, PouKind::Setter, PouKind::Method]
                .into_iter()
                .any(|kind| self.symbols.part(self.scopes[scope].pou, kind, name).is_some())
        {
            self.report.needs(place, "methods and properties");
        } else if found.is_none() {
            let help = did_you_mean(name, pou.variables.iter().map(|variable| &variable.name));
            let message = format!("`{}` ({}) has no pin or variable `{name}`", self.scopes[scope].path, pou.name);
            self.report.add_with_help(Code::UnknownPin, place, message, help);
        }
        found
    }

    fn resolve_start<'p>(&mut self, path: &'p [String], place: Place) -> Option<(Member, &'p [String])> {
        let (scope, first) = (self.frame.scope, fold_case(&path[0]));
        if let Some(variable) = self.pou_of(scope).member(&first) {
            return Some((self.member(scope, variable, place), &path[1..]));
        }
        let qualified = path.get(1).map(|second| (format!("{first}.{}", fold_case(second)), 2));
        for (key, length) in qualified.into_iter().chain([(first.clone(), 1)]) {
            if let Some(&(list, variable)) = self.symbols.globals.get(&key) {
                let list = self.singleton(list);
                return Some((self.member(list, variable, place), &path[length..]));
            }
        }
        if first.starts_with('%') {
            return Some((self.address(&path[0], place), &[]));
        }
        let pou = self.symbols.pou_named(&first)?;
        let has_one_scope = self.symbols.pous[pou].is(PouKind::Program) || self.symbols.pous[pou].is_globals();
        has_one_scope.then(|| (Member::Scope(self.singleton(pou)), &path[1..]))
    }

    pub(super) fn singleton(&mut self, pou: PouId) -> ScopeId {
        let declared = &self.symbols.pous[pou];
        self.flow.must_inline |= declared.is(PouKind::Program) && pou != self.scopes[0].pou;
        *self.singletons.entry(pou).or_insert_with(|| {
            self.scopes.push(Scope::new(pou, declared.name.clone()));
            self.scopes.len() - 1
        })
    }

    fn address(&mut self, written: &str, place: Place) -> Member {
        let address = written.to_uppercase();
        let sizes = [('B', Type::Byte), ('W', Type::Word), ('D', Type::Dword), ('L', Type::Lword)];
        let ty = sizes.into_iter().find(|(size, _)| address[2..].starts_with(*size)).map_or(Type::Bool, |(_, ty)| ty);
        if let Some(own) = self.pou_of(0).member(&address).filter(|_| self.is_top) {
            return self.member(0, own, place);
        }
        let slot = Slot::inner(address[1..].into(), Value::zero(ty));
        self.global(Slot { origin: Origin::Global(address.clone()), address: Some(address), ..slot }, place)
    }
}
