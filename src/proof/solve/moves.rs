//! What a move is: which inputs it sets, to what, and a solution as a list of them.

use super::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::netlist::{Input, InputId, Netlist, SignalDecl};
use crate::proof::question::{Change, Question};
use crate::proof::words::{Domain, Interval, key};
use crate::syntax::{Expr, Text};
use crate::trace::write_inputs;
use crate::value::{Bits, Type, Value};

const MAX_MOVES: u128 = 1 << 16;

/// A cell of an input that moves set.
pub struct Mover {
    pub input: InputId,
    pub cell: usize,
    pub ty: Type,
    /// It rests at what it holds when the search starts.
    pub domain: Domain,
}

#[derive(Clone, Debug)]
pub struct Move {
    /// The scans that pass before it.
    pub wait: u64,
    /// The cells that leave their rest for one scan.
    pub cells: Vec<(InputId, usize, Value)>,
    /// What those that are no pulses are given in the scan after.
    pub released: Vec<(InputId, usize, Value)>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub moves: Vec<Move>,
    /// The scans after the last move, up to that of the goal.
    pub last_wait: u64,
}

/// Lets only the inputs with `move` change; failing those, the pulses; failing those, all.
pub fn choose_moves(question: &mut Question) -> Result<()> {
    let netlist = &question.sides[0].netlist;
    let named = |is_chosen: &dyn Fn(&Input) -> bool| {
        let chosen = netlist.inputs.iter().filter(|input| is_chosen(input));
        let names: Vec<Text> =
            chosen.map(|input| Text::standalone("move", &netlist.signals[input.signal].name)).collect();
        Some(names).filter(|names| !names.is_empty())
    };
    let is_marked =
        |input: &Input| matches!(&netlist.signals[input.signal].decl, SignalDecl::Input(decl) if decl.is_move);
    let names = named(&is_marked).or_else(|| named(&|input| input.pulse)).unwrap_or_default();
    names.into_iter().try_for_each(|name| question.let_change(&Expr::parse(name)?))
}

impl Mover {
    pub fn new(netlist: &Netlist, input: InputId, cell: usize, rest: Bits) -> Mover {
        let declared = &netlist.inputs[input];
        let ty = netlist.nodes[netlist.signals[declared.signal].node].ty;
        let repr = ty.repr();
        let range = match (declared.range, ty) {
            (Some([low, high]), _) => Interval::new(key(repr, low.bits()), key(repr, high.bits())),
            (None, Type::Enum(_)) => Interval::new(0, *ty.range().end()),
            (None, _) => Interval::full(repr),
        };
        let mut parts = vec![range];
        for extra in [declared.init.get(cell), rest].map(|bits| Interval::of(repr, bits)) {
            if !parts.iter().any(|part| part.includes(extra)) {
                parts.push(extra);
            }
        }
        Mover { input, cell, ty, domain: Domain { repr, parts, rest, pulse: declared.pulse } }
    }

    fn values(&self) -> Option<Vec<Bits>> {
        self.domain.values(MAX_MOVES as usize)
    }
}

/// Every combination of the movers' values.
pub struct Moves {
    movers: Vec<Mover>,
    /// For each mover, with its rest first.
    values: Vec<Vec<Bits>>,
}

impl Moves {
    pub fn new(netlist: &Netlist, movers: Vec<Mover>) -> Result<Moves> {
        let mut count = 1;
        let mut values = Vec::new();
        for mover in &movers {
            let own = mover.values();
            count *= own.as_ref().map_or(MAX_MOVES + 1, |own| own.len() as u128);
            if count > MAX_MOVES {
                let name = &netlist.signals[netlist.inputs[mover.input].signal].name;
                let help = match mover.ty.is_real() {
                    true => {
                        "a real cannot be a move: hold it with `--set`, or name the moves with `--using` or `move: true`"
                    }
                    false => "give the inputs a narrower `range`, or name fewer with `--using` or `move: true`",
                };
                let message = format!("with `{name}`, the inputs make more moves than the limit of 65,536");
                return Err(Diagnostic::new(Code::Limit, message).help(help).into());
            }
            values.extend(own);
        }
        Ok(Moves { movers, values })
    }

    /// Their numbers, those that set the fewest cells first. Move 0 sets none.
    pub fn in_order(&self) -> Vec<u32> {
        let mut numbers: Vec<u32> = (0..self.values.iter().map(Vec::len).product::<usize>() as u32).collect();
        numbers.sort_by_cached_key(|&number| {
            self.row(number).iter().zip(&self.values).filter(|(bits, all)| **bits != all[0]).count()
        });
        numbers
    }

    /// A value for each mover.
    pub fn row(&self, number: u32) -> Vec<Bits> {
        let mut rest = number as usize;
        let digit = |values: &Vec<Bits>| {
            let value = values[rest % values.len()];
            rest /= values.len();
            value
        };
        self.values.iter().map(digit).collect()
    }

    pub fn describe(&self, number: u32, wait: u64) -> Move {
        let mut described = Move { wait, cells: Vec::new(), released: Vec::new() };
        for (&Mover { input, cell, ty, ref domain }, bits) in self.movers.iter().zip(self.row(number)) {
            if bits != domain.rest {
                described.cells.push((input, cell, Value::new(ty, bits)));
                if !domain.pulse {
                    described.released.push((input, cell, Value::new(ty, domain.rest)));
                }
            }
        }
        described
    }
}

impl Puzzle {
    /// The scan in which a solution meets the goal.
    pub fn last_scan(&self, solution: &Solution) -> u64 {
        self.opening_scans() + solution.moves.iter().map(|played| played.wait + 1).sum::<u64>() + solution.last_wait
    }

    /// The input table that plays the opening, and then the solution.
    pub fn table(&self, solution: &Solution) -> String {
        let changes = self.side().opening.iter().copied().chain(self.changes(solution));
        write_inputs(&self.side().netlist, changes, self.last_scan(solution))
    }

    pub(super) fn changes(&self, solution: &Solution) -> Vec<Change> {
        let (side, mut scan, last) = (self.side(), self.opening_scans(), self.last_scan(solution));
        let mut changes = Vec::new();
        for (&(input, cell), &value) in &side.held {
            let until = if side.netlist.inputs[input].pulse { last } else { scan + 1 };
            changes.extend((scan + 1..=until).map(|scan| (scan, input, cell, value)));
        }
        for played in &solution.moves {
            scan += played.wait + 1;
            changes.extend(played.cells.iter().map(|&(input, cell, value)| (scan, input, cell, value)));
            changes.extend(played.released.iter().map(|&(input, cell, value)| (scan + 1, input, cell, value)));
        }
        changes.retain(|change| change.0 <= last);
        changes
    }
}
