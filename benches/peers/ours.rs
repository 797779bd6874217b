//! The tree workloads as `.bt` text, through the public API.

use std::time::Duration;

use btlang::{Agent, Behavior, Host, Program, Reload, Status};
use rayon::prelude::*;

use crate::Case;
use crate::npc::Npc;
use crate::trees::{Frame, Leaf, Tree, Workload, one_by_one, threshold};

const STEP: Duration = Duration::from_millis(16);

pub fn text(tree: &Tree) -> String {
    let block =
        |children: &[Tree]| format!("{{ {} }}", children.iter().map(text).collect::<Vec<_>>().join("; "));
    match tree {
        Tree::Leaf(Leaf::Above(slot, k)) => format!("v{slot} > {}", threshold(*k)),
        Tree::Leaf(Leaf::Below(slot, k)) => format!("v{slot} < {}", threshold(*k)),
        Tree::Leaf(Leaf::Instant(id)) => format!("instant({id})"),
        Tree::Leaf(Leaf::Forever(id)) => format!("forever({id})"),
        Tree::Leaf(Leaf::Work(id, ticks)) => format!("work({id}, {ticks})"),
        Tree::Sequence(children) => format!("sequence {}", block(children)),
        Tree::Selector(children) => format!("selector {}", block(children)),
        Tree::Guarded(branches) => {
            let guard = |leaves: &[Leaf]| {
                leaves.iter().map(|&leaf| text(&Tree::Leaf(leaf))).collect::<Vec<_>>().join(" and ")
            };
            branches
                .iter()
                .map(|(leaves, body)| format!("while {} {}", guard(leaves), block(body)))
                .collect::<Vec<_>>()
                .join("\nelse ")
        }
    }
}

fn link(body: &str) -> Behavior<Npc> {
    let mut host = Host::<Npc>::new();
    host.sensors(["v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8"], |npc| &npc.values);
    host.action("instant", |npc: &mut Npc, id: u16| npc.mix(id));
    host.action("forever", |npc: &mut Npc, id: u16| {
        npc.mix(id);
        Status::Running
    });
    host.action(
        "work",
        |npc: &mut Npc, id: u16, ticks: u16| {
            if npc.work(id, ticks) { Status::Success } else { Status::Running }
        },
    );
    let program =
        Program::parse(&format!("{}tree main {{ {body} }}", host.declarations())).expect("no errors");
    host.link(&program, "main").expect("every leaf is registered")
}

fn crowd(workload: Workload, count: usize) -> (Behavior<Npc>, Vec<Agent>) {
    let behavior = link(&text(&workload.tree()));
    let agents = (0..count as u64).map(|seed| behavior.spawn(seed)).collect();
    (behavior, agents)
}

pub fn singly(workload: Workload, count: usize) -> Frame {
    let (behavior, agents) = crowd(workload, count);
    one_by_one(workload, agents, move |agent, npc| _ = behavior.tick(agent, npc, STEP))
}

pub fn as_a_crowd(workload: Workload, count: usize) -> Frame {
    let ((behavior, mut agents), mut answers) = (crowd(workload, count), vec![Status::Running; count]);
    Box::new(move |npcs| {
        npcs.iter_mut().filter(|_| workload == Workload::Npc).for_each(Npc::stir);
        behavior.tick_crowd(&mut agents, npcs, STEP, &mut answers);
    })
}

pub fn on_two_threads(workload: Workload, count: usize) -> Frame {
    let ((behavior, mut agents), mut answers) = (crowd(workload, count), vec![Status::Running; count]);
    Box::new(move |npcs| {
        crate::TWO_THREADS.install(|| {
            npcs.par_chunks_mut(512)
                .filter(|_| workload == Workload::Npc)
                .for_each(|npcs| npcs.iter_mut().for_each(Npc::stir));
            behavior.tick_crowd_parallel(&mut agents, npcs, STEP, &mut answers);
        });
    })
}

/// Running agents of the npc tree, grown to 40 nodes, moved to an edit that removes an action; and their frames.
pub fn reloads() -> Vec<Case<'static>> {
    const AGENTS: usize = 10_000;
    let original = text(&Workload::Npc.tree())
        + "\nelse { instant(18); selector { v3 > 0.5; work(19, 2) }; work(20, 3); instant(21) }";
    let running = || {
        let (behavior, mut npcs) = (link(&original), Workload::Npc.npcs(AGENTS));
        let mut agents: Vec<Agent> = (0..AGENTS as u64).map(|seed| behavior.spawn(seed)).collect();
        (0..20).for_each(|_| frame(&behavior, &mut agents, &mut npcs));
        (behavior, agents, npcs)
    };
    let (behavior, mut agents, mut npcs) = running();
    let tick = move || {
        frame(&behavior, &mut agents, &mut npcs);
        AGENTS
    };
    let ((old, agents, mut npcs), new) = (running(), link(&original.replace("work(11, 4)", "instant(11)")));
    let reload = move || {
        let (reload, mut agents) = (Reload::new(&old, &new), agents.clone());
        agents.iter_mut().zip(&mut npcs).for_each(|(agent, npc)| _ = reload.apply(agent, npc));
        AGENTS
    };
    vec![
        Case { agents: AGENTS, implementation: "tick", work: Box::new(tick) },
        Case { agents: AGENTS, implementation: "reload", work: Box::new(reload) },
    ]
}

fn frame(behavior: &Behavior<Npc>, agents: &mut [Agent], npcs: &mut [Npc]) {
    for (agent, npc) in agents.iter_mut().zip(npcs) {
        npc.stir();
        behavior.tick(agent, npc, STEP);
    }
}
