//! Settles claims: their searches take turns within one budget of time and memory, and end in verdicts.

use std::rc::Rc;
use std::time::Duration;

use super::bits::Arithmetic;
use super::claim::Claim;
use super::meter::{MAX_MEMORY, Meter};
use super::methods::{Advance, Bounded, Method};
use super::model::Model;
use super::question::Question;
use super::replay::Finding;
use super::search::ClaimSearch;
use super::trace::Trace;
use super::variables::FreeVariable;
use super::words::{Clocks, System, Term, TooLarge};
use super::workers::MethodKind;
use crate::diagnostic::{Code, Diagnostic, Result, counted};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// A run that was found in time may be replayed for this long, even past the timeout or Ctrl-C.
const REPLAY_GRACE: Duration = Duration::from_secs(3);
/// The work of one turn of a method, and of a claim.
const METHOD_TURN: u64 = 1_000_000;
const CLAIM_TURN: u64 = 50_000_000;

pub enum Verdict {
    Proved,
    Broken(Finding),
    Unknown {
        /// For how many scans it is known to hold.
        safe_scans: u64,
        /// What stood in the way.
        reason: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wish {
    ShortestTable,
    /// The first that is found will do.
    AnyTable,
}

/// How far the claim that was last worked on has come.
pub struct Progress<'a> {
    pub settled: usize,
    pub claim: &'a Claim,
    pub safe_scans: u64,
    /// The scan of the best counterexample so far.
    pub broken_by: Option<u64>,
}

impl Question {
    /// A verdict for each claim. It is an error if no first scan meets the assumptions.
    pub fn settle(
        &self,
        claims: &[Claim],
        wish: Wish,
        meter: &Meter,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Verdict>> {
        self.settle_by(&MethodKind::ALL, claims, wish, meter, report)
    }

    pub(super) fn settle_by(
        &self,
        kinds: &[MethodKind],
        claims: &[Claim],
        wish: Wish,
        meter: &Meter,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Verdict>> {
        let mut verdicts: Vec<Option<Verdict>> = claims.iter().map(|claim| self.in_opening(claim, meter)).collect();
        let (system, variables) =
            match self.lower(meter, |lowering| claims.iter().map(|claim| claim.lower(lowering)).collect()) {
                Ok(lowered) => lowered,
                // Some of the claims may read only a small part of it.
                Err(TooLarge) if claims.len() > 1 && !meter.must_stop() => {
                    let alone = claims.chunks(1).map(|claim| self.settle_by(kinds, claim, wish, meter, report));
                    return Ok(alone.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect());
                }
                Err(TooLarge) => {
                    let reason = stopped(meter).unwrap_or("it reads too large a part of the diagram");
                    let unknown = || Verdict::Unknown { safe_scans: 0, reason: reason.into() };
                    return Ok(verdicts.into_iter().map(|verdict| verdict.unwrap_or_else(unknown)).collect());
                }
            };
        self.check_assumptions(&system, meter)?;
        let mut searches: Vec<Option<ClaimSearch>> = claims.iter().map(|_| None).collect();
        while verdicts.iter().any(Option::is_none) && !meter.must_stop() {
            for place in 0..claims.len() {
                if verdicts[place].is_some() || meter.must_stop() {
                    continue;
                }
                let (claim, end) = (&claims[place], meter.work() + CLAIM_TURN);
                let begin =
                    || ClaimSearch::new(system.cone(&system.outputs[place..=place]), self.cycle(), kinds, meter);
                let search = searches[place].get_or_insert_with(begin);
                let is_over =
                    |search: &ClaimSearch| search.is_over() || (wish == Wish::AnyTable && search.best.is_some());
                while !is_over(search) && meter.work() < end && !meter.must_stop() {
                    search.take_turn(METHOD_TURN);
                }
                let [safe_scans, broken_by] = [search.safe_scans, search.best.as_ref().map_or(0, Trace::scans)];
                let broken_by = (broken_by > 0).then_some(self.opening_scans + broken_by);
                let settled = verdicts.iter().flatten().count();
                report(Progress { settled, claim, safe_scans: self.opening_scans + safe_scans, broken_by });
                if is_over(search) {
                    verdicts[place] = Some(self.conclude(claim, searches[place].take(), &variables, meter));
                }
                while searches.iter().flatten().map(ClaimSearch::bytes).sum::<usize>() > MAX_MEMORY {
                    searches.iter_mut().flatten().max_by_key(|search| search.bytes()).map(ClaimSearch::shed);
                }
            }
        }
        let grace = meter.extended(REPLAY_GRACE);
        let verdict = |((verdict, search), claim): ((Option<Verdict>, Option<ClaimSearch>), &Claim)| {
            let has_run = search.as_ref().is_some_and(|search| search.best.is_some());
            verdict.unwrap_or_else(|| self.conclude(claim, search, &variables, if has_run { &grace } else { meter }))
        };
        Ok(verdicts.into_iter().zip(searches).zip(claims).map(verdict).collect())
    }

    /// The verdict, if the scans before the search break the claim already.
    fn in_opening(&self, claim: &Claim, meter: &Meter) -> Option<Verdict> {
        let runs = self.runs(&[], &Trace::default()).filter(|_| self.opening_scans > 0)?;
        match self.replay(claim, runs, meter) {
            Some(finding) => Some(Verdict::Broken(Finding { is_earliest: true, ..finding })),
            None => stopped(meter).map(|reason| Verdict::Unknown { safe_scans: 0, reason: reason.into() }),
        }
    }

    /// A proof about no runs at all would mislead.
    fn check_assumptions(&self, system: &System, meter: &Meter) -> Result<()> {
        let model = Rc::new(Model::new(system.cone(&[Term::TRUE]).with_clocks(Clocks::Exact, self.cycle()), meter));
        let Some(circuit) = model.circuit(Arithmetic::Exact) else { return Ok(()) };
        let mut first_scan = Bounded::new(&model, circuit);
        while !meter.must_stop() && matches!(first_scan.step(2), Advance::Working) {
            if first_scan.safe_scans() > 0 {
                let message = format!("no first scan meets what is assumed: {}", self.assumed().join("; "));
                return Err(Diagnostic::new(Code::Usage, message)
                    .help("every rule would hold, for want of any run")
                    .into());
            }
        }
        Ok(())
    }

    fn conclude(
        &self,
        claim: &Claim,
        search: Option<ClaimSearch>,
        variables: &[FreeVariable],
        meter: &Meter,
    ) -> Verdict {
        let unknown = |safe_scans, reason| Verdict::Unknown { safe_scans: self.opening_scans + safe_scans, reason };
        let Some(mut search) = search else { return unknown(0, stopped(meter).unwrap_or_default().into()) };
        if search.is_proved {
            return Verdict::Proved;
        }
        let (safe_scans, grace) = (search.safe_scans, meter.extended(REPLAY_GRACE));
        for trace in search.tidied().iter().chain(&search.best) {
            if let Some(finding) = self.runs(variables, trace).and_then(|runs| self.replay(claim, runs, &grace)) {
                let is_earliest = finding.scans() == self.opening_scans + safe_scans + 1;
                return Verdict::Broken(Finding { is_earliest, ..finding });
            }
        }
        let doubtful = search.best.as_ref().map(|best| {
            format!(
                "a run of {} may break it, but could not be replayed",
                counted(self.opening_scans + best.scans(), "scan")
            )
        });
        let obstacle = search.obstacle.map(|(origin, is_real)| {
            let place = origin
                .map(|(side, signal)| format!(" in {}", self.sides[usize::from(side)].netlist.signal_path(signal)));
            format!("depends on the {} arithmetic{}", if is_real { "real" } else { "wide" }, place.unwrap_or_default())
        });
        let reasons: Vec<String> = doubtful.or(obstacle).into_iter().chain(stopped(meter).map(String::from)).collect();
        unknown(
            safe_scans,
            if reasons.is_empty() { "too large for the memory budget".into() } else { reasons.join("; ") },
        )
    }
}

fn stopped(meter: &Meter) -> Option<&'static str> {
    meter.must_stop().then(|| if meter.is_interrupted() { "interrupted" } else { "out of time" })
}
