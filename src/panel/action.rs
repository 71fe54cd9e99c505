//! What keys, clicks and timers do.

use std::sync::Arc;

use super::{Binding, Template, WidgetId};
use crate::netlist::InputId;
use crate::syntax::panel::Key;
use crate::value::{Shape, Type, Value};

/// The first whose condition holds is done.
#[derive(Clone, Default)]
pub struct Actions(pub(super) Arc<[Action]>);

pub(super) struct Action {
    pub when: Option<Binding>,
    pub sets: Vec<(Target, ValueSource)>,
    pub press: Option<Target>,
    /// The `file` of a list.
    pub save: Option<String>,
    pub bell: bool,
    pub hint: bool,
    /// Unless it comes to no text, a question that must be answered first.
    pub confirm: Option<Template>,
}

#[derive(Clone)]
pub struct Target {
    pub ty: Type,
    pub(super) place: WrittenPlace,
}

#[derive(Clone)]
pub(super) enum WrittenPlace {
    Variable(usize),
    /// An input that is one value.
    Input(InputId),
    /// The cell of a grid at an index, or at a row and a column.
    Cell(InputId, Shape, Vec<Binding>),
    Grid(InputId, Shape),
}

pub(super) enum ValueSource {
    /// One value, in the cell that was clicked if there is one.
    One(Binding),
    /// A value for each cell of the target.
    Grid(Binding),
    /// One value, or one for each cell of the target.
    Constants(Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Click,
    RightClick,
    Drag,
    Drop,
}

pub(super) struct KeyBinding {
    pub keys: Vec<Key>,
    pub label: Option<Template>,
    pub actions: Actions,
    /// The key works while this widget is there.
    pub owner: WidgetId,
}

pub(super) struct Timer {
    /// In nanoseconds.
    pub every: i64,
    pub condition: Option<Binding>,
    pub actions: Actions,
}

impl Actions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn may_set_input(&self) -> bool {
        self.targets().any(Target::is_input) || self.0.iter().any(|action| action.hint)
    }

    /// All that any of them sets or presses.
    pub(super) fn targets(&self) -> impl Iterator<Item = &Target> {
        self.0.iter().flat_map(|action| action.sets.iter().map(|(target, _)| target).chain(&action.press))
    }
}

impl Target {
    pub(super) fn is_input(&self) -> bool {
        !matches!(self.place, WrittenPlace::Variable(_))
    }

    /// A value as this target's type. An integer of another type stops at the limits of this one.
    pub(super) fn fit(&self, value: Value) -> Value {
        if value.ty() == self.ty {
            return value;
        }
        let range = self.ty.range();
        Value::from_integer(self.ty, value.as_integer().clamp(*range.start(), *range.end())).unwrap_or(value)
    }
}
