//! Deciding `prove` blocks.

use serde_json::{Value, json};

use crate::{Page, page_with};

const WALKER: &str = "condition raining; action stroll; action shelter
tree main { selector { while raining { shelter }; stroll } }
";
const DRY: &str = r#"prove "it stays \"dry\"" {
  run main
  assume not failed(shelter)
  always not (raining and running(stroll))
}"#;

impl Page {
    fn prove(&mut self) -> Value {
        self.ask(json!({ "prove": { "project": self.project() } })).unwrap()
    }

    fn passed_and_failed(&mut self) -> Value {
        let tested = self.ask(json!({ "test": { "project": self.project() } })).unwrap();
        json!([tested["passed"], tested["failed"]])
    }
}

fn each(blocks: &Value, pointer: &str) -> Value {
    blocks.as_array().unwrap().iter().map(|it| it.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn each_block_of_the_main_file_has_its_verdict() {
    let mut page = page_with(&format!(
        "import \"walker.bt\"
         prove \"strolls\" {{ run main; possibly running(stroll) }}
         prove \"both\" {{ run main; possibly running(stroll) and running(shelter) }}
         prove \"no weather\" {{ run main; assume raining and not raining; always true }}
         {DRY}"
    ));
    page.files.push(("walker.bt".into(), format!("{WALKER}{DRY}")));
    let proved = page.prove();
    let blocks = &proved["blocks"];
    assert_eq!(each(blocks, "/verdict"), json!(["holds", "broken", "error", "broken"]));
    assert_eq!(each(blocks, "/place/line"), json!([2, 3, 4, 5]));
    assert_eq!(each(blocks, "/problems/0/line"), json!([null, 3, 4, 8]));
    assert_eq!(each(blocks, "/counterexample/is_added"), json!([null, null, null, false]));
    assert_eq!([&blocks[0]["extent"], &blocks[2]["problems"][0]["code"]], ["1 state", "assumes-too-much"]);
    assert!(proved["page"].is_string() && page.progress.is_empty());
}

#[test]
fn a_file_with_no_blocks_has_no_verdicts_and_one_with_errors_is_refused() {
    assert_eq!(page_with(WALKER).prove(), json!({ "blocks": [], "page": null }));
    let mut page = page_with(DRY);
    let refusal = page.ask(json!({ "prove": { "project": page.project() } })).unwrap_err();
    assert_eq!(refusal["message"], "the program has errors");
}

#[test]
fn a_counterexample_gets_a_free_name_and_fails_until_the_tree_is_mended() {
    let taken =
        r#"test "it stays \"dry\"" { run main; tick }; test "it stays \"dry\" (2)" { run main; tick }"#;
    let mut page = page_with(&format!("{WALKER}{DRY}\n{taken} // no line end"));
    let offer = page.prove()["blocks"][0]["counterexample"].take();
    assert!(offer["test"].as_str().unwrap().starts_with(r#"test "it stays \"dry\" (3)" {"#));
    page.files[0].1 += offer["addition"].as_str().unwrap();
    assert_eq!(page.passed_and_failed(), json!([2, 1]));
    assert_eq!(page.prove()["blocks"][0]["counterexample"]["is_added"], true);

    page.files[0].1 = page.files[0].1.replace("selector", "priority");
    assert_eq!(page.passed_and_failed(), json!([3, 0]));
    assert_eq!(page.prove()["blocks"][0]["verdict"], "holds");
}

#[test]
fn long_work_reports_its_progress_and_each_earlier_verdict_once() {
    let mut page = page_with(
        "var n = 0
         tree main { n = (n + 1) % 90000 }
         prove \"quick\" { run main; possibly n == 1 }
         prove \"long\" { run main; possibly n == 89000 }",
    );
    let blocks = page.prove()["blocks"].take();
    let [first, second, ..] = &page.progress[..] else { panic!("{:?}", page.progress) };
    assert_eq!([&first["decided"], &second["decided"]], [&json!([blocks[0]]), &json!([])]);
    assert_eq!((&first["name"], &first["blocks"]), (&json!("long"), &json!(2)));
    assert!(first["spent"].as_f64() < second["spent"].as_f64());
    assert!(first["states"].as_u64() > Some(0) && first["ticks"].as_u64() > Some(0));
}

#[test]
fn the_sandbox_runs_and_saves_beside_prove_blocks() {
    let mut page = page_with(&format!("{WALKER}{DRY}"));
    page.load("", 0).unwrap();
    page.make(json!({ "tick": { "seconds": "1" } }));
    assert!(page.record()["addition"].as_str().unwrap().contains("[start stroll]"));
}
