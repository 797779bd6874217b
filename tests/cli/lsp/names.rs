//! Hover, definition, outline, references and renaming.

use serde_json::json;

use super::{Editor, assert_renamed_everywhere};

const HOST: &str =
    "enum Mood { calm, angry }\n/// Walks there.\naction stroll(pace: float = 1)\nvar tally = 0\n";
const MAIN: &str = "import \"host.bt\"
scale Level 0 .. 1 { faint, loud }
rules feel(noise: Level) -> Mood {
  | noise | then |
  | faint | calm |
  if noise is loud then Mood.angry
}
tree twice(body: tree) { body; body }
tree main {
  var heard = 0.5
  heard += 1
  tally = 2
  match feel(noise: heard) { calm => twice { stroll(pace: heard) }, angry => fail }
}
test \"it walks\" { run main; given stroll = running; expect feel(0) == calm }
";
const OTHER: &str = "import \"host.bt\"\naction stroll(pace: float = 1)\ntree other { stroll(pace: 2) }\n";
const FILES: [(&str, &str); 3] = [("host.bt", HOST), ("main.bt", MAIN), ("other.bt", OTHER)];

#[test]
fn hover_definition_references_and_outline() {
    let mut editor = Editor::with(&FILES);
    editor.open("soldier.bt", "import battle\ntree main { defend; oops }");
    for (file, at, shown) in [
        ("main.bt", "stroll", "action stroll(pace: float = 1)\n```\nWalks there."),
        ("main.bt", "heard)", "var heard: float"),
        ("main.bt", "match", "`match e { a or b => node … }`: Ticks the first arm"),
        ("soldier.bt", "defend", "action defend\n```\nStands"),
    ] {
        let hover = editor.ask("hover", file, at, json!({}));
        assert!(hover["result"]["contents"]["value"].as_str().unwrap().contains(shown), "{hover}");
    }
    let place = editor.ask("definition", "main.bt", "angry", json!({}))["result"].take();
    assert_eq!(place["uri"], editor.uri("host.bt"));
    assert_eq!(place["range"]["start"], json!({ "line": 0, "character": 18 }));
    assert_eq!(
        editor.ask("definition", "main.bt", "host.bt", json!({}))["result"]["uri"],
        editor.uri("host.bt")
    );
    let uses =
        editor.ask("references", "host.bt", "stroll", json!({ "context": { "includeDeclaration": false } }));
    assert_eq!(uses["result"].as_array().unwrap().len(), 3);
    assert_eq!(editor.ask("hover", "soldier.bt", "oops", json!({}))["result"], json!(null));
    let marked = editor.ask("documentHighlight", "main.bt", "stroll", json!({}))["result"].take();
    let lines: Vec<_> = marked.as_array().unwrap().iter().map(|it| &it["range"]["start"]["line"]).collect();
    assert_eq!(lines, [12, 14]);
    let outline = editor.ask("documentSymbol", "main.bt", "", json!({}));
    let names: Vec<_> = outline["result"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["Level", "feel", "twice", "main", "\"it walks\""]);
}

#[test]
fn renaming_reaches_every_kind_of_use_in_every_file() {
    assert_renamed_everywhere(
        &FILES,
        "Mood calm angry stroll pace tally Level faint loud feel noise twice body heard",
    );
}

#[test]
fn what_cannot_be_renamed_is_told_before_a_name_is_typed() {
    let mut editor = Editor::with(&[]);
    editor.open("a.bt", "import battle\ntree main { defend; wait }");
    let mut ask = |at| editor.ask("prepareRename", "a.bt", at, json!({}));
    assert_eq!(ask("ain")["result"]["start"], json!({ "line": 1, "character": 5 }));
    assert_eq!(ask("defend")["error"]["message"], "`defend` belongs to the module `battle`");
    assert_eq!(ask("wait")["error"]["message"], "there is no declared name here");
}

