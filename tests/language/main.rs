//! Programs that carry their own tests: odd but valid text here, and the examples in `trees/`.
#![cfg(feature = "cli")]

mod loaders;
mod variants;
mod warnings;

use assert_cmd::cargo::cargo_bin_cmd;

fn is_clean_and_passes(path: &str) {
    cargo_bin_cmd!("btc").args(["check", "--deny-warnings", path]).assert().success();
    let tested = cargo_bin_cmd!("btc").args(["test", path]).assert().success();
    let summary = String::from_utf8_lossy(&tested.get_output().stdout);
    assert!(!summary.starts_with("0 passed"), "{path} has no tests");
}

#[test]
fn odd_but_valid_text_means_what_the_manual_says() {
    is_clean_and_passes("tests/language");
}

#[test]
fn the_guard_and_the_boss_pass_their_tests() {
    is_clean_and_passes("trees/guard");
    is_clean_and_passes("trees/boss.bt");
}
