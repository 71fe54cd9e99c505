//! Finds what a path stands for: a variable, a global, an address, a member, a cell or a property.

use super::executor::Executor;
use super::location::{Instance, Location, Member};
use crate::diagnostic::{Code, did_you_mean};
use crate::iec::code::{PathStep, TermId};
use crate::iec::flow::{Slot, SlotOrigin};
use crate::iec::model::{PouKind, Role, SourcePlace};
use crate::iec::symbols::PouId;
use crate::value::{Type, Value, fold_case};

/// A method, action or half of a property, with the instance that it runs on and the block that defines it.
#[derive(Clone, Copy)]
pub struct BoundPart {
    pub host: Instance,
    pub definer: PouId,
    pub pou: PouId,
}

/// How a path uses one of the members that it names.
#[derive(Clone, Copy)]
pub struct MemberUsage {
    /// Whether the whole path is written to.
    pub writes: bool,
    pub is_last: bool,
    /// Whether it follows `SUPER^`.
    pub is_of_base: bool,
}

#[derive(Default)]
pub struct Resolved {
    pub location: Location,
    /// To run once the location, which is its input, has been written.
    pub setter: Option<(BoundPart, Instance)>,
}

impl From<Location> for Resolved {
    fn from(location: Location) -> Resolved {
        Resolved { location, setter: None }
    }
}

impl Executor<'_, '_> {
    /// What a path stands for; None if its first name is not declared.
    pub(super) fn resolve(&mut self, path: &[PathStep], place: SourcePlace, writes: bool) -> Option<Resolved> {
        let (mut resolved, mut rest) = self.resolve_start(path, place, writes)?;
        let mut is_of_base = path[0].name() == Some("SUPER^");
        while let [step, after @ ..] = rest {
            let location = self.dereferenced(resolved.location, place);
            resolved = match step {
                _ if location.member == Member::Invalid => return Some(Resolved::default()),
                PathStep::Subscripts(subscripts) => self.element(location, subscripts, place).into(),
                PathStep::Name(name) if let Some(instance) = location.instance() => self.named_member(
                    instance,
                    name,
                    place,
                    MemberUsage { writes, is_last: after.is_empty(), is_of_base },
                ),
                PathStep::Name(name) => {
                    self.fail(Code::UnknownName, place, format!("`{}` has no member `{name}`", self.name_at(location)))
                }
            };
            (rest, is_of_base) = (after, false);
        }
        Some(resolved)
    }

    pub(super) fn name_at(&self, location: Location) -> &str {
        match location.member {
            Member::Slot(slot) => &self.flow.slots[slot].slot.name,
            Member::Scope(scope) => &self.scopes[scope].template.name,
            Member::Array(array) => &self.state.arrays[array].name,
            Member::Reference(_) | Member::Invalid => "this",
        }
    }

    pub(super) fn dereferenced(&mut self, location: Location, place: SourcePlace) -> Location {
        let Member::Reference(reference) = location.member else { return location };
        self.state.references[reference]
            .unwrap_or_else(|| self.refuse(place, "an interface variable whose instance is not known on loading"))
    }

    fn element(&mut self, of: Location, subscripts: &[TermId], place: SourcePlace) -> Location {
        let Member::Array(array) = of.member else {
            if matches!(self.type_at(of), Some(Type::Enum(ty)) if ty.is_text()) {
                return self.refuse(place, "strings that are built or taken apart");
            }
            return self.fail(Code::TypeMismatch, place, format!("`{}` is not an array", self.name_at(of)));
        };
        let (array, mut cell) = (self.state.arrays[array].clone(), of.cell);
        if subscripts.len() != array.dimensions.len() {
            let message =
                format!("`{}` takes {} subscripts, but has {}", array.name, array.dimensions.len(), subscripts.len());
            return self.fail(Code::GridShape, place, message);
        }
        for (&subscript, &dimension) in subscripts.iter().zip(&array.dimensions) {
            let Some(inner) = self.subscript(cell, &array.name, dimension, subscript) else {
                return Location::default();
            };
            cell = Some(inner);
        }
        Location { member: array.element, cell }
    }

    pub(super) fn named_member(
        &mut self,
        of: Instance,
        name: &str,
        place: SourcePlace,
        usage: MemberUsage,
    ) -> Resolved {
        let pou = self.pou_of(of.scope);
        let Some(variable) = pou.member(name) else {
            if let Some(found) = self.beside_variables(of, name, place, usage) {
                return found;
            }
            self.pin(of, name, place);
            return Resolved::default();
        };
        // A block shows only its pins, and alone writes its outputs.
        let role = pou.variables[variable].role;
        if !pou.is_globals() && role != Role::Input && (usage.writes || role != Role::Output) {
            self.write_out(of.scope);
        }
        self.child(of, variable, place).into()
    }

