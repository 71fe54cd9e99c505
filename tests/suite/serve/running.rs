//! How `serve` starts and ends, and what it leaves behind.

use modbus::{Client, Coil};

use super::{ADDER, Server, wait_until};
use crate::support::{Scratch, assert_mentions};

#[test]
fn it_ends_by_itself_only_when_told_to() {
    let scratch = Scratch::with("adder.yaml", ADDER);
    let outcome = Server::start(&scratch, "adder.yaml --for 50ms").end();
    assert!(outcome.status == 0 && outcome.stderr.starts_with("10 scans, "), "{outcome:?}");
    assert_eq!(Server::start(&scratch, "adder.yaml --scans 3 --until quit").end().status, 1);
    scratch.write("in.csv", "scan,quit\n4,1\n");
    let outcome = Server::start(&scratch, "adder.yaml --inputs in.csv --until quit").end();
    assert!(outcome.status == 0 && outcome.stderr.starts_with("4 scans, "), "{outcome:?}");
}

#[test]
fn a_port_in_use_is_refused_before_any_file_is_touched() {
    let scratch = Scratch::with("old.csv", "kept");
    let server = Server::start(&scratch, "motor-starter");
    let refusal = scratch.run(&format!("serve motor-starter --record old.csv --modbus {}", server.port)).refusal();
    assert_mentions(&refusal, &["E220", "in use"]);
    assert_eq!(scratch.read("old.csv"), "kept");
    assert_mentions(&scratch.run("serve motor-starter --modbus 70000").refusal(), &["65535"]);
    scratch.write("adder.yaml", ADDER);
    assert_mentions(&scratch.run("serve adder.yaml --modbus 0 --record adder.yaml").refusal(), &["overwrite"]);
}

#[test]
fn no_client_sees_a_scan_that_breaks_an_always() {
    let scratch = Scratch::with("adder.yaml", ADDER);
    let mut server = Server::start(&scratch, "adder.yaml --record r.csv");
    let mut client = server.client();
    // The server may have gone before it can answer.
    let _ = client.write_single_register(0, 13);
    wait_until("the end", || client.read_input_registers(0, 1).map(|sum| assert_eq!(sum, [0])).is_err());
    let (served, replayed) = (server.end(), scratch.run("run adder.yaml --inputs r.csv"));
    assert_eq!((served.status, replayed.status), (1, 1));
    assert_mentions(&served.stderr, &[&replayed.stderr, "no sum of 13"]);
}

#[cfg(unix)]
#[test]
fn a_record_replays_exactly_and_as_often_as_one_likes() {
    let scratch = Scratch::with("adder.yaml", ADDER);
    scratch.run("run adder.yaml --set add=100 --retain kept").success();
    let mut server = Server::start(&scratch, "adder.yaml --set gain=2 --set wide=5 --retain kept --record 'a run.csv'");
    let mut client = server.client();
    [3, 3, 4].into_iter().for_each(|add| client.write_single_register(0, add).unwrap());
    client.write_single_coil(0, Coil::On).unwrap();
    wait_until("the sum", || client.read_input_registers(0, 1).unwrap() == [120]);
    wait_until("the files", || scratch.read("kept").contains(":120}") && scratch.read("a run.csv").contains(",4,"));
    server.signal("TERM");
    let outcome = server.end();
    let scans = outcome.stderr.lines().last().unwrap().split(' ').next().unwrap();
    assert_eq!(outcome.status, 0);
    for _ in 0..2 {
        let trace = super::replay(&scratch, "a run.csv", "--last --format csv");
        assert_eq!(trace, format!("scan,sum,copy,inverse,scans\n{scans},120,5,-6,{scans}\n"));
    }
}

#[test]
fn check_refuses_a_wrong_size_and_a_shared_address() {
    let text = "inputs:\n  a: {type: BOOL, grid: 9, at: IX0.0}\n  b: {type: REAL, at: IW0}\n\
                outputs:\n  c: {from: b > 0, at: '%IX1.0'}\n";
    let refusal = Scratch::with("d.yaml", text).run("check d.yaml").refusal();
    assert_mentions(&refusal, &["%IW0 is the wrong size for `b`", "%ID0", "`c` at %IX1.0 shares", "d.yaml:5"]);

    let placed_twice = "macros: {M: {inputs: {x: {type: BOOL, at: IW0}}, outputs: {y: {from: x, at: QX0.0}}}}\n\
                        blocks: {a: {type: M}, b: {type: M}}\noutputs: {y: a AND b}";
    let map = Scratch::with("d.yaml", placed_twice).run("serve d.yaml --map --format csv").success();
    assert!(map.ends_with("\ny,discrete,0,1,BOOL,r,,\n"), "{map}");
}
