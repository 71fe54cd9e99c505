//! The options that must be constant: values, sizes, flags and `outside`.

use std::sync::Arc;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Mode, Site, TypeKind, check, does_not_fit};
use super::workspace::{Workspace, within};
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::{AxisId, Border, Fill, Member, Netlist};
use crate::syntax::{Expr, GridDecl, OutsideDecl, Setting};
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
    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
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
        let site = if self.expected.is_some() { self.site.meeting(self.expected) } else { self.site };
        let checked = check(self.netlist, self.workspace, site, expr);
        if checked.root().kind == TypeKind::Unknown {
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
            Some(count @ 1..) => Some(usize::try_from(count.min(1 << 40)).unwrap_or(usize::MAX)),
            _ => {
                let message = format!("{what} is a whole number from 1, not {scalar}");
                self.fail(Diagnostic::new(Code::BadSetting, message).at(&expr.text.span))
            }
        }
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
            OutsideDecl::Value(expr) => Border::Value(self.fill(expr)?),
            OutsideDecl::PerOutput(values, _) => Border::PerOutput(
                values.iter().filter_map(|(name, expr)| Some((name.clone(), self.fill(expr)?))).collect(),
            ),
        })
    }

    /// The types of the outputs are not known yet, so a value that several enums have is kept in each.
    fn fill(&mut self, expr: &Expr) -> Option<Fill> {
        let vocabulary = &self.netlist.scopes[self.site.scope].definition.vocabulary;
        let values = match expr.bare_name().map(|name| vocabulary.enums_with(&name.key)) {
            Some(owners @ [_, _, ..]) => {
                let value = |&owner| {
                    let site = self.site.meeting(Some(Type::Enum(owner)));
                    Constants { site, workspace: self.workspace, ..*self }.scalar(expr)
                };
                owners.iter().map(value).collect::<Option<_>>()?
            }
            _ => vec![self.scalar(expr)?],
        };
        Some(Fill { values, span: expr.text.span.clone() })
    }
}

/// A grid as declared; both are `None` if there is none.
pub struct Grid {
    pub axis: Option<AxisId>,
    pub border: Option<Arc<Border>>,
}

impl Elaborator<'_> {
    pub fn constants(&mut self, frame: ScopeFrame) -> Constants<'_> {
        Constants {
            netlist: &self.netlist,
            workspace: &mut self.workspace,
            site: frame.site(None, Mode::Constant),
            expected: None,
        }
    }

    /// `None` once an error in its size has been reported.
    pub fn grid(&mut self, frame: ScopeFrame, decl: &GridDecl) -> Option<Grid> {
        let border = decl.outside.as_ref().and_then(|outside| self.constants(frame).border(outside)).map(Arc::new);
        let shape = if decl.sizes.is_empty() { None } else { Some(self.constants(frame).shape(&decl.sizes)?) };
        Some(Grid { axis: shape.map(|shape| self.netlist.spaces.new_axis(shape)), border })
    }
}
