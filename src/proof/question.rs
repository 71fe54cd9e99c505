//! What is asked about: one diagram or two, where the search starts, and what it may change.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::elaborate::{self, ProbeOptions};
use crate::netlist::{Input, InputId, Member, Netlist, NodeId, NodeKind, Probe, Role, Step};
use crate::syntax::Expr;
use crate::value::{Op, Reduction, Type, Value, fold_case};

/// A value for a cell of an input, from a scan on.
pub type Change = (u64, InputId, usize, Value);

pub struct Question {
    /// One diagram, or the two that are compared.
    pub sides: Vec<Side>,
    /// How many scans are played before the search starts.
    pub opening_scans: u64,
    /// `None` is every seed, and needs a cold start.
    pub seed: Option<u64>,
    pub out_of_range: bool,
    pub restarts: bool,
    /// The inputs that may change, as they were named.
    using: Vec<String>,
}

pub struct Side {
    pub netlist: Netlist,
    /// The inputs of the scans before the search, in order.
    pub opening: Vec<Change>,
    /// The cells that are held at a value throughout the search.
    pub held: BTreeMap<(InputId, usize), Value>,
    /// The cells that may change; `None` for all.
    using: Option<FxHashSet<(InputId, usize)>>,
    /// Each assumption as it was written, and a BOOL that is TRUE when it does not hold.
    pub(super) assumptions: Vec<(String, NodeId)>,
}

impl Side {
    pub fn new(netlist: Netlist) -> Side {
        Side { netlist, opening: Vec::new(), held: BTreeMap::new(), using: None, assumptions: Vec::new() }
    }

    pub fn is_free(&self, input: InputId, cell: usize) -> bool {
        !self.held.contains_key(&(input, cell))
            && self.using.as_ref().is_none_or(|cells| cells.contains(&(input, cell)))
    }

    pub(super) fn input(&self, input: InputId) -> Probe {
        self.netlist.top_level_probe(self.netlist.inputs[input].signal)
    }

    /// One BOOL that is TRUE when the condition is FALSE in any cell.
    pub(super) fn failure(&mut self, condition: &Expr) -> Result<(String, NodeId)> {
        let netlist = &mut self.netlist;
        let holds =
            elaborate::probe(netlist, condition, &ProbeOptions { ty: Some(Type::Bool), ..ProbeOptions::default() })?;
        let fails = netlist.add_over(NodeKind::Unary(Op::Not, holds.node), Type::Bool, &[holds.node]);
        netlist.order.push(Step::Node(fails));
        Ok((holds.label.split_whitespace().collect::<Vec<_>>().join(" "), self.in_any_cell(fails)))
    }

    pub(super) fn in_any_cell(&mut self, mut node: NodeId) -> NodeId {
        while !self.netlist.axes(node).is_empty() {
            node = self.netlist.add_reduction(Reduction::Any, node, Type::Bool);
            self.netlist.order.push(Step::Node(node));
        }
        node
    }
}

impl Question {
    /// From a cold start, for every seed, with every input free within its range.
    pub fn new(sides: Vec<Side>) -> Question {
        Question { sides, opening_scans: 0, seed: None, out_of_range: false, restarts: false, using: Vec::new() }
    }

    pub fn cycle(&self) -> i64 {
        self.sides[0].netlist.cycle
    }

    /// Starts the search after so many scans with these inputs, which are the first diagram's.
    pub fn open_with(&mut self, mut changes: Vec<Change>, scans: u64) {
        changes.retain(|change| change.0 <= scans);
        let mut openings = vec![Vec::new(); self.sides.len()];
        for (scan, input, cell, value) in changes {
            for (side, input) in self.namesakes(0, input) {
                let ty = self.sides[side].input(input).ty;
                let bits = match ty {
                    Type::Enum(declared) => declared.position(&value.to_string()).unwrap_or(0) as u64,
                    _ => value.bits(),
                };
                openings[side].push((scan, input, cell, Value::new(ty, bits)));
            }
        }
        self.sides.iter_mut().zip(openings).for_each(|(side, opening)| side.opening = opening);
        self.opening_scans = scans;
    }

