//! Tells for how many scans nothing will move but clocks, so that a run can leap over them.
//!
//! It guesses that each register goes on as it does in this scan, and works out the [`Trend`] of every cell from
//! that. If each `next` then slopes as its register was guessed to, the guess holds by induction, for as long as
//! those trends last.

use super::ring::Ring;
use super::storage::{Place, Storage};
use super::trend::Trend;
use crate::engine::graph::{Graph, Kind, Register, Update, Var};
use crate::netlist::Table;
use crate::value::{Column, Op, Reduction, Repr};

/// With more cells than this to work out in a scan, no forecast is made.
const MAX_CELLS: usize = 1 << 20;
/// A forecast takes about this many times as long for one cell as a scan does for a scalar or a vector.
const SLOWNESS: usize = 48;

pub struct Forecast {
    graph: Graph,
    places: Table<Var, Option<Place>>,
    now: Var,
    /// All that a scan works out, in order.
    vars: Vec<Var>,
    /// Where the cells of those, of the registers and of the clock start among the trends.
    firsts: Table<Var, Option<u32>>,
    trends: Vec<Trend>,
    cells: usize,
    /// About how many scans take as long as it does.
    pub cost: u64,
}

impl Forecast {
    pub fn new(
        graph: Graph,
        places: Table<Var, Option<Place>>,
        now: Var,
        mut vars: Vec<Var>,
        rings: &[Ring],
    ) -> Option<Forecast> {
        vars.sort_unstable();
        vars.dedup();
        let (mut firsts, mut cells) = (graph.defs.iter().map(|_| None).collect::<Table<Var, _>>(), 0);
        for var in vars.iter().copied().chain(graph.registers.iter().map(|register| register.previous)).chain([now]) {
            firsts[var] = Some(u32::try_from(cells).ok()?);
            cells = graph[var].cells.checked_add(cells).filter(|&cells| cells <= MAX_CELLS)?;
        }
        let vectors = vars.iter().map(|&var| (graph[var].cells * graph[var].repr.width() as usize).div_ceil(256));
        let history: usize = rings.iter().map(Ring::size).sum();
        let cost = (cells * SLOWNESS).saturating_add(history).div_ceil(vectors.sum::<usize>() + 1) as u64;
        Some(Forecast { graph, places, now, vars, firsts, trends: Vec::new(), cells, cost })
    }

    /// For how many scans after this one the state follows the trends.
    pub fn make(&mut self, storage: &Storage, rings: &[Ring], cycle: i64) -> u64 {
        self.trends.resize(self.cells, Trend::default());
        let clock = Trend { slope: cycle.cast_unsigned(), ..self.stored(storage, self.now, 0) };
        *self.trend_mut(self.now, 0) = clock;
        for nth in 0..self.graph.registers.len() {
            let Register { previous, next } = self.graph.registers[nth];
            let (repr, cells) = (self.graph[previous].repr, self.graph[previous].cells);
            for cell in 0..cells {
                let [before, after] = [previous, next].map(|var| self.stored(storage, var, cell));
                if before != after && (repr == Repr::Bool || repr.is_float()) {
                    return 0;
                }
                *self.trend_mut(previous, cell) =
                    Trend { slope: after.bits.wrapping_sub(before.bits) & repr.mask(), ..before };
            }
        }
        for nth in 0..self.vars.len() {
            let var = self.vars[nth];
            for cell in 0..self.graph[var].cells {
                *self.trend_mut(var, cell) = self.work_out(storage, var, cell);
            }
        }
        let registers = self.graph.registers.iter().map(|register| self.register_lasts(storage, register));
        let updates = self.graph.updates.iter().map(|update| self.update_lasts(storage, update));
        registers
            .chain(updates)
            .chain(rings.iter().map(|ring| self.ring_lasts(storage, ring)))
            .min()
            .unwrap_or(u64::MAX)
    }

    /// For how many scans a variable stays what it is, if the state follows the trends for so long.
    pub fn stays(&self, storage: &Storage, var: Var) -> u64 {
        self.in_all_cells(var, |cell| self.trend(storage, var, cell).stays())
    }

    /// Gives the registers what they hold so many scans on.
    pub fn advance(&self, storage: &mut Storage, scans: u64) {
        for &Register { previous, .. } in &self.graph.registers {
            let (place, def) = (self.place(previous), self.graph[previous]);
            let later = |cell| {
                let Trend { bits, slope, .. } = self.trends[self.index(previous, cell).expect("it has a trend")];
                bits.wrapping_add(slope.wrapping_mul(scans)) & def.repr.mask()
            };
            storage.load(place, &Column::collect(def.repr, (0..def.cells).map(later)));
        }
    }

