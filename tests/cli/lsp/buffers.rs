//! Buffers, their URIs, and the disk under them.

use serde_json::{Value, json};

use super::Editor;

#[test]
fn an_import_that_changes_on_disk_unannounced_is_read_again() {
    let main = "import lib\ntree main { eat; nap }";
    let mut editor = Editor::with(&[("lib.bt", "action eat\naction nap\n")]);
    editor.open("a.bt", main);
    assert_eq!(editor.diagnostics("a.bt"), [] as [Value; 0]);

    editor.folder.write("lib.bt", "action nap\naction eat\n");
    let edit = editor.ask("rename", "a.bt", "eat", json!({ "newName": "dine" }))["result"].take();
    assert_eq!(editor.edited("a.bt", &edit), main.replace("eat", "dine"));
    assert_eq!(edit["changes"][editor.uri("lib.bt")][0]["range"]["start"]["line"], 1);

    editor.folder.write("lib.bt", "\n\naction eat\n");
    assert_eq!(editor.ask("definition", "a.bt", "eat", json!({}))["result"]["range"]["start"]["line"], 2);
    assert_eq!(editor.diagnostics("a.bt")[0]["code"], "unknown-name");
}

#[test]
fn each_uri_of_a_file_has_its_own_buffer() {
    for other in [
        "%61.bt",
        "./a.bt",
        #[cfg(unix)]
        "link.bt",
    ] {
        let mut editor = Editor::with(&[("a.bt", "")]);
        #[cfg(unix)]
        editor.folder.link("link.bt", "a.bt");
        editor.open("a.bt", "action  eat\ntree t { eet }");
        editor.open(other, "action  nap");
        assert_eq!((editor.diagnostics("a.bt").len(), editor.diagnostics(other).len()), (1, 0), "{other}");
        let edits = editor.ask("formatting", "a.bt", "", json!({}))["result"].take();
        assert_eq!(edits[0]["newText"], "action eat\ntree t { eet }\n");

        let edit = editor.ask("rename", other, "nap", json!({ "newName": "doze" }))["result"].take();
        assert_eq!(editor.edited(other, &edit), "action  doze");
        assert_eq!(edit["changes"].as_object().unwrap().len(), 1);
        assert!(editor.others[0]["params"]["message"].as_str().unwrap().contains("with another text"));

        editor.change("a.bt", "action  nap");
        let edit = editor.ask("rename", other, "nap", json!({ "newName": "doze" }))["result"].take();
        assert_eq!([editor.edited("a.bt", &edit), editor.edited(other, &edit)], ["action  doze"; 2]);

        editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(other) } }));
        assert_eq!(editor.ask("documentSymbol", "a.bt", "", json!({}))["result"][0]["name"], "nap");
    }
}

#[test]
fn a_byte_order_mark_counts_in_a_buffer_and_not_on_disk() {
    let mut editor = Editor::with(&[("lib.bt", "\u{feff}action eat")]);
    let text = "\u{feff}tree  t { eat }\nimport lib";
    editor.open("a.bt", text);
    let edit = editor.ask("rename", "a.bt", "eat", json!({ "newName": "dine" }))["result"].take();
    assert_eq!(editor.edited("a.bt", &edit), text.replace("eat", "dine"));
    assert_eq!(edit["changes"][editor.uri("lib.bt")][0]["range"]["start"]["character"], 7);
    assert_eq!(editor.ask("prepareRename", "a.bt", " { eat", json!({}))["result"]["start"]["character"], 7);
    assert_eq!(editor.ask("semanticTokens/full", "a.bt", "", json!({}))["result"]["data"][1], 1);
    let edits = editor.ask("formatting", "a.bt", "", json!({}))["result"].take();
    let formatted = editor.edited("a.bt", &json!({ "changes": { editor.uri("a.bt"): edits } }));
    assert!(formatted.starts_with("\u{feff}tree t { eat }"), "{formatted}");
    editor.change("a.bt", "\u{feff}tree t { eet }");
    assert_eq!(editor.diagnostics("a.bt")[0]["range"]["start"]["character"], 10);
}

#[test]
fn columns_are_right_far_along_a_line() {
    let text: String = (0..300).map(|n| format!("/* é😀 */ tree t{n} {{ eat }}; ")).collect();
    let mut editor = Editor::with(&[]);
    editor.open("a.bt", &format!("{text}action eat"));
    let edit = editor.ask("rename", "a.bt", "eat", json!({ "newName": "dine" }))["result"].take();
    assert_eq!(editor.edited("a.bt", &edit), format!("{text}action eat").replace("eat", "dine"));
}

#[test]
fn a_buffer_that_is_no_file_is_served_under_its_own_uri() {
    let mut editor = Editor::with(&[]);
    let document = json!({ "uri": "untitled:Untitled-1", "text": "action eat\ntree t { eat }" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let params =
        json!({ "textDocument": document, "position": { "line": 1, "character": 9 }, "newName": "dine" });
    let edit = editor.request("textDocument/rename", params)["result"].take();
    assert_eq!(edit["changes"]["untitled:Untitled-1"].as_array().unwrap().len(), 2);
}
