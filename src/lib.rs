//! A PLC-style function-block runtime.

// Each module uses only those above it.
mod value;

mod diagnostic;

mod syntax;

mod netlist;

mod elaborate;

mod load;

mod engine;

mod runtime;

mod trace;

mod debugger;

mod tui;

mod cli;

#[doc(hidden)]
pub use cli::run_command_line;

#[cfg(test)]
mod generated;

/// What the benchmarks and fuzz targets reach for. Not a stable interface.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::load::Document;
    pub use crate::runtime::Runtime;
}
