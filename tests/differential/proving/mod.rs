//! Holds `btc prove` against a plain search of all that the reference interpreter can do.

mod case;
mod generate;
mod judge;
mod search;
mod tool;

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, TestRunner, contextualize_config};
use serde_json::Value as Json;

use crate::{node_words, seeded};
use case::{Case, Claim, Family};
use search::Found;

#[test]
fn finite_programs_get_the_verdicts_of_the_search() {
    compare(Family::Finite, 200);
}

#[test]
fn so_do_those_that_compare_only_with_constants() {
    compare(Family::Compared, 75);
}

#[test]
fn no_verdict_denies_a_run_that_the_search_has_found() {
    compare(Family::Free, 75);
}

#[test]
fn the_programs_have_every_node() {
    let (mut runner, cases) = (TestRunner::deterministic(), generate::cases(Family::Finite));
    let text = |_| cases.new_tree(&mut runner).unwrap().current().text("it");
    assert_eq!(node_words::missing_node_words(&(0..200).map(text).collect::<String>()), [""; 0]);
}

/// How many cases one process of the tool is given.
const BATCH: usize = 50;
/// How many ticks the search tries for one claim.
const BUDGET: usize = 10_000;

fn compare(family: Family, count: u32) {
    // Each step of shrinking starts the tool.
    let config = contextualize_config(Config { max_shrink_iters: 1_500, ..seeded::config(count) });
    let (mut left, mut runner) = (config.cases as usize, TestRunner::new(config));
    let (strategy, mut counts) = (generate::cases(family), Counts::default());
    while left > 0 {
        let trees = Vec::from_iter((0..left.min(BATCH)).map(|_| strategy.new_tree(&mut runner).unwrap()));
        left -= trees.len();
        let cases = Vec::from_iter(trees.iter().map(ValueTree::current));
        if let Err(fault) = check(&cases, &mut counts) {
            let alone = |case| check(&[case], &mut Counts::default()).map_err(TestCaseError::fail);
            for tree in trees {
                runner.run_one(tree, alone).unwrap_or_else(|shrunk| panic!("{shrunk}"));
            }
            panic!("only in a batch: {fault}");
        }
    }
    println!("{family:?}: {:#?}", counts.0);
    counts.assert_mixed();
}

fn check(cases: &[Case], counts: &mut Counts) -> Result<(), String> {
    for (case, report) in cases.iter().zip(tool::prove(cases)?) {
        let most_ticks = if case.family == Family::Free { 20 } else { u64::MAX };
        let found = Vec::from_iter(case.claims.iter().map(|it| search::search(case, it, most_ticks, BUDGET)));
        judge::judge(case, &found, &report)?;
        for (index, claim) in case.claims.iter().enumerate() {
            counts.add(claim, found[index], &report["claims"][index]);
        }
    }
    Ok(())
}

/// Of claims, by how they came out.
#[derive(Default)]
struct Counts(BTreeMap<String, usize>);

impl Counts {
    fn add(&mut self, claim: &Claim, found: Found, said: &Json) {
        let outcome = match (said["verdict"].as_str(), claim, said["ticks"].as_u64()) {
            (None, ..) => "assumes too much".to_owned(),
            (Some("unknown"), ..) => "unknown".to_owned(),
            _ if matches!(found, Found::NothingUpTo(_)) => "skipped, as the search gave up".to_owned(),
            (Some(verdict), Claim::Possibly(_), _) => format!("possibly {verdict}"),
            (_, _, Some(ticks @ ..5)) => format!("broken in {ticks}"),
            (_, _, Some(_)) => "broken in 5 or more".to_owned(),
            (_, _, None) => "holds".to_owned(),
        };
        *self.0.entry(outcome).or_default() += 1;
    }

    /// Agreement would mean little if nearly all claims came out alike.
    fn assert_mixed(&self) {
        let total: usize = self.0.values().sum();
        let percent =
            |outcomes: &[&str]| 100 * outcomes.iter().filter_map(|&it| self.0.get(it)).sum::<usize>() / total;
        if total >= 100 {
            assert!(percent(&["holds"]) >= 10 && percent(&["broken in 1", "broken in 2"]) >= 5);
            assert!(percent(&["broken in 3", "broken in 4", "broken in 5 or more"]) >= 8);
            assert!(total < 250 || percent(&["possibly holds", "possibly broken"]) >= 4);
            assert!(percent(&["unknown", "assumes too much", "skipped, as the search gave up"]) <= 45);
        }
    }
}
