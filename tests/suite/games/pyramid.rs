//! Pyramid, against a model that moves real piles of cards about.

use fastrand::Rng;
use scanloop::Options;

use super::Game;

const HAND: i64 = 28;
const WASTE: i64 = 29;

#[derive(Clone, Default)]
struct Table {
    /// By rows, from the tip.
    pyramid: Vec<Vec<Option<i64>>>,
    /// The next card is the last.
    stock: Vec<i64>,
    hand: Option<i64>,
    waste: Vec<i64>,
    second_pass: bool,
    score: i64,
}

fn row_and_offset(place: i64) -> (usize, usize) {
    (0..7).flat_map(|row| (0..=row).map(move |offset| (row, offset))).nth(place as usize).unwrap()
}

impl Table {
    fn dealt(deck: &[i64]) -> Table {
        let mut cards = deck.iter().copied();
        let pyramid = (1..=7).map(|length| cards.by_ref().take(length).map(Some).collect()).collect();
        Table { pyramid, stock: cards.rev().collect(), ..Table::default() }
    }

    fn card(&self, place: i64) -> Option<i64> {
        match place {
            0..HAND => self.pyramid[row_and_offset(place).0][row_and_offset(place).1],
            HAND => self.hand,
            WASTE => self.waste.last().copied(),
            _ => None,
        }
    }

    /// The places of the cards that still lie on this one.
    fn covers(&self, place: i64) -> Vec<i64> {
        let Some((row, offset)) = (0..21).contains(&place).then(|| row_and_offset(place)) else { return Vec::new() };
        let below = ((row + 1) * (row + 2) / 2 + offset) as i64;
        [below, below + 1].into_iter().filter(|&cover| self.card(cover).is_some()).collect()
    }

    fn is_legal(&self, first: i64, second: i64) -> bool {
        let (rank, free) = (|place| self.card(place).map(|card| card % 13 + 1), |place| self.covers(place).is_empty());
        let lies_under = |lower, upper| self.covers(lower) == [upper] && free(upper);
        let allowed = match (rank(first), rank(second)) {
            (Some(13), _) if second == -1 => free(first),
            (Some(a), Some(b)) if a + b == 13 => {
                (free(first) && free(second)) || lies_under(first, second) || lies_under(second, first)
            }
            _ => false,
        };
        allowed && !self.won()
    }

    fn removals(&self) -> Vec<(i64, i64)> {
        let near: Vec<i64> =
            (0..30).filter(|&place| self.card(place).is_some() && self.covers(place).len() < 2).collect();
        let pairs = near.iter().flat_map(|&first| near.iter().chain(&[-1]).map(move |&second| (first, second)));
        pairs.filter(|&(first, second)| self.is_legal(first, second)).collect()
    }

    fn after_removal(&self, first: i64, second: i64) -> Option<Table> {
        let mut next = self.is_legal(first, second).then(|| self.clone())?;
        for place in [first, second].into_iter().filter(|&place| place != -1) {
            match place {
                HAND => next.hand = None,
                WASTE => drop(next.waste.pop()),
                _ => next.pyramid[row_and_offset(place).0][row_and_offset(place).1] = None,
            }
            next.score += 1;
        }
        Some(next)
    }

    fn after_draw(&self) -> Option<Table> {
        if self.won() || (self.stock.is_empty() && self.second_pass) {
            return None;
        }
        let mut next = self.clone();
        next.waste.extend(next.hand);
        next.hand = next.stock.pop();
        if next.hand.is_none() {
            next.stock = next.waste.drain(..).rev().collect();
            next.second_pass = true;
        }
        Some(next)
    }

    fn won(&self) -> bool {
        self.pyramid.iter().flatten().all(Option::is_none)
    }

    fn over(&self) -> bool {
        self.won() || (self.second_pass && self.stock.is_empty() && self.removals().is_empty())
    }

