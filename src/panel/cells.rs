//! What lists, menus and boards share: something to show for each cell of a grid.

use super::action::Actions;
use super::style::Style;
use super::{Binding, Look, Template};
use crate::value::Shape;

pub struct Cells {
    pub shape: Shape,
    pub value: Option<Binding>,
    pub visible: Option<Binding>,
    pub text: Template,
    pub style: Style,
    pub click: Actions,
}

impl Look<'_> {
    pub fn visible_cells(&self, cells: &Cells) -> Vec<usize> {
        (0..cells.shape.cells()).filter(|&cell| self.allows(cells.visible, cell)).collect()
    }
}
