//! Agents that take turns, and can each change the world.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bevy_time::Time;
use btlang::borrowing;

use crate::host::Lent;
use crate::library::Library;
use crate::{Agent, BtSystems, Reach, Stopped};

/// What a leaf is given.
#[derive(Debug)]
pub struct Turn<P> {
    /// The agent's.
    pub entity: Entity,
    /// The host's system parameter.
    pub world: P,
}

impl<P: SystemParam + 'static> Reach for P {
    type Context = borrowing!(Turn<SystemParamItem<'_, '_, P>>);
    // A set lends its member for one lifetime, and a context has only one.
    type Params = ParamSet<'static, 'static, (P,)>;

    fn lend<T>(
        params: &mut SystemParamItem<Self::Params>,
        entity: Entity,
        work: impl FnOnce(&mut Lent<Self>) -> T,
    ) -> Result<T, &'static str> {
        Ok(work(&mut Turn { entity, world: params.p0() }))
    }

    fn add_ticks(app: &mut App, schedule: InternedScheduleLabel) {
        app.add_systems(schedule, tick::<P>.in_set(BtSystems::Tick));
    }
}

fn tick<P: SystemParam + 'static>(
    mut params: ParamSet<(P,)>,
    mut agents: Query<(Entity, &mut Agent)>,
    library: Res<Library<P>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let mut turn = Turn { entity: Entity::PLACEHOLDER, world: params.p0() };
    for (entity, mut agent) in &mut agents {
        turn.entity = entity;
        if library.serves(&agent) && agent.take_turn::<P>(&mut turn, time.delta()) {
            commands.trigger(Stopped { entity });
        }
    }
}
