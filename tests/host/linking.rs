use btlang::{Host, Program, Run, host_enum, host_type};

use crate::{Log, ticks};

enum Mood {
    Calm,
    Angry,
}
host_enum!(Mood { Calm, Angry });

struct Unit(u32);
host_type!(Unit(u32));

#[test]
fn every_missing_or_mistyped_leaf_is_reported_at_once() {
    let mut host = Host::<Log>::new();
    host.action("patrol", |_: &mut Log| {});
    host.action("walk(speed)", |_: &mut Log, _: i32| {});
    host.action("jump", |_: &mut Log| {});
    host.action("find", |_: &mut Log, _: &mut Unit| {});
    host.action("dig", |_: &mut Log, _: Run<u8>| {}).on_halt(|_: &mut Log, _: Run<u64>| {});
    host.action("read(page)", |_: &mut Log, _: i64| {});
    host.condition("hide", |_: &Log| true);
    host.input("health", |_: &Log| 3);
    host.input("mood", |_: &Log| Mood::Calm);
    let program = Program::parse(
        "type Unit
enum Mood { calm, sad }
action potrol
action walk(speed: float)
action jump(height: float)
action find(out unit: Unit)
action dig
action read(out page: int)
action hide
action never_used
input health: float
input mood: Mood
condition lost
tree main { potrol; walk(1); jump(1); find(_); dig; read(_); hide; health > 1; mood == sad; lost }",
    );
    let errors = host.link(&program.unwrap(), "main").unwrap_err();
    assert!(errors.iter().all(|error| error.code() == "link"));
    insta::assert_snapshot!(errors);
}

#[test]
fn an_entry_must_exist_and_need_no_arguments() {
    let (host, program) = (
        Host::<Log>::new(),
        Program::parse("tree guard(laps: int) { laps > 0 }\ntree idle(n: int = 1) { n == 1 }").unwrap(),
    );
    let first_error = |entry| {
        host.link(&program, entry)
            .unwrap_err()
            .iter()
            .map(|error| (error.code(), error.help().unwrap().to_owned()))
            .next()
    };
    assert_eq!(first_error("gaurd"), Some(("unknown-name", "did you mean `guard`?".into())));
    assert_eq!(first_error("guard").unwrap().0, "arguments");
    assert_eq!(ticks(&host.link(&program, "idle").unwrap(), 1)[0].0, btlang::Status::Success);
}

#[test]
fn several_entries_share_a_host_and_need_only_their_own_leaves() {
    let mut host = Host::<Log>::new();
    host.action("say", |log: &mut Log, text: &str| log.push(text.into()));
    let program = Program::parse("action say(text: string); action fly\ntree dog { say(\"woof\") }\ntree cat { say(\"miaow\") }\ntree bird { fly }").unwrap();
    let said = ["dog", "cat"].map(|entry| ticks(&host.link(&program, entry).unwrap(), 1).remove(0).1);
    assert_eq!(said, [["woof"], ["miaow"]]);
    assert!(host.link(&program, "bird").is_err());
}

#[test]
fn parameters_may_be_renamed_but_not_reordered() {
    let mut host = Host::<Log>::new();
    host.action("aim(x: float, out y)", |_: &mut Log, _: f32, _: &mut f32| {});
    assert_eq!(host.declarations(), "action aim(x: float, out y: float)\n");
    let link = |a: &str, b: &str| {
        let text = format!("action aim({a}: float, out {b}: float)\ntree main {{ aim(1, _) }}");
        host.link(&Program::parse(&text).unwrap(), "main")
    };
    assert!(link("across", "up").is_ok());
    assert!(link("y", "x").unwrap_err().to_string().contains("`x` is in another place there"));
}

#[test]
fn two_rust_types_cannot_share_a_name() {
    mod other {
        pub struct Unit(pub f32);
        btlang::host_type!(Unit(f32));
    }
    let mut host = Host::<Log>::new();
    host.input("target", |_: &Log| Unit(7));
    let text = "type Unit; input target: Unit; var last: Unit = none; tree main { last = target }";
    let program = Program::parse(text).unwrap();
    assert!(host.link(&program, "main").unwrap().variable::<Option<other::Unit>>("last").is_err());
    host.action("hit", |_: &mut Log, _: other::Unit| {});
    assert!(
        host.link(&program, "main").unwrap_err().to_string().contains("two different types named `Unit`")
    );
}

#[test]
fn a_leaf_can_be_made_by_a_function() {
    fn sayer(prefix: &'static str) -> impl Fn(&mut Log, Run<u32>, &str) -> btlang::Status {
        move |log, _, text| {
            log.push(format!("{prefix}{text}"));
            btlang::Status::Success
        }
    }
    fn is(word: &'static str) -> impl Fn(&Log, &str) -> bool {
        move |_, text| text == word
    }
    let mut host = Host::<Log>::new();
    host.action("say", sayer("> "));
    host.condition("is_hello", is("hello"));
    let programs = Program::builder().module("game", host.declarations());
    let program = programs.parse("import game\ntree main { is_hello(\"hello\"); say(\"hi\") }").unwrap();
    assert_eq!(ticks(&host.link(&program, "main").unwrap(), 1)[0].1, ["> hi"]);
}

#[test]
fn what_is_registered_twice_is_refused() {
    let error = |register: fn(&mut Host<[f32; 1]>)| {
        let mut host = Host::new();
        host.action("walk", |_: &mut [f32; 1]| {}).on_halt(|_: &mut [f32; 1]| {});
        register(&mut host);
        let errors =
            host.link(&Program::parse("action walk\ntree main { walk }").unwrap(), "main").unwrap_err();
        errors.iter().map(|error| format!("{}: {}", error.code(), error.message())).collect::<Vec<_>>()
    };
    assert_eq!(
        error(|host| _ = host.action("walk()", |_: &mut [f32; 1]| {})),
        ["link: the host registers `walk` twice"]
    );
    assert_eq!(error(|host| host.sensors(["walk"], |it| it)), ["link: the host registers `walk` twice"]);
    assert_eq!(
        error(|host| (0..2).for_each(|_| host.sensors(["fuel"], |it| it))),
        ["link: the host registers `fuel` twice"]
    );
    assert_eq!(
        error(|host| _ = host
            .action("run", |_: &mut [f32; 1]| {})
            .on_halt(|_: &mut [f32; 1]| {})
            .on_halt(|_: &mut [f32; 1]| {})),
        ["link: the host gives `run` two halt hooks"]
    );
}
