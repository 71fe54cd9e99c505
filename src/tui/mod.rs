//! The terminal program: key -> action -> update -> draw.

mod action;
mod pane;
mod theme;
