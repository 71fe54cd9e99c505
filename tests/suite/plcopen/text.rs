//! Structured Text, and the kinds of variables and POUs.

use super::Trace;
use super::build::{beremiz, codesys, enumeration, main, pou, st};
use crate::support::{Scratch, assert_mentions};

#[test]
fn a_program_reads_as_a_person_would_write_it() {
    let text = "(* Seal-in *)\nmotor := (start OR motor) AND NOT stop;\n\
        run_up(IN := motor, PT := settle); // the drive needs a moment\n\
        IF run_up.Q THEN speed := Twice(limit); ELSE speed := 0; END_IF;\n\
        IF motor THEN hours := hours + 1; END_IF;";
    let sections = "local start@%IX0.0 stop@%IX0.1 motor@%QX0.0 speed:INT@%QW0 run_up:TON settle:TIME=T#2s spare \
        | local constant limit:INT=50 | local retain hours:DINT";
    let twice = pou("function", "Twice", "returns INT | input n:INT", &st("Twice := 2 * n;"));
    insta::assert_snapshot!(Trace::of_xml(&beremiz("", &[main(sections, &st(text)), twice], ""), "", "").yaml);
}

#[test]
fn names_that_mean_something_in_a_diagram_still_work() {
    let block = pou("functionBlock", "Delay", "input type:INT from:INT | output grid:INT", &st("grid := type - from;"));
    let text = "d(type := cycle, from := row); null := d.grid; t(IN := TRUE); t(IN := now, PT := T#0s); on := t.Q;";
    let xml =
        beremiz("", &[main("local cycle:INT=7 row:INT=2 now:BOOL=1 null:INT on d:Delay t:TON", &st(text)), block], "");
    let trace = Trace::of_xml(&xml, "--scans 1", "");
    assert_eq!([trace.column("null"), trace.column("on")], ["5", "1"]);
}

#[test]
fn time_converts_in_seconds_in_beremiz_and_milliseconds_in_codesys() {
    let pous = [main(
        "input t:TIME=T#2500ms | output n:INT r:REAL back:TIME",
        &st("n := TIME_TO_INT(t); r := TIME_TO_REAL(t); back := INT_TO_TIME(n);"),
    )];
    for (xml, expected) in
        [(beremiz("", &pous, ""), ["2", "2.5", "2000"]), (codesys("", &pous, ""), ["2500", "2500.0", "2500"])]
    {
        let trace = Trace::of_xml(&xml, "--scans 1", "");
        assert_eq!(["n", "r", "back"].map(|name| trace.column(name)), expected);
    }
}

#[test]
fn codesys_mixes_types_freely() {
    let text = "w := w + 1; w.15 := w.0; half := i * 0.5; u := i; big := i * 20000 + 240000; pick := SEL(w.0, 1, 2) + 3; minus := 16#FFFF;";
    let xml = codesys(
        "",
        &[main("input i:INT=3 | output w:WORD half:REAL u:UINT big:DINT pick:UINT minus:INT", &st(text))],
        "",
    );
    let trace = Trace::of_xml(&xml, "--scans 2", "");
    let columns = ["w", "half", "u", "big", "pick", "minus"].map(|name| trace.column(name));
    assert_eq!(columns, ["32769 2", "1.5 1.5", "3 3", "300000 300000", "5 4", "-1 -1"]);
}

#[test]
fn enumerations_keep_their_names_and_numbers() {
    let alias = r#"<dataType name="Percent"><baseType><subrangeSigned><range lower="0" upper="100"/><baseType><INT/></baseType></subrangeSigned></baseType><initialValue><simpleValue value="40"/></initialValue></dataType>"#;
    let types = enumeration("Step", "idle=0 fill=10 drain=20") + &enumeration("Mode", "idle busy") + alias;
    let text =
        "CASE step OF idle: step := fill; Step#fill: step := drain; ELSE step := 0; END_CASE code := step + level;";
    let trace = Trace::of_xml(
        &codesys(&types, &[main("output step:Step code:DINT | local level:Percent", &st(text))], ""),
        "--scans 3",
        "",
    );
    assert_eq!([trace.column("step"), trace.column("code")], ["fill drain idle", "50 60 40"]);
}

