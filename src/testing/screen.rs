//! A panel under test. Drawing it is the terminal program's job, so the caller supplies the [`Screen`].

use crate::diagnostic::Result;
use crate::elaborate::Project;
use crate::runtime::{Event, Runtime};
use crate::syntax::panel::Key;
use crate::syntax::testing::Click;

pub type OpenScreen = fn(&Project, &mut Runtime) -> Result<Box<dyn Screen>>;

/// A panel with no terminal. What it does to the diagram, it gives back as events.
pub trait Screen {
    /// `None` if the panel has no use for the key at present.
    fn press(&mut self, runtime: &Runtime, key: Key) -> Option<Vec<Event>>;

    /// The error says why there is nothing to click.
    fn click(&mut self, runtime: &Runtime, click: &Click) -> std::result::Result<Vec<Event>, String>;

    fn before_scan(&mut self, runtime: &Runtime) -> Vec<Event>;

    fn after_scan(&mut self, runtime: &Runtime);

    /// Whether a key or click has yet to be seen by a scan.
    fn is_busy(&self, runtime: &Runtime) -> bool;

    fn lines(&mut self, runtime: &Runtime) -> Vec<String>;
}
