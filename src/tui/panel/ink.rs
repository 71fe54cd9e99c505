//! A panel's colours and emphases, as far as the terminal can show them.

use std::sync::LazyLock;

use ratatui::style::{self, Modifier, Style};

use crate::panel::{Figure, Paint};
use crate::syntax::panel::Color;
use crate::tui::theme::Theme;

/// In the order of [`Paint::EMPHASES`].
const MODIFIERS: [Modifier; 5] =
    [Modifier::BOLD, Modifier::DIM, Modifier::ITALIC, Modifier::UNDERLINED, Modifier::REVERSED];

static TRUE_COLOR: LazyLock<bool> =
    LazyLock::new(|| std::env::var("COLORTERM").is_ok_and(|depth| depth == "truecolor" || depth == "24bit"));

/// Shapes and large letters need colours. Without them, the `frame` and plain text stand in.
pub fn drawable(theme: Theme, paint: Paint) -> Paint {
    if theme.colored { paint } else { Paint { shape: Figure::None, scale: 0, ..paint } }
}

/// The style of text that lies on a paint's shape.
pub fn on_face(style: Style, paint: &Paint) -> Style {
    Style { bg: paint.face.filter(|_| paint.shape != Figure::None).map(terminal_color).or(style.bg), ..style }
}

/// The style that is inherited, with a paint laid over it.
pub fn painted(theme: Theme, inherited: Style, paint: &Paint) -> Style {
    let color = |color: Option<Color>| color.map(|color| theme.color(terminal_color(color)));
    let bg = color(paint.background).or(inherited.bg);
    let ink = if bg.is_none() && paint.face.is_none() { paint.color.map(legible) } else { paint.color };
    let style = Style { fg: color(ink).or(inherited.fg), bg, ..inherited };
    MODIFIERS.into_iter().zip(paint.emphasis).fold(style, |style, (modifier, wanted)| match wanted {
        Some(true) => style.add_modifier(modifier),
        Some(false) => style.remove_modifier(modifier),
        None => style,
    })
}

/// For a named colour on the terminal's own background, a shade with a contrast of 3:1 on both black and white.
fn legible(color: Color) -> Color {
    match color {
        Color::Indexed(0 | 15) => Color::Default,
        Color::Indexed(named @ ..15) => Color::Indexed([244, 196, 28, 136, 33, 165, 31, 244][usize::from(named % 8)]),
        other => other,
    }
}

pub fn terminal_color(color: Color) -> style::Color {
    match color {
        Color::Default => style::Color::Reset,
        Color::Indexed(index) => style::Color::Indexed(index),
        Color::Rgb(red, green, blue) if *TRUE_COLOR => style::Color::Rgb(red, green, blue),
        Color::Rgb(red, green, blue) => style::Color::Indexed(nearest_of_256([red, green, blue])),
    }
}

/// The nearest in the colour cube, or for a grey, on the ramp of greys.
fn nearest_of_256(channels: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let [red, green, blue] = channels;
    if red.abs_diff(green).max(green.abs_diff(blue)) < 8 && (8..=238).contains(&green) {
        return 232 + (green - 3) / 10;
    }
    let level = |channel: u8| (0..6_u8).min_by_key(|&level| LEVELS[usize::from(level)].abs_diff(channel)).unwrap_or(0);
    16 + 36 * level(red) + 6 * level(green) + level(blue)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_fall_back_to_the_256() {
        let colors = [[0, 0, 0], [255, 135, 0], [128, 128, 128], [238, 238, 238], [255, 255, 255]];
        assert_eq!(colors.map(nearest_of_256), [16, 208, 244, 255, 231]);
    }
}
