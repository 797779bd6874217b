//! Events that the host sends.

use std::sync::Arc;
use std::time::Duration;

use btlang::{Agent, Behavior, Host, Program, Sent, Status, Text, host_enum, host_type};

use crate::objects::{self, Path, World, planning_host};
use crate::{Log, link};

#[derive(Debug)]
pub struct Place {
    pub x: f64,
    pub y: f64,
}
host_type!(Place { x, y }: f64);

enum Gait {
    Run,
    Walk,
}
host_enum!(Gait { Run, Walk });

fn host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    host.event::<(Place, f32)>("heard(at, loudness = 1) keep 2 for (1s + 2s)").doc("A noise.");
    host.event::<()>("poked keep 3");
    host.event::<Text>("told(news)");
    host.action("note(at, number)", |log: &mut Log, at: Place, number: f64| {
        log.push(format!("{} {number}", at.y))
    });
    host.action("say(text)", |log: &mut Log, text: &str| log.push(text.to_owned()));
    host
}

fn tick(behavior: &Behavior<Log>, agent: &mut Agent) -> Log {
    let mut log = Log::new();
    behavior.tick(agent, &mut log, Duration::from_secs(2));
    log
}

#[test]
fn declarations_have_them() {
    let expected = "type Place\n\n/// A noise.
event heard(at: Place, loudness: float = 1) keep 2 for (1s + 2s)
event poked keep 3
event told(news: string)\n";
    assert!(host().declarations().starts_with(expected), "{}", host().declarations());
}

#[test]
fn they_are_taken_in_order_and_a_full_queue_drops_the_oldest() {
    let behavior = link(&host(), "tree main { on heard(at, loudness) { note(at, loudness) } }");
    let (heard, mut agent) = (behavior.event::<(Place, f32)>("heard").unwrap(), behavior.spawn(0));
    let sent = [1.0, 2.0, 3.0].map(|y| heard.send(&mut agent, (Place { x: 0.0, y }, 0.7)));
    assert_eq!(sent, [Sent::Queued, Sent::Queued, Sent::DroppedOldest]);
    assert_eq!([(); 3].map(|()| tick(&behavior, &mut agent).join("")), ["2 0.7", "3 0.7", ""]);
}

#[test]
fn one_that_nothing_takes_or_declares_is_ignored() {
    let declared = link(&host(), "tree main { wait }");
    let undeclared = host().link(&Program::parse("tree main { wait }").unwrap(), "main").unwrap();
    for behavior in [declared, undeclared] {
        let (mut agent, before) = (behavior.spawn(0), behavior.save(&behavior.spawn(0)));
        assert_eq!(behavior.event("told").unwrap().send(&mut agent, Text::from("news")), Sent::Ignored);
        assert_eq!(behavior.save(&agent), before);
    }
}

#[test]
fn an_event_needs_no_registering_and_its_members_pair_by_name() {
    let text = "enum Gait { walk, run }\nevent ordered(gait: Gait, laps: int)
        tree main { on ordered(gait, laps) { gait == run and laps == 9223372036854775807 } }";
    let behavior = Host::<()>::new().link(&Program::parse(text).unwrap(), "main").unwrap();
    let (ordered, mut agent) = (behavior.event::<(Gait, u64)>("ordered").unwrap(), behavior.spawn(0));
    let answers = [Gait::Run, Gait::Walk].map(|gait| {
        ordered.send(&mut agent, (gait, u64::MAX));
        behavior.tick(&mut agent, &mut (), Duration::ZERO)
    });
    assert_eq!(answers, [Status::Success, Status::Failure]);
}

#[test]
fn sending_allocates_nothing() {
    let behavior = link(&host(), "tree main { poked and heard; on told(news) { say(news) } }");
    let news: Vec<Text> =
        (0..50).map(|number| format!("the long, long story of number {number}").into()).collect();
    let (told, poked) = (behavior.event("told").unwrap(), behavior.event("poked").unwrap());
    let (heard, mut agent) = (behavior.event("heard").unwrap(), behavior.spawn(0));
    let allocations = allocation_counter::measure(|| {
        for news in &news {
            told.send(&mut agent, news.clone());
            poked.send(&mut agent, ());
            heard.send(&mut agent, (Place { x: 1.0, y: 2.0 }, 1.0));
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(tick(&behavior, &mut agent), [news[49].as_str()]);
}

#[test]
fn an_events_object_is_released_when_it_is_dropped_expires_or_has_been_used() {
    let mut host = planning_host();
    host.event::<(u8, Arc<Path>)>("routed(urgency, path) keep 2 for 1s");
    let behavior = objects::link(&host, "tree main { on routed(_, path) { wait 3s; follow(path) } }");
    let (routed, mut agent, mut world) =
        (behavior.event("routed").unwrap(), behavior.spawn(0), World::default());
    for number in 1..=3 {
        routed.send(&mut agent, (0, world.path(number)));
    }
    assert_eq!(world.released(), [1]);
    let released = [(); 3].map(|()| {
        behavior.tick(&mut agent, &mut world, Duration::from_secs(2));
        world.released()
    });
    assert_eq!((released, &world.followed), ([vec![], vec![3], vec![2]], &vec![2]));
    routed.send(&mut agent, (0, world.path(4)));
    behavior.halt(&mut agent, &mut world);
    assert_eq!(world.released(), [0; 0]);
    behavior.reset(&mut agent, &mut world);
    assert_eq!(world.released(), [4]);
}

#[test]
fn linking_refuses_a_declaration_that_differs() {
    let text = "type Place\nevent heard(loudness: float, at: Place)\nevent poked(times: int)\nevent say(text: string)
        action told(news: string)\ntree main { told(\"it\") }";
    let error = host().link(&Program::parse(text).unwrap(), "main").unwrap_err().to_string();
    for expected in [
        "`heard` does not match the host's: `at` is in another place there",
        "`poked` does not match the host's: there it takes 0 arguments",
        "`told` does not match the host's: there it is an event",
    ] {
        assert!(error.contains(expected), "{expected}: {error}");
    }
}

#[test]
fn a_sender_of_the_wrong_name_or_type_is_refused() {
    let behavior = link(&host(), "tree main { wait }");
    let unknown_type = Program::parse("type Place\nevent seen(at: Place)\ntree main { seen }").unwrap();
    let unknown_type = Host::<()>::new().link(&unknown_type, "main").unwrap();
    for (error, expected) in [
        (behavior.event::<()>("pokd").unwrap_err(), "did you mean `poked`?"),
        (behavior.event::<f32>("heard").unwrap_err(), "it has 2 values, and the handle 1"),
        (
            behavior.event::<(Place, bool)>("heard").unwrap_err(),
            "`loudness` is `float` here, but `bool` in the host",
        ),
        (unknown_type.event::<Place>("seen").unwrap_err(), "register the event"),
    ] {
        assert!(error.to_string().contains(expected), "{expected}: {error}");
    }
}

#[test]
#[should_panic(expected = "belongs to another behavior")]
fn a_sender_refuses_the_agent_of_another_behavior() {
    let [one, other] = [(); 2].map(|()| link(&host(), "tree main { wait }"));
    one.event("poked").unwrap().send(&mut other.spawn(0), ());
}
