//! Counts what each macro would expand to, before any of it is built.

use super::catalogue::Catalogue;
use super::workspace::{beyond, within};
use crate::diagnostic::{Code, Diagnostic, Span, afford};
use crate::syntax::{BlockDecl, Expr, MAX_BLOCKS, TermKind};

const MAX_DEPTH: usize = 64;
/// Pins, params and reads take memory too, but a diagram within the limit on blocks has few for each.
const PARTS_PER_BLOCK: usize = 8;
/// From expansion to the first scan. An operator takes about a third of this, and a small macro all of it.
const BYTES_PER_BLOCK: usize = 1024;

/// The number of blocks in each entry of the catalogue, with macros expanded.
pub fn measure(catalogue: &Catalogue) -> Result<Vec<usize>, Diagnostic> {
    let mut measurer = Measurer { catalogue, sizes: vec![None; catalogue.entries.len()], path: Vec::new() };
    (0..catalogue.entries.len()).map(|number| Ok(measurer.size(number)?.weight())).collect()
}

pub fn check(blocks: usize, span: &Span) -> Result<(), Diagnostic> {
    within(blocks, MAX_BLOCKS, "5 million blocks after macros are expanded", span).map_err(suggest_a_grid)
}

pub fn check_memory(blocks: usize, span: &Span) -> Result<(), Diagnostic> {
    afford(blocks.saturating_mul(BYTES_PER_BLOCK), "expanding these macros")
        .map_err(|error| suggest_a_grid(error.at(span)))
}

fn suggest_a_grid(error: Diagnostic) -> Diagnostic {
    error.help("a block with a `grid` counts once, however many cells it has")
}

#[derive(Clone, Copy, Default)]
struct Size {
    /// Operators count, since they stand for blocks.
    blocks: usize,
    parts: usize,
    /// The levels of macros inside.
    depth: usize,
}

impl Size {
    fn weight(self) -> usize {
        self.blocks.max(self.parts / PARTS_PER_BLOCK)
    }

    fn add(&mut self, expr: &Expr) {
        self.parts += expr.terms.len();
        let is_literal = |term: usize| matches!(expr.terms[term].kind, TermKind::Integer(_) | TermKind::Real(_));
        for term in &expr.terms {
            self.blocks += match &term.kind {
                TermKind::Operator(..) | TermKind::Call(..) => 1,
                TermKind::List(_, items) if items.iter().all(|&item| is_literal(item)) => 0,
                TermKind::In(..) | TermKind::Case(_) | TermKind::List(..) => term.kind.operands().count(),
                _ => 0,
            };
        }
    }
}

struct Measurer<'a> {
    catalogue: &'a Catalogue,
    sizes: Vec<Option<Size>>,
    /// The macros being measured, outermost first. Its limit bounds the recursion.
    path: Vec<usize>,
}

impl Measurer<'_> {
    fn size(&mut self, number: usize) -> Result<Size, Diagnostic> {
        if let Some(size) = self.sizes[number] {
            return Ok(size);
        }
        let definition = &self.catalogue.entries[number].definition;
        let decl = &definition.decl;
        let mut size = Size { parts: decl.names().count(), ..Size::default() };
        decl.outputs
            .iter()
            .map(|output| &output.from)
            .chain(decl.always.iter().map(|rule| &rule.condition))
            .for_each(|expr| size.add(expr));
        self.path.push(number);
        for block in &decl.blocks {
            let before = size.blocks;
            block.expressions().for_each(|expr| size.add(expr));
            if let BlockDecl::Placed(placed) = block {
                size.blocks += 1;
                if let Ok(Some(inner)) = self.catalogue.find(&definition.vocabulary, &placed.block_type) {
                    let inner = self.inner(inner, &placed.block_type.span)?;
                    size = Size {
                        blocks: size.blocks + inner.blocks,
                        parts: size.parts + inner.parts,
                        depth: size.depth.max(inner.depth + 1),
                    };
                }
            }
            size.blocks = size.blocks.max(before + 1);
            check(size.weight(), &block.name().span)?;
        }
        self.path.pop();
        check(size.weight(), &decl.name.span)?;
        self.sizes[number] = Some(size);
        Ok(size)
    }

    fn inner(&mut self, number: usize, span: &Span) -> Result<Size, Diagnostic> {
        if let Some(start) = self.path.iter().position(|&outer| outer == number) {
            let names = self.path[start..]
                .iter()
                .chain([&number])
                .map(|&number| &*self.catalogue.entries[number].definition.decl.name.text);
            let route = names.collect::<Vec<_>>().join(" -> ");
            return Err(
                Diagnostic::new(Code::RecursiveMacro, format!("a macro is placed within itself: {route}")).at(span)
            );
        }
        let too_deep = || beyond("macros nested 64 deep", span);
        if self.path.len() > MAX_DEPTH {
            return Err(too_deep());
        }
        let size = self.size(number)?;
        if self.path.len() + size.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(size) }
    }
}
