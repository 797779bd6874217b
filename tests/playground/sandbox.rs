//! Driving a tree by hand, and saving that as a test.

use serde_json::{Value, json};

use crate::{Page, page_with};

fn running(text: &str) -> Page {
    let mut page = page_with(text);
    page.load("", 0).unwrap();
    page
}

impl Page {
    fn tick(&mut self) -> Value {
        self.make(json!({ "tick": { "seconds": "1" } }))["panel"].take()
    }

    fn set(&mut self, key: &str, values: &[&str]) -> Result<Value, Value> {
        self.ask(json!({ "sandbox": { "set": { "key": key, "values": values } } }))
    }

    fn answer(&mut self, action: &str, rank: usize, answer: &str) {
        self.make(json!({ "answer": { "action": action, "rank": rank, "answer": answer } }));
    }

    fn rule(&mut self, action: &str, ending: &str, seconds: &str) {
        self.make(json!({ "rule": { "action": action, "ending": ending, "seconds": seconds } }));
    }

    fn edit(&mut self, old: &str, new: &str) -> Value {
        self.files[0].1 = self.files[0].1.replace(old, new);
        self.load("", 0).unwrap()["panel"].take()
    }

    fn steps(&mut self) -> Vec<String> {
        let recorded = self.record();
        recorded["addition"]
            .as_str()
            .unwrap()
            .lines()
            .filter_map(|it| it.strip_prefix("  "))
            .map(Into::into)
            .collect()
    }
}

/// Each with its age.
fn calls(panel: &Value) -> Vec<String> {
    let calls = panel["actions"].as_array().unwrap().iter().flat_map(|it| it["calls"].as_array().unwrap());
    calls
        .map(|call| format!("{} {}", call["text"].as_str().unwrap(), call["age"].as_str().unwrap()))
        .collect()
}

#[test]
fn an_action_waits_until_it_is_answered_or_follows_its_rule() {
    let mut page =
        running("var laps = 0; action greet; action sell; tree main { greet; sell; laps += 1; greet }");
    page.rule("sell", "success", "5");
    page.tick();
    assert_eq!(calls(&page.tick()), ["greet 1s"]);
    page.answer("greet", 0, "success");
    for _ in 0..6 {
        page.tick();
    }
    assert_eq!(
        page.steps(),
        [
            "run main",
            "given greet = running",
            "tick -> running [start greet]",
            "tick 1s -> running [resume greet]",
            "given greet = success",
            "given sell = success after 5s",
            "tick 1s -> running [resume greet, start sell]",
            "tick 1s -> running [resume sell]",
            "tick 1s times 3 -> running",
            "given greet = running",
            "tick 1s -> running [resume sell, start greet]",
            "expect laps == 1",
        ]
    );
}

#[test]
fn an_answer_is_for_one_call_and_goes_with_its_halt() {
    let mut page = running(
        "condition calm; action walk(to: int)
         tree main { priority { while calm { walk(9) }; parallel { walk(1); walk(2) } } }",
    );
    page.tick();
    page.answer("walk", 1, "success");
    assert_eq!(calls(&page.tick()), ["walk(1) 1s"]);
    page.answer("walk", 0, "failure");
    page.set("calm", &["true"]).unwrap();
    assert_eq!(calls(&page.tick()), ["walk(9) 0s"]);
    assert!(page.steps().contains(&"given walk = running, success".to_owned()));
}

