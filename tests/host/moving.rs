//! Events, memories and kept locals, through saves and reloads.

use std::time::Duration;

use btlang::{Host, Reload, Status};

use crate::{Log, link};

/// Ticks an agent once under `old`, and moves it to `new` in both ways, which must agree.
/// Gives what was dropped, and what each of the next three ticks notes.
fn moved(old: &str, new: &str) -> (String, [String; 3]) {
    let mut host = Host::<Log>::new();
    host.action("note(number)", |log: &mut Log, number: f64| log.push(number.to_string()));
    host.action("hold", |_: &mut Log| Status::Running);
    let (old, new, step) = (link(&host, old), link(&host, new), Duration::from_secs(1));
    let mut agent = old.spawn(0);
    old.tick(&mut agent, &mut Log::new(), step);
    let restored = new.restore(&old.save(&agent)).unwrap();
    let report = Reload::new(&old, &new).apply(&mut agent, &mut Log::new());
    assert_eq!(new.save(&agent), new.save(&restored.agent));
    let dropped = [report.dropped_events, report.dropped_memories, report.dropped_locals];
    assert_eq!(dropped, [restored.dropped_events, restored.dropped_memories, restored.dropped_locals]);
    let notes = [(); 3].map(|()| {
        let mut log = Log::new();
        new.tick(&mut agent, &mut log, step);
        log.join(" ")
    });
    (dropped.map(|names| names.join(" ")).join("/"), notes)
}

#[track_caller]
fn assert_moves(old: &str, new: &str, dropped: &str, notes: [&str; 3]) {
    assert_eq!(moved(old, new), (dropped.to_owned(), notes.map(str::to_owned)));
}

const SENDS: &str =
    "event hit(a: int, b: int) keep 3 for 1500ms\ntree main { send hit(1, 2); send hit(3, 4); hit }";

#[test]
fn waiting_events_are_kept_by_name_and_their_values_by_name_or_place() {
    let taking =
        |event: &str, names: &str| format!("event {event}\ntree main {{ on hit({names}) {{ note(x) }} }}");
    assert_moves(SENDS, &taking("hit(a: int, b: int) keep 2", "x, _"), "//", ["1", "3", ""]);
    assert_moves(SENDS, &taking("hit(b: float, a: int) keep 2", "x, _"), "//", ["2", "4", ""]);
    assert_moves(SENDS, &taking("hit(a: int, renamed: int) keep 2", "_, x"), "//", ["2", "4", ""]);
    assert_moves(SENDS, &taking("hit(b: int) keep 2", "x"), "//", ["2", "4", ""]);
    assert_moves(SENDS, &taking("hit(a: int, b: int, c: int = 7) keep 2", "_, _, x"), "//", ["7", "7", ""]);
}

#[test]
fn events_that_have_no_place_are_reported() {
    let taking = |event: &str| format!("event {event}\ntree main {{ on hit {{ note(0) }} }}");
    assert_moves(SENDS, &taking("hit(a: int, b: int, c: int) keep 2"), "hit//", ["", "", ""]);
    assert_moves(SENDS, &taking("hit(a: bool, b: int) keep 2"), "hit//", ["", "", ""]);
    assert_moves(
        SENDS,
        "event hit(a: int, b: int)\ntree main { on hit(a, _) { note(a) } }",
        "hit//",
        ["3", "", ""],
    );
    assert_moves(SENDS, "event hit(a: int, b: int)\ntree main { note(0) }", "hit//", ["0", "0", "0"]);
}

#[test]
fn an_event_goes_on_waiting_from_when_it_began() {
    let new = "event hit(a: int, b: int) keep 3 for 1500ms\ntree main { hit; note(1) }";
    assert_moves(SENDS, new, "//", ["1", "", ""]);
}

#[test]
fn a_memory_sequence_remembers_its_child_wherever_that_has_moved() {
    let old = "tree main { memory sequence { note(1); now > 1s; note(2) } }";
    let (longer, wrapped) =
        (old.replace("note(1)", "note(0); note(1)"), old.replace("{ memory", "{ optional { memory") + " }");
    assert_moves(old, &longer, "//", ["2", "0 1 2", "0 1 2"]);
    assert_moves(old, &wrapped, "//", ["2", "1 2", "1 2"]);
    assert_moves(old, &old.replace("now > 1s; ", ""), "/main/", ["1 2", "1 2", "1 2"]);
    assert_moves(old, &old.replace("memory ", ""), "/main/", ["1 2", "1 2", "1 2"]);
}

#[test]
fn a_memory_sequence_that_runs_its_first_child_remembers_it_after_others_are_put_before() {
    let old = "tree main { memory sequence { timeout 1s { note(1); hold }; note(2) } }";
    assert_moves(old, &old.replace("timeout", "note(0); timeout"), "//", ["", "1", ""]);
}

#[test]
fn a_for_keeps_its_round_and_its_element() {
    let old = "tree main { memory for n in [1, 2, 3] { n == 1 or now > 1s; note(n) } }";
    assert_moves(old, &old.replace("3]", "3, 4]"), "//", ["2 3 4", "1 2 3 4", "1 2 3 4"]);
    let old = "tree main { for n in [1, 2, 3] { wait until n == 1 or now > 1s; note(n) }; hold }";
    assert_moves(old, &old.replace("[1, 2, 3]", "[5, 6, 7, 8]"), "//", ["2 7", "", ""]);
}

#[test]
fn a_kept_local_is_kept_by_name_while_its_tree_does_not_run() {
    let old = "tree main { lap }\ntree lap { keep var laps = 10; laps += 1; note(laps) }";
    assert_moves(old, &old.replace("{ lap }", "{ optional { lap } }"), "//", ["12", "13", "14"]);
    assert_moves(old, &old.replace("laps", "turns"), "//lap.laps", ["11", "12", "13"]);
}
