//! Ladder and Function Block Diagram.

use super::Trace;
use super::build::{RAIL, Sheet, beremiz, codesys, main, pou, st};
use crate::support::{Scratch, assert_mentions};

#[test]
fn ten_rungs_read_as_ten_lines() {
    let mut sheet = Sheet::new();
    for rung in 0..10 {
        sheet.comment(&format!("Rung {rung}"));
        let branches = ["hand", "auto"].map(|name| sheet.contact(&[RAIL], name, ""));
        let healthy = sheet.contact(&branches, "fault", r#"negated="true""#);
        sheet.coil(&[healthy], &format!("pump{rung}"), "");
    }
    let pumps: String = (0..10).map(|rung| format!(" pump{rung}")).collect();
    let trace =
        Trace::of_xml(&beremiz("", &[main(&format!("local hand auto fault{pumps}"), &sheet.body("LD"))], ""), "", "");
    let rungs: String = (0..10).map(|n| format!("  # Rung {n}\n  pump{n}: (hand OR auto) AND NOT fault\n")).collect();
    assert_eq!(
        trace.yaml,
        format!(
            "# Imported by scanloop, in the dialect beremiz.\nname: Main\ncycle: 10ms\ninputs:\n  hand: BOOL\n  auto: BOOL\n  fault: BOOL\noutputs:\n{rungs}"
        )
    );
}

#[test]
fn edges_fall_on_contacts_coils_and_pins() {
    let mut sheet = Sheet::new();
    let falls = sheet.contact(&[RAIL], "button", r#"edge="falling""#);
    sheet.coil(&[falls], "by_contact", "");
    let level = sheet.contact(&[RAIL], "button", "");
    sheet.coil(&[level], "by_coil", r#"edge="falling""#);
    let limit = sheet.read("9");
    let counter = sheet.block("presses:CTU", &[(r#"CU edge="falling""#, &[level]), ("PV", &[limit])], "Q CV");
    sheet.write((counter, "CV"), "count");
    let xml = beremiz("", &[main("local button by_contact by_coil count:INT presses:CTU", &sheet.body("LD"))], "");
    let trace = Trace::of_xml(&xml, "", "button\n1\n0\n0\n1\n0");
    assert_eq!(
        ["by_contact", "by_coil", "count"].map(|name| trace.column(name)),
        ["0 1 0 0 1", "0 1 0 0 1", "0 1 1 1 2"]
    );
}

#[test]
fn continuations_carry_their_connectors_value_in_any_namespace_and_encoding() {
    let mut sheet = Sheet::new();
    let far = sheet.add("continuation", r#"name="Total""#, &[], "");
    sheet.write(far, "größe");
    let (a, b) = (sheet.read("a"), sheet.read("10"));
    let sum = sheet.block("ADD", &[("IN1", &[a]), ("IN2", &[b])], "OUT");
    sheet.add("connector", r#"name="total""#, &[(sum, "OUT")], "");
    let xml = beremiz("", &[main("input a:INT | output größe:INT", &sheet.body("FBD"))], "");
    let wide: Vec<u8> = format!("\u{FEFF}{xml}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [
        xml.replace("tc6_0201", "tc6.xsd"),
        xml.replace("tc6_0201", "tc6_0200"),
        format!("\u{FEFF}{}", xml.replace('\n', "\r\n")),
    ];
    for bytes in saved.map(String::into_bytes).into_iter().chain([wide]) {
        assert_eq!(Trace::of(&Scratch::with("plc.xml", bytes), "", "", "a\n1\n2").column("größe"), "11 12");
    }
}

#[test]
fn the_order_is_a_warning_only_where_it_matters() {
    let with_second_rung_on = |variable| {
        let mut sheet = Sheet::new();
        for (from, to) in [("a", "b"), (variable, "c")] {
            let contact = sheet.contact(&[RAIL], from, "");
            sheet.coil(&[contact], to, "");
        }
        sheet.elements.reverse();
        Scratch::with("plc.xml", beremiz("", &[main("local a b c", &sheet.body("LD"))], ""))
    };
    let run = |variable, import| Trace::of(&with_second_rung_on(variable), import, "", "a\n1\n1");
    let (default, chosen) = (run("b", ""), run("b", "--order document"));
    assert_mentions(&default.warnings, &["W501", "`c`", "by position", "--order document"]);
    assert_eq!(
        [default.column("c"), chosen.column("c"), chosen.warnings, run("a", "").warnings],
        ["1 1", "0 1", "", ""]
    );
}

#[test]
fn beremiz_reads_a_contact_for_each_coil_and_codesys_once() {
    let mut sheet = Sheet::new();
    let contact = sheet.contact(&[RAIL], "armed", "");
    let first = sheet.coil(&[contact], "armed", r#"storage="reset""#);
    sheet.coil(&[first], "fired", "");
    let pous = [main("local armed:BOOL=TRUE fired", &sheet.body("LD"))];
    let fired = |xml: String| Trace::of_xml(&xml, "--scans 2", "").column("fired");
    assert_eq!([fired(beremiz("", &pous, "")), fired(codesys("", &pous, ""))], ["0 0", "1 0"]);
}

#[test]
fn a_loop_of_functions_takes_the_last_scans_value() {
    let mut sheet = Sheet::new();
    let step = sheet.read("2");
    let sum = sheet.block("ADD", &[("IN1", &[(2, "OUT")]), ("IN2", &[step])], "OUT");
    sheet.write((sum, "OUT"), "total");
    let xml = beremiz("", &[main("output total:INT", &sheet.body("FBD"))], "");
    assert_eq!(Trace::of_xml(&xml, "--scans 3", "").column("total"), "2 4 6");
}

#[test]
fn operators_in_a_codesys_rung_take_their_pins_by_place() {
    let mut sheet = Sheet::new();
    let (on, level, limit) = (sheet.contact(&[RAIL], "on", ""), sheet.read("level"), sheet.read("5"));
    let above = sheet.block("GT", &[("EN", &[on]), ("In2", &[level]), ("In3", &[limit])], "Out1");
    let copy = sheet.block("MOVE", &[("EN", &[(above, "Out1")]), ("In2", &[level])], "ENO Out2");
    sheet.elements[copy] = sheet.elements[copy].replace(
        r#""Out2"/>"#,
        r#""Out2"><connectionPointOut><expression>peak</expression></connectionPointOut></variable>"#,
    );
    sheet.coil(&[(copy, "ENO")], "alarm", "");
    let xml = codesys("", &[main("local on level:INT peak:DINT alarm", &sheet.body("LD"))], "");
    let trace = Trace::of_xml(&xml, "", "on,level\n0,9\n1,7\n1,2");
    assert_eq!([trace.column("peak"), trace.column("alarm")], ["0 7 7", "0 1 0"]);
}

#[test]
fn an_in_out_pin_changes_the_variable_that_is_wired_to_it() {
    let bump = pou("functionBlock", "Bump", "inOut n:INT", &st("n := n + 1;"));
    let mut sheet = Sheet::new();
    let count = sheet.read("count");
    let first = sheet.block("first:Bump", &[("n", &[count])], "n");
    let second = sheet.block("second:Bump", &[("n", &[(first, "n")])], "n");
    sheet.write((second, "n"), "copy");
    let xml = beremiz("", &[main("local count:INT copy:INT first:Bump second:Bump", &sheet.body("FBD")), bump], "");
    let trace = Trace::of_xml(&xml, "--scans 2", "");
    assert_eq!([trace.column("count"), trace.column("copy")], ["2 4", "2 4"]);
}

#[test]
fn what_is_not_wired_is_left_out_with_a_warning() {
    let mut sheet = Sheet::new();
    let contact = sheet.contact(&[RAIL], "a", "");
    sheet.coil(&[contact], "b", "");
    sheet.contact(&[RAIL], "stray", "");
    sheet.coil(&[], "loose", "");
    let trace = Trace::of_xml(&beremiz("", &[main("local a b stray loose note:DATE", &sheet.body("LD"))], ""), "", "");
    assert_mentions(
        &trace.warnings,
        &["contact `stray` feeds nothing", "coil `loose` is not wired", "`note` is never used"],
    );
}

#[test]
fn branches_that_part_and_join_again_do_not_multiply() {
    let mut sheet = Sheet::new();
    let mut power = vec![RAIL];
    for stage in 0..1500 {
        power = [["a", "b"], ["c", "d"]][stage % 2].map(|name| sheet.contact(&power, name, "")).into();
        power = vec![sheet.coil(&power, "lamp", "")];
    }
    let trace = Trace::of_xml(&beremiz("", &[main("local a b c d lamp", &sheet.body("LD"))], ""), "", "a,d\n1,0\n1,1");
    assert_eq!(trace.column("lamp"), "0 1");
    assert!(trace.yaml.len() < 50_000);
}
