//! A page of networks, one below another, and the spots on it that can be selected.

use std::ops::Range;

use super::brief::{self, width};
use super::canvas::Area;
use super::face::{Face, FaceForm};
use super::heading;
use super::live::Live;
use super::network::{Divider, Network};
use super::sheet::{Feed, Sheet};

pub struct Page {
    items: Range<usize>,
    faces: Vec<Face>,
    pub rungs: Vec<Rung>,
    pub spots: Vec<(Spot, Area)>,
    pub width: i32,
    pub height: i32,
}

pub struct Rung {
    pub y: i32,
    pub network: Network,
    /// Whether a rule above it parts it from the one before.
    pub ruled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub item: usize,
    pub part: ItemPart,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemPart {
    Body,
    /// The label on an input.
    Input(usize),
    /// One of several outputs.
    Output(usize),
}

impl Page {
    /// Laid out for a pane of that size.
    pub fn new(live: &Live, sheet: &Sheet, number: usize, (width, height): (i32, i32)) -> Page {
        let items = sheet.pages[number].clone();
        if let Some(section) = sheet.section_headed_by(items.start) {
            let columns = brief::width(&heading::title(section)).min(width);
            let spots = vec![(Spot::body(items.start), Area { xs: 0..columns, ys: 0..heading::rows(section) })];
            return Page {
                items,
                faces: Vec::new(),
                rungs: Vec::new(),
                spots,
                width: 0,
                height: heading::rows(section),
            };
        }
        let goes_on = items.start > 0 && sheet.section_headed_by(items.start - 1).is_none();
        let mut faces: Vec<Face> = items.clone().map(|item| Face::new(live, sheet, item)).collect();
        let networks = Divider { sheet, page: items.clone(), faces: &mut faces, width, height }.divide();
        let mut page = Page { items, faces, rungs: Vec::new(), spots: Vec::new(), width: 0, height: 0 };
        let rules: Vec<bool> = networks.windows(2).map(|pair| are_parted(&pair[0], &pair[1], &networks)).collect();
        for (network, ruled) in networks.into_iter().zip(std::iter::once(goes_on).chain(rules)) {
            let rung = Rung { y: page.height + i32::from(ruled), network, ruled };
            page.height = rung.y + rung.network.layout.height;
            page.width = page.width.max(rung.network.layout.width);
            (0..rung.network.items.len()).for_each(|block| page.add_spots(sheet, &rung, block));
            page.rungs.push(rung);
        }
        page
    }

    pub fn face(&self, item: usize) -> &Face {
        &self.faces[item - self.items.start]
    }

    /// A spot that is not drawn, such as the label of an input that has a wire, gives way to its block.
    pub fn find(&self, spot: Spot) -> &(Spot, Area) {
        let find = |wanted: Spot| self.spots.iter().find(|(spot, _)| *spot == wanted);
        find(spot).or_else(|| find(Spot::body(spot.item))).expect("every item is on its page")
    }

    /// The rung that an item is in, and its number there. A heading is in none.
    pub fn locate(&self, item: usize) -> Option<(&Rung, usize)> {
        self.rungs.iter().find_map(|rung| Some((rung, rung.network.items.binary_search(&item).ok()?)))
    }

    /// The block or name that the first network is about, if that is within the top rows; else its first gate.
    pub fn first_named(&self, rows: i32) -> Option<Spot> {
        let subject = Spot::body(self.rungs.first().map_or(self.items.start, |rung| rung.network.group));
        let shown = self.spots.iter().find(|(spot, area)| *spot == subject && area.ys.start + 1 < rows);
        shown.or(self.spots.first()).map(|&(spot, _)| spot)
    }

    pub fn nearest(&self, from: &Area, direction: (i32, i32)) -> Option<Spot> {
        let candidates = self.spots.iter().filter_map(|(spot, area)| Some((*spot, from.distance(area, direction)?)));
        candidates.min_by_key(|&(_, distance)| distance).map(|(spot, _)| spot)
    }

    /// A pin comes after its block, and wins.
    pub fn spot_at(&self, x: i32, y: i32) -> Option<Spot> {
        self.spots.iter().rfind(|(_, area)| area.contains(x, y)).map(|&(spot, _)| spot)
    }

    fn add_spots(&mut self, sheet: &Sheet, Rung { y, network, .. }: &Rung, block: usize) {
        let (item, at) = (network.items[block], &network.layout.blocks[block]);
        let face = &self.faces[item - self.items.start];
        let (right, border) = (at.x + face.width, i32::from(face.form == FaceForm::Box));
        let top = y + at.first - border - i32::from(!face.caption.is_empty());
        self.spots.push((Spot::body(item), Area { xs: at.x..right, ys: top..y + at.last + border + 1 }));
        let mut add = |part, end: i32, text: &str, row: i32| {
            self.spots.push((Spot { item, part }, Area { xs: end - width(text)..end, ys: y + row..y + row + 1 }));
        };
        for (pin, input) in face.inputs.iter().enumerate() {
            let leads_somewhere =
                !matches!(sheet.items[item].inputs[pin].feed, Feed::Literal | Feed::Unwired | Feed::Other);
            if leads_somewhere && !network.is_wired((block, pin)) {
                add(ItemPart::Input(pin), at.x - input.stub() - 1, &input.label, at.inputs[pin]);
            }
        }
        for (pin, output) in face.outputs.iter().enumerate().filter(|_| face.outputs.len() > 1) {
            add(ItemPart::Output(pin), right - 1, &output.name, at.first + pin as i32);
        }
    }
}

/// Pieces stand with the network that they were cut from, and so do networks of one line with each other.
fn are_parted(upper: &Network, lower: &Network, networks: &[Network]) -> bool {
    let is_line = |network: &Network| {
        network.layout.height == 1 && networks.iter().filter(|other| other.group == network.group).count() == 1
    };
    upper.group != lower.group && !(is_line(upper) && is_line(lower))
}

impl Spot {
    pub fn body(item: usize) -> Spot {
        Spot { item, part: ItemPart::Body }
    }
}
