//! What the Diagram pane draws of one level, whole, for a file.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::diagram::DiagramPane;
use super::pane::View;
use super::panel::PanelPane;
use super::theme::{self, Theme};
use crate::debugger::{Debugger, Level, Setup};
use crate::diagnostic::{Code, Diagnostic, Result, printable};

/// Columns times rows.
const MAX_CHARACTERS: i64 = 4_000_000;

pub struct Drawing {
    buffer: Buffer,
    title: String,
}

impl Drawing {
    /// With the values of a scan, laid out for that many columns. What cannot be cut to fit is wider.
    pub fn new(mut setup: Setup, level: &Level, scan: u64, width: u16) -> Result<Drawing> {
        let panel = PanelPane::new(&setup.subject.document.project, &mut setup.runtime)?;
        let mut debugger = Debugger::new(setup, None);
        for next in 1..=scan {
            if next == scan {
                debugger.keep_for_comparison();
            }
            debugger.advance();
        }
        let (runtime, past, theme) = (debugger.runtime(), &debugger.timeline.past, Theme { colored: true });
        let (view, netlist) = (View { runtime, past, theme, focused: false, running: false }, runtime.netlist());
        let mut pane = DiagramPane::new(netlist);
        pane.open(netlist, level);
        if let Some(grid) = pane.macro_grid(netlist) {
            pane.follow_board(&view, panel.sketch(&view, grid));
        }
        let mut steps = [vec![netlist.name().into()], pane.breadcrumb(netlist)].concat().join(" › ");
        if scan > 0 {
            steps += &format!(", scan {scan}");
        }
        let (title, (columns, rows)) = (printable(&steps).into_owned(), pane.whole_size(&view, width.into()));
        let heading = theme::width(&title).min(width.into()) as i32;
        let area = match (u16::try_from(columns.max(heading)), u16::try_from(rows.saturating_add(2))) {
            (Ok(columns), Ok(rows)) if i64::from(columns) * i64::from(rows) <= MAX_CHARACTERS => {
                Rect::new(0, 0, columns, rows)
            }
            _ => {
                let error = Diagnostic::new(Code::Limit, format!("the drawing would be {columns} x {rows} characters"));
                let error = error.note(format!("it may have {MAX_CHARACTERS}, and {} each way", u16::MAX));
                return Err(error.help("draw a smaller level with --open, or a smaller grid with --set").into());
            }
        };
        let mut buffer = Buffer::empty(area);
        theme::put(&mut buffer, 0, 0, area.right(), &title, theme.heading());
        pane.draw_whole(&view, Rect { y: 2, height: area.height - 2, ..area }, &mut buffer);
        Ok(Drawing { buffer, title })
    }

    pub fn svg(&self) -> String {
        super::svg::render(&self.buffer, &self.title)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for row in self.buffer.content.chunks(self.buffer.area.width.max(1).into()) {
            let (mut line, mut column) = (String::new(), 0);
            while let Some(cell) = row.get(column) {
                line += cell.symbol();
                column += theme::width(cell.symbol()).max(1);
            }
            text = text + line.trim_end() + "\n";
        }
        text
    }
}
