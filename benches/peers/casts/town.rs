//! A town whose people wait for 2 to 6 seconds, and then work for 12 ticks. So about 95% are waiting.

use std::time::Duration;

use super::{AGENTS, Cast, Minds, STEP};
use crate::npc::Npc;

pub struct Town {
    /// Apart from the rest, so that passing over those who wait touches nothing else.
    deadlines: Vec<u64>,
    citizens: Vec<Citizen>,
    now: u64,
    patience: fn(&Npc) -> Duration,
    work: fn(&mut Npc, u16, u16) -> bool,
}

#[derive(Clone, Default)]
struct Citizen {
    doing: Doing,
    noises: u8,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Doing {
    #[default]
    Nothing,
    Looking,
    /// Or the wait before it.
    FirstChore,
    SecondChore,
}

impl Cast for Town {
    const STIRS_ONE_IN: Option<usize> = None;
    const TELLS_ONE_IN: Option<usize> = Some(5000);

    fn tree() -> String {
        "tree main {
          priority {
            on heard { work(1, 6) }
            sequence { wait patience; work(2, 8); work(3, 5) }
          }
        }"
        .into()
    }

    fn by_hand() -> impl Minds {
        let (deadlines, citizens) = (vec![0; AGENTS], vec![Citizen::default(); AGENTS]);
        std::hint::black_box(Town { deadlines, citizens, now: 0, patience: Npc::patience, work: Npc::work })
    }
}

impl Minds for Town {
    fn tell(&mut self, agent: usize, _: f32) {
        self.citizens[agent].noises += 1;
        self.deadlines[agent] = 0;
    }

    fn tick(&mut self, npcs: &mut [Npc]) {
        self.now += STEP.as_nanos() as u64;
        let Town { now, patience, work, .. } = *self;
        for (agent, deadline) in
            self.deadlines.iter_mut().enumerate().filter(|(_, deadline)| now >= **deadline)
        {
            let (citizen, npc) = (&mut self.citizens[agent], &mut npcs[agent]);
            let was = citizen.doing;
            citizen.doing = if was == Doing::Looking || citizen.noises > 0 {
                citizen.noises -= u8::from(was != Doing::Looking);
                if work(npc, 1, 6) { Doing::Nothing } else { Doing::Looking }
            } else if was == Doing::Nothing {
                *deadline = now + patience(npc).as_nanos() as u64;
                Doing::FirstChore
            } else if was == Doing::FirstChore && !work(npc, 2, 8) {
                Doing::FirstChore
            } else if !work(npc, 3, 5) {
                Doing::SecondChore
            } else {
                Doing::Nothing
            };
        }
    }
}
