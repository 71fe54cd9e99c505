//! Serves the run to Modbus clients, and records it. Both follow the newest scan, whichever is shown.

use super::{App, Tone};
use crate::debugger::summary;
use crate::diagnostic::{Diagnostics, Result};
use crate::runtime::Event;
use crate::serve::{Modbus, Record};

#[derive(Default)]
pub struct Link {
    pub modbus: Option<Modbus>,
    record: Option<Record>,
}

impl App {
    pub fn link(&mut self, modbus: Option<(Modbus, Diagnostics)>, record: Option<Record>) {
        self.link.record = record;
        let Some((mut modbus, warnings)) = modbus else { return };
        modbus.publish(self.debugger.runtime());
        if !warnings.0.is_empty() {
            self.say(Tone::Warning, summary(&warnings));
        } else if self.message.is_none() {
            self.say(Tone::Plain, format!("listening on {}", modbus.address));
        }
        self.link.modbus = Some(modbus);
    }

    /// Before a scan that has not run yet.
    pub(super) fn take_writes(&mut self) {
        let Some(modbus) = &self.link.modbus else { return };
        let writes = modbus.take_writes().into_iter().map(|(input, cell, value)| Event::set(input, cell, value));
        self.debugger.drive(&writes.collect::<Vec<_>>());
    }

    /// After such a scan.
    pub(super) fn publish(&mut self) {
        let runtime = self.debugger.runtime();
        self.link.modbus.iter_mut().for_each(|modbus| modbus.publish(runtime));
        let reason = match &mut self.link.record {
            Some(_) if !runtime.forces().is_empty() => "a table cannot hold a force",
            Some(record) if record.has_failed() => "it cannot be written",
            Some(record) => return record.add(runtime),
            None => return,
        };
        if let Some(message) = self.cut_record(reason) {
            self.say(Tone::Warning, message);
        }
    }

    /// After a reload. Gives what to add to its message.
    pub(super) fn relink(&mut self) -> String {
        let warnings = self.link.modbus.as_mut().map(|modbus| modbus.reload(&mut self.debugger.timeline.runtime));
        let warning = warnings.filter(|warnings| !warnings.0.is_empty()).as_ref().map(summary);
        warning.into_iter().chain(self.cut_record("the diagram has changed")).map(|note| format!("; {note}")).collect()
    }

    /// Ends it, since what follows would not replay. Gives what to tell the user.
    fn cut_record(&mut self, reason: &str) -> Option<String> {
        let Record { path, scan, .. } = self.link.record.as_ref()?;
        let message = format!("{} ends at scan {scan}, as {reason}", path.display());
        Some(self.finish_record().map_or_else(|errors| summary(&errors), |()| message))
    }

    pub fn finish_record(&mut self) -> Result<()> {
        self.link.record.take().map_or(Ok(()), Record::finish)
    }
}
