//! Which bits and registers each input and output has.

use std::ops::Range;

use super::registers::width;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, printable};
use crate::netlist::{InputId, Netlist, Probe};
use crate::runtime::Runtime;
use crate::trace::csv_cell;
use crate::value::{Column, ModbusTable, Type};

/// Places in each table.
pub const TABLE_SIZE: usize = 1 << 16;
/// Where signals with no address start, once any has one.
const AFTER_LOCATED: usize = 20_000;
const HEADER: [&str; 8] = ["name", "table", "address", "count", "type", "access", "unit", "about"];

#[derive(Default)]
pub struct Map {
    /// Inputs and then outputs, as declared.
    pub signals: Vec<Mapped>,
    /// By table and address.
    places: Vec<TablePlace>,
}

pub struct Mapped {
    pub probe: Probe,
    pub input: Option<InputId>,
    /// For a pulse, the value that each cell returns to.
    pub idle: Option<std::sync::Arc<Column>>,
    /// Its bits or registers among those of all signals.
    pub words: Range<usize>,
    unit: String,
    about: String,
}

pub struct TablePlace {
    table: ModbusTable,
    pub addresses: Range<usize>,
    /// In [`Map::signals`].
    pub signal: usize,
}

impl Map {
    /// With a warning for each signal that is left out, or is not where its `at` says.
    pub fn new(netlist: &Netlist) -> (Map, Diagnostics) {
        let (mut map, mut warnings) = (Map::default(), Diagnostics::default());
        let inputs = netlist.inputs.entries().map(|(id, input)| (input.signal, Some(id)));
        let all: Vec<_> = inputs.chain(netlist.root().outputs().map(|signal| (signal, None))).collect();
        let any_located = all.iter().any(|&(signal, _)| netlist.signals[signal].at().is_some());
        let mut free = [if any_located { AFTER_LOCATED } else { 0 }; 4];
        for (id, input) in all {
            let (signal, probe) = (&netlist.signals[id], netlist.top_level_probe(id));
            let (name, count) = (&signal.name, probe.cells() * width(probe.ty));
            let located = signal.at().map_or(Vec::new(), |(at, _)| at.modbus_places(probe.cells(), input.is_some()));
            let mut places: Vec<_> = located.into_iter().map(|(table, run)| (table, run.start as usize)).collect();
            if places.is_empty() {
                let table = default_table(probe.ty, input.is_some());
                let start = free[table as usize];
                if start + count > TABLE_SIZE {
                    let message = format!("`{name}` is not served: its {count} places do not fit in the table");
                    warnings.push(Diagnostic::new(Code::NotMapped, message));
                    continue;
                }
                if let Some((at, span)) = signal.at() {
                    let message = format!("{at} has no Modbus place for `{name}`, so it is {} {start}", name_of(table));
                    warnings.push(Diagnostic::new(Code::NotMapped, message).at(span));
                }
                free[table as usize] += count;
                places.push((table, start));
            }
            for (table, start) in places {
                map.places.push(TablePlace { table, addresses: start..start + count, signal: map.signals.len() });
            }
            let pulse = input.map(|input| &netlist.inputs[input]).filter(|input| input.pulse);
            map.signals.push(Mapped {
                probe,
                input,
                idle: pulse.map(|input| input.init.clone()),
                words: map.word_count()..map.word_count() + count,
                unit: signal.unit().unwrap_or_default().into(),
                about: signal.about().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" "),
            });
        }
        map.places.sort_by_key(|place| (place.table, place.addresses.start));
        (map, warnings)
    }

    pub fn word_count(&self) -> usize {
        self.signals.last().map_or(0, |last| last.words.end)
    }

    /// Makes the outputs cheap to read in every scan.
    pub fn observe(&self, runtime: &mut Runtime) {
        self.signals.iter().filter(|it| it.input.is_none()).for_each(|it| runtime.observe(it.probe.node));
    }

    /// The places that have any of these addresses, each with the addresses that it has.
    pub fn touching(
        &self,
        table: ModbusTable,
        wanted: Range<usize>,
    ) -> impl Iterator<Item = (&TablePlace, Range<usize>)> {
        let first = self.places.partition_point(|place| (place.table, place.addresses.end) <= (table, wanted.start));
        self.places[first..]
            .iter()
            .take_while(move |place| place.table == table && place.addresses.start < wanted.end)
            .map(move |place| (place, place.addresses.start.max(wanted.start)..place.addresses.end.min(wanted.end)))
    }

    pub fn csv(&self) -> String {
        self.rows().iter().map(|row| row.each_ref().map(|cell| csv_cell(cell)).join(",") + "\n").collect()
    }

    /// In aligned columns, for people.
    pub fn table(&self) -> String {
        let rows: Vec<_> = self.rows().into_iter().map(|row| row.map(|cell| printable(&cell).to_string())).collect();
        let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..HEADER.len()).map(widest).collect();
        let line = |row: &[String; 8]| {
            let cells: String = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
            format!("{}\n", cells.trim_end())
        };
        rows.iter().map(line).collect()
    }

    /// The header, and each place of each signal.
    fn rows(&self) -> Vec<[String; 8]> {
        let mut places: Vec<&TablePlace> = self.places.iter().collect();
        places.sort_by_key(|place| (place.signal, place.addresses.start));
        let row = |place: &TablePlace| {
            let Mapped { probe, input, unit, about, .. } = &self.signals[place.signal];
            let is_writable = input.is_some() && matches!(place.table, ModbusTable::Coil | ModbusTable::Holding);
            let (address, count) = (place.addresses.start.to_string(), place.addresses.len().to_string());
            let access = if is_writable { "rw" } else { "r" };
            [&probe.label, name_of(place.table), &address, &count, probe.ty.name(), access, unit, about]
                .map(String::from)
        };
        [HEADER.map(String::from)].into_iter().chain(places.into_iter().map(row)).collect()
    }
}

fn default_table(ty: Type, is_input: bool) -> ModbusTable {
    match (ty, is_input) {
        (Type::Bool, true) => ModbusTable::Coil,
        (Type::Bool, false) => ModbusTable::Discrete,
        (_, true) => ModbusTable::Holding,
        (_, false) => ModbusTable::Input,
    }
}

fn name_of(table: ModbusTable) -> &'static str {
    match table {
        ModbusTable::Coil => "coil",
        ModbusTable::Discrete => "discrete",
        ModbusTable::Input => "input",
        ModbusTable::Holding => "holding",
    }
}
