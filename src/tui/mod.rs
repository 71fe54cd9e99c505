//! The terminal program: key -> action -> update -> draw.

mod action;
mod diagram;
mod pane;
mod theme;
