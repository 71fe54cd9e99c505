//! Whole-program tests. They are one binary, which keeps linking quick.

mod api;
mod bundled;
mod compatibility;
mod conformance;
mod corner_cases;
mod describing;
mod drawing;
#[cfg(unix)]
mod endings;
mod faults;
mod formats;
mod games;
mod layers;
mod limits;
mod logs;
mod manual;
#[cfg(unix)]
mod pictures;
mod plcopen;
mod plcopen_samples;
#[cfg(unix)]
mod pty;
mod projects;
mod retain;
mod run;
mod serve;
mod solve;
mod support;
mod tables;
#[cfg(unix)]
mod terminal;
mod testing;
#[cfg(unix)]
mod walk_through;
mod workloads;
