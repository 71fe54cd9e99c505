//! Stands where the Panel pane will.

use super::action::Action;
use super::pane::{Pane, View};

pub struct PanelPane;

impl PanelPane {
    pub fn new(
        _: &crate::elaborate::Project,
        _: bool,
        _: &mut crate::runtime::Runtime,
    ) -> crate::diagnostic::Result<Self> {
        Ok(PanelPane)
    }

    pub fn size(&self, _: &View) -> (u16, u16) {
        (60, 18)
    }
}

impl Pane for PanelPane {
    fn title(&self, _: &View) -> String {
        "Panel".into()
    }

    fn draw(&mut self, _: &View, _: ratatui::layout::Rect, _: &mut ratatui::buffer::Buffer) {}

    fn key(&mut self, _: &View, _: crossterm::event::KeyEvent) -> Option<Vec<Action>> {
        None
    }

    fn mouse(&mut self, _: &View, _: crossterm::event::MouseEvent) -> Vec<Action> {
        Vec::new()
    }
}
