//! State machines: the last way taken, and `why`.

use super::open;
use crate::debugger::{Command, Debugger, Reply, last_way};

pub const VAT: &str = "
enums: {Step: [idle, filling, draining, aborted]}
inputs: {start: BOOL, level: INT, estop: BOOL, paused: BOOL}
blocks:
  step:
    type: STATES
    of: Step
    RUN: NOT paused
    any: {aborted: estop}
    states:
      idle: {filling: start}
      filling: [{aborted: step.T >= 2m}, {draining: level > 80}]
      draining: {idle: level < 1}
      aborted: {idle: NOT estop}
outputs:
  busy: step IN [filling, draining]
";

fn last(debugger: &Debugger) -> Option<String> {
    let machine = debugger.runtime().netlist().machines.iter().next().unwrap();
    last_way(debugger.runtime(), machine, 0).map(|way| machine.way_name(&machine.ways[way]))
}

fn formula(debugger: &mut Debugger, line: &str) -> String {
    let Ok(Reply::Explain(mut inquiry)) = debugger.execute(Command::parse(line).unwrap()) else { panic!("{line}") };
    inquiry.collect(std::time::Duration::MAX);
    inquiry.why.reasons[0].formula.clone()
}

#[test]
fn the_last_way_goes_back_in_time_with_the_rest() {
    let mut debugger = open(VAT);
    debugger.commands("goto 2; set start = true; goto 900; set level = 90; goto 2000");
    for (scan, way) in [(2000, Some("filling → draining")), (901, Some("idle → filling")), (3, None)] {
        debugger.goto(scan);
        assert_eq!(last(&debugger).as_deref(), way);
    }
}

#[test]
fn why_names_the_way_and_its_condition() {
    let mut debugger = open(VAT);
    let outline = debugger.commands("set start = true; goto 9; set level = 90; goto 50; why step");
    assert_eq!(formula(&mut debugger, "why step"), "filling → draining: level > 80");
    let start = "step.OUT = draining @50 taken in scan 10\n step.filling_to_draining = TRUE @10\n  level = 90 @10";
    assert!(outline.starts_with(start) && outline.contains("<- the cause"), "{outline}");
}

#[test]
fn why_tells_what_keeps_a_machine_where_it_is() {
    let mut debugger = open(VAT);
    let outline = debugger.commands("goto 3; why step.NEXT");
    assert!(outline.contains("step.idle_to_filling = FALSE") && !outline.contains("to_draining"), "{outline}");
    assert_eq!(formula(&mut debugger, "why step.NEXT"), "no way out is taken");
    debugger.commands("set paused = true; set start = true; goto 4");
    assert_eq!(formula(&mut debugger, "why step.NEXT"), "held while RUN is FALSE");
    debugger.commands("set estop = true; goto 5");
    assert_eq!(formula(&mut debugger, "why step.NEXT"), "any → aborted: estop");
}
