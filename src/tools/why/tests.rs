//! The reasons that programs get, by way of their own tests.

use std::sync::Arc;

use super::text::spell;
use super::{Account, Narrator, Outline, Topic};
use crate::host::trace::format::Edition;
use crate::host::trace::transcript::Transcript;
use crate::host::{Host, Program};
use crate::tools::testing::record;

const LEAVES: &str = "type Place\ninput x: float\ninput y: float\ncondition c\ncondition d\ninput places: list Place
    input far(p: Place): float\naction a\naction b\naction e\naction go(to: Place, speed: float = 2)\nevent heard\n";

/// Of the last tick: a line for each remark on these topics, or with none, each line of values.
fn told(declarations: &str, steps: &str, topics: &[Topic]) -> Vec<String> {
    told_with(declarations, steps, |outline, account| describe(outline, account, topics))
}

fn told_with(
    declarations: &str,
    steps: &str,
    tell: impl Fn(&Outline, &Account) -> Vec<String>,
) -> Vec<String> {
    let text = format!(
        "import std\n{LEAVES}{declarations}\ntest \"t\" {{ given a = running; given b = running; {steps} }}"
    );
    let (program, mut told) = (Program::parse(&text).unwrap(), Vec::new());
    record(&program.ir, &[&program.ir.tests[0]], 100, |_, recording| {
        let outline = Outline::new(recording.editions[0].clone());
        let mut narrator = Narrator::new(outline.clone());
        let accounts =
            Vec::from_iter(recording.shots.iter().map(|shot| narrator.account(shot.number, &shot.tick)));
        told = tell(&outline, accounts.last().unwrap());
    });
    told
}

fn describe(outline: &Outline, account: &Account, topics: &[Topic]) -> Vec<String> {
    if topics.is_empty() {
        let lines = account.lines.iter().flat_map(|line| {
            let since = line.since.map(|tick| format!(" since {tick}")).unwrap_or_default();
            [spell(&line.pieces) + &since]
                .into_iter()
                .chain(line.details.iter().map(|(kind, it)| format!("{kind:?} {}", spell(it))))
        });
        return lines.collect();
    }
    let remarks = account.remarks.iter().filter(|remark| topics.contains(&remark.topic));
    remarks.map(|remark| format!("{} | {}", outline.name(remark.about.0), remark.text)).collect()
}

#[track_caller]
fn assert_told(topics: &[Topic], cases: &[(&str, &[&str])]) {
    for (steps, expected) in cases {
        assert_eq!(told("", steps, topics), *expected, "{steps}");
    }
}

#[test]
fn values_stand_beside_their_source() {
    assert_told(
        &[],
        &[
            ("run while x > 20 { a }; given x = 19.96333; tick", &["while x (19.96) > 20 ✗"]),
            ("run while x > 20 { a }; given x = 19.99999; tick", &["while x (19.99999) > 20 ✗"]),
            ("run c or d /* why */ or\n x > 1; given d = true; tick", &["c (false) or d (true) or x > 1"]),
            ("run not c; tick", &["not c (false) (= true)"]),
            ("run x / 4 + 1 < y; given x = 1; tick", &["x (1) / 4 + 1 (= 1.25) < y (0) ✗"]),
            (
                "run if c { a } else if x < 1 { b }; tick; given c = true; tick",
                &["if c (false) since 1", "else if x (0) < 1 ✓ since 1"],
            ),
            (
                "run while c { a } else while d { b }; given d = true; tick; given c = true; tick",
                &["while c (true)"],
            ),
            (
                "run go(places[0]); tick",
                &["go(places[0] (none))", "Argument to: (none)", "Argument speed: (2)"],
            ),
            ("run for p in places { a }; given places = [Place(4)]; tick", &["for p in places (1 element)"]),
            (
                "run utility margin y { x => a, 0.5 => b }; given y = 0.25; tick; tick",
                &["utility margin y (0.25)", "x (0)", "0.5 + margin (= 0.75)"],
            ),
        ],
    );
    let lets = "const most = 3\nlet low(v: float) = v < most\nlet tired = low(x) and not low(y)\ntree keep_up(live ok: bool) { while ok { a } }";
    let expected = [
        "while ok (false)",
        "Meaning ok = low(x (1)) (true) and not low(y (2)) (true)",
        "Meaning low(x) = v (1) < most (3)",
        "Meaning low(y) = v (2) < most (3)",
    ];
    assert_eq!(told(lets, "run keep_up(tired); given x = 1; given y = 2; tick", &[]), expected);
    assert_eq!(told(lets, "run tired; given tired = true; tick", &[]), ["tired (true)"]);
}

