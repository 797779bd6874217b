//! How long checking and testing take, as ratios within one run: `cargo bench --bench tools`.

#![allow(missing_docs, reason = "pest derives public items")]

use std::fmt::Write;
use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use btlang::Program;
use pest::Parser;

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

    let check =
        |text: &str| assert!(Program::parse(black_box(text)).expect("no errors").warnings().is_empty());
    let [small_check, large_check, parse, analysis, tests] = fastest([
        &|| check(&small_text),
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
    ]);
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

/// Declarations that add up to about so many lines.
fn ordinary_trees(lines: usize) -> Vec<String> {
    let leaves = [
        "enum Mode { calm, alert }",
        "input mode: Mode",
        "input health: float",
        "condition near(within: float = 8)",
    ];
    let more = [
        "action walk(speed: float = 1)",
        "action strike",
        "action rest",
        "tree t0(pace: float) { walk(pace) }",
    ];
    let tree = |n: usize| {
        format!(
            "tree t{n}(pace: float) {{
  var tries = 0
  priority {{
    while health < {n} * 0.5 and not near {{
      timeout 5s {{ walk(speed: pace * 2) }}
      rest
    }}
    while near(2) {{
      retry 3 {{ tries += 1; strike }}
      tries < 3
    }}
    match mode {{
      calm => wait 1s .. 2s
      alert => selector {{
        strike
        t0(pace + 1)
      }}
    }}
  }}
}}"
        )
    };
    leaves.into_iter().chain(more).map(String::from).chain((1..=lines / 20).map(tree)).collect()
}

fn full_grid(inputs: u32) -> String {
    let names: Vec<String> = (0..inputs).map(|input| format!("x{input}")).collect();
    let mut text = "enum Plan { p0, p1, p2, p3 }\nscale Level 0 .. 1 { low, mid, high }\n".to_owned();
    _ = writeln!(
        text,
        "rules grid({}: Level) -> Plan {{\n| {} | then |",
        names.join(": Level, "),
        names.join(" | ")
    );
    for row in 0..3usize.pow(inputs) {
        let cells: Vec<&str> =
            (0..inputs).map(|input| ["low", "mid", "high"][row / 3usize.pow(input) % 3]).collect();
        _ = writeln!(text, "| {} | p{} |", cells.join(" | "), row % 4);
    }
    text + "}\n"
}

fn tested_tree(number: usize) -> String {
    format!(
        "input health: float\naction flee\naction fight
tree main {{\n  while health < {number} {{ flee }} else {{ timeout 2s {{ fight }} }}\n}}
test \"it flees when hurt\" {{
  run main\n  given health = {number}\n  given fight = running\n  tick -> running [start fight]
  given health = -1\n  tick 1s -> success [halt fight, flee]\n}}\n"
    )
}
