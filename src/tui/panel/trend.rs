//! Draws a trend: values over the last stretch of time, in Braille dots.

use ratatui::style::{Color, Style};

use super::draw::PanelPainter;
use super::ink::painted;
use crate::panel::{ACROSS, Area, DOWN, Series, Trend, show};
use crate::syntax::panel::ValueFormat;
use crate::tui::theme;
use crate::value::Type;
use crate::value::literal::format_time;

const COLORS: [Color; 6] = [Color::Cyan, Color::Yellow, Color::Green, Color::Magenta, Color::Red, Color::Blue];
/// The bit of each dot of a Braille character, by column and row.
const DOTS: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
/// Room for the scale on the left.
const SCALE: i32 = 8;

/// The least and greatest value in each column of dots.
type Trace = Vec<Option<(f64, f64)>>;

/// A line's letter, which tells it from the others without colour.
fn letter(number: usize) -> char {
    (b'a' + (number % 26) as u8).into()
}

fn scale_text(value: f64, ty: Type) -> String {
    let (value, unit) = if ty == Type::Time { (value / 1e9, "s") } else { (value, "") };
    match value.abs() {
        size if size >= 1e6 || (size < 1e-3 && size > 0.0) => format!("{value:.0e}{unit}"),
        size => format!(
            "{}{unit}",
            format!("{value:.*}", if size < 10.0 { 3 } else { 1 }).trim_end_matches('0').trim_end_matches('.')
        ),
    }
}

impl PanelPainter<'_> {
    pub fn trend(&mut self, trend: &Trend, area: Area, style: Style) {
        let faint = style.patch(self.scene.view.theme.faint());
        let plot = Area { at: area.moved([SCALE, 0]).at, size: [area.size[ACROSS] - SCALE - 1, area.size[DOWN] - 1] };
        if plot.size.iter().any(|&size| size < 1) {
            return;
        }
        let traces: Vec<Trace> =
            trend.series.iter().map(|series| self.trace(trend, series, 2 * plot.size[ACROSS])).collect();
        let extremes =
            traces.iter().flatten().flatten().flat_map(|&(low, high)| [low, high]).filter(|value| value.is_finite());
        let fitted = extremes.map(|value| [value, value]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [low, high] = trend.range.or(fitted).unwrap_or([0.0, 1.0]);
        let range = if low < high { [low, high] } else { [low - 1.0, high + 1.0] };
        let ty = trend.series.first().map_or(Type::Lreal, |series| series.value.ty);
        for y in plot.at[DOWN]..plot.end(DOWN) {
            let end = [(plot.end(DOWN) - 1, range[0]), (plot.at[DOWN], range[1])].into_iter().find(|&(at, _)| at == y);
            let label = end.map_or("│".into(), |(_, value)| format!("{} ┤", scale_text(value, ty)));
            self.canvas.text([plot.at[ACROSS] - theme::width(&label) as i32, y], plot.at[ACROSS], &label, faint);
        }
        let bottom = area.end(DOWN) - 1;
        let mut x = self.canvas.text(
            [plot.at[ACROSS] - 1, bottom],
            area.end(ACROSS),
            &format!("└ -{}", format_time(trend.span)),
            faint,
        );
        for (number, (series, trace)) in trend.series.iter().zip(&traces).enumerate() {
            let (look, theme) = (&self.scene.look, self.scene.view.theme);
            let ink =
                painted(theme, style.fg(theme.color(COLORS[number % COLORS.len()])), &look.paint(&series.style, 0));
            let last_row = self.plot(trace, range, plot, ink);
            let value = look.value(series.value, 0);
            let reading =
                show(value, ValueFormat { decimals: value.ty().is_real().then_some(2), ..ValueFormat::default() });
            let mut key = format!("  {} {reading}", look.text(&series.label, 0));
            if traces.len() > 1 {
                last_row.into_iter().for_each(|y| self.canvas.glyph([plot.end(ACROSS), y], letter(number), ink));
                key.replace_range(..1, &format!("  {}:", letter(number)));
            }
            x = self.canvas.text([x, bottom], area.end(ACROSS), &key, ink);
        }
    }

    /// The columns stand for fixed stretches of scans, so that the picture slides and does not shimmer.
    fn trace(&self, trend: &Trend, series: &Series, columns: i32) -> Trace {
        let view = self.scene.view;
        let now = view.runtime.scan_number();
        let per_column = (trend.span as f64 / view.netlist().cycle as f64) / f64::from(columns);
        let newest = (now as f64 / per_column).ceil();
        let column = |back: i32| {
            let [first, last] =
                [back + 1, back].map(|back| ((newest - f64::from(back)) * per_column).floor().max(0.0) as u64);
            view.extremes(series.value.node, 0, first.max(1)..=last.min(now))
        };
        (0..columns).rev().map(column).collect()
    }

    /// Gives the row in which the line ends.
    fn plot(&mut self, trace: &Trace, [low, high]: [f64; 2], plot: Area, ink: Style) -> Option<i32> {
        let dots = f64::from(4 * plot.size[DOWN] - 1);
        let dot_row = |value: f64| ((high - value) / (high - low) * dots).round().clamp(0.0, dots) as i32;
        for (column, &(least, greatest)) in trace.iter().enumerate().filter_map(|(at, pair)| Some((at, pair.as_ref()?)))
        {
            for dot in dot_row(greatest)..=dot_row(least) {
                let at = [plot.at[ACROSS] + column as i32 / 2, plot.at[DOWN] + dot / 4];
                let old = self
                    .canvas
                    .glyph_at(at)
                    .and_then(|old| (old as u32).checked_sub(0x2800))
                    .filter(|&bits| bits < 256);
                let bits = old.unwrap_or(0) | DOTS[column % 2][dot as usize % 4];
                self.canvas.glyph(at, char::from_u32(0x2800 + bits).unwrap_or(' '), ink);
            }
        }
        trace.last().copied().flatten().map(|(_, greatest)| plot.at[DOWN] + dot_row(greatest) / 4)
    }
}
