//! Logs from historians, pandas and spreadsheets, and rows that must not be lost in silence.

use crate::support::{Outcome, Scratch, assert_mentions};

const PLANT: &str = "
cycle: 1s
inputs: {level: {type: REAL, unit: m}, wait: TIME}
outputs: {twice: level * 2}
tests: {log: {vectors: log.csv}}
";
const TRACE: &str = "scan,twice\n1,2.0\n2,4.0\n3,4.0\n4,6.0\n";

fn with_log(table: &str, line: &str) -> Outcome {
    let scratch = Scratch::with("a.yaml", PLANT);
    scratch.write("log.csv", table);
    scratch.run(line)
}

fn run(table: &str, options: &str) -> Outcome {
    with_log(table, &format!("run a.yaml --inputs log.csv --format csv {options}"))
}

fn timed(header: &str, [a, b, c]: [&str; 3]) -> String {
    format!("{header}\n{a},1\n{b},2\n{c},3\n")
}

#[test]
fn a_log_is_read_as_it_is() {
    let logs = [
        timed("time,level", ["2026-03-01 08:00:00", "2026-03-01 08:00:01", "2026-03-01 08:00:03"]),
        timed("Timestamp,level", ["2026-03-29T01:59:59+01:00", "2026-03-29T03:00:00+02:00", "2026-03-29T01:00:02Z"]),
        timed(",level", ["2026-02-28 23:59:59", "2026-03-01", "2026-03-01 00:00:02"]),
        timed("Date,Time,level", ["31.12.2025,23:59:59", "01.01.2026,00:00:00", "01.01.2026,00:00:02"]),
        timed("DateTime,level", ["3/1/2026 11:59:59 AM", "3/1/2026 12:00:00 PM", "3/1/2026 12:00:02 PM"]),
        timed("time,level", ["1/31/26 23:59:59", "2/1/26 0:00", "2/1/26 0:00:02"]),
        timed("timestamp,level", ["23:59:59", "00:00:00", "00:00:02"]),
        timed("time,level", ["8:00:00 AM", "8:00:01 AM", "8:00:03 AM"]),
        timed("time,level", ["1772352000000", "1772352001000", "1772352003000"]),
        timed("time (s),level", ["1772352000.5", "1772352001.5", "1772352003.5"]),
        timed("timestamp_ns,level", ["1772352000000000000", "1772352001000000000", "1772352003000000000"]),
        timed("Time [s],Level [m]", ["0", "1", "3s"]),
        timed("time/min,level (m)", ["0", "0.01", "0.05"]),
        timed("\"time\n(s)\",\"level\n(m)\"", ["0", "1", "3"]),
        timed("time,level\ns,m", ["0", "1", "3"]),
        timed("time,level\n-,-", ["0", "1000", "3000"]),
        timed(",scan,level", ["0.0,1", "1.0,2", "2.0,4"]),
        timed("scan,level\n,[m]", ["1", "2", "4"]),
        timed("Level (test 3)\nDate,Time\ntime,level", ["0", "1000", "3000"]),
        timed(",scan,level", ["7,1", "3,2", "9,4"]),
        timed("Unnamed: 0,scan,level", ["0,1", "1,2", "2,4"]),
        timed("scan,time,level", ["1,2026-03-01 08:00:00", "2,2026-03-01 08:00:01", "4,2026-03-01 08:00:03"]),
        timed(&format!("{}scan,level", "A title\n".repeat(100)), ["1", "2", "4"]),
        ",level\n0,1\n1,2\n2,2\n3,3\n".into(),
        "scan,level,# notes\n1,1,\"# one\n2,9\"\n\"# two\n2,8\",\n2,2,\n4,3,\n".into(),
    ];
    for log in logs {
        let run = run(&log, "");
        assert_eq!((&*run.stdout, &*run.stderr), (TRACE, ""), "{log}");
    }
}

#[test]
fn a_unit_of_time_holds_for_an_input_too() {
    assert_eq!(run("wait (s)\n1.5\n", "--watch wait").success(), "scan,wait\n1,1500\n");
}

