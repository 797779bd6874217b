//! Events, settings, overrides, lists and modules in an editor.

use serde_json::{Value, json};

use super::{Editor, assert_renamed_everywhere, colors};

const BASE: &str = "/// How far it sees.
setting sight = 8.0 in 2 .. 20
const fixed = 1
/// A noise.
event heard(loudness: float) keep 4
input route: list int
action go(to: float)
tree react(haste: float) { go(haste * sight) }
";
const MAIN: &str = "import \"base.bt\"
import std
set sight = 12
override tree react(haste: float) { go(haste) }
let farthest = best spot in route where spot > 0 by spot
tree main {
  keep var laps = 0
  send heard(loudness: 1)
  restart when heard { on heard(volume) { react(volume) } }
  for post in route { go(post + farthest + laps) }
  do { every(1s) { laps += 1 } } finally within sight * 1s { go(laps + 1) }
}
test \"t\" { run main; send heard(2); given react = running; tick [.., start react(_)] }
";
const FILES: [(&str, &str); 2] = [("base.bt", BASE), ("main.bt", MAIN)];

#[test]
fn each_name_is_renamed_wherever_it_is_used() {
    assert_renamed_everywhere(&FILES, "sight heard loudness route react haste spot laps volume post");
}

#[test]
fn results_and_the_names_in_a_matrix_are_renamed() {
    let main = "scale Level 0 .. 1 { meek, bold }
rules mix(left: Level, right: Level) -> Level {
  | left \\ right | meek      | bold |
  | meek or bold | very bold | meek |
}
rules drive(gap: Level) -> (throttle: float, brake: bool) {
  | gap  | then throttle | then brake |
  | meek | 0             | true       |
  else throttle = 1, brake = false
}
let score = drive(1).throttle + strength(drive(0).brake, true) + degree(Level.bold, mix(0, 1))
";
    assert_renamed_everywhere(&[("main.bt", main)], "Level meek bold left right drive throttle brake");
}

#[test]
fn hover_definition_and_outline() {
    let mut editor = Editor::with(&FILES);
    for (at, shown) in [
        ("sight", "setting sight: float = 12"),
        ("heard(vol", "event heard(loudness: float) keep 4\n```\nA noise."),
        ("route", "input route: list int"),
        ("laps)", "keep var laps: int"),
        ("volume) }", "volume: float"),
        ("post +", "post: int"),
        ("react(volume", "override tree react(haste: float)"),
        ("every", "tree every("),
        ("when", "`restart when"),
        ("within", "slow cleanup"),
        ("by spot", "`best "),
    ] {
        let hover = editor.ask("hover", "main.bt", at, json!({}));
        assert!(
            hover["result"]["contents"]["value"].as_str().is_some_and(|it| it.contains(shown)),
            "{at}: {hover}"
        );
    }
    for (at, file, line) in [
        ("sight", "base.bt", 1),
        ("heard {", "base.bt", 4),
        ("spot\n", "main.bt", 4),
        ("react(volume", "main.bt", 3),
        ("react(haste", "base.bt", 7),
    ] {
        let place = editor.ask("definition", "main.bt", at, json!({}))["result"].take();
        assert_eq!(
            (&place["uri"], &place["range"]["start"]["line"]),
            (&json!(editor.uri(file)), &json!(line)),
            "{at}"
        );
    }
    for (file, names) in
        [("base.bt", "sight fixed heard route go react"), ("main.bt", "react farthest main \"t\"")]
    {
        let outline = editor.ask("documentSymbol", file, "", json!({}))["result"].take();
        let found: Vec<_> =
            outline.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
        assert_eq!(found.join(" "), names);
    }
}

#[test]
fn a_declaration_that_only_hides_another_is_fixed_into_a_variant() {
    let mut editor = Editor::with(&[("base.bt", &format!("{BASE}tree main {{ react(1) }}"))]);
    for (text, at, fixed) in [
        (
            "tree react(haste: float) { go(haste) }",
            "react",
            "override tree react(haste: float) { go(haste) }",
        ),
        ("const sight = 12", "sight", "set sight = 12"),
    ] {
        editor.open("a.bt", &format!("import \"base.bt\"\n{text}"));
        let actions = editor.ask("codeAction", "a.bt", at, json!({}));
        assert_eq!(
            editor.edited("a.bt", &actions["result"][0]["edit"]),
            format!("import \"base.bt\"\n{fixed}")
        );
    }
}

