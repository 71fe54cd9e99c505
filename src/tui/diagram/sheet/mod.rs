//! What there is to draw of one scope: its blocks, operators and names, and what feeds each pin.

mod expression;
mod forms;
mod section;
mod statement;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::layout::Pin;
use crate::diagnostic::Span;
use crate::netlist::{AxisId, BlockId, BlockKind, Netlist, NodeId, ScopeId, SignalId};
use crate::syntax::{Expr, TermId};
use crate::value::Function;
pub use section::Section;

/// A block with more inputs shows the first ones and counts the rest.
pub const MAX_PINS: usize = 100;

/// Items are laid out a page at a time, when they come into sight.
const PAGE: usize = 400;

pub struct Sheet {
    /// In the order of the file. The gates of an expression come before what it drives.
    pub items: Vec<SheetItem>,
    /// The output at which each signal of the scope starts.
    pub origins: FxHashMap<SignalId, Pin>,
    /// None, or they cover every item.
    pub sections: Vec<Section>,
    /// The items that are not folded away. A heading is a page by itself.
    pub pages: Vec<Range<usize>>,
    /// The items that are grids of macros, or if there are none, grids of any kind; those with most pins first.
    pub grids: Vec<usize>,
}

pub struct SheetItem {
    pub kind: ItemKind,
    /// The items of the block or name that this is, or is a part of. The last is that itself.
    pub statement: Range<usize>,
    pub inputs: Vec<Inlet>,
    pub outputs: Vec<Outlet>,
}

pub enum ItemKind {
    /// An operator or a call, somewhere in the expression that drives a signal.
    Gate {
        operator: Operator,
        written: Written,
        /// `None` in a rule.
        drives: Option<SignalId>,
    },
    Block(BlockId),
    /// An input, a named wire or an output.
    Name(SignalId),
    /// An `always`, by its place in the netlist.
    Rule(usize),
    /// The heading of one of the sheet's sections.
    Section(usize),
}

pub enum Operator {
    Function(Function),
    Case,
    /// `IN` or a list, by its title.
    Form(String),
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Operator::Function(function) => function.fmt(f),
            Operator::Case => f.pad("CASE"),
            Operator::Form(title) => f.pad(title),
        }
    }
}

pub struct Inlet {
    pub name: Cow<'static, str>,
    /// The pin itself, if it is a placed block's.
    pub signal: Option<SignalId>,
    pub negated: bool,
    pub feed: Feed,
    /// What arrives, before it is negated.
    pub tap: Option<Tap>,
    pub written: Option<Written>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feed {
    Gate(usize),
    Signal(SignalId),
    /// One cell or one bit of a signal.
    Part(SignalId),
    /// A param, a cell's position, the clock, or constants worked out together.
    Other,
    /// Text that says all there is to say.
    Literal,
    Unwired,
}

pub struct Outlet {
    pub signal: Option<SignalId>,
    pub tap: Tap,
}

/// Where to read a wire's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    pub node: NodeId,
    /// It carries a whole grid, and so has no one value.
    pub whole: bool,
    /// It comes straight from a `DELAY`.
    pub delayed: bool,
}

/// A part of an expression.
#[derive(Clone)]
pub struct Written {
    expr: Arc<Expr>,
    term: TermId,
}

impl Written {
    pub fn text(&self) -> &str {
        self.expr.source(&self.expr.terms[self.term].range)
    }

    pub fn span(&self) -> Span {
        self.expr.span(&self.expr.terms[self.term].range)
    }
}

