//! What every layout must satisfy, checked character by character.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Layout, Outline, Pin, Wire, arrange};

type Point = (i32, i32);

/// Panics if blocks overlap, a wire touches a block other than at its pins, two nets share a run or
/// meet other than by crossing, or a wire does not lead from its output to its input.
pub fn check(blocks: &[Outline], wires: &[Wire], layout: &Layout) {
    let covered = covered_by_blocks(blocks, wires, layout);
    let output =
        |(block, pin): Pin| (layout.blocks[block].x + blocks[block].width - 1, layout.blocks[block].first + pin as i32);
    let input = |(block, pin): Pin| (layout.blocks[block].x, layout.blocks[block].inputs[pin]);
    let pins: FxHashSet<_> = wires.iter().flat_map(|w| [(output(w.from), w.from), (input(w.to), w.from)]).collect();

    // For each point, the net that passes it and whether it goes straight on: level, then upright.
    let mut points: FxHashMap<Point, [Option<(Pin, bool)>; 2]> = FxHashMap::default();
    let mut steps: FxHashSet<(Pin, Point, Point)> = FxHashSet::default();
    let level = layout.runs.iter().map(|run| (0, run.net, (run.left..=run.right).map(|x| (x, run.y)).collect()));
    let upright = layout.tracks.iter().map(|t| (1, t.net, (t.top..=t.bottom).map(|y| (t.x, y)).collect::<Vec<_>>()));
    for (way, net, line) in level.chain(upright) {
        steps.extend(line.windows(2).flat_map(|pair| [(net, pair[0], pair[1]), (net, pair[1], pair[0])]));
        for (place, &point) in line.iter().enumerate() {
            assert!(!covered.contains(&point) || pins.contains(&(point, net)), "a wire is in a block at {point:?}");
            let passes = place > 0 && place + 1 < line.len();
            let earlier = points.entry(point).or_default()[way].replace((net, passes));
            assert!(earlier.is_none_or(|(other, _)| other == net), "two nets share a run at {point:?}");
        }
    }
    for (point, ways) in &points {
        if let [Some((a, a_passes)), Some((b, b_passes))] = *ways {
            assert!(a == b || (a_passes && b_passes), "two nets join at {point:?}");
        }
    }
    for wire in wires {
        assert!(leads(&steps, wire.from, output(wire.from), input(wire.to)), "{wire:?} is broken");
    }
}

/// Blocks with their names, labels and values.
fn covered_by_blocks(blocks: &[Outline], wires: &[Wire], layout: &Layout) -> FxHashSet<Point> {
    let mut covered = FxHashSet::default();
    let mut cover = |y: i32, xs: std::ops::Range<i32>| {
        for x in xs {
            assert!((0..layout.width).contains(&x) && (0..layout.height).contains(&y), "({x}, {y}) is outside");
            assert!(covered.insert((x, y)), "blocks overlap at ({x}, {y})");
        }
    };
    for (block, (outline, at)) in blocks.iter().zip(&layout.blocks).enumerate() {
        let right = at.x + outline.width;
        assert!(at.last - at.first + 1 >= outline.rows && at.inputs.is_sorted_by(|a, b| a < b));
        (at.first - outline.below()..=at.last + outline.below()).for_each(|y| cover(y, at.x..right));
        cover(at.first - outline.above(), at.x..at.x + outline.caption);
        for (pin, (&room, &y)) in outline.inputs.iter().zip(&at.inputs).enumerate() {
            if wires.iter().all(|wire| wire.to != (block, pin)) {
                cover(y, at.x - room..at.x);
            }
        }
        for (pin, &room) in outline.outputs.iter().enumerate() {
            if wires.iter().all(|wire| wire.from != (block, pin)) {
                cover(at.first + pin as i32, right..right + room);
            }
        }
    }
    covered
}

