//! The Waves pane: chosen signals over time, with a cursor at the scan shown.

use std::ops::RangeInclusive;

use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::action::Action;
use super::keys;
use super::list::{self, List};
use super::pane::{Hint, Pane, View, hints};
use super::selection::Selection;
use super::theme::{self, put};
use crate::debugger::Wave;
use crate::value::Type;

const LEVELS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
/// A BOOL that was both TRUE and FALSE within one column.
const MIXED: &str = "▒";
/// Scans to a column.
const ZOOMS: [u64; 16] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];
const RULER_STEP: u64 = 10;

#[derive(Default)]
pub struct WavesPane {
    pub waves: Vec<Wave>,
    pub list: List,
    zoom: usize,
    /// The number of the leftmost column; column 0 starts with scan 1.
    first: u64,
    /// How many columns lie before the cursor, which has a place of its own between two.
    cursor: u64,
    plot: Rect,
}

impl WavesPane {
    pub fn current(&self) -> Option<&Wave> {
        self.waves.get(self.list.cursor)
    }

    fn scale(&self) -> u64 {
        ZOOMS[self.zoom]
    }

    fn zoom_by(&mut self, steps: isize) {
        let before_cursor = self.cursor.saturating_sub(self.first);
        let scan = self.cursor * self.scale();
        self.zoom = self.zoom.saturating_add_signed(steps).min(ZOOMS.len() - 1);
        self.first = scan.div_ceil(self.scale()).saturating_sub(before_cursor);
    }

    /// Scrolls no more than keeps the cursor in sight, with a little of what lies on each side.
    fn follow(&mut self, view: &View) {
        let columns = u64::from(self.plot.width.saturating_sub(1));
        let last = view.past.latest.div_ceil(self.scale());
        self.cursor = view.runtime.scan_number().div_ceil(self.scale());
        let earliest = (self.cursor + columns / 8).min(last).saturating_sub(columns);
        self.first =
            self.first.min(last.saturating_sub(columns)).min(self.cursor.saturating_sub(columns / 8)).max(earliest);
    }

    /// Each column in sight, with where it is on the screen and the scans that it stands for.
    fn columns(&self, view: &View) -> impl Iterator<Item = (u16, RangeInclusive<u64>)> + use<> {
        let (scale, cursor_x, shown) = (self.scale(), self.cursor_x(), view.runtime.scan_number());
        let places = (self.plot.x..self.plot.right()).filter(move |&x| x != cursor_x);
        places.zip(self.first..).map(move |(x, column)| {
            let end = (column + 1) * scale;
            (x, column * scale + 1..=if x < cursor_x { end.min(shown) } else { end })
        })
    }

    fn cursor_x(&self) -> u16 {
        self.plot.x + (self.cursor - self.first) as u16
    }

    fn draw_wave(&self, view: &View, wave: &Wave, y: u16, buffer: &mut Buffer) {
        let (theme, right) = (view.theme, self.plot.right());
        let ty = view.netlist().nodes[wave.node].ty;
        let extremes = |(x, scans)| Some((x, view.extremes(wave.node, wave.cell, scans)?));
        let columns: Vec<(u16, (f64, f64))> = self.columns(view).filter_map(extremes).collect();
        let finite = columns.iter().flat_map(|&(_, (low, high))| [low, high]).filter(|value| value.is_finite());
        let (least, most) = finite.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
        let name_of = |value: f64| match ty {
            Type::Enum(declared) => declared.values().get(value as usize).map_or("", String::as_str).chars(),
            _ => "".chars(),
        };
        // The left edge is a change only if the scan before it had another value.
        let before = self.first * self.scale();
        let earlier = view.extremes(wave.node, wave.cell, before..=before).or(columns.first().map(|&(_, it)| it));
        let mut previous = earlier.map(|(_, high)| high);
        let mut name = name_of(previous.unwrap_or_default());
        for &(x, (low, high)) in &columns {
            let (symbol, style) = match ty {
                Type::Bool if low != high => (MIXED.into(), theme.on()),
                Type::Bool if high > 0.0 => (LEVELS[7].into(), theme.on()),
                Type::Bool => (LEVELS[0].into(), theme.faint()),
                Type::Enum(_) if previous.replace(high) != Some(high) || low != high => {
                    name = name_of(high);
                    ("╋".into(), theme.number())
                }
                Type::Enum(_) => (name.next().unwrap_or('━').to_string(), theme.number()),
                _ => (LEVELS[level(high, least, most)].into(), theme.number()),
            };
            put(buffer, x, y, right, &symbol, if x > self.cursor_x() { style.patch(theme.faint()) } else { style });
        }
    }

