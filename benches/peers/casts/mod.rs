//! Trees as people write them, with closures for leaves: 10,000 agents of each, ticked in every way that there is.

pub mod character;
pub mod guard;
mod hosts;
mod in_bindings;
pub mod thinker;
pub mod town;

use std::time::Duration;

use btlang::{Behavior, Context, Crowd, EventSender, Host, InWorld, Program, Status};

use crate::Case;
use crate::npc::{Npc, checksum};
use crate::trees::Workload;

const AGENTS: usize = 10_000;
const STEP: Duration = Duration::from_millis(16);

/// Long enough for every wait to have ended twice.
const FIRST_FRAMES: usize = 800;

pub trait Cast: 'static {
    /// On each frame, the inputs change for one agent in so many.
    const STIRS_ONE_IN: Option<usize>;
    /// And one in so many hears something.
    const TELLS_ONE_IN: Option<usize>;

    /// Whether the C++ and C# programs have its leaves.
    const IS_IN_BINDINGS: bool = false;

    fn tree() -> String;

    /// The state machines that one would write by hand, which call their leaves through function pointers.
    fn by_hand() -> impl Minds;
}

/// The state of all the agents, apart from the data that their leaves work on.
pub trait Minds: 'static {
    fn tell(&mut self, _agent: usize, _loudness: f32) {}
    fn tick(&mut self, npcs: &mut [Npc]);
}

/// The agents, with that data.
trait Game: 'static {
    fn npc(&mut self, agent: usize) -> &mut Npc;
    fn tell(&mut self, agent: usize, loudness: f32);
    fn tick(&mut self);
}

pub fn cases<C: Cast>() -> Vec<Case<'static>> {
    let (checksums, cases): (Vec<u64>, _) = [
        case::<C>("btlang", apart(Agents::new::<C>(false))),
        case::<C>("btlang-crowd", apart(Agents::new::<C>(true))),
        case::<C>("btlang-world", InOneWorld::new::<C>(hosts::in_a_world(), false)),
        case::<C>("btlang-batch", InOneWorld::new::<C>(hosts::with_batch_leaves(), false)),
        case::<C>("btlang-2-threads", InOneWorld::new::<C>(hosts::in_a_world(), true)),
        case::<C>("hand-fnptr", apart(C::by_hand())),
    ]
    .into_iter()
    .chain(if C::IS_IN_BINDINGS { in_bindings::cases(&C::tree()) } else { Vec::new() })
    .unzip();
    assert!(checksums.iter().all(|&sum| sum == checksums[0]), "they do other work: {checksums:?}");
    cases
}

fn case<C: Cast>(implementation: &'static str, mut game: impl Game) -> (u64, Case<'static>) {
    let mut frames = 0..;
    frames.by_ref().take(FIRST_FRAMES).for_each(|frame| play::<C>(&mut game, frame));
    let npcs: Vec<Npc> = (0..AGENTS).map(|agent| game.npc(agent).clone()).collect();
    let work = move || {
        play::<C>(std::hint::black_box(&mut game), frames.next().unwrap_or(0));
        AGENTS
    };
    (checksum(&npcs), Case { agents: AGENTS, implementation, work: Box::new(work) })
}

fn play<C: Cast>(game: &mut impl Game, frame: usize) {
    if let Some(share) = C::STIRS_ONE_IN {
        (frame % share..AGENTS).step_by(share).for_each(|agent| game.npc(agent).stir());
    }
    if let Some(share) = C::TELLS_ONE_IN {
        // A prime, so that neighbors hear nothing at about the same time.
        for agent in (frame * 7919 % share..AGENTS).step_by(share) {
            let loudness = game.npc(agent).values[7];
            game.tell(agent, loudness);
        }
    }
    game.tick();
}

fn link<C: Cast, X: Context + ?Sized>(mut host: Host<X>) -> (Behavior<X>, EventSender<f32>) {
    host.event::<f32>("heard(loudness) keep 4 for 2s");
    let program = Program::parse(&(host.declarations() + &C::tree())).expect("no errors");
    let behavior = host.link(&program, "main").expect("every leaf is registered");
    let heard = behavior.event("heard").expect("it is registered");
    (behavior, heard)
}

struct Apart<M> {
    minds: M,
    npcs: Vec<Npc>,
}

fn apart(minds: impl Minds) -> impl Game {
    Apart { minds, npcs: Workload::Npc.npcs(AGENTS) }
}

impl<M: Minds> Game for Apart<M> {
    fn npc(&mut self, agent: usize) -> &mut Npc {
        &mut self.npcs[agent]
    }

    fn tell(&mut self, agent: usize, loudness: f32) {
        self.minds.tell(agent, loudness);
    }

    fn tick(&mut self) {
        self.minds.tick(&mut self.npcs);
    }
}

struct Agents {
    behavior: Behavior<Npc>,
    heard: EventSender<f32>,
    agents: Vec<btlang::Agent>,
    /// If they go through `tick_crowd`.
    answers: Option<Vec<Status>>,
}

impl Agents {
    fn new<C: Cast>(as_a_crowd: bool) -> Agents {
        let (behavior, heard) = link::<C, _>(hosts::plain());
        let agents = (0..AGENTS as u64).map(|seed| behavior.spawn(seed)).collect();
        Agents { behavior, heard, agents, answers: as_a_crowd.then(|| vec![Status::Running; AGENTS]) }
    }
}

impl Minds for Agents {
    fn tell(&mut self, agent: usize, loudness: f32) {
        self.heard.send(&mut self.agents[agent], loudness);
    }

    fn tick(&mut self, npcs: &mut [Npc]) {
        let Agents { behavior, agents, answers, .. } = self;
        match answers {
            Some(answers) => behavior.tick_crowd(agents, npcs, STEP, answers),
            None => agents.iter_mut().zip(npcs).for_each(|(agent, npc)| _ = behavior.tick(agent, npc, STEP)),
        }
    }
}

struct InOneWorld {
    crowd: Crowd<(), Npc>,
    heard: EventSender<f32>,
    ids: Vec<btlang::MemberId>,
    is_threaded: bool,
}

impl InOneWorld {
    fn new<C: Cast>(host: Host<InWorld<(), Npc>>, is_threaded: bool) -> InOneWorld {
        let (behavior, heard) = link::<C, _>(host);
        let mut crowd = Crowd::new(behavior);
        let ids = (0..).zip(Workload::Npc.npcs(AGENTS)).map(|(seed, npc)| crowd.spawn(seed, npc)).collect();
        InOneWorld { crowd, heard, ids, is_threaded }
    }
}

impl Game for InOneWorld {
    fn npc(&mut self, agent: usize) -> &mut Npc {
        self.crowd.own_mut(self.ids[agent]).expect("nobody leaves")
    }

    fn tell(&mut self, agent: usize, loudness: f32) {
        self.heard.send(self.crowd.agent_mut(self.ids[agent]).expect("nobody leaves"), loudness);
    }

    fn tick(&mut self) {
        if self.is_threaded {
            crate::TWO_THREADS.install(|| self.crowd.tick_parallel(&(), STEP));
        } else {
            self.crowd.tick(&(), STEP);
        }
    }
}

/// The npc of [`Workload::Npc`].
pub struct Restless;

impl Cast for Restless {
    const STIRS_ONE_IN: Option<usize> = Some(1);
    const TELLS_ONE_IN: Option<usize> = None;

    fn tree() -> String {
        format!("tree main {{ {} }}", crate::ours::text(&Workload::Npc.tree()))
    }

    fn by_hand() -> impl Minds {
        crate::hand::Npcs::new(AGENTS)
    }
}
