//! `scanloop run` and its options.

use crate::support::{Scratch, assert_mentions};

pub const COUNTER: &str = "
params: {step: 1}
inputs: {go: {type: BOOL, init: true}}
blocks:
  count: {type: DELAY, IN: count + step, EN: go, retain: true}
outputs: {count: count}
";

/// The rows of a run of the counter as CSV, parted by spaces.
#[track_caller]
fn rows(options: &str, table: &str) -> String {
    let scratch = Scratch::with("a.yaml", COUNTER);
    scratch.write("in.csv", table);
    let trace = scratch.run(&format!("run a.yaml --format csv {options}")).success();
    trace.lines().skip(1).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_table_drives_the_inputs_up_to_its_last_row() {
    let scratch = Scratch::with("a.yaml", COUNTER);
    scratch.write("in.csv", "scan,go\n2,0\n4,1\n5,\n");
    let trace = "scan,count\n1,0\n2,1\n3,1\n4,1\n5,2\n";
    assert_eq!(scratch.run("run a.yaml --format csv --inputs in.csv").success(), trace);
    assert_eq!(scratch.run_with_input("run a.yaml --format csv --inputs -", scratch.read("in.csv")).success(), trace);
}

#[test]
fn an_unknown_name_for_set_gets_a_suggestion() {
    let errors = Scratch::with("a.yaml", COUNTER).run("run a.yaml --set stp=2").refusal();
    assert_mentions(&errors, &["E103", "did you mean step?"]);
}

#[test]
fn the_length_is_in_scans_or_time_and_else_twenty_scans() {
    assert_eq!(rows("--last", ""), "20,19");
    assert_eq!(rows("--last --inputs in.csv", "scan,go"), "20,19");
    assert_eq!(rows("--scans 2", ""), "1,0 2,1");
    assert_eq!(rows("--scans 0 --last", ""), "");
    assert_eq!(rows("--for T#1s --last", ""), "100,99");
    assert_eq!(rows("--for 25ms --last", ""), "3,2");
    assert_eq!(rows("--scans 2 --inputs in.csv", "scan,go\n9,0"), "1,0 2,1");
    assert_eq!(rows("--scans 3 --inputs in.csv", "scan,go\n2,0"), "1,0 2,1 3,1");
}

#[test]
fn last_and_changes_pick_from_the_same_scans() {
    let table = "scan,go\n3,0\n700,1\n702,0\n1000,\n";
    assert_eq!(rows("--changes --inputs in.csv", table), "1,0 2,1 3,2 701,3 702,4");
    assert_eq!(rows("--last --inputs in.csv", table), "1000,4");
}

#[test]
fn until_stops_after_the_first_scan_that_meets_it() {
    assert_eq!(rows("--until 'count = 2'", ""), "1,0 2,1 3,2");
    assert_eq!(rows("--until 'count = 2' --scans 3 --last", ""), "3,2");
    assert_eq!(rows("--until 'count = 500' --inputs in.csv --last", "scan,go\n1,1"), "501,500");
    let unmet = Scratch::with("a.yaml", COUNTER).run("run a.yaml --until count<0 --scans 2 --format csv");
    assert_eq!((unmet.status, &*unmet.stdout), (1, "scan,count\n1,0\n2,1\n"));
    assert_mentions(&unmet.stderr, &["count<0", "2 scans"]);
}

#[test]
fn set_gives_params_and_inputs_and_a_table_beats_it() {
    assert_eq!(rows("--scans 2 --set step=1 --set STEP=2*3", ""), "1,0 2,6");
    assert_eq!(rows("--scans 2 --set go=off", ""), "1,0 2,0");
    assert_eq!(rows("--scans 2 --set go=FALSE --inputs in.csv", "go\nyes"), "1,0 2,1");
}

#[test]
fn set_takes_lists_cells_enums_and_a_pulse_for_one_scan() {
    let inputs = "{g: {type: INT, grid: [2, 2]}, mode: Mode, tap: {type: BOOL, pulse: true}}";
    let scratch = Scratch::with("a.yaml", format!("enums: {{Mode: [slow, fast]}}\ninputs: {inputs}"));
    let sets = "--set g=[[1,2],[3,4]] --set 'g[1, 0]=-7' --set mode=fast --set tap=1";
    let trace = scratch.run(&format!("run a.yaml --scans 2 --format csv {sets} --watch g --watch mode --watch tap"));
    assert_eq!(trace.success(), "scan,g[0],g[1],g[2],g[3],mode,tap\n1,1,2,-7,4,fast,1\n2,1,2,-7,4,fast,0\n");
}

#[test]
fn watch_takes_expressions_pins_and_the_seed() {
    assert_eq!(rows("--scans 1 --seed 7 --watch SEED --watch -count+1 --watch count.IN --watch SEED", ""), "1,7,1,1");
}

#[test]
fn block_runs_one_macro_with_its_own_params() {
    let scratch = Scratch::with("a.yaml", "macros: {GAIN: {params: {k: 2}, inputs: {x: INT}, outputs: {y: k * x}}}");
    let trace = scratch.run("run a.yaml --block gain --set k=5 --set x=3 --scans 1 --format csv");
    assert_eq!(trace.success(), "scan,y\n1,15\n");
}

#[test]
fn a_failed_always_prints_its_scan_names_its_cell_and_ends_the_run() {
    let diagram = "outputs: {one: 1}\nblocks: {due: {from: NOW * index, grid: 3}}\nalways: {in time: due < T#50ms}";
    for (option, rows) in [("", "1,1\n2,1\n3,1\n4,1\n"), ("--changes", "1,1\n4,1\n"), ("--last", "4,1\n")] {
        let run = Scratch::with("a.yaml", diagram).run(&format!("run a.yaml --format csv {option}"));
        assert_eq!((run.status, run.stdout), (1, format!("scan,one\n{rows}")));
        assert_mentions(&run.stderr, &["scan 4", "in time", "[2]"]);
    }
}

#[test]
fn bad_usage_is_status_two_and_names_the_cause() {
    let scratch = Scratch::with("a.yaml", COUNTER);
    for (options, cause) in [
        ("--for 5", "needs a unit"),
        ("--scans 5s", "--for"),
        ("--scans 1 --for 1s", "cannot be used with"),
        ("--set go", "NAME=VALUE"),
        ("--set go=7", "BOOL"),
        ("--until count", "BOOL"),
        ("--watch cuont", "did you mean count?"),
        ("--block NONE", "NONE"),
        ("--inputs gone.csv", "gone.csv"),
        ("-o a.yaml", "would overwrite"),
    ] {
        assert_mentions(&scratch.run(&format!("run a.yaml {options}")).refusal(), &[cause]);
    }
    assert_eq!(scratch.read("a.yaml"), COUNTER);
}

#[test]
fn only_check_tells_of_unused_names() {
    let scratch = Scratch::with("a.yaml", "inputs: {spare: BOOL}\noutputs: {one: 1}");
    assert_eq!(scratch.run("run a.yaml").stderr, "");
    let check = scratch.run("check a.yaml");
    assert_mentions(&check.stderr, &["W101", "spare"]);
    assert_eq!(check.success(), "a.yaml: ok, 1 warning\n");
}
