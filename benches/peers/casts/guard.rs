//! A guard as the README teaches it: `priority` over `while`, timed actions and a variable.

use super::{AGENTS, Cast, Minds};
use crate::npc::Npc;

pub struct Guards {
    states: Vec<Guard>,
    leaves: Leaves,
}

#[derive(Clone, Copy)]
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

impl Cast for Guards {
    const STIRS_ONE_IN: Option<usize> = Some(16);
    const TELLS_ONE_IN: Option<usize> = None;

    fn tree() -> String {
        "var alarms = 0
        tree main {
          priority {
            while health < 0.1 { work(1, 12) }
            while sees_enemy { alarms += 1; work(2, 5); work(3, 8) }
            while noise > 0.8 { work(4, 20) }
            while alarms > 2 and fatigue > 0.9 { work(5, 30); alarms = 0 }
            work(6, 40)
          }
        }"
        .into()
    }

    fn by_hand() -> impl Minds {
        let leaves = std::hint::black_box(Leaves {
            health: |npc| npc.values[0],
            sees_enemy: Npc::sees_enemy,
            noise: |npc| npc.values[2],
            fatigue: |npc| npc.values[3],
            work: Npc::work,
        });
        Guards { states: vec![Guard::default(); AGENTS], leaves }
    }
}

impl Minds for Guards {
    fn tick(&mut self, npcs: &mut [Npc]) {
        let Leaves { health, sees_enemy, noise, fatigue, work } = self.leaves;
        for (guard, npc) in self.states.iter_mut().zip(npcs) {
            let fighting = std::mem::take(&mut guard.fighting);
            if health(npc) < 0.1 {
                work(npc, 1, 12);
            } else if sees_enemy(npc) {
                guard.alarms += u32::from(fighting == 0);
                if fighting != 3 && !work(npc, 2, 5) {
                    guard.fighting = 2;
                } else if !work(npc, 3, 8) {
                    guard.fighting = 3;
                }
            } else if noise(npc) > 0.8 {
                work(npc, 4, 20);
            } else if guard.alarms > 2 && fatigue(npc) > 0.9 {
                if work(npc, 5, 30) {
                    guard.alarms = 0;
                }
            } else {
                work(npc, 6, 40);
            }
        }
    }
}
