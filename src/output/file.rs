//! Files that are replaced whole or not at all. Links, pipes and devices are written through.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, IsTerminal, Seek, Stdout, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Unbuffered. Dropping it without [`OutputFile::commit`] leaves an existing file as it was.
pub struct OutputFile {
    name: String,
    sink: Sink,
}

enum Sink {
    Stdout(Stdout),
    /// A pipe or a device.
    Direct(File),
    /// A draft that takes the place of the file at this path.
    Rename(NamedTempFile, PathBuf),
    /// A draft that is copied into a file which a rename would part from its other names, or
    /// whose folder takes no new file.
    Copy(File, File),
}

/// Writes a whole file by way of [`OutputFile`].
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    OutputFile::create(path)?.finish_with(contents.as_ref())
}

impl OutputFile {
    pub fn stdout() -> OutputFile {
        OutputFile { name: "standard output".into(), sink: Sink::Stdout(io::stdout()) }
    }

    /// `-` is standard output.
    pub fn create(path: &Path) -> Result<OutputFile> {
        if path == Path::new("-") { Ok(OutputFile::stdout()) } else { OutputFile::open(path, true) }
    }

    /// Never copies into the file, so that a kill at any moment leaves the old one or the new.
    pub fn create_atomic(path: &Path) -> Result<OutputFile> {
        OutputFile::open(path, false)
    }

    fn open(path: &Path, may_copy: bool) -> Result<OutputFile> {
        let name = path.display().to_string();
        let sink = Sink::open(path, may_copy).map_err(|error| cannot_write(&name, &error))?;
        Ok(OutputFile { name, sink })
    }

    pub fn is_terminal(&self) -> bool {
        match &self.sink {
            Sink::Stdout(stdout) => stdout.is_terminal(),
            Sink::Direct(file) => file.is_terminal(),
            Sink::Rename(..) | Sink::Copy(..) => false,
        }
    }

    /// Writes the rest, and commits.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        match self.write_all(bytes) {
            Ok(()) => self.commit(),
            Err(error) => self.fail(&error),
        }
    }

    /// Puts what has been written in the file's place.
    pub fn commit(self) -> Result<()> {
        self.sink.commit().or_else(|error| judge(&self.name, &error))
    }

    /// Gives up after a failed write. That is an error unless the reader of a pipe has gone.
    pub fn fail(self, error: &io::Error) -> Result<()> {
        judge(&self.name, error)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout,
            Sink::Direct(file) | Sink::Copy(file, _) => file,
            Sink::Rename(draft, _) => draft.as_file_mut(),
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Sink {
    fn open(path: &Path, may_copy: bool) -> io::Result<Sink> {
        let target = follow_links(path);
        let existing = match fs::metadata(path) {
            Ok(existing) => existing,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Sink::Rename(draft_of(&target)?, target)),
            Err(error) => return Err(error),
        };
        // This also honours a file that is read-only, which a rename would not.
        let file = OpenOptions::new().append(true).open(path)?;
        if !existing.is_file() || is_descriptor(&target) {
            return Ok(Sink::Direct(file));
        }
        match draft_of(&target) {
            Ok(draft) if may_copy && has_other_names(&file) => Ok(Sink::Copy(draft.into_file(), file)),
            Ok(draft) => {
                draft.as_file().set_permissions(existing.permissions())?;
                Ok(Sink::Rename(draft, target))
            }
            Err(error) if may_copy && error.kind() == ErrorKind::PermissionDenied => {
                Ok(Sink::Copy(tempfile::tempfile()?, file))
            }
            Err(error) => Err(error),
        }
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Sink::Stdout(mut stdout) => stdout.flush(),
            Sink::Direct(_) => Ok(()),
            Sink::Rename(draft, target) => {
                // Some file systems tell of a full disk only now.
                draft.as_file().sync_all()?;
                draft.persist(target).map(drop).map_err(|failure| failure.error)
            }
            Sink::Copy(mut draft, mut file) => {
                draft.rewind()?;
                file.set_len(0)?;
                io::copy(&mut draft, &mut file)?;
                file.sync_all()
            }
        }
    }
}

fn judge(name: &str, error: &io::Error) -> Result<()> {
    if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(cannot_write(name, error)) }
}

pub fn cannot_write(name: &str, error: &io::Error) -> Diagnostics {
    let text = error.to_string();
    let cause = text.split(" (os error").next().unwrap_or_default();
    Diagnostic::new(Code::Io, format!("cannot write `{name}`: {cause}")).into()
}

/// Where a path leads, even if nothing is there yet.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor(&path) => path = folder_of(&path).join(next),
            _ => break,
        }
    }
    path
}

/// Whether a path names a file that is already open, as `/dev/stdout` does.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    // Opened like any new file, it has the usual permissions and not a temporary file's.
    let create = |path: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".scanloop-").suffix(".tmp").make_in(folder_of(target), create)
}

#[cfg(unix)]
fn has_other_names(file: &File) -> bool {
    file.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1)
}

#[cfg(windows)]
fn has_other_names(file: &File) -> bool {
    winapi_util::file::information(file).is_ok_and(|file| file.number_of_links() > 1)
}
