use std::collections::BTreeSet;

use scanloop::Options;

use super::{Game, step};

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    (1..=4).filter_map(move |direction| step(cell as i64, direction, (9, 9))).map(|cell| cell as usize)
}

struct Model {
    shape: Vec<i64>,
    board: Vec<i64>,
    players: i64,
    fills: i64,
    quit: bool,
}

impl Model {
    /// Takes over a fresh deal, having checked that it is a proper one.
    fn dealt(game: &mut Game, players: i64, prefill: i64) -> Model {
        let (shape, board) = (game.grid("shape"), game.grid("board"));
        let mut model = Model { shape, board: vec![0; 81], players, fills: 0, quit: false };
        let shapes: BTreeSet<i64> = model.shape.iter().copied().collect();
        // Each of the 40 walls joins two shapes, unless it closes a ring.
        assert!((41..=50).contains(&shapes.len()), "{} shapes", shapes.len());
        for &number in &shapes {
            let mut reached = vec![model.cells(number).next().unwrap()];
            while let Some(cell) = model
                .cells(number)
                .find(|cell| !reached.contains(cell) && neighbours(*cell).any(|n| reached.contains(&n)))
            {
                reached.push(cell);
            }
            assert_eq!(reached.len(), model.cells(number).count(), "shape {number} is in pieces");
        }
        let filled = (0..81).filter(|&cell| board[cell] != 0 && model.fill(cell as i64, board[cell])).count();
        assert_eq!((filled as i64, &model.board), (prefill, &board));
        Model { fills: 0, ..model }
    }

    fn cells(&self, shape: i64) -> impl Iterator<Item = usize> {
        (0..81).filter(move |&cell| self.shape[cell] == shape)
    }

    fn allows(&self, cell: usize, color: i64) -> bool {
        let touches = || self.cells(self.shape[cell]).flat_map(neighbours).any(|beside| self.board[beside] == color);
        self.board[cell] == 0 && (1..=4).contains(&color) && !touches()
    }

    fn fill(&mut self, cell: i64, color: i64) -> bool {
        let legal = (0..81).contains(&cell) && !self.quit && self.allows(cell as usize, color);
        if legal {
            self.cells(self.shape[cell as usize])
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|cell| self.board[cell] = color);
            self.fills += 1;
        }
        legal
    }

    fn moves(&self) -> Vec<(i64, i64)> {
        let all = (0..81).flat_map(|cell| (1..=4).map(move |color| (cell, color)));
        all.filter(|&(cell, color)| self.allows(cell as usize, color)).collect()
    }

    /// Gives `complete`, `stuck` and `over`.
    fn assert_matches(&self, game: &mut Game) -> [bool; 3] {
        let complete = !self.board.contains(&0);
        let stuck = !complete && self.moves().is_empty();
        let flags = [complete, stuck, complete || stuck || self.quit];
        assert_eq!((game.grid("shape"), game.grid("board")), (self.shape.clone(), self.board.clone()));
        assert_eq!(["complete", "stuck", "over"].map(|name| game.flag(name)), flags);
        let winner = match self.players {
            2 if flags[2] && self.fills > 0 => (self.fills - 1) % 2 + 1,
            1 => i64::from(complete),
            _ => 0,
        };
        assert_eq!(["turn", "winner"].map(|name| game.number(name)), [self.fills % self.players + 1, winner]);
        flags
    }
}

#[test]
fn agrees_with_a_model_of_its_rules() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut game = Game::start("color-the-shapes", Options::new().seed(4));
    let mut model = Model::dealt(&mut game, 1, 0);
    let (mut refused, mut over, mut endings) = (0, false, BTreeSet::new());
    for _ in 0..2000 {
        let legal = random.choice(model.moves()).filter(|_| random.u8(..4) > 0);
        let (click, color) = legal.unwrap_or((random.i64(0..84), random.i64(0..=5)));
        if random.u8(..if over { 3 } else { 200 }) == 0 {
            let (players, prefill) = (random.i64(1..=3), random.i64(-1..=6));
            game.command(&[("new_game", 1), ("players", players), ("prefill", prefill)]);
            if players < 3 && (0..=5).contains(&prefill) {
                let earlier = std::mem::replace(&mut model, Model::dealt(&mut game, players, prefill));
                assert_ne!(earlier.shape, model.shape);
            } else {
                refused += 1;
            }
        } else if random.u8(..if over { 3 } else { 200 }) == 0 {
            game.command(&[("quit", 1), ("click", click)]);
            model.quit = true;
        } else {
            game.command(&[("click", click), ("color", color)]);
            refused += i64::from(!model.fill(click, color));
        }
        let flags = model.assert_matches(&mut game);
        assert_eq!(game.number("refused"), refused);
        over = flags[2];
        endings.insert(flags);
    }
    assert_eq!(endings.len(), 4, "play, complete, stuck and quit should all come up");
}

#[test]
fn a_board_with_too_few_walls_is_refused_on_loading() {
    let scratch = crate::support::Scratch::new();
    crate::support::assert_mentions(&scratch.run("run color-the-shapes --set size=4").refusal(), &["openings", "24"]);
    scratch.run("run color-the-shapes --set size=4 --set openings=8 --until 'NOT busy' --scans 500").success();
}
