//! Whole-program tests. They are one binary, which keeps linking quick.

mod compatibility;
mod conformance;
mod corner_cases;
mod describing;
#[cfg(unix)]
mod faults;
mod formats;
mod games;
mod limits;
mod api;
mod bundled;
mod manual;
mod retain;
mod run;
mod support;
mod tables;
mod testing;