    fn register_lasts(&self, storage: &Storage, &Register { previous, next }: &Register) -> u64 {
        self.in_all_cells(previous, |cell| {
            let [before, after] = [previous, next].map(|var| self.trend(storage, var, cell));
            if before.slope == after.slope { after.lasts } else { 0 }
        })
    }

    /// An array that is written in place must stay as it is.
    fn update_lasts(&self, storage: &Storage, update: &Update) -> u64 {
        let (trend, cells) = (|var| self.trend(storage, var, 0), self.graph[update.array].cells);
        let unfilled = update.fill.map(|[when, _]| if trend(when).bits == 0 { trend(when).stays() } else { 0 });
        let rewritten = update.writes.iter().map(|write| {
            let [index, value] = write.map(trend);
            match index.bits as usize {
                cell if cell >= cells => index.stays(),
                cell if self.stored(storage, update.array, cell).bits == value.bits => index.stays().min(value.stays()),
                _ => 0,
            }
        });
        rewritten.chain(unfilled).min().unwrap_or(u64::MAX)
    }

    /// So must a ring.
    fn ring_lasts(&self, storage: &Storage, ring: &Ring) -> u64 {
        self.in_all_cells(ring.pins.oldest, |cell| {
            let [input, enable] = [ring.pins.input, ring.pins.enable].map(|var| self.trend(storage, var, cell));
            match enable.bits {
                0 => enable.stays(),
                _ if input.stays() > 0 && ring.holds_only(cell, input.bits) => input.stays(),
                _ => 0,
            }
        })
    }

    fn work_out(&self, storage: &Storage, var: Var, cell: usize) -> Trend {
        let (def, at) = (&self.graph[var], |var: Var, cell: usize| self.trend(storage, var, cell));
        match def.kind {
            Kind::Copy(source) => at(source, cell),
            Kind::Apply(op, repr, [a, b]) => Trend::apply(op, repr, at(a, cell), at(b, cell)),
            Kind::Logic(gate, operands) => Trend::gate(gate, operands.map(|operand| at(operand, cell))),
            Kind::Select([condition, a, b]) => at(condition, cell).select(at(a, cell), at(b, cell)),
            Kind::Rotate(source, offset, _) => at(source, (cell as i64 + offset).rem_euclid(def.cells as i64) as usize),
            Kind::Spread(source, layout) => {
                let step = |(at, rest), &(len, stride): &(usize, usize)| (at + rest % len * stride, rest / len);
                at(source, self.graph.layouts[layout as usize].iter().rev().fold((0, cell), step).0)
            }
            Kind::Gather(source, index) => {
                let index = at(index, cell);
                let is_inside = index.bits < self.graph[source].cells as u64;
                if is_inside { at(source, index.bits as usize) } else { Trend::steady(0) }.at_most(index.stays())
            }
            Kind::Reduce(reduction, repr, source) => {
                let run = self.graph[source].cells / def.cells;
                let first = at(source, cell * run);
                (1..run).fold(Trend { bits: reduction.start(first.bits), ..first }, |so_far, place| {
                    let next = at(source, cell * run + place);
                    match reduction {
                        Reduction::Sum => Trend::apply(Op::Add, repr, so_far, next),
                        Reduction::Least => Trend::apply(Op::Min, repr, so_far, next),
                        Reduction::Greatest => Trend::apply(Op::Max, repr, so_far, next),
                        _ => Trend {
                            bits: reduction.step(repr, so_far.bits, place, next.bits),
                            ..so_far.at_most(next.lasts)
                        },
                    }
                })
            }
            Kind::Assemble(list) => at(self.graph.lists[list as usize][cell], 0),
            kind => unreachable!("{kind:?} is never worked out in a scan"),
        }
    }

    fn in_all_cells(&self, var: Var, lasts: impl Fn(usize) -> u64) -> u64 {
        (0..self.graph[var].cells).map(lasts).min().unwrap_or(u64::MAX)
    }

    /// A scalar stands for every cell.
    #[inline]
    fn trend(&self, storage: &Storage, var: Var, cell: usize) -> Trend {
        self.index(var, cell).map_or_else(|| self.stored(storage, var, cell), |index| self.trends[index])
    }

    fn trend_mut(&mut self, var: Var, cell: usize) -> &mut Trend {
        let index = self.index(var, cell).expect("it has a trend");
        &mut self.trends[index]
    }

    #[inline]
    fn index(&self, var: Var, cell: usize) -> Option<usize> {
        Some(self.firsts[var]? as usize + if self.graph[var].cells == 1 { 0 } else { cell })
    }

    fn stored(&self, storage: &Storage, var: Var, cell: usize) -> Trend {
        Trend::steady(storage.get(self.place(var), cell))
    }

    fn place(&self, var: Var) -> Place {
        self.places[var].expect("the schedule stores it")
    }
}
