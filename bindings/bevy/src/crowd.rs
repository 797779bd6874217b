//! Agents that only read the world, and so are ticked together on all cores.

use std::any::type_name;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem};
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_time::Time;
use btlang::__private::untyped::CROWD;
use btlang::{Status, borrowing};

use crate::host::Lent;
use crate::library::Library;
use crate::linked::Linked;
use crate::plugin::halt;
use crate::{Agent, BtSystems, Reach, Stopped};

/// For a [`Host`](crate::Host) whose leaves read the world through `P`, and write only their own entity's component `D`.
///
/// Its agents are ticked together on all cores, and a batch leaf answers for many at once.
pub struct Crowd<P, D>(PhantomData<fn(P, D)>);

/// What a leaf of a [`Crowd`] is given.
#[derive(Debug)]
pub struct Member<'a, P, D> {
    /// The agent's.
    pub entity: Entity,
    /// The host's system parameter.
    pub world: &'a P,
    /// The entity's own component.
    pub own: Mut<'a, D>,
}

impl<P, D> Reach for Crowd<P, D>
where
    P: ReadOnlySystemParam + 'static,
    for<'w, 's> SystemParamItem<'w, 's, P>: Sync,
    D: Component<Mutability = Mutable>,
{
    type Context = borrowing!(Member<'_, SystemParamItem<'_, '_, P>, D>);
    type Params =
        (ParamSet<'static, 'static, (P,)>, Query<'static, 'static, &'static mut D, Allow<Disabled>>);

    fn lend<T>(
        (params, owns): &mut SystemParamItem<Self::Params>,
        entity: Entity,
        work: impl FnOnce(&mut Lent<Self>) -> T,
    ) -> Result<T, &'static str> {
        let own = owns.get_mut(entity).map_err(|_| type_name::<D>())?;
        // It is borrowed for as long as it lasts, which leaves no time to drop it. It holds only references.
        let world = ManuallyDrop::new(params.p0());
        Ok(work(&mut Member { entity, world: &*world, own }))
    }

    fn add_ticks(app: &mut App, schedule: InternedScheduleLabel) {
        app.add_systems(schedule, tick::<P, D>.in_set(BtSystems::Tick));
        // Later, its halt hooks could not be called.
        app.add_observer(halt::<Self, Remove<D>>);
    }
}

/// Up to [`CROWD`] agents of one behavior.
struct Group<'a, 'tick, R: Reach> {
    linked: &'a Arc<Linked>,
    agents: Vec<&'a mut btlang::Agent>,
    members: Vec<Lent<'tick, R>>,
    answers: Vec<&'a mut Option<Status>>,
}

impl<R: Reach> Group<'_, '_, R> {
    fn tick(mut self, step: Duration) {
        let answers = &mut [Status::Running; CROWD][..self.agents.len()];
        self.linked.behavior::<R>().untyped_tick_crowd(&mut self.agents, &mut self.members, step, answers);
        self.answers.into_iter().zip(answers).for_each(|(kept, answer)| *kept = Some(*answer));
    }
}

fn tick<P, D>(
    mut params: ParamSet<(P,)>,
    mut agents: Query<(Entity, &mut Agent, &mut D)>,
    library: Res<Library<Crowd<P, D>>>,
    time: Res<Time>,
    mut commands: Commands,
) where
    P: ReadOnlySystemParam + 'static,
    for<'w, 's> SystemParamItem<'w, 's, P>: Sync,
    D: Component<Mutability = Mutable>,
{
    let (world, step) = (ManuallyDrop::new(params.p0()), time.delta());
    ComputeTaskPool::get_or_init(TaskPool::default).scope(|tasks| {
        let mut groups: Vec<Group<Crowd<P, D>>> = Vec::new();
        for (entity, agent, own) in agents.iter_mut().filter(|(_, agent, _)| library.serves(agent)) {
            let (agent, mut member) = (agent.into_inner(), Member { entity, world: &*world, own });
            if agent.needs_own_turn() {
                if agent.take_turn::<Crowd<P, D>>(&mut member, step) {
                    commands.trigger(Stopped { entity });
                }
                continue;
            }
            let Some((linked, state, answer)) = agent.parts() else { continue };
            let place =
                groups.iter().position(|group| Arc::ptr_eq(group.linked, linked)).unwrap_or_else(|| {
                    groups.push(Group {
                        linked,
                        agents: Vec::new(),
                        members: Vec::new(),
                        answers: Vec::new(),
                    });
                    groups.len() - 1
                });
            let group = &mut groups[place];
            group.agents.push(state);
            group.members.push(member);
            group.answers.push(answer);
            if group.agents.len() == CROWD {
                let full = groups.swap_remove(place);
                tasks.spawn(async move { full.tick(step) });
            }
        }
        groups.into_iter().for_each(|group| group.tick(step));
    });
}
