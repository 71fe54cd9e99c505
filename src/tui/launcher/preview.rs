//! A bundled diagram's panel, a little way into a run.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::catalogue::MenuEntry;
use crate::debugger::Past;
use crate::diagnostic::Result;
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::load::Document;
use crate::runtime::Runtime;
use crate::syntax::{Expr, Name, Setting, Text};
use crate::tui::pane::{Pane, View};
use crate::tui::panel::PanelPane;
use crate::tui::theme::Theme;

/// Enough for a deal to end, and for a trend to have something in it.
const SCANS: usize = 200;

pub struct Preview {
    runtime: Runtime,
    past: Past,
    pane: PanelPane,
}

impl Preview {
    pub fn new(entry: &MenuEntry) -> Result<Preview> {
        let (document, mut options) = (Document::open(entry.name.as_ref())?, Options::default());
        for (param, value) in entry.params() {
            let [param, value] = [param, value].map(|text| Text::standalone("the launcher", text));
            options.params.push((Name::from(param), Setting::Expr(Arc::new(Expr::parse(value)?))));
        }
        let mut runtime = Runtime::new(document.netlist(&options)?.0, 0, EngineKind::Auto);
        let (mut pane, mut past) = (PanelPane::new(&document.project, &mut runtime)?, Past::default());
        pane.trends().into_iter().for_each(|(node, cell)| past.track(&mut runtime, node, cell));
        pane.is_picture = true;
        for _ in 0..SCANS {
            runtime.scan();
            past.record(&runtime);
        }
        Ok(Preview { runtime, past, pane })
    }

    pub fn draw(&mut self, theme: Theme, area: Rect, buffer: &mut Buffer) {
        if !area.is_empty() {
            let view = View { runtime: &self.runtime, past: &self.past, theme, focused: false, running: false };
            self.pane.draw(&view, area, buffer);
        }
    }
}
