//! The bundled diagrams, worked by a client.

use std::io::{BufRead, BufReader, Write};

use modbus::{Client, Coil};

use super::{Server, wait_until};
use crate::support::Scratch;

/// Looks an address up as an integrator would, in the printed map.
fn addresses(diagram: &str) -> impl Fn(&str) -> u16 {
    let map = Scratch::new().run(&format!("serve {diagram} --map --format csv")).success();
    move |name| {
        let row = map.lines().find(|row| row.split(',').next() == Some(name)).unwrap();
        row.split(',').nth(2).unwrap().parse().unwrap()
    }
}

#[test]
fn a_client_starts_and_stops_the_motor() {
    let (server, at) = (Server::start(&Scratch::new(), "motor-starter"), addresses("motor-starter"));
    let mut client = server.client();
    assert_eq!(client.read_discrete_inputs(at("contactor"), 3).unwrap(), [Coil::Off, Coil::Off, Coil::On]);
    client.write_single_coil(at("start"), Coil::On).unwrap();
    client.write_single_coil(at("start"), Coil::Off).unwrap();
    wait_until("the motor", || client.read_discrete_inputs(at("running"), 1).unwrap() == [Coil::On]);
    assert_eq!(client.read_input_registers(at("starts"), 1).unwrap(), [1]);
    client.write_multiple_coils(at("start"), &[Coil::Off, Coil::On]).unwrap();
    wait_until("the stop", || client.read_discrete_inputs(at("contactor"), 1).unwrap() == [Coil::Off]);
}

const PLANT: &str = "
inputs: {run_1: BOOL, run_2: BOOL}
blocks:
  tank: {type: TANK, INFLOW: 'IF run_1 OR run_2 THEN 20.0 ELSE 0.0', OUTFLOW: 0, CAPACITY: 100, INIT: 50}
outputs: {level: tank.LEVEL, running_1: run_1, running_2: run_2}
";

#[test]
fn the_served_controller_fills_a_tank_that_runs_in_another_process() {
    let scratch = Scratch::with("plant.yaml", PLANT);
    let (server, at) = (Server::start(&scratch, "tank-control"), addresses("tank-control"));
    let mut plant = scratch.spawn("run plant.yaml --inputs - --format csv");
    let (mut commands, mut client) = (plant.stdin.take().unwrap(), server.client());
    let mut rows = BufReader::new(plant.stdout.take().unwrap()).lines().skip(1);
    writeln!(commands, "run_1,run_2").unwrap();
    let (mut has_pumped, mut level) = (false, 0.0);
    wait_until("the pumps to start and stop", || {
        let run = ["run_1", "run_2"].map(|pump| client.read_discrete_inputs(at(pump), 1).unwrap() == [Coil::On]);
        writeln!(commands, "{},{}", run[0], run[1]).unwrap();
        let row: Vec<f32> = rows.next().unwrap().unwrap().split(',').map(|cell| cell.parse().unwrap()).collect();
        level = row[1];
        let bits = level.to_bits();
        client.write_multiple_registers(at("level"), &[(bits >> 16) as u16, bits as u16]).unwrap();
        client.write_multiple_coils(at("running_1"), &[row[2] == 1.0, row[3] == 1.0].map(Coil::from)).unwrap();
        has_pumped |= run.contains(&true);
        has_pumped && !run.contains(&true)
    });
    assert!(level >= 65.0, "{level}");
    drop(commands);
    assert!(plant.wait().unwrap().success());
}
