use std::time::Duration;

use btlang::trace::Event;
use btlang::{Host, Reload, Run, Status};

use crate::{Log, counting_host, link};

/// `a` to `d` run for ever, and log each call as `start a`, `resume a` or `halt a`.
pub fn host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    for name in ["a", "b", "c", "d"] {
        host.action(name, move |log: &mut Log, run: Run| {
            log.push(format!("{} {name}", if run.is_starting() { "start" } else { "resume" }));
            Status::Running
        })
        .on_halt(move |log: &mut Log| log.push(format!("halt {name}")));
    }
    host.action("say", |log: &mut Log, number: f64| log.push(format!("say {number}")));
    host
}

/// Ticks the old text twice, reloads, and ticks twice: "what the reload did | a tick | a tick".
fn reload(old: &str, new: &str) -> String {
    let (old, new) = (link(&host(), old), link(&host(), new));
    let (mut agent, second) = (old.spawn(0), Duration::from_secs(1));
    (0..2).for_each(|_| _ = old.tick(&mut agent, &mut Log::new(), second));
    let mut logs = [(); 3].map(|()| Log::new());
    Reload::new(&old, &new).apply(&mut agent, &mut logs[0]);
    logs[1..].iter_mut().for_each(|log| _ = new.tick(&mut agent, log, second));
    logs.map(|log| log.join(", ")).join(" | ")
}

const UNDISTURBED: &str = " | resume a | resume a";

#[test]
fn comments_layout_and_other_branches_disturb_nothing() {
    let old = "var x = 0\ntree main { priority { while x > 0 { b }; while x == 0 { say(1); a }; c } }";
    for new in [
        "var x = 0 // why\ntree main {\n  priority {\n    while x > 0 { b }\n    while x==0 { say(1)\n a }\n c }\n}",
        "var x = 0\ntree main { priority { while x > 9 { c; d }; while x == 0 { say(1); a }; wait } }",
        "var x = 0\ntree main { priority { while x < 0 { a }; while x > 0 { b }; while x == 0 { say(1); a; d }; c } }",
        "var x = 0\ntree main { priority { while x > 0 { b }; while x <= 0 { a } } }",
    ] {
        assert_eq!(reload(old, new), UNDISTURBED, "{new}");
    }
}

#[test]
fn a_match_keeps_its_arm_through_new_arms_members_and_numbers() {
    let program = |members, low, arms| {
        format!(
            "enum Plan {{ {members} }}\nscale Level 0 .. 1 {{ low = falling({low}, 1), high = rising(0, 1) }}
             rules plan(x: Level) -> Plan {{ if x is low then rest; if x is high then work }}
             tree main {{ match plan(0.4) margin 0.5 {{ {arms} }} }}"
        )
    };
    let old = program("rest, work", 0.0, "rest => a, work => b");
    // Now `work` is the stronger, but not by the margin.
    assert_eq!(
        reload(&old, &program("play, work, rest", -1.0, "play => a, work => b, rest => a")),
        UNDISTURBED
    );
}

#[test]
fn a_removed_action_is_halted_once_and_only_its_parent_starts_afresh() {
    let program = |inner| {
        format!("tree main {{ say(1); do {{ sequence {{ say(2); {inner} }} }} finally {{ say(9) }} }}")
    };
    assert_eq!(reload(&program("a"), &program("b")), "halt a | say 2, start b | resume b");
}

#[test]
fn a_removed_cleanup_runs_under_the_old_program_and_its_writes_are_kept() {
    let old = "var x = 0\ntree main { do { a } finally { x = 5; say(1) } }";
    assert_eq!(
        reload(old, "var x = 0\ntree main { say(x); b }"),
        "halt a, say 1 | say 5, start b | resume b"
    );
}

#[test]
fn a_tree_that_can_no_longer_run_is_halted() {
    assert_eq!(
        reload("tree main { while true { a } }", "var x = 0\ntree main { while true { x += 1 } }"),
        "halt a |  | "
    );
}

