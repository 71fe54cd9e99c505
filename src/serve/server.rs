//! Takes connections, and gives each a thread. They last as long as the program.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::frame;
use super::image::Image;

const MAX_CONNECTIONS: usize = 32;
/// For the rest of a request to come, or a reply to be taken.
const PATIENCE: Duration = Duration::from_secs(5);
/// After a failure to accept, such as for want of file descriptors.
const RETRY: Duration = Duration::from_millis(50);

struct Connection {
    stream: TcpStream,
    opened: Instant,
    /// When it last sent a whole request, in microseconds since it opened.
    heard: AtomicU64,
}

pub fn start(listener: TcpListener, image: Arc<Image>) {
    thread::spawn(move || {
        let mut open: Vec<Weak<Connection>> = Vec::new();
        for stream in listener.incoming() {
            let Ok(stream) = stream else {
                thread::sleep(RETRY);
                continue;
            };
            make_room(&mut open);
            let connection = Arc::new(Connection { stream, opened: Instant::now(), heard: AtomicU64::new(0) });
            open.push(Arc::downgrade(&connection));
            let image = Arc::clone(&image);
            // However it ends, or if it cannot start, the connection is dropped, which closes it.
            let _ = thread::Builder::new().spawn(move || connection.converse(&image));
        }
    });
}

/// A client that lost power never says goodbye, so a newcomer takes the place of the longest silent.
fn make_room(open: &mut Vec<Weak<Connection>>) {
    let mut living: Vec<_> = open.iter().filter_map(Weak::upgrade).collect();
    if living.len() >= MAX_CONNECTIONS {
        living.sort_by_cached_key(|it| it.opened + Duration::from_micros(it.heard.load(Ordering::Relaxed)));
        let _ = living.remove(0).stream.shutdown(Shutdown::Both);
    }
    *open = living.iter().map(Arc::downgrade).collect();
}

impl Connection {
    fn converse(&self, image: &Image) -> io::Result<()> {
        self.stream.set_nodelay(true)?;
        self.stream.set_write_timeout(Some(PATIENCE))?;
        let mut reader = BufReader::new(DeadlineReader { stream: &self.stream, deadline: None, has_timeout: false });
        // Between requests a client may be silent for as long as it likes.
        while !reader.fill_buf()?.is_empty() {
            reader.get_mut().deadline = Some(Instant::now() + PATIENCE);
            let reply = frame::answer_next(&mut reader, image)?;
            reader.get_mut().deadline = None;
            self.heard.store(self.opened.elapsed().as_micros() as u64, Ordering::Relaxed);
            // A blocking write is short only if it has timed out.
            if uninterrupted(|| (&self.stream).write(&reply))? < reply.len() {
                break;
            }
        }
        Ok(())
    }
}

/// A timeout on each read would let a client hold on by sending a byte at a time.
struct DeadlineReader<'a> {
    stream: &'a TcpStream,
    deadline: Option<Instant>,
    has_timeout: bool,
}

impl Read for DeadlineReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        uninterrupted(|| {
            if self.deadline.is_some() || self.has_timeout {
                // No time left is an error here.
                self.stream.set_read_timeout(self.deadline.map(|end| end.saturating_duration_since(Instant::now())))?;
                self.has_timeout = self.deadline.is_some();
            }
            self.stream.read(buffer)
        })
    }
}

/// Ctrl-Z, or any signal with a handler, breaks off a call that has a timeout.
fn uninterrupted(mut call: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
