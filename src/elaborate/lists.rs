//! Constants that are written as YAML lists.

use std::sync::Arc;

use super::expr::{Meets, Site, TypeKind, check, does_not_fit};
use super::settings::Constants;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{Expr, Text, Yaml, list_items};
use crate::value::{Constant, Scalar};

impl Constants<'_> {
    pub fn list(&mut self, items: &[Yaml], span: &Span) -> Option<Constant> {
        let (shape, items) = self.workspace.settle(self.site.scope, list_items(items, span))?;
        Some(Constant::Grid(shape, self.cells(&items, span, "a list")?))
    }

    /// The values of some items, which are of one kind because they are `what`.
    pub fn cells(&mut self, items: &[&Text], span: &Span, what: &str) -> Option<Arc<[Scalar]>> {
        let allowed = self.workspace.keep_constants(items.len(), span);
        self.workspace.settle(self.site.scope, allowed)?;
        let (mut cells, mut kind) = (Vec::with_capacity(items.len()), TypeKind::Unknown);
        // The values that several enums have, which wait for the type of the others.
        let mut waiting = Vec::new();
        for text in items {
            let scalar = match text.value.parse() {
                Ok(plain) => Scalar::Integer(plain),
                Err(_) => {
                    let expr = self.workspace.settle(self.site.scope, Expr::parse((*text).clone()))?;
                    if self.expected.is_none() && self.lacks_enum(&expr) {
                        waiting.push((cells.len(), expr));
                        cells.push(Scalar::Integer(0));
                        continue;
                    }
                    self.item(&expr)?
                }
            };
            kind = kind.join(TypeKind::of(scalar)).or_else(|| {
                let message = format!(
                    "{what} has one type, but this is {} and what comes before is {kind}",
                    TypeKind::of(scalar)
                );
                self.fail(Diagnostic::new(Code::TypeMismatch, message).at(&text.span))
            })?;
            cells.push(scalar);
        }
        let met = (kind != TypeKind::Unknown).then(|| kind.alone());
        let site = if met.is_some() { self.site.meeting(met) } else { self.site };
        for (place, expr) in waiting {
            cells[place] = Constants { site, workspace: self.workspace, ..*self }.scalar(&expr)?;
        }
        let alike = cells.into_iter().map(|cell| match (kind, cell) {
            (TypeKind::Typed(ty), _) => cell.fit(ty).map(Scalar::Typed).ok_or_else(|| does_not_fit(cell, ty).at(span)),
            (TypeKind::Real, Scalar::Integer(value)) => Ok(Scalar::Real(value as f64)),
            _ => Ok(cell),
        });
        self.workspace.settle(self.site.scope, alike.collect::<Result<_, _>>())
    }

    fn item(&mut self, expr: &Expr) -> Option<Scalar> {
        let scope = &self.netlist.scopes[self.site.scope];
        let is_free = |key: &str| scope.member(key).is_none() && scope.definition.vocabulary.enums_with(key).is_empty();
        if let Some(name) =
            expr.names().find(|name| matches!(&*name.key, "row" | "col" | "index") && is_free(&name.key))
        {
            let message =
                format!("this list is the same for all cells, so it cannot hold `{}`", expr.source(&name.range));
            let help = "a list on a pin or a wire can; or index a list that is a param";
            return self.fail(Diagnostic::new(Code::NotConstant, message).at(&expr.span(&name.range)).help(help));
        }
        self.scalar(expr)
    }

    fn lacks_enum(&mut self, expr: &Expr) -> bool {
        let vocabulary = &self.netlist.scopes[self.site.scope].definition.vocabulary;
        let site = Site { meets: Meets::Later, ..self.site };
        expr.names().any(|name| vocabulary.enums_with(&name.key).len() > 1)
            && matches!(check(self.netlist, self.workspace, site, expr).root().kind, TypeKind::Enum(_))
    }
}
