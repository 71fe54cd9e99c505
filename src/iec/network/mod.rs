//! A Function Block Diagram or a Ladder as statements, in the order in which its editor runs them.

mod block;
mod coil;
mod links;
mod order;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Statement, Term, TermId};
use super::model::{Dialect, Edge, Element, ElementKind, Order, Pin, SourcePlace};
use super::report::Report;
use super::st;
use super::symbols::Symbols;
use crate::diagnostic::Code as ErrorCode;
use crate::value::Op;
use links::{Linked, WireLink, label};

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    Untouched,
    /// What feeds it is being worked out.
    Open,
    /// Its value is known, but some blocks that feed it were left to run later.
    Passed,
    Done,
}

struct Lowering<'a> {
    symbols: &'a Symbols<'a>,
    elements: &'a [Linked<'a>],
    code: &'a mut Code,
    report: &'a mut Report,
    statements: Vec<Statement>,
    progress: Vec<VisitState>,
    /// What each output gives.
    values: FxHashMap<WireLink, TermId>,
    /// The elements that a wire comes from.
    sources: FxHashSet<usize>,
    /// The wire that holds each output of a function.
    results: FxHashMap<WireLink, TermId>,
    /// The wire that holds each block's `EN`, and after the call its `ENO`.
    enables: FxHashMap<usize, TermId>,
    comments: FxHashMap<Option<usize>, Vec<String>>,
}

pub fn statements(
    symbols: &Symbols,
    drawing: &[Element],
    order: Order,
    code: &mut Code,
    report: &mut Report,
) -> Vec<Statement> {
    let running = |order| order::running(drawing, symbols.dialect, order);
    code.depends_on_order |= Order::ALL.iter().any(|&other| running(other) != running(order));
    let elements = &links::link_all(drawing, report);
    let (statements, values, results, enables, comments) = Default::default();
    let sources = elements.iter().flat_map(Linked::all_links).map(|link| link.element).collect();
    let progress = vec![VisitState::Untouched; elements.len()];
    let mut lowering =
        Lowering { symbols, elements, code, report, statements, progress, values, sources, results, enables, comments };
    for (subject, text) in order::comments(drawing) {
        lowering.comments.entry(subject).or_default().push(text);
    }

    running(order).into_iter().for_each(|place| lowering.run(place));
    lowering.leave_out_the_rest();
    lowering.statements
}

