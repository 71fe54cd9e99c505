//! What cannot be imported is refused, with its place and its cause.

use super::build::{Sheet, beremiz, codesys, main, pou, st};
use crate::support::{Scratch, assert_mentions};

#[track_caller]
fn refusal(xml: &str) -> String {
    Scratch::with("plc.xml", xml).run("import plc.xml").refusal()
}

#[test]
fn each_thing_that_a_pou_needs_is_named() {
    let text = "name := CONCAT(name, 'pump'); day := day; p^ := 1; {c();} chart(); pid(); i := FANCY(i); JMP out;";
    let chart = pou("functionBlock", "Chart", "local a", "<Other/>");
    let unused = pou("functionBlock", "Unused", "local a", "<IL/>");
    let found = refusal(&beremiz(
        "",
        &[main("local i:INT name:string day:DATE p:INT chart:Chart pid:Vendor", &st(text)), chart, unused],
        "",
    ));
    assert_mentions(&found, &["`Main` cannot be imported", "strings", "dates", "pointers", "inline C", "jumps"]);
    assert_mentions(
        &found,
        &[
            "`Chart`, which it uses, needs a body of the kind `Other`",
            "`Vendor`, which the project does not define",
            "`FANCY`",
        ],
    );
    assert!(!found.contains("needs IL"), "{found}");
}

#[test]
fn a_cfc_body_is_not_taken_for_an_empty_one() {
    let chart = r#"<addData><data name="http://www.3s-software.com/plcopenxml/cfc"><CFC/></data></addData>"#;
    assert_mentions(&refusal(&codesys("", &[main("local a", &(st("") + chart))], "")), &["`Main`", "needs CFC"]);
}

#[test]
fn a_wire_of_the_wrong_type_names_its_block_and_pin() {
    let mut sheet = Sheet::new();
    let (number, flag) = (sheet.read("n"), sheet.read("b"));
    let timer = sheet.block("wait:TON", &[("IN", &[flag]), ("PT", &[number])], "Q ET");
    sheet.write((timer, "ET"), "n");
    let sum = sheet.block("ADD", &[("IN1", &[number]), ("IN2", &[flag])], "OUT");
    sheet.write((sum, "OUT"), "n");
    let found = refusal(&beremiz("", &[main("local n:INT b wait:TON", &sheet.body("FBD"))], ""));
    assert_mentions(
        &found,
        &["in `Main`, pin PT of block `wait` (TON) takes TIME, but gets INT", "pin ET of block `wait`"],
    );
    assert_mentions(&found, &["pin IN2 of block ADD (id 5) takes INT, but gets BOOL"]);
}

#[test]
fn an_error_in_text_is_placed_past_entities() {
    let found = refusal(&beremiz("", &[main("local speed:INT a", &st("a := 1 < 2;\na := 2 < sped;"))], ""));
    assert_mentions(&found, &["plc.xml:9:13", "`sped` is not declared", "did you mean speed?"]);
}

#[test]
fn the_pou_must_be_clear() {
    let xml = beremiz("", &["One", "Two"].map(|name| pou("program", name, "local a", &st("a := TRUE;"))), "");
    assert_mentions(&refusal(&xml), &["`One`, `Two`", "--pou"]);
    assert_mentions(&Scratch::with("plc.xml", xml).run("import plc.xml --pou Tow").refusal(), &["did you mean Two?"]);
}

#[test]
fn bad_xml_is_refused_with_a_line() {
    let xml = beremiz("", &[main("local a", &st("a := TRUE;"))], "");
    let entities = xml.replace("<project ", "<!DOCTYPE p [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>\n<project ");
    for (xml, expected) in [
        (&xml[..xml.find("<body>").unwrap() + 3], ["plc.xml:7:", "cut short"]),
        (&xml.replace("</body>", "</bod>"), ["plc.xml:7:", "malformed"]),
        (&xml.replace("TRUE", "&secret;"), ["plc.xml:7:", "secret"]),
        (&entities, ["plc.xml:2:", "DOCTYPE"]),
        (&xml.replace("<body>", &"<a>".repeat(100_000)), ["plc.xml:7:", "nested"]),
        (&xml.replace("TRUE", &"(".repeat(100_000)), ["plc.xml:7:", "nested"]),
        (&xml.replace("a := ", &"IF a THEN ".repeat(100_000)), ["plc.xml:7:", "nested"]),
        ("<html/>", ["plc.xml:1:", "not a PLCopen project"]),
    ] {
        assert_mentions(&refusal(xml), &expected);
    }
}

#[test]
fn calls_that_never_end_or_multiply_are_refused() {
    let endless = pou("function", "Again", "returns INT | input n:INT", &st("Again := Again(n);"));
    assert_mentions(
        &refusal(&beremiz("", &[main("local n:INT", &st("n := Again(n);")), endless], "")),
        &["within itself"],
    );
    let level =
        |n: usize| pou("functionBlock", &format!("L{n}"), &format!("local inner:L{}", n + 1), &st("inner(); inner();"));
    let mut pous: Vec<String> = (0..40).map(level).collect();
    pous.extend([pou("functionBlock", "L40", "output n:INT", &st("n := n + 1;")), main("local top:L0", &st("top();"))]);
    assert_mentions(&refusal(&beremiz("", &pous, "")), &["beyond the limit"]);
}

#[test]
fn a_failed_import_leaves_files_alone() {
    let scratch = Scratch::with("plc.xml", beremiz("", &[main("local a", "<IL/>")], ""));
    scratch.write("kept.yaml", "name: kept");
    scratch.run("import plc.xml -o kept.yaml").refusal();
    assert_mentions(&scratch.run("import plc.xml -o ./plc.xml").refusal(), &["would overwrite"]);
    assert_eq!(scratch.read("kept.yaml"), "name: kept");
}
