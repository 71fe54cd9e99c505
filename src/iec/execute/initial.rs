//! Initial values. A type, a variable, the instance round it and the configuration can
//! each give one, and the later wins.

use std::rc::Rc;

use super::executor::Executor;
use super::location::{Array, Member, Preset, PresetValue, ScopeId};
use super::operand::Operand;
use crate::diagnostic::{Code as ErrorCode, did_you_mean};
use crate::iec::code::{Code, Term, TermId};
use crate::iec::flow::Slot;
use crate::iec::model::{Passage, PouKind, Variable};

use crate::iec::symbols::{Holds, Symbol, Typed};
use crate::value::{Type, Value, fold_case};

impl<'a> Executor<'_, 'a> {
    fn presets<'t>(&mut self, scope: ScopeId, texts: impl Iterator<Item = &'t Passage>, cells: usize) -> Vec<Preset> {
        texts.map(|text| Preset { value: self.parsed(scope, text), cells: 0..cells }).collect()
    }

    /// What `VAR_CONFIG` says of a variable.
    pub(super) fn setting_of(&mut self, full_name: &str) -> Option<&'a Variable> {
        let (settings, instance) = (&self.symbols.project.settings, &self.session.job.choice.instance);
        let names = |setting: &&Variable, path: &str| {
            let (written, path) = (fold_case(&setting.name), fold_case(path));
            written.strip_suffix(&path).is_some_and(|before| before.is_empty() || before.ends_with('.'))
        };
        if !self.is_top {
            let is_deep = |setting: &Variable| names(&setting, full_name);
            self.flow.must_inline |= settings.iter().any(|setting| setting.init.is_some() && is_deep(setting));
            return None;
        }
        let is_running_instance = || {
            full_name.contains('.')
                && self
                    .scopes
                    .iter()
                    .any(|scope| scope.template.is_path && self.symbols.pous[scope.pou].is(PouKind::Program))
        };
        settings.iter().find(|setting| {
            names(setting, &format!("{instance}.{full_name}")) || (names(setting, full_name) && is_running_instance())
        })
    }

    pub(super) fn presets_of(
        &mut self,
        scope: ScopeId,
        variable: &Symbol,
        setting: Option<&Variable>,
        cells: usize,
    ) -> Vec<Preset> {
        let texts = variable.typed.defaults.iter().rev().chain(&variable.init);
        let mut presets = self.presets(scope, texts, cells);
        for outer in self.scopes[scope].presets.clone() {
            let value = match outer.value {
                PresetValue::Term(code, term, scope) => {
                    let Term::Record(members) = &code.terms[term].0 else { continue };
                    let given = members.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(&variable.name));
                    let Some(&(_, term)) = given else { continue };
                    PresetValue::Term(code, term, scope)
                }
                PresetValue::Like(other) => {
                    let Some(other) = other.instance() else { continue };
                    let Some(at) = self.pou_of(other.scope).member(&variable.name) else { continue };
                    PresetValue::Like(self.child(other, at, variable.place))
                }
            };
            presets.push(Preset { value, cells: outer.cells.start.min(cells - 1)..outer.cells.end.min(cells) });
        }
        presets.extend(self.presets(scope, setting.and_then(|setting| setting.init.as_ref()).into_iter(), cells));
        presets
    }

    /// Those of an array as those of its elements, of which there are `cells` in all.
    pub(super) fn presets_of_cells(
        &mut self,
        scope: ScopeId,
        element: &Typed,
        array: &Array,
        cells: usize,
        outer: Vec<Preset>,
    ) -> Vec<Preset> {
        let (mut presets, length) = (self.presets(scope, element.defaults.iter().rev(), cells), array.cells());
        for Preset { value, cells } in outer {
            let mut items = Vec::new();
            match self.unless_named(value) {
                PresetValue::Term(code, term, scope) => {
                    let flattens = !matches!(element.holds, Holds::Array(..));
                    if self.list(&code, term, scope, flattens, &mut items, 0) > length {
                        let message = format!("`{}` has more initial values than its {length} cells", array.name);
                        return self.fail(ErrorCode::GridShape, code.place(term), message);
                    }
                }
                PresetValue::Like(other) => {
                    let Member::Array(like) = other.member else { continue };
                    let like = self.state.arrays[like].clone();
                    for cell in 0..length.min(like.cells()) {
                        let value = PresetValue::Like(self.nth_element(&like, other.cell, cell));
                        items.push(Preset { value, cells: cell..cell + 1 });
                    }
                }
            }
            for first in cells.map(|outer| outer * length) {
                let moved = |item: &Preset| Preset {
                    value: item.value.clone(),
                    cells: first + item.cells.start..first + item.cells.end,
                };
                presets.extend(items.iter().filter(|item| !item.cells.is_empty()).map(moved));
            }
        }
        presets
    }

    /// Adds the items of a list from a cell on, and gives the cell after them.
    fn list(
        &mut self,
        code: &Rc<Code>,
        term: TermId,
        scope: ScopeId,
        flattens: bool,
        items: &mut Vec<Preset>,
        mut at: usize,
    ) -> usize {
        let Term::List(list) = &code.terms[term].0 else {
            if !matches!(code.terms[term].0, Term::Invalid) {
                self.report.add(
                    ErrorCode::WrongWire,
                    code.place(term),
                    "an array's initial value is a list, as in `[1, 2]`",
                );
            }
            return at;
        };
        let value = |term| PresetValue::Term(Rc::clone(code), term, scope);
        for &(count, item) in list {
            if let Some(row) =
                item.filter(|&item| flattens && count.is_none() && matches!(code.terms[item].0, Term::List(_)))
            {
                at = self.list(code, row, scope, flattens, items, at);
                continue;
            }
            let count = count.map_or(Some(1), |count| self.integer(&value(count), "a count", false)).unwrap_or(0);
            let end = at.saturating_add(usize::try_from(count).unwrap_or(usize::MAX));
            items.extend(item.map(|item| Preset { value: value(item), cells: at..end }));
            at = end;
        }
        at
    }

    /// The initial value of an array or a structure may be the name of another.
    fn unless_named(&mut self, value: PresetValue) -> PresetValue {
        match &value {
            PresetValue::Term(code, term, _) if matches!(code.terms[*term].0, Term::Path(_)) => {
                match self.preset_operand(&value) {
                    Operand::Object(other) => PresetValue::Like(other),
                    _ => value,
                }
            }
            _ => value,
        }
    }

    /// Judges the initial values of a new structure or instance.
    pub(super) fn check_presets(&mut self, scope: ScopeId, variable: &Symbol) {
        let (pou, mut kept) = (self.pou_of(scope), Vec::new());
        for preset in std::mem::take(&mut self.scopes[scope].presets) {
            let value = self.unless_named(preset.value);
            if let PresetValue::Term(code, term, _) = &value {
                let members = match &code.terms[*term].0 {
                    Term::Record(members) => &members[..],
                    Term::Invalid => &[],
                    _ => self.fail(
                        ErrorCode::WrongWire,
                        code.place(*term),
                        format!("the initial value of `{}` names its members, as in `(a := 1)`", variable.name),
                    ),
                };
                for (name, term) in members.iter().filter(|(name, _)| pou.member(name).is_none()) {
                    let message =
                        format!("`{}` ({}) has no member `{name}` to give an initial value", variable.name, pou.name);
                    let help = did_you_mean(name, pou.variables.iter().map(|member| &member.name));
                    self.report.add_with_help(ErrorCode::UnknownPin, code.place(*term), message, help);
                }
            }
            kept.push(Preset { value, ..preset });
        }
        let is_dropped =
            self.symbols.project.is_generated_from && self.symbols.dialect.is_matiec() && pou.is(PouKind::Block);
        if is_dropped && !kept.is_empty() {
            let message = format!(
                "the editor drops the initial values of the instance `{}`, and so they are left out here",
                variable.name
            );
            return self.report.add(ErrorCode::LeftOut, variable.place, message);
        }
        self.scopes[scope].presets = kept;
    }

    /// Gives a slot its type and its initial values. A subrange starts at its lower bound.
    pub(super) fn initialise(&mut self, slot: &mut Slot, ty: Type, presets: &[Preset], variable: &Symbol) {
        let lowest = slot.subrange.and_then(|(low, _)| Value::from_integer(ty, low));
        let mut cells = vec![lowest.unwrap_or(self.default_value(ty)); slot.cells()];
        let overriding = presets.iter().rposition(|preset| preset.cells == (0..cells.len())).unwrap_or(0);
        let budget = self.session.budget;
        for preset in &presets[overriding..] {
            let what = || format!("the initial value of `{}`", variable.name);
            let Some(value) = self.constant(&preset.value, ty, variable.place, what, false) else { break };
            cells[preset.cells.clone()].fill(value);
            self.refund(budget);
        }
        slot.init = cells[0];
        if cells.iter().any(|&cell| cell != cells[0]) {
            slot.inits = cells.into();
        }
    }
}
