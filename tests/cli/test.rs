use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Folder;

const DOOR: &str = "\
action open
action smash
scale Level 0 .. 1 { low, high }
rules force(anger: Level) -> float {
  if anger is low then 1
  if anger is high then 9
}
tree main {
  selector { open; smash }
}
tree spare {
  wait
}
test \"An open door\" { run main; tick -> success [open]; expect force(0) == 1 }
test \"a shut door\" { run main; given open = failure; tick 1s -> running [open] }
";

#[test]
fn a_failure_shows_the_step_as_it_would_pass() {
    let folder = Folder::with(&[("door.bt", DOOR)]);
    let outcome = folder.btc(&["test"]);
    assert_eq!((outcome.status, outcome.out.as_str()), (1, "1 passed, 1 failed\n"));
    let corrected = outcome.err.lines().find_map(|line| line.split_once("would read: ")).unwrap().1;
    assert_eq!(corrected, "tick 1s -> success [open, start smash]");
    folder.write("door.bt", &DOOR.replace("tick 1s -> running [open]", corrected));
    assert_eq!(folder.btc(&["test"]).out, "2 passed, 0 failed\n");
}

#[test]
fn a_filter_picks_tests_and_must_match_one() {
    let folder = Folder::with(&[("door.bt", DOOR)]);
    let outcomes = ["an OPEN", "window"]
        .map(|filter| folder.btc(&["test", "--filter", filter]))
        .map(|outcome| (outcome.status, outcome.out));
    assert_eq!(outcomes, [(0, "1 passed, 0 failed\n".into()), (1, "0 passed, 0 failed\n".into())]);
}

#[test]
fn coverage_shows_what_no_test_reached() {
    let folder = Folder::with(&[("door.bt", DOOR)]);
    insta::assert_snapshot!(folder.btc(&["test", "--coverage", "--filter", "open"]).out, @r"
    not reached in door.bt:
        6 │   if anger is high then 9
        9 │   selector { open; smash }    ◀ `smash`
       12 │   wait

    coverage: 2 of 4 nodes, 1 of 2 rules
    1 passed, 0 failed
    ");
}

#[test]
fn a_file_with_errors_fails_the_run_and_hides_no_other() {
    let folder = Folder::with(&[("a.bt", "tree main { oops }"), ("b.bt", "test \"t\" { expect true }")]);
    let outcome = folder.btc(&["test"]);
    assert_eq!((outcome.status, outcome.out.as_str()), (1, "1 passed, 0 failed\n"));
}

#[test]
fn finding_no_test_fails() {
    let folder = Folder::with(&[("a.bt", "import \"door.bt\""), ("door.bt", DOOR)]);
    for arguments in [&["test", "a.bt"][..], &["test", "a.bt", "--filter", "door"]] {
        let outcome = folder.btc(arguments);
        assert_eq!((outcome.status, outcome.out.as_str()), (1, "0 passed, 0 failed\n"));
        assert!(outcome.err.starts_with("error: there is no `test` block"), "{outcome:?}");
    }
}

#[test]
fn a_test_that_checks_nothing_gets_a_warning() {
    for (comment, steps, is_warned) in [
        ("", "run eat", true),
        ("", "run eat; seed 1; given eat = running; tick; tick 1s; halt; reset", true),
        ("// allow(checks-nothing)", "run eat; tick", false),
        ("", "run eat; tick -> success", false),
        ("", "run eat; tick [eat]", false),
        ("", "run eat; halt []", false),
        ("", "run eat; reset []", false),
        ("", "expect true", false),
    ] {
        let folder = Folder::with(&[("a.bt", &format!("action eat\n{comment}\ntest \"t\" {{ {steps} }}"))]);
        let outcome = folder.btc(&["test"]);
        assert_eq!((outcome.status, outcome.out.as_str()), (0, "1 passed, 0 failed\n"));
        assert_eq!(outcome.err.starts_with("warning[checks-nothing]"), is_warned, "{steps}");
    }
}

#[test]
fn each_warning_is_shown_once_even_beside_an_error() {
    let folder = Folder::with(&[
        ("a.bt", "import \"lib.bt\"\ntest \"t\" { expect true }"),
        ("lib.bt", "tree doubtful { wait; fail }"),
    ]);
    let outcome = folder.btc(&["test"]);
    assert_eq!((outcome.status, outcome.out.as_str()), (0, "1 passed, 0 failed\n"));
    assert_eq!(outcome.err.matches("warning[unreachable]").count(), 1);
    folder.write("a.bt", "import \"lib.bt\"\ntree main { oops }");
    assert!(folder.btc(&["test", "a.bt"]).err.contains("warning[unreachable]"));
}

const WALK: &str = "input stamina: float
action walk
tree main { while stamina > 20 { timeout 1min { walk } } }
test \"long\" {
  run main
  given walk = running
  given stamina = 50
  tick times 1000000
  given stamina = 19.96
  tick 1s -> running
}
test \"short\" { run main; tick -> failure }
";

