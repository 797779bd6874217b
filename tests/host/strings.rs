//! Strings that come from the host.

use btlang::trace::Event;
use btlang::{Agent, Host, Status, Text};

use crate::{Log, first_tick, link, ticks};

const LONG: &str = "a string that is too long to lie inside its `Text`";

/// `line` is how many lines have been said.
fn talking_host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    host.action("say(text)", |log: &mut Log, text: &str| log.push(text.to_owned()));
    host.input("line", |log: &Log| format!("line {}", log.len()));
    host.input("shout(text)", |_: &Log, text: Text| Text::from(text.to_uppercase()));
    host.input("nothing", |_: &Log| None::<Text>);
    host.action("double(text)", |_: &mut Log, text: &mut String| *text = text.repeat(2));
    host
}

#[test]
fn strings_are_compared_by_content_wherever_they_come_from() {
    let text = r#"var kept = ""
        tree main {
          kept = line
          kept == line and kept == "line 0" and shout(kept) == shout("line 0") and shout(kept) != kept
          shout("") == ""
          match line { "line 1" => say("wrong"), "line 0" => say(shout(kept)), _ => say("other") }
          kept != line
          double(kept); say(kept)
          match kept { "line 0" => say("wrong"), _ => say("other") }
          selector { say(nothing); say("no value") }
        }"#;
    assert_eq!(first_tick(&talking_host(), text), ["LINE 0", "line 0line 0", "other", "no value"]);
}

#[test]
fn a_parameter_keeps_its_string_while_others_come_and_go() {
    let text = r#"var other = "x"
        tree main { later(shout("first")) }
        tree later(text: string) { repeat 3 { double(other) }; say(text); say(other) }"#;
    let log: Log = ticks(&link(&talking_host(), text), 3).into_iter().flat_map(|(_, log)| log).collect();
    assert_eq!(log, ["FIRST", "xxxxxxxx"]);
}

#[test]
fn the_host_sets_and_gets_a_variable() {
    let behavior = link(&talking_host(), "var name = \"nobody\"\ntree main { say(name); name == \"Ada\" }");
    let (name, mut agent, mut log) =
        (behavior.variable::<Text>("name").unwrap(), behavior.spawn(0), Log::new());
    assert_eq!(name.get(&agent), "nobody");
    let answers = [LONG, "Ada", ""].map(|text| {
        name.set(&mut agent, text.into());
        assert_eq!(behavior.variable::<String>("name").unwrap().get(&agent), text);
        behavior.tick(&mut agent, &mut log, Default::default())
    });
    assert_eq!(answers, [Status::Failure, Status::Success, Status::Failure]);
    assert_eq!(log, [LONG, "Ada", ""]);
    behavior.reset(&mut agent, &mut log);
    assert_eq!(name.get(&agent), "nobody");
}

#[test]
fn texts_cross_with_no_allocation_even_in_a_clone() {
    let texts: Vec<Text> = (0..100).map(|number| format!("{LONG} {number}").into()).collect();
    let mut host = Host::<usize>::new();
    host.input("next", move |count: &usize| texts[*count % 100].clone());
    host.action("copy(from, to)", |count: &mut usize, from: Text, to: &mut Text| {
        (*to, *count) = (from, *count + 1);
    });
    host.action("read(text)", |_: &mut usize, text: &str| text.starts_with(LONG));
    let steps = "copy(next, a); b = a; read(b); ".repeat(40);
    let text = format!("{}var a = \"\"\nvar b = \"{LONG}\"\ntree main {{ {steps} }}", host.declarations());
    let behavior = host.link(&btlang::Program::parse(&text).unwrap(), "main").unwrap();
    let (mut agent, mut earlier, mut count) = (behavior.spawn(0).clone(), behavior.spawn(0), 0);
    let allocations = allocation_counter::measure(|| {
        for _ in 0..10 {
            earlier.clone_from(&agent);
            assert_eq!(behavior.tick(&mut agent, &mut count, Default::default()), Status::Success);
        }
    });
    assert_eq!((allocations.count_total, count), (0, 400));
    let b = behavior.variable::<String>("b").unwrap();
    assert_eq!([b.get(&earlier), b.get(&agent)], [format!("{LONG} 59"), format!("{LONG} 99")]);
}

#[test]
fn an_agent_that_can_get_no_string_has_no_table() {
    let allocations = |text: &str| {
        let behavior = link(&talking_host(), text);
        allocation_counter::measure(|| drop(behavior.spawn(0))).count_total
    };
    assert_eq!(size_of::<Agent>(), 64);
    assert_eq!(allocations("tree main { greet(\"hello\") }\ntree greet(text: string) { say(text) }"), 0);
    assert!(allocations("tree main { say(line) }") > 0);
}

#[test]
fn a_crowd_does_what_each_agent_would_alone() {
    let behavior = link(&talking_host(), "var last = \"\"\ntree main { say(last); last = shout(line) }");
    let mut agents: Vec<Agent> = (0..300).map(|seed| behavior.spawn(seed)).collect();
    let mut logs: Vec<Log> = (0..300).map(|length| vec![String::new(); length]).collect();
    let mut answers = vec![Status::Running; 300];
    behavior.tick_crowd(&mut agents, &mut logs, Default::default(), &mut answers);
    #[cfg(feature = "parallel")]
    behavior.tick_crowd_parallel(&mut agents, &mut logs, Default::default(), &mut answers);
    #[cfg(not(feature = "parallel"))]
    behavior.tick_crowd(&mut agents, &mut logs, Default::default(), &mut answers);
    for (length, log) in logs.iter().enumerate() {
        assert_eq!(log[length..], [String::new(), format!("LINE {}", length + 1)]);
    }
    assert_eq!(answers, [Status::Success; 300]);
}

#[test]
fn traces_show_them() {
    let behavior =
        link(&talking_host(), "var last = \"\"\ntree main { last = line; last = line; double(last) }");
    let mut changes = Vec::new();
    behavior.tick_observed(
        &mut behavior.spawn(0),
        &mut Log::new(),
        Default::default(),
        &mut |event: Event| {
            if let Event::Changed(variable) = event {
                changes.push(variable.to_string());
            }
        },
    );
    assert_eq!(changes, ["last = \"line 0\"", "last = \"line 0line 0\""]);
}

#[test]
fn traces_show_those_of_events_loops_and_kept_locals() {
    let text = "event told(news: string) keep 2
        tree main {
          keep var last = \"\"
          send told(line); send told(shout(line))
          on told(news) { for word in [shout(news)] { last = word; wait } }
        }";
    let (behavior, mut seen) = (link(&talking_host(), text), Vec::new());
    behavior.tick_observed(
        &mut behavior.spawn(0),
        &mut Log::new(),
        Default::default(),
        &mut |event: Event| {
            if let Event::Ended(moment) = event {
                seen.extend(moment.variables().map(|variable| variable.to_string()));
                seen.extend(moment.queues().flat_map(|queue| queue.events()));
            }
        },
    );
    seen.sort();
    assert_eq!(seen, ["last = \"LINE 0\"", "news = \"line 0\"", "told(\"LINE 0\")", "word = \"LINE 0\""]);
}
