//! Diagrams that would hardly do what their writer meant.

use super::*;

fn codes(yaml: &str) -> Vec<Code> {
    found(yaml).0.iter().map(|found| found.code).collect()
}

#[test]
fn a_comment_ends_with_its_line_in_every_style_of_scalar() {
    let styles = [
        ">\n    1 // one\n    + 2 // two\n\n    + 4",
        ">-\n    1 // one\n    // nothing\n    + 2 +\n      4 // deeper",
        "|\n    1 // one\n    + 2 + 4",
        "\n    1 // it's one\n    + 2 //\n    + 4",
        "'1 // it''s ''one''\n    + 2   // two  \n    + 4'",
        "\"1 // \\\"\\u00e9\\\\\\t\\x20\n    + 2 // wrapped by \\\n    \\ a tool\n    + 4\"",
        "{from: 1 // one\n    + 6}",
    ];
    for style in styles {
        assert_eq!(first(&format!("outputs:\n  x: {style}\n")), "DINT 7", "{style}");
    }
    assert_eq!(first("params:\n  list:\n  - 1 // one\n    + late\n  late: 2\noutputs: {x: list}"), "DINT 3");
}

#[test]
fn a_comment_that_was_wrapped_stays_one_and_draws_a_warning() {
    let yaml = "outputs:\n  x: >\n    1 // the first of\n    several parts\n    + 2\n";
    assert_eq!((first(yaml), codes(yaml)), ("DINT 3".into(), vec![Code::DoubtfulComment]));
}

#[test]
fn only_a_comment_that_reads_as_a_divisor_draws_a_warning() {
    let codes = |expr: &str| codes(&format!("inputs: {{a: INT, b: BOOL}}\noutputs:\n  x: {expr}\n  y: b OR a > 0"));
    for doubtful in ["a // 2", "(a + 1) // a", "a // (a - 1) + 3"] {
        assert_eq!(codes(doubtful), [Code::DoubtfulComment], "{doubtful}");
    }
    for honest in ["a // litres", "a // both of them", "b // b", "a (* // 2 *)", "a / 2", "a // 5s"] {
        assert_eq!(codes(honest), [], "{honest}");
    }
}

#[test]
fn an_input_that_is_left_out_is_reported_as_it_asks() {
    let placing = |input: &str| {
        found(&format!(
            "macros: {{M: {{inputs: {{estop: {input}}}, outputs: {{q: estop}}}}}}\nblocks: {{m: {{type: M}}}}\noutputs: {{q: m}}"
        ))
    };
    let cases = [
        ("BOOL", Some(Code::Unwired)),
        ("{type: BOOL, init: FALSE}", None),
        ("{type: BOOL, required: false}", None),
        ("{type: BOOL, init: TRUE, required: warn}", Some(Code::Unwired)),
        ("{type: BOOL, init: TRUE, required: true}", Some(Code::MissingPin)),
    ];
    for (input, code) in cases {
        let found = placing(input).0;
        assert_eq!(found.iter().map(|found| found.code).collect::<Vec<_>>(), Vec::from_iter(code), "{input}");
        assert!(found.iter().all(|found| found.message.contains("`estop`")));
    }
}

#[test]
fn a_timer_needs_its_preset_but_a_counter_no_reset() {
    assert_eq!(codes("blocks: {t: {type: TON, IN: TRUE}}\noutputs: {q: t.Q}"), [Code::Unwired]);
    assert_eq!(codes("blocks: {c: {type: CTU, CU: TRUE}}\noutputs: {q: c.CV}"), []);
}

#[test]
fn comparisons_do_not_chain() {
    let codes = |expr: &str| codes(&format!("inputs: {{n: INT, b: BOOL}}\noutputs: {{x: {expr}, y: b OR n > 0}}"));
    assert_eq!(codes("0 <= n <= 1"), [Code::ChainedComparison]);
    assert_eq!(codes("n = n = 5"), [Code::TypeMismatch]);
    for sound in ["(0 < n) < b", "0 < n = b", "n = 1 = b"] {
        assert_eq!(codes(sound), [], "{sound}");
    }
}

#[test]
fn messages_name_the_true_cause() {
    let cases = [
        ("inputs: {n: INT}\noutputs: {x: 0 < n < 10}", "write 0 < n AND n < 10"),
        ("enums: {Step: [a]}\nblocks: {c: {type: CHANGED, IN: Step#a}}\noutputs: {x: c}", "`of: Step`"),
        ("inputs: {k: INT}\noutputs: {g: {grid: 4, type: BOOL, from: 'g[index + k]'}}", "reading every cell"),
        ("params: {p: [1, {a: 1}]}\noutputs: {x: 1}", "this is a map"),
        ("inputs: {g: {type: INT, grid: 2, init: [row, 1]}}", "list is the same for all cells"),
        ("inputs: {n: INT}\noutputs: {x: (n // 2) + 1}", "`//` starts a comment"),
    ];
    for (yaml, cause) in cases {
        assert!(found(yaml).to_string().contains(cause), "{}", found(yaml));
    }
}

#[test]
fn a_name_from_a_file_that_is_not_used_names_that_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("control.yaml", "enums: {State: [idle]}\nmacros: {PUMP: {outputs: {q: 1}}}");
    write("rig.yaml", "use: [control.yaml]");
    write("top.yaml", "use: [rig.yaml]\nblocks: {p: {type: PUMP}}\noutputs: {q: State#idle}");
    let errors = Document::open(&folder.path().join("top.yaml")).unwrap().netlist(&Default::default()).err().unwrap();
    assert_eq!(errors.to_string().matches("control.yaml: add that file to `use`").count(), 2, "{errors}");
}
