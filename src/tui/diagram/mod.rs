//! The Diagram pane: one level of a diagram as blocks and wires, with the values on them.
//!
//! 1. [`sheet`] turns a scope into items: blocks, the gates of their expressions, and names.
//! 2. [`face`] says how each looks, and [`network`] groups them into networks that fit the pane.
//! 3. [`layout`] places and routes one network, and [`page`] stacks them.
//! 4. [`paint`] draws what is in sight, with the values from [`live`]. Only this happens in every frame.
//!
//! [`scope`] scrolls and selects among those pages, [`cells`] shows an opened grid, [`chart`] an opened
//! state machine, and [`place`] moves among them.

mod board;
mod brief;
mod canvas;
mod cells;
mod chart;
mod describe;
mod face;
mod heading;
mod layout;
mod live;
mod network;
mod page;
mod paint;
mod pane;
mod place;
mod scope;
mod sheet;
mod written;

#[cfg(test)]
mod tests;

pub use pane::DiagramPane;
