//! The public interface: load a diagram, set its inputs, scan, read, and take the trace.

mod convert;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use convert::{FromValue, ToValue};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::elaborate::{self, ProbeOptions};
use crate::engine::EngineKind;
use crate::load::Document;
use crate::netlist::Probe;
use crate::runtime::Runtime;
use crate::syntax::{Expr, Name, Setting, Text};
use crate::testing::{self, Recorder};

/// A diagram that is running, on simulated time.
///
/// ```
/// use std::time::Duration;
///
/// let mut lamp = scanloop::Diagram::from_yaml(
///     "inputs: {button: BOOL}
/// blocks:
///   timer: {type: TON, IN: button, PT: 30ms}
/// outputs: {lit: timer.Q}",
/// )?;
/// lamp.set("button", true)?;
/// lamp.run(3)?;
/// assert_eq!(lamp.get::<Duration>("timer.ET")?, Duration::from_millis(20));
/// lamp.scan()?;
/// assert!(lamp.get::<bool>("lit")?);
/// # Ok::<(), scanloop::Error>(())
/// ```
pub struct Diagram {
    runtime: Runtime,
    recorder: Recorder,
    /// What `get` has been asked for, so that each expression is compiled once.
    probes: FxHashMap<String, Probe>,
}

impl Diagram {
    /// Loads a file, or a bundled diagram by name. [`Options`] has more to choose from.
    pub fn load(diagram: impl AsRef<Path>) -> Result<Diagram, Error> {
        Options::new().load(diagram)
    }

    /// Loads a diagram from its text. Paths under `use` start from the current folder.
    pub fn from_yaml(yaml: &str) -> Result<Diagram, Error> {
        Options::new().load_yaml(yaml)
    }

    /// Sets an input, or one cell of it (`"layout[3]"`), from the next scan on. A pulse lasts for that scan.
    pub fn set(&mut self, input: &str, value: impl ToValue) -> Result<(), Error> {
        let netlist = self.runtime.netlist();
        let (id, target) = testing::input(netlist, &*parse("set", input)?).map_err(Error::of)?;
        let ty = netlist.nodes[netlist.signals[target.signal].node].ty;
        let values = elaborate::constant(netlist, &convert::setting(input, &value)?, ty, target.cells.len());
        for (cell, value) in target.cells.into_iter().zip(values.map_err(Error::of)?) {
            self.runtime.set_input(id, cell, value);
        }
        Ok(())
    }

    /// Runs one scan. It is an error if that breaks an `always`.
    pub fn scan(&mut self) -> Result<(), Error> {
        self.run(1)
    }

    /// Runs that many scans. One that breaks an `always` is the last, and gives an error; the diagram can still
    /// be read and run.
    pub fn run(&mut self, scans: u64) -> Result<(), Error> {
        let in_time = self.runtime.scans_in_time(scans);
        if !self.recorder.run(&mut self.runtime, in_time) {
            return if in_time == scans { Ok(()) } else { Err(Error::of(self.runtime.out_of_time())) };
        }
        let broken: Vec<String> = self.runtime.violations().iter().map(ToString::to_string).collect();
        Err(Error(broken.join("\n")))
    }

    /// Reads a signal or any expression in the scan that ran last. A path may go into macros.
    ///
    /// ```
    /// let mut grid = scanloop::Diagram::from_yaml("outputs: {squares: {grid: 4, from: index * index}}")?;
    /// grid.scan()?;
    /// assert_eq!(grid.get::<Vec<i32>>("squares")?, [0, 1, 4, 9]);
    /// assert_eq!(grid.get::<u8>("SUM(squares)")?, 14);
    /// assert!(grid.get::<bool>("squares[1]").is_err());
    /// # Ok::<(), scanloop::Error>(())
    /// ```
    pub fn get<T: FromValue>(&mut self, expression: &str) -> Result<T, Error> {
        if !self.probes.contains_key(expression) {
            self.probes.insert(expression.into(), probe(&mut self.runtime, "get", expression)?);
        }
        let probe = &self.probes[expression];
        convert::read(&self.runtime, probe).ok_or_else(|| {
            let found = match probe.shape {
                Some(shape) => format!("a grid of {shape} {}", probe.ty),
                None => format!("the {} {}", probe.ty, self.runtime.read(probe.node, 0)),
            };
            let message = format!("`{expression}` is {found}, which cannot be read as {}", std::any::type_name::<T>());
            Error::of(Diagnostic::new(Code::TypeMismatch, message))
        })
    }