#[test]
fn blocks_share_globals_and_forget_temporaries() {
    let tally = pou(
        "functionBlock",
        "Tally",
        "external total:INT | input by:INT | temp t:INT=1",
        &st("t := t + by; total := total + t;"),
    );
    let text = "a(by := 1); seen := total; IF go THEN b(by := 10); END_IF;";
    let xml = beremiz(
        "",
        &[main("input go | external total:INT | local seen:INT a:Tally b:Tally", &st(text)), tally],
        "total:INT=100",
    );
    let trace = Trace::of_xml(&xml, "", "go\n0\n1\n0");
    assert_eq!([trace.column("seen"), trace.column("total")], ["102 104 117", "102 115 117"]);
    assert_mentions(&trace.yaml, &["macros:\n  Tally:"]);
}

#[test]
fn an_output_has_its_initial_value_until_the_first_call() {
    let block =
        pou("functionBlock", "Down", "output left:INT=3", &st("IF left = 2 THEN RETURN; END_IF; left := left - 1;"));
    let xml = beremiz(
        "",
        &[main("input go | output n:INT | local d:Down", &st("IF go THEN d(); END_IF; n := d.left;")), block],
        "",
    );
    assert_eq!(Trace::of_xml(&xml, "", "go\n0\n1\n1").column("n"), "3 2 2");
}

#[test]
fn codesys_programs_call_programs_and_actions() {
    let action =
        format!(r#"</interface><actions><action name="Clear"><body>{}</body></action></actions>"#, st("GVL.n := 0;"));
    let program =
        main("output seen:INT far", &st("Sub(); seen := Sub.inner; IF n > 2 THEN Clear(); END_IF far := Idle.flag;"));
    let sub =
        pou("program", "Sub", "local inner:INT sensor@%IX1.0", &st("n := n + BOOL_TO_INT(sensor); inner := n * 10;"));
    let idle = pou("program", "Idle", "local flag", &st("flag := TRUE;"));
    let xml = codesys("", &[program.replace("</interface>", &action), sub, idle], "n:INT");
    let trace = Trace::of_xml(&xml, "", "sensor,flag\n1,0\n1,1\n1,\n1,");
    assert_eq!([trace.column("seen"), trace.column("far")], ["10 20 30 10", "0 1 1 1"]);
}

#[test]
fn retained_variables_survive_a_run() {
    let scratch = Scratch::with(
        "plc.xml",
        beremiz("", &[main("local retain kept:INT | local lost:INT", &st("kept := kept + 1; lost := lost + 1;"))], ""),
    );
    let run = || scratch.run("run plc.xml --scans 3 --last --format csv --retain state").success();
    assert_eq!([run(), run()], ["scan,kept,lost\n3,3,3\n", "scan,kept,lost\n3,6,3\n"]);
}

#[test]
fn a_diagram_can_use_the_xml_and_other_commands_take_it() {
    let scratch = Scratch::with("plc.xml", beremiz("", &[main("input a | output b", &st("b := NOT a;"))], ""));
    scratch.write("rig.yaml", "use: [plc.xml]\nblocks:\n  plc: {type: PLC, a: FALSE}\noutputs:\n  b: plc.b\n");
    assert_eq!(scratch.run("run rig.yaml --scans 1 --format csv").success(), "scan,b\n1,1\n");
    assert_eq!(scratch.run("check plc.xml --pou main").success(), "plc.xml: ok\n");
    assert_mentions(&scratch.run("graph plc.xml --order document").success(), &["digraph"]);
    assert_mentions(&scratch.run("run rig.yaml --pou Main").refusal(), &["for PLCopen XML"]);
}

#[test]
fn long_programs_give_diagrams_in_proportion() {
    let arms: String = (0..400).map(|n| format!("ELSIF k < {n} THEN v{n} := k; ")).collect();
    let text = format!("{} IF FALSE THEN {arms} END_IF;", "x := x + x + k;".repeat(400));
    let variables: String = (0..400).map(|n| format!(" v{n}:INT")).collect();
    let trace = Trace::of_xml(
        &beremiz("", &[main(&format!("local k:INT=397 x:INT{variables}"), &st(&text))], ""),
        "--scans 1",
        "",
    );
    assert_eq!([trace.column("x"), trace.column("v398"), trace.column("v399")], ["-397", "397", "0"]);
    assert!(trace.yaml.len() < 120_000);
}
