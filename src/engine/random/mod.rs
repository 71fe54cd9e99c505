//! Random diagrams for property tests. Each is valid YAML that passes `check`.

mod everyday;
mod expr;
mod forms;

use std::ops::Range;

use fastrand::Rng;

use crate::value::{Shape, Type};
use expr::Site;

/// The first few, unless the variable `SEEDS` gives a range.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return 0..usual };
    let (start, end) = range.split_once("..").expect("SEEDS is like 0..100");
    start.parse().unwrap()..end.parse().unwrap()
}

/// What a seed's diagram is made of.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// Entries under the diagram's own `blocks`.
    pub blocks: usize,
    /// The shapes from which two are picked for its grids. Those in macros are always small.
    pub shapes: &'static [(u32, u32)],
    /// Whether to leave out `NOW` and scalar delays, so that most cells come to rest.
    pub calm: bool,
}

impl Recipe {
    /// A row count of 0 stands for a 1-D grid.
    pub const SMALL: Recipe = Recipe {
        blocks: 12,
        shapes: &[(0, 1), (0, 3), (0, 4), (0, 5), (2, 2), (3, 4), (1, 4), (4, 1), (4, 3)],
        calm: false,
    };

    pub fn diagram(self, seed: u64) -> Diagram {
        self.make(seed, false)
    }

    /// One that also has many copies of a macro, arrays that are written a cell at a time, and timers.
    pub fn everyday_diagram(self, seed: u64) -> Diagram {
        self.make(seed, true)
    }

    fn make(self, seed: u64, is_everyday: bool) -> Diagram {
        let mut rng = Rng::with_seed(seed);
        let types = [Type::Bool, Type::Dint, pick(&mut rng, &Type::ELEMENTARY), pick(&mut rng, &Type::ELEMENTARY)];
        let mut maker = Maker {
            rng,
            types,
            calm: self.calm,
            is_everyday,
            shapes: Vec::new(),
            signals: Vec::new(),
            macros: Vec::new(),
        };
        let mut macros = Vec::new();
        for number in 0..maker.rng.usize(0..3) {
            let (body, pins) = maker.body(Recipe::SMALL.shapes, 3);
            macros.push((format!("M{number}"), body));
            maker.macros.push(pins);
        }
        let (mut top, _) = maker.body(self.shapes, self.blocks);
        top.extend((!macros.is_empty()).then(|| {
            ("macros".into(), Entry::Map(macros.into_iter().map(|(name, body)| (name, Entry::Map(body))).collect()))
        }));
        top.push(("enums".into(), Entry::Map(vec![text("State", format!("[{}]", forms::STATES.join(", ")))])));
        Diagram(top)
    }
}

pub struct Diagram(Entries);

type Entries = Vec<(String, Entry)>;

#[derive(Clone)]
enum Entry {
    Text(String),
    Map(Entries),
}

impl Diagram {
    pub fn yaml(&self) -> String {
        write(&self.0, 0, &mut None)
    }

    /// The same diagram, with the keys of every map in another order.
    pub fn shuffled_yaml(&self, seed: u64) -> String {
        write(&self.0, 0, &mut Some(Rng::with_seed(seed)))
    }
}

fn write(entries: &Entries, indent: usize, shuffle: &mut Option<Rng>) -> String {
    let mut entries: Vec<_> = entries.iter().collect();
    shuffle.iter_mut().for_each(|rng| rng.shuffle(&mut entries));
    let line = |(key, entry): &(String, Entry)| match entry {
        Entry::Text(text) if text.contains("CASE") && !text.starts_with('[') => {
            format!("{:indent$}{key}: {text:?}\n", "")
        }
        Entry::Text(text) => format!("{:indent$}{key}: {text}\n", ""),
        Entry::Map(inner) => format!("{:indent$}{key}:\n{}", "", write(inner, indent + 2, shuffle)),
    };
    entries.into_iter().map(line).collect()
}

