//! What is to be solved: a question with a goal.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::elaborate::{self, ProbeOptions};
use crate::netlist::{Netlist, NodeId, NodeKind, SpaceId, Step};
use crate::proof::question::{Question, Side};
use crate::runtime::Checkpoint;
use crate::syntax::{Expr, GoalDecl};
use crate::value::{Op, Type};

pub struct Puzzle {
    /// About one diagram. Its free inputs are those that a move sets.
    pub question: Question,
    /// A run to go on from, in place of the question's opening.
    pub resumed: Option<Checkpoint>,
    pub(super) goal: NodeId,
    pub(super) closer: Option<NodeId>,
    /// TRUE at the goal, and where an assumption fails.
    pub(super) stop: NodeId,
}

impl Puzzle {
    pub fn new(mut question: Question, goal: &GoalDecl) -> Result<Puzzle> {
        question.seed.get_or_insert(0);
        let Side { netlist, assumptions, .. } = &mut question.sides[0];
        let (until, _) = single(netlist, &goal.until, Some(Type::Bool), "put it in ALL( ) or ANY( )")?;
        let mut closer = None;
        if let Some(expr) = &goal.closer {
            let (node, ty) = single(netlist, expr, None, "put it in SUM( ) or COUNT( )")?;
            if !ty.is_number() && ty != Type::Time {
                let error = Diagnostic::new(Code::TypeMismatch, format!("`closer` is a number, not {ty}"));
                return Err(error.at(&expr.text.span).help("it should be smaller nearer the goal").into());
            }
            closer = Some(node);
        }
        let stop = assumptions.iter().fold(until, |so_far, &(_, fails)| {
            let either = netlist.add(NodeKind::Binary(Op::Or, so_far, fails), Type::Bool, SpaceId::SINGLE);
            netlist.order.push(Step::Node(either));
            either
        });
        Ok(Puzzle { question, resumed: None, goal: until, closer, stop })
    }

    /// The errors in a diagram's `goal`.
    pub fn check(netlist: &Netlist, goal: &GoalDecl) -> Result<()> {
        Puzzle::new(Question::new(vec![Side::new(netlist.clone())]), goal).map(drop)
    }

    pub fn is_guided(&self) -> bool {
        self.closer.is_some()
    }

    pub(super) fn side(&self) -> &Side {
        &self.question.sides[0]
    }

    /// How many scans have run when the search starts.
    pub fn opening_scans(&self) -> u64 {
        self.resumed.as_ref().map_or(self.question.opening_scans, |resumed| resumed.drive.scan)
    }
}

fn single(netlist: &mut Netlist, expr: &Expr, ty: Option<Type>, help: &str) -> Result<(NodeId, Type)> {
    let probe = elaborate::probe(netlist, expr, &ProbeOptions { ty, ..ProbeOptions::default() })?;
    if probe.shape.is_some() {
        let error = Diagnostic::new(Code::GridShape, "a goal takes one value here, and this is a grid");
        return Err(error.at(&expr.text.span).help(help).into());
    }
    Ok((probe.node, probe.ty))
}
