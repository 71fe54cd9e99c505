//! Serves `motor-starter` to clients that read and write flat out on loopback, beside a bare echo server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const CLIENTS: usize = 8;
const LENGTH: Duration = Duration::from_secs(10);
/// A read of the input registers, and a press of `start`; each with the length of its reply.
const EXCHANGES: [([u8; 12], usize); 2] =
    [([0, 1, 0, 0, 0, 6, 1, 4, 0, 0, 0, 3], 15), ([0, 2, 0, 0, 0, 6, 1, 5, 0, 0, 0xFF, 0], 12)];

fn main() {
    let echo = requests_per_second(start_echo(), |_| 12);
    let (server, address) = start_server();
    let served = requests_per_second(address, |reply| reply);
    println!("requests a second: {served:.0}, which is {:.2} of the echo server's {echo:.0}", served / echo);
    println!("under that load:   {}", summary(server));

    let (server, _) = start_server();
    let before = cpu_time(&server);
    thread::sleep(LENGTH);
    if let Some((before, after)) = before.zip(cpu_time(&server)) {
        println!("with no client:    {:.2}% of a core", 100.0 * (after - before).div_duration_f64(LENGTH));
    }
    println!("and so:            {}", summary(server));
}

/// It ends by itself, a little after the clients.
fn start_server() -> (Child, SocketAddr) {
    let length = format!("{}ms", LENGTH.as_millis() + 300);
    let mut command = Command::new(env!("CARGO_BIN_EXE_scanloop"));
    command.args(["serve", "motor-starter", "--modbus", "0", "--for", &length]);
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (server, line.trim_end().strip_prefix("listening on ").unwrap().parse().unwrap())
}

fn summary(server: Child) -> String {
    String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap().trim_end().into()
}

fn start_echo() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for mut stream in listener.incoming().take(CLIENTS).map(Result::unwrap) {
            stream.set_nodelay(true).unwrap();
            let mut request = [0; 12];
            thread::spawn(
                move || while stream.read_exact(&mut request).and_then(|()| stream.write_all(&request)).is_ok() {},
            );
        }
    });
    address
}

fn requests_per_second(address: SocketAddr, reply_length: fn(usize) -> usize) -> f64 {
    let end = Instant::now() + LENGTH;
    let client = move || {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut count = 0;
        for (request, reply) in EXCHANGES.iter().cycle().take_while(|_| Instant::now() < end) {
            stream.write_all(request).unwrap();
            stream.read_exact(&mut [0; 16][..reply_length(*reply)]).unwrap();
            count += 1;
        }
        count
    };
    let clients: Vec<_> = (0..CLIENTS).map(|_| thread::spawn(client)).collect();
    clients.into_iter().map(|client| client.join().unwrap()).sum::<u64>() as f64 / LENGTH.as_secs_f64()
}

/// Of all its threads, where Linux tells it.
fn cpu_time(server: &Child) -> Option<Duration> {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.id())).ok()?;
    let time_of = |thread: std::io::Result<std::fs::DirEntry>| {
        let times = std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        times.split(' ').next()?.parse().ok().map(Duration::from_nanos)
    };
    threads.map(time_of).sum()
}