fn text(key: &str, value: impl ToString) -> (String, Entry) {
    (key.into(), Entry::Text(value.to_string()))
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// Something that an expression can read: `name[grid].pin[inner]`.
#[derive(Clone)]
struct Signal {
    name: String,
    /// With its dot, or empty.
    pin: String,
    ty: Type,
    grid: Option<Shape>,
    inner: Option<Shape>,
}

/// A macro's inputs and outputs.
#[derive(Clone)]
struct Pins {
    inputs: Vec<Signal>,
    outputs: Vec<Signal>,
}

struct Maker {
    rng: Rng,
    /// Few, so that signals often meet others of their own type.
    types: [Type; 4],
    calm: bool,
    is_everyday: bool,
    /// Those of the diagram or macro being made.
    shapes: Vec<Shape>,
    signals: Vec<Signal>,
    macros: Vec<Pins>,
}

impl Maker {
    fn body(&mut self, shapes: &[(u32, u32)], blocks: usize) -> (Entries, Pins) {
        let shape = |(rows, cols)| if rows == 0 { Shape::line(cols) } else { Shape::board(rows, cols) };
        self.shapes = (0..2).map(|_| shape(pick(&mut self.rng, shapes))).collect();
        self.signals.clear();
        let inputs = (0..3).map(|number| self.input(number)).collect();
        let mut pins = Pins { inputs: self.signals.clone(), outputs: Vec::new() };

        let mut loops = Vec::new();
        let mut entries: Vec<_> = (0..blocks).map(|number| self.block(number, &mut loops)).collect();
        if self.is_everyday {
            entries.extend(self.everyday_blocks());
        }
        // What a delay or a machine stores may depend on anything, itself included.
        for (number, signal) in loops {
            let site = Site { cell: signal.grid, whole: None };
            if let Type::Enum(_) = signal.ty {
                entries[number].1.extend(self.ways(site));
                continue;
            }
            // A whole grid goes cell for cell.
            let whole = signal.grid.filter(|_| self.chance(3));
            entries[number].1.push(text("IN", self.expr(signal.ty, Site { whole, ..site }, 3)));
            entries[number].1.extend(self.chance(3).then(|| text("EN", self.expr(Type::Bool, site, 1))));
        }
        let outputs = (0..blocks.div_ceil(2)).map(|number| {
            let (signal, keys) = self.wire(format!("y{number}"));
            pins.outputs.push(signal.clone());
            (signal.name, keys)
        });
        let outputs = outputs.collect();
        let section = |name: &str, entries: Vec<(String, Entries)>| {
            (name.into(), Entry::Map(entries.into_iter().map(|(name, keys)| (name, Entry::Map(keys))).collect()))
        };
        (vec![section("inputs", inputs), section("blocks", entries), section("outputs", outputs)], pins)
    }

    fn chance(&mut self, one_in: u32) -> bool {
        self.rng.u32(..one_in) == 0
    }

    fn any_type(&mut self) -> Type {
        pick(&mut self.rng, &self.types)
    }

    fn any_shape(&mut self) -> Shape {
        pick(&mut self.rng, &self.shapes)
    }

    /// A signal, and the keys that make it a grid if it is one.
    fn signal(&mut self, name: String, is_grid: bool, may_wrap: bool) -> (Signal, Entries) {
        let (ty, grid) = (self.any_type(), is_grid.then(|| self.any_shape()));
        let mut keys = Vec::new();
        if let Some(shape) = grid {
            let size = if shape.two_d { format!("[{}, {}]", shape.rows, shape.cols) } else { shape.cols.to_string() };
            keys.push(text("grid", size));
            match self.rng.u32(..4) {
                0 | 1 if may_wrap => keys.push(text("outside", "wrap")),
                2 => keys.push(text("outside", self.literal(ty))),
                _ => {}
            }
        }
        (Signal { name, pin: String::new(), ty, grid, inner: None }, keys)
    }

    fn input(&mut self, number: usize) -> (String, Entries) {
        let is_grid = number == 1 || (number == 2 && self.chance(2));
        let (signal, mut keys) = self.signal(format!("x{number}"), is_grid, true);
        keys.extend([text("type", signal.ty), text("init", self.literal(signal.ty))]);
        self.signals.push(signal.clone());
        (signal.name, keys)
    }

    /// Adds its delays and machines to `loops`, for their `IN` or their ways to be wired last.
    fn block(&mut self, number: usize, loops: &mut Vec<(usize, Signal)>) -> (String, Entries) {
        let name = format!("b{number}");
        let (signal, keys) = match self.rng.u32(..13) {
            kind @ (0..4 | 12) => {
                let (signal, keys) = if kind == 12 { self.machine(name) } else { self.delay(name) };
                loops.push((number, signal.clone()));
                (signal, keys)
            }
            4 => self.chain(name),
            5..8 if !self.macros.is_empty() => {
                let (number, is_grid) = (self.rng.usize(..self.macros.len()), !self.chance(3));
                return self.placed_macro(name, number, is_grid);
            }
            8 => self.function(name),
            _ => self.wire(name),
        };
        self.signals.push(signal.clone());
        (signal.name, keys)
    }

    fn wire(&mut self, name: String) -> (Signal, Entries) {
        let is_grid = self.chance(2);
        let (mut signal, mut keys) = self.signal(name, is_grid, true);
        let mut from = self.expr(signal.ty, Site { cell: signal.grid, whole: None }, 3);
        if let Some(shape) = signal.grid.filter(|_| self.chance(2))
            && let Some(whole) = self.whole_grid(signal.ty, Site { cell: None, whole: Some(shape) }, 3)
        {
            (from, keys, signal.grid) = (whole, Vec::new(), Some(shape));
        }
        keys.extend([text("from", from), text("type", signal.ty)]);
        (signal, keys)
    }

    fn function(&mut self, name: String) -> (Signal, Entries) {
        let is_grid = self.chance(2);
        let (signal, mut keys) = self.signal(name, is_grid, true);
        let site = Site { cell: signal.grid, whole: None };
        keys.extend([text("type", "SEL"), text("G", self.expr(Type::Bool, site, 2))]);
        keys.extend(["IN0", "IN1"].map(|pin| text(pin, self.expr(signal.ty, site, 2))));
        keys.extend(self.chance(2).then(|| text("EN", self.expr(Type::Bool, site, 1))));
        (signal, keys)
    }

    fn delay(&mut self, name: String) -> (Signal, Entries) {
        let is_grid = self.calm || !self.chance(3);
        let (signal, mut keys) = self.signal(name, is_grid, true);
        let init = match self.rng.u32(..3) {
            0 => self.expr(signal.ty, Site { cell: signal.grid, whole: None }, 1),
            1 if is_grid => self.scattered(signal.ty),
            _ => self.literal(signal.ty),
        };
        keys.extend([text("type", "DELAY"), text("INIT", init)]);
        keys.extend(self.chance(3).then(|| text("SCANS", pick(&mut self.rng, &[2, 3, 4, 5, 7, 300]))));
        (signal, keys)
    }

    /// A grid whose cells read earlier ones within a scan.
    fn chain(&mut self, name: String) -> (Signal, Entries) {
        let (signal, mut keys) = self.signal(name, true, false);
        let (name, ty, site) = (&signal.name, signal.ty, Site { cell: signal.grid, whole: None });
        let two_d = signal.grid.is_some_and(|shape| shape.two_d);
        let earlier = match self.rng.u32(..3) {
            0 if two_d => self.combine(ty, format!("{name}[row - 1, col + 1]"), format!("{name}[row, col - 1]")),
            1 => format!("{name}[index * 2 + 1]"),
            _ => format!("{name}[index - 1]"),
        };
        let own = self.expr(ty, site, 2);
        let value = self.combine(ty, own, earlier);
        match self.chance(4) {
            true => keys.extend([text("type", "DELAY"), text("INIT", value), text("IN", self.expr(ty, site, 2))]),
            false => keys.extend([text("type", ty), text("from", value)]),
        }
        (signal, keys)
    }

    fn placed_macro(&mut self, name: String, number: usize, is_grid: bool) -> (String, Entries) {
        let (Signal { grid, .. }, mut keys) = self.signal(name.clone(), is_grid, true);
        keys.retain(|(key, entry)| key == "grid" || matches!(entry, Entry::Text(text) if text == "wrap"));
        let (pins, site) = (self.macros[number].clone(), Site { cell: grid, whole: None });
        keys.push(text("type", format!("M{number}")));
        for input in pins.inputs {
            let whole = input.grid.and_then(|shape| self.whole_grid(input.ty, Site { whole: Some(shape), ..site }, 2));
            let value = self.neighbours_for(&input, site).or(whole).unwrap_or_else(|| self.expr(input.ty, site, 2));
            keys.extend((!self.chance(6)).then(|| text(&input.name, value)));
        }
        keys.extend(self.chance(3).then(|| text("EN", self.expr(Type::Bool, site, 1))));
        for output in pins.outputs {
            let pin = format!(".{}", output.name);
            self.signals.push(Signal { name: name.clone(), pin, ty: output.ty, grid, inner: output.grid });
        }
        (name, keys)
    }
}
