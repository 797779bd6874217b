use std::sync::Arc;
use std::time::Duration;

use btlang::{Agent, Behavior, Host, List, RestoreError, SavedAgent, host_type};

use crate::keeping::Note;
use crate::{Log, counting_host, link, reloading};

const VERSION_1: &[u8] = include_bytes!("../formats/version-1.agent");
const SAMPLE: &[u8] = include_bytes!("../formats/version-2.agent");

struct Unit(u64);
host_type!(Unit(u64));

/// Has a node in every kind of progress, and a variable of every type.
fn sample_behavior() -> Behavior<Log> {
    link(&sample_host(), include_str!("../formats/version-2.bt"))
}

fn sample_host() -> Host<Log> {
    let mut host = counting_host();
    host.action("say", |log: &mut Log, text: &str| log.push(text.into()));
    host.input("unit", |_: &Log, number: u64| Unit(number));
    host.action("note", |_: &mut Log, _: Option<Unit>, _: i64, _: f64, _: Duration, _: bool| {});
    host.input("write", |_: &Log, text: &str| Arc::new(Note(text.to_uppercase())));
    host.input("read", |_: &Log, note: Arc<Note>| note.0.clone());
    host.action("file", |_: &mut Log, _: Arc<Note>, _: Option<&str>| {});
    host.list("units", |_: &Log, list: List<Unit>| list.from_fn(3, |index| Unit(index as u64)));
    host
}

fn run(behavior: &Behavior<Log>, agent: &mut Agent, ticks: usize) -> Vec<String> {
    let mut tick = || {
        let mut log = Log::new();
        format!("{}: {}", behavior.tick(agent, &mut log, Duration::from_secs(1)), log.join(", "))
    };
    (0..ticks).map(|_| tick()).collect()
}

#[test]
fn each_sample_goes_on_as_if_it_had_never_stopped() {
    let version_1 = link(&sample_host(), include_str!("../formats/version-1.bt"));
    for (sample, behavior) in [(VERSION_1, version_1), (SAMPLE, sample_behavior())] {
        let mut restored = behavior.restore(&SavedAgent::from_bytes(sample).unwrap()).unwrap();
        assert_eq!((restored.restarted, restored.dropped_variables), (0, vec![]));
        let rest = run(&behavior, &mut restored.agent, 10);
        assert_eq!(rest, run(&behavior, &mut behavior.spawn(5), 12)[2..]);
        assert!(rest[1].contains("ho, intact, cooled"), "{rest:?}");
    }
}

#[test]
fn the_samples_cleanup_runs_without_its_program() {
    let text = include_str!("../formats/version-2.bt").split("tree main").next().unwrap().to_owned();
    let behavior = link(&sample_host(), &(text + "tree main { wait }"));
    let restored = behavior.restore(&SavedAgent::from_bytes(SAMPLE).unwrap()).unwrap();
    let calls: Vec<String> = restored.cleanup_actions.iter().map(ToString::to_string).collect();
    let notes = ["note(Unit(0), 6, 0.75, 3s, true)", "note(?, 1, 3, 1s, false)"];
    assert_eq!(calls, [notes[0], notes[1], "say(\"angry\")", "file(Note#1, none)"]);
    assert_eq!(restored.skipped_assignments, ["send rung"]);
    assert_eq!(behavior.variable::<i64>("ticks").unwrap().get(&restored.agent), 6);
}

#[test]
fn a_save_goes_through_serde() {
    let saved = SavedAgent::from_bytes(SAMPLE).unwrap();
    let json = serde_json::to_string(&saved).unwrap();
    assert_eq!(serde_json::from_str::<SavedAgent>(&json).unwrap(), saved);
    assert_eq!(postcard::from_bytes::<SavedAgent>(&postcard::to_allocvec(&saved).unwrap()).unwrap(), saved);
    assert!(
        serde_json::from_str::<SavedAgent>("[1, 2]").unwrap_err().to_string().contains("not a saved agent")
    );
}