impl Sheet {
    pub fn new(netlist: &Netlist, scope: ScopeId) -> Sheet {
        let (items, sections) = statement::items(netlist, scope);
        let mut origins = FxHashMap::default();
        for (number, item) in items.iter().enumerate() {
            origins.extend(item.outputs.iter().zip(0..).filter_map(|(out, pin)| Some((out.signal?, (number, pin)))));
        }
        let is_macro = |&item: &usize| matches!(items[item].kind, ItemKind::Block(block) if matches!(netlist.blocks[block].kind, BlockKind::Macro(_)));
        let (macros, others): (Vec<usize>, _) =
            (0..items.len()).filter(|&item| items[item].axis(netlist).is_some()).partition(is_macro);
        let mut grids = if macros.is_empty() { others } else { macros };
        grids.sort_by_key(|&item| Reverse(items[item].inputs.len()));
        let mut sheet = Sheet { pages: Vec::new(), sections, grids, items, origins };
        sheet.paginate();
        sheet
    }

    /// Call after a section has been opened or folded.
    pub fn paginate(&mut self) {
        self.pages = if self.sections.is_empty() { pages(&self.items, 0..self.items.len()) } else { Vec::new() };
        for Section { items, is_open, .. } in &self.sections {
            self.pages.push(items.start..items.start + 1);
            if *is_open {
                self.pages.extend(pages(&self.items, items.start + 1..items.end));
            }
        }
    }

    /// The section that an item is in, unless it is the heading.
    pub fn section_around(&self, item: usize) -> Option<usize> {
        self.sections.iter().position(|section| (section.items.start + 1..section.items.end).contains(&item))
    }

    pub fn section_headed_by(&self, item: usize) -> Option<&Section> {
        if let ItemKind::Section(section) = self.items[item].kind { Some(&self.sections[section]) } else { None }
    }

    /// Where the signal starts that an input takes whole, if that is in this scope.
    pub fn source(&self, inlet: &Inlet) -> Option<Pin> {
        let Feed::Signal(signal) = inlet.feed else { return None };
        self.origins.get(&signal).copied()
    }

    /// Every input, with its place.
    pub fn inlets(&self) -> impl Iterator<Item = (Pin, &Inlet)> {
        let items = self.items.iter().enumerate();
        items.flat_map(|(number, item)| item.inputs.iter().enumerate().map(move |(pin, inlet)| ((number, pin), inlet)))
    }

    pub fn page_of(&self, item: usize) -> usize {
        self.pages.partition_point(|page| page.end <= item)
    }

    /// The name of the block, wire or rule that an item is, or is a part of.
    pub fn name<'a>(&'a self, netlist: &'a Netlist, item: usize) -> &'a str {
        match self.items[self.items[item].statement.end - 1].kind {
            ItemKind::Block(block) => &netlist.blocks[block].decl.name.text,
            ItemKind::Name(signal) => &netlist.signals[signal].name,
            ItemKind::Rule(rule) => &netlist.rules[rule].label.text,
            ItemKind::Section(section) => &self.sections[section].heading.title,
            ItemKind::Gate { .. } => unreachable!("a statement ends with what its gates drive"),
        }
    }
}

impl SheetItem {
    /// Its grid, if it is one.
    pub fn axis(&self, netlist: &Netlist) -> Option<AxisId> {
        match self.kind {
            ItemKind::Block(block) => netlist.blocks[block].axis,
            ItemKind::Name(signal) => netlist.signals[signal].axis,
            _ => None,
        }
    }

    pub fn is_input(&self) -> bool {
        matches!(self.kind, ItemKind::Name(_)) && self.inputs.is_empty()
    }
}

impl Feed {
    /// The signal that it takes all or a part of.
    pub fn signal(self) -> Option<SignalId> {
        match self {
            Feed::Signal(signal) | Feed::Part(signal) => Some(signal),
            _ => None,
        }
    }
}

/// A page ends with a statement, unless one statement fills it.
fn pages(items: &[SheetItem], within: Range<usize>) -> Vec<Range<usize>> {
    let items = &items[..within.end];
    let mut pages = Vec::new();
    let mut start = within.start;
    while start < items.len() {
        let end = match items.get(start + PAGE) {
            Some(next) if next.statement.start > start => next.statement.start,
            Some(_) => start + PAGE,
            None => items.len(),
        };
        pages.push(start..end);
        start = end;
    }
    pages
}
