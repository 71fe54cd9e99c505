//! Runs the examples in README.md and docs/, and follows their links.
//!
//! Each page has a scratch folder. A `yaml` block is a whole diagram, which must pass `check` and its own
//! tests; `yaml,fails` has a test that fails, and `yaml,invalid` an error. A `yaml` or `csv` block that starts
//! with `# NAME` is saved under that name, as is an `st` block after `(* NAME *)`.
//! In a `console` block, each `$ scanloop` or `$ cat` line is run, and the
//! lines below it are its standard output and then its standard error, where `...` stands for any lines.
//! A `rust` block must stand in `api.rs`, where it is compiled and run.

use std::fs;
use std::path::PathBuf;

use crate::support::{Outcome, Scratch, repository};

struct Block<'a> {
    /// Of its opening fence.
    line: usize,
    kind: &'a str,
    lines: Vec<&'a str>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines) = (Vec::new(), page.lines().enumerate());
    while let Some((number, line)) = lines.next() {
        let Some((indent, kind)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
            continue;
        };
        let body = lines.by_ref().map(|(_, line)| line.strip_prefix(indent).unwrap_or(line));
        blocks.push(Block {
            line: number + 1,
            kind: kind.trim(),
            lines: body.take_while(|line| *line != "```").collect(),
        });
    }
    blocks
}

impl Block<'_> {
    fn file_name(&self) -> Option<&str> {
        let name = self
            .lines
            .first()?
            .strip_prefix(if self.kind == "st" { "(* " } else { "# " })?
            .trim_end_matches([' ', '*', ')']);
        [".yaml", ".csv", ".st"]
            .iter()
            .any(|extension| name.ends_with(extension) && !name.contains(' '))
            .then_some(name)
    }

    fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

fn run_page(page: &str) -> Vec<(usize, String)> {
    let (scratch, blocks) = (Scratch::new(), blocks(page));
    let mut faults = Vec::new();
    for (place, block) in blocks.iter().enumerate() {
        block
            .file_name()
            .filter(|_| block.kind != "text")
            .into_iter()
            .for_each(|name| scratch.write(name, block.text()));
        let fault = match block.kind {
            "console" => run_console(&scratch, &block.lines),
            "rust" => find_in_api_tests(block),
            kind if kind.starts_with("yaml") => run_diagram(&scratch, block, &blocks[place + 1..]),
            _ => None,
        };
        faults.extend(fault.map(|fault| (block.line, fault)));
    }
    faults
}

fn find_in_api_tests(block: &Block) -> Option<String> {
    let words = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_there = words(include_str!("api.rs")).contains(&words(&block.text()));
    (!is_there).then(|| "this code is not in tests/suite/api.rs".into())
}

/// Works on a copy of the page's folder, so that the page's own commands find it as the reader would.
fn run_diagram(page_folder: &Scratch, block: &Block, later: &[Block]) -> Option<String> {
    let scratch = Scratch::new();
    // A table may be shown below the test that reads it.
    for table in later.iter().rev().filter(|block| block.kind == "csv") {
        table.file_name().into_iter().for_each(|name| scratch.write(name, table.text()));
    }
    copy_files(page_folder, &scratch);
    let name = block.file_name().unwrap_or("example.yaml");
    scratch.write(name, block.text());
    let expect = |args: &[&str], status| {
        let Outcome { status: found, stdout, stderr } = scratch.run_args(args);
        (found != status).then(|| format!("`{}` gave status {found}, not {status}:\n{stdout}{stderr}", args.join(" ")))
    };
    let has_tests = block.lines.iter().any(|line| line.starts_with("tests:"));
    match block.kind {
        "yaml,invalid" => expect(&["check", name], 2),
        "yaml,fails" => expect(&["test", "--accept", name], 1),
        _ => expect(&["check", name], 0).or_else(|| has_tests.then(|| expect(&["test", "--accept", name], 0))?),
    }
}

fn copy_files(from: &Scratch, to: &Scratch) {
    let mut folders = vec![from.path("")];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                to.write(path.strip_prefix(from.path("")).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
    }
}

