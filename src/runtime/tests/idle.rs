//! Leaping over idle time gives what going scan by scan gives.

use super::load;
use super::session::Session;
use crate::engine::EngineKind;
use crate::engine::random::{Recipe, seeds};
use crate::runtime::Runtime;

#[test]
fn a_long_run_ends_as_single_scans_do() {
    let recipe = Recipe { blocks: 1, shapes: &[(0, 9), (3, 4)], calm: true };
    let mut leapt = 0;
    for seed in seeds(20) {
        let yaml = recipe.everyday_diagram(seed).yaml();
        let (netlist, kind) = (load(&yaml), EngineKind::variants()[seed as usize % 3]);
        let [mut leaping, mut stepping] = [kind, EngineKind::Vector].map(|kind| Session::new(&netlist, seed, kind));
        let outputs: Vec<_> = netlist.outputs().iter().map(|output| output.node).collect();
        for _ in 0..4 {
            [&mut leaping, &mut stepping].into_iter().for_each(Session::set_inputs);
            // Either stops where a state machine has two ways out.
            assert_eq!(leaping.runtime.run(40, None), (0..40).any(|_| stepping.runtime.run(1, None)));
            assert!(leaping.look_round() == stepping.look_round(), "seed {seed}:\n{yaml}");
            assert!(leaping.runtime.checkpoint() == stepping.runtime.checkpoint(), "seed {seed}:\n{yaml}");

            let shown = |runtime: &Runtime| -> Vec<Vec<_>> {
                netlist.outputs().iter().map(|output| runtime.values(output).collect()).collect()
            };
            let (steady, before) = (leaping.runtime.steady_scans(40, &outputs), shown(&stepping.runtime));
            for _ in 0..steady {
                stepping.runtime.scan();
                assert_eq!(shown(&stepping.runtime), before, "seed {seed}:\n{yaml}");
            }
            let end = stepping.runtime.scan_number();
            while leaping.runtime.scan_number() < end {
                leaping.runtime.run(end - leaping.runtime.scan_number(), None);
            }
            leapt += steady;
        }
    }
    assert!(leapt > 50, "only {leapt} scans were idle");
}

/// It has over sixty thousand million scans.
#[test]
fn years_of_waiting_take_no_time() {
    let yaml = "
cycle: 1ms
blocks:
  pump: {type: DELAY, grid: 3, INIT: FALSE, IN: 'rested[index].Q OR (pump[index] AND NOT worked[index].Q)'}
  worked: {type: TON, grid: 3, IN: 'pump[index]', PT: T#100d * (index + 1)}
  rested: {type: TON, grid: 3, IN: 'NOT pump[index]', PT: T#200d}
  running: {type: DELAY, INIT: LINT#0, IN: running + 1, EN: 'pump[0]'}
  late: {type: DELAY, SCANS: 9, IN: 'pump[2]'}
outputs:
  scans_run: running
  in_year_three: TO_LINT(NOW) / 31536000000 = 2 AND late
";
    const DAY: u64 = 86_400_000;
    let mut runtime = Runtime::new(load(yaml), 0, EngineKind::Auto);
    let [scans_run, in_year_three] = [0, 1].map(|nth| runtime.netlist().outputs()[nth].node);
    assert!(runtime.run(3650 * DAY, Some(in_year_three)));
    assert_eq!(runtime.scan_number(), 730 * DAY + 1);
    // It has run twice, each time for a scan more than its timer's 100 days.
    assert_eq!(runtime.read(scans_run, 0).bits(), 2 * (100 * DAY + 1));
}
