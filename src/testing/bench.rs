//! The test bench: a runtime with what is being recorded of it, and the steps that drive it.

use super::condition::Condition;
use super::coverage::Meter;
use super::failure::{Progress, Stop};
use super::screen::Screen;
use super::snapshot::Recorder;
use super::step::{Scans, Step};
use crate::diagnostic::counted;
use crate::netlist::NodeId;
use crate::runtime::{Event, Runtime};
use crate::value::literal;

/// After so many scans of a `wait` or a `hold`, it pays to compile its conditions, so that idle time can be skipped.
const MIN_OBSERVED_WAIT: u64 = 1000;

pub struct Bench {
    pub runtime: Runtime,
    pub snapshot: Option<Recorder>,
    /// With `--coverage`.
    pub meter: Option<Meter>,
    /// The panel, during the steps and vectors of a test that works it.
    pub screen: Option<Box<dyn Screen>>,
    /// Each event with the scan in which it takes effect, if they are being kept.
    pub log: Option<Vec<(u64, Event)>>,
    /// The expression that was not as expected, and its first such cell.
    pub missed: Option<(String, usize)>,
}

impl Bench {
    pub fn apply(&mut self, event: Event) {
        if let Some(log) = &mut self.log {
            log.push((self.runtime.scan_number() + 1, event));
        }
        event.apply(&mut self.runtime);
    }

    pub fn run(&mut self, scans: u64) -> Progress {
        let Some(mut screen) = self.screen.take() else { return self.run_unattended(scans) };
        let progress = (0..scans).try_for_each(|_| {
            screen.before_scan(&self.runtime).into_iter().for_each(|event| self.apply(event));
            self.run_unattended(1).inspect(|()| screen.after_scan(&self.runtime))
        });
        self.screen = Some(screen);
        progress
    }

    fn run_unattended(&mut self, wanted: u64) -> Progress {
        let scans = self.runtime.scans_in_time(wanted);
        let mut run = |runtime: &mut Runtime, scans| match &mut self.snapshot {
            None => runtime.run(scans, None),
            Some(snapshot) => snapshot.run(runtime, scans),
        };
        let broken = match &mut self.meter {
            None => run(&mut self.runtime, scans),
            Some(meter) => meter.run(&mut self.runtime, scans, run),
        };
        match broken {
            true => Err(Stop::Broken),
            false if scans < wanted => Err(Stop::Error(self.runtime.out_of_time().into())),
            false => Ok(()),
        }
    }

    /// Runs the scans before `scan`, so that the next event takes effect in it.
    pub fn run_up_to(&mut self, scan: u64) -> Progress {
        self.run(scan.saturating_sub(self.runtime.scan_number() + 1))
    }

    pub fn perform(&mut self, step: &Step) -> Progress {
        for turn in 0..step.turns {
            let mut progress = self.take_turn(step, turn);
            if let Err(Stop::Failed(failure)) = &mut progress
                && step.turns > 1
            {
                failure.message += &format!(" (turn {} of {})", turn + 1, step.turns);
            }
            progress?;
        }
        Ok(())
    }

    fn take_turn(&mut self, step: &Step, turn: u64) -> Progress {
        self.drive(step, turn)?;
        self.operate(&step.operations, &step.span)?;
        self.let_run(&step.scans, turn)?;
        self.judge(&step.expect, turn, String::new)?;
        self.judge_shown(&step.shows)
    }

    fn drive(&mut self, step: &Step, turn: u64) -> Progress {
        for (input, cells, values) in &step.set {
            for (&cell, value) in cells.iter().zip(values.at(turn).values(&self.runtime)?) {
                self.apply(Event::set(*input, cell, value));
            }
        }
        for target in &step.unforce {
            target.cells.iter().for_each(|&cell| self.apply(Event::force(target.signal, cell, None)));
        }
        for (target, values) in &step.force {
            for (&cell, value) in target.cells.iter().zip(values.at(turn).values(&self.runtime)?) {
                self.apply(Event::force(target.signal, cell, Some(value)));
            }
        }
        Ok(())
    }

    fn let_run(&mut self, scans: &Scans, turn: u64) -> Progress {
        let cycle = self.runtime.netlist().cycle;
        let length = |scans: u64| {
            format!("{} ({})", literal::format_time(cycle.saturating_mul(scans as i64)), counted(scans, "scan"))
        };
        match *scans {
            Scans::Run(scans) => self.run(scans),
            Scans::Hold(ref expect, scans) => {
                let has_missed = self.run_until(expect, scans, turn, false)?;
                if has_missed { self.judge(expect, turn, || format!(" to hold for {}", length(scans))) } else { Ok(()) }
            }
            Scans::Wait(ref until, scans) => {
                self.run_until(until, scans, turn, true)?;
                self.judge(until, turn, || format!(" within {}", length(scans)))
            }
        }
    }

    /// Runs up to `scans`, and stops with `true` after one in which the conditions' holding is as `wanted`.
    fn run_until(&mut self, conditions: &[Condition], scans: u64, turn: u64, wanted: bool) -> Result<bool, Stop> {
        let nodes: Vec<NodeId> = conditions.iter().map(|condition| condition.probe.node).collect();
        let mut done = 0;
        while done < scans {
            if done == MIN_OBSERVED_WAIT {
                nodes.iter().for_each(|&node| self.runtime.observe(node));
            }
            let may_leap = done > MIN_OBSERVED_WAIT && self.screen.is_none();
            let stretch = if may_leap { self.runtime.steady_scans(scans - done, &nodes).max(1) } else { 1 };
            self.run(stretch)?;
            done += stretch;
            if conditions.iter().all(|condition| condition.first_miss(&self.runtime, turn).is_none()) == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn judge(&mut self, conditions: &[Condition], turn: u64, manner: impl Fn() -> String) -> Progress {
        for condition in conditions {
            if let Some(cell) = condition.first_miss(&self.runtime, turn) {
                self.missed = Some((condition.expr.text.value.to_string(), cell));
                return Err(Stop::Failed(condition.failure(&mut self.runtime, turn, cell, &manner())));
            }
        }
        Ok(())
    }
}
