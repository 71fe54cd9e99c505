//! A trace as the input tables that play it: one for each run and diagram.

use super::question::{Change, Question};
use super::trace::{Row, Trace};
use super::variables::{FreeVariable, Pin};
use crate::trace::write_inputs;
use crate::value::{Bits, Value};

/// No longer table is written.
pub const MAX_CHANGES: usize = 1 << 22;

/// From a start to the next restart.
pub struct TableRun {
    pub seed: u64,
    pub scans: u64,
    /// For each diagram.
    changes: Vec<Vec<Change>>,
}

impl TableRun {
    pub fn changes(&self, side: usize) -> impl Iterator<Item = Change> {
        self.changes[side].iter().copied().filter(|change| change.0 <= self.scans)
    }

    /// The CSV for one of the diagrams.
    pub fn table(&self, question: &Question, side: usize) -> String {
        write_inputs(&question.sides[side].netlist, self.changes(side), self.scans)
    }

    /// Whether a diagram's table sets an input that the other diagram lacks.
    pub fn is_peculiar(&self, question: &Question, side: usize) -> bool {
        self.changes(side).any(|change| question.namesakes(side, change.1).count() == 1)
    }
}

struct TableWriter<'a> {
    question: &'a Question,
    variables: &'a [FreeVariable],
    /// For each pin of each variable, what it will hold unless the table says otherwise.
    standing: Vec<Vec<Bits>>,
    runs: Vec<TableRun>,
    changes: usize,
}

impl Question {
    /// The opening, and then the trace. `None` if the tables would be too long.
    pub(super) fn runs(&self, variables: &[FreeVariable], trace: &Trace) -> Option<Vec<TableRun>> {
        let changes = self.sides.iter().map(|side| side.opening.clone()).collect();
        let first = TableRun { seed: self.seed.unwrap_or(0), scans: self.opening_scans, changes };
        let standing = variables.iter().map(|variable| pins(variable).iter().map(|pin| pin.start).collect()).collect();
        let mut writer = TableWriter { question: self, variables, standing, runs: vec![first], changes: 0 };
        for stretch in &trace.stretches {
            for turn in 1..=stretch.times {
                let before = writer.changes;
                stretch.turn.iter().for_each(|row| writer.scan(row));
                if writer.changes > MAX_CHANGES {
                    return None;
                }
                // The turns that follow one which changes nothing are like it.
                if writer.changes == before && turn > 1 {
                    writer.runs.last_mut()?.scans += (stretch.times - turn) * stretch.turn.len() as u64;
                    break;
                }
            }
        }
        Some(writer.runs)
    }
}

fn pins(variable: &FreeVariable) -> &[Pin] {
    if let FreeVariable::Cell(pins) = variable { pins } else { &[] }
}

impl TableWriter<'_> {
    fn scan(&mut self, row: &Row) {
        let (sides, values) = (&self.question.sides, || self.variables.iter().zip(row));
        let restarts = values().any(|(variable, &value)| matches!(variable, FreeVariable::Restart) && value != 0);
        let is_new_run = restarts && self.runs[self.runs.len() - 1].scans > 0;
        if is_new_run {
            self.runs.push(TableRun { seed: self.runs[0].seed, scans: 0, changes: vec![Vec::new(); sides.len()] });
            // A run takes two files and a process, so it counts for more than a row.
            self.changes += 1 << 10;
        }
        let run = self.runs.last_mut().expect("there is a first run");
        run.scans += 1;
        for ((variable, &value), standing) in values().zip(&mut self.standing) {
            if matches!(variable, FreeVariable::Seed) && run.scans == 1 {
                run.seed = value;
            }
            let wanted = |pin: &Pin| pin.numbers.as_ref().map_or(value, |numbers| numbers[value as usize]);
            for (pin, standing) in pins(variable).iter().zip(&mut *standing) {
                let input = &sides[pin.side].netlist.inputs[pin.input];
                if input.pulse || (is_new_run && !input.retain) {
                    *standing = input.init.get(pin.cell);
                }
            }
            if pins(variable).iter().map(wanted).ne(standing.iter().copied()) {
                self.changes += 1;
                for (pin, standing) in pins(variable).iter().zip(standing) {
                    let netlist = &sides[pin.side].netlist;
                    let ty = netlist.nodes[netlist.signals[netlist.inputs[pin.input].signal].node].ty;
                    *standing = wanted(pin);
                    run.changes[pin.side].push((run.scans, pin.input, pin.cell, Value::new(ty, *standing)));
                }
            }
        }
    }
}
