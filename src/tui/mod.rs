//! The terminal program: key -> action -> update -> draw.
//!
//! Only [`terminal`] touches the real one. An [`App`] takes events and the time, and draws into a buffer.

mod action;
mod app;
mod command_line;
mod diagram;
mod drawing;
mod files;
mod keys;
mod launcher;
mod layout;
mod list;
mod overlay;
mod pane;
mod panel;
mod selection;
mod signals;
mod sketch;
mod source;
mod svg;
mod terminal;
mod theme;
mod waves;
mod why;

use std::time::Instant;

pub use app::{App, Load, Tone};
pub use drawing::Drawing;
pub use launcher::Launcher;
pub use panel::open_screen;
pub use terminal::{Terminal, is_available};
pub use theme::Theme;

use crate::diagnostic::Result;
use terminal::Happening;

/// Events that come faster than frames are taken together, up to this many.
const MAX_EVENTS_A_FRAME: usize = 64;

#[derive(PartialEq)]
pub enum Ending {
    Quit,
    /// By Ctrl-C, which leaves the launcher too.
    Interrupt,
    Signal,
}

/// Shows the program until the user quits or a signal ends it, and then saves what is retained.
pub fn show(mut app: App, terminal: &mut Terminal) -> Result<Ending> {
    let shown = run(&mut app, terminal);
    let by_user = if app.requests.interrupt { Ending::Interrupt } else { Ending::Quit };
    app.save(true)
        .and(app.finish_record())
        .and(shown)
        .map(|()| if app.requests.quit { by_user } else { Ending::Signal })
}

fn run(app: &mut App, terminal: &mut Terminal) -> Result<()> {
    let mut is_stale = true;
    loop {
        if is_stale {
            terminal
                .draw(|frame| app.draw(frame.buffer_mut()).into_iter().for_each(|at| frame.set_cursor_position(at)))?;
        }
        let more = std::iter::from_fn(|| terminal.wait(Some(Instant::now())));
        is_stale = false;
        for happening in terminal.wait(app.deadline()).into_iter().chain(more).take(MAX_EVENTS_A_FRAME) {
            let Happening::Input(event) = happening else { return Ok(()) };
            app.handle(event);
            if app.requests.quit {
                return Ok(());
            }
            is_stale = true;
        }
        is_stale |= app.tick(Instant::now());
        let requests = std::mem::take(&mut app.requests);
        if requests.bell {
            terminal.ring()?;
        }
        if requests.suspend {
            terminal.suspend()?;
        }
    }
}
