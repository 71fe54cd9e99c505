//! The traces in tests/conformance/, on every engine, with each block alone and as a grid.
//!
//! All the blocks stand in one diagram, so that a run checks every trace.

use std::collections::HashMap;
use std::fs;

use crate::support::{Scratch, engines, repository};

/// One file: a block, and a row of pins' values for each scan.
struct Trace {
    /// The file's stem, which also names the block in the diagram.
    name: String,
    block: String,
    has_state: bool,
    pins: Vec<Pin>,
    rows: Vec<Vec<String>>,
}

struct Pin {
    name: String,
    ty: String,
    is_output: bool,
}

fn pin(block: &str, file_type: Option<&str>, name: &str) -> Pin {
    let ty = match (name, block, file_type) {
        ("PV" | "CV" | "K" | "N", ..) | ("OUT", "REAL_TO_INT" | "DINT_TO_INT", _) => "INT",
        ("PT" | "ET", ..) => "TIME",
        ("OUT", "TRUNC", _) => "DINT",
        ("OUT", "INT_TO_REAL", _) => "REAL",
        ("G", ..) | ("OUT", "GT" | "GE" | "EQ" | "LE" | "LT" | "NE", _) | (.., None) => "BOOL",
        (.., Some(ty)) => ty,
    };
    Pin { name: name.into(), ty: ty.into(), is_output: name.starts_with('Q') || ["CV", "ET", "OUT"].contains(&name) }
}

fn traces() -> Vec<Trace> {
    let files = fs::read_dir(repository("tests/conformance")).unwrap().map(|entry| entry.unwrap().path());
    let read = files.filter_map(|path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".csv")?;
        let (block, kind) = name.split_once('.')?;
        let file_type = Some(kind).filter(|kind| !["edge", "random"].contains(kind));
        let text = fs::read_to_string(&path).unwrap();
        let mut rows = text.lines().map(|line| line.split(',').skip(1).map(String::from).collect::<Vec<_>>());
        let pins = rows.next()?.iter().map(|name| pin(block, file_type, name)).collect();
        let (name, block) = (name.replace('.', "_"), block.into());
        Some(Trace { name, block, has_state: file_type.is_none(), pins, rows: rows.collect() })
    });
    read.collect()
}

/// How a trace is laid over scans and cells.
#[derive(Clone, Copy)]
enum Placing {
    Alone,
    /// A block with state has cells that all go through its trace. A function has a cell for each
    /// row and one scan, which takes it through the whole width of a vector loop.
    Grid,
}

impl Trace {
    fn cells(&self, placing: Placing) -> Option<usize> {
        matches!(placing, Placing::Grid).then_some(if self.has_state { 2 } else { self.rows.len() })
    }

    /// Each value of the inputs or the outputs: its column in a table, its scan, its pin and its text.
    fn values(&self, placing: Placing, outputs: bool) -> Vec<(String, usize, &Pin, &str)> {
        let mut values = Vec::new();
        for (row, texts) in self.rows.iter().enumerate() {
            for (pin, text) in self.pins.iter().zip(texts).filter(|(pin, _)| pin.is_output == outputs) {
                let name = format!("{}_{}", self.name, pin.name);
                match self.cells(placing) {
                    None => values.push((name, row + 1, pin, &**text)),
                    Some(cells) if self.has_state => {
                        values.extend((0..cells).map(|cell| (format!("{name}[{cell}]"), row + 1, pin, &**text)));
                    }
                    Some(_) => values.push((format!("{name}[{row}]"), 1, pin, &**text)),
                }
            }
        }
        values
    }
}

fn diagram(traces: &[&Trace], placing: Placing) -> String {
    let (mut inputs, mut blocks, mut outputs) = (String::new(), String::new(), String::new());
    for trace @ Trace { name, block, .. } in traces {
        let grid = trace.cells(placing).map(|cells| format!(", grid: {cells}")).unwrap_or_default();
        let index = if grid.is_empty() { "" } else { "[index]" };
        blocks += &format!("  {name}: {{type: {block}{grid}");
        for Pin { name: pin, ty, is_output } in &trace.pins {
            if *is_output {
                outputs += &format!("  {name}_{pin}: {{from: {name}.{pin}, type: {ty}}}\n");
            } else {
                inputs += &format!("  {name}_{pin}: {{type: {ty}{grid}}}\n");
                blocks += &format!(", {pin}: '{name}_{pin}{index}'");
            }
        }
        blocks += "}\n";
    }
    format!("inputs:\n{inputs}blocks:\n{blocks}outputs:\n{outputs}")
}

fn inputs_table(traces: &[&Trace], placing: Placing) -> String {
    let mut columns = HashMap::<String, Vec<&str>>::new();
    for (column, _, _, text) in traces.iter().flat_map(|trace| trace.values(placing, false)) {
        columns.entry(column).or_default().push(text);
    }
    let mut table = columns.keys().fold("scan".to_owned(), |header, name| header + "," + name);
    for row in 0..columns.values().map(Vec::len).max().unwrap() {
        table += &format!("\n{}", row + 1);
        table.extend(columns.values().flat_map(|texts| [",", texts.get(row).unwrap_or(&"")]));
    }
    table
}

fn is_same(ty: &str, a: &str, b: &str) -> bool {
    match ty {
        "REAL" => a.parse::<f32>().unwrap().to_bits() == b.parse::<f32>().unwrap().to_bits(),
        "LREAL" => a.parse::<f64>().unwrap().to_bits() == b.parse::<f64>().unwrap().to_bits(),
        _ => a == b,
    }
}

fn check(traces: &[&Trace], placing: Placing) {
    let scratch = Scratch::with("all.yaml", diagram(traces, placing));
    scratch.write("in.csv", inputs_table(traces, placing));
    let expected: Vec<_> = traces.iter().flat_map(|trace| trace.values(placing, true)).collect();
    for engine in engines() {
        let output = scratch.run(&format!("run all.yaml --inputs in.csv --format csv --engine {engine}")).success();
        let rows: Vec<Vec<&str>> = output.lines().map(|line| line.split(',').collect()).collect();
        let places: HashMap<&str, usize> = rows[0].iter().copied().zip(0..).collect();
        for (column, scan, pin, wanted) in &expected {
            let found = rows[*scan][places[&**column]];
            assert!(is_same(&pin.ty, found, wanted), "{engine}: {column} is {found} in scan {scan}, not {wanted}");
        }
    }
}

#[test]
fn each_block_alone_gives_its_trace() {
    let traces = traces();
    assert_eq!(traces.len(), 109);
    check(&traces.iter().collect::<Vec<_>>(), Placing::Alone);
}

#[test]
fn each_block_as_a_grid_gives_its_trace() {
    let traces = traces();
    let (with_state, functions): (Vec<_>, Vec<_>) = traces.iter().partition(|trace| trace.has_state);
    check(&with_state, Placing::Grid);
    check(&functions, Placing::Grid);
}
