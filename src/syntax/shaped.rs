//! Declared names that have ranges in them, such as `recipe[1..5].dose`.

use std::sync::Arc;

use super::{Decoder, Fields, GridDecl, Name, Text, Yaml};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::SplitPath;

impl Decoder<'_> {
    /// The name without its ranges, and the grid that they or the `grid` key give.
    pub(super) fn shaped(&mut self, name: Name, fields: Fields) -> (Name, GridDecl) {
        let mut grid = self.grid(fields);
        let split = SplitPath::new(&name.text).and_then(|split| Some((split.ranges()?, split.name)));
        let Some((subscripts, bare)) = split else { return (name, grid) };
        if let Some(key) = fields.get("grid") {
            let message = format!("the ranges in `{name}` make it a grid already");
            self.report(Diagnostic::new(Code::BadSetting, message).at(key.span()).help("leave out `grid`"));
        }
        let text = |value: String| Text { value: value.into(), span: name.span.clone() };
        grid.sizes = vec![self.expr(&Yaml::Scalar(text(subscripts.cells().to_string())))];
        grid.subscripts = Some(Arc::new(subscripts));
        (text(bare).into(), grid)
    }
}
