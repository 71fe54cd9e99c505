use scanloop::Options;

use super::{Game, step};

struct Model {
    size: i64,
    /// The start and end of each move.
    history: Vec<(i64, i64)>,
    shown: usize,
    refused: i64,
}

impl Model {
    fn board(&self) -> Vec<i64> {
        let (size, arm) = (self.size, self.size / 2 - 1..=self.size / 2 + 1);
        let on_cross = |cell: i64| arm.contains(&(cell / size)) || arm.contains(&(cell % size));
        let mut board: Vec<i64> = (0..size * size).map(|cell| if on_cross(cell) { 1 } else { 2 }).collect();
        board[(size * size / 2) as usize] = 0;
        for &(from, to) in &self.history[..self.shown] {
            (board[from as usize], board[(from + to) as usize / 2], board[to as usize]) = (0, 0, 1);
        }
        board
    }

    /// Each as its peg, direction and landing place.
    fn jumps(&self) -> Vec<(i64, i64, i64)> {
        let (board, shape) = (self.board(), (self.size, self.size));
        let jump = |(peg, direction)| {
            let over = step(peg, direction, shape)?;
            let to = step(over, direction, shape)?;
            ([peg, over, to].map(|cell| board[cell as usize]) == [1, 1, 0]).then_some((peg, direction, to))
        };
        (0..board.len() as i64)
            .flat_map(|peg| (1..=4).map(move |direction| (peg, direction)))
            .filter_map(jump)
            .collect()
    }

    fn replaying(&self) -> bool {
        self.shown < self.history.len()
    }

    fn jump(&mut self, peg: i64, direction: i64) {
        match self.jumps().into_iter().find(|jump| (jump.0, jump.1) == (peg, direction) && !self.replaying()) {
            Some((_, _, to)) => {
                self.history.push((peg, to));
                self.shown += 1;
            }
            None => self.refused += i64::from((peg, direction) != (-1, 0)),
        }
    }

    fn press(&mut self, button: &str) {
        match button {
            "new_game" => (self.history, self.shown) = (Vec::new(), 0),
            "replay" => self.shown = 0,
            "next" if self.replaying() => self.shown += 1,
            "undo" if !self.replaying() && self.history.pop().is_some() => self.shown -= 1,
            _ => self.refused += 1,
        }
    }

    fn assert_matches(&self, game: &mut Game) {
        let board = self.board();
        let pegs = board.iter().filter(|&&cell| cell == 1).count() as i64;
        assert_eq!(game.grid("board"), board);
        assert_eq!(["pegs", "moves", "refused"].map(|name| game.number(name)), [pegs, self.shown as i64, self.refused]);
        let flags = [self.replaying(), pegs > 1 && self.jumps().is_empty(), pegs == 1];
        assert_eq!(["replaying", "stuck", "won"].map(|name| game.flag(name)), flags);
        let digits = |cell: i64| (cell / self.size + 1) * 10 + cell % self.size + 1;
        let mut history: Vec<i64> = self.history.iter().map(|&(from, to)| digits(from) * 100 + digits(to)).collect();
        history.resize(game.grid("history").len(), 0);
        assert_eq!(game.grid("history"), history);
    }
}

#[test]
fn agrees_with_a_model_of_its_rules() {
    for size in [7, 9] {
        let mut random = fastrand::Rng::with_seed(size as u64);
        let mut game = Game::start("peg-solitaire", Options::new().param("size", size));
        let mut model = Model { size, history: Vec::new(), shown: 0, refused: 0 };
        let (mut dead_ends, mut replayed) = (0, 0);
        for _ in 0..1500 {
            let legal = random.choice(model.jumps()).filter(|_| random.u8(..4) > 0);
            let (peg, direction) =
                legal.map_or((random.i64(-3..size * size + 3), random.i64(-1..=5)), |jump| (jump.0, jump.1));
            let button = match random.u8(..100) {
                0 => Some("new_game"),
                1 => Some("replay"),
                2..12 => Some("undo"),
                12..15 => Some("next"),
                15..80 if model.replaying() => Some("next"),
                _ => None,
            };
            match button {
                // A jump that comes with a button must not act as well.
                Some(button) if random.bool() => game.command(&[(button, 1), ("peg", peg), ("direction", direction)]),
                Some(button) => game.command(&[(button, 1)]),
                None => game.command(&[("peg", peg), ("direction", direction)]),
            }
            match button {
                Some(button) => model.press(button),
                None => model.jump(peg, direction),
            }
            model.assert_matches(&mut game);
            dead_ends += usize::from(model.jumps().is_empty());
            replayed += usize::from(model.replaying());
        }
        assert!(dead_ends > 0 && replayed > 0 && model.refused > 100, "the commands reach too little");
    }
}
