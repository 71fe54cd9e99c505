//! Each game against an independent model of its rules.

mod color_the_shapes;
mod fifteen;
mod fill_the_grid;
mod life;
#[cfg(unix)]
mod on_screen;
mod peg_solitaire;
mod pyramid;

use scanloop::{Diagram, Options};

/// A game, driven through its inputs and outputs as a script would.
pub struct Game(pub Diagram);

impl Game {
    /// Loads a bundled game and waits for its first deal.
    pub fn start(name: &str, options: Options) -> Game {
        let mut game = Game(options.load(name).unwrap());
        game.command(&[]);
        game
    }

    /// Gives the inputs in one scan, and lets the game settle. A BOOL is 0 or 1.
    pub fn command(&mut self, inputs: &[(&str, i64)]) {
        for &(input, value) in inputs {
            self.0.set(input, value).unwrap();
        }
        self.0.run(10).unwrap();
        for scans in 10.. {
            if !self.flag("busy") {
                break;
            }
            assert!(scans < 500, "the deal does not end");
            self.0.scan().unwrap();
        }
    }

    pub fn flag(&mut self, output: &str) -> bool {
        self.0.get(output).unwrap()
    }

    pub fn number(&mut self, output: &str) -> i64 {
        self.0.get(output).unwrap()
    }

    /// By `index`.
    pub fn grid(&mut self, output: &str) -> Vec<i64> {
        self.0.get(output).unwrap()
    }
}

/// The cell one step from `cell` in a direction from 1 to 4, if the board has one.
pub fn step(cell: i64, direction: i64, (rows, cols): (i64, i64)) -> Option<i64> {
    let (down, across) = *[(-1, 0), (1, 0), (0, -1), (0, 1)].get(usize::try_from(direction - 1).ok()?)?;
    let (row, col) = (cell / cols + down, cell % cols + across);
    ((0..rows * cols).contains(&cell) && (0..rows).contains(&row) && (0..cols).contains(&col))
        .then_some(row * cols + col)
}
