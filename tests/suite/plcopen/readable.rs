//! The YAML is worth keeping.

use super::Trace;
use super::build::{RAIL, Sheet, beremiz, main, st};
use crate::support::Scratch;

#[test]
fn rungs_stay_together_with_their_comments_and_names() {
    let mut sheet = Sheet::new();
    for (comment, contact, coil, attributes) in [
        ("Start", "start", "pump", r#"storage="set""#),
        ("Dry", "empty", "pump", r#"storage="reset""#),
        ("By hand", "hand", "pump", r#"storage="set""#),
        ("Running", "pump", "lamp", ""),
        ("Lamp test", "test", "lamp", ""),
    ] {
        sheet.comment(comment);
        let power = sheet.contact(&[RAIL], contact, "");
        sheet.coil(&[power], coil, attributes);
    }
    let (power, mut value) = (sheet.contact(&[RAIL], "pump", ""), sheet.read("raw"));
    let (mut enable, three) = (power, sheet.read("3"));
    for function in ["ADD", "MUL", "SUB"] {
        let block = sheet.block(function, &[("EN", &[enable]), ("IN1", &[value]), ("IN2", &[three])], "ENO OUT");
        (enable, value) = ((block, "ENO"), (block, "OUT"));
    }
    sheet.write(value, "flow");
    let xml =
        beremiz("", &[main("input start empty hand test raw:INT | output pump lamp flow:INT", &sheet.body("LD"))], "");
    let yaml = Trace::of_xml(&xml, "--scans 1", "").yaml;
    let expected = "blocks:
  pump_before: {type: DELAY, IN: pump, INIT: FALSE}
  # Start
  pump_set: start OR pump_before
  # Dry
  pump_reset: pump_set AND NOT empty
  # By hand
  pump_set_2: hand OR pump_reset
  flow_before: {type: DELAY, IN: flow, INIT: INT#0}
outputs:
  pump: pump_set_2
  # Running
  # Lamp test
  # This overwrites an earlier write to lamp, which has no effect.
  lamp: test
  flow: IF pump THEN (raw + 3) * 3 - 3 ELSE flow_before
";
    assert!(yaml.ends_with(expected), "{yaml}");
}

#[test]
fn check_has_nothing_to_say_of_an_import() {
    let text = "spare := a; t(IN := a); t(IN := a, PT := T#10ms); c(CU := a); y := t.Q;";
    let sections = "input a unread other:TON | output y | local spare t:TON c:CTU";
    let scratch = Scratch::with("plc.xml", beremiz("", &[main(sections, &st(text))], ""));
    let trace = Trace::of(&scratch, "", "--watch t.Q --watch t_Q", "a\n1\n1");
    assert_eq!([trace.column("t.Q"), trace.column("t_Q")], ["0 1", "0 1"]);
    assert_eq!(scratch.run("check plc.yaml").success(), "plc.yaml: ok\n");
}
