use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Folder;

const CLEAN: &str = "action eat\ntree main { eat }\n";
const WRONG: &str = "action eat\ntree main { /* é */ eet }\n";
const DOUBTFUL: &str = "action eat\ntree main { wait; eat }\n";

#[test]
fn the_exit_status_tells_mistakes_from_wrong_usage() {
    let folder = Folder::with(&[
        ("clean.bt", CLEAN),
        ("wrong.bt", WRONG),
        ("doubtful.bt", DOUBTFUL),
        ("empty/notes.txt", ""),
    ]);
    let status = |arguments: &[&str]| folder.btc(&[&["check"], arguments].concat()).status;
    assert_eq!(
        [status(&["clean.bt"]), status(&["doubtful.bt"]), status(&["clean.bt", "--deny-warnings"])],
        [0; 3]
    );
    assert_eq!([status(&["wrong.bt"]), status(&["doubtful.bt", "--deny-warnings"]), status(&[])], [1; 3]);
    assert_eq!([status(&["missing.bt"]), status(&["empty"]), status(&["--frobnicate"])], [2; 3]);
}

#[test]
fn json_is_a_line_a_diagnostic_and_nothing_when_clean() {
    let folder = Folder::with(&[("clean.bt", CLEAN), ("wrong.bt", WRONG)]);
    let clean = folder.btc(&["check", "--format", "json", "clean.bt"]);
    assert_eq!((clean.out + &clean.err).as_str(), "");
    let expected = r#"{"file":"wrong.bt","line":2,"column":21,"end_line":2,"end_column":24,"severity":"error","code":"unknown-name","#;
    let out = folder.btc(&["check", "--format", "json"]).out;
    assert!(out.starts_with(expected) && out.lines().count() == 1, "{out}");
}

#[test]
fn a_folder_is_searched_in_any_case_and_honors_gitignore() {
    let folder = Folder::with(&[
        ("a/ONE.BT", CLEAN),
        ("two.bt", CLEAN),
        ("build/three.bt", WRONG),
        (".gitignore", "build\n"),
    ]);
    assert_eq!(folder.btc(&["check"]).out, "checked 2 files: no mistakes found\n");
}

#[test]
fn a_mistake_in_a_shared_import_is_reported_once() {
    let folder = Folder::with(&[
        ("a.bt", "import \"lib/c.bt\""),
        ("b.bt", "import \"./lib/../lib/c.bt\""),
        ("lib/c.bt", WRONG),
    ]);
    assert_eq!(folder.btc(&["check"]).out, "checked 3 files: 1 error, 0 warnings\n");
}

#[test]
fn at_most_a_hundred_are_shown_for_a_file() {
    let folder = Folder::with(&[("a.bt", &format!("tree main {{\n{}}}", "oops\n".repeat(130)))]);
    let outcome = folder.btc(&["check", "--format", "json"]);
    assert_eq!(
        (outcome.out.lines().count(), outcome.err.as_str()),
        (100, "note: 30 more diagnostics not shown\n")
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let text = "import \"\x1b[2J\u{9b}.bt\"\ntest \"\x1b[2J\" { expect \"\x07\" == 1 } // \u{202e}";
    let folder = Folder::with(&[("a.bt", text)]);
    for format in ["human", "json"] {
        let outcome = folder.btc(&["check", "--format", format]);
        let shown = outcome.out + &outcome.err;
        assert!(shown.contains("[2J") && !shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{shown}");
    }
}

#[test]
fn watching_checks_again_when_an_import_is_saved_or_appears() {
    let folder =
        Folder::with(&[("main.bt", "import \"lib/food.bt\"\ntree main { eat }"), ("lib/other.txt", "")]);
    let mut child = folder
        .command(&["check", "--watch", "main.bt"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stderr = BufReader::new(child.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let next_round = || -> String {
        let lines = std::iter::from_fn(|| {
            Some(lines.recv_timeout(std::time::Duration::from_secs(60)).unwrap_or("timed out".into()))
        });
        lines
            .take(100)
            .take_while(|line| !line.starts_with("watching"))
            .filter(|line| line.starts_with(['e', 't']))
            .collect()
    };
    let missing = next_round();
    folder.write("lib/food.bt", "action eta");
    let misspelled = next_round();
    folder.write("lib/draft", "action eat");
    std::fs::rename(folder.0.path().join("lib/draft"), folder.0.path().join("lib/food.bt")).unwrap();
    let fixed = next_round();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        missing.starts_with("error[import]") && misspelled.starts_with("error[unknown-name]"),
        "{missing} {misspelled}"
    );
    assert_eq!(fixed, "");
}
