use std::collections::BTreeSet;

use scanloop::Options;

use super::{Game, step};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Level {
    board: Vec<i64>,
    player: i64,
}

impl Level {
    fn remaining(&self) -> i64 {
        self.board.iter().filter(|&&tile| tile == 0 || tile == 2).count() as i64
    }

    fn lost(&self) -> bool {
        self.board[self.player as usize] == 3
    }

    /// `None` if the step is refused.
    fn after(&self, direction: i64) -> Option<Level> {
        let player = step(self.player, direction, (4, 5)).filter(|_| self.remaining() > 0 && !self.lost())?;
        let mut board = self.board.clone();
        board[player as usize] = [Some(4), None, Some(0), Some(3), None][board[player as usize] as usize]?;
        Some(Level { board, player })
    }

    fn safe_steps(&self) -> impl Iterator<Item = (i64, Level)> {
        (1..=4).filter_map(|direction| Some((direction, self.after(direction).filter(|next| !next.lost())?)))
    }

    /// The steps of a win, last first.
    fn solve(&self, tried: &mut BTreeSet<Level>) -> Option<Vec<i64>> {
        if self.remaining() == 0 {
            return Some(Vec::new());
        }
        let onward = |(direction, next): (i64, Level)| {
            Some([tried.insert(next.clone()).then(|| next.solve(tried))??, vec![direction]].concat())
        };
        self.safe_steps().find_map(onward)
    }
}

#[test]
fn agrees_with_a_model_of_its_rules() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut game = Game::start("fill-the-grid", Options::new());
    let shown = |game: &mut Game| Level { board: game.grid("board"), player: game.number("player") };
    let mut openings = vec![shown(&mut game)];
    let (mut level, mut number, mut beaten, mut refused) = (openings[0].clone(), 1, 0, 0);
    let (mut plan, mut losses, mut dead_ends) = (Vec::new(), 0, 0);
    for _ in 0..3000 {
        let ended = level.safe_steps().next().is_none();
        if random.u8(..if ended { 3 } else { 60 }) == 0 {
            let select = if random.bool() {
                (beaten + 1).min(15)
            } else {
                random.choice([-1, 16].into_iter().chain(1..=15).collect::<Vec<_>>()).unwrap()
            };
            game.command(&[("select", select), ("direction", random.i64(0..=4))]);
            if (1..=(beaten + 1).min(15)).contains(&select) {
                if select as usize > openings.len() {
                    openings.push(shown(&mut game));
                }
                (level, number) = (openings[select as usize - 1].clone(), select);
                plan = if random.bool() { level.solve(&mut BTreeSet::new()).unwrap() } else { Vec::new() };
            } else {
                refused += 1;
            }
        } else {
            let direction = plan.pop().unwrap_or_else(|| random.i64(1..=5));
            game.command(&[("direction", direction)]);
            refused += i64::from(level.after(direction).map(|next| level = next).is_none());
        }
        let (won, lost) = (level.remaining() == 0, level.lost());
        let stuck = !won && !lost && level.safe_steps().next().is_none();
        beaten = if won { beaten.max(number) } else { beaten };
        assert!(shown(&mut game) == level);
        assert_eq!(
            ["level", "remaining", "refused"].map(|name| game.number(name)),
            [number, level.remaining(), refused]
        );
        assert_eq!(["won", "lost", "stuck"].map(|name| game.flag(name)), [won, lost, stuck]);
        let locks: Vec<i64> = (1..=15)
            .map(|other| {
                if other <= beaten {
                    0
                } else if other == beaten + 1 {
                    1
                } else {
                    -1
                }
            })
            .collect();
        assert_eq!(game.grid("levels"), locks);
        (losses, dead_ends) = (losses + usize::from(lost), dead_ends + usize::from(stuck));
    }
    assert!(beaten == 15 && losses > 0 && dead_ends > 0, "the commands reach too little");
    assert_eq!(openings.iter().collect::<BTreeSet<_>>().len(), 15);
    assert!(openings.iter().all(|opening| opening.board[opening.player as usize] == 4));
    assert_eq!(openings.iter().flat_map(|opening| &opening.board).collect::<BTreeSet<_>>().len(), 5);
}
