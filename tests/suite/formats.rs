//! The four forms of a trace.

use crate::support::{Scratch, assert_mentions};

const EVERY_KIND: &str = "
name: Every $end kind
cycle: 1.5ms
enums: {Phase: [idle, busy]}
blocks:
  n: {type: DELAY, INIT: INT#0, IN: n + 1}
outputs:
  on: n > 1
  below: -n
  bits: TO_BYTE(n) OR 16#80
  ratio: 3.0 / TO_REAL(n)
  clock: NOW
  phase: IF on THEN Phase#busy ELSE Phase#idle
  line: {from: index = n, grid: 2}
  board: {from: index * n * 2, grid: [2, 2]}
";

fn trace(options: &str) -> String {
    Scratch::with("a.yaml", EVERY_KIND).run(&format!("run a.yaml --scans 3 {options}")).success()
}

#[test]
fn csv_has_a_column_for_each_cell() {
    let expected = "\
scan,on,below,bits,ratio,clock,phase,line[0],line[1],board[0],board[1],board[2],board[3]
1,0,0,128,inf,0,idle,1,0,0,0,0,0
2,0,-1,129,3.0,1.5,idle,0,1,0,2,4,6
3,1,-2,130,1.5,3,busy,0,0,0,4,8,12
";
    assert_eq!(trace("--format csv"), expected);
}

#[test]
fn json_lines_nest_grids_and_quote_what_is_no_number() {
    let trace = trace("--format jsonl");
    let expected = [
        r#"{"scan":1,"on":false,"below":0,"bits":128,"ratio":"inf","clock":0,"phase":"idle","line":[true,false],"board":[[0,0],[0,0]]}"#,
        r#"{"scan":2,"on":false,"below":-1,"bits":129,"ratio":3.0,"clock":1.5,"phase":"idle","line":[false,true],"board":[[0,2],[4,6]]}"#,
        r#"{"scan":3,"on":true,"below":-2,"bits":130,"ratio":1.5,"clock":3,"phase":"busy","line":[false,false],"board":[[0,4],[8,12]]}"#,
    ];
    assert_eq!(trace.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn vcd_holds_the_changes() {
    insta::assert_snapshot!(trace("--format vcd"));
}

#[test]
fn the_table_is_aligned_and_draws_boards() {
    insta::assert_snapshot!(trace("--watch on --watch ratio --watch line") + &trace("--last"));
}

#[test]
fn labels_stay_text_in_every_format() {
    let watches = "--scans 1 --watch -n --watch 'MAX(n, 1)' --watch 'n\n+ 1'";
    let run = |format| Scratch::with("a.yaml", EVERY_KIND).run(&format!("run a.yaml {watches} --format {format}"));
    assert_eq!(run("csv").success(), "scan,'-n,\"MAX(n, 1)\",n + 1\n1,0,1,1\n");
    assert_eq!(run("jsonl").success(), "{\"scan\":1,\"-n\":0,\"MAX(n, 1)\":1,\"n + 1\":1}\n");
    assert_mentions(&run("vcd").success(), &[" MAX(n,1) $end", " n_+_1 $end", "module Every__end_kind $end"]);
}

#[test]
fn an_expression_over_a_grid_is_in_brackets_before_the_index() {
    assert!(trace("--format csv --watch 'NOT line'").starts_with("scan,(NOT line)[0],(NOT line)[1]\n"));
}

#[test]
fn a_signal_called_scan_does_not_hide_the_number_of_the_scan() {
    let scratch = Scratch::with("a.yaml", "outputs: {scan: 7}");
    assert_eq!(scratch.run("run a.yaml --scans 1 --format jsonl").success(), "{\"scan\":1,\"(scan)\":7}\n");
    let trace = scratch.run("run a.yaml --scans 2 --format csv").success();
    assert_eq!(scratch.run_with_input("run a.yaml --inputs - --format csv", &trace).success(), trace);
}
