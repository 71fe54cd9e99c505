//! Going back gives exactly what was first seen.

use fastrand::Rng;

use super::{Debugger, MOTOR, open, setup};
use crate::netlist::{Id, InputId, NodeId, SignalId};
use crate::runtime::Event;
use crate::value::{Type, Value};

/// Pulses, held inputs, a grid, timers, EN, a long delay, reals and chance.
const MIXED: &str = "
inputs:
  kick: {type: INT, init: -1, pulse: true}
  run: BOOL
  gains: {type: REAL, grid: 3}
blocks:
  ring:  {type: DELAY, grid: [2, 3], outside: wrap, INIT: index = 1, IN: 'ring[row, col - 1] XOR kick MOD 6 = index'}
  timer: {type: TON, IN: 'ring[0, 0] OR run', PT: 30ms}
  count: {type: CTU, CU: timer.Q, R: kick = 0, EN: run}
  late:  {type: DELAY, SCANS: 5, IN: kick, EN: 'ring[1, 1] OR run'}
  level: {type: DELAY, INIT: REAL#1, IN: level * 0.5 + SUM(gains)}
  dice:  {type: DELAY, INIT: SEED, IN: dice * 6364136223846793005 + TO_ULINT(late)}
outputs: {total: count.CV, mix: level, luck: dice}
";

fn places(debugger: &Debugger) -> Vec<(NodeId, usize)> {
    let netlist = debugger.timeline.netlist();
    netlist.signals.iter().flat_map(|signal| (0..netlist.cells(signal.node)).map(|cell| (signal.node, cell))).collect()
}

fn everything(debugger: &Debugger) -> Vec<Value> {
    places(debugger).into_iter().map(|(node, cell)| debugger.runtime().read(node, cell)).collect()
}

fn random_event(debugger: &Debugger, random: &mut Rng) -> Event {
    let netlist = debugger.timeline.netlist();
    let input = InputId::new(random.usize(..netlist.inputs.len()));
    let forced = debugger.timeline.next_forces().into_keys().next().filter(|_| random.u8(..3) == 0);
    let is_force = random.u8(..5) == 0;
    let signal =
        if is_force { SignalId::new(random.usize(..netlist.signals.len())) } else { netlist.inputs[input].signal };
    let node = netlist.signals[signal].node;
    let (ty, cell) = (netlist.nodes[node].ty, random.usize(..netlist.cells(node)));
    let value = Value::from_integer(ty, random.i128(0..if ty == Type::Bool { 2 } else { 9 })).unwrap();
    match forced {
        Some((node, cell)) => Event::force(netlist.signal_at(node).unwrap(), cell, None),
        None if is_force => Event::force(signal, cell, Some(value)),
        None => Event::set(input, cell, value),
    }
}

#[track_caller]
fn check_shown(debugger: &Debugger, seen: &[Vec<Value>]) {
    let (scan, past) = (debugger.scan() as usize, &debugger.timeline.past);
    assert_eq!(everything(debugger), seen[scan], "scan {scan}");
    for (place, (node, cell)) in places(debugger).into_iter().enumerate() {
        if scan as u64 > debugger.timeline.history.oldest().max(1) {
            assert_eq!(past.before(debugger.runtime(), node, cell), Some(seen[scan - 1][place]), "before scan {scan}");
            assert!(past.samples(node, cell).is_none_or(|samples| samples.at(scan as u64) == Some(seen[scan][place])));
        }
    }
}

#[test]
fn any_scan_comes_back_as_first_seen_whatever_was_set_and_forced() {
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        // Half of the runs have so little room that checkpoints thin out.
        let budget = if seed < 4 { 1 << 20 } else { 9000 };
        let mut debugger = Debugger::with_budget(setup([MIXED, MOTOR][seed as usize % 2]).unwrap(), None, budget);
        let mut seen = vec![everything(&debugger)];
        for _ in 0..60 {
            if random.u8(..3) == 0 {
                let latest = debugger.timeline.past.latest;
                debugger.goto(random.u64(latest.saturating_sub(200)..=latest));
                check_shown(&debugger, &seen);
            }
            if random.u8(..4) == 0 && debugger.drive(&[random_event(&debugger, &mut random)]) {
                seen.truncate(debugger.scan() as usize + 1);
            }
            for _ in 0..random.u8(..60) {
                if !debugger.timeline.is_past() && random.u8(..12) == 0 {
                    debugger.drive(&[random_event(&debugger, &mut random)]);
                }
                debugger.advance();
                match seen.get(debugger.scan() as usize) {
                    Some(first) => assert_eq!(&everything(&debugger), first, "seed {seed}"),
                    None => seen.push(everything(&debugger)),
                }
            }
        }
        assert!(seen.len() > 256, "seed {seed} passes too few checkpoints");
        for _ in 0..20 {
            debugger.goto(random.u64(..seen.len() as u64));
            check_shown(&debugger, &seen);
        }
    }
}

#[test]
fn over_budget_the_checkpoints_thin_out_and_then_the_oldest_scans_go() {
    const BUDGET: usize = 4000;
    let yaml = "blocks: {n: {type: DELAY, IN: n + 1}, unread: {grid: 30000, from: index}}\noutputs: {count: n}";
    let mut debugger = Debugger::with_budget(setup(yaml).unwrap(), None, BUDGET);
    debugger.commands("goto 3000");
    assert_eq!((debugger.timeline.history.oldest(), debugger.timeline.history.trimmed), (0, false));
    for _ in 0..10_000 {
        debugger.advance();
        assert!(debugger.timeline.history.bytes() <= BUDGET);
    }
    let oldest = debugger.timeline.history.oldest();
    assert!(debugger.timeline.history.trimmed && (1..10_000).contains(&oldest), "{oldest}");
    debugger.goto(0);
    assert_eq!((debugger.scan(), debugger.value("count")), (oldest, (oldest - 1).to_string()));
}

#[test]
fn a_log_that_outgrows_the_budget_loses_its_start() {
    let mut debugger = Debugger::with_budget(setup(MOTOR).unwrap(), None, 20_000);
    for scan in 0..2000 {
        debugger.commands(&format!("set feedback = {}; goto +1", scan % 2));
    }
    let history = &debugger.timeline.history;
    assert!(history.bytes() <= 20_000 && history.logged_after > 0 && history.logged_after <= history.oldest());
    assert_eq!(
        [1900, 1901].map(|scan| debugger.commands(&format!("goto {scan}; print feedback"))),
        ["feedback = TRUE (BOOL)", "feedback = FALSE (BOOL)"]
    );
}

#[test]
fn a_change_in_the_past_starts_a_new_future_but_a_script_goes_on() {
    let mut debugger = open(MOTOR);
    debugger.timeline.script.add(9, Event::set(InputId::new(2), 0, Value::boolean(true)));
    debugger.commands("goto 4; set start = 1; goto 10");
    assert_eq!(debugger.commands("goto 4; set start = 1"), "start = 1 from scan 5");
    assert_eq!(debugger.timeline.past.latest, 10);
    assert_eq!(debugger.commands("goto 2; set stop = 0"), "stop = 0 from scan 3, in a new future");
    assert_eq!(debugger.timeline.past.latest, 2);
    debugger.commands("goto 10");
    assert_eq!([debugger.value("motor"), debugger.value("feedback")], ["FALSE", "TRUE"]);
}
