//! When `halts-early` and `cleanup-clash` are given, and when they are not.

use btlang::Program;

const PRELUDE: &str =
    "condition c; action a; action b; action tell(n: int); action find(out n: int); var x = 0; var y = 0
    let twice = x + x
    tree old { do { a } finally { x = 0 } }
    tree either(first: tree, second: tree) { priority { first; second } }
    tree tests(n: int) { n > 0 }
    tree keeps { var n = x; n > 0 }\n";

fn warnings(body: &str) -> Vec<(&'static str, usize)> {
    let program =
        Program::parse(&format!("{PRELUDE}tree main {{ {body} }}\ntree outer {{ optional {{ main }} }}"))
            .unwrap();
    let ours = program.warnings().iter().filter(|it| ["halts-early", "cleanup-clash"].contains(&it.code()));
    ours.map(|it| (it.code(), it.location().start().line)).collect()
}

#[test]
fn a_branch_that_can_fail_after_halting_the_other_is_warned_of_once() {
    for body in [
        "priority { sequence { x = 1; c; b }; old }",
        "priority { while c { y = twice; c }; b; optional { old } }",
        "priority { sequence { tests(x); b }; old }",
        "priority { keeps; old }",
        "priority { invert { x = 1 }; old }",
        "priority { sequence { x = 1; cooldown 1s { b } }; old }",
        "priority { selector { sequence { x = 1; fail }; while c { b } }; old }",
        "utility { 1 => old, y => { x = 1; c } }",
        "priority { parallel 1 { sequence { x = 1; c }; c }; old }",
        "either({ x = 1; c }, old)",
    ] {
        assert_eq!(warnings(body), [("halts-early", 7)], "{body}");
    }
}

#[test]
fn a_branch_that_goes_on_to_start_something_or_shares_nothing_is_not() {
    for body in [
        "priority { sequence { c; x = 1; b; c }; old }",
        "priority { sequence { x = 1; wait 1s; c }; old }",
        "priority { sequence { x = 1; optional { c } }; old }",
        "priority { selector { sequence { x = 1; c }; b }; old }",
        "priority { sequence { y = 1; c }; old }",
        "priority { while c { old }; sequence { x = 1; c } }",
        "priority { sequence { y = x; c }; do { a } finally { tell(x) } }",
        "selector { sequence { x = 1; c }; old }",
        "reactive sequence { x = 1; c; old }",
        "reactive selector { while c { wait 1s; x = 1 }; old }",
        "reactive selector { while c { y = 1; b }; old }",
    ] {
        assert_eq!(warnings(body), [], "{body}");
    }
}

#[test]
fn a_reactive_node_is_warned_of_for_any_clash_in_the_first_tick() {
    assert_eq!(warnings("reactive sequence { if c { x = 1; b }; old }"), [("cleanup-clash", 7)]);
    for branch in ["while c { x = 1; b }", "while c { b; y = x }", "find(x)", "keeps"] {
        assert_eq!(
            warnings(&format!("reactive selector {{ {branch}; old }}")),
            [("cleanup-clash", 7)],
            "{branch}"
        );
    }
}
