//! Beam search: a depth at a time, keeping the best positions of each. With no limit on those, it is breadth first.

use super::game::{BackLink, Game, Halt};
use super::program::LANES;
use super::store::{PositionSet, hash};
use crate::proof::meter::Meter;

const WORK_PER_POSITION: u64 = 120;

pub struct BreadthFirst {
    width: usize,
    /// Those of each depth follow those of the one before.
    seen: PositionSet,
    links: Vec<BackLink>,
    /// The first that has not been expanded, and the number of moves to it.
    cursor: usize,
    depth: u64,
    /// The next depth so far, each with its `closer` and its hash.
    found: PositionSet,
    ranks: Vec<(i64, u64, BackLink)>,
    /// The depth whose positions were the last to be all kept, once any have been dropped.
    whole_to: Option<u64>,
    /// The least `closer` so far, and its depth.
    best: (i64, u64),
}

pub enum Expansion {
    Working,
    /// Every position has been visited.
    Exhausted,
    /// It has dropped positions, and those that it kept lead nowhere.
    Lost,
}

impl BreadthFirst {
    pub fn new(start: &[u64], width: usize) -> BreadthFirst {
        let (mut seen, found) = (PositionSet::new(start.len()), PositionSet::new(start.len()));
        seen.insert(start, hash(start));
        let links = vec![BackLink::default()];
        BreadthFirst {
            width,
            seen,
            links,
            cursor: 0,
            depth: 0,
            found,
            ranks: Vec::new(),
            whole_to: None,
            best: (i64::MAX, 0),
        }
    }

    pub fn positions(&self) -> usize {
        self.seen.count() + self.found.count()
    }

    /// How many moves lead to the positions that are being expanded.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// No solution has fewer moves than this.
    pub fn at_least(&self) -> u64 {
        self.whole_to.map_or(self.depth + 1, |whole_to| whole_to + 2)
    }

    pub fn bytes(&self) -> usize {
        let lists =
            self.links.capacity() * size_of::<BackLink>() + self.ranks.capacity() * size_of::<(i64, u64, BackLink)>();
        self.seen.bytes() + self.found.bytes() + lists
    }

    /// The links from the start to a last one.
    pub fn path(&self, last: BackLink) -> Vec<BackLink> {
        let earlier = |link: &BackLink| (link.parent > 0).then(|| self.links[link.parent as usize]);
        let mut path: Vec<BackLink> = std::iter::successors(Some(last), earlier).collect();
        path.reverse();
        path
    }

    /// Expands one batch of positions.
    pub fn step(&mut self, game: &mut Game, meter: &Meter) -> Result<Expansion, Halt> {
        let (count, mut results) = (LANES.min(self.seen.count() - self.cursor), 0);
        game.expand(self.seen.rows(self.cursor, count), self.cursor, &mut |row, link, closer| {
            let hash = hash(row);
            results += 1;
            if !self.seen.contains(row, hash) && self.found.insert(row, hash) {
                self.ranks.push((closer, hash, link));
            }
        })?;
        meter.spend(results * WORK_PER_POSITION);
        self.cursor += count;
        Ok(if self.cursor < self.seen.count() { Expansion::Working } else { self.descend(game.words, meter) })
    }

    fn descend(&mut self, words: usize, meter: &Meter) -> Expansion {
        let (found, ranks) =
            (std::mem::replace(&mut self.found, PositionSet::new(words)), std::mem::take(&mut self.ranks));
        let mut kept: Vec<usize> = (0..ranks.len()).collect();
        if kept.len() > self.width {
            kept.select_nth_unstable_by_key(self.width, |&place| (ranks[place].0, ranks[place].1, place));
            kept.truncate(self.width);
            kept.sort_unstable();
            self.whole_to.get_or_insert(self.depth);
        }
        self.depth += 1;
        meter.spend(kept.len() as u64 * WORK_PER_POSITION);
        for &place in &kept {
            let (closer, hash, link) = ranks[place];
            self.seen.insert(found.rows(place, 1), hash);
            self.links.push(link);
            self.best = self.best.min((closer, self.depth));
        }
        // A beam that has long come no closer is better made wider.
        let is_adrift = self.depth > 2 * self.best.1 + 64 + self.width as u64 / 64;
        match self.whole_to {
            None if kept.is_empty() => Expansion::Exhausted,
            Some(_) if kept.is_empty() || is_adrift => Expansion::Lost,
            _ => Expansion::Working,
        }
    }
}
