//! Lets one program at a time save a retain file.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::trace::output::{folder_of, follow_links, is_one_file};

const POLL: Duration = Duration::from_millis(10);

/// A lock on a file beside the retain file, which itself is replaced at each save. The system lets
/// go of it if the program is killed.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` if another program holds it for longer than `patience`.
    pub fn acquire(retain_file: &Path, patience: Duration) -> io::Result<Option<Lock>> {
        let target = follow_links(retain_file);
        let name = [".".as_ref(), target.file_name().unwrap_or_default(), ".lock".as_ref()];
        let path = folder_of(&target).join(name.into_iter().collect::<OsString>());
        let deadline = Instant::now() + patience;
        loop {
            let file = OpenOptions::new().append(true).create(true).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
                // The last holder removed it between our opening and locking.
                Ok(()) if !is_at(&file, &path)? => {}
                // On a file system without locks, a save still refuses to overwrite another's.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Some(Lock { path, _file: file })),
            }
        }
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let held = file.metadata()?;
    Ok(fs::metadata(path).is_ok_and(|found| is_one_file(&held, &found).unwrap_or(true)))
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
