//! Standard output and standard error, without the panic that `println!` has for a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

use crate::diagnostic::{Diagnostics, Result};
use crate::output::OutputFile;

/// Writes a result to standard output, as it is. A closed pipe is no error; a full disk is.
pub fn print(text: impl Display) -> Result<()> {
    OutputFile::stdout().finish_with(text.to_string().as_bytes())
}

/// Writes errors and warnings to standard error, in colour on a terminal.
pub fn diagnose(found: &Diagnostics) {
    match AutoStream::choice(&io::stderr()) {
        ColorChoice::Never => report(found.render(false)),
        // The stream turns escapes into whatever a Windows console understands.
        choice => write_lines(AutoStream::new(io::stderr().lock(), choice), &found.render(true)),
    }
}

/// Writes a message to standard error, as whole lines.
pub fn report(message: impl Display) {
    write_lines(io::stderr().lock(), &message.to_string());
}

fn write_lines(mut stream: impl Write, text: &str) {
    if !text.is_empty() {
        // There is nowhere left to tell of a failure.
        let _ = writeln!(stream, "{}", text.trim_end_matches('\n'));
    }
}
