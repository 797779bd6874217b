//! `--vs`

use crate::Folder;

const SKIRMISH: &str = "max_updates = 600
[field]
width = 5
height = 5
[first_team]
swordsmen = 3
archers = 0
magicians = 0
[second_team]
swordsmen = 2
archers = 0
magicians = 0";

const COWARD: &str = "import battle

setting nerve = 1.5 in 0 .. 2 // above 1, it never fights

tree main {
  while health < nerve * max_health { defend } else { approach(nearest_enemy); strike(nearest_enemy) }
}
";

fn folder() -> Folder {
    Folder::with(&[("coward.bt", COWARD), ("small.toml", SKIRMISH), ("idle.bt", "tree main { wait }")])
}

#[test]
fn a_soldier_that_never_wins_learns_to_and_btc_run_agrees_with_the_report() {
    let folder = folder();
    let report =
        folder.tuned("coward.bt --vs attack_only idle.bt --scenario small.toml --budget 500 --plot p.svg");
    assert!(report["clear_gain"] == true && report["spent"].as_u64().unwrap() <= 500, "{report}");
    let (seed, battles) =
        (report["measured_on"]["first_seed"].to_string(), report["measured_on"]["seeds"].to_string());
    for measure in report["measures"].as_array().unwrap() {
        for (file, when) in [("coward.bt", "before"), ("out.bt", "after")] {
            let opponent = measure["name"].as_str().unwrap();
            let run = format!(
                "run {file} --vs {opponent} --scenario small.toml --seed {seed} --battles {battles} --format json"
            );
            let run: serde_json::Value =
                serde_json::from_str(&folder.btc(&Vec::from_iter(run.split(' '))).out).unwrap();
            assert_eq!(run["teams"][0]["interval"], measure[when]["interval"], "{file} against {opponent}");
        }
    }
    let value = report["changes"][0]["after"].as_str().unwrap();
    assert_eq!(folder.read("out.bt"), COWARD.replace("= 1.5", &format!("= {value}")));
    roxmltree::Document::parse(&folder.read("p.svg")).unwrap();
}

#[test]
fn the_same_seed_gives_the_same_file_on_any_number_of_threads() {
    let folder = folder();
    let run = |rest: &str| {
        let report = folder.tuned(&format!(
            "fuzzy --table stance --vs attack_only --scenario small.toml --budget 150 {rest}"
        ));
        (report, folder.read("out.bt"))
    };
    let first = run("--jobs 1");
    assert_eq!(first, run("--jobs 5"));
    assert_ne!(first.0["measured_on"], run("--seed 1").0["measured_on"]);
}

#[test]
fn the_mistakes_of_all_inputs_show_together() {
    let folder = folder();
    folder.write("bad.bt", "tree main { wait 3 }");
    folder.write("bad.toml", "sihgt = 3");
    folder.refuses_to_tune(
        "coward.bt --vs bad.bt --scenario bad.toml",
        1,
        &["error[type]", "error[scenario]"],
    );
    folder.refuses_to_tune("coward.bt --vs fuzzy --vs kiting --budget 60", 2, &["at least 100"]);
}