#[test]
fn each_type_has_its_control_and_its_literal() {
    let mut page = running(
        "type Place; enum Mood { calm, cross }
         condition on_duty; input gold: int; input health: float; input shift: duration; input word: string
         input mood: Mood; input home: Place; input route: list Place; input far(place: Place): float
         event told(word: string, at: Place)
         action find(out spot: Place); action go(to: Place, far: float, word: string)
         tree main { var spot: Place = none; find(spot); on told(said, _) { go(spot, far(spot), said) } }",
    );
    let values: [(&str, &[&str]); 11] = [
        ("on_duty", &["true"]),
        ("gold", &["-9007199254740993"]),
        ("health", &["1e-7"]),
        ("shift", &["0.25"]),
        ("word", &["say \"hi\""]),
        ("mood", &["cross"]),
        ("home", &["2"]),
        ("route", &["3", "none"]),
        ("far", &["4"]),
        ("told.word", &["unheard of"]),
        ("find.spot", &["5"]),
    ];
    for (key, texts) in values {
        page.set(key, texts).unwrap();
    }
    page.rule("find", "success", "0");
    page.make(json!({ "send": { "event": "told" } }));
    let panel = page.tick();
    let kinds =
        Vec::from_iter(panel["inputs"].as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap()));
    assert_eq!(
        kinds,
        ["bool", "int", "float", "duration", "string", "enum", "host", "host", "float", "float"]
    );
    page.set("far(Place(5))", &["6"]).unwrap();
    page.answer("go", 0, "failure");
    page.tick();
    page.make(json!({ "send": { "event": "told" } }));
    page.tick();
    let steps = page.steps().join("\n");
    for step in [
        "given gold = -9007199254740993\ngiven health = 1e-7\ngiven shift = 250ms\ngiven word = \"say \\\"hi\\\"\"",
        "given mood = cross\ngiven home = Place(2)\ngiven route = [Place(3), none]\ngiven far = 4",
        "given find = success(spot: Place(5))",
        "send told(\"unheard of\", Place(1))\ntick -> running [start find, start go(Place(5), 4, \"unheard of\")]",
        "given far(Place(5)) = 6",
        "start go(Place(5), 6, ",
    ] {
        assert!(steps.contains(step), "{step}\n\n{steps}");
    }
}

#[test]
fn a_value_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut page =
        running("input gold: int; input shift: duration; input tolls: list int; tree main { wait }");
    page.set("gold", &["3"]).unwrap();
    for (key, values, words) in [
        ("gold", &["1.5"][..], "for `gold`, write a whole number of up to 18 digits, not `1.5`"),
        ("gold", &[], "`gold` holds one value"),
        ("shift", &["1e12"], "for `shift`, write a number of seconds, up to 290 years, not `1e12`"),
        ("tolls", &["1"; 101], "`tolls` holds at most 100 values"),
        ("silver", &["1"], "there is no `silver` to set"),
    ] {
        assert_eq!(page.set(key, values).unwrap_err()["message"], words);
    }
    assert!(page.set("tolls", &["1"; 100]).is_ok());
    assert_eq!(page.tick()["inputs"][0]["values"], json!(["3"]));
}

#[test]
fn an_edit_reloads_the_agent_and_one_that_is_undone_costs_nothing() {
    let mut page = running("action walk; action rest; tree main { walk }");
    page.tick();
    page.tick();
    let panel = page.edit("{ walk }", "{ rest }");
    assert_eq!(panel["reload"], "the edit reloaded the agent: 1 node will start afresh; it halted `walk`");
    assert_eq!(calls(&panel), [""; 0]);
    let panel = page.edit("{ rest }", "{ walk; rest }");
    assert_eq!(panel["reload"], "the edit reloaded the agent: all that was running goes on");
    assert_eq!(calls(&page.tick()), ["walk 2s"]);
    assert!(page.record()["differs_at"].is_null());

    page.edit("walk; rest", "timeout 2s { walk }");
    assert_eq!(page.record()["differs_at"], 3);
    assert_eq!(page.steps().last().unwrap(), "tick 1s -> failure [halt walk]");
}

#[test]
fn errors_and_outdated_tests_leave_the_agent_as_it_is() {
    let mut page = running("action walk; tree main { walk }\ntest \"old\" { run main; tick [stroll] }");
    page.tick();
    page.files[0].1 += "\ntree other { wakl }";
    assert_eq!(page.load("", 0).unwrap_err()["problems"][0]["code"], "unknown-name");
    assert_eq!(calls(&page.tick()), ["walk 1s"]);
}

