//! When a warning is given, and when it would be a false alarm.

use btlang::{Diagnostic, Program};

const PRELUDE: &str = "condition c; condition d; action a; action b; var x = 0
    const on = true; const off = false; const never = 0; const for_ever = -1
    type Place; input home: Place; action go(place: Place); action find(out place: Place); action count(out n: int)
    enum Tool { none, axe }
    tree instant { x = 1 }
    tree slow { a }
    tree guarded { while c { a } }
    tree when(live safe: bool, body: tree) { while safe { body } }
    tree after(time: duration, body: tree) { wait time; body }
    tree before(body: tree) { body; a }
    tree reach(n: int) { a; x = n }
    tree reach_into(out way: int) { a; way = 1 }
    tree announce(out way: int) { way = 1; a }
    tree times(body: tree, n: int) { repeat n { body } }
    tree patrol(n: int) { times(a, n) }
    tree times_or_ever(n: int) { if n < 0 { repeat { a } } else { repeat n { a } } }
    tree locate(out place: Place) { place = home }
    scale Level 0 .. 10 { low, high }\n";

fn codes(text: &str) -> Vec<&'static str> {
    let program =
        Program::parse(&format!("{PRELUDE}{text}")).unwrap_or_else(|errors| panic!("{text}\n{errors}"));
    program.warnings().iter().map(Diagnostic::code).collect()
}

#[track_caller]
fn assert_warns(code: &str, declarations: impl IntoIterator<Item = String>) {
    for text in declarations {
        assert_eq!(codes(&text), [code], "{text}");
        assert_eq!(codes(&format!("// allow({code})\n{text}")), [""; 0], "{text}");
    }
}

#[track_caller]
fn assert_quiet(declarations: impl IntoIterator<Item = String>) {
    for text in declarations {
        assert_eq!(codes(&text), [""; 0], "{text}");
    }
}

fn trees<const N: usize>(bodies: [&str; N]) -> [String; N] {
    bodies.map(|body| format!("tree main {{ {body} }}"))
}

#[test]
fn an_if_in_a_selector_matters_only_if_something_comes_after_it() {
    assert_warns(
        "if-in-selector",
        trees([
            "selector { if c { a }; b }",
            "priority { if c { a } else if d { b }; b }",
            "random selector { b; if c { a } }",
            "selector { selector { a; if c { a } }; b }",
        ]),
    );
    assert_quiet(trees([
        "selector { a; if c { b } }",
        "priority { while d { a }; if c { b } }",
        "reactive selector { d; if c { b } }",
        "random selector { if c { b } }",
        "selector { if on { a }; b }",
    ]));
}

#[test]
fn a_selector_is_warned_of_if_a_guard_can_change_while_a_later_child_runs() {
    assert_warns(
        "never-preempts",
        trees([
            "selector { while c { a }; b }",
            "selector { while c { x = 1 }; wait 1s }",
            "selector { while c { a }; d; slow }",
            "selector { while c { a } else while d { b }; b }",
            "selector { cooldown 1s { while c { a } }; b }",
            "selector { guarded; b }",
            "selector { when(c) { a }; when(d) { b } }",
            "selector { a; while c { a }; while d { b } }",
        ]),
    );
    assert_quiet(trees([
        "selector { while c { x = 1 }; while d { x = 2 } }",
        "selector { while c { a }; instant }",
        "selector { while c { a }; when(d) { x = 1 } }",
        "selector { while c { a }; wait 0s }",
        "selector { while c { a }; while off { b } }",
        "selector { while off { a }; b }",
        "selector { while on { a }; b }",
        "selector { while c { a } else { b }; b }",
        "selector { while c { a }; while c { b } }",
        "selector { guarded; guarded }",
        "selector { a; while c { b } }",
        "selector { a; while c { a }; b }",
        "selector { sequence { c; a }; b }",
        "random selector { while c { a }; b }",
        "priority { while c { a }; selector { a; b } }",
    ]));
}

#[test]
fn writes_that_only_the_winner_makes_do_not_clash() {
    assert_quiet(trees([
        "race { sequence { a; x = 1 }; sequence { b; x = 2 } }",
        "race { sequence { a; x = 1; c; instant }; sequence { wait 1s; if c { x = 2 } else { x = 3 } } }",
        "race { reach(1); reach(2) }",
        "var way = 0; race { reach_into(way); reach_into(way) }; way > 0",
        "race { after(1s) { x = 1 }; after(2s) { x = 2 } }",
        "race { do { a; x = 1 } finally { b }; timeout 1s { reach(2) } }",
        "race { retry { a; x = 1 }; race { reach(2); reach(3) } }",
        "parallel 1 { reach(1); reach(2) }",
        "parallel { selector { a; sequence { x = 1; fail } }; selector { b; sequence { x = 2; fail } } }",
    ]));
    assert_warns(
        "parallel-write",
        trees([
            "race { sequence { x = 1; a }; sequence { x = 2; b } }",
            "race { sequence { x = 1; a }; reach(2) }",
            "race { reach(2); sequence { reach(1); slow } }",
            "race { repeat { reach(1) }; reach(2) }",
            "race { count(x); count(x) }",
            "var way = 0; race { announce(way); reach_into(way) }; way > 0",
            "race { before { x = 1 }; reach(2) }",
            "race { do { a } finally { x = 1 }; reach(2) }",
            "race { selector { sequence { x = 1; c }; a }; reach(2) }",
            "race { parallel { reach(1); b }; reach(2) }",
            "race { random sequence { a; x = 1 }; reach(2) }",
            "parallel { reach(1); reach(2) }",
            "parallel 1 { sequence { reach(1); c }; reach(2) }",
            "parallel 2 { reach(1); reach(2); b }",
        ]),
    );
}

