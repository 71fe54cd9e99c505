//! Arrays, structures, loops, methods and strings: their names, their limits and what stops a run.

use crate::support::{Scratch, assert_mentions};

fn program(before: &str, variables: &str, body: &str) -> Scratch {
    Scratch::with("main.st", format!("{before} PROGRAM Main {variables} END_VAR\n{body}\nEND_PROGRAM\n"))
}

/// The trace, which the imported diagram must give too.
#[track_caller]
fn trace(scratch: &Scratch, options: &str, inputs: &str) -> String {
    scratch.run("import main.st --dialect codesys -o main.yaml").success();
    let [source, imported] = ["main.st --dialect codesys", "main.yaml"]
        .map(|what| scratch.run_with_input(&format!("run {what} {options} --inputs - --format csv"), inputs).success());
    assert_eq!(source, imported);
    source
}

#[test]
fn cells_and_members_go_by_the_sources_paths() {
    let scratch = program(
        "TYPE Slot : STRUCT dose : INT := 1; used : BOOL; END_STRUCT; END_TYPE",
        "VAR gain : ARRAY[-1..0] OF INT := [2, 3]; slots : ARRAY[5..6] OF Slot; index : INT; m : ARRAY[1..1, 0..1] OF INT;",
        "slots[6].dose := slots[6].dose * gain[0]; m[1, index] := gain[index - 1];",
    );
    let found = trace(&scratch, "--watch slots[6].dose --watch m", "gain[0],index\n,0\n5,1\n");
    let header = r#"scan,slots[6].dose,"m[1,0]","m[1,1]""#;
    assert_eq!(found, format!("{header}\n1,3,2,0\n2,15,2,5\n"));
}

#[test]
fn a_large_buffer_stays_a_few_lines() {
    let scratch = program("", "VAR ring : ARRAY[0..9999] OF DINT; k, x : DINT;", "x := ring[k]; ring[k] := x + 7;");
    assert_eq!(trace(&scratch, "--watch x", "k\n9999\n3\n9999\n"), "scan,x\n1,0\n2,0\n3,7\n");
    assert!(scratch.read("main.yaml").lines().count() < 20);
}

#[test]
fn an_index_stops_the_run_only_where_its_value_matters() {
    let body = "y := k <= 3 AND a[k] > 5;\nIF go THEN y := a[k] > 1 AND a[k] < 9; END_IF;";
    let scratch = program("", "VAR a : ARRAY[1..3] OF INT; k : INT; go, y : BOOL;", body);
    let outcome = scratch.run_with_input("run main.st --inputs -", "k,go\n17,0\n17,1\n1,0\n");
    assert_eq!(outcome.status, 1);
    assert_mentions(&outcome.stderr, &["scan 2", "main.st:3", "index of a", "it is 17"]);
    scratch.run_with_input("run main.st --bounds ignore --inputs -", "k,go\n17,1\n").success();
    let literal = program("", "VAR a : ARRAY[1..3] OF INT;", "a[0] := 1;");
    assert_mentions(&literal.run("import main.st").refusal(), &["E116", "main.st:2"]);
}

#[test]
fn a_loop_gets_the_passes_that_can_be_inferred_and_stops_past_them() {
    for (bound, body, options, passes) in [
        ("n : INT", "a[i] := 1;", "", 70),
        ("n : INT", "a[i MOD 2 + 1] := 1;", "", 64),
        ("n : INT(0..80)", "", "", 80),
        ("n : INT := 9", "", "", 9),
        ("n : INT := 9", "", "--loop-limit 11", 11),
        ("n : INT", "", "--loop-limit 3", 3),
    ] {
        let variables = format!("VAR_OUTPUT count : INT; END_VAR VAR a : ARRAY[1..70] OF INT; i : INT; {bound};");
        let scratch =
            program("", &variables, &format!("count := 0; FOR i := 1 TO n DO count := count + 1; {body} END_FOR;"));
        let command = format!("run main.st {options} --inputs - --format csv --engine reference");
        let outcome = scratch.run_with_input(&command, format!("n\n{passes}\n{}\n", passes + 1));
        assert_mentions(&outcome.stdout, &[&format!("\n1,{passes}\n")]);
        assert_mentions(&outcome.stderr, &["scan 2", "main.st:2", "--loop-limit"]);
    }
}

