//! The top line: the diagram's name, the panes that are out of sight, and the state of the run.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{App, RunMode};
use crate::tui::action::PaneId;
use crate::tui::theme::{self, put};

const GAP: usize = 2;
/// The name keeps this much when room is short.
const MIN_NAME_WIDTH: usize = 12;

/// Text, with how soon it gives way when room is short: 0 never does.
type Piece = (String, Style, u8);

impl App {
    pub(super) fn draw_status(&mut self, line: Rect, buffer: &mut Buffer) {
        let name = self.debugger.timeline.netlist().name();
        let mut pieces = self.pieces();
        let size = |pieces: &[Piece]| {
            pieces.iter().map(|(text, ..)| theme::width(text) + GAP).sum::<usize>().saturating_sub(1)
        };
        let room = usize::from(line.width).saturating_sub(theme::width(name).min(MIN_NAME_WIDTH) + GAP);
        for dispensable in (1..=3).rev() {
            if size(&pieces) > room {
                pieces.retain(|&(.., rank)| rank < dispensable);
            }
        }
        let start = line.right().saturating_sub(size(&pieces) as u16).max(line.x);
        let mut x = put(buffer, line.x + 1, line.y, start.saturating_sub(1), name, self.theme.heading()) + 3;
        pieces
            .iter()
            .fold(start, |x, (text, style, _)| put(buffer, x, line.y, line.right(), text, *style) + GAP as u16);
        self.tabs.clear();
        for (key, pane) in self.hidden_panes() {
            let tab = Rect::new(x, line.y, format!("{key} {pane:?}").len() as u16, 1);
            if tab.right() + 1 < start {
                put(buffer, x, line.y, start, &key.to_string(), self.theme.accent());
                put(buffer, x + 2, line.y, start, &format!("{pane:?}"), Style::new());
                self.tabs.push((pane, tab));
            }
            x = tab.right() + GAP as u16;
        }
    }

    /// Each with its key. A player is not troubled with them.
    fn hidden_panes(&self) -> Vec<(u8, PaneId)> {
        let is_hidden = |&(_, pane): &(u8, PaneId)| match pane {
            PaneId::Panel if self.excerpt.is_some() => true,
            PaneId::Signals | PaneId::Waves if self.places.len() == 1 || self.panes.why.is_some() => false,
            _ => self.places.iter().all(|&(shown, _)| shown != pane),
        };
        let all = (1..).zip([PaneId::Diagram, PaneId::Signals, PaneId::Waves, PaneId::Panel]).filter(is_hidden);
        all.filter(|_| !self.is_with_player()).collect()
    }

    fn pieces(&self) -> Vec<Piece> {
        let (timeline, theme) = (&self.debugger.timeline, self.theme);
        let (scan, latest, oldest) = (timeline.scan(), timeline.end(), timeline.history.oldest());
        let cycle = timeline.netlist().cycle;
        let (state, style) = match self.run {
            RunMode::Paused => ("paused".into(), theme.warning()),
            RunMode::Paced if self.pace.is_real_time() => ("running".into(), theme.on()),
            RunMode::Paced => (format!("running {}", self.pace.label()), theme.on()),
            RunMode::To(goal) | RunMode::Again(goal) => (format!("running to {goal}"), theme.on()),
        };
        let count =
            |count: usize, noun: &str, style, rank| (count > 0).then(|| (format!("{count} {noun}"), style, rank));
        let is_broken = scan > 0 && timeline.netlist().broken.is_some_and(|it| timeline.runtime.read(it, 0).is_true());
        // A player is not shown the scans going by.
        let counts = !self.is_playing_plainly();
        let pieces = [
            counts.then_some((
                if scan < latest { format!("scan {scan} of {latest}") } else { format!("scan {scan}") },
                theme.heading(),
                0,
            )),
            counts.then_some((clock(i128::from(cycle) * i128::from(scan.saturating_sub(1)), cycle), Style::new(), 3)),
            (counts || !self.pace.is_real_time()).then_some((state, style, 1)),
            self.debugger.test.as_ref().map(|test| match test.failure {
                Some(_) => ("test fails".into(), theme.error(), 1),
                None => ("test passes".into(), theme.on().bold(), 1),
            }),
            count(timeline.next_forces().len(), "forced", theme.forced(), 1),
            count(self.debugger.breakpoints(), "break", theme.accent(), 3),
            is_broken.then(|| ("always fails".into(), theme.error(), 2)),
            self.link.modbus.as_ref().map(|modbus| (format!("port {}", modbus.address.port()), theme.accent(), 3)),
            self.is_outdated.then(|| ("file has errors".into(), theme.error(), 2)),
            timeline.history.trimmed.then(|| (format!("history from {oldest}"), theme.warning(), 2)),
        ];
        pieces.into_iter().flatten().collect()
    }
}

/// A time in nanoseconds, with the decimals that tell one scan from the next, so that its width keeps still.
fn clock(time: i128, cycle: i64) -> String {
    let decimals = (0..9).find(|&decimals| cycle % 10_i64.pow(9 - decimals) == 0).unwrap_or(9);
    let seconds = time / 1_000_000_000;
    let fraction = format!(".{:09}", time % 1_000_000_000);
    let fraction = if decimals == 0 { "" } else { &fraction[..=decimals as usize] };
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}{fraction} s"),
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}{fraction}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}{fraction}"),
    }
}

#[cfg(test)]
mod tests {
    use super::clock;

    #[test]
    fn the_clock_is_as_fine_as_the_cycle() {
        let shown = [(2_100, 10), (61_500, 500), (3_725_000, 1000)]
            .map(|(time, cycle): (i128, i64)| clock(time * 1_000_000, cycle * 1_000_000));
        assert_eq!(shown, ["2.10 s", "1:01.5", "1:02:05"]);
    }
}
