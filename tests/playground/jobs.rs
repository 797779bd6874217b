//! Checking, drawing, and files that are dropped.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::page_with;

fn drop(files: &[(&str, &[u8])]) -> Result<Value, Value> {
    let file =
        |(name, bytes): &(&str, &[u8])| json!({ "name": name, "bytes": BASE64_STANDARD.encode(bytes) });
    page_with("").ask(json!({ "drop": { "files": Vec::from_iter(files.iter().map(file)) } }))
}

#[test]
fn places_are_counted_as_a_page_counts_them() {
    let text = "/* 😀é */ action walk; tree main { wakl; walk }";
    let units = |word| text[..text.rfind(word).unwrap()].encode_utf16().count();
    let mut page = page_with(text);
    let problem = page.ask(json!({ "check": { "project": page.project() } })).unwrap()["problems"][0].take();
    assert_eq!([&problem["from"], &problem["to"]], [units("wakl"), units("wakl") + 4]);
    assert_eq!(problem["fixes"][0][2], "walk");
    let hover = page.ask(json!({ "hover": { "project": page.project(), "at": units("walk") } })).unwrap();
    assert_eq!(
        (&hover["place"]["from"], &hover["explanation"]["signature"]),
        (&json!(units("walk")), &json!("action walk"))
    );
}

#[test]
fn a_table_keeps_its_controls_when_a_value_is_wrong_or_an_input_is_gone() {
    let mut page = page_with(
        "scale S 0 .. 1 { low, high }
         rules pick(a: S, b: S, c: S) -> bool { if a is low and b is low and c is low then true; else false }",
    );
    let mut draw = |over: &[&str], at: &[&str]| {
        page.ask(json!({ "draw": { "project": page.project(), "name": "pick", "over": over, "at": at } }))
            .unwrap()
    };
    let drawn = draw(&["c", "gone"], &["a=0.25", "gone=1"]);
    assert_eq!(
        (&drawn["over"], &drawn["at"]),
        (&json!(["c"]), &json!([["a", "0.25", []], ["b", "0.5", []]]))
    );
    assert!(drawn["svg"].as_str().unwrap().starts_with("<svg"));
    let refused = draw(&[], &["c=7"]);
    assert_eq!(refused["why_not"], "`c` takes a number from 0 to 1, not `7`");
    assert_eq!(refused["at"][0][0], "c");
}

#[test]
fn of_several_files_the_main_one_is_that_which_needs_the_others() {
    let utf16 = Vec::from_iter("\u{feff}action é".encode_utf16().flat_map(u16::to_le_bytes));
    let opened = drop(&[("a.bt", &utf16), ("b.bt", b"import \"a.bt\""), ("c.bt", b"")]).unwrap();
    assert_eq!(
        (&opened["project"]["main"], &opened["project"]["files"][0]["text"]),
        (&json!("b.bt"), &json!("action é"))
    );

    let xml =
        |id, body| format!("<root BTCPP_format=\"4\"><BehaviorTree ID=\"{id}\">{body}</BehaviorTree></root>");
    let (part, whole) =
        (xml("Part", "<Wave/>"), xml("Whole", "<Sequence><Bow/><SubTree ID=\"Part\"/></Sequence>"));
    let imported =
        drop(&[("part.xml", part.as_bytes()), ("whole.xml", whole.as_bytes())]).unwrap()["project"].take();
    assert_eq!([&imported["main"], &imported["files"][1]["name"]], ["whole.bt", "whole_leaves.bt"]);
    assert_eq!(
        page_with("").ask(json!({ "check": { "project": imported } })).unwrap()["problems"],
        json!([])
    );
}

#[test]
fn a_file_that_cannot_be_opened_is_named_with_the_cause() {
    assert_eq!(drop(&[("a.bt", b"caf\xe9")]).unwrap_err()["problems"][0]["code"], "encoding");
    assert_eq!(drop(&[("a.xml", b"<root")]).unwrap_err()["message"], "cannot import `a.xml`");
    assert!(
        drop(&[("a.png", b"")]).unwrap_err()["message"]
            .as_str()
            .unwrap()
            .starts_with("cannot open `a.png`: its name must")
    );
    assert!(
        drop(&[("a.fis", b""), ("b.fis", b"")]).unwrap_err()["message"]
            .as_str()
            .unwrap()
            .contains("one at a time")
    );
}