    fn check(&self, game: &mut Game) {
        assert_eq!(game.grid("cards"), (0..30).map(|place| self.card(place).unwrap_or(-1)).collect::<Vec<_>>());
        let removals = self.removals();
        let hints = (0..30).map(|place| i64::from(removals.iter().any(|&(first, _)| first == place)));
        assert_eq!(game.grid("TO_INT(hints)"), hints.collect::<Vec<_>>());
        let counts = [self.stock.len() as i64, 1 + i64::from(self.second_pass), self.score];
        assert_eq!(["stock", "pass", "score"].map(|output| game.number(output)), counts);
        assert_eq!(["won", "over"].map(|output| game.flag(output)), [self.won(), self.over()]);
    }
}

/// Any deck, or one whose pyramid holds its own pairs from the bottom up, so that it is often won.
fn random_deck(random: &mut Rng) -> Vec<i64> {
    let mut deck: Vec<i64> = (0..52).collect();
    random.shuffle(&mut deck);
    if random.bool() {
        for place in (1..28).rev().step_by(2) {
            let partner = (0..52)
                .filter(|&other| other < place || other > 27)
                .find(|&other| deck[other] % 13 + deck[place] % 13 == 11);
            deck.swap(place - 1, partner.unwrap_or(place - 1));
        }
    }
    deck
}

/// Reads a shuffled deck through the game's outputs, by drawing every card and taking the draws back.
fn shuffled_deck(game: &mut Game) -> Vec<i64> {
    let mut deck = game.grid("cards")[..28].to_vec();
    for _ in 0..24 {
        game.command(&[("draw", 1)]);
        deck.push(game.number("cards[28]"));
    }
    (0..24).for_each(|_| game.command(&[("undo", 1)]));
    assert!((0..52).all(|card| deck.contains(&card)), "{deck:?}");
    deck
}

#[test]
fn it_agrees_with_a_model_of_its_rules() {
    let (mut random, mut game) = (Rng::with_seed(13), Game::start("pyramid", Options::new().seed(5)));
    let mut history = vec![Table::dealt(&shuffled_deck(&mut game))];
    let (mut refused, mut best, mut wins, mut losses, mut taken_with_cover) = (0, 0, 0, 0, 0);
    for _ in 0..2500 {
        let table = history.last().unwrap().clone();
        let (removals, roll) = (table.removals(), random.usize(..100));
        let obeyed = match roll {
            _ if table.over() && roll < 3 => {
                game.command(&[("new_game", 1)]);
                history = vec![Table::dealt(&shuffled_deck(&mut game))];
                true
            }
            _ if table.over() && roll < 30 => {
                let (mut deck, spoilt) = (random_deck(&mut random), roll < 10);
                if spoilt {
                    deck[0] = random.choice([deck[51], -1, 52]).unwrap();
                }
                game.0.set("deck", &deck).unwrap();
                game.command(&[("load", 1)]);
                history = if spoilt { history } else { vec![Table::dealt(&deck)] };
                !spoilt
            }
            30..40 => {
                game.command(&[("undo", 1)]);
                history.len() > 1 && history.pop().is_some()
            }
            40.. if roll < 60 || !removals.is_empty() => {
                let wild = (random.i64(-2..32), random.choice([-1, random.clone().i64(0..32)]).unwrap());
                let (first, second) = random.choice(removals).filter(|_| roll >= 60).unwrap_or(wild);
                if (first, second) == (-1, -1) {
                    continue;
                }
                game.command(&[("first", first), ("second", second)]);
                let next = table.after_removal(first, second);
                taken_with_cover += usize::from(next.is_some() && !table.covers(first).is_empty());
                next.map(|next| history.push(next)).is_some()
            }
            _ => {
                game.command(&[("draw", 1)]);
                table.after_draw().map(|next| history.push(next)).is_some()
            }
        };
        let now = history.last().unwrap();
        (refused, best) = (refused + i64::from(!obeyed), best.max(now.score));
        wins += usize::from(now.won() && !table.won());
        losses += usize::from(now.over() && !now.won() && !table.over());
        now.check(&mut game);
        assert_eq!(["refused", "best"].map(|output| game.number(output)), [refused, best]);
    }
    assert!(
        wins > 2 && losses > 2 && taken_with_cover > 2,
        "{wins} wins, {losses} losses, {taken_with_cover} with a cover"
    );
}
