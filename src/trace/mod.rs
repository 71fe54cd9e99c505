//! What goes into and comes out of a run: input tables, traces, and the retain file.

mod escape;
mod format;
mod output;
mod overwrite;
mod retain;
mod table;

pub use escape::csv_cell;
pub use format::{Format, TraceWriter, draw_board, input_header, input_row, write_inputs};
pub use output::{OutputFile, cannot_write, write_file};
pub use overwrite::{refuse_overwriting, same_file};
pub use retain::{RetainFile, Retained, default_retain_path};
pub use table::{Expected, InputTable, OutputColumns, Row, TableOptions, parse_bool};

#[cfg(test)]
mod tests;
