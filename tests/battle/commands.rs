//! `btc run` and `btc new`.

use crate::scenarios::VERSION_1;
use crate::support::{Folder, assert_near};

fn with_small_scenario() -> Folder {
    let folder = Folder::new();
    folder.write("small.toml", VERSION_1);
    folder
}

#[test]
fn the_report_for_people_and_for_programs() {
    let folder = Folder::new();
    let shown = ["--battles 6 --seed 3", "--battles 1", "--battles 6 --seed 3 --format json"]
        .map(|options| folder.stdout(&format!("run fuzzy.bt {options}")));
    insta::assert_snapshot!(shown.join("\n").replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn the_defaults_are_50_battles_from_seed_0_against_attack_only() {
    let folder = with_small_scenario();
    let mut explicit =
        folder.report("fuzzy.bt --scenario small.toml --vs attack_only.bt --battles 50 --seed 0");
    explicit["teams"][1]["tree"] = "<attack-only>".into();
    assert_eq!(folder.report("fuzzy.bt --scenario small.toml"), explicit);
    let shares = explicit["teams"][0]["behaviors"].as_object().unwrap().values();
    assert_near(shares.map(|share| share.as_f64().unwrap()).sum(), 1.0);
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let folder = with_small_scenario();
    let [one, two, many] = [1, 2, 7]
        .map(|jobs| folder.report(&format!("fuzzy.bt --scenario small.toml --battles 20 --jobs {jobs}")));
    assert_eq!((&one, &one), (&two, &many));
}

#[test]
fn a_run_splits_by_seed_even_where_seeds_wrap() {
    let folder = with_small_scenario();
    let run = |seed: u64, battles| {
        folder.report(&format!("fuzzy.bt --scenario small.toml --seed {seed} --battles {battles}"))
    };
    let (whole, parts) =
        (run(u64::MAX - 2, 7), (0..7).map(|number| run((u64::MAX - 2).wrapping_add(number), 1)));
    let (wins, mut lengths): (Vec<u64>, Vec<u64>) = parts
        .map(|part| (part["teams"][0]["wins"].as_u64().unwrap(), part["median_updates"].as_u64().unwrap()))
        .unzip();
    lengths.sort_unstable();
    assert!(lengths[2] < lengths[3] && lengths[3] < lengths[4]);
    assert_eq!(whole["median_updates"], lengths[3]);
    assert_eq!(whole["teams"][0]["wins"], wins.iter().sum::<u64>());
}

#[test]
fn the_mistakes_of_both_trees_and_the_scenario_show_together() {
    let folder = Folder::new();
    folder.write("flier.bt", "action fly\ntree main { fly }");
    folder
        .write("typo.bt", "input helth: float\naction defend(time: int)\ntree main { helth > 1; defend(2) }");
    folder.write("bad.toml", "max_updates = 0");
    let output = folder.btc("run flier.bt --vs typo.bt --scenario bad.toml --format json");
    let found: Vec<String> = (output.stdout.lines())
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
        .map(|found| format!("{} {} {}", found["file"], found["line"], found["code"]).replace('"', ""))
        .collect();
    assert_eq!(found, ["flier.bt 1 link", "typo.bt 1 link", "typo.bt 2 link", "bad.toml 1 scenario"]);
    assert_eq!(output.status, 1);
}

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    let folder = Folder::new();
    folder.write("empty.bt", "");
    for (arguments, status, cause) in [
        ("run enter_building.bt", 1, "has nothing to match `walk_to`"),
        ("run fuzzy.bt --vs empty.bt", 1, "no tree named `main`"),
        ("run missing.bt", 2, "cannot read `missing.bt`"),
        ("run fuzzy.bt --vs .", 2, "it is a folder"),
        ("run fuzzy.bt --scenario missing.toml", 2, "cannot read `missing.toml`"),
        ("run fuzzy.bt --battles 0", 2, "--battles"),
        ("run fuzzy.bt --jobs 0", 2, "--jobs"),
        ("run fuzzy.bt --seed -1", 2, "--seed"),
        ("new soldier", 2, "must end in `.bt`"),
        ("new nowhere/soldier.bt", 2, "its folder does not exist"),
    ] {
        let output = folder.btc(arguments);
        assert_eq!((output.status, &*output.stdout), (status, ""), "{arguments}");
        assert!(output.stderr.contains(cause), "{arguments}: {}", output.stderr);
    }
}

#[test]
fn the_starter_is_clean_tested_and_ready_to_run() {
    let folder = Folder::new();
    folder.stdout("new soldier.bt");
    folder.stdout("check soldier.bt --deny-warnings");
    assert_eq!(folder.stdout("test soldier.bt"), "1 passed, 0 failed\n");
    assert_eq!(folder.report("soldier.bt --battles 2")["teams"][0]["behaviors"]["idle"], 0.0);
}

#[test]
fn new_never_overwrites() {
    let folder = Folder::new();
    folder.write("mine.bt", "// mine");
    assert_eq!(folder.btc("new mine.bt").status, 2);
    assert_eq!(std::fs::read_to_string(folder.0.path().join("mine.bt")).unwrap(), "// mine");
}

#[test]
fn every_commands_help_has_an_example() {
    let folder = Folder::new();
    let help = folder.stdout("--help");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands: Vec<&str> =
        listed.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.contains(&"run") && commands.contains(&"new"));
    for command in commands {
        let help = folder.stdout(&format!("{command} --help"));
        assert!(
            help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("btc {command}"))),
            "{help}"
        );
    }
}

#[test]
fn warnings_are_shown_once_and_stay_out_of_the_report() {
    let folder = with_small_scenario();
    folder.write("idle.bt", "import battle\ntree main { wait; defend }");
    let output = folder.btc("run idle.bt --vs idle.bt --scenario small.toml --battles 1 --format json");
    assert_eq!((output.status, output.stderr.matches("warning[unreachable]").count()), (0, 1));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()["battles"], 1);
}
