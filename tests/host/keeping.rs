//! Strings and objects, through saves and reloads.

use std::sync::Arc;
use std::time::Duration;

use btlang::{Agent, Behavior, Host, HostObject, Reload, Text};

use crate::objects::{self, World, planning_host};
use crate::{Log, link};

pub struct Note(pub String);

impl HostObject for Note {
    const NAME: &str = "Note";

    fn save(&self) -> Option<Vec<u8>> {
        Some(self.0.clone().into_bytes())
    }

    fn restore(bytes: &[u8]) -> Option<Arc<Note>> {
        Some(Arc::new(Note(String::from_utf8(bytes.to_vec()).ok().filter(|text| text != "TORN")?)))
    }
}

fn host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    host.input("write(text)", |_: &Log, text: &str| Arc::new(Note(text.to_uppercase())));
    host.input("read(note)", |_: &Log, note: Arc<Note>| note.0.clone());
    host.action("say(text)", |log: &mut Log, text: &str| log.push(text.to_owned()));
    host.action("file(note, label, rank)", |_: &mut Log, _: Arc<Note>, _: &str, _: Option<u8>| {});
    host
}

fn tick(behavior: &Behavior<Log>, agent: &mut Agent) -> Log {
    let mut log = Log::new();
    behavior.tick(agent, &mut log, Duration::from_secs(1));
    log
}

fn after_a_tick(behavior: &Behavior<Log>) -> Agent {
    let mut agent = behavior.spawn(0);
    tick(behavior, &mut agent);
    agent
}

const EVERY_PLACE: &str = r#"
    event posted(note: Note, text: string) keep 2
    var note: Note = none
    var twin: Note = none
    var text = ""
    tree main {
      note = write("a"); twin = write("a"); text = read(note)
      send posted(note, read(write("b"))); send posted(twin, text)
      on posted(first, words) { carry(first, words) }
    }
    tree carry(given: Note, words: string) {
      keep var kept: Note = none
      var own = read(write("c"))
      kept = twin
      wait 1s
      given == note and kept == twin and twin != note and read(twin) == text
      on posted(second, more) { second == twin and more == text; say(words); say(own); say(more) }
    }"#;

#[test]
fn every_place_keeps_its_value_and_objects_their_identities() {
    let old = link(&host(), EVERY_PLACE);
    // The literals have other words here, and one of the host's strings is among them.
    let edited = EVERY_PLACE.replace("say(more) }", "say(more); more == \"A\"; say(\"same\") }");
    let new = link(&host(), &format!("const first_literal = \"z\"\n{edited}"));
    let mut agent = after_a_tick(&old);

    let mut restored = new.restore(&old.save(&agent)).unwrap();
    assert_eq!(
        (restored.restarted, restored.dropped_variables, restored.dropped_locals),
        (0, vec![], vec![])
    );
    assert_eq!(tick(&new, &mut restored.agent), ["B", "C", "A", "same"]);

    let note = old.variable::<Option<Arc<Note>>>("note").unwrap().get(&agent).unwrap();
    assert_eq!(Reload::new(&old, &new).apply(&mut agent, &mut Log::new()).restarted, 0);
    assert!(Arc::ptr_eq(&note, &new.variable::<Option<Arc<Note>>>("note").unwrap().get(&agent).unwrap()));
    assert_eq!(tick(&new, &mut agent), ["B", "C", "A", "same"]);
}

#[test]
fn an_object_is_saved_once_however_many_hold_it() {
    let behavior = link(&host(), "var a: Note = none\nvar b: Note = none\ntree main { b = a }");
    let mut agent = behavior.spawn(0);
    behavior.variable("a").unwrap().set(&mut agent, Some(Arc::new(Note("x".repeat(10_000)))));
    tick(&behavior, &mut agent);
    assert!((10_000..10_200).contains(&behavior.save(&agent).as_bytes().len()));
}

#[test]
fn bytes_that_the_host_cannot_read_drop_their_variable() {
    let text =
        "var a: Note = none\nvar b: Note = none\ntree main { a = write(\"torn\"); b = write(\"whole\") }";
    let behavior = link(&host(), text);
    assert_eq!(behavior.restore(&behavior.save(&after_a_tick(&behavior))).unwrap().dropped_variables, ["a"]);
}

