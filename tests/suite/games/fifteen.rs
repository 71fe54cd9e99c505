//! Fifteen, with and without its `DELAY`.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use scanloop::Options;

use super::{Game, step};

/// The rules, on a plain list of tiles.
#[derive(Default)]
struct Model {
    size: i64,
    board: Vec<i64>,
    moves: i64,
    wins: i64,
    bad_deals: i64,
    refused: i64,
}

fn solved(size: i64) -> Vec<i64> {
    (1..size * size).chain([0]).collect()
}

fn last_two_swapped(size: i64) -> Vec<i64> {
    let mut board = solved(size);
    board.swap((size * size - 2) as usize, (size * size - 3) as usize);
    board
}

fn gap(board: &[i64]) -> i64 {
    board.iter().position(|&tile| tile == 0).unwrap() as i64
}

fn beside_gap(board: &[i64], size: i64) -> Vec<i64> {
    (1..=4).filter_map(|direction| step(gap(board), direction, (size, size))).collect()
}

fn slide(board: &mut [i64], cell: i64) {
    board.swap(gap(board) as usize, cell as usize);
}

/// By the classic rule, which leaves the gap out of the count and looks at its row on an even board.
fn is_solvable(board: &[i64], size: i64) -> bool {
    let tiles: Vec<i64> = board.iter().copied().filter(|&tile| tile != 0).collect();
    let later_and_less = |at: usize| tiles[at..].iter().filter(|&&tile| tile < tiles[at]).count() as i64;
    let rows_below_gap = if size % 2 == 0 { size - 1 - gap(board) / size } else { 0 };
    ((0..tiles.len()).map(later_and_less).sum::<i64>() + rows_below_gap) % 2 == 0
}

fn is_arrangement(board: &[i64]) -> bool {
    (0..board.len() as i64).all(|tile| board.contains(&tile))
}

impl Model {
    fn click(&mut self, cell: i64) {
        if self.won() || self.bad_deal() || !beside_gap(&self.board, self.size).contains(&cell) {
            self.refused += 1;
            return;
        }
        slide(&mut self.board, cell);
        self.moves += 1;
        self.wins += i64::from(self.won());
        self.bad_deals += i64::from(self.bad_deal());
    }

    fn load(&mut self, layout: Vec<i64>) {
        if is_arrangement(&layout) {
            (self.board, self.moves) = (layout, 0);
        } else {
            self.refused += 1;
        }
    }

    fn won(&self) -> bool {
        self.board == solved(self.size)
    }

    fn bad_deal(&self) -> bool {
        self.board == last_two_swapped(self.size)
    }

    fn check(&self, game: &mut Game) {
        assert_eq!(game.grid("board"), self.board);
        let counts = ["moves", "wins", "bad_deals", "refused"].map(|output| game.number(output));
        assert_eq!(counts, [self.moves, self.wins, self.bad_deals, self.refused], "{:?}", self.board);
        let flags = ["won", "bad_deal", "solvable"].map(|output| game.flag(output));
        assert_eq!(flags, [self.won(), self.bad_deal(), is_solvable(&self.board, self.size)], "{:?}", self.board);
    }
}

/// A board a few moves from one of the two ends, or now and then no board at all.
fn random_layout(random: &mut Rng, size: i64) -> Vec<i64> {
    let mut layout = if random.bool() { solved(size) } else { last_two_swapped(size) };
    for _ in 0..random.usize(..3) {
        let cell = random.choice(beside_gap(&layout, size)).unwrap();
        slide(&mut layout, cell);
    }
    if random.usize(..5) == 0 {
        layout[random.usize(..(size * size) as usize)] = random.i64(-1..=size * size);
    }
    layout
}

#[test]
fn it_agrees_with_a_model_of_its_rules() {
    for size in 2..=5 {
        let mut random = Rng::with_seed(size as u64);
        let mut game = Game::start("fifteen", Options::new().param("size", size).seed(size as u64));
        let mut model = Model { size, board: game.grid("board"), ..Model::default() };
        for _ in 0..600 {
            match random.usize(..40) {
                0 => {
                    game.command(&[("new_game", 1)]);
                    model.load(game.grid("board"));
                }
                1..=8 => {
                    let layout = random_layout(&mut random, size);
                    game.0.set("layout", &layout).unwrap();
                    game.command(&[("load", 1)]);
                    model.load(layout);
                }
                roll => {
                    let any = random.choice((-3..size * size + 2).filter(|&cell| cell != -1).collect::<Vec<_>>());
                    let legal = beside_gap(&model.board, size);
                    // The last cell is where the gap ends up, so this finishes many games.
                    let homeward = legal.iter().copied().max();
                    let cell = [any, random.choice(legal), homeward, homeward][roll % 4].unwrap();
                    game.command(&[("click", cell)]);
                    model.click(cell);
                }
            }
            model.check(&mut game);
        }
        assert!(model.wins > 3 && model.bad_deals > 3 && model.refused > 100, "size {size} is too little tried");
    }
}

