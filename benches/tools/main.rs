//! How long checking, testing and typing take, as ratios within one run: `cargo bench --bench tools`.

#![allow(missing_docs, reason = "pest derives public items")]

mod editor;
mod growth;
mod texts;

use std::cell::RefCell;
use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use btlang::Program;
use editor::Editor;
use pest::Parser;
use texts::{full_grid, ordinary_trees, project, tested_tree};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/bt.pest"]
struct Grammar;

const ROUNDS: usize = 7;

fn main() {
    let (small, large) = (ordinary_trees(10_000), ordinary_trees(100_000));
    let (small_text, large_text, grid) = (small.join("\n"), large.join("\n"), full_grid(7));
    let folder = tempfile::tempdir().expect("a scratch folder");
    (0..1000).for_each(|n| {
        std::fs::write(folder.path().join(format!("{n}.bt")), tested_tree(n)).expect("a scratch file")
    });

    let editor = RefCell::new(Editor::open(folder.path(), &project(2000)));

    let check =
        |text: &str| assert!(Program::parse(black_box(text)).expect("no errors").warnings().is_empty());
    let [small_checks, large_check, parse, analysis, tests, keystrokes] = fastest([
        // As long as the next, or only this one would catch a shared machine's quiet moments.
        &|| (0..10).for_each(|_| check(&small_text)),
        &|| check(&large_text),
        &|| {
            large.iter().for_each(|piece| {
                drop(black_box(Grammar::parse(Rule::declaration, piece).expect("it parses")))
            })
        },
        &|| check(&grid),
        &|| {
            let output = Command::new(env!("CARGO_BIN_EXE_btc"))
                .arg("test")
                .arg(folder.path())
                .output()
                .expect("btc runs");
            assert_eq!(output.stdout, b"1000 passed, 0 failed\n");
        },
        // An error spares the server some work, so this is timed with one and without.
        &|| ["x", ""].into_iter().for_each(|typed| assert_eq!(editor.borrow_mut().press(typed), typed.len())),
    ]);
    let small_check = small_checks / 10;
    println!("check 10,000 lines              {small_check:>9.1?}");
    println!(
        "check 100,000 lines             {large_check:>9.1?}  {:.1} times 10,000",
        large_check.div_duration_f64(small_check)
    );
    println!(
        "pest alone on 100,000 lines     {parse:>9.1?}  checking is {:.2} times that",
        large_check.div_duration_f64(parse)
    );
    println!("check a grid of 2,187 rules     {analysis:>9.1?}");
    println!("btc test, 1,000 files           {tests:>9.1?}");
    println!("a keystroke in 2,000 lines      {:>9.1?}", keystrokes / 2);
    assert!(growth::report(), "something grows faster than its input");
}

/// The best time of each job. They take turns, so that all meet the same noise.
fn fastest<const N: usize>(jobs: [&dyn Fn(); N]) -> [Duration; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..ROUNDS {
        for (job, best) in jobs.iter().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = start.elapsed().min(*best);
        }
    }
    best
}
