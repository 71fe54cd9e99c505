//! Each game a few moves in, and the launcher.

use super::take;
use crate::pty::{DOWN, LEFT, Pty, RIGHT, UP};
use crate::support::Scratch;

fn start(scratch: &Scratch, line: &str, columns: u16, rows: u16) -> Pty {
    let mut pty = Pty::start_with(scratch, line, |command| command.env("COLORTERM", "truecolor"));
    pty.resize(columns, rows);
    pty
}

/// Plays the keys, and waits for each of the texts.
fn picture(game: &str, options: &str, (columns, rows): (u16, u16), keys: &[&str], shows: &[&str]) {
    let scratch = Scratch::new();
    let mut pty = start(&scratch, &format!("play {game} {options}"), columns, rows);
    pty.keys(&keys.concat());
    shows.iter().for_each(|text| _ = pty.wait_for(text));
    take(&mut pty, &format!("{game}.svg"), &format!("scanloop play {game}"), shows);
}

#[test]
fn fifteen() {
    let keys = [DOWN, DOWN, DOWN, LEFT, LEFT, UP, RIGHT, RIGHT, UP, LEFT];
    picture("fifteen", "--seed 1", (84, 24), &keys, &["Moves 10", "Time 0:01"]);
}

#[test]
fn pyramid() {
    picture("pyramid", "--seed 1", (146, 48), &["dd", DOWN, "\r", RIGHT, "\r"], &["Score 2", "◂ now"]);
}

#[test]
fn peg_solitaire() {
    let keys = ["\r", RIGHT, UP, UP, LEFT, "\r", DOWN, RIGHT, "\r", LEFT, RIGHT, RIGHT, RIGHT, RIGHT, "\r"];
    picture("peg-solitaire", "", (146, 49), &keys, &["Pegs 41", "Put it down"]);
}

#[test]
fn color_the_shapes() {
    let keys = ["\r", "3", UP, "\r", "2", LEFT, LEFT, "\r", "4", DOWN, DOWN, DOWN, "\r", RIGHT, RIGHT, "o", "\r"];
    let scratch = Scratch::new();
    let mut pty = start(&scratch, "play color-the-shapes --seed 1 --set prefill=5", 112, 40);
    // The last of the keys go to the title and back, which shows when all have had their turn.
    let (last, moves) = keys.split_last().unwrap();
    pty.keys(&moves.concat()).wait_for("Go on").keys(last).wait_for("Player 1 to play");
    take(&mut pty, "color-the-shapes.svg", "scanloop play color-the-shapes", &["Next colour"]);
}

#[test]
fn fill_the_grid() {
    let scratch = Scratch::new();
    let beaten = format!(r#"{{"path":"beaten","type":"BOOL","grid":[[15]],"value":[{}null]}}"#, "true,".repeat(14));
    scratch.write("kept", format!(r#"{{"format": 1, "diagram": "", "now": "0s", "values": [{beaten}]}}"#));
    let mut pty = start(&scratch, "play fill-the-grid --retain kept", 84, 24);
    pty.keys(&["\r", UP, LEFT, LEFT].concat()).wait_for("Tiles left 15");
    take(&mut pty, "fill-the-grid.svg", "scanloop play fill-the-grid", &["Level 15 of 15"]);
}

#[test]
fn the_launcher() {
    let scratch = Scratch::new();
    let mut pty = start(&scratch, "", 130, 36);
    take(pty.wait_for("hold"), "launcher.svg", "scanloop", &["Games", "Lessons", "4 x 4"]);
}
