//! The benchmark diagrams and other long runs, on every fast engine.

use crate::support::{Scratch, engines, repository};

/// The last row of a run's trace, less its scan number.
fn last_row(scratch: &Scratch, diagram: &str, options: &str) -> String {
    let mut args = vec!["run", diagram, "--last", "--format", "csv"];
    args.extend(options.split(' '));
    scratch.run_args(&args).success().lines().last().unwrap().split_once(',').unwrap().1.into()
}

/// The checksums are those of `benches/baselines/by_hand.rs`. The benchmark checks longer runs.
#[test]
fn the_workloads_agree_with_hand_written_rust() {
    let runs = [
        ("life", "--set=size=64 --scans=300", "3820101664"),
        ("life", "--set=size=100 --scans=140", "1443991238"),
        // Far enough for the glider to go off the edge and come round.
        ("glider", "--set=size=128 --scans=600", "1953258001"),
        ("motors", "--set=count=600 --scans=700", "716335259"),
        ("logic", "--scans=3000", "4000340381"),
        ("wireworld", "--set=size=100 --scans=100", "591701515"),
        ("heat", "--set=size=70 --scans=300", "960395793"),
        ("sandpile", "--set=size=30 --scans=200", "1730808204"),
        ("ripples", "--set=size=40 --scans=200", "1636144212"),
        ("ring", "--scans=2500", "1200282818"),
        ("queue", "--set=count=20 --scans=1000", "3735148253"),
        ("loops", "--scans=700", "3223849356"),
        ("clicks", "--scans=500", "3180476351"),
        ("priority", "--scans=100", "1959233210"),
        ("valves", "--scans=700", "2781652066"),
        ("conveyor", "--scans=700", "716641746"),
    ];
    let scratch = Scratch::new();
    for engine in engines().iter().filter(|engine| !["reference", "auto"].contains(&engine.as_str())) {
        for (name, options, checksum) in runs {
            let diagram = repository(&format!("benches/workloads/{name}.yaml"));
            let found = last_row(&scratch, diagram.to_str().unwrap(), &format!("{options} --engine={engine}"));
            assert_eq!(found, checksum, "{name} {options} on {engine}");
        }
    }
}

/// A published figure. The board holds the six gliders that leave, so none comes round.
#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103() {
    let life = "
blocks:
  cell:
    type: DELAY
    grid: [576, 576]
    INIT: (row = 287 AND (col = 288 OR col = 289)) OR (row = 288 AND col = 287) OR (col = 288 AND (row = 288 OR row = 289))
    IN: crowd[index] = 3 OR (cell[index] AND crowd[index] = 2)
  alive: TO_USINT(cell)
  crowd:
    grid: [576, 576]
    from: >
      alive[row-1, col-1] + alive[row-1, col] + alive[row-1, col+1] + alive[row, col-1] +
      alive[row, col+1] + alive[row+1, col-1] + alive[row+1, col] + alive[row+1, col+1]
outputs:
  population: COUNT(cell)
";
    // Scan 1 shows generation 0.
    assert_eq!(last_row(&Scratch::with("life.yaml", life), "life.yaml", "--scans=1104"), "116");
}

#[test]
fn a_long_chain_of_cells_settles_in_one_scan() {
    let sum = "
inputs:
  step: {type: LINT, init: 3}
blocks:
  sum: {grid: 20000, type: LINT, from: 'sum[index - 1] + step * index'}
outputs:
  total: sum[19999]
";
    let total = 3 * (0..20_000_i64).sum::<i64>();
    assert_eq!(last_row(&Scratch::with("sum.yaml", sum), "sum.yaml", "--scans=3"), total.to_string());
}

#[test]
fn a_long_delay_does_not_move_its_history_in_every_scan() {
    let echo = "
blocks:
  scan: before + 1
  before: {type: DELAY, INIT: DINT#0, IN: scan}
  late: {type: DELAY, SCANS: 200000, INIT: -1, IN: scan}
outputs:
  echo: late
";
    let scratch = Scratch::with("echo.yaml", echo);
    assert_eq!(last_row(&scratch, "echo.yaml", "--scans=200000"), "-1");
    assert_eq!(last_row(&scratch, "echo.yaml", "--scans=400007"), "200007");
}

/// Each of these has over eight thousand million scans.
#[test]
fn commands_leap_over_idle_time() {
    let diagram = "
cycle: 1ms
inputs: {go: {type: BOOL, init: TRUE}}
blocks:
  late: {type: TON, IN: go, PT: T#100d}
outputs: {done: late.Q}
tests:
  waits:
    snapshot: [done]
    steps:
      - {hold: {expect: NOT done, for: 40d}}
      - {run: 10d}
      - {wait: {until: done, within: 90d}, expect: late.ET = T#100d AND NOW = T#100d}
";
    let scratch = Scratch::with("late.yaml", diagram);
    assert_eq!(last_row(&scratch, "late.yaml", "--for=101d"), "1");
    let changes = scratch.run("run late.yaml --for 101d --changes --format csv");
    assert_eq!(changes.success(), "scan,done\n1,0\n8640000001,1\n");
    scratch.run("test late.yaml --accept").success();
    assert!(scratch.read("snapshots/late.waits.txt").contains("scan 8640000001: done = TRUE\n"));
}
