//! How a widget or a cell looks, under conditions.

use super::{Binding, Look, Template};
use crate::syntax::panel::Color;

const MAX_SCALE: i32 = 16;

/// Every rule that holds applies, in order.
#[derive(Default)]
pub struct Style(pub(super) Vec<StyleRule>);

#[derive(Default)]
pub(super) struct StyleRule {
    pub when: Option<Binding>,
    pub color: Option<Shade>,
    pub background: Option<Shade>,
    pub emphasis: [Option<bool>; 5],
    pub fill: Option<Template>,
    pub frame: Option<FrameStyle>,
    pub shape: Option<Figure>,
    pub face: Option<Shade>,
    pub rim: Option<Shade>,
    pub shadow: Option<Shade>,
    pub scale: Option<Binding>,
}

pub(super) enum Shade {
    Fixed(Color),
    /// Text that names a colour.
    Chosen(Template),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FrameStyle {
    #[default]
    None,
    Plain,
    Round,
    Double,
    Heavy,
}

/// A solid shape, drawn in half blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Figure {
    #[default]
    None,
    Tile,
    Disc,
}

/// A style in one scan and cell. What is `None` is inherited.
#[derive(Clone, Debug, Default)]
pub struct Paint {
    pub color: Option<Color>,
    pub background: Option<Color>,
    /// In the order of [`Paint::EMPHASES`].
    pub emphasis: [Option<bool>; 5],
    pub fill: Option<String>,
    pub frame: Option<FrameStyle>,
    pub shape: Figure,
    /// The colours of the shape: its inside, its edge all round, and its lower edge.
    pub face: Option<Color>,
    pub rim: Option<Color>,
    pub shadow: Option<Color>,
    /// Above 0, text is drawn in large letters, with dots of this size.
    pub scale: i32,
}

impl Paint {
    pub const EMPHASES: [&str; 5] = ["bold", "dim", "italic", "underline", "reverse"];
}

impl Look<'_> {
    pub fn paint(&self, style: &Style, cell: usize) -> Paint {
        self.paint_over(Paint::default(), style, cell)
    }

    pub fn paint_over(&self, mut paint: Paint, style: &Style, cell: usize) -> Paint {
        let shade = |shade: &Option<Shade>| match shade.as_ref()? {
            Shade::Fixed(color) => Some(*color),
            Shade::Chosen(name) => Color::parse(&self.text(name, cell)),
        };
        for rule in style.0.iter().filter(|rule| self.allows(rule.when, cell)) {
            paint = Paint {
                color: shade(&rule.color).or(paint.color),
                background: shade(&rule.background).or(paint.background),
                emphasis: std::array::from_fn(|kind| rule.emphasis[kind].or(paint.emphasis[kind])),
                fill: rule.fill.as_ref().map(|fill| self.text(fill, cell)).or(paint.fill),
                frame: rule.frame.or(paint.frame),
                shape: rule.shape.unwrap_or(paint.shape),
                face: shade(&rule.face).or(paint.face),
                rim: shade(&rule.rim).or(paint.rim),
                shadow: shade(&rule.shadow).or(paint.shadow),
                scale: rule.scale.map_or(paint.scale, |scale| self.length(scale, cell).min(MAX_SCALE)),
            };
        }
        paint
    }
}
