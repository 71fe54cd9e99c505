//! History, breakpoints and `why`. There is no terminal in it.

mod frozen;
mod past;
mod samples;

pub use past::Past;
