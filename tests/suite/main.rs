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
mod export;
#[cfg(unix)]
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
mod projects;
#[cfg(unix)]
mod pty;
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
