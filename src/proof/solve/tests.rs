//! Each verdict against a plain breadth-first search of the diagram itself.

use std::collections::HashSet;
use std::sync::Arc;

use super::*;
use crate::engine::EngineKind;
use crate::load::Document;
use crate::netlist::Netlist;
use crate::proof::{DEFAULT_TIMEOUT, Meter, Question, Side, Wish};
use crate::runtime::{Checkpoint, Interrupt, Runtime};
use crate::syntax::{Expr, GoalDecl, Text};
use crate::value::{Type, Value};

fn netlist(yaml: &str) -> Netlist {
    let loaded = Document::from_text("puzzle.yaml", yaml).and_then(|document| document.netlist(&Default::default()));
    loaded.unwrap_or_else(|errors| panic!("{errors}\n{yaml}")).0
}

fn solve(yaml: &str, closer: Option<&str>, wish: Wish) -> SolveReport {
    let parse = |text: &str| Arc::new(Expr::parse(Text::standalone("test", text)).unwrap());
    let mut question = Question::new(vec![Side::new(netlist(yaml))]);
    choose_moves(&mut question).unwrap();
    let puzzle = Puzzle::new(question, &GoalDecl { until: parse("won"), closer: closer.map(parse) }).unwrap();
    puzzle.solve(wish, &Meter::new(DEFAULT_TIMEOUT, Interrupt::default()), &mut |_| {}).unwrap()
}

/// `None` is impossible.
fn fewest(yaml: &str) -> Option<usize> {
    let report = solve(yaml, None, Wish::ShortestTable);
    match &report.outcome {
        Outcome::Solved(solution) if report.is_fewest() => Some(solution.moves.len()),
        Outcome::Impossible => None,
        Outcome::Unknown(reason) => panic!("{reason}\n{yaml}"),
        Outcome::Solved(_) => panic!("not the fewest\n{yaml}"),
    }
}

/// Three numbers that a move changes a scan later, a mark that is only compared, a move counter and a rule.
fn random_puzzle(random: &mut fastrand::Rng) -> String {
    let mut sum = || {
        let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let [a, b] = [(); 2].map(|()| pick(&["a", "b", "c", "1", "2", "3", "sent"]));
        let (op, test) = (
            pick(&["+", "*", "+ 5 -"]),
            pick(&["sent = 1", "sent = 2", "sent > 1", "sent > 0 AND a < b", "sent = 3 AND mark = 0"]),
        );
        format!("INIT: INT#0, IN: ({a} {op} {b}) MOD 5, EN: {test}")
    };
    let [a, b, c] = [(); 3].map(|()| sum());
    let [x, y, z] = [(); 3].map(|()| random.u8(..4));
    format!(
        "inputs: {{act: {{type: INT, pulse: true, range: [1, 3]}}}}
blocks:
  sent: {{type: DELAY, IN: act}}
  a: {{type: DELAY, {a}}}
  b: {{type: DELAY, {b}}}
  c: {{type: DELAY, {c}}}
  mark: {{type: DELAY, INIT: INT#0, IN: IF sent = 1 THEN b ELSE 0, EN: sent = 1 OR (sent = 2 AND c = {z})}}
outputs: {{won: a = {x} AND b = {y} AND a + b + c > 1 AND mark = 0}}
always: {{safe: c <> {z} + 1}}"
    )
}

fn visit_every_state(yaml: &str) -> Option<usize> {
    let mut runtime = Runtime::new(netlist(yaml), 0, EngineKind::Reference);
    let (won, input) = (runtime.netlist().outputs()[0].node, runtime.netlist().inputs.ids().next().unwrap());
    runtime.scan();
    let (mut layer, mut seen): (Vec<Checkpoint>, _) = (vec![runtime.checkpoint()], HashSet::new());
    for moves in 1.. {
        if layer.is_empty() {
            break;
        }
        for (from, act) in std::mem::take(&mut layer).iter().flat_map(|from| (1..=3).map(move |act| (from, act))) {
            runtime.restore(from);
            runtime.set_input(input, 0, Value::new(Type::Int, act));
            if !runtime.run(3, Some(won)) {
                if seen.insert(format!("{:?}", runtime.checkpoint().delays)) {
                    layer.push(runtime.checkpoint());
                }
            } else if runtime.violations().is_empty() {
                return Some(moves);
            }
        }
    }
    None
}

#[test]
fn random_puzzles_get_the_verdict_of_a_visit_of_every_state() {
    let (mut random, mut solved) = (fastrand::Rng::with_seed(15), 0);
    for _ in 0..200 {
        let yaml = random_puzzle(&mut random);
        let moves = visit_every_state(&yaml);
        assert_eq!(fewest(&yaml), moves, "{yaml}");
        solved += usize::from(moves.is_some());
    }
    assert!((10..190).contains(&solved), "{solved}");
}

#[test]
fn waiting_for_a_timer_is_no_move() {
    let kiln = "inputs: {press: {type: BOOL, pulse: true}}
blocks:
  fired: {type: TON, IN: firings > 0 AND NOT just_pressed, PT: T#10s}
  just_pressed: {type: DELAY, IN: press}
  firings: {type: DELAY, INIT: INT#0, IN: firings + 1, EN: press AND (firings = 0 OR fired.Q)}
outputs: {won: firings = 3}";
    assert_eq!(fewest(kiln), Some(3));
    assert_eq!(fewest("inputs: {go: BOOL}\noutputs: {won: go AND NOW > T#1s}"), Some(1));
}

#[test]
fn each_scan_is_a_move_if_the_position_never_stops() {
    let wheel = "inputs: {press: BOOL}\nblocks: {n: {type: DELAY, INIT: INT#0, IN: (n + 1) MOD 7}}\noutputs: {won: press AND n = 4}";
    let report = solve(wheel, None, Wish::ShortestTable);
    assert!(report.known.counts_scans && report.is_fewest() && report.known.at_least == 5);
}

#[test]
fn a_held_input_is_let_go_after_its_move() {
    let edges = "inputs: {button: BOOL}\nblocks: {count: {type: CTU, CU: button, PV: 3}}\noutputs: {won: count.Q}";
    assert_eq!(fewest(edges), Some(3));
}

#[test]
fn a_beam_solves_what_is_too_large_and_claims_no_more() {
    let dials = "inputs: {turn: {type: INT, init: -1, pulse: true, range: [0, 11]}}
blocks: {dial: {type: DELAY, grid: 12, INIT: INT#0, IN: 'dial[index] + 1', EN: 'turn = index AND dial[index] < 3'}}
outputs: {won: ALL(dial = 3)}";
    let report = solve(dials, Some("-SUM(dial)"), Wish::AnyTable);
    assert!(matches!(&report.outcome, Outcome::Solved(solution) if solution.moves.len() == 36));
    assert!(!report.is_fewest() && report.known.at_least > 3);
}
