//! Each dialect gives what its toolchain gives. The values for `beremiz` are matiec's.

use super::Trace;
use super::build::{RAIL, Sheet, beremiz, codesys, enumeration, main, pou, st};
use super::property::DIALECTS;
use crate::support::{Scratch, assert_mentions};

/// The output `y` in each dialect.
#[track_caller]
fn in_each(sections: &str, body: &str, inputs: &str) -> [String; 4] {
    let scratch = Scratch::with("plc.xml", beremiz("", &[main(sections, body)], ""));
    let column = |dialect| {
        let command = format!("run plc.xml --dialect {dialect} --inputs - --watch y --format csv --engine reference");
        let csv = scratch.run_with_input(&command, inputs).success();
        csv.lines().skip(1).map(|row| row.split_once(',').unwrap().1).collect::<Vec<_>>().join(" ")
    };
    DIALECTS.map(column)
}

#[test]
fn standard_blocks_differ() {
    let block = |ty: &str, call: &str, output: &str, inputs| {
        let result = if output == "CV" { "DINT" } else { "BOOL" };
        in_each(
            &format!("input a | output y:{result} | local b:{ty}"),
            &st(&format!("b({call}); y := b.{output};")),
            inputs,
        )
    };
    assert_eq!(block("CTU", "CU := a, PV := 1", "CV", "a\n1\n0\n1"), ["1 1 1", "1 1 1", "1 1 1", "1 1 2"]);
    assert_eq!(block("CTD_DINT", "CD := a", "CV", "a\n1"), ["0", "0", "0", "-1"]);
    assert_eq!(block("F_TRIG", "CLK := a", "Q", "a\n0\n1\n0"), ["1 0 1", "0 0 1", "0 0 1", "0 0 1"]);
    assert_eq!(block("TON", "IN := a", "Q", "a\n1\n1"), ["0 1", "0 1", "0 1", "1 1"]);
    assert_eq!(block("TOF", "IN := a", "Q", "a\n1\n0\n0"), ["1 1 0", "1 1 0", "1 1 0", "1 0 0"]);
    assert_eq!(block("TP", "IN := a", "Q", "a\n1\n1"), ["1 0", "1 0", "1 0", "0 0"]);
}

#[test]
fn expressions_differ() {
    for (input, output, expression, value, expected) in [
        ("INT", "INT", "x * 100 / 1023", "1023", ["100", "100", "-28", "100"]),
        ("INT", "INT", "DIV(MUL(x, 100), 1023)", "1023", ["-28", "-28", "-28", "100"]),
        ("INT", "DINT", "TO_INT(x * x)", "200", ["-25536"; 4]),
        ("UINT", "BOOL", "x - 2 > 5", "1", ["0", "0", "1", "0"]),
        ("REAL", "BOOL", "x > 0.1", "0.1", ["1", "1", "0", "0"]),
        ("REAL", "INT", "REAL_TO_INT(x)", "-2.5", ["-2", "-2", "-3", "-3"]),
        ("INT", "INT", "MUX(x, 10, 20)", "7", ["0", "0", "20", "20"]),
        ("REAL", "REAL", "DIV(1.0, x)", "0", ["0.0", "0.0", "inf", "inf"]),
        ("TIME", "DINT", "TIME_TO_DINT(x)", "7s", ["7", "7", "7000", "7000"]),
        ("TIME", "BOOL", "x - T# 2s > T#1s", "1s", ["0", "0", "0", "1"]),
        ("TIME", "BOOL", "x / 3 = T#3ms", "10ms", ["0", "0", "0", "1"]),
        ("LTIME", "DINT", "LTIME_TO_DINT(x / 3)", "1ms", ["0", "0", "0", "333333"]),
        ("BOOL", "REAL", "SEL(x, 1, 3) / 2", "1", ["1.0"; 4]),
        ("UINT", "WORD", "UINT_TO_BCD_WORD(ADD_UINT(x, x))", "21", ["66"; 4]),
        ("WORD", "UINT", "WORD_BCD_TO_UINT(x)", "6407", ["1907"; 4]),
    ] {
        let (sections, body) = (format!("input x:{input} | output y:{output}"), st(&format!("y := {expression};")));
        assert_eq!(in_each(&sections, &body, &format!("x\n{value}")), expected, "{expression}");
    }
}

