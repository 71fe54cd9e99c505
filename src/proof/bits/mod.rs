//! A system as a circuit of AND gates, and the SAT solver that answers questions about one.

mod aig;
mod arithmetic;
mod circuit;
mod float;
mod operation;
mod sat;

pub use aig::{Aig, Copier, Lit};
pub use arithmetic::{constant, resize};
pub use circuit::{Arithmetic, Circuit, is_hard};
pub use sat::{Answer, Sat};
