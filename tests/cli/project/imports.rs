//! Imports between the folders of `src/` are only those listed here, and no two modules of a folder need each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each folder with the folders that it may use, besides `base` and `store`. A new edge is a change of design.
const ALLOWED: [(&str, &str); 15] = [
    ("base", ""),
    ("store", ""),
    ("sources", ""),
    ("knowledge", "sources"),
    ("gate", "sources knowledge"),
    ("sharing", "sources knowledge gate"),
    ("asking", "sources knowledge gate sharing"),
    ("deciding", "sources knowledge gate sharing asking"),
    ("upkeep", "sources knowledge asking"),
    ("site", "sources knowledge sharing asking deciding upkeep"),
    ("bridge", "knowledge sharing asking deciding upkeep"),
    ("reviews", "knowledge asking"),
    ("setup", "sources knowledge gate sharing deciding"),
    ("agents", "knowledge gate sharing asking deciding upkeep bridge reviews setup"),
    (
        "cli",
        "sources knowledge gate sharing asking deciding upkeep site bridge reviews setup agents",
    ),
];

type Module = Vec<String>;

/// Each module with the modules that it names by `crate::` or `super::`.
fn imports(folder: &Path, parent: &[String], found: &mut Vec<(Module, Module)>) {
    let path = regex_lite::Regex::new(r"\b(crate|super)((?:::\w+)*)(?:::\{([^;]*)\};)?").unwrap();
    for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let stem = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let module =
            [parent, &Vec::from_iter(Some(stem.clone()).filter(|_| stem != "mod"))].concat();
        if file.is_dir() {
            imports(&file, &module, found);
        } else if file.extension().is_some_and(|end| end == "rs")
            && !["tests", "properties"].contains(&&*stem)
        {
            let text = std::fs::read_to_string(&file).unwrap().replace('\r', "");
            for named in path.captures_iter(text.split("#[cfg(test)]\nmod tests {").next().unwrap())
            {
                let start = if &named[1] == "super" { &module[..module.len() - 1] } else { &[] };
                for last in named.get(3).map_or("", |list| list.as_str()).split(',') {
                    let rest = named[2]
                        .split("::")
                        .chain(last.trim().split("::"))
                        .filter(|part| !part.is_empty());
                    found.push((
                        module.clone(),
                        start.iter().cloned().chain(rest.map(str::to_owned)).collect(),
                    ));
                }
            }
        }
    }
}

/// From each module to its siblings.
fn graph() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut found = Vec::new();
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut found);
    for (from, to) in found {
        if let Some(fork) = from.iter().zip(&to).position(|(one, other)| one != other) {
            graph.entry(from[..=fork].to_vec()).or_default().insert(to[..=fork].to_vec());
        }
    }
    assert!(graph.len() > 100);
    graph
}

#[test]
fn folders_use_exactly_the_listed_folders() {
    let graph = graph();
    for (folder, allowed) in ALLOWED {
        let used = graph.get(&vec![folder.to_owned()]).into_iter().flatten().map(|to| &*to[0]);
        let used: BTreeSet<_> = used.filter(|to| !["base", "store"].contains(to)).collect();
        assert_eq!(used, allowed.split_whitespace().collect(), "what {folder} uses");
    }
    for folder in graph.keys().filter(|module| module.len() == 1) {
        assert!(ALLOWED.iter().any(|(listed, _)| *listed == folder[0]), "{folder:?} is not listed");
    }
}

#[test]
fn no_modules_import_each_other() {
    let mut graph = graph();
    while let Some(leaf) =
        graph.iter().find(|(_, used)| used.iter().all(|to| !graph.contains_key(to)))
    {
        graph.remove(&leaf.0.clone());
    }
    assert!(graph.is_empty(), "these are in a cycle, or use one: {graph:?}");
}
