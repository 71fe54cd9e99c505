//! Input tables as people and spreadsheets save them.

use std::io::{BufRead, BufReader, Write};

use crate::support::{Outcome, Scratch, assert_mentions};

const PLANT: &str = "
enums: {Mode: [slow, fast]}
inputs: {start: BOOL, größe: INT, level: REAL, wait: TIME, mode: Mode, layout: {type: INT, grid: [2, 2]}}
outputs: {motor: start, a: größe, b: level, c: wait, d: mode, e: 'layout[1, 1]'}
";

const CLEAN: &str = "scan,start,größe,level,wait,mode,layout[3]\n1,1,5,2.5,100,fast,\n3,0,255,-0.25,1500,,7\n";
const TRACE: &str = "scan,motor,a,b,c,d,e\n1,1,5,2.5,100,fast,0\n2,1,5,2.5,100,fast,0\n3,0,255,-0.25,1500,fast,7\n";

fn run(table: impl AsRef<[u8]>, options: &str) -> Outcome {
    let scratch = Scratch::with("a.yaml", PLANT);
    scratch.write("my inputs.csv", table);
    scratch.run(&format!("run a.yaml --inputs 'my inputs.csv' --format csv {options}"))
}

/// The values of one input in each scan, parted by spaces.
#[track_caller]
fn column(table: &str, input: &str) -> String {
    let trace = run(table, &format!("--watch {input}")).success();
    trace.lines().skip(1).map(|line| line.split_once(',').unwrap().1).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_untidy_table_gives_the_trace_of_the_clean_one() {
    let semicolons = CLEAN.replace(',', ";").replace('.', ",");
    let quoted = format!("\"{}", CLEAN.replace(',', "\", \"").replace('\n', "\"\n\""));
    let variants = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_uppercase(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",,\r\n,,,\r\n\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " # a note, \"unquoted\n# another\n"),
        CLEAN.replace("layout[3]", "layout[1, 1]"),
        CLEAN.replace("2.5", "\"2,5\"").replace("-0.25", "\"-0,25\""),
        CLEAN.replace("1,1,5,", "1.0,On,5.0,").replace("3,0,255", "3,no,16#FF").replace("1500", "T#1.5s"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        quoted.strip_suffix('"').unwrap().to_owned(),
        format!("\u{feff}# in.csv\n{CLEAN}"),
        format!("Pump test, 3\" line\nStart,Monday\n2024\n05.01.2024,12:00\n\n{CLEAN}"),
        format!("Motor\n\n{CLEAN}"),
        format!("sep=;\n{semicolons}"),
        format!("Log;;;\n{semicolons}"),
    ];
    for table in variants {
        let run = run(&table, "");
        assert_eq!((&*run.stdout, &*run.stderr), (TRACE, ""), "{table}");
    }
    let wide = CLEAN.replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert_eq!(run([&[0xff, 0xfe], &wide[..]].concat(), "").success(), TRACE);
    assert_eq!(run(CLEAN.chars().map(|c| c as u8).collect::<Vec<u8>>(), "").success(), TRACE);
}

#[test]
fn a_time_takes_effect_in_the_first_scan_at_or_after_it() {
    assert_eq!(column("time,größe\n0,1\n10.5,2\nT#20ms,3\n0:00:00.04,4", "größe"), "1 1 3 3 4");
}

#[test]
fn without_scan_or_time_each_row_is_a_scan() {
    assert_eq!(column("größe,start\n1,\n,1\n3,", "größe"), "1 1 3");
    assert_eq!(column("level\n1,5,\n2;;\n,,", "level"), "1.5 2.0");
    let gap = run("größe\n1\n\n2\n\n", "--watch größe");
    assert_mentions(&gap.stderr, &["W201", "my inputs.csv:3"]);
    assert_eq!(gap.success(), "scan,größe\n1,1\n2,2\n");
}

#[test]
fn a_recorded_trace_can_be_fed_back() {
    let watches = "--watch start --watch level --watch wait --watch mode --watch layout --watch motor";
    let recorded = run(CLEAN, watches).success();
    assert_eq!(run(&recorded, watches).success(), recorded);
}

#[test]
fn rows_for_one_scan_add_up() {
    assert_eq!(column("scan,größe,start\n1,4,\n1,,1\n2,5,", "größe"), "4 5");
}

#[test]
fn a_number_with_three_decimals_is_read_as_the_rest_of_the_table_shows() {
    for (table, values) in [
        ("scan,level\n1,1.234", "1.234"),
        ("scan;level\n1;1,234", "1.234"),
        ("scan;level\n1;1.234\n2;0.5", "1.234 0.5"),
        ("scan;level\n1;1.234\n2;0,5", "1234.0 0.5"),
        ("scan\tlevel\n1\t1,234\n2\t2,5", "1.234 2.5"),
        ("scan,level\n1,\"1,234\"\n2,\"1,234.5\"", "1234.0 1234.5"),
    ] {
        assert_eq!(column(table, "level"), values, "{table}");
    }
}

#[test]
fn a_number_that_only_the_delimiter_settles_draws_one_warning() {
    let warnings = run("scan;level\n1;1,234\n2;2,345", "").stderr;
    assert_eq!(warnings.matches("W203").count(), 1, "{warnings}");
    assert_eq!(run("scan,level\n1,1.234", "").stderr, "");
}

#[test]
fn a_number_that_nothing_settles_is_an_error() {
    for table in [
        "scan;level\n1;1.234",
        "scan,level\n1,\"1,234\"",
        "scan\tlevel\n1\t1,234",
        "scan;größe\n1;1,000",
        "scan\tgröße\n1\t1.000",
        "scan,level\n1,1.234\n2,\"2,5\"",
        "scan;level\n1;0.5\n2;0,5\n3;1,234",
    ] {
        assert_mentions(&run(table, "").refusal(), &["E205", "ambiguous"]);
    }
}

#[test]
fn an_error_has_its_line_column_and_cause_and_comes_before_any_scan() {
    for (table, place, cause) in [
        ("scan,strat\n1,1", "1:6", "did you mean start?"),
        ("A title\n\nscan,strat\n1,1", "3:6", "did you mean start?"),
        ("scan,start,START\n", "1:12", "has a column already"),
        ("scan,layout[4]\n", "1:6", "layout[3]"),
        ("scan,layout\n", "1:6", "a grid of 2 x 2"),
        ("1,1\n2,0\nscan,start\n", "1:1", "no header"),
        ("scan,größe\n1,1\n2,40000", "3:3", "-32768 to 32767"),
        ("scan,größe\r1,1\r2,5.5", "3:3", "whole numbers"),
        ("scan,mode\n1,fats", "2:3", "did you mean fast?"),
        ("scan,start\n5,1\n4,0", "3:1", "out of order"),
        ("time,start\n8,1\n4,0", "3:1", "out of order"),
        ("scan,start\n5,1\n5,0", "3:3", "repeated"),
        ("scan,start\n0,1", "2:1", "count from 1"),
        ("scan,start\n,1", "2:1", "has no `scan`"),
        ("scan,time,start\n2,50,1", "2:3", "time of scan 6"),
        ("scan,level\n1,2,5", "2:5", "decimal comma"),
        ("scan,level\n1,\"2", "2:3", "quote"),
        ("level,start\n#DIV/0!,1", "2:1", "#DIV/0!"),
    ] {
        let run = run(table, "");
        assert_eq!(run.stdout, "");
        assert_mentions(&run.refusal(), &[&format!("my inputs.csv:{place}"), cause]);
    }
    assert_mentions(&run("", "").refusal(), &["no header"]);
}

#[test]
fn a_program_on_a_pipe_gets_each_scan_before_it_writes_the_next_row() {
    let scratch = Scratch::with("a.yaml", PLANT);
    let mut child = scratch.spawn("run a.yaml --inputs - --format csv --watch a*2");
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(stdout).lines().skip(1);
    stdin.write_all("größe,start\n".as_bytes()).unwrap();
    for scan in 1..=3 {
        writeln!(stdin, "{scan},1").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), format!("{scan},{}", scan * 2));
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow without --release"]
fn ten_million_rows_pass_through_little_memory() {
    let scratch = Scratch::with("a.yaml", PLANT);
    let rows = "(echo level; seq 10000000)";
    let run = "(ulimit -d 32768; \"$0\" run a.yaml --inputs - --format csv --watch level)";
    assert_eq!(scratch.shell(&format!("{rows} | {run} | tail -n 1")).success(), "10000000,10000000.0\n");
}
