//! Paints a section's heading, and under that of a folded one, the names in it.

use super::brief::{self, width};
use super::canvas::{Canvas, Pen};
use super::live::Live;
use super::sheet::{ItemKind, Section, Sheet};

pub fn title(section: &Section) -> String {
    format!("{} {}", if section.is_open { '▾' } else { '▸' }, section.heading.title)
}

pub fn rows(section: &Section) -> i32 {
    if section.is_open { 1 } else { 2 }
}

pub fn paint(canvas: &mut Canvas, live: &Live, sheet: &Sheet, section: &Section, columns: i32) {
    let theme = live.theme();
    let mut x = canvas.text(0, 0, &brief::line(&title(section), columns), theme.accent());
    if !section.heading.remark.is_empty() {
        x = canvas.text(x + 2, 0, &brief::line(&section.heading.remark, columns - x - 2), theme.outline());
    }
    if section.is_open {
        return canvas.level(x + 1..columns, 0, Pen::light(theme.outline()));
    }
    let mut named =
        section.items.clone().skip(1).filter(|&item| sheet.items[item].statement.end == item + 1).peekable();
    x = 2;
    while let Some(item) = named.next() {
        // Each in the colour of its value, so that what happens in a folded section can be seen.
        let reading = sheet.items[item].outputs.first().and_then(|output| live.tap(output.tap));
        let (name, style) = match sheet.items[item].kind {
            ItemKind::Rule(rule) => live.verdict(rule),
            _ => {
                let is_telling = reading.filter(|now| now.is_on() || now.changed || now.forced);
                (sheet.name(live.netlist(), item).into(), is_telling.map(|now| now.style(theme)).unwrap_or_default())
            }
        };
        if x + width(&name) + 4 * i32::from(named.peek().is_some()) > columns && x > 2 {
            canvas.text(x, 1, &format!("+{}", 1 + named.count()), theme.outline());
            return;
        }
        x = canvas.text(x, 1, &brief::line(&name, columns - x), style) + 2;
    }
}