#[test]
fn going_back_restores_the_controls_and_keeps_the_program() {
    let mut page = running("input n: int; action show(n: int); tree main { show(n) }");
    page.set("n", &["1"]).unwrap();
    page.tick();
    page.set("n", &["2"]).unwrap();
    page.answer("show", 0, "failure");
    assert_eq!(page.tick()["answer"], "failure");
    page.edit("show(n) }", "show(n); wait }");
    let back = page.make(json!({ "back": { "to": null } }));
    assert_eq!((&back["news"]["kept"], &back["panel"]["inputs"][0]["values"]), (&json!(1), &json!(["1"])));
    assert_eq!(calls(&back["panel"]), ["show(1) 0s"]);
    page.answer("show", 0, "success");
    assert_eq!(page.tick()["answer"], "running");
}

#[test]
fn it_runs_any_node_with_any_seed() {
    let mut page = page_with("action go(to: int); tree far(to: int) { go(to) }");
    assert_eq!(
        page.load("", 0).unwrap_err()["problems"][0]["message"],
        "there is no tree that runs without arguments"
    );
    page.files[0].1 += "; tree near { go(1) }";
    assert_eq!(page.load("", 0).unwrap()["loaded"], json!({ "node": "near", "trees": ["far(to)", "near"] }));
    page.tick();
    assert_eq!(page.load("retry 2 { far(7) }", 5).unwrap()["panel"]["ticks"], 0);
    page.tick();
    assert_eq!(page.steps()[..2], ["run retry 2 { far(7) }", "seed 5"]);
    for node in ["far", "near; tick", "near } test \"x\" { run near"] {
        assert_eq!(page.load(node, 0).unwrap_err()["problems"][0]["file"], "<sandbox>", "{node}");
    }
}

#[test]
fn it_keeps_ten_thousand_ticks_of_a_thousand_leaves() {
    let leaves =
        |count| (0..count).map(|n| format!("action a{n}\n")).collect::<String>() + "tree main { a0 }";
    assert!(page_with(&leaves(1000)).load("", 0).is_ok());
    assert_eq!(page_with(&leaves(1001)).load("", 0).unwrap_err()["problems"][0]["code"], "limit");

    let mut page = running("tree main { wait }");
    for _ in 0..10_000 {
        page.tick();
    }
    let refusal = page.ask(json!({ "sandbox": { "tick": { "seconds": "1" } } })).unwrap_err();
    assert_eq!(refusal["message"], "the sandbox keeps 10,000 ticks; go back, or start again");
    assert_eq!(page.steps(), ["run main", "tick -> running []", "tick 1s times 9999 -> running []"]);
}

#[test]
fn a_test_uses_no_name_that_would_mean_something_else() {
    let mut page = page_with(
        "import \"a.bt\"; import \"b.bt\"; enum Mood { calm, angry }
         input angry: Mood; input mood: Mood; action show(mood: Mood)
         tree main { a; b; show(mood) }",
    );
    for name in ["a", "b"] {
        page.files.push((format!("{name}.bt"), format!("var n = 0; tree {name} {{ n += 1 }}")));
    }
    page.load("", 0).unwrap();
    page.set("mood", &["angry"]).unwrap();
    page.tick();
    assert_eq!(
        page.steps()[1..],
        ["given mood = Mood.angry", "given show = running", "tick -> running [start show(Mood.angry)]"]
    );

    page.files[1].1 = "input hp: int; tree a { hp < 5 }".to_owned();
    page.edit("enum", "let hp = 3; enum");
    page.record();
    page.set("hp", &["4"]).unwrap();
    page.tick();
    let refusal = page.ask(json!({ "record": { "project": page.project(), "name": "it" } })).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("cannot speak of the host's `hp`"), "{refusal}");
}

#[test]
fn minus_zero_is_the_zero_that_the_test_gives() {
    let mut page = running("input x: float; tree main { 1 / x > 0 }");
    page.set("x", &["-0"]).unwrap();
    page.tick();
    assert_eq!(page.steps(), ["run main", "tick -> success []"]);
}
