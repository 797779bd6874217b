//! A guard as the README teaches it: closures for inputs, and `priority` over `while`.

use std::time::Duration;

use btlang::{Host, Program, Status};

use crate::Case;
use crate::npc::{Npc, checksum};
use crate::trees::{Frame, Workload};

const AGENTS: usize = 10_000;
const STEP: Duration = Duration::from_millis(16);

const TREE: &str = "var alarms = 0
    tree main {
      priority {
        while health < 0.1 { work(1, 12) }
        while sees_enemy { alarms += 1; work(2, 5); work(3, 8) }
        while noise > 0.8 { work(4, 20) }
        while alarms > 2 and fatigue > 0.9 { work(5, 30); alarms = 0 }
        work(6, 40)
      }
    }";

pub fn cases() -> Vec<Case<'static>> {
    let mut checksums = Vec::new();
    let case = |(implementation, mut frame): (&'static str, Frame)| {
        let mut npcs = Workload::Npc.npcs(AGENTS);
        (0..200).for_each(|_| frame(&mut npcs));
        checksums.push(checksum(&npcs));
        let work = move || {
            frame(std::hint::black_box(&mut npcs));
            AGENTS
        };
        Case { agents: AGENTS, implementation, work: Box::new(work) }
    };
    let cases = [("btlang", ours()), ("hand-fnptr", by_hand())].map(case).into();
    assert_eq!(checksums[0], checksums[1], "the two do other work");
    cases
}

/// On each frame, the world changes for one agent in 16.
fn frame<S: 'static>(mut states: Vec<S>, tick: impl Fn(&mut S, &mut Npc) + 'static) -> Frame {
    let mut turn = 0;
    Box::new(move |npcs| {
        turn = (turn + 1) % 16;
        npcs[turn..].iter_mut().step_by(16).for_each(Npc::stir);
        states.iter_mut().zip(npcs).for_each(|(state, npc)| tick(state, npc));
    })
}

fn ours() -> Frame {
    let mut host = Host::<Npc>::new();
    host.input("health", |npc: &Npc| npc.values[0]);
    host.condition("sees_enemy", |npc: &Npc| npc.above(1, 0.875));
    host.input("noise", |npc: &Npc| npc.values[2]);
    host.input("fatigue", |npc: &Npc| npc.values[3]);
    host.action(
        "work",
        |npc: &mut Npc, id: u16, ticks: u16| {
            if npc.work(id, ticks) { Status::Success } else { Status::Running }
        },
    );
    let program = Program::parse(&(host.declarations() + TREE)).expect("no errors");
    let behavior = host.link(&program, "main").expect("every leaf is registered");
    let agents = (0..AGENTS as u64).map(|seed| behavior.spawn(seed)).collect();
    frame(agents, move |agent, npc| _ = behavior.tick(agent, npc, STEP))
}

struct Leaves {
    health: fn(&Npc) -> f32,
    sees_enemy: fn(&Npc) -> bool,
    noise: fn(&Npc) -> f32,
    fatigue: fn(&Npc) -> f32,
    work: fn(&mut Npc, u16, u16) -> bool,
}

#[derive(Clone, Default)]
struct Guard {
    /// The id of the running action of the fight, or 0.
    fighting: u8,
    alarms: u32,
}

fn by_hand() -> Frame {
    let leaves = std::hint::black_box(Leaves {
        health: |npc| npc.values[0],
        sees_enemy: |npc| npc.above(1, 0.875),
        noise: |npc| npc.values[2],
        fatigue: |npc| npc.values[3],
        work: Npc::work,
    });
    frame(vec![Guard::default(); AGENTS], move |guard, npc| {
        let fighting = std::mem::take(&mut guard.fighting);
        if (leaves.health)(npc) < 0.1 {
            (leaves.work)(npc, 1, 12);
        } else if (leaves.sees_enemy)(npc) {
            guard.alarms += u32::from(fighting == 0);
            if fighting != 3 && !(leaves.work)(npc, 2, 5) {
                guard.fighting = 2;
            } else if !(leaves.work)(npc, 3, 8) {
                guard.fighting = 3;
            }
        } else if (leaves.noise)(npc) > 0.8 {
            (leaves.work)(npc, 4, 20);
        } else if guard.alarms > 2 && (leaves.fatigue)(npc) > 0.9 {
            if (leaves.work)(npc, 5, 30) {
                guard.alarms = 0;
            }
        } else {
            (leaves.work)(npc, 6, 40);
        }
    })
}
