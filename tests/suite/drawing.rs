//! `graph` as the debugger draws: SVG and text.

use crate::support::{Scratch, assert_mentions};

const LAMPS: &str = r#"
name: "Lamps <&\e>"
inputs: {push: {type: BOOL, pulse: true}}
macros:
  LAMP: {inputs: {x: BOOL}, blocks: {memory: {type: DELAY, IN: x}}, outputs: {lit: memory}}
blocks:
  # Lamps.
  lamp: {type: LAMP, grid: 3, x: "lamp[index - 1].lit OR (index = 0 AND push)"}
  # Counting.
  温度: {type: DELAY, IN: 温度 + 100}
outputs: {last: "lamp[2].lit"}
always: {one at a time: COUNT(lamp.lit) <= 1}
tests:
  too soon: {steps: [{set: {push: TRUE}, run: 3, expect: last}]}
"#;

fn lamps() -> Scratch {
    Scratch::with("a.yaml", LAMPS)
}

#[test]
fn text_has_a_whole_level_or_the_cells_with_the_values_of_a_scan() {
    let scratch = lamps();
    scratch.write("in.csv", "scan,push\n2,1\n");
    let draw = |options: &str| scratch.run(&format!("graph a.yaml --format text --width 72 {options}")).success();
    let all =
        ["--scans 4", "--open lamp --test soon", "--open lamp --inputs in.csv --scans 3", "--open lamp[1] --test soon"];
    insta::assert_snapshot!(all.map(draw).join("\n"));
}

#[test]
fn svg_is_chosen_by_the_files_name_and_keeps_text_as_text() {
    let scratch = lamps();
    let outcome = scratch.run("graph a.yaml --scans 4 -o a.SVG");
    assert_eq!(outcome.stderr, "");
    let picture = scratch.read("a.SVG");
    let parsed = roxmltree::Document::parse(&picture).unwrap();
    let texts: Vec<&str> = parsed.descendants().filter_map(|node| node.text()).collect();
    assert!(["Lamps <&␛>, scan 4", "300", "温", "DELAY"].iter().all(|text| texts.contains(text)), "{texts:?}");
    assert_eq!(scratch.run("graph a.yaml --scans 4 --format svg").success(), picture);
    scratch.run("graph a.yaml -o a.txt").success();
    assert!(scratch.read("a.txt").starts_with("digraph"));
    assert_mentions(&scratch.run("graph a.yaml --format dot -o b.svg").stderr, &["warning", "DOT"]);
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let scratch = lamps();
    scratch.write("in.csv", "scan,push\n2,1\n");
    scratch.write("huge.yaml", "blocks: {g: {type: DELAY, grid: [1000, 1000], IN: 'g[row, col - 1]', INIT: 1}}");
    for (line, parts) in [
        ("a.yaml --scans 3", ["--scans", "--format svg"]),
        ("a.yaml --format text --open lmap", ["--open", "did you mean lamp?"]),
        ("a.yaml --format text --inputs in.csv -o in.csv", ["overwrite", "in.csv"]),
        ("huge.yaml --format svg --open g", ["E002", "characters"]),
    ] {
        assert_mentions(&scratch.run(&format!("graph {line}")).refusal(), &parts);
    }
}

#[test]
fn a_state_chart_and_a_board_are_drawn_as_the_debugger_has_them() {
    let yaml = "enums: {S: [off, on]}\nblocks: {s: {type: STATES, of: S, states: {off: {on: TRUE}, on: }}}";
    assert_mentions(
        &Scratch::with("a.yaml", yaml).run("graph a.yaml --format text --open s --scans 2").success(),
        &["→ on"],
    );
    let cells = Scratch::new().run("graph pyramid --format text --open card --scans 60").success();
    assert_eq!((cells.matches('┌').count(), cells.matches('┬').count()), (28, 42));
    assert_eq!(cells.matches(['♠', '♥', '♦', '♣']).count(), 28);
}
