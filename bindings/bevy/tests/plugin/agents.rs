//! An agent's life as a component.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use btlang_bevy::{
    Agent, AgentError, BtPlugin, EntityId, Host, Kind, Reloaded, Restored, Sent, Status, Stopped, Turn,
};

use crate::game::{Game, STEP, Said, Think, host};

const NOTHING: [&str; 0] = [];
const WORKER: &str = "import game; tree main { do { work } finally { say(\"tidies up\") } }";

fn working() -> (Game, Entity) {
    let mut game = Game::new(&[("worker.bt", WORKER)]);
    let ann = game.cast("Ann", Agent::new(game.load("worker.bt")));
    assert_eq!(game.tick(), NOTHING);
    (game, ann)
}

#[test]
fn every_way_of_going_halts_it_once_while_its_entity_is_whole() {
    let ways: [fn(EntityWorldMut); 6] = [
        |it| it.despawn(),
        |mut it| _ = it.remove::<Agent>(),
        |mut it| _ = it.take::<Agent>(),
        |mut it| _ = it.clear(),
        |mut it| _ = it.insert(Agent::new(it.get::<Agent>().unwrap().kind().clone())),
        |mut it| {
            let (child, parent) = (it.id(), it.world_scope(|world| world.spawn_empty().id()));
            it.insert(Disabled).world_scope(|world| _ = world.entity_mut(parent).add_child(child));
            it.into_world_mut().despawn(parent);
        },
    ];
    for way in ways {
        let (mut game, ann) = working();
        way(game.world().entity_mut(ann));
        assert_eq!(game.said(), ["Ann halts", "Ann tidies up"]);
        assert_eq!(game.tick(), NOTHING);
    }
}

#[test]
fn a_leaf_can_despawn_its_own_entity() {
    let mut game = Game::new(&[("a.bt", "import game; tree main { vanish; work }")]);
    let ann = game.cast("Ann", Agent::new(game.load("a.bt")));
    assert_eq!(game.tick(), ["Ann halts"]);
    assert!(game.world().get_entity(ann).is_err());
}

#[test]
fn one_that_is_disabled_is_paused() {
    let (mut game, ann) = working();
    game.world().entity_mut(ann).insert(Disabled);
    assert_eq!(game.tick(), NOTHING);
    game.world().entity_mut(ann).remove::<Disabled>();
    assert_eq!(game.tick(), NOTHING);
    assert_eq!((game.agent(ann).now(), game.agent(ann).answer()), (2 * STEP, Some(Status::Running)));
}

#[test]
fn a_stop_gives_slow_cleanups_their_time_and_is_told_once() {
    let tree = "import game; tree main { do { work } finally within 1s { wait 150ms; say(\"is done\") } }";
    let mut game = Game::new(&[("a.bt", tree), ("broken.bt", "tree")]);
    game.app.add_observer(|_: On<Stopped>, mut said: ResMut<Said>| said.0.push("stopped".into()));
    let ann = game.cast("Ann", Agent::new(game.load("a.bt")));
    game.tick();
    game.agent(ann).stop();
    assert_eq!([(); 4].map(|()| game.tick().join(", ")), ["Ann halts", "", "Ann is done, stopped", ""]);
    game.agent(ann).start();
    game.tick();
    assert_eq!(game.agent(ann).answer(), Some(Status::Running));

    let mut never_started = Agent::new(game.load("broken.bt"));
    never_started.stop();
    game.world().spawn(never_started);
    assert!(game.tick().contains(&"stopped".to_owned()));
}

const COUNTER: &str = "import game; var sum = 0; var friend: Entity = none; event add(n: int) keep 2
    tree main { if friend != none { poke(friend) }; selector { on poked(by) { friend = by }; on add(n) { sum += n } } }";

