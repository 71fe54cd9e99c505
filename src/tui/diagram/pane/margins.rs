//! What stands beside and below the drawing: the scroll bar, and the notes on the selection.

use std::ops::Range;

use crate::tui::diagram::canvas::{Canvas, Pen};
use crate::tui::diagram::describe::Description;
use crate::tui::pane::View;
use crate::tui::theme;

/// Cells are short of rows sooner than blocks, which can scroll.
pub fn notes_under_cells(height: u16) -> u16 {
    u16::from(height >= 8) + u16::from(height >= 26)
}

/// `share` is the part of the drawing that shows, from 0 to 1.
pub fn scroll_bar(canvas: &mut Canvas, view: &View, share: Range<f64>) {
    let rows = canvas.visible().ys.end;
    if share.start > 0.0 || share.end < 1.0 {
        let first = ((share.start * f64::from(rows)).ceil() as i32).min(rows - 1);
        let end = ((share.end * f64::from(rows)) as i32).clamp(first + 1, rows.max(first + 1));
        (first..end).for_each(|y| canvas.glyph(0, y, '▐', view.theme.faint()));
    }
}

/// With one row the source follows the summary; with three, a rule comes first.
pub fn write_notes(canvas: &mut Canvas, view: &View, Description { summary, source }: Description) {
    let (columns, rows) = (canvas.visible().xs.end, canvas.visible().ys.end);
    let first = (rows - 2).max(0);
    if first > 0 {
        canvas.level(0..columns, 0, Pen::light(view.theme.faint()));
    }
    (first..rows).for_each(|y| canvas.glyph(0, y, '▌', view.theme.accent()));
    let mut write =
        |x: i32, y, text: &str, style| canvas.text(x, y, &theme::fit(text, (columns - x).max(0) as usize), style);
    let end = summary.iter().fold(1, |x, (text, style)| write(x, first, text, *style));
    write(if rows == 1 { end + 3 } else { 1 }, rows - 1, &source, view.theme.faint());
}
