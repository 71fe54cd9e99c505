//! The real terminal: taking it, giving it back on every way out, and waiting for what happens.

mod job;

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, KeyEventKind, MouseEventKind};
use crossterm::terminal::{
    BeginSynchronizedUpdate, EndSynchronizedUpdate, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode,
    enable_raw_mode,
};
use crossterm::{cursor, execute, queue, style};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use job::JobControl;

pub enum Happening {
    Input(Event),
    /// A signal asks the program to end, or the terminal has gone.
    End,
}

pub struct Terminal {
    /// Dropping it would write to standard error, and panic, once the terminal has gone.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    happenings: Receiver<Happening>,
    job: JobControl,
}

/// Whether there is a terminal to draw on, and keys to read.
pub fn is_available(stdin_is_taken: bool) -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdout().is_terminal() && (stdin_is_taken || io::stdin().is_terminal()) && !is_dumb
}

impl Terminal {
    pub fn open() -> Result<Terminal> {
        let (sender, happenings) = mpsc::channel();
        listen_for_signals(sender.clone()).map_err(failure)?;
        // Any event leads to a frame, which is where the signal is dealt with.
        let waker = sender.clone();
        let job = JobControl::new(move || _ = waker.send(Happening::Input(Event::FocusGained))).map_err(failure)?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let terminal =
            Terminal { screen: ManuallyDrop::new(ratatui::Terminal::new(backend).map_err(failure)?), happenings, job };
        take().map_err(failure)?;
        std::thread::spawn(move || {
            // Without keys there would be no way out, so the program ends with this thread, however that ends.
            let _ = std::panic::catch_unwind(|| read_input(&sender));
            sender.send(Happening::End)
        });
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        if self.job.is_signalled() {
            give_back();
            self.stop_and_go_on()?;
        }
        queue!(self.screen.backend_mut(), BeginSynchronizedUpdate).map_err(failure)?;
        self.screen.draw(draw).map_err(failure)?;
        execute!(self.screen.backend_mut(), EndSynchronizedUpdate).map_err(failure)
    }

    /// The next thing to happen, if it does by the deadline.
    pub fn wait(&self, deadline: Option<Instant>) -> Option<Happening> {
        match deadline {
            Some(deadline) => self.happenings.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
            None => Some(self.happenings.recv().unwrap_or(Happening::End)),
        }
    }

    pub fn ring(&mut self) -> Result<()> {
        execute!(io::stdout(), style::Print('\x07')).map_err(failure)
    }

    /// Stops the program, as Ctrl-Z does in a shell, until it is told to go on.
    pub fn suspend(&mut self) -> Result<()> {
        give_back();
        self.job.stop_group().map_err(failure)?;
        self.stop_and_go_on()
    }

    /// The shell has the terminal meanwhile, so all is set up and drawn anew.
    fn stop_and_go_on(&mut self) -> Result<()> {
        self.job.obey().map_err(failure)?;
        take().map_err(failure)?;
        let area = self.screen.get_frame().area();
        self.screen.resize(area).map_err(failure)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)
}

fn give_back() {
    // Only once: leaving the alternate screen again would move the cursor over a panic's message.
    if crossterm::terminal::is_raw_mode_enabled().unwrap_or(true) {
        // The terminal may have gone, and then there is nothing to restore.
        let _ = execute!(io::stdout(), style::ResetColor, DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    }
}

fn failure(error: io::Error) -> Diagnostics {
    Diagnostic::new(Code::Io, format!("cannot use the terminal: {error}")).into()
}

fn read_input(sender: &Sender<Happening>) {
    while let Ok(event) = event::read() {
        let is_noise = matches!(event, Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved)
            || matches!(event, Event::Key(key) if key.kind == KeyEventKind::Release);
        if !is_noise && sender.send(Happening::Input(event)).is_err() {
            return;
        }
    }
}

/// The program ends by its own loop, so that it saves first. If that is busy for long, it ends from here.
#[cfg(unix)]
fn listen_for_signals(sender: Sender<Happening>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    const GRACE: std::time::Duration = std::time::Duration::from_secs(3);

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _ = sender.send(Happening::End);
            std::thread::sleep(GRACE);
            give_back();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn listen_for_signals(_: Sender<Happening>) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    /// No input makes the program panic, so this test runs itself on a pseudo-terminal to do so.
    #[test]
    fn a_panic_gives_the_terminal_back_before_its_message() {
        const AS_CHILD: &str = "SCANLOOP_TEST_PANIC";
        if std::env::var_os(AS_CHILD).is_some() {
            let _terminal = super::Terminal::open().unwrap();
            panic!("on purpose");
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = || pair.master.get_termios().map(|modes| modes.local_flags);
        let before = modes();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_gives_the_terminal_back", "--nocapture"]);
        command.env(AS_CHILD, "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut written = String::new();
        pair.master.try_clone_reader().unwrap().read_to_string(&mut written).unwrap();
        assert!(!child.wait().unwrap().success());
        let order = ["\x1b[?1049h", "\x1b[?1049l", "on purpose"].map(|part| written.rfind(part).unwrap());
        assert!(order.is_sorted() && modes() == before, "{written:?}");
    }
}
