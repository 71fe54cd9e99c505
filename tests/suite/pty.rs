//! Runs the program on a pseudo-terminal, and waits on what its screen shows.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use unicode_width::UnicodeWidthStr;

use crate::support::{PROGRAM, Scratch, words};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// The program ends each frame with this.
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub struct Pty {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    /// Everything that the program has written, and how much of it is on the screen.
    pub written: Vec<u8>,
    shown: usize,
    parser: vt100::Parser,
    modes_at_start: String,
}

impl Pty {
    /// At 80 x 24, without colour. The scratch folder is the current one and the home, so it takes the retain files.
    pub fn start(scratch: &Scratch, line: &str) -> Pty {
        Pty::start_with(scratch, line, |command| command.env("NO_COLOR", "1"))
    }

    pub fn start_with(scratch: &Scratch, line: &str, adjust: impl FnOnce(&mut CommandBuilder)) -> Pty {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let modes_at_start = modes(&*pair.master);
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(words(line));
        command.cwd(scratch.path(""));
        command.env("HOME", scratch.path(""));
        command.env("TERM", "xterm-256color");
        ["XDG_DATA_HOME", "LOCALAPPDATA", "NO_COLOR"].iter().for_each(|name| command.env_remove(name));
        adjust(&mut command);
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, keyboard) = (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut block = [0; 1 << 14];
            while let Ok(length @ 1..) = reader.read(&mut block) {
                let _ = sender.send(block[..length].to_vec());
            }
        });
        let parser = vt100::Parser::new(24, 80, 0);
        let mut pty =
            Pty { child, master: pair.master, keyboard, output, written: Vec::new(), shown: 0, parser, modes_at_start };
        // Keys that came before this would be echoed.
        pty.wait_until("the first frame", |pty| pty.frames() > 0);
        pty
    }

    /// Types text: `\r` is Enter, and the arrows are [`UP`] and its like.
    pub fn keys(&mut self, keys: &str) -> &mut Pty {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Presses and lets go the left button. Columns and rows count from 0.
    pub fn click(&mut self, column: u16, row: u16) -> &mut Pty {
        self.keys(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1))
    }

    /// Waits for a text, and clicks where it starts.
    #[track_caller]
    pub fn click_on(&mut self, text: &str) -> &mut Pty {
        let (column, row) = self.wait_for(text).find(text).unwrap();
        self.click(column, row)
    }

    /// Returns once the program has drawn again.
    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Pty {
        let frames = self.frames();
        // The emulator cannot wrap a line on a smaller screen than this, and an old frame may yet arrive.
        self.parser.screen_mut().set_size(rows.max(24), columns.max(80));
        self.master.resize(size(columns, rows)).unwrap();
        self.wait_until("a frame", |pty| pty.frames() > frames)
    }

    /// The last whole frame, a line for each row.
    pub fn text(&self) -> String {
        self.screen().rows(0, self.screen().size().1).map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The column and row at which a text first stands.
    pub fn find(&self, text: &str) -> Option<(u16, u16)> {
        let place = |(row, line): (usize, &str)| Some((line[..line.find(text)?].width() as u16, row as u16));
        self.text().lines().enumerate().find_map(place)
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Pty {
        self.wait_until(&format!("`{text}`"), |pty| pty.text().contains(text))
    }

    #[track_caller]
    pub fn wait_until_gone(&mut self, text: &str) -> &mut Pty {
        self.wait_until(&format!("the end of `{text}`"), |pty| !pty.text().contains(text))
    }

    /// `what` is for the message, should it never hold.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Pty) -> bool) -> &mut Pty {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(self.receive(deadline), "the program ended before {what}:\n{}", self.text());
            assert!(Instant::now() < deadline, "waited in vain for {what}:\n{}", self.text());
        }
        self
    }

    /// Sends a signal by its name, such as `TERM`.
    pub fn signal(&mut self, name: &str) -> &mut Pty {
        let command = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
        self
    }

    /// Presses `q`, and checks that all ends well.
    #[track_caller]
    pub fn quit(&mut self) {
        assert_eq!(self.keys("q").finish(), 0, "{}", self.text());
    }

    /// Waits for the program to end, checks that it left the terminal as it found it, and gives its status.
    #[track_caller]
    pub fn finish(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        while self.receive(deadline) {
            assert!(Instant::now() < deadline, "the program goes on:\n{}", self.text());
        }
        let status = self.child.wait().unwrap().exit_code();
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor(), "the screen is not restored");
        assert_eq!(self.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(modes(&*self.master), self.modes_at_start);
        status
    }

    fn frames(&self) -> usize {
        self.written[..self.shown].windows(FRAME_END.len()).filter(|&bytes| bytes == FRAME_END).count()
    }

    /// Shows one more frame, waiting for output if there is none. FALSE once the program has ended.
    fn receive(&mut self, deadline: Instant) -> bool {
        let unshown = &self.written[self.shown..];
        let find = |mark: &[u8]| unshown.windows(mark.len()).position(|bytes| bytes == mark);
        if let Some(end) = find(FRAME_END) {
            self.show(end + FRAME_END.len());
            return true;
        }
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(bytes) => self.written.extend(bytes),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                self.show(unshown.len());
                return false;
            }
        }
        true
    }

    fn show(&mut self, length: usize) {
        self.parser.process(&self.written[self.shown..][..length]);
        self.shown += length;
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

/// Echo, line editing and the rest.
fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().map(|modes| (modes.input_flags, modes.output_flags, modes.local_flags)))
}