fn run_console(scratch: &Scratch, lines: &[&str]) -> Option<String> {
    let fault = |lines: &[&str]| {
        let output =
            match lines[0].split_once(' ').and_then(|(prompt, rest)| (prompt == "$").then(|| rest.split_once(' '))?) {
                Some(("scanloop", args)) => {
                    let Outcome { stdout, stderr, .. } = scratch.run_args(&shell_words(args));
                    stdout + &stderr
                }
                Some(("cat", file)) => fs::read_to_string(scratch.path(file)).unwrap_or_else(|error| error.to_string()),
                _ => return Some(format!("`{}` cannot be run: mark its block `sh`", lines[0])),
            };
        (!fits(&trimmed(lines[1..].iter().copied()), &trimmed(output.lines())))
            .then(|| format!("`{}` gave:\n{output}", lines[0]))
    };
    lines.chunk_by(|_, next| !next.starts_with("$ ")).filter_map(fault).reduce(|a, b| format!("{a}\n{b}"))
}

/// Split at spaces outside quotes of either kind, up to any comment.
fn shell_words(mut rest: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
        let (body, end) = if "'\"".contains(first) { (&rest[1..], first) } else { (rest, ' ') };
        let (word, after) = body.split_once(end).unwrap_or((body, ""));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// Without spaces at the ends of lines, or empty lines at the end.
fn trimmed<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut lines: Vec<&str> = lines.map(str::trim_end).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn fits(pattern: &[&str], output: &[&str]) -> bool {
    match pattern.split_first() {
        None => output.is_empty(),
        Some((first, rest)) if first.trim() == "..." => {
            (0..=output.len()).any(|skipped| fits(rest, &output[skipped..]))
        }
        Some((first, rest)) => output.first() == Some(first) && fits(rest, &output[1..]),
    }
}

fn pages() -> Vec<PathBuf> {
    let mut pages: Vec<_> = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(repository("README.md"));
    pages
}

/// `PAGE=tutorial` limits it to the pages with that in their name.
#[test]
fn every_example_works() {
    let mut pages = pages();
    let chosen = std::env::var("PAGE").unwrap_or_default();
    pages.retain(|path| path.file_name().unwrap().to_string_lossy().contains(&chosen));
    assert!(!pages.is_empty());
    let report: String = std::thread::scope(|scope| {
        let runs: Vec<_> =
            pages.iter().map(|path| scope.spawn(move || run_page(&fs::read_to_string(path).unwrap()))).collect();
        let faults = pages
            .iter()
            .zip(runs)
            .flat_map(|(path, run)| run.join().unwrap().into_iter().map(move |fault| (path, fault)));
        faults.map(|(path, (line, fault))| format!("{}:{line}: {fault}\n", path.display())).collect()
    });
    assert!(report.is_empty(), "{report}");
}

#[test]
fn a_wrong_example_is_caught() {
    let page = |pin: &str, shown: &str| {
        format!(
            "```yaml\n# a.yaml\noutputs: {{x: {pin}}}\n```\n```console\n$ scanloop run a.yaml --format csv\n{shown}\n```\n"
        )
    };
    let lines = |page: String| run_page(&page).into_iter().map(|(line, _)| line).collect::<Vec<_>>();
    assert_eq!(lines(page("7", "scan,x\n...\n20,7")), [0; 0]);
    assert_eq!(lines(page("7", "scan,x\n...\n20,8")), [5]);
    assert_eq!(lines(page("7", "scan,x\n1,7")), [5]);
    assert_eq!(lines(page("y", "...")), [1]);
}

/// The lines outside fenced blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2).flat_map(str::lines)
}

fn links(page: &str) -> impl Iterator<Item = &str> {
    prose(page).flat_map(|line| line.split("](").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0))
}

/// The name by which a link reaches each heading.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).filter(|line| line.starts_with('#')).map(|heading| {
        let title = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    })
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in pages() {
        for link in links(&fs::read_to_string(&path).unwrap()).filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_there = |page: String| anchor.is_empty() || anchors(&page).any(|name| name == anchor);
            if !fs::read_to_string(target).is_ok_and(is_there) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let listed: Vec<_> = links(readme.split_once("## Manual").unwrap().1).map(repository).collect();
    for page in pages().iter().filter(|page| !page.ends_with("README.md")) {
        assert!(listed.contains(page), "{}", page.display());
    }
}
