//! A guard as the README teaches it: `priority` over `while`, timed actions and a variable.

use super::{AGENTS, Cast, Minds};
use crate::npc::Npc;

/// `HALTS` says whether its actions have a halt hook.
pub struct Guards<const HALTS: bool> {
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
    give_up: fn(&mut Npc),
}

#[derive(Clone, Default)]
struct Guard {
    /// The id of the running action, or 0. With no hook, only those of the fight are kept.
    running: u8,
    alarms: u32,
}

impl<const HALTS: bool> Cast for Guards<HALTS> {
    const STIRS_ONE_IN: Option<usize> = Some(16);
    const TELLS_ONE_IN: Option<usize> = None;
    const IS_IN_BINDINGS: bool = true;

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
        .replace("work", if HALTS { "haltable_work" } else { "work" })
    }

    fn by_hand() -> impl Minds {
        let leaves = std::hint::black_box(Leaves {
            health: |npc| npc.values[0],
            sees_enemy: Npc::sees_enemy,
            noise: |npc| npc.values[2],
            fatigue: |npc| npc.values[3],
            work: Npc::work,
            give_up: Npc::give_up,
        });
        Self { states: vec![Guard::default(); AGENTS], leaves }
    }
}

impl<const HALTS: bool> Minds for Guards<HALTS> {
    fn tick(&mut self, npcs: &mut [Npc]) {
        let Leaves { health, sees_enemy, noise, fatigue, work, give_up } = self.leaves;
        for (guard, npc) in self.states.iter_mut().zip(npcs) {
            let was = std::mem::take(&mut guard.running);
            let mut only = |npc: &mut Npc, id: u8, ticks| {
                if HALTS && was != 0 && was != id {
                    give_up(npc);
                }
                let has_finished = work(npc, id.into(), ticks);
                if HALTS {
                    guard.running = if has_finished { 0 } else { id };
                }
                has_finished
            };
            if health(npc) < 0.1 {
                only(npc, 1, 12);
            } else if sees_enemy(npc) {
                let is_new = if HALTS { was != 2 && was != 3 } else { was == 0 };
                guard.alarms += u32::from(is_new);
                if HALTS && is_new && was != 0 {
                    give_up(npc);
                }
                if was != 3 && !work(npc, 2, 5) {
                    guard.running = 2;
                } else if !work(npc, 3, 8) {
                    guard.running = 3;
                }
            } else if noise(npc) > 0.8 {
                only(npc, 4, 20);
            } else if guard.alarms > 2 && fatigue(npc) > 0.9 {
                if only(npc, 5, 30) {
                    guard.alarms = 0;
                }
            } else {
                only(npc, 6, 40);
            }
        }
    }
}