const UNSAVED: &str = "event routed(path: Path)
    var shared: Path = none
    tree main {
      keep var kept: Path = none
      var own: Path = none
      plan(shared); plan(kept); plan(own); send routed(fresh(4))
      parallel { walk(fresh(5)); wait until not routed }
    }
    tree walk(given: Path) { repeat { follow(given) } }";

#[test]
fn whatever_held_an_object_that_is_not_saved_is_reported() {
    let (behavior, mut world) = (objects::link(&planning_host(), UNSAVED), World::default());
    let mut agent = behavior.spawn(0);
    behavior.tick(&mut agent, &mut world, Duration::ZERO);
    let restored = behavior.restore(&behavior.save(&agent)).unwrap();
    assert_eq!(
        (restored.dropped_variables, restored.dropped_events),
        (vec!["shared".into()], vec!["routed".into()])
    );
    assert_eq!(restored.dropped_locals, ["main.kept", "main.own", "walk.given"]);
    assert_eq!((restored.restarted, world.released()), (1, vec![]));
}

#[test]
fn a_reload_keeps_even_those_and_releases_what_has_no_place() {
    let (old, mut world) = (objects::link(&planning_host(), UNSAVED), World::default());
    let mut agent = old.spawn(0);
    old.tick(&mut agent, &mut world, Duration::ZERO);
    let text = "tree main { parallel { walk(if now > 1s then same(none) else none); wait } }
        tree walk(given: Path) { repeat { follow(given) } }";
    let same = objects::link(&planning_host(), UNSAVED);
    let shorter = objects::link(&planning_host(), &text.replace("wait }", "wait until now > 9s }"));
    assert_eq!(Reload::new(&old, &same).apply(&mut agent, &mut world).restarted, 0);
    assert_eq!(world.released(), [0; 0]);
    Reload::new(&same, &shorter).apply(&mut agent, &mut world);
    shorter.tick(&mut agent, &mut world, Duration::ZERO);
    assert_eq!((world.released(), &world.followed), (vec![1, 2, 3, 4], &vec![5, 5]));
}

#[test]
fn a_saved_cleanup_hands_over_its_strings_and_objects() {
    let head = "var note: Note = none\nvar copy: Note = none\nvar text = \"\"\n";
    let tree = "tree main { note = write(\"a\"); text = read(note); do { wait } finally { file(note, text); copy = note } }";
    let (old, new) =
        (link(&host(), &(head.to_owned() + tree)), link(&host(), &(head.to_owned() + "tree main { wait }")));
    let restored = new.restore(&old.save(&after_a_tick(&old))).unwrap();
    let call = &restored.cleanup_actions[0];
    assert_eq!(call.to_string(), "file(Note#1, \"A\", none)");
    let copy = new.variable::<Option<Arc<Note>>>("copy").unwrap().get(&restored.agent).unwrap();
    assert!(Arc::ptr_eq(&call.argument::<Arc<Note>>(0).unwrap(), &copy));
    assert_eq!((call.text(1), call.argument::<Text>(1)), (Some("A"), Some("A".into())));
    assert_eq!((call.argument::<Option<u8>>(2), call.argument::<u8>(2)), (Some(None), None));
}

#[test]
fn a_type_that_is_no_object_any_more_drops_its_variable() {
    mod flat {
        pub struct Note(pub u8);
        btlang::host_type!(Note(u8));
    }
    let mut other = Host::<Log>::new();
    other.input("write(text)", |_: &Log, _: &str| flat::Note(1));
    let [objects, bytes] =
        [host(), other].map(|host| link(&host, "var a: Note = none\ntree main { a = write(\"a\") }"));
    for (old, new) in [(&objects, &bytes), (&bytes, &objects)] {
        let mut agent = after_a_tick(old);
        assert_eq!(new.restore(&old.save(&agent)).unwrap().dropped_variables, ["a"]);
        assert_eq!(Reload::new(old, new).apply(&mut agent, &mut Log::new()).dropped_variables, ["a"]);
    }
}
