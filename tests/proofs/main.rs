//! `btc prove`, as users meet it. In the programs beside this file, a comment after each block's name has its verdict.
#![cfg(feature = "cli")]

mod command;
mod wide;

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

fn btc(folder: &Path, arguments: &[&str]) -> Outcome {
    let output = cargo_bin_cmd!("btc").current_dir(folder).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Outcome {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn folder_with(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.bt"), text).unwrap();
    folder
}

fn has_the_verdicts_that_it_names(text: &str) {
    let (folder, lines) = (folder_with(text), Vec::from_iter(text.lines()));
    let blocks = btc(folder.path(), &["prove", "main.bt", "--format", "json", "--tests", "found"]).json();
    assert_eq!(blocks.len(), lines.iter().filter(|line| line.starts_with("prove ")).count());
    for block in &blocks {
        let ticks = block["ticks"].as_u64().map_or(String::new(), |ticks| format!(" {ticks}"));
        let or_fewer = if block["shortest"] == false { " or fewer" } else { "" };
        let line = lines[block["line"].as_u64().unwrap() as usize - 1];
        assert!(
            line.ends_with(&format!("// {}{ticks}{or_fewer}", block["verdict"].as_str().unwrap())),
            "{line}\n{block:#}"
        );
    }
    let counterexamples = blocks.iter().filter(|block| block["ticks"].is_u64()).count();
    let tested = btc(folder.path(), &["test", "found"]);
    assert_eq!(tested.out, format!("0 passed, {counterexamples} failed\n"), "{}", tested.err);
}

#[test]
fn numbers() {
    has_the_verdicts_that_it_names(include_str!("numbers.bt"));
}

#[test]
fn tables() {
    has_the_verdicts_that_it_names(include_str!("tables.bt"));
}

#[test]
fn time() {
    has_the_verdicts_that_it_names(include_str!("time.bt"));
}

#[test]
fn values() {
    has_the_verdicts_that_it_names(include_str!("values.bt"));
}

#[test]
fn the_bundled_trees_keep_their_claims() {
    let outcome = btc(Path::new("trees"), &["prove"]);
    assert_eq!(
        (outcome.status, outcome.out.lines().last()),
        (0, Some("6 proved, 0 broken, 0 unknown")),
        "{}",
        outcome.err
    );
}
