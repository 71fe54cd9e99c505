//! The forms that a grid's cells can take, from one with every field down to bare labels, and the choice among them.

use super::GridView;
use super::fields::Field;
use super::links::CellLink;
use super::places::CellSide;
use super::plan::CellsPlan;
use crate::netlist::{NodeId, NodeKind};
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::live::Live;
use crate::value::Type;

/// The fields that a cell shows if it cannot show all.
const FEW_LINES: i32 = 4;
const MAX_LANES: usize = 4;
/// A cell that shows only some of its fields may cut their names to get down to this width.
const NARROW_CELL: i32 = 11;
/// The least room for a level wire with an arrow on it.
const TIGHT_GAP: i32 = 3;

pub struct Forms {
    /// With no size yet.
    base: CellsPlan,
    /// The signals that cells read of each other.
    signals: Vec<NodeId>,
    /// Of each field's line.
    widths: Vec<i32>,
    title_width: i32,
    label_width: i32,
    /// The gaps across that are worth trying, from the widest.
    gaps: Vec<i32>,
}

impl Forms {
    /// `links` are some cells with a link that each has.
    pub fn new(live: &Live, view: &GridView, links: &[(usize, CellLink)]) -> Forms {
        let (shape, is_labelled) = (view.shape, view.sketch.is_some());
        let mut signals: Vec<NodeId> = links.iter().map(|(_, link)| link.signal).collect();
        signals.sort_unstable();
        signals.dedup();
        let digits = signals.iter().map(|&signal| wire_digits(live, view, signal)).max().unwrap_or(0);
        let mut base = CellsPlan {
            shape,
            places: view.places.clone(),
            cols: shape.cols as i32,
            is_framed: true,
            is_labelled,
            lines: 0,
            cell_width: 0,
            gap: (0, 0),
            has_margin: false,
            lanes: Vec::new(),
            digits,
            shows_values: false,
        };
        let (mut is_level, mut is_upright) = (false, false);
        for &(place, link) in links {
            let Some(side) = base.side(place, link.from) else { continue };
            let (a, b) = (shape.row_col(place), shape.row_col(link.from));
            base.has_margin |= base.places.is_none() && (!shape.two_d || a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) > 1);
            is_level |= matches!(side, CellSide::Straight(across, _) if across != 0);
            is_upright |= shape.two_d || !matches!(side, CellSide::Straight(_, 0));
        }
        base.gap.1 = i32::from(is_upright);
        let roomy = 2 * digits + TIGHT_GAP;
        let gaps = if is_level { (TIGHT_GAP..=roomy).rev().step_by(2).collect() } else { vec![1] };
        let widths: Vec<i32> = view.fields.iter().map(|field| value_width(live, view, field)).collect();
        let label_width = view.label_width.max(widths.first().map_or(1, |&first| if is_labelled { 1 } else { first }));
        let widths = view.fields.iter().zip(widths).map(|(field, value)| 2 + width(&field.name) + value).collect();
        let title_width = width(&super::paint::title(shape, shape.cells() - 1, is_labelled));
        Forms { base, signals, widths, title_width, label_width, gaps }
    }

    /// The roomiest that shows the whole grid in the pane. If there is none, or for a `close_up`, one to scroll.
    pub fn choose(&self, live: &Live, fields: &[Field], pane: (i32, i32), close_up: bool) -> CellsPlan {
        let all = self.widths.len() as i32;
        let forms = self.listing().chain(self.compact()).chain(self.bare());
        let whole = forms.map(|plan| plan.folded(pane.0)).find(|plan| !close_up && plan.fits(pane));
        let board = || self.bare().next().filter(|_| self.base.is_labelled && !close_up).map(|it| it.folded(pane.0));
        let mut plan = whole.or_else(board).unwrap_or_else(|| {
            let room = if close_up { pane.1 - 2 } else { FEW_LINES.min((pane.1 + 1) / 3 - 2 - self.base.gap.1) };
            let lines = all.min(room - i32::from(self.base.is_labelled)).max(1);
            self.framed(lines, self.full_width(lines), self.gaps[0]).folded(pane.0)
        });
        if plan.lines >= all || !plan.is_labelled {
            plan.lanes = lanes(live, fields, &self.signals[..self.signals.len().min(MAX_LANES)], plan.lines);
        }
        plan
    }

    /// The least room for all the cells: with names uncut, with frames, and bare. `None` if the grid can be folded.
    pub fn least_sizes(&self) -> Option<[(i32, i32); 3]> {
        let tightest = self.compact().last()?;
        let uncut = CellsPlan { cell_width: NARROW_CELL.max(tightest.cell_width), ..tightest.clone() };
        let smallest = [uncut, tightest, self.bare().next()?];
        (self.base.shape.two_d || self.base.places.is_some()).then(|| smallest.map(|plan| plan.size()))
    }

    /// Cells with one or more lines for fields.
    fn listing(&self) -> impl Iterator<Item = CellsPlan> {
        let all = (self.widths.len() as i32).max(1);
        let counts = (1..=all).rev().filter(move |&lines| lines == all || lines <= FEW_LINES || !self.base.is_labelled);
        let narrow = self.base.is_labelled.then_some(NARROW_CELL.max(self.least_width()));
        self.gaps.iter().flat_map(move |&gap| {
            counts.clone().flat_map(move |lines| {
                let widths = [Some(self.full_width(lines)), narrow.filter(|_| lines < all)];
                widths.into_iter().flatten().map(move |width| self.framed(lines, width, gap))
            })
        })
    }

    /// Labels in frames.
    fn compact(&self) -> impl Iterator<Item = CellsPlan> {
        let widths = (self.least_width()..=NARROW_CELL.max(self.least_width())).rev().step_by(2);
        let tight = &self.gaps[self.gaps.len().saturating_sub(2)..];
        widths.flat_map(move |width| {
            tight.iter().map(move |&gap| CellsPlan { is_labelled: true, ..self.framed(0, width, gap) })
        })
    }

    fn bare(&self) -> impl Iterator<Item = CellsPlan> {
        let plan =
            |gap| CellsPlan { is_framed: false, is_labelled: true, ..self.framed(0, self.label_width.max(3) | 1, gap) };
        [TIGHT_GAP, 1].into_iter().map(plan).map(|plan| CellsPlan { shows_values: false, ..plan })
    }

    fn framed(&self, lines: i32, cell_width: i32, gap: i32) -> CellsPlan {
        // Beside labels, values that nothing depends on are clutter, unless the cells show all else too.
        let least_lines = if self.base.is_labelled { self.widths.len() as i32 } else { 1 };
        let shows_values = gap == self.gaps[0] && lines >= least_lines;
        CellsPlan { lines, cell_width, gap: (gap, self.base.gap.1), shows_values, ..self.base.clone() }
    }

    /// Odd, so that labels and wires have a middle.
    fn least_width(&self) -> i32 {
        (2 + self.title_width.max(self.label_width).max(5)) | 1
    }

    /// Under a label, any field may come to stand on a line.
    fn full_width(&self, lines: i32) -> i32 {
        match self.base.is_labelled {
            true => self.widths.iter().map(|line| (2 + line) | 1).fold(self.least_width(), i32::max),
            false => 2 + self.widths.iter().copied().take(lines as usize).fold(self.title_width, i32::max),
        }
    }
}

