//! Slots and instances. Each is made when it is first mentioned, so a variable that a diagram cannot
//! hold stops the import only if it is used.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Machine;
use crate::diagnostic::Code;
use crate::iec::code::Code as Statements;
use crate::iec::flow::{Origin, Slot, SlotId, Tracked};
use crate::iec::model::{Passage, Place, PouKind, Role};
use crate::iec::st;
use crate::iec::symbols::{Definer, Definition, Holds, PouId, Symbol};
use crate::value::{Type, Value, fold_case};

pub type ScopeId = usize;

/// The variables of the POU itself, of one instance or call, or of a list of globals.
pub struct Scope {
    pub pou: PouId,
    /// The names that lead to it, joined by dots.
    pub path: String,
    /// The variable that declares it, if it is an instance.
    pub declaration: Option<Symbol>,
    pub retain: bool,
    pub is_called: bool,
    pub members: FxHashMap<usize, Member>,
}

#[derive(Clone, Copy, Default)]
pub enum Member {
    Slot(SlotId),
    Scope(ScopeId),
    /// It has been reported.
    #[default]
    Invalid,
}

impl Scope {
    pub fn new(pou: PouId, path: String) -> Scope {
        Scope { pou, path, declaration: None, retain: false, is_called: false, members: FxHashMap::default() }
    }

    pub fn name_of(&self, member: &str) -> String {
        if self.path.is_empty() { member.into() } else { format!("{}.{member}", self.path) }
    }
}