#[test]
fn a_count_or_time_that_means_for_ever_elsewhere_is_warned_of() {
    assert_warns(
        "not-positive",
        trees([
            "repeat -1 { a }",
            "retry -1 { a }",
            "repeat 0 { a }",
            "repeat for_ever { a }",
            "wait -1s",
            "timeout -1s { a }",
            "cooldown -1ms { a }",
            "times(a, -1)",
            "patrol(for_ever)",
        ]),
    );
    assert_quiet(trees([
        "repeat never { a }",
        "repeat x { a }",
        "patrol(0)",
        "times_or_ever(-1)",
        "reach(-1)",
        "if for_ever > 0 { repeat for_ever { a } }",
        "wait 0s; timeout 0s { a }; cooldown 0s { a }; wait -1s .. 1s",
    ]));
}

#[test]
fn a_local_that_is_only_ever_none_is_warned_of() {
    assert_warns(
        "always-none",
        trees([
            "var goal: Place = none; go(goal)",
            "var goal: Place = none; go(goal); goal = none",
            "var goal: Place = none; while goal != none { a }",
            "var tool: Tool = none; tool == axe",
        ]),
    );
    assert_warns("unused", trees(["var goal: Place = none; a"]));
    assert_quiet(trees([
        "var goal = home; go(goal); goal = none",
        "var goal: Place = none; find(goal); go(goal)",
        "var goal: Place = none; locate(goal); go(goal)",
        "var goal: Place = none; after(1s) { goal = home }; go(goal)",
        "var goal: Place = none; do { go(goal) } finally { goal = if c then home else none }",
        "var n = 0; n > 0",
        "\n// allow(always-none)\nvar goal: Place = none\ngo(goal)",
    ]));
}

#[test]
fn a_constant_guard_is_named_where_it_blocks_and_is_otherwise_a_switch() {
    assert_warns(
        "never-changes",
        trees(["while true { a }", "optional { while false { a } }", "wait until false"]),
    );
    assert_quiet(trees(["while on { a }", "if off { a }; b", "priority { while off { a }; b }"]));
    assert_warns("unreachable", trees(["while false { a }; b"]));
    for (body, cause) in [
        ("while off { a }; b", "never succeeds, as `off` is always false"),
        ("off; b", "never succeeds, as `off` is always false"),
        ("wait until never > 0; b", "never succeeds, as `never > 0` is always false"),
        ("if on { wait }; b", "never succeeds, as `on` is always true"),
        ("priority { while on { wait }; b }", "never fails, as `on` is always true"),
        ("disabled; b", "never succeeds, as `off` is always false"),
        ("while on { fail }; b", "never succeeds\n"),
    ] {
        let text = format!(
            "{PRELUDE}tree disabled {{ timeout 1s {{ while off {{ a }} }} }}; tree main {{ {body} }}"
        );
        let said = Program::parse(&text).unwrap().warnings().to_string();
        assert!(said.contains(cause), "{body}: {said}");
    }
}

/// Each with a `float` as its result, and again with a scale.
fn tables<const N: usize>(rules: [&str; N]) -> Vec<String> {
    let mut tables = Vec::new();
    for rules in rules {
        for (result, one, other) in [("float", "1", "p + 1"), ("Level", "low", "high")] {
            let rules = rules.replace("ONE", one).replace("OTHER", other);
            tables.push(format!(
                "rules r(p: Level, q: bool) -> {result} {{\n| p | q | then |\n| high | true | {one} |\n{rules}\nelse 0 }}"
            ));
        }
    }
    tables
}

#[test]
fn numeric_rules_with_one_condition_are_warned_of() {
    assert_warns(
        "duplicate-rule",
        tables([
            "| high | true | ONE |",
            "| low | - | OTHER |\n| low | true or false | OTHER |",
            "if q is not false and p is high then ONE weight 0.5",
        ]),
    );
    assert_warns(
        "rule-conflict",
        tables([
            "| high | true | OTHER |",
            "| low or high | - | ONE |\n| high or low | - | OTHER |",
            "if q is true and (p is high) then OTHER",
        ]),
    );
    assert_quiet(tables([
        "| high | - | OTHER |",
        "| - | true | ONE |",
        "| very high | true | OTHER |",
        "if p is high or q is true then OTHER",
        "if p is high and q is true then OTHER weight 0.5",
    ]));
}