#[test]
fn an_ignored_column_may_hold_anything() {
    let log = "Note (free),scan,by,level\n\"a, \"\"b\"\"\n2,9\",1,[night,1\nPump # 3,2,3\" line,2\n\"0,5\",4,# me,3\n";
    let run = run(log, "--ignore-column note --ignore-column BY");
    assert_eq!((&*run.stdout, &*run.stderr), (TRACE, ""));
}

#[test]
fn clock_times_go_on_past_midnight() {
    let trace = run(&timed("time,level", ["23:59:58", "23:59:59", "00:00:01"]), "--changes").success();
    assert_eq!(trace, "scan,twice\n1,0.0\n86399,2.0\n86400,4.0\n86402,6.0\n");
}

#[test]
fn what_is_read_as_documented_but_hardly_as_meant_draws_a_warning() {
    let cases: [(&str, &[&str]); 7] = [
        ("level (cm)\n1", &["W208", "in cm"]),
        ("time,level\n08:00:00,1", &["W205", "`timestamp`"]),
        ("timestamp,level\n46095.3333333333,1", &["W205", "day number"]),
        ("time,level\n1772352000,1", &["W205", "`time (s)`"]),
        ("time,level\n0,1\n1,2\n2,3\n3,4", &["W204", "log.csv:4", "2 rows", "milliseconds"]),
        ("level,twice\n1,2\n#Error,4\n3,6", &["W207", "log.csv:3"]),
        ("level\n1\n######\n3", &["W207", "log.csv:3"]),
    ];
    for (log, parts) in cases {
        let run = run(log, "--scans 2");
        assert_mentions(&run.stderr, parts);
        run.success();
    }
}

#[test]
fn nothing_that_may_be_a_value_is_passed_over() {
    let long_title = format!("{}scan,level\n1,1", "A title\n".repeat(101));
    for (log, cause) in [
        ("level;twice\n1;2\n#VALEUR!;999", "#VALEUR!"),
        ("level|twice\n1|2\n#N/A  |999", "#N/A"),
        ("level,twice\n1,2\n########,999", "########"),
        ("level\nBad\n1", "`Bad` does not fit"),
        ("scan,level\n1,m\n2,1", "`m` does not fit"),
        ("time,level\n0,1\nms,m", "`m` does not fit"),
        ("time (frames),level\n5,1", "`frames` is not one of"),
        (",level\n0,1\n5,2", "has no name"),
        (",level\n2.5,1", "has no name"),
        ("scan,level,twice\n1,1,\"a\n2,2,3\" pipe", "quote is not closed"),
        ("time,level\n3/1/2026,1\n3/2/2026,2", "day or its month first"),
        ("time,level\n2026-03-01,1\n5,2", "have a date"),
        ("time,level\n2026-03-02,1\n2026-03-01,2", "out of order"),
        ("time,level\n09:00:00,1\n08:00:00,2", "out of order"),
        ("scan,level,notes\n1,1,start", "--ignore-column notes"),
        (&long_title, "limit of 100 lines"),
    ] {
        assert_mentions(&run(log, "").refusal(), &[cause]);
    }
}

#[test]
fn vectors_say_what_they_leave_unjudged() {
    for (log, warning) in [
        ("level\n1\n2", "expect no value"),
        ("level,twice\n1,\n2,", "expect no value"),
        ("time,level,twice\n0,1,2\n1,2,999\n2,3,6", "`twice` is never judged"),
    ] {
        for command in ["test a.yaml", "check a.yaml"] {
            let outcome = with_log(log, command);
            assert_mentions(&outcome.stderr, &[warning]);
            outcome.success();
        }
    }
    assert_eq!(with_log("time,level,twice\n0,1,\n1000,2,\n1000,,4", "test a.yaml").stderr, "");
}

#[test]
fn vectors_judge_all_but_the_columns_to_ignore() {
    let scratch = Scratch::with("a.yaml", PLANT.replace("log.csv", "log.csv, ignore: [notes]"));
    for (last, status) in [(4, 0), (5, 1)] {
        scratch.write("log.csv", format!("level,notes,twice\n1,start,2\n2,,{last}\n"));
        assert_eq!(scratch.run("test a.yaml").status, status);
    }
}
