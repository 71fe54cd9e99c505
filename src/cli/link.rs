//! What `serve`, `play` and `watch` share: the options that serve a run and record it.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use crate::debugger::Subject;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::shell_word;
use crate::output::{refuse_overwriting, write_file};
use crate::retain::RetainFile;
use crate::runtime::Runtime;
use crate::serve::{Modbus, Record, WordOrder};
use crate::tui::App;

#[derive(clap::Args, Clone, Default)]
pub struct LinkArgs {
    /// Serve Modbus TCP here; port 0 takes a free one [default IP: 127.0.0.1; default for `serve`: 5020]
    #[arg(long, value_name = "[IP:]PORT", value_parser = parse_address)]
    pub modbus: Option<SocketAddr>,
    /// The order of the registers of a 32- or 64-bit value
    #[arg(long, value_name = "ORDER", value_enum, default_value_t)]
    pub word_order: WordOrder,
    /// Save the inputs as a table, which --inputs replays
    #[arg(long, value_name = "FILE.csv")]
    pub record: Option<PathBuf>,
}

fn parse_address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse::<u16>().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback.or_else(|_| text.parse()).map_err(|_| "it takes a port up to 65535, as in 5020 or 192.168.1.10:502")
}

impl LinkArgs {
    /// For a screen that has yet to scan.
    pub fn attach(&self, app: &mut App) -> Result<()> {
        let debugger = &mut app.debugger;
        let modbus = self.modbus.map(|at| Modbus::bind(at, self.word_order, &mut debugger.timeline.runtime));
        let modbus = modbus.transpose()?;
        let record = self.start_record(&debugger.subject, debugger.runtime(), debugger.retain.as_ref())?;
        app.link(modbus, record);
        Ok(())
    }

    pub fn start_record(
        &self,
        subject: &Subject,
        runtime: &Runtime,
        retain: Option<&RetainFile>,
    ) -> Result<Option<Record>> {
        let Some(path) = &self.record else { return Ok(None) };
        if path == Path::new("-") {
            return Err(Diagnostic::new(Code::Usage, "`--record` takes a file, and not standard output").into());
        }
        let copy = retain.and_then(RetainFile::frozen_copy).map(|text| (path.with_added_extension("retain"), text));
        let sources = subject.document.paths.iter().chain(&subject.table).map(PathBuf::as_path);
        for written in std::iter::once(path).chain(copy.as_ref().map(|(copy, _)| copy)) {
            refuse_overwriting(written, sources.clone().chain(retain.map(RetainFile::path)))?;
        }
        let mut command = subject.document.command_line(&subject.name, &subject.options, runtime.seed());
        if let Some((copy, text)) = copy {
            write_file(&copy, text)?;
            command += &format!(" --retain {}", shell_word(&copy.to_string_lossy()));
        }
        command += &format!(" --inputs {}", shell_word(&path.to_string_lossy()));
        Record::create(path, &command, runtime.netlist()).map(Some)
    }
}
