//! The loop of `run`: feeds the inputs, scans, and writes what is to be printed.

use std::io;

use super::progress::Progress;
use crate::cli::console;
use crate::diagnostic::{Diagnostics, Result};
use crate::input_table::InputTable;
use crate::netlist::NodeId;
use crate::output::OutputFile;
use crate::runtime::{Event, Interrupt, Runtime};
use crate::trace::TraceWriter;

#[derive(Clone, Copy)]
pub enum Length {
    Scans(u64),
    /// `or_else` is for when there is no row.
    ToLastRow {
        or_else: u64,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Printing {
    All,
    Changes,
    Last,
}

/// Why a run ended.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Length,
    /// `--until` held, or an `always` did not.
    Condition,
    Interrupted,
    ClosedPipe,
}

enum Fault {
    /// In the table, or in the length of the run.
    Input(Diagnostics),
    Output(io::Error),
}

type Writer = TraceWriter<OutputFile>;

pub struct Scanner<'a> {
    pub runtime: &'a mut Runtime,
    pub table: Option<InputTable>,
    /// What a test did, each with the scan in which it takes effect, the last first.
    pub script: Vec<(u64, Event)>,
    pub until: Option<NodeId>,
    pub length: Length,
    pub printing: Printing,
    pub interrupt: Interrupt,
}

impl Scanner<'_> {
    /// Runs to the end, and completes the trace.
    pub fn run(mut self, mut writer: Writer) -> Result<End> {
        // Even for one scan: working out a reduction of a large grid on demand takes far longer.
        writer.observe(self.runtime);
        let on_terminal = writer.get_ref().is_terminal();
        let outcome = match self.scan_all(&mut writer) {
            Err(Fault::Input(_)) if self.interrupt.is_raised() => Ok(End::Interrupted),
            outcome => outcome,
        };
        let outcome = outcome.and_then(|end| self.complete(&mut writer).map(|()| end).map_err(Fault::Output));
        if let Some(table) = &mut self.table {
            console::diagnose(&table.take_warnings());
        }
        match outcome {
            Ok(end) => writer.into_inner().commit().map(|()| end),
            // The terminal has gone, perhaps before SIGHUP has told of it.
            Err(Fault::Output(_)) if on_terminal => Ok(End::Interrupted),
            Err(Fault::Output(error)) => writer.into_inner().fail(&error).map(|()| End::ClosedPipe),
            Err(Fault::Input(errors)) => {
                // The scans before the bad row still go to a stream. That error is the one to tell.
                let _ = writer.flush();
                Err(errors)
            }
        }
    }

    fn scan_all(&mut self, writer: &mut Writer) -> std::result::Result<End, Fault> {
        let total = match self.length {
            Length::Scans(scans) => Some(scans),
            Length::ToLastRow { .. } => None,
        };
        let mut progress = Progress::new(
            self.runtime.netlist(),
            total,
            self.printing == Printing::Last || !writer.get_ref().is_terminal(),
        );
        let watched: Vec<NodeId> = writer.probes().iter().map(|probe| probe.node).collect();
        loop {
            let batch_end = self.runtime.scan_number().saturating_add(progress.batch());
            while self.runtime.scan_number() < batch_end && !self.interrupt.is_raised() {
                if let Some(end) = self.stretch(batch_end, writer, &watched)? {
                    return Ok(end);
                }
            }
            if self.interrupt.is_raised() {
                return Ok(End::Interrupted);
            }
            if progress.reached(self.runtime.scan_number()) && self.printing != Printing::Last {
                writer.flush().map_err(Fault::Output)?;
            }
        }
    }

    /// Runs as far as it can, up to scan `limit`, before there is a row to feed or a scan to print.
    fn stretch(
        &mut self,
        limit: u64,
        writer: &mut Writer,
        watched: &[NodeId],
    ) -> std::result::Result<Option<End>, Fault> {
        let done = self.runtime.scan_number();
        if matches!(self.length, Length::Scans(scans) if done >= scans) {
            return Ok(Some(End::Length));
        }
        if self.printing != Printing::Last && self.table.as_ref().is_some_and(InputTable::may_wait) {
            writer.flush().map_err(Fault::Output)?;
        }
        let next_row = self.table.as_mut().map_or(Ok(None), InputTable::next_scan).map_err(Fault::Input)?;
        let last = match (self.length, next_row) {
            (Length::Scans(scans), _) | (_, Some(scans)) => scans,
            (Length::ToLastRow { or_else }, None) if done == 0 => {
                self.length = Length::Scans(or_else);
                or_else
            }
            _ => return Ok(Some(End::Length)),
        };
        while let Some((_, event)) = self.script.pop_if(|(scan, _)| *scan == done + 1) {
            event.apply(self.runtime);
        }
        let limit = self.script.last().map_or(limit, |&(scan, _)| limit.min(scan - 1));
        if self.runtime.scans_in_time(1) == 0 {
            return Err(Fault::Input(self.runtime.out_of_time().into()));
        }
        let scans = match (&mut self.table, next_row) {
            (Some(table), Some(row)) if row == done + 1 => {
                table.feed(self.runtime).map(|()| 1).map_err(Fault::Input)?
            }
            _ => {
                let free = last.min(limit).min(next_row.map_or(u64::MAX, |row| row - 1)) - done;
                match self.printing {
                    Printing::All => 1,
                    Printing::Changes => self.runtime.steady_scans(free, watched).max(1),
                    Printing::Last => self.runtime.scans_in_time(free),
                }
            }
        };
        let stopped = self.runtime.run(scans, self.until);
        let written = match self.printing {
            Printing::Last => Ok(()),
            Printing::Changes if !stopped || self.runtime.violations().is_empty() => writer.record_change(self.runtime),
            Printing::Changes | Printing::All => writer.record(self.runtime),
        };
        written.map_err(Fault::Output)?;
        Ok(stopped.then_some(End::Condition))
    }

    fn complete(&self, writer: &mut Writer) -> io::Result<()> {
        if self.printing == Printing::Last && self.runtime.scan_number() > 0 {
            writer.record(self.runtime)?;
        }
        writer.finish()
    }
}
