//! A copy of the circuit for each move, with that move's inputs folded in. The copies share all that they can.

use rustc_hash::FxHashSet;

use super::moves::Moves;
use super::program::{Program, Wire};
use crate::proof::bits::{Aig, Circuit, Lit};
use crate::proof::meter::Meter;
use crate::proof::words::{Ranges, System};

/// For all moves together.
const MAX_GATES: usize = 6_000_000;

/// What a scan with one move's inputs does.
pub struct Cofactor {
    pub number: u32,
    /// The next value of each bit of the state that it may change.
    pub changes: Vec<(usize, Wire)>,
    /// The goal, or a clock that may part from the diagram's.
    pub trouble: Wire,
    pub goal: Wire,
    pub assumed: Wire,
}

pub struct Compiled {
    /// Every move that differs from those before it.
    pub playing: Program,
    pub moves: Vec<Cofactor>,
    /// The scan in which nothing is done, with the bits of `closer`.
    pub resting: Program,
    pub rest: Cofactor,
    pub closer: Vec<Wire>,
}

/// The system's outputs are trouble, the goal and `closer`. `None` if it is too large, or time is up.
pub fn compile(system: &System, ranges: &Ranges, circuit: &Circuit, moves: &Moves, meter: &Meter) -> Option<Compiled> {
    let (mut aig, bits) = (circuit.aig.clone(), circuit.state.len());
    let flags = [circuit.lit(system.outputs[0]), circuit.lit(system.outputs[1]), circuit.assumed];
    let roots = [&circuit.next[..], &flags].concat();
    let widths: Vec<(usize, usize)> =
        system.inputs().into_iter().map(|(place, term)| (place, ranges[term].width())).collect();
    let mut cofactors = Cofactors::new(&aig, &circuit.free_leaves);
    let (mut copies, mut known, mut closer) = (Vec::new(), FxHashSet::default(), Vec::new());
    for number in moves.in_order() {
        let row = moves.row(number);
        let values = widths.iter().flat_map(|&(place, width)| (0..width).map(move |bit| (place, bit)));
        cofactors.fix(&mut aig, circuit.free_leaves.iter().zip(values.map(|(place, bit)| row[place] >> bit & 1 == 1)));
        if number == 0 {
            closer = circuit.words[system.outputs[2]].iter().map(|&bit| cofactors.image(bit)).collect();
        }
        let changed = roots.iter().map(|&root| cofactors.image(root)).enumerate();
        let copy: Vec<(usize, Lit)> = changed.filter(|&(place, lit)| circuit.state.get(place) != Some(&lit)).collect();
        if known.insert(copy.clone()) {
            copies.push((number, copy));
        }
        if aig.count() > MAX_GATES || meter.must_stop() {
            return None;
        }
    }
    let lits = |copy: &[(usize, Lit)]| -> Vec<Lit> { copy.iter().map(|&(_, lit)| lit).collect() };
    let scan = |program: &Program, (number, copy): &(u32, Vec<(usize, Lit)>)| {
        let mut changes: Vec<(usize, Wire)> = copy.iter().map(|&(place, lit)| (place, program.wire(lit))).collect();
        let flags = changes.split_off(changes.len() - flags.len());
        Cofactor { number: *number, changes, trouble: flags[0].1, goal: flags[1].1, assumed: flags[2].1 }
    };
    let playing = Program::new(&aig, bits, copies.iter().flat_map(|(_, copy)| lits(copy)));
    let resting = Program::new(&aig, bits, lits(&copies[0].1).into_iter().chain(closer.iter().copied()));
    Some(Compiled {
        moves: copies.iter().map(|copy| scan(&playing, copy)).collect(),
        rest: scan(&resting, &copies[0]),
        closer: closer.iter().map(|&bit| resting.wire(bit)).collect(),
        playing,
        resting,
    })
}

/// Makes again, within the same graph, only the gates that some leaves reach.
struct Cofactors {
    gates: Vec<(usize, [Lit; 2])>,
    /// For those leaves and gates.
    images: Vec<Option<Lit>>,
}

impl Cofactors {
    fn new(aig: &Aig, leaves: &[Lit]) -> Cofactors {
        let (mut gates, mut images) = (Vec::new(), vec![None; aig.count()]);
        leaves.iter().for_each(|leaf| images[leaf.node()] = Some(Lit::FALSE));
        for node in 0..aig.count() {
            if let Some(operands) =
                aig.gate(node).filter(|operands| operands.iter().any(|operand| images[operand.node()].is_some()))
            {
                images[node] = Some(Lit::FALSE);
                gates.push((node, operands));
            }
        }
        Cofactors { gates, images }
    }

    fn fix<'a>(&mut self, aig: &mut Aig, leaves: impl Iterator<Item = (&'a Lit, bool)>) {
        leaves.for_each(|(leaf, value)| self.images[leaf.node()] = Some(Lit::TRUE.is(value)));
        for place in 0..self.gates.len() {
            let (node, [a, b]) = self.gates[place];
            self.images[node] = Some(aig.and(self.image(a), self.image(b)));
        }
    }

    fn image(&self, lit: Lit) -> Lit {
        match self.images[lit.node()] {
            Some(image) => image.is(!lit.is_negated()),
            None => lit,
        }
    }
}
