//! How an item looks, and so how much room it takes.

use super::board::Board;
use super::brief::{self, width};
use super::layout::Outline;
use super::live::Live;
use super::sheet::{Feed, Inlet, ItemKind, MAX_PINS, Operator, Sheet, SheetItem, Tap};
use crate::netlist::{BlockKind, Role};
use crate::value::{Function, Op, Type};

const MAX_NAME: i32 = 32;
const MAX_RULE: i32 = 22;
const MAX_LABEL: i32 = 32;
const TIGHT_LABEL: i32 = 22;
const TIGHT_SLOT: i32 = 4;
const MAX_PIN_NAME: i32 = 14;
/// A way of a state machine is named after two states.
const MAX_WAY_NAME: i32 = 27;

pub struct Face {
    pub form: FaceForm,
    /// A block's type, or a wire's name.
    pub title: String,
    /// A block's name.
    pub caption: String,
    /// The operator, inside a gate whose pins need no names.
    pub symbol: &'static str,
    pub board: Option<Board>,
    pub inputs: Vec<Terminal>,
    pub outputs: Vec<Terminal>,
    pub width: i32,
    rows: i32,
    is_tight: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaceForm {
    Box,
    /// A block with one input and one output, on one row.
    Inline,
    /// A name in the course of a wire, or at its end.
    Name,
}

pub struct Terminal {
    pub name: String,
    /// What stands beside it where no wire does.
    pub label: String,
    /// The columns kept for its value.
    pub slot: i32,
    /// Its value still says something with fewer digits.
    can_round: bool,
    negated: bool,
}

/// What becomes of an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Loose,
    Wired,
    /// Wired only to names, which show its value.
    WiredToNames,
}

impl Face {
    pub fn new(live: &Live, sheet: &Sheet, number: usize) -> Face {
        let (netlist, item) = (live.netlist(), &sheet.items[number]);
        let name = brief::label(sheet.name(netlist, number), MAX_NAME);
        let (title, caption, function) = match item.kind {
            ItemKind::Gate { operator: Operator::Function(function), .. } => {
                (function.to_string(), String::new(), Some(function))
            }
            ItemKind::Gate { ref operator, .. } => {
                (brief::line(&operator.to_string(), MAX_LABEL + 2), String::new(), None)
            }
            ItemKind::Block(id) => {
                let block = &netlist.blocks[id];
                let function = if let BlockKind::Function(function) = block.kind { Some(function) } else { None };
                (brief::line(&netlist.type_name(id), MAX_NAME), name, function)
            }
            ItemKind::Name(signal) => {
                let signal = &netlist.signals[signal];
                let name = if signal.role == Role::Output { format!("▸{name}") } else { name };
                (name, String::new(), None)
            }
            // Its mark is painted in each frame.
            ItemKind::Rule(_) => {
                (format!("  {}", brief::line(sheet.name(netlist, number), MAX_RULE)), String::new(), None)
            }
            ItemKind::Section(_) => (name, String::new(), None),
        };
        let board =
            item.axis(netlist).zip(item.outputs.first()).map(|(axis, output)| Board::new(live, output.tap.node, axis));
        let is_macro =
            matches!(item.kind, ItemKind::Block(id) if matches!(netlist.blocks[id].kind, BlockKind::Macro(_)));
        let form = match item.kind {
            _ if board.is_some() || is_macro => FaceForm::Box,
            ItemKind::Name(_) | ItemKind::Rule(_) => FaceForm::Name,
            _ if item.inputs.len() == 1 && item.outputs.len() == 1 => FaceForm::Inline,
            _ => FaceForm::Box,
        };
        let symbol = function.and_then(symbol).filter(|_| item.outputs.len() == 1 && item.inputs.len() <= MAX_PINS);
        let names_inputs = is_macro || (symbol.is_none() && item.inputs.len() > 1);
        let inputs = item.inputs.iter().map(|inlet| input(live, sheet, inlet, names_inputs)).collect();
        let outputs = outputs(live, sheet, number, is_macro || item.outputs.len() > 1);
        let symbol = symbol.filter(|_| board.is_none()).unwrap_or("");
        let mut face =
            Face { form, title, caption, symbol, board, inputs, outputs, width: 0, rows: 1, is_tight: false };
        face.measure(item);
        face
    }

