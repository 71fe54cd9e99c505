//! YAML lists that stand for grids.

use std::sync::Arc;

use super::{Decoder, Expr, Text, Yaml, parser};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::value::Shape;

/// The shape of a list or a list of lists, and its items in reading order.
pub fn list_items<'y>(items: &'y [Yaml], span: &Span) -> Result<(Shape, Vec<&'y Text>), Diagnostic> {
    let malformed = |message: &str, span: &Span| Diagnostic::new(Code::GridShape, message).at(span);
    let (shape, rows): (Shape, Vec<&[Yaml]>) = match items.first() {
        Some(Yaml::List(first, _)) => {
            let rows = items.iter().map(|row| match row {
                Yaml::List(row, _) if row.len() == first.len() => Ok(&row[..]),
                other => {
                    Err(malformed(&format!("each row must be a list of {}, like the first", first.len()), other.span()))
                }
            });
            (Shape::board(items.len() as u32, first.len() as u32), rows.collect::<Result<_, _>>()?)
        }
        _ => (Shape::line(items.len() as u32), vec![items]),
    };
    if shape.cells() == 0 {
        return Err(malformed("a list needs at least one value", span));
    }
    let texts = rows.into_iter().flatten().map(|item| match item {
        Yaml::Scalar(text) => Ok(text),
        _ => Err(not_a_value(item)),
    });
    Ok((shape, texts.collect::<Result<_, _>>()?))
}

impl Decoder<'_> {
    /// What drives a pin or a wire: an expression, or a list of them.
    pub fn wiring(&mut self, yaml: &Yaml) -> Arc<Expr> {
        let Yaml::List(items, span) = yaml else { return self.expr(yaml) };
        let list = list_items(items, span).and_then(|(shape, items)| joined(shape, &items, span));
        list.map(Arc::new).unwrap_or_else(|error| {
            self.report(error);
            Self::invalid(span)
        })
    }
}

/// The items as the one expression `[a, b]`.
fn joined(shape: Shape, items: &[&Text], span: &Span) -> Result<Expr, Diagnostic> {
    let (open, close) = if shape.two_d { ("[[", "]]") } else { ("[", "]") };
    let (mut text, mut starts) = (String::from(open), Vec::with_capacity(items.len()));
    for (place, &item) in items.iter().enumerate() {
        // By itself first, so that an error has its exact place, and no item runs into the next.
        let item = Expr::parse(item.clone())?.text;
        if place > 0 {
            text += if place % shape.cols as usize == 0 { "], [" } else { ", " };
        }
        let start = text.len();
        text += &item.value;
        if item.value.contains("//") {
            text.push('\n');
        }
        starts.push((start, item));
    }
    let text = Text { value: (text + close).into(), span: span.clone() };
    Ok(Expr { terms: parser::parse(&text)?, text, items: starts.into() })
}

fn not_a_value(item: &Yaml) -> Diagnostic {
    let error = match item {
        Yaml::Map(..) => Diagnostic::new(Code::WrongValue, "a list holds values, and this is a map")
            .help("a list of maps is a table, which only a param can be"),
        Yaml::Empty(_) => Diagnostic::new(Code::MissingValue, "an item of this list has no value"),
        _ => Diagnostic::new(Code::GridShape, "expected a value: a grid has one or two dimensions"),
    };
    error.at(item.span())
}
