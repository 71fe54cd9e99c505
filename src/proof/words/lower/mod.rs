//! Netlists to one system, cell by cell and only on demand. It mirrors `netlist/evaluate.rs`.

mod store;

use rustc_hash::FxHashMap;

use super::domain::Domain;
use super::drift::{Drift, drifts};
use super::stamp::Stamped;
use super::system::{Latch, LatchRole, System};
use super::term::{Origin, Term, TermForm, Terms};
use crate::engine::DelayState;
use crate::netlist::{Evaluator, InputId, Netlist, NodeId, NodeKind, Outside, Read, Table};
use crate::value::{Bits, Op, Reduction, Repr};
use store::Store;

/// The limit on cells gone through, and on terms made.
pub const MAX_TERMS: usize = 2_000_000;

#[derive(Debug)]
pub struct TooLarge;

/// A diagram, and what its delays hold in the first scan of the search.
pub struct Start<'a> {
    pub netlist: &'a Netlist,
    pub delays: &'a [DelayState],
    /// The same after a run that began one nanosecond later, which shows the stamps among them.
    pub delays_if_later: &'a [DelayState],
}

/// What stands for a cell of an input.
pub enum InputSource {
    Held(Bits),
    /// By its place among the domains.
    Free(usize, Repr),
    /// As `Free`, but an enum whose values this diagram numbers otherwise: its number for each.
    Renumbered(usize, Repr, Vec<Bits>),
}

pub struct Lowering<'a> {
    pub terms: Terms,
    pub(super) latches: Vec<Latch>,
    pub(super) sides: Vec<(Start<'a>, Table<NodeId, Drift>)>,
    /// Asked once for each cell that is read, by its diagram's number.
    source: Box<dyn FnMut(usize, InputId, usize) -> InputSource + 'a>,
    pub(super) now: Term,
    pub(super) cycle: Term,
    /// The BOOL that says that the diagram restarts before this scan.
    pub(super) restart: Term,
    seed: Term,
    done: FxHashMap<(usize, NodeId, usize), Stamped>,
    /// The call stack, kept on the heap.
    pending: Vec<(NodeId, usize, Origin)>,
    /// The delays whose latches have no next value yet.
    stores: Vec<Store>,
}

