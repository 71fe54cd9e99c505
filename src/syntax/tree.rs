//! A diagram file as written, before any name is resolved.

use std::sync::Arc;

use super::{Expr, Name, Yaml};
use crate::diagnostic::{Source, Span};
use crate::value::{Address, Shape, Subscripts};

pub struct File {
    pub source: Arc<Source>,
    /// In nanoseconds and above zero, if the file states one.
    pub cycle: Option<(i64, Span)>,
    /// Each a path, or a PLC project with its options.
    pub uses: Vec<Yaml>,
    pub enums: Vec<EnumDecl>,
    pub macros: Vec<Arc<Macro>>,
    /// The file's own diagram. Its name is the file's `name`, or else the file's stem.
    pub diagram: Arc<Macro>,
    pub panel: Option<Yaml>,
    pub tests: Option<Yaml>,
    pub view: ViewDecl,
    pub goal: Option<GoalDecl>,
}

/// What `solve` and hints aim for.
#[derive(Clone, Debug)]
pub struct GoalDecl {
    pub until: Arc<Expr>,
    /// A number that is smaller nearer the goal.
    pub closer: Option<Arc<Expr>>,
}

/// Where the debugger opens a diagram.
#[derive(Debug, Default)]
pub struct ViewDecl {
    /// The path of a grid, a macro or a cell.
    pub open: Option<Arc<Expr>>,
    /// Scans run until this holds.
    pub after: Option<Arc<Expr>>,
    pub waves: Vec<Arc<Expr>>,
}

#[derive(Debug)]
pub struct EnumDecl {
    pub name: Name,
    pub values: Vec<Name>,
}

/// A macro, or a file's own diagram.
#[derive(Debug)]
pub struct Macro {
    pub name: Name,
    pub about: Option<Arc<str>>,
    pub params: Vec<ParamDecl>,
    pub inputs: Vec<Arc<InputDecl>>,
    pub blocks: Vec<BlockDecl>,
    pub outputs: Vec<Arc<WireDecl>>,
    pub always: Vec<RuleDecl>,
    /// Names with dots, in the order in which a whole structure shows them.
    pub parts: Vec<Name>,
}

/// An expression, or a YAML list where a constant may be a grid.
#[derive(Clone, Debug)]
pub enum Setting {
    Expr(Arc<Expr>),
    /// Left unparsed until it is evaluated, because tables can be large.
    List(Arc<[Yaml]>, Span),
}

impl Setting {
    pub fn span(&self) -> &Span {
        match self {
            Setting::Expr(expr) => &expr.text.span,
            Setting::List(_, span) => span,
        }
    }
}

/// `name: value`, or a map with `value`, or with `map` and `key`.
#[derive(Debug)]
pub struct ParamDecl {
    pub name: Name,
    /// With a `map`, the list of the values under `key`.
    pub value: Setting,
    pub map: Option<TextMap>,
    pub range: Option<[Arc<Expr>; 2]>,
    pub about: Option<Arc<str>>,
}

#[derive(Debug)]
pub struct TextMap {
    pub shape: Shape,
    /// The place of each cell's character in the `key`.
    pub cells: Vec<u32>,
}

/// The `grid` and `outside` keys.
#[derive(Debug, Default)]
pub struct GridDecl {
    /// Empty without `grid`; else the number of cells, or rows and columns.
    pub sizes: Vec<Arc<Expr>>,
    pub outside: Option<OutsideDecl>,
    /// Set if the name has ranges in it, which give the size.
    pub subscripts: Option<Arc<Subscripts>>,
}

#[derive(Debug)]
pub enum OutsideDecl {
    Wrap(Span),
    Value(Arc<Expr>),
    PerOutput(Vec<(Name, Arc<Expr>)>, Span),
}

#[derive(Debug)]
pub struct InputDecl {
    pub name: Name,
    /// `None` only after an error that has been reported.
    pub ty: Option<Name>,
    pub init: Option<Setting>,
    pub required: Option<Required>,
    /// Whether `solve` plays it.
    pub is_move: bool,
    pub pulse: Option<Arc<Expr>>,
    pub retain: Option<Arc<Expr>>,
    pub grid: GridDecl,
    pub range: Option<[Arc<Expr>; 2]>,
    pub at: Option<(Address, Span)>,
    pub unit: Option<Arc<str>>,
    pub about: Option<Arc<str>>,
}

