//! Notices when a diagram's files are saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Stamp = Option<(SystemTime, u64)>;

/// It asks by path, which also sees an editor that saves by renaming, and works on any file system.
pub struct Files {
    paths: Vec<PathBuf>,
    loaded: Vec<Stamp>,
    seen: Vec<Stamp>,
}

impl Files {
    pub fn new(paths: Vec<PathBuf>) -> Files {
        let loaded = stamps(&paths);
        Files { paths, seen: loaded.clone(), loaded }
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Tells of a change once it has stood from one call to the next, so a half-written file is not read.
    pub fn have_changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, stamps(&self.paths));
        let changed = before == self.seen && self.seen != self.loaded;
        if changed {
            self.loaded = before;
        }
        changed
    }

    pub fn add(&mut self, path: PathBuf) {
        if !self.paths.contains(&path) {
            self.loaded.push(stamp(&path));
            self.paths.push(path);
        }
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    paths.iter().map(|path| stamp(path)).collect()
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok()
}
