//! Moves a run to a changed diagram, keeping the state of what has the same path and type.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::command::{expression, file_and_line, usage};
use super::timeline::Timeline;
use super::{Debugger, Setup, Wave, summary};
use crate::diagnostic::Result;
use crate::engine::Inputs;
use crate::netlist::{Id, Netlist, Owner, SignalId};
use crate::runtime::listing::Listing;
use crate::runtime::{Change, Event, Runtime};
use crate::value::{Shape, Type, Value, fold_case};

/// What makes a signal the same one in two netlists.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    path: String,
    /// Those of the blocks that enclose it.
    block_types: Vec<String>,
    is_pin: bool,
    ty: Type,
    shapes: Vec<Shape>,
}

impl Identity {
    fn of(netlist: &Netlist, id: SignalId) -> Identity {
        let signal = &netlist.signals[id];
        let innermost = match signal.owner {
            Owner::Block(block) => Some(block),
            Owner::Scope(scope) => netlist.scopes[scope].block,
        };
        let blocks = std::iter::successors(innermost, |&block| netlist.scopes[netlist.blocks[block].scope].block);
        Identity {
            path: fold_case(&netlist.signal_path(id)),
            block_types: blocks.map(|block| fold_case(&netlist.type_name(block))).collect(),
            is_pin: matches!(signal.owner, Owner::Block(_)),
            ty: netlist.nodes[signal.node].ty,
            shapes: netlist.axes(signal.node).iter().map(|&axis| netlist.spaces.shape(axis)).collect(),
        }
    }
}

impl Debugger {
    /// Goes on from the scan shown with another diagram, and says how it went. An error changes nothing.
    pub fn reload(&mut self, mut setup: Setup) -> Result<String> {
        if let Some(file) = &mut self.retain {
            setup.warnings.append(file.restore(&mut setup.runtime)?);
        }
        let old = &self.timeline.runtime;
        if setup.runtime.netlist().cycle != old.netlist().cycle {
            return Ok(self.replace(setup, None, "reloaded; the new cycle restarts the run".into()));
        }
        let twins = Twins::new(old.netlist(), setup.runtime.netlist());
        let mut message = String::from("reloaded");
        if self.scan() > 0 {
            let kept = carry_state(old, &twins, &mut setup.runtime);
            message += &format!("; {kept} of {} delays keep their state", setup.runtime.netlist().delays.len());
        }
        Ok(self.replace(setup, Some(&twins), message))
    }

    /// Goes back to before scan 1 with another diagram, to which the same will be done again: what the
    /// test does, or else all that was set and forced. An error changes nothing.
    pub fn restart(&mut self, mut setup: Setup) -> Result<String> {
        if setup.test.is_some() {
            return Ok(self.replace(setup, None, "restarted".into()));
        }
        if self.timeline.history.logged_after > 0 {
            return Err(usage("the first inputs of this run are no longer kept, so it cannot be repeated").into());
        }
        if let Some(file) = &mut self.retain {
            setup.warnings.append(file.restore_as_opened(&mut setup.runtime)?);
        }
        let twins = Twins::new(self.timeline.netlist(), setup.runtime.netlist());
        Ok(self.replace(setup, Some(&twins), "restarted".into()))
    }

    /// Starts a new history, which with `twins` keeps the old one's log. It adds what was lost to `message`.
    fn replace(&mut self, setup: Setup, twins: Option<&Twins>, mut message: String) -> String {
        let Setup { subject, runtime, script, warnings, test, .. } = setup;
        let listing = Listing::new(runtime.netlist());
        let old = std::mem::replace(&mut self.timeline, Timeline::new(runtime, listing.into(), script, self.budget));
        (self.subject, self.test, self.first_failure, self.reloaded_at) = (subject, test, None, self.scan());
        if let Some(twins) = twins {
            let translate = |event| twins.event(old.netlist(), self.timeline.netlist(), event);
            if let Some((_, lost)) = old.history.log.up_to(u64::MAX).find(|&(_, event)| translate(event).is_none()) {
                let path = old.netlist().signal_path(lost.signal(old.netlist()));
                message += &format!("; what was done to {path} no longer fits");
            }
            self.timeline.history.log = old.history.log.translated(translate);
            self.timeline.history.logged_after = old.history.logged_after;
            self.timeline.began_with_state |= old.began_with_state;
            self.timeline.replay_end = old.end();
        }
        if !warnings.0.is_empty() {
            message += &format!("; {}", summary(&warnings));
        }
        let lost = self.compile_again();
        if lost.is_empty() { message } else { format!("{message}; no longer watched: {}", lost.join(", ")) }
    }