    /// Takes a look that needs less room: a constant operand moves inside its gate, as in `┤+ 1├`, and
    /// labels lose what they can spare. Gives whether that is new.
    pub fn tighten(&mut self, item: &SheetItem) -> bool {
        if std::mem::replace(&mut self.is_tight, true) {
            return false;
        }
        for (input, inlet) in self.inputs.iter_mut().zip(&item.inputs) {
            input.label = match (inlet.feed, &inlet.written) {
                // `Phase#idle` is plain enough as `#idle`.
                (Feed::Literal, _) if is_enum_value(&input.label) => {
                    input.label.trim_start_matches(|c| c != '#').into()
                }
                (Feed::Gate(_), _) | (_, None) => continue,
                (_, Some(written)) => brief::label(written.text(), TIGHT_LABEL),
            };
        }
        for terminal in self.inputs.iter_mut().chain(&mut self.outputs).filter(|terminal| terminal.can_round) {
            terminal.slot = terminal.slot.min(TIGHT_SLOT);
        }
        if let (ItemKind::Gate { operator: Operator::Function(Function::Op(_)), .. }, [_, second]) =
            (&item.kind, &item.inputs[..])
            && second.feed == Feed::Literal
            && !second.negated
        {
            let operator = if self.symbol.is_empty() { &self.title } else { self.symbol };
            self.title = format!("{operator} {}", self.inputs[1].label);
            self.inputs.truncate(1);
            self.inputs[0].name.clear();
            self.form = FaceForm::Inline;
            self.measure(item);
        }
        true
    }

    fn measure(&mut self, item: &SheetItem) {
        let widest = |pins: &[Terminal]| pins.iter().map(|pin| width(&pin.name)).max().unwrap_or(0);
        let (left, mut right) = (widest(&self.inputs), widest(&self.outputs));
        let mut least = width(&self.title);
        if let Some(board) = &self.board {
            self.rows = self.board_corner(board).1 + board.rows;
            right = right.max(board.width);
            least = least.max(width(&board.shape.to_string()));
        }
        self.width = match self.form {
            FaceForm::Box => 2 + least.max(left + i32::from(left > 0 && right > 0) + right).max(3),
            FaceForm::Inline => 2 + least,
            FaceForm::Name => least + 1 + i32::from(!item.inputs.is_empty()),
        };
    }

    /// From the block's left edge and first row. A board lies on the right, below the outputs' names.
    pub fn board_corner(&self, board: &Board) -> (i32, i32) {
        (self.width - 1 - board.width, self.outputs.iter().filter(|output| !output.name.is_empty()).count() as i32)
    }

    pub fn outline(&self, is_wired: impl Fn(usize) -> bool, exit: impl Fn(usize) -> Exit) -> Outline {
        let input = |(pin, input): (usize, &Terminal)| match is_wired(pin) {
            true => 1 + i32::from(input.negated),
            false => input.label_room(),
        };
        let output = |(pin, output): (usize, &Terminal)| match exit(pin) {
            Exit::WiredToNames => 1,
            Exit::Wired => 1 + output.slot,
            Exit::Loose if self.form == FaceForm::Name => output.slot + 1,
            Exit::Loose if self.board.is_some() => 1,
            Exit::Loose if output.label.is_empty() => 3 + output.slot,
            Exit::Loose => output.end_room(),
        };
        Outline {
            width: self.width,
            rows: self.rows,
            framed: self.form == FaceForm::Box,
            caption: width(&self.caption),
            inputs: self.inputs.iter().enumerate().map(input).collect(),
            outputs: self.outputs.iter().enumerate().map(output).collect(),
        }
    }
}

impl Terminal {
    /// The length of the wire between the pin and its label.
    pub fn stub(&self) -> i32 {
        i32::from(self.negated) + self.slot + 2
    }

