//! Symbolic execution: runs a body once, to find what each variable ends the scan as.
//!
//! Branches become choices (if-conversion), and loops are unrolled. Some things show only on the way: that
//! an instance is called a second time, or what type goes round a loop of wires. They are noted as
//! findings, and the body is run again.

mod allocate;
mod arguments;
mod assign;
mod branch;
mod builtin;
mod call;
mod checks;
mod constant;
mod convert;
mod edge;
mod executor;
mod fit;
mod function;
mod initial;
mod instance;
mod location;
mod looping;
mod members;
mod memory;
mod operand;
mod passes;
mod place;
mod promote;
mod recording;
mod resolve;
mod session;
mod signature;
mod statement;
mod term;
mod time;
mod wire;

pub use executor::ImportJob;
pub use session::run;
