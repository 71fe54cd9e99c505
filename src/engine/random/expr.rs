//! Random expressions, each of exactly the type that is asked for.

use super::{Maker, Signal, pick};
use crate::value::{Shape, Type};

/// Keeps the reference engine quick: the most cells in a reduction, with those of its grid.
const LARGEST_PRODUCT: usize = 6000;

/// Where an expression stands.
#[derive(Clone, Copy)]
pub struct Site {
    /// The grid whose pin it is, if any.
    pub cell: Option<Shape>,
    /// The shape of the whole grids that it may use.
    pub whole: Option<Shape>,
}

impl Maker {
    pub(super) fn expr(&mut self, ty: Type, site: Site, depth: u32) -> String {
        if depth == 0 || self.chance(6) {
            return self.leaf(ty, site, depth);
        }
        let depth = depth - 1;
        match self.rng.u32(..16) {
            0 | 1 => {
                let condition = self.expr(Type::Bool, site, depth);
                format!("SEL({condition}, {}, {})", self.operand(ty, site, depth), self.expr(ty, site, depth))
            }
            2 => {
                let from = self.any_type();
                convert(self.expr(from, site, depth), from, ty)
            }
            3 => self.reduction(ty, site, depth).unwrap_or_else(|| self.leaf(ty, site, depth)),
            14 => self.case(ty, site, depth),
            15 if ty == Type::Bool => self.membership(site, depth),
            4 => self.unary(ty, site, depth),
            5 if is_bitwise(ty) => {
                let (shift, value) = (pick(&mut self.rng, &["SHL", "SHR", "ROL", "ROR"]), self.expr(ty, site, depth));
                let count = if self.chance(2) { self.rng.i32(-1..66).to_string() } else { self.small(site, depth) };
                format!("{shift}({value}, {count})")
            }
            6..9 if ty == Type::Bool => {
                let of = self.any_type();
                format!("({} {} {})", self.expr(of, site, depth), self.comparison(), self.operand(of, site, depth))
            }
            9 | 10 if ty == Type::Bool => {
                let of = pick(&mut self.rng, &[Type::Usint, Type::Sint, Type::Dint]);
                let limit = if self.chance(3) { self.tally(of, site) } else { self.rng.u32(..6).to_string() };
                format!("({} {} {limit})", self.tally(of, site), self.comparison())
            }
            _ => {
                let (a, b) = (self.expr(ty, site, depth), self.operand(ty, site, depth));
                self.combine(ty, a, b)
            }
        }
    }

    /// Unlike an [`expr`](Self::expr), this may be a constant.
    pub(super) fn operand(&mut self, ty: Type, site: Site, depth: u32) -> String {
        if self.chance(3) { self.literal(ty) } else { self.expr(ty, site, depth) }
    }