#[test]
fn a_best_shows_its_first_candidates_and_the_winner() {
    let places = Vec::from_iter((1..=30).map(|place| format!("Place({place})"))).join(", ");
    let steps =
        format!("run (best p in places where far(p) < 9 by far(p)) != none; given places = [{places}]");
    let lines = told("", &format!("{steps}; given far(Place(2)) = 9; given far(Place(20)) = 5; tick"), &[]);
    assert_eq!(lines[0], "(best p in places where far(p) < 9 by far(p)) (= Place(20)) != none ✓");
    assert_eq!(lines[2], "Candidate Place(2): far(p) (9) < 9 ✗ by far(p)");
    assert_eq!(
        lines[13..],
        ["Chosen Place(20): far(p) (5) < 9 ✓ by far(p) (5)", "Omitted and 17 more elements"]
    );
    let lines = told("", &format!("{steps}; tick"), &[]);
    assert!(
        lines[1].starts_with("Chosen Place(1)") && lines[13..] == ["Omitted and 18 more elements"],
        "{lines:?}"
    );
}

#[test]
fn a_halt_names_who_did_it_and_why() {
    assert_told(
        &[Topic::Halted],
        &[
            (
                "run while not c { timeout 9s { a } }; tick; given c = true; tick",
                &["`timeout 9s` | `while not c` halted it: its condition was false"],
            ),
            (
                "run while c { a } else { b }; tick; given c = true; tick",
                &["`b` | `while c` halted it: its condition was true"],
            ),
            (
                "run while c { e } else while d { a } else { b }; tick; given d = true; tick",
                &["`b` | `while c` halted it: the condition of `else while d` was true"],
            ),
            (
                "run while c { e } else while not d { a }; tick; given d = true; tick",
                &["`a` | `while c` halted it: the condition of `else while not d` was false"],
            ),
            (
                "run match c { true => a, false => b }; tick; given c = true; tick",
                &["`b` | `match c` halted it: its subject became true"],
            ),
            (
                "run restart when c { a }; given c = true; tick; tick",
                &["`a` | `restart when c` halted it: its condition was true"],
            ),
            ("run timeout 1s { a }; tick; tick 1s", &["`a` | `timeout 1s` halted it: its time was up"]),
            (
                "run priority { while c { a }; b }; tick; given c = true; tick",
                &["`b` | `priority` halted it: `while c` comes before it, and took over"],
            ),
            (
                "run reactive sequence { not c; b }; tick; given c = true; tick",
                &["`b` | `reactive sequence` halted it: `not c` comes before it, and has failed"],
            ),
            (
                "run utility { x => a, 1 => b }; tick; given x = 2; tick",
                &["`b` | `utility` halted it: `a` took over; it scores 2 against 1"],
            ),
            (
                "run race { a; wait 1s; b }; tick; tick 1s",
                &[
                    "`a` | `race` halted it: `wait 1s` has succeeded, which settles the answer",
                    "`b` | `race` halted it: `wait 1s` has succeeded, which settles the answer",
                ],
            ),
            ("run sequence { a }; tick; halt", &["`sequence` | the host halted the agent"]),
            ("run sequence { a }; tick; stop", &["`sequence` | the host stopped the agent"]),
            // Two halts in one tick, one around the other.
            (
                "run race { while c { a } else { b }; wait until c }; tick; given c = true; tick",
                &[
                    "`b` | `while c` halted it: its condition was true",
                    "`while c` | `race` halted it: `wait until c` has succeeded, which settles the answer",
                ],
            ),
            // The reason lasts while it stops, though the condition has changed back.
            (
                "run while not c { do { a } finally within 9s { b } }; tick; given c = true; tick; given c = false; tick",
                &["`do` | `while not c` halted it earlier: its condition was false"],
            ),
            (
                "run do { e } finally within 1s { b }; tick; tick 1s",
                &["`b` | `finally within 1s` halted it: its time was up"],
            ),
        ],
    );
}

