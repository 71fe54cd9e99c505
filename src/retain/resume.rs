//! The rest of a run's state, kept beside its retain file so that `play` can go on where it was left.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::contents::Contents;
use super::slot::{Holder, Slot};
use super::{RetainFile, Retained, fnv_1a, put, read};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::text::TextReader;
use crate::netlist::Netlist;
use crate::output::{OutputFile, cannot_write};
use crate::runtime::Runtime;

/// A file in the form of a retain file, whose `settings` are the panel's values.
pub(super) struct ResumeFile {
    path: PathBuf,
    /// What this run began with.
    left: Option<Contents>,
    /// Whether what is on disk is of this run.
    is_own: bool,
}

/// The delays and held inputs that are not retained.
fn holders(netlist: &Netlist) -> impl Iterator<Item = Holder> + '_ {
    let inputs = netlist.inputs.entries().filter(|(_, input)| !input.retain && !input.pulse);
    let delays = netlist.delays.entries().filter(|(_, delay)| !delay.retain);
    inputs.map(|(id, _)| Holder::Input(id)).chain(delays.map(|(id, _)| Holder::Delay(id)))
}

impl RetainFile {
    /// Keeps the runs that are left. Each `variant` of a diagram, such as a choice of params, has a file of its own.
    pub fn keep_runs(&mut self, variant: &str) {
        let mut path = self.path.clone().into_os_string();
        if !variant.is_empty() {
            path.push(format!(".{:08x}", fnv_1a(variant.as_bytes())));
        }
        path.push(".resume");
        let may_write = self.lock.is_some() && !self.contents.frozen;
        self.resume = may_write.then(|| ResumeFile { path: path.into(), left: None, is_own: false });
    }

    /// Has [`RetainFile::restore`] go on with the run that was left, if any. It gives a warning if that does not fit.
    pub fn resume(&mut self, runtime: &mut Runtime) -> Option<Diagnostic> {
        let file = self.resume.as_mut()?;
        let name = file.path.display().to_string();
        let bytes = read(&file.path).transpose()?.ok();
        let text = bytes.and_then(|bytes| io::read_to_string(TextReader::new(&bytes[..])).ok());
        file.left = text.and_then(|text| Contents::parse(&name, &text).ok());
        file.is_own = file.restore(runtime).is_some();
        if file.is_own {
            return None;
        }
        file.left = None;
        Some(Diagnostic::new(Code::NotRestored, format!("the run starts afresh, since {name} no longer fits")))
    }

    /// The panel's values in the run that is being gone on with.
    pub fn resumed_values(&self) -> Option<&BTreeMap<String, String>> {
        Some(&self.resume.as_ref()?.left.as_ref()?.settings)
    }

    /// Keeps what the runtime's next scan would start with. With no `values`, this run is not worth keeping.
    pub fn leave_run(&mut self, runtime: &Runtime, values: Option<BTreeMap<String, String>>) -> Result<()> {
        let Some(file) = &mut self.resume else { return Ok(()) };
        let Some(values) = values else { return file.discard() };
        let (netlist, mut contents) = (runtime.netlist(), Contents::default());
        (contents.diagram, contents.now, contents.settings) =
            (netlist.name().into(), Retained::of(runtime).now, values);
        contents.values = holders(netlist).map(|held| Slot::new(netlist, held).entry(&held.state(runtime))).collect();
        OutputFile::create_atomic(&file.path)?.finish_with(contents.text().as_bytes())?;
        file.is_own = true;
        Ok(())
    }
}

impl ResumeFile {
    /// All of the state that was left, or none of it.
    pub fn restore(&self, runtime: &mut Runtime) -> Option<()> {
        let left = self.left.as_ref()?;
        let entries: FxHashMap<&str, _> = left.values.iter().map(|entry| (&*entry.path, entry)).collect();
        let mut checkpoint = runtime.checkpoint();
        checkpoint.drive.epoch = checkpoint.drive.epoch.max(left.now);
        for holder in holders(runtime.netlist()) {
            let slot = Slot::new(runtime.netlist(), holder);
            put(&mut checkpoint, holder, slot.fill(entries.get(&*slot.path)?, holder.state(runtime)).ok()?);
        }
        runtime.restore(&checkpoint);
        Some(())
    }

    /// What another run left stays.
    fn discard(&mut self) -> Result<()> {
        match std::mem::take(&mut self.is_own).then(|| std::fs::remove_file(&self.path)) {
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                Err(cannot_write(&self.path.display().to_string(), &error))
            }
            _ => Ok(()),
        }
    }
}
