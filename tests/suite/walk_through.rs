//! Fifteen on a real pseudo-terminal: a whole game, and the manual's two lessons.

use std::collections::{HashMap, VecDeque};

use crate::pty::{DOWN, LEFT, Pty, RIGHT, UP};
use crate::support::{Scratch, assert_mentions};

/// The keys that put a 3 x 3 board in order. An arrow pushes a tile that way, into the gap.
fn solve(start: [u8; 9]) -> String {
    const GOAL: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];
    let (mut ways, mut queue) = (HashMap::from([(start, String::new())]), VecDeque::from([start]));
    while let Some(board) = queue.pop_front().filter(|_| !ways.contains_key(&GOAL)) {
        let gap = board.iter().position(|&tile| tile == 0).unwrap();
        let moves = [(UP, gap < 6, 3), (DOWN, gap >= 3, -3), (LEFT, gap % 3 < 2, 1), (RIGHT, gap % 3 > 0, -1)];
        for (key, _, offset) in moves.into_iter().filter(|&(_, possible, _)| possible) {
            let mut next = board;
            next.swap(gap, gap.wrapping_add_signed(offset));
            if !ways.contains_key(&next) {
                ways.insert(next, ways[&board].clone() + key);
                queue.push_back(next);
            }
        }
    }
    ways[&GOAL].clone()
}

#[test]
fn fifteen_is_won_by_keys_and_the_win_is_kept() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play fifteen --set size=3 --seed 1");
    let text = pty.wait_until_gone("Dealing").keys(":print board\r").wait_for("board = [").text();
    let tiles = text.rsplit("board = [").next().unwrap().bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
    let keys = solve(tiles.collect::<Vec<_>>().try_into().unwrap());
    // All at once: the panel must lose none.
    pty.keys(&keys).wait_for(&format!("Your best: {} moves", keys.len() / UP.len())).wait_for("Wins  1").quit();
    Pty::start(&scratch, "play fifteen").wait_for("Wins  1").quit();
}

#[test]
fn a_tile_moves_by_mouse_after_the_screen_has_shrunk_to_nothing_and_grown_again() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play fifteen --seed 0");
    pty.wait_until_gone("Dealing");
    for (columns, rows) in [(30, 8), (2, 3), (1, 1), (200, 60), (80, 24)] {
        pty.resize(columns, rows);
    }
    let first = pty.keys(":print moves\r").wait_for("moves = 0").wait_for(" 9 ").find(" 9 ").unwrap();
    pty.click_on(" 12 ").wait_for("Only a tile beside the");
    pty.wait_until("the bell", |pty| pty.written.contains(&b'\x07'));
    pty.click(first.0, first.1).wait_for("Moves 1");
    assert!(pty.find(" 9 ").is_some_and(|(column, row)| column > first.0 && row == first.1));
    pty.quit();
}

#[test]
fn a_move_is_followed_scan_by_scan() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "watch fifteen");
    click_on_the_board(pty.wait_for("scan 17 "), " 4 ").keys(".").wait_for("scan 18 ").wait_for("go      2");
    assert_mentions(&pty.keys(".").wait_for("scan 19 ").text(), &["▼2", "command 1", "◷hold   ■"]);
    pty.keys(".:print board[3, 2]\r").wait_for("board[3, 2] = 4").keys(",,").wait_for("scan 18 of 20").quit();
}

#[test]
fn from_the_game_tab_shows_the_last_move_and_going_back_loses_nothing() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "play fifteen --seed 0");
    // All at once, so that the second move is still waiting its turn when Tab comes.
    pty.wait_until_gone("Dealing").keys(&[DOWN, RIGHT, "\t"].concat()).wait_for("the last move").wait_for("paused");
    assert_mentions(&pty.keys(".").wait_for("command 3").text(), &["4▸", "◷hold   ■"]);
    pty.keys("<<,4").wait_for("Moves 2").keys(LEFT).wait_for("Moves 3").quit();
}

#[test]
fn the_lost_tile_pauses_the_run_and_why_leads_back_to_the_click() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "watch fifteen-no-delay");
    click_on_the_board(pty.wait_for("scan 17 "), " 4 ").keys(" ");
    pty.wait_for("always \"no tile is lost\" failed").wait_for("▌cell[2, 2].value").keys("w");
    pty.wait_for("it goes back to click = 10 in scan 18").wait_for("blank = TRUE  ← IF delay … ELSE leaving");
    pty.wait_for("input, set in scan 18").keys("c\r").wait_for("scan 18 of 19").keys("G:save lost.yaml\r");
    pty.wait_for("fails until the fault is mended").quit();
    assert_mentions(&scratch.run("test lost.yaml").stdout, &["no tile is lost", "1 failed"]);
}

/// Where a text stands to the right of the cells, which have it too.
fn click_on_the_board<'a>(pty: &'a mut Pty, text: &str) -> &'a mut Pty {
    let left = usize::from(pty.find("┌ Board").unwrap().0);
    let place = pty.text().lines().zip(0..).find_map(|(line, row)| {
        let board: String = line.chars().skip(left).collect::<String>().replace(['╭', '╮', '│'], " ");
        Some(((left + board[..board.find(text)?].chars().count() + 1) as u16, row))
    });
    let (column, row) = place.unwrap_or_else(|| panic!("no {text} in\n{}", pty.text()));
    pty.click(column, row)
}
