//! What the command says and writes.

use std::fs;

use serde_json::json;

use crate::{btc, folder_with};

const ARM: &str = "\
condition open
action swing
setting reach = 2
var swings = 0
tree main { if not open { swing; swings += 1 } }
prove \"It waits at the Gate\" { run main; always not (open and running(swing)) }
prove \"it counts\" { run main; always swings <= reach }
prove \"it swings\" { run main; possibly succeeded(swing) }
test \"a test\" { run main; tick -> success }
";

#[test]
fn a_counterexample_passes_once_the_tree_is_mended() {
    let folder = folder_with(ARM);
    let outcome = btc(folder.path(), &["prove", "--filter", "the gate", "--tests", "found/here"]);
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.out.ends_with("it_waits_at_the_gate.bt\n0 proved, 1 broken, 0 unknown\n"),
        "{}",
        outcome.out
    );
    assert_eq!(btc(folder.path(), &["test", "found"]).out, "0 passed, 1 failed\n");
    fs::write(folder.path().join("main.bt"), ARM.replace("if not", "while not")).unwrap();
    assert_eq!(btc(folder.path(), &["test"]).out, "2 passed, 0 failed\n");
    assert_eq!(btc(folder.path(), &["fmt", "--check", "found"]).status, 0);
    assert_eq!(btc(folder.path(), &["prove", "--filter", "gate"]).status, 0);
}

#[test]
fn a_file_that_is_there_is_never_replaced_and_never_doubled() {
    let folder = folder_with(ARM);
    let prove = || btc(folder.path(), &["prove", "main.bt", "--filter", "counts", "--tests", "found"]).out;
    let file = folder.path().join("found/it_counts.bt");
    assert_eq!(prove(), prove());
    fs::write(&file, "// mine\n").unwrap();
    assert!(prove().contains("it_counts_2.bt"));
    assert_eq!(fs::read_to_string(file).unwrap(), "// mine\n");
    assert_eq!(fs::read_dir(folder.path().join("found")).unwrap().count(), 2);
}

#[test]
fn a_setting_goes_into_the_counterexample_and_past_files_that_lack_it() {
    let folder = folder_with(ARM);
    fs::write(folder.path().join("other.bt"), "input n: int\nprove \"it counts too\" { always n == n }")
        .unwrap();
    let blocks = btc(
        folder.path(),
        &["prove", "--filter", "counts", "--set", "reach=0", "--tests", "found", "--format", "json"],
    )
    .json();
    assert_eq!([&blocks[0]["ticks"], &blocks[1]["verdict"]], [&json!(1), &json!("holds")]);
    assert_eq!(btc(folder.path(), &["test", "found"]).out, "0 passed, 1 failed\n");
}

#[test]
fn a_name_stays_text_and_stays_in_its_folder() {
    let folder = folder_with("condition c\nprove \"../<b>\u{1b}[2J\" { always c }\nprove \"\" { always c }");
    let outcome = btc(folder.path(), &["prove", "--tests", "found", "--replay", "first.html"]);
    assert!(!(outcome.out + &outcome.err).contains('\u{1b}'));
    assert_eq!(fs::read_dir(folder.path().join("found")).unwrap().count(), 2);
    assert_eq!(btc(folder.path(), &["test", "found"]).out, "0 passed, 2 failed\n");
    assert!(!fs::read_to_string(folder.path().join("first.html")).unwrap().contains("<b>\u{1b}"));
}

#[test]
fn json_has_a_line_for_each_block() {
    let folder = folder_with(ARM);
    let blocks = btc(folder.path(), &["prove", "main.bt", "--format", "json"]).json();
    let brief = |block: &serde_json::Value| {
        json!([block["name"], block["line"], block["verdict"], block["ticks"], block["claims"]])
    };
    assert_eq!(
        Vec::from_iter(blocks.iter().map(brief)),
        [
            json!(["It waits at the Gate", 6, "broken", 2, [{ "line": 6, "verdict": "broken", "ticks": 2, "shortest": true }]]),
            json!(["it counts", 7, "broken", 3, [{ "line": 7, "verdict": "broken", "ticks": 3, "shortest": true }]]),
            json!(["it swings", 8, "holds", null, [{ "line": 8, "verdict": "holds", "ticks": 1 }]]),
        ]
    );
}

