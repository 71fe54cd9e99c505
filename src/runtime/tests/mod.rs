//! Property tests: on random diagrams, every engine gives the bits that the reference gives.
//!
//! `SEEDS=0..5000 cargo test --release --lib runtime::tests` searches further than the usual few.

mod idle;
mod operations;
mod session;

use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::engine::random::{Recipe, seeds};
use crate::load::Document;
use crate::netlist::Netlist;
use crate::runtime::Runtime;
use session::{Session, Sight};

fn load(yaml: &str) -> Netlist {
    let loaded = Document::from_text("random.yaml", yaml).and_then(|document| document.netlist(&Options::default()));
    loaded.unwrap_or_else(|errors| panic!("{}\n{yaml}", errors.render(false))).0
}

fn assert_same_signals(expected: &[Sight], found: &[Sight], what: &str) {
    for (step, (expected, found)) in expected.iter().zip(found).enumerate() {
        for ((name, expected), (_, found)) in expected.signals.iter().zip(&found.signals) {
            if let Some(cell) = expected.iter().zip(found).position(|(expected, found)| expected != found) {
                panic!("step {step}: {name}, cell {cell}, is {}, not {}, with {what}", found[cell], expected[cell]);
            }
        }
    }
}

fn assert_engines_agree(yaml: &str, seed: u64, steps: usize) {
    let netlist = load(yaml);
    let expected = Session::new(&netlist, seed, EngineKind::Reference).play(steps, None);
    for kind in EngineKind::variants() {
        let what = format!("{kind:?} on seed {seed}:\n{yaml}");
        let found = Session::new(&netlist, seed, kind).play(steps, Some(&expected));
        assert_same_signals(&expected, &found, &what);
        let step = expected.iter().zip(&found).position(|(expected, found)| expected != found);
        assert!(step.is_none(), "step {step:?}: the checkpoints differ, with {what}");
    }
}

#[test]
fn engines_agree_on_small_grids() {
    seeds(16).for_each(|seed| assert_engines_agree(&Recipe::SMALL.diagram(seed).yaml(), seed, 16));
}

#[test]
fn engines_agree_on_copies_sparse_writes_and_clocks() {
    let recipe = Recipe { blocks: 3, shapes: &[(0, 9), (0, 16), (3, 4), (4, 5), (0, 70)], calm: false };
    seeds(12).for_each(|seed| assert_engines_agree(&recipe.everyday_diagram(seed).yaml(), seed, 20));
}

#[test]
fn engines_agree_on_copies_that_read_their_neighbours() {
    let zone = |zone: usize| {
        let (behind, ahead) = (if zone == 0 { "fed".into() } else { format!("z{}.handed", zone - 1) }, (zone + 1) % 11);
        let sum = if zone == 0 { "0".into() } else { format!("z{}.total", zone - 1) };
        format!(
            "  z{zone}: {{type: ZONE, offered: {behind}, clear: z{ahead}.free, before: {sum}, travel: {zone}0ms}}\n"
        )
    };
    let yaml = "
macros:
  ZONE:
    inputs: {offered: INT, clear: BOOL, before: INT, travel: TIME}
    blocks:
      parcel: {type: DELAY, INIT: 3, IN: IF free THEN offered ELSIF leaving THEN 0 ELSE parcel}
      arrived: {type: TON, IN: NOT free, PT: travel}
      leaving: arrived.Q AND clear
      trail: {type: DELAY, SCANS: 5, IN: free}
      log: {type: DELAY, SCANS: 6, INIT: offered, IN: parcel, EN: trail}
    outputs: {free: parcel = 0, handed: IF leaving THEN parcel ELSE 0, total: before + log}
inputs: {fed: INT}
outputs: {total: z10.total}
blocks:
"
    .to_owned();
    let yaml = (0..11).fold(yaml, |yaml, number| yaml + &zone(number));
    seeds(2).for_each(|seed| assert_engines_agree(&yaml, seed, 50));
}

#[test]
fn engines_agree_on_grids_of_several_words() {
    let recipe = Recipe { blocks: 6, shapes: &[(0, 64), (0, 70), (9, 9), (2, 64), (0, 5)], calm: false };
    seeds(5).for_each(|seed| assert_engines_agree(&recipe.diagram(seed).yaml(), seed, 8));
}

#[test]
fn engines_agree_on_grids_of_several_tiles() {
    let recipe = Recipe { blocks: 4, shapes: &[(0, 1100), (17, 64), (35, 33), (0, 3)], calm: true };
    seeds(2).for_each(|seed| assert_engines_agree(&recipe.diagram(seed).yaml(), seed, 6));
}

