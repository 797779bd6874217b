//! The tree workloads as hand-written state machines, with one byte of state.

use crate::casts::Minds;
use crate::npc::Npc;
use crate::trees::{Frame, Workload, one_by_one, scan_guard, threshold};

pub trait Leaves {
    fn above(&self, npc: &Npc, slot: usize, k: u16) -> bool;
    fn below(&self, npc: &Npc, slot: usize, k: u16) -> bool;
    fn mix(&self, npc: &mut Npc, id: u16);
    fn work(&self, npc: &mut Npc, id: u16, ticks: u16) -> bool;
}

pub struct Inlined;

struct Pointers {
    above: fn(&Npc, usize, f32) -> bool,
    below: fn(&Npc, usize, f32) -> bool,
    mix: fn(&mut Npc, u16),
    work: fn(&mut Npc, u16, u16) -> bool,
}

macro_rules! leaves {
    ($leaves:ty, $own:ident => $above:expr, $below:expr, $mix:expr, $work:expr) => {
        impl Leaves for $leaves {
            #[inline(always)]
            fn above(&$own, npc: &Npc, slot: usize, k: u16) -> bool {
                $above(npc, slot, threshold(k))
            }
            #[inline(always)]
            fn below(&$own, npc: &Npc, slot: usize, k: u16) -> bool {
                $below(npc, slot, threshold(k))
            }
            #[inline(always)]
            fn mix(&$own, npc: &mut Npc, id: u16) {
                $mix(npc, id)
            }
            #[inline(always)]
            fn work(&$own, npc: &mut Npc, id: u16, ticks: u16) -> bool {
                $work(npc, id, ticks)
            }
        }
    };
}

leaves!(Inlined, self => Npc::above, Npc::below, Npc::mix, Npc::work);
leaves!(Pointers, self => self.above, self.below, self.mix, self.work);

pub fn inlined(workload: Workload, count: usize) -> Frame {
    frame(workload, count, Inlined)
}

pub fn through_pointers(workload: Workload, count: usize) -> Frame {
    frame(workload, count, pointers())
}

fn pointers() -> Pointers {
    std::hint::black_box(Pointers { above: Npc::above, below: Npc::below, mix: Npc::mix, work: Npc::work })
}

/// The npcs, for a game that changes their world itself.
pub struct Npcs(Vec<u8>, Pointers);

impl Npcs {
    pub fn new(count: usize) -> Npcs {
        Npcs(vec![0; count], pointers())
    }
}

impl Minds for Npcs {
    fn tick(&mut self, npcs: &mut [Npc]) {
        let Npcs(states, leaves) = self;
        states.iter_mut().zip(npcs).for_each(|(state, npc)| *state = npc_tick(leaves, *state, npc));
    }
}

fn frame(workload: Workload, count: usize, leaves: impl Leaves + 'static) -> Frame {
    let states = vec![0u8; count];
    match workload {
        Workload::Scan => one_by_one(workload, states, move |_, npc| scan(&leaves, npc)),
        Workload::Resume => one_by_one(workload, states, move |state, npc| resume(&leaves, state, npc)),
        Workload::Npc => {
            one_by_one(workload, states, move |state, npc| *state = npc_tick(&leaves, *state, npc))
        }
    }
}

#[inline(always)]
fn scan(leaves: &impl Leaves, npc: &mut Npc) {
    macro_rules! branches {
        ($($b:literal)+) => {$(
            let holds = |(slot, k): (usize, u16)| leaves.above(npc, slot, k);
            if holds(const { scan_guard(3 * $b) }) && holds(const { scan_guard(3 * $b + 1) }) && holds(const { scan_guard(3 * $b + 2) }) {
                return leaves.mix(npc, $b + 1);
            }
        )+};
    }
    branches!(0 1 2 3 4 5 6 7 8 9);
}

#[inline(always)]
fn resume(leaves: &impl Leaves, is_running: &mut u8, npc: &mut Npc) {
    if *is_running == 0 {
        // In this workload every sequence's guard holds and every selector's fails.
        let leads_down = |d: u16| {
            leaves.above(npc, usize::from(d % 8), if d.is_multiple_of(2) { d + 1 } else { 256 })
                == d.is_multiple_of(2)
        };
        *is_running = u8::from((0..12).all(leads_down));
    }
    leaves.mix(npc, 99);
}

#[inline(always)]
pub fn npc_branch(leaves: &impl Leaves, npc: &Npc) -> Option<usize> {
    Some(match () {
        () if leaves.below(npc, 0, 32) && leaves.above(npc, 1, 64) => 0,
        () if leaves.below(npc, 2, 32) => 1,
        () if leaves.above(npc, 5, 96) => 2,
        () if leaves.above(npc, 4, 80) => 3,
        () if leaves.below(npc, 1, 120) => 4,
        () => return None,
    })
}

/// The state is the id of the running action, or 0.
#[inline(always)]
fn npc_tick(leaves: &impl Leaves, mut state: u8, npc: &mut Npc) -> u8 {
    macro_rules! work {
        ($id:expr, $ticks:expr) => {
            if !leaves.work(npc, $id.into(), $ticks) {
                return $id;
            }
        };
    }
    match npc_branch(leaves, npc) {
        Some(0) => {
            if !(2..=4).contains(&state) {
                leaves.mix(npc, 1);
                state = if leaves.above(npc, 6, 64) { 2 } else { 3 };
            }
            if state != 4 {
                work!(state, if state == 2 { 4 } else { 6 });
            }
            work!(4u8, 5);
        }
        Some(1) => {
            if state == 5 || !(5..=8).contains(&state) && !leaves.above(npc, 3, 32) {
                work!(5u8, 3);
            }
            if state != 8 {
                work!(6u8, 2);
                leaves.mix(npc, 7);
            }
            work!(8u8, 3);
        }
        Some(2) => {
            if !(10..=11).contains(&state) {
                leaves.mix(npc, 9);
            }
            if state != 11 {
                work!(10u8, 8);
            }
            work!(11u8, 4);
        }
        Some(3) => {
            if state == 12 || state != 13 && !leaves.above(npc, 7, 64) {
                work!(12u8, 7);
            }
            work!(13u8, 5);
            leaves.mix(npc, 14);
        }
        Some(_) => {
            if !(16..=17).contains(&state) {
                leaves.mix(npc, 15);
            }
            if state != 17 {
                work!(16u8, 10);
            }
            work!(17u8, 4);
        }
        None => {}
    }
    0
}
