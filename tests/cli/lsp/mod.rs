//! `btc lsp`, over standard input and output.

mod buffers;
mod capabilities;
mod editor;
mod forms;
mod names;
mod proofs;
mod protocol;

use editor::Editor;
use serde_json::{Value, json};

/// Renames each of these words from its first place in `main.bt`.
fn assert_renamed_everywhere(files: &[(&str, &str)], words: &str) {
    let mut editor = Editor::with(files);
    for old in words.split(' ') {
        let answer = editor.ask("rename", "main.bt", old, json!({ "newName": "renamed" }));
        for (name, text) in files {
            assert_eq!(
                editor.edited(name, &answer["result"]),
                text.replace(old, "renamed"),
                "{old}: {answer}"
            );
        }
    }
}

/// The kind of each token in a text.
fn colors(text: &str) -> Vec<String> {
    let mut editor = Editor::before_initializing(&[]);
    let started = editor.request("initialize", json!({}));
    let legend = &started["result"]["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    editor.open("a.bt", text);
    let data = editor.ask("semanticTokens/full", "a.bt", "", json!({}))["result"]["data"].take();
    let data: Vec<usize> = serde_json::from_value(data).unwrap();
    data.chunks(5).map(|it| legend[it[3]].as_str().unwrap().to_owned()).collect()
}

#[test]
fn diagnostics_follow_unsaved_buffers_across_imports() {
    let mut editor = Editor::with(&[("é b.bt", "action eat")]);
    editor.open("new.bt", "import \"é b.bt\"\r\ntree main { /* 😀 */ eat }");
    assert!(editor.diagnostics("new.bt").is_empty());
    editor.open("é b.bt", "action drink");
    let found = editor.diagnostics("new.bt");
    assert_eq!((found.len(), &found[0]["code"]), (1, &json!("unknown-name")));
    assert_eq!(found[0]["range"]["start"], json!({ "line": 1, "character": 21 }));
    editor.change("é b.bt", "action eat\ninput x: Nope");
    assert_eq!((editor.diagnostics("new.bt").len(), editor.diagnostics("é b.bt").len()), (0, 1));
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("é b.bt") } }));
    assert!(editor.diagnostics("é b.bt").is_empty());
}

#[test]
fn quick_fixes_leave_no_mistake() {
    let mut editor = Editor::with(&[]);
    for (text, at, gained) in [
        ("action eat\ntree main { eet }", "eet", "{ eat }"),
        ("enum E { a, b }\ninput e: E\ntree main { match e { a => wait } }", "match", "b => fail"),
        ("rules r(x: bool) -> bool {\n  | x | then |\n  | true | true |\n}", "r(", "| false"),
        ("action eat // Yum.\r\ntree main { hungry and true }", "hungry", "Yum.\r\ncondition hungry\r\n"),
        (
            "input far: float\ntree main { stroll(far, 2s, fast: true) }",
            "stroll",
            "action stroll(far: float, argument2: duration, fast: bool)",
        ),
    ] {
        editor.open("a.bt", text);
        let actions = editor.ask("codeAction", "a.bt", at, json!({}));
        let fixed = editor.edited("a.bt", &actions["result"][0]["edit"]);
        assert!(fixed.contains(gained), "{fixed}");
        editor.change("a.bt", &fixed);
        assert_eq!(editor.diagnostics("a.bt"), [] as [Value; 0], "{fixed}");
    }
}

#[test]
fn a_name_near_another_can_be_corrected_or_declared() {
    let mut editor = Editor::with(&[]);
    editor.open("a.bt", "action walk\ntree main { talk }");
    let actions = editor.ask("codeAction", "a.bt", "talk", json!({}));
    let titles: Vec<_> = actions["result"].as_array().unwrap().iter().map(|it| &it["title"]).collect();
    assert_eq!(titles, ["Change to `walk`", "Declare `action talk`"]);
    let others = editor.ask("codeAction", "a.bt", "talk", json!({ "context": { "only": ["refactor"] } }));
    assert_eq!(others["result"], json!([]));
}

#[test]
fn every_quick_fix_for_a_newcomers_mistake_mends_it() {
    let (mut editor, mut tried) = (Editor::with(&[]), 0);
    for entry in std::fs::read_dir("tests/mistakes/cases").unwrap() {
        let Ok(text) = std::fs::read_to_string(entry.unwrap().path()) else { continue };
        editor.open("a.bt", &text);
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 999, "character": 0 } });
        let params = json!({ "textDocument": { "uri": editor.uri("a.bt") }, "range": range });
        for action in editor.request("textDocument/codeAction", params)["result"].as_array().unwrap() {
            editor.change("a.bt", &text);
            let fixed = editor.edited("a.bt", &action["edit"]);
            editor.change("a.bt", &fixed);
            let mended = &action["diagnostics"][0];
            let remains =
                |it: &Value| it["range"]["start"] == mended["range"]["start"] && it["code"] == mended["code"];
            assert!(!editor.diagnostics("a.bt").iter().any(remains), "{}:\n{fixed}", action["title"]);
            tried += 1;
        }
    }
    assert!(tried > 50, "only {tried} fixes");
}

