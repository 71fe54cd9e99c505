//! The tests of the library and of the bundled diagrams, and a snapshot of each diagram.

use std::fs;

use crate::support::{Scratch, repository};

/// The names of the YAML files in a folder of the repository.
fn names(folder: &str) -> Vec<String> {
    let files = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    files.filter_map(|file| Some(file.to_str()?.strip_suffix(".yaml")?.into())).collect()
}

/// Every file has tests, they pass, and no snapshot is stale.
fn assert_tests_pass(folder: &str) {
    let outcome = Scratch::new().run_args(&["test", repository(folder).to_str().unwrap()]);
    let unusual: Vec<&str> = outcome.stdout.lines().filter(|line| !line.starts_with("ok ")).collect();
    assert!(outcome.status == 0 && outcome.stderr.is_empty(), "{}\n{}", unusual.join("\n"), outcome.stderr);
    for name in names(folder) {
        assert!(outcome.stdout.contains(&format!("{}{name}.yaml: ", std::path::MAIN_SEPARATOR)), "{name} has no tests");
    }
}

#[test]
fn the_library_passes_its_tests() {
    assert_tests_pass("blocks");
}

#[test]
fn the_diagrams_pass_their_tests() {
    assert_tests_pass("diagrams");
}

#[test]
fn a_bundled_diagram_brings_its_snapshots() {
    let scratch = Scratch::new();
    assert!(scratch.run("test motor-starter -k 'starts and stops'").success().ends_with("1 passed, 0 failed\n"));
    scratch.run("test motor-starter -k 'starts and stops' --accept").success();
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

/// Long enough for any deal. Only the first and the last scan are kept, since some change in every one.
#[test]
fn each_diagram_starts_up_as_before() {
    for name in names("diagrams") {
        let state = |scans| Scratch::new().run(&format!("run {name} --scans {scans} --last")).success();
        insta::assert_snapshot!(&*name, state(1) + &state(500), &format!("{name} in scans 1 and 500"));
    }
}