#[test]
fn a_failure_prints_the_last_ticks_that_led_to_it() {
    let outcome = Folder::with(&[("a.bt", WALK)]).btc(&["test"]);
    insta::assert_snapshot!(outcome.err.split_once("what led to it:").unwrap().1, @r"
    … 999,993 steps not shown
    line 8, at 0s: tick times 1000000 (999,994 of 1,000,000)
      while stamina (50) > 20 ✓ → running
        timeout 1min → running; 60s left
          walk → running
    … the same 6 more times
    line 10, at 1s: tick 1s -> running
      while stamina (19.96) > 20 ✗ → failure; its condition is false
        timeout 1min → halted; `while stamina > 20` halted it: its condition was false
          walk → halted
    ");
    assert_eq!(outcome.out, "1 passed, 1 failed\n");
}

#[test]
fn verbose_prints_the_ticks_of_a_test_that_passes() {
    let outcome = Folder::with(&[("a.bt", WALK)]).btc(&["test", "--verbose", "--filter", "short"]);
    insta::assert_snapshot!(outcome.out, @r#"
    a.bt:12: the test "short" passes
      line 12, at 0s: tick -> failure
        while stamina (0) > 20 ✗ → failure; its condition is false

    1 passed, 0 failed
    "#);
}

#[test]
fn a_replay_has_every_test_and_its_verdict() {
    let folder = Folder::with(&[("door.bt", DOOR), ("sum.bt", "test \"sum\" { expect 1 + 1 == 2 }")]);
    let outcome = folder.btc(&["test", "--replay", "-", "--verbose"]);
    assert!(
        outcome.status == 1
            && outcome.out.starts_with("<!doctype")
            && outcome.err.ends_with("2 passed, 1 failed\n")
    );
    let tests = crate::packed::recording(&outcome.out)["tests"].clone();
    assert_eq!(tests[0], serde_json::json!({ "name": "An open door", "file": "door.bt", "failure": null }));
    assert_eq!(
        tests[1]["failure"],
        "Line 15, `tick 1s -> running [open]`: the answer is success, not running"
    );
    assert_eq!(tests[2]["name"], "sum");
}

#[test]
fn watching_tests_again_on_each_save() {
    let folder = Folder::with(&[("a.bt", "test \"t\" { expect false }")]);
    let mut command = folder.command(&["test", "--watch", "--replay", "a.html"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut title = || {
        assert!(remarks.any(|line| line.unwrap().starts_with("watching")));
        crate::packed::recording(&folder.read("a.html"))["title"].clone()
    };
    assert_eq!(title(), "Tests: 0 passed, 1 failed");
    folder.write("a.bt", "test \"t\" { expect true }");
    assert_eq!(title(), "Tests: 1 passed, 0 failed");
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
fn the_starter_for_ones_own_game_has_no_warning_and_passes_its_test() {
    let folder = Folder::with(&[]);
    for command in [&["new", "a.bt", "--own-game"][..], &["check", "--deny-warnings"], &["test"]] {
        assert_eq!(folder.btc(command).status, 0, "{command:?}");
    }
    assert!(!folder.read("a.bt").contains("import battle"));
}

#[test]
fn the_ticks_show_expired_events_restarts_rounds_and_what_an_expect_read() {
    let text = "import std\ninput x: float\naction walk\naction find(out n: int)\nevent heard(n: int) for 1s\nvar v = 0
        let low = x < 3
        tree main { parallel { every(5s) { find(v) }; restart when x > 0 { walk }; sequence { wait 2s; for _ in [1, 2] { optional { on heard(_) { walk } } } } } }
        test \"t\" { run main; given walk = running; given find = success(n: 4); send heard(1); tick; given x = 1; tick 2s; expect x == 1.2 within 0.5; expect x > 0 and not low }";
    insta::assert_snapshot!(Folder::with(&[("a.bt", text)]).btc(&["test", "--verbose"]).out);
}

#[test]
fn of_a_large_tree_fewer_ticks_are_kept() {
    let guards: String = (1..=5000).map(|limit| format!("x > {limit}\n")).collect();
    let text = format!(
        "input x: float\ntree main {{ selector {{ {guards} }} }}\ntest \"t\" {{ run main; {} tick -> running }}",
        "tick; ".repeat(9)
    );
    let told = Folder::with(&[("a.bt", &text)]).btc(&["test"]).err;
    assert!(
        told.contains("… 7 steps not shown")
            && told.contains("… and 4,961 more lines, which `--verbose` prints"),
        "{told}"
    );
}

#[cfg(unix)]
#[test]
fn a_files_name_cannot_begin_a_line_of_its_own() {
    let outcome = Folder::with(&[("a\nb.bt", "test \"t\" { expect true }")]).btc(&["test", "--verbose"]);
    assert!(outcome.out.starts_with("a\\nb.bt:1: the test"), "{outcome:?}");
}
