//! The plugin, and the systems that every host has.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_asset::{AssetApp, AssetEventSystems};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::event::EventPattern;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::StaticSystemParam;
use tracing::error;

use crate::file::{BtLoader, follow_imports};
use crate::library::{Files, Library, Linker};
use crate::{Agent, BtFile, Host, Reach};

pub const DEFAULT_MODULE: &str = "game";

/// Loads `.bt` assets, and runs every [`Agent`] against one host. Add it after Bevy's own plugins.
pub struct BtPlugin<R: Reach> {
    host: Arc<Host<R>>,
    module: &'static str,
    schedule: InternedScheduleLabel,
    renamed: Vec<(PathBuf, PathBuf)>,
}

/// The plugin's systems, in their order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BtSystems {
    /// Starts the agents whose files have loaded, and reloads those whose files have changed.
    Prepare,
    /// Ticks each agent once, by the schedule's `Time`.
    Tick,
}

impl<R: Reach> BtPlugin<R> {
    /// It serves the host's declarations as the module `game`, and ticks in `FixedUpdate`.
    pub fn new(host: Host<R>) -> BtPlugin<R> {
        BtPlugin {
            host: Arc::new(host),
            module: DEFAULT_MODULE,
            schedule: FixedUpdate.intern(),
            renamed: Vec::new(),
        }
    }

    /// Serves them under another name, as a second host must. Its agents name it too, with [`Agent::host`].
    #[must_use]
    pub fn module(self, name: &'static str) -> Self {
        BtPlugin { module: name, ..self }
    }

    /// Ticks in another schedule.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        BtPlugin { schedule: schedule.intern(), ..self }
    }

    /// Says that a file was renamed, so that saves and reloads take the one for the other.
    #[must_use]
    pub fn renamed(mut self, old: impl AsRef<Path>, new: impl AsRef<Path>) -> Self {
        self.renamed.push((old.as_ref().to_owned(), new.as_ref().to_owned()));
        self
    }
}

/// Those of all the hosts.
#[derive(Resource, Default)]
struct Modules(Vec<&'static str>);

impl<R: Reach> Plugin for BtPlugin<R> {
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<Modules>() {
            assert!(
                app.is_plugin_added::<AssetPlugin>(),
                "add `BtPlugin` after `DefaultPlugins` or `AssetPlugin`"
            );
            app.init_resource::<Modules>().init_asset::<BtFile>().register_asset_loader(BtLoader);
            app.add_observer(require_host);
            if app.world().resource::<AssetServer>().watching_for_changes() {
                app.add_systems(PostUpdate, follow_imports.after(AssetEventSystems));
            }
        }
        let modules = &mut app.world_mut().resource_mut::<Modules>().into_inner().0;
        assert!(
            !modules.contains(&self.module),
            "two hosts serve `{}`: give one a `.module(name)`",
            self.module
        );
        modules.push(self.module);

        let linker = Linker { host: self.host.clone(), module: self.module, renamed: self.renamed.clone() };
        app.insert_resource(Library::new(linker));
        app.configure_sets(self.schedule, (BtSystems::Prepare, BtSystems::Tick).chain());
        app.add_systems(self.schedule, prepare::<R>.in_set(BtSystems::Prepare));
        app.add_observer(halt::<R, Discard<Agent>>);
        R::add_ticks(app, self.schedule);
    }
}

fn require_host(event: On<Insert<Agent>>, agents: Query<&Agent>, modules: Res<Modules>) {
    if let Ok(host) = agents.get(event.entity).map(Agent::host_name)
        && !modules.0.contains(&host)
    {
        let (entity, known) = (event.entity, modules.0.join("`, `"));
        error!(
            "the agent of {entity} will never start, since no host serves `{host}`. The hosts serve `{known}`."
        );
    }
}

fn prepare<R: Reach>(
    mut params: StaticSystemParam<R::Params>,
    mut agents: Query<(Entity, &mut Agent)>,
    mut library: ResMut<Library<R>>,
    files: Files,
    mut commands: Commands,
) {
    library.notice_edits(&files);
    for (entity, mut agent) in &mut agents {
        if agent.may_need_program()
            && library.serves(&agent)
            && let Some(newest) = library.linked(agent.kind(), &files, &mut commands)
        {
            agent.take_up::<R>(newest, entity, &mut params, &mut commands);
        }
    }
}

/// It runs before anything is taken from the entity, so halt hooks find all of its components.
pub fn halt<R: Reach, E: EventPattern<Event: EntityEvent>>(
    event: On<E>,
    mut params: StaticSystemParam<R::Params>,
    mut agents: Query<&mut Agent, Allow<Disabled>>,
    library: Res<Library<R>>,
) {
    let entity = event.event().event_target();
    if let Ok(mut agent) = agents.get_mut(entity)
        && library.serves(&agent)
    {
        // One that lacks its component was halted when it lost that.
        _ = R::lend(&mut params, entity, |context| agent.halt::<R>(context));
    }
}
