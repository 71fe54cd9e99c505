//! Carries out the commands.

use super::command::{Command, Destination, expression, usage};
use super::{Debugger, Inquiry, Wave};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::elaborate::{self, ProbeOptions};
use crate::input_table::parse_bool;
use crate::netlist::{Probe, SignalId, Target};
use crate::runtime::Event;
use crate::syntax::{Decoder, Expr, Text};
use crate::value::{Type, Value, fold_case};

/// The most cells of a grid that are watched or printed one by one.
pub(super) const MAX_LISTED_CELLS: usize = 32;

/// What is left for the screen to do.
pub enum Reply {
    Say(String),
    Warn(String),
    Goto(u64),
    Explain(Inquiry),
    /// A signal, and a cell of its node.
    Show(SignalId, usize),
    Reload,
    Restart,
    Help,
    Quit,
}

impl Debugger {
    pub fn execute(&mut self, command: Command) -> Result<Reply> {
        Ok(Reply::Say(match command {
            Command::Goto(destination) => return Ok(Reply::Goto(self.scan_at(destination))),
            Command::Why(Some(expr)) => return self.why_cell(&expr, None, "").map(Reply::Explain),
            Command::Why(None) => return self.why_failed().map(Reply::Explain),
            Command::Show(path) => {
                return elaborate::target(self.timeline.netlist(), &path).map(|it| Reply::Show(it.signal, it.cells[0]));
            }
            Command::Save(path) => return self.save(path.as_ref()),
            Command::Reload => return Ok(Reply::Reload),
            Command::Restart => return Ok(Reply::Restart),
            Command::Help => return Ok(Reply::Help),
            Command::Quit => return Ok(Reply::Quit),
            Command::Set(path, value) => self.set(&path, value)?,
            Command::Force(path, value) => self.force(&path, value)?,
            Command::Unforce(path) => self.unforce(path.as_ref())?,
            Command::Break(Some(expr)) => self.add_breakpoint(&expr)?,
            Command::Break(None) => self.list_breakpoints(),
            Command::BreakAt(line) => self.break_at(line)?,
            Command::UnbreakAt((file, line)) => {
                let label = self.timeline.listing.line(&file, line)?.label;
                remove(&mut self.stops.lines, Some(&label), "breakpoint", |it, text| it.label == text)?
            }
            Command::Unbreak(None) if !self.stops.lines.is_empty() => {
                (self.stops.lines, self.stops.breakpoints) = (Vec::new(), Vec::new());
                "all breakpoints are removed".into()
            }
            Command::Unbreak(expr) => {
                let expr = expr.as_ref().map(|expr| &*expr.text.value);
                remove(&mut self.stops.breakpoints, expr, "breakpoint", |it, text| same(&it.probe.label, text))?
            }
            Command::Watch(expr) => self.watch(&expr)?,
            Command::Unwatch(expr) => {
                let expr = expr.as_ref().map(|expr| &*expr.text.value);
                remove(&mut self.waves, expr, "wave", |it, text| same(&it.label, text) || same(&it.source, text))?
            }
            Command::Print(expr) => self.print(&expr)?,
        }))
    }

    pub fn has_breakpoint(&self, text: &str) -> bool {
        self.stops.breakpoints.iter().any(|breakpoint| same(&breakpoint.probe.label, text))
    }

    fn scan_at(&self, destination: Destination) -> u64 {
        match destination {
            Destination::Scan(scan) => scan,
            Destination::Relative(offset) => self.scan().saturating_add_signed(offset),
            Destination::Time(time) => time.unsigned_abs().div_ceil(self.timeline.netlist().cycle.unsigned_abs()) + 1,
            Destination::Latest => self.timeline.end(),
        }
    }

    /// What a path names, with a value for each of its cells.
    fn assignment(&self, path: &Expr, value: Text) -> Result<(Target, Vec<Value>)> {
        let netlist = self.timeline.netlist();
        let target = elaborate::target(netlist, path)?;
        let (ty, cells) = (netlist.nodes[netlist.signals[target.signal].node].ty, target.cells.len());
        if let Some(truth) = parse_bool(&value.value).filter(|_| ty == Type::Bool) {
            return Ok((target, vec![Value::boolean(truth); cells]));
        }
        let mut found = Diagnostics::default();
        let setting = Decoder { found: &mut found }.typed_setting(value);
        if found.has_errors() {
            return Err(found);
        }
        Ok((target, elaborate::constant(netlist, &setting, ty, cells)?.into_iter().cycle().take(cells).collect()))
    }

    fn set(&mut self, path: &Expr, value: Text) -> Result<String> {
        let what = format!("{} = {}", path.text.value, value.value);
        let (target, values) = self.assignment(path, value)?;
        let not_input = || usage(format!("{} is not an input", path.text.value)).help(":force pins any signal");
        let input = self.timeline.netlist().input_of(target.signal).ok_or_else(not_input)?;
        let events = target.cells.iter().zip(values).map(|(&cell, value)| Event::set(input, cell, value));
        Ok(self.announce(&what, events.collect()))
    }

    fn force(&mut self, path: &Expr, value: Text) -> Result<String> {
        let what = format!("{} is forced to {}", path.text.value, value.value);
        let (Target { signal, cells }, values) = self.assignment(path, value)?;
        let events = cells.into_iter().zip(values).map(|(cell, value)| Event::force(signal, cell, Some(value)));
        Ok(self.announce(&what, events.collect()))
    }