fn value_width(live: &Live, view: &GridView, field: &Field) -> i32 {
    let values = (0..view.shape.cells().min(64)).map(|place| live.read_at(field.node, view.axis, place).value);
    let digits = values.map(|value| match value.ty() {
        Type::Bool => 1,
        Type::Enum(_) | Type::Real | Type::Lreal | Type::Time => brief::slot(value),
        _ => (brief::slot(value) - 1).max(width(&value.to_string()).min(10)),
    });
    if field.is_grid { 4 } else { digits.max().unwrap_or(0) }
}

fn wire_digits(live: &Live, view: &GridView, signal: NodeId) -> i32 {
    let netlist = live.netlist();
    let Some(&axis) = netlist.axes(signal).iter().rfind(|&&axis| netlist.spaces.shape(axis) == view.shape) else {
        return 2;
    };
    match live.read_at(signal, axis, 0) {
        reading if reading.is_bool() => 0,
        reading if matches!(reading.value.ty(), Type::Enum(_)) => brief::slot(reading.value).min(6),
        reading => (brief::slot(reading.value) - 1).min(4),
    }
}

/// Each signal beside the field that it repeats, or else on a line that is free.
fn lanes(live: &Live, fields: &[Field], signals: &[NodeId], lines: i32) -> Vec<(NodeId, i32)> {
    let netlist = live.netlist();
    let repeated = |&node: &NodeId| match &netlist.nodes[node].kind {
        &NodeKind::Wire(source, _) => Some(source),
        &NodeKind::Delay(delay) => Some(netlist.delays[delay].input),
        NodeKind::Read(read) => Some(read.source),
        _ => None,
    };
    let field_of = |signal| {
        std::iter::successors(Some(signal), repeated)
            .take(16)
            .find_map(|node| fields.iter().position(|field| field.node == node))
    };
    let mut wishes: Vec<_> =
        signals.iter().map(|&signal| (field_of(signal).map_or(i32::MAX, |line| line as i32), signal)).collect();
    wishes.sort_unstable();
    let mut lanes: Vec<(NodeId, i32)> = Vec::new();
    for (wish, signal) in wishes {
        let is_free = |line: &i32| *line < lines && lanes.iter().all(|lane| lane.1 != *line);
        lanes.push((signal, std::iter::once(wish).chain(0..lines).find(is_free).unwrap_or(lines - 1)));
    }
    lanes
}