impl<'a> Lowering<'a> {
    /// The diagrams have one cycle. `SEED` is 0 and nothing restarts, unless that is changed before any cell is lowered.
    pub fn new(sides: Vec<Start<'a>>, now: i64, source: impl FnMut(usize, InputId, usize) -> InputSource + 'a) -> Self {
        let mut terms = Terms::default();
        let (cycle, seed) = (terms.integer(Repr::I64, sides[0].netlist.cycle.into()), terms.constant(Repr::U64, 0));
        let term = terms.intern(TermForm::Latch(0), Repr::I64);
        let clock = Latch { term, init: now as Bits, next: terms.binary(Op::Add, term, cycle), role: LatchRole::Now };
        let with_drifts = |start: Start<'a>| {
            let drifts = drifts(start.netlist);
            (start, drifts)
        };
        Lowering {
            terms,
            latches: vec![clock],
            sides: sides.into_iter().map(with_drifts).collect(),
            source: Box::new(source),
            now: term,
            cycle,
            restart: Term::FALSE,
            seed,
            done: FxHashMap::default(),
            pending: Vec::new(),
            stores: Vec::new(),
        }
    }

    /// The input at that place says, in each scan, whether the diagram has just restarted.
    pub fn restart_by(&mut self, input: usize) {
        self.restart = self.terms.intern(TermForm::Input(input), Repr::Bool);
    }

    pub fn fix_seed(&mut self, seed: u64) {
        self.seed = self.terms.constant(Repr::U64, seed);
    }

    /// `SEED` is what the input at that place is in the first scan of a run.
    pub fn seed_by(&mut self, input: usize) {
        let (started, kept) = (self.latch(Repr::Bool, 0, LatchRole::Mode), self.latch(Repr::U64, 0, LatchRole::Number));
        let goes_on = self.terms.and_not(self.latches[started].term, self.restart);
        let fresh = self.terms.intern(TermForm::Input(input), Repr::U64);
        self.seed = self.terms.select(goes_on, self.latches[kept].term, fresh);
        (self.latches[started].next, self.latches[kept].next) = (Term::TRUE, self.seed);
    }

    /// The place of a new latch, which keeps its value until it is given another `next`.
    pub(super) fn latch(&mut self, repr: Repr, init: Bits, role: LatchRole) -> usize {
        let term = self.terms.intern(TermForm::Latch(self.latches.len()), repr);
        self.latches.push(Latch { term, init, next: term, role });
        self.latches.len() - 1
    }

    /// The value of a cell of a node of one of the diagrams.
    pub fn cell(&mut self, side: usize, node: NodeId, cell: usize) -> Result<Term, TooLarge> {
        Ok(self.stamped(side, node, cell, None)?.whole(&mut self.terms, self.now))
    }

    /// The system, with every delay in it that the cells lowered so far depend on. Its domains are left to fill in.
    pub fn finish(mut self, assumed: Term, outputs: Vec<Term>) -> Result<System, TooLarge> {
        while let Some(store) = self.stores.pop() {
            self.connect(store)?;
        }
        Ok(System { terms: self.terms, domains: Vec::<Domain>::new().into(), latches: self.latches, assumed, outputs })
    }

    pub(super) fn stamped(&mut self, side: usize, node: NodeId, cell: usize, of: Origin) -> Result<Stamped, TooLarge> {
        self.pending.push((node, cell, of));
        while let Some(&(node, cell, origin)) = self.pending.last() {
            if self.done.len().max(self.pending.len()).max(self.terms.count()) > MAX_TERMS {
                return Err(TooLarge);
            }
            if self.done.contains_key(&(side, node, cell)) {
                self.pending.pop();
                continue;
            }
            let signal = self.sides[side].0.netlist.signal_at(node);
            self.terms.making = signal.map(|signal| (side as u8, signal)).or(origin);
            if let Some(value) = self.build(side, node, cell) {
                self.done.insert((side, node, cell), value);
            }
        }
        Ok(self.done[&(side, node, cell)])
    }

    /// A cell that has been lowered. Any other is put on the stack.
    fn fetch(&mut self, side: usize, node: NodeId, cell: usize) -> Option<Stamped> {
        let found = self.done.get(&(side, node, cell)).copied();
        if found.is_none() {
            self.pending.push((node, cell, self.terms.making));
        }
        found
    }

    fn fetch_all(&mut self, side: usize, node: NodeId, cells: impl Iterator<Item = usize>) -> Option<Vec<Stamped>> {
        let found: Vec<Option<Stamped>> = cells.take(MAX_TERMS + 1).map(|cell| self.fetch(side, node, cell)).collect();
        found.into_iter().collect()
    }

    /// `None` while it waits for an operand.
    fn build(&mut self, side: usize, node: NodeId, cell: usize) -> Option<Stamped> {
        let (netlist, now) = (self.sides[side].0.netlist, self.now);
        let repr = netlist.nodes[node].ty.repr();
        let pin = |this: &mut Self, operand| this.fetch(side, operand, netlist.operand_cell(node, cell, operand));
        Some(match netlist.nodes[node].kind {
            NodeKind::Constant(_) | NodeKind::Table(_) | NodeKind::Position(_) => {
                self.terms.constant(repr, Evaluator::default().value(netlist, &(), node, cell)).into()
            }
            NodeKind::Input(input) => self.input(side, input, cell, repr).into(),
            NodeKind::Now => Stamped { is_stamp: Term::TRUE, offset: self.terms.constant(repr, 0) },
            NodeKind::Seed => self.seed.into(),
            NodeKind::Wire(source, _) => pin(self, source)?,
            NodeKind::Unary(op, a) => {
                let a = pin(self, a)?.whole(&mut self.terms, now);
                self.terms.unary(op, a).into()
            }
            NodeKind::Binary(op, a, b) => {
                let (a, b) = (pin(self, a)?, pin(self, b)?);
                Stamped::binary(&mut self.terms, op, a, b, now)
            }
            NodeKind::Select { condition, if_false, if_true } => match pin(self, condition)?.offset {
                Term::TRUE => pin(self, if_true)?,
                Term::FALSE => pin(self, if_false)?,
                condition => {
                    let (a, b) = (pin(self, if_true)?, pin(self, if_false)?);
                    Stamped::select(&mut self.terms, condition, a, b)
                }
            },
            NodeKind::Read(ref read) => {
                let indices = read.indices.iter().map(|&index| Some(pin(self, index)?.offset));
                let indices = indices.collect::<Option<Vec<Term>>>()?;
                self.read(side, node, cell, read, &indices)?
            }
            NodeKind::Reduce(reduction, source) => {
                let len = netlist.cells(source) / netlist.cells(node);
                let cells = self.fetch_all(side, source, cell * len..(cell + 1) * len)?;
                self.reduce(reduction, cells)
            }
            NodeKind::Delay(delay) => {
                let init = match netlist.delays[delay].init {
                    Some(init) => pin(self, init)?,
                    None => self.terms.constant(repr, 0).into(),
                };
                self.delay(side, delay, cell, init)
            }
        })
    }

    fn input(&mut self, side: usize, input: InputId, cell: usize, repr: Repr) -> Term {
        match (self.source)(side, input, cell) {
            InputSource::Held(bits) => self.terms.constant(repr, bits),
            InputSource::Free(place, repr) => self.terms.intern(TermForm::Input(place), repr),
            InputSource::Renumbered(place, from, numbers) => {
                let input = self.terms.intern(TermForm::Input(place), from);
                self.terms.look_up(input, &numbers, repr)
            }
        }
    }

    fn read(&mut self, side: usize, node: NodeId, cell: usize, read: &Read, indices: &[Term]) -> Option<Stamped> {
        let netlist = self.sides[side].0.netlist;
        let outside = match read.outside {
            Outside::Value(bits) => Some(self.terms.constant(netlist.nodes[node].ty.repr(), bits).into()),
            Outside::Wrap => None,
        };
        if let Some(fixed) = indices.iter().map(|&index| self.terms.value(index)).collect::<Option<Vec<Bits>>>() {
            return netlist.read_cell(node, cell, read, &fixed).map_or(outside, |at| self.fetch(side, read.source, at));
        }
        let shape = netlist.spaces.shape(read.axis);
        let lengths =
            if indices.len() == 1 { vec![shape.cells()] } else { vec![shape.rows as usize, shape.cols as usize] };
        let mut places = vec![(Term::TRUE, 0)];
        for (&index, len) in indices.iter().zip(lengths) {
            let index = if outside.is_none() { self.terms.wrap(index, len) } else { index };
            let hits: Vec<Term> = (0..len).map(|at| self.terms.equals(index, at as Bits)).collect();
            let pairs = places.iter().flat_map(|&outer| hits.iter().enumerate().map(move |inner| (outer, inner)));
            let joined = pairs.map(|((outer, place), (at, &hit))| (self.terms.and(outer, hit), place * len + at));
            places = joined.filter(|&(hit, _)| hit != Term::FALSE).take(MAX_TERMS + 1).collect();
        }
        let (from, to) = (netlist.nodes[node].space, netlist.nodes[read.source].space);
        let cells = places.iter().map(|&(_, place)| netlist.spaces.project_at(from, cell, to, read.axis, place));
        let values = self.fetch_all(side, read.source, cells)?;
        let choices = places.iter().zip(&values);
        let otherwise = outside.unwrap_or_else(|| values[0]);
        Some(choices.fold(otherwise, |rest, (&(hit, _), &value)| Stamped::select(&mut self.terms, hit, value, rest)))
    }

    fn reduce(&mut self, reduction: Reduction, cells: Vec<Stamped>) -> Stamped {
        let terms = &mut self.terms;
        let mut cells: Vec<Term> = cells.into_iter().map(|cell| cell.whole(terms, self.now)).collect();
        let op = match reduction {
            Reduction::All => Op::And,
            Reduction::Any => Op::Or,
            Reduction::Sum => Op::Add,
            Reduction::Least => Op::Min,
            Reduction::Greatest => Op::Max,
            Reduction::Count => {
                cells.iter_mut().for_each(|cell| *cell = terms.unary(Op::Convert(Repr::I32), *cell));
                Op::Add
            }
            Reduction::First => {
                let none = terms.integer(Repr::I32, -1);
                let first = cells.iter().enumerate().rfold(none, |later, (index, &cell)| {
                    let index = terms.constant(Repr::I32, index as Bits);
                    terms.select(cell, index, later)
                });
                return first.into();
            }
        };
        cells[1..].iter().fold(cells[0], |so_far, &cell| terms.binary(op, so_far, cell)).into()
    }
}
