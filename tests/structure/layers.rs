//! Holds `src/` to the layers that `docs/architecture.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 10] =
    ["base", "front", "runtime", "compile", "host", "tools", "battle", "arena", "playground", "cli"];

/// What only `cli` may use. A browser has none of it.
const MACHINE: [&str; 10] = [
    "std::thread",
    "std::process",
    "std::env",
    "std::fs",
    "Instant",
    "SystemTime",
    "rayon",
    "println!",
    "stdout(",
    "stderr(",
];

/// The few files of the library that a host asks for files or threads by name.
const ON_REQUEST: [&str; 6] = [
    "front/load/disk.rs",
    "front/load/loader.rs",
    "host/behavior/crowd.rs",
    "host/crowd/tick.rs",
    "host/trace/ring.rs",
    "host/watch",
];

/// What is wrong with a file, given by its path from `src/`.
fn faults(path: &str, text: &str) -> Vec<String> {
    let layer = path.split('/').next().unwrap();
    let Some(rank) = LAYERS.iter().position(|&known| known == layer) else {
        return vec![format!("{path} is in no layer")];
    };
    // Unit tests may use anything, and stand last.
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().split("\n#[test]").next().unwrap();
    let mut faults = Vec::new();
    for (line, number) in code.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with("//")) {
        let mut refuse = |what: &str| faults.push(format!("{path}:{number} may not use `{what}`"));
        for used in names_at_the_root(path, line) {
            let is_allowed = match (layer, LAYERS.iter().position(|&known| known == used)) {
                // The game is a host like any other, so it has only the public names.
                ("battle", other) => other.is_none() && used != "__private",
                ("runtime", _) => ["base", "runtime"].contains(&used),
                // A public name would hide the layer that it comes from.
                (_, other) => other.is_some_and(|other| other <= rank),
            };
            if !is_allowed {
                refuse(used);
            }
        }
        if layer != "cli" && !ON_REQUEST.iter().any(|file| path.starts_with(file)) {
            MACHINE.into_iter().filter(|word| line.contains(word)).for_each(refuse);
        }
    }
    faults
}

/// The first name of each path that starts at the crate's root, or climbs to it.
fn names_at_the_root<'a>(path: &str, line: &'a str) -> Vec<&'a str> {
    let depth = path.split('/').count() - usize::from(path.ends_with("/mod.rs"));
    let mut names = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        // `$crate` is in a macro, which is expanded in the host's own code.
        for (at, _) in line.match_indices(&root).filter(|(at, _)| !line[..*at].ends_with('$')) {
            let rest = &line[at + root.len()..];
            let paths = match rest.strip_prefix('{') {
                Some(group) => group.split(',').collect(),
                None => vec![rest],
            };
            let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
            names.extend(paths.into_iter().filter_map(|path| path.trim().split(|it| !is_in_name(it)).next()));
        }
    }
    names
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut read) = (Vec::new(), 0);
    for file in files_in(&source) {
        let path = file.strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        let is_exempt = ["lib.rs", "main.rs", "stages.rs"].contains(&&*path) || path.ends_with("/tests.rs");
        if path.ends_with(".rs") && !is_exempt {
            found.extend(faults(&path, &fs::read_to_string(file).unwrap()));
            read += 1;
        }
    }
    assert!(read > LAYERS.len() && found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_way_against_the_flow_is_seen() {
    for (path, line) in [
        ("front/ir/mod.rs", "use crate::compile::Plan;"),
        ("front/ir/mod.rs", "use crate::{base::limits, host};"),
        ("front/ir/mod.rs", "use super::super::host;"),
        ("base/words.rs", "fn f(_: crate::Program) {}"),
        ("runtime/op.rs", "use crate::front::ir::Type;"),
        ("battle/turn.rs", "use crate::base::limits;"),
        ("tools/draw/map.rs", "let start = Instant::now();"),
        ("loose.rs", ""),
    ] {
        assert_eq!(faults(path, line).len(), 1, "{path}: {line}");
    }
    assert_eq!(faults("host/mod.rs", "use crate::{base::limits, compile};"), [""; 0]);
}
