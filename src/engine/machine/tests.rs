//! The fast paths are taken. Other tests compare results, which the slow paths give as well.

use std::sync::Arc;

use super::pass::Pass;
use super::{Job, Machine};
use crate::elaborate::Options;
use crate::engine::{Context, DelayState, Engine, EngineKind, Forces, Inputs};
use crate::load::Document;

/// The default engine of a release build. An unoptimised one is tuned to do less.
#[cfg(all(feature = "jit", target_arch = "x86_64"))]
const COMPILING: EngineKind = if cfg!(debug_assertions) { EngineKind::Jit } else { EngineKind::Auto };

fn machine_after(yaml: &str, kind: EngineKind, scans: u64) -> Machine {
    let netlist = Document::from_text("test.yaml", yaml).unwrap().netlist(&Options::default()).unwrap().0;
    let inputs: Inputs = netlist.inputs.iter().map(|input| Arc::clone(&input.init)).collect();
    let context = Context { netlist: &netlist, inputs: &inputs, forces: &Forces::new(), seed: 0, now: 0 };
    let delays: Vec<_> = netlist.delays.ids().map(|delay| DelayState::empty(&netlist, delay)).collect();
    let mut machine = Machine::new(context, &[], kind.tuning().unwrap());
    machine.restore(context, &delays);
    machine.evaluate(context);
    assert_eq!(machine.run(context, scans, &[]), scans);
    machine
}

fn passes(machine: &Machine) -> impl Iterator<Item = &Pass> {
    machine.jobs.iter().filter_map(|job| if let Job::Pass(pass) = job { Some(&**pass) } else { None })
}

#[cfg(feature = "jit")]
#[test]
fn single_values_become_machine_code() {
    let yaml = "blocks: {n: {type: DELAY, INIT: DINT#1, IN: n * 3 + n / 7}}";
    let is_compiled = |kind, scans| match &machine_after(yaml, kind, scans).jobs[..] {
        [Job::Singles(singles)] => singles.is_compiled() && !singles.compiled.is_empty(),
        _ => panic!("a diagram of single values is one job"),
    };
    // Cranelift has no back end for other processors, where the interpreter carries on.
    let has_back_end = cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"));
    assert_eq!(is_compiled(EngineKind::Jit, 1), has_back_end);
    assert_eq!(is_compiled(EngineKind::Auto, 60_000), has_back_end);
    assert!(!is_compiled(EngineKind::Auto, 100));
    assert!(!is_compiled(EngineKind::Vector, 60_000));
}

#[cfg(all(feature = "jit", target_arch = "x86_64"))]
#[test]
fn operations_on_a_grid_are_fused_into_one_loop() {
    use crate::engine::kernel::Detail;

    let cells = ["BOOL", "SINT", "INT", "DINT", "LINT", "REAL", "LREAL"].map(|ty| match ty {
        "BOOL" => (ty, "(cell[index] XOR a[index]) AND (cell[index] OR b[index])"),
        _ => (ty, "cell[index] + a[index] - b[index]"),
    });
    for (ty, next) in cells {
        let yaml = format!(
            "inputs: {{a: {{type: {ty}, grid: 1024}}, b: {{type: {ty}, grid: 1024}}}}\n\
             blocks: {{cell: {{type: DELAY, grid: 1024, IN: '{next}'}}}}"
        );
        let is_one_loop = |kind| {
            let machine = machine_after(&yaml, kind, 1);
            let code: Vec<_> = passes(&machine).flat_map(|pass| &pass.code[0]).collect();
            matches!(code[..], [only] if matches!(only.detail, Detail::Code { .. }))
        };
        assert_eq!(is_one_loop(COMPILING), is_x86_feature_detected!("avx2"), "{ty}");
        assert!(!is_one_loop(EngineKind::Vector), "{ty}");
    }
}

#[test]
fn tiles_in_which_nothing_moves_are_skipped() {
    const CELLS: usize = 40_000;
    let cells_worked_out = |init: &str, kind| {
        let yaml = format!("blocks: {{cell: {{type: DELAY, grid: {CELLS}, INIT: '{init}', IN: 'cell[index - 1]'}}}}");
        let machine = machine_after(&yaml, kind, 10);
        let in_pass = |pass: &Pass| pass.awake.iter().map(|cells| cells.len()).max().unwrap_or(0);
        passes(&machine).map(in_pass).max().expect("a grid has a pass")
    };
    for kind in EngineKind::variants() {
        assert_eq!(cells_worked_out("index < 0", kind), 0, "{kind:?}");
        assert!((1..CELLS / 10).contains(&cells_worked_out("index = 20000", kind)), "{kind:?}");
        assert!(cells_worked_out("index MOD 2 = 0", kind) > CELLS * 9 / 10, "{kind:?}");
    }
}
