//! Changes real saves, gives them a valid checksum, and runs whatever loads. From the root:
//!
//! ```sh
//! cargo fuzz run -s none restore_and_run -- -timeout=10
//! ```

#![no_main]

mod world;

use std::hint::black_box;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use btlang::{Agent, Behavior, MemoryLoader, Reload, SavedAgent};

use world::{HOST, Place, ROUTES, STEP, World, live};

const EVERY_NODE: &str = include_str!("../../tests/support/every_node.bt");
const COURIER: &str = include_str!("../seeds/courier.bt");
/// The magic number and the version.
const HEADER: usize = 8;

static BEHAVIOR: LazyLock<Behavior<World>> = LazyLock::new(|| link(EVERY_NODE, COURIER));
static EDITED: LazyLock<Behavior<World>> = LazyLock::new(|| {
    let text =
        EVERY_NODE.replace("stay", "leave").replace("parallel 7", "parallel 6").replace("back", "away");
    let text = text.replace("work_on(9)", "wait").replace("work_on(4)", "wait").replace("find(home)", "wait");
    link(
        &text,
        &COURIER.replace("onward", "back").replace("follow(way)", "wait").replace("memory for", "for"),
    )
});
static IDLE: LazyLock<Behavior<World>> =
    LazyLock::new(|| link("tree main { wait }", "tree courier { wait }"));
/// One after each of an agent's first ticks and stops, without its checksum.
static SAVES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let (mut agent, mut world) = (BEHAVIOR.spawn(1), World::default());
    let save = |count: u8| {
        world.send_events(&BEHAVIOR, &mut agent);
        match count % 32 {
            30.. => BEHAVIOR.stop(&mut agent, &mut world, STEP),
            _ => BEHAVIOR.tick(&mut agent, &mut world, STEP),
        };
        BEHAVIOR.save(&agent).as_bytes().split_last_chunk::<4>().unwrap().0.to_vec()
    };
    (0..=u8::MAX).map(save).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    restore_and_run(bytes);
    assert_eq!(ROUTES.load(Relaxed), 0, "objects were never released");
});

fn restore_and_run(bytes: &[u8]) {
    let mut save = changed_save(bytes);
    save.extend(crc32fast::hash(&save).to_le_bytes());
    let Ok(saved) = SavedAgent::from_bytes(&save) else { return };
    if let Ok(restored) = BEHAVIOR.restore(&saved) {
        run(restored.agent);
    }
    // Here every cleanup in the save is run.
    for call in IDLE.restore(&saved).iter().flat_map(|restored| &restored.cleanup_actions) {
        black_box((
            call.to_string(),
            call.argument::<Place>(0).is_some(),
            call.argument::<i64>(0),
            call.argument::<String>(1),
        ));
    }
}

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

    let new_world = || World::of(&BEHAVIOR, &agent);
    live(&BEHAVIOR, agent.clone(), new_world(), 0);
    live(&BEHAVIOR, agent.clone(), new_world(), 6);
    let (mut moved, mut world) = (agent.clone(), new_world());
    Reload::new(&BEHAVIOR, &EDITED).apply(&mut moved, &mut world);
    live(&EDITED, moved, world, 2);
}

fn link(text: &str, courier: &str) -> Behavior<World> {
    let files = MemoryLoader::new()
        .file(
            "main.bt",
            "import nodes; import courier; tree both { race { courier; repeat { optional { nodes } } } }",
        )
        .file("nodes.bt", format!("import game\n{}", text.replace("tree main", "tree nodes")))
        .file("courier.bt", courier);
    let program = world::programs().loader(files).load("main.bt").unwrap_or_else(|errors| panic!("{errors}"));
    HOST.link(&program, "both").unwrap_or_else(|errors| panic!("{errors}"))
}
