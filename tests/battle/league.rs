//! `btc league`

use serde_json::{Value, json};

use crate::battle::league::{League, schedule};
use crate::battle::tally::{Tally, wilson};
use crate::support::Folder;

const DEFENDER: &str = "import battle\ntree main { defend }";

fn league(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.stdout(&format!("league --scenario duel.toml --format json {arguments}")))
        .unwrap()
}

fn rows<'a>(report: &'a Value, list: &str) -> &'a [Value] {
    report[list].as_array().unwrap()
}

#[test]
fn the_report_for_people_and_for_programs() {
    let folder = Folder::with_duel();
    let text =
        folder.stdout("league threshold attack_only fuzzy --scenario duel.toml --battles 10 --matches");
    let mut json = league(&folder, "fuzzy attack_only --battles 4 --seed 7");
    assert_eq!(json["version"].take(), env!("CARGO_PKG_VERSION"));
    insta::assert_snapshot!(format!("{text}\n{json}"));
}

#[test]
fn btc_run_gives_each_match_again_and_the_matches_add_up() {
    let folder = Folder::with_duel();
    let report = league(&folder, &format!("fuzzy attack_only squad --battles 5 --seed {}", u64::MAX - 7));
    assert_eq!(["ranking", "pairs", "matches"].map(|list| rows(&report, list).len()), [3, 6, 6]);
    let mut runs = Vec::new();
    for played in rows(&report, "matches") {
        let [tree, opponent] = ["tree", "opponent"].map(|key| played[key].as_str().unwrap());
        let run = folder.report(&format!(
            "{tree} --vs {opponent} --scenario duel.toml --battles 5 --seed {}",
            played["seed"]
        ));
        let [first, second] = [0, 1].map(|team| run["teams"][team]["wins"].as_u64().unwrap());
        assert_eq!(
            json!([played["wins"], played["losses"], played["draws"]]),
            json!([first, second, run["draws"]])
        );
        runs.extend([(tree, opponent, first), (opponent, tree, second)]);
    }
    for (list, battles) in [("pairs", 10), ("ranking", 20)] {
        for row in rows(&report, list) {
            let counts = |run: &&(&str, &str, u64)| {
                row["tree"] == run.0 && row.get("opponent").is_none_or(|it| it == run.1)
            };
            let wins: u64 = runs.iter().filter(counts).map(|run| run.2).sum();
            assert_eq!(row["wins"], wins);
            crate::support::assert_near(row["interval"][1].as_f64().unwrap(), wilson(wins, battles)[1]);
        }
    }
}

#[test]
fn no_seed_is_used_twice_and_one_more_tree_changes_no_match() {
    let (four, five) = (schedule(4, 10, 3), schedule(5, 10, 3));
    assert_eq!(four, five[..12]);
    assert!(five.iter().map(|played| played.seed).eq((3..203).step_by(10)));
    let sides: std::collections::BTreeSet<[usize; 2]> = five.iter().map(|played| played.trees).collect();
    assert!(sides.len() == 20 && sides.iter().all(|[first, second]| first != second));
}

#[test]
fn a_draw_scores_half_and_only_clear_differences_settle_places() {
    let standings = |battles: u64| {
        // In tenths. Tree 0 wins the most, but loses to 1 and 2, which draw with each other.
        let wins = [[4, 6], [6, 4], [0, 3], [3, 0], [0, 0], [0, 0]];
        let matches = schedule(3, 1, 0).into_iter().zip(wins).map(|(played, wins)| {
            let mut tally = Tally::default();
            (tally.battles, tally.wins) = (battles, wins.map(|tenths| tenths * battles / 10));
            (played, tally)
        });
        let ranking = League::new(3, matches.collect()).ranking;
        ranking.iter().map(|it| (it.tree, it.record.score(), it.places)).collect::<Vec<_>>()
    };
    assert_eq!(standings(10), [(2, 0.575, [1, 3]), (1, 0.55, [1, 3]), (0, 0.375, [1, 3])]);
    assert_eq!(standings(100), [(2, 0.575, [1, 2]), (1, 0.55, [1, 2]), (0, 0.375, [3, 3])]);
    assert_eq!(standings(10_000), [(2, 0.575, [1, 1]), (1, 0.55, [2, 2]), (0, 0.375, [3, 3])]);
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let folder = Folder::with_duel();
    let [one, many] =
        [1, 7].map(|jobs| league(&folder, &format!("fuzzy squad threshold --battles 5 --jobs {jobs}")));
    assert_eq!(one, many);
}