#[test]
fn a_difference_shows_only_where_it_can_matter() {
    let text = "n := n * 3 + k; half := k / 2; r := r * 2.0; wait(IN := r > 0.5, PT := T#1s);";
    let xml = beremiz("", &[main("input k:INT | output n:INT half:INT r:REAL | local wait:TON", &st(text))], "");
    let yaml = Trace::of_xml(&xml, "--scans 1", "").yaml;
    assert!(!yaml.contains("_TO_") && !yaml.contains("macros"), "{yaml}");
}

#[test]
fn a_box_with_no_result_leaves_its_variable_alone() {
    for (function, pins, expected) in [("DIV", ["IN2", "IN1"], ["6 6", "6 0"]), ("MUX", ["K", "IN0"], ["0 6", "6 6"])] {
        let mut sheet = Sheet::new();
        let (key, six) = (sheet.read("x"), sheet.read("INT#6"));
        let block = sheet.block(function, &[("EN", &[RAIL]), (pins[0], &[key]), (pins[1], &[six])], "ENO OUT");
        sheet.write((block, "OUT"), "y");
        let [in_matiec, _, in_strucpp, _] = in_each("input x:INT | output y:INT", &sheet.body("FBD"), "x\n1\n0");
        assert_eq!([in_matiec, in_strucpp], expected);
    }
}

#[test]
fn eno_can_be_read_and_written() {
    let halve = pou("function", "Halve", "returns INT | input n:INT", &st("Halve := n / 2; ENO := n MOD 2 = 0;"));
    let text = "early := t.ENO; t(EN := x > 7); half := Halve(n := x, ENO => ok);";
    let xml = beremiz("", &[main("input x:INT | output early half:INT ok | local t:TON", &st(text)), halve], "");
    let trace = Trace::of_xml(&xml, "", "x\n7\n8\n8");
    assert_eq!(["early", "half", "ok"].map(|name| trace.column(name)), ["1 0 1", "3 4 4", "0 1 1"]);
}

#[test]
fn codesys_short_circuits_and_gives_numbers_to_enumerations() {
    let bump = pou("function", "Bump", "returns BOOL | inOut v:INT", &st("v := v + 1; Bump := TRUE;"));
    let text = "y := a AND_THEN Bump(n); s := s + 1;";
    let program = main("input a | output y n:INT=GVL.first s:Stage", &st(text));
    let scratch =
        Scratch::with("plc.xml", codesys(&enumeration("Stage", "idle fill drain"), &[program, bump], "first:INT=5"));
    let trace = Trace::of(&scratch, "", "", "a\n0\n1");
    assert_eq!([trace.column("n"), trace.column("s")], ["5 6", "fill drain"]);
    assert_mentions(&scratch.run("run plc.xml --scans 3").stderr, &["scan 3", "a value of Stage"]);
}

