//! Puts blocks and whole networks on a canvas.

mod block;
mod network;

pub use network::NetworkPainter;
