//! Blocks of the kinds that the engine has rules for: copies of a macro, sparse writes, and clocks.

use super::expr::{Site, convert};
use super::{Entries, Maker, Signal, pick, text};
use crate::value::{Shape, Type};

const SCALAR: Site = Site { cell: None, whole: None };

impl Maker {
    pub(super) fn everyday_blocks(&mut self) -> Vec<(String, Entries)> {
        let mut blocks = self.clocks();
        blocks.extend((0..2).flat_map(|number| self.array(number)));
        for number in 0..self.macros.len() {
            let (first, known) = (self.placed_macro(format!("m{number}_0"), number, false), self.signals.len());
            for copy in 1..self.rng.u32(2..7) {
                // A copy that could read the others would seldom be packed with them.
                let hidden = if self.chance(4) { Vec::new() } else { self.signals.split_off(known) };
                let (name, mut keys) = self.placed_macro(format!("m{number}_{copy}"), number, false);
                keys.retain(|(key, _)| key != "EN");
                keys.extend(first.1.iter().filter(|(key, _)| key == "EN").cloned());
                blocks.push((name, keys));
                self.signals.extend(hidden);
            }
            blocks.push(first);
        }
        blocks
    }

    /// A counter, and a timer.
    fn clocks(&mut self) -> Vec<(String, Entries)> {
        let ty = pick(&mut self.rng, &[Type::Sint, Type::Udint, Type::Dint]);
        let step = format!("ticks {} {}", pick(&mut self.rng, &["+", "-"]), self.rng.u32(1..4));
        let counter = vec![text("type", "DELAY"), text("INIT", self.literal(ty)), text("IN", step)];
        let slow = format!("ticks {} {}", pick(&mut self.rng, &["/", "MOD", "AND"]), pick(&mut self.rng, &[7, 8, 12]));
        let timer = vec![
            text("type", pick(&mut self.rng, &["TON", "TOF", "TP"])),
            text("IN", self.expr(Type::Bool, SCALAR, 1)),
            text("PT", self.literal(Type::Time)),
        ];
        self.signals.push(scalar("timer", ".Q", Type::Bool));
        self.signals.push(scalar("slow", "", Type::Bool));
        vec![
            ("ticks".into(), counter),
            ("slow".into(), vec![text("from", format!("({slow}) > 2"))]),
            ("timer".into(), timer),
        ]
    }

    /// A delay of which a scan writes a cell or two, and the array that it will store.
    fn array(&mut self, number: usize) -> [(String, Entries); 2] {
        let (signal, mut keys) = self.signal(format!("a{number}"), true, true);
        let (ty, shape) = (signal.ty, signal.grid.expect("it is a grid"));
        let (site, name) = (Site { cell: Some(shape), whole: None }, format!("n{number}"));
        let mut next = format!("{}[index]", signal.name);
        self.signals.push(signal.clone());
        for _ in 0..self.rng.u32(1..3) {
            let (condition, value) = match self.rng.u32(..6) {
                0 => (self.expr(Type::Bool, SCALAR, 1), self.operand(ty, SCALAR, 1)),
                _ => (self.one_cell(shape), self.operand(ty, site, 2)),
            };
            next = format!("SEL({condition}, {next}, {value})");
        }
        let written = vec![keys[0].clone(), text("type", ty), text("from", next)];
        self.signals.push(Signal { name: name.clone(), ..signal.clone() });
        keys.extend([text("type", "DELAY"), text("INIT", self.literal(ty))]);
        match self.rng.u32(..3) {
            0 => keys.extend([text("IN", self.expr(ty, site, 1)), text("EN", self.one_cell(shape))]),
            _ => keys.push(text("IN", format!("{name}[index]"))),
        }
        if self.chance(5) {
            keys.push(text("SCANS", 2));
        }
        [(signal.name, keys), (name, written)]
    }

    /// A condition that holds in one cell at most.
    fn one_cell(&mut self, shape: Shape) -> String {
        let place = self.small(SCALAR, 1);
        let test = match self.rng.u32(..6) {
            0 if shape.two_d => format!("row = {place} AND {} = col", self.small(SCALAR, 1)),
            1 => format!("index + 2 = {place}"),
            2 => format!("{} - index = {place}", self.small(SCALAR, 0)),
            3 => format!("TO_SINT(index - 1) = {}", convert(place, Type::Dint, Type::Sint)),
            _ => format!("index = {place}"),
        };
        if self.chance(2) { format!("({test} AND {})", self.expr(Type::Bool, SCALAR, 1)) } else { format!("({test})") }
    }
}

fn scalar(name: &str, pin: &str, ty: Type) -> Signal {
    Signal { name: name.into(), pin: pin.into(), ty, grid: None, inner: None }
}
