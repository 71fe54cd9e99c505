//! The fast paths are taken. Other tests compare results, which the slow paths give as well.

use std::sync::Arc;

use super::Machine;
use super::job::Job;
use super::pass::Pass;
use crate::elaborate::Options;
use crate::engine::{Context, DelayState, Engine, EngineKind, Forces, Inputs};
use crate::load::Document;

fn machine_after(yaml: &str, kind: EngineKind, scans: u64) -> Machine {
    let netlist = Document::from_text("test.yaml", yaml).unwrap().netlist(&Options::default()).unwrap().0;
    let inputs: Inputs = netlist.inputs.iter().map(|input| Arc::clone(&input.init)).collect();
    let context = Context { netlist: &netlist, inputs: &inputs, forces: &Forces::new(), seed: 0, now: 0 };
    let delays: Vec<_> = netlist.delays.ids().map(|delay| DelayState::empty(&netlist, delay)).collect();
    let mut machine = Machine::new(context, &[], kind.tuning().unwrap());
    machine.restore(context, &delays);
    machine.evaluate(context);
    for _ in 0..scans {
        machine.store(context);
        machine.evaluate(context);
    }
    machine
}

fn passes(machine: &Machine) -> impl Iterator<Item = &Pass> {
    machine.jobs.iter().filter_map(|job| if let Job::Pass(pass) = job { Some(&**pass) } else { None })
}

/// How many operations on scalars an interpreter does in a scan.
fn steps(machine: &Machine) -> usize {
    machine.jobs.iter().map(|job| if let Job::Scalars(scalars) = job { scalars.steps.len() } else { 0 }).sum()
}

#[cfg(feature = "jit")]
#[test]
fn scalars_become_machine_code() {
    let yaml = "blocks: {n: {type: DELAY, INIT: DINT#1, IN: n * 3 + n / 7}}";
    let is_compiled = |kind, scans| steps(&machine_after(yaml, kind, scans)) == 0;
    #[cfg(target_arch = "x86_64")]
    let has_back_end = is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    let has_back_end = cfg!(any(target_arch = "aarch64", target_arch = "riscv64"));
    assert_eq!(is_compiled(EngineKind::Jit, 1), has_back_end);
    assert_eq!(is_compiled(EngineKind::Auto, 60_000), has_back_end);
    assert!(!is_compiled(EngineKind::Vector, 60_000));
}

#[cfg(all(feature = "jit", target_arch = "x86_64"))]
#[test]
fn operations_on_a_grid_are_fused_into_one_function() {
    use super::pass::Task;

    let cells = ["BOOL", "SINT", "INT", "DINT", "LINT", "REAL", "LREAL"].map(|ty| match ty {
        "BOOL" => (ty, "(cell[index] XOR a[index]) AND (cell[index] OR b[index])"),
        _ => (ty, "IF a[index] < b[index] THEN cell[index] * a[index] ELSE ABS(b[index])"),
    });
    for ((ty, next), cells) in cells.into_iter().zip([9, 100, 1024].into_iter().cycle()) {
        let yaml = format!(
            "inputs: {{a: {{type: {ty}, grid: {cells}}}, b: {{type: {ty}, grid: {cells}}}}}\n\
             blocks: {{cell: {{type: DELAY, grid: {cells}, IN: '{next}'}}}}"
        );
        let is_one_function = |kind| {
            let machine = machine_after(&yaml, kind, 1);
            matches!(passes(&machine).flat_map(|pass| &pass.tasks[0]).collect::<Vec<_>>()[..], [Task::Compiled(_)])
        };
        assert_eq!(is_one_function(EngineKind::Auto), is_x86_feature_detected!("avx2"), "{ty}");
        assert!(!is_one_function(EngineKind::Vector), "{ty}");
    }
}

#[test]
fn an_array_that_is_written_a_cell_at_a_time_needs_no_pass() {
    let wordings = [
        "IN: x, EN: index = i",
        "IN: x, EN: go AND TO_INT(index) + 1 = TO_INT(i)",
        "IN: x, EN: row = i AND col = j",
        "IN: 'IF index = i THEN log[j] ELSIF index = j THEN log[i] ELSE log[index]', EN: go",
        "IN: 'IF go THEN 0 ELSIF index <> i THEN log[index] ELSE log[index] + 1'",
        "IN: IF go THEN 7 ELSE x, EN: go OR index = i",
        "IN: 'written[index]'",
    ];
    for wording in wordings {
        let yaml = format!(
            "inputs: {{go: BOOL, x: INT, i: DINT, j: DINT}}
blocks:
  log: {{type: DELAY, grid: [30, 40], INIT: INT#5, {wording}}}
  written: {{grid: [30, 40], from: 'IF go AND index = i THEN x ELSE log[index]'}}
  queue: {{type: FIFO, N: 500, PUSH: go, IN: 'written[j]'}}
  third: {{type: DELAY, IN: 'queue.ITEMS[2]'}}"
        );
        assert_eq!(passes(&machine_after(&yaml, EngineKind::Portable, 1)).count(), 0, "{wording}");
    }
}

#[test]
fn copies_of_a_macro_become_a_grid_unless_each_reads_the_one_before() {
    let machine = |input: fn(usize) -> String| {
        let copies: String =
            (1..=50).map(|nth| format!("  c{nth}: {{type: M, x: {}, time: {nth}s}}\n", input(nth))).collect();
        let yaml = format!(
            "macros:
  M:
    inputs: {{x: INT, time: TIME}}
    blocks:
      late: {{type: TON, IN: x > 3, PT: time}}
      count: {{type: CTU, CU: late.Q}}
    outputs: {{y: count.CV + x}}
inputs: {{c0: INT}}
blocks:
{copies}"
        );
        machine_after(&yaml, EngineKind::Portable, 1)
    };
    let apart = machine(|nth| format!("c0 + {nth}"));
    assert!(steps(&apart) < 50 && passes(&apart).all(|pass| pass.cells == 50));
    assert!(steps(&machine(|nth| format!("c{}", nth - 1))) > 500);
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