#[test]
fn a_variable_keeps_its_value_if_its_new_type_has_it() {
    let old = "enum E { p, q }\nvar e = p; var gold = 0; var whole = 0.0; var part = 0.0
               tree main { e = q; gold = 500; whole = 3; part = 2.5; wait }";
    let new = "enum E { z, q, p }\nvar added = 7; var part = 1; var whole = 0; var gold = 0.0; var e = z
               tree main { e == q; say(gold); say(whole); say(part); say(added); a }";
    assert_eq!(reload(old, new), " | say 500, say 3, say 1, say 7, start a | resume a");
}

#[test]
fn a_cleanup_that_would_do_something_else_runs_under_the_old_program() {
    let program = |seat| {
        [
            format!("tree main {{ do {{ a }} finally {{ say({seat}) }} }}"),
            format!("const seat = {seat}\ntree main {{ do {{ a }} finally {{ say(seat) }} }}"),
            format!("var x = 0; let seat = x + {seat}\ntree main {{ do {{ a }} finally {{ say(seat) }} }}"),
            format!(
                "tree main {{ hold({seat}) }}\ntree hold(seat: int) {{ do {{ a }} finally {{ say(seat) }} }}"
            ),
            format!(
                "scale Level 0 .. 1 {{ low, high }}; var x = 0.0
                 rules seat(x: Level) -> float {{ if x is low then {seat}; else 0 }}
                 tree main {{ do {{ a }} finally {{ say(seat(x)) }} }}"
            ),
            format!("var x{seat} = {seat}\ntree main {{ do {{ a }} finally {{ say(x{seat}) }} }}"),
        ]
    };
    for (old, new) in program(1).iter().zip(program(2)) {
        assert_eq!(reload(old, &new), "halt a, say 1 | start a | resume a", "{new}");
        assert_eq!(reload(old, &format!("var other = 0\n{old}")), UNDISTURBED, "{old}");
    }
}

#[test]
fn a_body_that_begins_again_is_cleaned_up_first() {
    let program = |action| {
        format!(
            "var depth = 0\ntree main {{ do {{ depth += 1; say(depth); {action} }} finally {{ depth -= 1 }} }}"
        )
    };
    assert_eq!(reload(&program("a"), &program("b")), "halt a | say 1, start b | resume b");
    let nested =
        program("a").replace("do { depth", "do { optional { depth").replace("a } finally", "a } } finally");
    assert_eq!(reload(&nested, &program("a")), "halt a | say 1, start a | resume a");
}

#[test]
fn what_comes_before_a_do_is_done_again_only_if_its_cleanup_has_run() {
    let old = "tree main { say(1); do { a } finally { say(-1) } }";
    assert_eq!(reload(old, &old.replace("{ a }", "{ b }")), "halt a | start b | resume b");
    assert_eq!(reload(old, &old.replace('1', "2")), "halt a, say -1 | say 2, start a | resume a");
}

#[test]
fn no_node_is_paired_across_one_that_is() {
    let log = |old: &str, new: &str| {
        let (old, new) = (link(&counting_host(), old), link(&counting_host(), new));
        let (mut agent, mut log) = (old.spawn(0), Log::new());
        old.tick(&mut agent, &mut Log::new(), Duration::ZERO);
        Reload::new(&old, &new).apply(&mut agent, &mut log);
        new.tick(&mut agent, &mut log, Duration::ZERO);
        log.join(", ")
    };
    for (old, new, expected) in [
        ("count(7); count(8)", "count(8); count(9)", "halt 1, start 1"),
        (
            "optional { count(7) }; optional { count(8) }",
            "optional { count(8) }; optional { count(9) }",
            "halt 1, start 1",
        ),
        ("count(7); wait 0s; count(7)", "wait 0s; count(7)", "halt 1, start 1"),
        ("count(7); count(8)", "count(9); count(8)", "resume 2"),
        ("count(7); count(8)", "count(8); count(7)", "resume 2"),
    ] {
        assert_eq!(
            log(&format!("tree main {{ {old} }}"), &format!("tree main {{ {new} }}")),
            expected,
            "{new}"
        );
    }
}

#[test]
fn a_cooldown_outlasts_edits_around_it() {
    let old = "tree main { repeat { selector { cooldown 1min { say(1) }; a } } }";
    for composite in ["priority", "reactive selector"] {
        assert_eq!(reload(old, &old.replace("selector", composite)), UNDISTURBED, "{composite}");
    }
    for new in [
        "tree main { repeat { race { invert { sequence { invert { cooldown 1min { say(1) } }; b } } } } }",
        "tree main { timeout 9s { shout } }\ntree shout { selector { cooldown 1min { say(1) }; b } }",
    ] {
        assert_eq!(reload(old, new), "halt a | start b | resume b", "{new}");
    }
}

