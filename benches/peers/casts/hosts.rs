//! The same leaves for an agent by itself, for a member of a `Crowd`, and for a batch.

use std::time::Duration;

use btlang::{Batch, BatchMut, Host, InWorld, List, Member, Reply, Status};

use crate::npc::{COVERS, Npc};

type Me<'a> = Member<'a, (), Npc>;

fn answer(has_finished: bool) -> Status {
    if has_finished { Status::Success } else { Status::Running }
}

/// Calls a macro for each input with no parameters, so that each is a closure of its own, as in a game.
macro_rules! each_input {
    ($input:ident) => {
        each_input!($input: "health" 0, "noise" 2, "fatigue" 3);
        each_input!($input: "v0" 0, "v1" 1, "v2" 2, "v3" 3, "v4" 4, "v5" 5, "v6" 6, "v7" 7);
        $input!("sees_enemy", bool, Npc::sees_enemy);
        $input!("patience", Duration, Npc::patience);
    };
    ($input:ident: $($name:literal $slot:literal),+) => {
        $($input!($name, f32, |npc: &Npc| npc.values[$slot]);)+
    };
}

/// `$own` leads from the context to the `Npc`.
macro_rules! closures {
    ($context:ty $(, $own:ident)?) => {{
        let mut host = Host::new();
        macro_rules! input {
            ($name:literal, $ty:ty, $read:expr) => {
                host.input($name, |me: &$context| $read(&*me$(.$own)?))
            };
        }
        each_input!(input);
        host.list("covers", |_: &$context, list: List<usize>| list.from_fn(COVERS, |index| index));
        host.input("safety(spot)", |me: &$context, spot: usize| me$(.$own)?.safety(spot));
        host.action("instant", |me: &mut $context, id: u16| me$(.$own)?.mix(id));
        let work = |me: &mut $context, id: u16, ticks: u16| answer(me$(.$own)?.work(id, ticks));
        host.action("work", work);
        host.action("haltable_work", work).on_halt(|me: &mut $context| me$(.$own)?.give_up());
        host
    }};
}

pub fn plain() -> Host<Npc> {
    closures!(Npc)
}

pub fn in_a_world() -> Host<InWorld<(), Npc>> {
    closures!(Me, own)
}

pub fn with_batch_leaves() -> Host<InWorld<(), Npc>> {
    let mut host = Host::new();
    macro_rules! input {
        ($name:literal, $ty:ty, $read:expr) => {
            host.batch_input($name, |all: Batch<Me>, reply: Reply<$ty>| {
                reply.from_fn(|it| $read(&*all[it].own))
            })
        };
    }
    each_input!(input);
    host.list("covers", |_: &Me, list: List<usize>| list.from_fn(COVERS, |index| index));
    host.batch_input("safety(spot)", |all: Batch<Me>, spots: &[usize], reply: Reply<f32>| {
        reply.from_fn(|it| all[it].own.safety(spots[it]))
    });
    host.batch_action("instant", |mut all: BatchMut<Me>, ids: &[u16], reply: Reply<()>| {
        reply.from_fn(|it| all[it].own.mix(ids[it]))
    });
    let work = |mut all: BatchMut<Me>, ids: &[u16], ticks: &[u16], reply: Reply<Status>| {
        reply.from_fn(|it| answer(all[it].own.work(ids[it], ticks[it])))
    };
    host.batch_action("work", work);
    host.batch_action("haltable_work", work).on_halt(|me: &mut Me| me.own.give_up());
    host
}
