//! The host's values of any size.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use btlang::trace::Event;
use btlang::{Agent, Behavior, Host, HostObject, Program, Status, Text, Variable};

/// It tells its world when it is dropped.
pub struct Path {
    pub number: u32,
    released: Arc<Mutex<Vec<u32>>>,
}

impl HostObject for Path {
    const NAME: &str = "Path";
}

impl Drop for Path {
    fn drop(&mut self) {
        self.released.lock().unwrap().push(self.number);
    }
}

#[derive(Default)]
pub struct World {
    planned: u32,
    pub followed: Vec<u32>,
    released: Arc<Mutex<Vec<u32>>>,
}

impl World {
    pub fn path(&self, number: u32) -> Arc<Path> {
        Arc::new(Path { number, released: self.released.clone() })
    }

    /// Since this was last asked.
    pub fn released(&self) -> Vec<u32> {
        let mut released = std::mem::take(&mut *self.released.lock().unwrap());
        released.sort_unstable();
        released
    }
}

pub fn planning_host() -> Host<World> {
    let mut host = Host::<World>::new();
    host.action("plan(path)", |world: &mut World, path: &mut Option<Arc<Path>>| {
        world.planned += 1;
        *path = Some(world.path(world.planned));
    });
    host.action("follow(path)", |world: &mut World, path: Arc<Path>| world.followed.push(path.number));
    host.input("fresh(number)", |world: &World, number: u32| world.path(number));
    host.input("same(path)", |_: &World, path: Option<Arc<Path>>| path);
    host
}

pub fn link(host: &Host<World>, text: &str) -> Behavior<World> {
    host.link(&Program::parse(&(host.declarations() + text)).unwrap(), "main").unwrap()
}

/// What each of so many ticks releases.
fn releases(behavior: &Behavior<World>, agent: &mut Agent, world: &mut World, count: usize) -> Vec<Vec<u32>> {
    let tick = |_| {
        behavior.tick(agent, world, Duration::from_secs(1));
        world.released()
    };
    (0..count).map(tick).collect()
}

#[test]
fn equality_is_identity_and_none_is_refused_by_a_bare_arc() {
    let text = "var a: Path = none\nvar b: Path = none
        tree main {
          a == none and same(a) == none; invert { follow(a) }
          a = fresh(1); b = fresh(1); a != b and a != none and same(a) == a
          b = a; a == b; follow(b)
        }";
    let (behavior, mut world) = (link(&planning_host(), text), World::default());
    assert_eq!(behavior.tick(&mut behavior.spawn(0), &mut world, Duration::ZERO), Status::Success);
    assert_eq!((world.released(), world.followed), (vec![1, 1], vec![1]));
}

#[test]
fn an_object_is_released_in_the_tick_in_which_its_last_holder_lets_go() {
    let text = "var kept: Path = none
        tree main {
          follow(fresh(9)); plan(kept); wait 1s
          parallel { detour(kept); sequence { kept = none; wait 2s } }
          wait
        }
        tree detour(given: Path) { var own: Path = none; plan(own); wait 1s; follow(given); follow(own) }";
    let (behavior, mut world) = (link(&planning_host(), text), World::default());
    let mut agent = behavior.spawn(0);
    assert_eq!(releases(&behavior, &mut agent, &mut world, 4), [vec![9], vec![], vec![1, 2], vec![]]);
    drop(agent);
    assert_eq!((world.released(), world.followed), (vec![], vec![9, 1, 2]));
}

#[test]
fn a_halt_releases_locals_after_their_cleanups_and_a_reset_releases_variables() {
    let text = "var kept: Path = none
        tree main { var own: Path = none; plan(kept); plan(own); do { wait } finally { follow(own) } }";
    let (behavior, mut world) = (link(&planning_host(), text), World::default());
    let mut agent = behavior.spawn(0);
    behavior.tick(&mut agent, &mut world, Duration::ZERO);
    behavior.halt(&mut agent, &mut world);
    assert_eq!((world.released(), &world.followed), (vec![2], &vec![2]));
    behavior.reset(&mut agent, &mut world);
    assert_eq!(world.released(), [1]);
    behavior.tick(&mut agent, &mut world, Duration::ZERO);
    behavior.despawn(agent, &mut world);
    assert_eq!(world.released(), [3, 4]);
}

#[test]
fn a_clone_shares_objects_so_rolling_back_brings_them_back() {
    let behavior = link(&planning_host(), "var path: Path = none\ntree main { plan(path) }");
    let (mut agent, mut world) = (behavior.spawn(0), World::default());
    let path = behavior.variable::<Option<Arc<Path>>>("path").unwrap();
    let first = world.path(7);
    path.set(&mut agent, Some(first.clone()));
    let earlier = agent.clone();
    assert!(Arc::ptr_eq(&path.get(&earlier).unwrap(), &first));
    drop(first);
    assert_eq!(releases(&behavior, &mut agent, &mut world, 2), [vec![], vec![1]]);
    agent.clone_from(&earlier);
    drop(earlier);
    assert_eq!((world.released(), path.get(&agent).unwrap().number), (vec![2], 7));
    path.set(&mut agent, None);
    assert_eq!((world.released(), path.get(&agent).is_none()), (vec![7], true));
}

#[test]
fn traces_number_objects_unless_their_type_names_them() {
    struct Map(&'static str);
    impl HostObject for Map {
        const NAME: &str = "Map";

        fn show_in_traces(&self) -> Option<String> {
            Some(format!("the map of {}", self.0))
        }
    }
    let mut host = planning_host();
    host.input("atlas", |_: &World| Arc::new(Map("Mars")));
    let text =
        "var a: Path = none\nvar map: Map = none\ntree main { plan(a); plan(a); a = none; map = atlas }";
    let (behavior, mut world, mut changes) = (link(&host, text), World::default(), Vec::new());
    let mut agent = behavior.spawn(0);
    behavior.tick_observed(&mut agent, &mut world, Duration::ZERO, &mut |event: Event| {
        if let Event::Changed(variable) = event {
            changes.push(variable.to_string());
        }
    });
    assert_eq!(changes, ["a = Path#1", "a = Path#2", "a = none", "map = the map of Mars"]);
    assert_eq!(world.released(), [1, 2]);
}

#[test]
fn what_may_hold_none_must_be_an_option() {
    let mut host = planning_host();
    let behavior = link(&host, "var path: Path = none\ntree main { wait }");
    let error = behavior.variable::<Arc<Path>>("path").unwrap_err().to_string();
    assert!(error.contains("ask for `Option<Arc<Path>>`"), "{error}");

    host.action("bend(path)", |_: &mut World, _: &mut Arc<Path>| {});
    let program = Program::parse(&(host.declarations() + "var path: Path = none\ntree main { bend(path) }"));
    let error = host.link(&program.unwrap(), "main").unwrap_err().to_string();
    assert!(error.contains("take `&mut Option<Arc<Path>>`"), "{error}");
}

#[test]
fn agents_and_handles_go_wherever_plain_data_does() {
    fn is_plain<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    is_plain::<(Agent, Text, Variable<Option<Arc<Path>>>, Event)>();
}
