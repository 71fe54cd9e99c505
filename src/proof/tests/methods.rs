//! Each method against a visit of every state, which is made on the reference engine alone.

use std::collections::HashSet;

use super::{meter, question, seeds, small};
use crate::engine::EngineKind;
use crate::netlist::{Id, InputId, Netlist};
use crate::proof::search::ClaimSearch;
use crate::proof::workers::MethodKind;
use crate::proof::{Claim, Question, Verdict, Wish};
use crate::runtime::Runtime;
use crate::syntax::Expr;
use crate::value::{Type, Value};

/// No state of a diagram with finitely many is as far from the start as this.
const DEPTH: u64 = 60;
const WORK_PER_METHOD: u64 = 6_000_000;

/// The earliest scan that breaks the rule, if one of the first `depth` does; and whether every state was seen.
///
/// Two states are the same if they differ only in the time: their stamps, which a second run that starts later
/// shows, are taken as ages. That holds for the `finite` diagrams, which never read `NOW` otherwise.
fn visit(netlist: &Netlist, depth: u64, is_finite: bool) -> (Option<u64>, bool) {
    let mut runtime = Runtime::new(netlist.clone(), 0, EngineKind::Reference);
    let (start, mut later) = (runtime.checkpoint(), runtime.checkpoint());
    later.drive.epoch = 1;
    let reads_n =
        netlist.signals.iter().any(|signal| signal.expr.as_ref().is_some_and(|expr| expr.text.value.contains(" n")));
    let numbers: &[u64] = if reads_n { &[0, 1, 3] } else { &[3] };
    let (mut frontier, mut seen) = (vec![[start, later]], HashSet::new());
    for scan in 1..=depth {
        for pair in std::mem::take(&mut frontier) {
            for (a, b, &n) in (0..4).flat_map(|bits| numbers.iter().map(move |n| (bits & 1, bits >> 1, n))) {
                let (mut is_broken, mut stored) = (false, Vec::new());
                let next = [0, 1].map(|run| {
                    if run == 0 || is_finite {
                        runtime.restore(&pair[run]);
                        let values = [Value::new(Type::Bool, a), Value::new(Type::Bool, b), Value::new(Type::Sint, n)];
                        values
                            .into_iter()
                            .enumerate()
                            .for_each(|(input, value)| runtime.set_input(InputId::new(input), 0, value));
                        runtime.scan();
                        is_broken |= run == 0 && !runtime.violations().is_empty();
                    }
                    stored.push(netlist.delays.ids().map(|delay| runtime.after_store(delay)).collect::<Vec<_>>());
                    runtime.checkpoint()
                });
                if is_broken {
                    return (Some(scan), true);
                }
                let mut state = vec![if is_finite { 0 } else { scan }];
                for (own, shifted) in stored[0].iter().zip(&stored[1]) {
                    for (bits, shifted) in own.history.iter().zip(shifted.history.iter()) {
                        let k = shifted.wrapping_sub(bits);
                        state.extend([k, bits.wrapping_sub(k * scan * netlist.cycle as u64), own.filled.get(0)]);
                    }
                }
                if seen.insert(state) {
                    frontier.push(next);
                }
            }
        }
    }
    (None, frontier.is_empty())
}

fn rule(question: &mut Question) -> Vec<Claim> {
    question.rules(&[] as &[Box<Expr>], &[] as &[&str]).unwrap()
}

/// Gives, for each method, how many diagrams it proved and how many it broke.
fn compare(seeds: std::ops::Range<u64>, is_finite: bool) -> Vec<(MethodKind, [u32; 2])> {
    let mut tallies: Vec<(MethodKind, [u32; 2])> = MethodKind::ALL.iter().map(|&kind| (kind, [0; 2])).collect();
    for seed in seeds {
        let yaml = small::diagram(seed, is_finite);
        let (mut question, depth) = (question(&yaml), if is_finite { DEPTH } else { 6 });
        let claims = rule(&mut question);
        let (earliest, is_complete) = visit(&question.sides[0].netlist, depth, is_finite);
        let safe_scans = earliest.map_or(if is_complete { u64::MAX } else { depth }, |scan| scan - 1);
        let (system, _) = question.lower(&meter(), |lowering| Ok(vec![claims[0].lower(lowering)?])).unwrap();
        let (mut is_proved, mut is_broken) = (false, earliest.is_some());
        for (kind, tally) in &mut tallies {
            // Showing that nothing is earlier needs a run to start from.
            let (kinds, meter) =
                (if *kind == MethodKind::Earliest { vec![MethodKind::Walk, *kind] } else { vec![*kind] }, meter());
            let mut search = ClaimSearch::new(system.clone(), question.cycle(), &kinds, &meter);
            let is_slow = *kind == MethodKind::Bounds || (*kind == MethodKind::Earliest && earliest.is_some());
            let limit = meter.work() + WORK_PER_METHOD * if is_slow { 5 } else { 1 };
            while !search.is_over() && meter.work() < limit {
                search.take_turn(200_000);
            }
            let found = search.best.as_ref().map(|best| best.scans());
            let context = format!("{kind:?} on seed {seed}, whose earliest is {earliest:?}\n{yaml}");
            assert!(found.is_none_or(|scans| scans > safe_scans), "broken in {found:?} by {context}");
            assert!(
                earliest.is_none_or(|scan| search.safe_scans < scan),
                "safe for {} by {context}",
                search.safe_scans
            );
            (is_proved, is_broken) = (is_proved || search.is_proved, is_broken || found.is_some());
            assert!(!(is_proved && is_broken), "both proved and broken, with {context}");
            tally[0] += u32::from(search.is_proved);
            tally[1] += u32::from(if *kind == MethodKind::Earliest { search.has_earliest() } else { found.is_some() });
        }
        if let Some(scan) = earliest {
            let verdicts = question.settle(&claims, Wish::ShortestTable, &meter(), &mut |_| {}).unwrap();
            assert!(
                matches!(&verdicts[0], Verdict::Broken(found) if found.scans() == scan && found.is_earliest),
                "{yaml}"
            );
        }
    }
    tallies
}

#[test]
fn each_method_agrees_with_a_visit_of_every_state() {
    for (kind, [proved, broken]) in compare(seeds(16), true) {
        // The few seeds of a debug build may not suit every method.
        let is_excused = cfg!(debug_assertions) && !matches!(kind, MethodKind::Pdr | MethodKind::Visit);
        assert!(proved + broken > 0 || is_excused, "{kind:?} settled nothing");
    }
}

#[test]
fn methods_agree_with_each_other_where_stamps_grow_old() {
    let tallies = compare(seeds(5), false);
    assert!(tallies.iter().any(|(_, [proved, broken])| proved + broken >= 2), "{tallies:?}");
}