#[test]
fn timers_counts_cooldowns_and_locals_go_on() {
    let edit =
        |text: &str| reload(text, &text.replace("tree main {", "tree main { var added = 1\n say(added);"));
    assert_eq!(edit("tree main { wait 3s; a }"), " |  | start a");
    assert_eq!(edit("tree main { selector { timeout 3s { a }; b } }"), " | resume a | halt a, start b");
    assert_eq!(edit("tree main { repeat 3 { say(0) }; a }"), " | say 0, start a | resume a");
    assert_eq!(edit("tree main { repeat { optional { cooldown 3s { say(0) } } } }"), " |  | say 0");
    assert_eq!(
        edit("tree main { note(now / 1s) }\ntree note(at: float) { repeat { say(at) } }"),
        " | say 1 | say 1"
    );
}

#[test]
fn a_call_that_gains_a_computed_local_starts_afresh() {
    let new = "tree main { say(1); inner }\ntree inner { var at = now / 1s; say(at); a }";
    assert_eq!(
        reload("tree main { say(1); inner }\ntree inner { a }", new),
        "halt a | say 3, start a | resume a"
    );
}

#[test]
fn a_parallel_starts_new_children_and_remembers_finished_ones() {
    let old = "tree main { parallel { say(1); a } }";
    assert_eq!(
        reload(old, "tree main { parallel { b; a; say(1) } }"),
        " | start b, resume a | resume b, resume a"
    );
    assert_eq!(
        reload(old, "tree main { parallel 1 { a; say(1) } }"),
        "halt a | start a, say 1, halt a | start a, say 1, halt a"
    );
}

#[test]
fn two_reloads_between_ticks_halt_once() {
    let [first, second, third] = ["a", "b", "c"]
        .map(|action| link(&host(), &format!("tree main {{ say(1); invert {{ {action} }} }}")));
    let (mut agent, mut log) = (first.spawn(0), Log::new());
    first.tick(&mut agent, &mut log, Duration::ZERO);
    Reload::new(&first, &second).apply(&mut agent, &mut log);
    Reload::new(&second, &third).apply(&mut agent, &mut log);
    third.tick(&mut agent, &mut log, Duration::ZERO);
    assert_eq!(log, ["say 1", "start a", "halt a", "start c"]);
}

#[test]
fn a_call_is_halted_if_a_cleanup_leaves_it_a_value_that_the_new_program_lacks() {
    let program = |members, branch| {
        format!(
            "enum E {{ {members} }}\nvar first = p
             tree main {{ var e = first; parallel {{ sequence {{ {branch} }}; b }} }}"
        )
    };
    assert_eq!(
        reload(&program("p, q", "do { a } finally { e = q }"), &program("p", "c")),
        "halt a, halt b | start c, start b | resume c, resume b"
    );
}

#[test]
fn a_reload_reports_and_shows_what_it_could_not_carry_over() {
    let old = link(
        &host(),
        "var gone = 0\ntree main { var n = 1; cooldown 1s { say(n) }; optional { invert { a } } }",
    );
    let new = link(&host(), "tree main { optional { b } }");
    let (mut agent, mut heard) = (old.spawn(0), Vec::new());
    old.tick(&mut agent, &mut Log::new(), Duration::ZERO);
    let reloaded = Reload::new(&old, &new).apply_observed(
        &mut agent,
        &mut Log::new(),
        &mut |event: Event| match event {
            Event::Began(moment) => heard.push(format!("{:?}", moment.cause())),
            Event::Halted(node) => heard.push(node.to_string()),
            _ => {}
        },
    );
    assert_eq!((reloaded.restarted, reloaded.dropped_variables), (1, vec!["gone".to_owned()]));
    assert_eq!([reloaded.dropped_locals, reloaded.dropped_cooldowns], [["main.n"], ["main"]]);
    assert_eq!(heard, ["Reload", "a", "invert"]);
}
