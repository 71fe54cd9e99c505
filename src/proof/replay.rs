//! Plays a counterexample's tables on the diagram itself, from their text, as `scanloop run` would.

use std::io::Cursor;

use super::claim::{Claim, Failure, agree};
use super::meter::Meter;
use super::question::Question;
use super::tables::TableRun;
use super::variables::BATCH;
use crate::diagnostic::counted;
use crate::engine::EngineKind;
use crate::input_table::{InputTable, OutputColumns};
use crate::netlist::{Id, NodeId, NodeKind, SpaceId, Step};
use crate::runtime::{Runtime, Violation};
use crate::value::literal::format_time;
use crate::value::{Op, Type, Value};

/// The reference engine replays a run of up to this many cells worked out.
const MAX_REFERENCE_WORK: u64 = 300_000;

/// Tables that have been replayed, and break the claim in their last scan.
pub struct Finding {
    /// One, unless the diagram restarts.
    pub runs: Vec<TableRun>,
    /// Whether it has been proved that no fewer scans will do.
    pub is_earliest: bool,
    /// The macros and cells in which a rule is broken.
    pub place: Option<String>,
    /// Another rule that these tables break sooner.
    pub sooner: Option<Violation>,
    /// The outputs that differ, each with both its values.
    pub differences: Vec<(String, [Value; 2])>,
}

impl Finding {
    /// In all its runs.
    pub fn scans(&self) -> u64 {
        self.runs.iter().map(|run| run.scans).sum()
    }
}

impl Question {
    /// `in scan 60001 (10m), the earliest possible`.
    pub fn when(&self, finding: &Finding) -> String {
        let time = format_time(self.cycle().saturating_mul(finding.scans() as i64 - 1));
        let mut text = match &finding.runs[..] {
            [earlier @ .., last] if !earlier.is_empty() => {
                format!("in scan {} after {}", last.scans, counted(earlier.len(), "restart"))
            }
            _ => format!("in scan {} ({time})", finding.scans()),
        };
        if self.seed.is_none() && finding.runs[0].seed != 0 {
            text += &format!(" with seed {}", finding.runs[0].seed);
        }
        if finding.is_earliest { text + ", the earliest possible" } else { text }
    }

    /// `None` unless the runs break the claim. They are cut short where they first do.
    pub(super) fn replay(&self, claim: &Claim, mut runs: Vec<TableRun>, meter: &Meter) -> Option<Finding> {
        let (mut runtimes, mut sooner): (Vec<Runtime>, _) = (Vec::new(), None);
        for (number, run) in runs.iter().enumerate() {
            let mut stops = Vec::new();
            let mut tables = Vec::new();
            let earlier = std::mem::take(&mut runtimes);
            for side in 0..self.sides.len() {
                let (runtime, stop) = self.start(side, claim, run, earlier.get(side));
                let text = Cursor::new(run.table(self, side));
                tables.push(InputTable::from_reader("a table", text, runtime.netlist(), OutputColumns::PassOver).ok()?);
                runtimes.push(runtime);
                stops.push(stop);
            }
            let opening = if number == 0 { self.opening_scans } else { 0 };
            while let Some(done) = Some(runtimes[0].scan_number()).filter(|&done| done < run.scans) {
                // Two diagrams are compared in each scan of the opening, and then now and again.
                let mut scans =
                    if runtimes.len() > 1 && done < opening + BATCH { 1 } else { BATCH.min(run.scans - done) };
                for (table, runtime) in tables.iter_mut().zip(&mut runtimes) {
                    table.feed(runtime).ok()?;
                    scans = scans.min(table.next_scan().ok()?.map_or(scans, |next| next - 1 - done));
                }
                for (runtime, &stop) in runtimes.iter_mut().zip(&stops) {
                    runtime.run(scans, stop);
                    scans = runtime.scan_number() - done;
                }
                let is_excluded = self.sides.iter().zip(&runtimes).any(|(side, runtime)| {
                    runtime.scan_number() > opening
                        && side.assumptions.iter().any(|&(_, fails)| runtime.read(fails, 0).is_true())
                });
                if is_excluded || meter.must_stop() || runtimes[0].scan_number() != done + scans {
                    return None;
                }
                if let Some(differences) = breaks(claim, &runtimes) {
                    let own = runtimes[0].violations().into_iter().find(|violation| Some(violation.rule) == claim.rule);
                    runs.truncate(number + 1);
                    runs[number].scans = done + scans;
                    let place = own.and_then(|violation| violation.place);
                    return Some(Finding { runs, is_earliest: false, place, sooner, differences });
                }
                sooner = sooner.or_else(|| runtimes[0].violations().into_iter().next());
            }
        }
        None
    }

    /// A runtime before its first scan, with what is retained of an earlier one; and a BOOL at which to stop and look.
    fn start(
        &self,
        side: usize,
        claim: &Claim,
        run: &TableRun,
        earlier: Option<&Runtime>,
    ) -> (Runtime, Option<NodeId>) {
        let mut netlist = self.sides[side].netlist.clone();
        let mut reasons: Vec<NodeId> = self.sides[side].assumptions.iter().map(|&(_, fails)| fails).collect();
        let mut observed = Vec::new();
        match &claim.failure {
            Failure::Node(node) => reasons.push(*node),
            Failure::Difference(pairs) => {
                netlist.broken = None;
                observed.extend(pairs.iter().map(|pair| pair[side].node));
            }
        }
        let stop = reasons.into_iter().reduce(|a, b| {
            let either = netlist.add(NodeKind::Binary(Op::Or, a, b), Type::Bool, SpaceId::SINGLE);
            netlist.order.push(Step::Node(either));
            either
        });
        let cells = netlist.nodes.ids().map(|node| netlist.cells(node) as u64).fold(0, u64::saturating_add);
        let is_short = cells.saturating_mul(run.scans) <= MAX_REFERENCE_WORK;
        let mut runtime =
            Runtime::new(netlist, run.seed, if is_short { EngineKind::Reference } else { EngineKind::Auto });
        observed.into_iter().for_each(|node| runtime.observe(node));
        if let Some(earlier) = earlier {
            let (netlist, mut checkpoint, inputs) =
                (earlier.netlist(), runtime.checkpoint(), earlier.checkpoint().drive.inputs);
            checkpoint.drive.epoch = earlier.now().wrapping_add(netlist.cycle);
            for (id, _) in netlist.delays.entries().filter(|(_, delay)| delay.retain) {
                checkpoint.delays[id.index()] = earlier.after_store(id);
            }
            for (id, _) in netlist.inputs.entries().filter(|(_, input)| input.retain && !input.pulse) {
                checkpoint.drive.inputs[id] = inputs[id].clone();
            }
            runtime.restore(&checkpoint);
        }
        (runtime, stop)
    }
}

/// If the scan that ran last breaks the claim: the outputs that differ in it.
fn breaks(claim: &Claim, runtimes: &[Runtime]) -> Option<Vec<(String, [Value; 2])>> {
    let pairs = match &claim.failure {
        Failure::Node(node) => return runtimes[0].read(*node, 0).is_true().then(Vec::new),
        Failure::Difference(pairs) => pairs,
    };
    let mut differences = Vec::new();
    for [old, new] in pairs {
        let cells = runtimes[0].values(old).zip(runtimes[1].values(new)).enumerate();
        for (cell, (a, b)) in cells.filter(|&(_, (a, b))| !agree(a, b)) {
            let subscript = old.shape.map(|shape| shape.subscript(cell)).unwrap_or_default();
            differences.push((format!("{}{subscript}", old.label), [a, b]));
        }
    }
    (!differences.is_empty()).then_some(differences)
}
