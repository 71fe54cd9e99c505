//! What is said of panels that are wrong.

use super::*;

fn errors(panel: &str) -> Vec<String> {
    let head = "enums: {Mode: [off, auto]}
inputs: {power: BOOL, level: REAL, count: INT, mode: Mode, cells: {type: INT, grid: 4}}
outputs: {full: level > 1}";
    let document = Document::from_text("test.yaml", &format!("{head}\npanel: {panel}")).unwrap();
    let found = Rig::of(&document).err().unwrap_or_default().0.into_iter().map(|error| {
        let help = error.help.map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{} at `{}`: {}{help}", error.code.id(), error.span.unwrap().text(), error.message)
    });
    found.collect()
}

#[test]
fn each_mistake_draws_one_error_at_its_place() {
    let mistakes = [
        "{lump: power}",
        "{lamp: {valeu: power}}",
        "{lamp: level}",
        "{lamp: power, colour: red}",
        "{lamp: {value: power, label: a}, label: b}",
        "{column: [Hello]}",
        "{text: {count}}",
        "{text: \"{count\"}",
        "{text: \"{cells}\"}",
        "{text: \"{count:wide}\"}",
        "{text: a, color: gren}",
        "{tables: {inks: [red, bleu]}, text: a, color: \"{inks[count]}\"}",
        "{tables: {names: [a]}, text: \"{nmes[count]}\"}",
        "{tables: {names: {atuo: a}}, text: \"{names[mode]}\"}",
        "{tables: {names: [a]}, text: \"{names[level]}\"}",
        "{let: {a: cuont}, text: \"{a} {a + 1}\"}",
        "{switch: full}",
        "{slider: level}",
        "{slider: level, range: [1, 0]}",
        "{number: count, step: 0}",
        "{field: who}",
        "{values: {zoom: 1}, trend: zoom}",
        "{button: a, set: {powr: TRUE}}",
        "{button: a, set: {count: 1.5}}",
        "{button: a, set: {count: 100000}}",
        "{button: a, set: {cells: [1, 2]}}",
        "{button: a, set: {\"cells[4]\": 1}}",
        "{button: a, press: count}",
        "{button: a, save: a.txt}",
        "{button: a, key: q}",
        "{keys: {entre: {label: a}}, legend: }",
        "{timers: [{every: 0s, set: {count: 1}}], legend: }",
        "{board: {over: count, text: \"{value}\"}}",
        "{board: {ovre: cells, text: \"{value}\"}}",
        "{board: {grid: [0, 3]}}",
        "{board: {over: cells, at: [level, 0]}}",
        "{board: {over: cells, at: [0, 0], walls: value}}",
        "{list: {over: cells, file: ../a.txt}}",
        "{list: {grid: 20000}}",
        "{panel: power}",
    ];
    let said = mistakes.map(|panel| match &errors(panel)[..] {
        [only] => format!("{panel}\n    {only}\n"),
        others => panic!("{panel}: {others:#?}"),
    });
    insta::assert_snapshot!(said.concat());
}

#[test]
fn independent_errors_come_together() {
    assert_eq!(errors("{bell: nothing, column: [lamp: levle, {text: a, frame: oval}, slider: count]}").len(), 4);
}

#[test]
fn too_many_widgets_are_refused_once() {
    let found = errors(&format!("{{column: [{}]}}", "space: 1, ".repeat(10_050)));
    assert!(matches!(&found[..], [only] if only.contains("a panel may have 10000 widgets")), "{found:?}");
}