    /// Every change of the outputs so far, each with its scan, ready for `insta::assert_snapshot!`.
    ///
    /// It is in the layout of `scanloop test`'s snapshots, which never changes. Past 64 MiB it records no
    /// more, and its last line says so.
    ///
    /// ```
    /// let mut clock = scanloop::Diagram::from_yaml("outputs: {late: NOW >= 20ms}")?;
    /// clock.run(5)?;
    /// assert_eq!(
    ///     clock.trace(),
    ///     "# scanloop snapshot, format 1\n\
    ///      scan 1: late = FALSE\n\
    ///      scan 3: late = TRUE\n\
    ///      scan 5: end\n"
    /// );
    /// # Ok::<(), scanloop::Error>(())
    /// ```
    pub fn trace(&self) -> String {
        self.recorder.text()
    }
}

impl fmt::Debug for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, scan) = (self.runtime.netlist().name(), self.runtime.scan_number());
        f.debug_struct("Diagram").field("name", &name).field("scan", &scan).finish_non_exhaustive()
    }
}

/// Chooses how a diagram is loaded.
///
/// ```
/// let mut game = scanloop::Options::new().param("size", 3).seed(7).trace(["moves"]).load("fifteen")?;
/// game.run(500)?;
/// assert_eq!(game.get::<Vec<u8>>("board")?.len(), 9);
/// # Ok::<(), scanloop::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    block: Option<String>,
    params: Vec<(Name, Result<Setting, Error>)>,
    seed: u64,
    traced: Option<Vec<String>>,
}

impl Options {
    /// The whole diagram with its own params, a `SEED` of 0, and its outputs in the trace.
    pub fn new() -> Options {
        Options::default()
    }

    /// Runs one macro as the diagram.
    pub fn block(self, name: &str) -> Options {
        Options { block: Some(name.into()), ..self }
    }

    /// Gives a param another value.
    pub fn param(mut self, name: &str, value: impl ToValue) -> Options {
        let param = Name::from(Text::standalone("param", name));
        self.params.retain(|(earlier, _)| earlier.key != param.key);
        self.params.push((param, convert::setting(name, &value)));
        self
    }

    /// Sets `SEED`.
    pub fn seed(self, seed: u64) -> Options {
        Options { seed, ..self }
    }

    /// Puts these signals or expressions in the trace, in place of the outputs. With none, scans run fastest.
    pub fn trace<'a>(self, expressions: impl IntoIterator<Item = &'a str>) -> Options {
        Options { traced: Some(expressions.into_iter().map(String::from).collect()), ..self }
    }

    /// Loads a file, or a bundled diagram by name.
    pub fn load(&self, diagram: impl AsRef<Path>) -> Result<Diagram, Error> {
        self.start(&Document::open(diagram.as_ref()).map_err(Error::of)?)
    }

    /// Loads a diagram from its text.
    pub fn load_yaml(&self, yaml: &str) -> Result<Diagram, Error> {
        self.start(&Document::from_text("diagram", yaml).map_err(Error::of)?)
    }

    fn start(&self, document: &Document) -> Result<Diagram, Error> {
        let block = self.block.as_ref().map(|block| Text::standalone("block", block).into());
        let params = self.params.iter().map(|(name, value)| Ok((name.clone(), value.clone()?)));
        let options = elaborate::Options { block, params: params.collect::<Result<_, Error>>()? };
        let (netlist, _) = document.netlist(&options).map_err(Error::of)?;
        let mut runtime = Runtime::new(netlist, self.seed, EngineKind::default());
        let traced = match &self.traced {
            Some(traced) => traced.iter().map(|text| probe(&mut runtime, "trace", text)).collect::<Result<_, _>>()?,
            None => runtime.netlist().outputs(),
        };
        Ok(Diagram { recorder: Recorder::new(&mut runtime, traced), runtime, probes: FxHashMap::default() })
    }
}

fn parse(origin: &str, text: &str) -> Result<Arc<Expr>, Error> {
    Expr::parse(Text::standalone(origin, text)).map(Arc::new).map_err(Error::of)
}

fn probe(runtime: &mut Runtime, origin: &str, text: &str) -> Result<Probe, Error> {
    runtime.probe(&*parse(origin, text)?, &ProbeOptions::default()).map_err(Error::of)
}

/// What is wrong with a diagram, a name or a value, or which `always` a scan broke.
///
/// `{:?}` prints the same text as `{}`, so that `?` and `unwrap` in a test show it legibly.
#[derive(Clone)]
pub struct Error(String);

impl Error {
    fn of(errors: impl Into<Diagnostics>) -> Error {
        Error(errors.into().to_string().trim_end().into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
