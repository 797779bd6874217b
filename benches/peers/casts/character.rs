//! A character that takes events, picks the `best` cover, and has a slow cleanup.

use arrayvec::ArrayVec;

use super::{AGENTS, Cast, Minds, STEP};
use crate::npc::{COVERS, Npc};

/// The 2 seconds for which an event is kept.
const FRAMES_KEPT: u32 = (2000 / STEP.as_millis()) as u32;

pub struct Characters {
    states: Vec<Character>,
    frame: u32,
    leaves: Leaves,
}

#[derive(Clone, Copy)]
struct Leaves {
    health: fn(&Npc) -> f32,
    covers: fn(&Npc) -> usize,
    safety: fn(&Npc, usize) -> f32,
    work: fn(&mut Npc, u16, u16) -> bool,
}

#[derive(Clone, Default)]
struct Character {
    doing: Doing,
    /// It must finish tidying up before it does that.
    is_stopping: bool,
    /// Each loudness, with the first frame that could see it.
    heard: ArrayVec<(f32, u32), 4>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Doing {
    #[default]
    Nothing,
    Hiding(u16),
    Looking,
    FirstChore,
    SecondChore,
    Tidying,
}

impl Cast for Characters {
    const STIRS_ONE_IN: Option<usize> = Some(16);
    const TELLS_ONE_IN: Option<usize> = Some(128);

    fn tree() -> String {
        "tree main {
          priority {
            while health < 0.15 { hide }
            on heard(loudness) { loudness > 0.3; work(3, 10) }
            do { work(4, 30); work(5, 20) } finally within 500ms { work(6, 3) }
          }
        }
        tree hide {
          var cover = best spot in covers by safety(spot)
          work(10 + cover, 15)
        }"
        .into()
    }

    fn by_hand() -> impl Minds {
        let leaves = std::hint::black_box(Leaves {
            health: |npc| npc.values[0],
            covers: |_| COVERS,
            safety: Npc::safety,
            work: Npc::work,
        });
        Characters { states: vec![Character::default(); AGENTS], frame: 0, leaves }
    }
}

impl Minds for Characters {
    fn tell(&mut self, agent: usize, loudness: f32) {
        let heard = &mut self.states[agent].heard;
        if heard.is_full() {
            heard.remove(0);
        }
        heard.push((loudness, self.frame + 1));
    }

    fn tick(&mut self, npcs: &mut [Npc]) {
        self.frame += 1;
        let (frame, leaves) = (self.frame, self.leaves);
        self.states.iter_mut().zip(npcs).for_each(|(character, npc)| character.tick(npc, frame, leaves));
    }
}

impl Character {
    fn tick(&mut self, npc: &mut Npc, frame: u32, Leaves { health, covers, safety, work }: Leaves) {
        while self.heard.first().is_some_and(|&(_, since)| frame - since > FRAMES_KEPT) {
            self.heard.remove(0);
        }
        if self.is_stopping {
            if !work(npc, 6, 3) {
                return;
            }
            self.is_stopping = false;
        }
        let was = self.doing;
        let (id, ticks) = if health(npc) < 0.15 {
            let cover = if let Doing::Hiding(cover) = was {
                cover
            } else {
                let scored = (0..covers(npc)).map(|spot| (spot as u16, safety(npc, spot)));
                scored
                    .reduce(|best, other| if other.1 > best.1 { other } else { best })
                    .map_or(0, |best| best.0)
            };
            self.doing = Doing::Hiding(cover);
            (10 + cover, 15)
        } else if was == Doing::Looking || self.heard.pop_at(0).is_some_and(|(loudness, _)| loudness > 0.3) {
            self.doing = Doing::Looking;
            (3, 10)
        } else {
            return self.do_chores(npc, work);
        };
        self.is_stopping = match was {
            Doing::FirstChore | Doing::SecondChore => !work(npc, 6, 3),
            other => other == Doing::Tidying,
        };
        if !self.is_stopping && work(npc, id, ticks) {
            self.doing = Doing::Nothing;
        }
    }

    fn do_chores(&mut self, npc: &mut Npc, work: fn(&mut Npc, u16, u16) -> bool) {
        let was = self.doing;
        self.doing = if !matches!(was, Doing::SecondChore | Doing::Tidying) && !work(npc, 4, 30) {
            Doing::FirstChore
        } else if was != Doing::Tidying && !work(npc, 5, 20) {
            Doing::SecondChore
        } else if !work(npc, 6, 3) {
            Doing::Tidying
        } else {
            Doing::Nothing
        };
    }
}
