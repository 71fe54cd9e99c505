//! The retain file, which carries retained delays and inputs, and the clock, from run to run.

mod contents;
mod lock;
mod resume;
mod slot;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::engine::DelayState;
use crate::load::Document;
use crate::load::text::{TextReader, unreadable};
use crate::netlist::{Id, Netlist};
use crate::output::{OutputFile, cannot_write};
use crate::runtime::{Checkpoint, Runtime};
use crate::value::fold_case;
use contents::{Contents, SavedValue, damage};
use lock::Lock;
use slot::{Holder, Misfit, Slot, holders};

/// How many paths a warning lists.
const LISTED: usize = 8;

/// Open it, [`RetainFile::restore`] a runtime from it, and save as often as need be.
pub struct RetainFile {
    path: PathBuf,
    /// `None` if another program had the file first. Nothing is saved then.
    lock: Option<Lock>,
    /// The file as it was last read or written; `None` if there is none.
    on_disk: Option<Vec<u8>>,
    contents: Contents,
    /// The values and the clock that it had when it was opened.
    opened: (Vec<SavedValue>, i64),
    /// The entries that the diagram has no use for. They stay in the file.
    spare: Vec<SavedValue>,
    /// What each holder held at the last restore or save; `None` once a setting has changed.
    saved: Option<Vec<DelayState>>,
    resume: Option<resume::ResumeFile>,
}

/// What a runtime's next scan would start with, apart from the runtime, so that another thread can save it.
pub struct Retained {
    states: Vec<DelayState>,
    now: i64,
}

impl Retained {
    pub fn of(runtime: &Runtime) -> Retained {
        let cycle = if runtime.scan_number() > 0 { runtime.netlist().cycle } else { 0 };
        Retained { states: states(runtime), now: runtime.now().saturating_add(cycle) }
    }
}

