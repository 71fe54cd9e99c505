//! Takes the pictures in `docs/` from the real program, on a pseudo-terminal.
//!
//! `UPDATE_PICTURES=1 cargo test --test suite pictures` writes them.

mod games;
#[path = "../../../src/tui/svg/mod.rs"]
mod svg;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

use crate::pty::Pty;
use crate::support::{Scratch, assert_mentions, repository};

fn start(scratch: &Scratch, line: &str, columns: u16, rows: u16) -> Pty {
    let mut pty = Pty::start_with(scratch, line, |_| {});
    pty.resize(columns, rows);
    pty
}

/// Waits until the message of the last command has made way for the keys.
fn go_to(pty: &mut Pty, scan: u32) -> &mut Pty {
    pty.keys(&format!(":goto {}\r.", scan - 1)).wait_for(&format!("scan {scan} ")).wait_for("? help")
}

fn buffer_of(screen: &vt100::Screen) -> Buffer {
    let color = |color| match color {
        vt100::Color::Default => Color::Reset,
        vt100::Color::Idx(index) => Color::Indexed(index),
        vt100::Color::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    };
    let mut buffer = Buffer::empty(Rect::new(0, 0, screen.size().1, screen.size().0));
    for at in buffer.area.positions() {
        let (from, to) = (screen.cell(at.y, at.x).unwrap(), &mut buffer[at]);
        to.set_symbol(from.contents()).set_fg(color(from.fgcolor())).set_bg(color(from.bgcolor()));
        to.modifier.set(Modifier::BOLD, from.bold());
        to.modifier.set(Modifier::DIM, from.dim());
        to.modifier.set(Modifier::UNDERLINED, from.underline());
        to.modifier.set(Modifier::REVERSED, from.inverse());
    }
    buffer
}

fn take(pty: &mut Pty, file: &str, title: &str, shows: &[&str]) {
    assert_mentions(&pty.text(), shows);
    let picture = svg::render(&buffer_of(pty.screen()), title);
    let parsed = roxmltree::Document::parse(&picture).unwrap();
    assert!(parsed.descendants().any(|node| node.has_tag_name("text")));
    if std::env::var_os("UPDATE_PICTURES").is_some() {
        std::fs::write(repository(&format!("docs/{file}")), picture).unwrap();
    }
    pty.quit();
}

#[test]
fn a_move_in_fifteen_crosses_to_the_gap() {
    let scratch = Scratch::new();
    let mut pty = start(&scratch, "watch fifteen --seed 1", 160, 42);
    // To and fro, so that the waves have something to show.
    for (scan, cell) in [(24, 12), (30, 13)] {
        go_to(&mut pty, scan).keys(&format!(":set click = {cell}\r"));
    }
    go_to(&mut pty, 40).keys(":set click = 14\r.").wait_for("scan 41 ");
    pty.keys(".").wait_for("scan 42 ");
    take(&mut pty, "screen.svg", "scanloop watch fifteen", &["┝◂3╍", "◷hold", "┝◂12╍", "▌cell[3, 1]"]);
}

#[test]
fn a_motor_runs_up() {
    let scratch = Scratch::new();
    let mut pty = start(&scratch, "watch motor-starter", 132, 47);
    go_to(&mut pty, 12).keys(":set start = TRUE\r");
    go_to(&mut pty, 80).keys("\r").wait_for("▾ Starting");
    take(&mut pty, "diagram-pane.svg", "scanloop watch motor-starter", &["▸ Protection", "MOTOR"]);
}
