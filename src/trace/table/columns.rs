//! What each column of a table stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::OutputColumns;
use super::header::Header;
use super::lines::Lines;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, did_you_mean};
use crate::netlist::{InputId, Netlist, NodeId, Probe};
use crate::value::{Type, fold_case};

/// More errors than this in a header are likely to be one mistake.
const MAX_ERRORS: usize = 10;

pub struct Column {
    /// As the header has it.
    pub name: String,
    pub role: Role,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Scan,
    Time,
    /// With its cell.
    Input(InputId, usize),
    Output(NodeId, usize),
    PassedOver,
    /// Its cells must be empty.
    Unnamed,
}

/// The diagram's inputs and outputs, by folded name.
pub struct Names {
    signals: FxHashMap<String, (Probe, Option<InputId>)>,
    inputs: Vec<String>,
}

impl Names {
    pub fn new(netlist: &Netlist) -> Names {
        let inputs = netlist.inputs.entries().map(|(id, input)| (netlist.top_level_probe(input.signal), Some(id)));
        let signals = netlist.outputs().into_iter().map(|probe| (probe, None)).chain(inputs);
        Names {
            signals: signals.map(|signal| (fold_case(&signal.0.label), signal)).collect(),
            inputs: netlist.inputs.iter().map(|input| netlist.signals[input.signal].name.to_string()).collect(),
        }
    }

    pub fn knows(&self, text: &str) -> bool {
        let key = key_of(text);
        key == "scan" || key == "time" || self.signals.contains_key(&key)
    }

    /// A header that would do.
    pub fn example(&self) -> String {
        let index = |input: &str| if self.signals[&fold_case(input)].0.shape.is_some() { "[0]" } else { "" };
        self.inputs.iter().take(3).fold("scan".into(), |header, input| format!("{header},{input}{}", index(input)))
    }

    pub fn columns(&self, header: &Header, lines: &Lines, outputs: OutputColumns) -> Result<Vec<Column>, Diagnostics> {
        let texts: Vec<&str> = header.cells.iter().map(|cell| &header.line.text[cell.clone()]).collect();
        let scan_at = texts.iter().position(|text| text.eq_ignore_ascii_case("scan"));
        let (mut columns, mut taken, mut errors) = (Vec::new(), FxHashSet::default(), Diagnostics::default());
        for (place, (&text, cell)) in texts.iter().zip(&header.cells).enumerate() {
            let meaning = match text {
                "" => Ok((Role::Unnamed, Type::Bool)),
                _ if scan_at == Some(place) => Ok((Role::Scan, Type::Ulint)),
                _ => self.meaning(text, scan_at.is_some(), outputs),
            };
            let unique =
                |&(role, _): &(Role, Type)| matches!(role, Role::Unnamed | Role::PassedOver) || taken.insert(role);
            let repeated = || Diagnostic::new(Code::TableHeader, format!("`{text}` has a column already"));
            match meaning.and_then(|meaning| Some(meaning).filter(unique).ok_or_else(repeated)) {
                Ok((role, ty)) => columns.push(Column { name: text.into(), role, ty }),
                Err(error) => errors.push(error.at(&lines.span(&header.line, cell.clone()))),
            }
            if errors.0.len() == MAX_ERRORS {
                break;
            }
        }
        if errors.has_errors() { Err(errors) } else { Ok(columns) }
    }

    fn meaning(&self, text: &str, has_scan: bool, outputs: OutputColumns) -> Result<(Role, Type), Diagnostic> {
        let is_time = text.eq_ignore_ascii_case("time");
        match self.signals.get(&key_of(text)) {
            Some((_, Some(_))) if is_time && !has_scan => {
                Err(Diagnostic::new(Code::TableHeader, format!("`{text}` may be the input, or the time of each row"))
                    .help("add a `scan` column, and it is the input"))
            }
            Some((probe, Some(input))) => Ok((Role::Input(*input, cell_of(text, probe)?), probe.ty)),
            Some((probe, None)) if has_scan || !is_time => match outputs {
                OutputColumns::PassOver => Ok((Role::PassedOver, probe.ty)),
                OutputColumns::Expect => Ok((Role::Output(probe.node, cell_of(text, probe)?), probe.ty)),
            },
            _ if is_time => Ok((Role::Time, Type::Time)),
            _ if text.eq_ignore_ascii_case("scan") => Ok((Role::Scan, Type::Ulint)),
            _ => Err(self.unknown(text)),
        }
    }

    fn unknown(&self, text: &str) -> Diagnostic {
        let mut names: Vec<&str> = self.signals.values().map(|(probe, _)| &*probe.label).collect();
        names.sort_unstable();
        names.extend(["scan", "time"]);
        let first_word = text.split([' ', '(', '[']).next().unwrap_or(text);
        let listing = || match self.inputs.len() {
            0 => Some("the diagram has no inputs".into()),
            1..=20 => Some(format!("the inputs are {}", self.inputs.join(", "))),
            _ => None,
        };
        Diagnostic::new(Code::TableHeader, format!("the column `{}` is no input or output of the diagram", brief(text)))
            .maybe_help(did_you_mean(first_word, names).or_else(listing))
    }
}

/// Text from a table, cut to a length that suits a message.
pub fn brief(text: &str) -> String {
    text.char_indices().nth(60).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// The folded name, without any index.
fn key_of(text: &str) -> String {
    fold_case(text.split('[').next().unwrap_or(text).trim_end())
}

/// The cell that `layout[3]` or `layout[0, 3]` names.
fn cell_of(text: &str, probe: &Probe) -> Result<usize, Diagnostic> {
    let name = &probe.label;
    let error = |message: String| Diagnostic::new(Code::TableHeader, message);
    match (probe.shape, text.split_once('[')) {
        (None, None) => Ok(0),
        (None, Some(_)) => Err(error(format!("`{name}` is not a grid")).help(format!("name the column `{name}`"))),
        (Some(shape), subscript) => {
            let inside = subscript.and_then(|(_, rest)| rest.strip_suffix(']')).unwrap_or_default();
            let indices: Option<Vec<i128>> = inside.split(',').map(|index| index.trim().parse().ok()).collect();
            indices.and_then(|indices| shape.locate(&indices, false)).ok_or_else(|| {
                error(format!("`{}` is not a cell of `{name}`, a grid of {shape}", brief(text)))
                    .help(format!("give each cell a column, from `{name}[0]` to `{name}[{}]`", shape.cells() - 1))
            })
        }
    }
}
