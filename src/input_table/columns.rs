//! What each column of a table stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cell;
use super::lines::{Line, Lines};
use super::{OutputColumns, TableOptions, units};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, did_you_mean};
use crate::netlist::{InputId, Netlist, NodeId, Probe};
use crate::value::{SplitPath, Type, fold_case};

/// More errors than this in a header are likely to be one mistake.
const MAX_ERRORS: usize = 10;

/// What logs call their `time` column, with any space, `_` or `/` left out. A signal's name comes first.
const STAMP_NAMES: [&str; 4] = ["timestamp", "datetime", "tstamp", "date"];

pub struct Column {
    /// As the header has it.
    pub name: String,
    pub role: Role,
    pub ty: Type,
    /// As the table has it, and as the diagram does.
    pub unit: Option<String>,
    pub declared_unit: Option<String>,
}

impl Column {
    pub fn new(name: &str, role: Role, ty: Type) -> Column {
        Column { name: name.into(), role, ty, unit: None, declared_unit: None }
    }

    /// Whether its name says that its times are those of a clock on the wall.
    pub fn is_stamp(&self) -> bool {
        is_stamp_name(units::split(&self.name).0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Scan,
    Time,
    /// The day of the `Time` beside it.
    Date,
    /// The rows' numbers.
    Index,
    /// With its cell.
    Input(InputId, usize),
    Output(NodeId, usize),
    /// An output, where nothing is expected.
    PassedOver,
    /// Any text.
    Ignored,
    /// Its cells must be empty.
    Unnamed,
}

/// The diagram's inputs and outputs, by folded name.
pub struct Names<'a> {
    signals: FxHashMap<String, Signal<'a>>,
    inputs: Vec<String>,
    outputs: OutputColumns,
    ignored: FxHashSet<String>,
}

struct Signal<'a> {
    probe: Probe,
    input: Option<InputId>,
    unit: Option<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new(netlist: &'a Netlist, options: &TableOptions) -> Names<'a> {
        let inputs = netlist.inputs.entries().map(|(id, input)| (input.signal, Some(id)));
        let signals = netlist.root().outputs().map(|signal| (signal, None)).chain(inputs).map(|(signal, input)| {
            let probe = netlist.top_level_probe(signal);
            (fold_case(&probe.label), Signal { probe, input, unit: netlist.signals[signal].unit() })
        });
        Names {
            signals: signals.collect(),
            inputs: netlist.inputs.iter().map(|input| netlist.signals[input.signal].name.to_string()).collect(),
            outputs: options.outputs,
            ignored: options.ignored.iter().map(|name| fold_case(name.trim())).collect(),
        }
    }

    pub fn knows(&self, text: &str) -> bool {
        self.is_ignored(text)
            || is_unnamed(text)
            || self.knows_plainly(self.name_and_unit(text).0)
            || is_stamp_name(self.name_and_unit(text).0)
    }

    /// Whether it is a name and no more: no unit, and none of the other names for a time.
    pub fn knows_plainly(&self, text: &str) -> bool {
        let key = key_of(text);
        key == "scan" || key == "time" || self.signals.contains_key(&key)
    }

    fn is_ignored(&self, text: &str) -> bool {
        let name = units::split(text).0;
        !self.ignored.is_empty()
            && [fold_case(text), fold_case(name), key_of(name)].iter().any(|key| self.ignored.contains(key))
    }

    fn name_and_unit<'t>(&self, text: &'t str) -> (&'t str, Option<&'t str>) {
        let is_time = |(name, _): &(&str, &str)| name.eq_ignore_ascii_case("time") || is_stamp_name(name);
        match units::split_time(text).filter(is_time) {
            Some((name, unit)) if !self.knows_plainly(text) => (name, Some(unit)),
            _ => units::split(text),
        }
    }

    /// A header that would do.
    pub fn example(&self) -> String {
        let index = |input: &str| if self.signals[&fold_case(input)].probe.shape.is_some() { "[0]" } else { "" };
        self.inputs.iter().take(3).fold("scan".into(), |header, input| format!("{header},{input}{}", index(input)))
    }