impl<'a> Machine<'_, 'a> {
    pub(super) fn pou_of(&self, scope: ScopeId) -> &'a Definition<'a> {
        &self.symbols.pous[self.scopes[scope].pou]
    }

    pub(super) fn add_scope(&mut self, scope: Scope) -> ScopeId {
        self.scopes.push(scope);
        self.scopes.len() - 1
    }

    pub(super) fn add_slot(&mut self, slot: Slot) -> SlotId {
        let id = self.flow.slots.len();
        // A function's local that has an initial value may turn out to be a setting, which is never written.
        let may_be_input = matches!(slot.origin, Origin::Own(Role::Local, _));
        let is_literal =
            (slot.forgets && !slot.constant && !may_be_input) || self.lessons.literal.contains(&slot.full_name);
        let start = if is_literal { self.flow.graph.literal(slot.init) } else { self.flow.graph.start(id, &slot) };
        let is_shown = slot.origin != Origin::Inner;
        self.flow.slots.push(Tracked {
            slot,
            start,
            value: start,
            is_read: false,
            is_shown,
            written: None,
            comments: Vec::new(),
        });
        id
    }

    pub(super) fn keyed_slot(&mut self, key: &str, slot: Slot) -> SlotId {
        if let Some(&known) = self.keyed.get(key) {
            return known;
        }
        let id = self.add_slot(slot);
        self.keyed.insert(key.into(), id);
        id
    }

    /// The one slot of a global. The chosen POU may declare an address as a variable of its own.
    pub(super) fn global(&mut self, slot: Slot, place: Place) -> Member {
        let Origin::Global(key) = slot.origin.clone() else { return Member::Invalid };
        let (name, ty) = (slot.name.clone(), slot.init.ty());
        let member = match self.pou_of(0).member(&key).filter(|_| self.is_top) {
            Some(own) => self.member(0, own, place),
            None => Member::Slot(self.keyed_slot(&key, slot)),
        };
        let Member::Slot(id) = member else { return Member::Invalid };
        let first = &self.flow.slots[id].slot;
        if first.init.ty() != ty {
            self.report
                .needs(place, &format!("variables of different types at one address, `{}` and `{name}`", first.name));
            return Member::Invalid;
        } else if fold_case(&first.name) != fold_case(&name) {
            let message = format!("`{name}` is at the same address as `{0}`, and goes by that name", first.name);
            self.report.add(Code::LeftOut, place, message);
        }
        member
    }

    pub(super) fn member(&mut self, scope: ScopeId, variable: usize, place: Place) -> Member {
        if let Some(&known) = self.scopes[scope].members.get(&variable) {
            return known;
        }
        let member = self.deeper(|machine| machine.new_member(scope, variable, place));
        self.scopes[scope].members.insert(variable, member);
        member
    }

    fn new_member(&mut self, scope: ScopeId, place_in_pou: usize, place: Place) -> Member {
        let (pou, holder) = (self.pou_of(scope), &self.scopes[scope]);
        let variable = &pou.variables[place_in_pou];
        let need = match &variable.typed.holds {
            _ if variable.role == Role::External => {
                let (list, global) = self.symbols.globals[&fold_case(&variable.name)];
                let list = self.singleton(list);
                return self.member(list, global, place);
            }
            Holds::Value(ty) => return self.new_slot(scope, place_in_pou, *ty),
            Holds::Unsupported(need) => need,
            Holds::Array(..) => "arrays",
            Holds::Instance(id) if matches!(self.symbols.pous[*id].definer, Definer::Structure) => "structures",
            Holds::Instance(_) if !matches!(variable.role, Role::Local | Role::Output) => {
                "blocks as arguments or temporaries"
            }
            Holds::Instance(_) if pou.is(PouKind::Function) => "a function that holds a block",
            Holds::Instance(block) => {
                let path = if pou.is_globals() { variable.name.clone() } else { holder.name_of(&variable.name) };
                let (declaration, retain) = (Some(variable.clone()), variable.retain || holder.retain);
                self.flow.must_inline |= pou.is_globals();
                return Member::Scope(self.add_scope(Scope { declaration, retain, ..Scope::new(*block, path) }));
            }
        };
        let mut report = self.report.draft(if pou.is_globals() { &self.report.pou } else { &pou.name });
        report.needs(variable.place, need);
        self.report.absorb(report);
        Member::Invalid
    }

    fn new_slot(&mut self, scope: ScopeId, place_in_pou: usize, ty: Type) -> Member {
        let pou = self.pou_of(scope);
        let variable = &pou.variables[place_in_pou];
        let init = self.initial_value(scope, variable, ty);
        let holder = &self.scopes[scope];
        let address = variable.address.clone().filter(|address| !address.ends_with('*'));
        let is_first_there = address.as_ref().is_none_or(|address| pou.member(address) == Some(place_in_pou));
        let full_name = holder.name_of(&variable.name);
        let origin = match address {
            Some(address) if !(scope == 0 && self.is_top && is_first_there) => Origin::Global(address),
            _ if scope == 0 => Origin::Own(variable.role, place_in_pou),
            _ if pou.is_globals() || self.is_idle_program(scope) => {
                Origin::Global(format!("{}.{place_in_pou}", holder.pou))
            }
            _ => Origin::Inner,
        };
        let is_given = scope == 0 && matches!(variable.role, Role::Input | Role::InOut);
        let slot = Slot {
            name: if origin == Origin::Inner { full_name.clone() } else { variable.name.clone() },
            full_name,
            init,
            constant: variable.constant,
            retain: variable.retain || holder.retain,
            forgets: variable.role == Role::Temporary || (pou.is(PouKind::Function) && !is_given),
            address: variable.address.clone(),
            about: variable.about.clone(),
            origin,
        };
        if let Origin::Global(_) = slot.origin {
            self.global(slot, variable.place)
        } else {
            Member::Slot(self.add_slot(slot))
        }
    }

    /// The variables of another program are as good as globals, unless it is called from here.
    fn is_idle_program(&self, scope: ScopeId) -> bool {
        self.pou_of(scope).is(PouKind::Program) && !self.lessons.called_programs.contains(&self.scopes[scope].pou)
    }

    fn initial_value(&mut self, scope: ScopeId, variable: &Symbol, ty: Type) -> Value {
        let given = self.member_inits(scope).into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&variable.name));
        let Some(text) = given
            .map(|(_, text)| text)
            .or_else(|| variable.init.iter().chain(&variable.typed.defaults).next().cloned())
        else {
            return self.default_value(ty);
        };
        self.constant(scope, &text, ty, &format!("the initial value of `{}`", variable.name)).unwrap_or(Value::zero(ty))
    }

    /// The initial values that an instance gives its members.
    pub(super) fn member_inits(&self, scope: ScopeId) -> Vec<(String, Passage)> {
        let Some(init) = self.scopes[scope].declaration.as_ref().and_then(|instance| instance.init.as_ref()) else {
            return Vec::new();
        };
        let members = init.text.trim_matches(['(', ')']).split(',').filter_map(|member| member.split_once(":="));
        members.map(|(name, value)| (name.trim().into(), Passage::at(value, init.whole()))).collect()
    }

    fn constant(&mut self, scope: ScopeId, text: &Passage, ty: Type, what: &str) -> Option<Value> {
        let mut code = Statements::default();
        let term = st::expression(text, self.symbols.dialect, &mut code, &mut self.report);
        let place = code.place(term);
        let operand = self.within(scope, &Rc::new(code), |machine| machine.evaluate(term));
        let node = self.fit_or_report(&operand, ty, place, || what.into())?;
        let value = self.flow.graph.known(node);
        if value.is_none() {
            self.report.add(Code::NotConstant, place, format!("{what} is not a constant"));
        }
        value
    }

    /// Gives a slot to each pin that the body never mentions, and lists the other such variables.
    pub(super) fn declare_the_rest(&mut self) {
        for (place, variable) in self.pou_of(0).variables.iter().enumerate() {
            let is_output = variable.address.as_ref().is_some_and(|address| address.starts_with("%Q") && self.is_top);
            match &variable.typed.holds {
                _ if self.scopes[0].members.contains_key(&place) => {}
                _ if is_output || matches!(variable.role, Role::Input | Role::InOut | Role::Output | Role::Result) => {
                    self.member(0, place, variable.place);
                }
                Holds::Unsupported(need) => {
                    let message = format!("`{}` is never used, and is left out; it would need {need}", variable.name);
                    self.report.add(Code::LeftOut, variable.place, message);
                }
                _ => self.flow.unused.push(variable.name.clone()),
            }
        }
    }
}
