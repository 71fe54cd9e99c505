//! What tests ought to reach, each as a condition on the nodes of a netlist.

use super::constants::{Fact, propagate};
use crate::diagnostic::Span;
use crate::netlist::{Netlist, NodeId, NodeKind, Table};
use crate::runtime::Runtime;
use crate::value::{Bits, Op, Reduction, Type};

/// A place in [`Goals::clauses`].
pub type ClauseId = usize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GoalSubject {
    /// A BOOL by name, which must be both FALSE and TRUE.
    Bool(String),
    /// Anything else: its rank among those at one place, and what to say if it never happens.
    Event(usize, String),
}

pub struct Goal {
    pub span: Span,
    pub subject: GoalSubject,
    /// What reaches it: for a BOOL, being FALSE and being TRUE; for an event, one clause twice.
    pub clauses: [ClauseId; 2],
    /// Whether this placing leaves it to the tests. If none does, it is a constant.
    pub is_open: bool,
}

/// A node has a value, in a cell where another clause holds.
struct Clause {
    node: NodeId,
    bits: Bits,
    within: Option<ClauseId>,
    is_possible: bool,
    varies: bool,
}

pub struct Goals {
    pub goals: Vec<Goal>,
    clauses: Vec<Clause>,
    facts: Table<NodeId, Fact>,
}

impl Goals {
    pub fn new(netlist: &Netlist) -> Goals {
        Goals { goals: Vec::new(), clauses: Vec::new(), facts: propagate(netlist) }
    }

    pub fn clause(&mut self, node: NodeId, bits: Bits, within: Option<ClauseId>) -> ClauseId {
        let outer = within.map(|outer| &self.clauses[outer]);
        let is_possible = outer.is_none_or(|outer| outer.is_possible)
            && !matches!(self.facts[node], Fact::Uniform(other) if other != bits);
        let varies = outer.is_some_and(|outer| outer.varies) || self.facts[node] == Fact::Varies;
        self.clauses.push(Clause { node, bits, within, is_possible, varies });
        self.clauses.len() - 1
    }

    /// An `EN`. What is constant under it stays a constant.
    pub fn enable(&mut self, node: NodeId, within: Option<ClauseId>) -> ClauseId {
        let clause = self.clause(node, 1, within);
        self.clauses[clause].varies = false;
        clause
    }

    pub fn add_event(&mut self, span: &Span, rank: usize, missed: String, clause: ClauseId) {
        self.add(span, GoalSubject::Event(rank, missed), [clause; 2]);
    }

    /// It counts even if it always runs, as statements do in any other tool.
    pub fn add_statement(&mut self, span: &Span, missed: String, clause: ClauseId) {
        let (subject, is_open) = (GoalSubject::Event(0, missed), self.clauses[clause].is_possible);
        self.goals.push(Goal { span: span.clone(), subject, clauses: [clause; 2], is_open });
    }

    pub fn add(&mut self, span: &Span, subject: GoalSubject, clauses: [ClauseId; 2]) {
        let is_open = clauses.iter().all(|&clause| self.clauses[clause].is_possible && self.clauses[clause].varies);
        self.goals.push(Goal { span: span.clone(), subject, clauses, is_open });
    }

    /// The clauses that the goals ask for, in order.
    pub fn wanted(&self) -> impl Iterator<Item = ClauseId> + '_ {
        self.goals
            .iter()
            .flat_map(|goal| match goal.subject {
                GoalSubject::Bool(_) => &goal.clauses[..],
                GoalSubject::Event(..) => &goal.clauses[..1],
            })
            .copied()
    }

    /// For each of [`Goals::wanted`], a BOOL that tells whether it holds in any cell.
    pub fn compile(&self, runtime: &mut Runtime) -> Vec<NodeId> {
        runtime.extend(|netlist| {
            let mut nodes: Vec<NodeId> = Vec::new();
            for clause in &self.clauses {
                let own = equals(netlist, clause.node, clause.bits);
                nodes.push(clause.within.map_or(own, |outer| binary(netlist, Op::And, nodes[outer], own)));
            }
            self.wanted().map(|clause| reduce(netlist, Reduction::Any, nodes[clause])).collect()
        })
    }
}

pub fn binary(netlist: &mut Netlist, op: Op, a: NodeId, b: NodeId) -> NodeId {
    netlist.add_over(NodeKind::Binary(op, a, b), Type::Bool, &[a, b])
}

pub fn equals(netlist: &mut Netlist, node: NodeId, bits: Bits) -> NodeId {
    match (netlist.nodes[node].ty, bits) {
        (Type::Bool, 0) => netlist.add_over(NodeKind::Unary(Op::Not, node), Type::Bool, &[node]),
        (Type::Bool, _) => node,
        (ty, _) => {
            let value = netlist.add_along(NodeKind::Constant(bits), ty, None);
            binary(netlist, Op::Eq, node, value)
        }
    }
}

/// Over every axis.
pub fn reduce(netlist: &mut Netlist, reduction: Reduction, mut node: NodeId) -> NodeId {
    while !netlist.axes(node).is_empty() {
        node = netlist.add_reduction(reduction, node, Type::Bool);
    }
    node
}
