//! Characters and their styles as an SVG picture, as a dark terminal would show them.

mod lines;

use std::collections::BTreeMap;
use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use lines::{HEIGHT, Rectangle, WIDTH};

type Rgb = [u8; 3];

const MARGIN: u32 = 12;
const BACKGROUND: Rgb = [16, 18, 24];
const FOREGROUND: Rgb = [214, 219, 227];
const PALETTE: [Rgb; 8] = [
    [0, 0, 0],
    [247, 108, 108],
    [92, 214, 118],
    [244, 204, 92],
    [104, 164, 255],
    [212, 142, 246],
    [92, 204, 222],
    FOREGROUND,
];

/// Lines and blocks are shapes, so that they join whatever the font.
#[derive(Default)]
struct Layers {
    /// The backgrounds and then the shapes, each by its fill.
    rectangles: BTreeMap<(bool, Rgb), Vec<Rectangle>>,
    words: Vec<Word>,
}

/// A run of letters in one style.
struct Word {
    at: (u32, u32),
    width: u32,
    fill: Rgb,
    is_bold: bool,
    letters: String,
}

/// `title` holds no control characters.
pub fn render(buffer: &Buffer, title: &str) -> String {
    let mut layers = Layers::default();
    for at in buffer.area.positions() {
        layers.add(MARGIN + u32::from(at.x) * WIDTH, MARGIN + u32::from(at.y) * HEIGHT, &buffer[at]);
    }
    let width = u32::from(buffer.area.width) * WIDTH + 2 * MARGIN;
    let height = u32::from(buffer.area.height) * HEIGHT + 2 * MARGIN;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, 'Liberation Mono', Consolas, monospace\" font-size=\"15\">\n\
         <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{}\"/>\n",
        escaped(title),
        hex(BACKGROUND)
    );
    for ((_, fill), rectangles) in layers.rectangles {
        let outline: String = rectangles.iter().map(|[x, y, w, h]| format!("M{x} {y}h{w}v{h}h-{w}z")).collect();
        let _ = writeln!(svg, "<path fill=\"{}\" d=\"{outline}\"/>", hex(fill));
    }
    for Word { at: (x, y), width, fill, is_bold, letters } in layers.words {
        let weight = if is_bold { " font-weight=\"bold\"" } else { "" };
        let place = format!("x=\"{x}\" y=\"{}\" textLength=\"{width}\"", y + HEIGHT - 4);
        let _ = writeln!(svg, "<text {place} fill=\"{}\"{weight}>{}</text>", hex(fill), escaped(&letters));
    }
    svg + "</svg>\n"
}

impl Layers {
    fn add(&mut self, x: u32, y: u32, cell: &Cell) {
        let ((ink, paper), symbol) = (colors(cell), cell.symbol());
        let width = WIDTH * symbol.width().max(1) as u32;
        let mut fill = |is_shape, color, [left, top, width, height]: Rectangle| {
            let (all, left, top) = (self.rectangles.entry((is_shape, color)).or_default(), x + left, y + top);
            match all.last_mut() {
                Some(last) if [last[0] + last[2], last[1], last[3]] == [left, top, height] => last[2] += width,
                _ => all.push([left, top, width, height]),
            }
        };
        if paper != BACKGROUND {
            fill(false, paper, [0, 0, width, HEIGHT]);
        }
        if cell.modifier.contains(Modifier::UNDERLINED) {
            fill(true, ink, [0, HEIGHT - 2, width, 1]);
        }
        let Some(glyph) = symbol.chars().next().filter(|&glyph| glyph != ' ') else { return };
        if let Some(rectangles) = lines::rectangles(glyph) {
            return rectangles.into_iter().for_each(|rectangle| fill(true, ink, rectangle));
        }
        let is_bold = cell.modifier.contains(Modifier::BOLD);
        match self.words.last_mut() {
            // Another font may have to supply a symbol, at another width, so each stands alone.
            Some(word)
                if (word.at.0 + word.width, word.at.1, word.fill, word.is_bold) == (x, y, ink, is_bold)
                    && word.letters.is_ascii()
                    && symbol.is_ascii() =>
            {
                word.letters += symbol;
                word.width += width;
            }
            _ => self.words.push(Word { at: (x, y), width, fill: ink, is_bold, letters: symbol.into() }),
        }
    }
}

/// The ink and the paper.
fn colors(cell: &Cell) -> (Rgb, Rgb) {
    let rgb = |color, default| match color {
        Color::Indexed(8) => [128; 3],
        Color::Indexed(index @ ..16) => PALETTE[usize::from(index % 8)],
        Color::Indexed(index @ ..232) => {
            [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / unit % 6)])
        }
        Color::Indexed(index) => [8 + 10 * (index - 232); 3],
        Color::Rgb(red, green, blue) => [red, green, blue],
        _ => default,
    };
    let (mut ink, paper) = (rgb(cell.fg, FOREGROUND), rgb(cell.bg, BACKGROUND));
    if cell.modifier.contains(Modifier::DIM) {
        ink = [0, 1, 2].map(|channel| ((3 * u16::from(ink[channel]) + 2 * u16::from(paper[channel])) / 5) as u8);
    }
    if cell.modifier.contains(Modifier::REVERSED) { (paper, ink) } else { (ink, paper) }
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The suite builds this file by itself for the manual's pictures, so it cannot use `escape_markup`.
fn escaped(text: &str) -> String {
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
