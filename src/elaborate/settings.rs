//! The options that must be constant: lists, sizes, flags and `outside`.

use std::sync::Arc;

use super::expr::{Kind, Mode, Site, check, does_not_fit};
use super::scope::{Elaborator, Frame};
use super::workspace::{Workspace, within};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::netlist::{AxisId, Border, Member, Netlist};
use crate::syntax::{Expr, GridDecl, OutsideDecl, Setting, Text, Yaml};
use crate::value::{Constant, Scalar, Shape, Type, Value};

const MAX_CELLS: usize = 1 << 24;

/// Works out constants in one scope. Each method gives `None` once it has reported an error.
pub struct Constants<'a> {
    pub netlist: &'a Netlist,
    pub workspace: &'a mut Workspace,
    pub site: Site<'a>,
    /// The type that is wanted, if it is known; see [`Constants::plain_word`].
    pub expected: Option<Type>,
}

impl Constants<'_> {
    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.workspace.settle(self.site.scope, Err(error))
    }

    pub fn setting(&mut self, setting: &Setting) -> Option<Constant> {
        match setting {
            Setting::Expr(expr) => self.expression(expr),
            Setting::List(items, span) => self.list(items, span),
        }
    }

    fn expression(&mut self, expr: &Expr) -> Option<Constant> {
        if let Some(value) = self.expected.and_then(|ty| self.plain_word(expr, ty)) {
            return Some(Constant::One(Scalar::Typed(value)));
        }
        let checked = check(self.netlist, self.workspace, self.site, expr);
        if checked.root().kind == Kind::Unknown {
            return None;
        }
        checked.root().constant().cloned().or_else(|| {
            let error = Diagnostic::new(Code::NotConstant, "this must be a constant, and the same for all cells");
            self.fail(error.at(&expr.text.span).help("a value that differs from cell to cell can be an input"))
        })
    }

    /// A value as input tables write it, where the type is known: `idle`, `on`, `-inf`. A param
    /// of that name comes first, unless the word is an enum's value.
    fn plain_word(&self, expr: &Expr, ty: Type) -> Option<Value> {
        let word = &expr.names().next().filter(|_| expr.terms.len() <= 2)?.key;
        let scope = &self.netlist.scopes[self.site.scope];
        let text = expr.text.value.trim();
        match ty {
            Type::Enum(declared) => Some(Value::new(ty, declared.position(text)? as u64)),
            _ if matches!(scope.member(word), Some(Member::Param(_))) => None,
            Type::Bool if expr.bare_name().is_some() => match &**word {
                "yes" | "on" => Some(Value::boolean(true)),
                "no" | "off" => Some(Value::boolean(false)),
                _ => None,
            },
            _ => Value::from_real(ty, text.parse().ok()?),
        }
    }

    pub fn scalar(&mut self, expr: &Expr) -> Option<Scalar> {
        match self.expression(expr)? {
            Constant::One(scalar) => Some(scalar),
            Constant::Grid(..) => {
                self.fail(Diagnostic::new(Code::GridShape, "expected one value, found a list").at(&expr.text.span))
            }
        }
    }

    pub fn value(&mut self, expr: &Expr, ty: Type) -> Option<Value> {
        let scalar = self.plain_word(expr, ty).map(Scalar::Typed).or_else(|| self.scalar(expr))?;
        scalar.fit(ty).or_else(|| self.fail(does_not_fit(scalar, ty).at(&expr.text.span)))
    }

    pub fn flag(&mut self, expr: Option<&Arc<Expr>>) -> bool {
        expr.and_then(|expr| self.value(expr, Type::Bool)).is_some_and(Value::is_true)
    }

    /// A whole number from 1. One too large for any limit saturates.
    pub fn count(&mut self, expr: &Expr, what: &str) -> Option<usize> {
        let scalar = self.scalar(expr)?;
        match scalar.as_integer() {
            Some(count @ 1..) => Some(count.min(1 << 40) as usize),
            _ => {
                let message = format!("{what} is a whole number from 1, not {scalar}");
                self.fail(Diagnostic::new(Code::BadSetting, message).at(&expr.text.span))
            }
        }
    }

    fn list(&mut self, items: &[Yaml], span: &Span) -> Option<Constant> {
        let malformed = |message: &str, span: &Span| Diagnostic::new(Code::GridShape, message).at(span);
        let (shape, rows): (Shape, Vec<&[Yaml]>) = match items.first() {
            Some(Yaml::List(first, _)) => {
                let rows = items.iter().map(|row| match row {
                    Yaml::List(row, _) if row.len() == first.len() => Ok(&row[..]),
                    other => Err(malformed(
                        &format!("each row must be a list of {}, like the first", first.len()),
                        other.span(),
                    )),
                });
                let rows = self.workspace.settle(self.site.scope, rows.collect::<Result<_, _>>())?;
                (Shape::board(items.len() as u32, first.len() as u32), rows)
            }
            _ => (Shape::line(items.len() as u32), vec![items]),
        };
        if shape.cells() == 0 {
            return self.fail(malformed("a list needs at least one value", span));
        }
        let allowed = self.workspace.keep_constants(shape.cells(), span);
        self.workspace.settle(self.site.scope, allowed)?;
        let (mut cells, mut kind) = (Vec::with_capacity(shape.cells()), Kind::Unknown);
        for item in rows.into_iter().flatten() {
            let Yaml::Scalar(text) = item else { return self.fail(not_a_value(item)) };
            let scalar = self.item(text)?;
            kind = kind.join(Kind::of(scalar)).or_else(|| {
                let message =
                    format!("a list has one type, but this is {} and what comes before is {kind}", Kind::of(scalar));
                self.fail(Diagnostic::new(Code::TypeMismatch, message).at(&text.span))
            })?;
            cells.push(scalar);
        }
        let alike = cells.into_iter().map(|cell| match (kind, cell) {
            (Kind::Typed(ty), _) => cell.fit(ty).map(Scalar::Typed).ok_or_else(|| does_not_fit(cell, ty).at(span)),
            (Kind::Real, Scalar::Integer(value)) => Ok(Scalar::Real(value as f64)),
            _ => Ok(cell),
        });
        self.workspace
            .settle(self.site.scope, alike.collect::<Result<_, _>>())
            .map(|cells| Constant::Grid(shape, cells))
    }

    fn item(&mut self, text: &Text) -> Option<Scalar> {
        if let Ok(plain) = text.value.parse() {
            return Some(Scalar::Integer(plain));
        }
        let expr = self.workspace.settle(self.site.scope, Expr::parse(text.clone()))?;
        let scope = &self.netlist.scopes[self.site.scope];
        let is_coordinate = |key: &str| matches!(key, "row" | "col" | "index") && scope.member(key).is_none();
        if let Some(name) = expr.names().find(|name| is_coordinate(&name.key)) {
            let message = format!("a list is the same for all cells, so it cannot hold `{}`", expr.source(&name.range));
            let help = "name a wire that has a `grid`, and pass that; or index a list that is a param";
            return self.fail(Diagnostic::new(Code::NotConstant, message).at(&expr.span(&name.range)).help(help));
        }
        self.scalar(&expr)
    }

    fn shape(&mut self, sizes: &[Arc<Expr>]) -> Option<Shape> {
        let counts: Vec<Option<usize>> = sizes.iter().map(|size| self.count(size, "the size of a grid")).collect();
        let counts: Vec<usize> = counts.into_iter().collect::<Option<_>>()?;
        let cells = counts.iter().fold(1_usize, |cells, &count| cells.saturating_mul(count));
        self.workspace
            .settle(self.site.scope, within(cells, MAX_CELLS, "2^24 cells in one grid", &sizes[0].text.span))?;
        Some(if let [rows, cols] = counts[..] {
            Shape::board(rows as u32, cols as u32)
        } else {
            Shape::line(cells as u32)
        })
    }

    fn border(&mut self, outside: &OutsideDecl) -> Option<Border> {
        Some(match outside {
            OutsideDecl::Wrap(_) => Border::Wrap,
            OutsideDecl::Value(expr) => Border::Value(self.scalar(expr)?, expr.text.span.clone()),
            OutsideDecl::PerOutput(values, _) => {
                let values = values
                    .iter()
                    .filter_map(|(name, expr)| Some((name.clone(), self.scalar(expr)?, expr.text.span.clone())));
                Border::PerOutput(values.collect())
            }
        })
    }
}

