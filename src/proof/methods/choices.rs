//! The inputs of one scan, as a list of rows that between them do all that any inputs can.

use rustc_hash::FxHashSet;

use crate::netlist::Table;
use crate::proof::model::Model;
use crate::proof::words::{Interval, Term, TermForm, from_key, key};
use crate::value::{Bits, Op, Repr};

/// For each input that the model reads, its value in each row. `None` if there would be more than `limit`.
pub fn choices(model: &Model, limit: usize) -> Option<Vec<Vec<Bits>>> {
    let terms = &model.system.terms;
    let mut readers: Table<Term, Vec<Term>> = terms.ids().map(|_| Vec::new()).collect();
    for term in terms.ids().take(model.scan_terms) {
        terms.form(term).operands().for_each(|operand| readers[operand].push(term));
    }
    // To be stored, or judged, is to be read in no way that is a comparison.
    let roots = model.system.latches.iter().map(|latch| latch.next).chain([model.trouble, model.system.assumed]);
    roots.for_each(|root| readers[root].push(Term::TRUE));

    let (mut lists, mut rows) = (Vec::new(), 1);
    for &(place, term) in &model.inputs {
        let values =
            representatives(model, &readers, place, term).or_else(|| model.system.domains[place].values(limit))?;
        rows = values.len().checked_mul(rows).filter(|&rows| rows <= limit)?;
        lists.push(values);
    }
    let mut period = 1;
    let column = |values: Vec<Bits>| {
        let column = (0..rows).map(|row| values[row / period % values.len()]).collect();
        period *= values.len();
        column
    };
    Some(lists.into_iter().map(column).collect())
}

/// If an input is only compared with constants, one value for each way in which those comparisons can go.
fn representatives(model: &Model, readers: &Table<Term, Vec<Term>>, place: usize, input: Term) -> Option<Vec<Bits>> {
    let (terms, domain) = (&model.system.terms, &model.system.domains[place]);
    // Each is an operation, the representation that it is in, and its operands: a constant, and `None` for the input.
    let mut tests: Vec<(Op, Repr, [Option<Bits>; 2])> = Vec::new();
    let mut carriers = vec![input];
    while let Some(carrier) = carriers.pop() {
        for &reader in &readers[carrier] {
            match terms.form(reader) {
                TermForm::Unary(Op::Convert(to), _) if carrier == input && keeps_values(domain.repr, to) => {
                    carriers.push(reader)
                }
                TermForm::Binary(op @ (Op::Lt | Op::Le | Op::Eq), a, b)
                    if terms.value(a).or(terms.value(b)).is_some() =>
                {
                    tests.push((op, terms.repr(a), [terms.value(a), terms.value(b)]));
                }
                _ => return None,
            }
        }
    }
    let nearest = |&(_, repr, [a, b]): &(Op, Repr, [Option<Bits>; 2])| {
        let constant = a.or(b).unwrap_or(0);
        if repr.is_float() {
            key(domain.repr, Op::Convert(domain.repr).apply(repr, constant, 0))
        } else {
            key(repr, constant)
        }
    };
    let outcomes = |value: Bits| -> Vec<Bits> {
        let outcome = |&(op, repr, operands): &(Op, Repr, [Option<Bits>; 2])| {
            let [a, b] = operands.map(|operand| operand.unwrap_or(Op::Convert(repr).apply(domain.repr, value, 0)));
            op.apply(repr, a, b)
        };
        tests.iter().map(outcome).collect()
    };
    let (mut values, mut seen) = (domain.landmarks(tests.iter().map(nearest)), FxHashSet::default());
    // Tables read better with the constants themselves than with their neighbours.
    let is_written = |value| tests.iter().any(|test| from_key(domain.repr, nearest(test)) == value);
    values[1..].sort_by_key(|&value| !is_written(value));
    values.retain(|&value| seen.insert(outcomes(value)));
    Some(values)
}

fn keeps_values(from: Repr, to: Repr) -> bool {
    match (from.is_float(), to.is_float()) {
        (false, false) => Interval::full(to).includes(Interval::full(from)),
        (true, false) => false,
        (_, true) => from.width() < to.width(),
    }
}
