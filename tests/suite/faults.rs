//! Output and retain files when a run is cut short or a write fails, and through links and pipes.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::Child;
use std::time::Duration;

use crate::run::COUNTER;
use crate::support::{Outcome, Scratch, assert_mentions};

const SHORT: &str = "run a.yaml --format csv --scans 2";
const TRACE: &str = "scan,count\n1,0\n2,1\n";
const ENDLESS: &str = "run a.yaml --format csv --scans 1000000000000";

fn counter() -> Scratch {
    Scratch::with("a.yaml", COUNTER)
}

/// Sends the signal twice, as `timeout` does.
fn interrupt(scratch: &Scratch, child: &Child) {
    scratch.shell(&format!("kill -INT {0}; kill -INT {0}", child.id())).success();
}

/// Whether it is the counter's trace from scan 1, with no row cut short.
fn is_whole(trace: &str) -> bool {
    trace.ends_with('\n') && trace.lines().skip(1).zip(0..).all(|(row, count)| row == format!("{},{count}", count + 1))
}

#[test]
fn a_failure_before_the_result_leaves_the_old_file() {
    let scratch = counter();
    scratch.write("out.csv", "old");
    scratch.run("run a.yaml --watch nothing -o out.csv").refusal();
    scratch.run_with_input("run a.yaml --inputs - -o out.csv", "go\n1\nmaybe\n").refusal();
    assert_eq!((scratch.read("out.csv"), scratch.files()), ("old".into(), vec!["a.yaml".into(), "out.csv".into()]));
}

#[test]
fn links_are_written_through_and_permissions_kept() {
    let scratch = counter();
    scratch.write("real/old.csv", "old");
    scratch.write("first.csv", "old, and longer than the trace is");
    fs::set_permissions(scratch.path("real/old.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(scratch.path("first.csv"), scratch.path("second.csv")).unwrap();
    for (link, target) in [("to-old", "real/old.csv"), ("to-new", "real/new.csv"), ("to-kept", "real/kept")] {
        symlink(target, scratch.path(link)).unwrap();
    }
    for (written, read) in [("to-old", "real/old.csv"), ("to-new", "real/new.csv"), ("second.csv", "first.csv")] {
        assert_eq!(scratch.run(&format!("{SHORT} -o {written}")).success(), "");
        assert_eq!(scratch.read(read), TRACE);
    }
    scratch.run(&format!("{SHORT} --retain to-kept")).success();
    assert!(scratch.path("to-kept").is_symlink() && scratch.read("real/kept").contains("count"));
    assert_eq!(fs::metadata(scratch.path("real/old.csv")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn pipes_and_open_files_are_written_through() {
    let scratch = counter();
    assert_eq!(scratch.shell(&format!("mkfifo pipe; cat pipe & \"$0\" {SHORT} -o pipe; wait")).success(), TRACE);
    assert!(fs::metadata(scratch.path("pipe")).unwrap().file_type().is_fifo());
    scratch.write("log", "before\n");
    scratch.shell(&format!("\"$0\" {SHORT} -o /dev/stdout >> log")).success();
    assert_eq!(scratch.read("log"), format!("before\n{TRACE}"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_an_error() {
    for command in [SHORT, "list", "graph a.yaml", "check a.yaml"] {
        assert_mentions(&counter().shell(&format!("\"$0\" {command} > /dev/full")).refusal(), &["No space left"]);
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_trace_and_the_old_retain_file() {
    let scratch = counter();
    scratch.run(&format!("{SHORT} -o out.csv --retain kept")).success();
    let kept = scratch.read("kept");
    for (option, file) in [("-o", "out.csv"), ("--retain", "kept")] {
        let errors = scratch.shell(&format!("ulimit -f 0; \"$0\" run a.yaml {option} {file}")).refusal();
        assert_mentions(&errors, &["cannot write", file]);
    }
    assert_eq!((scratch.read("out.csv"), scratch.read("kept")), (TRACE.into(), kept));
    assert_eq!(scratch.files(), ["a.yaml", "kept", "out.csv"]);
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let run = counter().shell(&format!("(\"$0\" {ENDLESS}; echo status $? >&2) | head -n 3"));
    assert_eq!((&*run.stdout, &*run.stderr), (TRACE, "status 0\n"));
}

#[test]
fn ctrl_c_leaves_a_whole_trace_and_saves_what_is_retained() {
    let scratch = counter();
    let mut child = scratch.spawn(&format!("{ENDLESS} --retain kept"));
    let (mut stdout, mut trace) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut trace).unwrap();
    interrupt(&scratch, &child);
    stdout.read_to_string(&mut trace).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(is_whole(&trace));
    let next = scratch.run("run a.yaml --format csv --scans 1 --retain kept").success();
    assert_eq!(next, format!("scan,count\n1,{}\n", trace.lines().count() - 1));
}

#[test]
fn ctrl_c_completes_the_file_of_a_run_that_waits_for_input() {
    let scratch = counter();
    let mut child = scratch.spawn("run a.yaml --format csv --inputs - -o out.csv");
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"go\n1\n1\n").unwrap();
    let is_drafted = || scratch.files().iter().any(|name| name.ends_with(".tmp") && scratch.read(name) == TRACE);
    while !is_drafted() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    interrupt(&scratch, &child);
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).status, 130);
    assert_eq!(scratch.read("out.csv"), TRACE);
}

#[test]
fn a_kill_while_saving_leaves_the_old_retain_file_or_the_new() {
    let diagram = "blocks: {n: {type: DELAY, grid: 5000, IN: 'n[index] + 1', retain: true}}";
    let scratch = Scratch::with("a.yaml", diagram);
    let line = "run a.yaml --scans 1 --retain kept --format csv --watch LEAST(n)=GREATEST(n) --watch n[0]>0";
    scratch.run(line).success();
    for _ in 0..3 {
        let (files, mut child) = (scratch.files(), scratch.spawn(line));
        let is_saving = || scratch.files().iter().any(|name| name.ends_with(".tmp") && !files.contains(name));
        while !is_saving() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(scratch.run(line).success().ends_with("\n1,1,1\n"));
    }
}

#[test]
fn a_retain_file_that_changes_during_a_run_is_not_overwritten() {
    let scratch = counter();
    let mut child = scratch.spawn("run a.yaml --format csv --inputs - --retain kept");
    child.stdin.as_mut().unwrap().write_all(b"go\n1\n").unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 5]).unwrap();
    scratch.write("kept", "someone else's");
    assert_mentions(&Outcome::from(child.wait_with_output().unwrap()).refusal(), &["E207"]);
    assert_eq!(scratch.read("kept"), "someone else's");
}
