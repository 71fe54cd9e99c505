//! The values that an action gives to inputs and to the panel's own.

use crate::netlist::InputId;
use crate::panel::Look;
use crate::panel::action::{Action, Target, ValueSource, WrittenPlace};
use crate::value::Value;

/// New values, all worked out before any is set.
#[derive(Default)]
pub struct Writes {
    pub variables: Vec<(usize, Value)>,
    pub inputs: Vec<(InputId, usize, Value)>,
}

impl Writes {
    pub fn add(&mut self, look: &Look, target: &Target, clicked: usize, value: impl Fn(usize) -> Value) {
        if let WrittenPlace::Variable(variable) = target.place {
            self.variables.push((variable, target.fit(value(0))));
        }
        let cells = cells_of(look, target, clicked).enumerate();
        self.inputs.extend(cells.map(|(nth, (input, cell))| (input, cell, target.fit(value(nth)))));
    }
}

/// The cells of an input that a target names. An index off the grid names none.
pub fn cells_of(look: &Look, target: &Target, clicked: usize) -> impl Iterator<Item = (InputId, usize)> + use<> {
    let found = match &target.place {
        WrittenPlace::Variable(_) => None,
        WrittenPlace::Input(input) => Some((*input, 0..1)),
        WrittenPlace::Grid(input, shape) => Some((*input, 0..shape.cells())),
        WrittenPlace::Cell(input, shape, indices) => {
            let indices: Vec<i128> = indices.iter().map(|&index| look.value(index, clicked).as_integer()).collect();
            shape.locate(&indices, false).map(|cell| (*input, cell..cell + 1))
        }
    };
    found.into_iter().flat_map(|(input, cells)| cells.map(move |cell| (input, cell)))
}

pub(super) fn writes_of(look: &Look, action: &Action, clicked: usize) -> Writes {
    let mut writes = Writes::default();
    for (target, source) in &action.sets {
        writes.add(look, target, clicked, |nth| match source {
            ValueSource::One(value) => look.value(*value, clicked),
            ValueSource::Grid(values) => look.value(*values, nth),
            ValueSource::Constants(values) => values[nth.min(values.len() - 1)],
        });
    }
    if let Some(target) = &action.press {
        writes.add(look, target, clicked, |_| Value::boolean(true));
    }
    writes
}
