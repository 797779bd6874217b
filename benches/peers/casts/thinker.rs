//! An agent that works out its urge on every tick, by arithmetic and the table of fuzzy18.

use super::{Cast, Minds};
use crate::npc::Npc;
use crate::tables;

#[derive(Clone, Copy)]
pub struct Thinkers {
    inputs: [fn(&Npc) -> f32; 8],
    work: fn(&mut Npc, u16, u16) -> bool,
}

impl Cast for Thinkers {
    const STIRS_ONE_IN: Option<usize> = Some(16);
    const TELLS_ONE_IN: Option<usize> = None;

    fn tree() -> String {
        tables::source(&tables::SPARSE)
            + "\ntree main { while table(v0 * v4, v1 / (v1 + v5), (v2 + v6) * 0.5, v3 * v7) > 0.5 { work(1, 9) } else { work(2, 9) } }"
    }

    fn by_hand() -> impl Minds {
        macro_rules! inputs {
            ($($slot:literal)+) => { [$(|npc| npc.values[$slot]),+] };
        }
        std::hint::black_box(Thinkers { inputs: inputs!(0 1 2 3 4 5 6 7), work: Npc::work })
    }
}

impl Minds for Thinkers {
    fn tick(&mut self, npcs: &mut [Npc]) {
        let Thinkers { inputs, work } = *self;
        for npc in npcs {
            let v = inputs.map(|input| f64::from(input(npc)));
            let urge = tables::fuzzy18_by_hand([
                v[0] * v[4],
                v[1] / (v[1] + v[5]),
                (v[2] + v[6]) * 0.5,
                v[3] * v[7],
            ]);
            work(npc, if urge > 0.5 { 1 } else { 2 }, 9);
        }
    }
}
