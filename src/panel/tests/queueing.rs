//! When keys, clicks and timers reach the diagram.

use super::*;

/// A counter that adds `add`, and is busy for its first five scans.
fn counter(panel: &str) -> Rig {
    Rig::new(&format!(
        "inputs: {{add: {{type: INT, pulse: true}}, held: BOOL, pen: {{type: BOOL, grid: [2, 2], pulse: true}}}}
blocks:
  total: {{type: DELAY, INIT: INT#0, IN: total + add}}
  edges: {{type: CTU, CU: held}}
  busy: NOW < 50ms
panel:
{panel}"
    ))
}

#[test]
fn keys_wait_for_the_gap_and_are_judged_when_their_turn_comes() {
    let mut rig = counter(
        "  queue: {gap: 10, wait: busy}
  keys: {a: {when: total < 3, set: {add: total + 1}}}
  legend:",
    );
    rig.keys("a a a a").run(60);
    assert_eq!(rig.log, ["7: add = 1", "17: add = 2"]);
}

#[test]
fn with_no_gap_a_pulse_still_ends_before_the_next_begins() {
    let mut rig = counter("  keys: {a: {set: {add: 1}}, p: {press: held}}\n  legend:");
    rig.keys("a a p p").run(10);
    let presses = ["3: held = TRUE", "4: held = FALSE", "5: held = TRUE", "6: held = FALSE"];
    assert_eq!(rig.log, [&["1: add = 1", "3: add = 1"], &presses[..]].concat());
    assert_eq!(rig.read("edges.CV"), "2");
}

#[test]
fn a_button_that_has_gone_by_its_turn_is_not_pressed() {
    let mut rig = counter("  queue: {gap: 2}\n  button: {label: Once, when: total = 0, set: {add: 1}}");
    rig.send(Event::Activate(Panel::ROOT)).send(Event::Activate(Panel::ROOT));
    assert_eq!(rig.run(9).log, ["1: add = 1"]);
}

#[test]
fn typing_starts_ahead_of_the_commands_that_wait() {
    let panel =
        "  queue: {gap: 5}\n  keys: {a: {set: {add: 1}}}\n  settings: {who: Ada}\n  column: [field: who, switch: held]";
    let mut rig = counter(panel);
    assert!(rig.keys("a a enter").operator.is_typing());
    assert_eq!(rig.run(9).log, ["1: add = 1", "6: add = 1"]);

    // Where the focus has yet to move, Enter is for the widget that it moves to.
    let mut rig = counter(panel);
    assert!(!rig.keys("a ] enter").operator.is_typing());
    assert_eq!(rig.run(9).log, ["1: add = 1", "6: held = TRUE"]);

    let mut rig = counter(panel);
    assert!(rig.keys("a a ] [ enter").operator.is_typing());
    assert_eq!(rig.run(20).log, ["1: add = 1", "6: add = 1"]);
}

#[test]
fn keys_behind_a_field_that_has_yet_to_appear_are_its_text() {
    let mut rig = counter(
        "  queue: {gap: 5}\n  keys: {a: {set: {add: 1}}}\n  settings: {who: Ada}
  column: [{field: who, when: total > 0}, text: \"Hi {who}\"]",
    );
    rig.keys("a enter").send(Event::Character('B')).keys("a x backspace enter a").run(20);
    assert_eq!((rig.texts(), rig.read("total")), (vec!["Hi Ba".into()], "2".into()));
}

#[test]
fn keys_behind_a_change_of_page_are_for_the_new_page() {
    for leave in ["enter", "n"] {
        let mut rig = counter(
            "  queue: {wait: busy}\n  values: {page: 0}\n  settings: {who: Ada}
  keys: {n: &leave {set: {page: 1, held: TRUE}}}
  column:
    - {when: page = 0, column: [field: who, button: {<<: *leave, label: Play, key: enter}]}
    - {when: page = 1, board: {grid: [2, 2], click: {set: {add: index}}}}",
        );
        assert!(!rig.keys(leave).keys("down enter").operator.is_typing());
        assert_eq!(rig.run(20).read("total"), "2");
    }
}

#[test]
fn a_command_is_judged_once_the_last_one_shows() {
    for queue in ["", "  queue: {gap: 1}\n"] {
        let keys = "  keys: {a: [{when: total = 0, set: {add: 1}}, set: {held: TRUE}]}\n  legend:";
        let mut rig = counter(&format!("{queue}{keys}"));
        assert_eq!(rig.keys("a a").run(9).log, ["1: add = 1", "3: held = TRUE"]);
    }
}

#[test]
fn an_action_that_asks_first_is_done_only_after_y() {
    let mut rig = counter("  keys: {a: {set: {add: 1}, confirm: [{when: total > 0, text: \"{total}?\"}]}}\n  legend:");
    assert_eq!(rig.keys("a a").run(5).operator.question(), Some("1?"));
    for no in ["a", "enter", "esc", "n"] {
        assert_eq!(rig.keys(no).run(5).operator.question(), None);
        assert_eq!(rig.keys("a").run(5).read("total"), "1");
    }
    assert_eq!(rig.keys("y a y y").run(9).read("total"), "3");
}

#[test]
fn no_key_is_lost_however_many_come() {
    let mut rig = counter("  queue: {gap: 3}\n  keys: {a: {set: {add: 1}}}\n  legend:");
    rig.keys(&["a"; 200].join(" ")).run(601);
    assert_eq!(rig.read("total"), "200");
}

#[test]
fn a_drag_over_different_cells_lands_in_one_scan() {
    let mut rig =
        counter("  board: {over: pen, drag: {set: {\"pen[row, col]\": index > from, \"pen[index + 9]\": TRUE}}}");
    rig.gesture(Gesture::Drag, 1, 0).gesture(Gesture::Drag, 1, 3);
    assert_eq!(rig.log, ["1: pen[0, 0] = FALSE", "1: pen[1, 1] = TRUE"]);
}

#[test]
fn the_first_action_that_holds_is_done_with_the_old_values() {
    let mut rig = counter(
        "  values: {picked: -1}
  board:
    grid: 5
    click:
      - {when: picked >= 0, set: {picked: -1, add: 100000 * picked + index}}
      - set: {picked: index}",
    );
    for cell in [0, 4, 1, 2] {
        rig.gesture(Gesture::Click, cell, cell);
    }
    assert_eq!(rig.run(5).log, ["1: add = 4", "3: add = 32767"]);
}

#[test]
fn a_timer_repeats_while_its_condition_holds_but_not_in_the_past() {
    let panel = "  timers: [{every: 50ms, while: total < 3, set: {add: 1}}]\n  legend:";
    assert_eq!(counter(panel).run(40).log, ["7: add = 1", "12: add = 1", "17: add = 1"]);
    let mut rig = counter(panel);
    for _ in 0..40 {
        assert_eq!(rig.operator.before_scan(&rig.panel, &rig.runtime, true), []);
        rig.runtime.scan();
    }
}

#[test]
fn a_jump_drops_what_was_waiting_and_rings_no_bell() {
    let mut rig = counter("  queue: {gap: 10}\n  bell: total\n  keys: {a: {set: {add: 1}}}\n  legend:");
    let start = rig.run(1).runtime.checkpoint();
    rig.keys("a a").run(5);
    assert_eq!(rig.effects, [Effect::Bell]);
    rig.runtime.restore(&start);
    rig.operator.jumped(&rig.panel, &rig.runtime);
    assert_eq!((rig.run(30).log.len(), rig.effects.len()), (1, 1));
}

#[test]
fn a_notice_stays_until_the_next_command() {
    let mut rig =
        counter("  keys: {a: {set: {add: 2}}, b: {set: {held: TRUE}}}\n  notice: {on: total, text: \"Now {total}\"}");
    assert!(rig.run(3).texts().is_empty());
    assert_eq!(rig.keys("a").run(20).texts(), ["Now 2"]);
    assert!(rig.keys("b").texts().is_empty());
}

#[test]
fn a_placed_panel_reads_its_block_and_sets_the_inputs_wired_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "inner.yaml",
        "inputs: {n: INT}\noutputs: {twice: 2 * n}\npanel: {keys: {a: {set: {n: n + 4}}}, text: \"{twice}\"}",
    );
    let open = |wire: &str| {
        let head = "use: [inner.yaml]\ninputs: {count: INT}\npanel: {column: [panel: it, text: \"{count}\"]}";
        write("outer.yaml", &format!("{head}\nblocks: {{it: {{type: INNER, n: {wire}}}}}"));
        Rig::of(&Document::open(&folder.path().join("outer.yaml")).unwrap())
    };
    assert_eq!(open("count").unwrap().keys("a").run(1).texts(), ["8", "4"]);
    assert!(open("count + 1").err().unwrap().to_string().contains("sets `it.n`, which is not wired to an input"));
}
