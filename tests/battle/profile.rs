//! `btc run --profile`

use serde_json::Value;

use crate::figures::folder;
use crate::support::{Folder, assert_near};

/// Of ten updates, in which nobody can be hurt, for the 6 soldiers of the first team.
fn profile_of(text: &str) -> Value {
    let folder = Folder::new();
    folder.write("calm.toml", "max_updates = 10\nfirst_team = { swordsmen = 2, archers = 2, magicians = 2 }");
    folder.write("wall.bt", "import battle\ntree main { defend }");
    folder.write("tree.bt", format!("import battle\n{text}"));
    let output =
        folder.btc("run tree.bt --vs wall.bt --scenario calm.toml --battles 1 --profile --format json");
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
    serde_json::from_str::<Value>(&output.stdout).unwrap()["profile"].take()
}

/// Each with its text, and those counts for one soldier.
fn counts(list: &Value, fields: &[&str]) -> Vec<String> {
    let line = |item: &Value| {
        let counts = fields.iter().map(|&field| format!(" {}", item[field].as_f64().unwrap() / 6.0));
        format!("{}:{}", item["text"].as_str().unwrap(), String::from_iter(counts))
    };
    list.as_array().unwrap().iter().map(line).collect()
}

fn sum(list: &Value, field: &str) -> f64 {
    list.as_array().unwrap().iter().map(|item| item[field].as_f64().unwrap()).sum()
}

#[test]
fn a_tick_is_spent_in_its_deed_or_else_where_it_waits() {
    let profile = profile_of(
        "var n = 0
         tree main { n += 1; n > 2; race { wait 150ms; guard; retreat(nearest_enemy) }; wait }
         tree guard { defend }",
    );
    assert_eq!(
        counts(&profile["nodes"], &["spent", "ticked", "failed"]),
        [
            "tree main: 10 10 2",
            "sequence: 8 10 2",
            "n += 1: 0 3 0",
            "n > 2: 0 3 2",
            "race: 5 6 0",
            "wait 150ms: 0 6 0",
            "guard: 5 5 0",
            "retreat(nearest_enemy): 0 5 0",
            "wait: 3 3 0",
            "tree guard: 5 5 0",
            "defend: 5 5 0",
        ]
    );
}

#[test]
fn a_tree_inside_itself_counts_a_tick_once() {
    let profile = profile_of("tree main { wrap({ wrap({ defend }) }) }\ntree wrap(body: tree) { body }");
    let counts = counts(&profile["nodes"], &["spent", "ticked"]);
    assert!(counts.len() == 6 && counts.iter().all(|line| line.ends_with(": 10 10")), "{counts:?}");
}

#[test]
fn a_node_is_ticked_while_it_is_stopping() {
    let profile = profile_of(
        "tree main { while now < 100ms { do { defend } finally within 9s { wait 5s } } else { defend } }",
    );
    assert_eq!(
        counts(&profile["nodes"], &["spent", "ticked"])[2..],
        ["do: 10 10", "defend: 2 2", "finally within 9s: 8 8", "wait 5s: 8 8", "defend: 0 0"]
    );
}

#[test]
fn rules_count_how_often_they_decide_and_their_share_of_strength() {
    let profile = profile_of(
        "var n = 0
         scale S 0 .. 4 { low = falling(0, 4), high = rising(0, 4) }
         rules pace(x: S, go: bool) -> float {
           | x    | go   | then |
           | low  | true | 1    |
           | high | true | 2    |
           else 3
         }
         tree main { n += 1; pace(if n < 4 then 1 else 4, n < 9) > 0 }",
    );
    assert_eq!(profile["tables"][0]["asked"], 60);
    assert_eq!(
        counts(&profile["tables"][0]["rules"], &["decided", "fired", "strength"]),
        [
            "x is low and go is true => 1: 3 3 2.25",
            "x is high and go is true => 2: 5 8 5.75",
            "else 3: 2 0 0"
        ]
    );
}

#[test]
fn profiling_changes_no_battle_and_jobs_change_no_count() {
    let folder = folder();
    for tree in ["fuzzy.bt", "squad.bt"] {
        let run = format!("{tree} --vs kiting.bt --scenario small.toml --battles 3");
        let [mut one, many] = [1, 3].map(|jobs| folder.report(&format!("{run} --profile --jobs {jobs}")));
        assert_eq!(one, many);
        one.as_object_mut().unwrap().remove("profile").unwrap();
        for team in one["teams"].as_array_mut().unwrap() {
            team.as_object_mut().unwrap().remove("classes").unwrap();
        }
        assert_eq!(one, folder.report(&run));
    }
}

#[test]
fn nodes_rules_and_classes_agree_with_the_report() {
    let report = folder().report("fuzzy.bt --scenario small.toml --battles 4 --profile");
    let (profile, teams) = (&report["profile"], &report["teams"]);
    let [first, second] = [0, 1].map(|team| &teams[team]["classes"]);
    let (ticks, fell, rules) = (sum(first, "ticks"), sum(first, "fell"), &profile["tables"][0]["rules"]);
    assert!(fell > 0.0 && second.as_array().unwrap().len() == 2);
    assert_eq!([sum(rules, "decided"), sum(rules, "fell")], [ticks, fell]);
    assert_eq!(profile["nodes"][0]["fell"].as_f64(), Some(fell));
    assert_near(sum(rules, "strength") / ticks, 1.0);
    assert_near(sum(first, "damage_dealt"), sum(second, "damage_taken"));
    for behavior in ["attack", "running_attack", "defense", "running", "running_defense"] {
        let text = format!("while picked == {behavior}");
        let node = profile["nodes"].as_array().unwrap().iter().find(|node| node["text"] == *text).unwrap();
        assert_near(
            node["spent"].as_f64().unwrap() / ticks,
            teams[0]["behaviors"][behavior].as_f64().unwrap(),
        );
    }
}

#[test]
fn the_profile_for_people_names_other_files_and_hides_the_inside_of_std() {
    let folder = folder();
    folder.write("parts.bt", "import battle\ntree hide {\n  /// Stay \u{1b}[2J put\n  defend\n}");
    folder.write(
        "timid.bt",
        "import battle\nimport std\nimport \"parts.bt\"\n\ntree main {\n  priority {\n    \
         sequence { health > max_health; strike(nearest_enemy) }\n    \
         while distance(nearest_enemy) < 2 { once({ hide }) }\n  }\n}",
    );
    insta::assert_snapshot!(folder.stdout("run timid.bt --scenario small.toml --battles 2 --profile"));
}
