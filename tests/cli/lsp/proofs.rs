//! `prove` blocks, and questions about actions, in an editor.

use serde_json::{Value, json};

use super::{Editor, assert_renamed_everywhere, colors};

const BASE: &str = "condition alarm\naction walk(to: int)\naction brake\ntree patrol { walk(1) }\n";
const MAIN: &str = "import \"base.bt\"
const patience = 2s
prove \"p\" {
  run do { patrol } finally within 1s { brake }
  tick 10ms
  assume not failed(brake)
  whenever alarm and running(walk)
    then halted(walk) within patience
}
test \"t\" { run  patrol; tick -> running; expect started(walk) }
";
const FILES: [(&str, &str); 2] = [("base.bt", BASE), ("main.bt", MAIN)];

#[test]
fn each_name_is_renamed_wherever_it_is_used() {
    assert_renamed_everywhere(&FILES, "walk brake alarm patrol patience");
}

#[test]
fn a_name_cannot_come_to_hide_a_question_that_is_asked() {
    let answer = Editor::with(&FILES).ask("rename", "main.bt", "alarm", json!({ "newName": "halted" }));
    assert!(answer["error"]["message"].as_str().unwrap().contains("cannot ask"), "{answer}");
}

#[test]
fn hover_suits_the_block() {
    let mut editor = Editor::with(&FILES);
    let mut hover = |at| editor.ask("hover", "main.bt", at, json!({}))["result"]["contents"]["value"].take();
    for (at, start) in [
        ("prove", "`prove "),
        ("run do", "`run main`"),
        ("run  patrol", "`run enter`"),
        ("tick 10ms", "`tick 100ms`"),
        ("tick ->", "`tick 100ms -> "),
        ("assume", "`assume "),
        ("then", "`whenever "),
        ("within patience", "`whenever "),
        ("within 1s", "`do "),
        ("running(", "`running(walk)`"),
        ("started", "`started(walk)`"),
        ("walk)", "```bt\naction walk(to: int)"),
    ] {
        let shown = hover(at);
        assert!(shown.as_str().is_some_and(|it| it.starts_with(start)), "{at}: {shown}");
    }
    assert_eq!(hover("running;"), Value::Null);
}

#[test]
fn definition_references_and_outline() {
    let mut editor = Editor::with(&FILES);
    let place = editor.ask("definition", "main.bt", "walk)", json!({}))["result"].take();
    assert_eq!((&place["uri"], &place["range"]["start"]["line"]), (&json!(editor.uri("base.bt")), &json!(1)));
    let uses =
        editor.ask("references", "main.bt", "walk)", json!({ "context": { "includeDeclaration": false } }));
    assert_eq!(uses["result"].as_array().unwrap().len(), 4);
    let outline = editor.ask("documentSymbol", "main.bt", "", json!({}))["result"].take();
    assert_eq!((&outline[1]["name"], &outline[1]["range"]["end"]["line"]), (&json!("\"p\""), &json!(7)));
}

#[test]
fn completion_offers_what_each_line_takes() {
    const LINES: &str = "run tick assume always possibly whenever";
    let mut editor = Editor::with(&FILES);
    let mut complete = |text: &str| {
        editor.open("a.bt", &format!("import \"base.bt\"\n{text}\n\ntree last {{ wait }}"));
        let items = editor.ask("completion", "a.bt", "\n\ntree last", json!({}))["result"].take();
        let written = |it: &Value| it["insertText"].as_str().or(it["label"].as_str()).unwrap().to_owned();
        items.as_array().unwrap().iter().map(written).collect::<Vec<_>>()
    };
    for (text, all) in [
        ("prove \"p\" { ", LINES),
        ("prove \"p\" {\n  run patrol\n  al", LINES),
        ("prove \"p\" {\n  whenever alarm then alarm within 1s\n  ", LINES),
        ("prove \"p\" { run reactive ", "sequence selector"),
        ("prove \"p\" { whenever alarm ", "then and or"),
        ("prove \"p\" { whenever running(walk)\n  t", "then and or"),
        ("prove \"p\" { whenever alarm then alarm w", "within and or"),
        ("prove \"p\" { whenever alarm\n  then not running(walk) ", "within and or"),
        ("prove \"p\" { whenever (if alarm then true else false) ", "then and or"),
        ("prove \"p\" { always not running(", "walk brake"),
        ("test \"t\" { expect halted(w", "walk brake"),
        ("test \"t\" { given patrol = running; expect halted(", "walk brake patrol"),
    ] {
        assert_eq!(complete(text).join(" "), all, "{text}");
    }
    for (text, present, absent) in [
        ("pr", "prove", "always"),
        ("prove \"p\" { run ", "patrol", "running"),
        ("prove \"p\" { run sequence {\n  ", "brake", "always"),
        ("prove \"p\" { run while ", "alarm", "running"),
        ("prove \"p\" { tick ", "min", "running"),
        ("prove \"p\" { assume ", "failed", "brake"),
        ("prove \"p\" { always alarm or\n  (", "started", "always"),
        ("prove \"p\" { whenever alarm then\n  ", "halted", "always"),
        ("prove \"p\" { whenever alarm then alarm within ", "min", "halted"),
        ("test \"t\" { expect not ", "succeeded", "brake"),
        ("action failed\ntest \"t\" { expect ", "started", "failed"),
        ("let failed(n: int) = n > 0\ntest \"t\" { expect failed(", "n:", "brake"),
        ("let a = ", "alarm", "running"),
    ] {
        let found = complete(text);
        assert!(
            found.iter().any(|it| it == present) && found.iter().all(|it| it != absent),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn a_question_is_colored_as_a_function_unless_it_is_hidden() {
    let text =
        "action a; condition failed(n: int)\nprove \"p\" { whenever running(a) then failed(1) within 1s }";
    assert_eq!(
        colors(text)[6..].join(" "),
        "keyword string keyword function method keyword property number keyword number"
    );
}
