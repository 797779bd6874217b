//! The debugger page has a reason for all that a node does or does not do.

use std::collections::BTreeMap;
use std::process::Command;

use btlang::trace::Recorder;
use proptest::prelude::*;
use serde_json::Value;

use crate::observing::Observed;
use crate::packed::{recording, unpack};
use crate::script::Player;
use crate::world::World;
use crate::{generate, host, print::Printed, script, seeded};

/// How a sentence ends when the cause is not known, as in a trace that begins later, or that a panic has cut short.
const VAGUE: [&str; 5] =
    ["halted it", "broke off", "before it", "waits for a branch to stop", "scores higher"];

proptest! {
    #![proptest_config(seeded::config(100))]

    #[test]
    fn every_halt_failure_and_absence_is_explained(program in prop_oneof![generate::programs(), generate::programs_that_stop()], script in script::scripts()) {
        let (host, text) = (host::host(), Printed::new(&program).text());
        let behavior = host.link(&host::load(&host, &text)?, "main")?;
        let trace = tempfile::NamedTempFile::new()?;
        let mut recorded = Observed { behavior: &behavior, agent: behavior.spawn(script.agent_seed), ledger: Recorder::new(trace.as_file()) };
        recorded.play(&mut World::new(script.world_seed), &script.steps);
        recorded.ledger.finish()?;

        let output = Command::new(env!("CARGO_BIN_EXE_btc")).args(["view", "-o", "-"]).arg(trace.path()).output()?;
        prop_assert_eq!(String::from_utf8(output.stderr)?, "");
        let page = recording(&String::from_utf8(output.stdout)?);
        let (nodes, track) = (list(&page["library"]["programs"]["0"]["nodes"]), unpack(page["tracks"][0].as_str().unwrap()));
        for frame in list(&track[1]).iter().filter_map(Value::as_array) {
            let items = Vec::from_iter(frame[1..].iter().map(|place| &track[0][number(place)]));
            let fault = unexplained(nodes, &items);
            prop_assert!(fault.is_none(), "{}\n{text}", fault.unwrap());
        }
    }
}

fn unexplained(nodes: &[Value], items: &[&Value]) -> Option<String> {
    const EVENTS: [&str; 7] =
        ["entered", "succeeded", "failed", "running", "halted", "stopping", "held back"];
    let steps = list(&items[0]["Nodes"][1]).iter().map(number);
    let last = BTreeMap::from_iter(steps.map(|step| (step / EVENTS.len(), EVENTS[step % EVENTS.len()])));
    let remarks = Vec::from_iter(items.iter().filter_map(|item| item.get("Remark")));
    for (id, node) in nodes.iter().enumerate().filter(|(_, node)| node["kind"] != "body") {
        let topic = match last.get(&id) {
            None => "absent",
            Some(&topic @ ("failed" | "halted")) => topic,
            Some(_) => continue,
        };
        let fits = |remark: &&&Value| {
            remark["topic"].as_str().unwrap().starts_with(topic)
                && (number(&remark["about"][0])..number(&remark["about"][1])).contains(&id)
        };
        let narrowest = remarks.iter().filter(fits).max_by_key(|remark| number(&remark["about"][0]));
        let text = narrowest.map(|remark| remark["text"].as_str().unwrap());
        if node["hidden"] != true && text.is_none_or(|text| VAGUE.iter().any(|end| text.ends_with(end))) {
            return Some(format!("{} is {topic}: {text:?}", node["label"]));
        }
    }
    None
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}