impl RetainFile {
    /// Reads the file if it is there. If another program is using it, this waits for up to
    /// `patience`, and then gives one that can be restored from but not saved.
    pub fn open(path: &Path, patience: Duration) -> Result<RetainFile> {
        let name = path.display().to_string();
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let message = format!("{name} cannot be a retain file, as it is not an ordinary file");
            return Err(Diagnostic::new(Code::Io, message).into());
        }
        let lock = Lock::acquire(path, patience).map_err(|error| cannot_write(&name, &error))?;
        let on_disk = read(path)?;
        let contents = match on_disk.as_deref() {
            None | Some([]) => Contents::default(),
            Some(bytes) => {
                let text = io::read_to_string(TextReader::new(bytes)).map_err(|_| damage(&name, "it is not text"))?;
                Contents::parse(&name, &text)?
            }
        };
        let (opened, spare) = ((contents.values.clone(), contents.now), contents.values.clone());
        Ok(RetainFile { path: path.into(), lock, on_disk, opened, spare, contents, saved: None, resume: None })
    }

    /// An error if another program had the file first, so that this one cannot save.
    pub fn require_ownership(&self) -> Result<()> {
        let in_use =
            || Diagnostic::new(Code::RetainInUse, format!("another scanloop is using {}", self.path.display()));
        self.lock.as_ref().map(drop).ok_or_else(|| in_use().help("end that one, or use another retain file").into())
    }

    /// Gives a runtime that has yet to scan all that fits it, and sets its clock. The result is
    /// warnings of what does not fit. Inputs that are waiting for scan 1 still take effect.
    pub fn restore(&mut self, runtime: &mut Runtime) -> Result<Diagnostics> {
        self.spare = self.contents.values.clone();
        if self.on_disk.is_some() {
            let mut checkpoint = runtime.checkpoint();
            checkpoint.drive.epoch = self.contents.now;
            self.take_entries(runtime, &mut checkpoint)?;
            runtime.restore(&checkpoint);
        }
        if let Some(resume) = &self.resume {
            resume.restore(runtime);
        }
        self.saved = Some(states(runtime));
        Ok(Diagnostics(self.warning().into_iter().collect()))
    }

    /// Like [`RetainFile::restore`], for a run that starts over: what has been saved since does not count.
    pub fn restore_as_opened(&mut self, runtime: &mut Runtime) -> Result<Diagnostics> {
        (self.contents.values, self.contents.now) = self.opened.clone();
        let warnings = self.restore(runtime);
        self.saved = None;
        warnings
    }

    /// Text that a panel keeps between runs, by name.
    pub fn settings(&self) -> &BTreeMap<String, String> {
        &self.contents.settings
    }

    pub fn set_setting(&mut self, name: &str, text: &str) {
        if self.contents.settings.insert(name.into(), text.into()).as_deref() != Some(text) {
            self.saved = None;
        }
    }

    /// Saves if a retained value or a setting has changed; the clock alone does not count. It reads
    /// only what is retained, so it can be called every second.
    pub fn save_if_changed(&mut self, runtime: &Runtime) -> Result<()> {
        self.store_if_changed(runtime.netlist(), Retained::of(runtime))
    }

    pub fn store_if_changed(&mut self, netlist: &Netlist, retained: Retained) -> Result<()> {
        if self.saved.as_ref() == Some(&retained.states) { Ok(()) } else { self.store(netlist, retained) }
    }

    /// Saves what the runtime's next scan would start with.
    pub fn save(&mut self, runtime: &Runtime) -> Result<()> {
        self.store(runtime.netlist(), Retained::of(runtime))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text of a file that holds what this one does, and that no run changes; `None` if there is no file yet.
    pub fn frozen_copy(&self) -> Option<String> {
        let mut copy = self.on_disk.as_ref().map(|_| self.contents.clone())?;
        copy.frozen = true;
        Some(copy.text())
    }

    fn store(&mut self, netlist: &Netlist, Retained { states, now }: Retained) -> Result<()> {
        if self.contents.frozen {
            return Ok(());
        }
        self.require_ownership()?;
        if read(&self.path)?.is_some_and(|found| Some(found) != self.on_disk) {
            let message = format!("another program has changed {}, so nothing was saved", self.path.display());
            return Err(Diagnostic::new(Code::RetainInUse, message).into());
        }
        let entries = holders(netlist).zip(&states).map(|(holder, state)| Slot::new(netlist, holder).entry(state));
        self.contents.values = entries.chain(self.spare.iter().cloned()).collect();
        self.contents.diagram = netlist.name().into();
        self.contents.now = now;
        let bytes = self.contents.text().into_bytes();
        OutputFile::create_atomic(&self.path)?.finish_with(&bytes)?;
        (self.on_disk, self.saved) = (Some(bytes), Some(states));
        Ok(())
    }

    /// Moves the spare entries that fit into a checkpoint.
    fn take_entries(&mut self, runtime: &Runtime, checkpoint: &mut Checkpoint) -> Result<()> {
        let mut by_path = FxHashMap::<String, Vec<usize>>::default();
        for (place, entry) in self.spare.iter().enumerate() {
            by_path.entry(fold_case(&entry.path)).or_default().push(place);
        }
        let mut taken = vec![false; self.spare.len()];
        for holder in holders(runtime.netlist()) {
            let slot = Slot::new(runtime.netlist(), holder);
            let mut places = by_path.remove(&fold_case(&slot.path)).unwrap_or_default();
            places.sort_by_key(|&place| !slot.has_type_of(&self.spare[place]));
            for place in places {
                match slot.fill(&self.spare[place], holder.state(runtime)) {
                    Ok(state) => put(checkpoint, slot.holder, state),
                    Err(Misfit::Changed) => continue,
                    Err(Misfit::Damaged) => {
                        let cause = format!("the value of `{}` is not of its type and size", slot.path);
                        return Err(damage(&self.path.display().to_string(), &cause).into());
                    }
                }
                taken[place] = true;
                break;
            }
        }
        let mut taken = taken.into_iter();
        self.spare.retain(|_| taken.next() == Some(false));
        Ok(())
    }

    fn warning(&self) -> Option<Diagnostic> {
        let name = self.path.display();
        if self.on_disk.as_ref().is_some_and(Vec::is_empty) {
            return Some(Diagnostic::new(Code::NotRestored, format!("{name} is empty, so the run starts afresh")));
        }
        let listed: Vec<_> = self.spare.iter().take(LISTED).map(|entry| format!("`{}`", entry.path)).collect();
        let more = self.spare.len() - listed.len();
        let paths = listed.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() };
        let warning = Diagnostic::new(Code::NotRestored, format!("{name} holds values that no longer fit: {paths}"))
            .note("the diagram retains nothing of that path, type and size; they stay in the file");
        (!listed.is_empty()).then_some(warning)
    }
}

fn states(runtime: &Runtime) -> Vec<DelayState> {
    holders(runtime.netlist()).map(|holder| holder.state(runtime)).collect()
}

fn put(checkpoint: &mut Checkpoint, holder: Holder, state: DelayState) {
    match holder {
        Holder::Delay(delay) => checkpoint.delays[delay.index()] = state,
        Holder::Input(input) => checkpoint.drive.inputs[input] = Arc::new(state.history),
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)) {
        Ok(_) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(&path.display().to_string(), &error).into()),
    }
}

/// Where `play` keeps a diagram's retain file, in a folder of the user's that this makes. `diagram`
/// is what the document was opened by.
pub fn default_retain_path(diagram: &Path, document: &Document) -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let data = variable("XDG_DATA_HOME").or_else(|| variable("LOCALAPPDATA"));
    let data = data.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    let no_home = || Diagnostic::new(Code::Io, "there is no home folder for the retain file").help("give `--retain`");
    let folder = data.ok_or_else(no_home)?.join("scanloop");
    fs::create_dir_all(&folder).map_err(|error| cannot_write(&folder.display().to_string(), &error))?;
    let stem = fold_case(&diagram.file_stem().unwrap_or_default().to_string_lossy());
    let place = document.paths.first().map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()));
    Ok(folder.join(match place {
        Some(place) => format!("{stem}-{:08x}.retain", fnv_1a(place.as_os_str().as_encoded_bytes())),
        None => format!("{stem}.retain"),
    }))
}

/// Tells files of one name apart. A library's hash might change, and lose a user's progress.
fn fnv_1a(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