#[test]
fn completion_knows_where_it_is_in_a_half_written_declaration() {
    const HEAD: &str = "enum Mood { calm, angry }\nscale Level 0 .. 1 { low, high }\ninput mood: Mood\naction go(far: float, fast: bool = true)\n";
    const TABLE: &str = "rules r(a: Level, b: bool) -> Mood {\n";
    const SEVERAL: &str = "rules s(a: Level) -> (mood: Mood, level: Level) {\n";
    let mut editor = Editor::with(&[]);
    let mut complete = |text: &str| {
        editor.open("a.bt", &format!("{HEAD}{text}\n\ntree last {{ wait }}"));
        editor.ask("completion", "a.bt", "\n\ntree last", json!({}))["result"].as_array().unwrap().clone()
    };
    let labels = |items: Vec<Value>| {
        items.iter().map(|it| it["label"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    for (text, all) in [
        ("tree t {\n  match mood {\n    calm => wait\n    a", "calm angry _"),
        ("tree t(m: Mood) { match m { ", "calm angry _"),
        ("let x = Mood.", "calm angry"),
        (&format!("{TABLE}  | a | "), "a b then"),
        (&format!("{TABLE}  | b | a | then |\n  | true | l"), "low high"),
        (&format!("{TABLE}  | b | a | then |\n  | true | low | "), "calm angry"),
        (&format!("{TABLE}  if a is very "), "low high"),
        (&format!("{TABLE}  | b \\ "), "a b then"),
        (&format!("{TABLE}  | b \\ a | low | "), "low high"),
        (&format!("{TABLE}  | b \\ a | low |\n  | "), "true false"),
        (&format!("{TABLE}  | b \\ a | low |\n  | true | "), "calm angry"),
        (&format!("{SEVERAL}  | a | then "), "mood level"),
        (&format!("{SEVERAL}  | a | then mood | then level |\n  | low | calm | "), "low high"),
        (&format!("{SEVERAL}  if a is low then level = very low, "), "mood level"),
        (&format!("{SEVERAL}  else mood = "), "calm angry"),
        (&format!("{SEVERAL}  else mood = calm, level = 0 }}\nlet x = s(abs(1))."), "mood level"),
        ("let x = degree(Level.", "low high"),
        ("// go", ""),
        ("import ", "std battle"),
        ("rules r(a: Level) -> Mood with ", "and or aggregate implication defuzzify samples"),
        ("rules r(a: Level) -> Mood with or: max, aggregate: ", "max probabilistic sum"),
        ("tree t { reactive s", "sequence selector"),
        ("tree t { do { if true { go(1) } } ", "finally"),
        ("tree t { while true { go(1) } e", "else"),
        ("tree t { if true { go(1) } else ", "if while"),
        ("test \"t\" {\n  tick -> ", "success failure running"),
        ("test \"t\" {\n  given go = running, ", "success failure running"),
        ("test \"t\" { run t; given mood = ", "calm angry"),
        ("test \"t\" {\n  tick [", "go start resume halt"),
        ("test \"t\" {\n  tick [start ", "go"),
    ] {
        assert_eq!(labels(complete(text)).join(" "), all, "{text}");
    }
    for (text, present, absent) in [
        ("tr", "tree", "go"),
        ("input x: ", "Mood", "go"),
        ("tree t {\n  se", "sequence", "calm"),
        ("tree t(speed: float) { go(", "fast:", "sequence"),
        ("tree t(speed: float) { if 1 < ", "speed", "go"),
        ("test \"t\" {\n  ", "given", "go"),
        ("tree t { wait ", "until", "go"),
        ("tree t {\n  wait\n  ", "go", "until"),
    ] {
        let labels = labels(complete(text));
        assert!(
            labels.iter().any(|it| it == present) && labels.iter().all(|it| it != absent),
            "{text}: {labels:?}"
        );
    }
    assert!(complete("tree t { g").iter().any(|it| it["insertText"] == "go(${1:far})"));
    assert!(
        complete("tree t(zeal: float) { go(1 + ").is_sorted_by_key(|it| it["sortText"].as_str().unwrap())
    );
}

#[test]
fn completion_adds_no_second_pair_of_parentheses() {
    let mut editor = Editor::with(&[]);
    editor.open("a.bt", "action go(far: float)\ntree t { gx(1) }");
    let items = editor.ask("completion", "a.bt", "x(1)", json!({}))["result"].take();
    assert_eq!((&items[0]["label"], &items[0]["insertText"]), (&json!("go"), &Value::Null));
}

#[test]
fn highlighting_tells_names_apart_in_utf_16() {
    let mut editor = Editor::before_initializing(&[]);
    let started = editor.request("initialize", json!({}));
    let legend = &started["result"]["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    editor.open("a.bt", "/* a\n😀 */ action run\ntree t { run }");
    let data = editor.ask("semanticTokens/full", "a.bt", "", json!({}))["result"]["data"].take();
    let data: Vec<usize> = serde_json::from_value(data).unwrap();
    let tokens: Vec<_> =
        data.chunks(5).map(|it| (it[0], it[1], it[2], legend[it[3]].as_str().unwrap())).collect();
    let declaration = [(0, 0, 4, "comment"), (1, 0, 5, "comment"), (0, 6, 6, "keyword"), (0, 7, 3, "method")];
    assert_eq!(
        tokens,
        [&declaration[..], &[(1, 0, 4, "keyword"), (0, 5, 1, "function"), (0, 4, 3, "method")]].concat()
    );
}

#[test]
fn formatting_changes_only_a_text_that_parses() {
    let mut editor = Editor::with(&[]);
    for (text, formatted) in [("tree  main{wait}", "tree main { wait }\n"), ("tree  main{", "tree  main{")] {
        editor.open("a.bt", text);
        let edits = editor.ask("formatting", "a.bt", "", json!({}))["result"].take();
        assert_eq!(editor.edited("a.bt", &json!({ "changes": { editor.uri("a.bt"): edits } })), formatted);
    }
}
