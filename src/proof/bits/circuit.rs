//! Bit-blasting. Each word has only the bits that its range needs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::aig::{Aig, Lit};
use super::arithmetic::{constant, resize};
use crate::netlist::Table;
use crate::proof::words::{Interval, Ranges, System, Term, TermForm, from_key, key};
use crate::value::{Bits, Op, Repr};

const MAX_GATES: usize = 4_000_000;
/// A product or quotient is wide if the widths of its operands multiply to more than this.
const MAX_NARROW_AREA: usize = 256;
/// How many earlier uses of an operation a free one is tied to.
const MAX_CONGRUENT: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// Real arithmetic, and wide products and quotients, give any value in their ranges.
    Abstract,
    /// Only powers, roots and the transcendental functions do.
    Exact,
}

/// Where a latch lies among the bits of state.
#[derive(Clone, Debug)]
pub struct Number {
    pub bits: Range<usize>,
    pub is_signed: bool,
    pub repr: Repr,
}

/// One scan of a system. It does all that the system does in the states that can be reached, and
/// nothing else unless some of its terms are `free`.
pub struct Circuit {
    pub aig: Aig,
    /// The leaves that are state. They are the first nodes of the graph.
    pub state: Vec<Lit>,
    /// The other leaves, which may be anything in any scan. They make the inputs and the free terms.
    pub free_leaves: Vec<Lit>,
    pub init: Vec<bool>,
    pub next: Vec<Lit>,
    pub latches: Vec<Number>,
    /// The bits of each term, as many as its representation has. Those of an input are always in its domain.
    pub words: Table<Term, Vec<Lit>>,
    /// Whether each latch is within its range, as it is in every state that can be reached.
    pub in_range: Lit,
    pub assumed: Lit,
    /// The terms that give any value in their ranges.
    pub free: Vec<Term>,
}

impl Number {
    /// Its bits in some state, as a signed number of this width.
    pub fn word(&self, state: &[Lit], width: usize) -> Vec<Lit> {
        resize(&state[self.bits.clone()], width, self.is_signed)
    }
}

/// How many bits a value needs, and whether the top one is a sign.
fn layout(repr: Repr, range: Interval) -> (usize, bool) {
    if repr.is_float() { (repr.width() as usize, false) } else { (range.width(), range.low < 0) }
}

impl Circuit {
    /// `None` if it is too large.
    pub fn new(system: &System, ranges: &Ranges, arithmetic: Arithmetic) -> Option<Circuit> {
        let mut circuit = Circuit {
            aig: Aig::default(),
            state: Vec::new(),
            free_leaves: Vec::new(),
            init: Vec::new(),
            next: Vec::new(),
            latches: Vec::new(),
            words: Table::default(),
            in_range: Lit::TRUE,
            assumed: Lit::TRUE,
            free: Vec::new(),
        };
        for latch in &system.latches {
            let repr = system.terms.repr(latch.term);
            let ((width, is_signed), first) = (layout(repr, ranges[latch.term]), circuit.state.len());
            circuit.latches.push(Number { bits: first..first + width, is_signed, repr });
            circuit.state.extend(circuit.aig.leaves(width));
            circuit.init.extend((0..width).map(|bit| latch.init >> bit & 1 == 1));
        }
        let mut uses = FxHashMap::default();
        for term in system.terms.ids() {
            let repr = system.terms.repr(term);
            let is_exact = arithmetic == Arithmetic::Exact || !is_hard(system, ranges, term);
            let gates = is_exact.then(|| circuit.gates(system, ranges, term)).flatten();
            let word = gates.unwrap_or_else(|| circuit.free_result(system, ranges, term, &mut uses));
            let (width, is_signed) = layout(repr, ranges[term]);
            circuit.words.push(resize(&word[..width], repr.width() as usize, is_signed));
            if circuit.aig.count() > MAX_GATES {
                return None;
            }
        }
        for (latch, number) in system.latches.iter().zip(&circuit.latches) {
            circuit.next.extend(&circuit.words[latch.next][..number.bits.len()]);
            let in_range = circuit.aig.lies_in(number.repr, &circuit.words[latch.term], ranges[latch.term]);
            circuit.in_range = circuit.aig.and(circuit.in_range, in_range);
        }
        circuit.assumed = circuit.lit(system.assumed);
        Some(circuit)
    }

    /// The one bit of a BOOL.
    pub fn lit(&self, term: Term) -> Lit {
        self.words[term][0]
    }

    pub fn initial_state(&self) -> Vec<Lit> {
        self.init.iter().map(|&bit| Lit::TRUE.is(bit)).collect()
    }

