//! Changes real saves, gives them a valid checksum, and runs whatever loads. From the root:
//!
//! ```sh
//! cargo fuzz run -s none restore_and_run -- -timeout=10
//! ```

#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use btlang::trace::Event;
use btlang::{Agent, Behavior, Host, Program, Reload, Run, SavedAgent, Status};

const EVERY_NODE: &str = include_str!("../../tests/support/every_node.bt");
const STEP: Duration = Duration::from_millis(700);
/// The magic number and the version.
const HEADER: usize = 8;

static BEHAVIOR: LazyLock<Behavior<World>> = LazyLock::new(|| link(EVERY_NODE));
static EDITED: LazyLock<Behavior<World>> = LazyLock::new(|| {
    let text = EVERY_NODE.replace("stay", "leave").replace("parallel 5", "parallel 4");
    link(&text.replace("work_on(9)", "wait").replace("work_on(4)", "wait").replace("find(home)", "wait"))
});
static IDLE: LazyLock<Behavior<World>> = LazyLock::new(|| link("tree main { wait }"));
/// One after each of an agent's first ticks, without its checksum.
static SAVES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let (mut agent, mut world) = (BEHAVIOR.spawn(1), World::default());
    let save = |_| {
        BEHAVIOR.tick(&mut agent, &mut world, STEP);
        BEHAVIOR.save(&agent).as_bytes().split_last_chunk::<4>().unwrap().0.to_vec()
    };
    (0..=u8::MAX).map(save).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut save = changed_save(bytes);
    save.extend(crc32fast::hash(&save).to_le_bytes());
    let Ok(saved) = SavedAgent::from_bytes(&save) else { return };
    if let Ok(restored) = BEHAVIOR.restore(&saved) {
        run(restored.agent);
    }
    // Here every cleanup in the save is run.
    for call in IDLE.restore(&saved).iter().flat_map(|restored| &restored.cleanup_actions) {
        black_box((call.to_string(), call.argument::<Place>(0).is_some(), call.argument::<i64>(0)));
    }
});

/// The first byte picks a save. Each four after it are a change: its kind, a place in two bytes, and a value.
fn changed_save(bytes: &[u8]) -> Vec<u8> {
    let mut save = SAVES[usize::from(bytes.first().copied().unwrap_or(0))].clone();
    for change in bytes.get(1..).unwrap_or_default().chunks_exact(4) {
        let (offset, value) = (usize::from(u16::from_le_bytes([change[1], change[2]])), change[3]);
        // Counted from the end, where the state is.
        let Some(back) = offset.checked_rem(save.len() - HEADER) else { break };
        let at = save.len() - 1 - back;
        match change[0] % 5 {
            0 => save[at] = value,
            1 => save[at] = save[at].wrapping_add(value % 5).wrapping_sub(2),
            2 => save.insert(at, value),
            3 => _ = save.remove(at),
            // A small varint becomes a huge one.
            _ => _ = save.splice(at..=at, [value | 0x80].into_iter().chain([0xff; 8]).chain([1])),
        }
    }
    save
}

fn run(agent: Agent) {
    let saved = BEHAVIOR.save(&agent);
    let again = BEHAVIOR.restore(&SavedAgent::from_bytes(saved.as_bytes()).unwrap()).unwrap();
    assert!(again.dropped_actions.is_empty() && again.dropped_variables.is_empty());
    assert_eq!(BEHAVIOR.save(&again.agent), saved);

    let new_world = || World { open: running_actions(&BEHAVIOR, &agent), calls: 0 };
    live(&BEHAVIOR, agent.clone(), new_world(), 0);
    live(&BEHAVIOR, agent.clone(), new_world(), 6);
    let (mut moved, mut world) = (agent.clone(), new_world());
    Reload::new(&BEHAVIOR, &EDITED).apply(&mut moved, &mut world);
    live(&EDITED, moved, world, 2);
}

/// Ticks and halts. Each action that was running, or starts, must end once.
fn live(behavior: &Behavior<World>, mut agent: Agent, mut world: World, ticks: usize) {
    let mut show = |event: Event| match event {
        Event::Began(moment) => moment.variables().for_each(|reading| _ = black_box(reading.value())),
        Event::Changed(reading) => _ = black_box(reading.value()),
        _ => {}
    };
    for tick in 0..ticks {
        match tick % 3 {
            1 => behavior.tick_observed(&mut agent, &mut world, STEP, &mut show),
            _ => behavior.tick(&mut agent, &mut world, STEP),
        };
        assert_eq!(world.open, running_actions(behavior, &agent));
    }
    SavedAgent::from_bytes(behavior.save(&agent).as_bytes()).unwrap();
    behavior.halt(&mut agent, &mut world);
    assert!(world.open == 0 && !agent.is_running());
}

fn running_actions(behavior: &Behavior<World>, agent: &Agent) -> usize {
    behavior.running_paths(agent).iter().flatten().filter(|node| node.kind() == "action").count()
}

struct Place(u32);
btlang::host_type!(Place(u32));

#[derive(Default)]
struct World {
    /// Actions that have started and not ended.
    open: usize,
    calls: u32,
}

impl World {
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

fn link(text: &str) -> Behavior<World> {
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
    let program = Program::parse(&(host.declarations() + text)).unwrap_or_else(|errors| panic!("{errors}"));
    host.link(&program, "main").unwrap()
}
