//! Which agents sleep, and until when.

use std::time::Duration;

use btlang::Program;

use crate::{Log, counting_host};

const DECLARATIONS: &str = "import std\ncondition armed\nevent bell\nevent news for 3s\nvar n = 0\n";

fn link(tree: &str) -> btlang::Behavior<Log> {
    let mut host = counting_host();
    let text = format!("{}{DECLARATIONS}tree main {{ {tree} }}", host.declarations());
    host.condition("armed", |_: &Log| false);
    host.link(&Program::parse(&text).unwrap(), "main").unwrap()
}

/// After a first tick, at one second.
fn asleep_until(tree: &str) -> Option<Duration> {
    let behavior = link(tree);
    let mut agent = behavior.spawn(0);
    assert_eq!(behavior.asleep_until(&agent), None);
    behavior.tick(&mut agent, &mut Log::new(), Duration::from_secs(1));
    assert!(agent.is_running(), "{tree}");
    behavior.asleep_until(&agent)
}

#[test]
fn it_sleeps_until_the_first_deadline() {
    for (tree, seconds) in [
        ("count(1); wait 5s", 6),
        ("timeout 2s { wait 5s }", 3),
        ("timeout 9s { wait }", 10),
        ("parallel { count(1); wait 5s; wait 4s }", 5),
        ("priority { on bell { count(9) }; wait 5s }", 6),
        ("priority { while bell and armed { count(9) }; restart when news { wait 5s } }", 6),
        ("reactive sequence { not bell; wait 5s }", 6),
        ("while bell { count(9) } else if not armed { wait 5s }", 6),
        ("do { wait 5s } finally within 1s { count(2) }", 6),
    ] {
        assert_eq!(asleep_until(tree), Some(Duration::from_secs(seconds)), "{tree}");
    }
    for tree in ["wait", "wait until bell or news"] {
        assert_eq!(asleep_until(tree), Some(Duration::MAX), "{tree}");
    }
}

#[test]
fn whatever_a_tick_must_look_at_keeps_it_awake() {
    for tree in [
        "count(9)",
        "parallel { count(9); wait 5s }",
        "wait until armed",
        "while not armed { wait 5s }",
        "priority { while bell or armed { count(9) }; wait 5s }",
        "priority { while n > 0 { count(9) }; wait 5s }",
        "reactive sequence { n += 1; wait 5s }",
        "match n { 0 => wait, _ => fail }",
        "do { succeed } finally within 1s { wait }",
    ] {
        assert_eq!(asleep_until(tree), None, "{tree}");
    }
}

#[test]
fn an_event_that_nothing_looks_at_yet_wakes_it_only_to_age() {
    let behavior = link("wait 9s; on bell { succeed }; on news { succeed }");
    let (mut agent, second) = (behavior.spawn(0), Duration::from_secs(1));
    behavior.tick(&mut agent, &mut Log::new(), second);

    behavior.event::<()>("bell").unwrap().send(&mut agent, ());
    assert_eq!(behavior.asleep_until(&agent), Some(10 * second));
    behavior.event::<()>("news").unwrap().send(&mut agent, ());
    assert_eq!(behavior.asleep_until(&agent), None);
    behavior.tick(&mut agent, &mut Log::new(), second);
    assert_eq!(behavior.asleep_until(&agent), Some(5 * second + Duration::from_nanos(1)));
}

#[test]
fn every_sleeps_until_its_next_round() {
    let behavior = link("every(5s) { n += 1 }");
    let mut agent = behavior.spawn(0);
    (0..2).for_each(|_| _ = behavior.tick(&mut agent, &mut Log::new(), Duration::from_secs(1)));
    assert_eq!(behavior.asleep_until(&agent), Some(Duration::from_secs(6)));
}

#[test]
fn a_node_that_waits_for_a_cleanup_is_awake_when_a_reload_has_ended_that() {
    let tree = |rest| format!("priority {{ on bell {{ wait 5s }}; sequence {{ {rest} }} }}");
    let (old, edited) = (
        link(&tree("do { wait } finally within 9s { wait }")),
        link(&tree("do { wait } finally { count(9) }; do { wait } finally within 1s { wait }")),
    );
    let (mut agent, log) = (old.spawn(0), &mut Log::new());
    old.tick(&mut agent, log, Duration::ZERO);
    old.event::<()>("bell").unwrap().send(&mut agent, ());
    old.tick(&mut agent, log, Duration::ZERO);

    btlang::Reload::new(&old, &edited).apply(&mut agent, log);
    assert_eq!(edited.asleep_until(&agent), None);
    edited.tick(&mut agent, log, Duration::ZERO);
    assert_eq!(edited.asleep_until(&agent), Some(Duration::from_secs(5)));
}
