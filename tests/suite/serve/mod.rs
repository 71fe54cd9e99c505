//! `serve`, and `--modbus` on a screen. Each test talks only to a server that it has started, on a free loopback port.

mod clients;
mod connections;
mod running;
#[cfg(unix)]
mod screen;

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::time::{Duration, Instant};

use modbus::tcp::{Config, Transport};

use crate::support::{Outcome, Scratch};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Server {
    child: Option<Child>,
    port: u16,
}

impl Server {
    fn start(scratch: &Scratch, line: &str) -> Server {
        let mut server = Server { child: Some(scratch.spawn(&format!("serve {line} --modbus 0"))), port: 0 };
        let mut first = String::new();
        BufReader::new(server.child.as_mut().unwrap().stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
        match first.trim_end().strip_prefix("listening on 127.0.0.1:") {
            Some(port) => server.port = port.parse().unwrap(),
            None => panic!("{first}{:?}", server.end()),
        }
        server
    }

    fn client(&self) -> Transport {
        client(self.port)
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        Scratch::new().shell(&format!("kill -{name} {}", self.child.as_ref().unwrap().id())).success();
    }

    fn end(&mut self) -> Outcome {
        self.child.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// The `modbus` crate's, which shares no code with the server.
fn client(port: u16) -> Transport {
    let config = Config { tcp_port: port, tcp_read_timeout: Some(PATIENCE), ..Config::default() };
    Transport::new_with_cfg("127.0.0.1", config).unwrap()
}

#[track_caller]
fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Runs the command in a record's opening comment.
#[cfg(unix)]
fn replay(scratch: &Scratch, record: &str, more: &str) -> String {
    let text = scratch.read(record);
    let command = text.lines().next().unwrap().strip_prefix("# scanloop ").unwrap();
    scratch.shell(&format!("\"$0\" {command} {more}")).success()
}

/// Its input registers are `sum`, `copy` and `inverse` (two each), and `scans`.
const ADDER: &str = "
cycle: 5ms
params: {gain: 1}
inputs:
  add: {type: INT, pulse: true}
  wide: DINT
  quit: {type: BOOL, pulse: true}
blocks:
  total: {type: DELAY, IN: sum, retain: true}
  count: {type: DELAY, IN: scans}
outputs:
  sum: {from: total + gain * add, type: INT}
  copy: wide
  inverse: -1 - wide
  scans: {from: count + 1, type: UINT}
always:
  no sum of 13: sum <> 13
";
const SCANS: u16 = 5;