#[test]
fn what_is_set_and_sent_before_the_start_waits_for_it() {
    let mut game = Game::new(&[("a.bt", COUNTER)]);
    let mut agent = Agent::new(game.load("a.bt")).with("sum", 1).with("sum", 1_000_000).with("summ", 2);
    assert!(matches!(agent.get::<i64>("sum"), Err(AgentError::NotStarted)));
    let sent = Vec::from_iter((1..=1025).map(|n| agent.send("add", n).unwrap()));
    assert_eq!(sent[1023..], [Sent::Queued, Sent::DroppedOldest]);

    let ann = game.cast("Ann", agent);
    (0..3).for_each(|_| _ = game.tick());
    assert_eq!(game.agent(ann).get::<i64>("sum").unwrap(), 1_000_000 + 1024 + 1025);
    assert!(game.log().contains("did you mean `sum`?"), "{}", game.log());
}

#[test]
fn a_wrong_name_type_or_size_is_an_error() {
    let mut game = Game::new(&[("a.bt", COUNTER)]);
    let ann = game.cast("Ann", Agent::new(game.load("a.bt")).with("sum", 300));
    let agent = game.agent(ann);
    assert!(matches!(agent.get::<u8>("sum"), Err(AgentError::OutOfRange)));
    assert!(matches!(agent.set("sum", u64::MAX), Err(AgentError::OutOfRange)));
    assert!(agent.get::<bool>("sum").unwrap_err().to_string().contains("`sum` does not match"));
    assert!(agent.send("addd", 1).unwrap_err().to_string().contains("did you mean `add`?"));
    assert_eq!(agent.get::<u16>("sum").unwrap(), 300);
}

#[test]
fn a_leaf_tells_another_agent_through_commands() {
    let mut game = Game::new(&[("a.bt", COUNTER)]);
    let bob = game.cast("Bob", Agent::new(game.load("a.bt")));
    let ann = game.cast("Ann", Agent::new(game.load("a.bt")).with("friend", Some(EntityId(bob))));
    game.tick();
    game.tick();
    assert_eq!(game.agent(bob).get::<Option<EntityId>>("friend").unwrap(), Some(EntityId(ann)));

    game.world().despawn(bob);
    game.tick();
    assert_eq!(game.log(), "");
}

#[test]
fn kinds_differ_in_entry_and_settings_and_an_agent_can_change_its_own() {
    let tree =
        "import game; setting word = \"hm\"; tree main { say(word) }; tree twice { say(word); say(word) }";
    let mut game = Game::new(&[("a.bt", tree)]);
    game.app.add_observer(|_: On<Reloaded>, mut said: ResMut<Said>| said.0.push("reloaded".into()));
    let kind = Kind::new(game.load("a.bt"));
    let ann = game.cast("Ann", Agent::new(kind.clone()));
    game.cast("Bob", Agent::new(kind.clone().entry("twice").set("word", "\"ho\"")));
    assert_eq!(game.tick(), ["Ann hm", "Bob ho", "Bob ho"]);

    game.agent(ann).reload(kind.clone().set("wort", 1));
    assert_eq!(game.tick()[1..], ["Ann hm", "Bob ho", "Bob ho"]);
    assert!(game.log().contains("did you mean `word`?"), "{}", game.log());
    game.agent(ann).reload(kind.set("word", "\"ha\""));
    assert_eq!(game.tick(), ["reloaded", "Ann ha", "Bob ho", "Bob ho"]);
}

#[test]
fn random_choices_follow_the_seed_or_else_the_entity() {
    let tree = "var n = 0; tree main { repeat 40 { n = 2 * n; random { 1 => n += 1, 1 => succeed } } }";
    let mut game = Game::new(&[("a.bt", tree)]);
    let file = game.load("a.bt");
    let agents = [
        Agent::seeded(file.clone(), 1),
        Agent::seeded(file.clone(), 1),
        Agent::new(file.clone()),
        Agent::new(file),
    ];
    let entities = agents.map(|agent| game.cast("", agent));
    (0..40).for_each(|_| _ = game.tick());
    let [a, b, c, d] = entities.map(|it| game.agent(it).get::<i64>("n").unwrap());
    assert!(a == b && b != c && c != d, "{a} {b} {c} {d}");
}

