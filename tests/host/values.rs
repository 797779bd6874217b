use std::time::Duration;

use btlang::{Host, Program, host_enum, host_type};

use crate::{Log, first_tick, link, ticks};

#[derive(Clone, Copy, Debug)]
enum Gait {
    Walk,
    RunFast,
    Crawl,
}
host_enum!(Gait { Walk, RunFast, Crawl });

#[derive(Clone, Copy, Debug)]
struct Pose {
    x: f64,
    y: f64,
    z: f64,
    heading: f64,
}
host_type!(Pose { x, y, z, heading }: f64);

#[derive(Clone, Copy, Debug)]
struct Unit(u32);
host_type!(Unit(u32));

#[test]
fn scalars_cross() {
    let mut host = Host::<Log>::new();
    host.action("take", |log: &mut Log, a: u8, b: i16, c: f32, d: bool, e: Duration, f: &str| {
        log.push(format!("{a} {b} {c} {d} {e:?} {f}"));
    });
    host.input("age", |_: &Log| Duration::MAX);
    let text = r#"tree main {
        take(7, -7, 0.5, true, 1.5s, "é\n")
        take(255, -32_768, 2, age > 100_000min, -1s, "")
    }"#;
    assert_eq!(first_tick(&host, text), ["7 -7 0.5 true 1.5s é\n", "255 -32768 2 true 0ns "]);
}

#[test]
fn enum_members_pair_by_name_in_any_order() {
    let mut host = Host::<Log>::new();
    host.input("gait", |_: &Log| Gait::RunFast);
    host.action("go", |log: &mut Log, gait: Gait| log.push(format!("{gait:?}")));
    host.action("slow_down", |_: &mut Log, gait: &mut Gait| *gait = Gait::Crawl);
    let program = Program::parse(
        "enum Gait { crawl, walk, run_fast }
         input gait: Gait; action go(gait: Gait); action slow_down(out gait: Gait)
         tree main { var own = walk; gait == run_fast; go(gait); go(own); slow_down(own); own == crawl; go(own) }",
    );
    let behavior = host.link(&program.unwrap(), "main").unwrap();
    assert_eq!(ticks(&behavior, 1)[0].1, ["RunFast", "Walk", "Crawl"]);
}

#[test]
fn a_wide_value_is_stored_passed_and_compared_whole() {
    let mut host = Host::<Log>::new();
    host.input("pose(heading)", |_: &Log, heading: f64| Pose { x: 0.0, y: 0.0, z: 0.0, heading });
    host.action("face", |log: &mut Log, pose: Option<Pose>| {
        log.push(format!("{:?}", pose.map(|pose| pose.heading)))
    });
    let text = "tree main {
        var kept: Pose = none
        face(kept)
        kept = pose(2)
        kept == pose(2) and kept != pose(3) and pose(0) != none
        face(kept)
    }";
    assert_eq!(first_tick(&host, text), ["None", "Some(2.0)"]);
}

#[test]
fn an_out_argument_that_is_left_alone_keeps_its_precision() {
    let mut host = Host::<Log>::new();
    host.action("first_only", |_: &mut Log, first: &mut f32, _: &mut f32| *first = 2.0);
    host.action("say", |log: &mut Log, number: f64| log.push(number.to_string()));
    let text = "var a = 0.1; var b = 0.1
                tree main { first_only(_, a); say(a); first_only(b, b); say(b) }";
    assert_eq!(first_tick(&host, text), ["0.1", "2"]);
}

#[test]
fn sensors_are_read_again_after_an_action() {
    let mut host = Host::<[f32; 2]>::new();
    host.sensors(["fuel", "heat"], |readings| readings);
    host.action("burn", |readings: &mut [f32; 2]| *readings = [readings[0] - 1.0, readings[1] + 2.0]);
    let text = host.declarations() + "tree main { fuel > 0.5; burn; fuel < 0.5; heat - fuel == 2 }";
    let behavior = host.link(&Program::parse(&text).unwrap(), "main").unwrap();
    assert_eq!(
        behavior.tick(&mut behavior.spawn(0), &mut [1.0, 0.0], Duration::ZERO),
        btlang::Status::Success
    );
}

