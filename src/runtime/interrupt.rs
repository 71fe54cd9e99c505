//! Turns Ctrl-C, a request to terminate or a lost terminal into a request to stop after a whole scan.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// As a shell reports a program that Ctrl-C has ended.
const INTERRUPTED_STATUS: i32 = 130;
const POLL: Duration = Duration::from_millis(50);
/// Signals this close together count as one: `timeout` sends each twice.
const GRACE: Duration = Duration::from_millis(500);
const BLOCK_BYTES: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on a signal only raises the flag. Another, a moment later, ends the program at once.
    pub fn listen(&self) {
        let impatient = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            // Should this fail, the signal keeps its usual effect.
            let _ = flag::register_conditional_shutdown(signal, INTERRUPTED_STATUS, Arc::clone(&impatient));
            let _ = flag::register(signal, Arc::clone(&self.0));
        }
        let interrupt = self.clone();
        thread::spawn(move || {
            while !interrupt.is_raised() {
                thread::sleep(POLL);
            }
            thread::sleep(GRACE);
            impatient.store(true, Ordering::Relaxed);
        });
    }

    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// A reader that fails, and does not go on waiting for a silent pipe, once the flag is raised.
    pub fn guard(&self, mut reader: impl Read + Send + 'static) -> Guarded {
        let (sender, blocks) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut block = vec![0; BLOCK_BYTES];
            loop {
                let read = reader.read(&mut block).map(|length| block[..length].to_vec());
                if read.as_ref().is_ok_and(Vec::is_empty) || sender.send(read).is_err() {
                    return;
                }
            }
        });
        Guarded { interrupt: self.clone(), blocks, block: Cursor::default() }
    }
}

/// SIGHUP, unless the program was told to outlive its terminal: a handler would undo `nohup`.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    use std::io::IsTerminal;
    let signal = signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Where the system does not say, `nohup` is known by its taking standard error off the terminal.
    let is_heeded = ignored.map_or_else(|| io::stderr().is_terminal(), |mask| mask >> (signal - 1) & 1 == 0);
    is_heeded.then_some(signal)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}

pub struct Guarded {
    interrupt: Interrupt,
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Cursor<Vec<u8>>,
}

impl Read for Guarded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 {
            match self.blocks.recv_timeout(POLL) {
                Ok(block) => self.block = Cursor::new(block?),
                // Ctrl-C also ends the program that writes the pipe, perhaps in the middle of a row.
                Err(_) if self.interrupt.is_raised() => return Err(io::Error::other("interrupted")),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.block.read(buffer)
    }
}
