//! Input beyond a limit is refused in a short message, and large input within the limits works.

use crate::support::{Scratch, assert_mentions};

/// Lines for each number below `count`.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

#[track_caller]
fn assert_refused(diagram: &str, limit: &str) {
    let message = Scratch::with("big.yaml", diagram).run("check big.yaml").refusal();
    assert_mentions(&message, &["big.yaml", limit]);
    assert!(message.len() < 1000, "{message}");
}

/// The outputs in the second scan.
#[track_caller]
fn outputs(diagram: &str) -> String {
    let trace = Scratch::with("big.yaml", diagram).run("run big.yaml --scans 2 --last --format csv").success();
    trace.lines().last().unwrap().strip_prefix("2,").unwrap().into()
}

/// Macros `depth` deep, each of which places the one below it `copies` times.
fn nested_macros(depth: usize, copies: usize) -> String {
    let level = |n: usize| {
        let blocks = lines(copies, |copy| format!("      b{copy}: {{type: M{n}, x: x}}"));
        format!("  M{}:\n    inputs: {{x: INT}}\n    blocks:\n{blocks}    outputs: {{y: b0 + 1}}", n + 1)
    };
    let macros = lines(depth - 1, level);
    format!(
        "macros:\n  M0: {{inputs: {{x: INT}}, outputs: {{y: x + 1}}}}\n{macros}blocks: {{top: {{type: M{}}}}}\noutputs: {{y: top}}",
        depth - 1
    )
}

#[test]
fn a_file_may_have_32_mib() {
    assert_refused(&" ".repeat((32 << 20) + 1), "32 MiB");
    #[cfg(unix)]
    assert_mentions(&Scratch::new().run("check /dev/zero").refusal(), &["32 MiB"]);
}

#[test]
fn yaml_may_nest_128_deep() {
    assert_refused(&"{a: ".repeat(40_000), "128");
}

#[test]
fn aliases_may_not_multiply() {
    assert_refused(&format!("params:\n  a: &a [{}]\n  b: [{}]", "1,".repeat(3000), "*a,".repeat(3000)), "aliases");
}

#[test]
fn brackets_may_nest_128_deep() {
    let nested =
        |open: &str, close: &str, depth| format!("outputs:\n  y: {}1{}", open.repeat(depth), close.repeat(depth));
    assert_eq!(outputs(&nested("(", ")", 128)), "1");
    assert_refused(&nested("(", ")", 129), "128");
    assert_refused(&nested("ABS(", ")", 100_000), "128");
    assert_refused(&nested("IF TRUE THEN ", " ELSE 0", 100_000), "128");
}

#[test]
fn macros_may_nest_64_deep_but_not_within_themselves() {
    assert_eq!(outputs(&nested_macros(64, 1)), "64");
    assert_refused(&nested_macros(65, 1), "64");
    assert_refused(&nested_macros(5000, 1), "64");
    assert_refused("macros:\n  A: {blocks: {b: {type: B}}}\n  B: {blocks: {a: {type: A}}}", "within itself");
}

#[test]
fn macros_that_double_are_counted_before_they_are_expanded() {
    assert_refused(&nested_macros(60, 2), "5 million");
}

#[test]
fn a_grid_may_have_2_to_the_24_cells() {
    for size in ["16777217", "[4097, 4096]", "[4294967296, 4294967296]", "10 ** 30"] {
        assert_refused(&format!("outputs: {{y: {{grid: {size}, from: index}}}}"), "2^24");
    }
}

#[test]
fn signals_may_take_4_gib() {
    let delay = |more: &str| format!("blocks: {{d: {{type: DELAY, IN: NOW, {more}}}}}\noutputs: {{y: d}}");
    assert_refused(&delay("SCANS: 1_000_000_000"), "4 GiB");
    assert_refused(&delay("SCANS: 1000, grid: [1000, 1000]"), "4 GiB");
    let grids = lines(40, |n| format!("  x{n}: {{type: LREAL, grid: [4096, 4096]}}"));
    assert_refused(&format!("inputs:\n{grids}"), "4 GiB");
}