    /// The columns that a cut wire takes after its output.
    pub fn end_room(&self) -> i32 {
        3 + width(&self.label)
    }

    fn label_room(&self) -> i32 {
        if self.label.is_empty() { 1 } else { 1 + width(&self.label) + 1 + self.stub() }
    }
}

fn input(live: &Live, sheet: &Sheet, inlet: &Inlet, named: bool) -> Terminal {
    let label = match (inlet.feed, &inlet.written) {
        (Feed::Gate(gate), _) => continuation(live, sheet, gate),
        (_, Some(written)) => brief::label(written.text(), MAX_LABEL),
        _ => inlet.tap.and_then(|tap| live.tap(tap)).map_or_else(String::new, |init| brief::value(init.value, 12)),
    };
    let slot = match inlet.feed {
        Feed::Literal | Feed::Unwired => -1,
        _ => inlet.tap.map_or(0, |tap| slot(live, tap)),
    };
    let room = if inlet.name.contains('→') { MAX_WAY_NAME } else { MAX_PIN_NAME };
    let name = if named { brief::line(&inlet.name, room) } else { String::new() };
    Terminal { name, label, slot, can_round: inlet.tap.is_some_and(|tap| can_round(live, tap)), negated: inlet.negated }
}

fn outputs(live: &Live, sheet: &Sheet, number: usize, named: bool) -> Vec<Terminal> {
    let item = &sheet.items[number];
    let is_gate = matches!(item.kind, ItemKind::Gate { .. });
    let terminals = item.outputs.iter().map(|outlet| {
        let name = outlet.signal.filter(|_| named).map_or("", |signal| &live.netlist().signals[signal].name);
        let label = if is_gate { continuation(live, sheet, number) } else { String::new() };
        Terminal {
            name: brief::line(name, MAX_PIN_NAME),
            label,
            slot: slot(live, outlet.tap),
            can_round: can_round(live, outlet.tap),
            negated: false,
        }
    });
    terminals.collect()
}

/// The label on both ends of a wire that is cut within an expression.
fn continuation(live: &Live, sheet: &Sheet, gate: usize) -> String {
    let (netlist, statement) = (live.netlist(), &sheet.items[gate].statement);
    let is_rule = matches!(sheet.items[statement.end - 1].kind, ItemKind::Rule(_));
    let name = if is_rule { "always".into() } else { brief::label(sheet.name(netlist, gate), 14) };
    let mut pins = sheet.items[statement.end - 1].inputs.iter();
    match pins.find(|inlet| inlet.feed == Feed::Gate(gate)).filter(|inlet| inlet.signal.is_some()) {
        Some(pin) => format!("{name}.{}", brief::line(&pin.name, MAX_PIN_NAME)),
        None => format!("{name}·{}", gate - statement.start + 1),
    }
}

fn is_enum_value(literal: &str) -> bool {
    literal.split_once('#').is_some_and(|(_, value)| value.starts_with(char::is_alphabetic))
}

fn can_round(live: &Live, tap: Tap) -> bool {
    !matches!(live.netlist().nodes[tap.node].ty, Type::Enum(_))
}

fn slot(live: &Live, tap: Tap) -> i32 {
    match live.tap(tap) {
        Some(reading) if reading.is_bool() => 0,
        Some(reading) if live.netlist().constant(tap.node).is_some() => width(&reading.value.to_string()).min(10),
        Some(reading) => brief::slot(reading.value),
        None => 0,
    }
}

/// `None` for a function whose pins mean different things and must be named.
fn symbol(function: Function) -> Option<&'static str> {
    let Function::Op(op) = function else { return None };
    Some(match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Pow => "**",
        Op::Eq => "=",
        Op::Ne => "≠",
        Op::Lt => "<",
        Op::Le => "≤",
        Op::Gt => ">",
        Op::Ge => "≥",
        Op::And | Op::Or | Op::Xor | Op::Min | Op::Max | Op::Mod => "",
        _ => return None,
    })
}
