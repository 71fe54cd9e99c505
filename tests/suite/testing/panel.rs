//! `keys`, `click` and `shows`.

use super::failure;
use crate::support::{Scratch, assert_mentions};

const LAMPS: &str = r#"
inputs:
  flip: {type: INT, init: -1, pulse: true}
  clear: {type: BOOL, pulse: true}
  tick: {type: BOOL, pulse: true}
  limit: {type: INT, range: [0, 99]}
blocks:
  lamp: {type: DELAY, grid: 3, IN: "NOT clear AND (lamp[index] XOR flip = index)"}
  ticks: {type: CTU, CU: tick, PV: 1}
outputs: {lamps: lamp, won: ALL(lamp), most: limit}
panel:
  queue: {gap: 3}
  timers: {every: 1s, press: tick}
  keys:
    c: {label: Clear, press: clear}
    s: {save: lamps.txt}
  column:
    - text: "Lit {COUNT(lamps)} of 3 点灯"
    - board: {over: lamps, cursor: {start: 0}, click: {set: {flip: index}}}
    - number: {value: limit, label: Limit}
    - list: {over: lamps, text: "lamp {index}", file: lamps.txt}
    - legend
    - banner: {when: won, text: You won, buttons: [{label: Play again, key: n, press: clear}]}
tests:
"#;

fn lamps(steps: &str) -> Scratch {
    Scratch::with("a.yaml", format!("{LAMPS}  t: {{steps: {steps}}}\n"))
}

#[test]
fn keys_wait_their_turn_and_the_step_ends_in_the_scan_that_sees_the_last() {
    let steps = "[{keys: [enter, right, right, enter], expect: [flip = 2, NOW = 40ms]},
        {run: 1, expect: {lamps: [true, false, true]}, shows: Lit 2 of 3 点灯},
        {keys: c, run: 1, shows: Lit 0}]";
    lamps(steps).run("test a.yaml").success();
}

#[test]
fn clicks_find_cells_buttons_controls_and_the_legend() {
    let steps = "[{click: {cell: 0}}, {click: {cell: 1}}, {click: {cell: 2}, run: 1, shows: [You won, Lit 3]},
        {click: Play again, run: 1, expect: NOT ANY(lamps)},
        {click: {cell: 1}, run: 1, expect: 'lamps[1]'}, {click: Clear, run: 1, expect: NOT ANY(lamps)},
        {click: Limit, keys: [4, 2, enter], expect: most = 42}]";
    lamps(steps).run("test a.yaml").success();
}

#[test]
fn what_is_not_there_fails_and_prints_the_panel() {
    for (steps, message) in [
        ("[{run: 1, shows: You won}]", "expected the panel to show \"You won\""),
        ("[{click: Play again}]", "no button or entry \"Play again\""),
        ("[{click: {cell: 3}}]", "no cell 3"),
    ] {
        assert_mentions(&failure(lamps(steps).run("test a.yaml")), &[message, "| Lit 0 of 3"]);
    }
}

#[test]
fn timers_act_only_with_a_panel_step_and_nothing_is_saved() {
    lamps("[{run: 2500ms, expect: ticks.CV = 0}]").run("test a.yaml").success();
    let scratch = lamps("[{keys: s}, {run: 2500ms, expect: ticks.CV = 2}]");
    scratch.run("test a.yaml").success();
    assert!(!scratch.path("lamps.txt").exists());
}

#[test]
fn check_finds_the_mistakes_in_panel_steps() {
    for (steps, message) in [
        ("[{keys: [entr]}]", "there is no key called `entr`"),
        ("[{click: {row: 1}}]", "`click` has no key `row`"),
        ("[{shows: Lit}]", "none has run yet"),
        ("[{run: 1, keys: c}]", "`keys` cannot follow `run`"),
        ("[{run: 1, shows: ''}]", "every panel shows this"),
    ] {
        assert_mentions(&lamps(steps).run("check a.yaml").refusal(), &[message]);
    }
}
