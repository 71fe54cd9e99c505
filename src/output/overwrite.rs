//! The one check that no command writes over a file that it reads.

use std::path::Path;

use same_file::Handle;

use super::file::{folder_of, follow_links};
use crate::diagnostic::{Code, Diagnostic, Result};

/// Fails if `output` is one of `sources` under any name. A source called `-` is standard input.
pub fn refuse_overwriting<P: AsRef<Path>>(output: &Path, sources: impl IntoIterator<Item = P>) -> Result<()> {
    if !sources.into_iter().any(|source| same_file(source.as_ref(), output)) {
        return Ok(());
    }
    let message = format!("this would overwrite `{}`, a file that the command reads", output.display());
    Err(Diagnostic::new(Code::Usage, message).help("write to another file").into())
}

/// Whether writing to `output` would replace the ordinary file `source`, or both would make the same.
pub fn same_file(source: &Path, output: &Path) -> bool {
    // Only ordinary files are opened: opening a pipe would wait for its other end.
    if output == Path::new("-") || (output.exists() && !output.is_file()) {
        return false;
    }
    let is_output = |source: std::io::Result<Handle>| Some(source.ok()? == Handle::from_path(output).ok()?);
    if source == Path::new("-") {
        return is_output(Handle::stdin()).unwrap_or(false);
    }
    let place = |path: &Path| {
        let target = follow_links(path);
        Some(folder_of(&target).canonicalize().ok()?.join(target.file_name()?))
    };
    let by_identity = if source.is_file() { is_output(Handle::from_path(source)) } else { None };
    by_identity.unwrap_or_else(|| place(source).is_some() && place(source) == place(output))
}
