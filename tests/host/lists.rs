//! Lists that the host owns.

use std::sync::Arc;
use std::time::Duration;

use btlang::{Behavior, Host, List, Program, Status, host_enum, host_type};

use crate::objects::{self, Path, World, planning_host};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    x: f64,
    y: f64,
}
host_type!(Place { x, y }: f64);

#[derive(Clone, Copy, Debug)]
enum Gait {
    Run,
    Walk,
}
host_enum!(Gait { Run, Walk });

#[derive(Default)]
struct Town {
    places: Vec<Place>,
    names: Vec<String>,
    log: Vec<String>,
}

fn town() -> Town {
    let places = [(1.0, 9.0), (5.0, 2.0), (3.0, 4.0)].map(|(x, y)| Place { x, y }).into();
    Town { places, names: vec!["Ada".into(), "Bo".into()], log: Vec::new() }
}

fn host() -> Host<Town> {
    let mut host = Host::<Town>::new();
    host.list("places", |town: &Town, list: List<Place>| list.of(&town.places)).doc("All that are known.");
    host.list("names", |town: &Town, list: List<String>| list.of(&town.names));
    host.list("gaits", |_: &Town, list: List<Gait>| list.of(&[Gait::Run]));
    host.list("shares", |_: &Town, list: List<f32>| list.of(&[0.1, 0.7]));
    host.list("letters(text, limit)", |_: &Town, text: &str, limit: Option<usize>, list: List<u8>| {
        list.of(&text.as_bytes()[..limit.unwrap_or(text.len())])
    });
    host.list("powers(length)", |_: &Town, length: usize, list: List<u64>| {
        list.from_fn(length, |index| 1 << index)
    });
    host.input("x(place)", |_: &Town, place: Place| place.x);
    host.action("visit(place)", |town: &mut Town, place: Option<Place>| town.log.push(format!("{place:?}")));
    host.action("say(text)", |town: &mut Town, text: &str| town.log.push(text.to_owned()));
    host.action("forget", |town: &mut Town| _ = town.places.pop());
    host
}

fn link(tree: &str) -> Behavior<Town> {
    // The tree's first member, which is the default, is not the host's.
    let declarations = host().declarations().replace("run, walk", "walk, run");
    host().link(&Program::parse(&format!("{declarations}tree main {{ {tree} }}")).unwrap(), "main").unwrap()
}

fn tick(tree: &str) -> (Status, Vec<String>) {
    let (behavior, mut town) = (link(tree), town());
    (behavior.tick(&mut behavior.spawn(0), &mut town, Duration::ZERO), town.log)
}

#[test]
fn declarations_say_that_they_are_lists() {
    let declarations = host().declarations();
    assert!(declarations.contains("/// All that are known.\ninput places: list Place\n"), "{declarations}");
    assert!(
        declarations.contains("input letters(text: string, limit: int = none): list int\n"),
        "{declarations}"
    );
}

#[test]
fn a_tree_counts_and_indexes_them_and_finds_the_default_outside() {
    for holds in [
        "count(places) == 3 and x(places[1]) == 5 and places[3] == none and places[-1] == none",
        "names[1] == \"Bo\" and names[2] == \"\" and names[0] != names[1]",
        "gaits[0] == run and gaits[1] == walk",
        "shares[1] == 0.7 and shares[2] == 0 and count(shares) == 2",
        "count(letters(names[0])) == 3 and count(letters(\"abc\", 2)) == 2 and letters(\"abc\")[2] == 99",
        "powers(64)[62] > 0 and count(powers(0)) == 0",
    ] {
        assert_eq!(tick(holds).0, Status::Success, "{holds}");
    }
}

#[test]
fn an_element_that_no_int_holds_has_no_value() {
    assert_eq!(tick("var n = powers(64)[63]; say(\"read\")"), (Status::Failure, vec![]));
}

#[test]
fn best_and_for_go_through_them() {
    let (_, log) = tick("visit(best place in places by x(place)); for name in names { say(name) }");
    assert_eq!(log, ["Some(Place { x: 5.0, y: 2.0 })", "Ada", "Bo"]);
    let (answer, log) = tick("for place in places { forget; say(\"round\") }");
    assert_eq!((answer, log.len()), (Status::Success, 2));
}

#[test]
fn reading_them_allocates_nothing() {
    let (behavior, mut town) =
        (link("for name in names { name != \"\" }; x(best it in places by x(it)) == 5"), town());
    town.names = (0..1000).map(|number| format!("number {number}")).collect();
    let mut agent = behavior.spawn(0);
    let allocations = allocation_counter::measure(|| {
        assert_eq!(behavior.tick(&mut agent, &mut town, Duration::ZERO), Status::Success);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_long_list_of_objects_passes_through_an_agent_that_does_not_grow() {
    let world = World::default();
    let paths: Vec<Arc<Path>> = (0..5000).map(|number| world.path(number * 7 % 5000)).collect();
    let (mut host, lent) = (planning_host(), paths.clone());
    host.list("paths", move |_: &World, list: List<Arc<Path>>| list.of(&lent));
    host.input("number(path)", |_: &World, path: Arc<Path>| path.number);
    let text = "var first: Path = none\nvar chosen: Path = none
        tree main {
          first = paths[0]
          chosen = best path in paths by -abs(number(path) - 70)
          for path in paths { number(path) < 4999 or path == paths[2857] }
          first == paths[0] and chosen == paths[10]
        }";
    let (behavior, mut world) = (objects::link(&host, text), world);
    let mut agent = behavior.spawn(0);
    let allocations = allocation_counter::measure(|| {
        assert_eq!(behavior.tick(&mut agent, &mut world, Duration::ZERO), Status::Success);
    });
    assert_eq!(allocations.count_total, 0);
    let held: Vec<usize> = (0..paths.len()).filter(|&index| Arc::strong_count(&paths[index]) > 2).collect();
    assert_eq!(held, [0, 10]);
}

#[test]
fn a_list_and_a_single_value_do_not_link() {
    let text = "type Place\ninput places: Place\ninput x(place: Place): list float\ninput names: list int
        tree main { count(x(places)) > names[0] }";
    let error = host().link(&Program::parse(text).unwrap(), "main").unwrap_err().to_string();
    for expected in [
        "its result is `Place` here, but `list Place` in the host",
        "its result is `list float` here, but `float` in the host",
        "its result is `list int` here, but `list string` in the host",
    ] {
        assert!(error.contains(expected), "{error}");
    }
}
