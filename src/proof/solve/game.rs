//! Plays every move on many positions at once, and lets each result settle.

use super::cofactor::{Compiled, compile};
use super::moves::Moves;
use super::program::{LANES, NONE, Plane, and, and_not, each_lane, first_lanes, or, to_planes, to_rows, xor};
use crate::proof::bits::{Arithmetic, Circuit};
use crate::proof::meter::Meter;
use crate::proof::words::{Ranges, System, key};
use crate::value::Repr;

/// A position that still changes after so many scans is taken never to stop. One with a TIME in it gets longer.
const MAX_WAIT: u32 = 1 << 20;
const MAX_WAIT_WITH_TIMES: u32 = 1 << 24;
const WORK_PER_WORD: u64 = 25;

/// How a position was come to.
#[derive(Clone, Copy, Default)]
pub struct BackLink {
    pub parent: u32,
    /// The number of the move.
    pub played: u32,
    /// The scans after it.
    pub wait: u32,
}

/// What ends a search at once.
pub enum Halt {
    Won(BackLink),
    /// A position never stops changing.
    Restless,
    /// A clock that was cut short may part from the diagram's.
    Escaped,
    Stopped,
}

/// Takes a position, how it was come to, and its `closer`.
pub type Sink<'a> = &'a mut dyn FnMut(&[u64], BackLink, i64);

pub struct Game {
    /// How many words a position has.
    pub words: usize,
    pub is_guided: bool,
    /// Whether any move has met the assumptions.
    pub has_moved: bool,
    compiled: Compiled,
    start: Vec<u64>,
    closer: Repr,
    /// `None` if each scan is a move.
    max_wait: Option<u32>,
    meter: Meter,
    /// The positions that have yet to settle.
    rows: Vec<u64>,
    links: Vec<BackLink>,
}