#[test]
fn the_names_of_loops_and_events_must_be_used() {
    let with_event = |text: String| format!("event e(n: int)\n{text}");
    assert_warns("unused", trees(["for i in [1, 2] { a }", "x = best i in [1, 2] by x"]));
    assert_eq!(codes(&with_event("tree main { on e(n) { a } }".into())), ["unused"]);
    assert_quiet(
        trees(["for _ in [1, 2] { a }", "on e(_) { a }", "on e { a }", "on e(n) { x = n }"]).map(with_event),
    );
}

#[test]
fn a_selector_does_not_come_back_to_an_event() {
    assert_eq!(codes("event e\ntree main { selector { on e { a }; b } }"), ["never-preempts"]);
    assert_eq!(codes("event e\ntree main { selector { on e { a }; x = 1 } }"), [""; 0]);
    assert_eq!(codes("event e\ntree main { priority { on e { a }; b } }"), [""; 0]);
}

#[test]
fn a_recovery_needs_an_attempt_before_it_and_after_it() {
    assert_warns(
        "unreachable",
        trees(["retry 1 { a } recover { b }", "retry 3 { optional { a } } recover { b }"]),
    );
    assert_quiet(trees(["retry 2 { a } recover { b }", "selector { retry { a } recover { b }; b }"]));
}

#[test]
fn what_follows_a_loop_is_reached_if_the_list_can_be_empty() {
    assert_warns("unreachable", trees(["for _ in [1] { wait }; a", "pipeline sequence { wait; a }"]));
    assert_quiet(trees(["for _ in (if c then [1] else []) { wait }; a", "memory sequence { a; b }; a"]));
}

#[test]
fn a_restart_needs_a_condition_that_changes() {
    assert_warns("never-changes", trees(["restart when true { a }", "restart when false { a }"]));
    assert_quiet(trees(["restart when c { a }", "restart when off { a }"]));
}

#[test]
fn a_timeout_must_outlast_the_stopping_of_the_branches_that_it_takes_over_from() {
    let aim = "tree aim { do { a } finally within 300ms { b } }
        tree braking(body: tree) { do { body } finally within 300ms { b } }
        event order for 200ms
        tree hurry { c; x = 1; timeout 300ms { b } }\n";
    let with_aim = |text: String| text + "\n" + aim;
    assert_warns(
        "times-out-waiting",
        trees([
            "priority { while c { timeout 200ms { b } }; aim }",
            "priority { hurry; while d { a }; aim }",
            "priority { while c { timeout 600ms { b } }; braking { aim } }",
            "priority { while c { timeout 9s { selector { d; hurry } } }; parallel { a; aim } }",
            "utility { 1 => aim, x => timeout 200ms { b } }",
            "priority { while c { race { wait 200ms; b } }; aim }",
            "priority { while c { braking { d; a } }; aim }",
            "restart when order { on order { aim } }",
        ])
        .map(with_aim),
    );
    assert_quiet(
        trees([
            "priority { while c { timeout 301ms { b } }; parallel { aim; aim }}",
            "priority { while c { aim }; timeout 200ms { b } }",
            "priority { while c { a; timeout 200ms { b } }; aim }",
            "priority { while c { selector { a; timeout 200ms { b } } }; aim }",
            "priority { while c { timeout 200ms { b } }; do { a } finally within 1s { x = 0; wait 100ms } }",
            "priority { while c { timeout 200ms { b } }; do { a } finally within x * 1s { b } }",
            "while c { timeout 200ms { b } } else { aim }",
            "priority { while c { parallel { wait 200ms; b } }; aim }",
            "priority { while c { braking { x = 1; a } }; aim }",
            "restart when order { on order { do { a } finally within 200ms { b } } }",
        ])
        .map(with_aim),
    );
}

#[test]
fn the_lines_of_a_slow_cleanup_run_whatever_they_answer_until_its_time_is_up() {
    let cleanups = |lines: &str| format!("tree main {{ do {{ a }} finally within 1s {{ {lines} }} }}");
    assert_warns(
        "unreachable",
        ["wait; b", "wait 400ms; a; wait 600ms .. 2s; b", "sequence { fail; b }"].map(cleanups),
    );
    assert_quiet(["fail; b", "wait 999ms; b", "repeat { a }; b", "a; wait"].map(cleanups));
    assert_warns("unused", ["c; b"].map(cleanups));
    assert_warns("not-positive", trees(["do { a } finally within -1s { b }"]));
    assert_warns(
        "halts-early",
        trees(["priority { sequence { x = 2; c; b }; do { a } finally within 1s { if d { instant } } }"]),
    );
    assert_warns("restarts", trees(["reactive sequence { do { c } finally within 2s { wait 1s }; a }"]));
}

#[test]
fn what_a_proof_runs_is_warned_of_as_a_tree_is() {
    let line = "run selector { if c { a }; b }";
    assert_warns("if-in-selector", [format!("prove \"p\" {{ {line}; always x == 0 }}")]);
    assert_quiet([format!("prove \"p\" {{\n// allow(if-in-selector)\n{line}\nalways x == 0 }}")]);
}
