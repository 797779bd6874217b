//! The life cycle, and messages that are wrong or strange.

use serde_json::{Value, json};

use super::Editor;

#[test]
fn the_server_serves_between_initialize_and_shutdown() {
    let mut editor = Editor::before_initializing(&[]);
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.request("initialize", json!({}))["result"]["serverInfo"]["name"], "btc");
    editor.notify("initialized", json!({}));
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("$/nothing", Value::Null)["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.others, [] as [Value; 0]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::with(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_malformed_message_is_answered_and_the_next_is_understood() {
    let mut editor = Editor::with(&[]);
    for (bad, id, code) in [
        ("2\r\n\r\n{]", Value::Null, -32700),
        ("2\r\n\r\n[]", Value::Null, -32600),
        ("x\r\n\r\n{}", Value::Null, -32700),
        ("99999999999999\r\n\r\n{}", Value::Null, -32700),
        ("1\r\n\r\n{\"a\":1}", Value::Null, -32700),
        ("21\r\nContent-Type: text\r\n\r\n{\"id\":7,\"a\":\"\\ud83d\"}", json!(7), -32600),
    ] {
        editor.write(format!("Content-Length: {bad}").as_bytes());
        assert_eq!(editor.request("nothing", Value::Null)["error"]["code"], -32601);
        let [answer] = &std::mem::take(&mut editor.others)[..] else { panic!("{bad} needs one answer") };
        assert_eq!((answer.get("id"), &answer["error"]["code"]), (Some(&id), &json!(code)), "{bad}");
    }
    editor.notify("textDocument/didOpen", json!(7));
    editor.request("nothing", Value::Null);
    assert_eq!(editor.others[0]["method"], "window/logMessage");
}

#[test]
fn a_buffer_that_is_not_unicode_is_not_formatted_from_its_old_text() {
    for bad in [&b"\\ud83d"[..], b"\xe9"] {
        let mut editor = Editor::with(&[]);
        editor.open("a.bt", "action   eat");
        let params =
            json!({ "textDocument": { "uri": editor.uri("a.bt") }, "contentChanges": [{ "text": "BAD" }] });
        let message = json!({ "method": "textDocument/didChange", "params": params }).to_string();
        let (before, after) = message.rsplit_once("BAD").unwrap();
        editor.send_body(&[before.as_bytes(), bad, after.as_bytes()].concat());
        assert_eq!(editor.diagnostics("a.bt")[0]["code"], "encoding");
        assert_eq!(editor.ask("formatting", "a.bt", "", json!({}))["result"], json!([]));
    }
}

#[test]
fn an_import_that_changes_on_disk_is_read_again() {
    let mut editor = Editor::before_initializing(&[]);
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    editor.request("initialize", json!({ "capabilities": capabilities }));
    editor.notify("initialized", json!({}));
    editor.open("a.bt", "import game\ntree main { eat }");
    assert_eq!(editor.diagnostics("a.bt")[0]["code"], "import");
    let method = editor.others[0]["params"]["registrations"][0]["method"].as_str().unwrap().to_owned();

    std::fs::write(editor.folder.0.path().join("game.bt"), "action eat").unwrap();
    editor.notify(&method, json!({ "changes": [{ "uri": editor.uri("game.bt"), "type": 1 }] }));
    assert_eq!(editor.diagnostics("a.bt"), [] as [Value; 0]);
}

/// As when a file is typed from its start, and when a piece is cut from its middle.
#[test]
fn no_half_written_text_causes_a_fault() {
    const METHODS: &str = "completion hover definition references rename codeAction documentSymbol formatting semanticTokens/full";
    let mut editor = Editor::with(&[]);
    let text = include_str!("../../../tests/support/every_node.bt").replace("main", "m😀é");
    let cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).step_by(13).collect();
    for pair in cuts.windows(2) {
        for rest in ["", &text[pair[1]..]] {
            let typed = &text[..pair[0]];
            editor.open("a.bt", &format!("{typed}{rest}"));
            for method in METHODS.split(' ') {
                let answer = editor.ask_after(method, "a.bt", typed, json!({ "newName": "x" }));
                assert_ne!(answer["error"]["code"], -32603, "{method} after {typed}");
            }
        }
    }
    assert_eq!(editor.others, [] as [Value; 0]);
}
