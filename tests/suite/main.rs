//! Whole-program tests. They are one binary, which keeps linking quick.

mod limits;
mod manual;
mod run;
mod support;
