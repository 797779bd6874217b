//! Nodes, expressions and imports nest 200 deep.

use crate::{assert_limit, assert_limit_of_files, assert_one_error, each, load, on_small_stack, run};

const FAR: Option<usize> = Some(1_000);

fn nest(depth: usize, open: &str, inner: &str, close: &str) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nodes() {
    for (open, close) in [
        ("sequence { ready; ", " }"),
        ("priority { not ready; ", " }"),
        ("parallel { wait; ", " }"),
        ("random selector { ", " }"),
        ("utility margin 1 { x => { ready; ", " } }"),
        ("random { x => ", " }"),
        ("while ready { ", " } else { fail }"),
        ("match ready { false => fail, true => { ", " } }"),
        ("timeout 1s { ", " }"),
        ("do { ", " } finally { n += 1 }"),
        ("do { ", " } finally within 1s { n += 1; wait }"),
    ] {
        assert_limit(200, FAR, |depth| {
            format!("var n = 0; tree main {{ {} }}", nest(depth, open, "work", close))
        });
    }
}

#[test]
fn nodes_that_wait_for_a_slow_cleanup_or_are_in_one() {
    for (open, close) in [
        ("priority { not ready; ", " }"),
        ("parallel { wait; ", " }"),
        ("utility { x => ", " }"),
        ("while ready { ", " }"),
    ] {
        assert_limit(200, FAR, |depth| {
            let slow = "do { work } finally within 1s { wait }";
            format!("tree main {{ {} }}", nest(depth - 1, open, slow, close))
        });
        assert_limit(200, FAR, |depth| {
            format!(
                "tree main {{ do {{ work }} finally within 1s {{ {} }} }}",
                nest(depth - 1, open, "wait", close)
            )
        });
    }
}

#[test]
fn the_node_of_a_test() {
    assert_limit(200, FAR, |depth| {
        let node = nest(depth, "while not ready { ", "work", " }");
        format!(
            "tree main {{ work }}; test \"deep\" {{ run {node}; given work = running; tick [work]; halt [halt work] }}"
        )
    });
}

#[test]
fn calls_of_trees() {
    assert_limit(200, FAR, |depth| {
        let trees = each(depth - 1, |index| format!("tree t{index} {{ ready; t{} }}\n", index + 1));
        format!("tree main {{ t0 }}\n{trees}tree t{} {{ work }}", depth - 1)
    });
}

#[test]
fn block_arguments() {
    for (open, close) in [("pass { ", " }"), ("pass({ ready; ", " })")] {
        assert_limit(200, FAR, |depth| {
            format!("tree pass(body: tree) {{ body }}; tree main {{ {} }}", nest(depth, open, "work", close))
        });
    }
}

#[test]
fn expressions() {
    for (open, close) in [("(x + ", ")"), ("abs(", ")"), ("min(x, 2 * x + ", ")")] {
        assert_limit(200, FAR, |depth| {
            format!("tree main {{ {} > 0; work }}", nest(depth, open, "x", close))
        });
    }
    assert_limit(200, FAR, |depth| format!("tree main {{ {}; work }}", nest(depth, "not ", "ready", "")));
}

#[test]
fn a_level_with_every_operator() {
    assert_limit(200, FAR, |depth| {
        let inner = nest(depth, "one(ready or ready and x < x + x * ", "x", ")");
        format!("let one(unused: bool) = 1.0\ntree main {{ {inner} > 0; work }}")
    });
}

#[test]
fn prefixes_count_across_parentheses() {
    let text = nest(600, &("not ".repeat(199) + "("), "ready", ")");
    on_small_stack(|| {
        assert_one_error(load(vec![format!("condition ready; tree main {{ {text} }}")]), "limit")
    });
}

#[test]
fn the_deepest_expression_in_the_deepest_node() {
    assert_limit(200, None, |depth| {
        let inner = format!("{} > 0; work", nest(depth, "min(x, 2 * x + ", "x", ")"));
        format!("tree main {{ {} }}", nest(200, "while ready { ready; ", &inner, " }"))
    });
}

#[test]
fn lets_and_constants() {
    for (word, step) in [("let", ""), ("let", " + 1"), ("const", " + 1")] {
        assert_limit(200, FAR, |depth| {
            let chain = each(depth - 1, |index| format!("{word} v{index} = v{}{step}\n", index + 1));
            format!("{chain}{word} v{} = 1\ntree main {{ v0 > 0; work }}", depth - 1)
        });
    }
}

#[test]
fn live_arguments() {
    assert_limit(200, None, |depth| {
        let (inner, outer) = (nest(99, "abs(", "value", ")"), nest(depth - 100, "abs(", "x", ")"));
        format!("tree inner(live value: float) {{ {inner} > 0; work }}; tree main {{ inner({outer}) }}")
    });
}

#[test]
fn hedges_and_parentheses_of_rules() {
    for (open, inner, close) in
        [("very ", "true", ""), ("not ", "a is true", ""), ("(a is false or ", "a is true", ")")]
    {
        assert_limit(200, FAR, |depth| {
            let condition =
                format!("{}{}", if inner == "true" { "a is " } else { "" }, nest(depth, open, inner, close));
            format!(
                "rules r(a: bool) -> bool {{ if {condition} then true; else false }}; tree main {{ r(ready); work }}"
            )
        });
    }
}

#[test]
fn imports() {
    assert_limit_of_files(200, Some(300), |depth| {
        let mut files: Vec<String> = (1..=depth).map(|next| format!("import \"{next}.bt\"\n")).collect();
        files[0] += "tree main { work }";
        files.push("action work".into());
        files
    });
}

#[test]
fn chains_add_no_depth() {
    const LINKS: usize = 3_000;
    for body in [
        format!("x{} > 0; work", " + x * 2 - x".repeat(LINKS)),
        format!("ready{}; work", " and ready or ready".repeat(LINKS)),
        format!("({}x) > 0; work", "if not ready then 0 else ".repeat(LINKS)),
        format!("{}{{ work }}", "while not ready { wait } else if not ready { wait } else ".repeat(LINKS)),
        format!("{}work", "ready; ".repeat(LINKS)),
    ] {
        let text = format!("action work; condition ready; input x: float; tree main {{ {body} }}");
        on_small_stack(|| run(&load(vec![text]).unwrap()));
    }
}
