//! Netlist to scans.
//!
//! The [`reference`] engine is the specification. The fast one compiles the netlist in stages:
//!
//! 1. [`lower`] copies what is needed into a [`graph`] of flat arrays, which simplifies as it grows.
//! 2. [`schedule`] groups the work into passes, and decides which arrays are stored.
//! 3. [`machine`] lays out memory and picks a [`kernel`] for each operation. It runs each pass a
//!    tile at a time and skips idle tiles. With the `jit` feature it also makes machine code.

mod allocator;
mod graph;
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
    /// The widest vectors that this processor has, and no machine code made.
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
    largest_tile: usize,
    /// The fewest cells for which a pass is fused into machine code, where the processor allows.
    fuse_from: usize,
    /// How many scans are interpreted before machine code is made.
    compile_after: u64,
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
            |isa| Tuning { isa, planes_from: 0, largest_tile: 512, fuse_from: usize::MAX, compile_after: u64::MAX };
        let compiled_midway = Tuning { fuse_from: 0, compile_after: 3, ..eager(Isa::best()) };
        let narrower = Isa::available().filter(|&isa| isa != Isa::PORTABLE && isa != Isa::best());
        let fused = narrower.map(|isa| Tuning { fuse_from: 0, ..eager(isa) });
        let tuned = Isa::available().map(eager).chain(fused).chain([compiled_midway]).map(EngineKind::Tuned);
        tuned.chain([EngineKind::Auto]).collect()
    }

    /// For scans that keep time: one that does not stop to make machine code in the middle of a run.
    pub fn without_pauses(self) -> EngineKind {
        match self {
            EngineKind::Auto if cfg!(debug_assertions) => EngineKind::Portable,
            #[cfg(feature = "jit")]
            EngineKind::Auto => EngineKind::Jit,
            chosen => chosen,
        }
    }

    fn tuning(self) -> Option<Tuning> {
        let vector = Tuning {
            isa: Isa::best(),
            planes_from: 512,
            largest_tile: 4096,
            fuse_from: usize::MAX,
            compile_after: u64::MAX,
        };
        let portable = Tuning { isa: Isa::PORTABLE, ..vector };
        Some(match self {
            EngineKind::Reference => return None,
            // Unoptimised, a vector loop is only a longer loop, and Cranelift is very slow.
            EngineKind::Auto if cfg!(debug_assertions) => Tuning { compile_after: 50_000, ..portable },
            // Compiling an operation costs about as much as interpreting it this many times.
            EngineKind::Auto => Tuning { fuse_from: 512, compile_after: 2_000, ..vector },
            EngineKind::Portable => portable,
            EngineKind::Vector => vector,
            #[cfg(feature = "jit")]
            EngineKind::Jit => Tuning { fuse_from: 0, compile_after: 0, ..vector },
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
