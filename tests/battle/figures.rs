//! `btc run --format csv` and `--series`, and what the report says of its conditions.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::scenarios::VERSION_1;
use crate::support::{Folder, assert_near};

pub type Row = HashMap<String, String>;

pub fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("small.toml", VERSION_1);
    folder
}

pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.0.path().join(name)).unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn each_row_is_the_battle_of_its_seed_even_where_seeds_wrap() {
    let (folder, first) = (folder(), u64::MAX - 1);
    let rows = rows(
        &folder
            .stdout(&format!("run fuzzy.bt --scenario small.toml --seed {first} --battles 4 --format csv")),
    );
    assert_eq!(rows.len(), 4);
    for (row, seed) in rows.iter().zip([first, u64::MAX, 0, 1]) {
        let report = folder.report(&format!("fuzzy.bt --scenario small.toml --seed {seed} --battles 1"));
        assert_eq!(
            [&row["seed"], &row["updates"]],
            [&seed.to_string(), &report["median_updates"].to_string()]
        );
        for (name, team) in ["first", "second"].into_iter().zip(report["teams"].as_array().unwrap()) {
            assert_eq!(row["winner"] == name, team["wins"] == 1);
            for (behavior, share) in team["behaviors"].as_object().unwrap() {
                let column = format!("{name}_{behavior}");
                assert_near(number(row, &column), share.as_f64().unwrap());
                assert!(row[&column].contains('.'), "a share of 0 or 1 must not read as a whole number");
            }
        }
    }
}

#[test]
fn a_duel_has_the_figures_that_the_rules_give() {
    let folder = Folder::new();
    let team = "swordsmen = 1, archers = 0, magicians = 0";
    let class = "health = 10, stamina = 10, damage = 11, attack_delay = 0.1";
    let field = "width = 1, height = 1";
    folder.write(
        "duel.toml",
        format!("field = {{ {field} }}\nfirst_team = {{ {team} }}\nsecond_team = {{ {team} }}\nswordsman = {{ {class} }}"),
    );
    folder.write("wall.bt", "import battle\ntree main { defend }");
    let run = "run wall.bt --scenario duel.toml --battles 1 --seed 9 --format csv --series s.csv";
    // Each hit does 11 less 7, in updates 1, 4 and 7, and defending regains 0.1 in each.
    assert_eq!(
        folder.stdout(run).lines().last().unwrap(),
        "9,second,7,0.2333,0,0.0,7,0.0,0.0,1.0,0.0,0.0,0.0,1,12.0,7,1.0,0.0,0.0,0.0,0.0,0.0"
    );
    let series = read(&folder, "s.csv");
    assert_eq!(
        Vec::from_iter(series.lines().take(5).chain(series.lines().skip(15))),
        [
            "seed,update,seconds,team,alive,health,stamina,damage,attack,running_attack,defense,running,running_defense,idle",
            "9,0,0.0,first,1,10.0,10.0,0.0,0,0,0,0,0,0",
            "9,0,0.0,second,1,10.0,10.0,0.0,0,0,0,0,0,0",
            "9,1,0.0333,first,1,6.1,10.0,0.0,0,0,1,0,0,0",
            "9,1,0.0333,second,1,10.0,10.0,4.0,1,0,0,0,0,0",
            "9,7,0.2333,first,0,0.0,0.0,0.0,0,0,1,0,0,0",
            "9,7,0.2333,second,1,10.0,10.0,4.0,1,0,0,0,0,0",
        ]
    );
}

#[test]
fn the_series_adds_up_to_the_rows_on_any_number_of_jobs() {
    let folder = folder();
    let [one, many] = [1, 3].map(|jobs| {
        let run = format!(
            "run fuzzy.bt --scenario small.toml --battles 20 --format csv --series s.csv --jobs {jobs}"
        );
        (folder.stdout(&run), read(&folder, "s.csv"))
    });
    assert!(one == many);
    let (battles, series) = (rows(&one.0), rows(&one.1));
    assert_eq!(battles.len(), 20);
    for (battle, updates) in battles.iter().zip(series.chunk_by(|a, b| a["seed"] == b["seed"])) {
        let own = Vec::from_iter(updates.iter().filter(|row| row["team"] == "first"));
        assert_eq!(own.len() as f64, number(battle, "updates") + 1.0);
        assert_eq!(own[own.len() - 1]["alive"], battle["first_survivors"]);
        assert_near(own.iter().map(|row| number(row, "damage")).sum(), number(battle, "first_damage"));
    }
}

#[test]
fn rows_end_when_nobody_reads_them_unless_a_series_is_wanted() {
    let folder = Folder::new();
    folder.write("short.toml", "max_updates = 1");
    for options in ["--battles 1000000000", "--battles 400 --series s.csv"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_btc"));
        command.args(format!("run fuzzy.bt --scenario short.toml --format csv {options}").split(' '));
        let mut child = command.current_dir(&folder.0).stdout(Stdio::piped()).spawn().unwrap();
        let row = BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
        assert!(row.starts_with("0,draw,1,"), "{row}");
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(read(&folder, "s.csv").lines().count(), 1 + 400 * 4);
}

#[test]
fn what_is_refused_writes_no_row_and_touches_no_file() {
    let folder = Folder::new();
    folder.write("bad.bt", "tree main { fly }");
    folder.write("old.csv", "max_updates = 1");
    for (arguments, status, cause) in [
        ("bad.bt --format csv --series old.csv", 1, "error[unknown-name]"),
        ("fuzzy.bt --series old.csv --scenario old.csv", 2, "the same file as the input"),
        ("fuzzy.bt --series old.csv --battles 1000001", 2, "at most 4,000,000 rows"),
        ("fuzzy.bt --series fuzzy.bt", 2, "must end in `.csv`"),
        ("fuzzy.bt --format csv --series -", 2, "takes standard output"),
        ("fuzzy.bt --format csv --profile", 2, "use `--format json`"),
        ("fuzzy.bt --format csv --replay a.html", 2, "`--battles 1`"),
    ] {
        let output = folder.btc(&format!("run {arguments}"));
        assert_eq!((output.status, &*output.stdout), (status, ""), "{arguments}");
        assert!(output.stderr.contains(cause), "{arguments}: {}", output.stderr);
    }
    assert_eq!(read(&folder, "old.csv"), "max_updates = 1");
}

#[test]
fn a_series_on_standard_output_has_it_alone() {
    let output = folder().btc("run fuzzy.bt --scenario small.toml --battles 1 --series -");
    assert_eq!(rows(&output.stdout)[0]["alive"], "6");
    assert!(output.stderr.starts_with("1 battle of 6 against 7"));
}

#[test]
fn json_names_the_conditions() {
    let report =
        folder().report("threshold.bt --scenario small.toml --battles 1 --set nerve=0.1 --set nerve=1/2");
    assert_eq!(
        [&report["scenario"], &report["set"], &report["version"]],
        [&json!("small.toml"), &json!({ "nerve": "1/2" }), &json!(env!("CARGO_PKG_VERSION"))]
    );
}

#[test]
fn a_mirror_match_tells_its_teams_apart() {
    let text = folder().stdout("run fuzzy.bt --vs fuzzy.bt --scenario small.toml --battles 1");
    assert!(text.contains("\nfuzzy.bt (first) won") && text.contains("\nfuzzy.bt (second) won"), "{text}");
}