#[test]
fn a_failure_names_its_origin() {
    assert_told(
        &[Topic::FailedByCondition],
        &[("run while c { a }; tick", &["`while c` | its condition is false"])],
    );
    assert_told(
        &[Topic::FailedByBody],
        &[(
            "run while not c { e; timeout 1s { d } }; tick",
            &["`while not c` | its condition was true, but in its body `d` has failed"],
        )],
    );
    assert_told(
        &[Topic::Failed],
        &[
            ("run invert { e }; tick", &["`invert` | its body has succeeded"]),
            ("run on heard { e }; tick", &["`on heard` | no such event is waiting"]),
            (
                "run cooldown 5s { e }; tick; tick 1.5s",
                &["`cooldown 5s` | it is cooling down, with 3.5s left"],
            ),
            ("run random { x => a }; tick", &["`random` | no arm has a weight above 0"]),
            ("run do { c } finally { e }; tick", &["`do` | `c` has failed", "`c` | it is false"]),
            (
                "run retry 1 { e }; given e = failure; tick",
                &[
                    "`retry 1` | it makes no more attempts, and `e` has failed",
                    "`e` | it has answered failure",
                ],
            ),
        ],
    );
}

#[test]
fn a_node_that_did_not_run_has_the_nearest_cause() {
    assert_told(
        &[Topic::Absent],
        &[
            (
                "run sequence { e; a; b }; tick; tick",
                &[
                    "`e` | it has had its turn, and the sequence has moved on: it is at `a`",
                    "`b` | `a` comes before it, and is running",
                ],
            ),
            (
                "run selector { c; a }; tick; given c = true; tick",
                &["`c` | it has failed earlier, and `selector` does not look back: it is at `a`"],
            ),
            ("run priority { e; a }; tick", &["`a` | `e` comes before it, and has succeeded"]),
            (
                "run if c { a } else { b }; tick; given c = true; tick",
                &["`a` | the condition of `if c` was false on entry"],
            ),
            (
                "run while c { e } else while not d { a } else { b }; tick",
                &[
                    "`e` | the condition of `while c` is false",
                    "`b` | the condition of `else while not d` is true",
                ],
            ),
            (
                "run match c { true => a, _ => b }; tick",
                &["`a` | `match c` takes the arm `_`, since its subject is false"],
            ),
            (
                "run utility { x => a, y => b }; given x = 0.50001; given y = 0.50002; tick",
                &["`a` | it has lost to `b`, which scores 0.50002 against 0.50001"],
            ),
            (
                "run utility { x => a, y => b }; tick",
                &["`b` | it has lost to `a`, which scores 0 against 0; of equal scores the earlier wins"],
            ),
            (
                "run utility margin 1 { x => a, y => b }; tick; given y = 0.5; tick",
                &["`b` | it has lost to `a`, which scores 1 with the margin against 0.5"],
            ),
            (
                "run parallel { e; a }; tick; tick",
                &["`e` | it has finished in an earlier tick of `parallel`"],
            ),
            ("run race { e; a }; tick", &["`a` | `e` has succeeded, which settles `race`"]),
            (
                "run for p in places { a }; tick",
                &["`a` | `for p in places` does not tick it: its list has no more elements"],
            ),
            ("run do { a } finally { e }; tick", &["`e` | a cleanup waits for the end of `a`"]),
            (
                "run while c { e } else { do { a } finally within 9s { b } }; tick; given c = true; tick",
                &["`e` | `while c` waits until `do` has stopped"],
            ),
        ],
    );
    let hidden = told("", "run every(1s) { e }; tick; tick", &[Topic::Absent]);
    assert!(
        hidden.iter().all(|line| line.ends_with("| `every(1s)` waits until it is next due"))
            && !hidden.is_empty(),
        "{hidden:?}"
    );
}

#[test]
fn times_and_counts_are_told() {
    assert_told(
        &[Topic::Progress],
        &[
            (
                "run timeout 2s { wait 1s }; tick; tick 250.5ms",
                &["`timeout 2s` | 1.75s left", "`wait 1s` | 750ms left"],
            ),
            ("run sequence { cooldown 5s { e }; a }; tick; tick 1s", &["`cooldown 5s` | ready in 4s"]),
            ("run repeat 3 { e }; tick", &["`repeat 3` | 2 rounds left"]),
            ("run parallel 2 { e; c; a; b }; tick", &["`parallel 2` | 1 succeeded, 1 failed"]),
            ("run for n in [1, 2, 3] { if n > 1 { a } }; tick", &["`for n in [1, 2, 3]` | element 2 of 3"]),
            ("run memory sequence { e; c }; tick", &["`memory sequence` | goes on at child 2"]),
        ],
    );
}