#[test]
fn grids_of_grids_multiply() {
    let diagram = "
macros:
  ROW:
    blocks: {cell: {type: DELAY, grid: 1_000_000, IN: NOW}}
    outputs: {y: 'cell[0]'}
blocks: {rows: {type: ROW, grid: 1_000_000}}
outputs: {y: 'rows[0]'}";
    assert_refused(diagram, "limit");
}

#[test]
fn a_scan_may_take_2_to_the_32_cell_operations() {
    let diagram = "inputs: {x: {type: DINT, grid: 100_000}}\noutputs: {y: {grid: 100_000, from: COUNT(x = index)}}";
    assert_refused(diagram, "2^32");
}

fn chain_of_cells(cells: usize) -> String {
    format!("blocks:\n  c: {{type: DINT, grid: {cells}, from: 'c[index - 1] + 1'}}\noutputs:\n  y: c[{}]", cells - 1)
}

#[test]
fn cells_that_read_each_other_may_take_2_to_the_24_operations() {
    assert_refused(&chain_of_cells(16_000_000), "2^24");
}

#[test]
fn a_chain_of_200_000_cells_runs() {
    assert_eq!(outputs(&chain_of_cells(200_000)), "200000");
}

#[test]
fn a_chain_of_200_000_blocks_runs() {
    // The last comes first, so that each is read before it is declared.
    let blocks = lines(200_000, |n| format!("  b{n}: {{type: ADD, IN1: b{}, IN2: 1}}", n + 1));
    assert_eq!(outputs(&format!("inputs: {{b200000: DINT}}\nblocks:\n{blocks}outputs: {{y: b0}}")), "200000");
}

#[test]
fn an_expression_of_200_000_terms_runs() {
    let sum = vec!["x"; 200_000].join(" + ");
    assert_eq!(outputs(&format!("inputs: {{x: {{type: DINT, init: 1}}}}\noutputs:\n  y: {sum}")), "200000");
}

#[test]
fn a_grid_of_a_million_cells_runs() {
    let diagram = "blocks: {cell: {type: DELAY, grid: [1000, 1000], IN: row = col}}\noutputs: {y: COUNT(cell)}";
    assert_eq!(outputs(diagram), "1000");
}

#[test]
fn a_flood_of_errors_gives_a_message_of_bounded_length() {
    let blocks = lines(5000, |n| format!("  b{n}: missing{n}"));
    let message = Scratch::with("bad.yaml", format!("blocks:\n{blocks}")).run("check bad.yaml").refusal();
    assert!(message.contains("missing0") && message.lines().count() < 1000, "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_memory_is_an_error() {
    let delay = "blocks: {d: {type: DELAY, IN: TRUE, SCANS: 3_000_000_000}}\noutputs: {d: d}".to_string();
    for diagram in [delay, format!("params: {{list: [{}1]}}", "1,".repeat(2_000_000))] {
        let message = Scratch::with("big.yaml", diagram).shell("ulimit -v 524288; \"$0\" run big.yaml").refusal();
        assert_mentions(&message, &["big.yaml:1", "the memory at hand"]);
    }
    let level = |n: u32| format!("  M{}: {{blocks: {{a: {{type: M{n}}}, b: {{type: M{n}}}}}}}\n", n + 1);
    let macros = format!("macros:\n  M0: {{blocks: {{a: NOW}}}}\n{}", (0..20).map(level).collect::<String>());
    for placed in ["blocks: {m: {type: M20}}", "blocks: {a: NOW}"] {
        let scratch = Scratch::with("big.yaml", format!("{macros}{placed}"));
        let message = scratch.shell("ulimit -v 524288; \"$0\" check big.yaml");
        assert_mentions(&message.refusal(), &["expanding these macros", "the memory at hand"]);
    }
}
