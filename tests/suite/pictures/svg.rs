//! A terminal's screen as an SVG picture.

use std::collections::BTreeMap;
use std::fmt::Write;

use vt100::{Cell, Color, Screen};

use super::lines::{self, HEIGHT, WIDTH};

type Rgb = [u8; 3];

const MARGIN: u16 = 12;
const BACKGROUND: Rgb = [22, 25, 32];
const FOREGROUND: Rgb = [214, 219, 227];
const PALETTE: [Rgb; 8] = [
    [16, 18, 22],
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
    /// Outlines by their fill.
    backgrounds: BTreeMap<Rgb, String>,
    shapes: BTreeMap<Rgb, String>,
    /// Where each run of letters starts, its colour, whether it is bold, and the letters.
    words: Vec<(u16, u16, Rgb, bool, String)>,
}

pub fn render(screen: &Screen, title: &str) -> String {
    let (rows, columns) = screen.size();
    let mut layers = Layers::default();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        layers.add(MARGIN + column * WIDTH, MARGIN + row * HEIGHT, screen.cell(row, column).unwrap());
    }
    let (width, height) = (columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, 'Liberation Mono', Consolas, monospace\" font-size=\"15\">\n\
         <title>{title}</title>\n<rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{}\"/>\n",
        hex(BACKGROUND)
    );
    for (&fill, outline) in layers.backgrounds.iter().chain(&layers.shapes) {
        writeln!(svg, "<path fill=\"{}\" d=\"{outline}\"/>", hex(fill)).unwrap();
    }
    for (x, y, fill, bold, letters) in layers.words {
        let length = letters.chars().count() as u16 * WIDTH;
        let weight = if bold { " font-weight=\"bold\"" } else { "" };
        let letters = letters.replace('&', "&amp;").replace('<', "&lt;");
        let place = format!("x=\"{x}\" y=\"{}\" textLength=\"{length}\"", y + HEIGHT - 4);
        writeln!(svg, "<text {place} fill=\"{}\"{weight}>{letters}</text>", hex(fill)).unwrap();
    }
    svg + "</svg>\n"
}

impl Layers {
    fn add(&mut self, x: u16, y: u16, cell: &Cell) {
        let (ink, paper) = colours(cell);
        let mut fill = |is_background: bool, colour, [left, top, width, height]: lines::Rectangle| {
            let outline =
                if is_background { &mut self.backgrounds } else { &mut self.shapes }.entry(colour).or_default();
            write!(outline, "M{} {}h{width}v{height}h-{width}z", x + left, y + top).unwrap();
        };
        if paper != BACKGROUND {
            fill(true, paper, [0, 0, WIDTH, HEIGHT]);
        }
        if cell.underline() {
            fill(false, ink, [0, HEIGHT - 2, WIDTH, 1]);
        }
        let Some(glyph) = cell.contents().chars().next().filter(|&glyph| glyph != ' ') else { return };
        if let Some(rectangles) = lines::rectangles(glyph) {
            return rectangles.into_iter().for_each(|rectangle| fill(false, ink, rectangle));
        }
        match self.words.last_mut() {
            // Another font may have to supply a symbol, at another width, so each stands alone.
            Some((start, row, colour, bold, letters))
                if (*start + letters.len() as u16 * WIDTH, *row, *colour, *bold) == (x, y, ink, cell.bold())
                    && letters.is_ascii()
                    && glyph.is_ascii() =>
            {
                letters.push(glyph);
            }
            _ => self.words.push((x, y, ink, cell.bold(), glyph.into())),
        }
    }
}

/// The ink and the paper.
fn colours(cell: &Cell) -> (Rgb, Rgb) {
    let rgb = |colour, default| match colour {
        Color::Default => default,
        Color::Idx(index @ ..16) => PALETTE[usize::from(index % 8)],
        Color::Idx(index @ ..232) => {
            [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / unit % 6)])
        }
        Color::Idx(index) => [8 + 10 * (index - 232); 3],
        Color::Rgb(red, green, blue) => [red, green, blue],
    };
    let (mut ink, paper) = (rgb(cell.fgcolor(), FOREGROUND), rgb(cell.bgcolor(), BACKGROUND));
    if cell.dim() {
        ink = [0, 1, 2].map(|channel| ((3 * u16::from(ink[channel]) + 2 * u16::from(paper[channel])) / 5) as u8);
    }
    if cell.inverse() { (paper, ink) } else { (ink, paper) }
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
