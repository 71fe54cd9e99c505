//! Retain files: what they carry from run to run, and what becomes of those that do not fit.

use crate::run::COUNTER;
use crate::support::{Outcome, Scratch, assert_mentions, engines};

const EVERY_KIND: &str = "
enums: {Phase: [idle, busy, done]}
inputs:
  gain: {type: LREAL, init: 0.1, retain: true}
blocks:
  n: {type: DELAY, INIT: ULINT#18446744073709551000, IN: n + 1, retain: true}
  sum: {type: DELAY, IN: sum + gain, retain: true}
  odd: {type: DELAY, INIT: TO_REAL(gain), IN: odd / 0.0 - odd / 0.0, retain: true}
  late: {type: DELAY, grid: [2, 2], SCANS: 5, INIT: ULINT#7, IN: n + index, EN: index > 0, retain: true}
  phase: {type: DELAY, IN: Phase#done, retain: true}
  timer: {type: TON, IN: TRUE, PT: T#60ms, retain: true}
  held: {type: CTU, CU: TRUE, EN: NOW = T#0s, retain: true}
outputs: {n: n, sum: sum, odd: odd, late: late, phase: phase, done: timer.Q, waited: timer.ET, cv: held.CV, at: NOW}
";

/// Runs `a.yaml` on the retain file `kept`, and prints the last scan.
fn run(scratch: &Scratch, options: &str) -> Outcome {
    scratch.run(&format!("run a.yaml --retain kept --format csv --last {options}"))
}

fn values(trace: &str) -> Vec<&str> {
    trace.lines().skip(1).map(|line| line.split_once(',').unwrap().1).collect()
}

#[test]
fn several_runs_give_the_trace_of_one_long_run() {
    for engine in engines() {
        let scratch = Scratch::with("a.yaml", EVERY_KIND);
        let line = format!("run a.yaml --format csv --engine {engine}");
        let whole = scratch.run(&format!("{line} --scans 9 --set gain=0.7")).success();
        let parts = ["3 --set gain=0.7", "0", "1", "5"]
            .map(|scans| scratch.run(&format!("{line} --retain kept --scans {scans}")).success());
        assert_eq!(parts.iter().flat_map(|part| values(part)).collect::<Vec<_>>(), values(&whole), "{engine}");
        assert_eq!(scratch.files(), ["a.yaml", "kept"]);
    }
}

#[test]
fn the_file_is_readable_text() {
    let scratch = Scratch::with("a.yaml", EVERY_KIND);
    run(&scratch, "--scans 2").success();
    insta::assert_snapshot!(scratch.read("kept"));
}

#[test]
fn what_is_not_retained_starts_afresh() {
    let scratch = Scratch::with("a.yaml", COUNTER.replace(", retain: true", ""));
    assert_eq!(run(&scratch, "").success(), run(&scratch, "").success());
}

#[test]
fn a_changed_diagram_keeps_what_fits_and_leaves_the_rest_in_the_file() {
    let diagram = |blocks: &[(&str, &str)]| {
        let line = |(name, init): &(&str, &str)| {
            format!("  {name}: {{type: DELAY, INIT: {init}, IN: {name} + 1, retain: true}}\n")
        };
        format!("blocks:\n{}", blocks.iter().map(line).collect::<String>())
    };
    let first = diagram(&[("same", "INT#0"), ("wider", "INT#0"), ("retyped", "DINT#0"), ("gone", "INT#0")]);
    let second = diagram(&[("SAME", "INT#0"), ("wider", "DINT#0"), ("retyped", "UINT#0")]);
    let scratch = Scratch::with("a.yaml", &first);
    run(&scratch, "--scans 5").success();

    scratch.write("a.yaml", second);
    let changed = run(&scratch, "--scans 1 --watch same --watch wider --watch retyped");
    assert_mentions(&changed.stderr, &["W202", "`retyped`, `gone`"]);
    assert_eq!(values(&changed.success()), ["5,5,0"]);

    scratch.write("a.yaml", first);
    assert_eq!(values(&run(&scratch, "--scans 1 --watch same --watch retyped --watch gone").success()), ["6,5,5"]);
}

#[test]
fn an_enum_is_kept_by_name() {
    let diagram = |values| format!("enums: {{E: {values}}}\nblocks: {{e: {{type: DELAY, IN: E#b, retain: true}}}}");
    let scratch = Scratch::with("a.yaml", diagram("[a, b]"));
    run(&scratch, "").success();
    scratch.write("a.yaml", diagram("[c, a, b]"));
    assert_eq!(values(&run(&scratch, "--scans 1 --watch e").success()), ["b"]);
}

#[test]
fn a_damaged_or_newer_file_is_an_error_and_is_never_overwritten() {
    let scratch = Scratch::with("a.yaml", COUNTER);
    run(&scratch, "").success();
    let good = scratch.read("kept");
    for (text, cause) in [
        (good[..good.len() - 3].to_owned(), "ends too soon"),
        (good.replace("\"format\": 1", "\"format\": 2, \"new\": 0"), "upgrade"),
        (good.replace(":20}", ":1e99}"), "`count`"),
        (good.replace("200ms", "soon"), "duration"),
        (COUNTER.to_owned(), "not a retain file"),
        ("\0".repeat(100), "damaged"),
        ("[".repeat(100_000), "damaged"),
    ] {
        scratch.write("kept", &text);
        assert_mentions(&run(&scratch, "").refusal(), &["E206", "kept", cause]);
        assert_eq!(scratch.read("kept"), text);
    }
}

#[test]
fn a_file_that_an_editor_has_saved_opens() {
    let scratch = Scratch::with("a.yaml", COUNTER);
    run(&scratch, "").success();
    scratch.write("kept", format!("\u{feff}{}", scratch.read("kept").replace('\n', "\r\n").replace(":20}", ": 500}")));
    assert_eq!(values(&run(&scratch, "--scans 1").success()), ["500"]);
}

#[test]
fn bad_input_saves_nothing() {
    let scratch = Scratch::with("a.yaml", COUNTER);
    scratch.run_with_input("run a.yaml --retain kept --inputs -", "go\n1\n1\nmaybe\n").refusal();
    assert_eq!(scratch.files(), ["a.yaml"]);
}

#[test]
fn runs_at_the_same_time_take_turns_and_lose_nothing() {
    let scratch = Scratch::with("a.yaml", COUNTER);
    let children: Vec<_> = (0..4).map(|_| scratch.spawn("run a.yaml --retain kept --scans 1000 --last")).collect();
    for child in children {
        Outcome::from(child.wait_with_output().unwrap()).success();
    }
    assert_eq!(values(&run(&scratch, "--scans 1").success()), ["4000"]);
}

#[test]
fn a_machine_goes_on_with_its_state_and_time_and_is_not_entered_afresh() {
    let machine = "{type: STATES, of: Wash, retain: true, states: {soak: {spin: wash.T >= 10ms}}}";
    let outputs = "outputs: {state: wash, fresh: wash.ENTERED, t: wash.T}";
    let scratch =
        Scratch::with("a.yaml", format!("enums: {{Wash: [soak, spin]}}\nblocks: {{wash: {machine}}}\n{outputs}"));
    assert_eq!(values(&run(&scratch, "--scans 3").success()), ["spin,1,0"]);
    assert_eq!(values(&run(&scratch, "--scans 1").success()), ["spin,0,10"]);
}

#[test]
fn the_traffic_light_resumes_from_a_file_of_the_first_release() {
    let placed = "{type: TRAFFIC_LIGHT, retain: true, car: FALSE, button: FALSE, night: FALSE}";
    let rig = format!("cycle: 100ms\nuse: [traffic-light.yaml]\nblocks: {{l: {placed}}}\noutputs: {{phase: l.phase}}");
    let scratch = Scratch::with("a.yaml", &rig);
    scratch.write("traffic-light.yaml", include_str!("../../diagrams/traffic-light.yaml"));
    scratch.write("kept", include_str!("traffic-light-0.1.retain"));
    let outcome = scratch.run("run a.yaml --retain kept --format csv --changes --scans 40");
    assert_eq!(outcome.stderr, "");
    assert_eq!(outcome.success(), "scan,phase\n1,main_amber\n16,clearing\n36,side_green\n");
}
