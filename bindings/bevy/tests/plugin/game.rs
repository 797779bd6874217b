//! An app whose assets are in a folder of its own, and whose agents think only when a test says so.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use btlang_bevy::{
    Agent, AgentCommands, BtFile, BtPlugin, BtSystems, Checked, EntityId, Host, Reach, Status, Turn,
};
use tempfile::{NamedTempFile, TempDir};
use tracing::subscriber::DefaultGuard;

pub const STEP: Duration = Duration::from_millis(100);

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Think;

#[derive(Resource, Default)]
pub struct Said(pub Vec<String>);

#[derive(Resource)]
struct IsTicking(bool);

#[derive(SystemParam)]
pub struct Stage<'w, 's> {
    names: Query<'w, 's, &'static Name, Allow<bevy::ecs::entity_disabling::Disabled>>,
    said: ResMut<'w, Said>,
    commands: Commands<'w, 's>,
}

fn say(turn: &mut Turn<Stage>, what: &str) {
    let name = turn.world.names.get(turn.entity).map_or("nobody", Name::as_str);
    turn.world.said.0.push(format!("{name} {what}"));
}

pub fn host() -> Host<Stage<'static, 'static>> {
    let mut host = Host::new();
    host.action("say(text)", say);
    host.action("work", |_: &mut Turn<Stage>| Status::Running)
        .on_halt(|turn: &mut Turn<Stage>| say(turn, "halts"));
    host.action("vanish", |turn: &mut Turn<Stage>| turn.world.commands.entity(turn.entity).despawn());
    host.action("poke(other)", |turn: &mut Turn<Stage>, other: EntityId| {
        turn.world.commands.send_to_agent(other.0, "poked", EntityId(turn.entity));
    });
    host.event::<EntityId>("poked(by)");
    host
}

pub struct Game {
    pub app: App,
    pub folder: TempDir,
    log: NamedTempFile,
    _logging: DefaultGuard,
}

impl Game {
    pub fn new(files: &[(&str, &str)]) -> Game {
        Game::with(BtPlugin::new(host()), files)
    }

    pub fn with<R: Reach>(plugin: BtPlugin<R>, files: &[(&str, &str)]) -> Game {
        let (folder, log) = (tempfile::tempdir().unwrap(), NamedTempFile::new().unwrap());
        files.iter().for_each(|(path, text)| write(folder.path(), path, text));
        let logger =
            tracing_subscriber::fmt().with_writer(log.reopen().unwrap()).with_max_level(tracing::Level::WARN);
        let assets = AssetPlugin {
            file_path: folder.path().join("assets").to_str().unwrap().to_owned(),
            watch_for_changes_override: Some(true),
            ..AssetPlugin::default()
        };
        fs::create_dir_all(&assets.file_path).unwrap();
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), assets, plugin.in_schedule(Think)));
        app.init_resource::<Time>().init_resource::<Said>().insert_resource(IsTicking(false));
        app.configure_sets(Think, BtSystems::Tick.run_if(|it: Res<IsTicking>| it.0));
        // So that this thread's logger hears it.
        app.edit_schedule(Think, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        app.add_observer(|checked: On<Checked>, mut said: ResMut<Said>| {
            said.0.extend(
                checked.diagnostics.iter().map(|it| format!("{} in {}", it.code(), it.location().file())),
            );
        });
        Game { app, folder, log, _logging: tracing::subscriber::set_default(logger.finish()) }
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        write(self.folder.path(), path, text);
    }

    pub fn load(&self, path: &str) -> Handle<BtFile> {
        self.app.world().resource::<AssetServer>().load(path.to_owned())
    }

    /// An agent that has started.
    pub fn cast(&mut self, name: &'static str, agent: Agent) -> Entity {
        let entity = self.world().spawn((Name::new(name), agent)).id();
        self.wait_until(|game| game.agent(entity).has_started());
        entity
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn agent(&mut self, entity: Entity) -> &mut Agent {
        self.world().get_mut::<Agent>(entity).unwrap().into_inner()
    }

    /// Loads, starts and reloads, but ticks nobody.
    pub fn wait_until(&mut self, mut is_done: impl FnMut(&mut Game) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            self.app.update();
            self.world().run_schedule(Think);
            if is_done(self) {
                return;
            }
            assert!(Instant::now() < deadline, "it never came about: {:?} {}", self.said(), self.log());
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Gives what has been said since the last call.
    pub fn tick(&mut self) -> Vec<String> {
        self.world().resource_mut::<Time>().advance_by(STEP);
        self.world().insert_resource(IsTicking(true));
        self.world().run_schedule(Think);
        self.world().insert_resource(IsTicking(false));
        self.said()
    }

    pub fn said(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world().resource_mut::<Said>().0)
    }

    pub fn wait_for_words(&mut self) -> Vec<String> {
        self.wait_until(|game| !game.world().resource::<Said>().0.is_empty());
        self.said()
    }

    pub fn log(&self) -> String {
        io::read_to_string(self.log.reopen().unwrap()).unwrap()
    }
}

/// At once, as editors do, so that no half of a file is loaded.
fn write(folder: &Path, path: &str, text: impl AsRef<[u8]>) {
    let (draft, path) = (folder.join("draft"), folder.join("assets").join(path));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&draft, text).unwrap();
    fs::rename(draft, path).unwrap();
}
