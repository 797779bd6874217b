//! Holds every property test to the fixed seed of `support/seeded.rs`.

use std::fs;
use std::path::PathBuf;

#[test]
fn every_property_test_is_seeded() {
    let (mut left, mut blocks) = (vec![PathBuf::from("src"), "tests".into()], 0);
    while let Some(path) = left.pop() {
        if path.is_dir() && !path.ends_with("node_modules") {
            left.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            for block in text.split(concat!("proptest", "!")).skip(1).filter(|rest| !rest.starts_with('`')) {
                let is_seeded = block.lines().take(2).any(|line| line.contains("seeded::config("));
                assert!(is_seeded, "{} must begin its block with `seeded::config`", path.display());
                blocks += 1;
            }
        }
    }
    assert!(blocks > 0);
}