#[test]
fn renaming_follows_the_workspaces_folders() {
    let mut editor =
        Editor::with(&[("one/a.bt", "action eat"), ("two/b.bt", "import \"../one/a.bt\"\ntree t { eat }")]);
    let mut files_after = |change: &str, folder: &str| {
        let event = json!({ change: [{ "uri": editor.uri(folder) }] });
        editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
        let answer = editor.ask("rename", "one/a.bt", "eat", json!({ "newName": "dine" }));
        answer["result"]["changes"].as_object().unwrap().len()
    };
    assert_eq!((files_after("removed", ""), files_after("added", "two")), (1, 2));
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::with(&[]);
    for (text, at, new, reason) in [
        ("action eat", "eat", "a b", "cannot be a name"),
        ("action eat\naction nap", "eat", "nap", "declared twice"),
        ("import battle\ntree main { defend }", "defend", "hold", "module"),
        ("input far: int\ntree t(near: int) { near < far }", "near", "far", "already means"),
        ("action eat\ntree main { eat(", "eat", "dine", "first mend"),
    ] {
        editor.open("a.bt", text);
        let answer = editor.ask("rename", "a.bt", at, json!({ "newName": new }));
        assert!(answer["error"]["message"].as_str().is_some_and(|it| it.contains(reason)), "{answer}");
    }
}

#[cfg(unix)]
#[test]
fn renaming_finds_the_files_that_check_does_and_names_those_left_out() {
    let user = "import \"../a.bt\"\ntree t { eat }";
    let mut editor = Editor::with(&[
        ("a.bt", "action eat"),
        (".gitignore", "build\n.store"),
        (".ignore", "ai"),
        ("ai/b.bt", user),
        ("build/tracked.bt", user),
        ("build/made.bt", user),
        ("build/unrelated.bt", "action eat"),
        (".store/linked.bt", user),
    ]);
    editor.folder.git("init");
    editor.folder.git("add -f build/tracked.bt");
    editor.folder.link("shared", ".store");
    editor.folder.link("gone.bt", "nowhere.bt");
    let answer = editor.ask("rename", "a.bt", "eat", json!({ "newName": "dine" }));
    for name in ["ai/b.bt", "build/tracked.bt", ".store/linked.bt"] {
        assert_eq!(editor.edited(name, &answer["result"]), user.replace("eat", "dine"), "{name}");
    }
    assert_eq!(editor.edited("build/made.bt", &answer["result"]), user);
    let [warning, unread] = &editor.others[..] else { panic!("{:?}", editor.others) };
    let message = warning["params"]["message"].as_str().unwrap();
    assert!(message.contains("made.bt") && !message.contains("unrelated"), "{message}");
    assert!(unread["params"]["message"].as_str().unwrap().contains("gone.bt`: there is no such file"));
}

#[cfg(unix)]
#[test]
fn an_import_reaches_no_further_than_for_check() {
    let mut editor = Editor::with(&[("game.bt", ""), ("own/.git", ""), ("private.cfg", "password = 1")]);
    editor.folder.link("own/link.bt", "../private.cfg");
    editor.open("own/a.bt", "import game\nimport \"../private.cfg\"\nimport \"link.bt\"");
    let codes: Vec<_> = editor.diagnostics("own/a.bt").iter().map(|it| it["code"].clone()).collect();
    assert_eq!(codes, ["import"; 3]);
}

#[test]
fn a_leaf_of_two_programs_is_renamed_in_both_only_if_a_third_holds_them() {
    let own = "import lib\naction eat\ntree main { eat }";
    let mut editor = Editor::with(&[("a.bt", own), ("b.bt", own), ("lib.bt", "action nap")]);
    for (third, renamed_in_b) in
        [("import a\ntree t { eat }", false), ("import a\nimport b\ntree t { eat }", true)]
    {
        editor.open("c.bt", third);
        let edit = editor.ask("rename", "a.bt", "eat", json!({ "newName": "dine" }))["result"].take();
        assert_eq!(editor.edited("c.bt", &edit), third.replace("eat", "dine"));
        assert_eq!(editor.edited("b.bt", &edit) != own, renamed_in_b);
    }
}

#[test]
fn renaming_reaches_the_tests_of_files_that_import_each_other() {
    let part = "import all\ntest \"t\" { run eat; tick [eat] }";
    let files = [("all.bt", "import a\nimport b\naction eat"), ("a.bt", part), ("b.bt", part)];
    let mut editor = Editor::with(&files);
    let edit = editor.ask("rename", "b.bt", "eat", json!({ "newName": "dine" }))["result"].take();
    for (name, text) in files {
        assert_eq!(editor.edited(name, &edit), text.replace("eat", "dine"));
    }
}