    fn draw_ruler(&self, view: &View, y: u16, buffer: &mut Buffer) {
        let mut free = 0;
        for (x, scans) in self.columns(view).filter(|(_, scans)| scans.end() % (RULER_STEP * self.scale()) == 0) {
            let label = format!("╵{}", scans.end());
            if x >= free && usize::from(self.plot.right() - x) >= theme::width(&label) {
                free = put(buffer, x, y, self.plot.right(), &label, view.theme.faint()) + 1;
            }
        }
    }
}

/// A value that never moves lies at the bottom if it is zero, and else half way up.
fn level(value: f64, least: f64, most: f64) -> usize {
    match most - least {
        span if span > 0.0 => (((value - least) / span * 7.0).round() as usize).min(7),
        _ => 3 * usize::from(value != 0.0),
    }
}

impl Pane for WavesPane {
    fn title(&self, _: &View) -> String {
        if self.zoom == 0 { "Waves".into() } else { format!("Waves, {} scans a column", self.scale()) }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        if self.waves.is_empty() {
            let advice = " a adds the selected signal, and :watch any expression";
            put(buffer, area.x, area.y, area.right(), advice, view.theme.faint());
            return;
        }
        let longest = self.waves.iter().map(|wave| theme::width(&wave.label)).max().unwrap_or(0);
        let (labels, values) = ((longest + 2).min(usize::from(area.width / 4)) as u16, (area.width / 7).min(14));
        let has_ruler = usize::from(area.height) > self.waves.len().min(4);
        self.plot =
            Rect::new(area.x + labels, area.y, area.width - labels - values, area.height - u16::from(has_ruler));
        self.follow(view);
        for (place, line) in self.list.lay_out(self.waves.len(), Rect { height: self.plot.height, ..area }) {
            let wave = &self.waves[place];
            put(buffer, line.x + 1, line.y, self.plot.x.saturating_sub(1), &wave.label, Default::default());
            self.draw_wave(view, wave, line.y, buffer);
            put(buffer, self.cursor_x(), line.y, self.plot.right(), "│", view.theme.accent());
            let value = theme::brief(view.read(wave.node, wave.cell));
            put(buffer, self.plot.right() + 1, line.y, area.right(), &value, view.style(wave.node, wave.cell));
        }
        if has_ruler {
            self.draw_ruler(view, self.plot.bottom(), buffer);
        }
        if view.focused {
            self.list.highlight(buffer, view.theme, true, labels);
        }
    }

    fn key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>> {
        let shown = view.runtime.scan_number();
        self.list.set_len(self.waves.len());
        let action = match (key.code, keys::direction(key)) {
            (_, Some((0, columns))) => Some(Action::Goto(
                shown.saturating_add_signed(columns as i64 * self.scale() as i64).min(view.past.latest),
            )),
            (KeyCode::Home, _) => Some(Action::Goto(0)),
            (KeyCode::End, _) => Some(Action::Goto(view.past.latest)),
            (KeyCode::Char(letter @ ('n' | 'p')), _) => {
                let wave = self.current()?;
                let change = view.past.samples(wave.node, wave.cell)?.next_change(shown, letter == 'n');
                Some(
                    change
                        .map_or_else(|| Action::Message(format!("{} has no further change", wave.label)), Action::Goto),
                )
            }
            (KeyCode::Char(bracket @ ('[' | ']')), _) => {
                self.zoom_by(if bracket == '[' { 1 } else { -1 });
                None
            }
            (KeyCode::Char('x') | KeyCode::Delete, _) => {
                Some(Action::Command(format!("unwatch {}", self.current()?.label)))
            }
            (KeyCode::Enter, _) => self.selected(view).map(Action::Reveal),
            _ => self.list.key(key).then_some(None)?,
        };
        Some(action.into_iter().collect())
    }

    fn mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action> {
        let is_on_plot = (self.plot.x..self.plot.right()).contains(&event.column);
        if let Some(steps) = list::wheel(event).filter(|_| is_on_plot) {
            self.zoom_by(steps);
            return Vec::new();
        }
        self.list.mouse(event);
        let points = list::is_click(event) || event.kind == MouseEventKind::Drag(MouseButton::Left);
        let column = self.columns(view).find(|&(x, _)| points && x == event.column);
        column.map(|(_, scans)| Action::Goto(view.past.latest.min(*scans.end()))).into_iter().collect()
    }

    fn selected(&self, view: &View) -> Option<Selection> {
        let wave = self.current()?;
        Some(Selection { signal: view.netlist().signal_at(wave.node)?, cell: wave.cell })
    }

    fn hints(&self, _: &View) -> Vec<Hint> {
        hints(&[("[ ]", "zoom"), ("← →", "move in time"), ("n p", "next, previous change"), ("x", "remove")])
    }
}
