//! The host that both targets run their agents in.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use btlang::trace::Event;
use btlang::{Agent, Behavior, Host, HostObject, List, Program, ProgramBuilder, Run, Status, Text};

pub const STEP: Duration = Duration::from_millis(700);
const SIGNS: [&str; 4] = ["", "onward", "go", "\u{1b}[0m not in any program"];
pub static HOST: LazyLock<Host<World>> = LazyLock::new(host);
/// How many objects have been made and not released.
pub static ROUTES: AtomicUsize = AtomicUsize::new(0);

/// Its files can import the host's leaves as `game`.
pub fn programs() -> ProgramBuilder<'static> {
    Program::builder().module("game", HOST.declarations())
}

/// Ticks, stops and halts. Each action that was running, or starts, must end once.
pub fn live(behavior: &Behavior<World>, mut agent: Agent, mut world: World, ticks: usize) {
    let mut show = |event: Event| match event {
        Event::Began(moment) => moment.variables().for_each(|reading| _ = black_box(reading.value())),
        Event::Changed(reading) => _ = black_box(reading.value()),
        _ => {}
    };
    for tick in 0..ticks {
        world.send_events(behavior, &mut agent);
        match tick % 5 {
            3 => behavior.stop(&mut agent, &mut world, STEP),
            1 | 4 => behavior.tick_observed(&mut agent, &mut world, STEP, &mut show),
            _ => behavior.tick(&mut agent, &mut world, STEP),
        };
        assert_eq!(world.open, running_actions(behavior, &agent));
    }
    btlang::SavedAgent::from_bytes(behavior.save(&agent).as_bytes()).unwrap();
    behavior.halt(&mut agent, &mut world);
    assert!(world.open == 0 && !agent.is_running());
}

fn running_actions(behavior: &Behavior<World>, agent: &Agent) -> usize {
    let paths = behavior.running_paths(agent);
    paths.iter().flatten().filter(|node| node.kind() == "action" && !node.is_held_back()).count()
}

pub struct Place(u32);
btlang::host_type!(Place(u32));

pub struct Route(u8);
type Way = Option<Arc<Route>>;

impl Route {
    fn new(number: u8) -> Arc<Route> {
        ROUTES.fetch_add(1, Relaxed);
        Arc::new(Route(number))
    }
}

impl Drop for Route {
    fn drop(&mut self) {
        ROUTES.fetch_sub(1, Relaxed);
    }
}

impl HostObject for Route {
    const NAME: &'static str = "Route";

    fn save(&self) -> Option<Vec<u8>> {
        Some(vec![self.0])
    }

    fn restore(bytes: &[u8]) -> Option<Arc<Route>> {
        let &[number] = bytes else { return None };
        Some(Route::new(number))
    }
}

#[derive(Default)]
pub struct World {
    /// Actions that have started and not ended.
    open: usize,
    calls: u32,
}

impl World {
    /// One in which the agent's running actions have started.
    pub fn of(behavior: &Behavior<World>, agent: &Agent) -> World {
        World { open: running_actions(behavior, agent), calls: 0 }
    }

    /// A program may have declared either with other values.
    pub fn send_events(&self, behavior: &Behavior<World>, agent: &mut Agent) {
        if let (0, Ok(rang)) = (self.calls % 5, behavior.event("rang")) {
            rang.send(agent, ());
        }
        if let (0, Ok(told)) = (self.calls % 3, behavior.event("told")) {
            told.send(agent, (self.sign(0), Some(Route::new(0))));
        }
    }

    fn sign(&self, index: usize) -> Text {
        SIGNS[(self.calls as usize + index) % SIGNS.len()].into()
    }

    fn act(&mut self, mut run: Run<u32>) -> Status {
        (self.calls, *run) = (self.calls + 1, run.wrapping_add(1));
        self.open += usize::from(run.is_starting());
        if *run < 2 {
            return Status::Running;
        }
        self.end();
        (!self.calls.is_multiple_of(7)).into()
    }

    fn end(&mut self) {
        self.open = self.open.checked_sub(1).expect("an action ended that was not running");
    }
}

fn host() -> Host<World> {
    let mut host = Host::<World>::new();
    host.input("level", |world: &World| f64::from(world.calls / 5 % 5));
    host.action("work_on", |world: &mut World, run: Run<u32>, _: i64| world.act(run)).on_halt(World::end);
    host.action("visit", |world: &mut World, run: Run<u32>, _: Place, _: &str| world.act(run))
        .on_halt(World::end);
    host.action("find", |world: &mut World, run: Run<u32>, spot: &mut Option<Place>| {
        *spot = Some(Place(world.calls));
        world.act(run)
    })
    .on_halt(World::end);
    host.input("sign", |world: &World| world.sign(0));
    host.list("signs", |world: &World, most: u8, list: List<Text>| {
        list.from_fn(usize::from(most).min(world.calls as usize % 4), |index| world.sign(index))
    });
    host.list("routes", |world: &World, list: List<Arc<Route>>| {
        list.from_fn(world.calls as usize / 3 % 4, |index| Route::new(index as u8))
    });
    host.action("follow(way, pace)", |world: &mut World, run: Run<u32>, _: Arc<Route>, _: Option<f32>| {
        world.act(run)
    })
    .on_halt(World::end);
    host.action("plot(way, words)", |world: &mut World, run: Run<u32>, way: &mut Way, words: &mut Text| {
        (*way, *words) = (Some(Route::new(world.calls as u8)), world.sign(1));
        world.act(run)
    })
    .on_halt(|world: &mut World, way: &mut Way, words: &mut Text| {
        (*way, *words) = (None, world.sign(2));
        world.end();
    });
    host.event::<()>("rang");
    host.event::<(Text, Way)>("told(words, way) keep 3 for 2s");
    host
}