#[test]
fn no_tree_or_one_meets_the_bundled_soldiers() {
    let folder = Folder::with_duel();
    // Neither is named, so neither stands in for a bundled soldier or gets a note.
    folder.write("fuzzy", "broken");
    folder.write("kiting.bt", DEFENDER);
    let [bundled, named, joined] =
        ["", " squad", " kiting.bt"].map(|tree| league(&folder, &format!("--battles 1{tree}")));
    assert_eq!(bundled, named);
    assert!(rows(&bundled, "ranking").iter().any(|row| row["tree"] == "threshold"));
    assert_eq!(rows(&joined, "ranking").len(), rows(&bundled, "ranking").len() + 1);
    assert!(rows(&joined, "matches").starts_with(rows(&bundled, "matches")));
}

#[test]
fn a_tree_that_is_named_twice_takes_part_once() {
    let folder = Folder::with_duel();
    folder.write("a.bt", DEFENDER);
    let options = "--scenario duel.toml --battles 1";
    let twice = folder.btc(&format!("league a.bt attack_only ./a.bt attack-only {options}"));
    assert_eq!(twice.stdout, folder.stdout(&format!("league a.bt attack_only {options}")));
    assert_eq!(twice.stderr.matches("is in the league already").count(), 2);
}

#[test]
fn a_dozen_long_paths_make_a_table_that_fits_and_tells_them_apart() {
    let folder = Folder::with_duel();
    folder.write("duel.toml", "max_updates = 1");
    let mut paths: Vec<String> =
        (0..11).map(|run| format!("a_folder_of_experiments/{run}/soldier.bt")).collect();
    paths.push("兵士\u{1b}[2J.bt".into());
    for path in &paths {
        std::fs::create_dir_all(folder.0.path().join(path).parent().unwrap()).unwrap();
        folder.write(path, DEFENDER);
    }
    let text = folder.stdout(&format!("league {} --scenario duel.toml --battles 1", paths.join(" ")));
    let (ranking, table) = text.split_once("How often").unwrap();
    assert!(paths[..11].iter().all(|path| ranking.contains(path)) && !text.contains('\u{1b}'), "{text}");
    assert!(
        table.lines().all(|line| line.chars().count() <= 80) && table.contains("/10/soldier.bt"),
        "{text}"
    );
    assert_eq!(table.matches("0.0%").count(), 12 * 11);
}

#[test]
fn mistakes_show_together() {
    let folder = Folder::with_duel();
    folder.write("flier.bt", "action fly\ntree main { fly }");
    folder.write("typo.bt", "tree main { wiat }");
    folder.write("bad.toml", "max_updates = 0");
    let too_many = format!("league{}", " fuzzy".repeat(101));
    for (arguments, status, causes) in [
        (
            "league flier.bt fuzzy typo.bt --scenario bad.toml",
            1,
            &["flier.bt:1", "typo.bt:1", "bad.toml:1"][..],
        ),
        (
            "league a.bt typo.bt b.bt",
            2,
            &["error: cannot read `a.bt`", "typo.bt:1", "error: cannot read `b.bt`"],
        ),
        ("league fuzzy fuzzy", 2, &["`btc run fuzzy --vs fuzzy`"]),
        ("league --battles 0", 2, &["--battles"]),
        (&too_many, 2, &["at most 100 trees"]),
    ] {
        let output = folder.btc(arguments);
        assert_eq!((output.status, &*output.stdout), (status, ""), "{arguments}");
        assert!(causes.iter().all(|cause| output.stderr.contains(cause)), "{arguments}: {}", output.stderr);
    }
}
