//! Reads a panel in the scan where a runtime rests.

use super::{Binding, Panel};
use crate::runtime::{Reads, Runtime, Supposing};
use crate::value::Value;

pub struct Look<'a> {
    pub panel: &'a Panel,
    pub runtime: &'a Runtime,
    reader: Supposing<'a>,
    settings: Vec<String>,
}

impl<'a> Look<'a> {
    pub(super) fn new(panel: &'a Panel, runtime: &'a Runtime, values: &[Value], settings: &[String]) -> Look<'a> {
        let variables = panel.variables.iter().zip(values).map(|(variable, &value)| (variable.node, value));
        Look { panel, runtime, reader: runtime.supposing(variables.collect()), settings: settings.to_vec() }
    }

    /// What has been read of the run since the last call.
    pub fn take_reads(&self) -> Reads {
        self.reader.take_reads()
    }

    /// `cell` counts only for an expression that has a value for each.
    pub fn value(&self, binding: Binding, cell: usize) -> Value {
        self.reader.read(binding.node, if binding.per_cell { cell } else { 0 })
    }

    /// FALSE if there is no condition.
    pub fn holds(&self, condition: Option<Binding>, cell: usize) -> bool {
        condition.is_some_and(|condition| self.value(condition, cell).is_true())
    }

    /// TRUE if there is no condition.
    pub fn allows(&self, condition: Option<Binding>, cell: usize) -> bool {
        condition.is_none() || self.holds(condition, cell)
    }

    /// A size or a position in characters, kept small enough that sums of them cannot overflow.
    pub fn length(&self, binding: Binding, cell: usize) -> i32 {
        self.value(binding, cell).as_integer().clamp(0, 10_000) as i32
    }

    pub fn setting(&self, setting: usize) -> &str {
        &self.settings[setting]
    }
}
