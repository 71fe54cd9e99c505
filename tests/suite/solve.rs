//! `scanloop solve`, and `solve` in tests.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_mentions};

const JUGS: &str = "
enums: {Act: [none, fill_a, fill_b, empty_a, empty_b, a_to_b, b_to_a]}
params: {wanted: 4}
inputs: {act: {type: Act, pulse: true, move: true}, cheat: {type: BOOL, pulse: true}}
blocks:
  poured: IF act = a_to_b THEN MIN(a, 5 - b) ELSIF act = b_to_a THEN -MIN(b, 3 - a) ELSE 0
  a: {type: DELAY, INIT: INT#0, IN: IF act = fill_a THEN 3 ELSIF act = empty_a THEN 0 ELSE a - poured}
  b: {type: DELAY, INIT: INT#0, IN: IF act = fill_b THEN 5 ELSIF act = empty_b THEN 0 ELSE b + poured}
  count: {type: DELAY, INIT: DINT#0, IN: count + 1, EN: act <> none}
outputs: {won: b = wanted OR cheat, moves: count}
goal: {until: won, closer: count}
";

fn board(tiles: &str) -> Scratch {
    let header: String = (0..9).map(|cell| format!(",layout[{cell}]")).collect();
    Scratch::with("start.csv", format!("scan,load{header}\n20,1,{tiles}\n"))
}

#[test]
fn the_table_replays_and_the_verdict_goes_to_standard_error() {
    let scratch = Scratch::with("jugs.yaml", JUGS);
    let solved = scratch.run("solve jugs.yaml");
    assert_mentions(&solved.stderr, &["solved in 6 moves, the fewest possible"]);
    scratch.write("found.csv", solved.success());
    let replayed = scratch.run("run jugs.yaml --inputs found.csv --until won --last --format csv").success();
    assert_eq!(replayed, "scan,won,moves\n7,1,6\n");
}

#[test]
fn options_change_the_question() {
    let scratch = Scratch::with("jugs.yaml", JUGS);
    for (options, status, verdict) in [
        ("--using cheat,act", 0, "solved in 1 move,"),
        ("--until a=0", 0, "solved in 0 moves"),
        ("--assume act<>fill_b", 0, "solved in 8 moves"),
        ("--set wanted=6", 1, "impossible: no moves lead to the goal (16 positions"),
        ("--assume FALSE", 2, "no first move"),
        ("--closer won", 2, "`closer` is a number"),
        ("-o jugs.yaml", 2, "would overwrite"),
        ("--until count<0 --closer 0 --timeout 300ms", 3, "unknown: out of time"),
    ] {
        let outcome = scratch.run(&format!("solve jugs.yaml {options}"));
        assert_eq!(outcome.status, status, "{options}: {outcome:?}");
        assert_mentions(&outcome.stderr, &[verdict]);
    }
    let report: Value = serde_json::from_str(&scratch.run("solve jugs.yaml --format json").success()).unwrap();
    assert_eq!(
        json!([report["verdict"], report["moves"], report["shortest"], report["scan"]]),
        json!(["solved", 6, true, 7])
    );
}

#[test]
fn a_solution_breaks_no_rule() {
    let scratch = Scratch::with("jugs.yaml", format!("{JUGS}always: {{the tap is too small: act <> fill_b}}"));
    assert_mentions(&scratch.run("solve jugs.yaml").stderr, &["solved in 8 moves, the fewest"]);
}

#[test]
fn too_many_moves_ask_for_ranges() {
    let scratch = Scratch::with("a.yaml", "inputs: {n: DINT}\noutputs: {won: n = 5}");
    assert_mentions(&scratch.run("solve a.yaml --until won").refusal(), &["E002", "65,536", "`range`"]);
    assert_mentions(&scratch.run("solve a.yaml").refusal(), &["no goal"]);
}

#[test]
fn the_small_fifteen_has_its_published_figures() {
    let line = "solve fifteen --set size=3 --inputs start.csv";
    assert_mentions(&board("8,6,7,2,5,4,3,0,1").run(line).stderr, &["solved in 31 moves, the fewest possible"]);
    let odd = board("2,1,3,4,5,6,7,8,0").run(line);
    assert_eq!(odd.status, 1);
    assert_mentions(&odd.stderr, &["impossible", "181,440 positions"]);
}

#[test]
fn a_test_fails_unless_the_verdict_is_the_one_it_wants() {
    let tests = "tests:
  right: {solve: {moves: 6}}
  from the steps: {steps: [{set: {act: fill_b}, run: 1}], solve: {moves: 5}}
  too few: {solve: {moves: 5}}
  not impossible: {solve: {impossible: true}}
  impossible: {params: {wanted: 6}, solve: true}";
    let outcome = Scratch::with("jugs.yaml", format!("{JUGS}{tests}")).run("test jugs.yaml");
    let parts = ["2 passed, 3 failed", "the fewest is 6 moves, not 5", "meant to be impossible", "no moves lead"];
    assert_mentions(&outcome.stdout, &parts);
}