    /// Compiles the waves and breakpoints for the new netlist, and gives those that no longer fit.
    fn compile_again(&mut self) -> Vec<String> {
        let mut waves: Vec<String> =
            std::mem::take(&mut self.waves).into_iter().map(|Wave { source, .. }| source).collect();
        waves.dedup();
        let lines = self.line_breakpoints();
        let breakpoints = std::mem::take(&mut self.stops).breakpoints.into_iter().map(|it| (it.probe.label, true));
        let all = waves.into_iter().map(|source| (source, false)).chain(breakpoints);
        let fails = |(source, is_breakpoint): &(String, bool)| {
            let compile = if *is_breakpoint { Debugger::add_breakpoint } else { Debugger::watch };
            !expression(source).is_ok_and(|expr| compile(self, &expr).is_ok())
        };
        let mut lost: Vec<String> = all.filter(fails).map(|(source, _)| source).collect();
        lost.extend(
            lines.into_iter().filter(|label| file_and_line(label).is_none_or(|line| self.break_at(line).is_err())),
        );
        self.stops.rest_at(&self.timeline.runtime);
        lost
    }
}

/// For signals of the old netlist, the same ones in the new.
struct Twins(FxHashMap<SignalId, SignalId>);

impl Twins {
    fn new(old: &Netlist, new: &Netlist) -> Twins {
        let known: FxHashMap<Identity, SignalId> = new.signals.ids().map(|id| (Identity::of(new, id), id)).collect();
        Twins(old.signals.ids().filter_map(|id| Some((id, *known.get(&Identity::of(old, id))?))).collect())
    }

    fn event(&self, old: &Netlist, new: &Netlist, event: Event) -> Option<Event> {
        let (signal, value) = (*self.0.get(&event.signal(old))?, event.value(old));
        Some(match event.change {
            Change::Set(_) => Event::set(new.input_of(signal)?, event.cell(), value),
            Change::Force(_) => Event::force(signal, event.cell(), Some(value)),
            Change::Unforce(_) => Event::force(signal, event.cell(), None),
        })
    }
}

/// Puts the new runtime in the old one's scan, and tells how many delays keep what they hold.
fn carry_state(old: &Runtime, twins: &Twins, new: &mut Runtime) -> usize {
    // This takes in any inputs that wait for scan 1, and stores nothing yet.
    new.scan();
    let (from, mut to) = (old.checkpoint(), new.checkpoint());
    let (before, after) = (old.netlist(), new.netlist());
    (to.drive.scan, to.drive.epoch) = (from.drive.scan, from.drive.epoch);
    let places: FxHashMap<_, _> =
        after.delays.entries().map(|(id, it)| ((it.signal, it.hidden, it.scans), id)).collect();
    let mut kept = 0;
    for (delay, state) in before.delays.iter().zip(from.delays) {
        let place = twins.0.get(&delay.signal).and_then(|&signal| places.get(&(signal, delay.hidden, delay.scans)));
        if let Some(place) = place.filter(|place| to.delays[place.index()].history.cells() == state.history.cells()) {
            to.delays[place.index()] = state;
            kept += 1;
        }
    }
    for (id, input) in before.inputs.entries() {
        if let Some(twin) = twins.0.get(&input.signal).and_then(|&signal| after.input_of(signal)) {
            to.drive.inputs[twin] = Arc::clone(&from.drive.inputs[id]);
        }
    }
    let twin_node = |node| Some(after.signals[*twins.0.get(&before.signal_at(node)?)?].node);
    let forces = from.drive.forces.iter().filter_map(|(&(node, cell), &bits)| Some(((twin_node(node)?, cell), bits)));
    to.drive.forces = forces.collect();
    let pulse_ends: Vec<Event> = pulse_ends(after, &to.drive.inputs).collect();
    new.restore(&to);
    pulse_ends.into_iter().for_each(|event| event.apply(new));
    kept
}

fn pulse_ends<'a>(netlist: &'a Netlist, inputs: &'a Inputs) -> impl Iterator<Item = Event> + 'a {
    netlist.inputs.entries().filter(|(_, input)| input.pulse).flat_map(move |(id, input)| {
        let ty = netlist.nodes[netlist.signals[input.signal].node].ty;
        let active = input.init.iter().enumerate().filter(move |&(cell, idle)| inputs[id].get(cell) != idle);
        active.map(move |(cell, idle)| Event::set(id, cell, Value::new(ty, idle)))
    })
}
