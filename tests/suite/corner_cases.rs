//! Where PLC tools differ from each other or have been wrong, on every engine. The cycle is 10 ms.

use crate::support::{Scratch, assert_mentions, engines};

/// Runs a library block on a table whose rows are parted by spaces, and checks each output's column.
#[track_caller]
fn assert_block(block: &str, table: &str, outputs: &[(&str, &str)]) {
    for engine in engines() {
        let line = format!("run {block} --inputs - --format csv --engine {engine}");
        let trace = Scratch::new().run_with_input(&line, table.replace(' ', "\n")).success();
        let rows: Vec<Vec<&str>> = trace.lines().map(|line| line.split(',').collect()).collect();
        for (output, wanted) in outputs {
            let place = rows[0].iter().position(|name| name == output).unwrap();
            let found: Vec<&str> = rows[1..].iter().map(|row| row[place]).collect();
            assert_eq!(found.join(" "), *wanted, "{block}.{output} on {engine}");
        }
    }
}

/// Each case is a type, the values of the inputs `a` and `b`, an expression and its result. Being
/// inputs, they are not folded as constants.
#[track_caller]
fn assert_results(cases: &[(&str, [&str; 2], &str, &str)]) {
    let (mut macros, mut inputs, mut blocks, mut outputs) = [""; 4].map(String::from).into();
    let (mut header, mut row) = ("scan".to_owned(), "1".to_owned());
    for (n, (ty, [a, b], expression, _)) in cases.iter().enumerate() {
        macros += &format!("  CASE{n}: {{inputs: {{a: {ty}, b: {ty}}}, outputs: {{y: '{expression}'}}}}\n");
        inputs += &format!("  a{n}: {ty}\n  b{n}: {ty}\n");
        blocks += &format!("  case{n}: {{type: CASE{n}, a: a{n}, b: b{n}}}\n");
        outputs += &format!("  y{n}: case{n}\n");
        header += &format!(",a{n},b{n}");
        row += &format!(",{a},{b}");
    }
    let scratch =
        Scratch::with("a.yaml", format!("macros:\n{macros}inputs:\n{inputs}blocks:\n{blocks}outputs:\n{outputs}"));
    scratch.write("in.csv", format!("{header}\n{row}"));
    for engine in engines() {
        let trace = scratch.run(&format!("run a.yaml --inputs in.csv --format csv --engine {engine}")).success();
        let results: Vec<&str> = trace.lines().nth(1).unwrap().split(',').skip(1).collect();
        assert_eq!(results.len(), cases.len());
        for (case, found) in cases.iter().zip(results) {
            assert_eq!(found, case.3, "{case:?} on {engine}");
        }
    }
}

#[test]
fn timers_and_counters_act_in_the_right_scan() {
    assert_block("TON", "IN,PT 1,30 1, 1, 1,", &[("Q", "0 0 0 1")]);
    assert_block("TP", "IN,PT 1,20 1, 1, 1,", &[("Q", "1 1 0 0")]);
    assert_block("TOF", "IN,PT 0,20 1, 0, 0, 0,", &[("Q", "0 1 1 1 0")]);
    assert_block("CTU", "CU,R 1,1 1,0", &[("CV", "0 0")]);
}

#[test]
fn counters_go_past_their_preset_and_stop_at_the_limits_of_the_type() {
    assert_block("CTU", "CU,PV 1,1 0, 1, 0, 1,", &[("CV", "1 1 2 2 3"), ("Q", "1 1 1 1 1")]);
    assert_block("CTD", "CD 1 0 1", &[("CV", "-1 -1 -2")]);
    assert_block("CTUD", "LD,PV,CU 1,32766,0 0,,1 ,,0 ,,1", &[("CV", "32766 32767 32767 32767")]);
    assert_block("CTD", "LD,PV,CD 1,-32767,0 0,,1 ,,0 ,,1", &[("CV", "-32767 -32768 -32768 -32768")]);
}

#[test]
fn a_timer_without_a_positive_time_takes_no_scan() {
    for (block, q) in [("TON", "1 0 1 1 0"), ("TOF", "1 0 1 1 0"), ("TP", "0 0 0 0 0")] {
        assert_block(block, "IN,PT 1,0 0, 1,-5 1, 0,", &[("Q", q), ("ET", "0 0 0 0 0")]);
    }
}

