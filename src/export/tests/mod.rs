//! What is exported imports again, and gives the trace that the diagram gives.
//!
//! `SEEDS=0..2000 cargo test --release --lib export` searches further than the usual few.

mod shape;

use fastrand::Rng;

use super::StProject;
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::engine::random::{Recipe, seeds};
use crate::iec::model::Dialect;
use crate::load::{Document, bundled};
use crate::netlist::{Id, InputId, Netlist};
use crate::runtime::Runtime;
use crate::syntax::{Expr, Setting, Text};
use crate::value::literal::MILLISECOND;
use crate::value::{Type, Value};

const SEED: u64 = 7;

fn netlist_of(document: crate::diagnostic::Result<Document>, text: &str) -> Netlist {
    let loaded = document.and_then(|document| document.netlist(&Options::default()));
    loaded.unwrap_or_else(|errors| panic!("{}\n{text}", errors.render(false))).0
}

fn load(yaml: &str) -> Netlist {
    netlist_of(Document::from_text("test.yaml", yaml), yaml)
}

fn import(file: &str, text: &str) -> Netlist {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), text).unwrap();
    netlist_of(Document::open(&folder.path().join(file)), text)
}

fn input_cells(netlist: &Netlist) -> Vec<(InputId, usize, Type)> {
    let cells = netlist.inputs.entries().flat_map(|(id, input)| {
        let ty = netlist.nodes[netlist.source(input.signal)].ty;
        (0..input.init.cells()).map(move |cell| (id, cell, ty))
    });
    cells.collect()
}

fn any_value(rng: &mut Rng, ty: Type, range: Option<[Value; 2]>) -> Value {
    let within = |[low, high]: [Value; 2], rng: &mut Rng| rng.i128(low.as_integer()..=high.as_integer());
    match (ty, range) {
        (Type::Time, _) => Value::time(rng.i64(0..200) * MILLISECOND),
        (Type::Real | Type::Lreal, _) => Value::from_real(ty, f64::from(rng.i8(..)) / 4.0).unwrap(),
        (_, Some(range)) => Value::from_integer(ty, within(range, rng)).unwrap(),
        _ => {
            let number =
                [*ty.range().start(), *ty.range().end(), rng.i128(ty.range()), rng.i128(-3..9)][rng.usize(..6).min(3)];
            Value::from_integer(ty, number).unwrap_or(Value::zero(ty))
        }
    }
}

fn is_alike(ours: Value, theirs: Value, dialect: Dialect) -> bool {
    let nanoseconds = ours.as_integer();
    match ours.ty() {
        Type::Time if dialect == Dialect::Codesys => {
            !(0..1 << 51).contains(&nanoseconds) || nanoseconds - nanoseconds % 1_000_000 == theirs.as_integer()
        }
        Type::Time => nanoseconds.abs() > 1 << 60 || (nanoseconds - theirs.as_integer()).abs() < 1000,
        _ => ours.bits() == theirs.bits(),
    }
}

/// Inputs and outputs are paired by their order, since some names change.
fn assert_round_trip(netlist: &Netlist, dialect: Dialect, as_xml: bool, scans: u64, what: &str) {
    let project = StProject::new(netlist.clone(), "test.yaml", dialect, SEED);
    let (file, text) =
        if as_xml { ("test.xml", project.plcopen_xml()) } else { ("test.st", project.structured_text()) };
    let imported = import(file, &text);
    let inputs = [input_cells(netlist), input_cells(&imported)];
    assert_eq!((inputs[0].len(), netlist.cycle), (inputs[1].len(), imported.cycle), "{what}\n{text}");
    let mut runtimes = [netlist.clone(), imported].map(|netlist| Runtime::new(netlist, SEED, EngineKind::Auto));
    let outputs = runtimes.each_mut().map(|runtime| {
        let outputs = runtime.netlist().outputs();
        outputs.iter().for_each(|output| runtime.observe(output.node));
        outputs
    });
    let mut rng = Rng::with_seed(scans);
    let odds: Vec<u32> =
        netlist.inputs.iter().map(|input| if input.pulse { rng.u32(2..60) } else { rng.u32(2..5) }).collect();
    for scan in 1..=scans {
        for (&(id, cell, ty), &(twin, twin_cell, _)) in inputs[0].iter().zip(&inputs[1]) {
            let input = &netlist.inputs[id];
            let value = match scan > 1 && rng.u32(..odds[id.index()]) == 0 {
                true => any_value(&mut rng, ty, input.range),
                // A pulse is a plain input of the export.
                false if input.pulse => Value::new(ty, input.init.get(cell)),
                false => continue,
            };
            runtimes[0].set_input(id, cell, value);
            runtimes[1].set_input(twin, twin_cell, value);
        }
        let [ours, theirs] = [0, 1].map(|side| {
            let runtime = &mut runtimes[side];
            runtime.scan();
            let cells =
                outputs[side].iter().flat_map(|output| runtime.values(output).map(move |value| (&output.label, value)));
            cells.collect::<Vec<_>>()
        });
        assert!(runtimes[1].violations().is_empty(), "scan {scan} goes past a bound in {what}\n{text}");
        assert_eq!(ours.len(), theirs.len(), "{what}\n{text}");
        for ((name, ours), (_, theirs)) in ours.into_iter().zip(theirs) {
            assert!(
                is_alike(ours, theirs, dialect),
                "{name} is {theirs} in scan {scan}, not {ours}, in {what}\n{text}"
            );
        }
    }
}

#[test]
fn every_bundled_diagram_comes_back_with_its_trace() {
    for diagram in bundled::diagrams() {
        let mut options = Options::default();
        // Importing unrolls every loop, which is slow in an unoptimised build.
        let smaller = [("life", "6"), ("color-the-shapes", "5"), ("peg-solitaire", "7")];
        if let Some((_, size)) = smaller.into_iter().find(|(name, _)| *name == diagram.name()) {
            let [name, value] = ["size", size].map(|text| Text::standalone("a test", text));
            options.params.push((name.into(), Setting::Expr(Expr::parse(value).unwrap().into())));
        }
        let netlist = Document::open(diagram.name().as_ref()).unwrap().netlist(&options).unwrap().0;
        assert_round_trip(&netlist, Dialect::Openplc, false, 120, diagram.name());
    }
}

#[test]
fn awkward_diagrams_come_back_from_each_dialect_and_format() {
    for yaml in [include_str!("names.yaml"), include_str!("loops.yaml")] {
        for (dialect, as_xml) in Dialect::ALL.into_iter().flat_map(|dialect| [(dialect, false), (dialect, true)]) {
            assert_round_trip(&load(yaml), dialect, as_xml, 40, dialect.name());
        }
    }
}

#[test]
fn random_diagrams_come_back_with_their_traces() {
    for seed in seeds(12) {
        let (yaml, dialect) = (Recipe::SMALL.diagram(seed).yaml(), Dialect::ALL[seed as usize % 4]);
        assert_round_trip(&load(&yaml), dialect, seed % 3 == 0, 12, &format!("seed {seed}:\n{yaml}"));
    }
}