    fn comparison(&mut self) -> &'static str {
        pick(&mut self.rng, &["=", "<>", "<", "<=", ">", ">="])
    }

    /// `a` is not a constant.
    pub(super) fn combine(&mut self, ty: Type, a: String, b: String) -> String {
        let operators: &[&str] = match ty {
            Type::Time => &["+", "-"],
            _ if ty.is_real() => &["+", "-", "*", "/", "+", "**"],
            _ if ty.is_integer() => &["+", "-", "*", "/", "MOD", "+", "AND", "OR", "XOR"],
            _ => &["AND", "OR", "XOR", "XOR"],
        };
        match self.chance(6) {
            true => format!("{}({a}, {b})", pick(&mut self.rng, &["MIN", "MAX"])),
            false => format!("({a} {} {b})", pick(&mut self.rng, operators)),
        }
    }

    fn unary(&mut self, ty: Type, site: Site, depth: u32) -> String {
        if ty == Type::Dint && self.chance(3) {
            return format!("TRUNC({})", self.expr(Type::Real, site, depth));
        }
        let functions: &[&str] = match ty {
            Type::Time => &["MOVE"],
            _ if ty.is_real() => &["-", "ABS", "SQRT", "LN", "LOG", "EXP", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN"],
            _ if ty.repr().is_signed() => &["-", "ABS", "NOT "],
            _ => &["NOT "],
        };
        format!("({}({}))", pick(&mut self.rng, functions), self.expr(ty, site, depth))
    }

    /// A small sum of BOOLs, as cellular automata have.
    fn tally(&mut self, ty: Type, site: Site) -> String {
        let count = self.rng.u32(1..7);
        let term = |_| match (self.leaf(Type::Bool, site, 0), self.rng.u32(..8)) {
            (bit, weight @ 2..4) => format!("SEL({bit}, {ty}#{}, {weight})", self.rng.u32(..2) * 40),
            (bit, _) => format!("TO_{ty}({bit})"),
        };
        format!("({})", (0..count).map(term).collect::<Vec<_>>().join(" + "))
    }

    fn reduction(&mut self, ty: Type, site: Site, depth: u32) -> Option<String> {
        let shape = self.any_shape();
        let is_affordable = shape.cells() * site.cell.map_or(1, Shape::cells) <= LARGEST_PRODUCT;
        let (function, of, gives) = match self.rng.u32(..4) {
            0 if ty.is_number() => ("SUM", ty, if ty.repr().bytes() < 4 { Type::Dint } else { ty }),
            1 if ty.is_number() => (pick(&mut self.rng, &["LEAST", "GREATEST"]), ty, ty),
            2 => (pick(&mut self.rng, &["ALL", "ANY"]), Type::Bool, Type::Bool),
            _ => (pick(&mut self.rng, &["COUNT", "COUNT", "FIRST"]), Type::Bool, Type::Dint),
        };
        let cells = match is_affordable && !self.chance(3) {
            true => self.whole_grid(of, Site { whole: Some(shape), ..site }, depth)?,
            false => self.part_of_grid(of, site, depth)?,
        };
        Some(convert(format!("{function}({cells})"), gives, ty))
    }

    /// An expression that is sure to be a whole grid, if there is one of the site's shape.
    pub(super) fn whole_grid(&mut self, ty: Type, site: Site, depth: u32) -> Option<String> {
        let list = site.whole.filter(|_| self.chance(5)).and_then(|shape| self.list(ty, site, shape));
        let grid = list.or_else(|| self.whole_signal(ty, site))?;
        let other = self.expr(ty, site, depth);
        Some(if self.chance(4) { grid } else { self.combine(ty, grid, other) })
    }

    fn whole_signal(&mut self, ty: Type, site: Site) -> Option<String> {
        let shape = site.whole?;
        let signal = self.signal_where(ty, |signal| signal.inner.or(signal.grid) == Some(shape))?;
        let outer = signal.grid.filter(|_| signal.inner.is_some());
        let path = format!("{}{}{}", signal.name, self.subscript(outer, site, 0), signal.pin);
        Some(convert(path, signal.ty, ty))
    }

    /// Prefers one of type `ty`.
    pub(super) fn signal_where(&mut self, ty: Type, fits: impl Fn(&Signal) -> bool) -> Option<Signal> {
        let fitting: Vec<&Signal> = self.signals.iter().filter(|signal| fits(signal)).collect();
        let draws: Vec<&Signal> = (0..3).filter_map(|_| self.rng.choice(&fitting).copied()).collect();
        draws.iter().find(|signal| signal.ty == ty).or(draws.first()).map(|&signal| signal.clone())
    }

    fn leaf(&mut self, ty: Type, site: Site, depth: u32) -> String {
        let special = match self.rng.u32(..16) {
            0 if !self.calm => Some(convert("(NOW / 10)".into(), Type::Time, ty)),
            1 => Some(convert("SEED".into(), Type::Ulint, ty)),
            2 if site.cell.is_some() => Some(self.scattered(ty)),
            3..10 => self.whole_signal(ty, site),
            _ => None,
        };
        special.unwrap_or_else(|| {
            let alike = site.cell.filter(|_| self.calm || self.chance(2));
            let signal = self.signal_where(ty, |signal| alike.is_some() && signal.grid == alike);
            let signal = signal.or_else(|| self.signal_where(ty, |_| true)).expect("there are always inputs");
            let [outer, inner] = [signal.grid, signal.inner].map(|shape| self.subscript(shape, site, depth));
            convert(format!("{}{outer}{}{inner}", signal.name, signal.pin), signal.ty, ty)
        })
    }

    fn subscript(&mut self, shape: Option<Shape>, site: Site, depth: u32) -> String {
        let Some(shape) = shape else { return String::new() };
        let (site, pair) = (Site { whole: None, ..site }, shape.two_d && !self.chance(4));
        let style =
            if site.cell.is_some() { self.rng.u32(..if self.calm { 30 } else { 10 }) } else { self.rng.u32(..2) };
        let mut index = |name: &str, len: u32| match style {
            0 if depth > 0 => self.small(site, depth - 1),
            0 | 1 => self.rng.u32(..len).to_string(),
            2 => format!("{} - {name}", len - 1),
            3 | 4 => name.to_string(),
            5 => format!("{name} + {}", self.rng.u32(..3 * len)),
            _ => format!("{name} {} {}", pick(&mut self.rng, &["+", "-"]), pick(&mut self.rng, &[0, 1, 1, 2])),
        };
        match pair {
            true => format!("[{}, {}]", index("row", shape.rows), index("col", shape.cols)),
            false => format!("[{}]", index("index", shape.cells() as u32)),
        }
    }

    /// A run-time number near zero, so that as an index it is often on the grid.
    pub(super) fn small(&mut self, site: Site, depth: u32) -> String {
        format!("({} MOD {})", self.expr(Type::Dint, site, depth), pick(&mut self.rng, &[3, 7, 70]))
    }

    /// A constant that differs from cell to cell.
    pub(super) fn scattered(&mut self, ty: Type) -> String {
        let modulus = pick(&mut self.rng, &[2, 3, 11, 997]);
        let number = format!("((TO_DINT(index) * 37 + TO_DINT(row)) MOD {modulus})");
        if ty == Type::Bool { format!("({number} = 1)") } else { convert(number, Type::Dint, ty) }
    }

    pub(super) fn literal(&mut self, ty: Type) -> String {
        let range = ty.range();
        match ty {
            Type::Bool => pick(&mut self.rng, &["TRUE", "FALSE"]).into(),
            Type::Time => format!("T#{}ms", self.rng.u32(..50)),
            _ if ty.is_real() => format!("{ty}#{}", pick(&mut self.rng, &["0.0", "1.0", "-2.5", "0.1", "3.0e10"])),
            _ => {
                let number = pick(&mut self.rng, &[0, 1, 2, 3, 7, 16, 100, -1, -5, *range.start(), *range.end()]);
                format!("{ty}#{}", number.clamp(*range.start(), *range.end()))
            }
        }
    }
}

fn is_bitwise(ty: Type) -> bool {
    ty != Type::Time && !ty.is_real()
}

pub fn convert(expr: String, from: Type, to: Type) -> String {
    match to {
        _ if from == to => expr,
        // Nearly every number is TRUE, which would leave little to test.
        Type::Bool if from.is_integer() => format!("TO_BOOL({expr} AND 1)"),
        _ => format!("TO_{to}({expr})"),
    }
}
