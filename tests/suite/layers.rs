//! Folders depend one way, in the order of the table in the manual.

use std::fs;
use std::path::{Path, PathBuf};

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use crate::support::repository;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn a_folder_uses_only_those_above_it() {
    let manual = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let rows = manual.lines().skip_while(|line| !line.starts_with("| `value`")).take_while(|line| !line.is_empty());
    let layers: Vec<&str> = rows.map(|row| row.split('`').nth(1).unwrap()).collect();
    let folders = fs::read_dir(repository("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), layers.len());

    for (place, layer) in layers.iter().enumerate() {
        let folder = repository("src").join(layer);
        // A test may load and run a whole diagram, whatever its layer.
        let is_test = |path: &PathBuf| path.strip_prefix(&folder).unwrap().to_string_lossy().contains("tests");
        for path in sources(&folder).iter().filter(|path| !is_test(path)) {
            let text = fs::read_to_string(path).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for below in &layers[place + 1..] {
                assert!(!product.contains(&format!("crate::{below}")), "{} uses {below}", path.display());
            }
        }
    }
}

/// The files that a file's `use` lines name, each as its path of modules.
fn imports(module: &[String], text: &str, all: &[Vec<String>]) -> Vec<usize> {
    let product = text.split("#[cfg(test)]").next().unwrap();
    let lines = product.split("\nuse ").skip(1).chain(product.split("\npub use ").skip(1));
    let mut found = Vec::new();
    for line in lines.map(|line| line.split(';').next().unwrap()) {
        let (stem, names) = line.split_once('{').unwrap_or((line, ""));
        for name in names.split(',') {
            let (mut path, written) = (module.to_vec(), format!("{stem}{}", name.trim().trim_end_matches('}')));
            for step in written.split("::") {
                match step {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    step => path.push(step.into()),
                }
            }
            let longest =
                (0..all.len()).filter(|&file| path.starts_with(&all[file])).max_by_key(|&file| all[file].len());
            found.extend(longest);
        }
    }
    found
}

#[test]
fn the_compiler_has_no_circle_of_imports_but_a_parent_and_its_child() {
    let files = sources(&repository("src/iec"));
    let module = |path: &PathBuf| {
        let path = path.strip_prefix(repository("src")).unwrap().with_extension("");
        path.iter().map(|step| step.to_string_lossy().into_owned()).filter(|step| step != "mod").collect()
    };
    let (modules, mut graph): (Vec<Vec<String>>, _) = (files.iter().map(module).collect(), DiGraph::<(), ()>::new());
    let nodes: Vec<_> = files.iter().map(|_| graph.add_node(())).collect();
    for (user, path) in files.iter().enumerate() {
        for used in imports(&modules[user], &fs::read_to_string(path).unwrap(), &modules) {
            graph.add_edge(nodes[user], nodes[used], ());
        }
    }
    assert!(graph.edge_count() > files.len());
    for circle in tarjan_scc(&graph) {
        let mut circle: Vec<_> = circle.iter().map(|node| &modules[node.index()]).collect();
        circle.sort();
        let is_fine = circle.len() == 1 || (circle.len() == 2 && circle[1][..circle[1].len() - 1] == circle[0][..]);
        assert!(is_fine, "{circle:?}");
    }
}
