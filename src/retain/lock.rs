//! Lets one program at a time save a retain file.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::output::{folder_of, follow_links};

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
            // Windows will not lock a file that is open only for appending.
            let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
                // The last holder removed it between our opening and locking.
                Ok(()) if !is_at(&file, &path)? => {}
                Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::PermissionDenied => {
                    return Err(error);
                }
                // On a file system without locks, a save still refuses to overwrite another's.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Some(Lock { path, _file: file })),
            }
        }
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let held = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|found| found == held))
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
