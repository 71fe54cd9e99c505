//! Clients that split their requests, break off, stall or crowd in, beside one that behaves.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use modbus::Client;

use super::{ADDER, PATIENCE, SCANS, Server, wait_until};
use crate::support::Scratch;

/// Reads input register 0.
const REQUEST: [u8; 12] = [0, 7, 0, 0, 0, 6, 1, 4, 0, 0, 0, 1];
const REPLY: [u8; 11] = [0, 7, 0, 0, 0, 5, 1, 4, 2, 0, 0];

fn adder() -> Server {
    Server::start(&Scratch::with("adder.yaml", ADDER), "adder.yaml")
}

fn connect(server: &Server) -> TcpStream {
    let stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

#[track_caller]
fn exchange(mut stream: &TcpStream, request: &[u8], reply: &[u8]) {
    stream.write_all(request).unwrap();
    let mut found = vec![0; reply.len()];
    stream.read_exact(&mut found).unwrap();
    assert_eq!(found, reply);
}

fn is_closed(mut stream: &TcpStream) -> bool {
    stream.read(&mut [0]).map_or_else(|error| error.kind() == ErrorKind::ConnectionReset, |length| length == 0)
}

#[test]
fn requests_come_split_or_together_and_only_a_malformed_frame_closes() {
    let server = adder();
    let mut stream = connect(&server);
    for byte in REQUEST {
        stream.write_all(&[byte]).unwrap();
        thread::sleep(Duration::from_millis(2));
    }
    exchange(&stream, &REQUEST.repeat(50), &REPLY.repeat(51));
    exchange(&stream, &[0, 7, 0, 0, 0, 2, 9, 43], &[0, 7, 0, 0, 0, 3, 9, 0xAB, 1]);
    for header in [[0, 7, 0, 1, 0, 6], [0, 7, 0, 0, 0, 1], [0, 7, 0, 0, 0, 255]] {
        let mut other = connect(&server);
        other.write_all(&header).unwrap();
        assert!(is_closed(&other));
    }
    exchange(&stream, &REQUEST, &REPLY);
}

#[test]
fn stalled_clients_are_closed_and_hold_up_nobody() {
    let server = adder();
    let (idle, mut halfway, mut deaf) = (connect(&server), connect(&server), connect(&server));
    // At most 2 MB of requests, whose 43 MB of replies no socket holds.
    let long_reads = [0, 7, 0, 0, 0, 6, 1, 4, 0, 0, 0, 125].repeat(1000);
    deaf.set_write_timeout(Some(Duration::from_millis(200))).unwrap();
    let _ = (0..170).try_for_each(|_| deaf.write_all(&long_reads));
    halfway.write_all(&REQUEST[..9]).unwrap();

    let mut client = server.client();
    let mut scans = || client.read_input_registers(SCANS, 1).unwrap()[0];
    let before = scans();
    wait_until("scans", || scans() > before + 20);
    assert!(is_closed(&halfway));
    wait_until("the close of a client that reads nothing", || {
        deaf.write(&REQUEST).is_err_and(|error| !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut))
    });
    exchange(&idle, &REQUEST, &REPLY);
}

#[test]
fn the_thirty_third_client_takes_the_place_of_the_longest_silent() {
    let server = adder();
    let join = || {
        let stream = connect(&server);
        exchange(&stream, &REQUEST, &REPLY);
        stream
    };
    let mut streams: Vec<_> = (0..32).map(|_| join()).collect();
    exchange(&streams[0], &REQUEST, &REPLY);
    streams.push(join());
    assert!(is_closed(&streams.remove(1)));
    streams.iter().for_each(|stream| exchange(stream, &REQUEST, &REPLY));
}

#[test]
fn no_value_is_torn_between_writers_or_scans() {
    let server = adder();
    thread::scope(|scope| {
        for writer in 0..4 {
            let mut client = server.client();
            scope.spawn(move || {
                for word in (0..1000).map(|round| 4 * round + writer) {
                    client.write_multiple_registers(1, &[word, word]).unwrap();
                    let seen = client.read_input_registers(1, 4).unwrap();
                    assert_eq!(seen, [seen[0], seen[0], !seen[0], !seen[0]]);
                }
            });
        }
    });
    let mut client = server.client();
    wait_until("a last write", || client.read_input_registers(1, 1).unwrap()[0] >= 3996);
}
