//! A tick that is left out for sleep would have done nothing, and a `Crowd` does what its members would do alone.

use std::time::Duration;

use btlang::{Agent, Behavior, Crowd, Host, InWorld, Member, MemberId, Program, Reload, Run, Status};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::print::Printed;
use crate::script::{self, Compiled, Player, without_allocating};
use crate::world::World;
use crate::{generate, host, seeded};

const DECLARATIONS: &str =
    "event knock\nevent news keep 2 for 450ms\nevent rumor for 250ms\nvar n = 0\nvar due = 1s\n";

/// Mostly waits, under whatever may or may not let them sleep.
fn drowsy_trees() -> impl Strategy<Value = String> {
    let condition = || {
        prop::sample::select(&[
            "knock",
            "news",
            "not knock",
            "knock or news",
            "lit and news",
            "not news or lit",
            "lit",
            "n == 1",
            "true",
        ])
    };
    let leaf = prop_oneof![
        6 => prop::sample::select(&["wait 300ms", "wait 1s", "wait 100ms .. 900ms", "wait"]).prop_map(String::from),
        3 => prop::sample::select(&["on knock { work }", "on news { wait 200ms }", "on rumor { fail }"]).prop_map(String::from),
        3 => prop::sample::select(&["work", "n = (n + 1) % 3", "send rumor", "fail", "due = now + 400ms", "wait until now >= due"]).prop_map(String::from),
        1 => condition().prop_map(String::from),
        1 => condition().prop_map(|condition| format!("wait until {condition}")),
    ];
    let heads = [
        "priority",
        "priority",
        "priority",
        "sequence",
        "selector",
        "reactive sequence",
        "reactive selector",
        "parallel",
        "race",
        "pipeline sequence",
        "memory sequence",
        "timeout 700ms",
        "cooldown 400ms",
        "repeat 2",
        "eager repeat",
        "invert",
        "optional",
    ];
    leaf.prop_recursive(3, 16, 3, move |inner| {
        let block = || prop::collection::vec(inner.clone(), 1..4).prop_map(|nodes| format!("{{ {} }}", nodes.join("; ")));
        let tested = prop::sample::select(&["while", "if", "restart when"]);
        prop_oneof![
            8 => (prop::sample::select(heads.to_vec()), block()).prop_map(|(head, block)| format!("{head} {block}")),
            3 => (tested, condition(), block()).prop_map(|(head, test, block)| format!("{head} {test} {block}")),
            1 => (condition(), block(), block()).prop_map(|(test, a, b)| format!("while {test} {a} else {b}")),
            1 => block().prop_map(|body| format!("do {body} finally within 350ms {{ wait 200ms; work }}")),
        ]
    })
    .prop_map(|tree| format!("tree main {{ {tree} }}"))
    .prop_filter("it must check", |tree| link(tree).is_some())
}

/// The world is whether the lamp is lit, and each member's own data is what its action has been through.
type Town = InWorld<bool, Diary>;
type Citizen<'a> = Member<'a, bool, Diary>;
type Diary = Vec<u32>;

fn link(tree: &str) -> Option<Behavior<Town>> {
    let write = |me: &mut Citizen, line| allocation_counter::opt_out(|| me.own.push(line));
    let mut host = Host::<Town>::new();
    host.condition("lit", |me: &Citizen| *me.world ^ me.own.len().is_multiple_of(3));
    host.action("work", move |me: &mut Citizen, mut ticks: Run<u32>| {
        *ticks += 1;
        write(me, *ticks);
        [Status::Running, Status::Success, Status::Running, Status::Failure][me.own.len() % 4]
    })
    .on_halt(move |me: &mut Citizen| write(me, 0));
    host.link(&Program::parse(&(host.declarations() + DECLARATIONS + tree)).ok()?, "main").ok()
}

/// A crowd, and a copy of each member that is ticked alone on every frame.
struct Twins {
    crowd: Crowd<bool, Diary>,
    alone: Vec<(MemberId, Agent, Diary)>,
    /// How many ticks the crowd has had no need for.
    slept: usize,
}

impl Twins {
    fn spawn(&mut self, seed: u64) {
        let diary = vec![1; seed as usize % 5];
        self.alone.push((self.crowd.spawn(seed, diary.clone()), self.crowd.behavior().spawn(seed), diary));
    }

