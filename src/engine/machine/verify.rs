//! Checks, when linking, that all that a kernel may touch lies within an allocation of the right width.
//!
//! Kernels and loops go through raw pointers. This makes a mistake in an earlier stage a panic before the first
//! scan, where it would be an overrun.

use super::arena::Arena;
use crate::engine::graph::{Graph, Kind, Var};
use crate::engine::kernel::{CHUNK, Operand};
use crate::value::Repr;

/// How a kernel uses an operand.
#[derive(Clone, Copy)]
pub enum Footprint {
    /// The cells of the tile at hand.
    Tile(Repr),
    /// Any of so many cells, wherever the tile is.
    Cells(Repr, usize),
}

/// The output and then the inputs of a variable's kernel, by what the kernel was chosen for and not by
/// what the operands claim to be.
pub fn footprints(graph: &Graph, var: Var) -> Vec<Footprint> {
    use Footprint::*;
    let def = &graph[var];
    match def.kind {
        Kind::Position(..) => vec![Tile(Repr::U32)],
        Kind::Apply(op, repr, _) => {
            let signature = op.signature(repr);
            vec![Tile(signature.result), Tile(signature.operands[0]), Tile(signature.operands[1])]
        }
        Kind::Logic(..) => vec![Tile(Repr::Bool); 4],
        Kind::Select(_) => vec![Tile(def.repr), Tile(Repr::Bool), Tile(def.repr), Tile(def.repr)],
        Kind::Copy(_) | Kind::Rotate(..) => vec![Tile(def.repr); 2],
        Kind::Spread(_, layout) => {
            let last: usize = graph.layouts[layout as usize].iter().map(|&(len, stride)| (len - 1) * stride).sum();
            vec![Tile(def.repr), Cells(def.repr, last + 1)]
        }
        Kind::Gather(source, _) => vec![Tile(def.repr), Cells(def.repr, graph[source].cells), Tile(Repr::U32)],
        Kind::Reduce(reduction, repr, _) => vec![Cells(reduction.result(repr), def.cells), Tile(repr)],
        kind => unreachable!("{kind:?} has no kernel"),
    }
}

impl Footprint {
    /// In a pass over `cells`, of which at most `span` are worked out at once.
    pub fn fits(self, arena: &Arena, operand: Operand, cells: usize, span: usize) -> bool {
        let (repr, touched) = match self {
            Footprint::Cells(repr, cells) => (repr, cells),
            Footprint::Tile(repr) if operand.step == 0 => (repr, CHUNK),
            Footprint::Tile(repr) if operand.lead == 0 => (repr, span.min(cells)),
            Footprint::Tile(repr) => (repr, cells),
        };
        let chunk_bytes = repr.width() * CHUNK as u32 / 8;
        [operand.step, operand.lead].iter().all(|bytes| [0, chunk_bytes].contains(bytes))
            && arena.holds(operand.at, repr, touched)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_fits_only_an_allocation_of_its_width_and_length() {
        let mut arena = Arena::default();
        let [strip, _neighbour] = [(); 2].map(|()| arena.strip(Repr::U16, 1000, 0));
        let whole = Operand { at: strip.at, step: 128, lead: 128 };
        let fits = |footprint: Footprint, operand, cells| footprint.fits(&arena, operand, cells, 512);

        assert!(fits(Footprint::Tile(Repr::I16), whole, 1000));
        assert!(!fits(Footprint::Tile(Repr::I16), whole, 1100));
        assert!(fits(Footprint::Tile(Repr::I16), Operand { lead: 0, ..whole }, 1100));
        assert!(!fits(Footprint::Tile(Repr::I32), whole, 100));
        assert!(!fits(Footprint::Tile(Repr::I16), Operand { at: strip.moved(64).at, ..whole }, 1000));
        assert!(!fits(Footprint::Tile(Repr::I16), Operand { at: strip.moved(-64).at, ..whole }, 100));
        assert!(!fits(Footprint::Cells(Repr::I16, 1100), whole, 1));
    }
}
