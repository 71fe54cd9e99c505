//! Texts, controls, the focus and cursors.

use super::*;

const PLANT: &str = "enums: {Mode: [off, hand, auto]}
inputs:
  power: BOOL
  level: {type: REAL, range: [0, 1]}
  count: USINT
  mode: Mode
  marks: {type: INT, grid: 3}
panel:
";

fn plant(panel: &str) -> Rig {
    Rig::new(&format!("{PLANT}{panel}"))
}

#[test]
fn text_takes_values_cases_tables_and_settings() {
    let mut rig = plant(
        r#"  values: {page: 0}
  let: {next: page + 1}
  settings: {who: Ada}
  tables:
    modes: {off: Stopped, else: "{who} runs it at {level:.2}"}
    pages: [one, two]
  keys: {a: {set: {mode: auto, page: next, marks: [1, 2, 3]}}}
  column:
    - text: "{modes[mode]}, {pages[page]:>4}{pages[next]}"
    - text: [{when: page > 0, text: "{SUM(marks)}"}, "{{none}}"]
    - {text: wide, when: panel_width > 100}"#,
    );
    assert_eq!(rig.texts(), ["Stopped,  onetwo", "{none}"]);
    assert_eq!(rig.keys("a").run(1).texts(), ["Ada runs it at 0.00,  two", "6"]);
}

#[test]
fn controls_change_their_minds_freely_while_paused() {
    let mut rig = plant("  column: [switch: power, {slider: level, step: 0.1}, number: count, menu: {value: mode}]");
    rig.running = false;
    rig.keys("enter enter enter down end home right right right down left right ] right right enter").run(1);
    assert_eq!(["power", "level", "count", "mode"].map(|name| rig.read(name)), ["TRUE", "0.3", "1", "auto"]);
}

#[test]
fn a_typed_value_must_fit_its_type_and_range() {
    let mut rig = plant("  slider: level");
    for (typed, accepted) in [("2", false), ("TRUE", false), ("1 +", false), ("0.25", true)] {
        rig.keys("enter");
        typed.chars().for_each(|character| rig.operator.type_character(Some(character)));
        let effects = rig.operator.finish_typing(&rig.panel, &rig.runtime, true);
        assert_eq!((matches!(effects[..], [Effect::Set { .. }]), rig.operator.is_typing()), (accepted, !accepted));
        rig.apply(effects);
        rig.operator.cancel_typing();
    }
    assert_eq!(rig.log, ["1: level = 0.25"]);
}

#[test]
fn a_field_edits_a_setting_which_outlives_a_reload() {
    let panel = "  settings: {who: Ada}\n  column: [{field: who, length: 3}, text: \"Hi {who}\"]";
    let mut rig = plant(panel);
    rig.keys("enter");
    for typed in [Some('Z'), Some('x'), None, Some('o'), Some('ë'), Some('!')] {
        rig.operator.type_character(typed);
    }
    assert_eq!(rig.operator.finish_typing(&rig.panel, &rig.runtime, true), []);
    let mut reloaded = plant(panel);
    reloaded.operator.inherit(&reloaded.panel, &rig.operator, &rig.panel);
    assert_eq!(reloaded.texts(), ["Hi Zoë"]);
}

#[test]
fn a_locked_entry_cannot_be_chosen() {
    let mut rig = plant("  menu: {value: count, first: 1, items: [a, b, c, d], columns: 2, locked: index = 1}");
    rig.keys("right enter down enter");
    assert_eq!((rig.log, rig.effects), (vec!["1: count = 4".into()], vec![Effect::Bell]));
}

#[test]
fn a_cursor_skips_what_is_not_a_stop_and_stays_on_the_board() {
    let mut rig = plant(
        "  values: {at: -1}
  column:
    - board: {grid: [3, 3], visible: index <> 4, cursor: {value: at, start: 3, stops: index <> 2}}
    - text: \"{at}\"",
    );
    let visited = ["right", "up", "right", "down", "left"].map(|key| rig.keys(key).cursor().unwrap());
    assert_eq!(visited, [5, 5, 5, 8, 7]);
    assert_eq!(rig.texts(), ["7"]);
}

#[test]
fn every_placed_cell_is_within_reach_of_the_arrows() {
    let mut rig = plant("  board: {grid: 7, at: [index * 3 MOD 7 / 2 * 9, index * 2], cursor: true}");
    rig.keys(&["left"; 7].join(" "));
    let mut visited: Vec<usize> =
        rig.cursor().into_iter().chain((0..6).filter_map(|_| rig.keys("right").cursor())).collect();
    visited.sort_unstable();
    assert_eq!(visited, [0, 1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_floating_widget_takes_the_focus_until_it_is_put_away() {
    let mut rig = plant(
        "  column:
    - switch: power
    - banner: {when: power, float: true, text: Live, buttons: [{label: More, set: {count: count + 1}}]}",
    );
    assert_eq!(rig.keys("enter").run(1).texts(), ["Live"]);
    assert_eq!(rig.keys("down enter").run(1).read("count"), "1");
    assert!(rig.keys("esc").texts().is_empty());
    assert_eq!(rig.keys("enter").run(1).keys("enter").run(1).texts(), ["Live"]);
}

#[test]
fn a_list_is_saved_as_its_visible_lines() {
    let mut rig = plant(
        "  keys: {s: {save: odd.txt}}\n  list: {grid: 5, visible: index MOD 2 = 1, text: \"#{index}\", file: odd.txt}",
    );
    assert_eq!(rig.keys("s").effects, [Effect::Save { file: "odd.txt".into(), text: "#1\n#3\n".into() }]);
}

#[test]
fn enter_works_the_button_that_is_lit() {
    let mut rig = plant("  row: [{button: A, set: {count: 1}}, {button: B, key: enter, set: {count: 2}}]");
    assert_eq!(rig.keys("enter").run(1).read("count"), "2");
    assert_eq!(rig.keys("] enter").run(1).read("count"), "1");
}

#[test]
fn the_focus_goes_back_to_the_board_after_esc_or_a_command() {
    for key in ["esc", "n"] {
        let mut rig =
            plant("  keys: {n: {set: {count: 1}}}\n  row: [board: {grid: [3, 3], cursor: true}, switch: power]");
        assert_eq!(rig.keys("] right").cursor(), Some(0));
        rig.keys("]").keys(key).keys("down down enter").run(3);
        assert_eq!((rig.cursor(), rig.read("power")), (Some(6), "FALSE".into()));
    }
}

#[test]
fn values_are_kept_as_text_and_taken_back_if_they_fit() {
    use crate::panel::Kept;
    let panel = |most: u8| {
        format!(
            "  values: {{page: {{init: 0, range: [0, {most}], retain: true}}, choice: Mode#off}}
  keys: {{a: {{set: {{page: 2, choice: auto}}}}}}\n  text: \"{{page}} {{choice}}\""
        )
    };
    let mut old = plant(&panel(3));
    old.keys("a");
    for (most, kept, shown) in
        [(3, Kept::Always, "2 off"), (1, Kept::Always, "0 off"), (3, Kept::ForResuming, "0 auto")]
    {
        let texts = old.operator.texts_to_keep(&old.panel, kept).into_iter().map(|(name, text, _)| (name, text));
        let mut rig = plant(&panel(most));
        rig.operator.recall(&rig.panel, kept, &texts.collect());
        assert_eq!(rig.texts(), [shown]);
    }
}