#[cfg(unix)]
#[test]
fn a_tree_of_a_module_is_shown_in_a_copy_that_goes_with_the_server() {
    let mut editor = Editor::with(&FILES);
    let place = editor.ask("definition", "main.bt", "every", json!({}))["result"].take();
    let path = std::path::Path::new(place["uri"].as_str().unwrap().strip_prefix("file://").unwrap());
    let (text, line) =
        (std::fs::read_to_string(path).unwrap(), place["range"]["start"]["line"].as_u64().unwrap());
    assert!(text.lines().nth(line as usize).unwrap().starts_with("tree every("));
    assert!(path.ends_with("std.bt") && path.metadata().unwrap().permissions().readonly());
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    editor.server.wait().unwrap();
    assert!(!path.parent().unwrap().exists());
}

#[test]
fn completion_offers_what_each_form_takes() {
    let mut editor = Editor::with(&FILES);
    let mut complete = |text: &str| {
        editor.open("a.bt", &format!("import \"base.bt\"\n{text}\n\ntree last {{ wait }}"));
        let items = editor.ask("completion", "a.bt", "\n\ntree last", json!({}))["result"].take();
        let written = |it: &Value| it["insertText"].as_str().or(it["label"].as_str()).unwrap().to_owned();
        items.as_array().unwrap().iter().map(written).collect::<Vec<_>>()
    };
    for (text, all) in [
        ("set ", "sight"),
        ("override ", "tree rules let"),
        ("override tree r", "react"),
        ("setting s = 1 ", "in"),
        ("event e(a: int) ", "keep for"),
        ("event e keep 2 f", "for"),
        ("tree t { on ", "heard"),
        ("tree t { on heard(", ""),
        ("tree t { send h", "heard(${1:loudness})"),
        ("tree t { memory ", "sequence for"),
        ("tree t { eager ", "repeat retry"),
        ("tree t { restart ", "when"),
        ("tree t {\n  keep ", "var"),
        ("tree t { for ", ""),
        ("tree t { memory for x ", "in"),
        ("tree t {\n  eager retry 2 {\n go(1)\n } ", "recover"),
        ("let a = best x ", "in"),
        ("let a = best x in route ", "where by"),
        ("let a = best x in route where x > 1 b", "by and or"),
        ("test \"t\" { send ", "heard(${1:loudness})"),
        ("test \"t\" { given react = ", "success failure running"),
        ("test \"t\" { given go = success ", "after"),
        ("test \"t\" { tick 1s ", "times"),
        ("test \"t\" { stop 1s ", "times"),
        ("tree t { do { wait } finally ", "within"),
        ("test \"t\" { given react = running; tick [start ", "go react"),
    ] {
        assert_eq!(complete(text).join(" "), all, "{text}");
    }
    for (text, present, absent) in [
        ("se", "setting", "sight"),
        ("input x: ", "list", "route"),
        ("input x: list ", "int", "route"),
        ("set sight = ", "fixed", "tree"),
        ("event e keep ", "fixed", "for"),
        ("tree t { p", "pipeline", "by"),
        ("tree t { do { wait } finally within ", "fixed", "pipeline"),
        ("test \"t\" { s", "stop", "within"),
        ("let a = ", "count", "by"),
        ("tree t { while ", "heard", "on"),
        ("tree t { for x in ", "route", "x"),
        ("tree t { for x in route { go(", "x", "on"),
        ("tree t { for x in route { wait }; on heard(y) { go(route[", "y", "x"),
        ("let a = best x in route\n  by 1 + ", "x", "go"),
        ("let a = (best x in route by x) + ", "sight", "x"),
        ("override tree react(haste: float) { go(", "haste", "tree"),
        ("test \"t\" { given route = [", "fixed", "start"),
    ] {
        let found = complete(text);
        assert!(
            found.iter().any(|it| it == present) && found.iter().all(|it| it != absent),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn a_word_is_colored_as_a_keyword_only_in_its_form() {
    assert_eq!(
        colors("event on; tree for { for in in [1] { on on { in > 0 } } }").join(" "),
        "keyword property keyword function keyword variable keyword number keyword property variable operator number"
    );
    // Nothing is known of the names in a tree that does not parse.
    assert_eq!(colors("tree t { send(best); recover; on heard {").join(" "), "keyword function keyword");
}
