//! `STATES`.

use super::{errors, found, shown, start, trace};
use crate::diagnostic::Code;
use crate::netlist::Machine;
use crate::value::{Type, Value};

/// `n` counts scans from 1. The output is the state's place x 1000, 100 if it was entered, and `T` in milliseconds.
fn machine(keys: &str) -> String {
    format!(
        "enums: {{S: [a, b, c]}}\nblocks:\n  n: {{type: DELAY, INIT: 1, IN: n + 1}}\n  m: {{type: STATES, of: S, {keys}}}\n\
         outputs: {{y: TO_DINT(m) * 1000 + TO_DINT(m.ENTERED) * 100 + TO_DINT(m.T)}}"
    )
}

#[test]
fn a_state_changes_in_the_scan_after_the_first_condition_that_holds() {
    let ways = "states: {a: [{c: n > 2}, {b: n > 1}], b: [{a: m.T >= 10ms}, {c: m.T >= 10ms}]}";
    assert_eq!(trace(&machine(ways), 7), "100 | 10 | 1100 | 1010 | 100 | 2100 | 2010");
}

#[test]
fn its_own_way_to_itself_enters_a_state_afresh_and_one_under_any_does_not() {
    assert_eq!(trace(&machine("states: {a: {a: n = 2}}"), 4), "100 | 10 | 100 | 10");
    assert_eq!(trace(&machine("any: {a: n < 3}, states: {a: {b: TRUE}}"), 4), "100 | 10 | 20 | 1100");
}

#[test]
fn without_run_only_any_applies_and_without_en_nothing() {
    let ways = "any: {c: n = 4}, states: {a: {b: TRUE}, b: {a: n = 3}}";
    assert_eq!(trace(&machine(&format!("RUN: n < 2, {ways}")), 6), "100 | 1100 | 1000 | 1000 | 2100 | 2000");
    assert_eq!(trace(&machine(&format!("INIT: b, EN: n MOD 3 = 2, {ways}")), 5), "0 | 1100 | 1100 | 1100 | 1010");
}

#[test]
fn each_cell_of_a_grid_has_its_own_state() {
    let keys = "grid: 2, INIT: [c, a], states: {a: {b: 'm[index - 1] = b'}, c: {b: [TRUE, FALSE]}}";
    assert_eq!(trace(&machine(keys), 3), "2100 100 | 1100 10 | 1010 1100");
}

#[test]
fn nothing_hides_a_key_or_init() {
    let yaml = "enums: {S: [a, b]}\ninputs: {a: BOOL, b: BOOL}\n\
                blocks: {m: {type: STATES, of: S, INIT: b, states: {b: {S#a: NOT a}}}}\noutputs: {y: m}";
    assert_eq!(trace(yaml, 2), "b | a");
}

#[test]
fn two_ways_in_one_map_break_a_rule_that_names_them() {
    let mut runtime = start(&machine("states: {a: {c: n = 2, b: n > 1}}"));
    runtime.scan();
    assert!(runtime.violations().is_empty());
    runtime.scan();
    let told = "scan 2: always \"m has one way out\" failed in state a, on the ways to b and c";
    assert_eq!(runtime.violations()[0].to_string(), told);
    runtime.scan();
    assert_eq!(shown(&runtime, &runtime.netlist().outputs()[0]), "1100");
}

#[test]
fn it_goes_on_from_a_forced_state() {
    let mut runtime = start(&machine("states: {c: {b: TRUE}}"));
    let Machine { state, states, .. } = *runtime.netlist().machines.first().unwrap();
    runtime.force(state, 0, Some(Value::new(Type::Enum(states), 2)));
    runtime.scan();
    runtime.force(state, 0, None);
    runtime.scan();
    assert_eq!(shown(&runtime, &runtime.netlist().outputs()[0]), "1100");
}

#[test]
fn a_state_that_no_way_leads_to_draws_a_warning() {
    let told = found(&machine("INIT: b, states: {a: {a: n > 1}, b: {c: TRUE}}"));
    assert!(told.0.len() == 1 && told.0[0].message == "no way leads to the state `a`", "{told}");
    assert!(found(&machine("grid: 2, INIT: IF index = 0 THEN a ELSE b, any: {c: n > 1}")).0.is_empty());
}

#[test]
fn mistakes_name_their_cause() {
    let cases = [
        ("states: {d: {a: TRUE}}", Code::UnknownName, "its values are: a, b, c"),
        ("states: {a: b}", Code::WrongValue, "{target: condition}"),
        ("states: {a: {b: n}}", Code::TypeMismatch, "expected BOOL"),
        ("states: {a: {b: m.NEXT = a}}", Code::Loop, "m.a_to_b -> m.NEXT"),
        ("INIT: IF n > 0 THEN a ELSE b", Code::NotConstant, "`n` is not a constant"),
        ("RNU: TRUE", Code::UnknownPin, "RUN"),
        ("any: b", Code::WrongValue, "holds ways"),
    ];
    for (keys, code, says) in cases {
        let yaml = machine(keys);
        assert!(errors(&yaml) == [code] && found(&yaml).to_string().contains(says), "{keys}: {}", found(&yaml));
    }
    assert_eq!(errors("blocks: {m: {type: STATES, of: INT}}"), [Code::TypeMismatch]);
    assert_eq!(errors("blocks: {m: {type: STATES}}"), [Code::MissingPin]);
}

#[test]
fn a_macro_hides_the_block() {
    let own = "macros: {STATES: {inputs: {states: {type: INT, grid: 2}, any: INT}, outputs: {q: SUM(states) - any}}}";
    assert_eq!(
        trace(&format!("{own}\nblocks: {{m: {{type: STATES, states: [4, 5], any: 2}}}}\noutputs: {{y: m}}"), 1),
        "7"
    );
}
