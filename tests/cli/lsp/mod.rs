//! `btc lsp`, over standard input and output.

mod editor;
mod names;

use editor::Editor;
use serde_json::{Value, json};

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
fn the_server_outlives_bad_messages_and_ends_when_told() {
    let mut editor = Editor::before_initializing(&[]);
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.request("initialize", json!({}))["result"]["serverInfo"]["name"], "btc");
    for bad in ["2\r\n\r\n{]", "2\r\n\r\n[]", "x\r\n\r\n{}", "99999999999999\r\n\r\n{}", "1\r\n\r\n{\"a\":1}"]
    {
        editor.write(&format!("Content-Length: {bad}"));
    }
    editor.notify("textDocument/didOpen", json!(7));
    assert_eq!(editor.request("nothing", Value::Null)["error"]["code"], -32601);
    assert_eq!(editor.logged, 6);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::with(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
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
fn completion_knows_where_it_is_in_a_half_written_declaration() {
    const HEAD: &str = "enum Mood { calm, angry }\nscale Level 0 .. 1 { low, high }\ninput mood: Mood\naction go(far: float, fast: bool = true)\n";
    const TABLE: &str = "rules r(a: Level, b: bool) -> Mood {\n";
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
        ("// go", ""),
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
    ] {
        let labels = labels(complete(text));
        assert!(
            labels.iter().any(|it| it == present) && labels.iter().all(|it| it != absent),
            "{text}: {labels:?}"
        );
    }
    assert!(complete("tree t { g").iter().any(|it| it["insertText"] == "go(${1:far})"));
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
