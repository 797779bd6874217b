//! What an input refuses, or an integer cannot hold, has no value.

use btlang::{Host, Program, Run, Status, host_type};

use crate::{Log, counting_host, first_tick, link, ticks};

struct Unit(u32);
host_type!(Unit(u32));

fn host() -> Host<Log> {
    let mut host = counting_host();
    host.input("nobody", |_: &Log| None::<Unit>);
    host.input("unit", |_: &Log, number: u32| Unit(number));
    host.input("distance", |_: &Log, unit: Unit| f64::from(unit.0));
    host.input("level", |_: &Log, unit: Unit| unit.0);
    host.input("leader", |_: &Log, unit: Unit| unit);
    host.input("id", |_: &Log, below_most: u8| u64::MAX - u64::from(below_most));
    host.input("reading", |_: &Log| None::<f32>);
    host.condition("sees", |_: &Log, _: Unit| true);
    host.action("say", |log: &mut Log, number: f64| log.push(number.to_string()));
    host.action("pay", |log: &mut Log, coins: u8| log.push(format!("pay {coins}")));
    host
}

/// `prey` is there for the first tick only.
const PRELUDE: &str = "var x = 7.0; var big = 300; var flag = true
    let prey = if now < 2s then unit(1) else none
    let gap = distance(nobody)
    let pick(first: bool, a: float, b: float) = if first then a else b
    let is_close(d: float) = d < 2
    scale Level 0 .. 10 { low, high }
    rules far(d: Level) -> bool { if d is low then false; else true }
    tree by_value(d: float) { say(d) }
    tree sum(a: float, b: float) { say(a + b) }
    tree by_name(live d: float) { say(1); say(d) }
    tree with_local { var d = gap; say(d) }\n";

fn answer(body: &str) -> (Status, Log) {
    ticks(&link(&host(), &format!("{PRELUDE}tree main {{ {body} }}")), 1).remove(0)
}

#[test]
fn a_comparison_that_needs_it_is_false() {
    for comparison in [
        "gap < 2",
        "gap >= 2",
        "gap == gap",
        "gap != 1",
        "min(gap, 1) * 0 == 0",
        "is_close(gap)",
        "far(gap)",
        "leader(nobody) == none",
        "sees(nobody)",
        "sees(leader(nobody))",
        "reading <= 0",
        "id(0) == id(1)",
        "level(unit(big - 301)) == 0",
    ] {
        assert_eq!(answer(comparison).0, Status::Failure, "{comparison}");
        assert_eq!(answer(&format!("not ({comparison})")).0, Status::Success, "{comparison}");
    }
    assert_eq!(answer("while gap < 2 { say(1) } else { say(2) }").1, ["2"]);
}

#[test]
fn a_node_that_needs_it_fails_and_changes_nothing() {
    for node in [
        "x = gap",
        "x += gap",
        "say(gap)",
        "match level(nobody) { 0 => say(0), _ => say(1) }",
        "flag = far(gap)",
        "by_value(gap)",
        "with_local",
        "wait gap * 1s",
        "wait 0s .. gap * 1s",
        "timeout gap * 1s { x = 1 }",
        "cooldown gap * 1s { say(1) }",
        "repeat level(nobody) { say(1) }",
        "pay(big)",
        "pay(big - 301)",
    ] {
        assert_eq!(
            answer(&format!("invert {{ {node} }}; flag; say(x)")),
            (Status::Success, vec!["7".into()]),
            "{node}"
        );
    }
}

#[test]
fn what_does_not_need_it_goes_on() {
    assert_eq!(
        answer("say(pick(false, gap, 3)); gap < 2 or true; say(if gap < 2 then gap else 4)").1,
        ["3", "4"]
    );
    assert_eq!(answer("flag = sees(nobody); not flag; flag = is_close(gap); by_name(gap)").1, ["1"]);
    assert_eq!(
        answer("utility { 1 / gap => say(1), -5 => say(2) }; random { gap + 9 => say(3), 1e-9 => say(4) }").1,
        ["2", "4"]
    );
    assert_eq!(
        answer("do { succeed } finally { x = gap; say(gap); say(x) }"),
        (Status::Success, vec!["7".into()])
    );
}

#[test]
fn what_runs_is_halted_when_its_value_goes() {
    for node in
        ["count(level(prey) + 8)", "match level(prey) { _ => count(9) }", "count(if now < 2s then 9 else -1)"]
    {
        let run = ticks(&link(&host(), &format!("{PRELUDE}tree main {{ {node} }}")), 3);
        let expected = [(Status::Running, "start 1"), (Status::Failure, "halt 1"), (Status::Failure, "")];
        assert_eq!(
            Vec::from_iter(run.iter().map(|(status, log)| (*status, log.concat()))),
            expected.map(|(a, b)| (a, b.to_owned()))
        );
    }
}

#[test]
fn what_fails_for_want_of_it_preempts_nothing() {
    for node in ["say(gap)", "pay(big)", "x = gap", "sum(x, gap)"] {
        let text =
            format!("{PRELUDE}tree main {{ priority {{ {node}; do {{ count(9) }} finally {{ x = 0 }} }} }}");
        assert_eq!(ticks(&link(&host(), &text), 2)[1].1, ["resume 2"], "{node}");
    }
}

#[test]
fn an_out_argument_that_does_not_fit_fails_its_action_and_stays_as_it_was() {
    let mut host = host();
    host.action("draw", |_: &mut Log, mut run: Run<u8>, id: &mut u64| {
        (*run, *id) = (5, u64::MAX);
        Status::Running
    })
    .on_halt(|log: &mut Log, run: Run<u8>| log.push(format!("halt {}", *run)));
    host.action("halve", |log: &mut Log, _: &mut u8| log.push("called".into()));
    let text = "var n = 300\ntree main { invert { draw(n) }; invert { halve(n) }; say(n) }";
    assert_eq!(first_tick(&host, text), ["halt 5", "300"]);
}

#[test]
fn a_constant_that_does_not_fit_is_a_link_error() {
    let errors = |body: &str| {
        let text = format!(
            "{}const price = 300\ntree tip(n: int) {{ {body} }}\ntree main {{ tip(256); tip(256) }}",
            host().declarations()
        );
        let errors = host().link(&Program::parse(&text).unwrap(), "main").err().unwrap_or_default();
        errors.iter().map(|error| format!("{}: {}", error.code(), error.message())).collect::<Vec<_>>()
    };
    assert_eq!(errors("pay(price)"), ["link: 300 does not fit `argument1` of the host's `pay`"]);
    assert_eq!(errors("pay(n)"), ["link: 256 does not fit `argument1` of the host's `pay`"]);
    assert_eq!(errors("sees(unit(-1))"), ["link: -1 does not fit `argument1` of the host's `unit`"]);
    for fine in [
        "pay(n - 1)",
        "if n < 256 { pay(n) }",
        "n < 256; pay(n)",
        "match n { 1 => pay(n), _ => pay(0) }",
        "n < 256 and id(n) > 0",
    ] {
        assert_eq!(errors(fine), Log::new(), "{fine}");
    }
}
