//! Orders the upright parts of the wires between two columns.

use super::Track;
use super::layers::Hop;
use super::rows::Rows;

/// The tracks from left to right, each with the number of its hop. A straight hop has none.
pub fn assign(hops: &[Hop], rows: &Rows) -> Option<Vec<(usize, Track)>> {
    let tracks = hops.iter().map(|hop| track(hop, rows)).enumerate();
    let mut waiting: Vec<(usize, Track)> = tracks.filter(|(_, track)| track.top < track.bottom).collect();
    let mut placed = Vec::with_capacity(waiting.len());
    while !waiting.is_empty() {
        let others = |place: usize| {
            waiting.iter().enumerate().filter(move |&(other, _)| other != place).map(|(_, (_, track))| track)
        };
        let may_lead = |&place: &usize| others(place).all(|other| !must_precede(other, &waiting[place].1));
        let regret = |&place: &usize| {
            let track = &waiting[place].1;
            others(place).map(|other| (crossings(track, other) - crossings(other, track)).max(0)).sum::<i32>()
        };
        let next = (0..waiting.len()).filter(may_lead).min_by_key(regret)?;
        placed.push(waiting.remove(next));
    }
    Some(placed)
}

fn track(hop: &Hop, rows: &Rows) -> Track {
    let left: Vec<i32> = hop.left.iter().map(|&end| rows.output(end)).collect();
    let right: Vec<i32> = hop.right.iter().map(|&end| rows.input(end)).collect();
    let span = |(top, bottom): (i32, i32), &row: &i32| (top.min(row), bottom.max(row));
    let (top, bottom) = left.iter().chain(&right).fold((i32::MAX, i32::MIN), span);
    Track { net: hop.net, x: 0, top, bottom, left, right }
}

/// A wire must leave a row before another enters it.
fn must_precede(a: &Track, b: &Track) -> bool {
    a.left.iter().any(|row| b.right.contains(row))
}

/// With `a` to the left of `b`.
fn crossings(a: &Track, b: &Track) -> i32 {
    let over = |rows: &[i32], track: &Track| rows.iter().filter(|row| (track.top..=track.bottom).contains(row)).count();
    (over(&a.right, b) + over(&b.left, a)) as i32
}