fn leads(steps: &FxHashSet<(Pin, Point, Point)>, net: Pin, from: Point, to: Point) -> bool {
    let (mut seen, mut pending) = (FxHashSet::from_iter([from]), vec![from]);
    while let Some((x, y)) = pending.pop() {
        let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter();
        pending.extend(around.filter(|&next| steps.contains(&(net, (x, y), next)) && seen.insert(next)));
    }
    seen.contains(&to)
}

fn gate(inputs: usize) -> Outline {
    Outline { width: 5, rows: 1, framed: true, caption: 0, inputs: vec![1; inputs], outputs: vec![1] }
}

fn wire(from: usize, to: Pin) -> Wire {
    Wire { from: (from, 0), to, delayed: false }
}

fn random_outline(random: &mut fastrand::Rng) -> Outline {
    let framed = random.u8(..4) > 0;
    let mut pins =
        |most: usize| (0..random.usize(1..=if framed { most } else { 1 })).map(|_| random.i32(1..9)).collect();
    let (inputs, outputs) = (pins(4), pins(2));
    let rows = if framed { random.i32(1..4) } else { 1 };
    Outline { width: random.i32(3..12), rows, framed, caption: random.i32(-9..15).max(0), inputs, outputs }
}

fn free_inputs(blocks: &[Outline]) -> Vec<Pin> {
    blocks
        .iter()
        .enumerate()
        .flat_map(|(block, outline)| (0..outline.inputs.len()).map(move |pin| (block, pin)))
        .collect()
}

#[test]
fn a_tree_has_only_straight_wires() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let blocks: Vec<Outline> = (0..random.usize(1..20)).map(|_| random_outline(&mut random)).collect();
        let mut inputs = free_inputs(&blocks);
        let wires: Vec<Wire> = (1..blocks.len())
            .map(|block| wire(block, inputs.remove(random.usize(..inputs.partition_point(|to| to.0 < block)))))
            .collect();
        let layout = arrange(&blocks, &wires).expect("a tree always has a layout");
        check(&blocks, &wires, &layout);
        assert_eq!((layout.crossings, layout.tracks.len()), (0, 0));
    }
}

#[test]
fn any_graph_is_drawn_soundly() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut drawn = 0;
    for _ in 0..300 {
        let blocks: Vec<Outline> = (0..random.usize(1..10)).map(|_| random_outline(&mut random)).collect();
        let mut inputs = free_inputs(&blocks);
        inputs.retain(|_| random.bool());
        let random_wire = |to| {
            let from = random.usize(..blocks.len());
            Wire { from: (from, random.usize(..blocks[from].outputs.len())), to, delayed: random.bool() }
        };
        let wires: Vec<Wire> = inputs.into_iter().map(random_wire).collect();
        if let Some(layout) = arrange(&blocks, &wires) {
            check(&blocks, &wires, &layout);
            drawn += 1;
        }
    }
    assert!(drawn > 250, "only {drawn} had a layout");
}

#[test]
fn the_wire_from_a_delay_is_the_one_that_runs_back() {
    let blocks = [gate(1), gate(2)];
    let wires = [Wire { delayed: true, ..wire(0, (1, 1)) }, wire(1, (0, 0))];
    let layout = arrange(&blocks, &wires).unwrap();
    assert!(layout.blocks[1].x < layout.blocks[0].x);
    let backward: Vec<Pin> = layout.runs.iter().filter(|run| run.backward).map(|run| run.net).collect();
    assert_eq!((backward, layout.crossings), (vec![(0, 0)], 0));
}

#[test]
fn blocks_are_reordered_to_avoid_a_crossing() {
    // Taken as numbered, the wire from 0 to 4 would cross that from 1 to 3.
    let blocks = [gate(0), gate(0), gate(2), gate(1), gate(1)];
    let wires = [wire(0, (2, 0)), wire(1, (2, 1)), wire(1, (3, 0)), wire(0, (4, 0))];
    assert_eq!(arrange(&blocks, &wires).unwrap().crossings, 0);
}