#[test]
fn a_cut_changed_or_foreign_save_is_a_clear_error() {
    for length in 1..SAMPLE.len() {
        assert_eq!(SavedAgent::from_bytes(&SAMPLE[..length]), Err(RestoreError::Damaged));
    }
    for index in 8..SAMPLE.len() {
        let mut changed = SAMPLE.to_vec();
        changed[index] ^= 4;
        assert_eq!(SavedAgent::from_bytes(&changed), Err(RestoreError::Damaged));
    }
    assert_eq!(SavedAgent::from_bytes(b""), Err(RestoreError::NotASave));
    assert_eq!(SavedAgent::from_bytes(b"BTTRACE\x01"), Err(RestoreError::NotASave));
    assert!(matches!(
        SavedAgent::from_bytes(b"BTAGENT\x09 and so on"),
        Err(RestoreError::Newer { version: 9, .. })
    ));

    let boss = counting_host().link(&btlang::Program::parse("tree boss { wait }").unwrap(), "boss").unwrap();
    let refused = boss.restore(&SavedAgent::from_bytes(SAMPLE).unwrap()).unwrap_err();
    assert!(matches!(refused, RestoreError::OtherEntry { entry, .. } if entry == "main"));
}

#[test]
fn forged_bytes_with_a_valid_checksum_give_an_error_or_an_agent_that_runs() {
    let behaviors = [sample_behavior(), link(&sample_host(), "tree main { wait }")];
    for body in [VERSION_1, SAMPLE].map(|sample| &sample[..sample.len() - 4]) {
        let mut loaded = 0;
        // Any change to a letter of a name does much the same.
        let changes = |index: usize| if body[index].is_ascii_lowercase() { &[1][..] } else { &[1, 2, 255] };
        for (index, change) in
            (8..body.len()).flat_map(|index| changes(index).iter().map(move |&it| (index, it)))
        {
            let mut forged = body.to_vec();
            forged[index] = forged[index].wrapping_add(change);
            forged.extend(crc32fast::hash(&forged).to_le_bytes());
            let Ok(forged) = SavedAgent::from_bytes(&forged) else { continue };
            for behavior in &behaviors {
                let Ok(mut restored) = behavior.restore(&forged) else { continue };
                // An agent in a possible state is restored from its own save to the very same state.
                let saved = behavior.save(&restored.agent);
                assert_eq!(behavior.save(&behavior.restore(&saved).unwrap().agent), saved, "byte {index}");
                run(behavior, &mut restored.agent, 4);
                loaded += 1;
            }
        }
        assert!(loaded > 2 * body.len());
    }
}

#[test]
fn restoring_into_an_edited_program_tells_what_was_dropped() {
    let old = link(
        &reloading::host(),
        "var gone = 1; var kept = 1\ntree main { parallel { a; invert { parallel { b; c } } } }",
    );
    let new =
        link(&reloading::host(), "var kept = 2\ntree main { parallel { a; invert { parallel { b; d } } } }");
    let mut agent = old.spawn(0);
    run(&old, &mut agent, 1);
    let mut restored = new.restore(&old.save(&agent)).unwrap();
    assert_eq!(restored.dropped_actions.iter().map(|action| &action.name).collect::<Vec<_>>(), ["b", "c"]);
    assert_eq!(restored.dropped_variables, ["gone"]);
    assert_eq!(run(&new, &mut restored.agent, 1), ["running: resume a, start b, start d"]);
}

#[test]
fn agents_that_are_alike_save_alike_whatever_they_ran_before() {
    // The action's data lies where the wait had its deadline.
    let behavior = link(&counting_host(), "tree main { wait 10s; count(9) }");
    let save_after = |seconds: [u64; 2]| {
        let mut agent = behavior.spawn(0);
        for step in seconds.map(Duration::from_secs) {
            behavior.tick(&mut agent, &mut Log::new(), step);
        }
        behavior.save(&agent)
    };
    assert_eq!(save_after([0, 100]), save_after([50, 50]));
}