    fn disturb(&mut self, frame: usize, world: &bool) -> Result<(), TestCaseError> {
        for (index, (id, agent, own)) in self.alone.iter_mut().enumerate() {
            let (behavior, turn) = (self.crowd.behavior(), (index * 7 + frame) % 41);
            if let Some(name) = ["knock", "news", "rumor"].get(turn) {
                let event = behavior.event::<()>(name)?;
                prop_assert_eq!(event.send(self.crowd.agent_mut(*id).unwrap(), ()), event.send(agent, ()));
            } else if turn == 20 && index % 3 == 0 {
                let stop =
                    |it: &Behavior<Town>, agent: &mut _, me: &mut Citizen| it.stop(agent, me, Duration::ZERO);
                stop(behavior, agent, &mut Member { world, own, id: *id });
                self.crowd.with_member(*id, world, stop);
            }
        }
        let (id, agent, mut own) = self.alone.remove(frame * 13 % self.alone.len());
        self.crowd.behavior().despawn(agent, &mut Member { world, own: &mut own, id });
        prop_assert_eq!(self.crowd.despawn(id, world), Some(own));
        self.spawn(1000 + frame as u64);
        Ok(())
    }

    fn reload(&mut self, tree: &str, world: &bool) {
        let edited = link(tree).unwrap();
        let reload = Reload::new(self.crowd.behavior(), &edited);
        for (id, agent, own) in &mut self.alone {
            reload.apply(agent, &mut Member { world, own, id: *id });
        }
        self.crowd.reload(edited, world);
    }

    fn tick(&mut self, frame: usize, world: &bool) -> Result<(), TestCaseError> {
        let step = Duration::from_millis([100, 100, 0, 150, 50][frame % 5]);
        self.slept += self.crowd.sleepers();
        match frame % 7 {
            #[cfg(feature = "parallel")]
            5 => self.crowd.tick_parallel(world, step),
            6 => self.crowd.tick_observed(
                world,
                step,
                &mut [(self.alone[frame].0, &mut |_: btlang::trace::Event| {})],
            ),
            _ => without_allocating(|| self.crowd.tick(world, step)),
        }
        let behavior = self.crowd.behavior();
        for (id, agent, own) in &mut self.alone {
            let answer = behavior.tick(agent, &mut Member { world, own, id: *id }, step);
            prop_assert_eq!((self.crowd.answer(*id), self.crowd.own(*id)), (Some(answer), Some(&*own)));
            if frame % 4 == 3 {
                prop_assert_eq!(behavior.save(&self.crowd.agent(*id).unwrap()), behavior.save(agent));
            }
        }
        Ok(())
    }
}

/// Says how many ticks were slept through.
fn compare(tree: &str, edited: &str, members: u64) -> Result<usize, TestCaseError> {
    let mut twins = Twins { crowd: Crowd::new(link(tree).unwrap()), alone: Vec::new(), slept: 0 };
    (0..members).for_each(|seed| twins.spawn(seed));
    for frame in 0..36 {
        let is_lit = frame % 11 < 5;
        twins.disturb(frame, &is_lit)?;
        if frame == 26 {
            twins.reload(edited, &is_lit);
        }
        twins.tick(frame, &is_lit)?;
    }
    Ok(twins.slept)
}

proptest! {
    #![proptest_config(seeded::config(120))]

    #[test]
    fn a_crowd_does_what_its_members_would_do_awake(tree in drowsy_trees(), edited in drowsy_trees()) {
        compare(&tree, &edited, 70)?;
    }

    #[test]
    fn any_program_can_leave_out_the_ticks_of_its_sleep(program in generate::programs(), script in script::scripts()) {
        let host = host::host();
        let behavior = host.link(&host::load(&host, &Printed::new(&program).text())?, "main")?;
        let mut player = Compiled { behavior: &behavior, agent: behavior.spawn(script.agent_seed) };
        let mut world = World::new(script.world_seed);
        for step in script.steps.chunks(1) {
            player.play(&mut world, step);
            let Some(time) = behavior.asleep_until(&player.agent) else { continue };
            let (left, last) = ((time - player.agent.now()).min(Duration::from_secs(9)), Duration::from_nanos(1));
            let (mut ticked, mut its_world) = (player.clone(), world.clone());
            for step in [Duration::ZERO, left - last] {
                prop_assert_eq!(ticked.tick(&mut its_world, step), Status::Running);
                prop_assert_eq!(its_world.events.len(), world.events.len());
            }
            let mut spared = player.clone();
            prop_assert_eq!(ticked.tick(&mut its_world, last), spared.tick(&mut world.clone(), left));
            prop_assert_eq!(behavior.save(&ticked.agent), behavior.save(&spared.agent));
        }
    }
}

#[test]
fn many_of_the_random_trees_sleep() {
    let (mut runner, trees) = (TestRunner::deterministic(), drowsy_trees());
    let trees = (0..30).map(|_| trees.new_tree(&mut runner).unwrap().current());
    let sleeping = trees.filter(|tree| compare(tree, tree, 40).unwrap() > 0).count();
    assert!(sleeping >= 12, "only {sleeping} of 30 sleep");
}

#[test]
fn a_crowd_of_many_groups_ticks_each_member_once() {
    let tree = "tree main { priority { on knock { work }; sequence { wait 100ms .. 900ms; work } } }";
    assert!(compare(tree, tree, 1500).unwrap() > 0);
}
