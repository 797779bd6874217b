//! Agents that are stopping: how they are seen, saved and reloaded.

use std::time::Duration;

use btlang::trace::{Cause, Event};
use btlang::{Agent, Behavior, Host, Reload, SavedAgent, Status};

use crate::{Log, counting_host, link};

const SECOND: Duration = Duration::from_secs(1);
/// Its second tick halts `old`.
const TAKEOVER: &str = "var gear = 1; const last = 0
    tree main { priority { while now > 1s { say(\"new\") }; old } }
    tree old { do { do { count(9) } finally within 9s { count(3); gear = last } } finally { say(\"outer\") } }";

fn host() -> Host<Log> {
    let mut host = counting_host();
    host.action("say", |log: &mut Log, text: &str| log.push(text.into()));
    host
}

fn after(text: &str, ticks: usize) -> (Behavior<Log>, Agent) {
    let behavior = link(&host(), text);
    let mut agent = behavior.spawn(0);
    run(&behavior, &mut agent, ticks);
    (behavior, agent)
}

fn run(behavior: &Behavior<Log>, agent: &mut Agent, ticks: usize) -> Vec<String> {
    let mut tick = || {
        let mut log = Log::new();
        behavior.tick(agent, &mut log, SECOND);
        log.join(", ")
    };
    (0..ticks).map(|_| tick()).collect()
}

/// What the reload does after so many ticks, and then each of the next two.
fn reloaded(text: &str, ticks: usize, from: &str, to: &str) -> Vec<String> {
    assert!(text.contains(from));
    let ((old, mut agent), new, mut log) =
        (after(text, ticks), link(&host(), &text.replace(from, to)), Log::new());
    let restored = new.restore(&old.save(&agent)).unwrap();
    assert_eq!(Reload::new(&old, &new).apply(&mut agent, &mut log).restarted, restored.restarted);
    assert_eq!(new.running_paths(&agent), new.running_paths(&restored.agent));
    [vec![log.join(", ")], run(&new, &mut agent, 2)].concat()
}

#[test]
fn running_paths_say_what_is_stopping_and_what_is_held_back() {
    let (behavior, agent) = after(TAKEOVER, 2);
    let shown = |node: &btlang::trace::Node| match (node.is_stopping(), node.is_held_back()) {
        (true, _) => format!("({node})"),
        (_, true) => format!("[{node}]"),
        _ => node.to_string(),
    };
    let paths = behavior.running_paths(&agent);
    assert_eq!(
        Vec::from_iter(paths.iter().map(|path| Vec::from_iter(path.iter().map(shown)).join(" > "))),
        [
            "main > priority > while now > 1s > [say(\"new\")]",
            "main > priority > (old) > (do) > (do) > finally within 9s > count(3)"
        ]
    );
}

#[test]
fn an_observer_hears_that_a_node_is_stopping_until_it_is_halted() {
    let (behavior, mut agent) = after("tree main { do { wait } finally within 1s { wait } }", 1);
    let mut stop = || {
        let mut heard = Vec::new();
        let answer =
            behavior.stop_observed(&mut agent, &mut Log::new(), SECOND, &mut |event: Event| match event {
                Event::Began(moment) => assert_eq!(moment.cause(), Cause::Stop),
                Event::Stopping(node) => heard.push(format!("{node} is stopping")),
                Event::Halted(node) => heard.push(format!("{node} is halted")),
                Event::Answered(node, status) => heard.push(format!("{node}: {status}")),
                _ => {}
            });
        (answer, heard.join(", "))
    };
    let first = "wait is halted, wait: running, finally within 1s: running, do is stopping, main is stopping";
    assert_eq!(stop(), (Status::Running, first.into()));
    let second = "wait is halted, finally within 1s: failure, do is halted, main is halted";
    assert_eq!(stop(), (Status::Success, second.into()));
}

#[test]
fn a_cleanup_that_has_begun_goes_on_as_it_is_edited() {
    assert_eq!(
        reloaded(TAKEOVER, 2, "gear = last", "say(\"late\")"),
        ["", "resume 2", "resume 3, late, outer, new"]
    );
}

#[test]
fn one_that_cannot_go_on_is_cut_short_and_never_begins_again() {
    assert_eq!(reloaded(TAKEOVER, 2, "count(3)", "say(\"again\"); wait"), ["halt 1", "outer, new", "new"]);
    let plain = reloaded(TAKEOVER, 2, "within 9s { count(3);", "{");
    assert_eq!(plain, ["halt 1, outer", "new", "new"]);
    let ended = "tree main { do { say(\"body\") } finally within 9s { count(3) }; say(\"next\"); wait }";
    assert_eq!(reloaded(ended, 1, "count(3)", "wait"), ["halt 1", "next", ""]);
}

#[test]
fn the_branch_that_halted_it_can_be_taken_away() {
    let goes_on = ["", "resume 2", "resume 3, outer, start 1"];
    assert_eq!(reloaded(TAKEOVER, 2, "while now > 1s { say(\"new\") }; ", ""), goes_on);
    let chain = TAKEOVER
        .replace("priority {", "sequence {")
        .replace("}; old }", "} else while now < 0s { fail } else { old } }");
    assert_eq!(reloaded(&chain, 2, "while now > 1s { say(\"new\") } else ", ""), goes_on);
}

#[test]
fn an_if_before_the_link_that_waits_keeps_its_side_even_if_nothing_is_left_to_wait_for() {
    let text = "tree main { if now > 2s { say(\"if\") } else while now < 2s { old } else { say(\"else\") } }
        tree old { do { wait } finally within 9s { count(9) } }";
    assert_eq!(
        reloaded(text, 2, "{ old }", "{ do { wait } finally within 1s { wait } }"),
        ["halt 1", "else", "if"]
    );
}

#[test]
fn a_report_counts_the_cleanups_that_did_not_get_their_time() {
    for (ticks, from, to, hurried) in [
        (1, "last = 0", "last = 1", 1),
        (2, "count(3)", "wait", 1),
        (2, "outer", "other", 1),
        (2, "say(\"new\")", "wait", 0),
    ] {
        let ((old, mut agent), new) = (after(TAKEOVER, ticks), link(&host(), &TAKEOVER.replace(from, to)));
        let restored = new.restore(&old.save(&agent)).unwrap();
        let report = Reload::new(&old, &new).apply(&mut agent, &mut Log::new());
        assert_eq!(
            (report.restarted, report.hurried_cleanups, restored.hurried_cleanups),
            (1, hurried, hurried),
            "{from}"
        );
    }
}

#[test]
fn a_stopping_branch_that_is_gone_is_not_waited_for() {
    let other = "; do { wait } finally within 1s { wait } }";
    assert_eq!(reloaded(TAKEOVER, 2, "; old }", other), ["halt 1, outer", "new", "new"]);
}

#[test]
fn a_cleanup_that_is_yet_to_begin_must_do_the_same_but_may_have_another_limit() {
    let text = "var spare = 0; var gear = 1; const last = 0; tree park(n: int) { var own = n; gear = own }
        tree main { do { count(9) } finally within 9s { say(\"old\"); count(3); if gear > last { park(2) } } }";
    for (from, to) in [("9s", "5s"), ("var spare = 0;", ""), ("count(9)", "count(9); park(1)")] {
        assert_eq!(reloaded(text, 1, from, to), ["", "resume 2", "resume 3"], "{from}");
    }
    for (from, to) in
        [("last = 0", "last = 1"), ("gear = own", "spare = own"), ("if gear", "while gear"), ("old", "new")]
    {
        assert_eq!(
            reloaded(text, 1, from, to),
            ["halt 1, old, start 1, halt 1", "start 1", "resume 2"],
            "{from}"
        );
    }
}

#[test]
fn restoring_without_the_cleanup_gives_its_first_lines_and_counts_the_rest() {
    let restored = |lines: &str| {
        let (old, agent) =
            after(&format!("var gear = 1; tree main {{ do {{ wait }} finally within 1s {{ {lines} }} }}"), 1);
        let new = link(&host(), "var gear = 1; tree main { wait }");
        let restored = new.restore(&old.save(&agent)).unwrap();
        let calls: Vec<String> = restored.cleanup_actions.iter().map(ToString::to_string).collect();
        (calls.join(", "), new.variable::<i64>("gear").unwrap().get(&restored.agent), restored.lost_cleanups)
    };
    assert_eq!(restored("count(gear + 1); gear = 0"), ("count(2)".into(), 0, 0));
    assert_eq!(restored("count(3); wait 100ms; gear = 0"), ("count(3)".into(), 1, 1));
}

#[test]
fn a_stop_goes_on_after_a_save_and_a_reload() {
    let ((old, mut agent), mut log) = (after(TAKEOVER, 1), Log::new());
    assert_eq!(old.stop(&mut agent, &mut log, SECOND), Status::Running);
    let new = link(&host(), &TAKEOVER.replace("new", "newer"));
    agent = old.restore(&old.save(&agent)).unwrap().agent;
    assert_eq!(Reload::new(&old, &new).apply(&mut agent, &mut log).restarted, 0);
    assert_eq!([(); 2].map(|()| new.stop(&mut agent, &mut log, SECOND)), [Status::Running, Status::Success]);
    assert_eq!(log, ["halt 1", "start 1", "resume 2", "resume 3", "outer"]);
}

#[test]
fn the_sample_goes_on_as_if_it_had_never_been_saved() {
    let (behavior, mut agent) = after(include_str!("../formats/version-2-stopping.bt"), 2);
    let sample = SavedAgent::from_bytes(include_bytes!("../formats/version-2-stopping.agent")).unwrap();
    let mut restored = behavior.restore(&sample).unwrap();
    assert_eq!(restored.restarted, 0);
    assert_eq!(run(&behavior, &mut restored.agent, 12), run(&behavior, &mut agent, 12));
}
