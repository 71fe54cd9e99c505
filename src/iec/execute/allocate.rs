//! Makes the slots, scopes and arrays that a variable's type calls for.

use super::executor::Executor;
use super::location::{Array, Location, Member, Preset, PresetValue, Scope, ScopeId};
use super::operand::Operand;
use crate::diagnostic::Code;
use crate::iec::flow::{Dimension, Slot, SlotId, SlotOrigin, Tracked};
use crate::iec::model::{Bounds, PouKind, Role, SourcePlace};
use crate::iec::symbols::{Holds, PouId, Symbol, Typed};
use crate::value::{Type, fold_case};

const MAX_CELLS: usize = 1 << 20;

impl Executor<'_, '_> {
    /// `holder` is the scope that declares the variable.
    pub(super) fn allocate(
        &mut self,
        holder: ScopeId,
        variable: &Symbol,
        typed: &Typed,
        mut template: Slot,
        presets: Vec<Preset>,
    ) -> Member {
        // A block that a function or a method holds starts afresh with it.
        template.forgets |= self.scopes[holder].template.forgets;
        match &typed.holds {
            Holds::Unsupported(need) => self.refuse(variable.place, need),
            Holds::Value(ty) => {
                template.is_long_time = typed.is_long_time;
                template.subrange = typed.subrange.as_ref().and_then(|bounds| self.bounds(holder, bounds, false));
                self.initialise(&mut template, *ty, &presets, variable);
                match template.origin {
                    SlotOrigin::Global(_) => self.global(template, variable.place),
                    _ => {
                        let slot = self.add_slot(template, holder);
                        self.flow.slots[slot].is_declared =
                            variable.role != Role::Local || !self.pou_of(holder).is_standard();
                        Member::Slot(slot)
                    }
                }
            }
            Holds::Instance(pou) => self.allocate_scope(holder, variable, *pou, template, presets),
            Holds::Array(bounds, cell) if self.hold_aggregate(holder) => {
                let Some(dimensions) = self.dimensions(holder, bounds, &template, variable) else {
                    return Member::Invalid;
                };
                let mut array = Array { name: template.name.clone(), dimensions, element: Member::Invalid };
                template.dimensions.extend(&array.dimensions);
                template.is_path |= template.origin != SlotOrigin::Inner;
                let presets = self.presets_of_cells(holder, cell, &array, template.cells(), presets);
                array.element = self.deeper(|executor| executor.allocate(holder, variable, cell, template, presets));
                self.state.arrays.push(array);
                Member::Array(self.state.arrays.len() - 1)
            }
            Holds::Array(..) => Member::Invalid,
        }
    }

    /// No macro holds an array or a structure, so a scope that does is written out.
    fn hold_aggregate(&mut self, holder: ScopeId) -> bool {
        self.write_out_by_paths(holder);
        self.leave_macros()
    }

    fn dimensions(
        &mut self,
        holder: ScopeId,
        bounds: &[Bounds],
        template: &Slot,
        variable: &Symbol,
    ) -> Option<Vec<Dimension>> {
        let (mut dimensions, mut cells) = (Vec::new(), template.cells() as i128);
        for bounds in bounds {
            let (low, high) = self.bounds(holder, bounds, true)?;
            cells *= high - low + 1;
            if low > high {
                return self.fail(
                    Code::GridShape,
                    variable.place,
                    format!("`{}` has no cells: {low}..{high}", variable.name),
                );
            } else if cells > MAX_CELLS as i128 || i32::try_from(low).and(i32::try_from(high)).is_err() {
                let message =
                    format!("the array `{}` is beyond the limit of {MAX_CELLS} cells, with DINT bounds", template.name);
                return self.fail(Code::Limit, variable.place, message);
            }
            let after = template.name.split('.').count();
            dimensions.push(Dimension { low: low as i64, length: (high - low + 1) as usize, after });
        }
        Some(dimensions)
            .filter(|all| !all.is_empty())
            .or_else(|| self.refuse(variable.place, "bounds for each of its arrays"))
    }

