//! A running diagram as a Modbus TCP server, and a record of its inputs.
//!
//! The `map` gives each input and output its places, and the `image` holds what is in them. Each connection of the
//! `server` has a thread, which cuts a `frame` from its bytes and answers the `request` from the image. The thread
//! that owns the runtime meets them only there, once before each scan and once after it.

mod frame;
mod image;
mod map;
mod record;
mod registers;
mod request;
mod saver;
mod server;
#[cfg(test)]
mod tests;
mod timekeeper;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

#[cfg(feature = "internals")]
pub use frame::answer_stream;
pub use image::Image;
pub use map::Map;
pub use record::Record;
pub use registers::WordOrder;
pub use saver::Saver;
pub use timekeeper::Timekeeper;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::netlist::InputId;
use crate::runtime::Runtime;
use crate::value::Value;

/// The scanning thread's side of a server.
pub struct Modbus {
    pub address: SocketAddr,
    image: Arc<Image>,
    /// Until there is a scan to show. Clients that come early wait in its backlog.
    listener: Option<TcpListener>,
}

impl Modbus {
    /// Takes the port. Clients are answered from the first [`Modbus::publish`] on.
    pub fn bind(address: SocketAddr, order: WordOrder, runtime: &mut Runtime) -> Result<(Modbus, Diagnostics)> {
        let bound = TcpListener::bind(address).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|error| {
            Diagnostic::new(Code::Listen, format!("cannot listen on {address}: {}", error.kind()))
                .help("choose another with --modbus [IP:]PORT; port 0 takes a free one")
        })?;
        let (map, mut warnings) = Map::new(runtime.netlist());
        if !address.ip().to_canonical().is_loopback() {
            let message = format!("Modbus has no authentication: whoever can reach {address} can set the inputs");
            warnings.push(Diagnostic::new(Code::OpenToNetwork, message));
        }
        map.observe(runtime);
        Ok((Modbus { address, image: Arc::new(Image::new(map, order)), listener: Some(listener) }, warnings))
    }

    /// What clients have written for the next scan.
    pub fn take_writes(&self) -> Vec<(InputId, usize, Value)> {
        self.image.take_writes()
    }

    /// Shows clients the scan in which the runtime rests.
    pub fn publish(&mut self, runtime: &Runtime) {
        self.image.publish(runtime);
        if let Some(listener) = self.listener.take() {
            server::start(listener, Arc::clone(&self.image));
        }
    }

    /// Serves a changed diagram to the same clients.
    pub fn reload(&mut self, runtime: &mut Runtime) -> Diagnostics {
        let (map, warnings) = Map::new(runtime.netlist());
        map.observe(runtime);
        self.image.remap(map, runtime);
        warnings
    }
}
