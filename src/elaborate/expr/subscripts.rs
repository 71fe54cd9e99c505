//! Paths to names that have dots or ranges, such as `recipe[i].dose` for `recipe[1..5].dose`.

use std::sync::Arc;

use super::Primitives;
use crate::netlist::{Definition, Netlist, NodeId};
use crate::syntax::{Step, TermId, Word};
use crate::value::{Bits, Op, Subscripts, Type};

/// The start of a path that one declared name takes up.
pub struct Head<'s> {
    /// If the name has dots: all of it, as one word.
    pub joined: Option<Word>,
    /// Those after the first word, to the last word of the name.
    pub steps: &'s [Step],
    pub rest: &'s [Step],
}

impl<'s> Head<'s> {
    pub fn new(definition: Option<&Definition>, first: &Word, steps: &'s [Step]) -> Head<'s> {
        let dotted = definition.and_then(|definition| definition.dotted(first, steps));
        let (steps, rest) = steps.split_at(dotted.as_ref().map_or(0, |&(_, taken)| taken));
        let end = fields(steps).last().map_or(first.range.end, |last| last.range.end);
        Head { joined: dotted.map(|(key, _)| Word { key: key.into(), range: first.range.start..end }), steps, rest }
    }

    /// The indices within the name and, if it is `ranged`, those straight after it; each with its position.
    pub fn take_indices(&mut self, ranged: bool) -> Vec<(usize, TermId)> {
        let trailing = self.rest.iter().take_while(|step| ranged && matches!(step, Step::Index(_))).count();
        let (mut position, mut indices) = (fields(self.steps).count(), Vec::new());
        for step in self.steps.iter().chain(&self.rest[..trailing]) {
            match step {
                Step::Field(_) => position -= 1,
                Step::Index(terms) => indices.extend(terms.iter().map(|&term| (position, term))),
            }
        }
        self.rest = &self.rest[trailing..];
        indices
    }
}

pub fn fields(steps: &[Step]) -> impl Iterator<Item = &Word> {
    steps.iter().filter_map(|step| if let Step::Field(field) = step { Some(field) } else { None })
}

/// The cell that an index for each dimension names, as a DINT; -1 if one is out of bounds.
pub fn cell_named(netlist: &mut Netlist, subscripts: &Arc<Subscripts>, indices: &[NodeId]) -> NodeId {
    let fixed: Option<Vec<i128>> = indices.iter().map(|&index| Some(netlist.constant(index)?.as_integer())).collect();
    let outside = netlist.literal(Type::Dint, u32::MAX.into());
    if let Some(fixed) = fixed {
        return subscripts.locate(fixed).map_or(outside, |cell| netlist.literal(Type::Dint, cell as Bits));
    }
    let mut offsets = Vec::new();
    for (dimension, &index) in subscripts.0.iter().zip(indices) {
        let wide = match netlist.type_of(index) {
            Type::Ulint => netlist.with(Op::Min, index, u32::MAX.into(), Type::Ulint),
            _ => index,
        };
        let wide = netlist.cast(wide, Type::Lint);
        let offset = netlist.with(Op::Sub, wide, dimension.low as Bits, Type::Lint);
        if indices.len() == 1 {
            return netlist.clamp(offset, dimension.len() as usize);
        }
        offsets.push((netlist.cast(offset, Type::Ulint), dimension.len()));
    }
    let (mut cell, mut inside) = (netlist.literal(Type::Ulint, 0), netlist.literal(Type::Bool, 1));
    for (offset, len) in offsets {
        let (scaled, fits) =
            (netlist.with(Op::Mul, cell, len, Type::Ulint), netlist.with(Op::Lt, offset, len, Type::Bool));
        cell = netlist.binary(Op::Add, scaled, offset, Type::Ulint);
        inside = netlist.binary(Op::And, inside, fits, Type::Bool);
    }
    let cell = netlist.cast(cell, Type::Dint);
    netlist.select(inside, outside, cell)
}