#[test]
fn a_constant_that_bounds_a_loop_cannot_be_changed_behind_its_back() {
    let scratch =
        program("", "VAR CONSTANT N : INT := 3; END_VAR VAR i, x : INT;", "FOR i := 1 TO N DO x := x + 1; END_FOR;");
    assert_mentions(&scratch.run("run main.st --set N=5 --scans 1").refusal(), &["no param or input `N`"]);
}

#[test]
fn what_multiplies_is_refused_before_the_work() {
    let nested = |head: &str, end: &str| {
        ["a", "b", "c", "d"].map(|it| head.replace('#', it)).concat() + "x := x * k;" + &end.repeat(4)
    };
    for (variables, body, mentioned) in [
        ("", nested("FOR # := 1 TO 1000 DO ", "END_FOR;"), "main.st:2"),
        ("", nested("WHILE # < k DO # := # + 1;", "END_WHILE;"), "main.st:2"),
        ("big : ARRAY[0..1024, 0..1023] OF INT;", "x := big[k, k];".into(), "`big`"),
    ] {
        let scratch = program("", &format!("VAR a, b, c, d, k, x : DINT; {variables}"), &body);
        assert_mentions(&scratch.run("import main.st").refusal(), &["E002", mentioned]);
    }
}

#[test]
fn in_outs_are_references_and_may_be_arrays_or_blocks() {
    let before = "
        FUNCTION Total : INT VAR_IN_OUT a : ARRAY[*] OF INT; END_VAR VAR i : DINT; END_VAR
        FOR i := LOWER_BOUND(a, 1) TO UPPER_BOUND(a, 1) DO Total := Total + a[i]; a[i] := a[i] + 1; END_FOR END_FUNCTION
        FUNCTION_BLOCK Kick VAR_IN_OUT c : CTU; END_VAR c(CU := NOT c.CU); END_FUNCTION_BLOCK";
    let variables = "VAR_INPUT k : INT; END_VAR VAR a : ARRAY[3..4] OF INT := [1, 2]; x : INT; n : CTU; kick : Kick;";
    let scratch = program(before, variables, "x := Total(a); kick(c := n);");
    assert_eq!(trace(&scratch, "--watch x --watch n.CV", "k\n0\n0\n0\n"), "scan,x,n.CV\n1,3,1\n2,5,1\n3,7,2\n");
}

const METERS: &str = "
    INTERFACE IMeter METHOD Book : INT VAR_INPUT n : INT; END_VAR END_METHOD END_INTERFACE
    FUNCTION_BLOCK Meter IMPLEMENTS IMeter VAR sum : INT; END_VAR
    METHOD Book : INT VAR_INPUT n : INT; END_VAR sum := sum + n; Book := THIS^.sum; END_METHOD END_FUNCTION_BLOCK";

#[test]
fn an_interface_variable_works_unless_it_changes() {
    let variables = "VAR one, two : Meter; it : IMeter; k, x : INT;";
    let scratch = program(METERS, variables, "it := one; x := it.Book(k);");
    assert_eq!(trace(&scratch, "--watch x --watch one.sum", "k\n2\n3\n"), "scan,x,one.sum\n1,2,2\n2,5,5\n");
    let changing = program(METERS, variables, "IF k > 0 THEN it := one; ELSE it := two; END_IF; x := it.Book(k);");
    assert_mentions(&changing.run("import main.st").refusal(), &["E503", "interface variable that changes"]);
}

#[test]
fn strings_are_labels() {
    let body = "IF mode = 'Auto' THEN text := 'It$'s  on, #1: // (*'; ELSIF mode <> 'auto' THEN text := mode; END_IF;";
    let scratch = program("", "VAR mode : STRING := 'auto'; text : STRING;", body);
    let found = trace(&scratch, "--watch text", "scan,mode\n2,Auto\n");
    assert_eq!(found, "scan,text\n1,\n2,\"It's  on, #1: // (*\"\n");
    scratch.run_args(&["run", "main.st", "--set", "mode='Auto'", "--until", "mode = 'Auto'"]).success();
    assert_mentions(&scratch.run("run main.st --set mode=AUTO --scans 1").refusal(), &["AUTO"]);
}
