//! `watch` and `play` with a client.

use modbus::Client;

use super::{ADDER, SCANS, client, replay, wait_until};
use crate::pty::Pty;
use crate::support::Scratch;

fn connect(pty: &mut Pty) -> modbus::tcp::Transport {
    let text = pty.wait_for("listening on 127.0.0.1:").text();
    let port: String = text.split_once("on 127.0.0.1:").unwrap().1.chars().take_while(char::is_ascii_digit).collect();
    client(port.parse().unwrap())
}

#[test]
fn while_rewound_clients_see_the_newest_scan_and_writes_wait() {
    let scratch = Scratch::with("adder.yaml", ADDER);
    let mut pty = Pty::start(&scratch, "watch adder.yaml --modbus 0 --record r.csv");
    let mut client = connect(&mut pty);
    pty.keys(":goto 5\r").wait_for("scan 5 ").keys(":goto 2\r").wait_for("scan 2 of 5");
    client.write_single_register(0, 7).unwrap();
    pty.keys(":goto 4\r").wait_for("scan 4 of 5");
    assert_eq!(client.read_input_registers(0, 6).unwrap(), [0, 0, 0, 0xFFFF, 0xFFFF, 5]);
    assert_eq!(client.read_holding_registers(0, 1).unwrap(), [7]);
    pty.keys(":goto 8\r").wait_for("scan 8 ");
    assert_eq!(client.read_input_registers(0, 1).unwrap(), [7]);

    // A new future takes the old one's place in the record, and a force ends it.
    pty.keys(":goto 3\r").wait_for("scan 3 of 8").keys(":set add = 2\r:goto 7\r").wait_for("scan 7 ");
    assert_eq!(client.read_input_registers(SCANS, 1).unwrap(), [7]);
    pty.keys(":force sum = 1\r:goto 9\r").wait_for("r.csv ends at scan 7");
    assert!(replay(&scratch, "r.csv", "--last --format csv").ends_with("\n7,2,0,-1,7\n"));
}

#[test]
fn play_takes_writes_and_goes_on_serving_after_a_reload() {
    let scratch = Scratch::with("adder.yaml", ADDER);
    let mut pty = Pty::start(&scratch, "play adder.yaml --modbus 0");
    let mut client = connect(&mut pty);
    client.write_single_register(0, 7).unwrap();
    wait_until("the sum", || client.read_input_registers(0, 1).unwrap() == [7]);
    scratch.write("adder.yaml", ADDER.replace("outputs:\n", "outputs:\n  first: INT#42\n"));
    pty.wait_for("reloaded");
    assert_eq!(client.read_input_registers(0, 2).unwrap(), [42, 7]);
}
