//! The public Rust interface.

use std::time::Duration;

use scanloop::{Diagram, Error, Options};

use crate::support::assert_mentions;

const ECHO: &str = "
enums: {Mode: [auto, hand]}
params: {limit: 100}
inputs:
  flag: {type: BOOL, pulse: true}
  count: INT
  wide: ULINT
  real: REAL
  time: TIME
  mode: Mode
  cells: {type: SINT, grid: [2, 2]}
outputs: {next: count + 1}
always: {in bounds: count <= limit}";

#[test]
fn five_lines_make_a_snapshot_test() -> Result<(), Error> {
    let mut motor = Diagram::load("motor-starter")?;
    motor.set("start", true)?;
    motor.run(3)?;
    assert!(motor.get::<bool>("running")?);
    insta::assert_snapshot!(motor.trace(), @"
    # scanloop snapshot, format 1
    scan 1: contactor = TRUE
    scan 1: running = FALSE
    scan 1: ready = TRUE
    scan 1: tripped = FALSE
    scan 1: speed = 0.0
    scan 1: starts = 0
    scan 2: running = TRUE
    scan 2: ready = FALSE
    scan 2: speed = 0.6666667
    scan 2: starts = 1
    scan 3: speed = 1.3333334
    scan 3: end
    ");
    Ok(())
}

#[test]
fn values_of_every_type_come_back_as_they_went_in() -> Result<(), Error> {
    let mut echo = Diagram::from_yaml(ECHO)?;
    echo.set("count", -32768)?;
    echo.set("wide", u64::MAX)?;
    echo.set("time", Duration::from_micros(1500))?;
    echo.set("mode", "hand")?;
    echo.set("cells", [[1, 2], [3, 4]])?;
    echo.set("cells[1, 1]", -9)?;
    echo.scan()?;
    assert_eq!((echo.get::<i16>("count")?, echo.get::<u64>("wide")?), (i16::MIN, u64::MAX));
    assert_eq!(echo.get::<Duration>("time")?, Duration::from_micros(1500));
    assert_eq!(echo.get::<String>("mode")?, "hand");
    assert_eq!(echo.get::<Vec<i8>>("cells")?, [1, 2, 3, -9]);
    for real in [0.1, -0.0, f32::MAX, 1e-45, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        echo.set("real", real)?;
        echo.scan()?;
        assert_eq!(echo.get::<f32>("real")?.to_bits(), real.to_bits(), "{real}");
    }
    Ok(())
}

#[test]
fn a_pulse_lasts_one_scan() -> Result<(), Error> {
    let mut echo = Options::new().trace(["flag"]).load_yaml(ECHO)?;
    echo.set("flag", true)?;
    echo.run(3)?;
    assert!(echo.trace().ends_with("scan 1: flag = TRUE\nscan 2: flag = FALSE\nscan 3: end\n"));
    Ok(())
}

#[test]
fn options_choose_the_block_params_and_seed() -> Result<(), Error> {
    let mut counter = Options::new().block("CTU").param("of", "SINT").seed(9).trace([]).load_yaml(ECHO)?;
    assert!(counter.set("PV", 128).is_err());
    counter.run(2)?;
    assert_eq!(counter.get::<u64>("SEED")?, 9);
    assert!(counter.trace().ends_with("format 1\nscan 2: end\n"));
    Ok(())
}

#[test]
fn a_broken_rule_ends_the_run_with_an_error() -> Result<(), Error> {
    let mut echo = Options::new().param("limit", 5).load_yaml(ECHO)?;
    echo.set("count", 6)?;
    assert_eq!(echo.run(10).unwrap_err().to_string(), "scan 1: always \"in bounds\" failed");
    assert_eq!(echo.get::<i32>("next")?, 7);
    Ok(())
}

#[test]
fn mistakes_are_errors_that_say_why() -> Result<(), Error> {
    let mut echo = Diagram::from_yaml(ECHO)?;
    let text = |error: Option<Error>| format!("{:?}", error.unwrap());
    assert_mentions(&text(Diagram::load("gone.yaml").err()), &["gone.yaml"]);
    assert_mentions(&text(echo.set("cuont", 1).err()), &["did you mean count?"]);
    assert_mentions(&text(echo.set("next", 1).err()), &["not an input"]);
    assert_mentions(&text(echo.set("count", 40_000).err()), &["40000", "INT"]);
    assert_mentions(&text(echo.set("cells", [1, 2, 3]).err()), &["3", "4"]);
    assert_mentions(&text(echo.get::<bool>("count").err()), &["INT", "bool"]);
    assert_mentions(&text(echo.get::<u8>("count - 1").err()), &["-1", "u8"]);
    assert_mentions(&text(echo.get::<i8>("cells").err()), &["a grid of 2 x 2"]);
    Ok(())
}

#[test]
fn a_diagram_and_its_errors_can_cross_threads() {
    let mut echo = Diagram::from_yaml(ECHO).unwrap();
    let error: Box<dyn std::error::Error + Send + Sync> =
        std::thread::spawn(move || echo.set("count", true)).join().unwrap().unwrap_err().into();
    assert_mentions(&error.to_string(), &["BOOL"]);
}

/// The manual shows this one.
#[test]
fn the_motor_starts() -> Result<(), scanloop::Error> {
    let mut motor = scanloop::Diagram::load("diagrams/motor-starter.yaml")?;
    motor.set("start", true)?;
    motor.run(200)?;
    assert!(motor.get::<bool>("running")?);
    insta::assert_snapshot!(motor.trace());
    Ok(())
}
