//! Reads a panel in the scan where a runtime rests.

use super::{Binding, Cells, Panel, WidgetId, WidgetKind};
use crate::runtime::{Reads, Runtime, Supposing};
use crate::syntax::panel::Key;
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

    pub fn visible_cells(&self, cells: &Cells) -> Vec<usize> {
        (0..cells.shape.cells()).filter(|&cell| self.allows(cells.visible, cell)).collect()
    }

    /// The widgets whose `when` holds, within others whose `when` holds, in order.
    pub fn present(&self) -> Vec<WidgetId> {
        self.present_within(Panel::ROOT)
    }

    pub(super) fn present_within(&self, top: WidgetId) -> Vec<WidgetId> {
        let (mut found, mut to_visit) = (Vec::new(), vec![top]);
        while let Some(id) = to_visit.pop() {
            let widget = &self.panel.widgets[id];
            if self.allows(widget.when, 0) {
                found.push(id);
                if let WidgetKind::Group(group) = &widget.kind {
                    to_visit.extend(group.items.iter().rev());
                }
            }
        }
        found
    }

    /// Each label, with the keys that share it.
    pub fn legend(&self) -> Vec<(Vec<Key>, String)> {
        let (present, mut legend) = (self.present(), Vec::<(Vec<Key>, String)>::new());
        for binding in self.panel.keys.iter().filter(|binding| present.contains(&binding.owner)) {
            let label = binding.label.as_ref().map(|label| self.text(label, 0)).unwrap_or_default();
            match legend.iter_mut().find(|(_, known)| *known == label) {
                Some((keys, _)) => keys.extend(&binding.keys),
                None if label.is_empty() => {}
                None => legend.push((binding.keys.clone(), label)),
            }
        }
        legend
    }
}