/// The reference is too slow for long runs on large grids, but a restored engine skips nothing.
#[test]
fn skipping_idle_tiles_changes_nothing() {
    let recipe = Recipe { blocks: 6, shapes: &[(0, 2600), (70, 64), (77, 33), (0, 3)], calm: true };
    for seed in seeds(4) {
        let yaml = recipe.diagram(seed).yaml();
        let netlist = load(&yaml);
        let kind = EngineKind::variants().into_iter().cycle().nth(seed as usize).unwrap();
        let [mut skipping, mut restored] = [(); 2].map(|()| Session::new(&netlist, seed, kind));
        for step in 0..24 {
            for session in [&mut skipping, &mut restored] {
                if step % 6 == 0 {
                    session.set_inputs();
                }
                session.runtime.scan();
            }
            restored.runtime.restore(&restored.runtime.checkpoint());
            assert!(skipping.look_round() == restored.look_round(), "step {step} on seed {seed}:\n{yaml}");
        }
        assert!(skipping.runtime.checkpoint() == restored.runtime.checkpoint(), "seed {seed}:\n{yaml}");
    }
}

#[test]
fn a_batch_of_scans_stops_where_single_scans_would() {
    let netlist = load(
        "
blocks:
  time: {type: DELAY, SCANS: 2, IN: NOW}
outputs:
  late: time >= 70ms
always:
  not 150: time <> 150ms
",
    );
    for kind in EngineKind::ALL.iter().map(|known| known.1).chain(EngineKind::variants()) {
        let mut runtime = Runtime::new(netlist.clone(), 0, kind);
        let late = runtime.netlist().outputs()[0].node;
        let runs = [(5, Some(late)), (99, Some(late)), (99, Some(late)), (99, None), (99, None)];
        let ends = runs.map(|(scans, until)| (runtime.run(scans, until), runtime.scan_number()));
        assert_eq!(ends, [(false, 5), (true, 10), (true, 11), (true, 18), (false, 117)], "{kind:?}");
    }
}

#[test]
fn the_order_of_keys_changes_nothing() {
    for seed in seeds(12) {
        let diagram = Recipe::SMALL.diagram(!seed);
        let [plain, shuffled] = [diagram.yaml(), diagram.shuffled_yaml(seed)];
        let [expected, found] =
            [&plain, &shuffled].map(|yaml| Session::new(&load(yaml), seed, EngineKind::Auto).play(10, None));
        assert_same_signals(&expected, &found, &format!("seed {seed}:\n{shuffled}"));
    }
}

#[test]
fn engines_agree_on_what_random_diagrams_lack() {
    let yaml = "
enums:
  Phase: [idle, up, down]
macros:
  LINE:
    inputs: {above: {type: INT, grid: 4}, pick: INT}
    outputs:
      out: {grid: 4, from: 'above[pick + index] + GREATEST(above) + TO_INT(FIRST(above > pick) + COUNT(above > 1))'}
inputs:
  pick: INT
  load: {type: BOOL, pulse: true}
  square: {type: INT, grid: [3, 3], init: index}
blocks:
  phase: {type: DELAY, grid: 5, INIT: Phase#idle, IN: 'IF load THEN Phase#up ELSE phase[index - 1]'}
  # Each line reads the whole of the line before, at run-time indices and through a reduction.
  line: {type: LINE, grid: 3, above: 'line[index - 1].out', pick: pick MOD 3}
  first: {type: DELAY, SCANS: 5, IN: pick}
  second: {type: DELAY, SCANS: 6, IN: first, EN: NOT load}
outputs:
  moving: COUNT(phase <> Phase#idle)
  last_line: line[2].out
  diagonal: {grid: 3, from: 'line[index].out[index]'}
  transposed: {grid: [3, 3], from: 'square[col, row]'}
  late: second
  extremes: LEAST(square > pick) XOR GREATEST(square > pick)
";
    seeds(3).for_each(|seed| assert_engines_agree(yaml, seed, 30));
}

/// Where a constant condition seldom changes from cell to cell, a fused loop has a body without it.
#[test]
fn engines_agree_on_either_side_of_rare_conditions() {
    for (seed, ty) in (0..).zip(["SINT", "INT", "REAL", "LINT"]) {
        let yaml = format!(
            "
inputs:
  added: {{type: {ty}, grid: [2, 1030], init: 'TO_{ty}(index MOD 100)'}}
blocks:
  cell:
    type: DELAY
    grid: [2, 1030]
    outside: 3
    INIT: TO_{ty}(col MOD 7)
    IN: cell[row, col - 1] - cell[row, col + 2] + (IF index = 700 THEN 5 ELSE added[row, col])
outputs:
  large: cell > 4
"
        );
        assert_engines_agree(&yaml, seed, 4);
    }
}
