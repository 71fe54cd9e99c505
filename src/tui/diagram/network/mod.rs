//! Divides a page of a sheet into networks that each fit the pane, like the rungs of a ladder.
//!
//! Each statement starts as a network, and is [`cut`] if it is too large. Then [`join`] tries each
//! name as a wire, which stays a label if the picture would be hard to follow.

mod cut;
mod join;

use std::ops::Range;

use super::face::{Exit, Face};
use super::layout::{self, Layout, Outline, Pin, Wire};
use super::sheet::{ItemKind, Sheet, SheetItem};

/// In a narrower pane it is better to scroll than to cut everything to pieces.
const MIN_WIDTH: i32 = 44;
/// The most columns that a narrow layout is expected to save.
const MAX_SAVING: i32 = 40;
const MAX_ITEMS: usize = layout::MAX_BLOCKS / 2;

#[derive(Clone, Default)]
pub struct Network {
    /// Items of the sheet, in order. Wires and the layout number them by their places here.
    pub items: Vec<usize>,
    pub wires: Vec<Wire>,
    pub outlines: Vec<Outline>,
    pub layout: Layout,
    /// The item that it is ordered by, which pieces share with the network that they were cut from.
    pub group: usize,
    /// It was made taller to fit the pane's width.
    is_narrowed: bool,
}

pub struct Divider<'a> {
    pub sheet: &'a Sheet,
    pub page: Range<usize>,
    /// One for each item of the page.
    pub faces: &'a mut [Face],
    pub width: i32,
    pub height: i32,
}

impl Network {
    pub fn is_wired(&self, input: Pin) -> bool {
        self.wires.iter().any(|wire| wire.to == input)
    }

    pub fn exit(&self, sheet: &Sheet, output: Pin) -> Exit {
        let readers = self.wires.iter().filter(|wire| wire.from == output);
        let exit = |wire: &Wire| match sheet.items[self.items[wire.to.0]].kind {
            ItemKind::Name(_) if !sheet.items[self.items[wire.to.0]].outputs[0].tap.whole => Exit::WiredToNames,
            _ => Exit::Wired,
        };
        readers.map(exit).reduce(|a, b| if a == Exit::Wired { a } else { b }).unwrap_or(Exit::Loose)
    }

    /// The first block or name that it works out; in a piece of an expression, the last gate.
    pub fn subject(&self, sheet: &Sheet) -> usize {
        let is_named = |item: &SheetItem| !matches!(item.kind, ItemKind::Gate { .. }) && !item.is_input();
        let last = self.items[self.items.len() - 1];
        self.items.iter().copied().find(|&item| is_named(&sheet.items[item])).unwrap_or(last)
    }

    /// Its wires, between items as the sheet numbers them.
    fn sheet_wires(&self) -> impl Iterator<Item = Wire> + '_ {
        let pin = |(block, pin): Pin| (self.items[block], pin);
        self.wires.iter().map(move |wire| Wire { from: pin(wire.from), to: pin(wire.to), ..*wire })
    }
}

impl Divider<'_> {
    /// In the order of the file, with pieces before the rest of their statement, and inputs that stand alone last.
    pub fn divide(mut self) -> Vec<Network> {
        self.width = self.width.max(MIN_WIDTH);
        let statements = self.statements();
        let mut networks = self.join_all(statements);
        let mut subjects = vec![0; self.page.len()];
        for network in &networks {
            let subject = network.subject(self.sheet);
            network.items.iter().for_each(|&item| subjects[item - self.page.start] = subject);
        }
        for network in &mut networks {
            let whole = self.sheet.items[network.subject(self.sheet)].statement.end - 1;
            network.group = subjects.get(whole - self.page.start).copied().unwrap_or(whole);
        }
        networks.sort_by_cached_key(|network| {
            let subject = network.subject(self.sheet);
            (network.group, subject == network.group, subject)
        });
        networks
    }

    fn lay_out(&self, items: Vec<usize>, wires: &[Wire], may_narrow: bool) -> Option<Network> {
        let pin = |(item, pin): Pin| (place(&items, item), pin);
        let wires = wires.iter().map(|wire| Wire { from: pin(wire.from), to: pin(wire.to), ..*wire }).collect();
        let mut network = Network { items, wires, ..Network::default() };
        let outline = |(block, &item): (usize, &usize)| {
            let face = &self.faces[item - self.page.start];
            face.outline(|pin| network.is_wired((block, pin)), |pin| network.exit(self.sheet, (block, pin)))
        };
        network.outlines = network.items.iter().enumerate().map(outline).collect();
        let usual = layout::arrange(&network.outlines, &network.wires)?;
        let might_fit = may_narrow && (self.width + 1..self.width + MAX_SAVING).contains(&usual.width);
        let narrow = might_fit.then(|| layout::arrange_narrowly(&network.outlines, &network.wires)).flatten();
        let narrow = narrow.filter(|narrow| narrow.width <= self.width);
        (network.is_narrowed, network.layout) = (narrow.is_some(), narrow.unwrap_or(usual));
        Some(network)
    }
}

fn place(items: &[usize], item: usize) -> usize {
    items.partition_point(|&other| other < item)
}
