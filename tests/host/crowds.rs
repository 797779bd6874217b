//! A crowd that owns its agents, and leaves that answer for many.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use btlang::trace::Event;
use btlang::{Batch, BatchMut, Crowd, Host, InWorld, Member, MemberId, Program, Reply, Status};

const SECOND: Duration = Duration::from_secs(1);

/// The world is a number, and so is each one's own data.
type Numbers = InWorld<i64, i64>;
type Me<'a> = Member<'a, i64, i64>;

fn crowd_of(mut host: Host<Numbers>, tree: &str, members: i64) -> (Crowd<i64, i64>, Vec<MemberId>) {
    host.action("add", |me: &mut Me| *me.own += me.world);
    host.action("hold", |_: &mut Me| Status::Running).on_halt(|me: &mut Me| *me.own = -1);
    let program = Program::parse(&(host.declarations() + tree)).unwrap();
    let mut crowd = Crowd::new(host.link(&program, "main").unwrap());
    let ids = (0..members).map(|own| crowd.spawn(own as u64, own)).collect();
    (crowd, ids)
}

#[test]
fn an_id_outlasts_the_leaving_of_others_but_not_its_own() {
    let (mut crowd, ids) = crowd_of(Host::new(), "tree main { hold }", 3);
    assert_eq!(crowd.answer(ids[0]), None);
    crowd.tick(&0, SECOND);
    assert_eq!(crowd.despawn(ids[0], &0), Some(-1));
    let newcomer = crowd.spawn(9, 9);

    assert_eq!(crowd.iter().collect::<Vec<_>>(), [(ids[2], &2), (ids[1], &1), (newcomer, &9)]);
    for gone in [ids[0], MemberId::from_bits(u64::MAX)] {
        assert!(crowd.own(gone).is_none() && crowd.agent_mut(gone).is_none() && crowd.remove(gone).is_none());
    }
    assert_eq!(crowd.own(MemberId::from_bits(ids[2].to_bits())), Some(&2));
}

#[test]
fn a_sleeper_is_saved_and_removed_with_the_time_that_it_has_slept() {
    let (mut crowd, ids) = crowd_of(Host::new(), "tree main { wait 5s; add }", 2);
    (0..3).for_each(|_| crowd.tick(&10, SECOND));
    assert_eq!(crowd.sleepers(), 2);

    let saved = crowd.behavior().save(&crowd.agent(ids[0]).unwrap());
    let (removed, own) = crowd.remove(ids[1]).unwrap();
    assert_eq!(removed.now(), 3 * SECOND);
    let copy = crowd.insert(crowd.behavior().restore(&saved).unwrap().agent, 100);
    let returned = crowd.insert(removed, own);

    let owns = |crowd: &Crowd<i64, i64>| [ids[0], returned, copy].map(|id| crowd.own(id).copied().unwrap());
    crowd.tick(&10, 3 * SECOND - Duration::from_nanos(1));
    assert_eq!(owns(&crowd), [0, 1, 100]);
    let mut rolled_back = crowd.clone();
    for (crowd, world) in [(&mut crowd, 10), (&mut rolled_back, 20)] {
        crowd.tick(&world, Duration::from_nanos(1));
        assert_eq!(owns(crowd), [world, 1 + world, 100 + world]);
        assert_eq!(crowd.answer(copy), Some(Status::Success));
    }
}

#[test]
fn sleepers_wake_on_time_after_the_longest_steps() {
    let (mut crowd, _) = crowd_of(Host::new(), "tree main { wait 5s; add }", 1);
    for _ in 0..4 {
        let newcomer = crowd.spawn(0, 0);
        (0..5).for_each(|_| crowd.tick(&1, SECOND));
        assert_eq!(crowd.own(newcomer), Some(&0));
        crowd.tick(&1, Duration::MAX);
        assert_eq!(crowd.own(newcomer), Some(&1));
    }
}

