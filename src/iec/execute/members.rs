//! The members of a scope. Each is made when it is first mentioned, so a variable that a diagram cannot
//! hold stops the import only if it is used.

use super::executor::Executor;
use super::location::{Instance, Location, Member, Scope, ScopeId, joined};
use crate::diagnostic::Code;
use crate::iec::flow::{Slot, SlotOrigin};
use crate::iec::model::{PouKind, Role, SourcePlace};
use crate::iec::symbols::{Holds, PouId, Symbol};
use crate::value::fold_case;

/// Whether two types are alike, as far as can be told without working out bounds.
fn agree(one: &Holds, other: &Holds) -> bool {
    match (one, other) {
        (Holds::Value(one), Holds::Value(other)) => one == other,
        (Holds::Instance(one), Holds::Instance(other)) => one == other,
        (Holds::Array(rank, one), Holds::Array(ranks, other)) => {
            rank.len() == ranks.len() && agree(&one.holds, &other.holds)
        }
        _ => [one, other].iter().any(|holds| matches!(holds, Holds::Unsupported(_))),
    }
}

/// Its address, unless that is left for the configuration to fill in.
fn full_address(variable: &Symbol) -> Option<&String> {
    variable.address.as_ref().filter(|address| !address.ends_with('*'))
}

impl Executor<'_, '_> {
    /// A scope that is a part of no other.
    pub(super) fn add_root(&mut self, pou: PouId, path: &str) -> ScopeId {
        self.scopes.push(Scope::new(pou, path, self.scopes.len()));
        self.scopes.len() - 1
    }

    pub(super) fn child(&mut self, of: Instance, variable: usize, place: SourcePlace) -> Location {
        if let Some(&bound) = self.scopes[of.scope].bound.get(&variable) {
            return bound;
        }
        let declared = &self.pou_of(of.scope).variables[variable];
        let is_shared = declared.role == Role::External || declared.constant || full_address(declared).is_some();
        Location { member: self.member(of.scope, variable, place), cell: of.cell.filter(|_| !is_shared) }
    }

    pub(super) fn member(&mut self, scope: ScopeId, variable: usize, place: SourcePlace) -> Member {
        if let Some(&known) = self.scopes[scope].members.get(&variable) {
            return known;
        }
        let member = self.deeper(|executor| executor.new_member(scope, variable, place));
        self.scopes[scope].members.insert(variable, member);
        member
    }

    fn new_member(&mut self, scope: ScopeId, at: usize, place: SourcePlace) -> Member {
        let pou = self.pou_of(scope);
        let variable = &pou.variables[at];
        if variable.role == Role::External {
            return self.external(variable, place);
        }
        let is_named_again =
            |(other, twin): (usize, &Symbol)| other > at && twin.name.eq_ignore_ascii_case(&variable.name);
        if pou.repeats_a_name && pou.pou().is_none() && pou.variables.iter().enumerate().any(is_named_again) {
            return self.fail(Code::DuplicateName, variable.place, format!("`{}` is declared twice", variable.name));
        }
        let outer_pou = self.report.pou.clone();
        if pou.pou().is_some() {
            self.report.pou = pou.name.clone();
        }
        let mut template = self.template(scope, at);
        let setting = self.setting_of(&template.full_name);
        template.address = setting.and_then(|setting| setting.address.clone()).or(template.address);
        let presets = self.presets_of(scope, variable, setting, template.cells());
        let member = self.allocate(scope, variable, &variable.typed, template, presets);
        self.report.pou = outer_pou;
        member
    }

    fn external(&mut self, variable: &Symbol, place: SourcePlace) -> Member {
        let Some((list, global)) = self.find_global(&fold_case(&variable.name), variable.place) else {
            return Member::Invalid;
        };
        if !agree(&variable.typed.holds, &self.symbols.pous[list].variables[global].typed.holds) {
            let message = format!("the external `{}` is of another type than its global", variable.name);
            return self.fail(Code::TypeMismatch, variable.place, message);
        }
        let list = self.singleton(list, place);
        self.member(list, global, place)
    }

    pub(super) fn find_global(&mut self, key: &str, place: SourcePlace) -> Option<(PouId, usize)> {
        let (found, is_guess) = self.symbols.globals.find(key, &self.symbols.pous, &self.session.job.choice.owners)?;
        if is_guess {
            let name = &self.symbols.pous[found.0].variables[found.1].name;
            self.report.needs(place, &format!("one global `{name}`, but several other resources or programs have one"));
        }
        Some(found)
    }

    /// The one scope of a program or a list of globals.
    pub(super) fn singleton(&mut self, pou: PouId, place: SourcePlace) -> ScopeId {
        let declared = &self.symbols.pous[pou];
        self.flow.must_inline |= declared.is(PouKind::Program) && pou != self.scopes[0].pou;
        if let Some(&known) = self.state.singletons.get(&pou) {
            return known;
        }
        let is_its_instance = |variable: &Symbol| matches!(variable.typed.holds, Holds::Instance(of) if of == pou);
        let instance = self.pou_of(0).variables.iter().position(is_its_instance);
        let scope = match instance.map(|instance| self.member(0, instance, place)) {
            Some(Member::Scope(scope)) => scope,
            _ => self.add_root(pou, &declared.name),
        };
        self.state.singletons.insert(pou, scope);
        scope
    }

