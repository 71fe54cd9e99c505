//! How a run ends when something stops it, and where its trace goes.

use crate::support::{Scratch, assert_mentions};

const SUM: &str = "inputs: {a: INT}\noutputs: {b: a + 1}\ntests: {log: {vectors: in.csv}}";

#[test]
fn the_extension_picks_the_format_unless_one_is_given() {
    let scratch = Scratch::with("a.yaml", SUM);
    for (file, options, format) in [
        ("t.CSV", "", "csv"),
        ("t.jsonl", "", "jsonl"),
        ("t.vcd", "", "vcd"),
        ("t.txt", "", "table"),
        ("u.csv", "--format table", "table"),
    ] {
        scratch.run(&format!("run a.yaml -o {file} {options}")).success();
        assert_eq!(scratch.read(file), scratch.run(&format!("run a.yaml --format {format}")).success(), "{file}");
    }
}

#[test]
fn dot_under_the_name_of_a_picture_draws_a_warning() {
    assert_mentions(&Scratch::with("a.yaml", SUM).run("graph a.yaml -o a.png").stderr, &["W206", "dot -Tpng"]);
}

#[test]
fn vcd_names_leave_a_viewer_no_false_range_of_bits() {
    let scratch = Scratch::with("a.yaml", "outputs: {n: {grid: 2, from: TO_INT(index)}, x: {grid: 1, from: 0.5}}");
    let dump = scratch.run("run a.yaml --format vcd --watch n --watch x --watch 'ABS(IN := 1)'").success();
    assert_mentions(&dump, &[" n[1] [15:0] $end", " x[0] [63:0] $end", " ABS(IN__=_1) $end"]);
}

#[test]
fn no_command_writes_over_a_file_that_it_reads_under_any_name() {
    let scratch = Scratch::with("a.yaml", SUM);
    scratch.write("in.csv", "a,b\n1,2\n");
    scratch.write("p.xml", "<project/>");
    for name in ["a.yaml", "in.csv", "p.xml"] {
        std::fs::hard_link(scratch.path(name), scratch.path(&format!("link-{name}"))).unwrap();
    }
    for line in [
        "run a.yaml --inputs in.csv -o link-in.csv",
        "run a.yaml --retain link-a.yaml",
        "graph a.yaml -o link-a.yaml",
        "test a.yaml --junit link-in.csv",
        "import p.xml -o link-p.xml",
    ] {
        assert_mentions(&scratch.run(line).refusal(), &["would overwrite"]);
    }
    let mut from_stdin = scratch.command(&["run", "a.yaml", "--inputs", "-", "-o", "in.csv"]);
    let status = from_stdin.stdin(std::fs::File::open(scratch.path("in.csv")).unwrap()).output().unwrap().status;
    assert_eq!((status.code(), &*scratch.read("in.csv")), (Some(2), "a,b\n1,2\n"));
}

#[test]
fn now_never_wraps() {
    let scratch = Scratch::with("a.yaml", "cycle: 100000d\noutputs: {clock: NOW}\ntests: {long: {steps: [run: 3]}}");
    let run = scratch.run("run a.yaml --scans 3 --format csv");
    assert_eq!(run.stdout, "scan,clock\n1,0\n2,8640000000000\n");
    assert_mentions(&run.refusal(), &["E002", "scan 3"]);
    assert_mentions(&scratch.run("run a.yaml --scans 999 --last").refusal(), &["E002", "scan 3"]);
    assert_eq!(scratch.run("test a.yaml").status, 2);
    scratch.run("run a.yaml --scans 2").success();
    assert_mentions(
        &Scratch::with("a.yaml", "cycle: 100000d\noutputs: {x: 1}").run("run a.yaml").success(),
        &[">292y"],
    );
}

#[cfg(target_os = "linux")]
mod signals {
    use super::*;

    const COUNTER: &str = "blocks: {n: {type: DELAY, INIT: LINT#0, IN: n + 1, retain: true}}\noutputs: {count: n}";
    /// Waits until the program in the background has a handler for SIGTERM.
    const AWAIT_HANDLER: &str =
        "until [ $(( 0x$(awk '/SigCgt/ {print substr($2, 9)}' /proc/$!/status) & 16384 )) != 0 ]; do sleep 0.02; done";

    #[test]
    fn a_hangup_saves_the_trace_and_the_retain_file() {
        let scratch = Scratch::with("a.yaml", COUNTER);
        let run = "\"$0\" run a.yaml --scans 1000000000000 --last -o t.csv --retain r.json";
        let outcome = scratch
            .shell(&format!("env --default-signal=HUP {run} & {AWAIT_HANDLER}; sleep 0.2; kill -HUP $!; wait $!"));
        assert_eq!((outcome.status, scratch.files()), (130, ["a.yaml", "r.json", "t.csv"].map(String::from).to_vec()));
    }

    #[test]
    fn nohup_still_holds() {
        let scratch = Scratch::with("a.yaml", COUNTER);
        let run = "nohup \"$0\" run a.yaml --scans 1000000000000 --last";
        let script =
            format!("{run} & {AWAIT_HANDLER}; sleep 0.1; kill -HUP $!; sleep 0.3; grep State /proc/$!/status; kill $!");
        let outcome = scratch.shell(&script);
        assert!(outcome.stdout.contains("State") && !outcome.stdout.contains("zombie"), "{outcome:?}");
    }

    #[test]
    fn too_little_memory_is_an_error_and_no_abort() {
        let scratch = Scratch::with(
            "a.yaml",
            "blocks: {c: {grid: 4000000, from: 'c[index - 1] + DINT#1'}}\noutputs: {o: 'c[5]'}",
        );
        assert_mentions(
            &scratch.shell("ulimit -d 65536; \"$0\" run a.yaml --scans 2").refusal(),
            &["E002", "memory at hand"],
        );
    }
}