/// Whether an input must be wired where its block is placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Required {
    Yes,
    /// Leaving it out draws a warning.
    Warn,
    No,
}

/// A named wire or an output.
#[derive(Debug)]
pub struct WireDecl {
    pub name: Name,
    pub from: Arc<Expr>,
    pub ty: Option<Name>,
    pub grid: GridDecl,
    /// Only an output has one.
    pub at: Option<(Address, Span)>,
    pub unit: Option<Arc<str>>,
    pub about: Option<Arc<str>>,
}

/// An entry under `blocks`: a wire if it is an expression or has `from`.
#[derive(Debug)]
pub enum BlockDecl {
    Wire(Arc<WireDecl>),
    Placed(Arc<PlacedDecl>),
}

#[derive(Debug)]
pub struct PlacedDecl {
    pub name: Name,
    pub block_type: Name,
    pub grid: GridDecl,
    pub enable: Option<Arc<Expr>>,
    pub retain: Option<Arc<Expr>>,
    /// Pins and params: every key but `type`, `grid`, `outside`, `about`, `retain` and `EN`, and the names
    /// under `with`. A list is an expression here, unless it is a table.
    pub pins: Vec<(Name, Setting)>,
    /// The ways of a `STATES` block.
    pub machine: Option<Box<MachineDecl>>,
    pub about: Option<Arc<str>>,
}

/// The ways out of one state: maps in order of priority, each of targets and their conditions.
pub type Ways = Vec<Vec<(Name, Arc<Expr>)>>;

#[derive(Debug, Default)]
pub struct MachineDecl {
    pub any: Ways,
    pub states: Vec<(Name, Ways)>,
    /// Some ways could not be read, and are left out.
    pub has_errors: bool,
}

impl MachineDecl {
    pub fn conditions(&self) -> impl Iterator<Item = &Arc<Expr>> {
        let maps = self.any.iter().chain(self.states.iter().flat_map(|(_, ways)| ways));
        maps.flatten().map(|(_, condition)| condition)
    }
}

/// An entry under `always`.
#[derive(Debug)]
pub struct RuleDecl {
    pub label: Name,
    pub condition: Arc<Expr>,
}

impl Macro {
    /// The names of its params, inputs, blocks and outputs, in that order.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let count = self.params.len() + self.inputs.len() + self.blocks.len() + self.outputs.len();
        (0..count).map(|place| self.name_at(place))
    }

    /// The name at a place in [`Macro::names`].
    pub fn name_at(&self, place: usize) -> &Name {
        let Some(place) = place.checked_sub(self.params.len()) else { return &self.params[place].name };
        let Some(place) = place.checked_sub(self.inputs.len()) else { return &self.inputs[place].name };
        let Some(place) = place.checked_sub(self.blocks.len()) else { return self.blocks[place].name() };
        &self.outputs[place].name
    }
}

impl BlockDecl {
    pub fn name(&self) -> &Name {
        match self {
            BlockDecl::Wire(wire) => &wire.name,
            BlockDecl::Placed(placed) => &placed.name,
        }
    }

    /// What drives it: a wire's expression, or a block's pins, conditions and `EN`.
    pub fn expressions(&self) -> impl Iterator<Item = &Arc<Expr>> {
        let (single, pins, machine) = match self {
            BlockDecl::Wire(wire) => (Some(&wire.from), &[][..], None),
            BlockDecl::Placed(placed) => (placed.enable.as_ref(), &placed.pins[..], placed.machine.as_deref()),
        };
        single.into_iter().chain(machine.into_iter().flat_map(MachineDecl::conditions)).chain(pins.iter().filter_map(
            |(_, setting)| match setting {
                Setting::Expr(expr) => Some(expr),
                Setting::List(..) => None,
            },
        ))
    }
}