    fn gates(&mut self, system: &System, ranges: &Ranges, term: Term) -> Option<Vec<Lit>> {
        let (aig, words, terms) = (&mut self.aig, &self.words, &system.terms);
        let (repr, (needed, _)) = (terms.repr(term), layout(terms.repr(term), ranges[term]));
        Some(match terms.form(term) {
            TermForm::Constant(bits) => constant(bits.into(), needed),
            TermForm::Latch(place) => self.latches[place].word(&self.state, needed),
            TermForm::Input(place) => {
                let (leaves, domain) = (aig.leaves(needed), &system.domains[place]);
                self.free_leaves.extend(&leaves);
                any_of(aig, &leaves, repr, &domain.parts, domain.rest)
            }
            TermForm::Unary(op, a) => aig.unary(op, terms.repr(a), &words[a])?,
            TermForm::Binary(op, a, b) => aig.binary(op, terms.repr(a), &words[a], &words[b], needed)?,
            TermForm::Same(a, b) => vec![aig.same(terms.repr(a), &words[a], &words[b])],
            TermForm::Select(condition, a, b) => aig.choose(words[condition][0], &words[a][..needed], &words[b]),
        })
    }

    /// Any value in the term's range, but that which the other diagram's use of its operation has for equal operands.
    fn free_result(&mut self, system: &System, ranges: &Ranges, term: Term, uses: &mut Uses) -> Vec<Lit> {
        let (aig, words, terms) = (&mut self.aig, &self.words, &system.terms);
        let (repr, range, form) = (terms.repr(term), ranges[term], terms.form(term));
        let example = if range.has_numbers() { from_key(repr, 0.clamp(range.low, range.high)) } else { repr.mask() };
        let leaves = aig.leaves(layout(repr, range).0);
        self.free_leaves.extend(&leaves);
        let mut word = any_of(aig, &leaves, repr, &[range], example);
        self.free.push(term);
        let (TermForm::Unary(op, first) | TermForm::Binary(op, first, _)) = form else { return word };
        if let TermForm::Binary(Op::Mod, a, b) = form
            && ranges[a].low >= 0
            && ranges[b].low >= 0
        {
            let is_below = aig.less(&word, &words[b], false);
            word = aig.mask(is_below, &word);
        }
        let constants = form.operands().map(|operand| terms.value(operand)).collect();
        let earlier = uses.entry((op, terms.repr(first), constants)).or_default();
        let side = |term| terms.origin(term).map(|(side, _)| side);
        for &other in earlier.iter().rev().filter(|&&other| side(other) != side(term)).take(MAX_CONGRUENT) {
            let pairs = form.operands().zip(terms.form(other).operands());
            let agreements: Vec<Lit> = pairs.map(|(a, b)| aig.same(terms.repr(a), &words[a], &words[b])).collect();
            let is_alike = aig.all(agreements);
            word = aig.choose(is_alike, &words[other], &word);
        }
        earlier.push(term);
        word
    }

    /// The value of a word, given those of its bits.
    pub fn read(word: &[Lit], value: impl Fn(Lit) -> bool) -> Bits {
        word.iter().rev().fold(0, |bits, &bit| bits << 1 | Bits::from(value(bit)))
    }
}

/// The free terms so far, by operation, representation and constant operands.
type Uses = FxHashMap<(Op, Repr, Vec<Option<Bits>>), Vec<Term>>;

/// Whether [`Arithmetic::Abstract`] leaves the term free.
pub fn is_hard(system: &System, ranges: &Ranges, term: Term) -> bool {
    let terms = &system.terms;
    match terms.form(term) {
        TermForm::Unary(Op::Neg | Op::Abs, _) | TermForm::Unary(Op::Convert(Repr::F64), _) => false,
        TermForm::Unary(_, a) => terms.repr(a).is_float(),
        TermForm::Binary(..) if terms.repr(term).is_float() => true,
        TermForm::Binary(op @ (Op::Mul | Op::Div | Op::Mod), a, b) => {
            let rows = match terms.value(b).map(|bits| key(terms.repr(b), bits)) {
                Some(factor) if op == Op::Mul => factor.unsigned_abs().count_ones() as usize / 2,
                _ => ranges[b].width(),
            };
            ranges[a].width() * rows > MAX_NARROW_AREA || (ranges[a].width() > 32 && op != Op::Mul)
        }
        _ => false,
    }
}

/// A word that can be any value in the intervals and no other. `example` is one of them.
fn any_of(aig: &mut Aig, leaves: &[Lit], repr: Repr, parts: &[Interval], example: Bits) -> Vec<Lit> {
    let word = resize(leaves, repr.width() as usize, parts.iter().any(|part| part.low < 0));
    let hits: Vec<Lit> = parts.iter().map(|&part| aig.lies_in(repr, &word, part)).collect();
    let is_allowed = aig.any(hits);
    aig.choose(is_allowed, &word, &constant(example.into(), word.len()))
}
