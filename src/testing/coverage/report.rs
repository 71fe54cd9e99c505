//! Coverage for people, and as LCOV.

use std::fmt::Write;

use super::goals::GoalSubject;
use super::{Coverage, CoverageItem, FileCoverage};

impl FileCoverage {
    /// The items that count, in order, each with its line.
    fn lines(&self) -> impl Iterator<Item = (usize, &GoalSubject, &CoverageItem)> {
        let (mut line, mut counted) = (self.source.first_line, 0);
        self.items.iter().filter(|(_, item)| item.is_open).map(move |((offset, subject), item)| {
            line += self
                .source
                .text
                .as_bytes()
                .get(counted..*offset)
                .unwrap_or_default()
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
            counted = *offset;
            (line, subject, item)
        })
    }
}

impl Coverage {
    /// How many items were reached, and how many there are.
    pub fn counts(&self) -> (usize, usize) {
        let items = || self.files.values().flat_map(|file| file.items.values()).filter(|item| item.is_open);
        (items().filter(|item| item.reached == [true; 2]).count(), items().count())
    }

    /// Rounded down.
    pub fn percent(&self) -> usize {
        let (reached, all) = self.counts();
        (reached * 100).checked_div(all).unwrap_or(100)
    }

    /// A line for each item that was not reached.
    pub fn misses(&self) -> Vec<String> {
        let mut misses = Vec::new();
        for file in self.files.values() {
            for (line, subject, item) in file.lines() {
                let missed = match (subject, item.reached) {
                    (_, [true, true]) => continue,
                    (GoalSubject::Event(_, missed), _) => missed.clone(),
                    (GoalSubject::Bool(name), [true, false]) => format!("`{name}` was never TRUE"),
                    (GoalSubject::Bool(name), [false, true]) => format!("`{name}` was never FALSE"),
                    (GoalSubject::Bool(name), [false, false]) => format!("`{name}` was never worked out"),
                };
                misses.push(format!("{}:{line}: {missed}", file.source.name));
            }
        }
        misses
    }

    /// Each item is a block of branches, of which a BOOL has two. A line is hit if any branch on it is.
    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for file in self.files.values().filter(|file| file.lines().next().is_some()) {
            let _ = writeln!(text, "TN:\nSF:{}", file.source.name.replace(char::is_control, " "));
            let (mut branches, mut lines) = (Vec::new(), Vec::<(usize, bool)>::new());
            for (block, (line, subject, item)) in file.lines().enumerate() {
                let count = if matches!(subject, GoalSubject::Bool(_)) { 2 } else { 1 };
                for (branch, &reached) in item.reached[..count].iter().enumerate() {
                    let _ = writeln!(text, "BRDA:{line},{block},{branch},{}", u8::from(reached));
                    branches.push(reached);
                    match lines.last_mut() {
                        Some((last, hit)) if *last == line => *hit |= reached,
                        _ => lines.push((line, reached)),
                    }
                }
            }
            let _ = writeln!(text, "BRF:{}\nBRH:{}", branches.len(), branches.iter().filter(|&&hit| hit).count());
            for (line, hit) in &lines {
                let _ = writeln!(text, "DA:{line},{}", u8::from(*hit));
            }
            let hits = lines.iter().filter(|(_, hit)| *hit).count();
            let _ = writeln!(text, "LF:{}\nLH:{hits}\nend_of_record", lines.len());
        }
        text
    }
}
