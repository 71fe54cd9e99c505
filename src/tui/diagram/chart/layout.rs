//! Places a state chart: the states in a column, each above its ways out, and arrows in lanes to their left.

use std::ops::RangeInclusive;

use crate::netlist::Machine;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChartRow {
    /// The heading of the ways out of every state.
    Any,
    Top(usize),
    State(usize),
    Bottom(usize),
    /// A place in `Machine::ways`.
    Way(usize),
}

/// The one line that all the ways to a state share.
pub struct Trunk {
    /// From 0, the nearest to the states.
    pub lane: i32,
    pub ys: RangeInclusive<i32>,
}

pub struct ChartLayout {
    pub rows: Vec<ChartRow>,
    pub state_ys: Vec<i32>,
    pub way_ys: Vec<i32>,
    /// By target. There are none if they would crowd out the text, which names each target too.
    pub trunks: Vec<Option<Trunk>>,
    /// The column in which the states start.
    pub left: i32,
    pub is_boxed: bool,
}

impl ChartLayout {
    pub fn new(machine: &Machine, (width, height): (i32, i32)) -> ChartLayout {
        let states = machine.states.values().len();
        let mut leaving = vec![Vec::new(); states + 1];
        for (number, way) in machine.ways.iter().enumerate() {
            leaving[way.source.unwrap_or(states)].push(ChartRow::Way(number));
        }
        let mut rows = leaving.pop().unwrap_or_default();
        if !rows.is_empty() {
            rows.insert(0, ChartRow::Any);
        }
        let is_boxed = 3 * states + machine.ways.len() + usize::from(!rows.is_empty()) <= height.max(0) as usize;
        for (state, ways) in leaving.into_iter().enumerate() {
            let whole = [ChartRow::Top(state), ChartRow::State(state), ChartRow::Bottom(state)];
            rows.extend(if is_boxed { &whole[..] } else { &whole[1..2] });
            rows.extend(ways);
        }
        let (mut state_ys, mut way_ys) = (vec![0; states], vec![0; machine.ways.len()]);
        for (y, row) in (0..).zip(&rows) {
            match *row {
                ChartRow::State(state) => state_ys[state] = y,
                ChartRow::Way(way) => way_ys[way] = y,
                _ => {}
            }
        }
        let mut spans: Vec<Option<(i32, i32)>> = vec![None; states];
        for (way, &y) in machine.ways.iter().zip(&way_ys) {
            let (top, bottom) = spans[way.target].unwrap_or((state_ys[way.target], state_ys[way.target]));
            spans[way.target] = Some((top.min(y), bottom.max(y)));
        }
        let trunks = assign_lanes(&spans, width / 6).unwrap_or_default();
        let lanes = trunks.iter().flatten().map(|trunk| trunk.lane + 1).max().unwrap_or(0);
        ChartLayout { rows, state_ys, way_ys, trunks, left: 2 * lanes + 2, is_boxed }
    }

    pub fn x_of(&self, trunk: &Trunk) -> i32 {
        self.left - 3 - 2 * trunk.lane
    }
}

/// Greedy interval colouring, shortest first, so that long arrows go round short ones.
fn assign_lanes(spans: &[Option<(i32, i32)>], max_lanes: i32) -> Option<Vec<Option<Trunk>>> {
    let mut waiting: Vec<_> = spans.iter().enumerate().filter_map(|(state, span)| Some((state, (*span)?))).collect();
    waiting.sort_by_key(|&(_, (top, bottom))| bottom - top);
    let mut trunks: Vec<Option<Trunk>> = spans.iter().map(|_| None).collect();
    let mut lanes = vec![Vec::<(i32, i32)>::new(); max_lanes.max(0) as usize];
    for (state, (top, bottom)) in waiting {
        let lane = lanes.iter().position(|taken| taken.iter().all(|&(from, to)| to < top || bottom < from))?;
        lanes[lane].push((top, bottom));
        trunks[state] = Some(Trunk { lane: lane as i32, ys: top..=bottom });
    }
    Some(trunks)
}
