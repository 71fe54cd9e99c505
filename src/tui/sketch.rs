//! What the cell view takes over from the panel's board: where each cell stands, and how it looks.

use ratatui::style::Style;

pub struct Sketch {
    /// The column and row of each cell on the panel, if they are not in a lattice.
    pub places: Option<Vec<[i32; 2]>>,
    pub tokens: Vec<Token>,
}

pub struct Token {
    pub presence: Presence,
    pub label: String,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Shown,
    /// A place with nothing on it for now, such as the gap of a sliding puzzle, or a card that has gone.
    Empty,
    /// No part of the board, such as a corner of a cross.
    Absent,
}
