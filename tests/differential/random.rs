//! The random nodes are fair, and draw the same in every release.

use std::collections::BTreeMap;
use std::time::Duration;

use btlang::{Behavior, Host, Program, Status};

const RUNS: usize = 12_000;

fn link(body: &str) -> Behavior<String> {
    let mut host = Host::<String>::new();
    for name in ["a", "b", "c", "d"] {
        host.action(name, move |log: &mut String| log.push_str(name));
    }
    host.link(&Program::parse(&format!("{}tree main {{ {body} }}", host.declarations())).unwrap(), "main")
        .unwrap()
}

/// What one agent does each time through its tree: its actions, and a dot for each nanosecond of waiting.
fn runs(behavior: &Behavior<String>, seed: u64) -> impl Iterator<Item = String> {
    let mut agent = behavior.spawn(seed);
    std::iter::repeat_with(move || {
        let mut log = String::new();
        while behavior.tick(&mut agent, &mut log, Duration::from_nanos(1)) == Status::Running {
            log.push('.');
        }
        log
    })
}

/// Both along one agent's life, and across the first runs of agents with neighbouring seeds.
fn assert_odds(body: &str, odds: &[(&str, f64)]) {
    let behavior = link(body);
    let along: Vec<String> = runs(&behavior, 1).take(RUNS).collect();
    let across = (0..RUNS as u64).flat_map(|seed| runs(&behavior, seed).next()).collect();
    for sample in [along, across] {
        let mut counts = BTreeMap::<String, f64>::new();
        sample.into_iter().for_each(|run| *counts.entry(run).or_default() += 1.0);
        assert!(counts.keys().eq(odds.iter().map(|(run, _)| run)), "{body}: {counts:?}");
        for (run, weight) in odds {
            let chance = weight / odds.iter().map(|(_, weight)| weight).sum::<f64>();
            let (mean, deviation) = (RUNS as f64 * chance, (RUNS as f64 * chance * (1.0 - chance)).sqrt());
            assert!((counts[*run] - mean).abs() < 4.0 * deviation, "{body}: {counts:?}");
        }
    }
}

#[test]
fn arms_are_drawn_by_weight() {
    assert_odds("random { 1 => a, 2.5 => b, 0 => c, 6.5 => d }", &[("a", 1.0), ("b", 2.5), ("d", 6.5)]);
    assert_odds("random { -5 => a, 1e-300 => b, sqrt(-1) => c, 3e-300 => d }", &[("b", 1.0), ("d", 3.0)]);
    assert_odds("random { 1e308 => a, 1e308 => b, 1 => c }", &[("a", 1.0), ("b", 1.0)]);
}

#[test]
fn every_order_is_as_likely() {
    let orders = ["abc", "acb", "bac", "bca", "cab", "cba"].map(|order| (order, 1.0));
    assert_odds("random sequence { a; b; c }", &orders);
    assert_odds("random selector { invert { a }; invert { b }; invert { c } }", &orders);
}

#[test]
fn a_wait_is_even_over_its_range_and_both_ends() {
    assert_odds("wait 0.000001ms .. 0.000004ms", &[".", "..", "...", "...."].map(|wait| (wait, 1.0)));
}

#[test]
fn the_draws_are_pinned() {
    let pinned = |body| runs(&link(body), 7).take(8).collect::<Vec<_>>().join(" ");
    assert_eq!(pinned("random { 1 => a, 2 => b, 3 => c, 4 => d }"), "a d c d d c d a");
    assert_eq!(pinned("random sequence { a; b; c; d }"), "bdca bacd bcad cbda acdb bcda cbda cadb");
    assert_eq!(pinned("wait 0.000001ms .. 0.000009ms"), ". ........ ... ........ ....... ... ........ .");
}
