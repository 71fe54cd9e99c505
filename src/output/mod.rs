//! Writes files safely: whole or not at all, and never over one that the command reads.

mod file;
mod overwrite;

pub use file::{OutputFile, cannot_write, folder_of, follow_links, write_file};
pub use overwrite::{refuse_overwriting, same_file};
