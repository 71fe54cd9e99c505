//! Games played on a pseudo-terminal, by keys and by mouse.

use crate::pty::{DOWN, LEFT, Pty, RIGHT};
use crate::support::Scratch;

#[test]
fn peg_solitaire_jumps_replays_and_saves_its_moves() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play peg-solitaire");
    pty.wait_for("Pegs  44").keys("u").wait_for("no move to take back");
    pty.keys("\r").keys(RIGHT).wait_for("1. 5,3-5,5");
    let (column, row) = pty.wait_for("×").find("×").unwrap();
    pty.click(column, row - 4).click(column, row).wait_for("2. 3,4-5,4");
    pty.keys("r").wait_for("Replaying").wait_until_gone("Replaying").wait_for("Pegs  42");
    pty.keys("s").wait_for("saved").quit();
    assert_eq!(scratch.read("peg-solitaire-moves.txt"), " 1. 5,3-5,5\n 2. 3,4-5,4\n");
}

#[test]
fn color_the_shapes_takes_turns_and_names_the_winner() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play color-the-shapes --seed 0 --set players=2");
    pty.wait_for("Player 1 to play").keys("\r").wait_for("Player 2 to play");
    pty.keys("\r").wait_for("filled already");
    pty.keys("2").click(2, 2).wait_for("Player 1 to play, in green");
    pty.keys("x").wait_for("Player 2 wins").quit();
}

#[test]
fn fill_the_grid_keeps_its_progress() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play fill-the-grid");
    let (column, row) = pty.wait_for("(o_o)").find("(o_o)").unwrap();
    pty.click(column + 10, row).wait_for("Tiles left    10");
    pty.keys(&[RIGHT, RIGHT, RIGHT, DOWN, DOWN, LEFT, LEFT, LEFT, LEFT, DOWN].concat());
    pty.wait_for("Level 1 is filled").quit();

    let mut pty = Pty::start(&scratch, "play fill-the-grid");
    pty.wait_for("Levels beaten 1").keys("m").wait_for("3 locked").click_on("2 open").wait_for("Level 2 of 15").quit();
}
