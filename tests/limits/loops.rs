//! Limits on what goes round within a tick, and on queues and test steps.

use crate::{assert_limit, assert_one_error, each, load, on_small_stack};

fn ones(count: usize) -> String {
    format!("[{}]", "1, ".repeat(count))
}

#[test]
fn the_hosts_lists_nest_three_deep() {
    const START: &str = "input xs: list int; tree main { work }\n";
    let loops = |depth: usize, inside: &str| {
        format!("{}{inside}{}", "for _ in xs { ".repeat(depth), " }".repeat(depth))
    };
    assert_limit(3, Some(150), |depth| format!("{START}tree t {{ {} }}", loops(depth, "work")));
    assert_limit(3, Some(150), |depth| format!("{START}let v = {}1", "best _ in xs by ".repeat(depth)));
    assert_limit(3, None, |depth| {
        format!("{START}let v = best y in xs by y; tree t {{ {} }}", loops(depth - 1, "v > 0"))
    });
    assert_limit(3, None, |depth| {
        let all = "tree all(ys: list int, body: tree) { for _ in ys { body } }";
        format!(
            "{START}{all}; tree t {{ {}work{} }}",
            "all(xs) { all([1]) { ".repeat(depth),
            " } }".repeat(depth)
        )
    });
    assert_limit(3, None, |depth| {
        format!(
            "{START}tree u(live v: int) {{ {} }}; tree t {{ u(best y in xs by y) }}",
            loops(depth - 1, "v > 0")
        )
    });
}

#[test]
fn rounds_in_one_tick_count_toward_the_size() {
    // Each round is its count and a `succeed`.
    assert_limit(499_999, Some(i64::MAX as usize), |rounds| {
        format!("tree main {{ eager repeat {rounds} {{ succeed }}; work }}")
    });
    assert_limit(998, Some(5_000), |length| {
        let square =
            "tree square(ys: list int) { for _ in ys { for _ in [1] { eager repeat 498 { succeed } } } }";
        format!("{square}; tree main {{ square({}); work }}", ones(length))
    });
}

#[test]
fn doubling_through_literal_lists_is_refused_without_running() {
    let refused = |text: String| on_small_stack(|| assert_one_error(load(vec![text]), "limit"));
    refused(format!("tree t {{ {}succeed{} }}", "for _ in [1, 2] { ".repeat(90), " }".repeat(90)));
    refused(format!("const c = {}1", "best _ in [1, 2] by ".repeat(90)));
    let trees =
        each(60, |own| format!("tree t{own}(ys: list int) {{ for _ in ys {{ t{}(ys) }} }}\n", own + 1));
    refused(trees + "tree t60(ys: list int) { count(ys) > 0 }; tree main { t0([1, 2]) }");
    refused(format!("let v = {}1", "best _ in [1] by ".repeat(100_000)));
    refused(format!("let v = {}1{}", "[1][".repeat(100_000), "]".repeat(100_000)));
}

#[test]
fn a_constant_goes_through_a_long_list() {
    let text =
        format!("const c = best y in [{}2] by y; test \"c\" {{ expect c == 2 }}", "1, ".repeat(50_000));
    on_small_stack(|| assert_eq!(load(vec![text]).unwrap().run_tests().unwrap(), 1));
}

#[test]
fn events_in_a_queue() {
    assert_limit(1024, Some(1 << 60), |kept| {
        format!("event e(n: int) keep {kept}; tree main {{ not e; work }}")
    });
}

#[test]
fn a_queue_counts_as_state_only_if_it_is_looked_at() {
    let events = each(9, |index| format!("event e{index}(n: int) keep 1024\n"));
    assert_limit(7, None, |used| {
        format!("{events}tree main {{ {}work }}", each(used, |index| format!("not e{index}; ")))
    });
}

#[test]
fn ticks_of_a_test() {
    assert_limit(1_000_000, Some(1 << 60), |times| {
        format!("tree main {{ work }}; test \"t\" {{ run wait; tick 1ms times {times} -> running }}")
    });
    assert_limit(10_001, None, |times| {
        let large = "tree large { wait until not ready; eager repeat 49_997 { succeed } }";
        format!(
            "tree main {{ work }}; {large}; test \"t\" {{ run large; given ready = true; tick times {times} [] }}"
        )
    });
}

#[test]
fn the_lists_that_a_test_gives_count_toward_its_ticks() {
    let test = |times: usize| {
        let steps = format!(
            "run for _ in xs {{ for _ in xs {{ for _ in xs {{ wait }} }} }}; given xs = {}",
            ones(100)
        );
        load(vec![format!("input xs: list int; test \"t\" {{ {steps}; tick times {times} -> running }}")])
    };
    assert_eq!(test(100).unwrap().run_tests().unwrap(), 1);
    assert_one_error(test(1_000), "limit");
}
