//! Snapshots: compares a run with the one on file, accepts it, and finds the files that no test owns.

pub mod name;
mod recorder;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use recorder::{Recorder, write_value};
use similar::TextDiff;

use super::failure::{Failure, Stop};
use super::folder::Folder;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::load::text::{TextReader, unreadable};
use crate::syntax::testing::bad_test;

const MAX_DIFF_LINES: usize = 60;

/// Compares a recording with its file, or with `accept` makes the file agree. Gives the file that it wrote.
pub fn judge(
    folder: &Folder,
    test: &str,
    span: &Span,
    recorder: &Recorder,
    accept: bool,
) -> std::result::Result<Option<PathBuf>, Stop> {
    if recorder.is_cut_short() {
        let message = format!("this snapshot is larger than the limit of {} MiB", recorder::MAX_BYTES >> 20);
        let error = Diagnostic::new(Code::Limit, message).at(span).help("record fewer signals, or fewer scans");
        return Err(Stop::Error(error.into()));
    }
    let relative = name::snapshot_path(&folder.diagram, test);
    let (path, recorded, stored) = (folder.path(&relative), recorder.text(), read(folder, &relative)?);
    // An empty label leaves a space at the end of its line, which editors take off.
    let agrees = |stored: &String| {
        stored.trim_end().lines().map(str::trim_end).eq(recorded.trim_end().lines().map(str::trim_end))
    };
    if stored.as_ref().is_some_and(agrees) {
        return Ok(None);
    }
    if accept && folder.is_bundled {
        let help = "copy the diagram's file, and test the copy";
        return Err(Stop::Error(bad_test(span, "a bundled diagram's snapshot cannot be changed", help).into()));
    }
    if accept {
        folder.write(&relative, &recorded)?;
        return Ok(Some(path));
    }
    let message = match stored {
        Some(_) => format!("the run (+) differs from the snapshot (-) in {}", path.display()),
        None => format!("the snapshot {} is missing", path.display()),
    };
    let stored = stored.unwrap_or_default();
    let mut details = diff(&stored, &recorded);
    details.push("if the run is right, `scanloop test --accept` keeps it".into());
    let scan = (!stored.is_empty()).then(|| first_difference(&stored, &recorded)).flatten();
    Err(Stop::Failed(Failure { scan, span: span.clone(), message, details }))
}

/// With its line ends mended, as a checkout on Windows needs.
fn read(folder: &Folder, relative: &Path) -> Result<Option<String>> {
    let mut text = String::new();
    let limit = 2 * recorder::MAX_BYTES as u64;
    match folder.open(relative).and_then(|file| TextReader::new(file.take(limit)).read_to_string(&mut text)) {
        Ok(_) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(&folder.path(relative).display().to_string(), &error).into()),
    }
}

fn diff(stored: &str, recorded: &str) -> Vec<String> {
    // The time limit can only make a huge diff coarser.
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(stored, recorded);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(3) {
        if !lines.is_empty() {
            lines.push("...".into());
        }
        let changes = group.iter().flat_map(|op| diff.iter_changes(op));
        lines.extend(changes.map(|change| format!("{} {}", change.tag(), change.value().trim_end())));
    }
    if lines.len() > MAX_DIFF_LINES + 1 {
        let more = lines.drain(MAX_DIFF_LINES..).count();
        lines.push(format!("... and {more} more lines"));
    }
    lines
}

/// The earliest scan on which two snapshots disagree.
fn first_difference(stored: &str, recorded: &str) -> Option<u64> {
    let line = stored.lines().zip(recorded.lines()).take_while(|(a, b)| a == b).count();
    let scan = |line: &str| line.strip_prefix("scan ")?.split_once(':')?.0.parse().ok();
    [stored, recorded].iter().filter_map(|text| text.lines().take(line + 1).filter_map(scan).last()).min()
}

/// The snapshots beside a diagram that have its name but belong to none of `tests`.
pub fn stale_of<'a>(diagram: &Path, tests: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    let folder = diagram.parent().unwrap_or(Path::new(""));
    let owned: HashSet<PathBuf> = tests.map(|test| folder.join(name::snapshot_path(diagram, test))).collect();
    let mut stale = snapshots_in(folder, |diagrams| diagrams.iter().any(|named| named == diagram));
    stale.retain(|path| !owned.contains(path));
    stale
}

/// The snapshots of diagrams that are no longer in a folder.
pub fn orphans_in(folder: &Path) -> Vec<PathBuf> {
    snapshots_in(folder, |diagrams| !diagrams.iter().any(|diagram| diagram.is_file()))
}

/// Those that `wanted` picks by the paths that their diagram may have.
fn snapshots_in(folder: &Path, wanted: impl Fn(&[PathBuf]) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(name::FOLDER)).into_iter().flatten().flatten();
    let picked = entries.filter(|entry| {
        let diagrams = name::diagrams_of(&entry.file_name().to_string_lossy());
        diagrams.is_some_and(|names| wanted(&names.map(|name| folder.join(name))))
    });
    picked.map(|entry| entry.path()).filter(|path| path.is_file() && is_snapshot(path).unwrap_or(false)).collect()
}

/// Other tools keep files in folders of that name too.
fn is_snapshot(path: &Path) -> io::Result<bool> {
    Ok(TextReader::new(File::open(path)?.take(256)).fill_buf()?.starts_with(recorder::HEADER.as_bytes()))
}
