//! `scanloop export`. That what it writes gives the diagram's trace is tested beside the exporter.

use crate::support::{Scratch, assert_mentions};

#[test]
fn the_motor_starter_reads_as_an_engineer_would_write_it() {
    insta::assert_snapshot!(Scratch::new().run("export motor-starter").success());
}

#[test]
fn the_motor_starter_is_proved_the_same_as_its_export() {
    let scratch = Scratch::new();
    scratch.run("export motor-starter -o motor.st").success();
    assert_mentions(&scratch.run("diff motor-starter motor.st").success(), &["same"]);
}

#[test]
fn a_grid_is_as_long_at_any_size() {
    let lines = |line| Scratch::new().run(line).success().lines().count();
    assert_eq!(lines("export life --set size=8"), lines("export life --set size=1024"));
    assert!(lines("export fifteen") < 1000);
}

#[test]
fn options_fix_params_inputs_and_the_seed() {
    let yaml =
        "params: {gain: 2}\ninputs: {x: DINT}\noutputs: {y: x * gain, luck: SEED}\nmacros: {M: {outputs: {z: 1}}}";
    let scratch = Scratch::with("a.yaml", yaml);
    let text = scratch.run("export a.yaml --set gain=3 --set x=4 --seed 5 --dialect beremiz").success();
    assert!(text.starts_with("(* Exported by scanloop for beremiz, from a.yaml. *)\n"));
    assert_mentions(&text, &["gain : DINT := 3;", "x : DINT := 4;", "SEED : ULINT := 5;", "y := x * gain;"]);
    assert_mentions(&scratch.run("export a.yaml --block M").success(), &["PROGRAM PRG_m\n", "z := 1;"]);
}

#[test]
fn the_format_goes_by_the_extension_unless_it_is_given() {
    let scratch = Scratch::new();
    scratch.run("export motor-starter -o a.xml").success();
    scratch.run("export motor-starter -o b.xml --format st").success();
    assert_eq!(scratch.read("a.xml"), scratch.run("export motor-starter --format plcopen").success());
    assert!(scratch.read("a.xml").starts_with("<?xml") && scratch.read("b.xml").starts_with("(* Exported"));
}

#[test]
fn a_project_can_be_exported_for_another_toolchain_but_not_over_itself() {
    let scratch = Scratch::new();
    scratch.run("export motor-starter -o motor.xml").success();
    assert_mentions(&scratch.run("export motor.xml --dialect codesys").success(), &["for codesys, from motor.xml."]);
    assert_mentions(&scratch.run("export motor.xml -o motor.xml").refusal(), &["motor.xml"]);
}

#[test]
fn a_duration_that_the_target_cannot_hold_draws_a_warning() {
    let scratch =
        Scratch::with("a.yaml", "inputs: {x: BOOL}\nblocks: {t: {type: TON, IN: x, PT: T#60d}}\noutputs: {q: t.Q}");
    assert_eq!(scratch.run("export a.yaml").stderr, "");
    let run = scratch.run("export a.yaml --dialect codesys");
    assert_mentions(&run.stderr, &["W701", "cannot hold 60d"]);
    assert_mentions(&run.success(), &["t : FB_TON;", "PT := LINT#5_184_000_000_000_000"]);
}
