//! A PLC-style function-block runtime: block diagrams in YAML, run scan by scan on simulated time.
//!
//! Most people use the `scanloop` program. This library drives a [`Diagram`] from Rust, above all in tests:
//!
//! ```
//! let mut motor = scanloop::Diagram::load("diagrams/motor-starter.yaml")?;
//! motor.set("start", true)?;
//! motor.run(200)?;
//! assert!(motor.get::<bool>("running")?);
//! assert!(motor.trace().contains("scan 2: running = TRUE"));
//! # Ok::<(), scanloop::Error>(())
//! ```
//!
//! [`Diagram::trace`] goes straight into `insta::assert_snapshot!`.

// Each module uses only those above it.
mod value;

mod diagnostic;

mod syntax;

mod iec;

mod readers;

mod netlist;

mod elaborate;

mod export;

mod load;

#[allow(unsafe_code)]
mod engine;

mod runtime;

mod output;

mod trace;

mod input_table;

mod retain;

mod serve;

mod proof;

mod testing;

mod debugger;

mod panel;

mod tui;

mod cli;

mod api;

pub use api::{Diagram, Error, FromValue, Options, ToValue};
#[doc(hidden)]
pub use {cli::run_command_line, engine::Allocator};

#[cfg(test)]
mod generated;

/// What the benchmarks and fuzz targets reach for. Not a stable interface.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::debugger::{Command, Debugger, Log, Reply, Setup, Subject, completions};
    pub use crate::diagnostic::{Code, Diagnostics};
    pub use crate::elaborate::Options;
    pub use crate::engine::EngineKind;
    pub use crate::iec::ImportOptions;
    pub use crate::input_table::{InputTable, OutputColumns};
    pub use crate::load::Document;
    pub use crate::load::import;
    pub use crate::load::text::source as decode_text;
    pub use crate::netlist::Netlist;
    pub use crate::panel::Panel;
    pub use crate::runtime::Runtime;
    pub use crate::serve::{Image, Map, WordOrder, answer_stream};
    pub use crate::syntax::file::parse as parse_file;
    pub use crate::syntax::{Yaml, read_yaml};
    pub use crate::testing::check as check_tests;
    pub use crate::tui::{App, Theme};
    pub use crate::value::literal;
}
