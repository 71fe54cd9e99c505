//! Files as people keep them, the options of `use`, and what is refused.

use super::rows;
use crate::support::{Scratch, assert_mentions};

const COUNTER: &str = "PROGRAM Main\nVAR n : INT; END_VAR\nn := n + 1;\nEND_PROGRAM\n";

#[test]
fn words_of_the_grammar_can_be_variables() {
    let text = "program Main\nvar step, action, method : int; end_stop : bool; end_var\n\
                step := step + 1; case step of 2: action := step; end_case\nmethod := action; end_stop := method > 0;";
    assert_eq!(
        rows(&Scratch::with("main.ST", text), "main.ST --scans 2 --watch method --watch end_stop"),
        "1,0,0 2,2,1"
    );
}

#[test]
fn a_method_in_a_file_of_its_own_finds_its_block() {
    let scratch = Scratch::with("app/PLC_PRG.st", "VAR m : Meter; n : INT; END_VAR\nn := m.Add(2);");
    scratch.write("app/Meter (FB).st", "FUNCTION_BLOCK Meter\nVAR sum : INT; END_VAR");
    scratch.write("app/Meter.Add.st", "METHOD Add : INT\nVAR_INPUT x : INT; END_VAR\nsum := sum + x; Add := sum;");
    assert_eq!(rows(&scratch, "app --scans 2 --watch n"), "1,2 2,4");
}

#[test]
fn a_fault_stops_only_what_uses_it_and_each_is_named() {
    let scratch = Scratch::with("app/main.st", COUNTER);
    scratch.write("app/odd.st", "FUNCTION_BLOCK Odd\nVAR\n a INT;\n b : ARRAY OF INT;\nEND_VAR\nEND_FUNCTION_BLOCK");
    assert_eq!(rows(&scratch, "app --scans 1"), "1,1");
    assert_mentions(&scratch.run("check app --pou Odd").refusal(), &["odd.st:3", "odd.st:4"]);
}

#[test]
fn a_copy_of_a_pou_is_passed_over_and_another_version_is_refused() {
    let scratch = Scratch::with("app/main.st", COUNTER);
    scratch.write("app/old/main.st", COUNTER);
    assert_eq!(rows(&scratch, "app --scans 1"), "1,1");
    scratch.write("app/old/main.st", COUNTER.replace('1', "2"));
    assert_mentions(&scratch.run("check app").refusal(), &["declared again"]);
}

#[test]
fn what_is_no_one_project_or_is_too_deep_is_refused() {
    let scratch = Scratch::with("two/a/a.plcproj", "<Project/>");
    scratch.write("two/b/b.plcproj", "<Project/>");
    scratch.write("none/notes.txt", "");
    scratch.write("deep.st", format!("PROGRAM P VAR a : {} INT; END_VAR", "ARRAY[0..0] OF ".repeat(5000)));
    assert_mentions(&scratch.run("check two").refusal(), &["E502", "a.plcproj", "b.plcproj"]);
    assert_mentions(&scratch.run("check none").refusal(), &["no PLC project"]);
    assert_mentions(&scratch.run("check deep.st").refusal(), &["E002"]);
    scratch.write("app/main.st", COUNTER);
    assert_mentions(&scratch.run("import app -o app/main.st").refusal(), &["main.st"]);
}

#[test]
fn use_takes_the_options_of_a_project() {
    let line = "PROGRAM A VAR s : Scale; END_VAR VAR_OUTPUT w : INT; END_VAR s(); w := s.Grams; END_PROGRAM\n\
                PROGRAM B VAR_OUTPUT n : INT; END_VAR n := n + 1; END_PROGRAM";
    let scratch = Scratch::with("rig/line/all.st", line);
    scratch
        .write("rig/scale.st", "FUNCTION_BLOCK Scale VAR_OUTPUT Grams : INT; END_VAR Grams := 7; END_FUNCTION_BLOCK");
    let rig = "use: [{file: line, all_programs: true, with: [scale.st], dialect: beremiz}]\n\
               blocks: {plc: {type: LINE}}\noutputs: {sum: plc.A.w + plc.B.n}";
    scratch.write("rig/rig.yaml", rig);
    assert_eq!(rows(&scratch, "rig/rig.yaml --scans 2"), "1,8 2,9");
}

#[test]
fn a_structure_is_watched_in_its_declared_order() {
    let text =
        "TYPE S : STRUCT w : INT; r : INT := 3; END_STRUCT END_TYPE PROGRAM P VAR s : S; END_VAR s.w := s.r + 1;";
    assert_eq!(rows(&Scratch::with("p.st", text), "p.st --scans 1 --watch s"), "1,4,3");
}

#[test]
fn an_import_keeps_the_addresses_that_can_be_served() {
    let text = "PROGRAM P VAR a AT %IX0.1 : BOOL; b AT %ID0 : DINT; q AT %QW3 : INT; r AT %QW4 : REAL; END_VAR\n\
                IF a THEN q := DINT_TO_INT(b); r := 1.0; END_IF; END_PROGRAM";
    let map = Scratch::with("p.st", text).run("serve p.st --map --format csv").success();
    assert_mentions(&map, &["a,coil,10001,", "b,holding,20000,", "q,holding,3,", "r,input,20000,"]);
}