#[test]
fn past_its_budget_it_says_how_far_it_came_and_what_would_help() {
    let folder = folder_with(ARM);
    for (flag, value, reason) in [("--steps", "300000", "its steps"), ("--memory", "1", "its memory")] {
        let outcome =
            btc(folder.path(), &["prove", "--filter", "counts", "--set", "reach=1000000", flag, value]);
        assert_eq!((outcome.status, outcome.out.as_str()), (1, "0 proved, 0 broken, 1 unknown\n"));
        for words in [reason, flag, "a bound on `swings`", "no run of up to"] {
            assert!(outcome.err.contains(words), "{words}: {}", outcome.err);
        }
    }
}

#[test]
fn a_hopeless_claim_leaves_steps_for_the_next() {
    let folder = folder_with("var n = 0\nprove \"p\" { run n += 1; always n < 1_000_000_000; always n < 3 }");
    let block = &btc(folder.path(), &["prove", "--steps", "300000", "--format", "json"]).json()[0];
    assert_eq!([&block["ticks"], &block["claims"][0]["verdict"]], [&json!(3), &json!("unknown")]);
}

#[test]
fn what_arithmetic_cannot_settle_is_unknown() {
    let folder = folder_with(
        "input x: float\nprove \"p\" { assume x > 0 and x < 9; always x * x - 2 * x + 1 > -1e-9 }",
    );
    let outcome = btc(folder.path(), &["prove", "--steps", "10000000"]);
    assert!(outcome.err.contains("no numbers were found"), "{}", outcome.err);
    let folder = folder_with("input xs: list int\nprove \"p\" { always count(xs) < 100_000 }");
    assert!(btc(folder.path(), &["prove"]).err.contains("a list of over 10,000"));
}

#[test]
fn assumptions_that_nothing_meets_are_an_error() {
    let folder =
        folder_with("input x: int\nprove \"p\" {\n  assume x > 3\n  assume x < 2\n  always false\n}");
    let outcome = btc(folder.path(), &["prove", "--format", "json"]);
    let [error] = &outcome.json()[..] else { panic!("{}", outcome.out) };
    assert_eq!((outcome.status, &error["code"], &error["line"]), (1, &json!("assumes-too-much"), &json!(3)));
}

#[test]
fn a_claim_about_what_never_happens_says_so() {
    let folder = folder_with(
        "action a; action b; var v = true\nprove \"p\" { run while v { a }\n always not running(b)\n whenever halted(a) then false within 1s }",
    );
    let outcome = btc(folder.path(), &["prove"]);
    assert!(
        outcome.out.contains(
            "nothing here calls `b`; nothing here changes `v`; the `whenever` on line 4 is never set off"
        ),
        "{}",
        outcome.out
    );
}

#[test]
fn the_bound_on_lists_is_said_and_can_be_raised() {
    let folder = folder_with(
        "input xs: list int\naction a\nprove \"p\" { run sequence { for _ in xs { wait 100ms }; a }; whenever true then started(a) or running(a) within 500ms }",
    );
    assert!(btc(folder.path(), &["prove"]).out.contains("lists of up to 4"));
    assert_eq!(btc(folder.path(), &["prove", "--lists", "6"]).status, 1);
}

#[test]
fn finding_nothing_to_prove_is_a_failure() {
    for (text, filter, words) in [
        ("action a", "", "there is no `prove` block"),
        (ARM, "door", "of 3 blocks, none"),
        ("prove \"p\" { always x }", "", "with errors"),
    ] {
        let outcome = btc(folder_with(text).path(), &["prove", "--filter", filter]);
        assert!(outcome.status == 1 && outcome.err.contains(words), "{}", outcome.err);
    }
}

#[test]
fn a_counterexample_that_no_test_can_write_is_still_reported() {
    let folder =
        folder_with("import \"lib.bt\"\nconst open = 1\nprove \"p\" { run main; always not running(swing) }");
    fs::write(folder.path().join("lib.bt"), "condition open\naction swing\ntree main { open; swing }")
        .unwrap();
    let outcome = btc(folder.path(), &["prove", "main.bt", "--tests", "found"]);
    assert!(outcome.out.contains("1 broken") && outcome.err.contains("may be hidden"), "{}", outcome.err);
    assert!(!folder.path().join("found").exists());
}

#[test]
fn a_steady_run_is_found_where_all_runs_are_too_many() {
    let folder = folder_with(
        "condition shot; var fear = 0.0\nprove \"p\" { run fear = lerp(fear, if shot then 1 else 0, 0.1); always fear < 0.95 }",
    );
    let block = &btc(folder.path(), &["prove", "--steps", "4000000", "--format", "json"]).json()[0];
    assert_eq!([&block["ticks"], &block["shortest"]], [&json!(29), &json!(false)]);
}
