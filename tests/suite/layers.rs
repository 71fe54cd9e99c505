//! Folders depend one way, in the order of the table in the manual, and so do the modules inside each.

use std::collections::{BTreeMap, BTreeSet};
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

/// The steps from the crate's root to a module or an item.
type ItemPath = Vec<String>;
/// What the `use` lines of each module name.
type Imports = BTreeMap<ItemPath, Vec<ItemPath>>;

fn imports(module: &[String], text: &str) -> Vec<ItemPath> {
    let lines = text.split("\nuse ").skip(1).chain(text.split("\npub use ").skip(1));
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
            found.push(path);
        }
    }
    found
}

/// The module that defines an item, behind any that only pass it on.
fn home<'a>(item: &'a [String], modules: &'a Imports) -> &'a [String] {
    let depth = (0..=item.len()).rfind(|&depth| modules.contains_key(&item[..depth])).unwrap();
    let (module, rest) = item.split_at(depth);
    let source = modules[module].iter().find(|import| rest.len() == 1 && import.ends_with(rest) && *import != item);
    source.map_or(module, |source| home(source, modules))
}

/// A module counts with all those inside it, so a parent and its child may use each other.
#[test]
fn siblings_import_each_other_in_no_circle() {
    let mut modules = Imports::new();
    for file in sources(&repository("src")) {
        let path = file.strip_prefix(repository("src")).unwrap().with_extension("");
        let steps = path.iter().map(|step| step.to_string_lossy().into_owned());
        let module: ItemPath = steps.filter(|step| step != "mod" && step != "lib").collect();
        if !module.iter().any(|step| step == "tests") {
            modules.insert(module.clone(), imports(&module, &fs::read_to_string(file).unwrap()));
        }
    }
    let mut uses = BTreeMap::<&[String], BTreeSet<&[String]>>::new();
    for (user, items) in &modules {
        for used in items.iter().map(|item| home(item, &modules)) {
            if let Some(fork) = user.iter().zip(used).position(|(a, b)| a != b) {
                uses.entry(&user[..=fork]).or_default().insert(&used[..=fork]);
            }
        }
    }
    let siblings: Vec<_> = uses.keys().copied().collect();
    let index = |module| Some(siblings.binary_search(module).ok()? as u32);
    let edges = uses.iter().flat_map(|(user, used)| used.iter().filter_map(move |used| index(user).zip(index(used))));
    let graph = DiGraph::<(), ()>::from_edges(edges.collect::<Vec<_>>());
    assert!(graph.edge_count() > modules.len());
    let circles = tarjan_scc(&graph).into_iter().filter(|component| component.len() > 1);
    let circles: Vec<Vec<_>> =
        circles.map(|circle| circle.iter().map(|node| siblings[node.index()].join("::")).collect()).collect();
    assert!(circles.is_empty(), "{circles:?}");
}