    /// What a variable's slots are to be like, but for their types.
    fn template(&mut self, scope: ScopeId, at: usize) -> Slot {
        let (pou, outer) = (self.pou_of(scope), &self.scopes[scope].template);
        let variable = &pou.variables[at];
        let (name, full_name) = (joined(&outer.name, &variable.name), joined(&outer.full_name, &variable.name));
        let (address, is_path) = (full_address(variable), outer.is_path);
        let is_first_there = address.is_none_or(|address| pou.member(address) == Some(at));
        // The variables of another program are as good as globals, unless it runs here.
        let is_idle = pou.is(PouKind::Program) && !self.findings.called_programs.contains(&self.scopes[scope].pou);
        let origin = match (address, &outer.origin) {
            _ if variable.is_hidden => SlotOrigin::Inner,
            (Some(address), _) if !(scope == 0 && self.is_top && is_first_there) => SlotOrigin::Global(address.clone()),
            _ if scope == 0 => SlotOrigin::Own(variable.role, at),
            (_, SlotOrigin::Global(key)) if pou.is_structure() => SlotOrigin::Global(format!("{key}.{at}")),
            (_, origin) if pou.is_structure() => origin.clone(),
            (_, SlotOrigin::Own(_, instance)) if pou.is(PouKind::Program) => SlotOrigin::Own(variable.role, *instance),
            _ if pou.is_globals() || is_idle => SlotOrigin::Global(format!("{}.{at}", self.scopes[scope].pou)),
            _ => SlotOrigin::Inner,
        };
        let is_given = scope == 0 && matches!(variable.role, Role::Input | Role::InOut);
        let is_linked = variable.address.as_deref() == Some("%I*") && scope != 0;
        let inherited = if pou.is_structure() { outer.clone() } else { Slot::inner(String::new(), outer.init) };
        let slot = Slot {
            name: if origin == SlotOrigin::Inner || is_path { name } else { variable.name.clone() },
            full_name,
            origin,
            dimensions: if variable.constant || address.is_some() { Vec::new() } else { outer.dimensions.clone() },
            constant: variable.constant || inherited.constant,
            retain: variable.retain || outer.retain,
            forgets: variable.role == Role::Temporary || (pou.is_stateless() && !is_given) || inherited.forgets,
            is_setting: pou.is(PouKind::Program) || is_linked || outer.is_setting,
            is_path,
            address: variable.address.clone().or(inherited.address),
            about: variable.about.clone().or(inherited.about),
            ..inherited
        };
        // What is linked to the plant must be within reach, so its instance cannot be a block.
        if variable.address.as_deref() == Some("%I*") && !self.symbols.project.is_generated_from {
            self.leave_macros();
        }
        slot
    }

    /// Gives a slot to each pin that the body never mentions, and lists the other such variables.
    pub(super) fn declare_the_rest(&mut self) {
        let is_program =
            |scope: &ScopeId| self.pou_of(*scope).is(PouKind::Program) && self.scopes[*scope].template.is_path;
        let programs: Vec<ScopeId> = (1..self.scopes.len()).filter(is_program).collect();
        for scope in [0].into_iter().chain(programs) {
            for (at, variable) in self.pou_of(scope).variables.iter().enumerate() {
                if !self.scopes[scope].members.contains_key(&at) {
                    self.declare_unused(scope, at, variable);
                }
            }
        }
    }

    fn declare_unused(&mut self, scope: ScopeId, at: usize, variable: &Symbol) {
        let is_wired = variable.address.as_ref().is_some_and(|address| !address.starts_with("%M") && self.is_top);
        let is_pin = is_wired || matches!(variable.role, Role::Input | Role::InOut | Role::Output | Role::Result);
        let is_data = match &variable.typed.holds {
            Holds::Value(_) => true,
            _ if let Some(need) = variable.typed.need() => {
                let message = format!("`{}` is never used, and is left out; it would need {need}", variable.name);
                return self.report.add(Code::LeftOut, variable.place, message);
            }
            Holds::Instance(pou) => self.is_top && self.symbols.pous[*pou].is_structure(),
            _ => self.is_top,
        };
        if is_pin && is_data {
            self.member(scope, at, variable.place);
        } else {
            self.flow.unused.push(joined(&self.scopes[scope].template.name, &variable.name));
        }
    }

    /// An instance that is written out goes by its paths, as in `timer.Q`. In PLCopen XML one that holds
    /// only single values has always gone by names such as `timer_Q`, which retain files hold.
    pub(super) fn name_paths(&mut self) {
        for member in self.scopes.iter().filter(|scope| scope.is_placed).flat_map(|scope| scope.members.values()) {
            if let Member::Slot(slot) = *member {
                self.flow.slots[slot].is_declared = false;
            }
        }
        for root in 1..self.scopes.len() {
            let (pou, scope) = (self.pou_of(root), &self.scopes[root]);
            let has_paths = scope.has_paths || !self.symbols.project.is_generated_from;
            if scope.is_placed || !has_paths || pou.is_stateless() {
                continue;
            }
            scope.blocks.iter().for_each(|&block| self.flow.blocks[block].is_path = true);
            for &slot in &scope.slots {
                let tracked = &mut self.flow.slots[slot];
                if tracked.slot.origin == SlotOrigin::Inner && tracked.is_declared {
                    tracked.slot.is_path = true;
                    tracked.is_shown |= tracked.written.is_some();
                }
            }
        }
    }
}
