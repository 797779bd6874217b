use std::io;
use std::time::Duration;

use btlang::trace::{Event, Recorder};

use crate::{Log, counting_host, link};

const TREE: &str = "
enum Plan { work, rest }
scale Hour 0 .. 4 { early, late }
rules plan(hour: Hour) -> Plan {
  if hour is early then work
  if hour is late then rest
}
var shifts = 0
tree main { match plan(now / 1s) { work => shift(9), rest => parallel { wait; count(5) } } }
tree shift(length: int) { var bonus = 0; shifts += 1; bonus = 0; count(length + bonus) }
";

fn describe(event: Event) -> String {
    match event {
        Event::Began(moment) => {
            format!("began at {:?} with {:?}", moment.now(), moment.variables().collect::<Vec<_>>())
        }
        Event::Entered(node) => {
            format!("  entered {} `{node}` at {}", node.kind(), node.location())
        }
        Event::Answered(node, status) => format!("  {status} `{node}`"),
        Event::Halted(node) => format!("  halted `{node}`"),
        Event::Changed(reading) => {
            format!("  {reading} in {:?}", reading.owner().and_then(|owner| owner.name()))
        }
        Event::Inferred(table) => {
            let inputs =
                table.inputs().map(|input| format!("{} = {} {:?}", input.name, input.value, input.degrees));
            let rules = table.rules().map(|rule| {
                format!("{} for {} on line {}", rule.strength, rule.outcome, rule.location.start().line)
            });
            format!(
                "  {} is {}: {}; {}",
                table.table(),
                table.result(),
                table.reason(),
                inputs.chain(rules).collect::<Vec<_>>().join("; ")
            )
        }
        _ => "ended".to_owned(),
    }
}

#[test]
fn an_observer_hears_nodes_variables_and_tables() {
    let behavior = link(&counting_host(), TREE);
    let (mut agent, mut heard) = (behavior.spawn(0), Vec::new());
    let mut observer = |event: Event| heard.push(describe(event));
    for seconds in [1, 0, 2] {
        behavior.tick_observed(&mut agent, &mut Log::new(), Duration::from_secs(seconds), &mut observer);
    }
    behavior.halt_observed(&mut agent, &mut Log::new(), &mut observer);
    insta::assert_snapshot!(heard.join("\n"));
}

#[test]
fn an_agent_says_what_it_is_running() {
    let behavior = link(&counting_host(), TREE);
    let mut agent = behavior.spawn(0);
    assert!(behavior.running_paths(&agent).is_empty());
    behavior.tick(&mut agent, &mut Log::new(), Duration::from_secs(3));
    let paths = behavior
        .running_paths(&agent)
        .into_iter()
        .map(|path| path.iter().map(|node| node.kind()).collect::<Vec<_>>().join(" > "));
    assert_eq!(
        paths.collect::<Vec<_>>(),
        ["tree > match > parallel > wait", "tree > match > parallel > action"]
    );
}

#[test]
fn a_recorder_reports_a_full_disk() {
    let behavior = link(&counting_host(), TREE);
    let mut disk = [0; 40];
    let mut recorder = Recorder::new(&mut disk[..]);
    behavior.tick_observed(&mut behavior.spawn(0), &mut Log::new(), Duration::ZERO, &mut recorder);
    assert_eq!(recorder.finish().unwrap_err().kind(), io::ErrorKind::WriteZero);
}

#[test]
fn a_running_path_shows_the_link_of_a_chain_that_runs() {
    let behavior = link(
        &counting_host(),
        "tree main { while now < 2s { wait } else while now < 3s { wait } else { wait } }",
    );
    let mut agent = behavior.spawn(0);
    let links = [(); 3].map(|()| {
        behavior.tick(&mut agent, &mut Log::new(), Duration::from_secs(1));
        behavior.running_paths(&agent)[0][1].to_string()
    });
    assert_eq!(links, ["while now < 2s", "else while now < 3s", "else"]);
}
