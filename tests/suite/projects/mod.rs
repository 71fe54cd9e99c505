//! Whole PLC projects, in each form.

mod charts;
mod forms;

use crate::support::Scratch;

/// The folder's trace as CSV, without its header.
#[track_caller]
fn rows(scratch: &Scratch, line: &str) -> String {
    scratch.run(&format!("run {line} --format csv")).success().lines().skip(1).collect::<Vec<_>>().join(" ")
}

#[cfg(unix)]
#[test]
fn each_small_project_gives_its_result() {
    let folders = std::fs::read_dir(crate::support::repository("tests/projects")).unwrap();
    let mut faults = Vec::new();
    for folder in folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap_or_default();
        let script = format!("cp -r '{}'/. .; scanloop() {{ \"$0\" \"$@\"; }}\n{}", folder.display(), read("cmd"));
        let (outcome, tolerance) = (Scratch::new().shell(&script), read("tolerance").trim().parse().unwrap_or(0.0));
        let is_near = |(a, b): (&str, &str)| {
            a == b || a.parse::<f64>().is_ok_and(|a| b.parse::<f64>().is_ok_and(|b| (a - b).abs() <= tolerance))
        };
        let (expected, said) = (read("expected"), format!("{}{}", outcome.stdout, outcome.stderr));
        let (wanted, found) = (expected.split([',', '\n']), outcome.stdout.split([',', '\n']));
        let is_right =
            expected.is_empty() || (wanted.clone().count() == found.clone().count() && wanted.zip(found).all(is_near));
        if !is_right
            || outcome.status != read("status").trim().parse().unwrap_or(0)
            || !read("says").lines().all(|it| said.contains(it))
        {
            faults.push(format!("{}:\n{said}", folder.display()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