impl Lowering<'_> {
    fn run(&mut self, place: usize) {
        let element = &self.elements[place];
        match element.kind {
            ElementKind::Block if self.progress[place] == VisitState::Untouched => {
                // Beremiz runs a numbered block in its turn, even if that is before what feeds it.
                let pulls = element.number == 0 || self.symbols.dialect == Dialect::Codesys;
                self.reach(place, pulls);
                self.call(place);
            }
            ElementKind::Block => {}
            _ => {
                if self.progress[place] != VisitState::Done {
                    self.reach(place, true);
                }
                self.progress[place] = VisitState::Done;
                self.write(place);
            }
        }
    }

    /// Works out all that feeds an element, from the left, and with `pulls` runs the blocks among it.
    fn reach(&mut self, root: usize, pulls: bool) {
        let mut stack = vec![(root, false)];
        while let Some((place, is_fed)) = stack.pop() {
            let element = &self.elements[place];
            if is_fed {
                self.progress[place] = if pulls || place == root { VisitState::Done } else { VisitState::Passed };
                match element.kind {
                    ElementKind::Block if place != root => self.call(place),
                    ElementKind::Contact | ElementKind::Coil | ElementKind::Connector | ElementKind::Continuation => {
                        self.pass_power(place)
                    }
                    _ => {}
                }
                continue;
            }
            let is_wanted = match self.progress[place] {
                VisitState::Untouched => {
                    place == root
                        || (element.kind != ElementKind::Both && (pulls || element.kind != ElementKind::Block))
                }
                VisitState::Passed => pulls,
                VisitState::Open | VisitState::Done => false,
            };
            if is_wanted {
                self.progress[place] = VisitState::Open;
                self.comment_on(Some(place));
                stack.push((place, true));
                stack.extend(element.all_links().rev().map(|link| (link.element, false)));
            }
        }
    }

    fn comment_on(&mut self, subject: Option<usize>) {
        self.statements.extend(self.comments.remove(&subject).into_iter().flatten().map(Statement::Comment));
    }

    fn pass_power(&mut self, place: usize) {
        let (element, link) = (&self.elements[place], WireLink { element: place, output: 0 });
        if self.values.contains_key(&link) {
            return;
        }
        let power = self.fed(&element.inputs[0], &element.links[0], element);
        let mut value = power.unwrap_or_else(|| self.code.boolean(false, element.place));
        if power.is_none() && element.kind != ElementKind::Coil {
            self.warn(element, "is wired to nothing on its left, and gives FALSE");
        }
        if element.kind == ElementKind::Contact {
            let variable = self.expression(element);
            let variable = self.boolean(variable, label(element), element.place);
            let state = self.modified(variable, &element.outputs[0]);
            let power = self.boolean(value, format!("the wire into {}", label(element)), element.place);
            value = self.code.operator(Op::And, &[power, state], element.place);
            // Beremiz reads a contact again for each coil that it feeds; CODESYS reads it once.
            if self.symbols.dialect == Dialect::Codesys {
                value = self.hold("rung", value);
            }
        }
        self.values.insert(link, value);
    }

    /// A wire that keeps what the term is now.
    fn hold(&mut self, name: &str, value: TermId) -> TermId {
        let wire = self.code.wire(name, self.code.place(value));
        self.statements.push(Statement::assign(wire, value));
        wire
    }

    fn boolean(&mut self, term: TermId, of: String, place: SourcePlace) -> TermId {
        self.code.add(Term::Boolean(term, of), place)
    }

    fn expression(&mut self, element: &Element) -> TermId {
        match &element.text {
            Some(text) => st::expression(text, self.symbols.dialect, self.code, self.report),
            None => self.invalid(element, "names no variable"),
        }
    }

    fn invalid(&mut self, element: &Element, fault: &str) -> TermId {
        self.report.add(ErrorCode::BadProgram, element.place, format!("{} {fault}", label(element)));
        self.code.add(Term::Invalid, element.place)
    }

    fn warn(&mut self, element: &Element, fault: &str) {
        self.report.add(ErrorCode::LeftOut, element.place, format!("{} {fault}", label(element)));
    }

    /// Applies the negation and the edge that are drawn on a pin.
    fn modified(&mut self, mut term: TermId, pin: &Pin) -> TermId {
        if pin.negated {
            term = self.code.operator(Op::Not, &[term], pin.place);
        }
        let Some(edge) = pin.edge else { return term };
        let term = self.boolean(term, "a pin that senses an edge".into(), pin.place);
        self.code.add(Term::Edge(edge == Edge::Rising, term), pin.place)
    }

    /// What is written at a pin, or else comes along the wires into it.
    fn fed(&mut self, pin: &Pin, links: &[WireLink], into: &Element) -> Option<TermId> {
        if let Some(text) = &pin.expression {
            return Some(st::expression(text, self.symbols.dialect, self.code, self.report));
        }
        let terms: Vec<TermId> = links.iter().map(|&link| self.value(link)).collect();
        if links.iter().all(|&link| link == links[0]) {
            return terms.first().copied();
        }
        let of = format!("each of the wires that join at {}", label(into));
        let terms: Vec<TermId> = terms.into_iter().map(|term| self.boolean(term, of.clone(), into.place)).collect();
        Some(self.code.operator(Op::Or, &terms, into.place))
    }

    fn value(&mut self, link: WireLink) -> TermId {
        if let Some(&known) = self.values.get(&link) {
            return known;
        }
        let element = &self.elements[link.element];
        let value = match element.kind {
            ElementKind::Rail => self.code.boolean(true, element.place),
            ElementKind::Read | ElementKind::Both => {
                let variable = self.expression(element);
                self.modified(variable, &element.outputs[0])
            }
            ElementKind::Block => self.output(link),
            ElementKind::Write | ElementKind::Return => {
                self.invalid(element, "has no output, but a wire comes from it")
            }
            _ => self.invalid(element, "is on a loop of wires with no block or variable on it"),
        };
        self.values.insert(link, value);
        value
    }

    fn leave_out_the_rest(&mut self) {
        for (place, element) in self.elements.iter().enumerate() {
            let is_block = element.kind == ElementKind::Block;
            let (stored, written) = (|pin: &&Pin| pin.storage.is_some(), |pin: &&Pin| pin.expression.is_some());
            let mut pins = element.inputs.iter().chain(element.outputs.iter().filter(|pin| !written(pin)));
            if let Some(pin) = pins.find(stored).filter(|_| is_block) {
                self.report.needs(pin.place, "`storage` on a block's pin");
            }
            if let Some(pin) = element.outputs.iter().find(written).filter(|_| !is_block) {
                self.report.needs(pin.place, "an `expression` at the output of what is not a block");
            }
            if element.kind == ElementKind::Contact && self.progress[place] == VisitState::Untouched {
                self.warn(element, "feeds nothing, and is left out");
            }
            self.comment_on(Some(place));
        }
        self.comment_on(None);
    }
}