fn not_a_value(item: &Yaml) -> Diagnostic {
    let error = match item {
        Yaml::Map(..) => Diagnostic::new(Code::WrongValue, "a list holds values, and this is a map")
            .help("give each key a list of its own, as in `flour: [200, 150]`"),
        Yaml::Empty(_) => Diagnostic::new(Code::MissingValue, "an item of this list has no value"),
        _ => Diagnostic::new(Code::GridShape, "expected a value: a grid has one or two dimensions"),
    };
    error.at(item.span())
}

/// A grid as declared; both are `None` if there is none.
pub struct Grid {
    pub axis: Option<AxisId>,
    pub border: Option<Arc<Border>>,
}

impl Elaborator<'_> {
    pub fn constants(&mut self, frame: Frame) -> Constants<'_> {
        Constants {
            netlist: &self.netlist,
            workspace: &mut self.workspace,
            site: frame.site(None, Mode::Constant),
            expected: None,
        }
    }

    /// `None` once an error in its size has been reported.
    pub fn grid(&mut self, frame: Frame, decl: &GridDecl) -> Option<Grid> {
        let border = decl.outside.as_ref().and_then(|outside| self.constants(frame).border(outside)).map(Arc::new);
        let shape = if decl.sizes.is_empty() { None } else { Some(self.constants(frame).shape(&decl.sizes)?) };
        Some(Grid { axis: shape.map(|shape| self.netlist.spaces.new_axis(shape)), border })
    }
}