    /// A property, or the `ENO` that a block has without declaring it.
    fn beside_variables(
        &mut self,
        of: Instance,
        name: &str,
        place: SourcePlace,
        usage: MemberUsage,
    ) -> Option<Resolved> {
        let MemberUsage { writes, is_last, is_of_base } = usage;
        let [getter, setter] = [PouKind::Getter, PouKind::Setter].map(|kind| self.part(of, kind, name, is_of_base));
        let Some(part) = (if writes && is_last { setter } else { getter.filter(|_| !writes) }) else {
            if getter.or(setter).is_some() {
                let message =
                    format!("the property `{name}` cannot be {} here", if writes { "written" } else { "read" });
                return Some(self.fail(Code::BadProgram, place, message));
            }
            let has_eno = name.eq_ignore_ascii_case("ENO") && !self.pou_of(of.scope).is_structure();
            return has_eno.then(|| self.eno(of).into());
        };
        let call = self.begin_call(part.pou, Some(part.host));
        let value =
            self.pou_of(call.scope).member(name).map(|value| self.child(call, value, place)).unwrap_or_default();
        if !writes {
            self.run_part(part, call);
        }
        Some(Resolved { location: value, setter: writes.then_some((part, call)) })
    }

    /// An override wins, unless the base's own is asked for.
    pub(super) fn part(&self, host: Instance, kind: PouKind, name: &str, is_of_base: bool) -> Option<BoundPart> {
        let from = if is_of_base { self.symbols.pous[self.frame.definer].base? } else { self.scopes[host.scope].pou };
        self.symbols.part(from, kind, name).map(|(definer, pou)| BoundPart { host, definer, pou })
    }

    /// The place of a scope's variable, or an error.
    pub(super) fn pin(&mut self, of: Instance, name: &str, place: SourcePlace) -> Option<usize> {
        let pou = self.pou_of(of.scope);
        let found = pou.member(name);
        if found.is_none() && pou.lacks.is_none() {
            let help = did_you_mean(name, pou.variables.iter().map(|variable| &variable.name));
            let message = format!("`{}` ({}) has no pin or variable `{name}`", self.name_at(of.into()), pou.name);
            self.report.add_with_help(Code::UnknownPin, place, message, help);
        }
        found
    }

    fn resolve_start<'p>(
        &mut self,
        path: &'p [PathStep],
        place: SourcePlace,
        writes: bool,
    ) -> Option<(Resolved, &'p [PathStep])> {
        let (name, rest) = (path[0].name()?, &path[1..]);
        let (own, this, first) = (self.frame.own, self.frame.this, fold_case(name));
        for of in [own, this] {
            if let Some(variable) = self.pou_of(of.scope).member(&first) {
                let is_in_out = self.pou_of(of.scope).variables[variable].role == Role::InOut;
                if is_in_out && !self.scopes[of.scope].is_running {
                    return Some((self.refuse(place, "an in-out that is used outside the call of its block"), rest));
                }
                return Some((self.child(of, variable, place).into(), rest));
            }
        }
        if name.ends_with('^') {
            return Some((Location::from(this).into(), rest));
        }
        let qualified =
            rest.first().and_then(PathStep::name).map(|second| (format!("{first}.{}", fold_case(second)), 2));
        let holder = if first == "eno" { own } else { this };
        let is_property = |kind| self.part(this, kind, name, false).is_some();
        let is_own = is_property(PouKind::Getter) || is_property(PouKind::Setter);
        for (key, length) in qualified.into_iter().chain([(first.clone(), 1)]).filter(|_| !is_own) {
            if let Some((list, variable)) = self.find_global(&key, place) {
                let list = self.singleton(list, place);
                return Some((self.child(list.into(), variable, place).into(), &path[length..]));
            }
        }
        let usage = MemberUsage { writes, is_last: rest.is_empty(), is_of_base: false };
        if let Some(found) = self.beside_variables(holder, name, place, usage) {
            return Some((found, rest));
        } else if first.starts_with('%') {
            return Some((Location::from(self.address(name, place)).into(), rest));
        }
        let pou = self.symbols.pou_named(&first)?;
        let has_one_scope = self.symbols.pous[pou].is(PouKind::Program) || self.symbols.pous[pou].is_globals();
        has_one_scope.then(|| (Location::from(Member::Scope(self.singleton(pou, place))).into(), rest))
    }

    fn address(&mut self, written: &str, place: SourcePlace) -> Member {
        let address = written.to_uppercase();
        let sizes = [('B', Type::Byte), ('W', Type::Word), ('D', Type::Dword), ('L', Type::Lword)];
        let ty = sizes.into_iter().find(|(size, _)| address[2..].starts_with(*size)).map_or(Type::Bool, |(_, ty)| ty);
        if let Some(own) = self.pou_of(0).member(&address).filter(|_| self.is_top) {
            return self.member(0, own, place);
        }
        let slot = Slot::inner(address[1..].into(), Value::zero(ty));
        self.global(Slot { origin: SlotOrigin::Global(address.clone()), address: Some(address), ..slot }, place)
    }
}
