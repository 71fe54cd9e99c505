//! Questions whose answers are known by construction: the benchmark's, with shorter times.

use super::meter;
use crate::diagnostic::Diagnostics;
use crate::elaborate::Options;
use crate::load::Document;
use crate::proof::workers::MethodKind;
use crate::proof::{Question, Side, Verdict, Wish};
use crate::syntax::{Decoder, Expr, Name, Text};

const CASES: &str = include_str!("../../../benches/prove/cases.yaml");

/// For each rule of a macro with these params, the earliest scan that breaks it.
fn earliest(kinds: &[MethodKind], block: &str, params: &[(&str, &str)]) -> Vec<Option<u64>> {
    let name = |text: &str| Name::from(Text::standalone("test", text));
    let setting =
        |text: &str| Decoder { found: &mut Diagnostics::default() }.typed_setting(Text::standalone("test", text));
    let options = Options {
        block: Some(name(block)),
        params: params.iter().map(|(key, value)| (name(key), setting(value))).collect(),
    };
    let (netlist, _) = Document::from_text("cases.yaml", CASES).unwrap().netlist(&options).unwrap();
    let mut question = Question::new(vec![Side::new(netlist)]);
    let claims = question.rules(&[] as &[Box<Expr>], &[] as &[&str]).unwrap();
    let verdicts = question.settle_by(kinds, &claims, Wish::ShortestTable, &meter(), &mut |_| {}).unwrap();
    let scan = |verdict| match verdict {
        Verdict::Proved => None,
        Verdict::Broken(finding) => Some(finding.scans()),
        Verdict::Unknown { reason, .. } => panic!("{block} is unknown: {reason}"),
    };
    verdicts.into_iter().map(scan).collect()
}

#[test]
fn corners_of_the_language_are_covered() {
    assert_eq!(earliest(&MethodKind::ALL, "LIVE_INIT", &[]), [Some(2)]);
    assert_eq!(earliest(&MethodKind::ALL, "PULSES", &[]), [Some(2), Some(1)]);
    assert_eq!(earliest(&MethodKind::ALL, "SEEDED", &[]), [Some(1)]);
    assert_eq!(earliest(&MethodKind::ALL, "LOCK", &[]), [Some(13)]);
}

#[test]
fn reals_round() {
    assert_eq!(earliest(&[MethodKind::Pdr], "ROUNDING", &[]), [Some(1)]);
    assert_eq!(earliest(&[MethodKind::Pdr], "ROUNDING", &[("top", "16000000")]), [None]);
    assert_eq!(earliest(&[MethodKind::Walk, MethodKind::Bounded], "REGROUPED", &[]), [Some(1)]);
}

#[test]
fn pdr_strengthens_a_rule() {
    assert_eq!(earliest(&[MethodKind::Pdr], "RING", &[]), [None]);
    assert_eq!(earliest(&[MethodKind::Pdr], "STAR_DELTA", &[]), [None]);
}

#[test]
fn guessed_bounds_relate_timers_and_counters() {
    for block in ["PURGE", "WARN_THEN_TRIP", "OWN_TIMER", "STAMPS", "CAR_PARK"] {
        assert_eq!(earliest(&[MethodKind::Bounds], block, &[]), [None], "{block}");
    }
}

#[test]
fn leaps_find_the_shortest_way_to_a_deep_bug() {
    let kinds = [MethodKind::Leaps(1), MethodKind::Earliest];
    assert_eq!(earliest(&kinds, "PURGE", &[("early", "10ms")]), [Some(60_001)]);
    assert_eq!(earliest(&kinds, "OWN_TIMER", &[("late", "1")]), [Some(60_001)]);
    assert_eq!(earliest(&[MethodKind::Pdr, kinds[0], kinds[1]], "CLOCK_TIME", &[("time", "10m")]), [Some(60_001)]);
    assert_eq!(earliest(&kinds, "WRAP_AROUND", &[]), [Some(32_769)]);
    assert_eq!(earliest(&[MethodKind::Leaps(2), MethodKind::Visit], "BATCH", &[]), [Some(5_999)]);
}

#[test]
fn two_copies_of_a_long_delay_are_merged() {
    let side = || {
        Side::new(super::netlist(
            "inputs: {x: REAL}\nblocks: {belt: {type: DELAY, SCANS: 3000, IN: x}}\noutputs: {y: belt}",
        ))
    };
    let mut question = Question::new(vec![side(), side()]);
    let claims = [question.agreement(&[] as &[Box<Expr>], ["old", "new"]).unwrap()];
    let verdicts = question.settle_by(&[MethodKind::Local], &claims, Wish::AnyTable, &meter(), &mut |_| {}).unwrap();
    assert!(matches!(verdicts[..], [Verdict::Proved]));
}