#[test]
fn a_snapshot_from_before_an_edit_rolls_back_into_the_new_program() {
    let mut game = Game::new(&[("a.bt", "var n = 0; tree main { n += 1 }")]);
    game.app.add_observer(|_: On<Reloaded>, mut said: ResMut<Said>| said.0.push("reloaded".into()));
    let ann = game.cast("Ann", Agent::new(game.load("a.bt")));
    game.tick();
    let snapshot = game.agent(ann).clone();
    game.tick();
    game.write("a.bt", "var n = 0; tree main { n += 10 }");
    game.wait_for_words();

    *game.agent(ann) = snapshot;
    assert_eq!(game.tick(), ["reloaded"]);
    assert_eq!(game.agent(ann).get::<i64>("n").unwrap(), 11);
}

#[test]
fn a_restore_reports_before_the_first_tick_and_a_refused_save_is_kept() {
    let (mut game, ann) = working();
    let save = game.agent(ann).save().unwrap();
    game.app.add_observer(|restored: On<Restored>, mut said: ResMut<Said>| {
        said.0.push(match &restored.report {
            Ok(report) => {
                format!("left {} and {}", report.dropped_actions[0].name, report.cleanup_actions[0])
            }
            Err(_) => "refused".to_owned(),
        });
    });
    let mut files = game.world().resource_mut::<Assets<btlang_bevy::BtFile>>();
    let [edited, other] = ["worker.bt", "other.bt"].map(|name| {
        files.add(btlang_bevy::BtFile::new(name, "import game; tree main { say(\"is back\"); wait }"))
    });
    game.world().spawn((Name::new("Bob"), Agent::restored(edited, save.clone())));
    assert_eq!(game.tick(), ["left work and say(\"tidies up\")", "Bob is back"]);

    let cy = game.world().spawn(Agent::restored(other, save.clone())).id();
    assert_eq!([game.tick(), game.tick()].concat(), ["refused"]);
    assert_eq!(game.agent(cy).save(), Some(save));
    assert!(game.log().contains("worker.bt"), "{}", game.log());
}

#[test]
fn a_trace_has_ticks_and_the_halt_of_a_despawn() {
    let (mut game, ann) = working();
    assert_eq!(game.agent(ann).running_paths()[0].last().unwrap().name(), Some("work"));
    let path = game.folder.path().join("ann.trace");
    assert!(game.agent(ann).start_trace(path.join("no/folder"), 10).is_err());
    game.agent(ann).start_trace(&path, 10).unwrap();
    game.tick();
    let after_tick = std::fs::read(&path).unwrap();
    assert!(String::from_utf8_lossy(&after_tick).contains(WORKER));
    game.world().despawn(ann);
    assert!(std::fs::read(&path).unwrap().len() > after_tick.len());
}

#[test]
fn each_host_has_its_own_agents() {
    let mut game = Game::new(&[("a.bt", WORKER), ("b.bt", "import town; tree main { ring }")]);
    let mut town = Host::<ResMut<Said>>::new();
    town.action("ring", |turn: &mut Turn<ResMut<Said>>| turn.world.0.push("ding".into()));
    game.app.add_plugins(BtPlugin::new(town).module("town").in_schedule(Think));
    let ann = game.cast("Ann", Agent::new(game.load("a.bt")));
    game.cast("Bell", Agent::new(game.load("b.bt")).host("town"));
    assert_eq!(game.tick(), ["ding"]);
    game.world().despawn(ann);
    assert_eq!(game.said(), ["Ann halts", "Ann tidies up"]);

    let lost = Agent::new(game.load("b.bt")).host("city");
    game.world().spawn(lost);
    assert!(game.log().contains("no host serves `city`. The hosts serve `game`, `town`."), "{}", game.log());
}

#[test]
#[should_panic(expected = "two hosts serve `game`")]
fn two_hosts_cannot_share_a_name() {
    Game::new(&[]).app.add_plugins(BtPlugin::new(Host::<()>::new()));
}

#[test]
#[should_panic(expected = "add `BtPlugin` after")]
fn it_needs_assets() {
    App::new().add_plugins(BtPlugin::new(host()));
}
