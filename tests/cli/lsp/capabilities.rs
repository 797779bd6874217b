//! An editor gets only what it says that it takes.

use serde_json::{Value, json};

use super::Editor;

const TEXT: &str = "/// Yum.\naction eat(much: int)\nenum Mood { calm }\ntree t(idle: int) { eat(1) }\n";

fn editor(capabilities: Value, text: &str) -> (Editor, Value) {
    let (mut editor, offer) = Editor::that_can(capabilities, &[]);
    editor.open("a.bt", text);
    (editor, offer)
}

#[test]
fn columns_count_what_the_editor_prefers() {
    for (listed, chosen, column) in [
        (json!(null), "utf-16", 19),
        (json!(["utf-8", "utf-16"]), "utf-8", 22),
        (json!(["ebcdic", "utf-32"]), "utf-32", 18),
    ] {
        let (mut editor, offer) =
            editor(json!({ "general": { "positionEncodings": listed } }), "/* é😀 */ tree t { x }");
        assert_eq!(offer["positionEncoding"], chosen);
        assert_eq!(editor.diagnostics("a.bt")[0]["range"]["start"]["character"], column);
        let position = json!({ "line": 0, "character": column - 4 });
        let params = json!({ "textDocument": { "uri": editor.uri("a.bt") }, "position": position });
        assert_eq!(editor.request("textDocument/prepareRename", params)["result"]["start"], position);
    }
}

#[test]
fn an_editor_that_says_nothing_gets_the_plainest_forms() {
    let (mut editor, offer) = editor(json!({}), TEXT);
    assert_eq!((&offer["renameProvider"], &offer["codeActionProvider"]), (&json!(true), &Value::Null));
    let hover = editor.ask("hover", "a.bt", "eat", json!({}))["result"]["contents"].take();
    assert_eq!(hover, json!({ "kind": "plaintext", "value": "action eat(much: int)\n\nYum." }));
    for at in ["eat(1)", "1)"] {
        for item in editor.ask("completion", "a.bt", at, json!({}))["result"].as_array().unwrap() {
            let is_plain = !item["documentation"].is_object() && item["insertText"].is_null();
            assert!(is_plain && item["kind"].as_u64().unwrap() <= 18, "{item}");
        }
    }
    let symbols = editor.ask("documentSymbol", "a.bt", "", json!({}))["result"].take();
    assert_eq!((&symbols[2]["containerName"], &symbols[2]["kind"]), (&json!("Mood"), &json!(14)));
    assert_eq!(symbols[2]["location"]["uri"], editor.uri("a.bt"));
    assert_eq!(editor.diagnostics("a.bt")[0]["tags"], Value::Null);

    editor.change("a.bt", "action eat\naction eat\ntree t { eet }");
    let twice = editor.diagnostics("a.bt").remove(0);
    assert_eq!(twice["relatedInformation"], Value::Null);
    assert!(twice["message"].as_str().unwrap().contains("a.bt:1:8: first declared here"), "{twice}");
    assert_eq!(editor.ask("codeAction", "a.bt", "eet", json!({}))["result"], json!([]));
}

#[test]
fn an_editor_that_takes_more_gets_it() {
    let features = json!({
        "completion": {
            "completionItem": { "documentationFormat": ["markdown"] },
            "completionItemKind": { "valueSet": [20] },
        },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": { "valueSet": [22] } },
        "hover": { "contentFormat": ["plaintext", "markdown"] },
        "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
        "rename": { "prepareSupport": true },
        "semanticTokens": { "tokenTypes": ["macro", "comment"] },
    });
    let workspace = json!({ "workspaceEdit": { "documentChanges": true } });
    let (mut editor, offer) = editor(json!({ "textDocument": features, "workspace": workspace }), TEXT);
    assert_eq!(offer["renameProvider"]["prepareProvider"], true);
    assert_eq!(offer["semanticTokensProvider"]["legend"]["tokenTypes"], json!(["comment"]));
    assert_eq!(
        editor.ask("semanticTokens/full", "a.bt", "", json!({}))["result"]["data"],
        json!([0, 0, 8, 0, 0])
    );
    assert_eq!(editor.ask("hover", "a.bt", "eat", json!({}))["result"]["contents"]["kind"], "plaintext");
    let items = editor.ask("completion", "a.bt", "1)", json!({}))["result"].take();
    let item = |label: &str| items.as_array().unwrap().iter().find(|it| it["label"] == label).unwrap();
    assert_eq!(
        (&item("calm")["kind"], &item("abs")["documentation"]["kind"]),
        (&json!(20), &json!("markdown"))
    );
    assert_eq!(editor.ask("documentSymbol", "a.bt", "", json!({}))["result"][1]["children"][0]["kind"], 22);
    assert_eq!(editor.diagnostics("a.bt")[0]["tags"], json!([1]));

    let document = json!({ "uri": editor.uri("a.bt"), "version": 7 });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": [{ "text": TEXT }] }),
    );
    let edit = editor.ask("rename", "a.bt", "eat", json!({ "newName": "dine" }))["result"].take();
    assert_eq!((&edit["documentChanges"][0]["textDocument"], &edit["changes"]), (&document, &Value::Null));
    editor.change("a.bt", "action eat\naction eat");
    assert_eq!(editor.diagnostics("a.bt")[0]["relatedInformation"][0]["message"], "first declared here");
}

#[test]
fn an_editor_that_takes_only_commands_gets_its_fixes_by_one() {
    let (mut editor, offer) =
        editor(json!({ "workspace": { "applyEdit": true } }), "action eat\ntree t { eet }");
    let command = editor.ask("codeAction", "a.bt", "eet", json!({}))["result"][0].take();
    assert_eq!(offer["executeCommandProvider"]["commands"], json!([command["command"]]));
    editor.request("workspace/executeCommand", command);
    assert_eq!(editor.others[0]["method"], "workspace/applyEdit");
    assert_eq!(editor.edited("a.bt", &editor.others[0]["params"]["edit"]), "action eat\ntree t { eat }");
}