    fn allocate_scope(
        &mut self,
        holder: ScopeId,
        variable: &Symbol,
        pou: PouId,
        mut template: Slot,
        presets: Vec<Preset>,
    ) -> Member {
        let (definition, outer) = (&self.symbols.pous[pou], self.pou_of(holder));
        let is_plain_block = definition.is(PouKind::Block) && matches!(variable.role, Role::Local | Role::Output);
        if !is_plain_block && !self.hold_aggregate(holder) {
            return Member::Invalid;
        } else if definition.is(PouKind::Interface) {
            return self.allocate_reference(&template, &presets, variable.place);
        } else if definition.is_stateless() || definition.is_globals() {
            return self.fail(Code::UnknownType, variable.place, format!("`{}` is not a type", definition.name));
        }
        self.flow.must_inline |= outer.is_globals();
        template.is_path = !definition.is(PouKind::Block) && template.origin != SlotOrigin::Inner;
        if definition.is(PouKind::Block) {
            template.is_setting = holder == 0 && variable.role == Role::InOut;
        }

        let id = self.scopes.len();
        let is_in_variable = outer.is_structure() && self.scopes[holder].template.origin != SlotOrigin::Inner;
        let root = if holder == 0 || is_in_variable || outer.is_globals() { id } else { self.scopes[holder].root };
        let must_be_written_out =
            !definition.is(PouKind::Block) || template.is_grid() || template.forgets || outer.is_structure();
        self.scopes.push(Scope { template, presets, ..Scope::new(pou, "", root) });
        if must_be_written_out {
            self.write_out_by_paths(id);
        }
        self.check_definition(id, variable.place);
        self.check_presets(id, variable);
        // A structure's members stand in the order in which they are declared.
        for (member, declared) in definition.variables.iter().enumerate().filter(|_| definition.is_structure()) {
            let is_block =
                matches!(declared.typed.innermost(), Holds::Instance(of) if !self.symbols.pous[*of].is_structure());
            if declared.typed.need().is_none() && !is_block {
                self.member(id, member, variable.place);
            }
        }
        Member::Scope(id)
    }

    fn allocate_reference(&mut self, template: &Slot, presets: &[Preset], place: SourcePlace) -> Member {
        if template.is_grid() {
            return self.refuse(place, "an array of interface variables");
        }
        let target: Option<Location> = match presets.last().map(|preset| &preset.value) {
            Some(value @ PresetValue::Term(..)) if let Operand::Object(instance) = self.preset_operand(value) => {
                Some(instance)
            }
            _ => None,
        };
        self.state.references.push(target);
        Member::Reference(self.state.references.len() - 1)
    }

    /// Refuses what would be part of a scope without being mentioned.
    pub(super) fn check_definition(&mut self, scope: ScopeId, place: SourcePlace) {
        if let Some(need) = &self.pou_of(scope).lacks {
            self.report.needs(place, need);
        }
        if let Some((_, method)) = self.symbols.part(self.scopes[scope].pou, PouKind::Method, "FB_init") {
            let body = self.session.body(method);
            if !body.is_empty() {
                self.report.needs(self.symbols.pous[method].place, "`FB_init`, which runs before the first scan");
            }
        }
    }

    pub(super) fn add_slot(&mut self, slot: Slot, holder: ScopeId) -> SlotId {
        let id = self.flow.slots.len();
        // A function's local that has an initial value may turn out to be a setting, which is never written.
        let may_be_input = matches!(slot.origin, SlotOrigin::Own(Role::Local, _));
        let is_literal = if slot.constant { slot.is_path || slot.is_grid() } else { slot.forgets && !may_be_input };
        let is_literal = is_literal || self.findings.literal.contains(&slot.full_name);
        let start = if is_literal && !slot.is_grid() {
            self.flow.graph.literal(slot.init)
        } else {
            self.flow.graph.start(id, &slot)
        };
        self.flow
            .slots
            .push(Tracked { is_fixed: is_literal && (slot.constant || slot.is_grid()), ..Tracked::new(slot, start) });
        let root = self.scopes[holder].root;
        self.scopes[root].slots.push(id);
        id
    }

    pub(super) fn keyed_slot(&mut self, key: &str, slot: Slot) -> SlotId {
        if let Some(&known) = self.state.keyed.get(key) {
            return known;
        }
        let id = self.add_slot(slot, 0);
        self.state.keyed.insert(key.into(), id);
        id
    }

    /// The one slot of a global. The chosen POU may declare an address as a variable of its own.
    pub(super) fn global(&mut self, slot: Slot, place: SourcePlace) -> Member {
        let SlotOrigin::Global(key) = slot.origin.clone() else { return Member::Invalid };
        let (name, shape): (String, (Type, usize)) =
            (slot.name.clone(), (slot.init.ty(), slot.dimensions.len() * slot.cells()));
        let member = match self.pou_of(0).member(&key).filter(|_| self.is_top) {
            Some(own) => self.member(0, own, place),
            None => Member::Slot(self.keyed_slot(&key, slot)),
        };
        let Member::Slot(id) = member else {
            return if member == Member::Invalid {
                member
            } else {
                self.refuse(place, &format!("the address of `{name}` to itself"))
            };
        };
        let first = &self.flow.slots[id].slot;
        if (first.init.ty(), first.dimensions.len() * first.cells()) != shape {
            return self
                .refuse(place, &format!("variables of different types at one address, `{}` and `{name}`", first.name));
        } else if fold_case(&first.name) != fold_case(&name) {
            let message = format!("`{name}` is at the same address as `{0}`, and goes by that name", first.name);
            self.report.add(Code::LeftOut, place, message);
        }
        member
    }
}
