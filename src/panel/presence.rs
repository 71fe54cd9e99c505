//! Which widgets and keys a panel has in one scan.

use super::{Look, Panel, WidgetId, WidgetKind};
use crate::syntax::panel::Key;

impl Look<'_> {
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