    fn unforce(&mut self, path: Option<&Expr>) -> Result<String> {
        let netlist = self.timeline.netlist();
        let target = path.map(|path| elaborate::target(netlist, path)).transpose()?;
        let is_meant = |&(signal, cell): &_| {
            target.as_ref().is_none_or(|target| target.signal == signal && target.cells.binary_search(&cell).is_ok())
        };
        let forced =
            self.timeline.next_forces().into_keys().filter_map(|(node, cell)| Some((netlist.signal_at(node)?, cell)));
        let events: Vec<Event> =
            forced.filter(is_meant).map(|(signal, cell)| Event::force(signal, cell, None)).collect();
        match (path, events.is_empty()) {
            (Some(path), true) => Err(usage(format!("{} is not forced", path.text.value)).into()),
            (None, true) => Err(usage("nothing is forced").into()),
            (Some(path), false) => Ok(self.announce(&format!("{} is let go", path.text.value), events)),
            (None, false) => Ok(self.announce("all is let go", events)),
        }
    }

    fn announce(&mut self, what: &str, events: Vec<Event>) -> String {
        let branch = if self.drive(&events) { ", in a new future" } else { "" };
        format!("{what} from scan {}{branch}", self.scan() + 1)
    }

    pub(super) fn probe(&mut self, expr: &Expr) -> Result<Probe> {
        self.timeline.runtime.probe(expr, &ProbeOptions::default())
    }

    pub fn add_breakpoint(&mut self, expr: &Expr) -> Result<String> {
        let mut probe = self.probe(expr)?;
        if probe.shape.is_some() && probe.ty == Type::Bool {
            probe = self.probe(&expression(&format!("ANY({})", expr.text.value))?)?;
        }
        let (label, when) = (probe.label.clone(), if probe.ty == Type::Bool { "becomes TRUE" } else { "changes" });
        if probe.shape.is_some() {
            return Err(whole_grid(&probe).at(&expr.text.span).into());
        }
        if !self.has_breakpoint(&label) {
            self.stops.add(&mut self.timeline.runtime, probe);
        }
        Ok(format!("will pause when {label} {when}"))
    }

    pub(super) fn break_at(&mut self, (file, line): (String, usize)) -> Result<String> {
        let line = self.timeline.listing.line(&file, line)?;
        let message = format!("will pause when {} runs", line.label);
        self.stops.lines.retain(|old| old.label != line.label);
        self.stops.lines.push(line);
        Ok(message)
    }

    fn list_breakpoints(&self) -> String {
        let labels: Vec<&str> = self
            .stops
            .breakpoints
            .iter()
            .map(|breakpoint| &*breakpoint.probe.label)
            .chain(self.stops.lines.iter().map(|line| &*line.label))
            .collect();
        if labels.is_empty() { "no breakpoints".into() } else { format!("breakpoints: {}", labels.join("; ")) }
    }

    pub fn watch(&mut self, expr: &Expr) -> Result<String> {
        let probe = self.probe(expr)?;
        if probe.cells() > MAX_LISTED_CELLS {
            return Err(whole_grid(&probe).at(&expr.text.span).into());
        }
        // One cell of a signal keeps its own node, so that it can be selected and forced from its wave.
        let target = elaborate::target(self.timeline.netlist(), expr).ok().filter(|it| it.cells.len() == probe.cells());
        let waves = (0..probe.cells()).map(|place| {
            let label =
                format!("{}{}", probe.label, probe.shape.map(|shape| shape.subscript(place)).unwrap_or_default());
            let netlist = self.timeline.netlist();
            let (label, node, cell) = target.as_ref().map_or((label, probe.node, place), |Target { signal, cells }| {
                (netlist.cell_path(*signal, cells[place]), netlist.signals[*signal].node, cells[place])
            });
            Wave { source: if target.is_some() { label.clone() } else { probe.label.clone() }, label, node, cell }
        });
        let waves: Vec<Wave> = waves.collect();
        self.waves.retain(|old| waves.iter().all(|new| new.label != old.label));
        self.timeline.track(waves.iter().map(|wave| (wave.node, wave.cell)));
        self.waves.extend(waves);
        Ok(format!("{} is in the waves", probe.label))
    }

    fn print(&mut self, expr: &Expr) -> Result<String> {
        let probe = self.probe(expr)?;
        let values: Vec<String> =
            self.runtime().values(&probe).take(MAX_LISTED_CELLS).map(|it| it.to_string()).collect();
        let more = if probe.cells() > MAX_LISTED_CELLS { ", ..." } else { "" };
        Ok(match probe.shape {
            Some(_) => format!("{} = [{}{more}]", probe.label, values.join(", ")),
            None => format!("{} = {} ({})", probe.label, values[0], probe.ty),
        })
    }
}

pub(super) fn whole_grid(probe: &Probe) -> Diagnostic {
    let subscript = probe.shape.map(|shape| shape.subscript(0)).unwrap_or_default();
    usage(format!("{} is a whole grid", probe.label)).help(format!("name one cell, as with {subscript}"))
}

/// Whether two expressions are written alike, but for spaces and letter case.
fn same(a: &str, b: &str) -> bool {
    fold_case(a).split_whitespace().collect::<String>() == fold_case(b).split_whitespace().collect::<String>()
}

/// Removes those that an expression names, or with none, all.
fn remove<T>(all: &mut Vec<T>, expr: Option<&str>, noun: &str, is_named: impl Fn(&T, &str) -> bool) -> Result<String> {
    let before = all.len();
    all.retain(|item| expr.is_some_and(|expr| !is_named(item, expr)));
    match before - all.len() {
        0 => Err(usage(format!("there is no such {noun}")).into()),
        1 => Ok(format!("the {noun} is removed")),
        count => Ok(format!("{count} {noun}s are removed")),
    }
}