    /// Counts a run only as long as this has held. It is read in the first diagram that has its names.
    pub fn assume(&mut self, condition: &Expr) -> Result<()> {
        let mut errors = None;
        for side in &mut self.sides {
            match side.failure(condition) {
                Ok(assumption) => {
                    side.assumptions.push(assumption);
                    return Ok(());
                }
                Err(found) => errors = errors.or(Some(found)),
            }
        }
        errors.map_or(Ok(()), Err)
    }

    /// Lets this input, or these cells of one, change. Once any has been named, no others may.
    pub fn let_change(&mut self, path: &Expr) -> Result<()> {
        let mut results = Vec::new();
        for side in &mut self.sides {
            let cells = side.using.get_or_insert_default();
            results.push(elaborate::target(&side.netlist, path).and_then(|target| {
                let message = || format!("`{}` is not an input of the diagram", path.text.value);
                let not_an_input = || Diagnostic::new(Code::Usage, message()).at(&path.text.span);
                let input = side.netlist.input_of(target.signal).ok_or_else(not_an_input)?;
                cells.extend(target.cells.iter().map(|&cell| (input, cell)));
                Ok(())
            }));
        }
        self.using.push(path.text.value.trim().into());
        results.into_iter().min_by_key(Result::is_err).unwrap_or(Ok(()))
    }

    /// The `range` that an input is taken to keep to. A pulse has none.
    pub(super) fn range(&self, input: &Input) -> Option<[Value; 2]> {
        input.range.filter(|_| !self.out_of_range && !input.pulse)
    }

    /// All that a verdict takes for granted, in words.
    pub fn assumed(&self) -> Vec<String> {
        let mut assumed = vec![match self.opening_scans {
            0 => "a cold start".into(),
            scans => format!("the first {} as given", counted(scans, "scan")),
        }];
        if self.restarts {
            assumed[0] += ", and any restarts";
        }
        let reads_seed = |side: &Side| side.netlist.nodes.iter().any(|node| matches!(node.kind, NodeKind::Seed));
        if let Some(seed) = self.seed.filter(|_| self.sides.iter().any(reads_seed)) {
            assumed.push(format!("SEED is {seed}"));
        }
        if !self.using.is_empty() {
            assumed.push(format!("no input changes but {}", self.using.join(", ")));
        }
        for (number, side) in self.sides.iter().enumerate() {
            for (id, input) in side.netlist.inputs.entries() {
                let probe = side.input(id);
                let held: Vec<_> =
                    side.held.range((id, 0)..=(id, usize::MAX)).map(|(&(_, cell), &value)| (cell, value)).collect();
                if held.len() == probe.cells() && held.iter().all(|cell| cell.1 == held[0].1) {
                    assumed.push(format!("{} is {}", probe.label, held[0].1));
                } else if let Some(shape) = probe.shape {
                    assumed.extend(
                        held.iter()
                            .map(|(cell, value)| format!("{}{} is {value}", probe.label, shape.subscript(*cell))),
                    );
                }
                let ranges =
                    self.namesakes(number, id).map(|(side, id)| self.range(&self.sides[side].netlist.inputs[id]));
                let is_bounded = ranges.into_iter().all(|range| range.is_some());
                if let Some([low, high]) = self.range(input).filter(|_| is_bounded)
                    && (0..probe.cells()).any(|cell| side.is_free(id, cell))
                {
                    let [low, high] = [low, high].map(|end| end.to_string().trim_end_matches(".0").to_owned());
                    assumed.push(format!("{} in [{low}, {high}]", probe.label));
                }
            }
            assumed.extend(side.assumptions.iter().map(|(text, _)| text.clone()));
        }
        let mut seen = FxHashSet::default();
        assumed.retain(|text| seen.insert(text.clone()));
        assumed
    }

    /// An input, and that of the same name in the other diagram; the first diagram's first.
    pub(super) fn namesakes(&self, side: usize, input: InputId) -> impl Iterator<Item = (usize, InputId)> {
        let own = &self.sides[side].netlist;
        let name = fold_case(&own.signals[own.inputs[input].signal].name);
        self.sides.iter().enumerate().filter_map(move |(number, other)| {
            let place = other.netlist.root().definition.names.get(name.as_str())?;
            match other.netlist.root().members[*place] {
                Member::Signal(signal) if other.netlist.signals[signal].role == Role::Input => {
                    Some((number, other.netlist.input_of(signal)?))
                }
                _ => None,
            }
        })
    }
}
