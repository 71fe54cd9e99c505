//! The terminal program: key -> action -> update -> draw.
//!
//! Only [`terminal`] touches the real one. An [`App`] takes events and the time, and draws into a buffer.

mod action;
mod app;
mod command_line;
mod diagram;
mod files;
mod keys;
mod layout;
mod list;
mod overlay;
mod pane;
mod panel;
mod picker;
mod signals;
mod terminal;
mod theme;
mod waves;
mod why;

use std::time::Instant;

pub use app::{App, Load, Tone};
pub use panel::open_screen;
pub use picker::{Choice, pick};
pub use terminal::{Terminal, is_available};
pub use theme::Theme;

use crate::diagnostic::Result;
use terminal::Happening;

/// Events that come faster than frames are taken together, up to this many.
const MOST_EVENTS_A_FRAME: usize = 64;

/// Shows the program until the user quits or a signal ends it, and then saves what is retained.
/// Tells whether it was the user.
pub fn show(mut app: App, mut terminal: Terminal) -> Result<bool> {
    let shown = run(&mut app, &mut terminal);
    app.save(true).and(shown).map(|()| app.requests.quit)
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
        for happening in terminal.wait(app.deadline()).into_iter().chain(more).take(MOST_EVENTS_A_FRAME) {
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