#[test]
fn an_edge_in_the_scan_where_a_pulse_ends_is_lost() {
    assert_block("TP", "IN,PT 1,20 0, 1, 1, 0, 1,", &[("Q", "1 1 0 0 0 1")]);
}

#[test]
fn division_never_traps() {
    assert_results(&[
        ("REAL", ["1", "0"], "a / b", "inf"),
        ("LREAL", ["-1", "0"], "a / b", "-inf"),
        ("REAL", ["0", "0"], "a / b", "NaN"),
        ("INT", ["7", "0"], "a / b", "0"),
        ("INT", ["7", "0"], "a MOD b", "0"),
        ("DINT", ["-2147483648", "-1"], "a / b", "-2147483648"),
        ("DINT", ["-2147483648", "-1"], "a MOD b", "0"),
        ("LINT", ["-9223372036854775808", "-1"], "a / b", "-9223372036854775808"),
    ]);
}

#[test]
fn selection_and_shifts_are_defined_for_every_operand() {
    assert_results(&[
        ("INT", ["10", "5"], "LIMIT(a, 0, b)", "5"),
        ("INT", ["10", "5"], "LIMIT(a, 20, b)", "5"),
        ("REAL", ["NaN", "1"], "MIN(a, b)", "NaN"),
        ("REAL", ["1", "NaN"], "MIN(a, b)", "1.0"),
        ("LREAL", ["NaN", "1"], "MAX(a, b)", "NaN"),
        ("LREAL", ["1", "NaN"], "MAX(a, b)", "1.0"),
        ("REAL", ["0.0", "-0.0"], "MIN(a, b)", "0.0"),
        ("REAL", ["-0.0", "0.0"], "MAX(a, b)", "-0.0"),
        ("REAL", ["-0.0", "0"], "ABS(a)", "0.0"),
        ("DINT", ["1", "32"], "SHL(TO_DWORD(a), b)", "0"),
        ("DINT", ["-1", "33"], "SHR(TO_DWORD(a), b)", "0"),
        ("DINT", ["8", "-1"], "SHL(TO_DWORD(a), b)", "0"),
        ("DINT", ["1", "9"], "ROL(TO_BYTE(a), b)", "2"),
        ("DINT", ["1", "-1"], "ROL(TO_BYTE(a), b)", "128"),
    ]);
}

#[test]
fn conversions_round_to_even_saturate_and_count_milliseconds() {
    assert_results(&[
        ("REAL", ["1.5", "0"], "REAL_TO_INT(a)", "2"),
        ("REAL", ["2.5", "0"], "REAL_TO_INT(a)", "2"),
        ("REAL", ["1e9", "0"], "REAL_TO_INT(a)", "32767"),
        ("REAL", ["-inf", "0"], "TO_UINT(a)", "0"),
        ("REAL", ["NaN", "0"], "TO_DINT(a)", "0"),
        ("LREAL", ["-1e30", "0"], "TRUNC(a)", "-2147483648"),
        ("LREAL", ["0.5000000000000001", "0"], "LREAL_TO_INT(a)", "1"),
        ("LREAL", ["-0.5000000000000001", "0"], "LREAL_TO_INT(a)", "-1"),
        ("TIME", ["T#1.5s", "0"], "TIME_TO_DINT(a)", "1500"),
        ("TIME", ["1.9", "0"], "TIME_TO_DINT(a)", "1"),
        ("TIME", ["1.5", "0"], "TIME_TO_REAL(a)", "1.5"),
        ("DINT", ["250", "0"], "DINT_TO_TIME(a) = T#250ms", "1"),
    ]);
}

#[test]
fn durations_are_read_in_any_case_with_fractions_and_separators() {
    let scratch = Scratch::with("a.yaml", "outputs: {a: T#5S, b: t#0.1s, c: T#1d_2h_30m}");
    assert_eq!(scratch.run("run a.yaml --scans 1 --format csv").success(), "scan,a,b,c\n1,5000,100,95400000\n");
}

#[test]
fn check_finds_a_constant_division_by_zero_and_a_duration_too_long() {
    let scratch = Scratch::with("a.yaml", "outputs:\n  a: 1 / 0\n  b: T#106752d\n");
    assert_mentions(&scratch.run("check a.yaml").refusal(), &["E111", "a.yaml:2:", "E102", "a.yaml:3:6"]);
}