#[test]
fn a_hosts_own_numbers_and_refusals_are_told() {
    let mut host = Host::<[f32; 1]>::new();
    host.sensors(["heat"], |sensors: &[f32; 1]| sensors);
    host.input("size", |_: &[f32; 1]| 300);
    host.input("part", |_: &[f32; 1], of: u8| f32::from(of));
    host.action("pack", |_: &mut [f32; 1], _: u8| true);
    let text = "input heat: float\ninput size: int\ninput part(of: int): float\naction pack(count: int)
        tree main { selector { heat > 0.1; part(size) > 0; wait part(size) * 1s; pack(size) } }";
    let behavior = host.link(&Program::parse(text).unwrap(), "main").unwrap();
    let mut transcript = Transcript::default();
    behavior.tick_observed(&mut behavior.spawn(0), &mut [0.1], Default::default(), &mut transcript);
    let outline = Outline::new(Arc::new(Edition::of(&behavior.compiled)));
    let account = Narrator::new(outline.clone()).account(1, &transcript.take().unwrap());
    assert_eq!(
        describe(&outline, &account, &[])[..2],
        ["heat (0.1) > 0.1 ✗", "part(size (300)) (no value) > 0 ✗"]
    );
    assert_eq!(
        describe(&outline, &account, &[Topic::Failed])[4..],
        [
            "`wait part(size) * 1s` | `part(size) * 1s` has no value",
            "`pack(size)` | the host's action is not called, since it does not take 300 for `count`"
        ]
    );
}

#[test]
fn the_actions_of_a_plain_cleanup_show_what_they_answered() {
    let steps = "run timeout 1s { do { b } finally { e; a } }; given e = failure; tick; tick 1s";
    assert_eq!(
        told("", steps, &[Topic::Halted, Topic::Failed]),
        [
            "`a` | it answered running in a plain cleanup, which does not wait",
            "`do` | `timeout 1s` halted it: its time was up",
            "`timeout 1s` | its time is up",
            "`e` | it has answered failure",
        ]
    );
}

#[test]
fn a_halt_keeps_the_values_that_led_to_it() {
    let evidence = |steps: &str| {
        told_with("var v = 0", steps, |_, account| {
            let lines = account.remarks.iter().filter_map(|remark| remark.evidence.as_ref());
            lines.map(|line| format!("{} {:?}", spell(&line.pieces), line.since)).collect()
        })
    };
    let slow = "run while x > 5 { do { a } finally within 2s { b } } else { a }";
    let steps = format!("{slow}; given x = 9; tick; given x = 1; tick; given x = 7; tick 2s");
    assert_eq!(evidence(&steps), ["while x (1) > 5 ✗ Some(2)"]);
    let steps = "run eager retry 2 { while v < 1 { a } } recover { v = 0 }; tick; given v = 3; tick";
    assert_eq!(evidence(steps), ["while v (3) < 1 ✗ None"]);
    assert_eq!(
        evidence("run priority { sequence { c; a }; b }; tick; given c = true; tick"),
        ["c (true) None"]
    );
}

#[test]
fn what_came_of_a_rival_a_recovery_or_an_earlier_tick_is_told_apart() {
    let steps = "run priority { while c { e }; b }; tick; given c = true; given e = failure; tick";
    assert!(
        told("", steps, &[Topic::Halted])[0]
            .ends_with("`while c` comes before it, and took over, but then failed")
    );
    let failures = told("", "run retry 5 { c } recover { d }; tick", &[Topic::Failed]);
    assert_eq!(failures[0], "`retry 5` | in its recovery, `d` has failed");
    assert_eq!(
        told("", "run parallel 2 { wait 1s; e; a }; tick; tick 1s", &[Topic::Absent]),
        [
            "`e` | it has finished in an earlier tick of `parallel 2`",
            "`a` | `wait 1s` has succeeded, which settles `parallel 2`"
        ]
    );
}