#[test]
fn declarations_name_every_type_and_leaf() {
    let mut host = Host::<Log>::new();
    host.action("go(to, gait = walk, cry = \"on, on\")", |_: &mut Log, _: Pose, _: Gait, _: &str| {})
        .doc("Goes.\nFar.");
    host.action("find(unit)", |_: &mut Log, _: &mut Option<Unit>| {});
    host.condition("sees", |_: &Log, _: Unit| true);
    insta::assert_snapshot!(host.declarations(), @r#"
    type Pose
    enum Gait { walk, run_fast, crawl }
    type Unit

    /// Goes.
    /// Far.
    action go(to: Pose, gait: Gait = walk, cry: string = "on, on")
    action find(out unit: Unit)
    condition sees(argument1: Unit)
    "#);
    link(&host, "tree main { var unit: Unit = none; find(unit); sees(unit); go(none) }");
}

#[test]
fn handles_read_and_write_variables_of_every_type() {
    let mut host = Host::<Log>::new();
    host.action("face", |log: &mut Log, pose: Pose, gait: Gait| {
        log.push(format!("{} {gait:?}", pose.heading))
    });
    let behavior = link(
        &host,
        "type Unit\nvar goal: Pose = none; var gait = crawl; var friend: Unit = none\ntree main { face(goal, gait); gait = walk }",
    );
    let (goal, gait) =
        (behavior.variable::<Option<Pose>>("goal").unwrap(), behavior.variable::<Gait>("gait").unwrap());
    let (mut agent, mut log) = (behavior.spawn(0), Log::new());
    assert!(goal.get(&agent).is_none());
    goal.set(&mut agent, Some(Pose { x: 1.0, y: 2.0, z: 3.0, heading: 4.0 }));
    behavior.tick(&mut agent, &mut log, Duration::ZERO);
    assert_eq!((log, format!("{:?}", gait.get(&agent))), (vec!["4 Crawl".into()], "Walk".into()));

    let errors = [
        behavior.variable::<Gait>("gaet").unwrap_err(),
        behavior.variable::<f32>("gait").unwrap_err(),
        behavior.variable::<Pose>("goal").unwrap_err(),
        behavior.variable::<Option<Unit>>("friend").unwrap_err(),
    ];
    assert_eq!(
        errors.map(|errors| errors.iter().next().unwrap().code()),
        ["unknown-name", "link", "link", "link"]
    );
}

#[test]
fn a_handle_can_tell_when_an_integer_does_not_fit() {
    let behavior = link(&Host::new(), "var gold = 300\ntree main { wait }");
    let (narrow, wide) =
        (behavior.variable::<u8>("gold").unwrap(), behavior.variable::<u64>("gold").unwrap());
    let mut agent = behavior.spawn(0);
    assert!(!wide.try_set(&mut agent, u64::MAX));
    assert_eq!((narrow.try_get(&agent), wide.try_get(&agent)), (None, Some(300)));
    assert_eq!(narrow.get(&agent), 255);
    assert!(narrow.try_set(&mut agent, 7));
    assert_eq!(narrow.try_get(&agent), Some(7));
}

#[test]
fn sensors_can_be_in_a_context_that_borrows() {
    struct Turn<'a> {
        own: [f32; 1],
        shared: &'a mut [f32; 1],
    }
    let program = btlang::Program::parse("input level: float\ntree main { level > 1 }").unwrap();
    let (mut own, mut shared) =
        (Host::<btlang::borrowing!(Turn<'_>)>::new(), Host::<btlang::borrowing!(Turn<'_>)>::new());
    own.sensors(["level"], |turn| &turn.own);
    shared.sensors(["level"], |turn: &Turn| turn.shared);
    let answers = [own, shared].map(|host| {
        let behavior = host.link(&program, "main").unwrap();
        behavior.tick(
            &mut behavior.spawn(0),
            &mut Turn { own: [2.0], shared: &mut [0.0] },
            Default::default(),
        )
    });
    assert_eq!(answers, [btlang::Status::Success, btlang::Status::Failure]);
}
