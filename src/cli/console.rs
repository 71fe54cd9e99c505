//! Standard output and standard error, without the panic that `println!` has for a closed pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use crate::diagnostic::{Diagnostics, Result};
use crate::trace::OutputFile;

/// Writes a result to standard output, as it is. A closed pipe is no error; a full disk is.
pub fn print(text: impl Display) -> Result<()> {
    OutputFile::stdout().finish_with(text.to_string().as_bytes())
}

/// Writes errors and warnings to standard error, in colour on a terminal.
pub fn diagnose(found: &Diagnostics) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    report(found.render(colour));
}

/// Writes a message to standard error, as whole lines.
pub fn report(message: impl Display) {
    let text = message.to_string();
    if !text.is_empty() {
        // There is nowhere left to tell of a failure.
        let _ = writeln!(io::stderr().lock(), "{}", text.trim_end_matches('\n'));
    }
}
