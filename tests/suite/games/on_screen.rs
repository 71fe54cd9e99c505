//! Games played on a pseudo-terminal, by keys and by mouse.

use crate::pty::{DOWN, LEFT, Pty, RIGHT, UP};
use crate::support::Scratch;

#[test]
fn peg_solitaire_jumps_replays_and_saves_its_moves() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play peg-solitaire");
    pty.wait_for("Pegs 44").keys("u").wait_for("There is no move to");
    pty.keys("\r").keys(RIGHT).wait_for("1. 5,3-5,5");
    let (column, row) = pty.wait_for("×").find("×").unwrap();
    pty.click(column, row - 4).click(column, row).wait_for("2. 3,4-5,4");
    pty.keys("r").wait_for("Replaying").wait_until_gone("Replaying").wait_for("Pegs 42");
    pty.keys("s").wait_for("saved").quit();
    assert_eq!(scratch.read("peg-solitaire-moves.txt"), " 1. 5,3-5,5\n 2. 3,4-5,4\n");
}

#[test]
fn color_the_shapes_takes_turns_and_names_the_winner() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play color-the-shapes --seed 0 --set players=2");
    pty.click_on("[ Play ]").wait_for("Player 1 to play").keys("\r").wait_for("Player 2 to play");
    let (column, row) = pty.keys("\r").click_on("2 green").wait_until_gone("2 green").find("╭").unwrap();
    pty.click(column + 1, row + 1).wait_for("Player 1 to play").wait_for("[ G ]");
    pty.keys("x").wait_for("Give up this game?").keys("y").wait_for("Player 2 wins").quit();
}

#[test]
fn fill_the_grid_keeps_its_progress() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play fill-the-grid");
    let (column, row) = pty.wait_for("Level 1 is open").keys("\r").wait_for("☺").find("☺").unwrap();
    pty.click(column + 10, row).wait_for("Tiles left 10").quit();

    let mut pty = Pty::start(&scratch, "play fill-the-grid");
    pty.wait_for("Tiles left 10");
    pty.keys(&[RIGHT, RIGHT, RIGHT, DOWN, DOWN, LEFT, LEFT, LEFT, LEFT, DOWN].concat());
    pty.wait_for("Level 1 is filled").quit();

    let mut pty = Pty::start(&scratch, "play fill-the-grid");
    pty.wait_for("Level 2 is open").wait_for("Beaten: 1").click_on(" 2  ").wait_for("Level 2 of 15").quit();
}

/// The screen without the status line, which has the time, and the hints below the panel.
fn panel_of(pty: &Pty) -> String {
    pty.text().lines().skip(1).take(22).collect::<Vec<_>>().join("\n")
}

#[test]
fn pyramid_takes_pairs_by_keys_and_by_mouse_and_keeps_its_best() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play pyramid --seed 1");
    pty.keys("u").wait_for("There is nothing to");
    pty.keys(&[DOWN, "\r", RIGHT, "\r"].concat()).wait_for("Score 2");
    pty.click_on("J♠").click_on("2♦").wait_for("Score 4");
    pty.keys("hdd").wait_for("22▒");
    insta::assert_snapshot!(panel_of(&pty));
    pty.click_on("7♣").wait_for("covered.").keys("uuu").wait_for("Score 2").keys("b").wait_for("· ").quit();
    assert!(pty.written.contains(&b'\x07'), "the bell did not ring");
    Pty::start(&scratch, "play pyramid").wait_for("Score 2   Best 4").wait_for("· ").quit();
    Pty::start(&scratch, "play pyramid --seed 2").wait_for("Score 0").wait_for("· ").keys("t").wait_for("1.  4").quit();
}

#[test]
fn scores_from_the_first_release_are_shown() {
    let levels = format!("[true,true{}]", ",null".repeat(13));
    for (game, values, shown) in [
        ("fifteen", r#"{"path":"win_count.count","type":"DINT","value":7}"#.into(), "Wins  7"),
        ("pyramid", r#"{"path":"record","type":"DINT","value":31}"#.into(), "1. 31"),
        (
            "fill-the-grid",
            format!(r#"{{"path":"beaten","type":"BOOL","grid":[[15]],"value":{levels}}}"#),
            "Level 3 is open",
        ),
    ] {
        let kept = format!(r#"{{"format": 1, "diagram": "{game}", "now": "1m", "values": [{values}]}}"#);
        let scratch = Scratch::with("kept", &kept);
        Pty::start(&scratch, &format!("play {game} --retain kept")).keys("t").wait_for(shown).quit();
    }
}

#[test]
fn fifteen_plays_out_a_bad_deal_and_offers_another() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play fifteen --seed 3 --set size=2 --set fair=false");
    pty.keys(&[UP, LEFT, DOWN, RIGHT].concat().repeat(3)).wait_for("This game is over");
    insta::assert_snapshot!(panel_of(&pty));
    pty.click_on("Deal again").wait_for("Moves 0").quit();
}

#[test]
fn life_is_drawn_on_with_the_mouse() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play life --set size=32");
    pty.keys("c").wait_for("Generation 0, population 0");
    // A drag over three cells draws a blinker, and a click on its middle erases that. The cursor is # or +.
    pty.keys("\x1b[<0;30;8M\x1b[<32;32;8M\x1b[<0;32;8m").wait_for("population 3").wait_for("▀▀#");
    pty.keys("ss").wait_for("Generation 2, population 3").click(30, 7).wait_for("▀+▀").quit();
}
