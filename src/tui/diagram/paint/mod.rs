//! Puts characters on the screen: lines and text, then blocks, then whole networks.

mod block;
mod canvas;
mod network;
mod pen;

pub use canvas::Canvas;
pub use network::NetworkPainter;
pub use pen::{Pen, Weight};