/// A program whose result depends on `F_TRIG`, as an editor saved it.
fn saved(configuration: &str, date: &str, scaling: u8) -> Scratch {
    let program = main("input a | output y | local f:F_TRIG", &st("f(CLK := a); y := f.Q;"));
    let header =
        format!(r#"<contentHeader modificationDateTime="{date}-01"><scaling x="{scaling}"/></contentHeader><types>"#);
    let xml = beremiz("", &[program], "").replace("\"config\"", &format!("\"{configuration}\""));
    Scratch::with("plc.xml", xml.replace("<types>", &header))
}

#[test]
fn the_dialect_is_detected_and_stated_and_doubt_is_warned_of() {
    for (configuration, date, scaling, dialect, is_in_doubt) in [
        ("config", "2025-01", 10, "beremiz", false),
        ("plant", "2025-01", 10, "beremiz", true),
        ("Config0", "2024-06", 10, "openplc", true),
        ("Config0", "2024-07", 10, "openplc", false),
        ("Config0", "2026-02", 16, "openplc", false),
        ("Config0", "2026-03", 16, "openplc4", false),
    ] {
        let scratch = saved(configuration, date, scaling);
        let said = scratch.run("check plc.xml").stderr;
        assert_mentions(&said, &[&format!("dialect {dialect}\n")]);
        assert_eq!(said.contains("W503") && said.contains("--dialect"), is_in_doubt, "{said}");
        assert!(!scratch.run("check plc.xml --dialect beremiz").stderr.contains("warning"));
    }
}

#[test]
fn the_order_follows_the_editor_and_its_date() {
    let mut sheet = Sheet::new();
    let key = sheet.read("a");
    sheet.block("early:SR", &[("S1", &[key])], "Q1");
    let kept = sheet.read("early.Q1");
    sheet.write(kept, "y");
    let xml = beremiz("", &[main("input a | output y | local early:SR", &sheet.body("FBD"))], "");
    for (date, expected) in [("2025-09", "0 1"), ("2025-10", "1 1")] {
        let header =
            format!(r#"<contentHeader modificationDateTime="{date}-01"><scaling x="16"/></contentHeader><types>"#);
        let trace = Trace::of_xml(&xml.replace("<types>", &header), "", "a\n1\n1");
        assert_eq!(trace.column("y"), expected);
        assert_mentions(&trace.warnings, &["W501", "--order"]);
    }
}

#[test]
fn the_generator_for_matiec_drops_an_instances_initial_values() {
    let xml = beremiz("", &[main("output y | local t:TON=INIT", &st("t(IN := TRUE); y := t.Q;"))], "");
    let scratch = Scratch::with("plc.xml", xml.replace("INIT", "(PT := T#20ms)"));
    let [dropped, kept] = ["", "--dialect codesys"].map(|option| Trace::of(&scratch, option, "--scans 3", ""));
    assert_eq!([dropped.column("y"), kept.column("y")], ["0 1 1", "0 0 1"]);
    assert_mentions(&dropped.warnings, &["W502", "instance `t`"]);
}

#[test]
fn the_configuration_is_never_ignored() {
    let xml = beremiz(
        "",
        &[main("output y:INT | local gain:INT=1 | external base:INT", &st("y := gain + base;"))],
        "base:INT=100",
    );
    let other = r#"<resource name="first"><globalVars><variable name="base"><type><INT/></type></variable></globalVars></resource>"#;
    let setting = r#"<configVars><configVariable instancePathAndName="r.i.gain"><type><INT/></type>
        <initialValue><simpleValue value="21"/></initialValue></configVariable></configVars></configuration>"#;
    let xml = xml.replace("<resource ", &format!("{other}<resource ")).replace("</configuration>", setting);
    let xml = xml.replace("</task>", r#"<pouInstance name="twin" typeName="Main"/></task>"#);
    let trace = Trace::of_xml(&xml.replace("priority=", "single=\"go\" priority="), "--scans 1", "");
    assert_eq!(trace.column("y"), "121");
    assert_mentions(&trace.warnings, &["`twin` is a further instance", "waits for `go`"]);
}

#[test]
fn a_file_that_contradicts_itself_is_refused_by_name() {
    let (mut boxed, mut stored) = (Sheet::new(), Sheet::new());
    boxed.block("pause:TOF", &[], "Q");
    stored.block("pause:TON", &[(r#"IN storage="set""#, &[RAIL])], "Q");
    for (sections, body, mentioned) in [
        ("local twice twice", st("twice := TRUE;"), "`twice` is declared twice"),
        ("external gain:INT", st("gain := 1;"), "external `gain` is of another type"),
        ("local pause:TON", boxed.body("FBD"), "`pause` (TOF) is declared as another type"),
        ("local pause:TON", stored.body("FBD"), "`storage`"),
        ("local t:TON=(PTT:=1)", st("t();"), "no member `PTT`"),
    ] {
        let xml = beremiz("", &[main(sections, &body)], "gain:REAL");
        assert_mentions(&Scratch::with("plc.xml", xml).run("check plc.xml").stderr, &["error", mentioned]);
    }
}

#[test]
fn what_the_librarys_counter_retained_opens_in_a_dialects() {
    let scratch = Scratch::with(
        "plc.xml",
        beremiz("", &[main("output y:INT | local retain c:CTU", &st("c(PV := 5); y := c.CV;"))], ""),
    );
    scratch.write(
        "earlier.yaml",
        "name: Main\nblocks:\n  c: {type: CTU, CU: TRUE, PV: 5, retain: true}\noutputs:\n  y: c.CV\n",
    );
    scratch.run("run earlier.yaml --scans 1 --retain state").success();
    let later = scratch.run("run plc.xml --scans 1 --retain state --format csv");
    assert_eq!([later.stderr, later.stdout], ["", "scan,y\n1,1\n"]);
}
