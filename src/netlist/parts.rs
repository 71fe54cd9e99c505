//! Names with dots in them, which stand for the members of a PLC's structures.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BlockKind, Definition, Member, Netlist, Scope, SignalId};
use crate::syntax::{Expr, Step, TermKind, Word};
use crate::value::{SplitPath, Subscripts, fold_case};

impl Definition {
    /// The longest name with a dot that a path starts with, as its key and the steps that it takes up.
    pub fn dotted(&self, first: &Word, steps: &[Step]) -> Option<(String, usize)> {
        let (mut key, mut longest) = (String::new(), None);
        let fields = steps.iter().zip(1..).filter_map(|(step, taken)| match step {
            Step::Field(field) => Some((field, taken)),
            Step::Index(_) => None,
        });
        for (field, taken) in fields.take(self.max_dots) {
            key = format!("{}.{}", if key.is_empty() { &first.key } else { &*key }, field.key);
            if self.names.contains_key(&*key) {
                longest = Some((key.clone(), taken));
            }
        }
        longest
    }

    /// The places of the members that an expression's paths start from.
    pub fn members_named<'a>(&'a self, expr: &'a Expr) -> impl Iterator<Item = usize> + 'a {
        expr.terms.iter().filter_map(|term| {
            let TermKind::Path(first, steps) = &term.kind else { return None };
            let dotted = self.dotted(first, steps);
            self.names.get(dotted.as_ref().map_or(&*first.key, |(key, _)| key)).copied()
        })
    }
}

impl Netlist {
    /// For the path of a structure, of an array of them or of a slice, those of its parts, in order.
    /// `None` for any other text.
    pub fn parts(&self, path: &str) -> Option<Vec<String>> {
        let split = SplitPath::new(path)?;
        let (given, key) = (split.indices()?, fold_case(&split.name));
        let (mut scope, mut outer, mut key) = (self.root(), String::new(), &*key);
        loop {
            let signals = self.signals_under(scope, key);
            if !signals.is_empty() {
                let parts = self.cells_in_order(&signals, key.matches('.').count(), &given)?;
                return Some(parts.into_iter().map(|part| format!("{outer}{part}")).collect());
            }
            let (first, rest) = key.split_once('.')?;
            let &Member::Block(block) = scope.member(first)? else { return None };
            let (BlockKind::Macro(inside), None) = (self.blocks[block].kind, self.blocks[block].axis) else {
                return None;
            };
            (scope, outer, key) = (&self.scopes[inside], format!("{outer}{}.", self.blocks[block].decl.name), rest);
        }
    }

    /// As `parts` lists them, and then as declared.
    fn signals_under(&self, scope: &Scope, key: &str) -> Vec<SignalId> {
        let (names, mut seen) = (&scope.definition.decl, FxHashSet::default());
        let is_under = |name: &str| name.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let signal = |place: usize| match scope.members[place] {
            Member::Signal(signal) if is_under(&names.name_at(place).key) => {
                seen.insert(&names.name_at(place).key).then_some(signal)
            }
            _ => None,
        };
        let mut signals: Vec<SignalId> = (0..scope.members.len()).rev().filter_map(signal).collect();
        signals.reverse();
        let ranks: FxHashMap<&str, usize> = names.parts.iter().map(|part| &*part.key).zip(0..).collect();
        signals.sort_by_cached_key(|&signal| {
            ranks.get(&*fold_case(&self.signals[signal].name)).map_or(usize::MAX, |rank| *rank)
        });
        signals
    }

    /// `given` are the subscripts in the path, which has so many `dots`.
    fn cells_in_order(&self, signals: &[SignalId], dots: usize, given: &[(usize, i128)]) -> Option<Vec<String>> {
        let (mut ranks, mut parts) = (FxHashMap::<&str, i64>::default(), Vec::new());
        for signal in signals.iter().map(|&signal| &self.signals[signal]) {
            let (name, none) = (&*signal.name, Arc::new(Subscripts(Vec::new())));
            let subscripts = signal.subscripts().unwrap_or(&none);
            let (dimensions, below) = (&subscripts.0, name.matches('.').count() - dots);
            let is_one_signal = below == 0 && (given.is_empty() || given.len() == dimensions.len());
            let fits = given.len() <= dimensions.len()
                && given.iter().zip(dimensions).all(|(&(position, index), dimension)| {
                    position + below == dimension.position
                        && (dimension.low.into()..=dimension.high.into()).contains(&index)
                });
            if is_one_signal || !fits {
                return None;
            }
            // An array that is a last member stays one grid.
            let is_whole = given.is_empty() && dimensions.iter().all(|dimension| dimension.position == 0);
            let lows = dimensions.iter().skip(given.len()).map(|dimension| dimension.low.into());
            let first = subscripts.locate(given.iter().map(|&(_, index)| index).chain(lows))?;
            let count: u64 = dimensions.iter().skip(given.len()).map(|dimension| dimension.len()).product();
            let ends: Vec<usize> = name.match_indices('.').map(|(at, _)| at).chain([name.len()]).collect();
            for cell in first..first + if is_whole { 1 } else { count as usize } {
                let (mut order, indices) = (Vec::new(), subscripts.indices(cell));
                for (position, &end) in ends.iter().rev().enumerate().rev() {
                    let next = ranks.len() as i64;
                    order.push(*ranks.entry(&name[..end]).or_insert(next));
                    order.extend(
                        dimensions
                            .iter()
                            .zip(&indices)
                            .filter(|(it, _)| it.position == position)
                            .map(|(_, index)| index),
                    );
                }
                parts.push((order, if is_whole { name.into() } else { subscripts.label(name, cell, ",") }));
            }
        }
        parts.sort();
        Some(parts.into_iter().map(|(_, path)| path).collect())
    }
}