    pub fn columns(&self, header: &Line, cells: &[Cell], lines: &Lines) -> Result<Vec<Column>, Diagnostics> {
        let texts: Vec<&str> = cells.iter().map(|cell| &header.text[cell.clone()]).collect();
        let named = |wanted: &str| {
            texts
                .iter()
                .position(|text| !self.is_ignored(text) && self.name_and_unit(text).0.eq_ignore_ascii_case(wanted))
        };
        let (scan_at, has_time) = (named("scan"), named("time").is_some() && !self.signals.contains_key("time"));
        let (mut columns, mut taken, mut errors) = (Vec::new(), FxHashSet::default(), Diagnostics::default());
        for (place, (&text, cell)) in texts.iter().zip(cells).enumerate() {
            let (name, unit) = self.name_and_unit(text);
            let signal = self.signals.get(&key_of(name));
            let meaning = match signal {
                _ if self.is_ignored(text) => Ok((Role::Ignored, Type::Bool)),
                _ if is_unnamed(text) => Ok((Role::Unnamed, Type::Bool)),
                _ if scan_at == Some(place) => Ok((Role::Scan, Type::Ulint)),
                None if has_time && name.eq_ignore_ascii_case("date") => Ok((Role::Date, Type::Time)),
                None if is_stamp_name(name) => Ok((Role::Time, Type::Time)),
                _ => self.meaning(name, signal, scan_at.is_some()).unwrap_or_else(|| Err(self.unknown(text))),
            };
            let unique = |&(role, _): &(Role, Type)| {
                matches!(role, Role::Unnamed | Role::PassedOver | Role::Ignored) || taken.insert(role)
            };
            let repeated = || Diagnostic::new(Code::TableHeader, format!("`{text}` has a column already"));
            match meaning.and_then(|meaning| Some(meaning).filter(unique).ok_or_else(repeated)) {
                Ok((role, ty)) => {
                    let declared_unit = signal.and_then(|signal| signal.unit).map(String::from);
                    columns.push(Column { unit: unit.map(String::from), declared_unit, ..Column::new(text, role, ty) });
                }
                Err(error) => errors.push(error.at(&lines.span(header, cell.clone()))),
            }
            if errors.0.len() == MAX_ERRORS {
                break;
            }
        }
        if errors.has_errors() { Err(errors) } else { Ok(columns) }
    }

    /// `None` if the name is unknown.
    fn meaning(&self, name: &str, signal: Option<&Signal>, has_scan: bool) -> Option<Result<(Role, Type), Diagnostic>> {
        let is_time = name.eq_ignore_ascii_case("time");
        Some(match signal {
            Some(Signal { input: Some(_), .. }) if is_time && !has_scan => {
                Err(Diagnostic::new(Code::TableHeader, format!("`{name}` may be the input, or the time of each row"))
                    .help("add a `scan` column, and it is the input"))
            }
            Some(Signal { probe, input: Some(input), .. }) => {
                cell_of(name, probe).map(|cell| (Role::Input(*input, cell), probe.ty))
            }
            Some(Signal { probe, .. }) if has_scan || !is_time => match self.outputs {
                OutputColumns::PassOver => Ok((Role::PassedOver, probe.ty)),
                OutputColumns::Expect => cell_of(name, probe).map(|cell| (Role::Output(probe.node, cell), probe.ty)),
            },
            _ if is_time => Ok((Role::Time, Type::Time)),
            _ if name.eq_ignore_ascii_case("scan") => Ok((Role::Scan, Type::Ulint)),
            _ => return None,
        })
    }

    fn unknown(&self, text: &str) -> Diagnostic {
        let mut names: Vec<&str> = self.signals.values().map(|signal| &*signal.probe.label).collect();
        names.sort_unstable();
        names.extend(["scan", "time"]);
        let first_word = text.split([' ', '(', '[']).next().unwrap_or(text);
        let listing = || match self.inputs.len() {
            0 => Some("the diagram has no inputs".into()),
            1..=20 => Some(format!("the inputs are {}", self.inputs.join(", "))),
            _ => None,
        };
        let (name, hint) = (brief(text), did_you_mean(first_word, names).or_else(listing));
        let name_as_typed = if name.contains(|c: char| !c.is_alphanumeric() && c != '_') {
            format!("\"{name}\"")
        } else {
            name.clone()
        };
        let passing_over = match self.outputs {
            OutputColumns::PassOver => format!("to pass over it, add `--ignore-column {name_as_typed}`"),
            OutputColumns::Expect => format!("to pass over it, give the test `ignore: [{name_as_typed}]`"),
        };
        let error =
            Diagnostic::new(Code::TableHeader, format!("the column `{name}` is no input or output of the diagram"));
        error.note(passing_over).maybe_help(hint)
    }
}

/// Text from a table, cut to a length that suits a message.
pub fn brief(text: &str) -> String {
    text.char_indices().nth(60).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// With the name that pandas gives such a column when it reads one.
fn is_unnamed(text: &str) -> bool {
    text.is_empty() || text.strip_prefix("Unnamed: ").is_some_and(|number| number.parse::<u32>().is_ok())
}

fn is_stamp_name(name: &str) -> bool {
    STAMP_NAMES.contains(&&*fold_case(name).replace([' ', '_', '/', '-'], ""))
}

/// The folded name, without any index.
fn key_of(text: &str) -> String {
    SplitPath::key(text)
}

/// The cell that `layout[3]` or `layout[0, 3]` names.
fn cell_of(text: &str, probe: &Probe) -> Result<usize, Diagnostic> {
    let name = &probe.label;
    let error = |message: String| Diagnostic::new(Code::TableHeader, message);
    if let Some(subscripts) = &probe.subscripts {
        let indices = SplitPath::new(text).and_then(|split| split.indices());
        let indices = indices.filter(|indices| subscripts.fit(indices.iter().map(|&(position, _)| position)));
        return indices.and_then(|indices| subscripts.locate(indices.into_iter().map(|(_, index)| index))).ok_or_else(
            || {
                error(format!("`{}` is not a cell of `{}`", brief(text), subscripts.declaration(name)))
                    .help(format!("give each cell a column, from `{}` on", probe.cell_path(0)))
            },
        );
    }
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