impl Game {
    /// The system's outputs are trouble, the goal and `closer`. The error is what stands in the way.
    pub fn new(system: &System, moves: &Moves, settles: bool, meter: &Meter) -> Result<Game, &'static str> {
        const TOO_LARGE: &str = "the circuit of its moves is too large";
        let ranges = Ranges::new(system);
        let circuit = Circuit::new(system, &ranges, Arithmetic::Exact).ok_or(TOO_LARGE)?;
        if !circuit.free.is_empty() {
            return Err("it reads a power, a root or a function such as SIN, which the search cannot work out");
        }
        let compiled = compile(system, &ranges, &circuit, moves, meter).ok_or(TOO_LARGE)?;
        let words = circuit.state.len().div_ceil(64).max(1);
        let mut start = vec![0; words];
        circuit.init.iter().enumerate().for_each(|(bit, &value)| start[bit / 64] |= u64::from(value) << (bit % 64));
        let has_times = circuit.latches.iter().any(|latch| latch.repr == Repr::I64);
        Ok(Game {
            words,
            is_guided: system.terms.value(system.outputs[2]).is_none(),
            has_moved: false,
            compiled,
            start,
            closer: system.terms.repr(system.outputs[2]),
            max_wait: settles.then_some(if has_times { MAX_WAIT_WITH_TIMES } else { MAX_WAIT }),
            meter: meter.clone(),
            rows: Vec::new(),
            links: Vec::new(),
        })
    }

    /// Gives the position before the first move, unless the way there is ruled out.
    pub fn begin(&mut self, sink: Sink) -> Result<(), Halt> {
        (self.rows, self.links) = (self.start.clone(), vec![BackLink::default()]);
        self.settle_all(sink)
    }

    /// Gives what each move makes of up to [`LANES`] positions, the first of which has the number `first`.
    pub fn expand(&mut self, parents: &[u64], first: usize, sink: Sink) -> Result<(), Halt> {
        let (words, lanes) = (self.words, first_lanes(parents.len() / self.words));
        to_planes(parents, words, self.compiled.playing.state_mut());
        self.meter.spend(self.compiled.playing.run() + parents.len() as u64 * WORK_PER_WORD);
        let mut starts = [0; LANES];
        for place in 0..self.compiled.moves.len() {
            let (program, scan) = (&self.compiled.playing, &self.compiled.moves[place]);
            let link = |lane: usize| BackLink { parent: (first + lane) as u32, played: scan.number, wait: 0 };
            let allowed = and(program.get(scan.assumed), lanes);
            self.has_moved |= allowed != NONE;
            if let Some(lane) = first_lane(and(program.get(scan.goal), allowed)) {
                return Err(Halt::Won(link(lane)));
            }
            if and(program.get(scan.trouble), allowed) != NONE {
                return Err(Halt::Escaped);
            }
            let state = program.state();
            let flips = scan.changes.iter().map(|&(bit, next)| (bit, and(xor(program.get(next), state[bit]), allowed)));
            let changed = flips.clone().fold(NONE, |changed, (_, flipped)| or(changed, flipped));
            self.meter.spend(scan.changes.len() as u64 * 6 + 10);
            if changed == NONE {
                continue;
            }
            each_lane(changed, |lane| {
                starts[lane] = self.rows.len();
                self.rows.extend_from_slice(&parents[lane * words..][..words]);
                self.links.push(link(lane));
            });
            let rows = &mut self.rows[..];
            flips
                .for_each(|(bit, flipped)| each_lane(flipped, |lane| rows[starts[lane] + bit / 64] ^= 1 << (bit % 64)));
            if self.links.len() >= 8 * LANES {
                self.settle_all(sink)?;
            }
        }
        self.settle_all(sink)
    }

    fn settle_all(&mut self, sink: Sink) -> Result<(), Halt> {
        let (mut rows, mut links) = (std::mem::take(&mut self.rows), std::mem::take(&mut self.links));
        for (rows, links) in rows.chunks_mut(LANES * self.words).zip(links.chunks_mut(LANES)) {
            self.meter.spend(rows.len() as u64 * WORK_PER_WORD);
            to_planes(rows, self.words, self.compiled.resting.state_mut());
            let kept = self.settle(links)?;
            if links.iter().any(|link| link.wait > 0) {
                to_rows(self.compiled.resting.state(), self.words, rows);
            }
            let mut closers = [0; LANES];
            if self.is_guided {
                let planes: Vec<Plane> =
                    self.compiled.closer.iter().map(|&bit| self.compiled.resting.get(bit)).collect();
                to_rows(&planes, 1, &mut closers[..links.len()]);
            }
            let rank = |lane: usize| key(self.closer, closers[lane]).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
            each_lane(kept, |lane| sink(&rows[lane * self.words..][..self.words], links[lane], rank(lane)));
        }
        Ok(())
    }

    /// Runs scans at rest until no lane changes, and notes how many each took. Gives those that met the assumptions.
    fn settle(&mut self, links: &mut [BackLink]) -> Result<Plane, Halt> {
        let Compiled { resting: program, rest, .. } = &mut self.compiled;
        let mut kept = first_lanes(links.len());
        let (mut moving, mut won, mut winner) = (kept, NONE, None);
        let (mut next, mut earlier) = (Vec::new(), Vec::new());
        for wait in 0.. {
            self.meter.spend(program.run() + rest.changes.len() as u64 * 6);
            let Some(max_wait) = self.max_wait else { break };
            let assumed = program.get(rest.assumed);
            let judged = and_not(and(moving, assumed), won);
            let winning = and(program.get(rest.goal), judged);
            if and_not(and(program.get(rest.trouble), judged), winning) != NONE {
                return Err(Halt::Escaped);
            }
            winner = winner.or_else(|| first_lane(winning).map(|lane| BackLink { wait: wait + 1, ..links[lane] }));
            won = or(won, winning);

            next.clear();
            next.extend(rest.changes.iter().map(|&(_, wire)| program.get(wire)));
            let state = program.state_mut();
            let mut changing = NONE;
            for (&(bit, _), &plane) in rest.changes.iter().zip(&next) {
                changing = or(changing, xor(std::mem::replace(&mut state[bit], plane), plane));
            }
            each_lane(and_not(moving, changing), |lane| links[lane].wait = wait);
            kept = and_not(kept, and_not(and(moving, changing), or(assumed, won)));
            moving = and(and(moving, changing), kept);
            if moving == NONE {
                break;
            }
            // Brent's cycle detection.
            let moved_on = next.iter().zip(&earlier).fold(NONE, |moved_on, (&a, &b)| or(moved_on, xor(a, b)));
            if wait == max_wait || (wait > 0 && and_not(moving, moved_on) != NONE) {
                return Err(Halt::Restless);
            }
            if (wait + 1).is_power_of_two() {
                earlier.clone_from(&next);
            }
            if wait % 64 == 63 && self.meter.must_stop() {
                return Err(Halt::Stopped);
            }
        }
        winner.map_or(Ok(kept), |link| Err(Halt::Won(link)))
    }
}

fn first_lane(plane: Plane) -> Option<usize> {
    plane
        .iter()
        .enumerate()
        .find(|(_, word)| **word != 0)
        .map(|(part, word)| part * 64 + word.trailing_zeros() as usize)
}
