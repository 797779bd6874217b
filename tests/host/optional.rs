//! Parameters that may be left out.

use btlang::{Host, Program, Status, Text, host_enum};

use crate::{Log, first_tick, link, ticks};

#[derive(Debug)]
enum Gait {
    Walk,
    Run,
}
host_enum!(Gait { Walk, Run });

fn host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    let go =
        |log: &mut Log, speed: Option<f32>, gait: Option<Gait>, label: Option<&str>, laps: Option<u8>| {
            log.push(format!("{speed:?} {gait:?} {label:?} {laps:?}"));
        };
    host.action("go(speed, gait, label, laps)", go);
    host.input("greeting(name = none)", |_: &Log, name: Option<Text>| name.unwrap_or("stranger".into()));
    host.action("dig(out depth = _)", |_: &mut Log, depth: &mut i64| {
        *depth += 1;
        Status::Running
    })
    .on_halt(|log: &mut Log, depth: &mut i64| {
        log.push(format!("halt at {depth}"));
        *depth = 99;
    });
    host
}

#[test]
fn declarations_give_them_their_defaults() {
    let expected = "enum Gait { walk, run }\n
action go(speed: float = none, gait: Gait = none, label: string = none, laps: int = none)
input greeting(name: string = none): string
action dig(out depth: int = _)\n";
    assert_eq!(host().declarations(), expected);
}

#[test]
fn the_host_tells_an_argument_that_is_left_out_from_a_zero() {
    let text = "tree main { go; go(0, walk, \"\", 0); go(none, run, laps: 2); go(label: greeting); go(label: greeting(\"\")) }";
    let expected = [
        "None None None None",
        "Some(0.0) Some(Walk) Some(\"\") Some(0)",
        "None Some(Run) None Some(2)",
        "None None Some(\"stranger\") None",
        "None None Some(\"\") None",
    ];
    assert_eq!(first_tick(&host(), text), expected);
}

#[test]
fn an_integer_that_does_not_fit_is_not_taken_for_one_that_is_left_out() {
    let behavior = link(&host(), "var many = 300\ntree main { go(laps: many) }");
    assert_eq!(ticks(&behavior, 1), [(Status::Failure, vec![])]);
}

#[test]
fn a_hook_sees_a_default_for_an_out_argument_that_is_left_out() {
    let text = "var sum = 0.0\ntree main { parallel { timeout 1s { dig }; repeat { sum = sqrt(sum + 7) * (sum + 3) } } }";
    assert_eq!(ticks(&link(&host(), text), 2)[1], (Status::Failure, vec!["halt at 0".to_owned()]));
}

#[test]
fn both_sides_must_agree_on_what_is_optional() {
    let mut host = Host::<Log>::new();
    host.action("needs(speed)", |_: &mut Log, _: f32| {});
    host.action("allows(speed)", |_: &mut Log, _: Option<f32>| {});
    host.action("confused(speed = 1)", |_: &mut Log, _: Option<f32>| {});
    host.action("hopeful(speed = none)", |_: &mut Log, _: f32| {});
    let text = "action needs(speed: float = none)\naction allows(speed: float)
        action confused(speed: float = none)\naction hopeful(speed: float = none)
        tree main { needs; allows(1); confused; hopeful }";
    let error = host.link(&Program::parse(text).unwrap(), "main").unwrap_err().to_string();
    for expected in [
        "`needs` does not match the host's: `speed` cannot be left out there",
        "`allows` does not match the host's: `speed` may be left out there",
        "the host has `action allows(speed: float = none)`",
        "the host takes `speed` as optional, so the default is `none`, not `1`",
        "`speed = none` may be left out, so the host must take it as optional",
    ] {
        assert!(error.contains(expected), "{expected}: {error}");
    }
}
