//! Writes the run up to the scan shown: as an input table, a VCD or a test.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::command::usage;
use super::{Debugger, Reply};
use crate::diagnostic::{Result, printable};
use crate::iec::ImportOptions;
use crate::load::shell_word;
use crate::netlist::{Netlist, Probe};
use crate::output::{OutputFile, same_file, write_file};
use crate::runtime::{Change, Event};
use crate::syntax::Setting;
use crate::trace::{Format, TraceWriter, write_inputs};
use crate::value::Value;

/// The first line of a saved test, by which it is known to be safe to replace.
const TEST_MARK: &str = "# Saved from the scanloop debugger.";
/// Larger grids are left out of a VCD, and of what a test expects.
const MAX_CELLS: usize = 1024;

impl Debugger {
    pub(super) fn save(&mut self, path: &Path) -> Result<Reply> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        if self.scan() == 0 {
            return Err(usage("no scan has run yet").into());
        }
        if self.subject.document.paths.iter().chain(&self.subject.table).any(|source| same_file(source, path)) {
            return Err(usage(format!("{} is a file that this run reads", path.display()))
                .help("choose another name")
                .into());
        }
        let (what, cautions) = match &*extension {
            "csv" => self.save_inputs(path)?,
            "vcd" => self.save_waves(path)?,
            "yaml" | "yml" => self.save_test(path)?,
            _ => return Err(usage("the name must end in .csv, .vcd or .yaml").into()),
        };
        let saved = format!("saved {what} to {}", path.display());
        Ok(if cautions.is_empty() {
            Reply::Say(saved)
        } else {
            Reply::Warn(format!("{saved}, but {}", cautions.join(", and ")))
        })
    }

    fn events(&self, last: u64) -> Vec<(u64, Event)> {
        let mut events: Vec<_> =
            self.timeline.script.up_to(last).chain(self.timeline.history.log.up_to(last)).collect();
        events.sort_by_key(|&(scan, _)| scan);
        events
    }

    /// What a fresh run of the events would lack.
    fn cautions(&self) -> Vec<String> {
        let unlogged = self.timeline.history.logged_after;
        let reasons = [
            (unlogged > 0).then(|| format!("what happened up to scan {unlogged} went with the memory budget")),
            (self.reloaded_at > 0).then(|| format!("an older diagram ran up to scan {}", self.reloaded_at)),
            self.timeline.began_with_state.then(|| "the run began with retained values, which it lacks".into()),
        ];
        reasons.into_iter().flatten().collect()
    }

    fn params(&self) -> impl Iterator<Item = (&str, &str)> {
        self.subject.options.params.iter().map(|(name, setting)| match setting {
            Setting::Expr(expr) => (&*name.text, &*expr.text.value),
            Setting::List(_, span) => (&*name.text, span.text()),
        })
    }

    /// The command that runs this diagram as it is run here.
    fn command_line(&self) -> String {
        self.subject.document.command_line(&self.subject.name, &self.subject.options, self.runtime().seed())
    }

    fn save_inputs(&self, path: &Path) -> Result<(String, Vec<String>)> {
        let (netlist, events, mut cautions) = (self.timeline.netlist(), self.events(self.scan()), self.cautions());
        let sets = events.iter().filter_map(|&(scan, event)| match event.change {
            Change::Set(input) => Some((scan, input, event.cell(), event.value(netlist))),
            _ => None,
        });
        if sets.clone().count() < events.len() {
            cautions.push("a table cannot hold the forces; a .yaml test can".into());
        }
        let comment = format!("# {} --inputs {}", self.command_line(), shell_word(&path.to_string_lossy()));
        write_file(path, format!("{}\n{}", printable(&comment), write_inputs(netlist, sets, self.scan())))?;
        Ok((format!("the inputs of scans 1 to {}", self.scan()), cautions))
    }

    fn save_waves(&mut self, path: &Path) -> Result<(String, Vec<String>)> {
        let (first, last) = (self.timeline.history.oldest().max(1), self.scan());
        let (probes, large): (Vec<_>, Vec<_>) = self.traced()?.into_iter().partition(|it| it.cells() <= MAX_CELLS);
        let mut cautions: Vec<String> = large.iter().map(|it| format!("{} is too large a grid", it.label)).collect();
        if first > 1 {
            cautions.push("earlier scans are no longer kept".into());
        }
        let comment = format!("$comment {} $end\n", printable(&self.command_line()).replace("$end", "$ end"));
        let mut file = OutputFile::create(path)?;
        let written = std::io::Write::write_all(&mut file, comment.as_bytes());
        let mut writer = TraceWriter::new(file, Format::Vcd, self.timeline.netlist(), probes);
        writer.observe(&mut self.timeline.runtime);
        let written = written.and_then(|()| {
            (first..=last).try_for_each(|scan| {
                self.timeline.travel(scan);
                writer.record_change(&self.timeline.runtime)
            })
        });
        self.goto(last);
        match written.and_then(|()| writer.finish()) {
            Ok(()) => writer.into_inner().commit()?,
            Err(error) => writer.into_inner().fail(&error)?,
        }
        Ok((format!("scans {first} to {last}"), cautions))
    }

    /// The inputs, the outputs and the waves.
    fn traced(&mut self) -> Result<Vec<Probe>> {
        let netlist = self.timeline.netlist();
        let inputs = netlist.root().inputs().map(|input| netlist.top_level_probe(input));
        let mut probes: Vec<Probe> = inputs.chain(netlist.outputs()).collect();
        for wave in &self.waves {
            if !probes.iter().any(|probe| probe.node == wave.node || probe.label == wave.source) {
                probes.push(
                    self.timeline.runtime.probe(&super::command::expression(&wave.source)?, &Default::default())?,
                );
            }
        }
        Ok(probes)
    }

    fn save_test(&mut self, path: &Path) -> Result<(String, Vec<String>)> {
        if path.is_file() && !std::fs::read(path).is_ok_and(|old| old.starts_with(TEST_MARK.as_bytes())) {
            let message = format!("{} is there already, and is not a saved test", path.display());
            return Err(usage(message).help("choose another name").into());
        }
        if self.subject.document.import != ImportOptions::default() {
            let help = "`scanloop import` makes a diagram that it can use";
            return Err(usage("a test cannot give --pou or --order").help(help).into());
        }
        let shown = self.scan();
        // A test ends at the first `always` that fails.
        let failure = self.first_failure.clone().filter(|failure| failure.scan <= shown);
        let last = failure.as_ref().map_or(shown, |failure| failure.scan);
        let mut text = self.test_header(path);
        if let Some(failure) = &failure {
            let _ = writeln!(text, "    # It fails until the fault is mended: {}.", printable(&failure.to_string()));
        }
        text += &steps(self.timeline.netlist(), &self.events(last), last);
        if failure.is_none() {
            text += &self.expectation();
        }
        write_file(path, text)?;
        let outcome = if failure.is_some() { ", which fails until the fault is mended," } else { "" };
        Ok((format!("a test of scans 1 to {last}{outcome}"), self.cautions()))
    }

    fn test_header(&self, path: &Path) -> String {
        let (document, block) = (&self.subject.document, self.subject.options.block.as_ref());
        let files = document.paths.iter().take(if block.is_some() { usize::MAX } else { 1 });
        let mut uses: Vec<String> = files.map(|file| scalar(&relative(file, path).to_string_lossy())).collect();
        uses.extend(document.bundled.map(|bundled| scalar(bundled.name())));
        let block = block.map_or(&*document.project.units[0].type_name, |block| &block.text);
        let cycle = Value::time(self.timeline.netlist().cycle);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut text =
            format!("{TEST_MARK}\nuse: [{}]\ncycle: {cycle}\ntests:\n  {}:\n", uses.join(", "), scalar(&name));
        let _ = writeln!(text, "    block: {}\n    seed: {}", scalar(block), self.runtime().seed());
        let value = |text: &str| if text.starts_with('[') { text.into() } else { scalar(text) };
        let params: Vec<String> =
            self.params().map(|(name, text)| format!("{}: {}", scalar(name), value(text))).collect();
        if !params.is_empty() {
            let _ = writeln!(text, "    params: {{{}}}", params.join(", "));
        }
        text
    }

    /// A step that expects the outputs of the scan shown.
    fn expectation(&self) -> String {
        let mut text = String::new();
        for output in self.timeline.netlist().outputs().iter().filter(|output| output.cells() <= MAX_CELLS) {
            if self.runtime().values(output).all(|value| value.as_real().is_finite()) {
                let cells: Vec<String> = self.runtime().values(output).map(|value| value.to_string()).collect();
                let value = if output.shape.is_some() { format!("[{}]", cells.join(", ")) } else { cells.concat() };
                let _ = writeln!(text, "          {}: {value}", scalar(&output.label));
            }
        }
        if text.is_empty() { text } else { format!("      - expect:\n{text}") }
    }
}

