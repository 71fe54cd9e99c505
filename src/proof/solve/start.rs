//! The diagram itself, where the search starts: lowered to a system, and replaying a solution.

use std::cell::RefCell;
use std::io::Cursor;

use super::moves::{Mover, Solution};
use super::puzzle::Puzzle;
use crate::engine::{DelayState, EngineKind};
use crate::input_table::{InputTable, OutputColumns};
use crate::netlist::InputId;
use crate::proof::meter::Meter;
use crate::proof::words::{InputSource, Lowering, Start, System, Term, TooLarge};
use crate::runtime::Runtime;
use crate::trace::write_inputs;

/// How many scans are run between two looks at the clock.
const BATCH: u64 = 1 << 12;
/// The reference engine replays a run of up to this many cells worked out.
const MAX_REFERENCE_WORK: u64 = 300_000;

#[derive(Debug, PartialEq)]
pub enum Replay {
    /// The goal holds in the solution's last scan, and no sooner.
    Met,
    BreaksRule,
    Missed,
}

impl Puzzle {
    /// A runtime that has played the opening, with `NOW` starting at `epoch`. It stops short at a broken rule.
    pub(super) fn opened(&self, engine: EngineKind, epoch: i64, meter: &Meter) -> Runtime {
        let mut runtime = Runtime::new(self.side().netlist.clone(), self.question.seed.unwrap_or(0), engine);
        let mut checkpoint = runtime.checkpoint();
        checkpoint.drive.epoch = epoch;
        runtime.restore(self.resumed.as_ref().unwrap_or(&checkpoint));
        let run_to = |runtime: &mut Runtime, scan: u64| {
            while runtime.scan_number() < scan && runtime.violations().is_empty() && !meter.must_stop() {
                runtime.run(BATCH.min(scan - runtime.scan_number()), None);
            }
        };
        for &(scan, input, cell, value) in &self.side().opening {
            run_to(&mut runtime, scan - 1);
            runtime.set_input(input, cell, value);
        }
        run_to(&mut runtime, self.opening_scans());
        runtime
    }

    /// The system whose outputs are the goal and `closer`, and a mover for each of its inputs. With
    /// `heeds_rules`, it assumes that no rule is broken. `later` has played the opening a nanosecond later.
    pub(super) fn lower(
        &self,
        [opened, later]: [&Runtime; 2],
        heeds_rules: bool,
    ) -> Result<(System, Vec<Mover>), TooLarge> {
        let (side, netlist, drive) = (self.side(), &self.side().netlist, opened.checkpoint().drive);
        let stored = |runtime: &Runtime| -> Vec<DelayState> {
            netlist.delays.ids().map(|delay| runtime.after_store(delay)).collect()
        };
        let (delays, delays_if_later) = (stored(opened), stored(later));
        let movers = RefCell::new(Vec::<Mover>::new());
        let source = |_: usize, input: InputId, cell: usize| {
            let declared = &netlist.inputs[input];
            let rest = if declared.pulse { declared.init.get(cell) } else { drive.inputs[input].get(cell) };
            if !side.is_free(input, cell) {
                return InputSource::Held(side.held.get(&(input, cell)).map_or(rest, |value| value.bits()));
            }
            let mover = Mover::new(netlist, input, cell, rest);
            let (place, repr) = (movers.borrow().len(), mover.domain.repr);
            movers.borrow_mut().push(mover);
            InputSource::Free(place, repr)
        };
        let now = opened.now().saturating_add(if drive.scan > 0 { netlist.cycle } else { 0 });
        let mut lowering =
            Lowering::new(vec![Start { netlist, delays: &delays, delays_if_later: &delays_if_later }], now, source);
        lowering.fix_seed(drive.seed);
        let mut assumed = Term::TRUE;
        for node in side.assumptions.iter().map(|&(_, fails)| fails).chain(netlist.broken.filter(|_| heeds_rules)) {
            let fails = lowering.cell(0, node, 0)?;
            assumed = lowering.terms.and_not(assumed, fails);
        }
        let goal = lowering.cell(0, self.goal, 0)?;
        let closer = self.closer.map_or(Ok(Term::FALSE), |closer| lowering.cell(0, closer, 0))?;
        let system = lowering.finish(assumed, vec![goal, closer])?;
        let movers = movers.take();
        Ok((System { domains: movers.iter().map(|mover| mover.domain.clone()).collect(), ..system }, movers))
    }

    /// Whether a solution, found from here or not, leads to the goal.
    pub fn is_solved_by(&self, solution: &Solution, meter: &Meter) -> bool {
        self.replay(solution, meter) == Replay::Met
    }

    /// Plays the solution from its text, as `scanloop run` would.
    pub(super) fn replay(&self, solution: &Solution, meter: &Meter) -> Replay {
        let (netlist, last) = (&self.side().netlist, self.last_scan(solution));
        let cells = netlist.nodes.ids().map(|node| netlist.cells(node) as u64).fold(0, u64::saturating_add);
        let is_short = cells.saturating_mul(last) <= MAX_REFERENCE_WORK;
        let mut runtime = self.opened(if is_short { EngineKind::Reference } else { EngineKind::Auto }, 0, meter);
        let text = Cursor::new(write_inputs(netlist, self.changes(solution), last));
        let play = || {
            let mut table = InputTable::from_reader("a solution", text, netlist, OutputColumns::PassOver).ok()?;
            while runtime.scan_number() < last && !meter.must_stop() {
                table.feed(&mut runtime).ok()?;
                let end = table.next_scan().ok()?.map_or(last, |next| next - 1);
                if runtime.run(BATCH.min(end - runtime.scan_number()), Some(self.stop)) {
                    return Some(());
                }
            }
            None
        };
        let has_stopped = play().is_some();
        let is_assumed = self.side().assumptions.iter().all(|&(_, fails)| !runtime.read(fails, 0).is_true());
        if !runtime.violations().is_empty() {
            Replay::BreaksRule
        } else if has_stopped && is_assumed && runtime.scan_number() == last {
            Replay::Met
        } else {
            Replay::Missed
        }
    }
}
