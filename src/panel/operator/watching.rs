//! What a panel does by itself as the scans go by: the bell, notices and timers.

use crate::panel::{Binding, Look, WidgetId, WidgetKind};
use crate::value::Value;

#[derive(Default)]
pub struct Watch {
    changes: Vec<Change>,
    /// For each timer, the time from which its condition has held.
    held_since: Vec<Option<i64>>,
}

struct Change {
    of: Binding,
    /// The notice that it shows; `None` for the bell.
    notice: Option<WidgetId>,
    last: Value,
    seen: bool,
}

impl Watch {
    pub fn new(look: &Look) -> Watch {
        let notices = look.panel.widgets.iter().enumerate().filter_map(|(id, widget)| match widget.kind {
            WidgetKind::Notice { on, .. } => Some((on, Some(id))),
            _ => None,
        });
        let watched = look.panel.bells.iter().map(|&bell| (bell, None)).chain(notices);
        let changes = watched.map(|(of, notice)| Change { of, notice, last: look.value(of, 0), seen: false });
        Watch { changes: changes.collect(), held_since: vec![None; look.panel.timers.len()] }
    }

    pub fn has_work(&self) -> bool {
        !self.changes.is_empty() || !self.held_since.is_empty()
    }

    pub fn notice_changes(&mut self, look: &Look) {
        for change in &mut self.changes {
            let value = look.value(change.of, 0);
            change.seen |= std::mem::replace(&mut change.last, value) != value;
        }
    }

    pub fn take_ring(&mut self) -> bool {
        let bells = self.changes.iter_mut().filter(|change| change.notice.is_none());
        bells.fold(false, |rings, bell| rings | std::mem::take(&mut bell.seen))
    }

    pub fn shows_notice(&self, widget: WidgetId) -> bool {
        self.changes.iter().any(|change| change.notice == Some(widget) && change.seen)
    }

    pub fn clear_notices(&mut self) {
        self.changes.iter_mut().filter(|change| change.notice.is_some()).for_each(|notice| notice.seen = false);
    }

    pub fn timers_due(&mut self, look: &Look) -> Vec<usize> {
        let (now, mut due) = (look.runtime.now(), Vec::new());
        for (number, (timer, since)) in look.panel.timers.iter().zip(&mut self.held_since).enumerate() {
            if !look.allows(timer.condition, 0) {
                *since = None;
            } else if now.saturating_sub(*since.get_or_insert(now)) >= timer.every {
                *since = Some(now);
                due.push(number);
            }
        }
        due
    }
}
