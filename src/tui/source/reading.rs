//! What the statements on a line did in the scan that is shown.

use std::ops::Range;

use crate::iec::source_map::{Access, Executed, Record, TermId};
use crate::runtime::Runtime;
use crate::runtime::listing::{Frame, Instance, Listing, Row, RowKind, Scan, Terms};
use crate::tui::selection::Selection;
use crate::value::Value;

pub struct LineReader<'a> {
    instance: &'a Instance,
    frame: Frame,
    runtime: &'a Runtime,
    terms: Terms<'a, Scan<'a>>,
    is_enabled: bool,
}

#[derive(Default)]
pub struct LineReading {
    /// `None` if that cannot be worked out.
    pub ran: Option<bool>,
    /// The bytes of the statements that did not run.
    pub skipped: Vec<Range<usize>>,
    /// Writes first. Those of a statement that did not run are there to be selected, and have no value.
    pub values: Vec<Shown>,
}

pub struct Shown {
    pub name: String,
    pub value: Option<Value>,
    pub is_write: bool,
    pub selection: Option<Selection>,
}

impl<'a> LineReader<'a> {
    pub fn new(listing: &'a Listing, frame: Frame, runtime: &'a Runtime) -> LineReader<'a> {
        let instance = &listing.instances[&frame.scope];
        let is_enabled = runtime.scan_number() == 0 || listing.is_called(runtime, frame.scope);
        LineReader { instance, frame, runtime, terms: instance.values(runtime), is_enabled }
    }

    pub fn record(&self) -> &'a Record {
        &self.instance.unit().record
    }

    fn holds(&mut self, condition: TermId) -> Option<bool> {
        if self.is_enabled { self.terms.get(condition).map(Value::is_true) } else { Some(false) }
    }

    /// Each pass lies within the one before, so those that ran come first.
    pub fn passes_run(&mut self, passes: &[usize]) -> usize {
        let all = &self.record().passes;
        passes.iter().take_while(|&&pass| self.holds(all[pass].ran) == Some(true)).count()
    }

    pub fn read(&mut self, row: &Row) -> LineReading {
        match row.kind {
            RowKind::Line(_, line) => self.line(row, line.start..line.end),
            RowKind::Step(slots) => {
                let variables = &self.instance.unit().variables;
                let shown = |(slot, name): (Option<usize>, &str)| {
                    let (value, selection) = (self.terms.get(variables[slot?].value), self.selection(slot?, 0));
                    Some(Shown { name: name.into(), value, is_write: false, selection })
                };
                let values: Vec<Shown> = slots.into_iter().zip(["X", "T"]).filter_map(shown).collect();
                let active = values.first().filter(|_| slots[0].is_some()).and_then(|active| active.value);
                LineReading { ran: active.map(Value::is_true), values, ..LineReading::default() }
            }
            RowKind::Call(ran) => {
                LineReading { ran: ran.map_or(Some(true), |ran| self.holds(ran)), ..LineReading::default() }
            }
            RowKind::Remark => LineReading { ran: Some(false), ..LineReading::default() },
        }
    }

    fn line(&mut self, row: &Row, in_file: Range<usize>) -> LineReading {
        let (record, mut reading) = (self.record(), LineReading { ran: Some(false), ..LineReading::default() });
        // A FOR also sets and steps its counter here, but it is the value in this pass that matters.
        let head = row.passes.as_ref().map(|&(pass, _)| record.passes[pass].place);
        let counts =
            |it: &Executed| !it.is_head && head.is_some_and(|head| (head.start..head.end).contains(&it.place.start));
        for (id, bytes) in row.statements.iter().filter(|(id, _)| !counts(&record.statements[*id])) {
            let ran = self.holds(record.statements[*id].ran);
            match ran {
                Some(false) => reading.skipped.push(bytes.clone()),
                _ if reading.ran != Some(true) => reading.ran = ran,
                _ => {}
            }
            for access in record.accesses_of(*id).filter(|access| in_file.contains(&access.place.start)) {
                let shown = self.shown(access, ran == Some(true));
                let is_same = |old: &Shown| {
                    old.name.eq_ignore_ascii_case(&shown.name)
                        && (old.is_write, old.value) == (shown.is_write, shown.value)
                };
                if !shown.name.is_empty() && !reading.values.iter().any(is_same) {
                    reading.values.push(shown);
                }
            }
        }
        if reading.values.iter().any(|shown| shown.value.is_some()) {
            reading.values.retain(|shown| shown.value.is_some());
        }
        reading.values.sort_by_key(|shown| !shown.is_write);
        reading
    }

    fn shown(&mut self, access: &Access, has_run: bool) -> Shown {
        let cell = access.cell.map_or(Some(0), |cell| usize::try_from(self.terms.get(cell)?.as_integer()).ok());
        Shown {
            name: self.instance.text(self.frame.call, access.place).unwrap_or_default(),
            value: has_run.then(|| self.terms.get(access.value)).flatten(),
            is_write: access.is_write,
            selection: cell.and_then(|cell| self.selection(access.slot, cell)),
        }
    }

    fn selection(&self, slot: usize, cell: usize) -> Option<Selection> {
        let netlist = self.runtime.netlist();
        let signal = self.instance.signal(netlist, slot)?;
        (cell < netlist.cells(netlist.signals[signal].node)).then_some(Selection { signal, cell })
    }
}
