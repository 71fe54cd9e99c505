//! The SAT solver, which takes in the gates of a graph as they are asked about (Tseitin's encoding).
//! Only this file knows which solver it is.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};

use super::aig::{Aig, Lit};
use crate::proof::meter::Meter;

/// The work that one call may do, about.
const WORK_PER_CALL: u64 = 20_000_000;
const WORK_PER_PROPAGATION: u64 = 120;
const WORK_PER_CONFLICT: u64 = 7_000;
const WORK_PER_VARIABLE: u64 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    /// Asking again goes on from what has been learnt.
    Undecided,
}

/// It serves one graph, which may grow.
pub struct Sat {
    solver: Solver<Brake>,
    /// For each node that the solver knows.
    variables: Vec<Option<batsat::Var>>,
    /// How many conflicts a call may take: as many as would have used up its work in the last long call.
    patience: u64,
    buffer: Vec<batsat::Lit>,
}

struct Brake {
    meter: Meter,
    conflicts_left: u64,
    learnt_literals: usize,
    calls: Cell<u32>,
    has_stopped: Cell<bool>,
}

impl Callbacks for Brake {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.learnt_literals += clause.len();
    }

    fn on_delete_clause(&mut self, clause: &[batsat::Lit]) {
        self.learnt_literals = self.learnt_literals.saturating_sub(clause.len());
    }

    fn stop(&self) -> bool {
        self.calls.set(self.calls.get().wrapping_add(1));
        if self.calls.get().is_multiple_of(1024) {
            self.has_stopped.set(self.meter.must_stop());
        }
        self.conflicts_left == 0 || self.has_stopped.get()
    }
}

impl Sat {
    pub fn new(meter: &Meter) -> Sat {
        let (meter, calls, has_stopped) = (meter.clone(), Cell::new(0), Cell::new(false));
        let brake = Brake { meter, conflicts_left: 0, learnt_literals: 0, calls, has_stopped };
        // The solver forgets how many learnt clauses it may keep whenever it is asked again.
        let options = SolverOpts { min_learnts_lim: 6_000, ..SolverOpts::default() };
        let mut solver = Solver::new(options, brake);
        let zero = solver.new_var_default();
        solver.add_clause_reuse(&mut vec![batsat::Lit::new(zero, false)]);
        Sat { solver, variables: vec![Some(zero)], patience: 300, buffer: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.solver.num_vars() as usize * 400 + self.solver.cb().learnt_literals * 8
    }

    /// From now on, one of these holds.
    pub fn add_clause(&mut self, aig: &Aig, clause: &[Lit]) {
        clause.iter().for_each(|&lit| self.encode(aig, lit));
        self.add(clause);
    }

    /// Whether all of these can hold.
    pub fn solve(&mut self, aig: &Aig, assumptions: &[Lit]) -> Answer {
        assumptions.iter().for_each(|&lit| self.encode(aig, lit));
        let assumptions: Vec<batsat::Lit> = assumptions.iter().filter_map(|&lit| self.literal(lit)).collect();
        let work = |solver: &Solver<Brake>| {
            solver.num_propagations() * WORK_PER_PROPAGATION + solver.num_conflicts() * WORK_PER_CONFLICT
        };
        let before = work(&self.solver);
        self.solver.cb_mut().conflicts_left = self.patience;
        let result = self.solver.solve_limited(&assumptions);
        let spent = work(&self.solver) - before + 1_000;
        self.solver.cb().meter.spend(spent);
        match result {
            _ if result == lbool::TRUE => Answer::Yes,
            _ if result == lbool::FALSE => Answer::No,
            _ => {
                self.patience = (self.patience * WORK_PER_CALL / spent).clamp(200, 5_000);
                Answer::Undecided
            }
        }
    }

    /// After a yes: the value of a leaf, or of a gate that was asked about.
    pub fn value(&self, lit: Lit) -> bool {
        self.literal(lit).map_or(lit.is_negated(), |literal| self.solver.value_lit(literal) == lbool::TRUE)
    }

    /// After a yes: the value of every node.
    pub fn model(&self, aig: &Aig) -> Vec<bool> {
        self.solver.cb().meter.spend(aig.count() as u64 * 5);
        aig.evaluate(|leaf| self.value(leaf))
    }

    /// After a no: whether this assumption was needed for it.
    pub fn was_needed(&self, lit: Lit) -> bool {
        self.literal(lit).is_some_and(|literal| self.solver.unsat_core_contains_lit(!literal))
    }

    pub fn knows(&self, lit: Lit) -> bool {
        self.literal(lit).is_some()
    }

    fn literal(&self, lit: Lit) -> Option<batsat::Lit> {
        Some(batsat::Lit::new((*self.variables.get(lit.node())?)?, !lit.is_negated()))
    }

    fn add(&mut self, clause: &[Lit]) {
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        buffer.extend(clause.iter().map(|&lit| self.literal(lit).expect("it has been encoded")));
        self.solver.add_clause_reuse(&mut buffer);
        self.buffer = buffer;
    }

    fn encode(&mut self, aig: &Aig, lit: Lit) {
        if self.knows(lit) {
            return;
        }
        self.variables.resize(aig.count(), None);
        let mut pending = vec![lit];
        while let Some(&wanted) = pending.last() {
            if self.knows(wanted) {
                pending.pop();
                continue;
            }
            let (gate, choice) = (aig.gate(wanted.node()), as_choice(aig, wanted.node()));
            let operands = choice.or(gate.map(|[a, b]| [a, b, b]));
            if let Some(operand) = operands.into_iter().flatten().find(|&operand| !self.knows(operand)) {
                pending.push(operand);
                continue;
            }
            self.variables[wanted.node()] = Some(self.solver.new_var_default());
            self.solver.cb().meter.spend(WORK_PER_VARIABLE);
            let out = wanted.is(!wanted.is_negated());
            if let Some([condition, a, b]) = choice {
                for (taken, value) in [(condition, a), (!condition, b)] {
                    self.add(&[!taken, !value, out]);
                    self.add(&[!taken, value, !out]);
                }
                if a != !b {
                    self.add(&[!a, !b, out]);
                    self.add(&[a, b, !out]);
                }
            } else if let Some([a, b]) = gate {
                self.add(&[!out, a]);
                self.add(&[!out, b]);
                self.add(&[out, !a, !b]);
            }
        }
    }
}

/// The condition and the two values, if three gates make a multiplexer or an XOR. It then takes one variable.
fn as_choice(aig: &Aig, node: usize) -> Option<[Lit; 3]> {
    let [left, right] = aig.gate(node).filter(|operands| operands.iter().all(|operand| operand.is_negated()))?;
    let ([a, b], [c, d]) = (aig.gate(left.node())?, aig.gate(right.node())?);
    let pairings = [(a, b, c, d), (a, b, d, c), (b, a, c, d), (b, a, d, c)];
    pairings.into_iter().find(|&(one, _, other, _)| one == !other).map(|(condition, a, _, b)| [condition, !a, !b])
}
