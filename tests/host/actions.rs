use std::time::Duration;

use btlang::{Agent, Behavior, Host, Status, host_type};

use crate::{Log, counting_host, link, ticks};

struct Unit(u32);
host_type!(Unit(u32));

fn logs(behavior: &Behavior<Log>, count: usize) -> Vec<String> {
    ticks(behavior, count).into_iter().map(|(_, log)| log.join(", ")).collect()
}

#[test]
fn an_action_keeps_its_data_from_start_to_ending() {
    let behavior = link(&counting_host(), "tree main { count(2); timeout 2s { count(9) } }");
    assert_eq!(logs(&behavior, 5), ["start 1", "resume 2, start 1", "resume 2", "halt 2", "start 1"]);
}

#[test]
fn two_runs_of_one_action_have_their_own_data() {
    let behavior = link(&counting_host(), "tree main { race { count(9); sequence { wait 1s; count(2) } } }");
    assert_eq!(logs(&behavior, 3), ["start 1", "resume 2, start 1", "resume 3, resume 2, halt 3"]);
}

#[test]
fn a_running_action_whose_argument_becomes_none_is_halted_and_fails() {
    let mut host = Host::<Log>::new();
    host.input("prey", |_: &Log| Unit(1));
    host.action("chase", |log: &mut Log, prey: Unit| {
        log.push(format!("chase {}", prey.0));
        Status::Running
    })
    .on_halt(|log: &mut Log| log.push("halt".into()));
    let behavior = link(&host, "tree main { chase(if now < 2s then prey else none) }");
    let expected = [
        (Status::Running, vec!["chase 1".into()]),
        (Status::Failure, vec!["halt".into()]),
        (Status::Failure, vec![]),
    ];
    assert_eq!(ticks(&behavior, 3), expected);
}

#[test]
fn an_action_that_refuses_none_preempts_nothing() {
    let mut host = counting_host();
    host.input("prey", |_: &Log| None::<Unit>);
    host.action("chase", |_: &mut Log, _: Unit| {});
    assert_eq!(
        logs(&link(&host, "tree main { priority { chase(prey); count(9) } }"), 2),
        ["start 1", "resume 2"]
    );
}

#[test]
fn a_clone_is_a_snapshot_with_the_actions_data() {
    let behavior = link(&counting_host(), "var a = 0; var b = 0; var c = 0; tree main { count(9) }");
    let (mut agent, mut log) = (behavior.spawn(0), Log::new());
    behavior.tick(&mut agent, &mut log, Duration::from_secs(1));
    let snapshot = agent.clone();
    behavior.tick(&mut agent, &mut log, Duration::from_secs(1));
    agent.clone_from(&snapshot);
    assert_eq!((agent.now(), agent.is_running()), (Duration::from_secs(1), true));
    behavior.reset(&mut agent, &mut log);
    assert_eq!(log, ["start 1", "resume 2", "halt 1"]);
    assert_eq!((agent.now(), agent.is_running()), (Duration::ZERO, false));
}

#[test]
#[should_panic(expected = "this agent belongs to another behavior")]
fn an_agent_of_another_behavior_is_caught() {
    let [one, other] = [(); 2].map(|()| link(&counting_host(), "tree main { count(2) }"));
    assert!(!other.owns(&one.spawn(0)));
    other.tick(&mut one.spawn(0), &mut Log::new(), Duration::ZERO);
}

#[test]
fn one_behavior_serves_many_threads() {
    let behavior = link(&counting_host(), "tree main { count(2) }");
    let on_threads = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| logs(&behavior, 2))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(on_threads, [["start 1", "resume 2"]; 2]);
    assert_eq!(size_of::<Agent>(), 64);
}
