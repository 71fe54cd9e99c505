//! Whole-program tests. They are one binary, which keeps linking quick.

mod run;
mod support;
