//! One call of a body as rows: its lines with the statements on them, a chart's steps, and what else it calls.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Frame, Instance, Listing};
use crate::iec::model::{Passage, SourcePlace};
use crate::iec::source_map::{Record, TermId};
use crate::netlist::Netlist;
use crate::value::fold_case;

/// The pass to show of each loop, by its head. The first is shown of any other.
pub type Passes = FxHashMap<SourcePlace, usize>;

#[derive(Default)]
pub struct Page {
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    pub kind: RowKind,
    pub text: String,
    /// Those of the chosen passes that lie on it, each with its bytes of the text.
    pub statements: Vec<(usize, Range<usize>)>,
    pub callees: Vec<Frame>,
    /// On a loop's head: the chosen pass, and all the passes beside it.
    pub passes: Option<(usize, Vec<usize>)>,
}

#[derive(Default)]
pub enum RowKind {
    /// With its number in its file.
    Line(usize, SourcePlace),
    /// With the slots of its `X` and its `T`.
    Step([Option<usize>; 2]),
    /// A call that has no line: one in a drawing, an action, or a task's program. With its path condition.
    Call(Option<TermId>),
    #[default]
    Remark,
}

impl Page {
    pub fn new(listing: &Listing, netlist: &Netlist, frame: Frame, wanted: &Passes) -> Page {
        let instance = &listing.instances[&frame.scope];
        let (record, mut page) = (&instance.unit().record, Page::default());
        let loops = choose_passes(record, frame.call, wanted);
        let is_chosen = |pass: Option<usize>| pass.is_none_or(|pass| loops.contains_key(&pass));
        let is_shown = |statement: usize| {
            record.statements[statement].call == frame.call && is_chosen(record.statements[statement].pass)
        };
        let statements: Vec<usize> = (0..record.statements.len()).filter(|&statement| is_shown(statement)).collect();
        if let Some(body) = instance.body(frame.call) {
            page.add_steps(instance, frame.call, &body.steps);
            for (label, condition) in &body.transitions {
                page.add_lines(instance, condition, &format!("{label}: "), &statements);
            }
            body.passages.iter().for_each(|passage| page.add_lines(instance, passage, "", &statements));
        }
        for (&pass, siblings) in &loops {
            if let Some(row) = page.row_at(record.passes[pass].place) {
                page.rows[row].passes = Some((pass, siblings.clone()));
            }
        }
        for (callee, statement) in
            listing.callees(netlist, frame).into_iter().filter(|&(_, statement)| is_shown(statement))
        {
            match page.row_at(record.statements[statement].place) {
                Some(row) => page.rows[row].callees.push(callee),
                None => {
                    let ran =
                        if callee.call == 0 { record.statements[statement].ran } else { record.calls[callee.call].ran };
                    page.rows.push(Page::call(listing, netlist, callee, Some(ran)));
                }
            }
        }
        page
    }

    /// Where there are several projects, or one in a diagram.
    pub fn of_roots(listing: &Listing, netlist: &Netlist) -> Page {
        Page { rows: listing.roots(netlist).into_iter().map(|root| Page::call(listing, netlist, root, None)).collect() }
    }

    fn call(listing: &Listing, netlist: &Netlist, callee: Frame, ran: Option<TermId>) -> Row {
        let (name, pou) = (listing.name(netlist, callee), listing.body(callee).map_or("", |body| &body.name));
        let text = if name == pou || pou.is_empty() { name } else { format!("{name} : {pou}") };
        Row { kind: RowKind::Call(ran), text, callees: vec![callee], ..Row::default() }
    }

    /// The line on which a place starts.
    pub fn row_at(&self, place: SourcePlace) -> Option<usize> {
        let holds = |line: SourcePlace| line.file == place.file && (line.start..line.end).contains(&place.start);
        self.rows.iter().position(|row| matches!(row.kind, RowKind::Line(_, line) if holds(line)))
    }

    fn add_steps(&mut self, instance: &Instance, call: usize, steps: &[String]) {
        if steps.is_empty() {
            return;
        }
        let (unit, owner) = (instance.unit(), &instance.unit().record.calls[call].instance);
        let slots: FxHashMap<String, usize> =
            unit.variables.iter().enumerate().map(|(slot, it)| (fold_case(&it.path), slot)).collect();
        for step in steps {
            let slot =
                |member| slots.get(fold_case(&format!("{owner}.{step}.{member}")).trim_start_matches('.')).copied();
            self.rows.push(Row { kind: RowKind::Step(["X", "T"].map(slot)), text: step.clone(), ..Row::default() });
        }
        self.rows.push(Row::default());
    }

    fn add_lines(&mut self, instance: &Instance, passage: &Passage, lead: &str, statements: &[usize]) {
        let (first, mut start, mut lines) = (self.rows.len(), 0, Vec::<Range<usize>>::new());
        let mut counted = instance.map.sources.span(passage.whole());
        let mut number = counted.line_column().0;
        for line in passage.text.split_inclusive('\n') {
            let (bytes, text) = (start..start + line.len(), line.trim_end());
            start = bytes.end;
            if text.is_empty() && (lines.is_empty() || passage.text[start..].trim_start().is_empty()) {
                continue;
            }
            let place = passage.place(bytes.start, bytes.end);
            let span = instance.map.sources.span(place);
            number += span
                .source
                .text
                .get(counted.range().start..span.range().start)
                .map_or(0, |between| between.matches('\n').count());
            counted = span;
            let text = format!("{}{text}", if lines.is_empty() { lead } else { "" });
            self.rows.push(Row { kind: RowKind::Line(number, place), text, ..Row::default() });
            lines.push(bytes);
        }
        for &statement in statements {
            let record = &instance.unit().record;
            // A transition's condition lies within the statement that it has become.
            let reads_here = || record.accesses_of(statement).any(|access| passage.bytes_at(access.place).is_some());
            let whole = || (!lead.is_empty() && reads_here()).then_some(0..passage.text.len());
            let Some(bytes) = passage.bytes_at(record.statements[statement].place).or_else(whole) else { continue };
            let from = lines.partition_point(|line| line.end <= bytes.start);
            for (row, line) in lines.iter().enumerate().skip(from).take_while(|(_, line)| line.start < bytes.end) {
                let (shift, row) = (if row == 0 { lead.len() } else { 0 }, &mut self.rows[first + row]);
                let within = |at: usize| (at.saturating_sub(line.start) + shift).min(row.text.len());
                row.statements.push((statement, within(bytes.start)..within(bytes.end)));
            }
        }
    }
}

/// The chosen pass of each loop of a call that lies in chosen passes, with all that loop's passes there.
fn choose_passes(record: &Record, call: usize, wanted: &Passes) -> FxHashMap<usize, Vec<usize>> {
    let mut loops: FxHashMap<(Option<usize>, SourcePlace), Vec<usize>> = FxHashMap::default();
    for (id, pass) in record.passes.iter().enumerate().filter(|(_, pass)| pass.call == call) {
        loops.entry((pass.outer, pass.place)).or_default().push(id);
    }
    // An outer loop's passes begin before those inside it.
    let mut loops: Vec<_> = loops.into_iter().collect();
    loops.sort_by_key(|(_, passes)| passes[0]);
    let mut chosen = FxHashMap::default();
    for ((outer, head), passes) in loops {
        if outer.is_none_or(|outer| chosen.contains_key(&outer)) {
            chosen.insert(passes[wanted.get(&head).map_or(0, |&number| number.min(passes.len() - 1))], passes);
        }
    }
    chosen
}
