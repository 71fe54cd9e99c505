//! Lists, menus and boards: the widgets that show something for each cell of a grid.

use super::Compiler;
use super::controls::Use;
use super::widgets::ALIGNS;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::panel::action::WrittenPlace;
use crate::panel::board::{Cursor, MAX_LISTED, Walls};
use crate::panel::style::{Style, StyleRule};
use crate::panel::text::Part;
use crate::panel::{Binding, Board, Cells, DRAG_START, List, Menu, Template, WidgetKind};
use crate::syntax::panel::{Align, Options, ValueFormat};
use crate::syntax::{Decoder, Text, Yaml};
use crate::value::{Shape, Type};

const MAX_CELLS: i128 = 1 << 24;

/// An expression that the panel supplies, blamed on `span` if need be.
fn implied(text: &str, span: &Span) -> Yaml {
    Yaml::Scalar(Text { value: text.into(), span: span.clone() })
}

impl Compiler<'_> {
    /// The shape that `over` or `grid` gives, and `over` itself.
    fn shape(&mut self, options: &mut Options) -> Option<(Shape, Option<Yaml>)> {
        let Some(grid) = options.take("grid") else {
            let over = options.require("over")?;
            let probe = self.probe(&over, None)?;
            if probe.shape.is_none() {
                let help = "name a grid with no index after it, or give `grid: [rows, cols]`".to_string();
                self.report(over.span(), format!("`{}` is one value, where a grid is needed", probe.label), help);
            }
            return Some((probe.shape?, Some(over)));
        };
        let sizes = Decoder::one_or_many(&grid).iter().map(|size| self.fixed(size, Some(Type::Lint)));
        let sizes: Vec<i128> = sizes.map(|size| size.map(|size| size.as_integer())).collect::<Option<_>>()?;
        match sizes[..] {
            [cells @ 1..=MAX_CELLS] => return Some((Shape::line(cells as u32), None)),
            [rows @ 1..=MAX_CELLS, cols @ 1..=MAX_CELLS] if rows * cols <= MAX_CELLS => {
                return Some((Shape::board(rows as u32, cols as u32), None));
            }
            _ => self.report(grid.span(), "a grid is a number of cells or [rows, cols], from 1 to 2^24 in all", None),
        }
        None
    }

    /// Reads the options that all three share, and then the rest, among the names of a cell.
    fn among_cells(
        &mut self,
        options: &mut Options,
        grid: Option<(Shape, Option<Yaml>)>,
        rest: impl FnOnce(&mut Self, &mut Options, Cells) -> WidgetKind,
    ) -> WidgetKind {
        // With no grid, a cell's expressions would only draw more errors.
        let Some((shape, over)) = grid else {
            options.give_up();
            return WidgetKind::default();
        };
        let outer = self.names.bound.len();
        self.names.grid = Some(self.runtime.new_axis(shape));
        let value = over.map(|over| self.probe(&over, None));
        self.names.bound.extend(value.clone().map(|value| ("value".into(), value)));
        let value = value.flatten().as_ref().map(Binding::from);
        self.lets(options.take("let"));
        let plain = || value.map(|value| Template::of(Part::Value(value, ValueFormat::default()))).unwrap_or_default();
        let cells = Cells {
            shape,
            value,
            visible: self.condition(options.take("visible")),
            text: self.text_option(options, "text").unwrap_or_else(plain),
            style: self.style(options),
            click: self.actions(options.take("click")),
        };
        let kind = rest(self, options, cells);
        self.names.grid = None;
        self.names.bound.truncate(outer);
        if shape.cells() > MAX_LISTED && !matches!(&kind, WidgetKind::Board(board) if board.at.is_none()) {
            let message = format!("a list, a menu or a board with `at` may have {MAX_LISTED} cells");
            self.found.push(Diagnostic::new(Code::Limit, message).at(&options.span));
        }
        kind
    }

    pub(super) fn list(&mut self, options: &mut Options) -> WidgetKind {
        let empty = self.text_option(options, "empty").unwrap_or_default();
        let is_plain = |name: &str| !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':']);
        let file = options.take("file").and_then(|file| {
            self.decoder().parsed(&file, "a file's name, with no folder", |name| is_plain(name).then(|| name.into()))
        });
        let grid = self.shape(options);
        self.among_cells(options, grid, |compiler, options, cells| {
            WidgetKind::List(List { cells, marked: compiler.condition(options.take("marked")), empty, file })
        })
    }

    pub(super) fn menu(&mut self, options: &mut Options) -> WidgetKind {
        let label = self.text_option(options, "label");
        let columns = self.count(options, "columns").filter(|&columns| columns > 0).map(usize::from);
        let first = options.take("first").and_then(|first| self.decoder().integer::<i32>(&first, "a whole number"));
        let sets_value = options.has("value");
        let control = sets_value.then(|| self.control(options, Use::Sets, None)).flatten();
        let items = options.take("items").or_else(|| match control.as_ref()?.value.ty {
            Type::Enum(declared) => {
                let names = declared.values().iter().map(|name| implied(name, &options.span));
                Some(Yaml::List(names.collect(), options.span.clone()))
            }
            _ => None,
        });
        let grid = match &items {
            Some(Yaml::List(items, _)) if !items.is_empty() => Some((Shape::line(items.len() as u32), None)),
            Some(other) => {
                self.decoder().expected("a list of entries", other);
                None
            }
            None if sets_value && control.is_none() => None,
            None => self.shape(options),
        };
        let label = label.or_else(|| control.as_ref().map(|control| control.label.clone()));
        let choice = control.map(|control| (Box::new(control), first.unwrap_or(0).into()));
        self.among_cells(options, grid, |compiler, options, mut cells| {
            if let Some(items) = &items {
                // An entry is the same text for whichever cell shows it.
                let index = compiler.value(&implied("index", items.span()));
                let grid = compiler.names.grid.take();
                cells.text = compiler.item_text(items, index);
                compiler.names.grid = grid;
            }
            let [marked, locked] = ["marked", "locked"].map(|key| compiler.condition(options.take(key)));
            WidgetKind::Menu(Menu { cells, label, marked, locked, columns, choice })
        })
    }

    pub(super) fn board(&mut self, options: &mut Options) -> WidgetKind {
        let (gap, dense) = (self.lengths(options.take("gap")), self.condition(options.take("dense")));
        if options.has("at") && (options.has("walls") || dense.is_some()) {
            self.report(&options.span, "a board with `at` can have neither `walls` nor `dense`", None);
        }
        let rulers = self.flag(options, "rulers").unwrap_or(false);
        if rulers && (options.has("at") || dense.is_some()) {
            self.report(&options.span, "a board with `at` or `dense` cannot have `rulers`", None);
        }
        let color = options.take("wall_color").and_then(|color| self.shade(&color));
        let wall_style = Style(vec![StyleRule { color, ..StyleRule::default() }]);
        let grid = self.shape(options);
        self.among_cells(options, grid, |compiler, options, cells| {
            let cursor = match options.take("cursor") {
                Some(yaml @ Yaml::Map(..)) => Some(compiler.with_options(&yaml, "a cursor", Self::cursor)),
                Some(yaml) => (compiler.decoder().boolean(&yaml) == Some(true)).then(Cursor::default),
                None => (!cells.click.is_empty()).then(Cursor::default),
            };
            let cursor = cursor.map(|cursor| Cursor { start: cursor.start.min(cells.shape.cells() - 1), ..cursor });
            let [size, at] = ["size", "at"].map(|key| compiler.lengths(options.take(key)));
            let layer = options.take("layer").map(|layer| compiler.integer(&layer));
            let align =
                options.take("align").and_then(|align| compiler.decoder().parsed(&align, CELL_ALIGN, cell_align));
            let align = align.unwrap_or([Align::Middle; 2]);
            let walls = options.take("walls").map(|walls| compiler.walls(&walls));
            let right_click = compiler.actions(options.take("right_click"));
            compiler.bind_built_in(DRAG_START);
            let [drag, drop] = ["drag", "drop"].map(|key| compiler.actions(options.take(key)));
            let board = Board {
                cells,
                size,
                gap,
                at,
                layer,
                align,
                walls,
                wall_style,
                rulers,
                cursor,
                dense,
                right_click,
                drag,
                drop,
            };
            WidgetKind::Board(Box::new(board))
        })
    }

    fn walls(&mut self, yaml: &Yaml) -> Walls {
        match yaml {
            Yaml::Map(..) => self.with_options(yaml, "`walls`", |compiler, options| {
                Walls::After(["right", "below"].map(|side| compiler.condition(options.take(side))))
            }),
            _ => Walls::Between(self.value(yaml)),
        }
    }

    fn cursor(&mut self, options: &mut Options) -> Cursor {
        let start = options.take("start").and_then(|start| self.fixed(&start, None));
        let two = |marks: &str| marks.chars().collect::<Vec<char>>().try_into().ok();
        let variable = options.take("value").and_then(|yaml| {
            let name = self.decoder().text(&yaml, "one of the panel's `values`")?;
            let target = self.target(name).map_err(|error| self.found.0.extend(error)).ok()?;
            match target.place {
                WrittenPlace::Variable(variable) if target.ty.is_integer() => return Some(variable),
                _ => self.report(&name.span, "a cursor is kept in one of the panel's `values`, an integer", None),
            }
            None
        });
        Cursor {
            start: start.and_then(|start| start.as_integer().try_into().ok()).unwrap_or(0),
            stops: self.condition(options.take("stops")),
            variable,
            at: options.take("at").map(|at| self.integer(&at)),
            marks: options.take("marks").and_then(|marks| self.decoder().parsed(&marks, "two characters", two)),
            style: self.style(options),
        }
    }
}

const CELL_ALIGN: &str = "left, center or right, and top, middle or bottom";

fn cell_align(words: &str) -> Option<[Align; 2]> {
    let heights = [("top", Align::Start), ("middle", Align::Middle), ("bottom", Align::End)];
    words.split_whitespace().try_fold([Align::Middle; 2], |[across, down], word| {
        let find = |choices: &[(&str, Align)]| {
            choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|found| found.1)
        };
        find(&ALIGNS).map(|across| [across, down]).or(find(&heights).map(|down| [across, down]))
    })
}
