//! Netlist to scans.
//!
//! The [`reference`] engine is the specification. The fast one compiles the netlist in stages:
//!
//! 1. [`lower`] copies what is needed into a [`graph`] of scalars and flat arrays, which simplifies as it grows.
//! 2. [`schedule`] groups the work into passes, and decides which arrays are stored.
//! 3. [`machine`] lays out memory and links each operation to a [`kernel`], or to the machine code that `jit`
//!    makes. It runs each pass a tile at a time, and skips idle tiles and idle time.

mod allocator;
mod graph;
#[cfg(feature = "jit")]
mod jit;
mod kernel;
mod lower;
mod machine;
#[cfg(test)]
pub mod random;
mod reference;
mod schedule;
mod state;

pub use allocator::Allocator;
pub use state::{DelayState, Forces, Inputs, Moment};

use crate::netlist::{DelayId, InputId, Netlist, NodeId};
use crate::value::{Bits, Column, Repr};
use kernel::Isa;

/// Which engine to use. They all give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    /// The fastest for the diagram.
    #[default]
    Auto,
    /// The specification: slow and obvious.
    Reference,
    /// Only the instructions that every processor of this kind has, and no machine code made.
    Portable,
    /// AVX2 if this processor has it, and no machine code made.
    Vector,
    /// As `Auto`, but with all its machine code made before the first scan.
    #[cfg(feature = "jit")]
    Jit,
    #[cfg(test)]
    Tuned(Tuning),
}

/// The choices that the fast engine leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    isa: Isa,
    /// The fewest cells for which small sums are worked out as bit planes.
    planes_from: usize,
    /// A multiple of 512 cells. More would save little, and wake more cells round each change.
    max_tile: usize,
    /// The most cells for which one loop works on lanes of every width.
    max_mixed: usize,
    /// How many scans are interpreted before a slow compiler makes machine code. With `None`, none is ever made.
    compile_after: Option<u64>,
    /// Whether to pack copies and leap over idle time wherever that can be done, and not only where it pays.
    is_eager: bool,
}

impl Tuning {
    #[cfg(all(feature = "jit", target_arch = "x86_64"))]
    fn compiles_at_once(self) -> bool {
        self.compile_after.is_some() && self.isa != Isa::PORTABLE
    }
}

impl EngineKind {
    /// Each with its name on the command line.
    pub const ALL: &[(&str, EngineKind)] = &[
        ("auto", EngineKind::Auto),
        ("reference", EngineKind::Reference),
        ("portable", EngineKind::Portable),
        ("vector", EngineKind::Vector),
        #[cfg(feature = "jit")]
        ("jit", EngineKind::Jit),
    ];

    /// The fast engine in every way that it can run here, with thresholds that small diagrams cross.
    #[cfg(test)]
    pub fn variants() -> Vec<EngineKind> {
        let eager =
            |isa| Tuning { isa, planes_from: 0, max_tile: 512, max_mixed: 0, compile_after: None, is_eager: true };
        let compiled =
            [0, usize::MAX].map(|max_mixed| Tuning { max_mixed, compile_after: Some(3), ..eager(Isa::best()) });
        Isa::available().map(eager).chain(compiled).map(EngineKind::Tuned).chain([EngineKind::Auto]).collect()
    }

    /// For scans that keep time: one that does not stop to make machine code in the middle of a run.
    pub fn without_pauses(self) -> EngineKind {
        match self {
            #[cfg(feature = "jit")]
            EngineKind::Auto => EngineKind::Jit,
            chosen => chosen,
        }
    }

    fn tuning(self) -> Option<Tuning> {
        let vector = Tuning {
            isa: Isa::best(),
            planes_from: 512,
            max_tile: 4096,
            max_mixed: 64,
            compile_after: None,
            is_eager: false,
        };
        Some(match self {
            EngineKind::Reference => return None,
            // Cranelift takes about as long over an operation as interpreting it this many times does.
            EngineKind::Auto => {
                Tuning { compile_after: Some(if cfg!(debug_assertions) { 50_000 } else { 2_000 }), ..vector }
            }
            EngineKind::Portable => Tuning { isa: Isa::PORTABLE, ..vector },
            EngineKind::Vector => vector,
            #[cfg(feature = "jit")]
            EngineKind::Jit => Tuning { compile_after: Some(0), ..vector },
            #[cfg(test)]
            EngineKind::Tuned(tuning) => tuning,
        })
    }
}

/// All that an engine may read. Only the values of `inputs`, and `now`, change in its lifetime.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub netlist: &'a Netlist,
    pub inputs: &'a Inputs,
    pub forces: &'a Forces,
    pub seed: u64,
    pub now: i64,
}

/// An engine pauses between evaluating a scan and storing its delays, and keeps every delay.
/// What it does not have at hand is worked out from there by [`Moment`].
pub trait Engine: Send {
    /// Takes these delays, by id, and the context's inputs. An evaluation comes next.
    fn restore(&mut self, context: Context, delays: &[DelayState]);
    /// Tells of a cell of `Context::inputs` that changed, between a store and an evaluation.
    fn set_input(&mut self, input: InputId, cell: usize, bits: Bits);
    fn evaluate(&mut self, context: Context);
    /// Ends the scan that was last evaluated, in the context that it had.
    fn store(&mut self, context: Context);
    /// Stores and evaluates up to `scans` times with the inputs as they are, and gives how often.
    /// It stops after a scan in which one of `stops`, each an observed BOOL, holds.
    fn run(&mut self, context: Context, scans: u64, stops: &[NodeId]) -> u64;
    /// How many of the next `limit` scans are known to leave observed nodes as they are, if the inputs stay. It
    /// gives none unless [`Engine::run`] would leap over them.
    fn steady_scans(&mut self, context: Context, limit: u64, nodes: &[NodeId]) -> u64;
    /// A node's value in the scan that was last evaluated, if it is at hand. A fast engine has
    /// every observed node at hand.
    fn peek(&self, node: NodeId, cell: usize) -> Option<Bits>;
    /// [`Engine::peek`] for all of a node's cells.
    fn peek_all(&self, node: NodeId, repr: Repr, cells: usize) -> Option<Column>;
    /// The oldest value of a delay's cell, once it has filled.
    fn stored(&self, delay: DelayId, cell: usize) -> Option<Bits>;
    fn save(&self, delay: DelayId) -> DelayState;
}

/// An engine whose delays hold `delays`, by id, and which has yet to evaluate.
pub fn build(kind: EngineKind, context: Context, observed: &[NodeId], delays: Vec<DelayState>) -> Box<dyn Engine> {
    let Some(tuning) = kind.tuning() else { return Box::new(reference::Reference::new(delays)) };
    let mut machine = machine::Machine::new(context, observed, tuning);
    machine.restore(context, &delays);
    Box::new(machine)
}