fn steps(netlist: &Netlist, events: &[(u64, Event)], last: u64) -> String {
    let (mut text, mut done) = (String::from("    steps:\n"), 0);
    for &(scan, event) in events {
        if scan - 1 > done {
            let _ = writeln!(text, "      - run: {}", scan - 1 - done);
            done = scan - 1;
        }
        let (path, value) = (scalar(&netlist.cell_path(event.signal(netlist), event.cell())), event.value(netlist));
        let _ = match event.change {
            Change::Set(_) => writeln!(text, "      - set: {{{path}: {value}}}"),
            Change::Force(_) => writeln!(text, "      - force: {{{path}: {value}}}"),
            Change::Unforce(_) => writeln!(text, "      - unforce: [{path}]"),
        };
    }
    text + &format!("      - run: {}\n", last - done)
}

fn is_plain(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_alphanumeric() || "_-./=".contains(c))
}

/// Text as YAML. A JSON string is a YAML one.
fn scalar(text: &str) -> String {
    if is_plain(text) { text.into() } else { serde_json::Value::from(text).to_string() }
}

/// The way to `file` from the folder of `user`.
fn relative(file: &Path, user: &Path) -> PathBuf {
    let folder = Path::new(".").join(user.parent().unwrap_or(user));
    let (Ok(file), Ok(folder)) = (file.canonicalize(), folder.canonicalize()) else { return file.into() };
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    if shared == 0 { file } else { up.chain(file.components().skip(shared)).collect() }
}
