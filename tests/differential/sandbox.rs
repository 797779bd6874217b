//! Whatever is done to a program in the sandbox, the test that is saved passes, and going back loses nothing.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::playground::Page;
use crate::print::{NEXT_LAYER, Printed};
use crate::{ast, generate, host, seeded};

/// What to do, to which of the controls, and with what.
type Gesture = (u8, usize, usize);

proptest! {
    #![proptest_config(seeded::config(40))]

    #[test]
    fn a_saved_test_passes(program in programs(), edited in programs(), gestures in gestures(), seed in 0..3u64) {
        let mut page = Page::default();
        let mut panel = open(&mut page, &program, seed);
        for &gesture in &gestures {
            panel = page.make(choose(&panel, gesture))["panel"].take();
        }
        page.make(json!({ "tick": { "seconds": "0.5" } }));
        prop_assert!(page.record()["differs_at"].is_null());

        panel = open(&mut page, &edited, seed);
        for &gesture in &gestures {
            panel = page.make(choose(&panel, gesture))["panel"].take();
        }
        page.record();
    }

    #[test]
    fn what_is_taken_back_leaves_no_trace(program in programs(), gestures in gestures(), detour in gestures()) {
        let tick = json!({ "tick": { "seconds": "0.5" } });
        let [plain, with_detour] = [&[][..], &detour].map(|detour| {
            let mut page = Page::default();
            let mut panel = open(&mut page, &program, 0);
            // Enough to pass a bookmark.
            for &gesture in gestures.iter().chain(&gestures).chain(&[(0, 0, 1)]) {
                panel = page.make(choose(&panel, gesture))["panel"].take();
            }
            let ticks = panel["ticks"].clone();
            for &gesture in detour {
                panel = page.make(choose(&panel, gesture))["panel"].take();
            }
            if !detour.is_empty() {
                page.make(json!({ "back": { "to": ticks } }));
            }
            (page.make(tick.clone()), page.record())
        });
        prop_assert_eq!(plain, with_detour);
    }
}

fn programs() -> impl Strategy<Value = ast::Program> {
    prop_oneof![generate::programs(), generate::programs_that_stop()]
}

fn gestures() -> impl Strategy<Value = Vec<Gesture>> {
    proptest::collection::vec((0..10u8, 0..1000usize, 0..1000usize), 1..120)
}

fn open(page: &mut Page, program: &ast::Program, seed: u64) -> Value {
    let text = Printed::new(program).text();
    let layers = ["main.bt", "middle.bt", "base.bt"].into_iter().zip(text.split(NEXT_LAYER).skip(1));
    page.files = layers.map(|(name, layer)| (name.to_owned(), layer.to_owned())).collect();
    page.files.push(("game.bt".to_owned(), host::host().declarations()));
    page.load("main", seed).unwrap()["panel"].take()
}

fn choose(panel: &Value, (kind, which, how): Gesture) -> Value {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let pick = |values: Vec<Value>| values.get(which % values.len().max(1)).cloned();
    let (events, actions) = (list(&panel["events"]), list(&panel["actions"]));
    let ending = ["success", "failure", "running"][how % 3];
    let gesture = match kind {
        4 | 5 => {
            let parts = events.iter().map(|it| &it["values"]).chain(actions.iter().map(|it| &it["outputs"]));
            pick(parts.chain([&panel["inputs"]]).flat_map(list).collect()).map(|control| {
                let length = if control["is_list"] == true { how % 4 } else { 1 };
                let values = Vec::from_iter((0..length).map(|index| value(&control, how / 4 + index)));
                json!({ "set": { "key": control["key"], "values": values } })
            })
        }
        6 => pick(events).map(|event| json!({ "send": { "event": event["name"] } })),
        7 => pick(actions).map(|action| {
            json!({ "rule": { "action": action["name"], "ending": ending, "seconds": (how / 3 % 3).to_string() } })
        }),
        8 | 9 => pick(actions.into_iter().filter(|it| it["calls"] != json!([])).collect()).map(|action| {
            let rank = how / 3 % list(&action["calls"]).len();
            json!({ "answer": { "action": action["name"], "rank": rank, "answer": ending } })
        }),
        _ => None,
    };
    gesture.unwrap_or_else(|| json!({ "tick": { "seconds": (["0", "0.25", "1"][how % 3]) } }))
}

fn value(control: &Value, how: usize) -> &str {
    let choices = match control["kind"].as_str().unwrap() {
        "bool" => vec!["true", "false"],
        "int" => vec!["0", "1", "2", "-3", "9223372036854775807"],
        "float" => vec!["0", "-0", "0.3", "2", "-1e300"],
        "duration" => vec!["0", "0.5", "-2", "1e-9"],
        "string" => vec!["", "a", "no \"literal\" \\ of its"],
        "host" => vec!["none", "1", "2"],
        _ => control["members"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect(),
    };
    choices[how % choices.len()]
}