#[test]
fn an_observed_member_is_ticked_once_even_in_its_sleep() {
    let (mut crowd, ids) = crowd_of(Host::new(), "tree main { wait 5s }", 2);
    crowd.tick(&0, SECOND);
    let mut ticks = [0, 0];
    let [mut first, mut second] = ticks
        .each_mut()
        .map(|ticks| move |event: Event| *ticks += u32::from(matches!(event, Event::Began(_))));
    crowd.tick_observed(&0, SECOND, &mut [(ids[1], &mut first), (ids[1], &mut second)]);
    assert_eq!(ticks, [1, 0]);
    assert!(ids.iter().all(|&id| crowd.agent(id).unwrap().now() == 2 * SECOND));
}

#[test]
#[should_panic = "belongs to another behavior"]
fn a_crowd_refuses_the_agent_of_another_behavior() {
    let [(mut one, _), (other, _)] = [(); 2].map(|()| crowd_of(Host::new(), "tree main { add }", 0));
    one.insert(other.behavior().spawn(0), 0);
}

#[test]
fn a_batch_leaf_gets_all_that_come_to_it_in_one_call_whichever_way_they_came() {
    let (mut host, calls) = (Host::<Numbers>::new(), Arc::new(Mutex::new(Vec::new())));
    let (asked, acted) = (calls.clone(), calls.clone());
    host.batch_input("rest(of)", move |all: Batch<Me>, of: &[i64], reply: Reply<i64>| {
        asked.lock().unwrap().push(("rest", all.len()));
        reply.of(&all.iter().zip(of).map(|(me, of)| *me.own % of).collect::<Vec<_>>())
    });
    host.batch_action("keep(byte)", move |mut all: BatchMut<Me>, bytes: &[u8], reply: Reply<Status>| {
        acted.lock().unwrap().push(("keep", all.len()));
        reply.from_fn(|index| {
            *all[index].own = bytes[index].into();
            Status::Success
        })
    });
    let tree = "tree main { if rest(100) == 0 { add } else { add; add }; keep(rest(1000)) }";
    let (mut crowd, ids) = crowd_of(host, tree, 300);
    crowd.tick(&1, SECOND);

    // Those above 255 are no part of the last batch, and fail.
    assert_eq!(*calls.lock().unwrap(), [("rest", 300), ("rest", 300), ("keep", 254)]);
    let after = [100, 253, 254].map(|index| (crowd.own(ids[index]).copied(), crowd.answer(ids[index])));
    let expected = [(101, Status::Success), (255, Status::Success), (256, Status::Failure)];
    assert_eq!(after, expected.map(|(own, answer)| (Some(own), Some(answer))));
}

#[test]
#[should_panic = "a batch of 3 agents got 1 answers"]
fn a_reply_of_the_wrong_length_is_the_hosts_mistake() {
    let mut host = Host::<Numbers>::new();
    host.batch_input("ready", |_: Batch<Me>, reply: Reply<bool>| reply.of(&[true]));
    crowd_of(host, "tree main { ready }", 3).0.tick(&0, SECOND);
}

#[test]
fn a_stopped_member_gets_the_time_for_its_cleanup_and_then_stands_still() {
    let (mut crowd, ids) =
        crowd_of(Host::new(), "tree main { do { hold } finally within 9s { wait 2s; add } }", 2);
    crowd.tick(&10, SECOND);
    crowd.stop(ids[1]);
    let frame = |crowd: &mut Crowd<i64, i64>| {
        match crowd.len() {
            2 => crowd.tick(&10, SECOND),
            _ => crowd.tick_observed(&10, SECOND, &mut [(ids[1], &mut |_: Event| {})]),
        }
        (crowd.answer(ids[1]).unwrap(), *crowd.own(ids[1]).unwrap())
    };
    assert_eq!([(); 2].map(|()| frame(&mut crowd)), [(Status::Running, -1); 2]);
    // From here on it is observed too.
    crowd.spawn(2, 2);
    assert_eq!([(); 2].map(|()| frame(&mut crowd)), [(Status::Success, 9); 2]);
    assert_eq!((crowd.own(ids[0]), crowd.agent(ids[1]).unwrap().now()), (Some(&0), 5 * SECOND));

    crowd.start(ids[1]);
    assert_eq!(frame(&mut crowd), (Status::Running, 9));
    crowd.with_member(ids[1], &10, |behavior, agent, me| behavior.halt(agent, me));
    assert_eq!(crowd.answer(ids[1]), None);
}
