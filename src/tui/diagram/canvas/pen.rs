//! The characters that lines are drawn with.

use ratatui::style::Style;

#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub weight: Weight,
    pub dashed: bool,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Light,
    /// A TRUE wire.
    Heavy,
    /// A whole grid.
    Double,
}

impl Pen {
    pub fn light(style: Style) -> Pen {
        Pen { weight: Weight::Light, dashed: false, style }
    }

    pub fn level(self) -> char {
        self.joint(false, false, true, true)
    }

    /// The character with an arm in each of these directions.
    pub fn joint(self, up: bool, down: bool, left: bool, right: bool) -> char {
        self.pick(match (up, down, left, right) {
            (false, false, ..) if self.dashed => ['╌', '╍', '═'],
            (false, false, ..) => ['─', '━', '═'],
            (.., false, false) if self.dashed => ['╎', '╏', '║'],
            (.., false, false) => ['│', '┃', '║'],
            (false, true, false, true) => ['┌', '┏', '╔'],
            (false, true, true, false) => ['┐', '┓', '╗'],
            (true, false, false, true) => ['└', '┗', '╚'],
            (true, false, true, false) => ['┘', '┛', '╝'],
            (true, true, false, true) => ['├', '┣', '╠'],
            (true, true, true, false) => ['┤', '┫', '╣'],
            (false, true, true, true) => ['┬', '┳', '╦'],
            (true, false, true, true) => ['┴', '┻', '╩'],
            (true, true, true, true) => ['┼', '╋', '╬'],
        })
    }

    /// Where the wire meets the left edge of a block.
    pub fn left_pin(self, edge: Pen) -> char {
        self.pick(if edge.weight == Weight::Double { ['╢', '╢', '╣'] } else { ['┤', '┥', '╡'] })
    }

    pub fn right_pin(self, edge: Pen) -> char {
        self.pick(if edge.weight == Weight::Double { ['╟', '╟', '╠'] } else { ['├', '┝', '╞'] })
    }

    pub fn top_pin(self) -> char {
        self.pick(['┴', '┸', '╨'])
    }

    pub fn bottom_pin(self) -> char {
        self.pick(['┬', '┰', '╥'])
    }

    fn pick(self, by_weight: [char; 3]) -> char {
        by_weight[self.weight as usize]
    }
}
