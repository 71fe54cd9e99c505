//! Saving a run, and reloading its diagram.

use std::fs;

use super::{Debugger, MOTOR, open, setup, setup_of};
use crate::load::Document;
use crate::testing;

const COUNTERS: &str = "
inputs: {step: INT, kick: {type: BOOL, pulse: true}}
blocks:
  a: {type: DELAY, INIT: INT#0, IN: a + step}
  b: {type: DELAY, INIT: INT#0, IN: b + 1}
  edge: {type: R_TRIG, CLK: step > 0}
outputs: {sum: a, kicked: kick}
";

fn on_disk(yaml: &str) -> (tempfile::TempDir, Debugger) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my motor.yaml"), yaml).unwrap();
    let debugger =
        Debugger::new(setup_of(Document::open(&folder.path().join("my motor.yaml")).unwrap()).unwrap(), None);
    (folder, debugger)
}

/// The reply and the file's text, without the folder's name.
fn save(debugger: &mut Debugger, folder: &tempfile::TempDir, name: &str) -> (String, String) {
    let reply = debugger.commands(&format!("save {}", folder.path().join(name).display()));
    let text = fs::read_to_string(folder.path().join(name)).unwrap_or_default();
    [reply, text].map(|text| text.replace(&format!("{}/", folder.path().display()), "")).into()
}

#[test]
fn a_table_has_the_inputs_and_warns_of_forces() {
    let (folder, mut debugger) = on_disk(MOTOR);
    debugger.commands("goto 2; set start = 1; goto 5; force tripped = 1; set feedback = on; goto 20; goto 8");
    let (reply, text) = save(&mut debugger, &folder, "run.csv");
    assert!(reply.contains("cannot hold the forces"), "{reply}");
    assert_eq!(text, "# scanloop run test.yaml --seed 7 --inputs run.csv\nscan,start,feedback\n3,1,\n6,,1\n8,,\n");
}

#[test]
fn a_vcd_has_the_waves_too() {
    let (folder, mut debugger) = on_disk(MOTOR);
    debugger.commands("watch NOT motor; goto 2; set start = 1; goto 5");
    insta::assert_snapshot!(save(&mut debugger, &folder, "run.vcd").1);
    assert_eq!(debugger.scan(), 5);
}

#[test]
fn a_saved_test_passes_until_the_diagram_changes() {
    let (folder, mut debugger) = on_disk(MOTOR);
    fs::create_dir(folder.path().join("tests")).unwrap();
    debugger.commands("set start = 1; goto 5; force latch.R1 = 1; goto 7; unforce; set start = 1; goto 12");
    insta::assert_snapshot!(save(&mut debugger, &folder, "tests/restart.yaml").1);
    let failure = || {
        testing::replay(
            &Document::open(&folder.path().join("tests/restart.yaml")).unwrap(),
            "restart",
            Default::default(),
        )
        .unwrap()
        .failure
    };
    assert_eq!(failure(), None);
    fs::write(folder.path().join("my motor.yaml"), MOTOR.replace("200ms", "20ms")).unwrap();
    assert!(failure().is_some());
}

#[test]
fn a_saved_test_ends_at_the_first_failed_always_and_fails_until_that_is_mended() {
    let (folder, mut debugger) = on_disk(MOTOR);
    debugger.commands("force motor = 1; goto 3; set stop = 1; goto 9");
    let (reply, text) = save(&mut debugger, &folder, "bug.yaml");
    assert!(reply.contains("scans 1 to 4") && !text.contains("fails:"), "{reply}\n{text}");
    let failure = || {
        let document = Document::open(&folder.path().join("bug.yaml")).unwrap();
        testing::replay(&document, "bug", Default::default()).unwrap().failure.map(|(scan, _)| scan)
    };
    assert_eq!(failure(), Some(4));
    fs::write(folder.path().join("my motor.yaml"), MOTOR.replace("stop AND motor", "stop AND latch")).unwrap();
    assert_eq!(failure(), None);
}

#[test]
fn no_diagram_is_ever_overwritten() {
    let (folder, mut debugger) = on_disk(MOTOR);
    fs::write(folder.path().join("other.yaml"), MOTOR).unwrap();
    debugger.commands("goto 1");
    for name in ["my motor.yaml", "other.yaml"] {
        let (reply, text) = save(&mut debugger, &folder, name);
        assert!(reply.starts_with("error") && text == MOTOR, "{reply}");
    }
    assert!((0..2).all(|_| save(&mut debugger, &folder, "new.yaml").0.starts_with("saved")));
    assert!(save(&mut debugger, &folder, "no/such/folder.csv").0.starts_with("error"));
}

#[test]
fn a_reload_keeps_what_has_the_same_path_and_type() {
    let mut debugger = open(COUNTERS);
    debugger.commands("set step = 2; break a = 28; watch b * 2; watch edge.Q; goto 4; set kick = 1; goto 5");
    let changed = COUNTERS.replace("a + step", "a + 10 * step").replace("INT#0, IN: b", "DINT#0, IN: b");
    let message = debugger.reload(setup(&changed.replace("R_TRIG", "F_TRIG")).unwrap()).unwrap();
    assert_eq!(message, "reloaded; 1 of 3 delays keep their state");
    assert_eq!((debugger.scan(), debugger.timeline.history.oldest()), (5, 5));
    assert_eq!(["a", "b", "kicked"].map(|name| debugger.value(name)), ["8", "0", "TRUE"]);
    assert_eq!(debugger.run_on(), "scan 6: break: a = 28 is TRUE");
    assert_eq!(["b", "kicked", "NOW"].map(|name| debugger.value(name)), ["1", "FALSE", "50ms"]);
    assert!(debugger.waves.iter().any(|wave| wave.label == "b * 2"));
}

#[test]
fn a_reload_keeps_forces_and_names_the_waves_that_it_loses() {
    let mut debugger = open(COUNTERS);
    debugger.commands("force b = 40; watch edge.Q; goto 3; set step = 5");
    let message = debugger.reload(setup(&COUNTERS.replace("edge:", "rise:")).unwrap()).unwrap();
    assert!(message.ends_with("no longer watched: edge.Q"), "{message}");
    debugger.commands("goto 5");
    assert_eq!(["a", "b"].map(|name| debugger.value(name)), ["5", "40"]);
}

#[test]
fn a_new_cycle_restarts_the_run() {
    let mut debugger = open(COUNTERS);
    debugger.commands("goto 5");
    debugger.reload(setup(&format!("cycle: 1s{COUNTERS}")).unwrap()).unwrap();
    assert_eq!((debugger.scan(), debugger.value("b")), (0, "0".into()));
}
