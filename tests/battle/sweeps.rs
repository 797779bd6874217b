//! `btc run --sweep`

use crate::figures::{folder, read, rows};
use crate::support::Folder;

fn with_settings() -> Folder {
    let folder = Folder::new();
    folder.write("short.toml", "max_updates = 1");
    folder.write(
        "many.bt",
        "import battle
         enum Mood { calm, wild }
         setting mood = Mood.calm
         setting bold = true
         setting count = 3 in 1 .. 25
         setting pause = 1s in 0s .. 2s
         setting edge = 2.0
         scale Near 0 .. 10 { near = falling(edge, 9), far = rising(edge, 9) }
         tree main { degree(Near.near, health) > count or bold or mood == wild; wait pause; defend }",
    );
    folder.write("free.bt", "setting x = 2.0\nsetting word = \"a\"\ntree main { x > 1 or word == \"b\" }");
    folder
}

#[test]
fn each_value_gets_the_battles_that_set_gives_it() {
    let (folder, run) = (folder(), "threshold.bt --vs fuzzy.bt --scenario small.toml --battles 5 --seed 7");
    let [one, many] =
        [1, 3].map(|jobs| folder.report(&format!("{run} --sweep nerve=0.9,0,0.4 --jobs {jobs}")));
    assert_eq!(one, many);
    let values = one["values"].as_array().unwrap();
    assert_eq!(Vec::from_iter(values.iter().map(|it| it["value"].to_string())), ["0.0", "0.4", "0.9"]);
    for swept in values {
        let alone = folder.report(&format!("{run} --set nerve={}", swept["value"]));
        let (first, second) = (&alone["teams"][0], &alone["teams"][1]);
        assert_eq!(
            ["wins", "interval", "losses", "median_updates"].map(|field| &swept[field]),
            [&first["wins"], &first["interval"], &second["wins"], &alone["median_updates"]]
        );
    }
    assert_ne!(values[0]["median_updates"], values[2]["median_updates"]);
}

#[test]
fn the_values_are_round_stepped_listed_or_all() {
    let folder = with_settings();
    for (sweep, expected) in [
        ("many.bt --sweep count", "1 5 10 15 20 25"),
        ("many.bt --sweep count=2..20", "2 4 6 8 10 12 14 16 18 20"),
        ("many.bt --sweep count=3..=5", "3 4 5"),
        ("many.bt --sweep count=4..4", "4"),
        ("many.bt --sweep count --step 10", "1 11 21"),
        ("many.bt --sweep pause --step 750ms", "0.0 0.75 1.5"),
        ("many.bt --sweep pause=1s..1600ms", "1.0 1.1 1.2 1.3 1.4 1.5 1.6"),
        ("many.bt --sweep bold", "false true"),
        ("many.bt --sweep mood", "calm wild"),
        ("many.bt --sweep mood=wild,calm", "wild calm"),
        ("free.bt --sweep x=0.13..0.67", "0.13 0.2 0.3 0.4 0.5 0.6 0.67"),
        ("free.bt --sweep x=-0.3..0.1 --step 0.1", "-0.3 -0.2 -0.1 0.0 0.1"),
        ("free.bt --sweep x=8,2,2.0", "2.0 8.0"),
        ("free.bt --sweep word=\"=a\",\"b\"", "\"=a\" \"b\""),
    ] {
        let output = folder.btc(&format!("run {sweep} --scenario short.toml --battles 1 --format csv"));
        let values = Vec::from_iter(rows(&output.stdout).iter().map(|row| row["value"].clone()));
        assert_eq!(values.join(" "), expected, "{sweep}: {}", output.stderr);
    }
}

#[test]
fn a_mistake_is_named_before_any_battle_is_fought() {
    let folder = with_settings();
    for (options, status, cause) in [
        ("--sweep cuont", 2, "did you mean `count`?"),
        ("--sweep edge", 2, "has no range to sweep"),
        ("--sweep count=1..26", 1, "must be from 1 to 25"),
        ("--sweep count=9..2", 2, "write `2..9`"),
        ("--sweep count=2-20", 2, "two values or more"),
        ("--sweep count=1.5..3", 1, "expected an `int`"),
        ("--sweep edge=1,2,10", 1, "tried `edge = 10`"),
        ("--sweep edge=0,5..1", 2, "not both"),
        ("--sweep mood=calm..wild", 2, "list its values"),
        ("--sweep mood --step 1", 2, "needs a range"),
        ("--sweep pause --step 1", 2, "must be a `duration` above 0"),
        ("--sweep count --step -1", 2, "above 0"),
        ("--sweep edge=0..1 --step 1e-300", 2, "at most 250 values"),
        ("--sweep count --set count=2", 2, "both give `count`"),
        ("--sweep count --profile", 2, "cannot be used with"),
        ("--sweep count --plot many.bt", 2, "must end in `.svg`"),
        ("--plot a.svg", 2, "--sweep"),
    ] {
        let output = folder.btc(&format!("run many.bt --battles 1000000000 {options}"));
        assert_eq!((output.status, &*output.stdout), (status, ""), "{options}");
        assert!(output.stderr.contains(cause), "{options}: {}", output.stderr);
    }
    for options in ["--watch", "--replay a.html"] {
        assert!(
            folder
                .btc(&format!("run many.bt --sweep count {options}"))
                .stderr
                .contains("cannot be used with")
        );
    }
}

#[test]
fn the_plot_names_its_values_and_no_folder() {
    let folder = with_settings();
    let run = "run sub/../many.bt --scenario short.toml --battles 1 --sweep mood --plot a.svg";
    std::fs::create_dir(folder.0.path().join("sub")).unwrap();
    assert!(folder.btc(run).stdout.ends_with("wrote a.svg\n"));
    let svg = read(&folder, "a.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = Vec::from_iter(document.descendants().filter_map(|node| node.text()));
    for wanted in ["many.bt against <attack-only>, by mood", "calm", "wild"] {
        assert!(texts.contains(&wanted), "{texts:?}");
    }
}
