//! The trees in `trees/`.

use crate::support::Folder;

#[test]
fn they_are_clean_and_their_tests_reach_everything() {
    let folder = Folder::new();
    folder.stdout("check --deny-warnings");
    let report = folder.stdout("test --coverage");
    let (unreached, totals) = report.split_once("coverage:").unwrap();
    // The tuned table never picks two of the stances, whose branches have three nodes.
    assert!(
        unreached.starts_with("not reached in fuzzy_tuned.bt")
            && unreached.matches("not reached").count() == 1,
        "{report}"
    );
    let numbers: Vec<u32> = totals.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [nodes_reached, nodes, rules_reached, rules, _passed, failed] = numbers[..] else {
        panic!("{report}")
    };
    assert_eq!((nodes_reached + 3, rules_reached, failed), (nodes, rules, 0));
}

#[test]
fn the_fuzzy_soldier_beats_attack_only_and_is_never_idle() {
    let report = Folder::new().report("fuzzy.bt");
    let fuzzy = &report["teams"][0];
    assert!(fuzzy["interval"][0].as_f64().unwrap() > 0.5, "{report}");
    assert_eq!(fuzzy["behaviors"]["idle"], 0.0);
    assert_eq!(most_frequent(fuzzy), ["running_attack", "defense"]);
}

#[test]
fn kiting_and_focus_fire_beat_the_fuzzy_soldier() {
    for tree in ["kiting.bt", "focus_fire.bt"] {
        let report = Folder::new().report(&format!("{tree} --vs fuzzy.bt --battles 12"));
        assert!(report["teams"][0]["interval"][0].as_f64().unwrap() > 0.5, "{report}");
        assert_eq!(report["teams"][1]["behaviors"]["idle"], 0.0);
    }
}

#[test]
#[ignore = "4,000 battles: cargo test --release --test battle -- --ignored"]
fn the_papers_two_matches_come_out_as_the_manual_says() {
    for (opponent, wins) in [("attack_only.bt", 1640..=1780), ("fuzzy.bt", 920..=1080)] {
        let report = Folder::new().report(&format!("fuzzy.bt --vs {opponent} --battles 2000"));
        let fuzzy = &report["teams"][0];
        assert!(wins.contains(&fuzzy["wins"].as_u64().unwrap()), "{report}");
        assert_eq!(fuzzy["behaviors"]["idle"], 0.0);
        assert!(
            ["running_attack", "defense"].iter().all(|name| most_frequent(fuzzy).contains(name)),
            "{report}"
        );
    }
}

#[test]
#[ignore = "4,000 battles: cargo test --release --test battle -- --ignored"]
fn the_tuned_soldier_beats_both_of_its_opponents() {
    for (opponent, least) in [("threshold.bt", 1_800), ("attack_only.bt", 1_960)] {
        let report = Folder::new().report(&format!("fuzzy_tuned.bt --vs {opponent} --battles 2000"));
        assert!(report["teams"][0]["wins"].as_u64().unwrap() >= least, "{report}");
    }
}

fn most_frequent(team: &serde_json::Value) -> [&str; 2] {
    let mut shares: Vec<_> = team["behaviors"].as_object().unwrap().iter().collect();
    shares.sort_by(|a, b| b.1.as_f64().unwrap().total_cmp(&a.1.as_f64().unwrap()));
    [shares[0].0, shares[1].0].map(String::as_str)
}