#[test]
fn fair_deals_can_be_solved() {
    for (size, deals) in [(3, 40), (4, 40), (5, 10), (10, 1)] {
        let mut game = Game::start("fifteen", Options::new().param("size", size).seed(7));
        let mut seen = HashSet::new();
        for _ in 0..deals {
            let board = game.grid("board");
            assert!(is_arrangement(&board) && is_solvable(&board, size) && seen.insert(board.clone()), "{board:?}");
            game.command(&[("new_game", 1)]);
        }
    }
}

#[test]
fn every_arrangement_is_equally_likely() {
    // The limits are the 99.9th percentiles of chi-squared with 11 and 23 degrees of freedom.
    for (fair, arrangements, limit) in [(true, 12, 31.3), (false, 24, 49.7)] {
        let mut game = Game::start("fifteen", Options::new().param("size", 2).param("fair", fair));
        let mut counts = HashMap::<Vec<i64>, f64>::new();
        for _ in 0..40 * arrangements {
            game.command(&[("new_game", 1)]);
            *counts.entry(game.grid("board")).or_default() += 1.0;
        }
        let chi_squared: f64 = counts.values().map(|count| (count - 40.0).powi(2) / 40.0).sum();
        assert!(counts.len() == arrangements && chi_squared < limit, "{counts:?}");
        assert!(!fair || counts.keys().all(|board| is_solvable(board, 2)));
    }
}

#[test]
fn commands_in_every_scan_never_corrupt_it() {
    let (mut random, mut game) = (Rng::with_seed(1), Game::start("fifteen", Options::new().param("size", 3)));
    for _ in 0..3000 {
        game.0.set("click", random.i64(-1..9)).unwrap();
        game.0.set("new_game", random.usize(..60) == 0).unwrap();
        game.0.set("load", random.usize(..10) == 0).unwrap();
        game.0.set("layout", random_layout(&mut random, 3)).unwrap();
        game.0.scan().unwrap();
        assert!(is_arrangement(&game.grid("board")));
    }
}

/// Slides the 5 into the gap. `inside` is the path to the blocks of Fifteen.
fn one_move(diagram: &str, inside: &str) -> String {
    let mut game = Game::start(diagram, Options::new().param("size", 3));
    game.0.set("layout", [1, 2, 3, 4, 0, 5, 7, 8, 6]).unwrap();
    game.command(&[("load", 1)]);
    game.0.set("click", 5).unwrap();
    let mut text =
        String::from("        the gap          the tile\nscan    command  value   command  go  blank  value\n");
    for scan in 1..=3 {
        let outcome = game.0.scan().err().map(|error| format!("   {error}")).unwrap_or_default();
        let pins = ["1].command", "1].value", "2].command", "2].go", "2].blank", "2].value"];
        let [a, b, c, d, e, f] = pins.map(|pin| game.number(&format!("TO_INT({inside}cell[1, {pin})")));
        text += &format!("{scan:<8}{a:<9}{b:<8}{c:<9}{d:<4}{e:<7}{f}{outcome}\n");
    }
    text
}

#[test]
fn a_move_with_the_delay() {
    insta::assert_snapshot!(one_move("fifteen", ""));
}

#[test]
fn a_move_without_the_delay() {
    insta::assert_snapshot!(one_move("fifteen-no-delay", "game."));
}

#[test]
fn without_the_delay_it_deals_the_same_and_fails_on_the_first_legal_click() {
    for seed in 0..3 {
        let mut game = Game::start("fifteen-no-delay", Options::new().seed(seed));
        let board = game.grid("board");
        assert_eq!(board, Game::start("fifteen", Options::new().seed(seed)).grid("board"));
        game.command(&[("click", gap(&board))]);
        game.0.set("click", beside_gap(&board, 4)[0]).unwrap();
        assert!(game.0.run(10).unwrap_err().to_string().contains("no tile is lost"));
    }
}
