//! The three tree workloads, described once for the implementations that build them from data.

use crate::npc::{Npc, checksum};
use crate::{Case, bonsai, hand, ours};

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    /// Thirty guards and one action, on every tick.
    Scan,
    /// One action that runs for ever, twelve levels down.
    Resume,
    /// Five guarded branches, in a world that keeps changing.
    Npc,
}

/// A threshold is in 128ths.
#[derive(Clone, Copy)]
pub enum Leaf {
    Above(usize, u16),
    Below(usize, u16),
    Instant(u16),
    Forever(u16),
    Work(u16, u16),
}

pub enum Tree {
    Leaf(Leaf),
    Sequence(Vec<Tree>),
    Selector(Vec<Tree>),
    /// `while … else while …`
    Guarded(Vec<(Vec<Leaf>, Vec<Tree>)>),
}

pub const fn threshold(in_128ths: u16) -> f32 {
    in_128ths as f32 / 128.0
}

/// Guard `k` of scan's thirty. Every third fails, but for the last.
pub const fn scan_guard(k: u16) -> (usize, u16) {
    ((k % 8) as usize, if k % 3 == 2 && k < 27 { 256 - k } else { k + 1 })
}

impl Workload {
    pub fn tree(self) -> Tree {
        use Leaf::*;
        let leaf = Tree::Leaf;
        match self {
            Workload::Scan => {
                let branch = |b: u16| {
                    (3 * b..3 * b + 3).map(scan_guard).map(|(slot, k)| Above(slot, k)).chain([Instant(b + 1)])
                };
                Tree::Selector((0..10).map(|b| Tree::Sequence(branch(b).map(leaf).collect())).collect())
            }
            Workload::Resume => (0..12u16).rev().fold(leaf(Forever(99)), |inner, d| match d % 2 {
                0 => {
                    Tree::Sequence(vec![leaf(Above(usize::from(d % 8), d + 1)), inner, leaf(Instant(d + 1))])
                }
                _ => Tree::Selector(vec![leaf(Above(usize::from(d % 8), 256)), inner, leaf(Instant(d + 1))]),
            }),
            Workload::Npc => {
                let either = |first, second| Tree::Selector(vec![first, leaf(second)]);
                let dodge = Tree::Sequence(vec![leaf(Above(6, 64)), leaf(Work(2, 4))]);
                Tree::Guarded(vec![
                    (
                        vec![Below(0, 32), Above(1, 64)],
                        vec![leaf(Instant(1)), either(dodge, Work(3, 6)), leaf(Work(4, 5))],
                    ),
                    (
                        vec![Below(2, 32)],
                        vec![
                            either(leaf(Above(3, 32)), Work(5, 3)),
                            leaf(Work(6, 2)),
                            leaf(Instant(7)),
                            leaf(Work(8, 3)),
                        ],
                    ),
                    (vec![Above(5, 96)], vec![leaf(Instant(9)), leaf(Work(10, 8)), leaf(Work(11, 4))]),
                    (
                        vec![Above(4, 80)],
                        vec![either(leaf(Above(7, 64)), Work(12, 7)), leaf(Work(13, 5)), leaf(Instant(14))],
                    ),
                    (vec![Below(1, 120)], vec![leaf(Instant(15)), leaf(Work(16, 10)), leaf(Work(17, 4))]),
                ])
            }
        }
    }

    pub fn npcs(self, count: usize) -> Vec<Npc> {
        (0..count as u32)
            .map(|index| Npc::new(index, if self == Workload::Npc { 0.0 } else { 0.5 }))
            .collect()
    }

    /// After 200 frames of 1,000 agents.
    fn checksum(self) -> u64 {
        match self {
            Workload::Scan => 0xea2b_fd57_9a10_ecd4,
            Workload::Resume => 0x3180_c4ae_91f8_b4d4,
            Workload::Npc => 0x0e03_ef7b_6e23_918c,
        }
    }
}

/// Ticks every agent once.
pub type Frame = Box<dyn FnMut(&mut [Npc])>;

/// For so many agents.
type Build = fn(Workload, usize) -> Frame;

/// A frame for an implementation that ticks one agent at a time.
pub fn one_by_one<S: 'static>(
    workload: Workload,
    mut states: Vec<S>,
    tick: impl Fn(&mut S, &mut Npc) + 'static,
) -> Frame {
    let stirs = workload == Workload::Npc;
    Box::new(move |npcs| {
        for (state, npc) in states.iter_mut().zip(npcs) {
            if stirs {
                npc.stir();
            }
            tick(state, npc);
        }
    })
}

pub fn cases(workload: Workload) -> Vec<Case<'static>> {
    let implementations: [(&str, Build); 6] = [
        ("btlang", ours::singly),
        ("btlang-crowd", ours::as_a_crowd),
        ("btlang-2-threads", ours::on_two_threads),
        ("bonsai", bonsai::frame),
        ("hand-fnptr", hand::through_pointers),
        ("hand-inline", hand::inlined),
    ];
    let mut cases = Vec::new();
    for (implementation, build) in implementations {
        let (mut frame, mut npcs) = (build(workload, 1000), workload.npcs(1000));
        (0..200).for_each(|_| frame(&mut npcs));
        assert_eq!(checksum(&npcs), workload.checksum(), "{implementation} does other work");
        let is_threaded = implementation == "btlang-2-threads";
        for agents in [1, 10_000, 100_000]
            .into_iter()
            .filter(|&agents| !is_threaded || agents > 1 && workload == Workload::Npc)
        {
            let (mut frame, mut npcs) = (build(workload, agents), workload.npcs(agents));
            // Enough frames that reading the clock does not count.
            let frames = 10_000usize.div_ceil(agents);
            let work = move || {
                (0..frames).for_each(|_| frame(std::hint::black_box(&mut npcs)));
                frames * agents
            };
            cases.push(Case { agents, implementation, work: Box::new(work) });
        }
    }
    cases.sort_by_key(|case| case.agents);
    cases
}
