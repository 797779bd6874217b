use std::io;
use std::time::Duration;

use btlang::trace::{Event, Recorder};
use btlang::{Pod, Zeroable, host_type};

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
        Event::Read(reading) => format!("  read {reading} for `{}`", reading.node()),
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

#[test]
fn host_values_are_shown_by_their_numbers_or_as_their_type_says() {
    struct Depth(i16);
    host_type!(Depth(i16));
    struct Id(u64);
    host_type!(Id(u64));
    struct Spot {
        x: f32,
        y: f32,
    }
    host_type!(Spot { x, y }: f32);
    struct Line {
        from: [i8; 2],
        to: [i8; 2],
    }
    host_type!(Line { from, to }: [i8; 2]);
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[bytemuck(crate = "btlang::bytemuck")]
    #[repr(C)]
    struct Door {
        floor: u32,
        number: u32,
    }
    host_type!(Door, show = |door| format!("door {}.{}\u{1b}", door.floor, door.number));

    let mut host = btlang::Host::<Log>::new();
    host.input("depth", |_: &Log| Depth(-3));
    host.input("id", |_: &Log| Id(1 << 40));
    host.input("spot", |_: &Log| Spot { x: 0.1, y: -2.0 });
    host.input("line", |_: &Log| Line { from: [0, -1], to: [2, 3] });
    host.input("door", |_: &Log| Door { floor: 2, number: 14 });
    let locals = "var a = depth; var b = id; var c = spot; var d = line; var e = door; var f: Door = none";
    let behavior = link(&host, &format!("tree main {{ {locals}; wait }}"));
    let mut shown = Vec::new();
    behavior.tick_observed(&mut behavior.spawn(0), &mut Log::new(), Duration::ZERO, &mut |event: Event| {
        if let Event::Changed(variable) = event {
            shown.push(variable.to_string());
        }
    });
    assert_eq!(
        shown,
        [
            "a = Depth(-3)",
            "b = Id(1099511627776)",
            "c = Spot(x: 0.1, y: -2)",
            "d = Line(from: [0, -1], to: [2, 3])",
            "e = door 2.14\\u{1b}",
            "f = none"
        ]
    );
}
